"""The manual's Python. The blocks of a page share their names."""

import re
from importlib.util import find_spec

import numpy as np
import pytest
from conftest import need, shell
from elsewhere import blocks_here
from manual import BLOCKS, ROOT

PYTHON = blocks_here("python")


def execute(block, names):
    for module in re.findall(r"(?m)^(?:import|from) (\w+)", block.text):
        need(find_spec(module), f"the module {module}")
    exec(compile(block.smaller, block.name, "exec"), names)


@pytest.mark.parametrize("page", sorted({block.page for block in PYTHON}))
def test_it_runs_and_prints_what_its_comments_say(page, capsys):
    names = {}
    for block in PYTHON:
        if block.page == page:
            execute(block, names)
            promised = re.findall(r"print\(.*\)  # (.*)", block.text)
            assert capsys.readouterr().out.splitlines() == promised


def test_numpy_reads_a_field_of_a_checkpoint():
    names = {}
    execute(BLOCKS["checkpoints/the-format.python"], names)
    shell(
        f"kernport run '{ROOT}/examples/heat.kern' --shape 16x16x16 --checkpoint run --out u=u.npy"
    )
    assert np.array_equal(names["read_field"]("run", "u"), np.load("u.npy"))

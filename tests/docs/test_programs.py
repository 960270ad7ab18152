"""Every program in the manual runs as it stands, and messages are as the manual shows them."""

import re
from pathlib import Path

import numpy as np
import pytest
from conftest import assert_shows, shell
from elsewhere import blocks_here
from manual import BLOCKS


@pytest.mark.parametrize("block", blocks_here("kern"), ids=lambda block: block.name)
def test_it_runs_without_a_warning(block):
    Path("program.kern").write_text(block.text, encoding="utf-8")
    rank = int(re.search(r"field [^:]+:\s*\w+\[(\d)\]", block.text)[1])
    command = f"kernport run program.kern --steps 2 --shape {'x'.join('8' * rank)}"
    # An array whose length is left to the data gets three rows.
    for name, columns in re.findall(r"array (\w+) : \w+\[\?, (\d)\]", block.text):
        np.save(f"{name}.npy", np.ones((3, int(columns))))
        command += f" --in {name}={name}.npy"
    assert "warning" not in shell(command)


def test_a_misspelt_name():
    drum = BLOCKS["language/the-kernel-language.kern"].text
    Path("drum.kern").write_text(drum.replace("+= stiffness", "+= stifness"))
    message = shell("kernport run drum.kern --shape 8x8", status=2)
    assert message == BLOCKS["language/messages.text"].text


def test_a_condition_that_meets_nan():
    relax = BLOCKS["language/programs/loops.kern"].text
    Path("relax.kern").write_text(relax)
    np.save("u.npy", np.full((8, 8), np.nan))
    output = shell("kernport run relax.kern --in u=u.npy", status=1)
    assert_shows(output, BLOCKS["language/programs/loops.text"].text)

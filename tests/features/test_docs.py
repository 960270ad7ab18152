"""Every program in the manual runs as it stands."""

import re
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]


def snippets():
    for page in sorted([ROOT / "README.md", *ROOT.glob("docs/**/*.md")]):
        text = page.read_text(encoding="utf-8")
        for found in re.finditer(r"(?ms)^```kern\n(.*?)^```", text):
            line = text.count("\n", 0, found.start()) + 1
            yield pytest.param(found[1], id=f"{page.relative_to(ROOT)}:{line}")


@pytest.mark.parametrize("text", list(snippets()))
def test_it_runs_without_a_warning(run_on_cpu, text):
    rank = int(re.search(r"field [^:]+:\s*\w+\[(\d)\]", text)[1])
    # An array whose length is left to the data gets three rows.
    lists = re.findall(r"array (\w+) : \w+\[\?, (\d)\]", text)
    inputs = {name: np.ones((3, int(columns))) for name, columns in lists}
    assert "warning" not in run_on_cpu(text, shape=[8] * rank, steps=2, **inputs).stderr

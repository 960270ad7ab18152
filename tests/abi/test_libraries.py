"""What each library's headers add to core's ABI is what the abi.txt among its tests says."""

import os
import re
import shutil
import sys

import pytest
from surface import BASELINE, FUNCTION, HEADERS, HERE, Surface, output_of


def signatures_of(functions, surface):
    found = {name: text[text.index(name) :] for text, name in FUNCTION.findall(surface.text)}
    return sorted(re.sub(r"\s+", " ", found[name]).replace("( ", "(") for name in functions)


@pytest.mark.skipif(sys.maxsize < 2**32, reason="the baselines are for 64 bits")
@pytest.mark.parametrize("library", ["blas", "dnn", "lbm"])
def test_constants_sizes_offsets_and_exports_are_pinned(library, tmp_path):
    headers = shutil.copytree(HEADERS, tmp_path / "include")
    shutil.copytree(HERE.parents[1] / "libs" / library / "include", headers, dirs_exist_ok=True)
    surface = Surface(headers)
    prefix = f"kernport_{library}_"
    functions = [name for name in surface.functions if name.startswith(prefix)]
    core = (BASELINE / "layout.txt").read_text().splitlines()
    pins = [pin for pin in surface.pins(tmp_path) if pin not in core]
    if library == "blas":
        # A row of its table is a signature, so those are pinned too.
        pins += [text.replace(prefix, "") for text in signatures_of(functions, surface)]
    else:
        pins += functions
    baseline = HERE.parent / library / "abi.txt"
    if os.environ.get("KERNPORT_RENEW_GOLDEN"):
        baseline.write_text("\n".join(pins) + "\n")
    assert pins == baseline.read_text().splitlines()

    binary = os.environ[f"KERNPORT_{library.upper()}_LIBRARY"]
    exports = output_of("nm", "-D", "--defined-only", "--format=just-symbols", binary)
    assert sorted(exports.split()) == functions

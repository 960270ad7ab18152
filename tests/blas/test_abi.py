"""What blas.h and the extension add to core's ABI is what abi.txt says."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "abi"))

from surface import BASELINE, FUNCTION, HEADERS, Surface, output_of  # noqa: E402


@pytest.mark.skipif(sys.maxsize < 2**32, reason="the baselines are for 64 bits")
def test_constants_sizes_offsets_signatures_and_exports_are_pinned(tmp_path):
    headers = shutil.copytree(HEADERS, tmp_path / "include")
    shutil.copytree(HERE.parents[1] / "libs/blas/include", headers, dirs_exist_ok=True)
    surface = Surface(headers)
    core = (BASELINE / "layout.txt").read_text().splitlines()
    pins = [pin for pin in surface.pins(tmp_path) if pin not in core]
    # A row of the table is a signature, so those are pinned too.
    signatures = {
        name: re.sub(r"\s+", " ", text[text.index(name) :]).replace("( ", "(")
        for text, name in FUNCTION.findall(surface.text)
        if name.startswith("kernport_blas_")
    }
    pins += [text.replace("kernport_blas_", "") for text in sorted(signatures.values())]
    if os.environ.get("KERNPORT_RENEW_GOLDEN"):
        (HERE / "abi.txt").write_text("\n".join(pins) + "\n")
    assert pins == (HERE / "abi.txt").read_text().splitlines()

    library = os.environ["KERNPORT_BLAS_LIBRARY"]
    exports = output_of("nm", "-D", "--defined-only", "--format=just-symbols", library)
    assert sorted(exports.split()) == sorted(signatures)

"""What dnn.h and the extension add to core's ABI is what abi.txt says."""

import os
import shutil
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "abi"))

from surface import BASELINE, HEADERS, Surface, output_of  # noqa: E402


@pytest.mark.skipif(sys.maxsize < 2**32, reason="the baselines are for 64 bits")
def test_constants_sizes_offsets_and_exports_are_pinned(tmp_path):
    headers = shutil.copytree(HEADERS, tmp_path / "include")
    shutil.copytree(HERE.parents[1] / "libs/dnn/include", headers, dirs_exist_ok=True)
    surface = Surface(headers)
    core = (BASELINE / "layout.txt").read_text().splitlines()
    pins = [pin for pin in surface.pins(tmp_path) if pin not in core]
    functions = [name for name in surface.functions if name.startswith("kernport_dnn_")]
    assert pins + functions == (HERE / "abi.txt").read_text().splitlines()

    library = os.environ["KERNPORT_DNN_LIBRARY"]
    exports = output_of("nm", "-D", "--defined-only", "--format=just-symbols", library)
    assert sorted(exports.split()) == functions

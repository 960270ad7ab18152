"""The manual's commands, in a folder that looks like a checkout that has been built."""

import os
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from conftest import BUILD, COMMAND, assert_shows, backends_with_devices, need, shell
from elsewhere import blocks_here, lines_here
from manual import BLOCKS, ROOT

PICTURES = ROOT / "docs/pictures"
CHECKOUT = {
    "build": BUILD,
    "examples": ROOT / "examples",
    "tests": ROOT / "tests",
    "run.sh": COMMAND,  # the script builds this, and then runs it
}

# The files that a block takes for granted, each a path or a block.
GIVEN = {
    "checkpoints/resuming.sh": {"model.kern": ROOT / "examples/wave.kern"},
    "command/compile.sh": {"heat.kern": ROOT / "examples/heat.kern"},
    "command/embed.sh": {"plate.kern": ROOT / "examples/embedded/plate.kern"},
    "conformance/the-conformance-suite.sh": {
        "plugins/kernport-mine.so": BUILD / "lib/kernport/plugins/kernport-cpu.so"
    },
    "language/programs/records.sh": {"heat.kern": BLOCKS["language/programs/records.kern"]},
    "queues/tracing.sh": {"program": BUILD / "examples/heat_c"},
}


def can_compile(backend, architecture):
    Path("probe.kern").write_text("field u : f32[1]")
    command = f"kernport compile probe.kern --backend {backend} --arch {architecture} -o probe"
    shell(f"{command} || :")
    return Path("probe").exists()


def need_hip_on_nvidia():
    if "cuda" not in backends_with_devices():
        pytest.skip("there is no NVIDIA GPU")
    if not (BUILD / "tests/hip-on-nvidia/kernport-hip.so").exists():
        pytest.skip("kernport_plugin_hip_nvidia has not been built")


def need_mpi():
    need(shutil.which("mpirun") and (BUILD / "lib/libkernport_mpi.so").exists(), "MPI")


def need_level_zero_test_driver():
    need((BUILD / "tests/bin/level_zero/libze_test_driver.so").exists(), "Level Zero's test driver")
    need((BUILD / "tests/bin/kernels_random_test").exists(), "kernels_random_test")
    need(can_compile("level_zero", "spirv"), "a compiler for SPIR-V")


# What a block needs of the machine, by words in it.
NEEDS = {
    "--for cuda": lambda: can_compile("cuda", "sm_90") or pytest.skip("NVRTC is missing"),
    "--backend hip": lambda: need(can_compile("hip", "gfx90a"), "hiprtc"),
    "--arch pvc": lambda: need(can_compile("level_zero", "pvc"), "ocloc"),
    "--arch x86-64": lambda: os.uname().machine == "x86_64" or pytest.skip("this is no x86-64"),
    "llvm-readelf": lambda: need(shutil.which("llvm-readelf"), "llvm-readelf"),
    "netlib.py": lambda: need(any(Path("/usr/lib").glob("*/blas/xblat1d")), "libblas-test"),
    "tests/rocm": lambda: need((BUILD / "tests/rocm/lib").exists(), "HIP's test library"),
    "libze_test_driver": need_level_zero_test_driver,
    "hip-on-nvidia": need_hip_on_nvidia,
    "mpirun": need_mpi,
}


@pytest.fixture(autouse=True)
def _with_debians_llvm(monkeypatch):
    folders = [os.environ["PATH"], *map(str, Path("/usr/lib").glob("llvm-*/bin"))]
    monkeypatch.setenv("PATH", ":".join(folders))


def lay_out(files):
    for name, source in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        if isinstance(source, Path):
            Path(name).symlink_to(source)
        else:
            Path(name).write_text(source.text, encoding="utf-8")


def pixels(picture):
    Path("picture.kern").write_text("field rgb : u8[2](3)")
    shell(f"kernport run picture.kern --in 'rgb={picture}' --out rgb=rgb.npy")
    return np.load("rgb.npy").astype(int)


@pytest.mark.parametrize(
    "block", [each for each in blocks_here("sh") if lines_here(each)], ids=lambda block: block.name
)
def test_it_runs_and_writes_its_files(block, monkeypatch):
    script = "\n".join(lines_here(block))
    for words, require in NEEDS.items():
        if words in script:
            require()
    lay_out(CHECKOUT | GIVEN.get(block.name, {}))
    files = re.findall(
        r"(?:--out \w+=|--csv |--picture |KERNPORT_TRACE=|paraview )(\S+)", block.text
    )
    # A command that runs at its full size must make the picture that the page shows.
    pictures = [
        name for name in files if (PICTURES / name).exists() and block.smaller == block.text
    ]
    if pictures:
        monkeypatch.delenv("KERNPORT_CC")

    output = shell(script, PYTHONDONTWRITEBYTECODE=1)
    assert "warning" not in output
    assert not re.search(r"\b0 passed|PASSED  \] 0 tests", output)
    for name in files:
        assert Path(name).stat().st_size > 0
    for name in pictures:
        # Math functions differ between backends.
        assert np.abs(pixels(name) - pixels(PICTURES / name)).mean() < 1


def test_the_report_of_a_plugin_with_a_fault():
    plugins = BUILD / "tests/bin/broken"
    need(plugins.exists(), "the plugin with faults")
    # It finds the plugin that it wraps from the tests' own programs.
    lay_out({"lib": BUILD / "lib", "tests/lib": BUILD / "lib"})
    output = shell(
        f"install -D '{COMMAND}' tests/bin/kernport; tests/bin/kernport conform --only memory/",
        status=1,
        KERNPORT_PLUGIN_PATH=plugins,
        KERNPORT_BACKEND="broken",
        KERNPORT_DEVICE="ignores the offset of a copy",
    )
    assert_shows(output, BLOCKS["conformance/the-conformance-suite.text"].text)


def test_the_fragment_for_mpi_on_two_ranks():
    need_mpi()
    shell(f"mpirun -n 2 '{BUILD}/tests/bin/docs_on_ranks'")

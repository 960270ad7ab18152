"""The hip backend with no ROCm, and with the test HIP library under each release's name."""

import shutil
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _needs_the_plugin(installed):
    if "hip" not in installed:
        pytest.skip("the hip plugin was not built")


@pytest.fixture
def rocm(kernport):
    """Makes a ROCm of some release from the test library, and gives the variables for it."""
    library = kernport.path.parents[1] / "tests/rocm/lib"
    if not (library / "libamdhip64.so.6").exists():
        pytest.skip("the test HIP library was not built")

    def make(release):
        folder = Path("röcm $1/lib").resolve()
        folder.mkdir(parents=True)
        for name in ("libamdhip64.so", "libhiprtc.so"):
            (folder / f"{name}.{release}").symlink_to(library / f"{name}.6")
        return {"ROCM_PATH": str(folder.parent), "KERNPORT_BACKEND": "hip"}

    return make


def test_with_no_rocm_it_says_what_is_missing_and_still_emits(kernport, heat, tmp_path):
    env = {"ROCM_PATH": str(tmp_path)}
    missing = f"(libamdhip64.so.7, .6 or .5) is missing from {tmp_path}"
    assert missing in kernport.backends(env=env)["hip"]["problem"]
    compiled = kernport("compile", heat, "--backend=hip", "-o", "out", env=env, status=3)
    assert missing in compiled.stderr
    for architecture, wave_size in (("gfx942", 64), ("gfx1100", 32)):
        emitted = kernport("emit", heat, "--backend=hip", f"--arch={architecture}", env=env)
        assert f"kp_wave_size = {wave_size};" in emitted.stdout


@pytest.mark.parametrize(("release", "graphs"), [(5, "emulated"), (6, "native"), (7, "native")])
def test_each_release_gives_the_bits_of_the_cpu(kernport, heat, rocm, release, graphs):
    env = rocm(release)
    device = kernport.backends(env=env)["hip"]["devices"][0]
    assert device["architecture"] == "gfx90a:sramecc+:xnack-"
    assert device["capabilities"]["graph/1"] == graphs

    # Heat starts from a sine, which is not exact, so both start from one file.
    kernport("run", heat, "--shape=9x10x70", "--steps=0", "--out=u=start.npy")
    run = ("run", heat, "--in=u=start.npy", "--steps=20")
    kernport(*run, "--out=u=cpu.npy")
    kernport(*run, "--out=u=hip.npy", env=env)
    assert Path("hip.npy").read_bytes() == Path("cpu.npy").read_bytes()


def test_a_plugin_without_its_compiler_names_it(kernport, heat, rocm, installed, tmp_path):
    shutil.copy(installed["hip"]["path"], tmp_path)
    env = {**rocm(6), "KERNPORT_PLUGIN_PATH": str(tmp_path)}
    compiled = kernport("compile", heat, "--backend=hip", "-o", "out", env=env, status=3)
    assert f"{tmp_path}/kernport-hiprtc, which is missing" in compiled.stderr

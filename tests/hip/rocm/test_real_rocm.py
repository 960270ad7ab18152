"""The plugin on AMD's real runtimes with no GPU, and what the real hiprtc makes of kernels."""

import json
import re
import shutil
from pathlib import Path

import pytest
from conftest import COMMAND, ROOT, kernport, lack, llvm, output_of, place

WAVE_SIZES = {"gfx90a": 64, "gfx942": 64, "gfx1100": 32}
WORKLOADS = sorted((ROOT / "tools/bench/workloads").glob("*.kern"))
EXAMPLES = sorted((ROOT / "examples").glob("*.kern"))


@pytest.fixture
def build(tmp_path):
    """Compiles a program's text, and gives the code object's path."""

    def compile_text(text, architecture="gfx90a", release=6, *options):
        source, binary = tmp_path / "program.kern", tmp_path / "program.co"
        source.write_text(text, encoding="utf-8")
        target = ("--backend=hip", f"--arch={architecture}")
        kernport(release, "compile", source, *target, *options, "-o", binary)
        return binary

    return compile_text


def figures(binary, name):
    """One for each kernel."""
    found = re.findall(rf"\.{name}: +(\d+)", llvm("readelf", "--notes", binary))
    assert found
    return [int(figure) for figure in found]


def expect_no_spills(binary):
    for spilt in ("vgpr_spill_count", "sgpr_spill_count", "private_segment_fixed_size"):
        assert set(figures(binary, spilt)) == {0}, spilt


def instructions(binary):
    return set(re.findall(r"^\s+([sv]_\w+?)(?:_e32|_e64)?\s", llvm("objdump", "-d", binary), re.M))


def backends_with(release, **variables):
    listed = json.loads(kernport(release, "devices", "--json", **variables))
    return {backend["name"]: backend for backend in listed["backends"]}


def library(release, name):
    found = sorted(place(f"KERNPORT_TEST_ROCM_{release}").glob(f"lib/*-linux-gnu/{name}"))
    return str(found[0]) if found else lack(name)


@pytest.mark.parametrize("release", [5, 6])
def test_with_no_gpu_the_runtime_gives_the_reason(release):
    if Path("/dev/kfd").exists():
        pytest.skip("this machine has an AMD GPU")
    # conda-forge's needs its own C++ library.
    libraries = str(place(f"KERNPORT_TEST_ROCM_{release}") / "lib")
    backends = backends_with(release, LD_LIBRARY_PATH=libraries)
    assert re.search(
        rf"libamdhip64.so.{release} finds no GPU .*/dev/kfd", backends["hip"]["problem"]
    )
    assert backends["cpu"]["devices"]


def test_a_runtime_that_is_loaded_is_the_one_used(tmp_path):
    if Path("/dev/kfd").exists():
        pytest.skip("this machine has an AMD GPU")
    # As PyTorch has it: in a directory of its own, with no release in its name.
    runtime = shutil.copy(library(5, "libamdhip64.so.5"), tmp_path / "libamdhip64.so")
    reason = f"the HIP runtime {runtime} finds no GPU"
    assert reason in backends_with(6, LD_PRELOAD=str(runtime))["hip"]["problem"]
    assert reason in output_of(COMMAND, "devices", "--json", LD_PRELOAD=str(runtime), ROCM_PATH="")


class TestBesidePocl:
    """A runtime loads libamd_comgr only when it finds a GPU, so here that is preloaded."""

    def test_opencl_declines_after_debians_rocm(self):
        manager = library(5, "libamd_comgr.so.2")
        problem = backends_with(5, LD_PRELOAD=manager)["opencl"]["problem"]
        assert re.search("libpocl.* cannot share LLVM with .*libamd_comgr", problem)
        kernport(5, "run", ROOT / "examples/heat.kern", "--shape=4x4x4", LD_PRELOAD=manager)

    def test_debians_rocm_declines_after_pocl(self):
        problem = backends_with(5, LD_PRELOAD=library(5, "libpocl.so.2"))["hip"]["problem"]
        assert re.search("libamd_comgr.* cannot share LLVM with .*libclang-cpp", problem)

    def test_opencl_does_not_decline_without_pocl(self, tmp_path):
        manager = library(5, "libamd_comgr.so.2")
        backends = backends_with(5, LD_PRELOAD=manager, OCL_ICD_VENDORS=str(tmp_path))
        assert "finds no driver" in backends["opencl"]["problem"]

    def test_neither_declines_with_a_rocm_that_has_its_own_llvm(self):
        libraries = place("KERNPORT_TEST_ROCM_6") / "lib"
        both = f"{libraries}/libamd_comgr.so.2:{library(5, 'libpocl.so.2')}"
        backends = backends_with(6, LD_PRELOAD=both, LD_LIBRARY_PATH=str(libraries))
        assert backends["opencl"]["devices"]
        assert "cannot share" not in str(backends["hip"])


@pytest.mark.parametrize("architecture", WAVE_SIZES)
@pytest.mark.parametrize("element", ["f32", "f64"])
@pytest.mark.parametrize("workload", WORKLOADS, ids=lambda path: path.stem)
def test_workloads_compile_with_no_spills(build, workload, element, architecture):
    binary = build(workload.read_text(encoding="utf-8").replace("f64", element), architecture)
    assert set(figures(binary, "wavefront_size")) == {WAVE_SIZES[architecture]}
    expect_no_spills(binary)


@pytest.mark.parametrize("architecture", WAVE_SIZES)
@pytest.mark.parametrize(("workload", "steps"), [("2d5pt", 4), ("3d7pt", 2)])
def test_fused_sweeps_compile_with_no_spills(workload, steps, architecture, tmp_path):
    source, binary = tmp_path / "program.kern", tmp_path / "program.co"
    text = (ROOT / f"tools/bench/workloads/{workload}.kern").read_text(encoding="utf-8")
    source.write_text(text.replace("f64", "f32"), encoding="utf-8")
    target = ("--backend=hip", f"--arch={architecture}")
    kernport(6, "emit", source, f"--fuse={steps}", *target, "--binary", binary)
    assert re.search(r"\.name: +fused_steps$", llvm("readelf", "--notes", binary), re.M)
    expect_no_spills(binary)


@pytest.mark.parametrize("architecture", WAVE_SIZES)
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_examples_compile(build, example, architecture):
    binary = build(example.read_text(encoding="utf-8"), architecture)
    assert set(figures(binary, "wavefront_size")) == {WAVE_SIZES[architecture]}


@pytest.mark.parametrize("architecture", ["gfx90a", "gfx1030"])
def test_rocm_5_compiles_too(build, architecture):
    binary = build((ROOT / "examples/heat.kern").read_text(encoding="utf-8"), architecture, 5)
    assert set(figures(binary, "wavefront_size")) == {64 if architecture == "gfx90a" else 32}


@pytest.mark.parametrize("release", [5, 6])
def test_a_crash_on_an_unknown_architecture_is_an_error(release, tmp_path):
    arguments = (
        ROOT / "examples/heat.kern",
        "--backend=hip",
        "--arch=gfx9999",
        "-o",
        tmp_path / "o",
    )
    assert re.search(
        "hiprtc crashed .* gfx9999", kernport(release, "compile", *arguments, status=1)
    )


@pytest.mark.parametrize("release", [5, 6])
class TestExactArithmetic:
    @pytest.fixture
    def code(self, build, release):
        return lambda value: build(
            f"field a, b, c : f32[1]; kernel k {{ a = {value} }}", "gfx90a", release
        )

    def test_a_multiply_and_an_add_stay_apart(self, code):
        fused = re.compile("v_(pk_)?(fma|mad|mac).*_f32")
        assert not any(map(fused.match, instructions(code("a * b + c"))))
        assert any(map(fused.match, instructions(code("fma(a, b, c)"))))

    def test_division_is_corrected(self, code):
        assert "v_div_fixup_f32" in instructions(code("b / c"))

    def test_the_square_root_is_corrected(self, code):
        assert instructions(code("sqrt(b)")) & {"v_fma_f32", "v_fma_f64"}

    def test_denormals_are_kept(self, code, tmp_path):
        dump = tmp_path / "descriptors"
        llvm("objcopy", f"--dump-section=.rodata={dump}", code("b * c"), tmp_path / "copy")
        # A kernel's descriptor has 64 bytes. In byte 50, two bits each keep those of f32 and f64.
        assert {byte & 15 for byte in dump.read_bytes()[50::64]} == {15}

"""With no device, kernels become valid SPIR-V, and native code by Intel's real compiler."""

import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PROGRAMS = sorted([*ROOT.glob("tools/bench/workloads/*.kern"), *ROOT.glob("examples/*.kern")])
SINGLE = "field u, v : f32[1]; kernel mix { u = u * v + sqrt(u) / v }"
DOUBLE = "field u : f64[1]; kernel square { u = u * u }"

each_program = pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.stem)


@pytest.fixture
def build(kernport, no_driver, tmp_path):
    """Gives the binary, or the message if the command is to fail."""

    def run(program, architecture, status=0):
        if isinstance(program, str):
            (tmp_path / "given.kern").write_text(program)
            program = tmp_path / "given.kern"
        binary = tmp_path / "binary"
        arguments = ["--backend", "level_zero", "--arch", architecture, "-o", binary]
        message = kernport("compile", program, *arguments, status=status)
        return message if status else binary

    return run


@pytest.fixture(params=[("2d5pt", 4), ("3d7pt", 2)], ids=lambda pair: pair[0])
def build_fused(request, kernport, no_driver, tmp_path):
    """Gives the binary of a workload in f32, with a sweep of several steps."""
    workload, steps = request.param
    program, binary = tmp_path / "given.kern", tmp_path / "binary"
    text = (ROOT / f"tools/bench/workloads/{workload}.kern").read_text()
    program.write_text(text.replace("f64", "f32"))

    def run(architecture):
        target = ["--backend", "level_zero", "--arch", architecture]
        kernport("emit", program, "--fuse", steps, *target, "--binary", binary)
        return binary

    return run


def output_of(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


@each_program
def test_spirv_is_valid(build, front_end, tool, program):
    binary = build(program, "spirv")
    assert output_of(tool("spirv-val"), binary) == ""


@each_program
def test_pvc_gets_native_code(build, ocloc, program):
    assert build(program, "pvc").read_bytes().startswith(b"\x7fELF")


def test_fused_spirv_is_valid(build_fused, front_end, tool):
    binary = build_fused("spirv")
    assert output_of(tool("spirv-val"), binary) == ""
    assert re.search(
        r'OpEntryPoint Kernel %\w+ "fused_steps"', output_of(tool("spirv-dis"), binary)
    )


def test_pvc_gets_a_native_fused_sweep(build_fused, ocloc):
    code = build_fused("pvc").read_bytes()
    assert code.startswith(b"\x7fELF")
    assert b"fused_steps" in code


def test_spirv_forbids_contraction_and_fixes_the_subgroup(build, front_end, tool):
    text = output_of(tool("spirv-dis"), build(SINGLE, "spirv"))
    kernels = re.findall(r'OpEntryPoint Kernel (%\w+) "sweep', text)
    assert kernels
    for kernel in kernels:
        assert f"OpExecutionMode {kernel} ContractionOff" in text
        assert f"OpExecutionMode {kernel} SubgroupSize 16" in text


def test_native_code_is_exact(build, ocloc, tmp_path):
    output_of(
        ocloc, "disasm", "-file", build(SINGLE, "pvc"), "-device", "pvc", "-dump", tmp_path / "dump"
    )
    code = "".join(file.read_text() for file in tmp_path.glob("dump/*.asm"))
    floating = set(re.findall(r"([a-z.]+) +\(\d+\|M\d+\) +(?:\S+ +)?\S+:f ", code))
    # Those that end in m are the steps of IEEE division and square roots.
    assert {"mul", "add", "math.invm", "math.rsqtm"} <= floating
    assert not {"mad", "math.inv", "math.sqt"} & floating
    # Bit 7 of the control register keeps f32 denormals.
    (mode,) = set(re.findall(r"or \(1\|M0\) +cr0\.0\S+ +cr0\.0\S+ +(0x4\w\w):", code))
    assert int(mode, 16) & 0x80


def test_dg2_takes_f32_and_refuses_f64_by_name(build, ocloc):
    assert build(SINGLE, "dg2-g10").stat().st_size > 0
    assert "needs f64, which dg2 lacks" in build(DOUBLE, "dg2", status=3)


def test_an_unknown_architecture_is_named(build, ocloc):
    assert "the architecture 'abacus'" in build(SINGLE, "abacus", status=2)


def test_a_missing_compiler_is_named(build, kernport, monkeypatch, tool):
    tool("llvm-spirv-15")
    monkeypatch.setenv("KERNPORT_OCLOC", "none")
    assert "needs Intel's ocloc" in build(SINGLE, "pvc", status=3)
    monkeypatch.setenv("PATH", "")
    assert "ocloc, or clang and llvm-spirv" in build(SINGLE, "spirv", status=3)
    assert "__kernel" in kernport("emit", PROGRAMS[0], "--backend", "level_zero")

"""kernport_add_kernels(), from an installed package."""

import json
import os
import platform
import re
import shutil

import pytest
from conftest import HEAT, HERE, ROOT, blocks, run

ANSWER = HEAT + ", on {}\n"
ON_X86 = platform.machine() == "x86_64"
# No processor since 2017 has this one's XOP, and none has both that and AVX-512.
LACKED = "cpu:x86-64-v4" if "xop" in run("cat", "/proc/cpuinfo").split() else "cpu:bdver2"

# A driver with one GPU, which keeps the image that it is given and runs nothing.
DRIVER = """
#include <stdio.h>
int cuDeviceGetCount(int* count) { *count = 1; return 0; }
int cuDeviceGetAttribute(int* value) { *value = 1024; return 0; }
int cuDeviceTotalMem_v2(size_t* bytes) { *bytes = 1 << 30; return 0; }
int cuMemAlloc_v2(size_t* address) { *address = 1 << 20; return 0; }
int cuModuleLoadDataEx(void** module, const char* image) {
  FILE* file = fopen("loaded", "w");
  *module = file;
  fputs(image, file);
  return fclose(file);
}
"""

# What the fragments of docs/cmake.md leave out.
PROJECT = "cmake_minimum_required(VERSION 3.22)\nproject(manual CXX)\n"
MAIN = """
#include <cstdio>
kernport::Result<> run(std::vector<float> cells) {
  cells[0] = 1000;
  STATEMENTS
  KERNPORT_TRY(plate.fields.u.read(cells));
  std::printf("%.4f", cells[0]);
  return {};
}
int main() { return run(std::vector<float>(64 * 64)) ? 0 : 1; }
"""


@pytest.fixture(scope="module")
def backends(prefix, tmp_path_factory):
    """The backends that can compile here, and whether each has a device."""
    kernport = prefix / "bin/kernport"
    listed = json.loads(run(kernport, "devices", "--json"))["backends"]
    found = {backend["name"]: bool(backend["devices"]) for backend in listed}
    folder = tmp_path_factory.mktemp("probe")
    (folder / "k.kern").write_text("field u : f32[1]")
    try:
        run(kernport, "compile", "k.kern", "--backend=cuda", "-o", "k.bin", cwd=folder)
    except AssertionError:
        found.pop("cuda", None)
    return {name: found[name] for name in ("cuda", "opencl", "cpu") if name in found}


@pytest.fixture(scope="module")
def plate(build, backends):
    """The example's program. Code that this processor cannot run comes first in it."""
    wanted = [LACKED] * ON_X86 + list(backends)
    return build(ROOT / "examples/embedded", f"-DPLATE_BACKENDS={';'.join(wanted)}") / "plate"


@pytest.fixture
def bare(tmp_path):
    """The environment of a machine with no compiler and an empty cache."""
    return {"PATH": tmp_path, "KERNPORT_COMPILE": 0, "KERNPORT_CACHE_DIR": tmp_path / "cache"}


@pytest.fixture(scope="module")
def remake(build):
    """Builds the example's second copy again, with other backends or another text."""
    folder = build(ROOT / "examples/embedded", "-DPLATE_BACKENDS=cpu:native")
    file = folder.parent / "plate.kern"
    original = file.read_text()

    def remake(embed, old="", new="", status=0):
        run("cmake", folder, f"-DPLATE_BACKENDS={embed}")
        if file.read_text() != (text := original.replace(old, new)):
            file.write_text(text)
        output = run("cmake", "--build", folder, status=status)
        return output if status else folder / "plate"

    return remake


def need(backend, present):
    if not present:
        assert backend not in os.environ.get("KERNPORT_REQUIRE_BACKENDS", "")
        pytest.skip(f"{backend} is not usable here")


@pytest.mark.parametrize("backend", ["cpu", "opencl", "cuda"])
def test_the_program_runs_with_no_compiler(plate, backends, bare, backend):
    need(backend, backends.get(backend))
    if backend == "opencl":
        del bare["PATH"]  # a driver may have tools of its own
    assert run(plate, KERNPORT_BACKEND=backend, **bare) == ANSWER.format(backend)
    assert not list(bare["KERNPORT_CACHE_DIR"].glob("*"))


def test_the_driver_gets_ptx_with_no_nvrtc_loaded(plate, backends, bare, tmp_path):
    need("cuda", "cuda" in backends)
    table = (ROOT / "plugins/cuda/driver/api.hpp").read_text()
    names = [
        name + end for name in re.findall(r"KERNPORT_SYMBOL\((\w+)", table) for end in ("", "_v2")
    ]
    idle = [f"int {name}() {{ return 0; }}\n" for name in names if f" {name}(" not in DRIVER]
    (tmp_path / "driver.c").write_text(DRIVER + "".join(idle))
    run("cc", "-shared", "-fPIC", "driver.c", "-o", "libcuda.so.1", cwd=tmp_path)

    stand_in = {"KERNPORT_BACKEND": "cuda", "LD_LIBRARY_PATH": tmp_path, "LD_DEBUG": "files"}
    output = run(plate, cwd=tmp_path, status=1, **stand_in, **bare)
    assert "the device did not run it" in output
    assert "libcuda.so.1" in output
    assert "nvrtc" not in output
    ptx = (tmp_path / "loaded").read_text()
    assert ".target sm_75" in ptx
    assert ".entry plans_" in ptx


def test_editing_the_file_rebuilds_and_a_mistake_fails_the_build(remake, bare):
    assert "heat 1000.0" in run(remake("cpu:native"), **bare)
    assert "heat 2000.0" in run(remake("cpu:native", "f64(u)", "f64(2 * u)"), **bare)
    failure = remake("cpu:native", "u + alpha", "u + alpah", status=2)
    assert "plate.kern:6:29: error: unknown name 'alpah'; did you mean 'alpha'?" in failure


def test_a_better_device_without_a_binary_is_passed_over(remake, backends, bare):
    need("opencl", backends.get("opencl"))
    program = remake("opencl")
    assert run(program, KERNPORT_COMPILE=0) == ANSWER.format("opencl")
    assert "compiled now" in run(program, status=1, KERNPORT_BACKEND="cpu", **bare)


@pytest.mark.skipif(not ON_X86, reason="only x86-64 binaries list their instructions")
def test_code_for_a_later_processor_is_not_run(remake):
    output = run(remake(LACKED), KERNPORT_BACKEND="cpu")
    assert "instructions that this processor lacks" in output
    assert output.endswith(ANSWER.format("cpu"))


def test_an_unknown_backend_fails_the_build(remake):
    assert "cannot embed cdua" in remake("cdua", status=2)


def test_any_name_reaches_its_own_part(build):
    output = run(build(HERE / "names") / "names", KERNPORT_BACKEND="cpu")
    fields = "class=1 class_=2 errno=3 ρ=4 \U0001d465=5 std=6"
    assert output == f"{fields} {2**60 + 3} union=8 rows=2"


@pytest.mark.parametrize("name", ["", "a::", "a b", "class", "a{}"])
def test_what_is_no_namespace_is_refused(prefix, tmp_path, name):
    shutil.copy(ROOT / "examples/embedded/plate.kern", tmp_path)
    command = [prefix / "bin/kernport", "embed", "plate.kern", "--namespace", name, "-o", "out"]
    assert "is not a namespace" in run(*command, cwd=tmp_path, status=2)
    assert os.listdir(tmp_path) == ["plate.kern"]


def test_the_manuals_project_builds_and_runs(build, backends, bare, tmp_path):
    [project], [fragment] = blocks("cmake.md", "cmake"), blocks("cmake.md", "cpp")
    include, statements = fragment.split("\n", 1)
    folder = tmp_path / "manual"
    folder.mkdir()
    shutil.copy(ROOT / "examples/embedded/plate.kern", folder)
    project = project.replace("cuda opencl cpu", " ".join(backends))
    (folder / "CMakeLists.txt").write_text(PROJECT + project)
    (folder / "main.cpp").write_text(include + MAIN.replace("STATEMENTS", statements))
    assert run(build(folder) / "plate", KERNPORT_BACKEND="cpu", **bare) == "3.9640"


def test_the_manuals_command_writes_a_header_and_a_source(prefix, backends, tmp_path):
    need("cuda", "cuda" in backends)
    shutil.copy(ROOT / "examples/embedded/plate.kern", tmp_path)
    [script] = blocks("cmake.md", "sh")
    run("bash", "-ec", script, cwd=tmp_path, PATH=f"{prefix}/bin:{os.environ['PATH']}")
    assert sorted(os.listdir(tmp_path)) == ["plate.kern", "plate.kern.cpp", "plate.kern.hpp"]

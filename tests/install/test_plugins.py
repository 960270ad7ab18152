"""A stranger writes a plugin, against an installed kernport that has since been moved."""

import re

import numpy as np
import pytest
from conftest import HERE, blocks, run

COMPILE_FAILED = 5


@pytest.fixture(scope="module")
def guide(prefix, tmp_path_factory):
    """The folder in which the guide's commands have run with no C++ compiler, and their output."""
    folder = tmp_path_factory.mktemp("guide")
    script = "".join(blocks("plugins.md", "sh"))
    return folder, run("bash", "-euxc", script, cwd=folder, PREFIX=prefix, CXX="false")


@pytest.fixture(scope="module")
def compile_slate(build, guide):
    program = build(HERE / "program") / "compile"
    return lambda text, status: run(program, text, status=status, KERNPORT_BACKEND="mine")


def test_the_guide_leads_from_an_empty_folder_to_a_plugin_that_conforms(guide):
    folder, output = guide
    assert f"{folder}/plugins/kernport-mine.so" in output
    assert re.search(r"\b[1-9]\d+ passed, 0 failed", output)
    assert all(reason.startswith("the device ") for reason in re.findall("skipped: (.*)", output))


def test_the_template_gives_the_bits_of_the_cpu_backend(guide):
    folder, _ = guide
    mine = np.load(folder / "mine.npy")
    assert len(np.unique(mine)) > 1000
    assert mine.tobytes() == np.load(folder / "cpu.npy").tobytes()


def test_the_template_needs_only_the_c_library(guide):
    dynamic = run("readelf", "--dynamic", guide[0] / "plugins/kernport-mine.so")
    assert set(re.findall(r"NEEDED.*\[(\w+)", dynamic)) in ({"libc"}, {"libc", "libdl"})


def test_generated_slate_has_no_keyword_type_or_subscript_of_c(guide):
    code = re.sub(r"//.*", "", (guide[0] / "heat.slate").read_text())
    assert "PUT(Real64" in code
    assert not re.findall(r"\b(?:void|const|double|int|long|unsigned|for|if|else)\b|[][{}?]", code)


def test_the_kernel_in_the_guide_compiles(compile_slate):
    [twice] = blocks("plugins.md", "c")
    compile_slate(twice, status=0)


@pytest.mark.parametrize("misuse", ["u + 1", "u[0]", "*u", "(float*)u", "&GET(Real32, u, 0)"])
def test_a_buffer_of_slate_cannot_be_used_as_a_pointer(compile_slate, misuse):
    kernel = "KERNEL(k) BEGIN\n  BUFFER(u, 0);\n  (void)({});\nEND\n"
    compile_slate(kernel.format("GET(Real32, u, 0)"), status=0)
    assert "source.slate:3:" in compile_slate(kernel.format(misuse), status=COMPILE_FAILED)


def test_a_plugin_on_the_cxx_helpers_holds_a_field(prefix, build, tmp_path):
    (tmp_path / "hold.kern").write_text("field u : i32[1]\n")
    np.save(tmp_path / "in.npy", np.arange(1000, dtype=np.int32))
    command = [prefix / "bin/kernport", "run", "hold.kern", "--in=u=in.npy", "--out=u=out.npy"]
    plugins = build(HERE / "minimal")
    output = run(*command, cwd=tmp_path, KERNPORT_PLUGIN_PATH=plugins, KERNPORT_BACKEND="minimal")
    assert "Minimal" in output
    assert np.load(tmp_path / "out.npy").tolist() == list(range(1000))

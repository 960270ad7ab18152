"""Core names no vendor, the plugins look alike, and each file says what it is for."""

import re

import pytest
from sources import INCLUDE, PRODUCT, ROOT, SOURCES, is_in, read, without_comments

VENDOR = re.compile(
    r"cuda|nvidia|nvrtc|rocm|opencl|level.?zero|(?<![a-z])(amd|hip|hiprtc|intel)(?![a-z])", re.I
)
PLUGINS = sorted(path.parent for path in ROOT.glob("plugins/*/plugin.cpp"))
OF_EVERY_PLUGIN = {
    *("CMakeLists.txt", "backend.hpp", "plugin.cpp", "driver", "extensions"),
    *("device.cpp", "compiler.cpp", "buffer.cpp", "module.cpp", "kernel.cpp", "queue.cpp"),
}
OF_SOME_PLUGINS = {"dialect.cpp", "dialect.hpp", "blas", "dnn", "hiprtc"}

each_plugin = pytest.mark.parametrize("plugin", PLUGINS, ids=lambda path: path.name)


def test_only_comments_name_a_vendor_in_core():
    assert [
        f"{file}: {match[0]}"
        for file, text in SOURCES.items()
        if is_in(file, "core", "platform") and (match := VENDOR.search(without_comments(text)))
    ] == []


def test_the_generator_includes_no_header_for_input_or_output():
    assert [
        f"{file} includes {name}"
        for file, text in SOURCES.items()
        if is_in(file, "core/codegen")
        for _, name in INCLUDE.findall(text)
        if name in ("cstdio", "filesystem", "fstream", "iostream")
    ] == []


@each_plugin
def test_a_plugin_has_the_common_files(plugin):
    assert {path.name for path in plugin.iterdir()} - OF_SOME_PLUGINS == OF_EVERY_PLUGIN


@each_plugin
def test_each_extension_has_a_file_of_its_name(plugin):
    folder = plugin / "extensions"
    declared = re.findall(r"(\w+)_extension\(", (folder / "extensions.hpp").read_text())
    assert sorted(declared) == sorted(path.stem for path in folder.glob("*.cpp"))


def test_a_file_or_its_header_begins_by_saying_what_it_is_for():
    files = read([*PRODUCT, "tests"], ".c", ".cpp", ".h", ".hpp", ".py")
    assert [
        file
        for file, text in files.items()
        if not text.startswith(("//", "/*", '"""', "# ", "#!"))
        and not (file.endswith(".cpp") and file.removesuffix("cpp") + "hpp" in files)
        and not is_in(file, "tests/codegen/golden")
    ] == []

"""The ABI is what the baselines say, and each guard catches a break that is planted in a copy."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from surface import BASELINE, CC, HEADERS, Surface, fields_of, header_names, output_of

RENEW = "if this only adds to the ABI, run: python3 tests/abi/surface.py"

on_64_bits = pytest.mark.skipif(sys.maxsize < 2**32, reason="the baselines are for 64 bits")
with_abidiff = pytest.mark.skipif(
    not shutil.which("abidiff") and "CI" not in os.environ, reason="abigail-tools is not installed"
)


def baseline(name):
    return (BASELINE / name).read_text().splitlines()


def abidiff(surface, scratch):
    command = ["abidiff", "--no-architecture", "--no-default-suppression"]
    command += [BASELINE / "types.abi", surface.stand_in(scratch)]
    return subprocess.run(command, capture_output=True, text=True)


def planted(scratch, header, old, new):
    path = shutil.copytree(HEADERS, scratch / "include") / "kernport" / header
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))
    return Surface(scratch / "include")


@pytest.fixture(scope="module")
def with_libraries(tmp_path_factory):
    """The headers of core and of the libraries in one tree, but for the one that needs MPI's."""
    tree = tmp_path_factory.mktemp("include")
    for headers in [HEADERS, *HEADERS.parents[1].glob("libs/*/include")]:
        shutil.copytree(headers, tree, ignore=shutil.ignore_patterns("mpi.h"), dirs_exist_ok=True)
    return tree


@pytest.mark.parametrize("language", [["-xc", "-std=c99"], ["-xc++", "-std=c++17"]], ids=" ".join)
def test_each_header_compiles_alone_and_twice(language, with_libraries, tmp_path):
    for number, name in enumerate(header_names(with_libraries)):
        (tmp_path / f"{number}.c").write_text(f"#include <{name}>\n" * 2)
    strict = ["-Wall", "-Wextra", "-Wpedantic", "-Wundef", "-Werror"]
    output_of(CC, *language, *strict, "-fsyntax-only", f"-I{with_libraries}", *tmp_path.iterdir())


def test_the_headers_declare_the_listed_functions():
    assert Surface().functions == baseline("symbols.txt"), RENEW


def exports(library):
    return sorted(output_of("nm", "-D", "--defined-only", "--format=just-symbols", library).split())


def test_the_library_exports_them_and_nothing_else():
    assert exports(os.environ["KERNPORT_LIBRARY"]) == Surface().functions


def test_each_plugin_exports_only_its_entry():
    plugins = list(Path(os.environ["KERNPORT_LIBRARY"]).parent.glob("kernport/plugins/*.so"))
    assert plugins
    for plugin in plugins:
        assert exports(plugin) == ["kernport_plugin_entry"], plugin


@on_64_bits
def test_every_constant_size_and_offset_is_pinned(tmp_path):
    assert Surface().pins(tmp_path) == baseline("layout.txt"), RENEW


@on_64_bits
@pytest.mark.parametrize(
    ("header", "old", "new", "pin"),
    [
        # In padding, so that no size or offset changes.
        ("memory.h", "struct_size;", "struct_size; int x;", "kernport_pool_info.x: 4 at 4"),
        ("base.h", "KERNPORT_INTERNAL = 10", "KERNPORT_INTERNAL = 11", "KERNPORT_INTERNAL = 11"),
        ("extensions/fill.h", 'N "fill/1"', 'N "fill"', 'KERNPORT_FILL_EXTENSION = "fill"'),
    ],
)
def test_the_pins_catch_a_change(header, old, new, pin, tmp_path):
    pins = planted(tmp_path, header, old, new).pins(tmp_path)
    assert set(pins) - set(baseline("layout.txt")) == {pin}


def ending_in_padding(surface, scratch):
    """A member added there would leave `struct_size` as it was, so none could tell it is there."""
    pins = dict(pin.split(": ") for pin in surface.pins(scratch) if ": " in pin)

    def end(name):
        places = [pins[f"{name}.{field}"] for field in fields_of(surface.structs[name])]
        return max(sum(map(int, place.split(" at "))) for place in places)

    growing = [name for name in surface.structs if f"{name}.struct_size" in pins]
    return [name for name in growing if pins[name] != f"{end(name)} bytes"]


@on_64_bits
def test_no_struct_that_grows_ends_in_padding(with_libraries, tmp_path):
    assert ending_in_padding(Surface(with_libraries), tmp_path) == []
    padded = planted(tmp_path, "base.h", "uint32_t reserved;", "")
    assert ending_in_padding(padded, tmp_path) == ["kernport_source"]


@on_64_bits
@with_abidiff
def test_abidiff_sees_no_change(tmp_path):
    done = abidiff(Surface(), tmp_path)
    assert done.returncode == 0, f"{done.stdout}{done.stderr}{RENEW}"


@on_64_bits
@with_abidiff
@pytest.mark.parametrize(
    ("header", "old", "new", "culprit"),
    [
        ("memory.h", "uint64_t bytes);", "uint32_t bytes);", "kernport_pool_set_limit"),
        ("extensions/fill.h", "uint64_t offset", "uint32_t offset", "queue_fill"),
        ("plugin.h", "(*event_wait)(", "(*event_wait)(int timeout, ", "event_wait"),
        ("base.h", "int64_t vendor_code", "double vendor_code", "vendor_code"),
    ],
)
def test_abidiff_catches_a_break_that_moves_nothing(header, old, new, culprit, tmp_path):
    done = abidiff(planted(tmp_path, header, old, new), tmp_path)
    changed = 4
    assert done.returncode & changed
    assert culprit in done.stdout


@pytest.mark.parametrize("umbrella", ["kernport.h", "kernport.hpp"])
def test_each_umbrella_includes_every_header_for_programs(umbrella):
    folder = HEADERS / "kernport"
    included = output_of(CC, "-xc++", "-std=c++20", "-M", "-MG", f"-I{HEADERS}", folder / umbrella)
    headers = folder.glob(f"*{Path(umbrella).suffix}")
    missing = {header.name for header in headers if str(header) not in included.split()}
    assert missing <= {"builder.hpp"}

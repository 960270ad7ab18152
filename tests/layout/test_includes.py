"""Dependencies point one way, as docs/architecture.md says."""

import pytest
from sources import INCLUDES, SOURCES, is_in

API = "core/include"
RESULT = f"{API}/kernport/result.hpp"
BASE = f"{API}/kernport/base.h"
PLUGIN_ABI = [RESULT, BASE, f"{API}/kernport/plugin.h", f"{API}/kernport/extensions"]
SUPPORT = ["core/support", "platform"]
PLUGINS = [f"plugins/{name}" for name in ("cpu", "cuda", "hip", "level_zero", "opencl")]
FOR_PLUGINS = [
    *PLUGIN_ABI,
    "sdk/include",
    "plugins/shared",
    "libs/blas/include/kernport/extensions",
    "libs/dnn/include/kernport/extensions",
]

# What each folder may include beside its own files. The innermost folder that is named counts.
KNOWS = {
    API: [],
    "platform": [RESULT],
    "core/support": [API, "platform"],
    "core/codegen": [RESULT, BASE, "core/support/fail.hpp", "core/support/text.hpp"],
    "core/runtime": [API, *SUPPORT],
    "core/grid": [API, *SUPPORT, "core/codegen", "core/runtime/work/private_api.hpp"],
    "sdk/include": PLUGIN_ABI,
    "sdk/src": ["sdk/include", "platform"],
    "sdk/template": PLUGIN_ABI,
    "sdk/conformance": [API],
    **dict.fromkeys([*PLUGINS, "plugins/shared"], FOR_PLUGINS),
    **{f"libs/{name}": [API, "libs/shared"] for name in ("blas", "dnn", "lbm", "mpi", "shared")},
    # It loads cuBLAS as a plugin would.
    "libs/blas/measure": [API, "libs/blas/include", "sdk/include"],
    # They print and join their ranks as the command does.
    "libs/lbm/programs": [API, *SUPPORT, "libs/lbm/include", "tools/command"],
    "python": [API],
    "tools": [API, *SUPPORT, "libs/mpi/include", "sdk/conformance", "plugins/cuda/driver"],
}

# The folders within a part, from the lowest up. Each may include those before it. "." is the part's
# loose files, and folders in one string are one layer.
LAYERS = {
    "core/codegen": ["ir", "language", ".", "schedule", "fuse", "lower", "print", "split"],
    "core/runtime": ["loader", ". cache", "resources", "work"],
    "core/grid": [
        *(".", "storage", "site", "kernels", "arrays", "split", "fused", "tune", "blocks"),
        *("simulation", "files", "checkpoint", "api"),
    ],
    **{plugin: ["driver hiprtc", ". blas dnn extensions"] for plugin in PLUGINS},
}

# The includes that do point upwards, each to spare a second copy of something.
UPWARDS = {
    ("core/codegen/fuse/landings.cpp", "core/codegen/lower/boundary.hpp"),
    ("core/grid/arrays/copy.cpp", "core/grid/files/convert.hpp"),
}


def home_of(file):
    return max((folder for folder in KNOWS if is_in(file, folder)), key=len, default=None)


def layer_of(part, file):
    first, *rest = file.removeprefix(f"{part}/").split("/")
    folder = first if rest else "."
    for height, layer in enumerate(LAYERS[part]):
        if folder in layer.split():
            return height
    pytest.fail(f"{part}/{folder} has no place among the layers")


def test_every_file_is_in_a_known_folder():
    assert [file for file in SOURCES if not home_of(file)] == []


@pytest.mark.parametrize("folder", KNOWS)
def test_a_folder_includes_only_what_it_may_know(folder):
    assert [
        f"{file} includes {header}"
        for file, header in INCLUDES
        if home_of(file) == folder and not is_in(header, folder, *KNOWS[folder])
    ] == []


@pytest.mark.parametrize("part", LAYERS)
def test_no_layer_includes_a_higher_one(part):
    assert {
        (file, header)
        for file, header in INCLUDES
        if is_in(file, part)
        and is_in(header, part)
        and layer_of(part, file) < layer_of(part, header)
    } == {(file, header) for file, header in UPWARDS if is_in(file, part)}

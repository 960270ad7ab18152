"""What the manual has and this suite does not run: the file that does, or why none can."""

from fnmatch import fnmatch

from manual import BLOCKS

# Blocks, by a pattern of their names, with their number, so that a new one is noticed.
BLOCKS_ELSEWHERE = {
    "architecture/*": (1, "none: it is a diagram"),
    "cmake/*": (3, "tests/install/test_add_kernels.py"),
    "install/*": (5, "tests/install"),
    "plugins/*": (6, "tests/install/test_plugins.py"),
    "windows/*": (1, "tools/setup/checks/windows.sh"),
}

# Lines of shell blocks, by how they begin. The rest of such a block runs here.
LINES_ELSEWHERE = {
    "./test.sh": "tools/release/debian.sh",
    "pip install .": "tools/release/python.sh",
    "pip install lbmpy": "none: it needs the network, and is a benchmark of minutes",
    "pip install pystencils": "none: it needs the network",
    "tools/bench/peers.py": "tests/bench/test_peers.py",
    "cmake --build build --target kernport-halo-share": "tests/docs/CMakeLists.txt",
    "cmake --build build --target kernport_plugin_hip_nvidia": "tools/setup/checks/hip.sh",
    "paraview": "tests/command/with_vtk/test_vtk.py",
}


def is_elsewhere(block):
    return any(fnmatch(block.name, pattern) for pattern in BLOCKS_ELSEWHERE)


def lines_here(block):
    return [
        line for line in block.smaller.splitlines() if not line.startswith(tuple(LINES_ELSEWHERE))
    ]


def blocks_here(language):
    return [
        each for each in BLOCKS.values() if each.language == language and not is_elsewhere(each)
    ]

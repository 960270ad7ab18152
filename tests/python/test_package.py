"""The package as a whole: its types and its command."""

import ast
import os
import subprocess
import sys
from pathlib import Path

import kernport as kp

ROOT = Path(__file__).resolve().parents[2]


def python(*words):
    return subprocess.run([sys.executable, *words], check=True, capture_output=True, text=True)


def test_the_stub_is_that_of_the_binding(tmp_path):
    """KERNPORT_RENEW_GOLDEN=1 renews it."""

    def signatures(path):
        nodes = ast.walk(ast.parse(path.read_text()))
        functions = (node for node in nodes if isinstance(node, ast.FunctionDef))
        return [
            (each.name, ast.unparse(each.args), ast.unparse(each.returns)) for each in functions
        ]

    stub = ROOT / "python/kernport/_core.pyi"
    fresh = stub if os.environ.get("KERNPORT_RENEW_GOLDEN") == "1" else tmp_path / stub.name
    patterns = ROOT / "python/binding/stub_patterns.txt"
    python("-m", "nanobind.stubgen", "-P", "-p", patterns, "-m", "kernport._core", "-o", fresh)
    assert signatures(fresh) == signatures(stub)


def test_the_command_is_inside():
    assert kp.__version__ in python("-m", "kernport", "--version").stdout

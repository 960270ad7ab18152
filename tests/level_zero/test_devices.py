"""The command on the test driver, and with no driver."""

import json
from pathlib import Path

HEAT = Path(__file__).parents[2] / "examples/heat.kern"


def test_no_driver_is_named(kernport, no_driver):
    assert "loader finds no driver" in kernport("devices")


def test_a_loader_that_cannot_be_opened_is_named(kernport, monkeypatch, tmp_path):
    (tmp_path / "libze_loader.so.1").touch()
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path))
    assert "the Level Zero loader is missing" in kernport("devices")


def test_the_plugin_conforms(kernport, monkeypatch, front_end):
    monkeypatch.setenv("KERNPORT_BACKEND", "level_zero")
    report = json.loads(kernport("conform", "--json"))
    assert (report["device"], report["failed"]) == ("Test GPU", 0)
    for check in report["checks"]:
        assert check["outcome"] == "passed" or "the device lacks" in check["reason"], check


def test_results_have_the_bits_of_the_cpu(kernport, monkeypatch, front_end, tmp_path):
    def run(backend):
        monkeypatch.setenv("KERNPORT_BACKEND", backend)
        kernport("run", HEAT, "--shape", "24x20x33", "--steps", 20, "--out", f"u={tmp_path}/u.npy")
        return (tmp_path / "u.npy").read_bytes()

    assert run("level_zero") == run("cpu")


def test_stencils_run_without_f64_and_subgroups(kernport, monkeypatch, tool):
    tool("llvm-spirv-15")
    monkeypatch.setenv("KERNPORT_BACKEND", "level_zero")
    monkeypatch.setenv("KERNPORT_DEVICE", "Lesser")
    assert json.loads(kernport("conform", "--only", "stencils/", "--json"))["passed"] > 0

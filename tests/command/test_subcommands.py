"""The subcommands other than run, and the command as a whole."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest


def test_version(kernport):
    assert re.fullmatch(r"kernport \d+\.\d+\.\d+\n", kernport("--version").stdout)


def test_help_describes_the_command_that_was_named(kernport):
    assert "devices" in kernport("--help").stdout
    assert "--shape" in kernport("run", "--help").stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "subcommand is required"),
        ("rnu heat.kern", "'rnu'"),
        ("run", "FILE is required; see 'kernport run --help'"),
        ("emit heat.kern", "--backend is required"),
        ("compile heat.kern --backend cpu", "--output is required"),
        ("cache empty", "'empty'"),
        ("conform --only nonsense", "nonsense"),
        ("bench --boundary soft", "'soft'"),
        ("bench --shape 0x0", "at least 1"),
    ],
)
def test_a_wrong_call_is_status_2(kernport, arguments, cause):
    done = kernport(*arguments.split(), status=2)
    assert cause in done.stderr
    assert done.stdout == ""


@pytest.mark.parametrize("arguments", ["--version", "--help", "devices"])
def test_a_closed_pipe_is_an_error(kernport, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe:
        assert "standard output: Broken pipe" in kernport(arguments, stdout=pipe, status=1).stderr


def test_devices_lists_each_device_or_why_there_is_none(kernport, installed):
    text = kernport("devices").stdout
    assert installed["cpu"]["devices"][0]["memory_bytes"] > 0
    for backend in installed.values():
        assert backend["path"] in text
        assert backend["problem"] is None or f"unusable: {backend['problem']}" in text
        for device in backend["devices"]:
            assert f"{device['index']}: {device['name']}" in text


def test_devices_shows_limits_and_capabilities_on_request(kernport, installed):
    cpu = installed["cpu"]["devices"][0]
    assert 0 < cpu["free_memory_bytes"] <= cpu["memory_bytes"]
    assert cpu["capabilities"]["borrow/1"] == "native"
    assert cpu["capabilities"]["graph/1"] == "emulated"
    assert cpu["capabilities"]["template/1"] == "absent"
    verbose = kernport("devices", "--verbose").stdout
    for line in [
        "free memory +[1-9]",
        f"max group items +{cpu['max_group_items']}",
        "graph/1 +emul",
    ]:
        assert re.search(line, verbose)
    assert "graph/1" not in kernport("devices").stdout


def test_conform_runs_the_checks_that_were_asked_for(kernport):
    report = kernport("conform", "--json", "--only", "fill").stdout
    assert json.loads(report)
    assert "fill" in report
    assert "graph/" not in report


def test_conform_fails_with_its_device(kernport):
    done = kernport("conform", "--only", "modules", env={"KERNPORT_CC": "false"}, status=1)
    assert "the device failed" in done.stderr


def test_a_plugin_that_is_dropped_into_a_directory_is_found(kernport, installed, heat):
    folder = Path("my plugins").resolve()
    folder.mkdir(0o755)
    shutil.copy(installed["cpu"]["path"], folder / "kernport-abacus.so")
    (folder / "kernport-junk.so").write_text("not a library")
    search = {"KERNPORT_PLUGIN_PATH": str(folder)}

    found = kernport.backends(env=search)
    assert found.keys() == installed.keys() | {"abacus", "junk"}
    assert found["abacus"]["devices"]
    assert found["junk"]["problem"]
    done = kernport("run", heat, "--shape=4x4x4", env={**search, "KERNPORT_BACKEND": "abacus"})
    assert done.stderr.startswith("abacus: ")


def test_emit_needs_no_device(kernport, plugin, heat):
    no_devices = {"OCL_ICD_VENDORS": os.getcwd(), "CUDA_VISIBLE_DEVICES": ""}
    source = kernport("emit", heat, "--backend", plugin, env=no_devices).stdout
    assert "diffuse" in source
    assert ("__global__" in source) == (plugin in ("cuda", "hip"))
    assert ("get_group_id" in source) == (plugin == "opencl")


def test_emit_refuses_an_unknown_backend_or_schedule(kernport, heat):
    assert "abacus" in kernport("emit", heat, "--backend=abacus", status=3).stderr
    assert "whim" in kernport("emit", heat, "--backend=cpu", "--schedule=whim", status=2).stderr


def test_bench_measures_the_rows_that_were_asked_for(kernport):
    report = kernport("bench", "--json", "--only", "2d5pt-f32-plain", "--shape", "48x80").stdout
    assert json.loads(report)
    assert "2d5pt" in report
    assert "3d7pt" not in report


def test_bench_takes_tune_with_no_budget(kernport):
    assert "pool" in kernport("bench", "--tune", "--only", "pool").stdout

"""Each wait of the plugin is needed: without it, a test fails."""

import os
import re
import subprocess
from pathlib import Path

import pytest

PLUGIN = Path(__file__).parents[2] / "plugins/level_zero"


def places(pattern):
    return [
        f"{file.relative_to(PLUGIN)}:{number}"
        for file in sorted(PLUGIN.rglob("*.[ch]pp"))
        if file.name != "waits.hpp"
        for number, line in enumerate(file.read_text().splitlines(), 1)
        if re.search(pattern, line)
    ]


def run_without(wait):
    changes = {
        "KERNPORT_PLUGIN_PATH": os.environ["REMOVABLE_WAITS"],
        "KERNPORT_TEST_REMOVED_WAIT": wait,
    }
    command = [os.environ["LEVEL_ZERO_TEST"], "--gtest_filter=Order.*", "--gtest_fail_fast"]
    return subprocess.run(
        command, env=os.environ | changes, capture_output=True, text=True, check=False, timeout=120
    )


def test_the_plugin_waits_only_through_waits_hpp():
    assert places(r"\.ze\w*(Synchronize|WaitOnEvents|Barrier)") == []


def test_all_passes_with_every_wait():
    done = run_without("")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "SKIPPED" not in done.stdout


@pytest.mark.parametrize("wait", places(r"\bwait_(on_host|in_list)\("))
def test_a_test_fails_without(wait):
    done = run_without(wait)
    assert "FAILED" in done.stdout or "test driver:" in done.stderr, done.stdout + done.stderr

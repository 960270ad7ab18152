"""An installed kernport that has since been moved, and commands that know of no other."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
BUILD = Path(os.environ.get("KERNPORT_BUILD_DIR", ROOT / "build"))
HEAT = "centre 3.9640, heat 1000.0"  # from NumPy


def blocks(page, language, heading=""):
    """The code in a page of the manual, or in one of its sections."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    if heading:
        text = text.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)


def run(*command, cwd=None, status=0, **settings):
    inherited = {key: value for key, value in os.environ.items() if not key.startswith("KERNPORT_")}
    inherited["KERNPORT_CACHE_DIR"] = str(BUILD / "tests/cache")
    done = subprocess.run(
        command,
        cwd=cwd,
        env=inherited | {key: str(value) for key, value in settings.items()},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        umask=0o022,
    )
    assert done.returncode == status, done.stdout
    return done.stdout


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


@pytest.fixture(scope="session")
def build(prefix, tmp_path_factory):
    """Builds a copy of a project against the installed package."""

    def build(project, *options):
        folder = shutil.copytree(project, tmp_path_factory.mktemp(project.name) / "my source")
        absent = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{package}=ON" for package in ("fmt", "Boost")]
        run("cmake", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}", *absent, *options, cwd=folder)
        run("cmake", "--build", "build", cwd=folder)
        return folder / "build"

    return build

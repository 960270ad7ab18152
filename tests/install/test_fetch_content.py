"""A project that takes kernport from a git URL, as docs/install.md shows."""

import os
import shutil

import pytest
from conftest import HEAT, ROOT, blocks, run

SOURCES = ["cmake", "core", "examples", "libs", "platform", "plugins", "python", "sdk", "tools"]


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    # A repository of its own has what is not committed yet.
    repository = tmp_path_factory.mktemp("repository")
    shutil.copy(ROOT / "CMakeLists.txt", repository)
    for folder in SOURCES:
        shutil.copytree(ROOT / folder, repository / folder)
    git = ["git", "-C", repository, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    run(*git, "init", "--initial-branch=main")
    run(*git, "add", "--all")
    run(*git, "commit", "--quiet", "--no-gpg-sign", "--message=All")

    project = tmp_path_factory.mktemp("project")
    [text] = blocks("install.md", "cmake", "With FetchContent")
    (project / "CMakeLists.txt").write_text(text)
    shutil.copy(ROOT / "examples/heat.c", project)
    options = [f"-DKERNPORT_URL={repository.as_uri()}", "-DKERNPORT_PLUGINS=cpu"]
    run("cmake", "-B", "build", *options, cwd=project)
    run("cmake", "--build", "build", "--parallel", str(os.cpu_count()), cwd=project)
    shutil.rmtree(repository)
    shutil.rmtree(project / "build/_deps/kernport-src")
    return project / "build"


def test_the_program_finds_the_library_and_its_plugin(build):
    assert run(build / "heat") == HEAT + "\n"


def test_only_what_it_links_is_built(build):
    built = build / "_deps/kernport-build"
    assert {path.name for path in built.rglob("*.so")} == {"libkernport.so", "kernport-cpu.so"}
    assert not (built / "bin/kernport").exists()


def test_the_project_keeps_its_own_settings(build):
    cache = (build / "CMakeCache.txt").read_text()
    assert "CMAKE_BUILD_TYPE:STRING=\n" in cache
    assert "CMAKE_UNITY_BUILD" not in cache
    assert not (build / "CPackConfig.cmake").exists()

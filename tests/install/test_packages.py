"""Each way to install gives a tree that works anywhere, by the commands of docs/install.md."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from conftest import BUILD, HEAT, ROOT, blocks, run

LIBRARIES = [path.stem.split("_")[1] for path in (BUILD / "lib").glob("libkernport_*.so")]
LIBRARIES = sorted(name for name in LIBRARIES if (ROOT / "libs" / name).is_dir())
HIDE = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
HIDE += ['mount -t tmpfs none "$1" && mount -t tmpfs none "$2" && shift 2 && exec "$@"']
HIDE += ["sh", BUILD, ROOT]


def can_hide():
    return shutil.which("unshare") and subprocess.run([*HIDE, "true"]).returncode == 0


def names(folder, pattern="*"):
    return {path.relative_to(folder) for path in folder.rglob(pattern) if not path.is_dir()}


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    (folder / "build").symlink_to(BUILD)
    [script] = blocks("install.md", "sh", "From the source")
    run("bash", "-ec", script, cwd=folder, PREFIX=folder / "installed")
    return folder / "packages"


@pytest.fixture(scope="module")
def debian_package(packages):
    if not shutil.which("dpkg-shlibdeps") or not shutil.which("file"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("it needs dpkg-dev and file")
    [package] = packages.glob("kernport_*.deb")
    return package


@pytest.fixture(scope="module", params=["installed", "tarball", "debian"])
def tree(request, packages):
    """Where it now lies, which is not where it was put."""
    folder = packages.parent / request.param
    if request.param == "tarball":
        [tarball] = packages.glob("kernport-*.tar.gz")
        folder.mkdir()
        run("tar", "xf", tarball, "--strip-components=1", cwd=folder)
    if request.param == "debian":
        run("dpkg-deb", "--extract", request.getfixturevalue("debian_package"), folder)
        folder /= "usr"
    return folder.rename(packages.parent / f"{request.param}-moved")


@pytest.fixture
def as_stranger(tree, tmp_path):
    """Runs a script for which the checkout and the build folder are gone, where that can be."""
    hide = HIDE if can_hide() else []
    settings = {"PREFIX": tree, "KERNPORT_BACKEND": "cpu", "KERNPORT_CACHE_DIR": tmp_path / "cache"}
    return lambda script: run(*hide, "bash", "-ec", script, cwd=tmp_path, **settings)


@pytest.mark.skipif(not can_hide(), reason="with no mount namespace, the checkout stays in sight")
def test_a_stranger_sees_neither_the_checkout_nor_the_build(as_stranger):
    assert as_stranger(f"ls -A '{ROOT}'; test ! -e '{BUILD}/lib'") == ""


def test_every_way_gives_the_same_files(tree, prefix):
    assert names(tree) == names(prefix)


def test_a_c_program_builds_by_pkg_config(as_stranger):
    [script] = blocks("install.md", "sh", "With pkg-config")
    assert as_stranger(script) == HEAT + "\n"


def test_a_cxx_program_builds_by_find_package(as_stranger, tmp_path):
    [project] = blocks("install.md", "cmake", "With find_package")
    [script] = blocks("install.md", "sh", "With find_package")
    (tmp_path / "CMakeLists.txt").write_text(project)
    assert as_stranger(script).endswith(f"\n{HEAT}\n")


def test_the_command_finds_its_library_and_plugins(as_stranger, tree):
    example = '"$PREFIX/share/kernport/examples/heat.kern" --shape 8x8x8'
    output = as_stranger(f'cd "$PREFIX"; ldd bin/kernport; bin/kernport run {example}')
    [library] = re.findall(r"libkernport\S* => (.*) \(", output)
    assert Path(library).resolve().is_relative_to(tree)


@pytest.mark.parametrize("name", LIBRARIES)
def test_each_library_has_a_module_for_pkg_config(prefix, name):
    path = prefix / "lib/pkgconfig"
    flags = run("pkg-config", "--libs-only-l", f"kernport-{name}", PKG_CONFIG_PATH=path)
    assert flags.split() == [f"-lkernport_{name}", "-lkernport"]
    assert (prefix / f"lib/libkernport_{name}.so").exists()


def test_every_header_and_plugin_is_installed(prefix):
    parts = ["core", "sdk", *(f"libs/{name}" for name in LIBRARIES)]
    headers = {name for part in parts for name in names(ROOT / part / "include", "*.h*")}
    assert names(prefix / "include") == headers
    assert names(prefix / "lib/kernport/plugins") == names(BUILD / "lib/kernport/plugins") != set()


def test_nothing_installed_refers_to_where_it_was_built(prefix):
    texts = [file.read_text() for end in ("cmake", "pc") for file in prefix.rglob(f"*.{end}")]
    binaries = [prefix / "bin/kernport", *prefix.rglob("*.so")]
    texts += [run("readelf", "--dynamic", file) for file in binaries]
    for place in (ROOT, BUILD, prefix.parent):
        assert not [text for text in texts if f"{place}/" in text]


def test_the_debian_package_asks_for_a_compiler_and_for_no_vendor(debian_package):
    depends = run("dpkg-deb", "--field", debian_package, "Depends")
    assert "gcc | clang" in depends
    assert "libpng" in depends
    assert not re.search("cuda|nvidia|hip|opencl|libze|blas|dnn", depends)

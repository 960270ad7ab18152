"""The plugin's own declarations of HIP agree with AMD's headers.

One program prints a fact for each thing that hip_api.hpp declares. It is compiled against both.
"""

import os
import re

import pytest
from conftest import ROOT, llvm, output_of, place

OURS = ROOT / "plugins/hip/driver/amd/hip_api.hpp"
TEXT = re.sub(r"//.*", "", OURS.read_text(encoding="utf-8"))
FUNCTIONS = re.findall(r"^[\w *]+ (hip\w+)\(", TEXT, re.M)

# What a release lacks, or has under another name. The plugin asks for none of it there.
ABSENT = {
    5: r"R0600|hipModuleLaunchCooperativeKernel",
    6: r"hipDeviceProp_t\b|hipGetDeviceProperties\b",
    7: r"hipDeviceProp_t\b|hipGetDeviceProperties\b",
}

PROGRAM = """
#include <cstddef>
#include <cstdio>
#include <typeinfo>
#define NUMBER(...) std::printf("%s is %ld\\n", #__VA_ARGS__, (long)(__VA_ARGS__));
#define TYPE(...) std::printf("%s is %s\\n", #__VA_ARGS__, typeid(__VA_ARGS__).name());
int main() {
"""


def members_of(body):
    body, nested = re.subn(r"struct \{.*\} res;", "", body, flags=re.S)
    names = re.findall(r"(\w+)(?:\[\d+\])?;", body) + ["res.array.array"] * nested
    return [name for name in names if not name.startswith("unused")]


def facts():
    yield from (f"TYPE(&{name})" for name in FUNCTIONS)
    yield from (f"TYPE({name})" for name in re.findall(r"^using (\w+) =", TEXT, re.M))
    yield from (f"NUMBER(sizeof({name}))" for name in re.findall(r"^enum (\w+)", TEXT, re.M))
    yield from (f"NUMBER({name})" for name in re.findall(r"(\w+) = -?\d+[,;]", TEXT))
    yield from (f"NUMBER({name})" for name in re.findall(r"^#define (\w+)", TEXT, re.M))
    for name, body in re.findall(r"^struct (?:alignas\(8\) )?(\w+) \{(.*?)^\};", TEXT, re.M | re.S):
        yield from (f"NUMBER(sizeof({name}))", f"NUMBER(alignof({name}))")
        for member in members_of(body):
            yield from (f"NUMBER(offsetof({name}, {member}))", f"TYPE({name}{{}}.{member})")


def test_every_name_has_a_fact():
    stated = set(re.findall(r"\w+", " ".join(facts())))
    names = set(re.findall(r"\b(?:hip|HIP)\w+", TEXT))
    names -= set(re.findall(r"struct (\w+)\*", TEXT))  # never defined, and part of others' types
    assert names - stated == set()


@pytest.mark.parametrize("release", [5, 6, 7])
def test_they_agree_with_the_headers(release, tmp_path):
    include = place(f"KERNPORT_TEST_HIP_HEADERS_{release}")
    version = (include / "hip/hip_version.h").read_text(encoding="utf-8")
    assert f"#define HIP_VERSION_MAJOR {release}" in version
    # The package that has the headers of ROCm 7 leaves out hiprtc's.
    headers = ["hip_runtime_api.h"] + ["hiprtc.h"] * (release != 7)
    absent = ABSENT[release] + "|hiprtc|HIPRTC" * (release == 7)
    chosen = [fact for fact in facts() if not re.search(absent, fact)]
    (tmp_path / "facts.cpp").write_text(PROGRAM + "\n".join(chosen) + "\n}\n")

    def printed(*options):
        compiler = os.environ.get("CXX", "c++")
        output_of(
            compiler, "-std=c++17", *options, tmp_path / "facts.cpp", "-o", tmp_path / "facts"
        )
        return output_of(tmp_path / "facts").splitlines()

    theirs = printed(
        "-D__HIP_PLATFORM_AMD__",
        "-D__HIP_DISABLE_CPP_FUNCTIONS__",
        f"-I{include}",
        *(f"--include={include}/hip/{header}" for header in headers),
    )
    assert len(theirs) == len(chosen)
    assert printed(f"--include={OURS}") == theirs


def test_rocm_6_exports_every_function():
    library = place("KERNPORT_TEST_ROCM_6") / "lib/libamdhip64.so.6"
    exported = re.findall(r" T (\w+)", llvm("nm", "--dynamic", library))
    assert set(FUNCTIONS) - set(exported) == set()

"""No block goes untested, and the files, flags and functions that the manual names exist."""

import fnmatch
import re
import sys
from functools import cache
from pathlib import Path

import pytest
from conftest import shell
from elsewhere import BLOCKS_ELSEWHERE, LINES_ELSEWHERE, is_elsewhere
from manual import BLOCKS, PAGES, ROOT, SMALLER

HERE = Path(__file__).parent
# Any block of these languages runs with no more said.
SELF_CONTAINED = ("kern", "python", "sh")
SCRIPTS = [block for block in BLOCKS.values() if block.language == "sh"]
LINES = [line for block in SCRIPTS for line in block.text.splitlines()]

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


@cache
def flags_of(command):
    return set(re.findall(r"--[\w-]+", shell(f"{command} --help")))


@cache
def names_in_the_source():
    folders = "CMakeLists.txt cmake core libs plugins python sdk tests tools"
    return set(shell(f"cd '{ROOT}'; grep -rIhoiE 'kernport_\\w+' {folders}").split())


def test_each_fragment_and_each_output_is_named_by_a_test():
    files = [path for path in HERE.iterdir() if path.suffix in (".c", ".cpp", ".hpp", ".py")]
    tests = "".join(path.read_text(encoding="utf-8") for path in files)
    untested = [
        name
        for name, block in BLOCKS.items()
        if block.language not in SELF_CONTAINED
        and not is_elsewhere(block)
        and f'"{name}"' not in tests
    ]
    assert not untested


def test_the_exceptions_are_up_to_date():
    for pattern, (count, _) in BLOCKS_ELSEWHERE.items():
        assert len(fnmatch.filter(BLOCKS, pattern)) == count, pattern
    for start in LINES_ELSEWHERE:
        assert any(line.startswith(start) for line in LINES), start
    for pattern in SMALLER:
        assert any(re.search(pattern, block.text) for block in BLOCKS.values()), pattern


def test_what_runs_the_others_exists():
    for runner in [*(runner for _, runner in BLOCKS_ELSEWHERE.values()), *LINES_ELSEWHERE.values()]:
        assert runner.startswith("none: ") or (ROOT / runner).exists(), runner


def test_commands_that_do_not_run_here_name_real_files_and_flags():
    for line in LINES:
        if line.startswith(tuple(LINES_ELSEWHERE)):
            for script, rest in re.findall(r"(tools/\S+\.py)(.*)", line):
                flags = flags_of(f"{sys.executable} -B {ROOT / script}")
                assert set(re.findall(r"--[\w-]+", rest)) <= flags, line
    windows = BLOCKS["windows/building.sh"].text
    assert (ROOT / re.search(r"--toolchain (\S+)", windows)[1]).exists()
    for option in re.findall(r"-D(KERNPORT_\w+)", windows):
        assert f"option({option} " in (ROOT / "CMakeLists.txt").read_text()


@each_page
def test_names_of_the_api_and_of_variables_are_real(page):
    names = set(re.findall(r"\b(?:kernport|KERNPORT)_\w+[^\W_]\b", prose(page)))
    assert not names - names_in_the_source()


@each_page
def test_commands_in_prose_have_real_flags(page):
    for verb, rest in re.findall(r"`kernport ([a-z]+)([^`]*)`", prose(page)):
        if verb != "checkpoint":  # the first line of a manifest
            assert f"kernport {verb}" in shell(f"kernport {verb} --help")
            assert set(re.findall(r"--[\w-]+", rest)) <= flags_of(f"kernport {verb}"), verb + rest


@each_page
def test_links_lead_somewhere(page):
    text = re.sub(r"`[^`\n]*`", "", prose(page))
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", prose(target).lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]

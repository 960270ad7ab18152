"""Reads the tree's source files and what they include. Paths are text, relative to the root."""

import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PRODUCT = ["core", "libs", "platform", "plugins", "python", "sdk", "tools"]
INCLUDE = re.compile(r'^#\s*include ([<"])(.+?)[>"]', re.MULTILINE)
LITERAL_OR_COMMENT = re.compile(
    r"""R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|(//[^\n]*|/\*.*?\*/)""", re.DOTALL
)


def read(folders, *suffixes):
    return {
        path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
        for folder in folders
        for path in sorted((ROOT / folder).rglob("*"))
        if path.suffix in suffixes
    }


def is_in(file, *places):
    """A place is a folder or a file."""
    return any(f"{file}/".startswith(f"{place}/") for place in places)


def without_comments(text):
    return LITERAL_OR_COMMENT.sub(lambda match: "" if match[2] else match[0], text)


SOURCES = read(PRODUCT, ".c", ".cpp", ".h", ".hpp")
PUBLIC = sorted(
    {file.split("/include/")[0] + "/include" for file in SOURCES if "/include/" in file}
)


def resolve(file, bracket, name):
    """None for what is not ours. A private header is looked for from the nearest folder out."""
    private = [*map(Path.as_posix, Path(file).parents), "core", "sdk", "tools", "plugins"]
    folders = PUBLIC if bracket == "<" else private + PUBLIC
    paths = ((ROOT / folder / name).resolve() for folder in folders)
    found = (path.relative_to(ROOT).as_posix() for path in paths if path.is_file())
    return next(found, None)


INCLUDES = [
    (file, header)
    for file, text in SOURCES.items()
    for bracket, name in INCLUDE.findall(text)
    if (header := resolve(file, bracket, name))
]

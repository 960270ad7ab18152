"""extract.py FOLDER: writes the manual's blocks there, for the tests that are compiled.

Each block is a file of its name, to include as code. blocks.inc has them as pairs of strings.
"""

import sys
from pathlib import Path

from manual import BLOCKS


def main(folder):
    blocks = [block for block in BLOCKS.values() if block.language not in ("python", "sh")]
    files = {folder / block.name: block.smaller for block in blocks}
    files[folder / "blocks.inc"] = "".join(
        f'{{"{block.name}", R"block({block.text})block"}},\n' for block in blocks
    )
    for path in set(folder.rglob("*.*")) - set(files):
        path.unlink()
    for path, text in files.items():
        # Files that stay as they are cause no rebuild.
        if not path.exists() or path.read_text(encoding="utf-8") != text:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))

"""The kernport command, which lies inside the package."""

import os
import sys
from pathlib import Path
from typing import NoReturn

from . import _core


def main() -> NoReturn:
    command = Path(_core.__file__).parent / "bin" / "kernport"
    os.execv(command, ["kernport", *sys.argv[1:]])


if __name__ == "__main__":
    main()

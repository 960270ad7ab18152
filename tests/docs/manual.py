"""The fenced blocks of README.md and docs/, each named for its page, heading and language.

The first C++ block under "Time series" in docs/library.md is library/time-series.cpp, and a
second would be library/time-series-2.cpp. A block with no language is `text`.
"""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]

HEADING_OR_BLOCK = re.compile(
    r"^#+ (?P<heading>[^\n]+)|^(?P<fence> *(?:```|~~~))(?P<tag>[^\n]*)\n(?P<text>.*?)^(?P=fence)",
    re.MULTILINE | re.DOTALL,
)

# Each rule makes a size smaller, so that the whole manual runs in seconds.
SMALLER = {
    # A cube has a side of 16, and the longest runs take 100 steps.
    r"\b(\d{2,})(x|, | )\1\2\1\b": r"16\g<2>16\g<2>16",
    r"(--steps|--checkpoint-every) 1e\d": r"\1 100",
    r"\.run\(20000\)": ".run(100)",
    r"--tune\b( \d+)?": "--tune=0.01",
    r"KERNPORT_TEST_SEEDS=\d+": "KERNPORT_TEST_SEEDS=1",
    # Programs that are long by default get flags that shorten them. Other suites run them whole.
    r"(kernport conform)\b(?!.*--only)": r"\1 --only memory/",
    r"(kernport bench)\b(?!.*--only)": r"\1 --only 3d7pt-f32-plain",
    r"(kernport bench)\b": r"\1 --shape 64x64x64",
    r"(kernport-cavity.*) --n \d+": r"\1 --n 52 --tolerance 1",
    r"(kernport-cylinder)": r"\1 --n 10 --until 2",
    r"(kernport-taylor-green.*) --n \d+": r"\1 --n 16 --until 1",
    r"(kernport-lbm-bench)": r"\1 --n 18",
    r"(netlib\.py \S+)": r"\1 xblat1d",
}


@dataclass(frozen=True)
class Block:
    page: str  # such as "library" or "python/builder"
    name: str
    language: str
    text: str

    @property
    def smaller(self):
        text = self.text
        for pattern, replacement in SMALLER.items():
            text = re.sub(pattern, replacement, text)
        return text


def blocks_of(path):
    page = path.relative_to(ROOT).with_suffix("").as_posix().removeprefix("docs/")
    heading, counts = "", Counter()
    for found in HEADING_OR_BLOCK.finditer(path.read_text(encoding="utf-8")):
        if found["heading"]:
            heading = "-".join(re.findall(r"\w+", found["heading"].lower().replace("+", "p")))
            continue
        language = found["tag"].strip() or "text"
        counts[heading, language] += 1
        number = f"-{count}" if (count := counts[heading, language]) > 1 else ""
        yield Block(page, f"{page}/{heading}{number}.{language}", language, found["text"])


BLOCKS = {block.name: block for path in PAGES for block in blocks_of(path)}

"""What a comparison found, and the JSON file that keeps it."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

PLAIN, FUSED = "kernport", "kernport, fused"


@dataclass
class Figure:
    case: str  # such as "3d7pt-f32"
    shape: list[int]
    runner: str  # PLAIN, FUSED or a peer
    value: float | None = None  # GLUP/s, or GB/s for the sum
    form: str = ""  # the fastest of those that the peer tried
    steps_a_sweep: int = 1
    errors: list[str] = field(default_factory=list)


@dataclass
class Results:
    device: str
    backend: str
    threads: int | None  # on a CPU
    boundary: str
    tuned: bool
    versions: dict[str, str] = field(default_factory=dict)
    figures: list[Figure] = field(default_factory=list)

    def hardware(self) -> str:
        threads = f", {self.threads} threads" if self.threads else ""
        return f"{self.device} through {self.backend}{threads}"

    def by_case(self) -> dict[str, dict[str, Figure]]:
        cases: dict[str, dict[str, Figure]] = {}
        for figure in self.figures:
            cases.setdefault(figure.case, {})[figure.runner] = figure
        return cases

    def save(self, path: Path) -> None:
        path.write_text(json.dumps(asdict(self), indent=1) + "\n", encoding="utf-8")

    @staticmethod
    def load(path: Path) -> "Results":
        saved = json.loads(path.read_text(encoding="utf-8"))
        return Results(**{**saved, "figures": [Figure(**each) for each in saved["figures"]]})


def format_rate(rate: float) -> str:
    return f"{rate:,.0f}" if rate >= 100 else f"{rate:.3g}"


def format_shape(shape: list[int]) -> str:
    return "×".join(map(str, shape))

"""The results as Markdown."""

from .results import FUSED, PLAIN, Figure, Results, format_rate, format_shape


def cell_of(figure: Figure | None) -> str:
    if figure is None:
        return ""
    if figure.value is None:
        return "failed"
    rate = format_rate(figure.value)
    if figure.runner != FUSED:
        return rate
    return (
        f"{rate} ({f'{figure.steps_a_sweep} steps' if figure.steps_a_sweep > 1 else 'not fused'})"
    )


def ratios_of(figures: dict[str, Figure]) -> str:
    rates = {runner: figure.value for runner, figure in figures.items() if figure.value}
    ours = [rates.pop(runner) for runner in (PLAIN, FUSED) if runner in rates]
    return " / ".join(f"{rate / max(rates.values()):.2f}" for rate in ours) if rates else ""


def as_table(results: Results) -> str:
    runners = list(dict.fromkeys(figure.runner for figure in results.figures))
    rows = [["", *runners, "plain / fused, over the best peer"], ["---"] * (len(runners) + 2)]
    for case, figures in results.by_case().items():
        shape = format_shape(next(iter(figures.values())).shape)
        title = f"`{case}`, {shape}{', GB/s' if case == 'sum' else ''}"
        rows.append([title, *(cell_of(figures.get(each)) for each in runners), ratios_of(figures)])

    versions = ", ".join(f"{name} {version}" for name, version in results.versions.items())
    schedules = "tuned" if results.tuned else "default"
    lines = [
        f"{results.hardware()}. {versions}.",
        "",
        f"GLUP/s. Only the column “{FUSED}” takes several steps in one sweep. kernport has its",
        f"{schedules} schedules and the boundary `{results.boundary}`. The peers apply no boundary "
        "rule,",
        "and each figure is their fastest form that agreed with kernport.",
        "",
        *(f"| {' | '.join(row)} |" for row in rows),
        "",
    ]
    for runner in runners:
        won = (each for each in results.figures if each.runner == runner and each.form)
        if forms := "; ".join(f"`{each.case}` {each.form}" for each in won):
            lines.append(f"- Fastest forms of {runner}: {forms}.")
    for figure in results.figures:
        lines += [f"- {figure.runner} on `{figure.case}`: {error}" for error in figure.errors]
    return "\n".join(lines).rstrip()

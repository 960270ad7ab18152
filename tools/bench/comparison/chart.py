"""The results as one SVG picture: a panel of bars for each stencil, each to its own scale."""

from html import escape

from .results import FUSED, PLAIN, Figure, Results, format_rate, format_shape

PANEL_WIDTH, LABEL_WIDTH, BAR_WIDTH, ROW, MARGIN, HEADER = 420, 178, 180, 21, 20, 88
PEER_COLOUR, PLAIN_COLOUR, FUSED_COLOUR = "#a3abb5", "#2b6cb0", "#dd6b20"
LEGEND = [
    (PEER_COLOUR, "peers: one step a sweep"),
    (PLAIN_COLOUR, "kernport: one step a sweep"),
    (FUSED_COLOUR, "kernport: several steps fused into a sweep"),
]


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:g}" y="{y:g}" {style}>{escape(words)}</text>'


def bar(x: float, baseline: float, width: float, colour: str) -> str:
    return f'<rect x="{x:g}" y="{baseline - 12:g}" width="{width:g}" height="15" fill="{colour}"/>'


def look_of(figure: Figure) -> tuple[str, str]:
    if figure.runner == FUSED:
        return f"kernport, {figure.steps_a_sweep} steps fused", FUSED_COLOUR
    return figure.runner, PLAIN_COLOUR if figure.runner == PLAIN else PEER_COLOUR


def has_bar(figure: Figure) -> bool:
    return figure.value is not None and (figure.runner != FUSED or figure.steps_a_sweep > 1)


def panel(left: int, top: int, figures: list[Figure]) -> list[str]:
    title = f"{figures[0].case.partition('-')[0]}, {format_shape(figures[0].shape)}"
    parts = [text(left, top, title, 'font-weight="bold"')]
    start = left + LABEL_WIDTH
    rates = [figure.value or 0 for figure in figures]
    for row, (figure, rate) in enumerate(zip(figures, rates, strict=True), 1):
        label, colour = look_of(figure)
        y, width = top + row * ROW, round(BAR_WIDTH * rate / max(rates), 1)
        parts.append(text(start - 8, y, label, 'text-anchor="end"'))
        parts.append(bar(start, y, width, colour))
        parts.append(text(start + width + 6, y, format_rate(rate)))
    return parts


def as_chart(results: Results, cell: str) -> str:
    panels = [
        sorted(shown, key=lambda figure: figure.runner in (PLAIN, FUSED))
        for case, figures in results.by_case().items()
        if case.endswith(cell) and (shown := list(filter(has_bar, figures.values())))
    ]
    if not panels:
        raise ValueError(f"there are no {cell} figures to draw")
    panel_height = (max(map(len, panels)) + 2) * ROW
    width = 2 * (PANEL_WIDTH + MARGIN)
    height = HEADER + (len(panels) + 1) // 2 * panel_height - ROW
    title = f"Billions of {cell} cell updates a second: {results.hardware()}"
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}"'
        ' font-family="Helvetica, Arial, sans-serif" font-size="13" fill="#1f2328" role="img">',
        f"<title>{escape(title)}</title>",
        f'<rect width="{width}" height="{height}" rx="6" fill="#ffffff"/>',
        text(MARGIN, 28, title, 'font-size="16" font-weight="bold"'),
    ]
    for at, (colour, meaning) in enumerate(LEGEND):
        parts += [bar(MARGIN + 230 * at, 54, 15, colour), text(MARGIN + 230 * at + 21, 54, meaning)]
    for at, figures in enumerate(panels):
        parts += panel(MARGIN + at % 2 * PANEL_WIDTH, HEADER + at // 2 * panel_height, figures)
    return "\n".join([*parts, "</svg>\n"])

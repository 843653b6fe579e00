"""Draws the bar chart. It brings its own background, so it reads on light and dark pages."""

from html import escape

WIDTH, MARGIN, BARS_START, LONGEST_BAR, ROW = 720, 20, 110, 530, 19
INK, OURS, THEIRS = "#1f2328", "#d9590b", "#8c96a3"


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def draw(groups: dict[str, dict[str, float]]) -> str:
    """`groups` has each tool's GB/s for each job. Every job has a scale of its own."""
    bold = 'font-weight="bold"'
    caption = "GB/s as a whole process; longer is faster"
    parts = [text(WIDTH - MARGIN, 28, caption, 'text-anchor="end" fill="#59636e"')]
    y = 28
    for title, speeds in groups.items():
        parts.append(text(MARGIN, y, title, f'{bold} font-size="14"'))
        for tool, speed in sorted(speeds.items(), key=lambda item: -item[1]):
            y += ROW
            length = max(1.0, LONGEST_BAR * speed / max(speeds.values()))
            colour, weight = (OURS, bold) if tool == "jsaw" else (THEIRS, "")
            parts += [
                text(BARS_START - 8, y, tool, f'text-anchor="end" {weight}'),
                f'<rect x="{BARS_START}" y="{y - 11}" width="{length:.1f}" height="13" fill="{colour}"/>',
                text(BARS_START + length + 6, y, f"{speed:.2f}", weight),
            ]
        y += ROW + 12
    height = y - 12
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" role="img"',
            f'  viewBox="0 0 {WIDTH} {height}" font-family="sans-serif" font-size="12" fill="{INK}">',
            "<title>Throughput of jsaw and its peers</title>",
            f'<rect width="{WIDTH}" height="{height}" rx="8" fill="#f6f8fa"/>',
            *parts,
            "</svg>\n",
        ]
    )

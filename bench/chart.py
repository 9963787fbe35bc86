"""Draws load times as an SVG bar chart: a group of bars for each file, scaled to its slowest."""

from __future__ import annotations

from html import escape
from typing import Mapping

from .report import in_milliseconds

WIDTH, LABEL_WIDTH, LONGEST_BAR, ROW_HEIGHT = 720, 210, 420, 22
OURS, THEIRS = "#b8791b", "#8b93a1"


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y + 15:.0f}" {attributes}>{escape(words)}</text>'


def bar(y: int, name: str, seconds: float, slowest: float) -> str:
    length = max(LONGEST_BAR * seconds / slowest, 1)
    color = OURS if name.startswith("plinth") else THEIRS
    return (
        text(LABEL_WIDTH - 8, y, name, 'text-anchor="end"')
        + f'<rect x="{LABEL_WIDTH}" y="{y + 3}" width="{length:.1f}" height="16" fill="{color}"/>'
        + text(LABEL_WIDTH + length + 6, y, f"{in_milliseconds(seconds)} ms")
    )


def draw(groups: Mapping[str, Mapping[str, float]]) -> str:
    parts, y = [], 8
    for title, times in groups.items():
        parts.append(text(LABEL_WIDTH, y, title, 'font-weight="bold"'))
        for name, seconds in times.items():
            y += ROW_HEIGHT
            parts.append(bar(y, name, seconds, max(times.values())))
        y += ROW_HEIGHT + 12
    size = f'width="{WIDTH}" height="{y}"'
    head = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([head, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])

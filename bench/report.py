"""Formats figures and tables as Markdown."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Iterable, Sequence

from .harness import Result


def describe_machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    fields = {key.strip(): value.strip() for key, _, value in (x.partition(":") for x in lines)}
    vectors = [name for name in ("avx2", "avx512f") if name in fields.get("flags", "").split()]
    cores = f"{len(os.sched_getaffinity(0))} cores"
    return ", ".join([fields.get("model name", os.uname().machine), cores, *vectors]) + "."


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print(f"\n### {title}\n")
    for cells in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(cells)} |", flush=True)


def in_milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:.{2 if seconds < 0.01 else 1 if seconds < 0.1 else 0}f}"


def milliseconds(result: Result) -> str:
    return f"{in_milliseconds(result.best)} ({in_milliseconds(result.median)})"


def megabytes(size: float) -> str:
    return f"{size / 1e6:.{1 if size < 1e7 else 0}f}"


def file_heading(file: Path) -> str:
    return f"{file.name} ({megabytes(file.stat().st_size)} MB)"


def beside_target(figure: str, target: str, met: bool) -> str:
    return f"{figure}, target {target}" + ("" if met else " **missed**")


def growth(small: float, large: float, most: float) -> str:
    ratio = large / small
    return beside_target(f"{ratio:.1f}", f"{most:g}", ratio <= most)


def speedup(result: Result, baseline: Result, target: float | None = None) -> str:
    """Best against best, with median against median in brackets."""
    ratio = baseline.best / result.best
    digits = 2 if ratio < 3 else 1
    figure = f"{ratio:.{digits}f} ({baseline.median / result.median:.{digits}f})"
    return figure if target is None else beside_target(figure, f"{target:g}", ratio >= target)

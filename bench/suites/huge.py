"""An OBJ of over 4 GiB must load whole, at about the cost for each byte of one of its pieces."""

from __future__ import annotations

from dataclasses import replace

from .. import report
from ..contenders import TWO_THREADS
from ..harness import BenchError, Harness
from ..workloads import HUGE, HUGE_COPIES, HUGE_PIECE, Workloads

MOST_GROWTH = 1.5 * HUGE_COPIES


def run(harness: Harness, workloads: Workloads) -> None:
    files = [workloads.get(name) for name in (HUGE_PIECE, HUGE)]
    results = replace(harness, rounds=min(harness.rounds, 3)).race([TWO_THREADS], files)
    piece, whole = (results[TWO_THREADS, file] for file in files)
    one, many = piece.samples[0], whole.samples[0]
    # The cache misses depend on every index.
    for figure in ("triangles", "output_bytes", "cache_misses"):
        if getattr(many, figure) != HUGE_COPIES * getattr(one, figure):
            raise BenchError(f"{HUGE} doesn't have {HUGE_COPIES} times the {figure} of its piece")
    rows = [
        ["Triangles", f"{one.triangles:,}", f"{many.triangles:,}", f"{HUGE_COPIES}"],
        [
            "ms",
            *map(report.milliseconds, (piece, whole)),
            report.growth(piece.best, whole.best, MOST_GROWTH),
        ],
        [
            "Peak MB",
            *(report.megabytes(result.peak_bytes) for result in (piece, whole)),
            report.growth(piece.peak_bytes, whole.peak_bytes, MOST_GROWTH),
        ],
    ]
    header = ["", *map(report.file_heading, files), "Growth"]
    report.print_table(f"{HUGE_COPIES} copies of a model in one file, on 2 threads", header, rows)
    print(f"\nThese times are the best of {len(whole.samples)}.")

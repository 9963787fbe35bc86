"""Ten times the input must cost about ten times as much, whatever its shape."""

from __future__ import annotations

from pathlib import Path

from .. import report
from ..contenders import MAKING_NORMALS, TWO_THREADS
from ..harness import BenchError, Contender, Harness, agreed_triangles
from ..workloads import LARGE_OBJ, Workloads, shapes

CONTENDERS = (TWO_THREADS, MAKING_NORMALS)
# "About ten": caches and a log factor may add this much, where quadratic work would give 100.
MOST_GROWTH = 15
ADDRESS_LIMIT = 4 * 10**9


def measure(harness: Harness, workloads: Workloads, shape: shapes.Shape) -> list[list[str]]:
    files = [workloads.get(shape.file_name(count)) for count in shape.counts]
    results = harness.race(CONTENDERS, files)
    for count, file in zip(shape.counts, files):
        found = agreed_triangles(results, CONTENDERS, file)
        if found != shape.triangles(count):
            raise BenchError(f"{file} has {shape.triangles(count)} triangles, not {found}")
    rows = []
    for contender in CONTENDERS:
        small, large = (results[contender, file] for file in files)
        rows.append(
            [
                f"{shape.counts[1]:,} {shape.description}",
                "made" if contender == MAKING_NORMALS else "none",
                f"{report.milliseconds(small)} to {report.milliseconds(large)}",
                report.growth(small.best, large.best, MOST_GROWTH),
                f"{report.megabytes(small.added_bytes)} to {report.megabytes(large.added_bytes)}",
                report.growth(small.added_bytes, large.added_bytes, MOST_GROWTH),
            ]
        )
    return rows


def loads_under_limit(harness: Harness, contender: Contender, file: Path) -> str:
    try:
        harness.sample(contender, file, ADDRESS_LIMIT)
    except BenchError:
        return "fails, **missed**"
    return "loads"


def print_limited(harness: Harness, workloads: Workloads) -> None:
    names = [*LARGE_OBJ, *(shape.file_name(shape.counts[1]) for shape in shapes.SHAPES)]
    rows = [
        [report.file_heading(file), *(loads_under_limit(harness, who, file) for who in CONTENDERS)]
        for file in map(workloads.get, names)
    ]
    report.print_table("Under `ulimit -v` of 4 GB", ["", *(who.name for who in CONTENDERS)], rows)


def run(harness: Harness, workloads: Workloads) -> None:
    rows = [row for shape in shapes.SHAPES for row in measure(harness, workloads, shape)]
    header = ["The whole", "Normals", "ms", "Growth in time", "MB", "Growth in memory"]
    report.print_table("From a tenth of the input to the whole, on 2 threads", header, rows)
    print(f"\nGrowth should be about 10; up to {MOST_GROWTH} counts as that.")
    print_limited(harness, workloads)

"""The headline: plinth's whole load of OBJ files, beside its peers and the floor."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from .. import chart, contenders, report
from ..contenders import ASSIMP, AVX2_ONLY, MAKING_NORMALS, ONE_THREAD, TINYOBJLOADER, TWO_THREADS
from ..harness import Contender, Harness, Result, agreed_triangles
from ..workloads import Workloads

LARGE_FILES = ("scan", "textured", "scene")

# The least multiples of tinyobjloader's speed.
SPEED_TARGETS: dict[Contender, dict[str, float]] = {
    TWO_THREADS: {"scan": 40, "textured": 22, "scene": 15, "small": 5},
    ONE_THREAD: {"scan": 25, "textured": 14, "scene": 9},
    AVX2_ONLY: {"scan": 13, "textured": 8, "scene": 6},
    MAKING_NORMALS: {"scan": 10},
}


@dataclass(frozen=True)
class Column:
    """The results on one file, by contender name."""

    file: Path
    triangles: int
    results: dict[str, Result]


def measure(harness: Harness, file: Path) -> Column:
    loaders = [TWO_THREADS, ONE_THREAD, AVX2_ONLY, TINYOBJLOADER, ASSIMP]
    if file.stem in SPEED_TARGETS[MAKING_NORMALS]:
        loaders.insert(loaders.index(TINYOBJLOADER), MAKING_NORMALS)
    floor = contenders.floor(harness.sample(TWO_THREADS, file).output_bytes)
    results = harness.race([*loaders, floor], [file])
    by_name = {contender.name: result for (contender, _), result in results.items()}
    return Column(file, agreed_triangles(results, loaders, file), by_name)


def time_cell(name: str, column: Column) -> str:
    return report.milliseconds(column.results[name]) if name in column.results else ""


def print_times(columns: list[Column]) -> None:
    rows = [[name, *(time_cell(name, c) for c in columns)] for name in columns[0].results]
    rows.append(["Triangles, the same from all", *(f"{c.triangles:,}" for c in columns)])
    report.print_table("Load time", ["ms", *(report.file_heading(c.file) for c in columns)], rows)
    print(f"\nAssimp's times are the best of {len(columns[0].results[ASSIMP.name].samples)}.")


def speed_cell(contender: Contender, column: Column) -> str:
    if contender.name not in column.results:
        return ""
    target = SPEED_TARGETS[contender].get(column.file.stem)
    results = column.results
    return report.speedup(results[contender.name], results[TINYOBJLOADER.name], target)


def print_speeds(columns: list[Column]) -> None:
    rows = [[who.name, *(speed_cell(who, c) for c in columns)] for who in SPEED_TARGETS]
    header = ["", *(c.file.stem for c in columns)]
    report.print_table("Multiples of tinyobjloader's speed", header, rows)


def memory_cell(contender: Contender, column: Column) -> str:
    if contender.name not in column.results:
        return ""
    result = column.results[contender.name]
    figure = report.megabytes(result.peak_bytes)
    if contender not in SPEED_TARGETS:
        return figure
    limit = 2 * result.output_bytes + 32e6
    return report.beside_target(figure, report.megabytes(limit), result.peak_bytes <= limit)


def print_memory(columns: list[Column]) -> None:
    loaders = (TWO_THREADS, ONE_THREAD, MAKING_NORMALS, TINYOBJLOADER, ASSIMP)
    rows = [[who.name, *(memory_cell(who, c) for c in columns)] for who in loaders]
    outputs = (c.results[TWO_THREADS.name].output_bytes for c in columns)
    rows.append(["plinth's vertices and indices", *map(report.megabytes, outputs)])
    report.print_table("Peak resident memory", ["MB", *(c.file.stem for c in columns)], rows)
    print("\nThe target is at most twice the output plus 32 MB.")


def write_chart(columns: list[Column], path: Path) -> None:
    shown = (TWO_THREADS, ONE_THREAD, TINYOBJLOADER, ASSIMP)
    groups = {
        report.file_heading(column.file): {who.name: column.results[who.name].best for who in shown}
        for column in columns
    }
    path.write_text(chart.draw(groups))


def run(harness: Harness, workloads: Workloads) -> None:
    files = [workloads.get(f"{stem}.obj") for stem in (*LARGE_FILES, "small")]
    columns = [measure(harness, file) for file in files]
    print_times(columns)
    print_speeds(columns)
    large = [column for column in columns if column.file.stem in LARGE_FILES]
    print_memory(large)
    write_chart(large, harness.runners / "load-times.svg")

"""OBJ files by thread count and instruction set, beside the peers and the floor."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

from .. import contenders, report
from ..contenders import ASSIMP, AVX2_ONLY, MAKING_NORMALS, ONE_THREAD, TINYOBJLOADER, TWO_THREADS
from ..harness import Contender, Harness, Result, agreed_triangles
from ..workloads import LARGE_OBJ, Workloads

# The least multiples of tinyobjloader's speed.
SPEED_TARGETS: dict[Contender, dict[str, float]] = {
    TWO_THREADS: {"scan": 40, "textured": 22, "scene": 15, "head": 5},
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


def run(harness: Harness, workloads: Workloads) -> None:
    columns = [measure(harness, workloads.get(name)) for name in (*LARGE_OBJ, "head.obj")]
    print_times(columns)
    print_speeds(columns)

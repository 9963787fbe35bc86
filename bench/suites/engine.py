"""What an engine asks for: tangents and cache order beside Assimp's, and a layout of its own."""

from __future__ import annotations

from .. import contenders, report
from ..contenders import DEFAULT
from ..harness import Contender, Harness, Result, agreed_triangles
from ..workloads import Workloads

PACKED = contenders.plinth("half uvs, 10-10-10-2 normals", "layout=packed")
OPTIMIZED = contenders.plinth("tangents and optimize", "tangents", "optimize")
ASSIMP = Contender(
    "Assimp, tangents and cache order",
    "run-assimp",
    ("triangulate", "join", "tangents", "optimize"),
    every=3,
)

LEAST_SPEEDUP = 6
MOST_LAYOUT_COST = 1.5


def misses(result: Result) -> float:
    return result.samples[0].cache_misses / result.samples[0].triangles


def print_targets(results: dict[Contender, Result]) -> None:
    speed = report.speedup(results[OPTIMIZED], results[ASSIMP], LEAST_SPEEDUP)
    ours, theirs = misses(results[OPTIMIZED]), misses(results[ASSIMP])
    cache = report.beside_target(f"{ours:.3f}", f"{theirs:.3f}", ours <= theirs)
    cost = results[PACKED].best / results[DEFAULT].best
    layout = report.beside_target(f"{cost:.2f}", f"{MOST_LAYOUT_COST:g}", cost <= MOST_LAYOUT_COST)
    rows = [
        ["Tangents and optimize, in multiples of Assimp's speed", speed],
        ["Cache misses per triangle, at most Assimp's", cache],
        ["A packed layout, in multiples of the default's time", layout],
    ]
    report.print_table("Options for engines", ["", "textured"], rows)


def run(harness: Harness, workloads: Workloads) -> None:
    file = workloads.get("textured.obj")
    loaders = [DEFAULT, PACKED, OPTIMIZED, ASSIMP]
    raced = harness.race(loaders, [file])
    triangles = agreed_triangles(raced, loaders, file)
    results = {who: raced[who, file] for who in loaders}
    rows = [[who.name, report.milliseconds(r), f"{misses(r):.3f}"] for who, r in results.items()]
    header = [report.file_heading(file), "ms", "Cache misses per triangle"]
    report.print_table("Load time for engines", header, rows)
    print(f"\nAll give {triangles:,} triangles. The cache is a queue of 16 vertices.")
    print_targets(results)

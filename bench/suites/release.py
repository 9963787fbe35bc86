"""The default call, in multiples of the last release's speed."""

from __future__ import annotations

import statistics
from pathlib import Path

from .. import report
from ..contenders import DEFAULT
from ..harness import Contender, Harness, Result, agreed_triangles
from ..workloads import CHARACTER_FBX, CHARACTER_GLB, EVERYDAY_OBJ, LARGE_OBJ, Workloads, takes

RELEASE = Contender("The last release", "run-release")

SPEED_TARGETS: dict[str, float | None] = {
    "scan.obj": 1.7,
    "textured.obj": 1.25,
    "scene.obj": 1.3,
    **dict.fromkeys(EVERYDAY_OBJ),
    "scene.glb": 2,
    "textured.glb": None,
    CHARACTER_GLB: 2,
    "scene.fbx": 1.4,
    "textured.fbx": None,
    CHARACTER_FBX: None,
    takes.FAR_KEYS: 10,
}
EVERYDAY_OBJ_TARGET = 1.8  # for their median


def measure(harness: Harness, file: Path) -> tuple[Result, Result]:
    results = harness.race([DEFAULT, RELEASE], [file])
    agreed_triangles(results, [DEFAULT, RELEASE], file)
    return results[DEFAULT, file], results[RELEASE, file]


def print_speeds(pairs: dict[Path, tuple[Result, Result]]) -> None:
    rows = [
        [
            report.file_heading(file),
            *map(report.milliseconds, pair),
            report.speedup(*pair, SPEED_TARGETS[file.name]),
        ]
        for file, pair in pairs.items()
    ]
    median = statistics.median(
        old.best / new.best for file, (new, old) in pairs.items() if file.name in EVERYDAY_OBJ
    )
    figure = report.beside_target(f"{median:.2f}", f"{EVERYDAY_OBJ_TARGET}", median >= EVERYDAY_OBJ_TARGET)
    rows.append(["The median of the everyday OBJ files", "", "", figure])
    report.print_table("Beside the last release", ["", "ms", "The release's ms", "Times as fast"], rows)


def memory_row(file: Path, new: Result, old: Result) -> list[str]:
    limit = 1.4 * new.output_bytes + 24e6
    peak = report.beside_target(report.megabytes(new.peak_bytes), report.megabytes(limit), new.peak_bytes <= limit)
    return [file.name, report.megabytes(new.output_bytes), peak, report.megabytes(old.peak_bytes)]


def run(harness: Harness, workloads: Workloads) -> None:
    pairs = {file: measure(harness, file) for file in map(workloads.get, SPEED_TARGETS)}
    print_speeds(pairs)
    many = workloads.get(takes.MANY_TAKES)
    result = harness.race([DEFAULT], [many])[DEFAULT, many]
    print(f"\n{report.file_heading(many)}, with a take for each node, loads in {report.milliseconds(result)} ms.")
    rows = [memory_row(file, *pair) for file, pair in pairs.items() if file.name in LARGE_OBJ]
    report.print_table("Peak resident memory", ["MB", "Output", "Peak", "The release's peak"], rows)
    print("\nThe target is at most 1.4 times the output, plus 24 MB.")

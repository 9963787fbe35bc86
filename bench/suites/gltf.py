"""plinth's whole load of binary glTF files, beside Assimp's."""

from __future__ import annotations

from pathlib import Path

from .. import report
from ..contenders import ONE_THREAD, TWO_THREADS
from ..harness import Contender, Harness, Result, agreed_triangles
from ..workloads import Workloads

# glTF is indexed already, so Assimp is not asked to join vertices.
ASSIMP = Contender("Assimp, Triangulate alone", "run-assimp", ("triangulate",))
LOADERS = (TWO_THREADS, ONE_THREAD, ASSIMP)

# The least multiples of Assimp's speed, on two threads.
SPEED_TARGETS = {"textured.glb": 8, "scene.glb": 6}


def memory_cell(result: Result, file: Path) -> str:
    limit = 1.25 * (file.stat().st_size + result.output_bytes)
    peak = result.peak_bytes
    return report.beside_target(report.megabytes(peak), report.megabytes(limit), peak <= limit)


def run(harness: Harness, workloads: Workloads) -> None:
    files = [workloads.get(name) for name in SPEED_TARGETS]
    results = harness.race(LOADERS, files)
    rows = [[who.name, *(report.milliseconds(results[who, f]) for f in files)] for who in LOADERS]
    triangles = (f"{agreed_triangles(results, LOADERS, f):,}" for f in files)
    speeds = (
        report.speedup(results[TWO_THREADS, f], results[ASSIMP, f], SPEED_TARGETS[f.name])
        for f in files
    )
    rows.append(["Triangles, the same from all", *triangles])
    rows.append(["Multiples of Assimp's speed, 2 threads", *speeds])
    rows.append(["plinth's peak MB", *(memory_cell(results[TWO_THREADS, f], f) for f in files)])
    report.print_table("glTF load time", ["ms", *map(report.file_heading, files)], rows)
    print("\nThe memory target is the file plus the output, and 25% more.")

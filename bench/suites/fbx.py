"""plinth's whole load of binary FBX files, beside Assimp's."""

from __future__ import annotations

from .. import report
from ..contenders import ASSIMP, ONE_THREAD, TWO_THREADS
from ..harness import Harness, Result, agreed_triangles
from ..workloads import Workloads

LOADERS = (TWO_THREADS, ONE_THREAD, ASSIMP)

# The least multiples of Assimp's speed, on two threads.
SPEED_TARGETS = {"textured.fbx": 8, "scene.fbx": 11}


def memory_cell(result: Result, peer: Result) -> str:
    peak, limit = result.peak_bytes, peer.peak_bytes / 2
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
    peaks = (memory_cell(results[TWO_THREADS, f], results[ASSIMP, f]) for f in files)
    rows.append(["Triangles, the same from all", *triangles])
    rows.append(["Multiples of Assimp's speed, 2 threads", *speeds])
    rows.append(["plinth's peak MB", *peaks])
    report.print_table("FBX load time", ["ms", *map(report.file_heading, files)], rows)
    print("\nThe memory target is half of Assimp's peak.")

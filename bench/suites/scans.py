"""The scan as binary PLY, binary STL and OFF, beside Assimp."""

from __future__ import annotations

from .. import report
from ..contenders import MAKING_NORMALS, ONE_THREAD, TWO_THREADS
from ..harness import Contender, Harness, agreed_triangles
from ..workloads import Workloads
from ..workloads.scans import WRITERS

TARGET = 5
ASSIMP = Contender("Assimp, joining vertices", "run-assimp", ("join",), every=3)


def run(harness: Harness, workloads: Workloads) -> None:
    loaders = [TWO_THREADS, ONE_THREAD, MAKING_NORMALS, ASSIMP]
    for file in map(workloads.get, WRITERS):
        results = harness.race(loaders, [file])
        triangles = agreed_triangles(results, loaders, file)
        rows = []
        for (who, _), result in results.items():
            target = TARGET if who == TWO_THREADS else None
            speedup = report.speedup(result, results[ASSIMP, file], target)
            peak = report.megabytes(result.peak_bytes)
            rows.append([who.name, report.milliseconds(result), speedup, peak])
        title = f"{file.name} ({report.megabytes(file.stat().st_size)} MB, {triangles:,} triangles)"
        report.print_table(title, ["", "ms", "Times as fast", "Peak MB"], rows)

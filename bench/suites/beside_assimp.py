"""The race that the suites of several formats share."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Callable

from .. import report
from ..contenders import ONE_THREAD, TWO_THREADS
from ..harness import Contender, Harness, Result, agreed_triangles
from ..workloads import Workloads


@dataclass(frozen=True)
class Race:
    format_name: str
    assimp: Contender
    speed_targets: dict[str, int]  # by file name
    memory_target: Callable[[Path, Result, Result], float]  # from plinth's result and Assimp's
    judged: Contender = TWO_THREADS  # the one that is held to the targets

    def memory_cell(self, file: Path, own: Result, peer: Result) -> str:
        peak, limit = own.peak_bytes, self.memory_target(file, own, peer)
        return report.beside_target(report.megabytes(peak), report.megabytes(limit), peak <= limit)

    def run(self, harness: Harness, workloads: Workloads) -> None:
        loaders = list(dict.fromkeys((self.judged, TWO_THREADS, ONE_THREAD, self.assimp)))
        files = [workloads.get(name) for name in self.speed_targets]
        results = harness.race(loaders, files)
        pairs = [(file, results[self.judged, file], results[self.assimp, file]) for file in files]
        rows = [[who.name, *(report.milliseconds(results[who, f]) for f in files)] for who in loaders]
        triangles = (f"{agreed_triangles(results, loaders, f):,}" for f in files)
        speeds = (report.speedup(own, peer, self.speed_targets[f.name]) for f, own, peer in pairs)
        rows.append(["Triangles, the same from all", *triangles])
        rows.append(["Multiples of Assimp's speed, 2 threads", *speeds])
        rows.append(["plinth's peak MB", *(self.memory_cell(*pair) for pair in pairs)])
        header = ["ms", *map(report.file_heading, files)]
        report.print_table(f"{self.format_name} load time", header, rows)

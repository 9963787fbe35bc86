"""The headline: the default call beside its peers, on everyday and large files, warm and cold."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Callable

from .. import chart, report
from ..contenders import DEFAULT, TINYOBJLOADER, after_idling
from ..harness import Contender, Harness, Result, agreed_triangles
from ..workloads import CHARACTER_FBX, CHARACTER_GLB, LARGE_OBJ, Workloads

EVERYDAY = ("fitting.obj", "room.obj", "head.obj", "statue-bare.obj", CHARACTER_GLB, CHARACTER_FBX)
LARGE = (*LARGE_OBJ, "scene.glb", "textured.fbx", "textured.dae", "scan.stl")
CHARTED = ("head.obj", CHARACTER_GLB, CHARACTER_FBX, "textured.obj")


@dataclass(frozen=True)
class Row:
    """The results on one file, by contender name."""

    file: Path
    warm: dict[str, Result]
    cold: dict[str, Result]


def loaders_of(file: Path) -> list[Contender]:
    # glTF is indexed already, so Assimp is not asked to join its vertices.
    steps = ("triangulate", "normals") if file.suffix == ".glb" else ("triangulate", "normals", "join")
    assimp = Contender("Assimp", "run-assimp", steps, every=3 if file.name in LARGE else 1)
    return [DEFAULT, TINYOBJLOADER, assimp] if file.suffix == ".obj" else [DEFAULT, assimp]


def measure(harness: Harness, file: Path) -> Row:
    warm = loaders_of(file)
    cold = [replace(after_idling(who), every=1 if who == DEFAULT else 2) for who in warm]
    results = replace(harness, rounds=min(harness.rounds, 5)).race(cold, [file])
    results.update(harness.race(warm, [file]))
    agreed_triangles(results, [*warm, *cold], file)
    return Row(file, *({who.name: results[who, file] for who in group} for group in (warm, cold)))


def print_times(title: str, groups: dict[Path, dict[str, Result]], time_of: Callable[[Result], float]) -> None:
    peers = (TINYOBJLOADER.name, "Assimp")
    rows = []
    for file, results in groups.items():
        own = time_of(results[DEFAULT.name])
        times = [time_of(results[name]) if name in results else None for name in peers]
        cells = (f"{report.in_milliseconds(time)} ({time / own:.1f}×)" if time else "" for time in times)
        rows.append([report.file_heading(file), report.in_milliseconds(own), *cells])
    report.print_table(title, ["ms", DEFAULT.name, *peers], rows)


def print_memory(rows: list[Row]) -> None:
    names = (DEFAULT.name, TINYOBJLOADER.name, "Assimp")
    cells = [
        [
            row.file.name,
            report.megabytes(row.warm[DEFAULT.name].output_bytes),
            *(report.megabytes(row.warm[name].added_bytes) if name in row.warm else "" for name in names),
        ]
        for row in rows
    ]
    report.print_table("The most memory that a load adds", ["MB", "plinth's buffers", *names], cells)


def write_chart(rows: list[Row], path: Path) -> None:
    groups = {
        report.file_heading(row.file): {name: result.best for name, result in row.warm.items()}
        for row in rows
        if row.file.name in CHARTED
    }
    path.write_text(chart.draw(groups))


def run(harness: Harness, workloads: Workloads) -> None:
    rows = [measure(harness, workloads.get(name)) for name in (*EVERYDAY, *LARGE)]
    print_times("Warm: the best times", {row.file: row.warm for row in rows}, lambda result: result.best)
    print_times("Cold: the median times", {row.file: row.cold for row in rows}, lambda result: result.median)
    print_memory(rows)
    write_chart(rows, harness.runners / "load-times.svg")

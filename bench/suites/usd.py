"""plinth's whole load of USD, beside OpenUSD's opening and reading it, and beside plinth's own load of a GLB."""

from __future__ import annotations

from pathlib import Path

from .. import openusd, report
from ..contenders import DEFAULT, ONE_THREAD
from ..harness import Contender, Harness, Result, agreed_triangles
from ..workloads import TERRAIN_GLB, TERRAIN_USD, TOWN_USD, Workloads

TEXT_SPEED_TARGET = 8  # the least multiple of OpenUSD's speed
CRATE_TIME_TARGET = 2  # the greatest multiple of the GLB's time
SCRIPT = str(Path(__file__).resolve().parents[1] / "runners/run_openusd.py")
OPENUSD = Contender("OpenUSD, open and read arrays", SCRIPT, interpreter=(str(openusd.find_python()),))
LOADERS = DEFAULT, ONE_THREAD, OPENUSD

Results = dict[tuple[Contender, Path], Result]


def shared_rows(results: Results, files: list[Path], targets: list[int | None]) -> list[list[str]]:
    speeds = (report.speedup(results[DEFAULT, f], results[OPENUSD, f], target) for f, target in zip(files, targets))
    return [
        *([who.name, *(report.milliseconds(results[who, file]) for file in files)] for who in LOADERS),
        ["Triangles, the same from all", *[f"{agreed_triangles(results, LOADERS, *files):,}"] * len(files)],
        ["Multiples of OpenUSD's speed", *speeds],
        ["plinth's peak MB", *(report.megabytes(results[DEFAULT, file].peak_bytes) for file in files)],
    ]


def race_one_mesh(harness: Harness, workloads: Workloads) -> None:
    text, crate, glb = map(workloads.get, (*TERRAIN_USD, TERRAIN_GLB))
    results = harness.race_pairs([*((who, file) for file in (text, crate) for who in LOADERS), (DEFAULT, glb)])
    agreed_triangles(results, [DEFAULT], crate, glb)
    rows = shared_rows(results, [text, crate], [TEXT_SPEED_TARGET, None])
    rows.append([f"plinth on {report.file_heading(glb)}", "", report.milliseconds(results[DEFAULT, glb])])
    ratio = report.growth(results[DEFAULT, glb].best, results[DEFAULT, crate].best, CRATE_TIME_TARGET)
    rows.append(["Multiples of that time", "", ratio])
    report.print_table("USD load time: one large mesh", ["ms", *map(report.file_heading, (text, crate))], rows)


def race_many_prims(harness: Harness, workloads: Workloads) -> None:
    files = [workloads.get(name) for name in TOWN_USD]
    rows = shared_rows(harness.race(LOADERS, files), files, [None, None])
    report.print_table("USD load time: 4,000 references", ["ms", *map(report.file_heading, files)], rows)


def run(harness: Harness, workloads: Workloads) -> None:
    if not openusd.find_python().exists():
        print("\nSkipped usd: install micromamba, or name OpenUSD's prefix in PLINTH_OPENUSD.")
        return
    race_one_mesh(harness, workloads)
    race_many_prims(harness, workloads)
    print("\nOpenUSD is driven from Python, whose start isn't timed. It neither triangulates nor makes buffers, and it")
    print("maps a crate's uncompressed arrays without touching them.")

"""Other common ways to write the same model must not fall off the fast path."""

from __future__ import annotations

from pathlib import Path

from .. import report
from ..contenders import AVX2_ONLY, ONE_THREAD, TWO_THREADS
from ..harness import Harness, agreed_triangles
from ..workloads import Workloads, respellings

CONTENDERS = (TWO_THREADS, ONE_THREAD, AVX2_ONLY)
LEAST_SHARE = 0.5


def measure(harness: Harness, plain: Path, respelled: list[Path]) -> list[list[str]]:
    files = [plain, *respelled]
    results = harness.race(CONTENDERS, files)
    agreed_triangles(results, CONTENDERS, *files)
    rows = [[report.file_heading(file)] for file in files]
    for contender in CONTENDERS:
        plain_rate = plain.stat().st_size / results[contender, plain].best
        for file, row in zip(files, rows):
            size, result = file.stat().st_size, results[contender, file]
            cell = f"{size / result.best / 1e6:.0f} ({size / result.median / 1e6:.0f})"
            if file != plain:
                share = size / result.best / plain_rate
                figure = f"{cell}: {share:.0%}"
                cell = report.beside_target(figure, f"{LEAST_SHARE:.0%}", share >= LEAST_SHARE)
            row.append(cell)
    return rows


def run(harness: Harness, workloads: Workloads) -> None:
    rows = []
    for plain, names in respellings.BY_SOURCE.items():
        rows += measure(harness, workloads.get(plain), [workloads.get(name) for name in names])
    title = "Other spellings, and their share of the plain file's bytes per second"
    report.print_table(title, ["MB/s", *(contender.name for contender in CONTENDERS)], rows)

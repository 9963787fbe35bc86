"""The first load after a pause, when a virtual machine may have to get its huge pages back."""

from dataclasses import replace

from .. import report
from ..contenders import TINYOBJLOADER, TWO_THREADS, plinth
from ..harness import Harness, agreed_triangles
from ..workloads import Workloads

IDLE_SECONDS = 5

AFTER_IDLE = plinth("2 threads, after idling", *TWO_THREADS.settings, idle_seconds=IDLE_SECONDS)
SMALL_PAGES = plinth(
    "2 threads, after idling, `no_huge_pages`",
    *TWO_THREADS.settings,
    "huge-pages=no",
    idle_seconds=IDLE_SECONDS,
)
IDLE_BASELINE = replace(
    TINYOBJLOADER, name=f"{TINYOBJLOADER.name}, after idling", idle_seconds=IDLE_SECONDS
)
CONTENDERS = (TWO_THREADS, AFTER_IDLE, SMALL_PAGES, IDLE_BASELINE)


def run(harness: Harness, workloads: Workloads) -> None:
    file = workloads.get("scan.obj")
    results = harness.race(CONTENDERS, [file])
    agreed_triangles(results, CONTENDERS, file)
    baseline = results[IDLE_BASELINE, file]
    rows = [
        [contender.name, report.milliseconds(result), report.speedup(result, baseline)]
        for (contender, _), result in results.items()
    ]
    header = ["", "ms", "Multiple of tinyobjloader's speed"]
    report.print_table(f"The scan after {IDLE_SECONDS} idle seconds", header, rows)

"""How a batch's time grows with its models, when each must search their one folder for a map."""

from __future__ import annotations

import subprocess
import tempfile
import time
from pathlib import Path

from .. import report
from ..harness import BenchError, Harness, Result, Sample
from ..workloads import Workloads

COUNTS = (500, 5000)
TRIANGLE = "usemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"


def write_models(folder: Path, count: int) -> list[str]:
    folder.mkdir()
    for i in range(count):
        (folder / f"{i}.mtl").write_text(f"newmtl paint\nmap_Kd C:/art/{i}.png\n")
        (folder / f"{i}.obj").write_text(f"mtllib {i}.mtl\n{TRIANGLE}")
    return [f"{i}.obj" for i in range(count)]


def time_batch(program: Path, folder: Path, models: list[str]) -> Sample:
    with tempfile.TemporaryDirectory() as outputs:
        start = time.perf_counter()
        status = subprocess.call([program, "convert", *models, "-o", outputs], cwd=folder, stderr=subprocess.DEVNULL)
        seconds = time.perf_counter() - start
    if status != 0:
        raise BenchError("the batch failed")
    return Sample(seconds, start_bytes=0, peak_bytes=0, triangles=0, output_bytes=0)


def run(harness: Harness, _: Workloads) -> None:
    program = (harness.runners.parent / "plinth").resolve()
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch, str(count)) for count in COUNTS]
        batches = [write_models(folder, count) for folder, count in zip(folders, COUNTS)]
        small, large = Result([]), Result([])
        for _round in range(harness.rounds):
            for result, folder, models in zip((small, large), folders, batches):
                result.samples.append(time_batch(program, folder, models))
    row = [report.milliseconds(small), report.milliseconds(large), report.growth(small.best, large.best, 15)]
    header = [*(f"{count:,} models, ms" for count in COUNTS), "Growth"]
    report.print_table("Converting a folder of small models whose maps are missing", header, [row])

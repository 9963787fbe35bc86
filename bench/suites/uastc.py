"""Encoding UASTC, against the reference encoder. Only its WebAssembly build can be had from a package."""

from __future__ import annotations

import json
import subprocess
from pathlib import Path

from .. import report
from ..harness import BenchError, Harness, Result, Sample
from ..workloads import Workloads

SCRIPT = Path(__file__).resolve().parents[1] / "runners/run_uastc.mjs"
MOST_LOSS = 2  # in dB


def race(harness: Harness, picture: str) -> list[str]:
    program = (harness.runners.parent / "plinth").resolve()
    child = subprocess.run(["node", SCRIPT, program, picture, str(harness.rounds)], stdout=subprocess.PIPE, check=False)
    if child.returncode != 0:
        raise BenchError(f"the {picture} could not be encoded")
    found = json.loads(child.stdout)
    one, every, reference = (
        Result([Sample(seconds, 0, 0, 0, found[name]["bytes"]) for seconds in found[name]["seconds"]])
        for name in ("one", "all", "reference")
    )
    ours, theirs = found["one"]["decibels"], found["reference"]["decibels"]
    return [
        picture,
        report.beside_target(f"{ours:.2f}", f"{theirs - MOST_LOSS:.2f}", ours >= theirs - MOST_LOSS),
        f"{theirs:.2f}",
        *(f"{result.output_bytes / 1e3:.0f}" for result in (one, reference)),
        *(report.milliseconds(result) for result in (one, every, reference)),
        report.speedup(one, reference, target=1),
    ]


def run(harness: Harness, _: Workloads) -> None:
    rows = [race(harness, picture) for picture in ("photograph", "normals", "glass")]
    header = ["", "PSNR, dB", "Reference, dB", "KB", "Reference, KB", "1 thread, ms", "All threads, ms",
              "Reference in WebAssembly, ms", "1 thread, times as fast"]
    report.print_table("Encoding 1024x1024 as KTX2, with mip levels and Zstandard; glass has alpha", header, rows)

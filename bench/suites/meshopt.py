"""Each of plinth's meshopt decoders and filters, beside meshoptimizer's, on one thread."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from pathlib import Path

from .. import report
from ..harness import BenchError, Harness
from ..workloads import Workloads

# Debian's is too old for vertex codec 1 and the colour filter.
VERSION = "1.0.1"
TARGET = 0.8
MODELS = ("textured.glb", "scene.glb")


def find_library(workloads: Workloads) -> Path | None:
    if "MESHOPTIMIZER_LIBRARY" in os.environ:
        return Path(os.environ["MESHOPTIMIZER_LIBRARY"])
    prefix = workloads.folder.resolve() / f"meshoptimizer-{VERSION}"
    library = prefix / "lib/libmeshoptimizer.so"
    if not library.exists() and shutil.which("micromamba"):
        command = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(prefix), "--channel", "conda-forge"]
        subprocess.run([*command, f"meshoptimizer={VERSION}"], stdout=subprocess.DEVNULL, check=False)
    return library if library.exists() else None


def race(harness: Harness, model: Path, library: Path) -> None:
    command = [str(harness.runners / "run-meshopt"), str(model), str(library), str(harness.rounds)]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        raise BenchError(f"run-meshopt exited with {done.returncode} on {model}")
    rows = []
    for result in map(json.loads, done.stdout.splitlines()):
        speeds = [f"{result['bytes'] / result[name] / 1e9:.1f}" for name in ("plinth", "library")]
        ratio = result["library"] / result["plinth"]
        rows.append([result["name"], *speeds, report.beside_target(f"{ratio:.2f}", f"{TARGET:g}", ratio >= TARGET)])
    header = ["", "plinth, GB/s", "meshoptimizer, GB/s", "Times as fast"]
    report.print_table(f"Meshopt decoding of {model.name}", header, sorted(rows))


def run(harness: Harness, workloads: Workloads) -> None:
    library = find_library(workloads)
    if not library:
        print(f"\nSkipped meshopt: install micromamba, or name meshoptimizer {VERSION} in MESHOPTIMIZER_LIBRARY.")
        return
    for name in MODELS:
        race(harness, workloads.get(name), library)

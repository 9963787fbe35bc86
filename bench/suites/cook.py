"""`plinth convert --compress` beside `gltfpack -cc`: the files' sizes, the time to make them, and the time to load."""

from __future__ import annotations

import subprocess
import tempfile
import time
from pathlib import Path
from typing import Sequence

from .. import report
from ..contenders import DEFAULT
from ..harness import BenchError, Harness
from ..workloads import CHARACTER_GLB, Workloads

GLTFPACK = Path(__file__).resolve().parents[2] / "node_modules/.bin/gltfpack"
MODELS = ("fitting.obj", "textured.glb", "statue-bare.obj", "scan.obj", CHARACTER_GLB, "room.obj", "scene.glb")
TARGET = 1.1
MOST_ROUNDS = 3  # gltfpack takes seconds on the large ones

Command = Sequence["str | Path"]


def time_command(command: Command) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise BenchError(f"{command[0]} exited with {done.returncode}:\n{done.stderr}")
    return time.perf_counter() - start


def race(harness: Harness, model: Path, folder: Path) -> tuple[list[str], list[str]]:
    """Both start from the same plain GLB, so both have the normals that plinth makes."""
    program = harness.runners.parent / "plinth"
    plain, own, peer, named = (folder / f"{name}.glb" for name in ("plain", "own", "peer", "named"))
    time_command([program, "convert", model, "-o", plain])
    time_command([GLTFPACK, "-cc", "-kn", "-km", "-i", plain, "-o", named])
    commands: list[Command] = [[program, "convert", plain, "--compress", "-o", own],
                               [GLTFPACK, "-cc", "-i", plain, "-o", peer]]
    rounds = [list(map(time_command, commands)) for _ in range(min(harness.rounds, MOST_ROUNDS))]
    own_time, peer_time = (min(times[side] for times in rounds) for side in (0, 1))
    loads = harness.race([DEFAULT], [plain, own, peer])
    sizes = [file.stat().st_size for file in (plain, own, peer, named)]
    ratio = sizes[1] / sizes[2]
    return (
        [model.name, *(f"{size / 1e3:,.0f}" for size in sizes[:3]),
         report.beside_target(f"{ratio:.2f}", f"{TARGET:g}", ratio <= TARGET), f"{sizes[1] / sizes[3]:.2f}"],
        [model.name, *map(report.in_milliseconds, (own_time, peer_time)), f"{peer_time / own_time:.1f}",
         *map(report.milliseconds, loads.values())],
    )


def run(harness: Harness, workloads: Workloads) -> None:
    if not GLTFPACK.exists():
        print("\nSkipped cook: run `npm ci`, which installs gltfpack.")
        return
    with tempfile.TemporaryDirectory() as scratch:
        sizes, times = zip(*(race(harness, workloads.get(name), Path(scratch)) for name in MODELS))
    header = ["", "Plain GLB, KB", "plinth", "gltfpack -cc", "Ratio", "Ratio to -cc -kn -km"]
    report.print_table("Compressed sizes", header, sizes)
    header = ["", "plinth, ms", "gltfpack", "Times as fast", "Loading the plain GLB", "plinth's", "gltfpack's"]
    report.print_table("Compressing, and loading the results with plinth", header, times)
    print("\ngltfpack is npm's build, in WebAssembly. Both times include starting the program.")

"""A picture of the sample, from the start of the process to its end, beside f3d."""

from __future__ import annotations

import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from typing import Iterator

from .. import report
from ..harness import BenchError, Harness, Result, Sample
from ..workloads import Workloads

SAMPLE = Path(__file__).parents[2] / "samples/plinth/plinth.obj"


@contextmanager
def x_display() -> Iterator[str]:
    """f3d needs one. It is started once, so that f3d's times leave it out."""
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1280x1024x24"]
    with subprocess.Popen(
        [*command, "-noreset"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        assert server.stdout
        try:
            yield ":" + server.stdout.readline().strip()
        finally:
            server.terminate()


def time_picture(command: list[str], cache: Path, display: str) -> Sample:
    picture = cache.with_suffix(".png")
    environment = {**os.environ, "XDG_CACHE_HOME": str(cache), "DISPLAY": display}
    cache.mkdir(exist_ok=True)
    start = time.perf_counter()
    status = subprocess.call([*command, str(SAMPLE), f"--output={picture}"], env=environment)
    seconds = time.perf_counter() - start
    if status != 0 or not picture.exists():
        raise BenchError(f"{command[0]} drew no picture")
    picture.unlink()
    return Sample(seconds, start_bytes=0, peak_bytes=0, triangles=0, output_bytes=0)


def run(harness: Harness, _: Workloads) -> None:
    commands = {
        "plinth": [str(harness.runners.parent / "plinth"), "render", "--size=1024x768"],
        "f3d": ["f3d", "--dry-run", "--resolution=1024,768"],
    }
    caches = ("Cold", "Warm")
    results = {(name, cache): Result([]) for name in commands for cache in caches}
    with tempfile.TemporaryDirectory() as folder, x_display() as display:
        for index in range(harness.rounds):
            # Each round has new cache folders, which its first run fills for its second.
            for (name, _cache), result in results.items():
                cache_folder = Path(folder, f"{name}-{index}")
                result.samples.append(time_picture(commands[name], cache_folder, display))
    rows = [
        [
            cache,
            *(report.milliseconds(results[name, cache]) for name in commands),
            report.speedup(results["plinth", cache], results["f3d", cache], target=1),
        ]
        for cache in caches
    ]
    header = ["Shader cache", "plinth, ms", "f3d, ms", "Multiple of f3d's speed"]
    report.print_table("Rendering the sample at 1024x768", header, rows)

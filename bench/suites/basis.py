"""Basis textures, against the reference transcoder. Only its WebAssembly build can be had from a package."""

from pathlib import Path

from .. import report
from ..contenders import plinth
from ..harness import BenchError, Contender, Harness
from ..workloads import Workloads

SCRIPT = str(Path(__file__).resolve().parents[1] / "runners/run_basis.mjs")
TARGETS = {
    "photograph": ("rgba8", "bc7", "astc", "etc2-rgb", "bc1"),
    "glass": ("bc7", "astc", "etc2-rgba", "bc3"),
}


def race(harness: Harness, file: Path, target: str) -> list[str]:
    one, two = (plinth(f"{count} threads", f"threads={count}", f"image={target}") for count in (1, 2))
    reference = Contender("The reference", SCRIPT, (target,), every=3, interpreter=("node",))
    results = harness.race((one, two, reference), [file])
    if len({result.output_bytes for result in results.values()}) != 1:
        raise BenchError(f"the sizes of {file.name} as {target} disagree")
    times = [report.milliseconds(result) for result in results.values()]
    return [file.stem, target, *times, report.speedup(results[one, file], results[reference, file])]


def run(harness: Harness, workloads: Workloads) -> None:
    rows = [
        race(harness, workloads.get(f"{codec}-{picture}.ktx2"), target)
        for codec in ("etc1s", "uastc")
        for picture, targets in TARGETS.items()
        for target in targets
    ]
    header = ["", "To", "1 thread, ms", "2 threads, ms", "Reference in WebAssembly, ms", "1 thread, times as fast"]
    report.print_table("Basis textures of 1024x1024, with mip levels; glass has alpha", header, rows)

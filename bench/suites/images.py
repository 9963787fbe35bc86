"""Models with large textures, beside the image decoders alone."""

from __future__ import annotations

from pathlib import Path

from .. import report
from ..contenders import DEFAULT, ONE_THREAD, TWO_THREADS, plinth
from ..harness import BenchError, Contender, Harness, Result, load_into_cache
from ..workloads import EIGHT_MAPS, FIVE_MAPS, ONE_MAP, Workloads

LEAST_MULTIPLE_OF_STB = 2.2
MOST_SHARE_OF_DECODERS = 1.15


def decoder(name: str, runner: str, model: Path, *settings: str) -> Contender:
    """It takes the largest files first, which shares them most evenly."""
    images = sorted(model.parent.glob(f"{model.stem}-*"), key=lambda image: -image.stat().st_size)
    for image in images:
        load_into_cache(image)
    return Contender(name, runner, (*settings, *map(str, images)))


def race(harness: Harness, model: Path, *contenders: Contender) -> dict[Contender, Result]:
    """The last contender only decodes."""
    results = {who: result for (who, _), result in harness.race(contenders, [model]).items()}
    for who, result in results.items():
        if result.output_bytes < results[contenders[-1]].output_bytes:
            raise BenchError(f"{who.name} decoded fewer pixels than {contenders[-1].name}")
    return results


def run_eight_maps(harness: Harness, model: Path) -> None:
    stb = decoder("stb_image, one after another", "run-stb-image", model)
    results = race(harness, model, TWO_THREADS, ONE_THREAD, stb)
    rows = []
    for who, result in results.items():
        speedup = report.speedup(result, results[stb], LEAST_MULTIPLE_OF_STB if who == TWO_THREADS else None)
        rows.append([who.name, report.milliseconds(result), speedup, report.megabytes(result.peak_bytes)])
    size = report.megabytes(sum(Path(image).stat().st_size for image in stb.settings))
    title = f"Four PNG and four JPEG textures of 4096x4096 ({size} MB)"
    report.print_table(title, ["", "ms", "Times as fast", "Peak MB"], rows)


def run_five_maps(harness: Harness, model: Path) -> None:
    own = decoder("plinth's decoders alone, 2 threads", "run-decoders", model, "plinth")
    libraries = decoder("libjpeg-turbo and libspng alone, 2 threads", "run-decoders", model, "libraries")
    results = race(harness, model, DEFAULT, own, libraries)
    rows = [[who.name, report.milliseconds(result)] for who, result in results.items()]
    share = results[DEFAULT].best / min(results[own].best, results[libraries].best)
    figure = report.beside_target(f"{share:.2f}", f"{MOST_SHARE_OF_DECODERS}", share <= MOST_SHARE_OF_DECODERS)
    rows.append(["plinth, in multiples of the faster decoders' time", figure])
    report.print_table("A GLB with five JPEG and PNG maps of 2048x2048", ["", "ms"], rows)


def run_one_map(harness: Harness, model: Path) -> None:
    """With both cores busy, the load takes as long as its image, or half as long as on one thread."""
    bare = decoder("plinth's decoder alone", "run-decoders", model, "plinth")
    results = race(harness, model, DEFAULT, plinth("1 thread", "threads=1"), bare)
    rows = [[who.name, report.milliseconds(result)] for who, result in results.items()]
    report.print_table("A GLB with one JPEG map of 2048x2048 and 1.5 million triangles", ["", "ms"], rows)


def run(harness: Harness, workloads: Workloads) -> None:
    run_eight_maps(harness, workloads.get(EIGHT_MAPS))
    run_five_maps(harness, workloads.get(FIVE_MAPS))
    run_one_map(harness, workloads.get(ONE_MAP))

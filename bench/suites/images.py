"""A model with eight large textures, against stb_image decoding them one after another."""

from __future__ import annotations

from .. import report
from ..contenders import ONE_THREAD, TWO_THREADS
from ..harness import BenchError, Contender, Harness, load_into_cache
from ..workloads import EIGHT_MAPS, Workloads

TARGET = 2.2


def run(harness: Harness, workloads: Workloads) -> None:
    model = workloads.get(EIGHT_MAPS)
    images = sorted(model.parent.glob(f"{model.stem}-*"))
    for image in images:
        load_into_cache(image)
    stb = Contender("stb_image, one after another", "run-stb-image", tuple(map(str, images)))
    results = harness.race((TWO_THREADS, ONE_THREAD, stb), [model])
    baseline = results[stb, model]
    rows = []
    for (contender, _), result in results.items():
        if result.output_bytes < baseline.output_bytes:
            raise BenchError(f"{contender.name} decoded fewer pixels than stb_image")
        speedup = report.speedup(result, baseline, TARGET if contender == TWO_THREADS else None)
        peak = report.megabytes(result.peak_bytes)
        rows.append([contender.name, report.milliseconds(result), speedup, peak])
    size = report.megabytes(sum(image.stat().st_size for image in images))
    title = f"Four PNG and four JPEG textures of 4096x4096 ({size} MB)"
    report.print_table(title, ["", "ms", "Times as fast", "Peak MB"], rows)

"""What huge pages gain or lose, when warm and when a virtual machine has to get them back."""

from .. import report
from ..contenders import DEFAULT, after_idling, plinth
from ..harness import Harness, agreed_triangles
from ..workloads import CHARACTER_GLB, Workloads

FILES = ("fitting.obj", "head.obj", CHARACTER_GLB, "scan.obj", "scene.obj", "scene.glb")
WARM = (DEFAULT, plinth("`no_huge_pages`", "huge-pages=no"))
COLD = tuple(map(after_idling, WARM))
CONTENDERS = (*WARM, *COLD)


def run(harness: Harness, workloads: Workloads) -> None:
    files = [workloads.get(name) for name in FILES]
    results = {key: result for file in files for key, result in harness.race(COLD, [file]).items()}
    results.update(harness.race(WARM, files))
    for file in files:
        agreed_triangles(results, CONTENDERS, file)
    rows = [
        [report.file_heading(file), *(report.milliseconds(results[who, file]) for who in CONTENDERS)]
        for file in files
    ]
    header = ["ms", *(who.name + (", cold" if who.idle_seconds else "") for who in CONTENDERS)]
    report.print_table("With and without huge pages", header, rows)

"""The Python package: load_mesh beside trimesh and Open3D, and views of a model beside Blender's engines."""

from __future__ import annotations

import subprocess
import tempfile
from pathlib import Path

from .. import report
from ..harness import BenchError, Contender, Harness, Result, Sample, agreed_triangles
from ..workloads import FIVE_MAPS, Workloads, blender_environment
from .render import SAMPLE

LARGE_TARGET, SMALL_TARGET, VIEWS_TARGET = 15, 1, 5
LARGE, SMALL = ("scan.obj", "textured.obj"), ("fitting.obj", "head.obj")
VIEWS_AND_SIZE = "12", "512"
RUNNERS = Path(__file__).resolve().parents[1] / "runners"
DEBIANS_PYTHON, NEWEST_PYTHON = "/usr/bin/python3", RUNNERS.parents[1] / ".cache/python-newest/bin/python"

# Cycles' default is 4,096 samples, and Eevee's 64. Four are as many as plinth takes.
ENGINES = {
    "Workbench": ("BLENDER_WORKBENCH", "default"),
    "Cycles, 4 samples": ("CYCLES", "4"),
    "Eevee, 4 samples": ("BLENDER_EEVEE", "4"),
}
UNSMOOTHED = {"Workbench, not antialiased": ("BLENDER_WORKBENCH", "1")}


def in_python(harness: Harness, name: str, job: str, *numbers: str, every: int = 1) -> Contender:
    python = str(NEWEST_PYTHON) if job == "trimesh" else DEBIANS_PYTHON
    settings = job, str(harness.runners.parent.resolve() / "python"), *numbers
    return Contender(name, str(RUNNERS / "run_python.py"), settings, every, interpreter=(python, "-B"))


def race_loads(harness: Harness, workloads: Workloads) -> None:
    ours = in_python(harness, "`load_mesh`", "mesh"), in_python(harness, "`load_mesh`, and all per corner", "corners")
    peers = in_python(harness, "trimesh", "trimesh", every=3), in_python(harness, "Open3D", "open3d", every=3)
    files = [*map(workloads.get, (*LARGE, *SMALL)), SAMPLE]
    results = harness.race([*ours, *peers], files)
    rows = [[who.name, *(report.milliseconds(results[who, file]) for file in files)] for who in (*ours, *peers)]
    rows.append(
        ["Triangles, but for Open3D's", *(f"{agreed_triangles(results, [*ours, peers[0]], x):,}" for x in files)]
    )
    rows.append(["Open3D's, which skips polygons", *(f"{agreed_triangles(results, peers[1:], x):,}" for x in files)])
    for peer in peers:
        targets = {file: LARGE_TARGET if file.name in LARGE else SMALL_TARGET for file in files}
        speeds = (report.speedup(results[ours[0], x], results[peer, x], target) for x, target in targets.items())
        rows.append([f"Multiples of {peer.name}'s speed", *speeds])
    report.print_table("One mesh in Python", ["ms", *map(report.file_heading, files)], rows)


def time_blender(model: Path, engine: str, samples: str) -> Sample:
    with tempfile.TemporaryDirectory() as out:
        blender = ["blender", "--background", "--factory-startup", "--python-exit-code", "1", "--python"]
        command = [
            *blender,
            str(RUNNERS / "run_blender_views.py"),
            "--",
            str(model),
            engine,
            samples,
            *VIEWS_AND_SIZE,
            out,
        ]
        run = subprocess.run(command, env=blender_environment(), capture_output=True, text=True, check=False)
        if run.returncode != 0:
            raise BenchError(f"Blender couldn't draw {model.name}:\n{run.stdout}{run.stderr}")
        return Sample(float(Path(out, "seconds").read_text()), start_bytes=0, peak_bytes=0, triangles=0, output_bytes=0)


def race_views(harness: Harness, files: list[Path]) -> None:
    views = in_python(harness, "`render`", "views", *VIEWS_AND_SIZE)
    phong = in_python(harness, '`render`, with `shading="phong"`', "views", *VIEWS_AND_SIZE, "phong")
    data_set = in_python(harness, "`render_dataset`: four passes, in a new process", "dataset", *VIEWS_AND_SIZE)
    engines = {**ENGINES, **UNSMOOTHED}
    results = {(name, file): Result([]) for name in (views.name, phong.name, data_set.name, *engines) for file in files}
    for index in range(harness.rounds):
        for file in files:
            for who in (views, phong, data_set):
                results[who.name, file].samples.append(harness.sample(who, file))
            for name, (engine, samples) in engines.items():
                if index % (harness.rounds if "Eevee" in name else 3) == 0:
                    results[name, file].samples.append(time_blender(file, engine, samples))
    rows = [
        [name, *(report.milliseconds(results[name, x]) for x in files)]
        for name in (views.name, phong.name, data_set.name, *engines)
    ]
    fastest = {file: min((results[name, file] for name in ENGINES), key=lambda result: result.best) for file in files}
    speeds = (report.speedup(results[views.name, file], fastest[file], VIEWS_TARGET) for file in files)
    rows.append(["Multiples of the fastest antialiased engine's speed", *speeds])
    report.print_table("From a file to 12 views of 512 x 512, as PNG", ["ms", *map(report.file_heading, files)], rows)


def run(harness: Harness, workloads: Workloads) -> None:
    if NEWEST_PYTHON.exists():
        race_loads(harness, workloads)
    else:
        print("\nSkipped load_mesh: install micromamba, for trimesh.")
    with tempfile.TemporaryDirectory() as folder:
        sample = Path(folder, "sample.glb")
        subprocess.run([harness.runners.parent / "plinth", "convert", SAMPLE, "-o", sample], check=True)
        race_views(harness, [sample, workloads.get(FIVE_MAPS).resolve()])
    print("\nNeither Python's start nor Blender's is timed, nor imports. Making the OpenGL context is.")

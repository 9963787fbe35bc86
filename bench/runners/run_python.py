"""Times one job in Python, and prints a sample as sample.h describes it. Imports are not timed.

usage: run_python.py MODEL JOB PACKAGE_DIR [VIEWS SIZE [SHADING]]
"""

import json
import math
import resource
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Callable

model, job, package_folder, *numbers = sys.argv[1:6]
shading: Any = sys.argv[6] if len(sys.argv) > 6 else "lit"
sys.path.insert(0, package_folder)


def prepare(out: str) -> Callable[[], int]:
    """The job returns how many triangles it found."""
    if job == "trimesh":
        import trimesh

        # `process` would merge vertices, which plinth doesn't do either.
        return lambda: len(trimesh.load(model, force="mesh", process=False).faces)
    if job == "open3d":
        import open3d

        open3d.utility.set_verbosity_level(open3d.utility.VerbosityLevel.Error)
        return lambda: len(open3d.io.read_triangle_mesh(model).triangles)

    import plinth

    def load_with_corners() -> int:
        mesh = plinth.load_mesh(model)
        return min(
            len(array) for array in (mesh.normals, mesh.uvs, mesh.colors, mesh.face_materials) if array is not None
        )

    def draw_views() -> int:
        """From as far as a data set's cameras are, and Blender's."""
        (count, size), scene = map(int, numbers), plinth.load(model)
        centre = (scene.bounds.min + scene.bounds.max) / 2
        points = (draw.deform() for draw in scene.draws)
        radius = max(((x - centre) ** 2).sum(axis=1).max() for x in points if x is not None) ** 0.5
        distance = radius / math.sin(math.radians(35 / 2)) / 0.96
        with ThreadPoolExecutor(1) as writer:
            for view in range(count):
                azimuth, elevation = math.radians(35 + 137.5 * view), math.radians(-15 + 75 * (view + 0.5) / count)
                back = (
                    math.cos(elevation) * math.sin(azimuth),
                    math.sin(elevation),
                    math.cos(elevation) * math.cos(azimuth),
                )
                eye = centre + [distance * part for part in back]
                picture = plinth.render(
                    scene, size=size, eye=eye, target=centre, background="transparent", passes="color", shading=shading
                )
                writer.submit(picture.save, Path(out, f"{view:04}.png"))
        return 0

    def make_data_set() -> int:
        count, size = map(int, numbers)
        assert plinth.render_dataset(model, out, count, size=size, progress=False)["counts"]["views"] == count
        return 0

    jobs = {"corners": load_with_corners, "views": draw_views, "dataset": make_data_set}
    return jobs.get(job, lambda: len(plinth.load_mesh(model).faces))


def peak_bytes() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


with tempfile.TemporaryDirectory() as scratch:
    run = prepare(scratch)
    start_bytes, start = peak_bytes(), time.perf_counter()
    triangles = run()
    seconds = time.perf_counter() - start
    assert job != "views" or len(list(Path(scratch).iterdir())) == int(numbers[0])
sizes = {"start_bytes": start_bytes, "peak_bytes": peak_bytes(), "output_bytes": 0}
print(json.dumps({"seconds": seconds, "triangles": triangles, **sizes}))

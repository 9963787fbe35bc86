"""Times Blender from importing a GLB file to having written its views as PNG. Its start is not timed.

usage: blender --background --python run_blender_views.py -- MODEL ENGINE SAMPLES VIEWS SIZE OUT_DIR
SAMPLES may be "default".
"""

import math
import sys
import time
from pathlib import Path

import bpy
import numpy

setattr(numpy, "bool", bool)  # Blender 3.4's glTF importer needs it


def set_up(engine: str, samples: str, size: int) -> None:
    scene = bpy.context.scene
    scene.render.engine = engine
    scene.render.resolution_x = scene.render.resolution_y = size
    scene.render.film_transparent = scene.render.use_persistent_data = True
    scene.display.shading.color_type = "TEXTURE"
    scene.cycles.use_denoising = False
    if samples != "default":
        scene.cycles.samples = scene.eevee.taa_render_samples = int(samples)
        scene.display.render_aa = "OFF" if samples == "1" else "5"


def draw_views(count: int, out: Path) -> None:
    """From as far away as plinth's, so that the model covers as many pixels."""
    scene = bpy.context.scene
    meshes = [thing for thing in scene.objects if thing.type == "MESH"]
    points = numpy.array([thing.matrix_world @ vertex.co for thing in meshes for vertex in thing.data.vertices])
    centre = (points.min(axis=0) + points.max(axis=0)) / 2
    scene.camera.data.angle = math.radians(35)
    distance = numpy.linalg.norm(points - centre, axis=1).max() / math.sin(math.radians(35 / 2)) / 0.96
    for view in range(count):
        azimuth, elevation = math.radians(35 + 137.5 * view), math.radians(-15 + 75 * (view + 0.5) / count)
        back = math.cos(elevation) * math.sin(azimuth), -math.cos(elevation) * math.cos(azimuth), math.sin(elevation)
        scene.camera.location = centre + distance * numpy.array(back)
        scene.camera.rotation_euler = math.pi / 2 - elevation, 0, azimuth
        scene.render.filepath = str(out / f"{view:04}.png")
        bpy.ops.render.render(write_still=True)


def main(model: str, engine: str, samples: str, views: str, size: str, out: str) -> None:
    bpy.data.objects.remove(bpy.data.objects["Cube"])
    start = time.perf_counter()
    bpy.ops.import_scene.gltf(filepath=model)
    set_up(engine, samples, int(size))  # only now, as the importer switches from Workbench to Eevee
    draw_views(int(views), Path(out))
    Path(out, "seconds").write_text(str(time.perf_counter() - start))


main(*sys.argv[sys.argv.index("--") + 1 :])

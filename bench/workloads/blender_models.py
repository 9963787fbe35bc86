"""Runs inside Blender and writes the model that the file's name asks for, the same every time.

    blender -b -t 1 --factory-startup -P blender_models.py -- FOLDER/NAME.obj

scan      positions and triangles only, in the loose order that a range scanner gives
textured  three subdivided monkeys: smooth quads with uv seams
scene     4,000 flat-shaded objects and 100 materials
"""

from __future__ import annotations

import math
import random
import sys
from pathlib import Path
from typing import Any, Callable, TextIO

import bmesh
import bpy
import numpy as np
from numpy.typing import NDArray

SCAN_WIDTH, SCAN_HEIGHT = 1400, 1100


def locally_shuffled(count: int, reach: int, rng: np.random.RandomState) -> NDArray[Any]:
    return np.argsort(np.arange(count) + rng.uniform(0, reach, count), kind="stable")


def scan_positions(rng: np.random.RandomState) -> NDArray[Any]:
    """A bumpy, noisy sphere, sampled on a jittered grid."""
    u, v = np.meshgrid(
        np.arange(SCAN_WIDTH) / SCAN_WIDTH * 2 * np.pi,
        (np.arange(SCAN_HEIGHT) + 0.5) / SCAN_HEIGHT * np.pi,
    )
    u = u + rng.uniform(-0.3, 0.3, u.shape) * 2 * np.pi / SCAN_WIDTH
    v = v + rng.uniform(-0.3, 0.3, v.shape) * np.pi / SCAN_HEIGHT
    radius = 14 + 3 * np.sin(5 * u) * np.sin(4 * v) + 0.6 * np.sin(37 * u + 11 * v)
    radius += rng.normal(0, 0.004, u.shape)
    axes = [radius * np.sin(v) * np.cos(u), radius * np.cos(v), radius * np.sin(v) * np.sin(u)]
    return np.reshape(np.stack(axes, -1), (-1, 3))


def scan_triangles(order: NDArray[Any], rng: np.random.RandomState) -> NDArray[Any]:
    """Cuts each cell of the grid along a random diagonal. `order` is that of the v lines."""
    grid = (np.argsort(order) + 1).reshape(SCAN_HEIGHT, SCAN_WIDTH)
    a, d = grid[:-1], grid[1:]
    b, c = np.roll(a, -1, 1), np.roll(d, -1, 1)
    flip = rng.rand(SCAN_HEIGHT - 1, SCAN_WIDTH) < 0.5
    corners = [a, b, np.where(flip, d, c), np.where(flip, b, a), c, d]
    return np.reshape(np.stack(corners, -1), (-1, 3))


def write_rows(output: TextIO, line_format: str, rows: NDArray[Any]) -> None:
    batch_size = 65536
    for start in range(0, len(rows), batch_size):
        batch = rows[start : start + batch_size]
        output.write(line_format * len(batch) % tuple(batch.ravel().tolist()))


def write_scan(file: Path) -> None:
    rng = np.random.RandomState(1)
    positions = scan_positions(rng)
    order = locally_shuffled(len(positions), 64, rng)
    triangles = scan_triangles(order, rng)
    with file.open("w") as output:
        output.write("# synthetic range scan\n")
        write_rows(output, "v %.6f %.6f %.6f\n", positions[order])
        write_rows(output, "f %d %d %d\n", triangles[locally_shuffled(len(triangles), 32, rng)])


def new_material(name: str, rng: random.Random) -> Any:
    material = bpy.data.materials.new(name)
    material.diffuse_color = (rng.random(), rng.random(), rng.random(), 1)
    return material


def add_monkey(subdivisions: int, x: float, rng: random.Random) -> None:
    bpy.ops.mesh.primitive_monkey_add(location=(x, 0, 0), rotation=(0, 0, 0.37 * x))
    monkey = bpy.context.object
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.uv.smart_project(island_margin=0.01)
    bpy.ops.object.mode_set(mode="OBJECT")
    bpy.ops.object.shade_smooth()
    monkey.data.materials.append(new_material(f"skin{len(bpy.data.materials)}", rng))
    modifier = monkey.modifiers.new("subdivide", "SUBSURF")
    modifier.levels = modifier.render_levels = subdivisions
    bpy.ops.object.modifier_apply(modifier=modifier.name)


def build_textured() -> None:
    rng = random.Random(2)
    for subdivisions, x in ((5, 0), (4, 3), (4, -3)):
        add_monkey(subdivisions, x, rng)


def random_shape(rng: random.Random) -> Any:
    shape = bmesh.new()
    shape.loops.layers.uv.new("UVMap")
    kind = rng.randrange(4)
    if kind == 0:
        sides, top = rng.randrange(8, 48), rng.uniform(0.4, 1)
        bmesh.ops.create_cone(
            shape, cap_ends=True, segments=sides, radius1=1, radius2=top, depth=2, calc_uvs=True
        )
    elif kind == 1:
        bmesh.ops.create_icosphere(shape, subdivisions=rng.randrange(2, 4), radius=1, calc_uvs=True)
    elif kind == 2:
        columns, rows = rng.randrange(4, 22), rng.randrange(4, 22)
        bmesh.ops.create_grid(shape, x_segments=columns, y_segments=rows, size=1, calc_uvs=True)
    else:
        bmesh.ops.create_monkey(shape, calc_uvs=True)
    return shape


def random_mesh(name: str, materials: list[Any], rng: random.Random) -> Any:
    shape = random_shape(rng)
    material_count = rng.randrange(1, 6)
    for index, face in enumerate(shape.faces):
        face.material_index = index * material_count // len(shape.faces)
    mesh = bpy.data.meshes.new(name)
    shape.to_mesh(mesh)
    shape.free()
    for material in rng.sample(materials, material_count):
        mesh.materials.append(material)
    return mesh


def scatter_objects(count: int, material_count: int, reach: float) -> None:
    rng = random.Random(3)
    materials = [new_material(f"mat{i:03}", rng) for i in range(material_count)]
    for i in range(count):
        placed = bpy.data.objects.new(f"obj{i:04}", random_mesh(f"mesh{i:04}", materials, rng))
        bpy.context.scene.collection.objects.link(placed)
        placed.location = (rng.uniform(-reach, reach), rng.uniform(-reach, reach), rng.uniform(0, 20))
        placed.rotation_euler = [rng.uniform(0, math.tau) for _ in range(3)]
        placed.scale = [rng.uniform(0.3, 3)] * 3


def build_scene() -> None:
    scatter_objects(4000, 100, 150)


def export_glb(filepath: str) -> None:
    vars(np)["bool"] = bool  # Blender 3.4's exporter uses this name, which NumPy has dropped
    bpy.ops.export_scene.gltf(filepath=filepath, export_format="GLB")


BUILDERS = {"textured": build_textured, "scene": build_scene}
EXPORTERS: dict[str, Callable[..., Any]] = {
    ".obj": bpy.ops.wm.obj_export,
    ".glb": export_glb,
    ".fbx": lambda filepath: bpy.ops.export_scene.fbx(filepath=filepath, bake_anim=bool(bpy.data.actions)),
    ".dae": bpy.ops.wm.collada_export,
}


def main() -> None:
    file = Path(sys.argv[-1]).resolve()
    if file.name == "scan.obj":
        write_scan(file)
        return
    bpy.ops.wm.read_factory_settings(use_empty=True)
    BUILDERS[file.stem]()
    EXPORTERS[file.suffix](filepath=str(file))


if __name__ == "__main__":
    main()

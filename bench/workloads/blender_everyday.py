"""Runs inside Blender and writes a model of the size and kind that people load every day.

fitting    a machined part: triangles with creases, and no uvs
head       smooth quads with uv seams
statue     a decimated scan: uneven triangles, and no uvs
room       40 flat-shaded objects with 8 materials
character  a skinned body and a head with 8 morph targets, on 48 animated bones

An OBJ whose name ends in -bare has no normals.
"""

from __future__ import annotations

import math
import random
import sys
from pathlib import Path
from typing import Any

import bpy
import numpy as np

sys.path.insert(0, str(Path(__file__).parents[2]))
from bench.workloads import blender_models as models  # noqa: E402

LIMBS, BONES_PER_LIMB = 6, 8
FRAMES = 60


def apply_modifier(kind: str, **settings: Any) -> None:
    modifier = bpy.context.object.modifiers.new(kind, kind)
    for name, value in settings.items():
        setattr(modifier, name, value)
    bpy.ops.object.modifier_apply(modifier=modifier.name)


def build_fitting() -> None:
    bpy.ops.mesh.primitive_torus_add(major_segments=64, minor_segments=12, location=(0, 0, 1))
    for bolt in range(8):
        place = (1.6 * math.cos(bolt * math.tau / 8), 1.6 * math.sin(bolt * math.tau / 8), 0.3)
        bpy.ops.mesh.primitive_cylinder_add(vertices=32, radius=0.15, depth=0.6, location=place)
    for radius, depth in ((2, 0.3), (0.9, 2)):
        bpy.ops.mesh.primitive_cylinder_add(vertices=96, radius=radius, depth=depth)
        apply_modifier("BEVEL", width=0.04, segments=3)
    bpy.ops.object.select_all(action="SELECT")
    bpy.ops.object.join()
    apply_modifier("TRIANGULATE")


def build_head() -> None:
    models.add_monkey(2, 0, random.Random(4))


def build_statue() -> None:
    models.add_monkey(3, 0, random.Random(6))
    grain = bpy.data.textures.new("grain", "CLOUDS")
    grain.noise_scale = 0.08
    apply_modifier("DISPLACE", texture=grain, strength=0.04)
    apply_modifier("DECIMATE", ratio=0.8, use_collapse_triangulate=True)


def build_room() -> None:
    models.scatter_objects(40, 8, 10)


def add_skeleton() -> Any:
    bpy.ops.object.armature_add(enter_editmode=True)
    skeleton = bpy.context.object
    bones = skeleton.data.edit_bones
    for limb in range(LIMBS):
        parent = bones[0]
        step = np.eye(3)[limb % 3] * (0.15 if limb < 3 else -0.15)
        for joint in range(BONES_PER_LIMB):
            bone = bones.new(f"limb{limb}.{joint}")
            bone.head, bone.tail, bone.parent = step * joint, step * (joint + 1), parent
            parent = bone
    bpy.ops.object.mode_set(mode="OBJECT")
    for index, bone in enumerate(skeleton.pose.bones):
        bone.rotation_mode = "XYZ"
        for frame in range(0, FRAMES + 1, 10):
            bone.rotation_euler = [0.2 * math.sin(frame / 9 + index + axis) for axis in range(3)]
            bone.keyframe_insert("rotation_euler", frame=frame)
    return skeleton


def positions_of(mesh: Any) -> Any:
    return np.array([vertex.co for vertex in mesh.data.vertices])


def bind(mesh: Any, skeleton: Any) -> None:
    """Each vertex follows those of its four nearest bones that are not much further than the first."""
    bones = skeleton.data.bones
    groups = [mesh.vertex_groups.new(name=bone.name) for bone in bones]
    tails = np.array([bone.tail_local for bone in bones])
    distances = np.linalg.norm(positions_of(mesh)[:, None] - tails, axis=2)
    for vertex, row in enumerate(distances):
        for bone in np.argsort(row)[:4]:
            if row[bone] < 1.15 * row.min():
                groups[bone].add([vertex], float(1.15 - row[bone] / row.min()), "REPLACE")
    mesh.parent = skeleton
    mesh.modifiers.new("skin", "ARMATURE").object = skeleton


def add_expressions(head: Any, count: int) -> None:
    rest = positions_of(head)
    head.shape_key_add(name="rest")
    for index in range(count):
        nearness = 1 - np.linalg.norm(rest - rest[index * len(rest) // count], axis=1)
        moved = rest * (1 + 0.2 * np.maximum(nearness, 0)[:, None] ** 2)
        head.shape_key_add(name=f"expression{index}").data.foreach_set("co", moved.ravel())


def build_character() -> None:
    rng = random.Random(7)
    skeleton = add_skeleton()
    for x in (0, 0.5):
        models.add_monkey(2, x, rng)
        bind(bpy.context.object, skeleton)
    add_expressions(bpy.context.object, 8)
    bpy.context.scene.frame_end = FRAMES


def export_obj(file: Path, shape: str) -> None:
    from_modeller = shape in ("head", "room")
    bpy.ops.wm.obj_export(
        filepath=str(file),
        export_normals=not file.stem.endswith("-bare"),
        export_uv=from_modeller,
        export_materials=from_modeller,
    )
    if not from_modeller:  # CAD programs and scanners write no smoothing groups
        lines = file.read_text().splitlines(keepends=True)
        file.write_text("".join(line for line in lines if not line.startswith("s ")))


def main(file: Path) -> None:
    builders = [build_fitting, build_head, build_statue, build_room, build_character]
    shape = file.stem.removesuffix("-bare")
    bpy.ops.wm.read_factory_settings(use_empty=True)
    {builder.__name__: builder for builder in builders}[f"build_{shape}"]()
    if file.suffix == ".obj":
        export_obj(file, shape)
    else:
        models.EXPORTERS[file.suffix](filepath=str(file))


if __name__ == "__main__":
    main(Path(sys.argv[-1]).resolve())

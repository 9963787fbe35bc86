"""Run by Blender: exports a moving rig, and records where Blender itself puts its vertices.

usage: blender --background --python make_rig.py -- FOLDER
"""

import json
import math
import sys
from pathlib import Path

import bpy
import numpy

# Blender 3.4's glTF add-on uses a name that NumPy has since dropped.
if "bool" not in vars(numpy):
    numpy.bool = bool

RINGS, SIDES, BONES = 7, 5, 3
LAST_FRAME = 24
SAMPLED_FRAMES = (0, 5, 9, 12, 17, 24)


def add_object(name, data, parent=None):
    added = bpy.data.objects.new(name, data)
    added.parent = parent
    bpy.context.scene.collection.objects.link(added)
    return added


def add_keys(owner, path, values):
    for frame, value in values.items():
        setattr(owner, path, value)
        owner.keyframe_insert(path, frame=frame)


def add_parent():
    """Scaled unevenly, so that the bones below it are sheared in world space."""
    parent = add_object("Parent", None)
    parent.rotation_euler = (0.3, -0.2, 0.5)
    add_keys(parent, "scale", {0: (1.5, 0.75, 2), LAST_FRAME: (2, 1.25, 1.5)})
    add_keys(parent, "location", {0: (1, -2, 0.5), LAST_FRAME: (2, -1, 0)})
    return parent


def add_skeleton(parent):
    skeleton = add_object("Skeleton", bpy.data.armatures.new("Skeleton"), parent)
    skeleton.location = (0.25, 0.5, 0)
    bpy.context.view_layer.objects.active = skeleton
    bpy.ops.object.mode_set(mode="EDIT")
    previous = None
    for i in range(BONES):
        bone = skeleton.data.edit_bones.new(f"Bone{i}")
        bone.head, bone.tail, bone.roll, bone.parent = (0, 0, i), (0.1, 0, i + 1), 0.4 * i, previous
        previous = bone
    bpy.ops.object.mode_set(mode="OBJECT")
    for i, bone in enumerate(skeleton.pose.bones):
        bone.rotation_mode = "XYZ"
        bends = {0: (0, 0, 0), 12: (0.3 + 0.4 * i, 0.2, -0.1), LAST_FRAME: (-0.4, 0.5 * i, 0.6)}
        add_keys(bone, "rotation_euler", bends)
    add_keys(skeleton.pose.bones[-1], "scale", {0: (1, 1, 1), LAST_FRAME: (1.4, 1.4, 1.4)})
    return skeleton


def tube():
    angles = [2 * math.pi * side / SIDES for side in range(SIDES)]
    heights = [BONES * ring / (RINGS - 1) for ring in range(RINGS)]
    points = [(0.3 * math.cos(a), 0.2 * math.sin(a), z) for z in heights for a in angles]
    edges = [(i, i - i % SIDES + (i + 1) % SIDES) for i in range(len(points) - SIDES)]
    mesh = bpy.data.meshes.new("Limb")
    mesh.from_pydata(points, [], [(a, b, b + SIDES, a + SIDES) for a, b in edges])
    return mesh


def add_limb(skeleton):
    limb = add_object("Limb", tube(), skeleton)
    limb.location, limb.rotation_euler = (0.05, -0.1, 0), (0, 0, 0.7)
    limb.modifiers.new("Skin", "ARMATURE").object = skeleton
    for i in range(BONES):
        group = limb.vertex_groups.new(name=f"Bone{i}")
        for vertex in limb.data.vertices:
            group.add([vertex.index], max(0, 1.2 - abs(vertex.co.z - i - 0.5)), "REPLACE")
    limb.shape_key_add(name="Basis")
    bulge = limb.shape_key_add(name="Bulge")
    for point in bulge.data[2 * SIDES : 5 * SIDES]:
        point.co = (2.5 * point.co.x + 0.1, 2 * point.co.y, point.co.z + 0.1)
    add_keys(bulge, "value", {0: 0, 9: 1, LAST_FRAME: 0.25})
    return limb


def posed_vertices(limb, frame):
    """In world space, with +Y up."""
    bpy.context.scene.frame_set(frame)
    posed = limb.evaluated_get(bpy.context.evaluated_depsgraph_get())
    points = (posed.matrix_world @ vertex.co for vertex in posed.data.vertices)
    return [(x, z, -y) for x, y, z in points]


def main(folder):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.frame_start, scene.frame_end = 0, LAST_FRAME
    limb = add_limb(add_skeleton(add_parent()))
    poses = {frame / scene.render.fps: posed_vertices(limb, frame) for frame in SAMPLED_FRAMES}
    (folder / "poses.json").write_text(json.dumps(poses))
    scene.frame_set(0)
    # Each exporter is asked for one clip that holds all the motion.
    bpy.ops.export_scene.fbx(
        filepath=str(folder / "rig.fbx"),
        bake_anim_use_all_actions=False,
        bake_anim_use_nla_strips=False,
        bake_anim_simplify_factor=0,
    )
    bpy.ops.export_scene.gltf(filepath=str(folder / "rig.glb"), export_nla_strips=False)


main(Path(sys.argv[-1]))

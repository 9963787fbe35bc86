"""Small models that each have something which USD states differently, or can't state."""

import base64
import math
import random

from fbx_text import array, fbx_text, geometry, thing
from program import png
from rigs import HIDDEN, SQUARE, Rig, paint, visibility

ODD_NAMES = ["2nd wheel", "wheel", "wheel", "wheel_1", "Räder/前", "Materials", "x" * 300]


def turn(degrees, axis=2):
    half = math.radians(degrees) / 2
    return [math.sin(half) * (i == axis) for i in range(3)] + [math.cos(half)]


def tree(nodes, **more):
    """A Rig whose roots are the nodes that no other has as a child."""
    children = {child for node in nodes for child in node.get("children", ())}
    return Rig(nodes, scenes=[{"nodes": [i for i in range(len(nodes)) if i not in children]}], **more)


def add_tracks(rig, tracks, name="clip"):
    """Each is a node, a path, an interpolation, times and values."""
    rig.add("animations", {
        "name": name,
        "channels": [{"sampler": i, "target": {"node": node, "path": path}}
                     for i, (node, path, *_) in enumerate(tracks)],
        "samplers": [{"interpolation": kind, "input": rig.accessor([(time,) for time in times]),
                      "output": rig.accessor(values)} for _, _, kind, times, values in tracks]})


def add_skin(rig, joints, matrices):
    accessor = rig.accessor(matrices)
    rig.file["accessors"][accessor]["type"] = "MAT4"
    rig.add("skins", {"joints": joints, "inverseBindMatrices": accessor})


def moved(x, y, z, scale=1):
    return scale, 0, 0, 0, 0, scale, 0, 0, 0, 0, scale, 0, x, y, z, 1


def tracks_of_every_kind(first, second):
    """The spline of translations swings out between two equal keys."""
    still = 0, 0, 0, 0
    swing = [(0, 0, 0), (1, 0, 0), (4, 9, 0), (0, 9, 2), (1, 0, 0), (0, 0, 0)]
    return [(first, "translation", "CUBICSPLINE", [0, 1], swing),
            (first, "rotation", "STEP", [0, 0.3, 0.7], [turn(10), turn(100), turn(-120, 0)]),
            (second, "rotation", "CUBICSPLINE", [0.1, 0.9], [still, turn(0), (0, 2, 0, 0), still, turn(150), still]),
            (second, "translation", "STEP", [0, 0.3], [(0, 1, 0), (0, 3, 0)]),
            (second, "scale", "LINEAR", [0, 0.5, 1], [(1, 1, 1), (2, 0.5, 1), (-1, 1, 1)])]


def moving_nodes():
    sheared = [1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, -1, 0, 3, 0, 0, 1]
    rig = tree([{"mesh": 0, "children": [1]}, {"mesh": 0, "children": [2]}, {"mesh": 0, "matrix": sheared}])
    rig.add_mesh()
    add_tracks(rig, tracks_of_every_kind(0, 1))
    return rig


def tangled_skins():
    """Three skins share joints: two in one bind pose, and one in another. The joints have a moving ancestor, a plain
    node between them, a rigid child, a tip and a second skeleton below them, and one skin has two roots."""
    rig = tree([{"name": "stand", "children": [1], "scale": [0.01, 0.02, 0.01], "translation": [0, 2, 0]},
                {"name": "hip:L", "children": [2]}, {"name": "between", "children": [3], "rotation": turn(30)},
                {"name": "knee", "children": [4, 5], "translation": [0, 1, 0]},
                {"name": "sword", "mesh": 1, "children": [10]}, {"name": "tip", "translation": [0, 1, 0]},
                {"mesh": 0, "skin": 0, "translation": [50, 0, 0]}, {"mesh": 0, "skin": 1}, {"mesh": 0, "skin": 2},
                {"mesh": 0, "skin": 3}, {"name": "tassel", "children": [11]}, {"name": "knee", "scale": [1, 3, 1]},
                {"mesh": 0, "skin": 4}, {"name": "far"}, {"name": "near", "translation": [0, 0, 0.1]}])
    rig.add_mesh([(x / 20, y / 20, z) for x, y, z in SQUARE], joints=[0, 0, 1, 0, 1, 1], shifts=[(0, 0, 0.1)])
    rig.add_mesh()
    add_skin(rig, [1, 3], [moved(0, 0, 0, 10), moved(0, -1, 0, 10)])
    add_skin(rig, [3, 1], [moved(2, -1, 0, 20), moved(2, 0, 0, 20)])
    add_skin(rig, [1, 3], [moved(0, 0, 1, 10), moved(0, -2, 0, 30)])
    add_skin(rig, [11, 10], [moved(0, 0, 0, 10), moved(1, 0, 0, 10)])
    add_skin(rig, [13, 14], [moved(0, 2, 0), moved(0, 2, 0)])
    add_tracks(rig, [*tracks_of_every_kind(1, 3), (0, "rotation", "LINEAR", [0, 1], [turn(0), turn(90, 1)]),
                     (11, "rotation", "LINEAR", [0, 1], [turn(0), turn(80)]),
                     (6, "weights", "LINEAR", [0, 1], [(0,), (1,)]), (7, "weights", "STEP", [0, 0.5], [(1,), (-1,)])])
    return rig


def morphs():
    rig = tree([{"mesh": 0, "rotation": turn(40)}, {"mesh": 0, "weights": [0.5, 0, 0.25], "translation": [3, 0, 0]}])
    rig.add_mesh(shifts=[(0, 0, 1), (0, 0, 0), (0, 2, 0)], extras={"targetNames": ["big smile", "still", "up"]})
    rig.file["meshes"][0]["primitives"][0]["targets"][0]["NORMAL"] = rig.accessor([(1, 0, 0)] * 6)
    add_tracks(rig, [(0, "weights", "LINEAR", [0, 1], [(0,), (0,), (1,), (1,), (1,), (0,)])])
    return rig


def blinking():
    rig = tree([{"children": [1], **HIDDEN}, {"mesh": 0}, {"mesh": 0, "translation": [5, 0, 0], **HIDDEN},
                {"mesh": 0, "translation": [0, 5, 0]}], extensionsUsed=["KHR_animation_pointer"])
    rig.add_mesh()
    rig.add_pointer_clip({visibility(0): [(0,), (1,)]})
    return rig


def painted():
    """One mesh has parts with a placed map on a second uv set, vertex colours, a plain colour and points."""
    placed = {"offset": [0.1, 0.3], "rotation": 0.4, "scale": [2, -3]}
    mapped = paint(0.5, 0.25, 1, 0.75, alphaMode="MASK", alphaCutoff=0.3, doubleSided=True, name="mapped one")
    mapped["pbrMetallicRoughness"]["baseColorTexture"] = {"index": 0, "texCoord": 1,
                                                          "extensions": {"KHR_texture_transform": placed}}
    rig = tree([{"mesh": 0}], textures=[{"source": 0, "sampler": 0}], samplers=[{"wrapS": 33071, "wrapT": 33648}],
               images=[{"uri": "data:image/png;base64," + base64.b64encode(png()).decode()}],
               materials=[mapped, paint(1, 0.5, 0.5, 0.5, alphaMode="BLEND"), paint(0, 1, 0, 0.5)])
    colors = [(i / 6, 1, 0.5, 1 - i / 8) for i in range(6)]
    for z, (material, own) in enumerate([(0, None), (1, colors), (2, None), (1, None), (2, colors), (2, colors)]):
        rig.add_mesh([(x, y, z) for x, y, _ in SQUARE], material=material, colors=own)
    parts = [mesh["primitives"][0] for mesh in rig.file["meshes"]]
    parts[0]["attributes"].update(TEXCOORD_0=rig.accessor([(0, 0)] * 6),
                                  TEXCOORD_1=rig.accessor([(x / 3, y / 5 + 0.2) for x, y, _ in SQUARE]))
    parts[-1]["mode"] = 0
    rig.file["meshes"] = [{"primitives": parts}]
    return rig


def oddly_named():
    rig = tree([{"name": name, "mesh": 0, "translation": [i, 0, 0]} for i, name in enumerate(ODD_NAMES)])
    rig.add_mesh(name="my square")
    return rig


def far_away():
    rig = tree([{"mesh": 0, "translation": [6378137.25, 0, 4000000.5]}])
    rig.add_mesh()
    return rig


def shuffled_grid():
    """Its indices differ by amounts of every size that the crate format codes, and then repeat themselves."""
    chance = random.Random(1)
    positions = "".join(f"v {i % 200} {i // 200} {chance.random():.3f}\n" for i in range(34000))
    faces = [(i, i + 1, i + 2) for i in range(1, 33998, 3)]
    faces += [chance.sample(range(1, 33998), 3) for _ in range(500)]
    return positions + "vn 0 0 1\n" + "".join("f {}//1 {}//1 {}//1\n".format(*face) for face in faces)


def opting_out():
    """A hidden node has a child that shows all the same."""
    models = [thing("Model", 2, "parent", "Mesh", {"Visibility": 0}), thing("Model", 3, "heir", "Mesh"),
              thing("Model", 4, "rebel", "Mesh", {"Visibility Inheritance": 0, "Lcl Translation": "4,0,0"})]
    return fbx_text([geometry(1), *models], [(2, 0), (3, 2), (4, 2), (1, 2), (1, 3), (1, 4)])


def outer_scale():
    """A turned joint, which also holds a rigid square, undoes its parent's growing scale."""
    cluster = array("Indexes", "0,1,2,3") + array("Weights", "1,1,1,1") + array("Transform", "1,0,0,0,0," * 3 + "1")
    curve = (array("KeyTime", "0,46186158000") + array("KeyValueFloat", "1,2") + array("KeyAttrFlags", "4")
             + array("KeyAttrDataFloat", "0,0,0,0") + array("KeyAttrRefCount", "2"))
    arm = {"InheritType": 2, "Lcl Translation": "2,0,0", "Lcl Rotation": "0,0,30", "Lcl Scaling": "1,3,1"}
    objects = [geometry(1), geometry(2), thing("Model", 3, "skinned", "Mesh"), thing("Model", 4, "body", "LimbNode"),
               thing("Model", 5, "arm", "LimbNode", arm), thing("Model", 6, "rigid", "Mesh"),
               thing("Deformer", 7, "", "Skin"), thing("Deformer", 8, "", "Cluster", body=cluster),
               thing("AnimationStack", 9, "grow"), thing("AnimationLayer", 10, ""),
               thing("AnimationCurveNode", 11, "S"), thing("AnimationCurve", 12, "", body=curve)]
    return fbx_text(objects, [(3, 0), (4, 0), (5, 4), (6, 5), (1, 3), (2, 6), (7, 1), (8, 7), (5, 8), (10, 9), (11, 10),
                              (11, 4, "Lcl Scaling"), (12, 11, "d|X")])


def all_models():
    """The text of each, by a name for its file."""
    rigs = moving_nodes, tangled_skins, morphs, blinking, painted, oddly_named, far_away
    return {**{f"{make.__name__}.gltf": make().text() for make in rigs},
            "shuffled_grid.obj": shuffled_grid(), "opting_out.fbx": opting_out(), "outer_scale.fbx": outer_scale()}

"""Small glTF files with skins, morph targets and clips, around a square that faces +Z."""

import base64
import json
import math
import struct

SQUARE = [(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, -1, 0), (1, 1, 0), (-1, 1, 0)]
WIDE_LENS = {"type": "perspective", "perspective": {"yfov": math.pi / 2, "znear": 0.1}}
LAMP = {"extensions": {"KHR_lights_punctual": {"light": 0}}}
HIDDEN = {"extensions": {"KHR_node_visibility": {"visible": False}}}


def visibility(node):
    return f"/nodes/{node}/extensions/KHR_node_visibility/visible"


def paint(*color, **more):
    return {"pbrMetallicRoughness": {"baseColorFactor": color, "metallicFactor": 0}, **more}


WHITE = paint(1, 1, 1, 1)


def lights(**light):
    return {"KHR_lights_punctual": {"lights": [light]}}


class Rig:
    """Every node is a root."""

    def __init__(self, nodes, **more):
        self.file = {"asset": {"version": "2.0"}, "nodes": nodes, "materials": [paint(1, 0, 0, 1)],
                     "scenes": [{"nodes": list(range(len(nodes)))}], **more}

    def add(self, kind, item):
        self.file.setdefault(kind, []).append(item)
        return len(self.file[kind]) - 1

    def accessor(self, rows, code="f"):
        data = b"".join(struct.pack(f"<{len(row)}{code}", *row) for row in rows)
        uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
        buffer = self.add("buffers", {"uri": uri, "byteLength": len(data)})
        return self.add("accessors", {
            "bufferView": self.add("bufferViews", {"buffer": buffer, "byteLength": len(data)}),
            "componentType": 5126 if code == "f" else 5123, "count": len(rows),
            "type": f"VEC{len(rows[0])}" if len(rows[0]) > 1 else "SCALAR"})

    def add_mesh(self, points=SQUARE, joints=None, shifts=(), material=0, colors=None, **more):
        """Each point follows one of `joints`. Each of `shifts` is a target that moves them all."""
        attributes = {"POSITION": self.accessor(points),
                      "NORMAL": self.accessor([(0, 0, 1)] * len(points))}
        if colors:
            attributes["COLOR_0"] = self.accessor(colors)
        if joints:
            attributes["JOINTS_0"] = self.accessor([(0, joint, 0, 0) for joint in joints], "H")
            attributes["WEIGHTS_0"] = self.accessor([(0, 1, 0, 0)] * len(points))
        primitive = {"attributes": attributes, "material": material}
        if shifts:
            primitive["targets"] = [{"POSITION": self.accessor([shift] * len(points))}
                                    for shift in shifts]
        self.add("meshes", {"primitives": [primitive], **more})

    def add_clip(self, name, node, path, ends):
        """From one end to the other in a second."""
        rows = [(value,) for end in ends for value in end] if path == "weights" else ends
        self.add("animations", {
            "name": name, "channels": [{"sampler": 0, "target": {"node": node, "path": path}}],
            "samplers": [{"input": self.accessor([(0,), (1,)]), "output": self.accessor(rows)}]})

    def add_pointer_clip(self, ends_by_pointer):
        """From one end to the other in a second, and for a truth value at that second."""
        clip = {"channels": [], "samplers": []}
        for index, (pointer, ends) in enumerate(ends_by_pointer.items()):
            clip["channels"].append({"sampler": index, "target": {
                "path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": pointer}}}})
            clip["samplers"].append({"input": self.accessor([(0,), (1,)]), "output": self.accessor(ends),
                                     "interpolation": "STEP" if pointer.endswith("visible") else "LINEAR"})
        self.add("animations", clip)

    def text(self):
        return json.dumps(self.file)


def skinned_square(holder=(), **joint):
    """Node 0 holds it, and node 1 is its one joint."""
    rig = Rig([{"mesh": 0, "skin": 0, **dict(holder)}, joint], skins=[{"joints": [1]}])
    rig.add_mesh(joints=[0] * 6)
    return rig


def with_variants():
    """Red, or in its two variants green and blue."""
    rig = Rig([{"mesh": 0}], materials=[paint(1, 0, 0, 1), paint(0, 1, 0, 1), paint(0, 0, 1, 1)],
              extensions={"KHR_materials_variants": {"variants": [{"name": "green"}, {"name": "blue"}]}})
    rig.add_mesh()
    rig.file["meshes"][0]["primitives"][0]["extensions"] = {"KHR_materials_variants": {
        "mappings": [{"material": index + 1, "variants": [index]} for index in (0, 1)]}}
    return rig


def blinker():
    """At one second, a square at x = -2 gives way to one of twice its size at x = 2."""
    rig = Rig([{"mesh": 0, "translation": [-2, 0, 0]},
               {"mesh": 0, "translation": [2, 0, 0], "scale": [2, 2, 2], **HIDDEN}])
    rig.add_mesh()
    rig.add_pointer_clip({visibility(0): [(1,), (0,)], visibility(1): [(0,), (1,)]})
    return rig


def walker():
    rig = skinned_square()
    for name, x in ("left", -1.2), ("right", 1.2):
        rig.add_clip(name, 1, "translation", [(x, 0, 0)] * 2)
    return rig


def shuttle():
    """A square that spends the first half of each second at x = -2, and the other at x = 2."""
    rig = skinned_square()
    rig.add_clip("shuttle", 1, "translation", [(-2, 0, 0), (2, 0, 0), (2, 0, 0)])
    rig.file["animations"][0]["samplers"][0].update(input=rig.accessor([(0,), (0.5,), (1,)]), interpolation="STEP")
    return rig

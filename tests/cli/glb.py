"""Reads back what `plinth convert` wrote, with none of plinth's code."""

import json
import math
import struct
import subprocess
from pathlib import Path

from png_reader import png_pixels

POINTS, LINES, TRIANGLES = 0, 1, 4
# For each component type, its letter for `struct` and the value that stands for 1 if normalised.
COMPONENTS = {
    5120: ("b", 127),
    5121: ("B", 255),
    5122: ("h", 32767),
    5123: ("H", 65535),
    5125: ("I", None),
    5126: ("f", None),
}


def validation_errors(paths):
    """What Khronos's validator finds wrong, a line for each error."""
    command = ["node", Path(__file__).with_name("validate.mjs"), *paths]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0 and not result.stdout:
        raise RuntimeError(f"gltf-validator did not run; `make deps` installs it\n{result.stderr}")
    return result.stdout.splitlines()


def cross(a, b):
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def rotated(point, quaternion):
    once = cross(quaternion, point)
    twice = cross(quaternion, once)
    return [p + 2 * (quaternion[3] * a + b) for p, a, b in zip(point, once, twice)]


def placed(point, nodes):
    """Takes a point to world space through `nodes`, innermost first."""
    for node in nodes:
        point = [p * s for p, s in zip(point, node.get("scale", (1, 1, 1)))]
        if "rotation" in node:
            point = rotated(point, node["rotation"])
        point = [p + t for p, t in zip(point, node.get("translation", (0, 0, 0)))]
    return point


def skinned(point, matrices, weights):
    total = [0, 0, 0]
    for (origin, *ends), weight in zip(matrices, weights):
        for i in range(3 if weight else 0):
            total[i] += weight * (origin[i] + sum(p * (end[i] - origin[i]) for p, end in zip(point, ends)))
    return total


def half_cross(a, b, c):
    """A triangle's normal, as long as its area is large."""
    ux, uy, uz = b[0] - a[0], b[1] - a[1], b[2] - a[2]
    vx, vy, vz = c[0] - a[0], c[1] - a[1], c[2] - a[2]
    return (uy * vz - uz * vy) / 2, (uz * vx - ux * vz) / 2, (ux * vy - uy * vx) / 2


class Glb:
    def __init__(self, path):
        content = Path(path).read_bytes()
        json_end = 20 + int.from_bytes(content[12:16], "little")
        self.json = json.loads(content[20:json_end])
        self.binary = content[json_end + 8 :]

    def view(self, index):
        view = self.json["bufferViews"][index]
        start = view.get("byteOffset", 0)
        return self.binary[start : start + view["byteLength"]]

    def pixels(self, image):
        """Rows of RGBA pixels."""
        return png_pixels(self.view(self.json["images"][image]["bufferView"]))

    def accessor(self, index):
        accessor = self.json["accessors"][index]
        width = {"SCALAR": 1, "MAT4": 16}.get(accessor["type"]) or int(accessor["type"][-1])
        letter, unit = COMPONENTS[accessor["componentType"]]
        layout = "<" + letter * width
        size = struct.calcsize(layout)
        values = [(0,) * width] * accessor["count"]
        if "bufferView" in accessor:
            stride = self.json["bufferViews"][accessor["bufferView"]].get("byteStride", size)
            content = self.view(accessor["bufferView"])
            starts = (accessor.get("byteOffset", 0) + i * stride for i in range(accessor["count"]))
            values = [struct.unpack_from(layout, content, start) for start in starts]
        if "sparse" in accessor:
            places = struct.iter_unpack("<I", self.view(accessor["sparse"]["indices"]["bufferView"]))
            moved = struct.iter_unpack(layout, self.view(accessor["sparse"]["values"]["bufferView"]))
            for (place,), value in zip(places, moved):
                values[place] = value
        if accessor.get("normalized"):
            return [tuple(component / unit for component in value) for value in values]
        return values

    def corners(self, primitive):
        """The vertex of each corner."""
        if "indices" in primitive:
            return [i for (i,) in self.accessor(primitive["indices"])]
        return range(self.json["accessors"][primitive["attributes"]["POSITION"]]["count"])

    def instances(self, node):
        attributes = node.get("extensions", {}).get("EXT_mesh_gpu_instancing", {}).get("attributes", {})
        lists = {name.lower(): self.accessor(index) for name, index in attributes.items()}
        return [dict(zip(lists, values)) for values in zip(*lists.values())] or [{}]

    def primitives(self, indices=None, ancestors=()):
        """Each primitive that the scene draws, with the nodes that place it."""
        for index in self.json["scenes"][self.json["scene"]].get("nodes", []) if indices is None else indices:
            node = self.json["nodes"][index]
            if not node.get("extensions", {}).get("KHR_node_visibility", {}).get("visible", True):
                continue
            nodes = (node, *ancestors)
            for instance in self.instances(node) if "mesh" in node else ():
                mesh = self.json["meshes"][node["mesh"]]
                holder = {"name": node["name"], "weights": node.get("weights", mesh.get("weights", [])), **instance}
                holder.update({"skin": node["skin"]} if "skin" in node else {})
                yield from ((primitive, (holder, *nodes)) for primitive in mesh["primitives"])
            yield from self.primitives(node.get("children", []), nodes)

    def vertices(self):
        """Each vertex, as a dictionary by attribute name."""
        for primitive, _ in self.primitives():
            names = primitive["attributes"]
            for values in zip(*map(self.accessor, names.values())):
                yield dict(zip(names, values))

    def lineage(self, index):
        """A node and its ancestors."""
        nodes = self.json["nodes"]
        parents = [i for i, node in enumerate(nodes) if index in node.get("children", [])]
        return (nodes[index], *(self.lineage(parents[0]) if parents else ()))

    def joint_matrices(self, skin):
        """For each joint, where it takes the origin and the three unit vectors."""
        for joint, bind in zip(skin["joints"], self.accessor(skin["inverseBindMatrices"])):
            ends = [[bind[12 + i] + bind[at + i] for i in range(3)] for at in (0, 4, 8)]
            nodes = self.lineage(joint)
            yield [placed(point, nodes) for point in (bind[12:15], *ends)]

    def points_at_rest(self, primitive, nodes):
        attributes = primitive["attributes"]
        points = self.accessor(attributes["POSITION"])
        for target, weight in zip(primitive.get("targets", []), nodes[0].get("weights", [])):
            if weight and "POSITION" in target:
                moves = zip(points, self.accessor(target["POSITION"]))
                points = [[p + weight * d for p, d in zip(*move)] for move in moves]
        if "skin" not in nodes[0]:
            return [placed(point, nodes) for point in points]
        matrices = list(self.joint_matrices(self.json["skins"][nodes[0]["skin"]]))
        sets = [name[len("JOINTS_") :] for name in attributes if name.startswith("JOINTS_")]
        influences = ([sum(values, ()) for values in zip(*(self.accessor(attributes[f"{kind}_{n}"]) for n in sets))]
                      for kind in ("JOINTS", "WEIGHTS"))
        return [skinned(point, [matrices[j] for j in joints], weights)
                for point, joints, weights in zip(points, *influences)]

    def measure(self):
        """The geometry under the keys of `plinth info --json`, and "facing"."""
        corners = {POINTS: [], LINES: [], TRIANGLES: []}
        for primitive, nodes in self.primitives():
            points = self.points_at_rest(primitive, nodes)
            corners[primitive["mode"]] += [points[i] for i in self.corners(primitive)]
        normals = [half_cross(*triangle) for triangle in zip(*[iter(corners[TRIANGLES])] * 3)]
        axes = list(zip(*corners[POINTS], *corners[LINES], *corners[TRIANGLES]))
        bounds = {"min": [min(axis) for axis in axes], "max": [max(axis) for axis in axes]}
        return {
            "triangles": len(normals),
            "lines": len(corners[LINES]) // 2,
            "points": len(corners[POINTS]),
            "area": math.fsum(math.hypot(*normal) for normal in normals),
            "facing": [math.fsum(normal[axis] for normal in normals) for axis in range(3)],
            "bounds": bounds if axes else None,
        }

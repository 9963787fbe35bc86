"""What a glTF document means, as plain data with no indices in it and every default filled in, so that
two documents can be compared however they lay things out. It uses none of plinth's code."""

import base64
import hashlib
import json
import math
import re
import struct
from pathlib import Path
from urllib.parse import unquote

from glb import COMPONENTS

WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT3": 9, "MAT4": 16}
# Enough to notice any attribute that is lost, misplaced or misread, and still be quick.
MOST_SAMPLES = 96
COMPRESSIONS = {"KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"}
WHITE = [1, 1, 1]
MATERIAL_DEFAULTS = {
    "name": "", "alphaMode": "OPAQUE", "alphaCutoff": 0.5, "doubleSided": False, "emissiveFactor": [0, 0, 0],
    "baseColorFactor": [1, 1, 1, 1], "metallicFactor": 1, "roughnessFactor": 1, "emissiveStrength": 1, "ior": 1.5,
    "specularFactor": 1, "specularColorFactor": WHITE, "clearcoatFactor": 0, "clearcoatRoughnessFactor": 0,
    "sheenColorFactor": [0, 0, 0], "sheenRoughnessFactor": 0, "transmissionFactor": 0, "thicknessFactor": 0,
    "attenuationColor": WHITE, "dispersion": 0, "iridescenceFactor": 0, "iridescenceIor": 1.3,
    "iridescenceThicknessMinimum": 100, "iridescenceThicknessMaximum": 400, "anisotropyStrength": 0,
    "anisotropyRotation": 0, "diffuseTransmissionFactor": 0, "diffuseTransmissionColorFactor": WHITE,
}


def without(source, *keys):
    return {key: value for key, value in source.items() if key not in keys}


def spread(count):
    return range(0, count, count // MOST_SAMPLES + 1)


def matrix_of(node):
    if "matrix" in node:
        return node["matrix"]
    x, y, z, w = unit(node.get("rotation", (0, 0, 0, 1)))
    columns = [[1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w), 0],
               [2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w), 0],
               [2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y), 0]]
    scaled = [value * scale for column, scale in zip(columns, node.get("scale", WHITE)) for value in column]
    return [*scaled, *node.get("translation", (0, 0, 0)), 1]


def unit(vector):
    length = math.hypot(*vector) or 1
    return [value / length for value in vector]


def corners_of(mode, count):
    """The size of a face, and a function from a corner's number to its place in the primitive's list."""
    return {
        0: (1, count, lambda i: i),
        1: (2, count // 2 * 2, lambda i: i),
        2: (2, 2 * count, lambda i: (i + 1) // 2 % count),
        3: (2, 2 * (count - 1), lambda i: (i + 1) // 2),
        4: (3, count // 3 * 3, lambda i: i),
        5: (3, 3 * (count - 2), lambda i: i // 3 + [(0, 1, 2), (0, 2, 1)][i // 3 % 2][i % 3]),
        6: (3, 3 * (count - 2), lambda i: (i // 3 + 1, i // 3 + 2, 0)[i % 3]),
    }[mode]


class Document:
    def __init__(self, path):
        self.folder = Path(path).parent
        content = Path(path).read_bytes()
        end = 20 + int.from_bytes(content[12:16], "little") if content[:4] == b"glTF" else None
        self.json = json.loads(content[20:end] if end else content)
        self.is_compressed = bool(COMPRESSIONS & set(self.json.get("extensionsUsed", [])))
        self.buffers = [self.read_uri(buffer["uri"]) if "uri" in buffer else content[(end or 0) + 8 :]
                        for buffer in self.list("buffers")]
        self.paths = {}
        for number, scene in enumerate(self.list("scenes")):
            self.name_nodes(scene.get("nodes", []), f"scene {number}")

    def list(self, key):
        return self.json.get(key, [])

    def root_extension(self, name):
        return self.json.get("extensions", {}).get(name, {})

    def name_nodes(self, indices, above):
        for place, index in enumerate(indices):
            path = self.paths.setdefault(index, f"{above}/{place}")
            self.name_nodes(self.json["nodes"][index].get("children", []), path)

    # ---- Bytes

    def read_uri(self, uri):
        if uri.startswith("data:"):
            return base64.b64decode(uri.split(",", 1)[1])
        return (self.folder / unquote(uri)).read_bytes()

    def unpack(self, holder, component, width, i):
        view = self.json["bufferViews"][holder["bufferView"]]
        layout = f"<{width}{COMPONENTS[component][0]}"
        stride = view.get("byteStride", struct.calcsize(layout))
        start = view.get("byteOffset", 0) + holder.get("byteOffset", 0)
        return struct.unpack_from(layout, self.buffers[view["buffer"]], start + i * stride)

    def reader(self, index):
        """A function from an item's number to its value."""
        accessor = self.json["accessors"][index]
        width, component = WIDTHS[accessor["type"]], accessor["componentType"]
        sparse = accessor.get("sparse", {"count": 0})
        places = {self.unpack(sparse["indices"], sparse["indices"]["componentType"], 1, i)[0]: i
                  for i in range(sparse["count"])}

        def read(i):
            holder, i = (sparse["values"], places[i]) if i in places else (accessor, i)
            values = self.unpack(holder, component, width, i) if "bufferView" in holder else [0] * width
            return [max(v / COMPONENTS[component][1], -1) if accessor.get("normalized") else v for v in values]

        return read

    def count(self, index):
        return self.json["accessors"][index]["count"]

    def samples(self, index):
        return list(map(self.reader(index), spread(self.count(index))))

    # ---- Materials

    def image(self, index):
        image = self.json["images"][index]
        if "uri" in image:
            content = self.read_uri(image["uri"])
        else:
            view = self.json["bufferViews"][image["bufferView"]]
            content = self.buffers[view["buffer"]][view.get("byteOffset", 0) :][: view["byteLength"]]
        return {**without(image, "uri", "bufferView", "mimeType"), "bytes": hashlib.sha256(content).hexdigest()}

    def texture_reference(self, reference):
        texture = self.json["textures"][reference["index"]]
        sampler = self.json["samplers"][texture["sampler"]] if "sampler" in texture else {}
        holders = {"own": texture, **texture.get("extensions", {})}
        extensions = reference.get("extensions", {})
        placement = {"texCoord": reference.get("texCoord", 0), "offset": [0, 0], "rotation": 0, "scale": [1, 1]}
        return {
            "scale": 1, "strength": 1, **without(reference, "index", "texCoord", "extensions"),
            "placement": {**placement, **extensions.get("KHR_texture_transform", {})},
            "extensions": without(extensions, "KHR_texture_transform"),
            "texture": without(texture, "source", "sampler", "extensions"),
            "sampler": {"wrapS": 10497, "wrapT": 10497, **sampler},
            "images": {name: self.image(holder["source"]) for name, holder in holders.items() if "source" in holder},
        }

    def material_values(self, source):
        return {key: self.texture_reference(value) if key.endswith("Texture")
                else self.material_values(value) if isinstance(value, dict) and key != "extras" else value
                for key, value in source.items() if key not in MATERIAL_DEFAULTS or value != MATERIAL_DEFAULTS[key]}

    def material(self, index):
        source = {} if index is None else self.json["materials"][index]
        source = source if source.get("alphaMode") == "MASK" else without(source, "alphaCutoff")
        return Exact({"pbrMetallicRoughness": {}, "extensions": {}, **self.material_values(source)})

    # ---- Meshes

    def attributes(self, accessors, vertices):
        found = {name: list(map(self.reader(index), vertices)) for name, index in accessors.items()}
        influences = [{} for _ in vertices]
        for name in [name for name in found if name.startswith("JOINTS_")]:
            for sums, joints, weights in zip(influences, found.pop(name), found.pop(f"WEIGHTS_{name[7:]}")):
                sums.update({joint: sums.get(joint, 0) + weight for joint, weight in zip(joints, weights) if weight})
        return {**found, "influences": [Exact(sums) for sums in influences]}

    def geometry(self, primitive, with_values):
        listed = primitive.get("indices", primitive["attributes"]["POSITION"])
        size, count, place_of = corners_of(primitive.get("mode", 4), self.count(listed))
        places = [place_of(i) for i in spread(count)] if with_values else []
        vertices = [self.reader(listed)(i)[0] for i in places] if "indices" in primitive else places
        attributes = self.attributes(primitive["attributes"], vertices)
        for name in set(attributes) & {"NORMAL", "TANGENT"}:
            attributes[name] = [unit(value[:3]) + value[3:] for value in attributes[name]]
        for name in (name for name in attributes if name.startswith("COLOR_")):
            attributes[name] = [(value + [1])[:4] for value in attributes[name]]
        targets = [{name: values for name, values in self.attributes(target, vertices).items() if any(map(any, values))}
                   for target in primitive.get("targets", [])]
        return {"face size": size, "corners": count, "attributes": attributes, "targets": targets}

    def primitive(self, primitive, with_values):
        extensions = primitive.get("extensions", {})
        variants = {variant: self.material(mapping["material"])
                    for mapping in extensions.get("KHR_materials_variants", {}).get("mappings", [])
                    for variant in mapping["variants"]}
        return {**self.geometry(primitive, with_values), "material": self.material(primitive.get("material")),
                "variants": Exact(variants), "extras": primitive.get("extras"),
                "extensions": without(extensions, "KHR_materials_variants", *COMPRESSIONS)}

    def mesh(self, mesh, with_values):
        return {**without(mesh, "weights"), "primitives": [self.primitive(p, with_values) for p in mesh["primitives"]]}

    # ---- Nodes

    def skin(self, skin, with_values):
        found = {**without(skin, "inverseBindMatrices"), "joints": [self.paths.get(i) for i in skin["joints"]],
                 "skeleton": self.paths.get(skin.get("skeleton"))}
        if with_values and "inverseBindMatrices" in skin:
            found["matrices"] = list(map(self.reader(skin["inverseBindMatrices"]), range(len(skin["joints"]))))
        return found

    def instances(self, attributes):
        lists = {name.lower(): self.samples(index) for name, index in attributes.items()}
        return [{**without(one, "translation", "rotation", "scale"), "matrix": matrix_of(one)}
                for one in (dict(zip(lists, values)) for values in zip(*lists.values()))]

    def node(self, index, with_values):
        node = self.json["nodes"][index]
        extensions = dict(node.get("extensions", {}))
        found = {**without(node, "translation", "rotation", "scale", "weights"), "matrix": matrix_of(node),
                 "children": [self.node(child, with_values) for child in node.get("children", [])],
                 "visible": extensions.pop("KHR_node_visibility", {}).get("visible", True), "extensions": extensions}
        if "mesh" in node:
            mesh = self.json["meshes"][node["mesh"]]
            weights = node.get("weights", mesh.get("weights", []))
            found.update(mesh=self.mesh(mesh, with_values), weights=weights if any(weights) else None)
        if "skin" in node:
            found["skin"] = self.skin(self.json["skins"][node["skin"]], with_values)
        if "camera" in node:
            found["camera"] = self.json["cameras"][node["camera"]]
        if "KHR_lights_punctual" in extensions:
            found["light"] = self.root_extension("KHR_lights_punctual")["lights"][
                extensions.pop("KHR_lights_punctual")["light"]]
        if "EXT_mesh_gpu_instancing" in extensions:
            found["instances"] = self.instances(extensions.pop("EXT_mesh_gpu_instancing")["attributes"])
        return found

    # ---- Animations

    def targets(self, target):
        """Names a camera or a light by each node that has it."""
        pointer = target.get("extensions", {}).get("KHR_animation_pointer", {}).get("pointer")
        pointer = pointer or f"/nodes/{target['node']}/{target['path']}"
        kind, index, rest = re.fullmatch(r".*?(\w+)/(\d+)/(.*)", pointer).groups()
        if kind == "materials":
            return [pointer]
        owners = {
            "nodes": lambda i, _: i,
            "cameras": lambda _, node: node.get("camera"),
            "lights": lambda _, node: node.get("extensions", {}).get("KHR_lights_punctual", {}).get("light"),
        }
        return [f"{self.paths.get(i)} {kind} {rest}" for i, node in enumerate(self.json["nodes"])
                if owners[kind](i, node) == int(index)]

    def animation(self, animation, with_values):
        tracks = {}
        for channel in animation["channels"]:
            sampler = animation["samplers"][channel["sampler"]]
            track = {"interpolation": "LINEAR", **without(sampler, "input", "output"),
                     "channel": without(channel, "sampler", "target"), "keys": self.count(sampler["input"])}
            if with_values:
                track.update(times=self.samples(sampler["input"]), values=self.samples(sampler["output"]))
            if with_values and channel["target"]["path"] == "rotation" and track["interpolation"] != "CUBICSPLINE":
                track["values"] = list(map(unit, track["values"]))
            tracks.update(dict.fromkeys(self.targets(channel["target"]), track))
        return {**without(animation, "channels", "samplers"), "tracks": tracks, "track count": len(tracks)}

    def meaning(self, with_values=True):
        """Compressed values can't be read here."""
        scenes = [{**scene, "nodes": [self.node(i, with_values) for i in scene.get("nodes", [])]}
                  for scene in self.list("scenes")]
        return {
            "asset": without(self.json["asset"], "generator", "minVersion"),
            "scenes": scenes, "scene": self.json.get("scene", 0),
            "materials": dict(enumerate(map(self.material, range(len(self.list("materials")))))),
            "mesh count": len(self.list("meshes")), "node count": len(self.list("nodes")),
            "animations": [self.animation(animation, with_values) for animation in self.list("animations")],
            "extras": self.json.get("extras"),
            "extensions": without(self.json.get("extensions", {}), "KHR_lights_punctual"),
        }


class Exact(dict):
    """An object to which a conversion may add no member."""


def losses(before, after, where=""):
    """What `after` lacks or has changed. It may have more members, such as names and made normals."""
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before:
            yield from losses(before[key], after[key], f"{where}/{key}") if key in after else [f"{where}/{key} is lost"]
        yield from (f"{where}/{key} is new" for key in after if isinstance(before, Exact) and key not in before)
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        for i, pair in enumerate(zip(before, after)):
            yield from losses(*pair, f"{where}/{i}")
    elif {type(before), type(after)} <= {int, float}:
        if not math.isclose(before, after, rel_tol=1e-4, abs_tol=2e-4):
            yield f"{where} was {before} and is {after}"
    elif before != after:
        yield f"{where} was {before!r:.80} and is {after!r:.80}"

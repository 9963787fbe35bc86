"""Binary glTF from patches: a node and a mesh for each object, and a primitive for each material."""

import json
import struct
from typing import Any, Iterable

import numpy as np
from numpy.typing import NDArray

from .surfaces import Array, Patch, Point, unit

Json = dict[str, Any]

FLOAT, UNSIGNED_SHORT = 5126, 5123
VERTICES, INDICES = 34962, 34963
LIGHTS = "KHR_lights_punctual"


def triangles(patch: Patch) -> NDArray[np.int64]:
    """Two for each cell of the grid, without those that collapse on the axis."""
    rows, columns = patch.positions.shape[:2]
    grid = np.arange(rows * columns, dtype=np.int64).reshape(rows, columns)
    a, b, c, d = grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:], grid[1:, :-1]
    indices = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    points = patch.positions.reshape(-1, 3)[indices]
    areas = np.linalg.norm(np.cross(points[:, 1] - points[:, 0], points[:, 2] - points[:, 0]), axis=1)
    result: NDArray[np.int64] = indices[areas > 1e-12]
    return result


def tangents(patch: Patch) -> Array:
    """Along the rows. A row that is a single point takes the others' direction."""
    along = np.gradient(patch.positions, axis=1, edge_order=2)
    along = along + 1e-6 * along.mean(axis=0)
    along = unit(along - patch.normals * np.sum(along * patch.normals, axis=-1, keepdims=True))
    return np.concatenate([along, np.ones_like(along[..., :1])], axis=-1)


def joined(grids: Iterable[Array]) -> Array:
    """Rounded, so that the last bits of a maths library don't change the file."""
    result: Array = np.round(np.concatenate([grid.reshape(-1, grid.shape[-1]) for grid in grids]), 6) + 0.0
    return result


class GltfWriter:
    """A material's maps are given as {"index": "name"}, for the PNG file of that name in `images`."""

    def __init__(self, materials: dict[str, Json], images: dict[str, bytes]) -> None:
        self.materials, self.images = materials, images
        self.file: Json = {"asset": {"version": "2.0", "generator": "samples/generator"}}
        self.buffer = bytearray()
        self.lights: list[Json] = []
        self.material_indices: dict[str, int] = {}

    def begin_object(self, name: str) -> None:
        mesh = self._append("meshes", {"name": name, "primitives": []})
        self._append("nodes", {"name": name, "mesh": mesh})

    def add(self, material: str, patches: Iterable[Patch]) -> None:
        grids = list(patches)
        description = self.materials[material]
        attributes = {"POSITION": joined(p.positions for p in grids), "NORMAL": joined(p.normals for p in grids)}
        is_anisotropic = "KHR_materials_anisotropy" in description.get("extensions", {})
        if is_anisotropic:
            attributes["TANGENT"] = joined(tangents(p) for p in grids)
        if is_anisotropic or "baseColorTexture" in description["pbrMetallicRoughness"]:
            attributes["TEXCOORD_0"] = joined(np.array([0, 1]) + np.array([1, -1]) * p.uvs for p in grids)
        starts = np.cumsum([0] + [p.positions.size // 3 for p in grids])
        indices = np.concatenate([triangles(p) + start for p, start in zip(grids, starts)])
        self.file["meshes"][-1]["primitives"].append({
            "attributes": {name: self._accessor(rows, VERTICES) for name, rows in attributes.items()},
            "indices": self._accessor(indices.reshape(-1, 1), INDICES),
            "material": self._material(material),
        })

    def move_object(self, name: str, pivot: Array, place: Array, scale: float = 1) -> int:
        """Gives an object a parent at `place`, where its point `pivot` goes. Returns the parent."""
        child = [node["name"] for node in self.file["nodes"]].index(name)
        self.file["nodes"][child]["translation"] = (0 - pivot).tolist()
        parent = {"name": f"{name}_place", "children": [child], "translation": np.round(place, 4).tolist()}
        return self._append("nodes", {**parent, "scale": [scale] * 3})

    def add_spin(self, name: str, node: int, seconds: float) -> None:
        """A clip that turns a node once around y."""
        shares = np.linspace(0, 1, 5)[:, None]
        turns = np.hstack([0 * shares, np.sin(np.pi * shares), 0 * shares, np.cos(np.pi * shares)])
        sampler = {"input": self._accessor(seconds * shares), "output": self._accessor(joined([turns]))}
        channel = {"sampler": 0, "target": {"node": node, "path": "rotation"}}
        self._append("animations", {"name": name, "samplers": [sampler], "channels": [channel]})

    def add_sun(self, name: str, toward: Point, height: float, colour: Iterable[float], lux: float) -> None:
        """It shines from the direction whose (x, z) is `toward`, and whose y is `height`."""
        x, y, z = unit(np.array([toward[0], height, toward[1]]))
        rotation = np.round(unit(np.array([-y, x, 0, 1 + z])), 6).tolist()  # the shortest turn from +z
        self.lights.append({"name": name, "type": "directional", "color": list(colour), "intensity": lux})
        self._append("nodes", {"name": name, "rotation": rotation,
                               "extensions": {LIGHTS: {"light": len(self.lights) - 1}}})

    def glb(self) -> bytes:
        nodes = self.file["nodes"]
        children = {child for node in nodes for child in node.get("children", [])}
        text = json.dumps({
            **self.file,
            "extensionsUsed": sorted({name for item in self.file["materials"] + nodes
                                      for name in item.get("extensions", {})}),
            "extensions": {LIGHTS: {"lights": self.lights}},
            "buffers": [{"byteLength": len(self.buffer)}],
            "scenes": [{"nodes": [i for i in range(len(nodes)) if i not in children]}],
            "scene": 0,
        }, separators=(",", ":")).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.buffer), b"BIN") + self.buffer
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def _append(self, kind: str, item: Json) -> int:
        """Adds the item to one of the file's lists, and returns its index."""
        items: list[Json] = self.file.setdefault(kind, [])
        items.append(item)
        return len(items) - 1

    def _material(self, name: str) -> int:
        if name not in self.material_indices:
            description = self._with_textures(self.materials[name])
            self.material_indices[name] = self._append("materials", {"name": name, **description})
        return self.material_indices[name]

    def _with_textures(self, value: Json) -> Json:
        if isinstance(value.get("index"), str):
            view = self._view(self.images[value["index"]])
            image = self._append("images", {"name": value["index"], "mimeType": "image/png", "bufferView": view})
            return {**value, "index": self._append("textures", {"source": image})}
        return {key: self._with_textures(item) if isinstance(item, dict) else item for key, item in value.items()}

    def _view(self, content: bytes, target: int | None = None) -> int:
        view = {"buffer": 0, "byteOffset": len(self.buffer), "byteLength": len(content)}
        self.buffer += content + bytes(-len(content) % 4)
        return self._append("bufferViews", {**view, "target": target} if target else view)

    def _accessor(self, rows: NDArray[Any], target: int | None = None) -> int:
        stored = rows.astype("<u2" if target == INDICES else "<f4")
        width = stored.shape[1]
        return self._append("accessors", {
            "bufferView": self._view(stored.tobytes(), target),
            "componentType": UNSIGNED_SHORT if target == INDICES else FLOAT,
            "count": len(stored),
            "type": f"VEC{width}" if width > 1 else "SCALAR",
            "min": stored.min(axis=0).tolist(),
            "max": stored.max(axis=0).tolist(),
        })

"""Runs in OpenUSD's Python and writes the model that the file's name asks for, the same every time.

terrain.usda, .usdc, .glb   a million triangles, with a position, a normal and a uv for each vertex
town.usda, .usdc            4,000 prims that reference 20 assets, half of them as instances
"""

from __future__ import annotations

import json
import random
import struct
import sys
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pxr import Sdf, Usd, UsdGeom, Vt

TERRAIN_QUADS = 1000, 500
ASSET_COUNT, PARTS_OF_ASSET, BLOCK_COUNT, PRIMS_OF_BLOCK = 20, 3, 40, 100


class Surface(NamedTuple):
    positions: NDArray[Any]
    normals: NDArray[Any]
    uvs: NDArray[Any]
    indices: NDArray[Any]


def hills(width: int, depth: int, seed: int) -> Surface:
    """Its coordinates are irregular, so that they take all of a float's digits in text."""
    rng = np.random.RandomState(seed)
    columns, rows = np.meshgrid(np.arange(width + 1), np.arange(depth + 1))
    x, z = ((steps + rng.uniform(-0.3, 0.3, steps.shape)).ravel() / 10 for steps in (columns, rows))
    positions = np.stack([x, np.sin(x) * np.cos(z), z], 1)
    normals = np.stack([-np.cos(x) * np.cos(z), np.ones_like(x), np.sin(x) * np.sin(z)], 1)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    uvs = np.stack([x * 10 / width, z * 10 / depth], 1)
    firsts = (rows * (width + 1) + columns)[:-1, :-1].reshape(-1, 1)
    indices = firsts + np.array([0, width + 1, 1, 1, width + 1, width + 2])
    return Surface(positions.astype("<f4"), normals.astype("<f4"), uvs.astype("<f4"), indices.ravel().astype("<i4"))


def add_mesh(stage: Any, path: str, surface: Surface) -> Any:
    mesh = UsdGeom.Mesh.Define(stage, path)
    mesh.CreateSubdivisionSchemeAttr("none")
    mesh.CreateFaceVertexCountsAttr(Vt.IntArray.FromNumpy(np.full(len(surface.indices) // 3, 3, "<i4")))
    mesh.CreateFaceVertexIndicesAttr(Vt.IntArray.FromNumpy(surface.indices))
    mesh.CreatePointsAttr(Vt.Vec3fArray.FromNumpy(surface.positions))
    mesh.CreateNormalsAttr(Vt.Vec3fArray.FromNumpy(surface.normals))
    mesh.CreateExtentAttr(mesh.ComputeExtent(mesh.GetPointsAttr().Get()))
    uvs = UsdGeom.PrimvarsAPI(mesh).CreatePrimvar("st", Sdf.ValueTypeNames.TexCoord2fArray, "vertex")
    uvs.Set(Vt.Vec2fArray.FromNumpy(surface.uvs))
    return mesh


def new_stage(file: Path) -> Any:
    stage = Usd.Stage.CreateNew(str(file))
    UsdGeom.SetStageUpAxis(stage, "Y")
    UsdGeom.SetStageMetersPerUnit(stage, 1)
    stage.SetDefaultPrim(UsdGeom.Xform.Define(stage, "/Root").GetPrim())
    return stage


def write_glb(file: Path, surface: Surface) -> None:
    uvs = (surface.uvs * (1, -1) + (0, 1)).astype("<f4")
    arrays = [surface.positions, surface.normals, uvs, surface.indices]
    starts = np.cumsum([0, *(array.nbytes for array in arrays)]).tolist()
    kinds = ("VEC3", 5126), ("VEC3", 5126), ("VEC2", 5126), ("SCALAR", 5125)
    accessors = [{"bufferView": view, "type": kind, "componentType": component, "count": len(arrays[view])}
                 for view, (kind, component) in enumerate(kinds)]
    accessors[0].update(min=surface.positions.min(0).tolist(), max=surface.positions.max(0).tolist())
    views = [{"buffer": 0, "byteOffset": at, "byteLength": array.nbytes} for at, array in zip(starts, arrays)]
    text = json.dumps({
        "asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3}]}],
        "accessors": accessors,
        "bufferViews": views,
        "buffers": [{"byteLength": starts[-1]}],
    }).encode()
    text += b" " * (-len(text) % 4)
    header = struct.pack("<4s3I4s", b"glTF", 2, 28 + len(text) + starts[-1], len(text), b"JSON")
    binary = struct.pack("<I4s", starts[-1], b"BIN") + b"".join(array.tobytes() for array in arrays)
    file.write_bytes(header + text + binary)


def write_terrain(file: Path) -> None:
    surface = hills(*TERRAIN_QUADS, seed=1)
    if file.suffix == ".glb":
        write_glb(file, surface)
        return
    stage = new_stage(file)
    add_mesh(stage, "/Root/Terrain", surface)
    stage.Save()


def write_asset(file: Path, seed: int) -> None:
    stage = new_stage(file)
    for part in range(PARTS_OF_ASSET):
        mesh = add_mesh(stage, f"/Root/part{part}", hills(8, 5, seed * PARTS_OF_ASSET + part))
        mesh.AddTranslateOp().Set((0, part, 0))
    stage.Save()


def write_town(file: Path) -> None:
    rng = random.Random(2)
    assets = [file.with_stem(f"{file.stem}-asset{number}") for number in range(ASSET_COUNT)]
    for number, asset in enumerate(assets):
        write_asset(asset, number)
    stage = new_stage(file)
    for block in range(BLOCK_COUNT):
        UsdGeom.Xform.Define(stage, f"/Root/block{block}").AddTranslateOp().Set((block * 50, 0, 0))
        for number in range(PRIMS_OF_BLOCK):
            house = UsdGeom.Xform.Define(stage, f"/Root/block{block}/house{number}")
            house.AddTranslateOp().Set((rng.uniform(0, 40), 0, rng.uniform(0, 40)))
            house.AddRotateYOp().Set(rng.uniform(0, 360))
            house.GetPrim().GetReferences().AddReference(f"./{rng.choice(assets).name}")
            if number % 2:
                house.GetPrim().SetInstanceable(True)
    stage.Save()


if __name__ == "__main__":
    output = Path(sys.argv[1])
    {"terrain": write_terrain, "town": write_town}[output.stem](output)

"""Times OpenUSD as it opens a stage and reads its meshes' arrays and transforms. See sample.h for the output.

It neither triangulates nor welds. Instances share one reading of their prototype's arrays.
"""

from __future__ import annotations

import json
import sys
import time
from pathlib import Path
from typing import Any

from pxr import Usd, UsdGeom

ARRAYS = ("faceVertexCounts", "faceVertexIndices", "points", "normals", "primvars:st", "primvars:st:indices")


def peak_resident_bytes() -> int:
    lines = Path("/proc/self/status").read_text().splitlines()
    return 1024 * next(int(line.split()[1]) for line in lines if line.startswith("VmHWM:"))


def read_meshes(stage: Any) -> list[tuple[Any, dict[str, Any]]]:
    transforms = UsdGeom.XformCache()
    arrays: dict[Any, dict[str, Any]] = {}
    meshes = []
    for prim in stage.Traverse(Usd.TraverseInstanceProxies()):
        if prim.GetTypeName() == "Mesh":
            source = prim.GetPrimInPrototype() if prim.IsInstanceProxy() else prim
            if source not in arrays:
                arrays[source] = {name: source.GetAttribute(name).Get() for name in ARRAYS}
            meshes.append((transforms.GetLocalToWorldTransform(prim), arrays[source]))
    return meshes


def main() -> None:
    # The schemas load on first use, which is part of starting up.
    empty = Usd.Stage.CreateInMemory()
    UsdGeom.Mesh.Define(empty, "/Mesh")
    start_bytes, started = peak_resident_bytes(), time.perf_counter()
    stage = Usd.Stage.Open(sys.argv[1])
    meshes = read_meshes(stage)
    seconds = time.perf_counter() - started
    triangles = sum(len(arrays["faceVertexIndices"]) - 2 * len(arrays["faceVertexCounts"]) for _, arrays in meshes)
    memory = {"start_bytes": start_bytes, "peak_bytes": peak_resident_bytes(), "output_bytes": 0}
    print(json.dumps({"seconds": seconds, "triangles": triangles, **memory}))


main()

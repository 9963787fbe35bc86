"""Coloured points on a mesh's surface."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._core.arguments import as_whole, refuse
from ._core.memory import Floats
from .colors import base_colors, to_srgb
from .errors import Error

if TYPE_CHECKING:
    from .triangle_mesh import TriangleMesh


@dataclass(frozen=True, eq=False)
class Samples:
    points: NDArray[np.floating[Any]]  # (N, 3)
    normals: Floats  # (N, 3)
    colors: Floats  # (N, 3): sRGB from 0 to 1, with no lighting
    opacities: Floats  # (N,): 0 in the holes of a cut-out
    faces: NDArray[np.intp]  # (N,): which one each lies on
    barycentric: Floats  # (N, 3): the weights of that face's corners


def normalized(vectors: NDArray[Any]) -> Floats:
    """Zero stays zero."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    units: Floats = (vectors / np.where(lengths > 0, lengths, 1)).astype(np.float32)
    return units


def _area_vectors(mesh: TriangleMesh) -> NDArray[np.float64]:
    """Along each face's normal, and twice as long as its area."""
    first, second, third = (mesh.vertices.take(column, axis=0).astype(np.float64) for column in mesh.faces.T)
    vectors: NDArray[np.float64] = np.cross(second - first, third - first)
    return vectors


def sample(mesh: TriangleMesh, count: int, seed: int | np.random.Generator | None) -> Samples:
    count = as_whole("count", count)
    try:
        random = np.random.default_rng(seed)
    except (TypeError, ValueError):
        refuse("seed", "a whole number from 0, or a NumPy Generator", seed)
    sides = _area_vectors(mesh)
    ends = np.cumsum(np.linalg.norm(sides, axis=1))
    if not (len(ends) > 0 and ends[-1] > 0):
        raise Error("the mesh has no area to sample; a point cloud's points are its vertices", "empty")
    faces = np.searchsorted(ends / ends[-1], random.random(count), side="right")

    # Two random cuts divide the length 1 into three weights, which fall evenly over a triangle.
    weights = np.diff(np.sort(random.random((count, 2)), axis=1), axis=1, prepend=0, append=1)

    def blend(values: NDArray[Any], corners: NDArray[Any]) -> Any:
        return np.einsum("nc,nck->nk", weights, values[corners[faces]]).astype(values.dtype)

    @lru_cache(maxsize=None)
    def attribute(semantic: str, set: int) -> Floats | None:
        values = mesh._drawn_values(semantic, set)
        return None if values is None else blend(values, mesh._corners)

    colors = base_colors(mesh.materials, mesh.face_materials[faces], attribute)
    normals = attribute("normal", 0)
    return Samples(
        points=blend(mesh.vertices, mesh.faces),
        normals=normalized(sides[faces]) if normals is None else normalized(normals),
        colors=to_srgb(colors[:, :3]),
        opacities=np.clip(colors[:, 3], 0, 1),
        faces=faces,
        barycentric=weights.astype(np.float32),
    )

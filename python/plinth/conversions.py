"""A TriangleMesh as trimesh's and Open3D's meshes. Both libraries put v = 0 at the bottom of an image."""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING, Any, Iterator

import numpy as np
from numpy.typing import NDArray

from . import atlas
from ._core.memory import Doubles, Floats, Integers
from .colors import base_colors, group_by_material, main_map, to_bytes, to_srgb_and_alpha
from .errors import Error
from .materials import Material

if TYPE_CHECKING:
    from .triangle_mesh import TriangleMesh


def _import(module: str, package: str) -> Any:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise Error(f"this conversion needs {package}, which can't be imported: {error}", "argument") from error


def _used_materials(mesh: TriangleMesh) -> list[Material]:
    return [mesh.materials[index] for index in np.unique(mesh.face_materials)]


def _is_textured(mesh: TriangleMesh) -> bool:
    return any(map(main_map, _used_materials(mesh)))


def _bake_tiles(mesh: TriangleMesh, may_repeat: bool) -> Iterator[tuple[NDArray[np.intp], atlas.Tile]]:
    """For each material in use: its faces, and a tile that has a uv for each of their corners."""
    groups = list(group_by_material(mesh.face_materials))
    for index, faces in groups:
        material, corners = mesh.materials[index], mesh._corners[faces].ravel()
        texture = main_map(material)
        uvs = mesh._drawn_values("uv", texture.uv_set) if texture else None
        own = np.zeros((len(corners), 2), np.float32) if uvs is None else uvs[corners]
        yield faces, atlas.bake_tile(material, own, may_repeat, len(groups))


def _flipped(uvs: Doubles) -> Doubles:
    return np.stack([uvs[..., 0], 1 - uvs[..., 1]], axis=-1)


def _painted_vertices(mesh: TriangleMesh) -> Floats:
    """sRGB and alpha for each vertex, from its colour and from its materials and their maps."""
    materials = np.zeros(len(mesh._owners), np.int32)
    materials[mesh._corners] = mesh.corner_materials
    return to_srgb_and_alpha(mesh._means(base_colors(mesh.materials, materials, mesh._drawn_values), 1))


def _split_seams(mesh: TriangleMesh, uvs: Doubles) -> tuple[Integers, Integers, Doubles]:
    """Gives each vertex one uv. Returns new faces, the vertex that each new one copies, and their uvs."""
    corners, uvs = mesh.faces.ravel(), uvs.reshape(-1, 2)
    own = np.zeros((len(mesh.vertices), 2))
    own[corners] = uvs
    differs = np.flatnonzero((own[corners] != uvs).any(axis=1))
    copies, numbers = np.unique(np.column_stack([corners[differs], uvs[differs]]), axis=0, return_inverse=True)
    faces = corners.copy()
    faces[differs] = len(own) + numbers.ravel()
    originals = np.concatenate([np.arange(len(own)), copies[:, 0]]).astype(np.int32)
    return faces.reshape(-1, 3), originals, np.concatenate([own, copies[:, 1:]])


def _textured_trimesh(trimesh: Any, mesh: TriangleMesh) -> Any:
    materials = _used_materials(mesh)
    groups, tiles = zip(*_bake_tiles(mesh, may_repeat=len(materials) == 1))
    pixels, packed = atlas.pack(list(tiles))
    uvs = np.empty((len(mesh.faces), 3, 2))
    for group, own in zip(groups, packed):
        uvs[group] = _flipped(own).reshape(-1, 3, 2)
    faces, originals, vertex_uvs = _split_seams(mesh, uvs)
    modes = {material.alpha_mode for material in materials}
    commonest = mesh.materials[int(np.bincount(mesh.face_materials).argmax())]
    material = trimesh.visual.material.PBRMaterial(
        name=commonest.name,
        baseColorTexture=_import("PIL.Image", "Pillow").fromarray(pixels),
        metallicFactor=0 if commonest.texture("metallic") else commonest.metallic,
        roughnessFactor=commonest.roughness,
        alphaMode="BLEND" if "blend" in modes else "MASK" if "mask" in modes else "OPAQUE",
        doubleSided=any(material.double_sided for material in materials),
    )
    visual = trimesh.visual.TextureVisuals(uv=vertex_uvs, material=material)
    if mesh.vertex_colors is not None:
        visual.vertex_attributes["color"] = to_bytes(mesh.vertex_colors[originals])
    normals = None if mesh.vertex_normals is None else mesh.vertex_normals[originals]
    return trimesh.Trimesh(mesh.vertices[originals], faces, vertex_normals=normals, visual=visual, process=False)


def to_trimesh(mesh: TriangleMesh, textures: bool) -> Any:
    trimesh = _import("trimesh", "trimesh")
    if len(mesh.faces) == 0:
        tints = mesh.vertex_colors
        return trimesh.PointCloud(mesh.vertices.copy(), None if tints is None else to_bytes(to_srgb_and_alpha(tints)))
    is_textured = _is_textured(mesh)
    if textures and is_textured:
        return _textured_trimesh(trimesh, mesh)
    if is_textured or mesh.vertex_colors is not None:
        colors = {"vertex_colors": to_bytes(_painted_vertices(mesh))}
    else:
        plain = base_colors(mesh.materials, np.arange(len(mesh.materials), dtype=np.int32), lambda *_: None)
        colors = {"face_colors": to_bytes(to_srgb_and_alpha(plain))[mesh.face_materials]}
    vertices = mesh.vertices.astype(np.float64)
    normals = None if mesh.vertex_normals is None else mesh.vertex_normals.copy()
    return trimesh.Trimesh(vertices, mesh.faces, vertex_normals=normals, process=False, **colors)


def to_open3d(mesh: TriangleMesh) -> Any:
    open3d = _import("open3d", "Open3D")
    geometry, utility = open3d.geometry, open3d.utility

    def vectors(values: NDArray[Any] | None) -> Any:
        return utility.Vector3dVector(np.empty((0, 3)) if values is None else values[:, :3].astype(np.float64))

    if len(mesh.faces) == 0:
        cloud = geometry.PointCloud(vectors(mesh.vertices))
        cloud.normals = vectors(mesh.vertex_normals)
        cloud.colors = vectors(None if mesh.vertex_colors is None else to_srgb_and_alpha(mesh.vertex_colors))
        return cloud
    made = geometry.TriangleMesh(vectors(mesh.vertices), utility.Vector3iVector(mesh.faces))
    made.vertex_normals = vectors(mesh.vertex_normals)
    if not _is_textured(mesh):
        made.vertex_colors = vectors(_painted_vertices(mesh))
        made.triangle_uvs = utility.Vector2dVector(
            np.empty((0, 2)) if mesh.uvs is None else _flipped(mesh.uvs.reshape(-1, 2).astype(np.float64))
        )
        return made
    uvs, numbers, images = np.empty((len(mesh.faces), 3, 2)), np.empty(len(mesh.faces), np.int32), []
    for number, (faces, tile) in enumerate(_bake_tiles(mesh, may_repeat=True)):
        uvs[faces], numbers[faces] = _flipped(tile.uvs).reshape(-1, 3, 2), number
        images.append(geometry.Image(np.ascontiguousarray(tile.pixels[::-1, :, :3])))
    made.triangle_uvs = utility.Vector2dVector(uvs.reshape(-1, 2))
    made.triangle_material_ids, made.textures = utility.IntVector(numbers), images
    made.vertex_colors = vectors(None if mesh.vertex_colors is None else to_srgb_and_alpha(mesh.vertex_colors))
    return made

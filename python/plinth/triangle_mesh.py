"""A whole model as one mesh, with the file's own vertices."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any, Callable

import numpy as np
from numpy.typing import NDArray

from . import conversions, sampling
from ._core.arguments import Struct, as_text, call
from ._core.fields import FlatMeshFields, LoadOptions, MeshOptions
from ._core.library import native
from ._core.memory import Floats, Integers, Memory, address_of
from .buffers import SEMANTICS, WIDTHS
from .errors import ArgumentError, Warning
from .loading import Source, load_scene
from .materials import Material
from .pose import Pose

if TYPE_CHECKING:
    from typing_extensions import Unpack

_DERIVED = ("normals", "uvs", "colors", "vertex_normals", "vertex_colors")


def _read_only(array: NDArray[Any]) -> NDArray[Any]:
    array.setflags(write=False)
    return array


def load_mesh(
    path: Source, *, animation: str | int | None = None, time: float | None = None, **options: Unpack[MeshOptions]
) -> TriangleMesh:
    """Loads all that a model shows as one mesh in world space: at rest, or `time` seconds into an animation.

    It takes what `load` does, but for the options that would renumber vertices or faces. Bytes find their
    other files in `root`.
    """
    given: dict[str, Any] = {"tangents": "keep", **options}
    for name in given.keys() & LoadOptions.__annotations__.keys() - MeshOptions.__annotations__.keys():
        if given[name] is not None and given[name] is not False:
            raise ArgumentError(f"load_mesh keeps the file's vertices and faces, so {name} is only for plinth.load")
    pose = load_scene(path, given, in_file_order=True).pose(animation, time)
    limit = Struct("options", {"memory_limit": given.get("memory_limit")}).get("memory_limit")
    address = call(native.plinth_python_plan_mesh, pose._address, as_text("path", pose.scene._file), limit)
    return TriangleMesh(FlatMeshFields(Memory(address, native.plinth_python_free_mesh, needs=pose), address), pose)


class TriangleMesh:
    """What `load_mesh` returns. You may move its vertices. Arrays per corner are read-only, and made on first use.

    vertices   (V, 3) float32: the file's positions in the file's order, used or not. They are float64 for a model so
               far from zero that float32 would blur it.
    faces      (F, 3) int32: triangles in the file's order, with each polygon's side by side.
    materials  The scene's, which `face_materials` indexes.
    """

    def __init__(self, plan: FlatMeshFields, pose: Pose) -> None:
        if not isinstance(plan, FlatMeshFields):
            raise ArgumentError("a TriangleMesh comes from plinth.load_mesh")
        self._plan: FlatMeshFields | None = plan
        self._drawn: dict[tuple[str, int], Floats | None] = {}
        scene = pose.scene
        vertices = np.empty((plan.vertex_count, 3), np.float32)
        room = np.empty((plan.most_deformed, 3), np.float32)
        native.plinth_python_write_vertices(plan._address, address_of(room), address_of(vertices))
        self.vertices: NDArray[np.floating[Any]] = vertices + scene.origin if scene.origin.any() else vertices
        self.faces = self._integers(native.plinth_python_write_faces, (plan.face_count, 3), False)
        self.materials: tuple[Material, ...] = scene.materials
        self.warnings: tuple[Warning, ...] = scene.warnings
        self._vertex_count = len(vertices)

    @cached_property
    def normals(self) -> Floats | None:
        """(F, 3, 3): the file's, or else made by plinth. None only with `normals="keep"`, or with no faces."""
        return self._per_corner("normal")

    @cached_property
    def uvs(self) -> Floats | None:
        """(F, 3, 2), with (0, 0) at an image's top left as in its `pixels`. None if no part has any."""
        return self._per_corner("uv")

    @cached_property
    def colors(self) -> Floats | None:
        """(F, 3, 4): vertex colours, as linear RGBA. None if no part has any."""
        return self._per_corner("color")

    @property
    def face_materials(self) -> Integers:
        """(F,): indices into `materials`."""
        return _read_only(self._face_materials.view())

    @property
    def corner_materials(self) -> Integers:
        """(F, 3): the same for each corner."""
        return np.broadcast_to(self.face_materials[:, None], (len(self.face_materials), 3))

    @cached_property
    def vertex_normals(self) -> Floats | None:
        """(V, 3): the mean of a vertex's normals, also in a point cloud. Zero for one that nothing uses."""
        means = self._per_vertex("normal", 0)
        return None if means is None else _read_only(sampling.normalized(means))

    @cached_property
    def vertex_colors(self) -> Floats | None:
        """(V, 4): the mean of a vertex's colours, also in a point cloud. White for one that nothing uses."""
        return self._per_vertex("color", 1)

    def sample(self, count: int, seed: int | np.random.Generator | None = None) -> sampling.Samples:
        """Points spread evenly over the surface, at random, with its normals and its textures' colours."""
        return sampling.sample(self._checked(), count, seed)

    def to_trimesh(self, textures: bool = True) -> Any:
        """A trimesh.Trimesh, or with no faces a trimesh.PointCloud.

        trimesh has one uv for each vertex, so a textured mesh gets copies of its seams' vertices, after the file's own.
        Without `textures` there are none, and the maps become vertex colours.
        """
        return conversions.to_trimesh(self._checked(), textures)

    def to_open3d(self) -> Any:
        """An open3d.geometry.TriangleMesh with the same vertices and faces, or with no faces a PointCloud."""
        return conversions.to_open3d(self._checked())

    def __setattr__(self, name: str, value: object) -> None:
        if name in _DERIVED:
            raise AttributeError(f"{name} comes from the file, and can't be set; change a copy")
        super().__setattr__(name, value)

    def __repr__(self) -> str:
        return f"<plinth.TriangleMesh vertices={len(self.vertices)} faces={len(self.faces)}>"

    def __getstate__(self) -> dict[str, Any]:
        """A pickle has all that the other arrays are made from, and so needs no scene."""
        uv_sets = {texture.uv_set for material in self.materials for texture in material.textures}
        for semantic, index in (("normal", 0), ("color", 0), *(("uv", index) for index in {0, *uv_sets})):
            self._drawn_values(semantic, index)
        made = {name: getattr(self, name) for name in ("_corners", "_owners", "_face_materials")}
        return {**{name: x for name, x in vars(self).items() if name not in _DERIVED}, **made, "_plan": None}

    # The scene splits a position wherever its normals or uvs differ. Those vertices are the drawn ones.

    @cached_property
    def _corners(self) -> Integers:
        """(F, 3): each corner's drawn vertex."""
        return self._integers(native.plinth_python_write_faces, (self._planned().face_count, 3), True)

    @cached_property
    def _face_materials(self) -> Integers:
        return self._integers(native.plinth_python_write_materials, (self._planned().face_count,))

    @cached_property
    def _owners(self) -> Integers:
        """For each drawn vertex, its place in `vertices`."""
        return self._integers(native.plinth_python_write_owners, (self._planned().drawn_count,))

    def _drawn_values(self, semantic: str, set: int = 0) -> Floats | None:
        if (semantic, set) not in self._drawn:
            plan, width = self._planned(), WIDTHS.get(semantic, 4)
            out = np.empty((plan.drawn_count, width), np.float32)
            number = SEMANTICS.index(semantic)
            found = native.plinth_python_write_attribute(plan._address, number, set, width, address_of(out))
            self._drawn[semantic, set] = out if found else None
        return self._drawn[semantic, set]

    def _checked(self) -> TriangleMesh:
        """What is per corner goes by the faces as they were loaded."""
        is_whole = np.shape(self.vertices) == (self._vertex_count, 3) and isinstance(self.vertices, np.ndarray)
        if not (is_whole and np.array_equal(self.faces, self._owners[self._corners])):
            raise ArgumentError("the mesh's faces or its number of vertices were changed, so its corners no longer fit")
        return self

    def _planned(self) -> FlatMeshFields:
        assert self._plan, "a pickle holds all that comes from the plan"
        return self._plan

    def _integers(self, write: Callable[..., object], shape: tuple[int, ...], *arguments: object) -> Integers:
        out = np.empty(shape, np.int32)
        write(self._planned()._address, *arguments, address_of(out))
        return out

    def _per_corner(self, semantic: str) -> Floats | None:
        values = self._drawn_values(semantic)
        return None if values is None else _read_only(values.take(self._corners, axis=0))

    def _per_vertex(self, semantic: str, unused: float) -> Floats | None:
        values = self._drawn_values(semantic)
        return None if values is None else _read_only(self._means(values, unused))

    def _means(self, drawn: Floats, unused: float) -> Floats:
        """From a value for each drawn vertex to one for each vertex."""
        counts = np.bincount(self._owners, minlength=self._vertex_count)
        sums = np.stack([np.bincount(self._owners, column, len(counts)) for column in drawn.T], axis=1)
        means: Floats = (sums / np.maximum(counts, 1)[:, None]).astype(np.float32)
        means[counts == 0] = unused
        return means

"""A scene's geometry as the GPU takes it, in arrays that copy nothing."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ._core import fields
from ._core.arguments import as_choice, as_whole
from ._core.library import native
from ._core.memory import Bytes, Floats, address_of
from ._core.records import read_list, record_at
from ._core.schema import TYPES

if TYPE_CHECKING:
    from .materials import Material
    from .pose import Pose

SEMANTICS = TYPES["attribute"].fields["semantic"].details
WIDTHS = {"position": 3, "normal": 3, "uv": 2}  # the others have four floats

_COMPONENTS = {
    "float32": "f4",
    "float16": "f2",
    "snorm8": "i1",
    "unorm8": "u1",
    "snorm16": "i2",
    "unorm16": "u2",
    "uint8": "u1",
    "uint16": "u2",
}


def view_customs(customs: tuple[fields.CustomAttributeFields, ...], count: int) -> dict[str, Floats]:
    return {x.name: x._memory.view(x._values, np.float32, count, x.width) for x in customs if x._values}


class Attribute(fields.AttributeFields):
    """One member of a vertex."""

    @property
    def name(self) -> str:
        """In `Buffers.vertices`: its semantic, with its set's number from the second on, as in "uv" and "uv1"."""
        return f"{self.semantic}{self.set or ''}"

    @property
    def dtype(self) -> np.dtype[Any]:
        """Components of 10 bits share one uint32."""
        component = _COMPONENTS.get(self.type)
        return np.dtype((component, (self.component_count,))) if component else np.dtype(np.uint32)


class Buffers(fields.BuffersFields):
    """The vertex and index buffers that all meshes of one vertex layout share."""

    @cached_property
    def streams(self) -> tuple[NDArray[np.void], ...]:
        """Each vertex buffer, as a structured array with a field for each of its attributes."""
        return tuple(self._view_stream(index, stream) for index, stream in enumerate(self._streams))

    @property
    def vertices(self) -> NDArray[np.void]:
        """The first stream, which by default is the only one: `vertices["position"]`, `vertices["uv"]` and so on."""
        return self.streams[0]

    @cached_property
    def indices(self) -> NDArray[np.unsignedinteger[Any]] | None:
        """They count from each part's `base_vertex`. None if the options asked for none."""
        return self._memory.view(self._indices, f"u{self.index_size}", self.index_count) if self.index_size else None

    def attribute(self, semantic: str, set: int = 0) -> NDArray[Any] | None:
        """A row for each vertex, or None if they lack it."""
        wanted = SEMANTICS[as_choice("semantic", semantic, SEMANTICS)], set
        return next((self.streams[x.stream][x.name] for x in self.attributes if (x.semantic, x.set) == wanted), None)

    def _view_stream(self, index: int, stream: fields.StreamFields) -> NDArray[np.void]:
        own = [attribute for attribute in self.attributes if attribute.stream == index]
        members = {
            "names": [x.name for x in own],
            "formats": [x.dtype for x in own],
            "offsets": [x.offset for x in own],
        }
        layout: Any = {**members, "itemsize": stream.stride}
        return self._memory.view(stream._vertices, np.dtype(layout), self.vertex_count)


class Deltas(fields.DeltasFields):
    """What a morph target adds to one attribute of a part's vertices, at weight 1."""

    @property
    def values(self) -> Floats:
        return self._memory.view(self._values, np.float32, self.count, self.width)

    @property
    def vertices(self) -> NDArray[np.uint32] | None:
        """Which of the part's vertices they move. None if there is a delta for each."""
        return self._memory.view(self._vertices, np.uint32, self.count) if self._vertices else None


class Morph(fields.MorphFields):
    """One morph target of one part."""


class Lod(fields.LodFields):
    """A coarser version of a part: another range of its index buffer."""


class Part(fields.PartFields):
    """The primitives of a mesh that have one material and topology. Its arrays are in mesh space."""

    def attribute(self, semantic: str, set: int = 0) -> NDArray[Any] | None:
        """A row for each of its vertices, or None if they lack it."""
        values = self.buffers.attribute(semantic, set)
        return None if values is None else values[self.first_vertex : self.first_vertex + self.vertex_count]

    @property
    def positions(self) -> NDArray[Any]:
        positions = self.attribute("position")
        assert positions is not None
        return positions

    @property
    def normals(self) -> NDArray[Any] | None:
        return self.attribute("normal")

    @property
    def uvs(self) -> NDArray[Any] | None:
        return self.attribute("uv")

    @property
    def colors(self) -> NDArray[Any] | None:
        return self.attribute("color")

    @property
    def indices(self) -> NDArray[np.unsignedinteger[Any]] | None:
        """Into those arrays, unless they are `absolute_indices`: three for each triangle, or two for each line."""
        indices = self.buffers.indices
        return None if indices is None else indices[self.first_index : self.first_index + self.index_count]

    @property
    def source_indices(self) -> NDArray[np.uint32] | None:
        """With the option of this name: each vertex's number in the file."""
        return self._memory.view(self._source_indices, np.uint32, self.vertex_count) if self._source_indices else None

    @property
    def custom_attributes(self) -> dict[str, Floats]:
        """What the file gives each vertex under names of its own, such as a scan's "confidence"."""
        return view_customs(self._custom_attributes, self.vertex_count)

    @property
    def variant_materials(self) -> tuple[Material | None, ...]:
        """For each of the scene's variants, None where that leaves `default_material`; or empty."""
        scene = record_at(self._memory, "scene", self._memory.address)
        return read_list(self._memory, "material", self._variant_materials, len(scene.variants))

    @property
    def meshlets(self) -> NDArray[np.void]:
        """With the option of this name: a structured array of plinth_meshlet."""
        size, members = TYPES["meshlet"]
        formats = [{"unsigned": "u4", "float": "f4", "floats": "3f4"}[field.kind] for field in members.values()]
        offsets = [field.offset for field in members.values()]
        layout: Any = {"names": list(members), "formats": formats, "offsets": offsets, "itemsize": size}
        return self._memory.view(self._meshlets, np.dtype(layout), self.meshlet_count)

    @property
    def meshlet_vertices(self) -> NDArray[np.uint32]:
        return self._memory.view(self._meshlet_vertices, np.uint32, self.meshlet_vertex_count)

    @property
    def meshlet_triangles(self) -> Bytes:
        return self._memory.view(self._meshlet_triangles, np.uint8, self.meshlet_triangle_count, 3)


class Mesh(fields.MeshFields):
    """Geometry that is stored once, however many nodes place it."""


class Draw(fields.DrawFields):
    """One draw call: a part of a mesh, placed by a node."""

    def deform(self, semantic: str = "position", pose: Pose | None = None, set: int = 0) -> Floats | None:
        """A new array of one attribute in world space: morphed, skinned and placed. None if the part lacks it."""
        from .pose import address_of_pose

        number = as_choice("semantic", semantic, SEMANTICS)
        posed = None if pose is None else address_of_pose(pose, self)
        out = np.empty((self.vertex_count, WIDTHS.get(SEMANTICS[number], 4)), np.float32)
        found = native.plinth_deform(self._address, posed, number, as_whole("set", set), out.shape[1], address_of(out))
        return out if found else None

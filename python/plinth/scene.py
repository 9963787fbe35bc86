"""A loaded scene, and the records of its hierarchy and its animations."""

from __future__ import annotations

from typing import IO, TYPE_CHECKING, Any, Sequence, TypeVar

import numpy as np

from ._core import fields
from ._core.arguments import StrPath
from ._core.memory import Floats
from .buffers import view_customs
from .errors import ArgumentError, Error, Warning

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from .pose import Pose

Named = TypeVar("Named", "Animation", "Camera", "Node", "Skin", "Variant")


class Bounds(fields.BoundsFields):
    """An axis-aligned box."""


class Transform(fields.TransformFields):
    """A point is scaled, rotated by the quaternion (x, y, z, w), scaled by `outer_scale` and translated."""


class Camera(fields.CameraFields):
    """One of the file's cameras, as a node places it. Its `fov` is vertical, in radians."""


class Light(fields.LightFields):
    """One of the file's lights, as a node places it."""


class Variant(fields.VariantFields):
    """A named choice of materials for the whole model."""


class Asset(fields.AssetFields):
    """What a file says about itself."""


class Field(fields.FieldFields):
    """The member of a camera, light, material or texture that a track changes."""


class Skin(fields.SkinFields):
    """The joints that move a mesh."""

    @property
    def mesh_to_joint(self) -> Floats:
        """(joints, 4, 4): the inverse bind matrices."""
        return self._memory.matrices(self._mesh_to_joint, len(self.joints))


class Track(fields.TrackFields):
    """The keys of one property."""

    @property
    def times(self) -> Floats:
        return self._memory.view(self._times, np.float32, self.key_count)

    @property
    def values(self) -> Floats:
        """(keys, width). A cubic track has (keys, 3, width): the slope in, the value and the slope out."""
        per_key = (3, self.width) if self.interpolation == "cubic" else (self.width,)
        return self._memory.view(self._values, np.float32, self.key_count, *per_key)


class Animation(fields.AnimationFields):
    """A clip. `Scene.pose` plays it."""


class Node(fields.NodeFields):
    """A place in the hierarchy."""

    @property
    def mesh_to_node(self) -> Floats:
        """(instances, 4, 4). Most nodes have one, the identity."""
        return self._memory.matrices(self._mesh_to_node, self.instance_count)

    @property
    def morph_weights(self) -> Floats:
        """One for each of its mesh's targets."""
        return self._memory.view(self._morph_weights, np.float32, len(self.mesh.morph_names) if self.mesh else 0)

    @property
    def instance_attributes(self) -> dict[str, Floats]:
        return view_customs(self._instance_attributes, self.instance_count)


class Scene(fields.SceneFields):
    """All of a model. It never changes, and it lasts as long as any of its records or arrays."""

    _file = ""  # what messages call it

    def node(self, name: str) -> Node:
        """The first with this name."""
        return self._find("node", self.nodes, name)

    def pose(self, animation: Animation | str | int | None = None, time: float | None = None) -> Pose:
        """The scene `time` seconds into an animation. A time alone takes the first; with neither it is at rest."""
        from .pose import Pose

        if animation is None and time is None:
            return Pose(self)
        return Pose(self).sample(0 if animation is None else animation, 0 if time is None else time)

    def save(self, target: StrPath | IO[bytes], **options: Unpack[fields.SaveOptions]) -> tuple[Warning, ...]:
        """Writes a .glb, .gltf or .usdz file, whole or not at all, or GLB to a stream. Returns what was left out."""
        from .saving import save

        return save(self, target, dict(options))

    def __repr__(self) -> str:
        lists = ("draws", "materials", "images", "animations", "warnings")
        counts = "".join(f" {name}={len(getattr(self, name))}" for name in lists)
        return f"<plinth.Scene format={self.format!r}{counts}>"

    def _repr_png_(self) -> bytes | None:
        """What a notebook shows. Where nothing can be drawn, it shows the text instead."""
        from .rendering import render

        try:
            return render(self, size=(640, 480), passes="color").to_png()
        except Error:
            return None

    def _find(self, what: str, records: Sequence[Named], wanted: Any) -> Named:
        """One of its records, given as itself, by name or by number."""
        if getattr(wanted, "_memory", None) is self._memory and isinstance(wanted, type(records[0]) if records else ()):
            return records[int(wanted.index)]
        if isinstance(wanted, (int, np.integer)) and 0 <= wanted < len(records):
            return records[int(wanted)]
        for record in records if isinstance(wanted, str) else ():
            if record.name == wanted:
                return record
        names = ", ".join(f"{record.index} {record.name!r}" for record in records[:10])
        more = " and more" if len(records) > 10 else ""
        raise ArgumentError(f"there is no {what} {wanted!r}; the model has {names or 'none'}{more}", file=self._file)

"""Materials, their textures, and images as arrays."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._core import fields
from ._core.arguments import as_choice
from ._core.memory import Bytes
from ._core.records import Record
from ._core.schema import TYPES

_PIXEL_TYPES = {"rgba8": np.uint8, "rgba16f": np.float16, "rgba32f": np.float32}
_SLOTS = TYPES["texture"].fields["slot"].details


def _values_of(record: Record, *more: str) -> dict[str, Any]:
    """What to pickle. The copy finds every value in its own dictionary, and so needs no scene."""
    names = [name for name, field in TYPES[record._type].fields.items() if not field.is_raw]
    return {name: getattr(record, name) for name in (*names, *more)}


class Image(fields.ImageFields):
    """An image that the model names. If it is missing or can't be decoded, `pixels` is None and a warning says why."""

    @property
    def pixels(self) -> NDArray[Any] | None:
        """(height, width, 4) RGBA, top row first: uint8, or floats from EXR and Radiance. None if it is compressed."""
        if not self.levels or self.format not in _PIXEL_TYPES:
            return None
        first: NDArray[Any] = self.levels[0] if self.levels[0].ndim == 3 else self.levels[0][0]
        return first

    @cached_property
    def levels(self) -> tuple[NDArray[Any], ...]:
        """The mip levels, largest first. A cube or an array has a first axis for its faces and layers.

        A compressed level has rows of blocks, and each block's bytes in place of a pixel's channels.
        """
        return tuple(self._view_level(level) for level in self._levels)

    @cached_property
    def embedded(self) -> Bytes | None:
        """The image file's bytes, if the model or its archive holds them."""
        return self._memory.view(self._embedded, np.uint8, self.embedded_size) if self._embedded else None

    def _view_level(self, level: fields.ImageLevelFields) -> NDArray[Any]:
        dtype = np.dtype(_PIXEL_TYPES.get(self.format, np.uint8))
        shape = level.face_size // level.row_size, level.row_size // self.block_size, self.block_size // dtype.itemsize
        faces = self.layer_count * self.face_count
        return self._memory.view(level._pixels, dtype, *((faces, *shape) if faces > 1 else shape))

    def __getstate__(self) -> dict[str, Any]:
        return _values_of(self, "levels", "embedded")


class Texture(fields.TextureFields):
    """One use of an image by a material."""

    def __getstate__(self) -> dict[str, Any]:
        return _values_of(self)


class Material(fields.MaterialFields):
    """Phong and metallic-roughness values are both filled in. A texture multiplies the value of its slot."""

    def texture(self, slot: str = "diffuse") -> Texture | None:
        """The texture in a slot such as "diffuse", "normal" or "roughness", or None if that is empty."""
        wanted = _SLOTS[as_choice("slot", slot, _SLOTS)]
        return next((texture for texture in self.textures if texture.slot == wanted), None)

    def __getstate__(self) -> dict[str, Any]:
        return _values_of(self)

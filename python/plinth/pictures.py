"""What `render` returns."""

from __future__ import annotations

import ctypes
import os
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._core.arguments import StrPath, as_text, call, refuse
from ._core.library import TakeBytes, native
from ._core.memory import Bytes, Doubles, Floats, address_of
from .errors import Error, Warning, reporting_os_errors


def _as_doubles(name: str, values: ArrayLike, *last_axes: int) -> Doubles:
    try:
        array = np.asarray(values, np.float64)
    except (TypeError, ValueError):
        refuse(name, "an array of numbers", values)
    is_fit = array.shape[-len(last_axes) :] == last_axes
    return array if is_fit else refuse(f"the shape of {name}", f"one that ends in {last_axes}", array.shape)


@dataclass(frozen=True, eq=False)
class Calibration:
    """A picture's camera.

    intrinsics  (3, 3): [[fx, 0, cx], [0, fy, cy], [0, 0, 1]], in pixels. An orthographic camera doesn't divide by z.
    extrinsics  (4, 4): from world space to camera space.
    """

    convention: ClassVar[str] = (
        "OpenCV axes: camera space has +X right, +Y down and +Z forward, and extrinsics take world space to it. "
        "Pixels count from the top left corner, so the centre of [row, column] is at (column + 0.5, row + 0.5)."
    )

    intrinsics: Doubles
    extrinsics: Doubles
    width: int
    height: int
    orthographic: bool

    @property
    def camera_to_world(self) -> Doubles:
        """The inverse of `extrinsics`."""
        inverse = np.eye(4)
        inverse[:3, :3] = self.extrinsics[:3, :3].T
        inverse[:3, 3] = -inverse[:3, :3] @ self.extrinsics[:3, 3]
        return inverse

    def project(self, points: ArrayLike) -> Doubles:
        """For points in world space: their x and y in pixels, and their depth."""
        seen: Doubles = _as_doubles("points", points, 3) @ self.extrinsics[:3, :3].T + self.extrinsics[:3, 3]
        seen[..., :2] *= self.intrinsics.diagonal()[:2] / (1 if self.orthographic else seen[..., 2:])
        seen[..., :2] += self.intrinsics[:2, 2]
        return seen

    def unproject(self, depth: ArrayLike) -> Doubles:
        """(height, width, 3): for a depth picture, each pixel's point in world space."""
        z = _as_doubles("depth", depth, self.height, self.width)[..., None]
        centres = np.stack(np.meshgrid(np.arange(self.width), np.arange(self.height)), axis=-1) + 0.5
        across = (centres - self.intrinsics[:2, 2]) / self.intrinsics.diagonal()[:2]
        seen = np.concatenate([across * (np.ones_like(z) if self.orthographic else z), z], axis=-1)
        points: Doubles = seen @ self.extrinsics[:3, :3] + self.camera_to_world[:3, 3]
        return points


def encode_png(pixels: Bytes) -> bytes:
    """Of (height, width, 4) RGBA."""
    rgba, files = np.ascontiguousarray(pixels, np.uint8), []
    take = TakeBytes(lambda address, size: files.append(ctypes.string_at(address, size)))
    call(native.plinth_python_encode_png, address_of(rgba), rgba.shape[1], rgba.shape[0], take, file="")
    return files[0]


@dataclass(frozen=True, eq=False)
class Picture:
    """One view of a scene, top row first. A pass that `passes` left out raises an error."""

    camera: Calibration
    warnings: tuple[Warning, ...]  # of maps that are reduced or left out
    _passes: dict[str, NDArray[Any]] = field(repr=False)

    @property
    def color(self) -> Bytes:
        """(height, width, 4) uint8: sRGB, and alpha that is not premultiplied."""
        return self._pass("color")

    @property
    def depth(self) -> Floats:
        """(height, width) float32: along the view axis, in the model's units. 0 where nothing shows."""
        return self._pass("depth")

    @property
    def normal(self) -> Floats:
        """(height, width, 3) float32: in world space, with normal maps, on the side that shows. 0 where none does."""
        return self._pass("normal")

    @property
    def mask(self) -> NDArray[np.bool_]:
        """(height, width) bool: whether the model covers the pixel's centre."""
        return self._pass("mask")

    def to_png(self) -> bytes:
        """The colour, as a PNG file's bytes."""
        return encode_png(self.color)

    def save(self, path: StrPath) -> None:
        """Writes the colour as a PNG file."""
        name = as_text("the path", path)
        if not name.lower().endswith(b".png"):
            refuse("the path", "a name that ends in .png", path)
        png = self.to_png()
        with reporting_os_errors(os.fsdecode(name)), open(name, "wb") as stream:
            stream.write(png)

    def __repr__(self) -> str:
        return f"<plinth.Picture {self.camera.width}x{self.camera.height} {' '.join(self._passes)}>"

    def _repr_png_(self) -> bytes | None:
        return self.to_png() if "color" in self._passes else None

    def _pass(self, name: str) -> NDArray[Any]:
        if name not in self._passes:
            raise Error(f"the picture has no {name}; add it to `passes`", "argument")
        return self._passes[name]

"""Surfaces as grids of vertices, most of them swept from a profile, and OBJ text from those."""

from dataclasses import dataclass, replace
from typing import Iterable, Protocol

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Point = tuple[float, float]

TURN = 2 * np.pi


@dataclass(frozen=True)
class Patch:
    """Seen from its front, rows run upward and columns to the right."""

    positions: Array
    normals: Array
    uvs: Array

    def turned(self, axis: int, degrees: float) -> "Patch":
        sine, cosine = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
        first, second = (axis + 1) % 3, (axis + 2) % 3
        matrix = np.eye(3)
        matrix[first, [first, second]] = cosine, sine
        matrix[second, [first, second]] = -sine, cosine
        return Patch(self.positions @ matrix, self.normals @ matrix, self.uvs)

    def moved(self, x: float, y: float, z: float) -> "Patch":
        return replace(self, positions=self.positions + np.array([x, y, z]))

    def columns(self, first: int, last: int) -> "Patch":
        return Patch(*(grid[:, first : last + 1] for grid in (self.positions, self.normals, self.uvs)))

    def mapped_from_above(self, width: float) -> "Patch":
        """The image covers a square of this width around the axis."""
        return replace(self, uvs=self.positions[..., [0, 2]] * np.array([1, -1]) / width + 0.5)


def stack(*components: Array) -> Array:
    return np.stack(np.broadcast_arrays(*components), axis=-1)


def unit(vectors: Array) -> Array:
    result: Array = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
    return result


# A profile is an array of (radius, height), smooth along its length and listed from the bottom.


def line(start: Point, end: Point) -> Array:
    return np.array([start, end], dtype=np.float64)


def corners(*points: Point) -> list[Array]:
    return [line(start, end) for start, end in zip(points, points[1:])]


def arc(centre: Point, radius: float, start: float, end: float, steps: int) -> Array:
    angles = np.radians(np.linspace(start, end, steps + 1))
    return stack(centre[0] + radius * np.cos(angles), centre[1] + radius * np.sin(angles))


def curve(*points: Point, cuts: int = 1) -> Array:
    """Rounds a polyline by cutting its corners (Chaikin's method)."""
    path = np.array(points, dtype=np.float64)
    for _ in range(cuts):
        near, far = 0.75 * path[:-1] + 0.25 * path[1:], 0.25 * path[:-1] + 0.75 * path[1:]
        inner = np.stack([near, far], axis=1).reshape(-1, 2)[1:-1]
        path = np.concatenate([path[:1], inner, path[-1:]])
    return path


def profile_normals(profile: Array) -> Array:
    steps = unit(np.diff(profile, axis=0))
    along = unit(np.concatenate([steps[:1], steps[:-1] + steps[1:], steps[-1:]]))
    normals = stack(along[:, 1], -along[:, 0])
    normals[np.abs(profile[:, 0]) < 1e-9, 0] = 0
    return unit(normals)


def lengths(profile: Array) -> Array:
    return np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(profile, axis=0), axis=1))])


def lathe(profile: Array, segments: int, repeats: int = 1, tile: float | None = None) -> Patch:
    """Turns a profile around y. The image is `tile` high, or else as high as the profile."""
    around = np.linspace(0, 1, segments + 1)
    sine, cosine = np.sin(around * TURN), np.cos(around * TURN)
    positions, normals = (
        stack(pairs[:, :1] * sine, pairs[:, 1:], pairs[:, :1] * cosine)
        for pairs in (profile, profile_normals(profile))
    )
    along = lengths(profile)
    v = (profile[0, 1] + along) / tile if tile else along / along[-1]
    return Patch(positions, normals, stack(around * repeats, v[:, None]))


def square(profile: Array, tile: float, v_start: float | None = None) -> list[Patch]:
    """Runs a profile around a square, with mitred corners."""
    across = profile[:, :1] * np.array([-1.0, 1.0])
    outward = profile_normals(profile)
    positions = stack(across, profile[:, 1:], profile[:, :1])
    normals = stack(0 * across, outward[:, 1:], outward[:, :1])
    v = (profile[0, 1] if v_start is None else v_start) + lengths(profile)[:, None]
    width = 2 * profile[0, 0]
    return [
        Patch(positions, normals, stack(across + (i + 0.5) * width, v) / tile).turned(1, 90 * i)
        for i in range(4)
    ]


def fluted(profile: Array, depths: Array, flutes: int, tile: float) -> list[Patch]:
    """A shaft whose flutes have the given depth at each point of the profile."""
    across = np.linspace(0, 1, 5)
    radii = profile[:, :1] - depths[:, None] * np.sin(across * np.pi)
    angles = across * TURN / flutes
    positions = stack(radii * np.sin(angles), profile[:, 1:], radii * np.cos(angles))
    normals = unit(np.cross(np.gradient(positions, axis=1), np.gradient(positions, axis=0)))
    return [
        Patch(positions, normals, stack((i + across) / flutes, profile[:, 1:] / tile)).turned(
            1, 360 * i / flutes
        )
        for i in range(flutes)
    ]


class Writer(Protocol):
    """Takes objects, each made of patches in named materials."""

    def begin_object(self, name: str) -> None:
        ...

    def add(self, material: str, patches: Iterable[Patch]) -> None:
        ...


class ObjWriter:
    """Rounds the numbers, and lists each distinct value once."""

    DECIMALS = {"v": 4, "vt": 3, "vn": 2}

    def __init__(self) -> None:
        self.values: dict[str, dict[str, int]] = {keyword: {} for keyword in self.DECIMALS}
        self.statements: list[str] = []

    def begin_object(self, name: str) -> None:
        self.statements.append(f"o {name}")

    def add(self, material: str, patches: Iterable[Patch]) -> None:
        self.statements.append(f"usemtl {material}")
        for patch in patches:
            for row, column in np.ndindex(len(patch.uvs) - 1, len(patch.uvs[0]) - 1):
                quad = (row, column), (row, column + 1), (row + 1, column + 1), (row + 1, column)
                # A quad that touches the axis has two corners in one place, and becomes a triangle.
                face = dict(self._corner(patch, *at) for at in quad)
                self.statements.append("f " + " ".join(face.values()))

    def text(self, library: str) -> str:
        lines = ["# Made by samples/generator.", f"mtllib {library}"]
        lines += [f"{keyword} {value}" for keyword, seen in self.values.items() for value in seen]
        return "\n".join([*lines, *self.statements, ""])

    def _corner(self, patch: Patch, row: int, column: int) -> tuple[int, str]:
        position = self._index("v", patch.positions[row, column])
        uv = self._index("vt", patch.uvs[row, column])
        return position, f"{position}/{uv}/{self._index('vn', patch.normals[row, column])}"

    def _index(self, keyword: str, value: Array) -> int:
        text = " ".join(f"{x:g}" for x in np.round(value, self.DECIMALS[keyword]) + 0.0)
        return self.values[keyword].setdefault(text, len(self.values[keyword]) + 1)

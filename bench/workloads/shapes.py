"""Models of any size, most of them shaped to show up work that grows faster than the input."""

from __future__ import annotations

import math
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Iterable, Iterator

GRID_WIDTH = 500


def position(x: float, y: float, z: float) -> str:
    return f"v {x:.6f} {y:.6f} {z:.6f}\n"


def on_circle(turns: float, radius: float, height: float = 0) -> str:
    angle = math.tau * turns
    return position(radius * math.cos(angle), radius * math.sin(angle), height)


def grid_positions(quads: int) -> Iterator[str]:
    for y in range(quads // GRID_WIDTH + 1):
        for x in range(GRID_WIDTH + 1):
            yield position(x / 10, y / 10, math.sin(x / 9) * math.cos(y / 7))


def grid_face(quad: int) -> str:
    low = quad + quad // GRID_WIDTH + 1
    high = low + GRID_WIDTH + 1
    return f"f {low} {low + 1} {high + 1} {high}\n"


def write_lines(file: Path, *parts: Iterable[str]) -> None:
    with file.open("w") as output:
        for lines in parts:
            output.writelines(lines)


def write_grid(file: Path, count: int) -> None:
    write_lines(file, grid_positions(count), map(grid_face, range(count)))


def write_materials(file: Path, count: int) -> None:
    library = file.with_suffix(".mtl")
    write_lines(library, (f"newmtl paint{i}\nKd {i / count:.6f} 0.5 0.5\n" for i in range(count)))
    faces = (f"usemtl paint{i}\n{grid_face(i)}" for i in range(count))
    write_lines(file, [f"mtllib {library.name}\n"], grid_positions(count), faces)


def write_objects(file: Path, count: int) -> None:
    write_lines(file, grid_positions(count), (f"o tile{i}\n{grid_face(i)}" for i in range(count)))


def write_shared_position(file: Path, count: int) -> None:
    """A cone whose tip has another uv in each triangle."""
    rim = (on_circle(i / count, 100) for i in range(count))
    uvs = (f"vt {i / count:.6f} 0.500000\n" for i in range(count))
    faces = (f"f 1/{i} {i + 1}/{i} {i % count + 2}/{i % count + 1}\n" for i in range(1, count + 1))
    write_lines(file, [position(0, 0, 100)], rim, uvs, faces)


def write_concave_face(file: Path, count: int) -> None:
    """A ragged star, in which every other corner points inward."""
    rng = random.Random(5)
    radii = (rng.uniform(40, 60) if i % 2 else rng.uniform(80, 100) for i in range(count))
    corners = (on_circle(i / count, radius) for i, radius in enumerate(radii))
    write_lines(file, corners, [f"f {' '.join(str(i + 1) for i in range(count))}\n"])


@dataclass(frozen=True)
class Shape:
    name: str
    description: str  # follows the count
    full_count: int
    write: Callable[[Path, int], None]
    triangles: Callable[[int], int]

    @property
    def counts(self) -> tuple[int, int]:
        return self.full_count // 10, self.full_count

    def file_name(self, count: int) -> str:
        return f"{self.name}-{count}.obj"


SHAPES = (
    Shape("grid", "quads in a grid", 2_000_000, write_grid, lambda n: 2 * n),
    Shape("materials", "materials", 200_000, write_materials, lambda n: 2 * n),
    Shape("objects", "objects over one vertex list", 200_000, write_objects, lambda n: 2 * n),
    Shape("shared", "corners at one position", 200_000, write_shared_position, lambda n: n),
    Shape("concave", "corners in a concave face", 50_000, write_concave_face, lambda n: n - 2),
)

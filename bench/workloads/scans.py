"""The scan once more, as scanners and slicers save it."""

from __future__ import annotations

import struct
import sys
from array import array
from pathlib import Path
from typing import BinaryIO

SOURCE = "scan.obj"


def read_triangles(obj: Path) -> tuple[array[float], array[int]]:
    positions, indices = array("f"), array("I")
    with obj.open("rb") as lines:
        for line in lines:
            if line.startswith(b"v "):
                positions.extend(map(float, line.split()[1:]))
            elif line.startswith(b"f "):
                indices.extend([int(word) - 1 for word in line.split()[1:]])
    return positions, indices


def write_ply(output: BinaryIO, positions: array[float], indices: array[int]) -> None:
    header = (
        f"ply\nformat binary_{sys.byteorder}_endian 1.0\nelement vertex {len(positions) // 3}\n"
        "property float x\nproperty float y\nproperty float z\n"
        f"element face {len(indices) // 3}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    output.write(header.encode() + positions.tobytes())
    output.writelines(b"\3" + face for (face,) in struct.iter_unpack("12s", indices))


def write_stl(output: BinaryIO, positions: array[float], indices: array[int]) -> None:
    """With zero normals, which leave Assimp the same vertices to join as plinth."""
    points = [point for (point,) in struct.iter_unpack("12s", positions)]
    facet = struct.Struct("<12x12s12s12s2x")
    output.write(struct.pack("<80sI", b"scan", len(indices) // 3))
    faces = struct.iter_unpack("3I", indices)
    output.writelines(facet.pack(points[a], points[b], points[c]) for a, b, c in faces)


def write_off(output: BinaryIO, positions: array[float], indices: array[int]) -> None:
    output.write(b"OFF\n%d %d 0\n" % (len(positions) // 3, len(indices) // 3))
    output.writelines(b"%.6f %.6f %.6f\n" % point for point in struct.iter_unpack("3f", positions))
    output.writelines(b"3 %d %d %d\n" % face for face in struct.iter_unpack("3I", indices))


WRITERS = {
    "scan.ply": write_ply,
    "scan.stl": write_stl,
    "scan.off": write_off,
}


def write(obj: Path, file: Path) -> None:
    with file.open("wb") as output:
        WRITERS[file.name](output, *read_triangles(obj))

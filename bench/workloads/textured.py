"""Run by Blender: writes a small model with eight 4096x4096 maps, as a scanned material has them.

The maps have detail at every scale and a little grain, so they compress as photographs do.
"""

from __future__ import annotations

import sys
from pathlib import Path

import bpy
import numpy as np
import numpy.typing as npt

Field = npt.NDArray[np.float32]
SIDE = 4096
QUAD = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"


def doubled(field: Field) -> Field:
    for axis in (0, 1):
        field = field.repeat(2, axis)
        field = (np.roll(field, 1, axis) + 2 * field + np.roll(field, -1, axis)) / 4
    return field


def fractal(seed: int) -> Field:
    """Noise around zero, mostly within -1 to 1."""
    random = np.random.default_rng(seed)
    field: Field = np.zeros((4, 4), np.float32)
    strength = 0.5
    while len(field) < SIDE:
        field = doubled(field)
        field += strength * random.standard_normal(field.shape, np.float32)
        strength *= 0.72
    return field


def save(file: Path, channels: list[Field]) -> None:
    pixels = np.ones((SIDE, SIDE, 4), np.float32)
    for index, channel in enumerate(channels):
        pixels[..., index] = np.clip(channel, 0, 1)
    image = bpy.data.images.new(file.name, SIDE, SIDE, alpha=len(channels) == 4)
    image.pixels.foreach_set(pixels.ravel())
    image.file_format = "PNG" if file.suffix == ".png" else "JPEG"
    image.filepath_raw = str(file)
    image.save()
    bpy.data.images.remove(image)


def write_material(model: Path, extension: str, seed: int) -> str:
    height, stain = fractal(seed), fractal(seed + 1)
    color = [0.5 + 0.2 * height + 0.1 * stain, 0.4 + 0.2 * height, 0.3 + 0.15 * height]
    slopes = [3 * (np.roll(height, 1, axis) - np.roll(height, -1, axis)) for axis in (1, 0)]
    length = np.sqrt(slopes[0] ** 2 + slopes[1] ** 2 + 1)
    maps = {
        "map_Kd": color + [3 + 8 * stain] if extension == "png" else color,
        "norm": [0.5 + 0.5 * part / length for part in (*slopes, np.ones_like(length))],
        "map_Pr": [0.6 + 0.25 * stain] * 3,
        "map_Ks": [0.2 + 0.1 * stain, 0.2 + 0.08 * stain, 0.2 + 0.05 * height],
    }
    text = f"newmtl {extension}\n"
    for keyword, channels in maps.items():
        file = model.with_name(f"{model.stem}-{keyword}.{extension}")
        save(file, channels)
        text += f"{keyword} {file.name}\n"
    return text


def main(model: Path) -> None:
    library = model.with_suffix(".mtl")
    library.write_text(write_material(model, "png", 1) + write_material(model, "jpg", 3))
    faces = "usemtl png\nf 1/1 2/2 3/3\nusemtl jpg\nf 1/1 3/3 4/4\n"
    model.write_text(f"mtllib {library.name}\n{QUAD}{faces}")


if __name__ == "__main__":
    main(Path(sys.argv[-1]))

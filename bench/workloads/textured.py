"""Run by Blender: writes a model with large maps, as a scanned material has them, and the maps beside it.

eight_maps.obj  two triangles, with four PNG and four JPEG maps of 4096x4096
five_maps.glb   a head, with three JPEG and two PNG maps of 2048x2048
one_map.glb     1.5 million triangles, with one JPEG map of 2048x2048

The maps have detail at every scale and a little grain, so they compress as photographs do.
"""

from __future__ import annotations

import random
import sys
from pathlib import Path

import bpy
import numpy as np
import numpy.typing as npt

sys.path.insert(0, str(Path(__file__).parents[2]))
from bench.workloads import blender_models as models  # noqa: E402

Field = npt.NDArray[np.float32]
QUAD = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"


def doubled(field: Field) -> Field:
    for axis in (0, 1):
        field = field.repeat(2, axis)
        field = (np.roll(field, 1, axis) + 2 * field + np.roll(field, -1, axis)) / 4
    return field


def fractal(side: int, seed: int) -> Field:
    """Noise around zero, mostly within -1 to 1."""
    rng = np.random.default_rng(seed)
    field: Field = np.zeros((4, 4), np.float32)
    strength = 0.5
    while len(field) < side:
        field = doubled(field)
        field += strength * rng.standard_normal(field.shape, np.float32)
        strength *= 0.72
    return field


def save(file: Path, channels: list[Field]) -> None:
    side = len(channels[0])
    pixels = np.ones((side, side, 4), np.float32)
    for index, channel in enumerate(channels):
        pixels[..., index] = np.clip(channel, 0, 1)
    image = bpy.data.images.new(file.name, side, side, alpha=len(channels) == 4)
    image.pixels.foreach_set(pixels.ravel())
    image.file_format = "PNG" if file.suffix == ".png" else "JPEG"
    image.filepath_raw = str(file)
    image.save()
    bpy.data.images.remove(image)


def make_maps(side: int, seed: int, has_alpha: bool = False) -> dict[str, list[Field]]:
    """By their keywords in a material library."""
    height, stain = fractal(side, seed), fractal(side, seed + 1)
    color = [0.5 + 0.2 * height + 0.1 * stain, 0.4 + 0.2 * height, 0.3 + 0.15 * height]
    slopes = [3 * (np.roll(height, 1, axis) - np.roll(height, -1, axis)) for axis in (1, 0)]
    length = np.sqrt(slopes[0] ** 2 + slopes[1] ** 2 + 1)
    return {
        "map_Kd": color + [3 + 8 * stain] if has_alpha else color,
        "norm": [0.5 + 0.5 * part / length for part in (*slopes, np.ones_like(length))],
        "map_Pr": [0.6 + 0.25 * stain] * 3,
        "map_Ks": [0.2 + 0.1 * stain, 0.2 + 0.08 * stain, 0.2 + 0.05 * height],
    }


def write_material(model: Path, extension: str, seed: int) -> str:
    text = f"newmtl {extension}\n"
    for keyword, channels in make_maps(4096, seed, extension == "png").items():
        file = model.with_name(f"{model.stem}-{keyword}.{extension}")
        save(file, channels)
        text += f"{keyword} {file.name}\n"
    return text


def write_obj(model: Path) -> None:
    library = model.with_suffix(".mtl")
    library.write_text(write_material(model, "png", 1) + write_material(model, "jpg", 3))
    faces = "usemtl png\nf 1/1 2/2 3/3\nusemtl jpg\nf 1/1 3/3 4/4\n"
    model.write_text(f"mtllib {library.name}\n{QUAD}{faces}")


def attach(file: Path, channels: list[Field], socket: str) -> None:
    """Saves a map, and plugs it into the newest material."""
    save(file, channels)
    material = bpy.data.materials[-1]
    material.use_nodes = True
    nodes, links = material.node_tree.nodes, material.node_tree.links
    texture = nodes.new("ShaderNodeTexImage")
    texture.image = bpy.data.images.load(str(file))
    output = texture.outputs["Color"]
    if socket == "Normal":
        decoder = nodes.new("ShaderNodeNormalMap")
        links.new(output, decoder.inputs["Color"])
        output = decoder.outputs["Normal"]
    links.new(output, nodes["Principled BSDF"].inputs[socket])


def write_glb(model: Path) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    maps = make_maps(2048, 5)
    if model.stem == "one_map":
        models.build_textured()
    else:
        models.add_monkey(2, 0, random.Random(4))
        attach(model.with_name(f"{model.stem}-normal.png"), maps["norm"], "Normal")
        attach(model.with_name(f"{model.stem}-emission.jpg"), maps["map_Ks"], "Emission")
        bpy.context.object.data.polygons[0].material_index = 1
        attach(model.with_name(f"{model.stem}-color.jpg"), make_maps(2048, 7)["map_Kd"], "Base Color")
        bpy.context.object.data.materials.append(bpy.data.materials.new("trim"))
        attach(model.with_name(f"{model.stem}-trim-emission.png"), maps["map_Pr"], "Emission")
    attach(model.with_name(f"{model.stem}-last-color.jpg"), maps["map_Kd"], "Base Color")
    models.export_glb(str(model))


if __name__ == "__main__":
    target = Path(sys.argv[-1]).resolve()
    (write_obj if target.suffix == ".obj" else write_glb)(target)

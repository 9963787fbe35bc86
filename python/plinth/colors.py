"""A material's base colour on the CPU, as the renderer's `unlit` shading has it."""

from __future__ import annotations

from typing import Any, Callable, Iterator, Optional

import numpy as np
from numpy.typing import NDArray

from ._core.memory import Floats, Integers
from .materials import Material, Texture

# Gives an attribute, by its semantic and set, at each of some places on a surface. None if there is no such attribute.
Attributes = Callable[[str, int], Optional[Floats]]

_CHANNEL_WEIGHTS = {
    "red": (1, 0, 0, 0),
    "green": (0, 1, 0, 0),
    "blue": (0, 0, 1, 0),
    "alpha": (0, 0, 0, 1),
    "luminance": (0.2126, 0.7152, 0.0722, 0),
}


def to_srgb(linear: NDArray[Any]) -> Floats:
    linear = np.clip(linear, 0, 1)
    return np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055).astype(np.float32)


def to_srgb_and_alpha(linear: Floats) -> Floats:
    return np.concatenate([to_srgb(linear[..., :3]), linear[..., 3:]], axis=-1)


def to_bytes(shares: NDArray[Any]) -> NDArray[np.uint8]:
    rounded: NDArray[np.uint8] = (np.clip(shares, 0, 1) * 255 + 0.5).astype(np.uint8)
    return rounded


_STEPS = np.arange(256, dtype=np.float32) / 255
_LINEAR_STEPS = np.where(_STEPS < 0.04045, _STEPS / 12.92, ((_STEPS + 0.055) / 1.055) ** 2.4).astype(np.float32)


def _usable_map(material: Material, slot: str) -> Texture | None:
    texture = material.texture(slot)
    return texture if texture and texture.image.pixels is not None else None


def main_map(material: Material) -> Texture | None:
    """The one whose texels and uvs a baked base colour follows."""
    return _usable_map(material, "diffuse") or _usable_map(material, "opacity")


def place_in_image(texture: Texture, uvs: Floats) -> NDArray[np.float64]:
    """Where the image is sampled, from 0 to 1 along its rows and down its columns."""
    transform = texture.uv_transform.astype(np.float64)
    places: NDArray[np.float64] = uvs @ transform[:2, :2].T + transform[:2, 2]
    return places


def _wrap(texels: NDArray[Any], size: int, mode: str) -> NDArray[np.intp]:
    if mode == "mirror":
        texels = np.minimum(texels % (2 * size), (-1 - texels) % (2 * size))
    return np.clip(texels % size if mode == "repeat" else texels, 0, size - 1).astype(np.intp)


def _fetch(texture: Texture, columns: NDArray[Any], rows: NDArray[Any]) -> Floats:
    """What these texels stand for, as linear RGBA. They are whole numbers, which may lie outside the image."""
    pixels = texture.image.pixels
    assert pixels is not None
    stored = pixels[_wrap(rows, pixels.shape[0], texture.wrap_v), _wrap(columns, pixels.shape[1], texture.wrap_u)]
    texels: Floats = _STEPS[stored] if stored.dtype == np.uint8 else stored.astype(np.float32)
    if stored.dtype == np.uint8 and texture.color_space == "srgb":
        texels[..., :3] = _LINEAR_STEPS[stored[..., :3]]
    if texture.channel != "all":
        texels[..., :3] = (texels @ np.array(_CHANNEL_WEIGHTS[texture.channel], np.float32))[..., None]
    texels[..., :3] = texture.bias + texture.gain * texels[..., :3]
    return texels


def _filter(texture: Texture, uvs: Floats) -> Floats:
    places = place_in_image(texture, uvs) * (texture.image.width, texture.image.height)
    if texture.mag_filter == "nearest":
        return _fetch(texture, *np.floor(places).T)
    first = np.floor(places - 0.5)
    (left, top), (across, down) = first.T, (places - 0.5 - first).T[..., None].astype(np.float32)
    upper, lower = (
        (1 - across) * _fetch(texture, left, y) + across * _fetch(texture, left + 1, y) for y in (top, top + 1)
    )
    blended: Floats = (1 - down) * upper + down * lower
    return blended


def group_by_material(indices: Integers) -> Iterator[tuple[int, NDArray[np.intp]]]:
    """Each index that occurs, with its places."""
    order = np.argsort(indices, kind="stable")
    found, starts = np.unique(indices[order], return_index=True)
    return zip(map(int, found), np.split(order, starts[1:]))


def _apply_material(material: Material, colors: Floats, look_up: Callable[[Texture], Floats]) -> Floats:
    """Multiplies `colors` in place."""
    diffuse, opacity = _usable_map(material, "diffuse"), _usable_map(material, "opacity")
    colors *= np.array([*material.diffuse, material.opacity], np.float32)
    if diffuse:
        skips_alpha = material.ignores_diffuse_alpha or (opacity and opacity.image is diffuse.image)
        channels = slice(3 if skips_alpha else 4)
        colors[..., channels] *= look_up(diffuse)[..., channels]
    if opacity:
        colors[..., 3] *= look_up(opacity)[..., 0]
    if material.alpha_mode != "blend":
        colors[..., 3] = colors[..., 3] >= material.alpha_cutoff if material.alpha_mode == "mask" else 1
    return colors


def base_colors(materials: tuple[Material, ...], indices: Integers, attributes: Attributes) -> Floats:
    """Linear RGBA at each place: its material's colour, times its maps, times the vertex colour."""
    tints = attributes("color", 0)
    colors = np.ones((len(indices), 4), np.float32) if tints is None else tints.copy()
    for index, places in group_by_material(indices):

        def look_up(texture: Texture) -> Floats:
            uvs = attributes("uv", texture.uv_set)
            return _filter(texture, np.zeros((len(places), 2), np.float32) if uvs is None else uvs[places])

        colors[places] = _apply_material(materials[index], colors[places], look_up)
    return colors


def base_colors_of_texels(
    material: Material, grid: Texture | None, columns: NDArray[Any], rows: NDArray[Any]
) -> Floats:
    """The same for rows and columns of one of its maps. The other map is taken to lie over that one."""

    def look_up(texture: Texture) -> Floats:
        assert grid
        across, down = texture.image.width / grid.image.width, texture.image.height / grid.image.height
        return _fetch(texture, np.floor((columns + 0.5) * across), np.floor((rows + 0.5) * down)[:, None])

    return _apply_material(material, np.ones((len(rows), len(columns), 4), np.float32), look_up)

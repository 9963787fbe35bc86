"""Bakes materials' base colours into plain images, for libraries that know one map, no wrap modes and no transforms."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._core.memory import Bytes, Doubles, Floats
from .colors import base_colors_of_texels, main_map, place_in_image, to_bytes, to_srgb_and_alpha
from .materials import Material, Texture

_REPEATED_SIDE = 4096  # of the square that all tiles share; a map that repeats more often than fits is thinned out
_MARGIN = 8  # texels around the part in use, so that filtering and the first mip levels take nothing from a neighbour


class Tile(NamedTuple):
    pixels: Bytes  # sRGB and alpha, top row first
    uvs: Doubles  # into those, with (0, 0) at the top left


def _bake(material: Material, grid: Texture | None, columns: NDArray[Any], rows: NDArray[Any]) -> Bytes:
    return to_bytes(to_srgb_and_alpha(base_colors_of_texels(material, grid, columns, rows)))


def _cover(places: NDArray[Any], size: int, room: int) -> tuple[Doubles, Doubles]:
    """Along one axis: texels that span these places, and where each place lies from 0 to 1 among them."""
    low, high = math.floor(places.min() * size), math.ceil(places.max() * size)
    step = max(math.ceil((high - low) / max(size + 1, room)), 1)
    count = math.ceil((high - low) / step) + 2 * _MARGIN
    start = float(low - _MARGIN * step)
    return start + float(step) * np.arange(count) + float(step // 2), (places * size - start) / float(step * count)


def bake_tile(material: Material, uvs: Floats, may_repeat: bool, tile_count: int) -> Tile:
    """Just the part of its map that these uvs use, with repeats laid out. With `may_repeat` a plain map stays whole."""
    texture = main_map(material)
    if texture is None:
        texels = np.zeros(2 * _MARGIN)
        return Tile(_bake(material, None, texels, texels), np.full(uvs.shape, 0.5))
    places, image = place_in_image(texture, uvs), texture.image
    if may_repeat and texture.wrap_u == texture.wrap_v == "repeat":
        return Tile(_bake(material, texture, np.arange(image.width), np.arange(image.height)), places)
    room = int(_REPEATED_SIDE / math.sqrt(tile_count))
    (columns, across), (rows, down) = _cover(places[:, 0], image.width, room), _cover(places[:, 1], image.height, room)
    return Tile(_bake(material, texture, columns, rows), np.stack([across, down], axis=1))


def pack(tiles: list[Tile]) -> tuple[Bytes, list[Doubles]]:
    """One image, and each tile's uvs in it. The tiles go on shelves, tallest first."""
    if len(tiles) == 1:
        return tiles[0].pixels, [tiles[0].uvs]
    sizes = [(tile.pixels.shape[1], tile.pixels.shape[0]) for tile in tiles]
    width = max(math.ceil(math.sqrt(sum(map(math.prod, sizes)))), *(size[0] for size in sizes))
    corners, shelf_ends, left, top, height = {}, {}, 0, 0, 0
    for index in sorted(range(len(tiles)), key=lambda index: -sizes[index][1]):
        if left + sizes[index][0] > width:
            left, top = 0, height
        corners[index] = left, top
        left, height = left + sizes[index][0], max(height, top + sizes[index][1])
        shelf_ends[top] = height
    pixels = np.empty((height, width, 4), np.uint8)
    for index, (left, top) in corners.items():
        # The gaps beside and below a tile take its colour, since coarse mip levels reach into them.
        pixels[top : shelf_ends[top], left:] = tiles[index].pixels[::4, ::4].mean(axis=(0, 1))
        pixels[top : top + sizes[index][1], left : left + sizes[index][0]] = tiles[index].pixels
    return pixels, [(tile.uvs * sizes[index] + corners[index]) / (width, height) for index, tile in enumerate(tiles)]

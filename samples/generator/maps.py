"""The sample's images, computed from noise and distances. All but the slab's tile."""

import struct
import zlib

import numpy as np

from . import model
from .surfaces import TURN, Array, stack, unit

# ---- PNG ----


def chunk(name: bytes, content: bytes) -> bytes:
    checksum = zlib.crc32(name + content)
    return struct.pack(">I", len(content)) + name + content + struct.pack(">I", checksum)


def png(colours: Array) -> bytes:
    """Takes RGB from 0 to 255. An image with few colours gets a palette, which keeps it small."""
    pixels = np.round(colours).astype(np.uint8)
    height, width = pixels.shape[:2]
    palette, indices = np.unique(pixels.reshape(-1, 3), axis=0, return_inverse=True)
    indexed = len(palette) <= 256
    rows = (indices.astype(np.uint8) if indexed else pixels).reshape(height, -1)
    header = struct.pack(">IIBBBBB", width, height, 8, 3 if indexed else 2, 0, 0, 0)
    chunks = [chunk(b"IHDR", header)]
    chunks += [chunk(b"PLTE", palette.tobytes())] if indexed else []
    chunks += [chunk(b"IDAT", zlib.compress(np.pad(rows, ((0, 0), (1, 0))).tobytes(), 9))]
    return b"".join([b"\x89PNG\r\n\x1a\n", *chunks, chunk(b"IEND", b"")])


# ---- Fields: one number for each pixel ----


def coordinates(width: int, height: int) -> tuple[Array, Array]:
    """u and v as OBJ has them, with v rising toward the top row."""
    u, v = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)
    return u, 1.0 - v


def filtered(field: Array, gains: Array) -> Array:
    return np.real(np.fft.ifft2(np.fft.fft2(field) * gains))


def frequencies(field: Array) -> Array:
    """In cycles for each pixel."""
    down, across = (np.fft.fftfreq(size, 1.0) for size in field.shape)
    result: Array = np.hypot(down[:, None], across)
    return result


def blurred(field: Array, pixels: float) -> Array:
    return filtered(field, np.exp(-0.5 * (TURN * pixels * frequencies(field)) ** 2))


def noise(size: int, seed: int, smoothness: float) -> Array:
    """Fractal noise with a deviation of 1."""
    white = np.random.RandomState(seed).standard_normal((size, size))
    field = filtered(white, np.maximum(frequencies(white) * size, 2) ** -smoothness)
    result: Array = (field - field.mean()) / field.std()
    return result


def inside(distance: Array, softness: float) -> Array:
    """1 where `distance` is negative, with a soft edge."""
    result: Array = np.clip(0.5 - distance / softness, 0, 1)
    return result


def ramp(field: Array, *colours: int, levels: int = 32) -> Array:
    """Spreads colours such as 0xFF8000 over 0 to 1."""
    steps = np.round(np.clip(field, 0, 1) * levels) / levels
    stops = np.linspace(0, 1, len(colours))
    channels = ([colour >> shift & 255 for colour in colours] for shift in (16, 8, 0))
    return stack(*(np.interp(steps, stops, channel) for channel in channels))


def normal_map(heights: Array) -> Array:
    """Heights are in pixels. Green points toward the top row."""
    rightward = (np.roll(heights, -1, 1) - np.roll(heights, 1, 1)) / 2
    upward = (np.roll(heights, 1, 0) - np.roll(heights, -1, 0)) / 2
    slopes = np.round(stack(-rightward, -upward, np.ones_like(heights)), 2) + 0.0
    return 127.5 + 127.5 * unit(slopes)


# ---- Patterns ----


def veins(size: int, seed: int) -> Array:
    """Marble: diagonal bands, bent by noise, that thicken and fade along their length."""
    u, v = coordinates(size, size)
    total = 0.14 + 0.06 * noise(size, seed, 1.5)
    for i, (across, up, width, weight) in enumerate([(1, 2, 0.1, 0.6), (3, 2, 0.07, 0.35)]):
        phase = np.pi * (across * u + up * v + 0.2 * noise(size, seed + 1 + 2 * i, 1.9))
        distance = np.abs(np.sin(phase))
        fading = np.clip(0.7 + 0.35 * noise(size, seed + 2 + 2 * i, 2.2), 0, 1.3)
        total += weight * fading * (np.exp(-distance / width) + 0.3 * np.exp(-distance / 0.4))
    return total


def slab_shadows(size: int) -> Array:
    u, v = coordinates(size, size)
    x, z = (2 * u - 1) * model.SLAB_RADIUS, (1 - 2 * v) * model.SLAB_RADIUS
    column = np.maximum(np.abs(x - model.COLUMN_AT[0]), np.abs(z - model.COLUMN_AT[1]))
    covered = inside(column - model.COLUMN_HALF_WIDTH - 0.02, 0.01)
    for at, radius in (model.VASE_AT, 1.5 * model.VASE_FOOT), (model.BALL_AT, 0.085):
        covered += inside(np.hypot(x - at[0], z - at[1]) - radius, 0.01)
    return blurred(covered, size / 45)


def meander() -> Array:
    """A Greek key under a rule."""
    rows = [
        "########",
        "........",
        "#######.",
        "#.....#.",
        "#.###.#.",
        "#.#...#.",
        "#.#####.",
        "#.......",
        "########",
    ]
    cells = np.array([[cell == "#" for cell in row] for row in rows], dtype=np.float64)
    return blurred(np.kron(cells, np.ones((12, 12))), 1.2)


def graduations() -> Array:
    """A twelfth of a ring's scale."""
    u, v = coordinates(256, 64)
    marks = inside(np.abs(np.abs(v - 0.5) - 0.36) - 0.022, 0.02)
    for count, reach in (1, 0.86), (3, 0.62), (15, 0.4):
        ticks = inside(np.abs((u * count + 0.5) % 1 - 0.5) / count - 0.006, 0.004)
        marks = np.maximum(marks, ticks * (v > 0.14) * (v < reach))
    return blurred(marks, 0.7)


def porcelain() -> Array:
    """A sixth of the vase: petals at the foot and neck, and a flower in a lattice between."""
    u, v = coordinates(192, 768)
    x, y = (u - 0.5) * 0.14, (v - 0.47) * 0.56  # metres from the flower
    radius, angle = np.hypot(x, y), np.arctan2(x, y)
    petals = radius - 0.026 - 0.022 * np.abs(np.cos(4 * angle))
    flower = inside(petals, 0.001) * (0.55 + 9 * radius) * inside(0.012 - radius, 0.001)
    lattice = np.abs(np.abs(x) - 0.035 - 0.035 * np.cos(y * TURN / 0.2)) - 0.0028
    leaves = np.hypot(np.abs(x) - 0.07, (np.abs(y) - 0.075) / 2.2) - 0.011
    belly = flower + inside(np.minimum(np.minimum(lattice, leaves), radius - 0.007), 0.0012)
    scallop = np.abs(np.sin(u * TURN))
    foot = inside(v - 0.1 - 0.1 * scallop**0.6, 0.003)
    neck = inside(0.74 - 0.04 * scallop - v, 0.003)
    rules = inside(np.abs(np.abs(v - 0.455) - 0.222) - 0.004, 0.002)
    result: Array = np.clip(belly * (np.abs(v - 0.455) < 0.222) + foot + neck + rules, 0, 1)
    return result


def green_marble(field: Array) -> Array:
    return ramp(field, 0x030807, 0x14362E, 0x36685A, 0xB4CCBC, levels=40)


def bare_slab() -> bytes:
    """The slab's map with no shadows painted on it."""
    return png(green_marble(0.25 + 0.75 * veins(448, 20)))


def all_maps() -> dict[str, bytes]:
    white, key, scale, cobalt = veins(448, 10), meander(), graduations(), porcelain()
    green = (0.25 + 0.75 * veins(448, 20)) * (1 - 0.9 * slab_shadows(448))
    images = {
        "white_marble": ramp(white, 0xF4F0E8, 0xD2CEC8, 0x9A9896, 0x6E6C6E, levels=24),
        "white_marble_specular": ramp(white[::2, ::2], 0xFFFFFF, 0x707070, levels=8),
        "green_marble": green_marble(green),
        "frieze": ramp(key, 0x23463C, 0xEAE6DE),
        "frieze_specular": ramp(key, 0x505050, 0xFFFFFF),
        "frieze_normal": normal_map(2.5 * key),
        "engraved_brass": ramp(scale, 0xFFFFFF, 0x5A4A38),
        "engraved_brass_normal": normal_map(-1.5 * scale),
        "lapis": ramp(veins(192, 30), 0x10247C, 0x2450BC, 0xE8D8A0, levels=24),
        "porcelain": ramp(cobalt, 0xF2F4F4, 0x5C82C8, 0x142C86),
    }
    return {name: png(colours) for name, colours in images.items()}

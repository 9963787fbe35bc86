"""Decodes the 8-bit PNG files that plinth writes, with none of plinth's code."""

import struct
import zlib


def predictions(left, up, corner):
    """What each of the five filters expects a byte to be."""
    paeth = min((left, up, corner), key=lambda value: abs(left + up - corner - value))
    return 0, left, up, (left + up) // 2, paeth


def png_pixels(content):
    """Rows of RGBA tuples, top row first."""
    width, height, _, color_type = struct.unpack_from(">IIBB", content, 16)
    step = {0: 1, 2: 3, 4: 2, 6: 4}[color_type]
    packed, at = b"", 8
    while at < len(content):
        size, name = struct.unpack_from(">I4s", content, at)
        packed += content[at + 8 : at + 8 + size] if name == b"IDAT" else b""
        at += size + 12
    data, size = zlib.decompress(packed), width * step + 1
    rows, above = [], bytes(size - 1 + step)
    for start in range(0, height * size, size):
        row = bytearray(step) + data[start + 1 : start + size]
        for i in range(step, len(row)):
            row[i] = (row[i] + predictions(row[i - step], above[i], above[i - step])[data[start]]) % 256
        texels = (tuple(row[i : i + step]) for i in range(step, len(row), step))
        rows.append([((t[:1] * 2 if step < 3 else ()) + t + (255,))[:4] for t in texels])
        above = row
    return rows

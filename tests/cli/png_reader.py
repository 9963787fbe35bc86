"""Decodes the 8-bit PNG files that plinth writes, with none of plinth's code."""

import struct
import zlib


def paeth(left, up, corner):
    a, b, c = abs(up - corner), abs(left - corner), abs(left + up - 2 * corner)
    return left if a <= b and a <= c else up if b <= c else corner


# What each filter but the first expects a byte to be.
PREDICTORS = [None, lambda a, b, c: a, lambda a, b, c: b, lambda a, b, c: (a + b) // 2, paeth]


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
        if predict := PREDICTORS[data[start]]:
            for i in range(step, len(row)):
                row[i] = (row[i] + predict(row[i - step], above[i], above[i - step])) % 256
        texels = (tuple(row[i : i + step]) for i in range(step, len(row), step))
        rows.append([((t[:1] * 2 if step < 3 else ()) + t + (255,))[:4] for t in texels])
        above = row
    return rows

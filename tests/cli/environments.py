"""Small equirectangular images in the Radiance format."""

import math

# The colour that `compass` has in each direction.
COMPASS = {(1, 0, 0): (1, 0, 0), (0, 0, 1): (0, 0, 1), (-1, 0, 0): (0, 1, 1), (0, 0, -1): (1, 1, 0),
           (0, 1, 0): (0, 1, 0), (0, -1, 0): (1, 0, 1)}


def radiance(rows):
    """Takes linear RGB, top row first."""
    def rgbe(color):
        exponent = math.frexp(max(color))[1]
        return bytes([*(int(math.ldexp(value, 8 - exponent)) for value in color), exponent + 128])

    header = f"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y {len(rows)} +X {len(rows[0])}\n"
    return header.encode() + b"".join(rgbe(color) for row in rows for color in row)


def compass():
    """From left to right it faces -X, -Z, +X, +Z and -X again."""
    bands = ((-1, 0, 0), 8), ((0, 0, -1), 16), ((1, 0, 0), 16), ((0, 0, 1), 16), ((-1, 0, 0), 8)
    horizon = [COMPASS[direction] for direction, width in bands for _ in range(width)]
    return radiance([[COMPASS[0, 1, 0]] * 64] * 8 + [horizon] * 16 + [[COMPASS[0, -1, 0]] * 64] * 8)

"""Has Direct3D 11 draw the sample, and holds that against the renderer's picture.

usage: picture_test.py unlit|phong COMMAND...
"""

import json
import math
import struct
import subprocess
import sys
import zlib
from pathlib import Path

HERE = Path(__file__).resolve().parent
PLATFORMS = HERE.parents[1]
sys.path.insert(0, str(PLATFORMS))
import same_picture  # noqa: E402

NEAR_PLANE = 0.1


def unit(vector: list[float]) -> list[float]:
    return [value / math.hypot(*vector) for value in vector]


def cross(a: list[float], b: list[float]) -> list[float]:
    return [a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)]


def camera(view: dict) -> list[float]:
    """The constant buffer of picture.hlsl."""
    back = unit([e - t for e, t in zip(view["eye"], view["target"])])
    right = unit(cross([0, 1, 0], back))
    scale = 1 / math.tan(math.radians(view["fov"]) / 2)
    lens = [scale * view["size"][1] / view["size"][0], scale, NEAR_PLANE]
    return [x for row in (view["eye"], right, cross(back, right), back, lens) for x in (*row, 0)]


def linear(byte: int) -> float:
    return byte / 255 / 12.92 if byte <= 10 else ((byte / 255 + 0.055) / 1.055) ** 2.4


def rgba_png(width: int, height: int, pixels: bytes) -> bytes:
    rows = b"".join(b"\0" + pixels[y * width * 4 : (y + 1) * width * 4] for y in range(height))
    chunks = b"IHDR" + struct.pack(">IIBB3x", width, height, 8, 6), b"IDAT" + zlib.compress(rows), b"IEND"
    framed = (struct.pack(f">I{len(c)}sI", len(c) - 4, c, zlib.crc32(c)) for c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


def main(shading: str, *command: str) -> int:
    view = json.loads((PLATFORMS / "sample_view.json").read_text())
    shaders, raw, picture = (Path(f"d3d11_{shading}.{kind}") for kind in ("hlsl", "rgba", "png"))
    shaders.write_text(f"#define IS_PHONG {int(shading == 'phong')}\n" + (HERE / "picture.hlsl").read_text())
    numbers = *view["size"], *map(linear, bytes.fromhex(view["background"][1:])), *camera(view)
    model = PLATFORMS.parents[1] / view["model"]
    subprocess.run([*command, model, shaders, raw, *map(str, numbers)], check=True, timeout=200)
    picture.write_bytes(rgba_png(*view["size"], raw.read_bytes()))
    return same_picture.main(picture, shading)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

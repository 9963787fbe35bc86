"""Holds another graphics API's picture against the one that `$PLINTH render` draws.

usage: same_picture.py PICTURE.png SHADING [VIEW.json]

The view, by default sample_view.json, names the model and the camera, and may list more `options`
for the program. The reference and an image of the differences are left beside the picture.
"""

import json
import os
import struct
import subprocess
import sys
import zlib
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "cli"))
from png_reader import png_pixels  # noqa: E402

MARGIN = 8
LEAST_ALIKE = 0.99
# With less of the model in view, a blank picture would come near to passing.
LEAST_COVERED = 0.25


def render(view, shading, output):
    arguments = {
        "--size": "x".join(map(str, view["size"])),
        "--eye": ",".join(map(str, view.get("eye", []))),
        "--target": ",".join(map(str, view.get("target", []))),
        "--fov": str(view.get("fov", "")),
        "--background": view["background"],
        "--shading": shading,
    }
    command = [os.environ["PLINTH"], "render", HERE.parents[1] / view["model"], "-o", output]
    command += [f"{k}={v}" for k, v in arguments.items() if v] + view.get("options", [])
    subprocess.run(command, check=True, timeout=120)


def write_grey_png(path, rows):
    def chunk(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    header = chunk(b"IHDR", struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 0, 0, 0, 0))
    pixels = chunk(b"IDAT", zlib.compress(b"".join(bytes([0, *row]) for row in rows)))
    path.write_bytes(b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b""))


def main(picture, shading, view=HERE / "sample_view.json"):
    picture = Path(picture)
    reference = picture.with_suffix(".reference.png")
    view = json.loads(Path(view).read_text())
    render(view, shading, reference)
    actual, expected = (png_pixels(path.read_bytes()) for path in (picture, reference))
    gaps = [
        [max(abs(a[0] - b[0]), abs(a[1] - b[1]), abs(a[2] - b[2])) for a, b in zip(*rows, strict=True)]
        for rows in zip(actual, expected, strict=True)
    ]
    write_grey_png(picture.with_suffix(".difference.png"), [[min(g * 8, 255) for g in r] for r in gaps])

    count = len(gaps) * len(gaps[0])
    alike = sum(gap <= MARGIN for row in gaps for gap in row) / count
    covered = sum(pixel != expected[0][0] for row in expected for pixel in row) / count
    print(f"{picture.name}: {alike:.2%} of pixels within {MARGIN}/255; the model covers {covered:.0%}")
    return 0 if alike >= LEAST_ALIKE and covered >= view.get("least_covered", LEAST_COVERED) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

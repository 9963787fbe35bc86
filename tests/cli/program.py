"""Runs the program that $PLINTH names, and makes the small models that tests give it."""

import json
import os
import struct
import subprocess
import tempfile
import unittest
import zlib
from pathlib import Path

PLINTH = os.path.abspath(os.environ["PLINTH"])
TIMEOUT = 240  # only a hang should take this long, even under a sanitizer

POSITIONS = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"
TRIANGLE = POSITIONS + "f 1 2 3\n"
UV_TRIANGLE = POSITIONS + "vt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"


def run(*arguments, **options):
    """Decodes strictly, so output that is not UTF-8 fails whichever test meets it."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    command = [PLINTH, *arguments]
    return subprocess.run(command, encoding="utf-8", timeout=TIMEOUT, check=False, **options)


def png_chunk(name, content):
    checksum = zlib.crc32(name + content)
    return struct.pack(">I", len(content)) + name + content + struct.pack(">I", checksum)


def png(grey=128):
    """An image of one pixel."""
    header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0))
    pixels = png_chunk(b"IDAT", zlib.compress(bytes([0, grey])))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + png_chunk(b"IEND", b"")


def tga(rows):
    """An image of any RGBA pixels, top row first."""
    header = struct.pack("<3B5x4H2B", 0, 0, 2, 0, 0, len(rows[0]), len(rows), 32, 0x28)
    return header + bytes(c for row in rows for r, g, b, a in row for c in (b, g, r, a))


def strip(triangles):
    """A model of any size."""
    positions = "".join(f"v {i // 2} {i % 2} 0\n" for i in range(triangles + 2))
    faces = (f"f {i + 1 + i % 2} {i + 2 - i % 2} {i + 3}\n" for i in range(triangles))
    return positions + "".join(faces)


class ProgramTest(unittest.TestCase):
    """Each test runs in an empty folder of its own."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(scratch.name)

    def write(self, name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def write_with_material(self, statements, geometry=UV_TRIANGLE):
        self.write("model.mtl", f"newmtl paint\n{statements}\n")
        return self.write("model.obj", f"mtllib model.mtl\nusemtl paint\n{geometry}")

    def expect(self, status, *arguments, **options):
        result = run(*arguments, **options)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def info(self, *arguments):
        return json.loads(self.expect(0, "info", "--json", *arguments).stdout)

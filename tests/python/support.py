"""Small models, a ray caster that knows nothing of the renderer, and a test case with a folder of its own."""

import base64
import importlib.util
import json
import os
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np

import plinth

ROOT = Path(__file__).resolve().parents[2]
MODELS = ROOT / "tests/models"
SAMPLE = ROOT / "samples/plinth/plinth.obj"
PROGRAM = os.environ.get("PLINTH")
TIMEOUT = 240  # only a hang should take this long

TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
SQUARE = "v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n"
# Lopsided, so that a flipped axis shows.
WEDGE = "v 0 0 0\nv 3 0 0\nv 0 2 0\nv 0.5 0.2 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"
RED, GREEN, BLUE, WHITE = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (255, 255, 255, 255)


def needs(module):
    """The wheel's test names the modules that must be there, so that their tests can't quietly skip."""
    is_there = module in os.environ.get("PLINTH_EXPECTED_MODULES", "").split() or importlib.util.find_spec(module)
    return unittest.skipUnless(is_there, f"{module} is not installed")


needs_program = unittest.skipUnless(PROGRAM, "PLINTH doesn't name the program")


def run_program(*arguments):
    return subprocess.run([PROGRAM, *map(str, arguments)], check=True, capture_output=True, timeout=TIMEOUT).stdout


def tga(rows):
    header = struct.pack("<3B5x4H2B", 0, 0, 2, 0, 0, len(rows[0]), len(rows), 32, 0x28)
    return header + np.array(rows, np.uint8)[..., [2, 1, 0, 3]].tobytes()


def quarters(side=8):
    """Red at the top left and green beside it, over blue and white."""
    return tga(np.array([[RED, GREEN], [BLUE, WHITE]]).repeat(side // 2, 0).repeat(side // 2, 1))


def gltf(arrays, **members):
    """With an accessor for each array: floats in rows, or else indices."""
    accessors, views, data = [], [], b""
    for array in arrays:
        is_indices = np.ndim(array) == 1
        values = np.array(array, np.uint32 if is_indices else np.float32)
        kind = {"componentType": 5125, "type": "SCALAR"}
        if not is_indices:
            kind = {"componentType": 5126, "type": f"VEC{values.shape[1]}"}
        accessors.append({"bufferView": len(views), "count": len(values), **kind})
        views.append({"buffer": 0, "byteOffset": len(data), "byteLength": values.nbytes})
        data += values.tobytes()
    buffer = {"byteLength": len(data), "uri": "data:application/octet-stream;base64," + base64.b64encode(data).decode()}
    scenes = [{"nodes": list(range(len(members["nodes"])))}]
    file = {"asset": {"version": "2.0"}, "accessors": accessors, "bufferViews": views, "buffers": [buffer]}
    return json.dumps({**file, "scenes": scenes, **members}).encode()


def read_image(path):
    """Through a model that names it."""
    return plinth.load(SQUARE.encode(), fallback_texture=path).images[0].pixels


def cast_rays(mesh, intrinsics, extrinsics, shape, orthographic=False):
    """Each pixel's depth by the manual's convention, or 0; the face that it hits; and how near to an edge it is."""
    corners = mesh.vertices[mesh.faces].astype(float) @ extrinsics[:3, :3].T + extrinsics[:3, 3]
    rows, columns = np.indices(shape).reshape(2, -1)
    across = np.column_stack([columns + 0.5, rows + 0.5, np.ones(len(rows))]) @ np.linalg.inv(intrinsics).T
    starts = across * (1, 1, 0) if orthographic else np.zeros_like(across)
    rays = across - starts
    depth, faces, margin = np.full(len(rays), np.inf), np.full(len(rays), -1), np.full(len(rays), np.inf)
    for number, (a, b, c) in enumerate(corners):
        p, q = np.cross(rays, c - a), np.cross(starts - a, b - a)
        with np.errstate(all="ignore"):
            scale = 1 / (p @ (b - a))
            u, v, z = ((starts - a) * p).sum(1) * scale, (rays * q).sum(1) * scale, q @ (c - a) * scale
            inside = np.minimum(np.minimum(u, v), 1 - u - v)
        hits = (inside >= 0) & (z > 0) & (z < depth)
        depth[hits], faces[hits], margin = z[hits], number, np.fmin(margin, abs(inside))
    return np.where(faces >= 0, depth, 0).reshape(shape), faces.reshape(shape), margin.reshape(shape)


class Test(unittest.TestCase):
    """Each test runs in an empty folder of its own."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(scratch.name)

    def write(self, name, content):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    def write_painted(self, statements="map_Kd quarters.tga", geometry=SQUARE):
        self.write("quarters.tga", quarters())
        self.write("painted.mtl", f"newmtl paint\nKd 1 1 1\n{statements}\n")
        return self.write("painted.obj", f"mtllib painted.mtl\nusemtl paint\n{geometry}")

    def assert_near(self, actual, expected, tolerance=1e-6):
        self.assertEqual(np.shape(actual), np.shape(expected))
        np.testing.assert_allclose(actual, expected, rtol=0, atol=tolerance)

    def assert_same(self, actual, expected):
        self.assertEqual(np.shape(actual), np.shape(expected))
        np.testing.assert_array_equal(actual, expected)

    def assert_refused(self, words, function, *arguments, **options):
        with self.assertRaises(plinth.Error) as caught:
            function(*arguments, **options)
        self.assertIn(words, str(caught.exception))
        return caught.exception

    def assert_on_mesh(self, mesh, depth, intrinsics, extrinsics, orthographic=False):
        """Depth and camera agree with the mesh, but in pixels whose centres all but touch an edge."""
        expected, faces, margin = cast_rays(mesh, intrinsics, extrinsics, depth.shape, orthographic)
        clear = margin > 0.004
        self.assertGreater(np.count_nonzero(expected[clear]), 40)
        self.assert_near(depth[clear], expected[clear], 5e-4 * abs(expected).max())
        return faces, clear

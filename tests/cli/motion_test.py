"""A rig that Blender makes must move in plinth as it does in Blender."""

import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from glb import Glb, validation_errors
from program import TIMEOUT, run

SKIPPED = 77
TOLERANCE = 0.001  # of the model's size


def make_rig(folder):
    blender = ["blender", "--background", "--factory-startup", "--python-exit-code", "1"]
    command = [*blender, "--python", Path(__file__).with_name("make_rig.py"), "--", folder]
    # Debian's Blender takes its modules from the first Python on the path, which must be Debian's.
    environment = {**os.environ, "PATH": os.pathsep.join(["/usr/bin", *os.get_exec_path()])}
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise RuntimeError(f"Blender couldn't make the rig:\n{result.stdout}{result.stderr}")


def posed_vertices(model, seconds):
    command = [os.environ["POSED_VERTICES"], model, seconds]
    lines = subprocess.check_output(command, text=True, timeout=TIMEOUT).splitlines()
    return [[float(word) for word in line.split()] for line in lines]


def size_of(points):
    return math.hypot(*(max(axis) - min(axis) for axis in zip(*points)))


def distance(some, others):
    """The furthest that a point of either set lies from the other. Exporters reorder vertices."""
    pairs = (some, others), (others, some)
    return max(min(math.dist(a, b) for b in to) for points, to in pairs for a in points)


class Motion(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        make_rig(cls.folder)
        cls.poses = json.loads((cls.folder / "poses.json").read_bytes())

    def assert_moves_as_in_blender(self, model):
        errors = {
            seconds: distance(posed_vertices(model, seconds), wanted) / size_of(wanted)
            for seconds, wanted in self.poses.items()
        }
        print(f"{model.name} strays by {max(errors.values()):.6%} of its size at most")
        self.assertLess(max(errors.values()), TOLERANCE, errors)

    def assert_converts(self, model):
        output = self.folder / f"from-{model.suffix[1:]}.glb"
        result = run("convert", model, "-o", output)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(validation_errors([output]), [])
        self.assertEqual(Glb(output).json["meshes"][0]["extras"]["targetNames"], ["Bulge"])
        self.assert_moves_as_in_blender(output)

    def test_the_poses_differ_far_more_than_the_tolerance(self):
        poses = list(self.poses.values())
        for before, after in zip(poses, poses[1:]):
            self.assertGreater(distance(before, after), 20 * TOLERANCE * size_of(after))

    def test_fbx(self):
        self.assert_moves_as_in_blender(self.folder / "rig.fbx")

    def test_glb(self):
        self.assert_moves_as_in_blender(self.folder / "rig.glb")

    def test_converted_fbx(self):
        self.assert_converts(self.folder / "rig.fbx")

    def test_converted_glb(self):
        self.assert_converts(self.folder / "rig.glb")


if __name__ == "__main__":
    if not shutil.which("blender"):
        print("skipped: it needs Blender, which `scripts/deps.sh motion` installs")
        sys.exit(SKIPPED)
    unittest.main()

"""plinth must draw and pose generated stages as OpenUSD does. seeded.py says how to run more cases."""

import unittest

import shapes
from comparison import find_difference
from instancers import instancers
from meshes import meshes, point_caches
from seeded import SeededTest
from skeletons import skeletons
from transforms import motion, transforms


class Schemas(SeededTest):
    def test_meshes(self):
        self.hold(meshes, find_difference, 30)

    def test_point_caches(self):
        self.hold(point_caches, find_difference, 20)

    def test_transforms(self):
        self.hold(transforms, find_difference, 30)

    def test_shapes(self):
        self.hold(shapes.shapes, shapes.find_difference, 30)

    def test_instancers(self):
        self.hold(instancers, find_difference, 20)

    def test_motion(self):
        self.hold(motion, find_difference, 20)

    def test_skeletons(self):
        self.hold(skeletons, find_difference, 20)


if __name__ == "__main__":
    unittest.main()

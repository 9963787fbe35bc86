"""An output never replaces a source: a file of another type, or one that the model names."""

import os
import unittest
from pathlib import Path

from program import TRIANGLE, ProgramTest, png
from rigs import Rig


class Overwriting(ProgramTest):
    def assert_spared(self, name, *arguments, **options):
        before = Path(name).read_bytes(), sorted(os.listdir())
        message = self.expect(2, *arguments, **options).stderr
        self.assertEqual((Path(name).read_bytes(), sorted(os.listdir())), before)
        return message

    def test_only_its_own_extensions_are_written(self):
        self.write("a.obj", TRIANGLE)
        for name in "art.3ds", "art.blend", "art.bin", "art.glb.bak", "Makefile":
            self.write(name, "precious")
            self.assertIn(".glb or .gltf", self.assert_spared(name, "convert", "a.obj", "-o", name))
            self.assertIn(".png", self.assert_spared(name, "render", "a.obj", "-o", name))
        self.expect(0, "convert", "a.obj", "-o", "A.GLB")

    def test_a_link_leads_to_no_other_type(self):
        self.write("a.obj", TRIANGLE)
        for link, output in ("b.glb", "b.glb"), ("b.bin", "b.gltf"), ("a.glb", "."):
            os.symlink(self.write("art.3ds", "precious"), link)
            self.assert_spared("art.3ds", "convert", "a.obj", "-o", output)

    def test_a_depfile_replaces_only_a_depfile(self):
        self.write("a.obj", TRIANGLE)
        self.write("b.obj", TRIANGLE)
        self.assert_spared("b.obj", "convert", "a.obj", "-o", "a.glb", "--depfile=b.obj")
        for _ in range(2):
            self.expect(0, "convert", "a.obj", "-o", "a.glb", "--depfile=rules")

    def test_a_buffer_that_only_another_scene_uses(self):
        rig = Rig([{"mesh": 0}])
        rig.add_mesh()
        rig.add("buffers", {"uri": "b%2Ebin", "byteLength": 8})
        self.write("b.bin", "precious")
        self.assert_spared("b.bin", "convert", self.write("a.gltf", rig.text()), "-o", "b.gltf")

    def test_a_map_that_nothing_draws(self):
        self.write("b.png", png())
        for statements in "Kd 1 1 1\nnewmtl unused\nmap_Kd b.png", "map_Kd b.png\nmap_Kd c.png":
            self.assert_spared("b.png", "render", self.write_with_material(statements), "-o", "b.png")

    def test_the_model_on_standard_input(self):
        self.expect(0, "convert", self.write("a.obj", TRIANGLE), "-o", "a.glb")
        with open("a.glb", "rb") as model:
            self.assert_spared("a.glb", "convert", "-", "-o", "a.glb", stdin=model)


if __name__ == "__main__":
    unittest.main()

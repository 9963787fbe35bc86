"""What `plinth check` finds in a model that loads without complaint."""

import unittest
from pathlib import Path

from glb import validation_errors
from program import POSITIONS, TRIANGLE, UV_TRIANGLE, ProgramTest, png
from rigs import SQUARE, WHITE, Rig

SAMPLE = Path(__file__).resolve().parents[2] / "samples/plinth/plinth.obj"


class Flaws(ProgramTest):
    def assert_finds(self, model, *warnings):
        self.expect(0, "check", model)
        result = self.expect(1 if warnings else 0, "check", "--strict", model)
        self.assertEqual(result.stderr.splitlines(), [f"{model}: warning: {w}" for w in warnings])

    def test_the_sample_is_clean(self):
        self.assert_finds(SAMPLE)

    def test_the_showcase_is_clean_and_valid(self):
        showcase = SAMPLE.parents[1] / "showcase.glb"
        self.assert_finds(showcase)
        self.assertEqual(validation_errors([showcase]), [])

    def test_degenerate_triangles(self):
        in_line = "v 0.1 0.3 0\nv 0.3 0.9 0\nf 1 4 5\n"
        repeated = "v 1 0 0\nf 1 2 6\n"
        self.assert_finds(
            self.write("a.obj", "o good\n" + TRIANGLE + "o bad\n" + in_line + repeated),
            "mesh 'bad' has a triangle with no area (2 times) [degenerate-triangle]",
        )

    def test_meshes_that_share_a_shape_each_have_its_flaws(self):
        rig = Rig([{"mesh": 0}, {"mesh": 1}, {"mesh": 2, "scale": [3, 1, 1]}])
        rig.add_mesh(SQUARE + [(0, 0, 0)] * 3, name="red")
        rig.add_mesh(name="sound")
        again = {**rig.file["meshes"][0]["primitives"][0], "material": rig.add("materials", WHITE)}
        rig.add("meshes", {"name": "white", "primitives": [again, again]})
        self.assert_finds(
            self.write("a.gltf", rig.text()),
            "mesh 'red' has a triangle with no area [degenerate-triangle]",
            "mesh 'white' has a triangle with no area (2 times) [degenerate-triangle]",
        )
        self.expect(0, "convert", "a.gltf", "-o", "a.glb")
        for report in self.info("a.gltf"), self.info("a.glb"):
            self.assertEqual((report["area"], report["buffers"][0]["vertices"]), (32, 15))

    def test_tiny_and_thin_triangles_are_fine(self):
        text = "v 0 0 0\nv 1e-20 0 0\nv 0 1e-20 0\nf 1 2 3\nv 100 0 0\nv 0 0.001 0\nf 1 4 5\n"
        self.assert_finds(self.write("a.obj", text))

    def test_normals_that_oppose_the_winding(self):
        faces = "vn 0 0 1\no lid\nf 1//1 2//1 3//1\nf 3//1 2//1 1//1\n"
        self.assert_finds(
            self.write("a.obj", POSITIONS + faces),
            "mesh 'lid' has a triangle whose normals oppose its winding [normals-oppose-winding]",
        )
        self.expect(0, "check", "--strict", "a.obj", "--normals=flat")

    def test_a_texture_without_uvs(self):
        self.write("a.png", png())
        self.assert_finds(
            self.write_with_material("map_Kd a.png", "o wall\n" + TRIANGLE),
            "mesh 'wall' has a triangle with a texture but no uvs [texture-without-uvs]",
        )
        self.assert_finds(self.write_with_material("map_Kd a.png", UV_TRIANGLE))
        self.assert_finds(self.write_with_material("refl -type sphere a.png", TRIANGLE))

    def test_unused_materials(self):
        self.assert_finds(
            self.write_with_material("newmtl spare\nnewmtl late", TRIANGLE + "usemtl late\n"),
            "no mesh uses material 'late' [unused-material]",
            "no mesh uses material 'spare' [unused-material]",
        )


if __name__ == "__main__":
    unittest.main()

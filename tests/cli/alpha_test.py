"""A diffuse map's alpha is opacity only where the file, or --alpha, says so."""

import unittest

import render_test
from fbx_text import painted_square
from glb import Glb
from program import ProgramTest
from render_test import MIDDLE, RED, image, square

FRONT = ("--shading=unlit", "--eye=0.5,0.5,1", "--target=0.5,0.5,0")


class Alpha(ProgramTest):
    render = render_test.RenderTest.render

    def setUp(self):
        super().setUp()
        self.write("faint.png", image([(*RED, 64)]))
        self.write("grey.png", image([(153, 153, 153)]))

    def mtl(self, statements):
        return self.write_with_material(f"map_Kd faint.png\n{statements}", square())

    def assert_alpha(self, model, alpha, warns, *options):
        """In its picture and in that of its conversion."""
        warnings = self.expect(0, "convert", model, "-o", "out.glb", *options).stderr
        self.assertEqual("--alpha" in warnings and "[ignored-alpha]" in warnings, warns)
        for picture in self.render(model, *FRONT, *options), self.render("out.glb", *FRONT):
            self.assertAlmostEqual(picture[MIDDLE][MIDDLE][3], alpha, delta=2)

    def test_an_mtl_that_states_its_opacity_is_followed(self):
        self.assert_alpha(self.mtl("d 1"), 255, True)
        self.assertNotIn("alphaMode", Glb("out.glb").json["materials"][0])
        self.assert_alpha(self.mtl("Tr 0"), 255, True)
        self.assert_alpha(self.mtl("d 0.6"), 153, True)
        self.assert_alpha(self.mtl("d 1\nmap_d grey.png"), 153, False)

    def test_otherwise_the_pixels_decide(self):
        for statements in "", "d 1\nmap_d faint.png", "d 1\nmap_d lost.png":
            self.assert_alpha(self.mtl(statements), 64, False)

    def test_fbx_needs_a_link_to_transparency(self):
        maps = {"DiffuseColor": "faint.png"}
        self.assert_alpha(self.write("a.fbx", painted_square(maps)), 255, True)
        linked = painted_square({**maps, "TransparentColor": "faint.png"})
        self.assert_alpha(self.write("a.fbx", linked), 64, False)

    def test_the_option_overrides_the_file(self):
        for mode, alpha in ("opaque", 255), ("mask", 0), ("blend", 64):
            for statements in "d 1", "":
                self.assert_alpha(self.mtl(statements), alpha, False, f"--alpha={mode}")
        self.assert_alpha(self.mtl("d 0.6"), 255, False, "--alpha=opaque")
        self.assertIn("opaque, mask or blend", self.expect(2, "info", "model.obj", "--alpha=on").stderr)

    def test_the_option_leaves_a_map_with_no_alpha_opaque(self):
        self.expect(0, "convert", self.write_with_material("map_Kd grey.png"), "-o", "a.glb", "--alpha=blend")
        self.assertNotIn("alphaMode", Glb("a.glb").json["materials"][0])


if __name__ == "__main__":
    unittest.main()

"""What `plinth convert` puts in a GLB."""

import os
import shutil
import struct
import tempfile
import unittest
from pathlib import Path

from glb import Glb, validation_errors
from program import POSITIONS, TRIANGLE, UV_TRIANGLE, ProgramTest, png, strip, tga

JPEG = (Path(__file__).resolve().parents[1] / "cases/obj/tr-one-without-d/scan.jpg").read_bytes()


def grey(level):
    return level, level, level, 255


def webp():
    """A lossless image of one clear pixel: five prefix codes that each hold only the symbol 0."""
    header = b"\x2f" + struct.pack("<I", 1 << 28)
    codes = sum(1 << (3 + 4 * i) for i in range(5)).to_bytes(5, "little")
    chunk = b"VP8L" + struct.pack("<I", len(header + codes)) + header + codes
    return b"RIFF" + struct.pack("<I", 4 + len(chunk)) + b"WEBP" + chunk


class Convert(ProgramTest):
    """Every GLB made here is validated, in one run at the end because Node is slow to start."""

    @classmethod
    def setUpClass(cls):
        cls.converted = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.converted)

    @classmethod
    def tearDownClass(cls):
        errors = validation_errors(sorted(cls.converted.iterdir()))
        if errors:
            raise AssertionError("\n".join(errors))

    def convert(self, model, *options):
        output = self.converted / f"{self.id()}-{len(os.listdir(self.converted))}.glb"
        self.warnings = self.expect(0, "convert", model, "-o", output, *options).stderr
        return Glb(output)

    def material(self, statements):
        glb = self.convert(self.write_with_material(statements))
        return glb.json["materials"][glb.json["meshes"][0]["primitives"][0]["material"]]

    def test_the_validator_notices_damage(self):
        self.expect(0, "convert", self.write("a.obj", TRIANGLE), "-o", "a.glb")
        self.write("a.glb", Path("a.glb").read_bytes()[:-4] + struct.pack("<I", 7))
        self.assertIn("ACCESSOR_INDEX_OOB", "".join(validation_errors(["a.glb"])))

    def test_groups_are_children_of_their_object(self):
        model = self.write("a.obj", POSITIONS + "o car\ng door\nf 1 2 3\ng roof\nf 3 2 1\n")
        gltf = self.convert(model).json
        (car,) = (gltf["nodes"][i] for i in gltf["scenes"][0]["nodes"])
        self.assertEqual(car["name"], "car")
        self.assertEqual([gltf["nodes"][i]["name"] for i in car["children"]], ["door", "roof"])

    def test_the_origin_is_a_root_translation(self):
        text = "v 5000000.001 0 0\nv 5000001.002 0 0\nv 5000000.5 1 0\nf 1 2 3\n"
        glb = self.convert(self.write("a.obj", text))
        (root,) = (glb.json["nodes"][i] for i in glb.json["scenes"][0]["nodes"])
        self.assertEqual(root["translation"], self.info("a.obj")["origin"])
        self.assertAlmostEqual(glb.measure()["bounds"]["min"][0], 5000000.001, places=5)

    def test_the_bytes_are_the_same_every_time(self):
        self.write("a.png", png())
        model = self.write_with_material("map_Kd a.png", UV_TRIANGLE + strip(3000))
        self.expect(0, "convert", model, "-o", "1.glb")
        self.expect(0, "convert", os.path.abspath(model), "-o", "2.glb", "--threads=1")
        self.assertEqual(Path("1.glb").read_bytes(), Path("2.glb").read_bytes())

    def test_material_values(self):
        material = self.material("Kd 0.1 0.2 0.3\nd 0.4\nPr 0.6\nPm 1\nKe 4 2 0\nNi 1.33")
        self.assertEqual(
            material["pbrMetallicRoughness"],
            {"baseColorFactor": [0.1, 0.2, 0.3, 0.4], "roughnessFactor": 0.6, "metallicFactor": 1},
        )
        self.assertEqual(material["alphaMode"], "BLEND")
        self.assertEqual(material["emissiveFactor"], [1, 0.5, 0])
        self.assertEqual(
            material["extensions"],
            {
                "KHR_materials_emissive_strength": {"emissiveStrength": 4},
                "KHR_materials_ior": {"ior": 1.33},
            },
        )

    def test_glass_is_clear_only_once(self):
        material = self.material("illum 7\nKd 0 0 0\nTf 1 0.5 0\nNi 1.5\nd 0.25")
        self.assertEqual(material["pbrMetallicRoughness"]["baseColorFactor"], [1, 0.5, 0, 1])
        self.assertNotIn("alphaMode", material)
        self.assertEqual(material["extensions"], {"KHR_materials_transmission": {"transmissionFactor": 1}})

    def test_values_are_brought_into_range(self):
        material = self.material("Kd 2 -1 0.5\nPr 7\nPm -3\nKe -1 0 0\nNi 0.001")
        self.assertEqual(
            material["pbrMetallicRoughness"],
            {"baseColorFactor": [1, 0, 0.5, 1], "roughnessFactor": 1, "metallicFactor": 0},
        )
        self.assertNotIn("extensions", material)

    def test_illum_0_is_lit_as_in_render(self):
        self.assertEqual(self.material("illum 0\nNi 2")["extensions"], {"KHR_materials_ior": {"ior": 2}})

    def test_a_texture_transform_allows_for_the_flipped_v(self):
        self.write("a.png", png())
        material = self.material("map_Kd -s 2 4 -o 0.25 0.5 a.png")
        use = material["pbrMetallicRoughness"]["baseColorTexture"]
        # The file samples at 4v + 0.5. With v = 1 - t, and measured from the top: 4t - 3.5.
        self.assertEqual(
            use["extensions"]["KHR_texture_transform"],
            {"scale": [2, 4], "offset": [0.25, -3.5], "rotation": 0},
        )

    def test_an_image_is_named_without_folders_of_any_system(self):
        self.write("a\\b.png", png())
        glb = self.convert(self.write_with_material("Kd 1 1 1"), "--texture", "./a\\b.png")
        self.assertEqual(glb.json["images"][0]["name"], "b.png")

    def test_an_image_is_embedded_once_for_all_its_uses(self):
        self.write("a.png", png())
        statements = "map_Kd a.png\nmap_Ks a.png\nmap_Ke -clamp on a.png\nnorm -bm 0.5 a.png"
        model = self.write_with_material(statements)
        gltf = self.convert(model).json
        (material,) = (m for m in gltf["materials"] if m["name"] == "paint")
        emissive = gltf["textures"][material["emissiveTexture"]["index"]]
        self.assertEqual((len(gltf["images"]), len(gltf["textures"]), self.warnings), (1, 2, ""))
        self.assertEqual(gltf["samplers"][emissive["sampler"]], {"wrapS": 33071, "wrapT": 33071})
        self.assertEqual(material["normalTexture"]["scale"], 0.5)
        self.convert(model, "--normals", "keep")

    def pixels(self, statements, *keys):
        """The rows of RGBA pixels of the map that `keys` lead to in the material."""
        glb = self.convert(self.write_with_material(statements))
        (use,) = (m for m in glb.json["materials"] if m["name"] == "paint")
        for key in keys:
            use = use[key]
        self.use = use
        return glb.pixels(glb.json["textures"][use["index"]]["source"])

    def base_color(self, statements):
        return self.pixels(statements, "pbrMetallicRoughness", "baseColorTexture")

    def test_png_and_jpeg_are_known_by_content_and_kept(self):
        for media_type, content in ("png", png()), ("jpeg", JPEG):
            self.write("a.bmp", content)
            glb = self.convert(self.write_with_material("map_Kd a.bmp"))
            (image,) = glb.json["images"]
            self.assertEqual(image["mimeType"], f"image/{media_type}")
            self.assertEqual(glb.view(image["bufferView"]), content)

    def test_other_images_become_png(self):
        rows = [[(1, 2, 3, 255), (4, 5, 6, 100)], [(7, 8, 9, 255), (10, 11, 12, 255)]]
        self.write("a.tga", tga(rows))
        self.assertEqual(self.base_color("map_Kd a.tga"), rows)
        self.write("a.webp", webp())
        self.assertEqual(self.base_color("map_Kd a.webp"), [[(0, 0, 0, 0)]])

    def test_damaged_images_are_left_out(self):
        for content in (b"GIF89a" + bytes(40), b"", png()[:-24], JPEG[:60], webp()[:-8]):
            self.write("a.png", content)
            self.assertNotIn("images", self.convert(self.write_with_material("map_Kd a.png")).json)
            self.assertRegex(self.warnings, r"warning: .*a\.png")

    def test_an_opacity_map_becomes_alpha(self):
        self.write("color.tga", tga([[(10, 20, 30, 255)] * 2]))
        self.write("mask.tga", tga([[grey(0), grey(200)]]))
        both = self.base_color("map_Kd color.tga\nmap_d mask.tga")
        self.assertEqual(both, [[(10, 20, 30, 0), (10, 20, 30, 200)]])
        self.assertEqual(self.base_color("map_d mask.tga"), [[(255,) * 3 + (a,) for a in (0, 200)]])

    def test_an_opacity_map_multiplies_the_diffuse_alpha(self):
        self.write("color.tga", tga([[(10, 20, 30, 255), (10, 20, 30, 51)]]))
        self.write("mask.tga", tga([[grey(100), grey(200)]]))
        for opacity, alphas in (("mask.tga", [100, 40]), ("color.tga", [255, 51])):
            (row,) = self.base_color(f"map_Kd color.tga\nmap_d {opacity}")
            self.assertEqual([pixel[3] for pixel in row], alphas)

    def test_a_finer_map_repeats_within_the_coarser(self):
        self.write("color.png", png(9))
        self.write("mask.tga", tga([[grey(0), grey(200)]]))
        (row,) = self.base_color("map_Kd color.png\nmap_d -s 2 1 mask.tga")
        self.assertEqual((row, self.warnings), ([(9, 9, 9, a) for a in (0, 200, 0, 200)], ""))
        self.base_color("map_Kd color.png\nmap_d -s 1.5 1 mask.tga")
        self.assertIn("[textures-misaligned]", self.warnings)

    def test_roughness_and_metallic_share_an_image(self):
        self.write("r.png", png(50))
        self.write("m.png", png(200))
        keys = "pbrMetallicRoughness", "metallicRoughnessTexture"
        for statements, green_and_blue in (
            ("map_Pr r.png\nmap_Pm m.png", (50, 200)),
            ("map_Pr -mm 0.2 2 r.png", (151, 255)),
            ("map_Pm m.png", (255, 200)),
        ):
            self.assertEqual(self.pixels(statements, *keys)[0][0][1:3], green_and_blue)

    def test_a_normal_map_in_the_bump_slot_stays_as_it_is(self):
        rows = [[(128, 128, 255, 255), (180, 128, 244, 255)] * 4] * 8
        self.write("n.tga", tga(rows))
        self.assertEqual(self.pixels("map_Bump -bm 2 n.tga", "normalTexture"), rows)
        self.assertEqual(self.use["scale"], 2)

    def test_heights_become_normals(self):
        # 51 levels in a fifth of the image is a rise of 1, and so a slope of 0.02 * 50.
        for step_right, step_down, normal in (51, 0, (37, 128, 218)), (0, 51, (128, 218, 218)):
            rows = [[grey(x * step_right + y * step_down) for x in range(5)] for y in range(5)]
            self.write("h.tga", tga(rows))
            self.assertEqual(self.pixels("bump -bm 50 h.tga", "normalTexture")[2][2][:3], normal)
            self.assertNotIn("scale", self.use)

    def test_a_slot_that_gltf_lacks_is_left_out(self):
        self.write("a.png", png())
        library = "disp a.png\nnewmtl other\ndisp a.png"
        glb = self.convert(self.write_with_material(library, UV_TRIANGLE + "usemtl other\nl 1 2"))
        self.assertNotIn("images", glb.json)
        self.assertRegex(self.warnings, r"displacement.*'a\.png'.*\(2 times\) \[texture-left-out\]")

    def test_only_geometry_with_uvs_gets_textures(self):
        self.write("a.png", png())
        geometry = "o mapped\n" + UV_TRIANGLE + "o bare\nf 1 2 3\nl 1 2\n"
        glb = self.convert(self.write_with_material("Kd 0 1 0\nmap_Kd a.png", geometry))
        self.assertIn("[texture-without-uvs]", self.warnings)
        for primitive, nodes in glb.primitives():
            values = glb.json["materials"][primitive["material"]]["pbrMetallicRoughness"]
            self.assertEqual(values["baseColorFactor"], [0, 1, 0, 1])
            self.assertEqual("baseColorTexture" in values, nodes[0]["name"] == "mapped")


if __name__ == "__main__":
    unittest.main()

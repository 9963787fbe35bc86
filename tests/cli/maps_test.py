"""Maps and colours that real files state oddly, and what convert makes of their images."""

import struct
import subprocess
import unittest

from fbx_text import fbx_text, geometry, painted_square, thing
from glb import Glb, validation_errors
from program import ProgramTest, png, png_chunk, run

HAS_TURBOJPEG = "libjpeg-turbo" in run("--version").stdout


def dds(four_cc, block, flags=4):
    """An image of one block."""
    return struct.pack("<4s7I44x2I4s20x5I", b"DDS ", 124, 0, 4, 4, 0, 0, 1, 32, flags, four_cc,
                       0x1000, 0, 0, 0, 0) + block


def ktx2(vulkan_format, transfer, texel):
    """An image of one texel."""
    header = struct.pack("<13I2Q3Q", vulkan_format, 1, 1, 1, 0, 0, 1, 1, 0, 104, 16, 0, 0, 0, 0, 120, len(texel), 0)
    return b"\xabKTX 20\xbb\r\n\x1a\n" + header + struct.pack("<3I4B", 16, 0, 2, 1, 1, transfer, 0) + texel


def flat_channel(value):
    return bytes([value, value, 0, 0, 0, 0, 0, 0])


def flat_color(red, green, blue):
    return struct.pack("<2H4x", *[red >> 3 << 11 | green >> 2 << 5 | blue >> 3] * 2)


def radiance(red, green, blue, exponent=0):
    """An image of one texel, whose colours are in 256ths."""
    return b"#?RADIANCE\n\n-Y 1 +X 1\n" + bytes([red, green, blue, 128 + exponent])


def exif(orientation):
    return b"MM\0*" + struct.pack(">IH2HI2HI", 8, 1, 0x112, 3, 1, orientation, 0, 0)


def jpeg(*options):
    command = ["convert", "-size", "64x64", "-seed", "1", "plasma:red-red", *options, "jpeg:-"]
    return subprocess.run(command, capture_output=True, check=True).stdout


class MapTest(ProgramTest):
    def converted(self, model):
        self.warnings = self.expect(0, "convert", model, "-o", "out.glb").stderr
        return Glb("out.glb")

    def embedded(self, name, content, statement="map_Kd"):
        glb = self.converted(self.write_with_material(f"{statement} {self.write(name, content)}"))
        return glb.view(glb.json["images"][0]["bufferView"])

    def assert_texel(self, statement, content, expected):
        self.embedded("map.img", content, statement)
        texel = Glb("out.glb").pixels(0)[0][0]
        self.assertLessEqual(max(abs(a - b) for a, b in zip(texel, expected)), 3, texel)


class Channels(MapTest):
    def test_linear_colours_keep_their_brightness(self):
        for image in dds(b"ATI1", flat_channel(128)), ktx2(37, 1, bytes([128, 128, 128, 255])):
            self.assert_texel("map_Kd", image, (188, 188, 188, 255))
            self.assert_texel("map_Pr", image, (255, 128))
        self.assert_texel("map_Kd", ktx2(43, 2, bytes([128, 128, 128, 255])), (128, 128, 128))
        self.assert_texel("map_Kd -colorspace linear", png(128), (188, 188, 188))

    def test_floats_are_linear_and_become_what_each_slot_needs(self):
        grey = radiance(128, 128, 128)
        self.assert_texel("map_Kd", grey, (188, 188, 188, 255))
        self.assertEqual(self.warnings, "")
        self.assert_texel("map_Pr", grey, (255, 128))
        self.assert_texel("map_Bump", radiance(128, 128, 255), (128, 128, 254))
        self.embedded("map.img", grey, "map_Pr map.img\nmap_Kd")
        self.assertEqual([Glb("out.glb").pixels(image)[0][0][1] for image in (0, 1)], [188, 128])
        self.assert_texel("map_Ke", radiance(128, 16, 0, exponent=3), (255, 188, 0))
        self.assertIn("clipped-texture", self.warnings)

    def test_two_channels_get_a_blue_only_as_normals(self):
        for image in ktx2(16, 1, bytes([128, 128])), dds(b"ATI2", flat_channel(128) * 2):
            self.assert_texel("map_Kd", image, (188, 188, 0))
            self.assert_texel("norm", image, (128, 128, 255))

    def test_dxt5nm_has_x_in_alpha(self):
        for unused in (255, 0), (0, 0), (255, 255), (128, 128):
            block = flat_channel(204) + flat_color(unused[0], 128, unused[1])
            for flags in 4, 0x80000004:
                self.assert_texel("norm", dds(b"DXT5", block, flags), (204, 130, 229, 255))
        self.assert_texel("norm", dds(b"RXGB", flat_channel(204) + flat_color(0, 128, 230)), (204, 130, 231))

    def test_a_blank_red_gives_dxt5nm_away(self):
        for statement in "norm", "map_Bump":
            for blue in 0, 128:
                flat = dds(b"DXT5", flat_channel(128) + flat_color(255, 128, blue))
                self.assert_texel(statement, flat, (128, 130, 255))

    def test_other_dxt5_images_are_left_alone(self):
        heights_in_alpha = flat_channel(204) + flat_color(128, 128, 255)
        self.assert_texel("norm", dds(b"DXT5", heights_in_alpha, 0x80000004), (132, 130, 255))
        self.assert_texel("map_Kd", dds(b"DXT5", flat_channel(204) + flat_color(255, 128, 0)), (255, 130, 0))


class Embedding(MapTest):
    def test_a_png_with_a_bad_checksum_is_encoded_anew(self):
        whole = png()
        self.assertEqual(self.embedded("a.png", whole), whole)
        text = png_chunk(b"tEXt", b"Title\0a long enough text")
        for damaged in whole[:-13] + b"?" + whole[-12:], whole[:33] + text[:-1] + b"?" + whole[33:]:
            self.assertNotEqual(self.embedded("a.png", damaged), damaged)
            self.assertEqual(Glb("out.glb").pixels(0), [[(128, 128, 128, 255)]])

    def test_an_exif_rotation_is_cut_out(self):
        for orientation, stays in (1, True), (6, False):
            segment = b"Exif\0\0" + exif(orientation)
            segment = b"\xff\xe1" + struct.pack(">H", 2 + len(segment)) + segment
            for whole, at, extra in ((jpeg(), 2, segment), (jpeg(), jpeg().index(b"\xff\xda"), segment),
                                     (png(), 33, png_chunk(b"eXIf", exif(orientation)))):
                given = whole[:at] + extra + whole[at:]
                self.assertEqual(self.embedded("a.img", given), given if stays else whole)


@unittest.skipUnless(HAS_TURBOJPEG, "needs libjpeg-turbo")
class DamagedJpeg(MapTest):
    def test_what_decodes_shows_with_a_warning(self):
        for whole in jpeg(), jpeg("-interlace", "JPEG"):
            padded = whole[:20] + bytes(3) + whole[20:]
            cut = len(whole) * 3 // 4
            last_scan = whole.rindex(b"\xff\xda")
            ends = [whole[:cut], padded[:cut], padded[:cut] + b"\xff\xd9", whole[:cut] + bytes(len(whole) - cut)]
            ends += [whole[:last_scan], whole[: last_scan + 5]] if last_scan != whole.index(b"\xff\xda") else []
            for damaged in ends:
                self.assertEqual(self.embedded("a.jpg", damaged)[:4], b"\x89PNG")
                self.assertIn("shows only in part", self.warnings)
                red, green, _, _ = Glb("out.glb").pixels(0)[0][0]
                self.assertGreater(red, green + 50)
                self.assertEqual([w["code"] for w in self.info("model.obj")["warnings"]], ["damaged-texture"])

    def test_damage_in_the_middle_is_reported(self):
        whole = jpeg()
        for marker in b"\xff\xd3", b"\xff\xd9", b"\xff\x02":
            self.embedded("a.jpg", whole[:-300] + marker + whole[-298:])
            self.assertIn("shows only in part", self.warnings)

    def test_data_that_is_left_after_the_last_block_is_damage(self):
        whole = jpeg()
        self.embedded("a.jpg", whole[:-2] + bytes(range(1, 99)) + whole[-2:])
        self.assertIn("shows only in part", self.warnings)

    def test_harmless_quirks_are_no_damage(self):
        for whole in jpeg(), jpeg("-interlace", "JPEG"):
            paddings = (20, bytes(99)), (-2, bytes(99)), (-2, b"stray")
            padded = [whole[:at] + padding + whole[at:] for at, padding in paddings]
            for quirky in whole[:-2], whole + b"camera notes", *padded:
                self.embedded("a.jpg", quirky)
                self.assertEqual((self.warnings, self.info("model.obj")["warnings"]), ("", []))


class Ply(MapTest):
    def test_a_packed_float_may_be_spelled_as_its_bits_or_as_the_integer(self):
        header = "ply\nformat ascii 1.0\nelement vertex 1\n"
        header += "".join(f"property float {name}\n" for name in ("x", "y", "z", "rgb"))
        bits = struct.unpack("<2f", struct.pack("<2I", 0x00FF00FF, 0xFF7F00FF))
        for spelled, red in (f"{bits[0]:.9g}", 255), (f"{bits[1]:.9g}", 127), (0xFF00FF, 255), (0xFFFF00FF, 255):
            [vertex] = self.converted(self.write("a.ply", f"{header}end_header\n0 0 0 {spelled}\n")).vertices()
            self.assertEqual([round(value) for value in vertex["COLOR_0"][:3]], [red // 255, 0, 1])


class Fbx(MapTest):
    def colors(self, text):
        vertices = self.converted(self.write("a.fbx", text)).vertices()
        return {tuple(round(value) for value in vertex["COLOR_0"]) for vertex in vertices}

    def test_a_colour_set_that_nobody_painted_is_white(self):
        for color in "0,0,0,1", "0,0,0,0":
            self.assertEqual(self.colors(painted_square({}, color=color)), {(1, 1, 1, 1)})
            self.assertIn("[black-colors]", self.warnings)

    def test_black_beside_other_colours_is_meant(self):
        objects = [geometry(1, color="0,0,0,1"), geometry(2, color="1,0,0,1"),
                   thing("Model", 3, "tyre", "Mesh"), thing("Model", 4, "body", "Mesh")]
        text = fbx_text(objects, [(3, 0), (4, 0), (1, 3), (2, 4)])
        self.assertEqual(self.colors(text), {(0, 0, 0, 1), (1, 0, 0, 1)})

    def test_vray_and_corona_maps_that_are_switched_on(self):
        maps = {"3dsMax|maps|texmap_diffuse": "a.png", "3dsMax|maps|texmap_bump": "a.png",
                "3dsMax|maps|texmap_opacity": "a.png", "3dsMax|CoronaMtlPb|texmapReflectGlossiness": "a.png"}
        self.write("a.png", png(55))
        model = self.write("a.fbx", painted_square(maps, {"3dsMax|maps|texmap_opacity_on": 0}))
        self.assertEqual(set(self.info(model)["materials"][0]["textures"]), {"diffuse", "bump", "roughness"})
        glb = self.converted(model)
        roughness = glb.json["materials"][0]["pbrMetallicRoughness"]["metallicRoughnessTexture"]
        self.assertEqual(glb.pixels(glb.json["textures"][roughness["index"]]["source"])[0][0][1], 200)


class StandIns(MapTest):
    def test_a_png_beside_an_unreadable_file(self):
        self.write("paint.png", png())
        for name, content in ("paint.psd", b"8BPS" + bytes(40)), ("paint.tga", b"version https://git-lfs"):
            self.assertEqual(self.embedded(name, content), png())
            self.assertIn(f"'{name}' can't be read, so 'paint.png' is used", self.warnings)
            self.assertEqual(self.info("model.obj")["materials"][0]["textures"]["diffuse"]["path"], "paint.png")
        self.assertEqual(validation_errors(["out.glb"]), [])

    def test_with_none_the_cause_is_named(self):
        self.write("paint.psd", b"8BPS" + bytes(40))
        self.assertNotIn("images", self.converted(self.write_with_material("map_Kd paint.psd")).json)
        self.assertIn("Photoshop", self.warnings)


if __name__ == "__main__":
    unittest.main()

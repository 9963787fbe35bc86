"""convert's --textures and --max-texture-size. tests/basis/ measures UASTC against the reference encoder."""

import base64
import json
import math
import os
import random
import struct
import unittest
import zipfile
import zlib
from pathlib import Path

from glb import Glb, validation_errors
from program import ProgramTest, png_chunk, run

FEATURES = run("--version").stdout.split()
KINDS = ["png", "jpeg", *(["webp"] if "webp" in FEATURES else []), *(["ktx2"] if "zstd" in FEATURES else [])]
EXTENSIONS = {"webp": "EXT_texture_webp", "ktx2": "KHR_texture_basisu"}
needs_webp = unittest.skipUnless("webp" in KINDS, "this build lacks libwebp")
needs_ktx2 = unittest.skipUnless("ktx2" in KINDS, "this build lacks libzstd")

BLACK, WHITE, RED, CLEAR_GREEN = (0, 0, 0, 255), (255, 255, 255, 255), (255, 0, 0, 255), (0, 255, 0, 0)
USE = {"index": 0}
COLOR = {"pbrMetallicRoughness": {"baseColorTexture": USE}}
BLENDED = {**COLOR, "alphaMode": "BLEND"}
DATA = {"pbrMetallicRoughness": {"metallicRoughnessTexture": USE}}
NORMALS = {"normalTexture": USE}
SHEEN = {"extensions": {"KHR_materials_sheen": {"sheenColorTexture": USE, "sheenRoughnessTexture": USE}}}
UNKNOWN = {"extensions": {"ACME_stickers": {"stickerTexture": USE}}}
# What a KTX2 descriptor says: the primaries, the transfer function and the channels.
SRGB, SRGB_ALPHA, LINEAR = (1, 2, 0), (1, 2, 3), (0, 1, 0)


def picture(width, height, pixel):
    rows = (bytes([0, *(value for x in range(width) for value in pixel(x, y))]) for y in range(height))
    header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 6, 0, 0, 0))
    return b"\x89PNG\r\n\x1a\n" + header + png_chunk(b"IDAT", zlib.compress(b"".join(rows))) + png_chunk(b"IEND", b"")


def checkers(first, second, side=16):
    return picture(side, side, lambda x, y: second if (x + y) % 2 else first)


def slope(x, y):
    return 40 + x, 200 - y, 90 + (x + y) // 2, 255


def embedded(content):
    return "data:application/octet-stream;base64," + base64.b64encode(content).decode()


def images_of(glb):
    return [glb.view(image["bufferView"]) for image in glb.json.get("images", [])]


def types_of(glb):
    return [image["mimeType"].split("/")[1] for image in glb.json["images"]]


def size_of_ktx2(content):
    return struct.unpack_from("<2I", content, 20)


def meaning_of_ktx2(content):
    (at,) = struct.unpack_from("<I", content, 48)
    return content[at + 13], content[at + 14], content[at + 31]


def level_of_ktx2(content, level):
    """The same file, with only that level."""
    copy = bytearray(content)
    struct.pack_into("<2I", copy, 20, *(max(side >> level, 1) for side in size_of_ktx2(content)))
    struct.pack_into("<I", copy, 40, 1)
    copy[80:104] = content[80 + 24 * level : 104 + 24 * level]
    return bytes(copy)


class CookingTest(ProgramTest):
    def model(self, images, *materials, texture=None, sampler=None):
        """A triangle for each material, and one texture."""
        corners = struct.pack("<15f", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1)
        texture = {"sampler": 0, **(texture or {"source": 0})}
        attributes = {"POSITION": 0, "TEXCOORD_0": 1}
        document = {
            "asset": {"version": "2.0"},
            "extensionsUsed": sorted({name for owner in (texture, *materials) for name in owner.get("extensions", {})}),
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": attributes, "material": i} for i in range(len(materials))]}],
            "materials": materials,
            "textures": [texture],
            "samplers": [sampler or {}],
            "images": [{"uri": self.write(f"{i}.img", content)} for i, content in enumerate(images)],
            "accessors": [
                {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0] * 3, "max": [1, 1, 0]},
                {"bufferView": 0, "byteOffset": 36, "componentType": 5126, "count": 3, "type": "VEC2"},
            ],
            "bufferViews": [{"buffer": 0, "byteLength": len(corners)}],
            "buffers": [{"byteLength": len(corners), "uri": embedded(corners)}],
        }
        return self.write("model.gltf", json.dumps(document))

    def cooked(self, model, kind, size=None, output="out.glb"):
        limit = ["--max-texture-size", str(size)] if size else []
        self.warnings = self.expect(0, "convert", model, "-o", output, "--textures", kind, *limit).stderr
        return Glb(output)

    def encoded(self, content, material, kind, size=None, **settings):
        (image,) = images_of(self.cooked(self.model([content], material, **settings), kind, size))
        return image

    def pixels(self, content):
        is_linear = content[1:4] == b"KTX" and meaning_of_ktx2(content)[1] == 1
        model = self.write_with_material(f"{'norm' if is_linear else 'map_Kd'} {self.write('decoded.img', content)}")
        return self.cooked(model, "png", output="decoded.glb").pixels(0)

    def size(self, content):
        rows = self.pixels(content)
        return len(rows[0]), len(rows)

    def assert_near(self, got, wanted, margin):
        self.assertLessEqual(max(abs(a - b) for a, b in zip(got, wanted)), margin, f"{got} is not {wanted}")

    def assert_shows(self, content, pixel, margin):
        for y, row in enumerate(self.pixels(content)):
            for x, got in enumerate(row):
                self.assert_near(got, pixel(x, y), margin)


class Encodings(CookingTest):
    def test_each_is_valid_shows_the_picture_and_is_not_encoded_twice(self):
        for kind in KINDS:
            with self.subTest(kind):
                glb = self.cooked(self.model([picture(32, 20, slope)], COLOR), kind, output=f"{kind}.glb")
                self.assertEqual((types_of(glb), self.warnings), ([kind], ""))
                self.assertEqual(glb.json.get("extensionsRequired"), [EXTENSIONS[kind]] if kind in EXTENSIONS else None)
                self.assert_shows(images_of(glb)[0], slope, 8)
                self.assertEqual(images_of(self.cooked(f"{kind}.glb", kind, 32)), images_of(glb))
                from_obj = self.write_with_material(f"map_Kd {self.write('map.img', images_of(glb)[0])}")
                self.assertEqual(images_of(self.cooked(from_obj, kind)), images_of(glb))
        self.assertEqual(validation_errors([f"{kind}.glb" for kind in KINDS]), [])

    def test_a_palette_keeps_its_colours(self):
        rng = random.Random(4)
        for kind in KINDS:
            for width, height in (6, 1), (8, 8):
                colors = [[(*rng.choices(range(256), k=3), 255) for _ in range(width)] for _ in range(height)]
                rows = self.pixels(self.encoded(picture(width, height, lambda x, y: colors[y][x]), COLOR, kind))
                for y, row in enumerate(rows):
                    for x, got in enumerate(row):
                        self.assert_near(got, colors[y * height // len(rows)][x * width // len(row)], 4)

    def test_jpeg_leaves_alpha_that_is_used_to_png(self):
        leaves = checkers(RED, CLEAR_GREEN)
        for materials in ([BLENDED], [SHEEN], [COLOR, BLENDED]):
            self.assertEqual(images_of(self.cooked(self.model([leaves], *materials), "jpeg")), [leaves])
        self.assertEqual(types_of(self.cooked(self.model([leaves], BLENDED), "jpeg", 8)), ["png"])
        self.assertEqual(types_of(self.cooked(self.model([leaves], COLOR), "jpeg")), ["jpeg"])
        self.assertEqual(types_of(self.cooked(self.model([checkers(RED, WHITE)], BLENDED), "jpeg")), ["jpeg"])

    def test_data_keeps_the_detail_of_each_channel(self):
        values = random.Random(1).choices(range(60, 200), k=512)

        def noise(x, y):
            return values[16 * y + x], values[256 + 16 * y + x], 230, 255

        for kind in {"jpeg", "webp"} & {*KINDS}:
            for materials in ([DATA], [NORMALS], [COLOR, NORMALS]):
                with self.subTest(kind=kind, materials=materials):
                    (image,) = images_of(self.cooked(self.model([picture(16, 16, noise)], *materials), kind))
                    self.assert_shows(image, noise, 20)

    @needs_webp
    def test_webp_keeps_the_colour_of_clear_pixels(self):
        def half_clear(x, y):
            return *slope(4 * x, 4 * y)[:3], 255 * (x < 8)

        self.assert_shows(self.encoded(picture(32, 32, half_clear), BLENDED, "webp"), half_clear, 10)

    @needs_webp
    def test_an_image_too_wide_for_webp_is_an_error(self):
        model = self.model([picture(16384, 1, lambda x, y: RED)], COLOR)
        result = self.expect(1, "convert", model, "-o", "a.glb", "--textures", "webp")
        self.assertIn("--max-texture-size", result.stderr)
        self.assertFalse(Path("a.glb").exists())

    @needs_webp
    def test_alternatives_collapse_into_the_one_asked_for(self):
        original = picture(32, 20, slope)
        webp = self.encoded(original, COLOR, "webp")
        both = {"source": 0, "extensions": {"EXT_texture_webp": {"source": 1}}}
        model = self.model([original, webp], COLOR, texture=both)
        for kind in KINDS:
            self.assertEqual(types_of(self.cooked(model, kind)), [kind])
        self.assertEqual(images_of(self.cooked(model, "png")), [original])
        self.assertEqual(images_of(self.cooked(model, "webp")), [webp])
        shrunk = self.cooked(model, "keep", 16)
        self.assertEqual(sorted(types_of(shrunk)), ["png", "webp"])
        self.assertEqual([self.size(image) for image in images_of(shrunk)], [(16, 10)] * 2)

    def test_an_image_of_unknown_role_is_kept_with_a_warning(self):
        original = picture(32, 20, slope)
        for kind, size in ("jpeg", None), ("keep", 8), (KINDS[-1], 8):
            self.assertEqual(self.encoded(original, UNKNOWN, kind, size), original)
            self.assertIn("image-not-cooked", self.warnings)
        self.assertEqual((self.encoded(original, UNKNOWN, "png", 32), self.warnings), (original, ""))
        self.assertEqual(sorted(types_of(self.cooked(self.model([original], UNKNOWN, COLOR), "jpeg"))), ["jpeg", "png"])

    def test_an_image_that_cannot_be_decoded_is_kept_with_a_warning(self):
        avif = b"\0\0\0\x18ftypavif" + bytes(32)
        offer = {"extensions": {"EXT_texture_avif": {"source": 0}}}
        self.assertEqual(self.encoded(avif, COLOR, "jpeg", texture=offer), avif)
        self.assertIn("image-not-cooked", self.warnings)

    def test_usdz_takes_jpeg_and_a_size_but_no_extension(self):
        model = self.model([picture(32, 20, slope)], COLOR)
        self.expect(0, "convert", model, "-o", "a.usdz", "--textures", "jpeg", "--max-texture-size", "16")
        with zipfile.ZipFile("a.usdz") as package:
            self.assertEqual(self.size(package.read("textures/1.jpg")), (16, 10))
        for kind in EXTENSIONS:
            result = run("convert", model, "-o", "b.usdz", "--textures", kind)
            self.assertNotEqual(result.returncode, 0)
            self.assertIn("USDZ", result.stderr)
            self.assertFalse(Path("b.usdz").exists())


class Shrinking(CookingTest):
    def test_keep_keeps_the_encoding_and_the_aspect(self):
        for kind in KINDS:
            with self.subTest(kind):
                self.cooked(self.model([picture(48, 96, slope)], COLOR), kind, output="large.glb")
                glb = self.cooked("large.glb", "keep", 32)
                self.assertEqual((types_of(glb), self.size(images_of(glb)[0])), ([kind], (16, 32)))
        self.assertEqual(self.size(self.encoded(picture(100, 1, slope), COLOR, "keep", 10)), (10, 1))

    def test_a_baked_map_shrinks_too(self):
        model = self.write_with_material(f"map_Pr {self.write('rough.png', checkers(BLACK, WHITE))}")
        rows = self.cooked(model, "keep", 4).pixels(0)
        self.assertEqual([[green for _, green, _, _ in row] for row in rows], [[128] * 4] * 4)

    def test_nothing_shifts_and_edges_follow_the_sampler(self):
        clamped = {"wrapS": 33071, "wrapT": 33071}
        shrunk = self.encoded(picture(60, 60, slope), DATA, "keep", 20, sampler=clamped)
        self.assert_shows(shrunk, lambda x, y: slope(3 * x + 1, 3 * y + 1), 1)
        stripe = picture(16, 16, lambda x, y: WHITE if x == 15 else BLACK)
        self.assertEqual(self.pixels(self.encoded(stripe, DATA, "keep", 4, sampler=clamped))[0][0], BLACK)
        self.assertGreater(self.pixels(self.encoded(stripe, DATA, "keep", 4))[0][0][0], 15)

    def assert_mixes(self, first, second, materials, wanted):
        """When shrinking, and in each mip level."""
        model = self.model([checkers(first, second)], *materials)
        images = images_of(self.cooked(model, "keep", 4))
        for whole in images_of(self.cooked(model, "ktx2")) if "ktx2" in KINDS else ():
            images += [level_of_ktx2(whole, 1), level_of_ktx2(whole, 4)]
        for image in images:
            self.assert_shows(image, lambda x, y: wanted, 1)

    def test_colours_mix_as_light_and_data_as_numbers(self):
        self.assert_mixes(BLACK, WHITE, [COLOR], (188, 188, 188, 255))
        self.assert_mixes(BLACK, WHITE, [DATA], (128, 128, 128, 255))

    def test_clear_pixels_give_no_colour_unless_it_is_shown(self):
        self.assert_mixes(RED, CLEAR_GREEN, [BLENDED], (255, 0, 0, 128))
        self.assert_mixes(RED, CLEAR_GREEN, [SHEEN], (188, 188, 0, 128))
        self.assert_mixes(RED, CLEAR_GREEN, [BLENDED, COLOR], (188, 188, 0, 128))

    def test_normals_keep_unit_length(self):
        leaning = round(127.5 + 127.5 * math.sqrt(0.5))
        self.assert_mixes((255, 128, 128, 255), (128, 128, 255, 255), [NORMALS], (leaning, 128, leaning, 255))


@needs_ktx2
class Ktx2(CookingTest):
    def test_it_has_every_level_with_zstandard(self):
        content = self.encoded(picture(32, 20, slope), COLOR, "ktx2")
        self.assertEqual(struct.unpack_from("<9I", content, 12), (0, 1, 32, 20, 0, 0, 1, 6, 2))
        index = list(struct.iter_unpack("<3Q", content[80 : 80 + 6 * 24]))
        self.assertEqual([size // 16 for _, _, size in index], [40, 12, 4, 1, 1, 1])
        ends = [len(content), *(offset for offset, _, _ in index)]
        self.assertEqual([offset + size for offset, size, _ in index], ends[:-1])

    def test_each_use_gets_its_colour_space_and_only_the_alpha_that_it_reads(self):
        leaves = checkers(RED, CLEAR_GREEN)
        cases = [([COLOR], [SRGB]), ([BLENDED], [SRGB_ALPHA]), ([NORMALS], [LINEAR]), ([SHEEN], [SRGB_ALPHA]),
                 ([COLOR, DATA], [SRGB, LINEAR]), ([{**DATA, "occlusionTexture": USE}], [LINEAR])]
        for materials, meanings in cases:
            images = images_of(self.cooked(self.model([leaves], *materials), "ktx2"))
            self.assertEqual([meaning_of_ktx2(image) for image in images], meanings, materials)
        self.assertEqual(self.pixels(self.encoded(leaves, COLOR, "ktx2"))[0][:2], [RED, (0, 255, 0, 255)])

    def test_a_file_in_the_wrong_colour_space_is_encoded_again(self):
        as_color = self.encoded(picture(8, 8, slope), COLOR, "ktx2")
        model = self.write_with_material(f"norm {self.write('normals.ktx2', as_color)}")
        self.assertEqual([meaning_of_ktx2(image) for image in images_of(self.cooked(model, "ktx2"))], [LINEAR])

    def test_sides_become_multiples_of_4_within_the_limit(self):
        cases = [((70, 65), None, (72, 68)), ((70, 65), 70, (68, 68)), ((100, 50), 30, (28, 16)),
                 ((1, 1), None, (4, 4)), ((9, 9), 1, (4, 4)), ((3, 6), None, (12, 12))]
        for size, limit, wanted in cases:
            self.assertEqual(size_of_ktx2(self.encoded(picture(*size, slope), COLOR, "ktx2", limit)), wanted)

    def test_pixel_art_stays_crisp(self):
        content = self.encoded(checkers(RED, WHITE, 5), COLOR, "ktx2", sampler={"magFilter": 9728})
        self.assert_shows(content, lambda x, y: WHITE if (x // 4 + y // 4) % 2 else RED, 0)


class Public(CookingTest):
    @unittest.skipUnless(os.environ.get("PLINTH_MATERIALS"), "set PLINTH_MATERIALS to the folder of public models")
    def test_models_with_material_extensions_stay_whole_and_valid(self):
        for name in ("SheenCloth/glTF/SheenCloth.gltf", "SpecularTest/glTF-Binary/SpecularTest.glb"):
            source = Path(os.environ["PLINTH_MATERIALS"], name)
            plain = self.cooked(source, "keep")
            for kind in KINDS:
                glb = self.cooked(source, kind, 50, f"{source.stem}-{kind}.glb")
                self.assertEqual((glb.json["materials"], self.warnings), (plain.json["materials"], ""))
                self.assertLessEqual({*types_of(glb)}, {kind, "png"} if kind == "jpeg" else {kind})
        self.assertEqual(validation_errors(sorted(Path().glob("*-*.glb"))), [])


if __name__ == "__main__":
    unittest.main()

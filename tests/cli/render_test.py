"""plinth render: pixels whose values follow from the scene and from docs/rendering.md."""

import math
import os
import struct
import unittest
import zlib
from pathlib import Path

from png_reader import png_pixels
from program import TRIANGLE, ProgramTest, png_chunk

SIDE = 33  # odd, so that one pixel's centre is on the camera's axis
MIDDLE = SIDE // 2
RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
UVS = "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"


def square(z=0, corners="-4/1 -3/2 -2/3 -1/4", color=""):
    """At z = 0 it just fills the picture that `front` takes."""
    points = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    return UVS + "".join(f"v {x} {y} {z} {color}\n" for x, y in points) + f"f {corners}\n"


def image(*rows):
    header = struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 6, 0, 0, 0)
    data = b"".join(b"\0" + b"".join(bytes((*p, 255)[:4]) for p in row) for row in rows)
    chunks = ((b"IHDR", header), (b"IDAT", zlib.compress(data)), (b"IEND", b""))
    return b"\x89PNG\r\n\x1a\n" + b"".join(png_chunk(*chunk) for chunk in chunks)


def read_picture(path):
    return png_pixels(Path(path).read_bytes())


def srgb(*values):
    return [255 * (12.92 * v if v < 0.0031308 else 1.055 * v ** (1 / 2.4) - 0.055) for v in values]


def stored(*direction):
    return [255 * (0.5 + 0.5 * d / math.hypot(*direction)) for d in direction]


class RenderTest(ProgramTest):
    def render(self, model, *options):
        size = f"--size={SIDE}x{SIDE}"
        self.expect(0, "render", model, "-o", "out.png", size, "--background=transparent", *options)
        return read_picture("out.png")

    def front(self, shading, statements, geometry=square(), *options, eye="0,0,1"):
        model = self.write_with_material(statements, geometry)
        camera = (f"--eye={eye}", "--target=0,0,0", "--fov=90")
        return self.render(model, f"--shading={shading}", *camera, *options)

    def check(self, picture, expected, x=MIDDLE, y=MIDDLE, within=1.5):
        pixel = picture[y][x]
        error = max(abs(a - b) for a, b in zip(pixel, expected))
        self.assertLessEqual(error, within, f"{pixel} at {x},{y} is not {expected}")

    def test_phong_follows_its_formula(self):
        # Normal and eye are both +Z, so n.l and r.l are each light's z.
        lights = ((0.8, 2 / 3), (0.25, 3 / 7), (0.15, 1))
        matte = sum(color * z for color, z in lights)
        shine = sum(color * z**3 for color, z in lights)
        values = "Kd 0.5 0 0.2\nKs 0 0.6 0.2\nNs 3\nKa 0 0 1\nKe 0.1 0 0\nillum "
        for illum, expected in enumerate(
            [
                (0.6, 0, 0.2),
                (0.5 * matte + 0.1, 0, 0.2 * matte + 0.05),
                (0.5 * matte + 0.1, 0.6 * shine, 0.2 * matte + 0.2 * shine + 0.05),
            ]
        ):
            self.check(self.front("phong", values + str(illum)), srgb(*expected))

    def test_phong_maps_multiply_their_values(self):
        for name, color in (("r", RED), ("g", GREEN), ("b", BLUE)):
            self.write(f"{name}.png", image([color]))
        maps = "Kd 0 0 0\nNs 1\nKs 1\nmap_Ks r.png\nKa 1\nmap_Ka g.png\nKe 0.5\nmap_Ke b.png"
        self.check(self.front("phong", maps), srgb(0.8 * 2 / 3 + 0.25 * 3 / 7 + 0.15, 0.05, 0.5))

    def test_metal_tints_its_reflection_and_plastic_does_not(self):
        metal = self.front("lit", "Kd 1 0 0\nPr 0.2\nPm 1")[MIDDLE][MIDDLE]
        plastic = self.front("lit", "Kd 1 0 0\nPr 0.2\nPm 0")[MIDDLE][MIDDLE]
        self.assertGreater(metal[0], 100)
        self.assertLess(metal[1], 3)
        self.assertGreater(plastic[1], 15)

    def test_textures_land_upright_and_unchanged(self):
        tan = (200, 150, 30)
        self.write("t.png", image(*[[RED] * 4 + [GREEN] * 4] * 4, *[[BLUE] * 4 + [tan] * 4] * 4))
        for options, corners in {
            "": (RED, GREEN, BLUE, tan),
            "-o 0.5 0": (GREEN, RED, tan, BLUE),
            "-o 0.5 0 -clamp on": (GREEN, GREEN, tan, tan),
            "-s 1 0.5": (BLUE, tan, BLUE, tan),
            "-mm 1 -1": ((0, 255, 255), (255, 0, 255), (255, 255, 0)),
        }.items():
            picture = self.front("unlit", f"map_Kd {options} t.png")
            for color, (x, y) in zip(corners, ((8, 8), (24, 8), (8, 24), (24, 24))):
                self.check(picture, color, x, y)

    def test_vertex_colours_multiply(self):
        picture = self.front("unlit", "Kd 0.5 1 1", square(color="1 0 1"))
        self.check(picture, srgb(0.5, 0, 1))

    def test_normal_maps_tilt_toward_the_images_right_and_top(self):
        self.write("n.png", image(*[[(166, 204, 222)] * 4] * 4))
        x, y, z = (value / 127.5 - 1 for value in (166, 204, 222))
        self.check(self.front("normals", "norm n.png"), stored(x, y, z))
        self.check(self.front("normals", "map_Bump n.png"), stored(x, y, z))
        self.check(self.front("normals", "norm -bm 2 n.png"), stored(2 * x, 2 * y, z))
        mirrored = square(corners="-4/2 -3/1 -2/4 -1/3")
        self.check(self.front("normals", "norm n.png", mirrored), stored(-x, y, z))
        self.check(self.front("normals", "norm n.png", eye="0,0,-1"), stored(-x, -y, -z))

    def test_the_meshs_tangents_turn_the_normal_map(self):
        # Two faces share the middle edge. u grows along x on one, and along x + y on the other.
        self.write("n.png", image([(204, 128, 230)]))
        x, y, z = (value / 127.5 - 1 for value in (204, 128, 230))
        kite = "v 0 -1 0\nv 0 1 0\nv -1 0 0\nv 1 0 0\nvt 0 -1\nvt 0 1\nvt -1 0\nvt 1 -1\n"
        picture = self.front("normals", "norm n.png", kite + "f 1/1 2/2 3/3\nf 1/1 4/4 2/2\n")
        c, s = math.cos(math.pi / 8), math.sin(math.pi / 8)
        for column in (MIDDLE - 1, MIDDLE + 1):
            self.check(picture, stored(x * c - y * s, x * s + y * c, z), x=column, within=3)

    def test_tangents_and_derivatives_agree_on_flat_faces(self):
        self.write("n.png", image([(166, 204, 222)]))
        mirrored = square(corners="-4/2 -3/1 -2/4 -1/3")
        rewound = "vn 0 0 1\n" + square(corners="4/4/1 3/3/1 2/2/1 1/1/1")
        for geometry in (square(), mirrored, rewound):
            for scale, eye in (("-1 1", "0,0,1"), ("2 -1", "0,0,-1"), ("-1 -3", "0,0,1")):
                scene = ("normals", f"norm -s {scale} n.png", geometry)
                derived = self.front(*scene, "--no-tangents", eye=eye)
                self.check(self.front(*scene, eye=eye), derived[MIDDLE][MIDDLE])

    def test_height_maps_tilt_downhill(self):
        rows = ([(8 * x + 4 * (15 - y),) * 3 for x in range(16)] for y in range(16))
        self.write("h.png", image(*rows))
        slope = 0.02 * 50 * 8 * 16 / 255
        picture = self.front("normals", "bump -bm 50 h.png")
        self.check(picture, stored(-slope, -slope / 2, 1), within=5)

    def test_both_sides_face_the_eye_whatever_the_winding(self):
        self.check(self.front("normals", "", eye="0,0,-1"), stored(0, 0, -1))
        rewound = "vn 0 0 1\n" + square(corners="4//1 3//1 2//1 1//1")
        self.check(self.front("normals", "", rewound), stored(0, 0, 1))
        self.check(self.front("normals", "", square(), "--normals=keep"), stored(0, 0, 1))

    def test_the_nearer_face_hides_the_farther(self):
        layers = (square(0, color="1 0 0"), square(-1e-4, color="0 0 1"))
        for order in (layers, layers[::-1]):
            self.check(self.front("unlit", "", "".join(order)), RED)

    def test_blending_goes_from_back_to_front(self):
        layers = (square(0, color="1 0 0"), square(-0.5, color="0 0 1"))
        for order in (layers, layers[::-1]):
            for between in ("", "o second\n"):
                picture = self.front("unlit", "d 0.5", between.join(order))
                self.check(picture, (*srgb(2 / 3, 0, 1 / 3), 191), within=2.5)

    def test_blending_is_in_linear_light(self):
        picture = self.front("unlit", "Kd 1 0 0\nd 0.5", square(), "--background=#0000ff")
        self.check(picture, (*srgb(0.5, 0, 0.5), 255))

    def test_cut_outs_show_what_is_behind(self):
        self.write("leaf.png", image([GREEN] * 4 + [(0, 255, 0, 0)] * 4))
        self.write("mask.png", image([WHITE] * 4 + [(0, 0, 0)] * 4))
        for maps in ("map_Kd leaf.png", "Kd 0 1 0\nmap_d mask.png"):
            wall = "usemtl wall\n" + square(-0.1)
            picture = self.front("unlit", maps + "\nnewmtl wall\nKd 1 0 0", square() + wall)
            self.check(picture, GREEN, x=8)
            self.check(picture, RED, x=24)

    def test_edges_are_smooth_and_keep_their_colour(self):
        picture = self.render(self.write_with_material("Kd 0.5 0.2 1"), "--shading=unlit")
        edge = [(x, y) for y in range(SIDE) for x in range(SIDE) if 0 < picture[y][x][3] < 255]
        self.assertGreater(len(edge), 10)
        for x, y in edge:
            self.check(picture, srgb(0.5, 0.2, 1), x, y, within=3)

    def test_debugging_shadings(self):
        self.check(self.front("uv", ""), (255 * 8.5 / SIDE, 255 * 24.5 / SIDE, 0), 8, 24)
        picture = self.front("wireframe", "")
        self.assertGreater(picture[MIDDLE][MIDDLE][3], 0)
        self.assertEqual(picture[MIDDLE][8][3], 0)

    def test_any_model_is_framed(self):
        def covered(size, offset, element):
            points = ((0, 0, 0), (size, 0, 0), (0, 0, -size))
            lines = (f"v {x + offset} {y} {z}\n" for x, y, z in points)
            picture = self.render(self.write("a.obj", "".join(lines) + element))
            return {(x, y) for y in range(SIDE) for x in range(SIDE) if picture[y][x][3]}

        usual = covered(1, 0, "f 1 2 3")
        self.assertGreater(len(usual), 30)
        self.assertTrue(all(0 < x < SIDE - 1 and 0 < y < SIDE - 1 for x, y in usual))
        for size, offset in ((1e-3, 0), (1e-20, 0), (1e5, 0), (1e25, 0), (1, 5e6)):
            self.assertLessEqual(len(covered(size, offset, "f 1 2 3") ^ usual), 2)
        self.assertGreater(len(covered(1, 0, "l 1 2")), 20)
        self.assertIn((MIDDLE, MIDDLE), covered(1, 0, "p 2"))

    def test_a_model_that_fills_little_of_its_bounds_fills_the_picture(self):
        model = self.write("a.obj", "v 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\n")
        picture = self.render(model)
        spans = []
        for lines in (picture, zip(*picture)):
            seen = [i for i, line in enumerate(lines) if any(pixel[3] for pixel in line)]
            self.assertAlmostEqual((seen[0] + seen[-1]) / 2, MIDDLE, delta=1.5)
            spans.append(len(seen))
        self.assertGreaterEqual(max(spans), 0.9 * SIDE)

    def test_looking_straight_down(self):
        model = self.write("a.obj", "v -1 0 1\nv 1 0 1\nv 0 0 -1\nf 1 2 3\n")
        self.check(self.render(model, "--eye=0,3,0", "--shading=normals"), stored(0, 1, 0))

    def test_a_blank_picture_is_explained(self):
        result = self.expect(0, "render", self.write_with_material("d 0"), "-o", "out.png")
        self.assertIn("[invisible-model]", result.stderr)

    def test_refusals_write_nothing(self):
        self.write("a.obj", TRIANGLE)
        self.write("t.png", image([RED]))
        for status, words, cause in (
            (2, "", "-o OUT.png"),
            (2, "-o a.obj", "overwrite the model"),
            (2, "-o b.jpg", "writes PNG"),
            (2, "-o t.png --texture t.png", "overwrite a texture"),
            (2, "-o b.png --eye 1,1,1 --target 1,1,1", "eye is at the target"),
            (1, "-o b.png --size 999999x10", "smaller --size"),
        ):
            self.assertIn(cause, self.expect(status, "render", "a.obj", *words.split()).stderr)
        self.assertEqual(sorted(os.listdir()), ["a.obj", "t.png"])


if __name__ == "__main__":
    unittest.main()

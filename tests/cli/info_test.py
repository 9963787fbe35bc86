"""What `plinth info` prints, and that names stay text wherever they are printed."""

import json
import os
import random
import struct
import unittest
from pathlib import Path

from glb import Glb
from program import POSITIONS, TRIANGLE, ProgramTest, png, strip

CONTROLS = "\x1b\x07\x7f\x9b\u202e\u2066"
HOSTILE_NAME = f'a"b\\c{CONTROLS}[31m %s%n \u00e9\U0001f600'


def as_float(value):
    return struct.unpack("f", struct.pack("f", value))[0]


class Report(ProgramTest):
    def test_text(self):
        model = self.write_with_material("Kd 1 0.5 0\nmap_Kd gone.png", "o band\n" + strip(1200))
        text = self.expect(0, "info", model).stdout
        for part in ("band: 1,200 triangles", "600 x 1 x 0", "diffuse 1 0.5 0"):
            self.assertIn(part, text)
        self.assertIn("gone.png (not found)", text)

    def test_an_image_file(self):
        counts = dict.fromkeys(("width", "height", "levels", "layers", "faces"), 1)
        expected = {"encoding": "png", "format": "rgba8", **counts}
        self.assertEqual(self.info(self.write("a.dat", png())), expected)
        self.assertIn("cut short", self.expect(1, "info", self.write("a.gif", "GIF89a")).stderr)

    def test_device_formats(self):
        basis = Path(__file__).resolve().parents[1] / "models/blocks-uastc.ktx2"
        model = self.write_with_material("map_Kd " + self.write("a.ktx2", basis.read_bytes()))
        for formats, wanted in (("bc,astc", "astc"), ("bc", "bc7"), ("bc1,bc3", "bc3"), ("etc2", "etc2-rgba")):
            textures = self.info(model, "--device-formats", formats)["materials"][0]["textures"]
            self.assertEqual(textures["diffuse"]["format"], wanted)
        self.assertEqual(self.info("a.ktx2")["format"], "rgba8")
        self.assertIn("(ktx2, 24 x 16, bc7)", self.expect(0, "info", model, "--device-formats=bc").stdout)
        self.assertIn("bc7", self.expect(2, "info", model, "--device-formats=bc,dxt").stderr)

    def test_only_check_decodes_pixels(self):
        model = self.write_with_material("map_Kd " + self.write("cut.png", png()[:-22]))
        self.assertEqual(self.info(model)["warnings"], [])
        self.assertIn("cut.png (png, 1 x 1)", self.expect(0, "info", model).stdout)
        self.assertIn("cut short", self.expect(0, "check", model).stderr)
        self.assertIn("cut short", self.expect(1, "check", "cut.png").stderr)

    def test_long_lists_are_cut_for_people_only(self):
        model = self.write("a.obj", POSITIONS + "".join(f"o n{i}\nf 1 2 3\n" for i in range(100)))
        text = self.expect(0, "info", model).stdout
        self.assertIn("and 88 more", text)
        self.assertNotIn("n99", text)
        self.assertEqual(len(self.info(model)["nodes"]), 100)

    def test_each_draw_is_measured_from_its_own_vertices(self):
        far = "o far\nv 5 5 5\nv 9 5 5\nv 5 9 5\nv 99 99 99\nf 4 5 6\nl 4 5\np 6\n"
        info = self.info(self.write("a.obj", "o near\n" + TRIANGLE + far))
        self.assertEqual([info[key] for key in ("triangles", "lines", "points")], [2, 1, 1])
        self.assertEqual(info["area"], 8.5)
        self.assertEqual(info["bounds"], {"min": [0, 0, 0], "max": [9, 9, 5]})

    def test_bounds_keep_their_detail_far_from_zero(self):
        text = "v 5000000.001 0 0\nv 5000001.002 0 0\nv 5000000.5 1 0\nf 1 2 3\n"
        bounds = self.info(self.write("a.obj", text))["bounds"]
        self.assertAlmostEqual(bounds["min"][0], 5000000.001, places=5)
        self.assertAlmostEqual(bounds["max"][0], 5000001.002, places=5)

    def test_floats_are_the_shortest_that_read_back(self):
        rng = random.Random(1)
        values = [as_float(rng.uniform(-1, 1) * 10 ** rng.randint(-30, 30)) for _ in range(1000)]
        values += [as_float(round(rng.uniform(-99, 99), rng.randint(0, 6))) for _ in range(1000)]
        library = "".join(f"newmtl {i}\nbump -bm {v:.9g} a.png\n" for i, v in enumerate(values))
        uses = "".join(f"usemtl {i}\nf 1 2 3\n" for i in range(len(values)))
        info = self.info(self.write_with_material(library, POSITIONS + uses))
        printed = {material["name"]: material["textures"] for material in info["materials"]}
        for i, value in enumerate(values):
            roundings = (float(f"{value:.{digits}g}") for digits in range(1, 10))
            shortest = next(rounded for rounded in roundings if as_float(rounded) == value)
            self.assertEqual(printed[str(i)]["bump"]["strength"], shortest)


class Names(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("a.mtl", f"newmtl {HOSTILE_NAME}\nmap_Kd {HOSTILE_NAME}.png\n")
        self.write("a.obj", f"mtllib a.mtl\no {HOSTILE_NAME}\nusemtl {HOSTILE_NAME}\n{TRIANGLE}")

    def assert_harmless(self, result):
        self.assertEqual([c for c in CONTROLS if c in result.stdout + result.stderr], [])

    def test_on_the_terminal(self):
        result = self.expect(0, "info", "a.obj")
        self.assert_harmless(result)
        escaped = r"\x1b\x07\x7f\u009b\u202e\u2066" + "[31m %s%n \u00e9\U0001f600"
        self.assertIn(escaped, result.stdout)
        self.assert_harmless(self.expect(0, "check", "a.obj"))

    def test_in_json(self):
        result = self.expect(0, "info", "--json", "a.obj")
        self.assert_harmless(result)
        self.assertEqual(json.loads(result.stdout)["nodes"][0]["name"], HOSTILE_NAME)

    def test_in_a_glb(self):
        self.assert_harmless(self.expect(0, "convert", "a.obj", "-o", "a.glb"))
        self.assertEqual(Glb("a.glb").json["nodes"][0]["name"], HOSTILE_NAME)

    def test_in_arguments(self):
        name = os.fsdecode(CONTROLS.encode() + b"\xff\xed\xa0\x80\xc0\x9b.obj")
        self.assert_harmless(self.expect(1, "info", name))
        self.assert_harmless(self.expect(2, name))
        self.assert_harmless(self.expect(2, "info", "--" + name))
        self.assert_harmless(self.expect(1, "convert", "a.obj", "-o", name + "/a.glb"))
        os.rename("a.obj", name)
        for words in ("info", "info --json", "check"):
            self.assert_harmless(self.expect(0, *words.split(), name))


if __name__ == "__main__":
    unittest.main()

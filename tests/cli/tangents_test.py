"""Tangents, held to their meaning and to the npm package `mikktspace`."""

import math
import os
import random
import struct
import subprocess
import unittest
from array import array
from pathlib import Path

from glb import Glb, half_cross
from program import POSITIONS, TRIANGLE, UV_TRIANGLE, ProgramTest, png, run

HERE = Path(__file__).resolve().parent
CORPUS = os.environ.get("PLINTH_CORPUS") and Path(os.environ["PLINTH_CORPUS"]).resolve()
NAMES = ("POSITION", "NORMAL", "TEXCOORD_0", "TANGENT")


def dot(a, b):
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def agree(a, b):
    return dot(a, b) > math.cos(math.radians(1)) and a[3] == b[3]


def corners_of(glb):
    """For each primitive with tangents, its corners as (position, normal, uv, tangent)."""
    for mesh in glb.json.get("meshes", []):
        for primitive in mesh["primitives"]:
            if "TANGENT" in primitive["attributes"]:
                vertices = list(zip(*(glb.accessor(primitive["attributes"][n]) for n in NAMES)))
                yield [vertices[i] for (i,) in glb.accessor(primitive["indices"])]


def has_area(triangle):
    flat = [(*uv, 0) for _, _, uv, _ in triangle]
    return any(half_cross(*(corner[0] for corner in triangle))) and any(half_cross(*flat))


def terrain(seed, side=14, scale=1):
    """Hills with holes, folded and collapsed uvs, repeated vertices and shuffled faces."""
    chance = random.Random(seed)
    lines, faces = [], []
    for x, y in ((x, y) for y in range(side) for x in range(side)):
        point = (x + chance.uniform(-0.3, 0.3), y + chance.uniform(-0.3, 0.3), chance.random())
        uv = (abs(x - 5) + chance.uniform(-0.7, 0.7), y) if chance.random() < 0.9 else (3, 3)
        lines += ["v {} {} {}".format(*(scale * p for p in point))] * 2
        lines += ["vt {} {}".format(*uv), f"vn {chance.uniform(-0.4, 0.4)} 0.2 1"]
    for a in (y * side + x + 1 for y in range(side - 1) for x in range(side - 1)):
        for face in ((a, a + 1, a + side), (a + 1, a + side + 1, a + side), (a, a, a + 1)):
            if chance.random() < 0.9:
                corners = (f"{2 * i - chance.randrange(2)}/{i}/{i}" for i in face)
                faces.append("f " + " ".join(corners))
    chance.shuffle(faces)
    return "\n".join(lines + faces) + "\n"


def wheel(spokes, turn=0, first=1):
    """One closed fan at the origin, with its image turned by an angle."""
    lines = ["v 0 0 0", "vt 0 0", "vn 0 0 1"]
    for angle in (math.tau * i / spokes for i in range(spokes)):
        lines.append(f"v {math.cos(angle)} {math.sin(angle)} 0")
        lines.append(f"vt {math.cos(angle - turn)} {math.sin(angle - turn)}")
    for i in range(spokes):
        face = (first, first + 1 + i, first + 1 + (i + 1) % spokes)
        lines.append("f " + " ".join(f"{corner}/{corner}/1" for corner in face))
    return "\n".join(lines) + "\n"


class TangentsTest(ProgramTest):
    def convert(self, model, *options):
        self.expect(0, "convert", model, "-o", "out.glb", *options)
        return Glb("out.glb")

    def tangents(self, text):
        (corners,) = corners_of(self.convert(self.write("model.obj", text), "--tangents"))
        return [corner[3] for corner in corners]

    def check_against_package(self, models):
        parts = [part for m in models for part in corners_of(self.convert(m, "--tangents"))]
        inputs = (array("f", (x for p, n, uv, _ in part for x in p + n + uv)) for part in parts)
        paths = [self.write(f"{i}.bin", floats.tobytes()) for i, floats in enumerate(inputs)]
        subprocess.run(["node", HERE / "mikktspace.mjs", *paths], check=True)
        verdicts = []
        for part, path in zip(parts, paths):
            for _, normal, _, tangent in part:
                self.assertAlmostEqual(dot(tangent, tangent), 1, 5)
                self.assertAlmostEqual(dot(tangent, normal), 0, 3)
                self.assertIn(tangent[3], (1, -1))
            # The package takes v to run up the image.
            answers = struct.iter_unpack("4f", Path(path).read_bytes())
            theirs = [(x, y, z, -w) for x, y, z, w in answers]
            for at in range(0, len(part), 3):
                if has_area(part[at : at + 3]):
                    verdicts += [agree(part[i][3], theirs[i]) for i in range(at, at + 3)]
        print(f"{self.id()}: {sum(verdicts)} of {len(verdicts)} corners agree")
        self.assertGreater(len(verdicts), 1000)
        self.assertGreaterEqual(sum(verdicts), 0.999 * len(verdicts))

    def test_the_sample_agrees_with_the_package(self):
        self.check_against_package([HERE / "../../samples/plinth/plinth.obj"])

    def test_generated_meshes_agree_with_the_package(self):
        self.check_against_package(self.write(f"{i}.obj", terrain(i)) for i in range(20))

    @unittest.skipUnless(CORPUS, "set PLINTH_CORPUS to the folder of public models")
    def test_the_corpus_agrees_with_the_package(self):
        models = sorted((CORPUS / "obj").rglob("*.obj"))
        textured = (model for model in models if b"\nvt" in model.read_bytes())
        self.check_against_package(m for m in textured if run("info", m).returncode == 0)

    @unittest.skipUnless(CORPUS, "set PLINTH_CORPUS to the folder of public models")
    def test_signs_match_those_that_khronos_ships(self):
        glb = Glb(next((CORPUS / "gltf").rglob("NormalTangentMirrorTest.glb")))
        (corners,) = corners_of(glb)
        lines = [
            "v {} {} {}\nvn {} {} {}\nvt {} {}\n".format(*position, *normal, u, 1 - v)
            for position, normal, (u, v), _ in corners
        ]
        for at in range(1, len(corners), 3):
            lines.append("f " + " ".join(f"{i}/{i}/{i}" for i in range(at, at + 3)) + "\n")
        ours = self.tangents("".join(lines))
        self.assertEqual([t[3] for t in ours], [corner[3][3] for corner in corners])
        self.assertGreater(min(dot(t, corner[3]) for t, corner in zip(ours, corners)), 0.99)

    def test_a_mirrored_seam_splits_and_both_sides_point_to_the_images_top(self):
        text = POSITIONS + "v -1 0 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\nf 1/1 3/3 4/2\n"
        self.assertEqual(self.tangents(text), [(1, 0, 0, 1)] * 3 + [(-1, 0, 0, -1)] * 3)
        self.assertEqual(len(list(Glb("out.glb").vertices())), 6)

    def test_closed_fans_that_only_touch_stay_apart(self):
        tangents = self.tangents(wheel(5) + wheel(7, math.pi / 2, first=7))
        self.assertTrue(all(agree(t, (1, 0, 0, 1)) for t in tangents[:15]))
        self.assertTrue(all(agree(t, (0, 1, 0, 1)) for t in tangents[15:]))

    def test_a_triangle_without_uv_area_borrows(self):
        text = POSITIONS + "v -1 0 0\nvt 0 0\nvt 0 1\nvt 1 0\nf 1/1 2/2 3/3\nf 1/1 3/3 4/1\n"
        self.assertEqual(self.tangents(text), [(0, 1, 0, -1)] * 5 + [(1, 0, 0, 1)])

    def test_every_instruction_set_gives_the_same_bytes(self):
        model = self.write("model.obj", terrain(2))
        self.assertEqual(
            self.convert(model, "--tangents").binary,
            self.convert(model, "--tangents", "--simd=none").binary,
        )

    def test_size_makes_no_difference(self):
        expected = self.tangents(terrain(1))
        for scale in (2.0**-80, 2.0**80):
            self.assertTrue(all(map(agree, self.tangents(terrain(1, scale=scale)), expected)))

    def test_very_many_triangles_on_one_vertex(self):
        # Without its last face the fan is open, and has to be walked.
        text = wheel(200_000).rsplit("f", 1)[0]
        glb = self.convert(self.write("wheel.obj", text), "--tangents")
        tangents = glb.accessor(glb.json["meshes"][0]["primitives"][0]["attributes"]["TANGENT"])
        self.assertEqual(len(tangents), 200_001)
        self.assertTrue(agree(tangents[0], (1, 0, 0, 1)))

    def test_relief_maps_ask_for_tangents(self):
        self.write("map.png", png())
        for statement, geometry, options, expected in (
            ("norm map.png", UV_TRIANGLE, (), True),
            ("bump map.png", UV_TRIANGLE, (), True),
            ("map_Kd map.png", UV_TRIANGLE, (), False),
            ("norm map.png", UV_TRIANGLE, ("--no-tangents",), False),
            ("norm map.png", UV_TRIANGLE, ("--normals=keep",), False),
            ("norm map.png", TRIANGLE, (), False),
        ):
            glb = self.convert(self.write_with_material(statement, geometry), *options)
            self.assertEqual("TANGENT" in next(glb.vertices()), expected, (statement, options))


if __name__ == "__main__":
    unittest.main()

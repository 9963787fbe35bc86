"""The options that shape the buffers: what `info` says of them, and what `convert` writes."""

import collections
import math
import random
import unittest

from glb import Glb, half_cross, validation_errors
from program import TRIANGLE, ProgramTest, strip, tga


def hills(seed, side=6):
    """Three bumpy patches in the unit cube with two materials, a line and a point."""
    rng = random.Random(seed)
    lines = ["mtllib hills.mtl"]
    for patch in range(3):
        lines += [f"o patch{patch}", f"usemtl paint{patch % 2}"]
        for i in range(side * side):
            u, v = i % side / side, i // side / side
            lines += [f"v {u} {v} {(patch + rng.random() / 4) / 3}", f"vt {u} {v}"]
        for i in range(side * (side - 1)):
            if i % side < side - 1:
                corners = (patch * side * side + i + step for step in (1, 2, side + 2, side + 1))
                a, b, c, d = (f"{corner}/{corner}" for corner in corners)
                lines += [f"f {a} {b} {c}", f"f {a} {c} {d}"]
    return "\n".join([*lines, "l 1 2", "p 3", ""])


def random_layout(rng, types):
    """Returns it with the type of its position."""
    names = ["position", *(name for name in types if name != "position" and rng.random() < 0.6)]
    rng.shuffle(names)
    chosen = {name: rng.choice(types[name].split()) for name in names}
    text = "".join(f"{rng.choice(',,/')}{name}:{kind}" for name, kind in chosen.items())
    return text[1:], chosen["position"]


GLTF_TYPES = {
    "position": "f32 f32x4 snorm16 unorm16",
    "normal": "f32 snorm8 snorm16x4",
    "uv": "f32 unorm8 snorm8 unorm16 snorm16",
    "color": "f32 f32x3 unorm8 unorm16x3",
    "tangent": "f32 snorm8 snorm16",
}
ALL_TYPES = {**GLTF_TYPES, "position": "f32 f16 snorm16 snorm10 unorm10", "uv": "f32 f16 unorm16"}
# The most that storing a coordinate between 0 and 1 can change it.
ROUNDING = {"f16": 2**-12, "snorm16": 2**-15, "unorm16": 2**-16, "snorm10": 1e-3, "unorm10": 5e-4}
SHARED_FLAGS = [
    ["--tangents", "--no-tangents"],
    ["--normals=keep", "--normals=smooth", "--normals=flat"],
    ["--weld=0", "--weld=0.001"],
    ["--optimize"],
    ["--merge"],
    ["--indices=16", "--indices=32", "--indices=none"],
]
INFO_FLAGS = [*SHARED_FLAGS, ["--clockwise"], ["--bottom-left-uvs"], ["--left-handed"]]


def random_flags(rng, choices, types):
    flags = [rng.choice(choice) for choice in choices if rng.random() < 0.5]
    if rng.random() < 0.3:
        return flags, 1e-6
    layout, position = random_layout(rng, types)
    return [*flags, "--layout", layout], ROUNDING.get(position, 1e-6)


class BuffersTest(ProgramTest):
    def write_hills(self, seed=1, side=6):
        self.write("hills.mtl", "newmtl paint0\nKd 1 0 0\nnewmtl paint1\nKd 0 1 0\n")
        return self.write("hills.obj", hills(seed, side))

    def convert(self, model, *flags, output="out.glb"):
        self.expect(0, "convert", model, "-o", output, *flags)
        return Glb(output)


class SameSurface(BuffersTest):
    def assert_same(self, got, expected, rounding):
        for key in ("triangles", "lines", "points"):
            self.assertEqual(got[key], expected[key])
        self.assertAlmostEqual(got["area"], expected["area"], delta=20 * rounding)
        for end in ("min", "max"):
            for a, b in zip(got["bounds"][end], expected["bounds"][end]):
                self.assertAlmostEqual(a, b, delta=rounding)

    def test_info_under_random_flags(self):
        for seed in range(60):
            model = self.write_hills(seed)
            flags, rounding = random_flags(random.Random(seed), INFO_FLAGS, ALL_TYPES)
            if "--indices=none" not in flags:
                flags += [[], ["--lods=2"], ["--adjacency"]][seed % 3]
            with self.subTest(seed=seed, flags=flags):
                expected = self.info(model)
                if "--left-handed" in flags:
                    if "position:unorm" in " ".join(flags):
                        self.assertIn("holds 0 to 1", self.expect(1, "info", model, *flags).stderr)
                        continue
                    low, high = expected["bounds"]["min"], expected["bounds"]["max"]
                    low[2], high[2] = -high[2], -low[2]
                self.assert_same(self.info(model, *flags), expected, rounding)

    def test_convert_under_random_flags(self):
        outputs = [f"{seed}.glb" for seed in range(60)]
        for seed, output in enumerate(outputs):
            model = self.write_hills(seed)
            flags, rounding = random_flags(random.Random(seed), SHARED_FLAGS, GLTF_TYPES)
            with self.subTest(seed=seed, flags=flags):
                expected = self.convert(model).measure()
                got = self.convert(model, *flags, output=output).measure()
                self.assert_same(got, expected, rounding)
                self.assertLess(math.dist(got["facing"], expected["facing"]), 20 * rounding)
        self.assertEqual(validation_errors(outputs), [])


class Costs(BuffersTest):
    def test_bytes(self):
        self.write("a.tga", tga([[(0, 0, 0, 255)] * 3] * 5))
        model = self.write_with_material("map_Kd a.tga\nmap_Ks a.tga\nmap_Ke gone.png")
        for flags, vertices, indices in (
            ("", 3 * 32, 12),
            ("--indices 16", 3 * 32, 6),
            ("--indices none --tangents", 3 * 48, 0),
            ("--layout position/normal:snorm10,uv:f16", 3 * 20, 12),
            ("--adjacency", 3 * 32, 36),
        ):
            expected = {"vertices": vertices, "indices": indices, "textures": 60}
            expected["total"] = sum(expected.values())
            self.assertEqual(self.info(model, *flags.split())["gpu_bytes"], expected, flags)
        self.assertIn("168 in all: 96 of vertices", self.expect(0, "info", model).stdout)

    def test_cache_misses_match_a_simulation(self):
        model = self.write_hills(side=9)
        for flags in ([], ["--optimize"], ["--indices=16"], ["--indices=none"]):
            glb, misses = self.convert(model, *flags), 0
            for primitive, _ in glb.primitives():
                cache = collections.deque(maxlen=16)
                for vertex in glb.corners(primitive) if primitive["mode"] == 4 else []:
                    if vertex not in cache:
                        cache.append(vertex)
                        misses += 1
            info = self.info(model, *flags)
            self.assertEqual(info["cache_misses_per_triangle"], misses / info["triangles"])

    def test_each_draw_has_its_bounds(self):
        model = self.write("a.obj", TRIANGLE + "o far\nv 5 5 5\nv 9 5 5\nv 5 9 5\nf 4 5 6\n")
        near, far = (draw["bounds"] for draw in self.info(model)["draw_list"])
        self.assertEqual(near, {"min": [0, 0, 0], "max": [1, 1, 0]})
        self.assertEqual(far, {"min": [5, 5, 5], "max": [9, 9, 5]})
        self.assertEqual(self.info(model, "--merge")["draws"], 1)

    def test_levels_of_detail(self):
        if "meshopt" not in self.expect(0, "--version").stdout:
            self.skipTest("this build has no meshoptimizer")
        model = self.write_hills(side=20)
        flags = ["--lods=2", "--normals=smooth", "--crease=180"]
        info = self.info(model, *flags)
        fine, coarse = info["lods"]
        self.assertTrue(info["triangles"] > fine["triangles"] > coarse["triangles"])
        self.assertTrue(0 < fine["error"] <= coarse["error"])
        levels = [draw["lods"][0] for draw in info["draw_list"] if draw["triangles"]]
        self.assertEqual(sum(level["triangles"] for level in levels), fine["triangles"])
        self.assertRegex(self.expect(0, "info", model, *flags).stdout, r"lod 2 +[\d,]+ triangles")
        self.assertLess(self.info(model, "--simplify=0.3")["triangles"], info["triangles"])

    def test_a_flat_model_is_flat_after_simplifying(self):
        if "meshopt" not in self.expect(0, "--version").stdout:
            self.skipTest("this build has no meshoptimizer")
        flags = ["--normals=flat", "--simplify=0.2", "--tangents"]
        glb = self.convert(self.write_hills(side=12), *flags)
        parts = [part for part, _ in glb.primitives() if part["mode"] == 4]
        self.assertEqual(len(parts), 3)
        for part in parts:
            positions, normals, tangents = (
                glb.accessor(part["attributes"][name]) for name in ("POSITION", "NORMAL", "TANGENT")
            )
            for corners in zip(*[iter(glb.corners(part))] * 3):
                cross = half_cross(*(positions[i] for i in corners))
                facing = [value / math.hypot(*cross) for value in cross]
                for i in corners:
                    self.assertLess(math.dist(normals[i], facing), 1e-5)
                    self.assertLess(abs(sum(t * n for t, n in zip(tangents[i], facing))), 1e-5)
        self.assertEqual(validation_errors(["out.glb"]), [])


class Layouts(BuffersTest):
    def test_defaults_streams_and_alignment(self):
        model = self.write("a.obj", TRIANGLE)
        flags = ["--layout", "normal:snorm8, position/uv1:f16,color:unorm8x3,tangent:snorm10"]
        (buffers,) = self.info(model, *flags)["buffers"]
        self.assertEqual(buffers["strides"], [16, 12])
        places = [(a["stream"], a["offset"]) for a in buffers["layout"]]
        self.assertEqual(places, [(0, 0), (0, 4), (1, 0), (1, 4), (1, 8)])
        spelled = "normal:snorm8x3,position:f32x3/uv1:f16x2,color:unorm8x3,tangent:snorm10x4"
        self.assertIn(spelled, self.expect(0, "info", model, *flags).stdout)

    def test_custom_attributes_and_further_joints(self):
        layout = "position,_BATCHID:u16,@heat:f16x2,joints:u8,weights:unorm8,joints1:u8,weights1"
        (buffers,) = self.info(self.write("a.obj", TRIANGLE), "--layout", layout)["buffers"]
        places = [(a["name"], a["offset"]) for a in buffers["layout"][1:4]]
        self.assertEqual(places, [("custom", 12), ("custom", 16), ("joints", 20)])
        self.assertEqual(buffers["strides"], [48])

    def test_bad_values_are_usage_errors(self):
        layouts = ["", "normal", "position,", "position//uv", "position,position", "position:f64"]
        layouts += ["position:f32x5", "position:snorm10x3", "position1", "position,uvs"]
        layouts += ["position" + "".join(f"/uv{i}" for i in range(8))]
        layouts += ["position,@", "position,_A,_A:u8", "position,custom", "position,_" + "A" * 200]
        others = ["--max-influences=17", "--max-influences=0"]
        others += ["--indices=8", "--simplify=0", "--simplify=2", "--weld=-1", "--lods=1.5"]
        for flag in [f"--layout={layout}" for layout in layouts] + others:
            self.assertIn(" takes ", self.expect(2, "info", "a.obj", flag).stderr)

    def test_what_gltf_cannot_hold_is_a_usage_error(self):
        words = ["convert", self.write("a.obj", TRIANGLE), "-o", "a.glb"]
        for wrong in ("uv:f16x2", "normal:snorm10x4", "normal:unorm8x3", "tangent:f32x3", "uv1"):
            self.assertIn(wrong, self.expect(2, *words, f"--layout=position,{wrong}").stderr)
        for flag in "--left-handed --clockwise --bottom-left-uvs --meshlets --adjacency".split():
            self.expect(2, *words, flag)

    def test_quantization_is_required_only_where_needed(self):
        model = self.write("a.obj", TRIANGLE)
        core = self.convert(model, "--layout=position,uv:unorm16,color:unorm8")
        self.assertNotIn("extensionsRequired", core.json)
        quantized = self.convert(model, "--layout=position:unorm8/normal:snorm8")
        self.assertEqual(quantized.json["extensionsRequired"], ["KHR_mesh_quantization"])
        self.assertIn({"POSITION": (1, 0, 0), "NORMAL": (0, 0, 1)}, list(quantized.vertices()))
        self.assertEqual(validation_errors(["out.glb"]), [])

    def test_short_indices_split_a_large_mesh(self):
        glb = self.convert(self.write("a.obj", strip(70000)), "--indices=16")
        types = [glb.json["accessors"][p["indices"]]["componentType"] for p, _ in glb.primitives()]
        self.assertEqual(types, [5123, 5123])
        self.assertEqual(self.info("a.obj", "--indices=16")["area"], 35000)
        self.assertEqual(validation_errors(["out.glb"]), [])


if __name__ == "__main__":
    unittest.main()

"""`convert --compress` and `--report`, judged by meshoptimizer's own decoder, the validator, three.js and gltfpack."""

import base64
import json
import math
import os
import random
import subprocess
import unittest
from pathlib import Path

from glb import validation_errors
from meaning import Document
from program import PLINTH, TRIANGLE, UV_TRIANGLE, ProgramTest, png, tga
from rigs import Rig

HERE = Path(__file__).resolve().parent
MODELS = HERE.parent / "models"
SIDE, SPACING = 60, 0.7
SIZE = (SIDE - 1) * SPACING
FRAMES = 61


def unit(*vector):
    return tuple(value / math.hypot(*vector) for value in vector)


def sheet(rig, is_rigged=False, **more):
    """A bumpy square, far from the origin, with every attribute. A vertex can be told by its x and y."""
    rng = random.Random(1)
    cells = [(x, y) for y in range(SIDE) for x in range(SIDE)]
    rows = {
        "POSITION": [(500 + x * SPACING, y * SPACING, math.sin(x / 5) + rng.random() / 9) for x, y in cells],
        "NORMAL": [unit(-math.cos(x / 5), rng.random() / 9, 3) for x, _ in cells],
        "TANGENT": [(*unit(3, 0, math.cos(x / 5)), 1 if y < 9 else -1) for x, y in cells],
        "TEXCOORD_0": [(x / 7 - 3, y / SIDE) for x, y in cells],
        "COLOR_0": [(x / SIDE, y / SIDE, rng.random(), 1) for x, y in cells],
        "_HEAT": [(rng.random(),) for _ in cells],
    }
    if is_rigged:
        rows["WEIGHTS_0"] = [(1 - y / 200, y / 200, 0, 0) for _, y in cells]
        more["targets"] = [{"POSITION": rig.accessor([(0, 0, math.cos(y / 3)) for _, y in cells]),
                            "NORMAL": rig.accessor([(0, math.sin(y / 3) * 1.5, 0) for _, y in cells])},
                           {"POSITION": rig.accessor([(0, 0, 7.3 * (x < 2)) for x, _ in cells])},
                           {"POSITION": rig.accessor([(0, 0, 0)] * len(cells))}]
    attributes = {name: rig.accessor(values) for name, values in rows.items()}
    if is_rigged:
        attributes["JOINTS_0"] = rig.accessor([(0, int(y > 0), 0, 0) for _, y in cells], "H")
    quads = [y * SIDE + x for x, y in cells if max(x, y) < SIDE - 1]
    corners = [(i + step,) for i in quads for step in (0, 1, SIDE + 1, 0, SIDE + 1, SIDE)]
    rig.add("meshes", {"primitives": [
        {"attributes": attributes, "indices": rig.accessor(corners, "H"), "material": 0, **more}]})
    return rig


def still(**material):
    return sheet(Rig([{"mesh": 0}], materials=[material]))


def mapped(image):
    uri = "data:image/png;base64," + base64.b64encode(image).decode()
    rig = still(normalTexture={"index": 0})
    rig.file.update(images=[{"uri": uri}], textures=[{"source": 0}])
    return rig


def dancer():
    rig = sheet(Rig([{"mesh": 0, "skin": 0}, {"children": [2]}, {}], skins=[{"joints": [1, 2]}]), is_rigged=True)
    rig.file["scenes"][0]["nodes"].remove(2)
    times = [frame / 30 for frame in range(FRAMES)]
    tracks = {
        (1, "translation"): [(3 * time, 0, 0) for time in times],
        (1, "scale"): [(1, 1, 1)] * FRAMES,
        (2, "rotation"): [unit(math.sin(5 * time), 0, 0, 2) for time in times],
        (0, "weights"): [(weight,) for time in times for weight in (time / 2, math.sin(time), 0)],
    }
    keys = rig.accessor([(time,) for time in times])
    rig.add("animations", {
        "samplers": [{"input": keys, "output": rig.accessor(values)} for values in tracks.values()],
        "channels": [{"sampler": i, "target": {"node": node, "path": path}} for i, (node, path) in enumerate(tracks)]})
    return rig


def run_node(script, *arguments, jobs=None):
    return subprocess.run(["node", HERE / script, *arguments], input=json.dumps(jobs), stdout=subprocess.PIPE,
                          text=True, check=True).stdout


def first_primitive(document):
    return document.json["meshes"][0]["primitives"][0]


def values_of(document, accessor):
    return list(map(document.reader(accessor), range(document.count(accessor))))


def cells_of(document):
    positions = values_of(document, first_primitive(document)["attributes"]["POSITION"])
    return [(round((x - 500) / SPACING), round(y / SPACING)) for x, y, _ in positions]


def triangles_of(document):
    """Each starts at its least corner, which keeps its winding."""
    cells = cells_of(document)
    corners = [cells[index] for index, in values_of(document, first_primitive(document)["indices"])]
    triangles = [corners[i:i + 3] for i in range(0, len(corners), 3)]
    return [min(triangle[i:] + triangle[:i] for i in range(3)) for triangle in triangles]


def largest_difference(first, second):
    return max(abs(a - b) for a, b in zip(first, second))


def degrees_apart(first, second):
    return math.degrees(math.dist(unit(*first[:3]), unit(*second[:3]))) + 180 * math.dist(first[3:], second[3:])


class Compress(ProgramTest):
    def cook(self, rig, *options):
        """The source, and the output with its compression undone, which lets the validator read its values."""
        self.result = self.expect(0, "convert", self.write("in.gltf", rig.text()), "-o", "out.glb", "--compress",
                                  *options)
        run_node("gltfpack.mjs", jobs=[{"output": "out.glb", "plain": "plain.gltf"}])
        self.assertEqual(validation_errors(["out.glb", "plain.gltf"]), [])
        return Document("in.gltf"), Document("plain.gltf")

    def error_in(self, documents, name, measure, target=None):
        """The most that one attribute, or a target's deltas for it, changed at any vertex."""
        sides = []
        for document in documents:
            primitive = first_primitive(document)
            accessors = primitive["attributes"] if target is None else primitive["targets"][target]
            sides.append(dict(zip(cells_of(document), values_of(document, accessors[name]))))
        self.assertEqual(sides[0].keys(), sides[1].keys())
        return max(measure(sides[0][cell], sides[1][cell]) for cell in sides[0])

    def assert_errors(self, documents, position, normal, uv, color, weight):
        bounds = [("POSITION", math.dist, position * SIZE), ("NORMAL", degrees_apart, normal),
                  ("TANGENT", degrees_apart, normal), ("TEXCOORD_0", largest_difference, uv),
                  ("COLOR_0", largest_difference, color), ("WEIGHTS_0", largest_difference, weight),
                  ("_HEAT", largest_difference, 0), ("POSITION", math.dist, position * SIZE, 0),
                  ("POSITION", math.dist, position * SIZE, 1), ("POSITION", math.dist, 0, 2),
                  ("NORMAL", math.dist, math.radians(normal), 0)]
        for name, measure, bound, *target in bounds:
            with self.subTest(name=name, target=target):
                # A load scales directions and weights, to make their lengths and sums 1.
                slack = 1e-5 if name in ("NORMAL", "TANGENT", "WEIGHTS_0") else 0
                self.assertLessEqual(self.error_in(documents, name, measure, *target), bound + slack)
        self.assertEqual(sorted(triangles_of(documents[0])), sorted(triangles_of(documents[1])))

    def test_every_value_is_within_its_bound_and_options_change_those(self):
        sizes = []
        for bounds in [(0.002, 8, 0.01, 0.01, 0.01), None, (1e-6, 0.05, 1e-6, 1e-4, 1e-4), (0, 0, 0, 0, 0)]:
            names = ("position", "normal", "uv", "color", "weight")
            options = [f"--{name}-error={bound}" for name, bound in zip(names, bounds or ())]
            documents = self.cook(dancer(), "--keep-attributes", *options)
            self.assert_errors(documents, *bounds or (0.0001, 1.5, 1 / 8192, 0.002, 0.004))
            sizes.append(Path("out.glb").stat().st_size)
        self.assertEqual(sizes, sorted(set(sizes)))

    def test_redundant_keys_and_tracks_go(self):
        _, cooked = self.cook(dancer())
        clip = cooked.json["animations"][0]
        keys = {channel["target"]["path"]: cooked.count(clip["samplers"][channel["sampler"]]["input"])
                for channel in clip["channels"]}
        self.assertEqual(keys.keys(), {"translation", "rotation", "weights"})
        self.assertEqual(keys["translation"], 2)
        self.assertLess(keys["weights"], FRAMES / 2)
        self.assertIn("sparse", cooked.json["accessors"][first_primitive(cooked)["targets"][1]["POSITION"]])

    def test_a_coarse_spline_keeps_unit_quaternions(self):
        rig = still()
        keys = [(0, 0, 0, 0), unit(1, 2, 3, 4), (9, 0, 0, 0), (0, 9, 0, 0), unit(4, 1, 1, 2), (0, 0, 0, 0)]
        rig.add_clip("turn", 0, "rotation", keys)
        rig.file["animations"][0]["samplers"][0]["interpolation"] = "CUBICSPLINE"
        _, cooked = self.cook(rig, "--rotation-error=5")
        self.assertEqual(cooked.json["animations"][0]["samplers"][0]["interpolation"], "CUBICSPLINE")

    def test_three_js_plays_it_at_its_real_size(self):
        self.cook(dancer())
        self.expect(0, "convert", "in.gltf", "-o", "whole.glb")
        whole, cooked = map(json.loads, run_node("three_bounds.mjs", "whole.glb", "out.glb").splitlines())
        self.assertGreater(largest_difference(whole[0], whole[1]), 1)
        for first, second in zip(whole, cooked):
            self.assertLess(largest_difference(first, second), SIZE / 200)

    def test_only_what_nothing_draws_is_left_out_and_it_is_named(self):
        _, cooked = self.cook(still())
        self.assertEqual(first_primitive(cooked)["attributes"].keys(), {"POSITION", "NORMAL", "COLOR_0"})
        for name in ("'uv'", "'tangent'", "'_HEAT'"):
            self.assertRegex(self.result.stderr, f"{name} is left out.*--keep-attributes")
        _, cooked = self.cook(mapped(png()))
        self.assertLessEqual({"TEXCOORD_0", "TANGENT"}, first_primitive(cooked)["attributes"].keys())
        _, cooked = self.cook(still(), "--layout", "position,uv")
        self.assertIn("TEXCOORD_0", first_primitive(cooked)["attributes"])

    def test_a_file_with_no_normals_gets_none(self):
        rig = still()
        del rig.file["meshes"][0]["primitives"][0]["attributes"]["NORMAL"]
        _, cooked = self.cook(rig)
        self.assertNotIn("NORMAL", first_primitive(cooked)["attributes"])
        self.assertEqual(len(cells_of(cooked)), SIDE * SIDE)
        documents = self.cook(rig, "--normal-error=0.01")
        self.assertLess(self.error_in(documents, "POSITION", math.dist), math.radians(0.01) * SPACING * 1.5)
        for option in ("--normals=smooth", "--keep-attributes", "--lods=1"):
            self.assertIn("NORMAL", first_primitive(self.cook(rig, option)[1])["attributes"])

    def test_a_missing_map_still_needs_its_uvs(self):
        self.expect(0, "convert", self.write_with_material("map_Kd gone.png"), "-o", "out.glb", "--compress")
        self.assertIn("TEXCOORD_0", first_primitive(Document("out.glb"))["attributes"])

    def test_uvs_stay_within_a_quarter_of_a_texel(self):
        documents = self.cook(mapped(tga([[(128, 128, 255, 255)] * 16000])))
        self.assertLessEqual(self.error_in(documents, "TEXCOORD_0", largest_difference), 0.25 / 16000)

    def test_blended_triangles_keep_their_order(self):
        self.assertEqual(*map(triangles_of, self.cook(still(alphaMode="BLEND"))))
        variants = {"KHR_materials_variants": {"mappings": [{"material": 1, "variants": [0]}]}}
        rig = sheet(Rig([{"mesh": 0}], materials=[{}, {"alphaMode": "BLEND"}], extensionsUsed=list(variants),
                        extensions={"KHR_materials_variants": {"variants": [{"name": "glass"}]}}), extensions=variants)
        self.assertEqual(*map(triangles_of, self.cook(rig)))
        self.assertNotEqual(*map(triangles_of, self.cook(still())))

    def test_a_large_fan_is_not_ordered_as_that_would_take_minutes(self):
        count = 3000
        rim = [(500 + SPACING * (i % 100), SPACING * (i // 100), 0) for i in range(count)]
        spokes = random.Random(2).sample(range(1, count - 1), count - 2)
        rig = Rig([{"mesh": 0}])
        rig.add_mesh(rim)
        rig.file["meshes"][0]["primitives"][0]["indices"] = rig.accessor(
            [(corner,) for spoke in spokes for corner in (0, spoke, spoke + 1)], "H")
        self.assertEqual(*map(triangles_of, self.cook(rig)))

    def test_a_load_has_nothing_left_to_do(self):
        """The reader streams an indexed list that uses all its vertices, and lacks no normals or tangents."""
        _, cooked = self.cook(mapped(png()))
        indices = [index for index, in values_of(cooked, first_primitive(cooked)["indices"])]
        self.assertEqual(list(dict.fromkeys(indices)), list(range(SIDE * SIDE)))
        self.assertEqual(self.info("out.glb")["vertices"], SIDE * SIDE)
        self.assertEqual(self.info("out.glb")["warnings"], [])

    def test_every_kind_of_model_and_container_is_valid_and_the_same_on_any_threads(self):
        names = ["everything.gltf", "features.gltf", "features.fbx", "rig.fbx", "features.ply", "shed.obj",
                 "stage.usda"]
        jobs = []
        for index, name in enumerate(names):
            output = f"{index}.{'gltf' if index % 2 else 'glb'}"
            arguments = ["convert", MODELS / name, "--compress", "--lods", "2", "-o", output]
            self.expect(0, *arguments, "--threads", "1")
            first = Path(output).read_bytes()
            self.expect(0, *arguments, "--threads", "5")
            self.assertEqual(Path(output).read_bytes(), first)
            self.assertEqual(self.info(output)["triangles"], self.info(MODELS / name)["triangles"])
            jobs.append({"output": output, "plain": f"plain-{index}.gltf"})
        run_node("gltfpack.mjs", jobs=jobs)
        self.assertEqual(validation_errors([path for job in jobs for path in job.values()]), [])

    def assert_as_small_as_gltfpack(self, models):
        self.expect(0, "convert", *models, "-o", "cooked", "--compress", "--depfile", "cooked.d")
        jobs = [{"words": ["-cc", "-i", str(model)], "output": f"{model.stem}.packed.glb", "plain": "plain.gltf"}
                for model in models]
        run_node("gltfpack.mjs", jobs=jobs)
        for model, job in zip(models, jobs):
            ratio = Path("cooked", f"{model.stem}.glb").stat().st_size / Path(job["output"]).stat().st_size
            self.assertLessEqual(ratio, 1.1, model.name)
            self.assertIn(model.name, Path("cooked.d").read_text())

    def test_it_is_as_small_as_gltfpack_makes_it(self):
        rigs = {"still.gltf": still(), "dancer.gltf": dancer()}
        self.assert_as_small_as_gltfpack([Path(self.write(name, rig.text())) for name, rig in rigs.items()])

    @unittest.skipUnless("PLINTH_CORPUS" in os.environ, "PLINTH_CORPUS names no folder of public models")
    def test_public_models_are_as_small_too(self):
        folder = Path(os.environ["PLINTH_CORPUS"], "gltf/khronos-samples")
        names = ["Duck", "Fox", "CesiumMilkTruck", "MetalRoughSpheresNoTextures", "IridescenceSuzanne"]
        self.assert_as_small_as_gltfpack([folder / name / "glTF-Binary" / f"{name}.glb" for name in names])

    def test_options_that_would_do_nothing_are_refused(self):
        self.write("a.obj", TRIANGLE)
        for words, *options in [("need --compress", "--uv-error=0", "-o", "a.glb"),
                                ("need --compress", "--keep-attributes", "-o", "a.glb"),
                                ("takes an angle", "--compress", "--normal-error=-1", "-o", "a.glb"),
                                ("is for --report", "--json", "-o", "a.glb"),
                                ("not USDZ", "--compress", "-o", "a.usdz"),
                                ("not USDZ", "--lods=1", "-o", "a.usdz"),
                                ("only PNG and JPEG", "--textures=ktx2", "-o", "a.usdz")]:
            self.assertIn(words, self.expect(2, "convert", "a.obj", *options).stderr)
        self.assertEqual(os.listdir(), ["a.obj"])


class Report(ProgramTest):
    def report(self, *arguments):
        return json.loads(self.expect(0, "convert", *arguments, "--report", "--json").stdout)

    def test_it_adds_up_to_the_files(self):
        image = tga([[(9, 99, 199, 255)] * 16] * 16)
        self.write("map.tga", image)
        read = sum(Path(name).stat().st_size for name in (self.write_with_material("map_Kd map.tga"), "model.mtl"))
        saved, = self.report("model.obj", "-o", "a.gltf", "--compress", "--max-texture-size", "4")
        self.assertEqual(saved["disk"]["before"],
                         {"geometry": read, "animation": 0, "textures": len(image), "total": read + len(image)})
        self.assertEqual(saved["disk"]["after"]["total"], Path("a.gltf").stat().st_size + Path("a.bin").stat().st_size)
        self.assertEqual(saved["gpu"]["before"]["geometry"], 3 * (12 + 12 + 8 + 4))
        self.assertEqual(saved["gpu"]["after"]["geometry"], 3 * (12 + 4 + 8 + 2))
        self.assertEqual(saved["gpu"]["before"]["textures"], 4 * (256 + 64 + 16 + 4 + 1))
        self.assertEqual(saved["gpu"]["after"]["textures"], 4 * (16 + 4 + 1))

    def test_keys_count_as_animation(self):
        saved, = self.report(self.write("a.gltf", dancer().text()), "-o", "a.glb", "--compress")
        self.assertEqual(saved["disk"]["before"]["total"], Path("a.gltf").stat().st_size)
        self.assertEqual(saved["disk"]["after"]["total"], Path("a.glb").stat().st_size)
        self.assertEqual(saved["gpu"]["before"]["animation"], 4 * FRAMES * (1 + 3 + 3 + 4 + 3))
        for place in ("disk", "gpu"):
            self.assertIn(saved[place]["after"]["animation"], range(400, saved[place]["before"]["animation"] // 2))

    def test_a_batch_has_a_table_for_each_model_that_was_written(self):
        names = [self.write("b\x1b.obj", UV_TRIANGLE), self.write("bad.obj", "f 1 2 3\n"),
                 self.write("a.obj", TRIANGLE)]
        lines = self.expect(1, "convert", *names, "-o", "out", "--report").stdout.splitlines()
        self.assertEqual(lines[::6], ["b\\x1b.obj", "a.obj"])
        self.assertEqual(lines[-1].split()[:3], ["total", str(len(TRIANGLE)), f"{Path('out/a.glb').stat().st_size:,}"])

    def test_it_stays_out_of_a_piped_model(self):
        command = [PLINTH, "convert", "-", "-o", "-", "--report"]
        result = subprocess.run(command, input=TRIANGLE.encode(), capture_output=True, check=True)
        self.assertEqual(int.from_bytes(result.stdout[8:12], "little"), len(result.stdout))
        self.assertRegex(result.stderr.decode(), f"total +{len(TRIANGLE)} +{len(result.stdout):,} ")


if __name__ == "__main__":
    unittest.main()

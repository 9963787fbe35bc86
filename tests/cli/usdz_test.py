"""`convert` writes USDZ that shows and moves as its model does, in plinth and in OpenUSD.

usage: usdz_test.py [Program|RoundTrip|InOpenUsd]

InOpenUsd needs the OpenUSD prefix that $PLINTH_OPENUSD names.
"""

import json
import math
import operator
import os
import random
import re
import struct
import subprocess
import sys
import unittest
import zipfile
from pathlib import Path

import usdz_models
from png_reader import png_pixels
from program import PLINTH, TIMEOUT, TRIANGLE, ProgramTest, png, strip, tga
from rigs import paint

SKIPPED = 77
HERE = Path(__file__).resolve().parent
MODELS = HERE.parent / "models"
OPENUSD = os.environ.get("PLINTH_OPENUSD")
TIMES = "0", "0.13", "0.299", "0.301", "0.55", "0.87", "1.01"  # two lie just beside a step
POSITION, NORMAL, PAINT = slice(0, 3), slice(3, 6), slice(6, 12)  # of a corner; see drawn_corners.c


def output_of(*command):
    return subprocess.check_output(command, text=True, timeout=TIMEOUT)


def distance(some, others, columns):
    """Corners come in any order, so this compares them as they are sorted along a few directions."""
    chance, gaps = random.Random(1), [0]
    for _ in range(3):
        direction = [chance.uniform(-1, 1) for _ in range(12)][columns]
        a, b = (sorted(sum(map(operator.mul, direction, row[columns])) for row in rows) for rows in (some, others))
        gaps += [abs(x - y) for x, y in zip(a, b)]
    return max(gaps)


def usda_with_surface(inputs, texture=""):
    """A triangle. Its surface may connect to the texture </M/T>, which reads a.tga."""
    return f"""#usda 1.0
def Mesh "A" {{
    int[] faceVertexCounts = [3]; int[] faceVertexIndices = [0, 1, 2]
    point3f[] points = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]
    texCoord2f[] primvars:st = [(0, 0), (1, 0), (0, 1)] (interpolation = "vertex")
    rel material:binding = </M>
}}
def Material "M" {{
    token outputs:surface.connect = </M/S.outputs:surface>
    def Shader "S" {{ uniform token info:id = "UsdPreviewSurface"; {inputs} }}
    def Shader "T" {{ uniform token info:id = "UsdUVTexture"; asset inputs:file = @a.tga@; {texture} }}
}}
"""


class UsdzTest(ProgramTest):
    def convert(self, model, *options):
        """Writes out.usdz, and returns the warnings' codes."""
        messages = self.expect(0, "convert", model, "-o", "out.usdz", *options).stderr
        return set(re.findall(r"\[([a-z-]+)\]$", messages, re.MULTILINE))

    def write_rig(self, rig):
        return self.write("model.gltf", rig.text())

    def assert_models_look_the_same(self, read_corners, has_skinned_normals):
        models = [self.write(*item) for item in usdz_models.all_models().items()]
        for model in *models, MODELS / "rig.fbx", MODELS / "packed.glb":
            with self.subTest(model):
                self.convert(model)
                info = self.info(model)
                times = TIMES if info["animations"] else TIMES[:1]
                wanted = json.loads(output_of(os.environ["DRAWN_CORNERS"], model, *times))
                for seconds, before, after in zip(times, wanted, json.loads(read_corners("out.usdz", *times))):
                    size = math.hypot(*(max(axis) - min(axis) for axis in list(zip(*before))[POSITION]))
                    self.assertEqual(len(after), len(before), seconds)
                    self.assertLess(distance(before, after, POSITION), size * 1e-3, seconds)
                    self.assertLess(distance(before, after, PAINT), 1e-4, seconds)
                    if has_skinned_normals or not info["skins"]:
                        self.assertLess(distance(before, after, NORMAL), 5e-3, seconds)


class Program(UsdzTest):
    def test_members_are_stored_and_aligned_with_the_layer_first(self):
        self.write("a.png", png())
        self.write("b.tga", tga([[(1, 2, 3, 255)]]))
        self.convert(self.write_with_material("map_Kd a.png\nmap_Ke b.tga\nKe 1 1 1"))
        content = Path("out.usdz").read_bytes()
        with zipfile.ZipFile("out.usdz") as package:
            self.assertIsNone(package.testzip())
            self.assertEqual(package.namelist(), ["model.usdc", "textures/1.png", "textures/2.png"])
            self.assertEqual(package.read("model.usdc")[:11], b"PXR-USDC\0\x08\0")
            self.assertEqual(package.read("textures/1.png"), png())
            self.assertEqual(png_pixels(package.read("textures/2.png")), [[(1, 2, 3, 255)]])
            for member in package.infolist():
                start = member.header_offset + 30 + sum(struct.unpack_from("<2H", content, member.header_offset + 26))
                self.assertEqual((member.compress_type, start % 64), (zipfile.ZIP_STORED, 0))

    def test_a_name_a_folder_and_a_pipe_get_the_same_bytes(self):
        model = MODELS / "rig.glb"
        self.expect(0, "convert", model, "-o", "A.USDZ", "--threads", "1")
        self.expect(0, "convert", model, self.write("b.obj", TRIANGLE), "--usdz", "-o", "out/", "--depfile", "out.d")
        piped = subprocess.run([PLINTH, "convert", model, "--usdz", "-o", "-"], capture_output=True, timeout=TIMEOUT,
                               check=True).stdout
        self.assertEqual(sorted(os.listdir("out")), ["b.usdz", "rig.usdz"])
        self.assertEqual({Path("A.USDZ").read_bytes(), Path("out/rig.usdz").read_bytes()}, {piped})
        self.assertEqual(piped[:2], b"PK")
        self.assertIn("out/b.usdz", Path("out.d").read_text())

    def test_usage_errors_say_what_to_change(self):
        self.write("a.obj", TRIANGLE)
        for words, cause in {"--usdz -o b.glb": "in .usdz", "--usdz --gltf -o out/": "not both",
                             "-o b.usdc": "in .usdz", "--animation 0 -o b.glb": "is for USDZ",
                             "a.obj -o both.usdz": "name a folder"}.items():
            self.assertIn(cause, self.expect(2, "convert", "a.obj", *words.split()).stderr)
        self.assertIn("no animations", self.expect(1, "convert", "a.obj", "--animation", "0", "-o", "b.usdz").stderr)
        self.assertEqual(os.listdir(), ["a.obj"])

    def test_every_loss_is_named(self):
        self.assertEqual(self.convert(self.write_rig(usdz_models.tangled_skins())), set())
        self.assertEqual(self.convert(self.write("a.obj", TRIANGLE + "l 1 2\n")), {"lines-left-out"})
        self.assertLessEqual({"track-left-out", "scene-left-out", "variant-left-out", "light-left-out",
                              "attribute-left-out", "metadata-left-out"}, self.convert(MODELS / "everything.gltf"))
        self.assertLessEqual({"material-changed", "texture-left-out", "texture-without-uvs"},
                             self.convert(MODELS / "features.gltf"))
        rig = usdz_models.tree([{"mesh": 0, "skin": 0}, {}])
        rig.add_mesh(joints=[0] * 6)
        usdz_models.add_skin(rig, [1], [usdz_models.moved(0, 0, 0, scale=0)])
        self.assertIn("bind-pose-changed", self.convert(self.write_rig(rig)))

    def test_indices_and_repeated_meshes_take_little_room(self):
        self.convert(self.write("a.obj", strip(30000)))
        self.assertLess(os.path.getsize("out.usdz"), 30002 * 24 + 6000)
        points = [(i, i % 7, i % 5) for i in range(3000)]
        for shifts in (), [(0, 0, 1)]:
            rig = usdz_models.tree([{"mesh": 0, "translation": [i, 0, 0]} for i in range(20)])
            rig.add_mesh(points, shifts=shifts)
            self.convert(self.write_rig(rig))
            self.assertLess(os.path.getsize("out.usdz"), 3000 * (24 + 12 * len(shifts)) + 12000)

    def test_a_small_rig_cannot_ask_for_a_huge_package(self):
        count = 4000
        rig = usdz_models.tree([*({"children": [i + 1]} for i in range(count)), {}, {"mesh": 0, "skin": 0}],
                               skins=[{"joints": [0, count]}])
        rig.add_mesh(joints=[0] * 6)
        self.assertIn("nest too deeply", self.expect(1, "convert", self.write_rig(rig), "-o", "out.usdz").stderr)
        self.assertEqual(os.listdir(), ["model.gltf"])
        rig = usdz_models.tree([*[{}] * count, {"mesh": 0, "skin": 0}], skins=[{"joints": list(range(count))}])
        rig.add_mesh(joints=[0] * 6)
        growth = [(1, 1, 1), (2, 2, 2)]
        usdz_models.add_tracks(rig, [(i, "scale", "LINEAR", [i, i + 0.5], growth) for i in range(count)])
        self.assertEqual(self.convert(self.write_rig(rig)), {"animation-changed"})
        self.assertLess(os.path.getsize("out.usdz"), 32 << 20)

    def test_a_crowded_package_is_named(self):
        count = 100_001
        self.write("a.usda", f"""#usda 1.0
def PointInstancer "I" {{
    rel prototypes = </I/C>; int[] protoIndices = {[0] * count}; point3f[] positions = {[(1, 2, 3)] * count}
    def Cube "C" {{}}
}}""")
        self.assertEqual(self.convert("a.usda"), {"crowded-package"})

    def test_choices_of_variants_add_up(self):
        self.write("a.usda", """#usda 1.0
def "A" (variantSets = ["u", "v"]) {
    variantSet "u" = { "on" { def Cube "U" {} } }
    variantSet "v" = { "on" { def Cube "V" {} } }
}""")
        self.convert("a.usda", "--variant", "u=on", "--variant", "v=on")
        self.assertEqual(self.info("out.usdz")["triangles"], 24)

    def test_a_mesh_that_shows_later_is_not_called_missing(self):
        self.write("a.usda", '#usda 1.0\ndef Cube "A" {'
                   'token visibility.timeSamples = {0: "invisible", 9: "inherited"}}')
        self.assertIn("only as it plays", self.expect(0, "convert", "a.usda", "-o", "out.usdz").stderr)

    def first_pixel(self):
        with zipfile.ZipFile("out.usdz") as package:
            return png_pixels(package.read("textures/1.png"))[0][0][:3]

    def test_a_color_maps_bias_is_added_in_linear_light(self):
        self.write("a.tga", tga([[(0, 128, 255, 255)]]))
        self.convert(self.write("a.usda", usda_with_surface(
            "color3f inputs:diffuseColor.connect = </M/T.outputs:rgb>",
            "float4 inputs:scale = (0.5, 0.5, 0.5, 1); float4 inputs:bias = (0.5, 0.5, 0.5, 0)")))
        self.assertEqual(self.first_pixel(), (188, 205, 255))

    def test_a_normal_maps_inverted_green_goes_into_its_pixels(self):
        self.write("a.tga", tga([[(208, 88, 238, 255)]]))
        self.convert(self.write("a.usda", usda_with_surface(
            "normal3f inputs:normal.connect = </M/T.outputs:rgb>",
            "float4 inputs:scale = (2, -2, 2, 1); float4 inputs:bias = (-1, 1, -1, 0)")))
        self.assertEqual(self.first_pixel(), (208, 167, 238))

    def test_the_strength_of_a_normal_map_goes_into_its_pixels(self):
        self.write("a.tga", tga([[(208, 88, 238, 255)]]))
        for strength, pixel in (1, (208, 88, 238)), (0.5, (168, 108, 238)), (2, (208, 88, 183)):
            self.convert(self.write_with_material(f"norm -bm {strength} a.tga"))
            self.assertEqual(self.first_pixel(), pixel)


class RoundTrip(UsdzTest):
    def round_trip(self, model, *options):
        self.convert(model, *options)
        after = self.info("out.usdz")
        self.assertEqual(after["warnings"], [])
        return self.info(model), after

    def test_models_look_and_move_the_same(self):
        self.assert_models_look_the_same(lambda *words: output_of(os.environ["DRAWN_CORNERS"], *words), True)

    def test_any_layout_and_index_size_will_do(self):
        for options in ["--indices", "none"], ["--indices", "16", "--layout", "position:f16x4/normal:snorm10"]:
            before, after = self.round_trip(self.write("a.obj", strip(100)), *options)
            self.assertEqual(*([info[key] for key in ("triangles", "area", "bounds")] for info in (before, after)))

    def test_names_and_shared_meshes_come_back(self):
        _, after = self.round_trip(self.write_rig(usdz_models.oddly_named()))
        holders = [after["nodes"][node["parent"]]["name"] for node in after["nodes"] if "mesh" in node]
        self.assertEqual(holders, usdz_models.ODD_NAMES)
        self.assertEqual([mesh["name"] for mesh in after["meshes"]], ["my square"])
        _, after = self.round_trip(self.write_rig(usdz_models.morphs()))
        self.assertEqual(after["meshes"][0]["morph_targets"], ["big smile", "still", "up"])
        _, after = self.round_trip(self.write_rig(usdz_models.tangled_skins()))
        self.assertLessEqual({"hip:L", "between", "knee", "tip"}, {node["name"] for node in after["nodes"]})

    def test_a_material_comes_back(self):
        rig = usdz_models.painted()
        rig.file["meshes"][0]["primitives"][1:] = []
        use, material = {"index": 0}, rig.file["materials"][0]
        material["pbrMetallicRoughness"].update(metallicFactor=0.25, roughnessFactor=0.75, metallicRoughnessTexture=use)
        material.update(normalTexture=use, emissiveTexture=use, emissiveFactor=[1, 0.5, 0],
                        occlusionTexture={**use, "strength": 0.5})
        material["extensions"] = {
            "KHR_materials_ior": {"ior": 1.25}, "KHR_materials_emissive_strength": {"emissiveStrength": 4},
            "KHR_materials_clearcoat": {"clearcoatFactor": 0.5, "clearcoatRoughnessFactor": 0.125,
                                        "clearcoatTexture": use, "clearcoatRoughnessTexture": use}}
        before, after = (next(each for each in info["materials"] if each["triangles"])
                         for info in self.round_trip(self.write_rig(rig)))
        for key in ("name", "diffuse", "opacity", "metallic", "roughness", "emissive", "surface_ior", "clearcoat",
                    "clearcoat_roughness", "alpha_mode", "alpha_cutoff", "double_sided"):
            self.assertEqual(after[key], before[key], key)
        for slot, texture in before["textures"].items():
            for key in "found", "clamp", "strength", "channel", "uv_set":
                self.assertEqual(after["textures"][slot][key], texture[key], (slot, key))

    def test_the_specular_workflow_comes_back(self):
        self.write("a.tga", tga([[(208, 88, 238, 255)]]))
        model = self.write("a.usda", usda_with_surface(
            "int inputs:useSpecularWorkflow = 1; color3f inputs:specularColor.connect = </M/T.outputs:rgb>",
            "float4 inputs:scale = (1, 0.5, 0.25, 1)"))
        self.assertEqual(self.convert(model), set())
        after = self.info("out.usdz")["materials"][0]
        self.assertEqual(after["specular_tint"], [25, 12.5, 6.25])
        self.assertTrue(after["textures"]["specular"]["found"])

    def test_glass_becomes_see_through(self):
        glass = paint(1, 1, 1, 1, extensions={"KHR_materials_transmission": {"transmissionFactor": 1}})
        rig = usdz_models.tree([{"mesh": 0}], materials=[glass])
        rig.add_mesh()
        after = self.round_trip(self.write_rig(rig))[1]["materials"][0]
        self.assertEqual((after["alpha_mode"], after["opacity"]), ("blend", 0.25))

    def test_cameras_come_back(self):
        nodes = [{"mesh": 0}, {"camera": 0, "rotation": usdz_models.turn(50, 0)}, {"camera": 1}]
        rig = usdz_models.tree(nodes, cameras=[
            {"type": "perspective", "perspective": {"yfov": 0.5, "aspectRatio": 2, "znear": 0.25, "zfar": 64}},
            {"type": "orthographic", "orthographic": {"xmag": 3, "ymag": 2, "znear": 1, "zfar": 8}}])
        rig.add_mesh()
        for model in self.write_rig(rig), MODELS / "rig.fbx":
            before, after = (info["cameras"] for info in self.round_trip(model))
            self.assertEqual(*([camera["type"] for camera in cameras] for cameras in (before, after)))
            for old, new in zip(before, after):
                old["aspect"] = old["aspect"] or 1.5
                keys = "fov", "height", "aspect", "near", "far"
                numbers = ([*camera["direction"], *camera["up"], *map(camera.get, keys)] for camera in (old, new))
                self.assertLess(math.dist(*numbers), 1e-4)

    def test_the_chosen_clip_is_written(self):
        rig = usdz_models.tree([{"mesh": 0}])
        rig.add_mesh()
        for name, x in ("walk", 2), ("run", 8):
            usdz_models.add_tracks(rig, [(0, "translation", "LINEAR", [0, x], [(0, 0, 0), (x, 0, 0)])], name)
        for options, seconds in ([], 2), (["--animation", "run"], 8):
            self.assertEqual(self.convert(self.write_rig(rig), *options), {"animation-left-out"})
            after = self.info("out.usdz", "--time", "99")
            self.assertEqual((after["animations"][0]["duration"], after["bounds"]["max"][0]), (seconds, seconds + 1))


@unittest.skipUnless(OPENUSD, "PLINTH_OPENUSD is not set")
class InOpenUsd(UsdzTest):
    def read_checked(self, package, *times):
        self.assert_accepted(package, "--arkit")
        return output_of(f"{OPENUSD}/bin/python", "-B", HERE / "openusd_corners.py", package, *times)

    def assert_accepted(self, package, *options):
        result = subprocess.run([f"{OPENUSD}/bin/usdchecker", "--strict", *options, package], capture_output=True,
                                text=True, timeout=TIMEOUT, check=False)
        self.assertEqual((result.returncode, result.stderr), (0, ""), result.stdout)

    def test_models_look_and_move_the_same(self):
        self.assert_models_look_the_same(self.read_checked, False)

    def test_a_viewer_frames_a_model_that_has_no_joints_to_measure(self):
        model = self.write_rig(usdz_models.morphs())
        self.convert(model)
        script = ("from pxr import Usd, UsdGeom; stage = Usd.Stage.Open('out.usdz');"
                  "box = UsdGeom.BBoxCache(0, ['default']).ComputeWorldBound(stage.GetPseudoRoot()).GetRange();"
                  "print([*box.min, *box.max])")
        found, wanted = json.loads(output_of(f"{OPENUSD}/bin/python", "-c", script)), self.info(model)["bounds"]
        self.assertLess(math.dist(found, wanted["min"] + wanted["max"]), 1e-5)

    def test_usdchecker_accepts_what_is_left_of_models_with_everything(self):
        for model in MODELS / "everything.gltf", MODELS / "features.gltf", HERE.parents[1] / "samples/showcase.glb":
            self.convert(model)
            self.assert_accepted("out.usdz", "--arkit")
            self.assert_accepted("out.usdz", "--useNewValidationFramework")


if __name__ == "__main__":
    if "InOpenUsd" in sys.argv and not OPENUSD:
        print("skipped: set PLINTH_OPENUSD to the folder that OpenUSD is installed in")
        sys.exit(SKIPPED)
    unittest.main()

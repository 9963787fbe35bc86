"""--clips: a character with the animations of other files."""

import json
import math
import os
import subprocess
import unittest
import zipfile
from pathlib import Path

import rigs
from glb import validation_errors
from program import ProgramTest

PUBLIC = Path(os.environ.get("PLINTH_CLIPS", "")).absolute()
needs_public_files = unittest.skipUnless("PLINTH_CLIPS" in os.environ, "PLINTH_CLIPS is not set")


def character():
    return rigs.skinned_square(name="Hips").text()


def clip(name, x, nodes=("mixamorig:Hips",)):
    """Its rest pose is its first frame, as exporters often leave it."""
    rig = rigs.Rig([{"name": node, "translation": [x[0], 0, 0]} for node in nodes])
    rig.add_clip(name, 0, "translation", [(end, 0, 0) for end in x])
    rig.file["animations"][0]["channels"] = [
        {"sampler": 0, "target": {"node": index, "path": "translation"}} for index in range(len(nodes))]
    return rig.text()


def places_in_three(path, name, seconds):
    command = ["node", Path(__file__).with_name("three_pose.mjs"), path, name, str(seconds)]
    return json.loads(subprocess.run(command, capture_output=True, text=True, check=True).stdout)


class Own(ProgramTest):
    CLIPS = ["--clips", "moves/run.gltf", "--clips=moves/lean.gltf"]

    def setUp(self):
        super().setUp()
        self.write("hero.gltf", character())
        self.write("moves/run.gltf", clip("mixamo.com", (0, 4)))
        self.write("moves/lean.gltf", clip("Take 001", (3, 3)))

    def test_the_output_has_every_clip_and_plays_in_three(self):
        self.assertEqual(self.expect(0, "convert", "hero.gltf", *self.CLIPS, "-o", "hero.glb").stderr, "")
        self.assertEqual(validation_errors(["hero.glb"]), [])
        self.assertEqual([each["name"] for each in self.info("hero.glb")["animations"]], ["run", "lean"])
        self.assertEqual(places_in_three("hero.glb", "run", 0.25)["Hips"], [1, 0, 0])
        self.assertEqual(places_in_three("hero.glb", "lean", 0.25)["Hips"], [3, 0, 0])

    def test_a_compressed_clip_with_its_skin_keeps_its_held_pose(self):
        held = rigs.skinned_square(name="Hips", translation=[3, 0, 0])
        held.add_clip("lean", 1, "translation", [(3, 0, 0)] * 2)
        moving = held.file["animations"][0]
        moving["samplers"].append({"input": moving["samplers"][0]["input"],
                                   "output": held.accessor([(1, 1, 1), (2, 2, 2)])})
        moving["channels"].append({"sampler": 1, "target": {"node": 1, "path": "scale"}})
        self.expect(0, "convert", self.write("held.gltf", held.text()), "--compress", "-o", "held.glb")
        self.expect(0, "convert", "hero.gltf", "--clips", "held.glb", "-o", "hero.glb")
        self.assertEqual(places_in_three("hero.glb", "lean", 0.25)["Hips"], [3, 0, 0])

    def test_weights_find_a_mesh_that_moved_to_a_child(self):
        at_node = rigs.Rig([{"name": "Face", "mesh": 0}])
        at_child = rigs.Rig([{"name": "Face", "children": [1]}, {"name": "mesh", "mesh": 0}], scenes=[{"nodes": [0]}])
        for index, rig in enumerate([at_node, at_child]):
            rig.add_mesh(shifts=[(5, 0, 0)])
            rig.add_clip("smile", index, "weights", [(0,), (1,)])
            self.write(f"{index}.gltf", rig.text())
        for model, other in ("0.gltf", "1.gltf"), ("1.gltf", "0.gltf"):
            bound = self.info(model, "--clips", other, "--animation", "1", "--time", "1")
            self.assertEqual(bound["warnings"], [])
            self.assertEqual(bound["bounds"], self.info(model, "--time", "1")["bounds"])

    @unittest.skipUnless("PLINTH_CORPUS" in os.environ, "PLINTH_CORPUS is not set")
    def test_a_converted_maya_clip_plays_on_its_own_character(self):
        """Its joints undo their parents' scales, which takes extra nodes in glTF."""
        model = Path(os.environ["PLINTH_CORPUS"], "fbx/ufbx/maya_game_sausage_7500_binary_combined.fbx")
        self.expect(0, "convert", model, "-o", "clips.glb")
        for index in range(3):
            own, bound = (self.info(model, "--clips", "clips.glb", "--animation", str(number), "--time", "0.4")
                          for number in (index, index + 3))
            self.assertNotIn("unmatched-node", [warning["code"] for warning in bound["warnings"]])
            self.assertAlmostEqual(bound["area"] / own["area"], 1, 3)
            self.assertLess(math.dist(bound["bounds"]["max"], own["bounds"]["max"]), 1e-4)

    def test_a_clip_is_chosen_by_its_new_name(self):
        self.expect(0, "convert", "hero.gltf", *self.CLIPS, "--animation", "run", "-o", "hero.usdz")
        self.assertEqual([each["duration"] for each in self.info("hero.usdz")["animations"]], [1])
        result = self.expect(1, "convert", "hero.gltf", *self.CLIPS, "--animation", "walk", "-o", "hero.usdz")
        self.assertIn("'lean'", result.stderr)

    def test_an_archived_clip_is_named_after_its_member(self):
        with zipfile.ZipFile("pack.zip", "w") as archive:
            archive.write("moves/run.gltf")
        self.assertEqual(self.info("hero.gltf", "--clips", "pack.zip")["animations"][0]["name"], "run")

    def test_unmatched_nodes_warn_and_an_unmatched_clip_fails(self):
        self.write("wag.gltf", clip("", (0, 1), ["Hips", "Tail"]))
        result = self.expect(0, "convert", "hero.gltf", "--clips", "wag.gltf", "-o", "hero.glb")
        self.assertRegex(result.stderr, r"^wag.gltf: warning: .*'Tail'.*unmatched-node")
        self.write("door.gltf", clip("", (0, 1), ["Door"]))
        for name, words in ("door.gltf", "'Door'.*'Hips'"), ("hero.gltf", "no animation"), ("absent.fbx", ""):
            result = self.expect(1, "convert", "hero.gltf", "--clips", name, "-o", "other.glb")
            self.assertRegex(result.stderr, f"^{name}: error: .*{words}")
        self.assertFalse(os.path.exists("other.glb"))

    def test_each_model_of_a_batch_gets_the_clips_and_depends_on_them(self):
        self.write("twin.gltf", character())
        self.expect(0, "convert", "hero.gltf", "twin.gltf", *self.CLIPS, "-o", "out/", "--depfile", "out.d")
        self.assertEqual(Path("out/hero.glb").read_bytes(), Path("out/twin.glb").read_bytes())
        self.assertEqual(len(self.info("out/twin.glb")["animations"]), 2)
        self.assertIn("twin.gltf \\\n  moves/run.gltf \\\n  moves/lean.gltf\n", Path("out.d").read_text())

    def test_no_output_replaces_a_clip_or_a_file_of_its(self):
        self.expect(0, "convert", "moves/run.gltf", "-o", "run.gltf")
        before = [Path(name).read_bytes() for name in ("run.gltf", "run.bin")]
        self.assertIn("a clip", self.expect(2, "convert", "hero.gltf", "--clips", "run.gltf", "-o", "run.gltf").stderr)
        os.rename("run.gltf", "jog.gltf")
        self.expect(2, "convert", "hero.gltf", "--clips", "jog.gltf", "-o", "run.gltf")
        self.assertEqual([Path(name).read_bytes() for name in ("jog.gltf", "run.bin")], before)


@needs_public_files
class Public(ProgramTest):
    def convert(self, output, *arguments):
        self.assertEqual(self.expect(0, "convert", *arguments, "-o", output).stderr, "")
        self.assertEqual(validation_errors([output]), [])

    def check_poses(self, path):
        aiming, start, end = (places_in_three(path, *when) for when in (("aim", 0.1), ("run", 0), ("run", 0.66666)))
        self.expect(0, "convert", PUBLIC / "aim.fbx", "-o", "alone.glb")
        alone = places_in_three("alone.glb", self.info("alone.glb")["animations"][0]["name"], 0.1)
        for name in "LeftHand", "RightHand", "Head_end":
            self.assertLess(math.dist(aiming[name], alone[name]), 1e-4)
        self.assertGreater(aiming["RightHand"][1], aiming["RightArm"][1] + 0.5)
        self.assertAlmostEqual(math.dist(start["Hips"], end["Hips"]), 2, delta=0.01)

    def test_the_character_aims_and_runs(self):
        self.convert("hero.glb", PUBLIC / "character.fbx", "--clips", PUBLIC / "aim.fbx", "--clips", PUBLIC / "run.fbx")
        self.check_poses("hero.glb")

    def test_clips_that_were_converted_alone_keep_their_held_poses(self):
        for name in "aim", "run":
            self.expect(0, "convert", PUBLIC / f"{name}.fbx", "--scale", "100", "-o", f"{name}.glb")
        self.convert("hero.glb", PUBLIC / "character.fbx", "--clips", "aim.glb", "--clips", "run.glb")
        self.check_poses("hero.glb")


if __name__ == "__main__":
    unittest.main()

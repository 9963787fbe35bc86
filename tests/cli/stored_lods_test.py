"""Levels of detail survive `convert --lods` and loading, and `info` counts meshlets.

usage: stored_lods_test.py
"""

import json
import math
import shutil
import unittest
from pathlib import Path

from glb import Glb, validation_errors
from program import ProgramTest

MODELS = Path(__file__).resolve().parents[1] / "models"
INSTANCING = "EXT_mesh_gpu_instancing"


def hills(side=40):
    """A large part, a part of one triangle, and a line."""
    points = [(x, y) for y in range(side + 1) for x in range(side + 1)]
    text = "".join(f"v {x} {y} {3 * math.sin(x / 5) * math.cos(y / 7):.4f}\n" for x, y in points)
    corners = [y * (side + 1) + x + 1 for x, y in points if x < side and y < side]
    text += "".join(f"f {i} {i + 1} {i + side + 2} {i + side + 1}\n" for i in corners)
    return text + f"usemtl other\nf 1 2 {side + 2}\nl 1 {side}\n"


class StoredLevels(ProgramTest):
    def cook(self, source, output, *options):
        return self.expect(0, "convert", source, "-o", output, *options).stderr

    def levels(self, *arguments):
        return [draw["lods"] for draw in self.info(*arguments)["draw_list"]]

    def test_the_levels_that_were_made_come_back(self):
        made = self.levels(self.write("hills.obj", hills()), "--lods", "3")
        self.assertEqual([len(chain) for chain in made], [3, 0, 0])
        for output in ("a.glb", "a.gltf"):
            self.cook("hills.obj", output, "--lods", "3")
            self.assertEqual(self.levels(output), made)
            self.assertEqual(self.levels(output, "--lods", "9"), made)
            self.assertEqual(self.levels(output, "--lods", "2"), [chain[:2] for chain in made])
        self.assertEqual(validation_errors(["a.glb", "a.gltf"]), [])

    def test_levels_are_not_counted_or_warned_of(self):
        shutil.copytree(MODELS, ".", dirs_exist_ok=True)
        for source in (self.write("hills.obj", hills()), "rig.glb", "everything.gltf"):
            self.cook(source, "out.glb")
            plain = self.info("out.glb")
            self.cook(source, "out.glb", "--lods", "3")
            levels = self.info("out.glb")
            for key in ("triangles", "vertices", "area", "bounds", "nodes", "meshes", "warnings"):
                self.assertEqual(levels[key], plain[key], (source, key))

    def test_converting_again_piles_nothing_up(self):
        self.cook(self.write("hills.obj", hills()), "once.glb", "--lods", "3")
        once = Glb("once.glb").json
        for options in ([], ["--lods", "3"]):
            self.assertEqual(self.cook("once.glb", "twice.glb", *options), "")
            twice = Glb("twice.glb").json
            for key in ("nodes", "meshes", "accessors", "extensionsUsed"):
                self.assertEqual(twice[key], once[key], key)

    def test_instances_morphs_and_compression_keep_their_levels(self):
        self.cook(self.write("hills.obj", hills()), "plain.gltf")
        document = json.loads(Path("plain.gltf").read_text())
        primitives = document["meshes"][0]["primitives"]
        for primitive in primitives:
            primitive["targets"] = [{"POSITION": primitive["attributes"]["POSITION"]}]
        document["meshes"][0]["extras"] = {"targetNames": ["twice"]}
        instances = {"attributes": {"TRANSLATION": primitives[1]["attributes"]["POSITION"]}}
        document["nodes"][0].update(weights=[0.5], scale=[1, 2, 3], extensions={INSTANCING: instances})
        document["extensionsUsed"] = [*document.get("extensionsUsed", []), INSTANCING]
        self.write("copies.gltf", json.dumps(document))
        for source in ("plain.gltf", "copies.gltf"):
            for options in ([], ["--compress"]):
                self.cook(source, "cooked.glb", "--lods", "3", *options)
                cooked = self.info("cooked.glb")
                self.assertEqual((len(cooked["lods"]), cooked["warnings"]), (3, []), (source, options))
                self.assertEqual(cooked["triangles"], self.info(source)["triangles"])
                self.assertEqual(self.cook("cooked.glb", "again.glb", *options), "")
                self.assertEqual(len(self.info("again.glb")["lods"]), 3)
                self.assertEqual(validation_errors(["cooked.glb", "again.glb"]), [])

    def test_another_tools_levels_are_named_and_drawn_once(self):
        messages = self.cook(MODELS / "levels.gltf", "out.glb")
        self.assertIn("kept only as a hidden node", messages)
        for path in (MODELS / "levels.gltf", "out.glb"):
            described = self.info(path)
            self.assertEqual(described["triangles"], 16)
            self.assertEqual([level["triangles"] for level in described["lods"]], [4, 2])
        self.assertEqual(validation_errors(["out.glb"]), [])


class Meshlets(ProgramTest):
    def test_info_counts_them_when_asked(self):
        self.assertNotIn("meshlets", self.info(self.write("hills.obj", hills())))
        described = self.info("hills.obj", "--meshlets")
        total, (large, small, line) = described["meshlets"], described["draw_list"]
        self.assertEqual(total["triangles"], described["triangles"])
        self.assertEqual(small["meshlets"], {"count": 1, "vertices": 3, "triangles": 1, "cones": 1})
        self.assertEqual(large["meshlets"]["count"] + 1, total["count"])
        self.assertNotIn("meshlets", line)
        text = self.expect(0, "info", "hills.obj", "--meshlets").stdout
        self.assertRegex(text, rf"meshlets +{total['count']}, of .* {total['cones']} with a cone")


if __name__ == "__main__":
    unittest.main()

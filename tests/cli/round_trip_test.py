"""From glTF to glTF, `convert` loses nothing, and names whatever it must drop.

usage: round_trip_test.py [Own|Public]

Public converts every glTF file in $PLINTH_CORPUS and $PLINTH_MATERIALS.
"""

import json
import os
import shutil
import sys
import unittest
from pathlib import Path

from glb import Glb, validation_errors
from meaning import Document, losses
from program import ProgramTest

MODELS = Path(__file__).resolve().parents[1] / "models"
EVERYTHING = MODELS / "everything.gltf"


class RoundTrip(ProgramTest):
    def convert(self, source, output, *options):
        return self.expect(0, "convert", source, "-o", output, *options).stderr

    def assert_nothing_lost(self, source, output):
        before, after = Document(source), Document(output)
        meanings = (document.meaning(not before.is_compressed) for document in (before, after))
        self.assertEqual(list(losses(*meanings))[:5], [], source)
        self.assertIn(before.json["asset"].get("generator", ""), after.json["asset"]["generator"])


class Own(RoundTrip):
    def changed(self, change):
        document = json.loads(EVERYTHING.read_text())
        change(document)
        shutil.copy(MODELS / "blocks.ktx2", ".")
        return self.write("changed.gltf", json.dumps(document))

    def test_everything_comes_back_in_either_container(self):
        for output in ("a.glb", "a.gltf"):
            self.assertEqual(self.convert(EVERYTHING, output), "")
            self.assert_nothing_lost(EVERYTHING, output)
        self.assertEqual(validation_errors(["a.glb", "a.gltf"]), [])

    def test_converting_again_changes_no_byte(self):
        self.convert(EVERYTHING, "a.glb")
        self.convert("a.glb", "b.glb")
        self.convert("b.glb", "c.glb")
        self.assertEqual(Path("b.glb").read_bytes(), Path("c.glb").read_bytes())
        self.assert_nothing_lost(EVERYTHING, "c.glb")

    def test_the_comparison_notices_a_loss(self):
        changes = (
            lambda document: document["asset"].pop("copyright"),
            lambda document: document["scenes"].pop(0),
            lambda document: document["materials"][1]["extensions"]["KHR_materials_volume"].pop("thicknessTexture"),
            lambda document: document["materials"][0].update(doubleSided=True),
            lambda document: document["meshes"][0]["primitives"][0]["attributes"].update(NORMAL=0),
            lambda document: document["meshes"][0]["primitives"][0]["targets"][0].clear(),
            lambda document: document["textures"][0].pop("extensions"),
            lambda document: document["animations"][0]["channels"].pop(4),
        )
        for change in changes:
            self.assertTrue(list(losses(Document(EVERYTHING).meaning(), Document(self.changed(change)).meaning())))

    def test_an_extension_that_holds_indices_is_named_and_left_out(self):
        holders = {"VRM": {"humanoid": {"humanBones": [{"bone": "hips", "node": 2}]}}, "ACME_lod": {"ids": [1]},
                   "ACME_sound": {"clips": [{"uri": "bark.ogg"}]}, "ACME_table": {"rows": {"values": 3}},
                   "ACME_script": {"set": "/nodes/1/scale"}, "ACME_probe": {"specularImages": [[0, 1]]},
                   "ACME_hinge": {"nodeA": 0}, "ACME_grip": {"bone_index": 1}, "ACME_decal": {"of": "/textures/0"}}

        def add(document):
            document["extensions"].update(holders)
            document["extensionsUsed"] += holders

        source = self.changed(add)
        loaded = " ".join(w["message"] for w in self.info(source)["warnings"] if w["code"] == "dropped-extension")
        converted = self.convert(source, "a.glb")
        for name in holders:
            self.assertIn(name, loaded)
            self.assertIn(name, converted)
            self.assertNotIn(name, json.dumps(Glb("a.glb").json))
        self.assert_nothing_lost(EVERYTHING, "a.glb")

    def test_numbers_that_only_look_like_indices_are_kept(self):
        kept = {"ACME_glass": {"refractiveIndex": 2, "exif:ImageIndex": 7, "extensions": {"ACME_inner": {}}}}

        def add(document):
            document["extensions"].update(kept)
            document["extensionsUsed"] += ["ACME_glass", "ACME_inner"]

        self.assertEqual(self.convert(self.changed(add), "a.glb"), "")
        self.assertEqual(Glb("a.glb").json["extensions"]["ACME_glass"], kept["ACME_glass"])
        self.assertIn("ACME_inner", Glb("a.glb").json["extensionsUsed"])

    def test_what_has_no_place_is_named(self):
        def add(document):
            document["accessors"][0]["extras"] = {"unit": "cm"}
            document["bufferViews"][0]["extensions"] = {"ACME_checksum": {"crc": "00"}}
            document["cameras"].append(document["cameras"][0])
            document["textures"].append(document["textures"][0])

        warnings = self.convert(self.changed(add), "a.glb")
        for words in ("extras within the file's accessors", "ACME_checksum", "cameras is left out",
                      "textures is left out"):
            self.assertIn(words, warnings)

    def test_an_image_that_plinth_cannot_decode_keeps_its_bytes_and_is_required(self):
        avif = b"\0\0\0\x1cftypavif" + bytes(20)

        def use_avif(document):
            document["images"] = [{"uri": self.write("a.avif", avif)}]
            document["textures"] = [{"extensions": {"EXT_texture_avif": {"source": 0}}}] * 2

        self.convert(self.changed(use_avif), "a.glb")
        self.assert_nothing_lost("changed.gltf", "a.glb")
        self.assertIn("EXT_texture_avif", Glb("a.glb").json["extensionsRequired"])

    def test_a_chosen_scene_is_the_only_one(self):
        self.assertIn("'stage', is left out", self.convert(EVERYTHING, "a.glb", "--scene", "crowd"))
        self.assertEqual([scene["name"] for scene in Glb("a.glb").json["scenes"]], ["crowd"])
        self.assertEqual(self.info("a.glb")["triangles"], 3)

    def test_a_chosen_variant_becomes_the_default_and_the_others_stay(self):
        self.convert(EVERYTHING, "a.glb", "--variant", "Night")
        for options, name in (((), "fancy"), (("--variant", "Day"), "plain")):
            info = self.info("a.glb", *options)
            self.assertEqual(info["materials"][info["draw_list"][0]["material"]]["name"], name)
        self.assertIn("'Day', 'Night'", self.expect(1, "info", EVERYTHING, "--variant", "Dusk").stderr)

    def test_a_far_origin_serves_every_scene(self):
        def move(document):
            for root in (0, 1, 3):
                document["nodes"][root]["translation"] = [6378137.25, 0, root]

        source = self.changed(move)
        self.convert(source, "a.glb")
        self.assertEqual(validation_errors(["a.glb"]), [])
        for scene in "01":
            self.assertEqual(*(self.info(model, "--scene", scene)["bounds"] for model in (source, "a.glb")))


class Public(RoundTrip):
    def test_every_model(self):
        folders = [Path(os.environ[name]) for name in ("PLINTH_CORPUS", "PLINTH_MATERIALS") if os.environ.get(name)]
        sources = sorted(path for folder in folders for path in folder.rglob("*") if path.suffix in (".gltf", ".glb"))
        for number, source in enumerate(sources):
            with self.subTest(source.name):
                self.convert(source, f"{number}-{source.stem}.glb")
                self.assert_nothing_lost(source, f"{number}-{source.stem}.glb")
        self.assertEqual(validation_errors(sorted(os.listdir())), [])
        self.assertTrue(sources)


if __name__ == "__main__":
    if sys.argv[1:] == ["Public"] and not os.environ.get("PLINTH_CORPUS"):
        print("skipped: set PLINTH_CORPUS to the folder of public models")
        sys.exit(77)
    unittest.main()

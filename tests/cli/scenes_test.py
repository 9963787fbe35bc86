"""What `info` and `convert` do with whole scenes."""

import base64
import json
import os
import struct
import subprocess
import unittest
from pathlib import Path

from glb import Glb, rotated, validation_errors
from program import TRIANGLE, ProgramTest, png

CORNERS = struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0)


def data_uri(content):
    return "data:application/octet-stream;base64," + base64.b64encode(content).decode()


def gltf(nodes, roots=(0,), uri=None, **members):
    """Mesh 0 is a triangle with material 0 and one uv set."""
    floats = {"bufferView": 0, "componentType": 5126, "count": 3}
    primitive = {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}
    document = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": list(roots)}],
        "nodes": nodes,
        "meshes": [{"primitives": [primitive]}],
        "materials": [{}],
        "accessors": [
            {**floats, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
            {**floats, "type": "VEC2"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": uri or data_uri(CORNERS)}],
    }
    return json.dumps({**document, **members})


class SceneTest(ProgramTest):
    def assert_near(self, actual, expected):
        self.assertEqual([round(value, 4) for value in actual], expected)


class Awkward(SceneTest):
    def made(self, *arguments):
        command = [os.environ["AWKWARD_SCENE"], *arguments]
        result = subprocess.run(command, capture_output=True, check=True)
        self.warnings = result.stderr.decode()
        self.assertEqual(validation_errors([self.write("made.glb", result.stdout)]), [])
        return Glb("made.glb")

    def test_nothing_at_all_is_valid(self):
        self.assertEqual(self.made("empty").json["scenes"], [{}])

    def test_extra_nodes_hold_what_gltf_cannot_state(self):
        glb = self.made()
        nodes = glb.json["nodes"]
        self.assert_near(glb.measure()["bounds"]["min"], [0, 0, 7])
        self.assert_near(glb.measure()["bounds"]["max"], [11, 2, 7])
        self.assertAlmostEqual(glb.measure()["area"], 2, 5)
        named = {node["name"]: node for node in nodes}
        self.assert_near(rotated((0, 0, -1), named["camera"]["rotation"]), [1, 0, 0])
        self.assert_near(rotated((0, 1, 0), named["camera"]["rotation"]), [0, 0, 1])
        aims = [rotated((0, 0, -1), node["rotation"]) for node in nodes if node["name"] == "light"]
        self.assert_near(aims[0], [0, -1, 0])
        self.assertEqual(len(aims), 5)
        self.assert_near([sum(axis) for axis in zip(*aims[1:])], [0, 0, 0])
        joints = glb.json["skins"][0]["joints"]
        self.assertEqual([nodes[i]["name"] for i in joints], ["arm", "stand", "joint"])
        self.assertIn(joints[2], named["arm"]["children"])

        (wave,) = glb.json["animations"]
        targets = [channel["target"] for channel in wave["channels"]]
        self.assertEqual(
            [f"{nodes[target['node']]['name']}: {target['path']}" for target in targets],
            ["outer scale: translation", "outer scale: scale", "arm: scale"] + ["mesh: weights"] * 2,
        )
        self.assertEqual(glb.accessor(wave["samplers"][0]["output"]), [(3, 4, 5)])
        self.assertEqual(glb.json["meshes"][0]["extras"], {"a": "},", "targetNames": ["still"]})
        glow, lamp = glb.json["extensions"]["KHR_lights_punctual"]["lights"]
        self.assertEqual((glow["type"], glow["intensity"]), ("directional", 0.5))
        # The triangle's box lies at a mean square distance of 2/3 from the lamp.
        self.assertEqual(lamp["color"], [1, 0.5, 0])
        self.assertAlmostEqual(lamp["intensity"], 6 * 2 / 3, 5)
        for code in ("ambient-light-changed", "light-falloff-changed", "animation-left-out"):
            self.assertIn(f"[{code}]", self.warnings)


class Tree(SceneTest):
    def test_it_shows_what_each_node_holds(self):
        nodes = [{"name": "car", "children": [1, 3]}, {"name": "door", "mesh": 0, "children": [2]}]
        nodes += [{"name": "mirror", "camera": 0}, {"name": "roof"}]
        cameras = [{"name": "rear", "type": "perspective", "perspective": {"yfov": 1, "znear": 1}}]
        text = self.expect(0, "info", self.write("a.gltf", gltf(nodes, cameras=cameras))).stdout
        tree = "  car\n    door: 1 triangle\n      mirror: perspective camera rear\n    roof\n"
        self.assertIn(tree, text)

    def test_it_stays_short_however_deep_or_wide(self):
        count = 100_000
        deep = [{"children": [i + 1]} for i in range(count)] + [{"mesh": 0}]
        wide = [{"children": list(range(1, count))}] + [{"mesh": 0}] * count
        for nodes in (deep, wide):
            text = self.expect(0, "info", self.write("a.gltf", gltf(nodes))).stdout
            self.assertLess(len(text.splitlines()), 60)
            self.expect(0, "convert", "a.gltf", "-o", "a.glb")

    def test_each_instance_is_measured_as_it_is_placed(self):
        eighth_turn = [0, 0, 0.38268343, 0.92387953]
        placements = [{}, {"scale": [-2, 3, 1]}, {"rotation": eighth_turn, "scale": [2, 2, 2]}]
        nodes = [{"mesh": 0, **placement} for placement in placements]
        nodes.append({**nodes[2], "translation": [5, 0, 0]})
        info = self.info(self.write("a.gltf", gltf(nodes, range(4))))
        self.assertAlmostEqual(info["area"], 0.5 + 3 + 2 + 2, 5)
        self.assert_near(info["bounds"]["min"], [-2, 0, 0])
        self.assert_near(info["draw_list"][3]["bounds"]["max"], [6.4142, 1.4142, 0])


class Materials(SceneTest):
    def test_what_gltf_states_comes_back(self):
        specular = {"specularFactor": 0.5, "specularColorFactor": [1, 2, 0]}
        kept = {
            "KHR_materials_specular": {**specular, "specularTexture": {"index": 0}},
            "KHR_materials_transmission": {"transmissionFactor": 0.25},
            "KHR_materials_sheen": {"sheenColorTexture": {"index": 0}},
        }
        material = {
            "occlusionTexture": {"index": 0, "strength": 0.5},
            "emissiveTexture": {"index": 0, "texCoord": 1},
            "extensions": kept,
            "extras": {"price": [1, "index"]},
        }
        sampler = {"magFilter": 9728, "minFilter": 9985, "wrapS": 33648, "wrapT": 10497}
        source = gltf(
            [{"mesh": 0, "extras": 7}],
            materials=[material],
            textures=[{"source": 0, "sampler": 0}],
            samplers=[sampler],
            images=[{"uri": data_uri(png())}],
        )
        warnings = self.expect(0, "convert", self.write("a.gltf", source), "-o", "a.glb").stderr
        self.assertEqual(validation_errors(["a.glb"]), [])
        self.assertIn("[texture-without-uvs]", warnings)
        glb = Glb("a.glb")
        drawn = glb.json["materials"][glb.json["meshes"][0]["primitives"][0]["material"]]
        self.assertEqual(drawn["extensions"], kept)
        self.assertEqual(drawn["occlusionTexture"], material["occlusionTexture"])
        self.assertEqual((drawn["extras"], glb.json["nodes"][0]["extras"]), (material["extras"], 7))
        self.assertEqual(glb.json["samplers"], [sampler])
        self.assertEqual([glb.view(image["bufferView"]) for image in glb.json["images"]], [png()])


class TwoFiles(SceneTest):
    def test_the_json_names_the_buffer_beside_it(self):
        self.expect(0, "convert", self.write("a.obj", TRIANGLE), "-o", "50% é#.gltf")
        document = json.loads(Path("50% é#.gltf").read_bytes())
        self.assertEqual(document["buffers"][0]["uri"], "50%25%20%C3%A9%23.bin")
        self.assertEqual(validation_errors(["50% é#.gltf"]), [])
        self.assertEqual(self.info("50% é#.gltf")["area"], 0.5)

    def test_a_batch_asks_with_an_option(self):
        models = self.write("a.obj", TRIANGLE), self.write("b.gltf", '{"asset": {"version": "2.0"}}')
        self.expect(0, "convert", *models, "--gltf", "-o", "out")
        self.assertEqual(validation_errors(["out/a.gltf", "out/b.gltf"]), [])
        self.assertEqual(sorted(os.listdir("out")), ["a.bin", "a.gltf", "b.gltf"])

    def test_the_buffer_never_replaces_an_input(self):
        self.write("b.bin", CORNERS)
        self.expect(2, "convert", self.write("a.gltf", gltf([{"mesh": 0}], uri="b.bin")), "-o", "b.gltf")
        self.assertEqual(sorted(os.listdir()), ["a.gltf", "b.bin"])
        self.assertEqual(Path("b.bin").read_bytes(), CORNERS)

    def test_neither_appears_without_the_other(self):
        os.mkdir("b.bin")
        self.expect(1, "convert", self.write("a.obj", TRIANGLE), "-o", "b.gltf")
        self.assertEqual(sorted(os.listdir()), ["a.obj", "b.bin"])


if __name__ == "__main__":
    unittest.main()

"""Hidden nodes keep their meshes, also through convert, but are not drawn, counted or measured."""

import unittest

from fbx_text import SQUARE, TRIANGLE, fbx_text, geometry, thing
from glb import Glb, validation_errors
from program import ProgramTest
from rigs import Rig

HIDDEN = {"extensions": {"KHR_node_visibility": {"visible": False}}}


class Visibility(ProgramTest):
    def assert_drawn(self, model, names, triangles):
        self.expect(0, "convert", model, "-o", "out.glb")
        self.assertEqual(validation_errors(["out.glb"]), [])
        self.assertEqual(Glb("out.glb").measure()["triangles"], triangles)
        before, after = self.info(model), self.info("out.glb")
        for info in before, after:
            shown = [node["name"] for node in info["nodes"] if "mesh" in node and node.get("visible", True)]
            self.assertEqual((sorted(shown), info["triangles"]), (names, triangles))
        self.assertEqual(*(sum("mesh" in node for node in info["nodes"]) for info in (before, after)))

    def test_an_fbx_child_inherits_unless_it_opts_out(self):
        models = [thing("Model", 2, "parent", "Mesh", {"Visibility": 0}),
                  thing("Model", 3, "heir", "Mesh"),
                  thing("Model", 4, "rebel", "Mesh", {"Visibility Inheritance": 0}),
                  thing("Model", 5, "follower", "Mesh")]
        links = [(2, 0), (3, 2), (4, 2), (5, 4), *((1, model) for model in range(2, 6))]
        self.assert_drawn(self.write("a.fbx", fbx_text([geometry(1), *models], links)), ["follower", "rebel"], 4)
        from_blender = fbx_text([geometry(1), *models], links) + 'Creator: "Blender (stable FBX IO) - 4.2"\n'
        self.assert_drawn(self.write("a.fbx", from_blender), ["follower", "heir", "rebel"], 6)

    def test_a_lod_group_shows_its_finest_level_in_any_order(self):
        levels = [thing("Model", 4, "coarse", "Mesh"), thing("Model", 5, "fine", "Mesh", {"Visibility": 0})]
        for order in levels, levels[::-1]:
            objects = [geometry(1, TRIANGLE), geometry(2, SQUARE), thing("Model", 3, "rock", "LodGroup"), *order]
            model = self.write("a.fbx", fbx_text(objects, [(3, 0), (4, 3), (5, 3), (1, 4), (2, 5)]))
            self.assert_drawn(model, ["fine"], 2)
            self.expect(0, "check", "--strict", model)

    def collider(self):
        rig = Rig([{"name": "shown", "mesh": 0}, {"name": "group", "children": [2], **HIDDEN},
                   {"name": "collider", "mesh": 0, "scale": [9, 9, 9]}], scenes=[{"nodes": [0, 1]}])
        rig.add_mesh()
        return self.write("a.gltf", rig.text())

    def test_a_gltf_node_hides_all_below_it(self):
        self.assert_drawn(self.collider(), ["shown"], 2)
        self.assertEqual([node.get("hidden") for node in self.info("out.glb")["nodes"]], [None, True, None])
        self.assertIn("collider (hidden)", self.expect(0, "info", "a.gltf").stdout)

    def test_fit_and_merge_leave_hidden_meshes_aside(self):
        info = self.info(self.collider(), "--fit", "--merge")
        self.assertEqual((info["triangles"], info["bounds"]["max"]), (2, [0.5, 0.5, 0]))
        self.assertIn("mesh", next(node for node in info["nodes"] if node["name"] == "collider"))


if __name__ == "__main__":
    unittest.main()

"""What `convert` makes of things that glTF states in another way than the model did."""

import struct
import unittest
from pathlib import Path

from fbx_text import array, fbx_text, geometry, thing
from glb import Glb, validation_errors
from program import ProgramTest
from rigs import SQUARE, Rig

SECOND = 46186158000  # in FBX's ticks


def curve(number, owner, name, keys, axes=("",)):
    """The objects and links that take a property in straight lines through `keys`, by their seconds."""
    body = array("KeyTime", ",".join(str(time * SECOND) for time in keys))
    body += array("KeyValueFloat", ",".join(map(str, keys.values())))
    body += array("KeyAttrFlags", "4") + array("KeyAttrDataFloat", "0,0,0,0") + array("KeyAttrRefCount", str(len(keys)))
    objects = [thing("AnimationCurveNode", number, name), thing("AnimationCurve", number + 1, "", body=body)]
    return objects, [(number, 91), (number, owner, name), *((number + 1, number, f"d|{a or name}") for a in axes)]


class Carrying(ProgramTest):
    def converted(self, source, *options):
        self.warnings = self.expect(0, "convert", source, "-o", "out.glb", *options).stderr
        self.assertEqual(validation_errors(["out.glb"]), [])
        return Glb("out.glb")

    def animated(self, objects, links, *curves):
        objects = [*objects, thing("AnimationStack", 90, "take"), thing("AnimationLayer", 91, "base")]
        links = [*links, (91, 90)]
        for more_objects, more_links in curves:
            objects += more_objects
            links += more_links
        self.converted(self.write("a.fbx", fbx_text(objects, links)))

    def moments(self, *times):
        """For each, the reports of the model and of its conversion."""
        return [[self.info(model, "--time", str(time)) for model in ("a.fbx", "out.glb")] for time in times]

    def test_animated_visibility_spares_the_child_that_opts_out(self):
        models = [thing("Model", 2, "parent", "Mesh"), thing("Model", 3, "heir", "Mesh"),
                  thing("Model", 4, "rebel", "Mesh", {"Visibility Inheritance": 0})]
        links = [(2, 0), (3, 2), (4, 2), (1, 2), (1, 3), (1, 4)]
        self.animated([geometry(1), *models], links, curve(50, 2, "Visibility", {0: 1, 1: 0, 2: 0, 3: 1}))
        counts = [[info["triangles"] for info in pair] for pair in self.moments(0, 1.5, 3)]
        self.assertEqual(counts, [[6, 6], [2, 2], [6, 6]])

    def test_colour_and_opacity_with_other_keys_become_one_channel(self):
        paint = thing("Material", 3, "paint", properties={"DiffuseColor": "1,1,1", "TransparentColor": "1,1,1"})
        self.animated([geometry(1), thing("Model", 2, "square", "Mesh"), paint], [(1, 2), (2, 0), (3, 2)],
                      curve(50, 3, "DiffuseColor", {0: 1, 2: 0}, "X"),
                      curve(60, 3, "TransparencyFactor", {0: 0, 1: 0.5, 4: 0}))
        self.assertEqual(len(Glb("out.glb").json["animations"][0]["channels"]), 1)
        for pair in self.moments(0.5, 1, 3):
            before, after = ([*info["materials"][0]["diffuse"], info["materials"][0]["opacity"]] for info in pair)
            self.assertTrue(before[0] < 1 and before[3] < 1, before)
            for values in zip(before, after):
                self.assertAlmostEqual(*values, 4)

    def test_a_light_that_never_fades_stays_as_bright_at_the_model_while_it_changes(self):
        lamp = [thing("Model", 3, "lamp", "Light", {"Lcl Translation": "0.5,0.5,10"}),
                thing("NodeAttribute", 4, "lamp", "Light", {"DecayType": 0})]
        self.animated([geometry(1), thing("Model", 2, "square", "Mesh"), *lamp], [(1, 2), (2, 0), (3, 0), (4, 3)],
                      curve(50, 4, "Intensity", {0: 100, 2: 300}))
        for before, after in self.moments(0, 1):
            self.assertAlmostEqual(after["lights"][0]["intensity"] / before["lights"][0]["intensity"], 100, delta=1)
        self.assertGreater(before["lights"][0]["intensity"], self.info("a.fbx")["lights"][0]["intensity"])

    def test_a_layout_takes_normalised_weights_and_says_when_it_drops_a_skin(self):
        rig = Rig([{"mesh": 0, "skin": 0}, {"children": [2]}, {}], skins=[{"joints": [1, 2]}],
                  scenes=[{"nodes": [0, 1]}])
        rig.add_mesh(joints=[1] * 6)
        source = self.write("a.gltf", rig.text())
        glb = self.converted(source, "--layout", "position,joints:u8,weights:unorm8")
        self.assertEqual((glb.json["nodes"][0]["skin"], self.warnings), (0, ""))
        self.assertEqual(next(glb.vertices())["WEIGHTS_0"], (1, 0, 0, 0))
        self.assertNotIn("skin", self.converted(source, "--layout", "position").json["nodes"][0])
        self.assertIn("skin", self.warnings)

    def test_targets_that_move_few_vertices_become_sparse(self):
        points = [(x + 3 * i, y, z) for i in range(200) for x, y, z in SQUARE]
        rig = Rig([{"mesh": 0}])
        rig.add_mesh(points, weights=[1, 0.5] + [0] * 18)
        rig.file["meshes"][0]["primitives"][0]["targets"] = [
            {"POSITION": rig.accessor([(0, 0, (i == target) * (target + 1)) for i in range(len(points))])}
            for target in range(20)]
        glb = self.converted(self.write("a.gltf", rig.text()))
        self.assertLess(Path("out.glb").stat().st_size, 4 * len(points) * struct.calcsize("3f"))
        self.assertEqual(glb.measure()["bounds"], self.info("a.gltf")["bounds"])

    def test_a_scan_keeps_its_own_properties(self):
        header = "".join(f"property float {name}\n" for name in ("x", "y", "z", "confidence"))
        scan = f"ply\nformat ascii 1.0\nelement vertex 2\n{header}end_header\n0 0 0 0.25\n1 0 0 0.5\n"
        vertices = self.converted(self.write("a.ply", scan)).vertices()
        self.assertEqual([vertex["_confidence"] for vertex in vertices], [(0.25,), (0.5,)])

    def test_properties_that_differ_by_an_underscore_stay_apart(self):
        header = "".join(f"property float {name}\n" for name in ("x", "y", "z", "a", "_a", "b:c"))
        scan = f"ply\nformat ascii 1.0\nelement vertex 1\n{header}end_header\n0 0 0 1 2 3\n"
        vertex = next(self.converted(self.write("a.ply", scan)).vertices())
        self.assertEqual([vertex[name] for name in ("_a", "__a", "_b:c")], [(1,), (2,), (3,)])

    def rig(self, nodes, *options, mesh=None, **more):
        rig = Rig(nodes, **more)
        rig.add_mesh(**mesh or {})
        rig.file["accessors"][0].update(min=[-1, -1, 0], max=[1, 1, 0])
        return self.converted(self.write("a.gltf", rig.text()), *options).json

    def test_each_scene_keeps_its_exact_place(self):
        for places in ([6378137.123, 0.125], [0.125, 6378137.123], [6378137.123, -4000000.321]):
            nodes = [{"mesh": 0, "translation": [x, 0, 0]} for x in places]
            written = self.rig([*nodes, {"name": "orphan"}], scenes=[{"nodes": [0]}, {"nodes": [1]}])
            for scene, place in zip(written["scenes"], places):
                root = written["nodes"][scene["nodes"][0]]
                chain = [root, *(written["nodes"][child] for child in root.get("children", []))]
                self.assertEqual(sum(node.get("translation", [0])[0] for node in chain), place)
            self.assertEqual(written["nodes"][2], {"name": "orphan"})

    def test_nodes_and_meshes_keep_their_indices(self):
        rig = Rig([{"name": "leaf", "mesh": 1}, {"name": "twig", "mesh": 0}, {"name": "stem", "children": [1, 0]}],
                  scenes=[{"nodes": [2]}])
        rig.add_mesh(name="first")
        rig.add_mesh(name="second")
        rig.add_clip("sway", 0, "translation", [(0, 0, 0), (1, 0, 0)])
        written = self.converted(self.write("a.gltf", rig.text())).json
        self.assertEqual((written["nodes"], written["scenes"][0]["nodes"]), (rig.file["nodes"], [2]))
        self.assertEqual([mesh["name"] for mesh in written["meshes"]], ["first", "second"])
        self.assertEqual(written["animations"][0]["channels"][0]["target"]["node"], 0)

    def test_a_mesh_keeps_weights_that_its_node_replaces(self):
        written = self.rig([{"mesh": 0, "weights": [1]}], mesh={"shifts": [(0, 0, 1)], "weights": [0.25]})
        self.assertEqual((written["meshes"][0]["weights"], written["nodes"][0]["weights"]), ([0.25], [1]))

    def test_an_unlit_material_keeps_its_other_extensions(self):
        both = {"KHR_materials_unlit": {}, "KHR_materials_clearcoat": {"clearcoatFactor": 0.5}}
        written = self.rig([{"mesh": 0}], materials=[{"extensions": both}])
        self.assertEqual(written["materials"][0]["extensions"], both)

    def test_merging_names_what_it_loses(self):
        self.rig([{"mesh": 0}, {"name": "orphan"}], "--merge", mesh={"name": "door", "extras": {"locked": True}},
                 scenes=[{"nodes": [0]}])
        self.assertIn("merging the mesh 'door' loses its extras", self.warnings)
        self.assertIn("that the scene doesn't show are left out", self.warnings)

    def test_what_is_shared_is_written_once(self):
        variants = {"KHR_materials_variants": {"variants": [{"name": "a"}, {"name": "b"}]}}
        rig = Rig([{"mesh": 0}, {}], extensions=variants)
        rig.add_mesh()
        mappings = {"KHR_materials_variants": {"mappings": [{"material": 0, "variants": [0, 1]}]}}
        rig.file["meshes"][0]["primitives"][0]["extensions"] = mappings
        rig.add_clip("slide", 0, "translation", [(0, 0, 0), (1, 0, 0)])
        rig.file["animations"][0]["channels"].append({"sampler": 0, "target": {"node": 1, "path": "translation"}})
        written = self.converted(self.write("a.gltf", rig.text())).json
        self.assertEqual(written["meshes"][0]["primitives"][0]["extensions"], mappings)
        self.assertEqual(len({sampler["output"] for sampler in written["animations"][0]["samplers"]}), 1)

    def test_a_map_that_needs_tangents_is_not_written_without_them(self):
        self.write("paint.png", (Path(__file__).parents[1] / "models/paint.png").read_bytes())
        self.converted(self.write_with_material("Pr 0.5\nmap_aniso paint.png"), "--layout", "position,normal,uv")
        self.assertIn("no uvs or tangents", self.warnings)


if __name__ == "__main__":
    unittest.main()

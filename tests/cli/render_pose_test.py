"""plinth render: skins, morph targets and clips."""

import json
import math
import unittest

import render_test
import rigs
from program import ProgramTest
from render_test import SIDE, srgb, stored
from rigs import LAMP, SQUARE, WHITE, WIDE_LENS, Rig, lights, paint, skinned_square

FRONT = ("--eye=0,0,4", "--target=0,0,0", "--fov=90")  # shows -4 to 4 at z = 0


class PoseTest(ProgramTest):
    render = render_test.RenderTest.render
    check = render_test.RenderTest.check

    def show(self, rig, *options):
        return self.render(self.write("a.gltf", rig.text()), *options)

    def check_at(self, picture, x, within=0.2):
        """That what shows is centred on this x."""
        columns = [i for row in picture for i, pixel in enumerate(row) if pixel[3] > 0]
        self.assertTrue(columns, "nothing shows")
        self.assertAlmostEqual((min(columns) + max(columns) + 1) * 4 / SIDE - 4, x, delta=within)

    def test_joints_alone_place_a_skinned_mesh_in_every_shading(self):
        rig = skinned_square({"translation": [50, 0, 0]}, translation=[2, 0, 0])
        for shading in "lit", "phong", "unlit", "normals", "uv", "wireframe":
            self.check_at(self.show(rig, *FRONT, f"--shading={shading}"), 2)

    def test_a_moment_of_a_clip(self):
        rig = skinned_square(translation=[-3, 0, 0])
        rig.add_clip("slide", 1, "translation", [(0, 0, 0), (2, 0, 0)])
        rig.add_clip("back", 1, "translation", [(-1, 0, 0), (-3, 0, 0)])
        for options, x in {(): -3, ("--time=0.5",): 1, ("--time=7",): 2, ("--animation=1",): -1,
                           ("--animation=back", "--time=0.5"): -2}.items():
            self.check_at(self.show(rig, *FRONT, *options), x)
        self.assertIn("'back'", self.expect(2, "render", "a.gltf", "-o", "x.png", "--animation=2").stderr)
        still = self.write("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        self.assertIn("no animations", self.expect(2, "render", still, "-o", "x.png", "--time=1").stderr)

    def test_hundreds_of_joints_and_targets(self):
        nodes = [{} for _ in range(699)] + [{"scale": [2, 1, 1]}, {"mesh": 0, "skin": 0}]
        rig = Rig(nodes, skins=[{"joints": list(range(700))}])
        rig.add_mesh(joints=[699] * 6, shifts=[(1, 0, 0)] * 200, weights=[0, 0.01] * 100)
        self.check_at(self.show(rig, *FRONT), 2)  # morphed first, and then scaled

    def test_each_node_has_its_own_weights_and_is_culled_where_they_put_it(self):
        rig = Rig([{"mesh": 0, "translation": [40, 0, 0]},
                   {"mesh": 0, "translation": [-40, 0, 0], "weights": [-0.95]}])
        rig.add_mesh(shifts=[(-40, 0, 0)], weights=[1])
        rig.add_clip("leave", 0, "weights", [(0.95,), (0,)])
        self.check_at(self.show(rig, *FRONT), -1)
        self.check_at(self.show(rig, *FRONT, "--time=0"), 0)
        self.check_at(self.show(rig, *FRONT, "--time=1"), -2)

    def test_normals_turn_with_their_joint(self):
        rig = skinned_square(rotation=[0, math.sin(0.3), 0, math.cos(0.3)], scale=[3, 1, 0.1])
        self.check(self.show(rig, *FRONT, "--shading=normals"), stored(math.sin(0.6), 0, math.cos(0.6)))

    def test_mirroring_keeps_the_front(self):
        mirror = {"scale": [-1, 1, 1]}
        rigid = Rig([{"mesh": 0}])
        rigid.add_mesh()
        morphed = Rig([{"mesh": 0}])
        morphed.add_mesh(shifts=[(0, 0, 0.1)], weights=[1])
        for rig, node in (skinned_square(), 1), (skinned_square(mirror), 1), (rigid, 0), (morphed, 0):
            rig.add_clip("flip", node, "scale", [(1, 1, 1), (-1, 1, 1)])
            for time in "--time=0", "--time=1":
                self.check(self.show(rig, *FRONT, time, "--shading=normals"), (*stored(0, 0, 1), 255))
                self.check(self.show(rig, "--eye=0,0,-4", "--target=0,0,0", time), (0, 0, 0, 0))

    def test_framing_and_clip_planes_follow_the_pose(self):
        rig = skinned_square()
        rig.add_clip("leap", 1, "translation", [(0, 0, 0), (300, 0, 400)])
        near, far = (self.show(rig, f"--time={time}", "--shading=unlit") for time in (0, 1))
        self.check(near, (255, 0, 0, 255))
        self.assertLess(max(abs(a[3] - b[3]) for r, s in zip(near, far) for a, b in zip(r, s)), 70)
        self.check_at(self.show(rig, "--time=1", "--eye=300,0,404", "--target=300,0,0", "--fov=90"), 0)

    def test_blending_is_sorted_as_posed(self):
        red, blue = [(1, 0, 0)] * 6, [(0, 0, 1)] * 6
        common = {"skins": [{"joints": [0, 1]}], "materials": [paint(1, 1, 1, 0.5, alphaMode="BLEND")]}
        triangles = Rig([{}, {}, {"mesh": 0, "skin": 0}], **common)
        triangles.add_mesh(SQUARE * 2, [0] * 6 + [1] * 6, colors=red + blue)
        draws = Rig([{}, {}, {"mesh": 0, "skin": 0}, {"mesh": 1, "skin": 0}], **common)
        draws.add_mesh(joints=[0] * 6, colors=red)
        draws.add_mesh(joints=[1] * 6, colors=blue)
        for rig in triangles, draws:
            rig.add_clip("pass", 0, "translation", [(0, 0, -1), (0, 0, 1)])
            for time, color in (0, (0.25, 0, 0.5)), (1, (0.5, 0, 0.25)):
                picture = self.show(rig, *FRONT, f"--time={time}", "--shading=unlit", "--background=#000000")
                self.check(picture, srgb(*color), x=SIDE // 2 + 1)

    def test_a_camera_moves_and_turns(self):
        rig = Rig([{"mesh": 0}, {"camera": 0, "translation": [0, 0, 4]}], cameras=[WIDE_LENS])
        rig.add_mesh()
        rig.add_clip("track", 1, "translation", [(0, 0, 4), (2, 0, 4)])
        rig.add_clip("pan", 1, "rotation", [(0, 0, 0, 1), (0, math.sin(0.15), 0, math.cos(0.15))])
        self.check_at(self.show(rig, "--camera=0", "--time=1"), -2)
        self.check_at(self.show(rig, "--camera=0", "--animation=pan", "--time=1"), 1.3)

    def test_a_variant(self):
        self.check(self.show(rigs.with_variants(), "--shading=unlit", "--variant=blue"), (0, 0, 255, 255))
        self.assertNotIn("unused-material", self.expect(0, "check", "a.gltf").stderr)

    def test_a_clip_hides_and_shows(self):
        self.check_at(self.show(rigs.blinker(), *FRONT), -2)
        self.check_at(self.show(rigs.blinker(), *FRONT, "--time=1"), 2)
        self.check_at(self.show(rigs.blinker(), "--time=1"), 0, within=0.5)
        for time, area in (0, 4), (1, 16):
            info = json.loads(self.expect(0, "info", "--json", "a.gltf", f"--time={time}").stdout)
            self.assertAlmostEqual(info["area"], area)

    def test_a_clip_changes_a_material_and_a_camera(self):
        rig = Rig([{"mesh": 0, "translation": [2, 0, 0]}, {"camera": 0, "translation": [0, 0, 4]}],
                  cameras=[WIDE_LENS], materials=[paint(1, 0, 0, 0, alphaMode="BLEND")])
        rig.add_mesh()
        rig.add_pointer_clip({"/materials/0/pbrMetallicRoughness/baseColorFactor": [(1, 0, 0, 0), (0, 1, 0, 1)],
                              "/cameras/0/perspective/yfov": [(math.pi / 2,), (2 * math.atan(2),)]})
        self.check(self.show(rig, "--time=1", "--shading=unlit"), (0, 255, 0, 255))
        self.check_at(self.show(rig, "--time=1", "--camera=0"), 1)
        info = json.loads(self.expect(0, "info", "--json", "a.gltf", "--time=1").stdout)
        self.assertEqual(info["materials"][0]["diffuse"], [0, 1, 0])

    def test_a_light_that_is_off_at_rest_comes_on(self):
        rig = Rig([{"mesh": 0}, LAMP], materials=[WHITE], extensions=lights(type="directional", intensity=0))
        rig.add_mesh()
        rig.add_pointer_clip({"/extensions/KHR_lights_punctual/lights/0/intensity": [(0,), (500,)]})
        dark, dim, full = (self.show(rig, *FRONT, "--lights=scene", f"--time={time}")[SIDE // 2][SIDE // 2][0]
                           for time in (0, 0.25, 1))
        self.assertTrue(dark + 30 < dim < full - 30 < 225, (dark, dim, full))

    def test_eight_influences_place_and_cull(self):
        rig = Rig([*[{} for _ in range(7)], {"translation": [320, 0, 0]}, {"mesh": 0, "skin": 0}],
                  skins=[{"joints": list(range(8))}])
        rig.add_mesh([(x - 18, y, z) for x, y, z in SQUARE])
        for index, weight in enumerate((3 / 16, 1 / 16)):
            rig.file["meshes"][0]["primitives"][0]["attributes"].update({
                f"JOINTS_{index}": rig.accessor([range(4 * index, 4 * index + 4)] * 6, "H"),
                f"WEIGHTS_{index}": rig.accessor([(weight,) * 4] * 6)})
        self.check_at(self.show(rig, *FRONT), 2)

    def test_five_hundred_sparse_targets_over_fifty_thousand_vertices(self):
        points = SQUARE + [(i % 250 / 250, i // 250 / 250, -1000) for i in range(49995)]
        rig = Rig([{"mesh": 0}])
        rig.add_mesh(points, weights=[1] * 500)
        targets = rig.file["meshes"][0]["primitives"][0]["targets"] = []
        values = rig.file["accessors"][rig.accessor([(0.004, 0, 0)] * 200)]["bufferView"]
        for target in range(500):
            moved = [*range(6), *range(6 + 99 * target, 200 + 99 * target)]
            indices = rig.file["accessors"][rig.accessor([(i,) for i in moved], "H")]["bufferView"]
            targets.append({"POSITION": rig.add("accessors", {
                "componentType": 5126, "type": "VEC3", "count": len(points), "sparse": {
                    "count": 200, "values": {"bufferView": values},
                    "indices": {"bufferView": indices, "componentType": 5123}}})})
        self.check_at(self.show(rig, *FRONT, "--memory-limit=50000000"), 2)

    def test_a_target_changes_colours(self):
        rig = Rig([{"mesh": 0}], materials=[WHITE])
        rig.add_mesh(colors=[(1, 0, 0)] * 6, weights=[1])
        rig.file["meshes"][0]["primitives"][0]["targets"] = [{"COLOR_0": rig.accessor([(-1, 0, 1)] * 6)}]
        self.check(self.show(rig, "--shading=unlit"), (0, 0, 255, 255))

    def test_a_light_moves(self):
        rig = Rig([{"mesh": 0, "scale": [4, 4, 4]}, {**LAMP, "translation": [0, 0, 1]}],
                  materials=[WHITE], extensions=lights(type="point"))
        rig.add_mesh()
        rig.add_clip("sweep", 1, "translation", [(-3, 0, 1), (3, 0, 1)])
        for time, sign in (0, 1), (1, -1):
            row = self.show(rig, *FRONT, "--lights=scene", f"--time={time}")[SIDE // 2]
            self.assertGreater(sign * (row[4][0] - row[-5][0]), 80)


if __name__ == "__main__":
    unittest.main()

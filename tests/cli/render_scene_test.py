"""plinth render: a scene's cameras and lights, and what glTF's materials ask for."""

import base64
import json
import struct
import unittest

import render_test
from program import ProgramTest
from render_test import BLUE, GREEN, RED, image, srgb, stored

# A square from -1 to 1 that faces +Z. Its second uv set is the first, mirrored in u.
SQUARE = [(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)]
ARRAYS = {
    "POSITION": [(x, y, 0) for x, y in SQUARE],
    "TEXCOORD_0": [((1 + x) / 2, (1 - y) / 2) for x, y in SQUARE],
    "TEXCOORD_1": [((1 - x) / 2, (1 - y) / 2) for x, y in SQUARE],
}
FRONT = ("--eye=0,0,1", "--target=0,0,0", "--fov=90")
UNLIT = {"KHR_materials_unlit": {}}
MATTE = {"pbrMetallicRoughness": {"metallicFactor": 0}}


def uri(data):
    return "data:application/octet-stream;base64," + base64.b64encode(data).decode()


def lens(name, near=0.1, far=9):
    values = {"xmag": 2, "ymag": 2, "znear": near, "zfar": far}
    return {"name": name, "type": "orthographic", "orthographic": values}


class SceneTest(ProgramTest):
    render = render_test.RenderTest.render
    check = render_test.RenderTest.check

    def gltf(self, nodes=({"mesh": 0},), material=MATTE, **more):
        blobs = [b"".join(struct.pack(f"<{len(v)}f", *v) for v in a) for a in ARRAYS.values()]
        accessors = [{"bufferView": i, "componentType": 5126, "count": 6, "type": f"VEC{len(a[0])}"}
                     for i, a in enumerate(ARRAYS.values())]
        attributes = {name: i for i, name in enumerate(ARRAYS)}
        return self.write("a.gltf", json.dumps({
            "asset": {"version": "2.0"},
            "buffers": [{"uri": uri(b), "byteLength": len(b)} for b in blobs],
            "bufferViews": [{"buffer": i, "byteLength": len(b)} for i, b in enumerate(blobs)],
            "accessors": accessors, "materials": [material], "nodes": nodes,
            "meshes": [{"primitives": [{"attributes": attributes, "material": 0}]}],
            "scenes": [{"nodes": list(range(len(nodes)))}], **more}))

    def lit_by(self, lights, *options):
        nodes = [{"translation": [0, 0, 1], "extensions": {"KHR_lights_punctual": {"light": i}}}
                 for i in range(len(lights))]
        model = self.gltf([{"mesh": 0}, *nodes], extensions={"KHR_lights_punctual": {"lights": lights}})
        return self.render(model, *FRONT, "--lights=scene", *options)

    def test_cameras_by_name_and_number_with_up_and_clip_planes(self):
        place = {"translation": [0, 0, 5]}
        nodes = [{"mesh": 0, "translation": [1, 0, 0]}, {"camera": 0, **place},
                 {"camera": 1, "rotation": [0, 0, 1, 0], **place},
                 {"camera": 2, **place}, {"camera": 3, **place}]
        cameras = [lens("plan"), lens("rolled"), lens("short", far=4), lens("late", near=6)]
        model = self.gltf(nodes, cameras=cameras)
        for option, alphas in {"--camera=plan": (0, 255), "--camera=rolled": (255, 0),
                               "--camera=2": (0, 0), "--camera=late": (0, 0)}.items():
            row = self.render(model, option)[16]
            self.assertEqual((row[4][3], row[28][3]), alphas, option)
        message = self.expect(2, "render", model, "-o", "x.png", "--camera=4").stderr
        self.assertIn("0 plan\n  1 rolled\n", message)

    def with_leftovers(self, **lamp):
        """A small square, with a far camera and a red lamp."""
        nodes = [{"mesh": 0, "scale": [0.2] * 3}, {"camera": 0, "translation": [0, 0, 5]},
                 {"extensions": {"KHR_lights_punctual": {"light": 0}, **lamp}}]
        lights = {"lights": [{"type": "directional", "color": [1, 0, 0]}]}
        return self.gltf(nodes, cameras=[lens("a")], extensions={"KHR_lights_punctual": lights})

    def test_a_files_camera_and_lamp_change_nothing_by_default(self):
        alone = self.render(self.gltf([{"mesh": 0, "scale": [0.2] * 3}]))
        self.assertEqual(self.render(self.with_leftovers()), alone)
        self.assertEqual(self.render(self.with_leftovers(), "--camera=default"), alone)

    def test_a_camera_brings_its_lights_unless_others_are_named(self):
        def is_red(*options, **lamp):
            red, green, _, _ = self.render(self.with_leftovers(**lamp), *options)[16][16]
            self.assertGreater(red, 150)
            return red > green + 80

        self.assertTrue(is_red("--camera=a"))
        self.assertTrue(is_red("--lights=scene"))
        self.assertFalse(is_red("--camera=a", "--lights=studio"))
        self.assertFalse(is_red("--camera=a", KHR_node_visibility={"visible": False}))

    def test_with_no_lights_the_room_alone_is_left(self):
        model = self.with_leftovers()
        self.check(self.render(model, "--camera=a", "--lights=none", "--shading=phong"), srgb(0.05, 0.05, 0.05))
        self.assertTrue(all(30 < value < 110 for value in self.render(model, "--lights=none")[16][16][:3]))

    def test_exposure_cancels_the_unit_of_light(self):
        for intensity in (0.1, 50000):
            light = {"type": "point", "color": [1, 0, 0], "intensity": intensity}
            row = self.lit_by([light])[16]
            self.assertTrue(200 < row[16][0] < 255 and row[16][1] < 110, row[16])
            self.assertLess(row[0][0], row[16][0] - 40)
        red, green, _, _ = self.lit_by([light], "--lights=studio")[16][16]
        self.assertAlmostEqual(red, green, delta=8)

    def test_cones_and_ranges_end(self):
        for light in ({"type": "spot", "spot": {"outerConeAngle": 0.4}}, {"type": "point", "range": 1.2}):
            picture = self.lit_by([light], "--shading=phong")
            self.assertGreater(picture[16][16][0], 200)
            self.check(picture, srgb(0.05), x=1)

    def test_the_strongest_lights_are_kept(self):
        dim = [{"type": "directional", "color": [0, 0, 1], "intensity": 0.001}] * 20
        pixel = self.lit_by([*dim, {"type": "directional", "color": [1, 0, 0]}])[16][16]
        self.assertGreater(pixel[0], pixel[2] + 80)

    def test_uv_sets_nearest_filter_and_unlit(self):
        for uv_set, colors in enumerate([(RED, GREEN), (GREEN, RED)]):
            paint = {"baseColorTexture": {"index": 0, "texCoord": uv_set}}
            model = self.gltf(material={"pbrMetallicRoughness": paint, "extensions": UNLIT},
                              textures=[{"source": 0, "sampler": 0}], samplers=[{"magFilter": 9728}],
                              images=[{"uri": uri(image([RED, GREEN]))}])
            picture = self.render(model, *FRONT)
            self.check(picture, colors[0], x=15)
            self.check(picture, colors[1], x=17)

    def test_opaque_ignores_alpha(self):
        paint = {"pbrMetallicRoughness": {"baseColorFactor": [0, 0, 1, 0]}, "extensions": UNLIT}
        self.check(self.render(self.gltf(material=paint), *FRONT), (*BLUE, 255))

    def test_mirrored_instances_keep_their_front(self):
        nodes = [{"mesh": 0, "translation": [x, 0, 0], "scale": [x, 1, 1]} for x in (-1, 1)]
        picture = self.render(self.gltf(nodes), *FRONT, "--shading=normals")
        for x in (8, 24):
            self.check(picture, (*stored(0, 0, 1), 255), x=x)

    def test_a_scene_without_geometry_is_its_background(self):
        model = self.gltf([{"camera": 0}], cameras=[lens("a")])
        for camera in ("a", "default"):
            self.check(self.render(model, f"--camera={camera}", "--background=#0000ff"), BLUE)


if __name__ == "__main__":
    unittest.main()

"""A file that visibly stops short is an error, and a model with nothing to draw says so."""

import struct
import unittest

import fbx_text
from fbx import fbx_triangle
from program import POSITIONS, TRIANGLE, UV_TRIANGLE, ProgramTest
from rigs import Rig


class Unfinished(ProgramTest):
    def assert_unfinished(self, name, content):
        message = self.expect(1, "check", self.write(name, content)).stderr
        self.assertRegex(message, f"^{name}.*error: .*(unfinished|cut off)", content[-40:])

    def test_an_obj_whose_last_statement_is_cut(self):
        for ending in ("v", "v 1 2", "v 1 2 -", "v 1 2 3e", "vt 0.5", "vn 0 0", "f 1 2", "f 1 2 -",
                       "f 1/1 2/2 3", "f 1/1 2/2 3/", "f 1 2 3 \\", "usem", "usemtl", "l 1",
                       "v 0.123456 0.123456 0.500000\nv 0.123456 0.123456 0.12", "f 1 2 3" + "\0" * 9,
                       "v 0 0 0 1 0 0\n" * 8 + "v 1 1 1 0", "\0" * 2000):
            self.assert_unfinished("a.obj", UV_TRIANGLE + ending)

    def test_a_missing_final_newline_is_fine(self):
        for ending in ("f 1 2 3", "f 1/1 2/2 3/3", "v 1 2 3", "v 0.5 0.25 1", "# a comm", "g", "s off",
                       "f 1 2 3 # note", "f 1 2 3\0", "\x1a", "  ", "v 0 0 0 1 0 0\nv 1 1 1",
                       "v 0.123456 0.123456 0.123456\nv 0.123456 0.123456 0.12"):
            self.expect(0, "check", self.write("a.obj", UV_TRIANGLE + ending))

    def test_a_binary_fbx_with_a_zeroed_tail(self):
        whole = fbx_triangle(struct.pack("<9d", 0, 0, 0, 1, 0, 0, 0, 1, 0))
        self.expect(0, "check", "--strict", self.write("a.fbx", whole + bytes(160)))
        for kept in range(30, len(whole) - 40, 3):
            self.assert_unfinished("a.fbx", whole[:kept] + bytes(len(whole) - kept + 200))

    def test_a_text_fbx_cut_between_sections(self):
        whole = fbx_text.painted_square({})
        self.expect(0, "check", "--strict", self.write("a.fbx", whole.rstrip()))
        for section in "; Object properties", "Objects:", "; Object connections", "Connections:":
            self.assert_unfinished("a.fbx", whole[: whole.index(section)])
        self.assert_unfinished("a.fbx", whole + ";Takes section\n;---\n")

    def test_a_text_stl_cut_between_facets(self):
        corners = POSITIONS.replace("v", "vertex")
        start = f"solid a\nfacet normal 0 0 1\nouter loop\n{corners}endloop\nendfacet\n"
        self.expect(0, "check", self.write("a.stl", start))
        self.assert_unfinished("a.stl", start + "fac")

    def test_a_binary_stl_with_a_zeroed_tail(self):
        whole = bytes(80) + struct.pack("<I", 20) + struct.pack("<12fH", 0, 0, 1, 0, 0, 1, 1, 0, 1, 0, 1, 1, 0) * 20
        self.expect(0, "check", "--strict", self.write("a.stl", whole))
        self.assert_unfinished("a.stl", whole[:220].ljust(len(whole), b"\0"))
        overcounted = self.info(self.write("a.stl", whole[:234].ljust(len(whole), b"\0")))
        self.assertIn("wrong-count", [warning["code"] for warning in overcounted["warnings"]])

    def test_a_binary_ply_with_a_zeroed_tail(self):
        whole = (b"ply\nformat binary_little_endian 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
                 b"property float z\nelement face 4\nproperty list uchar int vertex_indices\nend_header\n"
                 + struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0) + struct.pack("<B3i", 3, 0, 1, 2) * 4)
        self.assertEqual(self.info(self.write("a.ply", whole + bytes(9)))["triangles"], 4)
        for lost in range(13, 60, 5):
            self.assert_unfinished("a.ply", whole[:-lost] + bytes(lost))


class NothingToDraw(ProgramTest):
    def assert_said(self, model, is_sound):
        for command in ["info"], ["check"], ["convert", "-o", "out.glb"]:
            self.assertIn("nothing to draw", self.expect(0, *command, model).stderr)
        self.expect(0 if is_sound else 1, "check", "--strict", model)
        codes = [warning["code"] for warning in self.info(model)["warnings"]]
        self.assertEqual(codes, [] if is_sound else ["empty-scene"])

    def test_nodes_alone_fail_a_strict_check(self):
        self.assert_said(self.write("a.gltf", Rig([{}], materials=[]).text()), False)
        empty = fbx_text.fbx_text([fbx_text.thing("Model", 1, "a", "Null")], [(1, 0)])
        self.assert_said(self.write("a.fbx", empty), False)

    def test_so_does_a_model_that_is_all_hidden(self):
        rig = Rig([{"mesh": 0, "extensions": {"KHR_node_visibility": {"visible": False}}}])
        rig.add_mesh()
        rig.add_clip("walk", 0, "translation", [(0, 0, 0), (1, 0, 0)])
        self.assert_said(self.write("a.gltf", rig.text()), False)

    def test_a_clip_and_a_skeleton_pass(self):
        clip = Rig([{}], materials=[])
        clip.add_clip("walk", 0, "translation", [(0, 0, 0), (1, 0, 0)])
        self.assert_said(self.write("a.gltf", clip.text()), True)
        self.assert_said(self.write("a.gltf", Rig([{}], materials=[], skins=[{"joints": [0]}]).text()), True)
        bone = fbx_text.fbx_text([fbx_text.thing("Model", 1, "hip", "LimbNode")], [(1, 0)])
        self.assert_said(self.write("a.fbx", bone), True)

    def test_a_model_that_draws_says_nothing(self):
        self.assertEqual(self.expect(0, "info", self.write("a.obj", TRIANGLE)).stderr, "")


if __name__ == "__main__":
    unittest.main()

"""`plinth info` at one moment of an animation."""

import base64
import json
import struct
import unittest

from program import TRIANGLE, ProgramTest


def sliding_triangle():
    """The clip "1" moves it 4 along x in two seconds, and "grow" morphs a corner 2 along y."""
    arrays = [
        ("VEC3", [0, 0, 0, 1, 0, 0, 0, 1, 0]),
        ("VEC3", [0, 0, 0, 0, 0, 0, 0, 2, 0]),
        ("SCALAR", [0, 2]),
        ("VEC3", [0, 0, 0, 4, 0, 0]),
        ("SCALAR", [0, 1]),
    ]
    content, accessors = b"", []
    for kind, values in arrays:
        count = len(values) // (3 if kind == "VEC3" else 1)
        place = {"bufferView": 0, "byteOffset": len(content)}
        accessors.append({**place, "componentType": 5126, "type": kind, "count": count})
        content += struct.pack(f"<{len(values)}f", *values)
    uri = "data:application/octet-stream;base64," + base64.b64encode(content).decode()
    return json.dumps(
        {
            "asset": {"version": "2.0"},
            "buffers": [{"uri": uri, "byteLength": len(content)}],
            "bufferViews": [{"buffer": 0, "byteLength": len(content)}],
            "accessors": accessors,
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}]}]}],
            "nodes": [{"mesh": 0}],
            "scenes": [{"nodes": [0]}],
            "animations": [
                {
                    "name": name,
                    "samplers": [{"input": 2, "output": output}],
                    "channels": [{"sampler": 0, "target": {"node": 0, "path": path}}],
                }
                for name, output, path in (("1", 3, "translation"), ("grow", 4, "weights"))
            ],
        }
    )


class Moment(ProgramTest):
    def test_area_and_bounds_are_those_of_the_pose(self):
        model = self.write("a.gltf", sliding_triangle())
        for options, area, corner in (
            ("", 0.5, [1, 1, 0]),
            ("--time 0.5", 0.5, [2, 1, 0]),
            ("--animation 1 --time 99", 0.5, [5, 1, 0]),
            ("--animation grow", 0.5, [1, 1, 0]),
            ("--animation grow --time 1", 1, [1, 2, 0]),
            ("--animation grow --time 1 --scale 2 --indices none", 4, [2, 4, 0]),
        ):
            info = self.info(model, *options.split())
            self.assertEqual((info["area"], info["bounds"]["max"]), (area, corner), options)

    def test_a_moment_that_is_not_there_is_named(self):
        model = self.write("a.gltf", sliding_triangle())
        for wanted in ("walk", "2"):
            message = self.expect(2, "info", model, "--animation", wanted).stderr
            self.assertIn(f"no animation '{wanted}'; the model has 0 '1', 1 'grow'", message)
        still = self.write("a.obj", TRIANGLE)
        self.assertIn("no animations", self.expect(2, "info", still, "--time", "1").stderr)
        self.expect(2, "info", model, "--time", "soon")


if __name__ == "__main__":
    unittest.main()

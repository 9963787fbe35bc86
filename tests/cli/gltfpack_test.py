"""What gltfpack writes, with each of its options, loads and converts as the model that went in."""

import base64
import json
import math
import random
import subprocess
import unittest
from pathlib import Path

from glb import validation_errors
from meaning import Document, losses
from program import ProgramTest, png
from rigs import Rig

SIDE = 19  # which makes two blocks of vertices, the second with a partial group

OPTIONS = [
    "", "-c", "-cc", "-cz", "-c -ce khr", "-cc -ce khr", "-cz -ce ext", "-cf", "-cf -ce khr",
    "-noq -c", "-noq -cz", "-cz -vpf -vtf -vnf", "-cc -vpf -vp 16", "-cc -vpn -vn 12 -vc 12", "-cz -vn 5 -vc 5",
    "-cz -vpi -vn 16 -vc 16 -vt 16", "-c -vi", "-cz -vi -vpf", "-cz -mi", "-cc -mm", "-cz -kn -km -ke -kv",
    "-cz -gt -gn 30", "-cz -af 0 -ac", "-cz -af 60 -at 24 -ar 16 -as 12", "-cz -si 0.5", "-cc -si 0.3 -sa",
    "-cz -si 0.5 -sv -sp -slb",
]


def sheet(rig, **more):
    """A wavy, coloured and textured square."""
    rng = random.Random(1)
    uvs = [(i % SIDE / (SIDE - 1), i // SIDE / (SIDE - 1)) for i in range(SIDE * SIDE)]
    points = [(u, v, math.sin(9 * u) / 9) for u, v in uvs]
    slopes = [math.atan(math.cos(9 * u)) for u, _ in uvs]
    attributes = {
        "POSITION": rig.accessor(points),
        "NORMAL": rig.accessor([(-math.sin(slope), 0, math.cos(slope)) for slope in slopes]),
        "TEXCOORD_0": rig.accessor(uvs),
        "COLOR_0": rig.accessor([(u, v, rng.random(), 1 - u * v) for u, v in uvs]),
    }
    rig.file["accessors"][attributes["POSITION"]].update(min=[0, 0, -1], max=[1, 1, 1])
    quads = [i for i in range(SIDE * (SIDE - 1)) if i % SIDE < SIDE - 1]
    corners = [(i + step,) for i in quads for step in (0, 1, SIDE + 1, 0, SIDE + 1, SIDE)]
    return {"attributes": attributes, "indices": rig.accessor(corners, "H"), "material": 0, **more}, uvs


def stage():
    """A sheet that is skinned and morphed, three of one that is still, and that one's lines and points."""
    copies = [{"mesh": 1, "name": f"copy {i}", "translation": [2 * i, 0, 1], "scale": [1, i, 1], "extras": {"i": i},
               "rotation": [0, math.sin(i / 4), 0, math.cos(i / 4)]} for i in (1, 2, 3)]
    image = {"uri": "data:image/png;base64," + base64.b64encode(png()).decode()}
    rig = Rig([{"mesh": 0, "skin": 0}, {"name": "root", "children": [2]}, {"name": "tip"}, *copies, {"mesh": 2}],
              skins=[{"joints": [1, 2]}], images=[image], textures=[{"source": 0}],
              materials=[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}, "alphaMode": "BLEND"}])
    rig.file["scenes"][0]["nodes"].remove(2)
    moving, uvs = sheet(rig)
    moving["attributes"]["JOINTS_0"] = rig.accessor([(0, 1, 0, 0)] * len(uvs), "H")
    moving["attributes"]["WEIGHTS_0"] = rig.accessor([(1 - v, v, 0, 0) for _, v in uvs])
    moving["targets"] = [{"POSITION": rig.accessor([(0, 0, -u * v) for u, v in uvs]),
                          "NORMAL": rig.accessor([(v / 4, 0, 0) for _, v in uvs])},
                         {"POSITION": rig.accessor([(-0.5 * (u == 0), 0, 0) for u, _ in uvs])}]
    rig.add("meshes", {"primitives": [moving]})
    rig.add("meshes", {"primitives": [sheet(rig)[0]]})
    rig.add("meshes", {"primitives": [sheet(rig, mode=mode)[0] for mode in (0, 1)]})
    rig.add_clip("turn", 2, "rotation", [(0, 0, 0, 1), (0.6, 0, 0.64, 0.48)])
    rig.add_clip("move", 2, "translation", [(0, 0, 0), (-3, 0.25, 0)])
    rig.add_clip("grow", 1, "scale", [(1, 1, 1), (1, 9, 2)])
    rig.add_clip("bend", 0, "weights", [(0, 0), (1, 0.5)])
    return rig


def pack(model, option_sets):
    """Returns the jobs, whose files have been written."""
    jobs = [{"words": ["-i", str(model), *options.split()], "output": f"{i}.gltf" if i % 4 == 0 else f"{i}.glb",
             "plain": f"{i}-plain.gltf"} for i, options in enumerate(option_sets)]
    script = Path(__file__).resolve().with_name("gltfpack.mjs")
    subprocess.run(["node", script], input=json.dumps(jobs), text=True, check=True)
    return jobs


class Packed(ProgramTest):
    def measures(self, model):
        found = []
        for clip in ("turn", "move", "grow", "bend"):
            info = self.info(model, "--animation", clip, "--time", "1")
            found += [info["area"] / 10, *info["bounds"]["min"], *info["bounds"]["max"]]
        return found

    def test_every_option(self):
        model = self.write("stage.gltf", stage().text())
        wanted = self.measures(model)
        jobs = pack(model, OPTIONS)
        self.expect(0, "convert", *(job[kind] for job in jobs for kind in ("output", "plain")), "-o", "out")
        streams = set()
        for options, job in zip(OPTIONS, jobs):
            with self.subTest(options):
                self.expect(0, "check", "--strict", job["output"])
                own, plain = (Path("out", job[kind]).with_suffix(".glb") for kind in ("output", "plain"))
                self.assertEqual(list(losses(Document(plain).meaning(), Document(own).meaning()))[:3], [])
                tolerance = 0.3 if "-si" in options else 0.02
                for got, value in zip(self.measures(job["output"]), wanted):
                    self.assertAlmostEqual(got, value, delta=tolerance)
                streams |= self.streams_of(job["output"])
        self.assertEqual(validation_errors(Path("out", job["output"]).with_suffix(".glb") for job in jobs), [])
        filters = {"OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"}
        self.assertLessEqual({0xA0, 0xA1, 0xE1, 0xD1, *filters}, streams, "the options no longer cover the format")

    @staticmethod
    def streams_of(path):
        """The first bytes and the filters of its compressed views."""
        document = Document(path)
        packed = [one for view in document.list("bufferViews") for one in view.get("extensions", {}).values()]
        return {sign for one in packed for sign in (document.buffers[0][one["byteOffset"]], one.get("filter"))}

    def test_a_fallback_is_not_needed(self):
        (job,) = pack(self.write("stage.gltf", stage().text()), ["-cf -ce khr"])
        wanted = self.info(job["output"])
        Path("0.fallback.bin").unlink()
        self.assertEqual(self.info(job["output"]), wanted)

    def test_the_inflate_limit_counts_decoded_bytes(self):
        (job,) = pack(self.write("stage.gltf", stage().text()), ["-cz"])
        size = sum(view["byteLength"] for view in Document(job["output"]).list("bufferViews") if "extensions" in view)
        self.expect(0, "info", job["output"], "--inflate-limit", str(size))
        self.assertIn("inflate_limit", self.expect(1, "info", job["output"], "--inflate-limit", str(size - 1)).stderr)

    def write_zeros(self, megabytes, copies=1):
        """Views of zeros in vertex codec 1, which all name one stream. A point is read from each."""
        blocks = megabytes << 10
        stream = b"\xa1" + b"\xaa" * blocks + bytes(24)
        packed = {"buffer": 0, "byteLength": len(stream), "byteStride": 4, "count": 256 * blocks, "mode": "ATTRIBUTES"}
        self.write("zeros.bin", stream + bytes(100_000))
        rig = Rig([{"mesh": 0}], buffers=[{"uri": "zeros.bin", "byteLength": len(stream)}],
                  bufferViews=[{"byteStride": 4, "extensions": {"KHR_meshopt_compression": packed}}] * copies,
                  accessors=[{"bufferView": i, "componentType": 5120, "type": "VEC3", "count": 1}
                             for i in range(copies)],
                  meshes=[{"primitives": [{"mode": 0, "attributes": {"POSITION": i}} for i in range(copies)]}])
        return self.write("zeros.gltf", rig.text())

    def test_the_default_limit_allows_for_morph_targets_but_not_for_bombs(self):
        self.assertEqual(self.info(self.write_zeros(120))["points"], 1)
        self.assertIn("inflate_limit", self.expect(1, "info", self.write_zeros(400)).stderr)
        self.assertIn("inflate_limit", self.expect(1, "info", self.write_zeros(4, copies=100)).stderr)


if __name__ == "__main__":
    unittest.main()

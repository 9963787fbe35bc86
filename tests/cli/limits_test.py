"""Small files that ask for much, and names that lead where they shouldn't."""

import base64
import json
import os
import stat
import struct
import unittest
import zlib
from pathlib import Path

from fbx import fbx_triangle
from program import UV_TRIANGLE, ProgramTest, png, png_chunk

MODELS = Path(__file__).resolve().parents[1] / "models"
CORNERS = struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0)
PRIMITIVE = {"attributes": {"POSITION": 0}}
VECTORS = {"componentType": 5126, "type": "VEC3"}


def gltf(uri=None, zeros=0, **members):
    """accessors[0] is a triangle, and accessors[1] has as many zero vectors as `zeros`."""
    uri = uri or "data:application/octet-stream;base64," + base64.b64encode(CORNERS).decode()
    return json.dumps({
        "asset": {"version": "2.0"},
        "buffers": [{"uri": uri, "byteLength": 36}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "accessors": [{**VECTORS, "bufferView": 0, "count": 3}, {**VECTORS, "count": zeros or 1}],
        "meshes": [{"primitives": [PRIMITIVE]}],
        "nodes": [{"mesh": 0}],
        **members,
    })


class Limits(ProgramTest):
    def assert_past(self, limit, name, content, *options, command=("check", "--strict")):
        stderr = self.expect(1, *command, self.write(name, content), *options).stderr
        self.assertIn(f"{limit}_limit (--{limit}-limit)", stderr)

    def test_nesting(self):
        deep_json = gltf(extras="here").replace('"here"', "[" * 50000 + "]" * 50000)
        deep_fbx = (MODELS / "rig-text.fbx").read_text() + "A: {" * 50000 + "}" * 50000
        for name, content in (("a.gltf", deep_json), ("a.fbx", deep_fbx)):
            self.assert_past("depth", name, content)
            self.expect(0, "check", name, "--depth-limit", "none")
        self.assert_past("depth", "a.gltf", gltf(), "--depth-limit", "5")
        self.expect(0, "check", "a.gltf", "--depth-limit", "6")

    def test_a_hierarchy_may_be_of_any_depth(self):
        nodes = [{"children": [i + 1]} for i in range(50000)] + [{"mesh": 0}]
        model = self.write("a.gltf", gltf(nodes=nodes))
        self.assertLess(len(self.expect(0, "info", model).stdout), 10000)
        self.expect(0, "convert", model, "-o", "a.glb")

    def test_collada_nodes_may_nest_deeper_than_other_xml(self):
        text = (MODELS.parent / "cases/files/dae-tristrips/model.dae").read_text()

        def nested(depth):
            return text.replace("</visual_scene>", "<node>" * depth + "</node>" * depth + "</visual_scene>")

        self.assertGreater(len(self.info(self.write("a.dae", nested(4000)))["nodes"]), 4000)
        self.assert_past("depth", "a.dae", nested(4100))

    def test_instances_of_many_parts(self):
        bomb = gltf(meshes=[{"primitives": [PRIMITIVE] * 3000}], nodes=[{"mesh": 0}] * 3000)
        self.assert_past("instance", "a.gltf", bomb)
        self.assert_past("instance", "a.gltf", bomb, "--merge")
        self.assert_past("instance", "a.gltf", gltf(nodes=[{"mesh": 0}] * 3), "--instance-limit=2")
        self.assertEqual(self.info("a.gltf", "--instance-limit=3")["draws"], 3)

    def test_instances_from_an_accessor(self):
        copies = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}
        bomb = gltf(zeros=1000000, nodes=[{"mesh": 0, "extensions": copies}] * 1000)
        self.assert_past("instance", "a.gltf", bomb)
        self.assert_past("memory", "a.gltf", bomb, "--instance-limit=none")

    def test_vertices_from_nothing(self):
        meshes = [{"primitives": [{"attributes": {"POSITION": i}, "mode": 0}]} for i in range(1000)]
        nodes = [{"mesh": i} for i in range(1000)]
        for limit, step in ("memory", 1), ("inflate", 0):  # equal accessors share their memory
            zeros = [{**VECTORS, "count": 1000000 - step * i} for i in range(1000)]
            self.assert_past(limit, "a.gltf", gltf(accessors=zeros, meshes=meshes, nodes=nodes))

    def test_one_vast_value_that_all_refer_to(self):
        sampler = {f"k{i}": 0 for i in range(40000)}
        image = {"uri": "data:image/png;base64," + base64.b64encode(png()).decode()}
        bomb = gltf(samplers=[sampler], images=[image], textures=[{"source": 0, "sampler": 0}],
                    materials=[{"emissiveTexture": {"index": 0}}] * 20000)
        self.assert_past("inflate", "a.gltf", bomb)

    def test_inflating(self):
        self.assert_past("inflate", "a.fbx", fbx_triangle(bytes(8 * 24000000)))
        self.assert_past("inflate", "a.fbx", fbx_triangle(bytes(8 * 3000)), "--inflate-limit=23K")
        self.expect(0, "check", "a.fbx", "--inflate-limit=24K")

    def test_pixels(self):
        header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", 60000, 60000, 8, 0, 0, 0, 0))
        self.assert_past("pixel", "a.png", png()[:8] + header + png()[33:])
        model = self.write_with_material("map_Kd a.png")
        self.assertIn("[oversized-texture]", self.expect(0, "check", model).stderr)

    def test_one_accessor_read_again_and_again(self):
        channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
        document = json.loads(gltf(zeros=1000000))
        document["accessors"] += [{"componentType": 5126, "type": "SCALAR", "count": 1},
                                  {"componentType": 5121, "type": "VEC4", "count": 1000000, "normalized": True}]
        clip = {"samplers": [{"input": 2, "output": 1}], "channels": [channel]}
        self.assert_past("inflate", "a.gltf", json.dumps({**document, "animations": [clip] * 1000}))
        sets = {f"{name}_{i}": 3 for name in ("JOINTS", "WEIGHTS") for i in range(1000)}
        meshes = [{"primitives": [{"attributes": {"POSITION": 1, **sets}, "mode": 0}]}]
        self.assert_past("inflate", "a.gltf", json.dumps({**document, "meshes": meshes}))

    def test_links_that_multiply(self):
        rig = (MODELS / "rig-text.fbx").read_text().rstrip("}\n")
        for links in (((16, 1), (17, 16), (9, 17)), ((13, 1), (9, 13))):
            repeated = "".join(f'\nC: "OO", {a}, {b}' * 1500 for a, b in links)
            unskinned = rig.replace('C: "OO", 2, 17', "").replace('"Cluster"', '"None"')
            self.assert_past("inflate", "a.fbx", unskinned + repeated + "}")

    def test_a_long_record_that_many_use(self):
        rig = (MODELS / "rig-text.fbx").read_text().rstrip("}\n")
        long_geometry = rig.replace("Edges:", "A: 0\n" * 20000 + "Edges:")
        self.assert_past("inflate", "a.fbx", long_geometry + '\nC: "OO", 1, 3' * 5000 + "}")

    def test_pixels_of_all_images(self):
        header = png_chunk(b"IHDR", struct.pack(">IIBBBBB", 2048, 2048, 1, 0, 0, 0, 0))
        flat = png()[:8] + header + png_chunk(b"IDAT", zlib.compress(bytes(257 * 2048))) + png()[-12:]
        images = [{"uri": self.write(f"{i}.png", flat)} for i in range(4)]
        bomb = gltf(images=images, textures=[{"source": i} for i in range(4)],
                    materials=[{"emissiveTexture": {"index": i}} for i in range(4)])
        self.assert_past("pixel", "a.gltf", bomb, "--pixel-limit=5e6")
        self.expect(0, "check", "a.gltf")

    def test_what_convert_would_multiply(self):
        convert = ("convert", "-o", "a.glb")
        self.write("a.png", png())
        self.write("a.mtl", "".join(f"newmtl m{i}\nmap_Kd a.png\nmap_d -s {3000 + i} 3000 a.png\n" for i in range(99)))
        self.assert_past("pixel", "a.obj", f"mtllib a.mtl\n{UV_TRIANGLE}", command=convert)
        copies = {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 1}}}
        bomb = gltf(zeros=10000, nodes=[{"mesh": 0, "extensions": copies}],
                    meshes=[{"primitives": [{**PRIMITIVE, "targets": [{}] * 10000}]}])
        self.expect(0, *convert, self.write("a.gltf", bomb))
        self.assertLess(Path("a.glb").stat().st_size, 3e6)

    def test_counts_that_the_file_does_not_hold(self):
        axes = "".join(f"property float {axis}\n" for axis in "xyz")
        files = {
            "a.ply": f"ply\nformat ascii 1.0\nelement vertex 2000000000\n{axes}end_header\n0 0 0\n",
            "b.ply": f"ply\nformat binary_little_endian 1.0\nelement vertex 2000000000\n{axes}end_header\n",
            "a.stl": bytes(80) + struct.pack("<I", 1000000000) + bytes(50),
            "a.gltf": gltf(zeros=4000000000, meshes=[{"primitives": [{"attributes": {"POSITION": 1}}]}]),
            "a.obj": "v 0 0 0\nf 1 2 2000000000\n",
        }
        for name, content in files.items():
            stderr = self.expect(1, "check", self.write(name, content), "--memory-limit=16M").stderr
            self.assertNotIn("memory", stderr)


class Names(ProgramTest):
    """Each way to name a file, as a library, a buffer and an image."""

    def lures(self, suffix, content):
        """Makes them, and returns their names. Opening the pipe or the terminal would block."""
        outside = Path(self.write(f"private/secret{suffix}", content)).resolve()
        os.makedirs(f"model/folder{suffix}")
        os.symlink(outside, f"model/link{suffix}")
        os.symlink(f"loop{suffix}", f"model/loop{suffix}")
        os.mkfifo(f"model/pipe{suffix}")
        terminal = os.openpty()
        for end in terminal:
            self.addCleanup(os.close, end)
        device = os.ttyname(terminal[1])
        self.assertTrue(stat.S_ISCHR(os.stat(device).st_mode))
        os.symlink(device, f"model/device{suffix}")
        inside = [f"{stem}{suffix}" for stem in ("folder", "link", "loop", "pipe", "device")]
        return [f"../private/secret{suffix}", str(outside), device, *inside]

    def runs(self, names):
        """Devices and pipes stay unread even where the root allows their place."""
        yield from ((name, ()) for name in names)
        yield from ((name, ("--root", "/")) for name in names if "secret" not in name and "link" not in name)

    def test_libraries(self):
        names = self.lures(".mtl", "newmtl paint\nNs 77\n")
        for name, options in [*self.runs(names), (names[0], ("--root", "."))]:
            with self.subTest(name):
                info = self.info(self.write("model/a.obj", f"mtllib {name}\nusemtl paint\n{UV_TRIANGLE}"), *options)
                self.assertEqual(info["materials"][0]["shininess"] == 77, "." in options)
                self.assertEqual(not info["warnings"], "." in options)

    def test_buffers(self):
        names = self.lures(".bin", CORNERS)
        for name, options in self.runs(names):
            with self.subTest(name):
                model = self.write("model/a.gltf", gltf(name))
                self.assertIn("buffers[0].uri", self.expect(1, "check", model, *options).stderr)
        self.expect(0, "check", self.write("model/a.gltf", gltf(names[0])), "--root", ".")

    def test_images(self):
        names = self.lures(".png", png())
        self.write("model/a.obj", f"mtllib a.mtl\nusemtl paint\n{UV_TRIANGLE}")
        for name, options in [*self.runs(names), (names[0], ("--root", "."))]:
            self.write("model/a.mtl", f"newmtl paint\nmap_Kd {name}\n")
            self.write("model/a.gltf", gltf(images=[{"uri": name}], textures=[{"source": 0}],
                                            materials=[{"emissiveTexture": {"index": 0}}]))
            for model in ("a.fbx", "a.ply"):
                text = (MODELS / {"a.fbx": "rig-text.fbx", "a.ply": "tent-text.ply"}[model]).read_text()
                self.write(f"model/{model}", text.replace("paint.png", name))
            for model in ("a.obj", "a.gltf", "a.fbx", "a.ply"):
                with self.subTest(f"{model}: {name}"):
                    materials = self.info(f"model/{model}", *options)["materials"]
                    found = [use["found"] for material in materials for use in material["textures"].values()]
                    self.assertEqual(found, ["." in options])


if __name__ == "__main__":
    unittest.main()

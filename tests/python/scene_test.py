"""plinth.load: records, arrays that copy nothing, errors, poses and saving."""

import copy
import gc
import io
import json
import math
import os
import pickle
import subprocess
import sys
import threading
import time
import weakref
from pathlib import Path

import numpy as np
from support import GREEN, MODELS, RED, ROOT, SAMPLE, SQUARE, TRIANGLE, Test, gltf, needs_program, run_program

import plinth
from plinth.pictures import encode_png

RIG = MODELS / "rig.glb"


class Loading(Test):
    def test_every_kind_of_source(self):
        path, data = self.write("a.obj", TRIANGLE), TRIANGLE.encode()
        with open(path, "rb") as stream:
            spread = memoryview(bytes(byte for byte in data for _ in "ab"))[::2]
            for source in (path, Path(path), data, bytearray(data), spread, io.BytesIO(data), stream):
                self.assert_same(plinth.load(source).draws[0].part.positions, [[0, 0, 0], [1, 0, 0], [0, 1, 0]])

    def test_bytes_and_open_files_find_their_textures(self):
        path = self.write_painted()
        with open(path, "rb") as stream:
            for scene in (plinth.load(stream), plinth.load(Path(path).read_bytes(), path=path)):
                self.assert_same(scene.materials[0].texture().image.pixels[0, [0, -1]], [RED, GREEN])

    def test_a_name_that_is_not_utf8(self):
        name = self.write(os.fsdecode(b"caf\xe9.obj"), TRIANGLE)
        self.assertEqual(plinth.load(name).files, (name,))

    def test_options(self):
        scene = plinth.load(
            TRIANGLE.encode(), up="z", scale=2, indices=16, threads=1, simd=False, memory_limit=math.inf
        )
        self.assert_same(scene.bounds.min, [0, 0, -2])
        self.assertEqual(scene.buffers[0].indices.dtype, np.uint16)
        self.assertEqual(plinth.load(MODELS / "everything.gltf", scene=0, variant="Night").variant.name, "Night")
        self.assertEqual(len(plinth.load(RIG, clips=MODELS / "rig.fbx").animations), 2)

    def test_a_crease_angle_of_zero_is_flat(self):
        roof = b"v 0 0 0\nv 0 0 1\nv 1 -0.1 0\nv -1 -0.1 0\nf 1 2 3\nf 2 1 4\n"
        self.assertEqual([plinth.load(roof, crease_angle=x).buffers[0].vertex_count for x in (0, 30)], [6, 4])

    def test_a_layout_of_two_streams(self):
        layout = [
            {"semantic": "position", "type": "float32", "component_count": 3},
            {"semantic": "uv", "type": "float16", "component_count": 2, "offset": 4, "stream": 1},
        ]
        buffers = plinth.load(SQUARE.encode(), layout=layout, strides=[16, 8]).buffers[0]
        self.assertEqual([stream.itemsize for stream in buffers.streams], [16, 8])
        self.assert_same(buffers.attribute("uv"), np.float16([[0, 1], [1, 1], [1, 0], [0, 0]]))

    def test_progress_can_cancel_and_raise(self):
        fractions = []
        plinth.load(SAMPLE, progress=fractions.append)
        self.assertEqual((fractions, fractions[-1]), (sorted(fractions), 1))
        self.assertEqual(self.assert_refused("", plinth.load, SAMPLE, progress=lambda _: False).status, "cancelled")
        self.assertRaises(ZeroDivisionError, plinth.load, SAMPLE, progress=lambda _: 1 / 0)

    def test_python_runs_during_a_load(self):
        """With a switch interval this long, another thread runs only while this one has let the GIL go."""
        data, turns, is_done = (TRIANGLE * 200000).encode(), [], threading.Event()

        def take_turns():
            while not is_done.is_set():
                turns.append(1)
                time.sleep(0.0001)

        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1000)
        thread = threading.Thread(target=take_turns)
        thread.start()
        before = len(turns)
        for _ in range(20):
            plinth.load(data, threads=1)
        during = len(turns) - before
        is_done.set()
        thread.join()
        self.assertGreater(during, 0)


class Records(Test):
    def test_the_declared_fields_are_current(self):
        command = [sys.executable, "-B", ROOT / "python/tools/declare_fields.py", Path(plinth.__file__).parent]
        self.assertEqual(
            subprocess.check_output(command, text=True), (ROOT / "python/plinth/_core/fields.py").read_text()
        )

    def test_every_attribute_of_every_record_can_be_read(self):
        options = {"source_indices": True, "meshlets": True, "adjacency": True}
        waiting = [
            plinth.load(path, **options)
            for path in MODELS.iterdir()
            if path.stem in ("everything", "features", "rig")
            if path.suffix != ".bin"
        ]
        waiting += [plinth.load(MODELS / "shed.obj", images="load"), plinth.load(MODELS / "levels.gltf")]
        seen = set()
        while waiting:
            value = waiting.pop()
            if isinstance(value, (tuple, dict)):
                waiting += value.values() if isinstance(value, dict) else value
            elif isinstance(value, np.ndarray):
                self.assertEqual(len(value.tobytes()), value.nbytes)
            elif type(value).__name__ in plinth.__all__ and value not in seen:
                seen.add(value)
                self.assertIn(type(value).__name__, repr(value))
                waiting += [getattr(value, name) for name in dir(value) if not name.startswith("_")]
        self.assertEqual(len({type(record) for record in seen}), 24)

    @needs_program
    def test_they_agree_with_the_program(self):
        for path in (SAMPLE, RIG, MODELS / "rig.fbx", MODELS / "stage.usda", MODELS / "tent.ply"):
            scene, info = plinth.load(path), json.loads(run_program("info", "--json", path))
            triangles = sum(len(draw.part.indices) // 3 for draw in scene.draws if draw.topology == "triangles")
            self.assertEqual((scene.format, triangles), (info["format"], info["triangles"]))
            self.assert_near([scene.bounds.min, scene.bounds.max], [info["bounds"]["min"], info["bounds"]["max"]])

    def test_matrices_multiply_columns(self):
        nodes = [{"mesh": 0, "translation": [1, 2, 3], "rotation": [0, 0, 0.5**0.5, 0.5**0.5]}]
        meshes = [{"primitives": [{"attributes": {"POSITION": 0}}]}]
        draw = plinth.load(gltf([np.eye(3)], meshes=meshes, nodes=nodes)).draws[0]
        for matrix in (
            draw.mesh_to_world,
            draw.node.node_to_world,
            draw.node.node_to_world @ draw.node.mesh_to_node[0],
        ):
            self.assert_near(matrix @ (1, 0, 0, 1), (1, 3, 3, 1))
        self.assert_near(draw.deform()[0], (1, 3, 3))

    def test_a_record_is_one_object_and_never_changes(self):
        scene = plinth.load(RIG)
        self.assertIs(scene.node("tip").parent, scene.node("pole"))
        self.assertIs(scene.draws[0].material, scene.materials[scene.draws[0].material.index])
        self.assertIs(copy.deepcopy(scene), scene)
        self.assertRaises(AttributeError, setattr, scene.draws[0].part, "vertex_count", 10**9)
        self.assert_refused("can't be pickled", pickle.dumps, scene)

    def test_compressed_images_become_pixels(self):
        blocks, pixels = (plinth.load(MODELS / "shed.obj", **x).images[1] for x in ({"images": "load"}, {}))
        self.assertIsNone(blocks.pixels)
        self.assertEqual(blocks.levels[0].shape[-1], blocks.block_size)
        self.assertEqual(pixels.pixels.shape, (pixels.height, pixels.width, 4))


class Memory(Test):
    def test_arrays_look_into_the_scene(self):
        scene = plinth.load(self.write_painted())
        buffers, part, image = scene.buffers[0], scene.draws[0].part, scene.images[0]
        self.assertEqual(buffers.vertices.ctypes.data, buffers._vertices)
        self.assertEqual(image.pixels.ctypes.data, image._levels[0]._pixels)
        self.assertTrue(
            np.shares_memory(part.uvs, buffers.vertices) and np.shares_memory(part.indices, buffers.indices)
        )
        for array in (buffers.vertices, buffers.indices, part.positions, image.pixels):
            self.assertRaises(ValueError, array.setflags, write=True)

    def test_the_last_array_frees_the_scene_at_once(self):
        gc.disable()
        self.addCleanup(gc.enable)
        for take in (lambda x: x.draws[0].part.positions[1:], lambda x: x.images[0].pixels, lambda x: x.bounds.max):
            scene = plinth.load(RIG)
            for node in scene.nodes:
                self.assertTrue(all(child.parent is node for child in node.children))
            array, memory = take(scene), weakref.ref(scene._memory)
            before = array.copy()
            del scene, node
            others = [plinth.load(SAMPLE) for _ in range(3)]
            self.assertIsNotNone(memory(), others)
            self.assert_same(array, before)
            del array
            self.assertIsNone(memory())


class Errors(Test):
    def test_an_error_has_its_file_and_line(self):
        error = self.assert_refused("bad.obj:4: ", plinth.load, self.write("bad.obj", TRIANGLE.replace("2 3", "2 9")))
        for each in (error, pickle.loads(pickle.dumps(error))):
            self.assertEqual((each.status, each.file, each.line, str(each)), ("data", "bad.obj", 4, str(error)))

    def test_other_failures(self):
        for status, source in (("file", "gone.obj"), ("file", "."), ("empty", b""), ("format", MODELS / "paint.png")):
            self.assertEqual(self.assert_refused("", plinth.load, source).status, status)
        self.assertEqual(self.assert_refused("memory_limit", plinth.load, SAMPLE, memory_limit=1000).status, "limit")

    def test_bad_arguments(self):
        for source in (None, 3, ["a.obj"], io.StringIO(TRIANGLE), "a\0.obj"):
            self.assertIsInstance(self.assert_refused("must be", plinth.load, source), plinth.ArgumentError)
        self.assert_refused("did you mean normals?", plinth.load, SAMPLE, normal="flat")
        self.assert_refused("no option 'reader'", plinth.load, SAMPLE, reader=1)
        self.assert_refused("one of default, x, y, z", plinth.load, SAMPLE, up="w")
        self.assert_refused("above 0", plinth.load, SAMPLE, scale=0)
        with io.BytesIO() as closed:
            pass
        self.assert_refused("closed file", plinth.load, closed)
        self.assert_refused("closed file", plinth.load(SAMPLE).save, closed)
        self.assert_refused("not a share", plinth.load, SAMPLE, simplify=2)

    def test_no_value_of_any_option_is_anything_but_an_error(self):
        values = (
            "text",
            -1,
            2**70,
            10**400,
            1.5,
            math.nan,
            [1, "a"],
            [[]],
            {"a": 1},
            object(),
            np.ones(3),
            b"\0",
            True,
        )
        for name in plinth._core.fields.LoadOptions.__annotations__:
            for value in values:
                try:
                    self.assertEqual(plinth.load(TRIANGLE.encode(), **{name: value}).format, "obj")
                except plinth.Error as error:
                    self.assertTrue(str(error).isprintable(), name)

    def test_warnings_are_data(self):
        (warning,) = plinth.load(self.write_painted("map_Kd gone.png")).warnings
        self.assertEqual((warning.code, warning.file, warning.line), ("missing-texture", "painted.mtl", 3))
        self.assertEqual(pickle.loads(pickle.dumps(warning)), warning)


class Poses(Test):
    def setUp(self):
        super().setUp()
        self.scene = plinth.load(RIG)
        self.draw, self.end = self.scene.draws[1], self.scene.animations[0].duration

    def test_skinning_by_hand_gives_the_same(self):
        pose, part = self.scene.pose("flap", self.end / 3), self.draw.part
        (deltas,) = (x for x in part.morphs[0].deltas if x.semantic == "position")
        morphed = part.positions + pose.morph_weights(self.draw.node)[0] * deltas.values
        matrices = np.einsum("vj,vjrc->vrc", part.attribute("weights"), pose.joint_matrices()[part.attribute("joints")])
        self.assert_near(
            self.draw.deform(pose=pose),
            np.einsum("vrc,vc->vr", matrices[:, :3, :3], morphed) + matrices[:, :3, 3],
            1e-5,
        )
        self.assertGreater(abs(self.draw.deform(pose=pose) - self.draw.deform()).max(), 0.01)
        skin = self.scene.skins[0]
        self.assert_near(pose.node_to_world(skin.joints[1]) @ skin.mesh_to_joint[1], pose.joint_matrices(skin)[1])

    def test_setting_blending_and_adding(self):
        rest = self.scene.pose().node_to_world("pole")[:3, 3]
        moved = self.scene.pose().set_transform(
            "pole", translation=self.scene.node("pole").transform.translation + (0, 0, 4)
        )
        self.assert_near(copy.copy(moved).node_to_world("pole")[:3, 3], rest + (0, 0, 4))
        self.assert_near(self.scene.pose().blend(moved, 0.25).node_to_world("pole")[:3, 3], rest + (0, 0, 1))
        self.assert_near(self.scene.pose().blend(moved, 1, branch="tip").node_to_world("pole")[:3, 3], rest)
        self.assert_near(self.scene.pose().add(moved, weight=2).node_to_world("pole")[:3, 3], rest + (0, 0, 8))
        self.assert_same(moved.set_morph_weight(self.draw.node, "wave", 0.75).morph_weights(self.draw.node), [0.75])

    def test_what_is_not_of_the_scene_is_refused(self):
        other, pose = plinth.load(RIG), self.scene.pose()
        self.assert_refused("the model has 0 'flap'", self.scene.pose, "walk")
        self.assert_refused("the model has none", plinth.load(SAMPLE).pose, time=1)
        self.assert_refused("another scene", self.draw.deform, pose=other.pose())
        self.assert_refused("another scene", pose.blend, other.pose(), 1)
        self.assert_refused("a Pose", self.draw.deform, pose=1)
        for node in (other.nodes[0], self.scene.materials[0], 99, -1, None):
            self.assert_refused("there is no node", pose.node_to_world, node)
        self.assert_refused("no morph target", pose.set_morph_weight, "pole", 0, 1)
        self.assert_refused("finite", pose.sample, 0, math.nan)


class Saving(Test):
    @needs_program
    def test_it_writes_what_convert_does(self):
        for source in (SAMPLE, MODELS / "everything.gltf"):
            for options, flags in (({}, []), ({"compress": True, "uv_error": 0}, ["--compress", "--uv-error=0"])):
                plinth.load(source).save("a.glb", **options)
                self.assertEqual(Path("a.glb").read_bytes(), run_program("convert", source, "-o", "-", *flags))

    def test_every_container(self):
        scene, stream = plinth.load(RIG), io.BytesIO()
        scene.save(stream)
        scene.save(Path("a.gltf"), textures="png")
        warnings = scene.save("a.usdz", animation="flap")
        self.assertTrue(warnings and all(isinstance(warning, plinth.Warning) for warning in warnings))
        for source in (stream.getvalue(), "a.gltf", "a.usdz"):
            self.assert_near(plinth.load(source).bounds.max, scene.bounds.max, 1e-5)

    def test_textures_survive_a_change_of_folder(self):
        plinth.load(SAMPLE).save("sample.glb")
        scene = plinth.load(self.write_painted())
        os.mkdir("elsewhere")
        os.chdir("elsewhere")
        scene.save("a.glb")
        self.assert_same(plinth.load("a.glb").images[0].pixels, scene.images[0].pixels)

    def test_it_takes_no_other_image_that_now_has_the_name(self):
        first, second = (encode_png(np.full((side, side, 4), (side, 0, 0, 255))) for side in (4, 200))
        for folder, png in (("one", first), ("two", second)):
            os.mkdir(folder)
            os.chdir(folder)
            self.write("a.png", png)
            self.write_painted("map_Kd a.png")
            os.chdir("..")
        os.chdir("one")
        scene = plinth.load("painted.obj")
        scene.save("copied.glb")
        self.assertIn(first, Path("copied.glb").read_bytes())
        os.chdir("../two")
        scene.save("moved.glb")
        self.assert_same(plinth.load("moved.glb").images[0].pixels, scene.images[0].pixels)
        os.chdir("../one")
        self.write("a.png", second)
        scene.save("overwritten.glb")
        self.assert_same(plinth.load("overwritten.glb").images[0].pixels, scene.images[0].pixels)

    def test_it_spares_other_files(self):
        scene = plinth.load(self.write("a.obj", TRIANGLE))
        self.assert_refused(".glb, .gltf or .usdz", scene.save, "a.obj")
        self.assertEqual(Path("a.obj").read_text(), TRIANGLE)
        self.assertEqual(self.assert_refused("gone/a.glb", scene.save, "gone/a.glb").status, "file")
        self.assert_refused('"wb"', scene.save, io.StringIO())

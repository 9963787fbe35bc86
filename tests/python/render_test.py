"""plinth.render and `render --pass`: the passes, their camera, the options, and a renderer's life."""

import concurrent.futures
import io
import json
import os
import struct
import subprocess
import sys
import weakref
import zlib
from pathlib import Path

import numpy as np
from support import BLUE, GREEN, MODELS, RED, SAMPLE, SQUARE, TIMEOUT, WEDGE, WHITE, Test, gltf, needs_program
from support import read_image, run_program, tga

import plinth

SIZE = 96, 64


def run_python(code, **environment):
    command = [sys.executable, "-c", code]
    return subprocess.check_output(command, text=True, timeout=TIMEOUT, env={**os.environ, **environment})


def read_depth_png(path):
    """In the model's units. Its rows are unfiltered, or filtered by the one above."""
    data, chunks, at = Path(path).read_bytes(), {}, 8
    while at < len(data):
        (size,) = struct.unpack_from(">I", data, at)
        chunk = data[at + 4 : at + 8 + size]
        assert struct.unpack_from(">I", data, at + 8 + size) == (zlib.crc32(chunk),)
        chunks[chunk[:4]] = chunks.get(chunk[:4], b"") + chunk[4:]
        at += size + 12
    _, height, bits, color_type = struct.unpack_from(">IIBB", chunks[b"IHDR"])
    rows = np.frombuffer(zlib.decompress(chunks[b"IDAT"]), np.uint8).reshape(height, -1).copy()
    assert (bits, color_type) == (16, 0) and set(rows[:, 0]) <= {0, 2}
    for y in range(1, height):
        rows[y, 1:] += rows[y - 1, 1:] if rows[y, 0] == 2 else 0
    unit = float(chunks[b"tEXt"].removeprefix(b"depth_unit\0"))
    return rows[:, 1:].copy().view(">u2") * unit, unit


class Reprojection(Test):
    def check(self, path, load={}, moment={}, **view):
        mesh = plinth.load_mesh(path, **load, **moment)
        picture = plinth.render(plinth.load(path, **load), size=SIZE, **moment, **view)
        camera = picture.camera
        faces, clear = self.assert_on_mesh(
            mesh, picture.depth, camera.intrinsics, camera.extrinsics, camera.orthographic
        )
        self.assert_same(picture.mask[clear], faces[clear] >= 0)
        return mesh, picture, faces, clear & picture.mask

    def test_from_any_camera(self):
        path = self.write("a.obj", WEDGE)
        for view in (
            {},
            {"eye": (4, 3, 5), "target": (1, 0.5, 0), "fov": 50},
            {"eye": (1, 0.6, 1.4), "target": (1, 0.6, 0), "fov": 100, "up": (1, 1, 0)},
            {"eye": (1, 9, 0.3), "target": (1, 0, 0.3), "fov": 12},
            {"orbit": (200, -40), "turn": 30},
            {"orbit": (10, 30), "orthographic_height": 3},
        ):
            with self.subTest(**view):
                mesh, picture, faces, shown = self.check(path, {"normals": "flat"}, **view)
                self.assert_near(picture.normal[shown], mesh.normals[faces[shown], 0], 1e-4)
                points = picture.camera.unproject(picture.depth)[shown]
                heights = ((points - mesh.vertices[mesh.faces[faces[shown], 0]]) * mesh.normals[faces[shown], 0]).sum(1)
                self.assertLess(abs(heights).max(), 1e-3)
                self.assert_near(picture.camera.project(points)[:, :2], np.argwhere(shown)[:, ::-1] + 0.5)

    def test_at_any_scale_and_place(self):
        path = self.write("a.obj", WEDGE)
        for load in ({"scale": 1e-4}, {"scale": 1e5}, {"left_handed": True}, {"up": "z", "clockwise": True}):
            with self.subTest(**load):
                self.check(path, load)
        far = np.array([500000, 4000000, 20])
        points = "".join("v {} {} {}\n".format(*x) for x in plinth.load_mesh(path).vertices + far)
        path = self.write("far.obj", points + WEDGE[WEDGE.index("f") :])
        self.check(path)
        camera = self.check(path, eye=far + (4, 3, 5), target=far)[1].camera
        self.assert_near(camera.camera_to_world[:3, 3], far + (4, 3, 5), 1e-4)

    def test_in_a_pose_and_through_the_files_camera(self):
        nodes = [{"mesh": 0}, {"camera": 0, "name": "lens", "translation": [1, 1, 6]}]
        meshes = [{"primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 1}]}], "weights": [0.5]}]
        cameras = [{"type": "perspective", "perspective": {"yfov": 0.7, "znear": 0.1}}]
        file = gltf([[[0, 0, 0], [3, 0, 0], [0, 2, 0]], np.eye(3)[::-1]], meshes=meshes, nodes=nodes, cameras=cameras)
        self.assert_near(self.check(file, camera="lens")[1].camera.camera_to_world[:3, 3], (1, 1, 6))
        self.check(MODELS / "rig.fbx", moment={"animation": "flap", "time": 0.4})

    def test_depth_is_along_the_axis(self):
        picture = plinth.render(plinth.load(SQUARE.encode()), size=SIZE, eye=(0, 0, 5), target=(0, 0, 0), fov=90)
        self.assert_near(picture.depth, 5 * picture.mask, 1e-5)
        self.assert_near(picture.camera.intrinsics, [[32, 0, 48], [0, 32, 32], [0, 0, 1]], 1e-5)
        self.assert_near(picture.camera.extrinsics, [[1, 0, 0, 0], [0, -1, 0, 0], [0, 0, -1, 5], [0, 0, 0, 1]])
        self.assert_near(picture.normal, picture.mask[..., None] * (0, 0, 1))


class Pictures(Test):
    def front(self, path, **options):
        return plinth.render(path, size=32, eye=(0, 0, 1), target=(0, 0, 0), fov=90, **options)

    def test_the_arrays(self):
        picture = plinth.render(plinth.load(SAMPLE), size=SIZE, background="transparent")
        found = [
            (x.shape, x.dtype, x.flags.writeable) for x in (picture.color, picture.depth, picture.normal, picture.mask)
        ]
        shapes = (64, 96, 4), (64, 96), (64, 96, 3), (64, 96)
        self.assertEqual(found, list(zip(shapes, (np.uint8, np.float32, np.float32, bool), [True] * 4)))
        self.assertGreater(picture.mask[picture.color[..., 3] == 255].mean(), 0.99)
        self.assertLess(picture.mask[picture.color[..., 3] == 0].mean(), 0.01)
        self.assert_near(np.linalg.norm(picture.normal, axis=2), picture.mask, 1e-4)

    def test_the_picture_is_the_right_way_up(self):
        color = self.front(self.write_painted(), shading="unlit").color
        self.assert_same(color[[8, 24]][:, [8, 24]], [[RED, GREEN], [BLUE, WHITE]])

    def test_what_the_mask_counts(self):
        self.write("holes.tga", tga([[WHITE] * 8 + [(255, 255, 255, 0)] * 8]))
        self.assert_same(self.front(self.write_painted("map_Kd holes.tga")).mask[16, [8, 24]], [True, False])
        self.assertEqual([self.front(self.write_painted(f"d {x}")).mask.mean() for x in (0.3, 0.05)], [1, 0])

    def test_chosen_passes(self):
        picture = self.front(self.write_painted(), passes=["depth"])
        self.assert_near(picture.depth, np.ones((32, 32)), 1e-5)
        self.assert_refused("add it to `passes`", lambda: picture.color)

    def test_a_fixed_studio_lights_all_views_alike(self):
        scene = plinth.load(self.write_painted("Kd 0.5 0.5 0.5\nKs 0 0 0\nNs 0"))

        def middle(azimuth, **options):
            return int(plinth.render(scene, size=17, orbit=(azimuth, 22), **options).color[8, 8, 0])

        self.assertEqual(middle(35, fixed_studio=True), middle(35))
        self.assertLess(abs(middle(35, fixed_studio=True) - middle(-35, fixed_studio=True)), 4)
        self.assertGreater(abs(middle(35) - middle(-35)), 12)

    def test_a_pose_and_a_variant(self):
        scene = plinth.load(MODELS / "rig.glb")
        posed = plinth.render(scene.pose(0, 0.4), size=SIZE).color
        self.assert_same(posed, plinth.render(scene, size=SIZE, time=0.4).color)
        self.assertTrue((posed != plinth.render(scene, size=SIZE).color).any())
        path = MODELS / "everything.gltf"
        night = plinth.render(path, size=SIZE, variant="Night").color
        self.assert_same(night, plinth.render(plinth.load(path, variant="Night", mipmaps=True), size=SIZE).color)
        self.assertTrue((night != plinth.render(path, size=SIZE).color).any())

    def test_a_notebook_gets_a_png(self):
        scene = plinth.load(SAMPLE)
        shown = read_image(self.write("shown.png", scene._repr_png_()))
        self.assert_same(shown, plinth.render(scene, size=(640, 480)).color)

    def test_a_picture_that_cannot_be_saved_names_its_file(self):
        picture = plinth.render(plinth.load(SQUARE.encode()), size=8)
        Path("full.png").symlink_to("/dev/full")
        self.assertEqual(self.assert_refused("No space", picture.save, "full.png").file, "full.png")
        self.assertEqual(self.assert_refused("No such", picture.save, "gone/a.png").file, "gone/a.png")

    def test_bad_options(self):
        scene = plinth.load(SQUARE.encode())
        for words, options in (
            ("did you mean fov?", {"fow": 1}),
            ("size must be", {"size": (1, 2, 3)}),
            ("size must be", {"size": 0}),
            ("past the GPU's limit", {"size": 10**6}),
            ("between 0 and 180", {"fov": 0}),
            ("3 finite numbers", {"eye": (0, np.nan, 0)}),
            ("the eye is at the target", {"eye": (1, 1, 1), "target": (1, 1, 1)}),
            ("can't go with eye", {"eye": (1, 1, 1), "orbit": (0, 0)}),
            ("#RRGGBB", {"background": "red"}),
            ("whole numbers", {"background": (1.0, 1.0, 1.0)}),
            ("above 0", {"orthographic_height": -1}),
            ("there is no camera 0", {"camera": 0}),
            ("gone.hdr", {"environment": "gone.hdr"}),
            ("one of color", {"passes": "albedo"}),
        ):
            self.assert_refused(words, plinth.render, scene, **options)
        self.assert_refused("ends in (3,)", plinth.render(scene, size=8).camera.project, [1, 2])
        self.assert_refused("from plinth.load", plinth.render, plinth.load_mesh(SAMPLE))


@needs_program
class Program(Test):
    def test_it_gives_the_same(self):
        sky = MODELS / "paint.hdr"
        for flags, options in (
            ([], {}),
            (
                ["--eye=3,2,4", "--fov=40", "--background=#336699"],
                {"eye": (3, 2, 4), "fov": 40, "background": "#336699"},
            ),
            (
                ["--orbit=80,5", "--environment", sky, "--exposure=1"],
                {"orbit": (80, 5), "environment": sky, "exposure": 1},
            ),
        ):
            picture = plinth.render(plinth.load(SAMPLE), size=SIZE, **options)
            for name in ("color", "depth", "normal", "mask"):
                printed = run_program("render", SAMPLE, "--size=96x64", "--pass", name, "-o", "a.npy", "--json", *flags)
                self.assert_same(np.load("a.npy"), getattr(picture, name))
                self.assertEqual(np.load("a.npy").dtype, getattr(picture, name).dtype)
            (camera,) = json.loads(printed)[0]["cameras"]
            self.assert_near(camera["intrinsics"], picture.camera.intrinsics)
            self.assert_near(camera["extrinsics"], picture.camera.extrinsics)

    def test_passes_as_png(self):
        for scale, expected_unit in ((1, 1e-4), (1000, 0.1)):
            picture = plinth.render(plinth.load(self.write("a.obj", WEDGE), scale=scale), size=SIZE)
            for name in ("depth", "normal", "mask"):
                run_program("render", "a.obj", "--size=96x64", f"--scale={scale}", "--pass", name, "-o", f"{name}.png")
            depth, unit = read_depth_png("depth.png")
            self.assertEqual(unit, expected_unit)
            self.assert_near(depth, picture.depth, 0.51 * unit)
            self.assert_same(read_image("mask.png")[..., 0], picture.mask * 255)
            self.assert_near(
                read_image("normal.png")[..., :3], (picture.normal + 1) * 127.5 * picture.mask[..., None], 0.51
            )

    def test_a_sequence_far_from_zero(self):
        path = self.write("far.obj", "v 500000 0 9\nv 500000.5 0 9\nv 500000 0.25 9.25\nf 1 2 3\n")
        printed = run_program(
            "render", path, "--size=96x64", "--pass=depth", "--npy", "--turntable=3", "-o", "d/", "--json"
        )
        cameras = json.loads(printed)[0]["cameras"]
        self.assertEqual(len(cameras), 3)
        for number, camera in enumerate(cameras):
            matrices = (np.array(camera[name]) for name in ("intrinsics", "extrinsics"))
            self.assert_on_mesh(plinth.load_mesh(path), np.load(f"d/far-{number:04}.npy"), *matrices)
        piped = run_program("render", path, "--size=8x4", "--pass=mask", "--npy", "-o", "-", "--json")
        self.assertEqual(np.load(io.BytesIO(piped)).shape, (4, 8))


class Renderers(Test):
    def test_one_serves_many_models_and_threads(self):
        scenes = [plinth.load(WEDGE.encode(), scale=scale) for scale in (1, 2, 4)]
        with plinth.Renderer() as renderer, concurrent.futures.ThreadPoolExecutor(3) as threads:
            depths = list(threads.map(lambda scene: renderer.render(scene, size=32).depth, scenes * 4))
        for index, depth in enumerate(depths):
            self.assert_near(depth, depths[0] * 2 ** (index % 3), 1e-4)
        self.assert_refused("closed", renderer.render, scenes[0])

    def test_it_keeps_no_scene_alive(self):
        scene = plinth.load(WEDGE.encode())
        picture, memory = plinth.render(scene, size=8), weakref.ref(scene._memory)
        del scene
        self.assertIsNone(memory(), picture)

    def test_a_wrong_device_lists_the_others(self):
        self.assert_refused("those with OpenGL 3.3 are 0", plinth.Renderer, "?")

    def test_a_fork_gets_an_error_and_does_not_hang(self):
        printed = run_python(
            f"""if True:
            import os, plinth
            scene = plinth.load({WEDGE.encode()})
            plinth.render(scene, size=8)
            if os.fork() == 0:
                try:
                    plinth.render(scene, size=8)
                except plinth.Error as error:
                    print(error)
            else:
                os.wait()
            """,
            PYTHONWARNINGS="ignore",
        )
        self.assertIn("spawn", printed)

    def test_with_no_driver(self):
        printed = run_python(
            f"""if True:
            import plinth
            scene = plinth.load({WEDGE.encode()})
            print(scene._repr_png_())
            try:
                plinth.render(scene)
            except plinth.Error as error:
                print(error)
            """,
            __EGL_VENDOR_LIBRARY_FILENAMES="none",
        )
        self.assertRegex(printed, "^None\nno EGL driver")

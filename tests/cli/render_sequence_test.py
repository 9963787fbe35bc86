"""plinth render --turntable and --frames: what the frames show, their names, and their safety."""

import os
import pty
import resource
import signal
import subprocess
import time
import unittest
from pathlib import Path

from output_test import read_until_closed
from program import PLINTH, TIMEOUT, ProgramTest, png
from render_test import read_picture
from rigs import WIDE_LENS, Rig, skinned_square

PICTURE = ("--size=48x36", "--background=transparent", "--shading=normals")
FRONT = ("--eye=0,0,4", "--target=0,0,0", "--fov=90")
# Upright and narrow, with a long arm along x.
POST_AND_ARM = ("v 0 0 0\nv 0.2 0 0\nv 0 0 0.2\nv 0 1 0\nv 3 0 0\n"
                "f 1 2 4\nf 2 3 4\nf 3 1 4\nf 1 5 4\nf 1 3 5\n")


def files():
    return sorted(str(path) for path in Path().rglob("*") if path.is_file())


def numbered(pattern, count):
    return [pattern.format(i) for i in range(count)]


def extent(picture):
    """The left, top, right and bottom of what shows."""
    xs, ys = zip(*((x, y) for y, row in enumerate(picture) for x, pixel in enumerate(row) if pixel[3]))
    return min(xs), min(ys), max(xs), max(ys)


def slider(seconds=1):
    """A square that moves from x = -2 to x = 2."""
    rig = skinned_square()
    rig.file["materials"][0]["doubleSided"] = True
    rig.add_clip("slide", 1, "translation", [(-2, 0, 0), (2, 0, 0)])
    rig.file["animations"][0]["samplers"][0]["input"] = rig.accessor([(0,), (seconds,)])
    rig.add_clip("rise", 1, "translation", [(0, -2, 0), (0, 2, 0)])
    return rig.text()


class SequenceTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("a.obj", POST_AND_ARM)
        self.write("slider.gltf", slider())

    def written(self, *arguments):
        """The names of the files that a command makes, which are then removed."""
        before = files()
        self.expect(0, "render", *PICTURE, *arguments)
        new = [name for name in files() if name not in before]
        self.pictures = [read_picture(name) for name in new if name.endswith(".png")]
        for name in new:
            os.remove(name)
        return new

    def frames(self, *arguments):
        self.written(*arguments, "-o", "out.png")
        return self.pictures

    def assert_alike(self, pictures, expected):
        """A few samples on an edge may differ, where two ways to a camera round differently."""
        self.assertEqual(len(pictures), len(expected))
        for number, pair in enumerate(zip(pictures, expected)):
            pixels = (pixel_pair for rows in zip(*pair) for pixel_pair in zip(*rows))
            self.assertLessEqual(sum(max(abs(a - b) for a, b in zip(*p)) > 2 for p in pixels), 3, number)

    def assert_all_in_sight(self, pictures):
        for left, top, right, bottom in map(extent, pictures):
            self.assertTrue(left > 0 and top > 0 and right < 47 and bottom < 35, (left, top, right, bottom))

    def assert_refused(self, words, cause, status=2, **options):
        before = {name: Path(name).read_bytes() for name in files()}
        self.assertIn(cause, self.expect(status, "render", *PICTURE, *words.split(), **options).stderr, words)
        self.assertEqual({name: Path(name).read_bytes() for name in files()}, before)

    def test_a_turntable_goes_round_in_equal_steps(self):
        eyes = "1,2,6", "7,2,0", "1,2,-6", "-5,2,0"
        stills = [self.frames("a.obj", "--target=1,0,0", f"--eye={eye}")[0] for eye in eyes]
        self.assert_alike(self.frames("a.obj", "--target=1,0,0", f"--eye={eyes[0]}", "--turntable=4"), stills)

    def test_a_turntable_keeps_its_distance_and_all_in_sight(self):
        pictures = self.frames("a.obj", "--turntable=12", "--orbit=90,0", "--fov=2")
        self.assert_all_in_sight(pictures)
        boxes = [extent(picture) for picture in pictures]
        heights = [bottom - top for _, top, _, bottom in boxes]
        self.assertLessEqual(max(heights) - min(heights), 2)
        widths = [right - left for left, _, right, _ in boxes]
        self.assertLess(widths[0], 6)  # along the arm
        self.assertGreater(widths[3], 36)

    def test_frames_are_the_moments_of_the_clip(self):
        for options, moments in {
            ("--frames=4",): (0, 0.25, 0.5, 0.75),
            ("--frames=2.5", "--time=0.5"): (0.5, 0.9),
            ("--frames=2", "--animation=rise"): (0, 0.5),
            ("--frames=0.1",): (0,),
            ("--frames=4", "--time=9"): (9,),
        }.items():
            clip = [option for option in options if "animation" in option]
            stills = [self.frames("slider.gltf", *FRONT, *clip, f"--time={moment}")[0] for moment in moments]
            self.assert_alike(self.frames("slider.gltf", *FRONT, *options), stills)

    def test_a_rounded_duration_adds_no_frame(self):
        for seconds, rate, count in (0.1, 10, 1), (0.3, 10, 3), (7 / 24 + 1e-6, 24, 7), (0.31, 10, 4):
            self.assertEqual(len(self.frames(self.write("b.gltf", slider(seconds)), f"--frames={rate}")), count)

    def test_a_clip_is_framed_once(self):
        pictures = self.frames("slider.gltf", "--frames=4", "--orbit=0,0")
        self.assert_all_in_sight(pictures)
        lefts = [extent(picture)[0] for picture in pictures]
        for first, second in zip(lefts, lefts[1:]):
            self.assertAlmostEqual(second - first, (lefts[-1] - lefts[0]) / 3, delta=1)
            self.assertGreater(second - first, 5)

    def test_a_moment_between_frames_of_the_rate_is_framed(self):
        rig = skinned_square()
        rig.add_clip("hop", 1, "translation", [(0, 0, 0), (0, 6, 0), (0, 0, 0)])
        rig.file["animations"][0]["samplers"][0]["input"] = rig.accessor([(0,), (0.5,), (1,)])
        self.assert_all_in_sight(self.frames(self.write("b.gltf", rig.text()), "--frames=1", "--time=0.5"))

    def test_a_scenes_camera_follows_the_clip(self):
        rig = Rig([{"mesh": 0}, {"camera": 0}], cameras=[WIDE_LENS])
        rig.add_mesh()
        rig.add_clip("dolly", 1, "translation", [(0, 0, 2), (2, 0, 8)])
        model = self.write("b.gltf", rig.text())
        stills = [self.frames(model, "--camera=0", f"--time={moment}")[0] for moment in (0, 0.5)]
        self.assertNotEqual(*map(extent, stills))
        self.assert_alike(self.frames(model, "--camera=0", "--frames=2"), stills)

    def test_the_clip_loops_on_a_turntable(self):
        eyes = "0,4,4", "4,4,0", "0,4,-4", "-4,4,0"
        aim = "--target=0,0,0", "--fov=70"
        stills = [self.frames("slider.gltf", *aim, f"--eye={eye}", f"--time={moment}")[0]
                  for eye, moment in zip(eyes, (0, 1 / 3, 2 / 3, 0))]
        self.assert_alike(self.frames("slider.gltf", *aim, f"--eye={eyes[0]}", "--turntable=4", "--frames=3"), stills)
        self.assert_all_in_sight(self.frames("slider.gltf", "--turntable=7", "--frames=3", "--orbit=20,30"))

    def test_names(self):
        os.mkdir("old.d")
        os.mkdir("%d")
        for output, pattern in {
            "spin.png": "spin-{:04}.png",
            "v1.2.PNG": "v1.2-{:04}.PNG",
            "f%d.png": "f{}.png",
            "%03d_100%%.png": "{:03}_100%.png",
            "%s%n%d.png": "%s%n{}.png",
            "%s%%d.png": "%s%%d-{:04}.png",
            "%d/f.png": "%d/f-{:04}.png",
            "new": "new/a-{:04}.png",
            "new.d/": "new.d/a-{:04}.png",
            "old.d": "old.d/a-{:04}.png",
        }.items():
            self.assertEqual(self.written("a.obj", "--turntable=2", "-o", output), numbered(pattern, 2))
        self.assertEqual(self.written("a.obj", "--turntable=1", "-o", "one.png"), ["one-0000.png"])
        self.assertEqual(self.written("a.obj", "-o", "f%d.png"), ["f%d.png"])

    def test_several_models_have_a_sequence_each(self):
        self.write("%d.gltf", slider(0.5))
        alone = self.frames("%d.gltf", "--frames=4") + self.frames("slider.gltf", "--frames=4")
        names = self.written("%d.gltf", "slider.gltf", "--frames=4", "-o", "out", "--threads=2")
        self.assertEqual(names, numbered("out/%d-{:04}.png", 2) + numbered("out/slider-{:04}.png", 4))
        self.assertEqual(self.pictures, alone)

    def test_a_model_with_no_clip_fails_alone(self):
        result = self.expect(1, "render", "a.obj", "slider.gltf", "--frames=2", "-o", "out", *PICTURE)
        self.assertIn("a.obj: error: the model has no animations", result.stderr)
        self.assertEqual(sorted(os.listdir("out")), numbered("slider-{:04}.png", 2))

    def test_the_depfile_has_every_frame(self):
        self.expect(0, "render", "a.obj", "--turntable=3", "-o", "f%d.png", "--depfile=f.d", *PICTURE)
        self.assertEqual(Path("f.d").read_text(), "".join(numbered("f{}.png: \\\n  a.obj\n", 3)))

    def test_bad_usage(self):
        for words, cause in {
            "a.obj -o f.png --frames 10": "no animations; leave out --frames",
            "a.obj -o f.png --turntable 0": "from 1 to 10000",
            "a.obj -o f.png --turntable 10001": "from 1 to 10000",
            "a.obj -o f.png --turntable 2.5": "from 1 to 10000",
            "slider.gltf -o f.png --frames 0": "pictures a second",
            "slider.gltf -o f.png --frames -1": "pictures a second",
            self.write("long.gltf", slider(1e9)) + " -o f.png --frames 1": "more than 10000 pictures",
            "a.obj -o - --turntable 2": "can't go to standard output",
            "a.obj -o f.jpg --turntable 2": "writes PNG",
            "a.obj -o f%04d --turntable 2": "writes PNG",
            "a.obj slider.gltf -o f%d.png --turntable 2": "name a folder",
            "a.obj -o f%d.png --turntable 3 --depfile f2.png": "both an output and the depfile",
        }.items():
            self.assert_refused(words, cause)

    def test_no_frame_overwrites_an_input(self):
        self.write("a-0002.png", png())
        os.symlink("a.obj", "link2.png")
        used = self.write_with_material("map_Kd a-0002.png")
        for words, cause in {
            f"{used} -o a.png": "overwrite a texture or other input",
            f"a.obj {used} -o . --threads 1": "overwrite a texture or other input",
            f"{used} a.obj -o . --threads 1": "overwrite a texture or other input",
            "a.obj -o a.png --texture a-0002.png": "overwrite a texture",
            "a.obj -o a.png --environment a-0002.png": "overwrite the environment",
            "a.obj -o link%d.png": "is a link to",
        }.items():
            self.assert_refused(f"{words} --turntable 3", cause)
        self.assertEqual(self.written(used, "-o", "a.png", "--turntable=2"), numbered("a-{:04}.png", 2))
        unused = self.write_with_material("newmtl spare\nmap_Kd a-0002.png")
        self.assert_refused(f"{unused} -o a.png --turntable 3", "overwrite")

    def test_a_frame_that_fails_keeps_all_the_old_ones(self):
        self.write("f0.png", "old")
        os.symlink("nowhere/f.png", "f2.png")
        self.assert_refused("a.obj -o f%d.png --turntable 4", "f2.png: error: ", status=1)

    def test_frames_hold_no_files_open(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_NOFILE, (48, 48))

        self.expect(0, "render", "a.obj", "-o", "out", "--turntable=60", *PICTURE, preexec_fn=limit_files)
        self.assertEqual(len(os.listdir("out")), 60)

    def test_a_long_sequence_shows_progress_and_leaves_nothing_after_ctrl_c(self):
        self.write("out/a-0000.png", "old")
        reader, writer = pty.openpty()
        signal.signal(signal.SIGINT, signal.default_int_handler)  # background jobs ignore it
        process = subprocess.Popen([PLINTH, "render", "a.obj", "-o", "out", "--turntable=10000"], stderr=writer)
        self.addCleanup(process.kill)
        os.close(writer)
        self.assertRegex(os.read(reader, 4096).decode(), r"^\rrendering \[")
        deadline = time.monotonic() + TIMEOUT
        while len(os.listdir("out")) < 4:
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(TIMEOUT), -signal.SIGINT)
        read_until_closed(reader)
        self.assertEqual(os.listdir("out"), ["a-0000.png"])
        self.assertEqual(Path("out/a-0000.png").read_text(), "old")


if __name__ == "__main__":
    unittest.main()

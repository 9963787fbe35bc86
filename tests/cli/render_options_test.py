"""plinth render: the environment, exposure, backgrounds, shadows, orbit and device."""

import math
import os
import re
import unittest
from pathlib import Path

import render_test
from environments import COMPASS, compass, radiance
from program import TRIANGLE, ProgramTest
from render_test import MIDDLE, SIDE, read_picture, square
from rigs import SQUARE, WIDE_LENS, Rig, paint

FRONT = ("--eye=0,0,4", "--target=0,0,0")
TETRAHEDRON = "v 0 0 0\nv 2 0 0\nv 0 3 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n"


def lit_channels(pixel):
    return tuple(int(value > 128) for value in pixel[:3])


class OptionsTest(ProgramTest):
    render = render_test.RenderTest.render
    check = render_test.RenderTest.check

    def setUp(self):
        super().setUp()
        self.write("a.obj", TRIANGLE)
        self.write("compass.hdr", compass())

    def assert_refused(self, status, words, cause):
        before = {path: path.read_bytes() for path in Path().iterdir()}
        self.assertIn(cause, self.expect(status, "render", *words.split()).stderr, words)
        self.assertEqual({path: path.read_bytes() for path in Path().iterdir()}, before)

    def test_the_environments_centre_faces_x_with_z_to_its_right(self):
        for direction, color in COMPASS.items():
            eye = [10 * d + 5 for d in direction]  # the model is behind it
            target = [e + d for e, d in zip(eye, direction)]
            picture = self.render("a.obj", "--environment=compass.hdr", "--exposure=0", "--background=environment",
                                  "--eye={},{},{}".format(*eye), "--target={},{},{}".format(*target))
            self.assertEqual(lit_channels(picture[MIDDLE][MIDDLE]), color, direction)
            self.assertEqual(picture[MIDDLE][MIDDLE][3], 255)

    def test_a_mirror_shows_the_environment_behind_the_camera(self):
        mirror = self.write_with_material("Kd 1 1 1\nPm 1\nPr 0", square())
        for z in 1, -1:
            picture = self.render(mirror, "--environment=compass.hdr", "--exposure=0", f"--eye=0,0,{4 * z}")
            self.assertEqual(lit_channels(picture[MIDDLE][MIDDLE]), COMPASS[0, 0, z])

    def test_a_stop_of_exposure_is_twice_the_light(self):
        model = self.write_with_material("Kd 0.8 0.8 0.8", square())

        def middle(light, stops):
            sky = self.write("sky.hdr", radiance([[(light,) * 3] * 8] * 4))
            return self.render(model, *FRONT, "--environment", sky, "--exposure", stops)[MIDDLE][MIDDLE]

        usual = middle(0.25, "0")
        self.assertLess(middle(0.25, "-1")[0], usual[0] - 25)
        for light, stops in (0.5, "-1"), (0.0625, "+2"), (64, "-8"):
            self.check([[middle(light, stops)]], usual, 0, 0)

    def test_a_background_keeps_its_colour_in_any_light(self):
        for light in (), ("--exposure=3",), ("--environment=compass.hdr", "--exposure=-2"):
            for color in (0x33, 0x66, 0x99), (255, 255, 255), (1, 2, 3):
                picture = self.render("a.obj", "--background=#%02x%02x%02x" % color, *light)
                self.assertEqual(picture[0][0], (*color, 255))
            self.assertEqual(self.render("a.obj", *light)[0][0][3], 0)

    def test_no_shadows_leaves_the_floor_as_the_background(self):
        model = self.write("a.obj", TETRAHEDRON)
        options = (model, "--size=96x96", "--orbit=35,40", "--target=0.5,1,0.5", "--background=#ffffff")
        cover = self.render(*options, "--shading=normals", "--background=transparent")

        def darkest_beside_model(*more):
            picture = self.render(*options, *more)
            return min(pixel[0] for rows in zip(picture, cover) for pixel, mask in zip(*rows) if mask[3] == 0)

        self.assertLess(darkest_beside_model(), 245)
        self.assertEqual(darkest_beside_model("--no-shadows"), 255)

    def test_one_environment_serves_a_batch_and_is_in_its_depfile(self):
        self.write("b.obj", TETRAHEDRON)
        options = ("--environment=compass.hdr", "--size=24x24")
        self.expect(0, "render", "a.obj", "b.obj", "-o", "out", "--depfile=out.d", *options)
        for stem in "ab":
            self.expect(0, "render", f"{stem}.obj", "-o", "alone.png", *options)
            self.assertEqual(read_picture(f"out/{stem}.png"), read_picture("alone.png"))
            self.assertIn(f"out/{stem}.png: \\\n  {stem}.obj \\\n  compass.hdr\ncompass.hdr:\n",
                          Path("out.d").read_text())

    def test_a_bad_environment_is_one_error_before_any_output(self):
        self.write("b.obj", TRIANGLE)
        self.write("cut.hdr", compass()[:30])
        for name in "gone.hdr", "cut.hdr", "b.obj":
            result = self.expect(1, "render", "a.obj", "b.obj", "-o", "out/", "--environment", name)
            self.assertRegex(result.stderr, rf"^{name}: error: can't be the environment: .+\n$")
            self.assertFalse(os.path.exists("out"))

    def test_the_environment_is_never_overwritten(self):
        self.write("sky.png", render_test.image([(9, 9, 9)] * 2))
        self.assert_refused(2, "a.obj -o sky.png --environment sky.png", "overwrite the environment")

    def test_orbit_goes_from_z_toward_x_and_up(self):
        # The middle of a ball faces the camera.
        ball = self.write("ball.obj", self.globe())
        for azimuth, elevation in (0, 0), (90, 0), (-120, 30), (400, -50):
            picture = self.render(ball, "--orbit", f"{azimuth},{elevation}", "--shading=normals")
            a, e = math.radians(azimuth), math.radians(elevation)
            facing = render_test.stored(math.sin(a) * math.cos(e), math.sin(e), math.cos(a) * math.cos(e))
            self.check(picture, facing, within=4)

    @staticmethod
    def globe(steps=24):
        def point(row, column):
            up, around = math.pi * (row / steps - 0.5), 2 * math.pi * column / steps
            return f"{math.cos(up) * math.sin(around)} {math.sin(up)} {math.cos(up) * math.cos(around)}"

        quads = ([point(r, c), point(r, c + 1), point(r + 1, c + 1), point(r + 1, c)]
                 for r in range(steps) for c in range(steps))
        return "".join("".join(f"v {p}\nvn {p}\n" for p in quad) + "f -4//-4 -3//-3 -2//-2 -1//-1\n" for quad in quads)

    def test_orbit_starts_at_the_default_view(self):
        model = self.write("a.obj", TETRAHEDRON)
        self.assertEqual(self.render(model, "--orbit=35,22"), self.render(model))

    def test_orbit_takes_a_target_and_a_lens(self):
        model = self.write("a.obj", square())
        picture = self.render(model, "--orbit=0,0", "--target=0.5,-0.5,0", "--shading=uv")
        self.check(picture, (191, 191, 0), within=4)
        slanted = (model, "--orbit=60,0", "--shading=uv")

        def far_edge(fov):
            heights = [sum(pixel[3] for pixel in column) for column in zip(*self.render(*slanted, f"--fov={fov}"))]
            return [height / 255 for height in heights if height][1]

        self.assertLess(far_edge(90), far_edge(5) - SIDE / 5)

    def test_a_device_is_chosen_from_those_that_a_refusal_lists(self):
        refusal = self.expect(2, "render", "a.obj", "-o", "out/", "--device=abacus").stderr
        self.assertFalse(os.path.exists("out"))
        self.assertIn("--help", refusal)
        self.assert_refused(2, "a.obj -o a.png --device 99", "99")
        name = re.search(r"\b0\W+(\w+)", refusal)[1]
        for device in "0", name.swapcase():
            self.assertEqual(self.render("a.obj", "--device", device), self.render("a.obj"))

    def test_bad_usage(self):
        rig = Rig([{"mesh": 0}, {"camera": 0}], cameras=[WIDE_LENS], materials=[paint(1, 1, 1, 1)])
        rig.add_mesh(SQUARE)
        self.write("a.gltf", rig.text())
        for words, cause in {
            "--orbit 10,20 --eye 1,2,3": "--orbit and --eye",
            "--camera 0 --orbit 10,20": "--orbit and --camera",
            "--orbit 10": "an azimuth, and an elevation",
            "--orbit 10,20,30": "an azimuth, and an elevation",
            "--orbit 10,91": "from -90 to 90",
            "--orbit nan,0": "an azimuth, and an elevation",
            "--exposure bright": "a number of stops",
            "--exposure 1000": "a number of stops",
            "--exposure nan": "a number of stops",
            "--background sky": "transparent, environment, or a colour",
            "--background #12345": "transparent, environment, or a colour",
            "--environment=": "a file name",
            "--device=": "an EGL device's number",
        }.items():
            self.assert_refused(2, f"a.gltf -o a.png {words}", cause)
        self.assertIn("--orbit and --eye", self.expect(2, "view", "a.obj", "--orbit=0,0", "--eye=1,1,1").stderr)
        for option in "--device=0", "--turntable=2", "--frames=1":
            self.assertIn("view has no option", self.expect(2, "view", "a.obj", option).stderr)


if __name__ == "__main__":
    unittest.main()

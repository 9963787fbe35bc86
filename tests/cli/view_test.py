"""Drives `plinth view` under Xvfb, and reads what it shows off the screen and from its title."""

import os
import re
import shutil
import struct
import subprocess
import sys
import time
import unittest
import zlib
from pathlib import Path

import rigs
from desktop import HEIGHT, PATIENCE, WIDTH, Desktop, wait_for
from environments import COMPASS, compass
from program import PLINTH, ProgramTest, png_chunk

RED, GREEN, BLUE, BACKGROUND = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 64, 64)
ACCENT = (255, 204, 102)  # of the progress bar, and of the keys in the help

# From 5 away with a field of 90 degrees, a unit is 30 pixels, so the square covers HOME.
PICTURE = ["--size", f"{WIDTH}x{HEIGHT}", "--background", "#004040", "--shading", "unlit"]
CAMERA = ["--eye", "0,0,5", "--target", "0,0,0", "--fov", "90"]
HOME = (170, 120, 230, 180)
WIDE = (140, 120, 260, 180)
UPPER, LOWER = (200, 128), (200, 172)


def square(half_width=1, library="model.mtl"):
    corners = "".join(f"v {x * half_width} {y} 0\nvt {(x + 1) / 2} {(y + 1) / 2}\n"
                      for x, y in [(-1, -1), (1, -1), (1, 1), (-1, 1)])
    return f"mtllib {library}\nusemtl paint\n{corners}f 1/1 2/2 3/3 4/4\n"


def shifted(units):
    return (HOME[0] + 30 * units, HOME[1], HOME[2] + 30 * units, HOME[3])


def paint(statements):
    return f"newmtl paint\n{statements}\n"


def two_tone_png(upper, lower):
    rows = b"".join(b"\0" + bytes(color) * 8 for color in [upper] * 4 + [lower] * 4)
    return (b"\x89PNG\r\n\x1a\n" + png_chunk(b"IHDR", struct.pack(">IIBBBBB", 8, 8, 8, 2, 0, 0, 0))
            + png_chunk(b"IDAT", zlib.compress(rows)) + png_chunk(b"IEND", b""))


def is_near(seen, expected, tolerance=2):
    return seen is not None and all(abs(a - b) <= tolerance for a, b in zip(seen, expected))


class ViewTest(ProgramTest):
    @classmethod
    def setUpClass(cls):
        cls.desktop = Desktop()
        cls.addClassCleanup(cls.desktop.close)

    def setUp(self):
        super().setUp()
        self.write("model.obj", square())
        self.write("model.mtl", paint("Kd 1 0 0"))

    def start(self, model="model.obj", *options, camera=CAMERA):
        with open("stdout", "wb") as stdout, open("stderr", "wb") as stderr:
            self.process = subprocess.Popen([PLINTH, "view", model, *PICTURE, *camera, *options],
                                            env=self.desktop.environment, stdout=stdout,
                                            stderr=stderr)
        self.addCleanup(self.process.wait)
        self.addCleanup(self.process.kill)
        self.window = wait_for(self.find_window)
        self.addCleanup(self.quit)
        self.do(f"windowfocus --sync {self.window} mousemove 200 150")

    def open(self, *arguments, **options):
        self.start(*arguments, **options)
        self.see_title("triangles")

    def find_window(self):
        self.assertIsNone(self.process.poll(), self.stderr())
        pid = self.process.pid
        return self.desktop.xdotool(f"search --all --onlyvisible --pid {pid} --name .-.plinth")

    def quit(self, key="q"):
        """Every test ends so, which lets a sanitizer have its say."""
        if self.process.poll() is None:
            self.do(f"key {key}")
        self.assertEqual(self.process.wait(PATIENCE), 0, self.stderr())

    def stderr(self):
        return Path("stderr").read_text()

    def do(self, command):
        self.desktop.xdotool(command)

    def drag(self, button, right, down):
        self.do(f"mousemove 200 150 mousedown {button} mousemove {200 + right} {150 + down} "
                f"mouseup {button}")

    def title(self):
        return self.desktop.xdotool(f"getwindowname {self.window}")

    def box(self):
        return self.desktop.box_of(RED)

    def see_title(self, pattern):
        return wait_for(self.title, lambda title: re.search(pattern, title))

    def see_box(self, expected, color=RED):
        wait_for(lambda: self.desktop.box_of(color), lambda box: is_near(box, expected))

    def see_color(self, place, expected):
        wait_for(lambda: self.desktop.color_at(*place), lambda color: is_near(color, expected))

    def see_it_sleep(self):
        def ticks():
            fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
            return int(fields[11]) + int(fields[12])

        def wakings():
            status = Path(f"/proc/{self.process.pid}/status").read_text()
            return int(re.search(r"\bvoluntary_ctxt_switches:\s*(\d+)", status)[1])

        def use_in_a_second():
            before = ticks(), wakings()
            time.sleep(1)
            return ticks() - before[0], wakings() - before[1]

        wait_for(use_in_a_second, lambda use: use[0] <= 1 and use[1] <= 12)


class CameraTest(ViewTest):
    def test_starts_from_an_orbit(self):
        self.write("model.obj", square(2))
        self.open(camera=["--orbit", "60,0", "--fov", "1"])
        wait_for(self.box, lambda box: box and abs((box[2] - box[0]) - (box[3] - box[1])) <= 8)

    def test_the_environment_turns_with_the_camera(self):
        self.open("model.obj", "--environment", self.write("compass.hdr", compass()), "--exposure=-1",
                  "--background=environment")

        def see_behind(color):
            wait_for(lambda: self.desktop.color_at(200, 195),
                     lambda seen: tuple(int(value > 128) for value in seen[:3]) == color)

        see_behind(COMPASS[0, 0, -1])
        self.drag(1, 120, 0)  # a quarter turn, to stand at -X
        see_behind(COMPASS[1, 0, 0])

    def test_orbit(self):
        self.open()
        self.see_box(HOME)
        self.drag(1, 80, 0)  # 60 degrees: the left edge comes to 4.13 away, the right goes to 5.87
        self.see_box((182, 114, 213, 186))
        self.drag(1, -80, 80)
        self.see_box((164, 132, 236, 163))

    def test_pan_follows_the_pointer(self):
        self.open()
        self.drag(2, 60, 30)
        self.see_box((230, 150, 290, 210))
        self.do("keydown ctrl")
        self.drag(1, -60, -30)
        self.do("keyup ctrl")
        self.see_box(HOME)

    def test_zoom_keeps_what_is_under_the_pointer(self):
        self.open()
        self.do("mousemove 170 120 click 4 click 4")  # 60 pixels / 0.85 / 0.85
        self.see_box((170, 120, 253, 203))
        self.do("click 5 click 5")
        self.see_box(HOME)
        self.do("key minus minus")
        self.see_box((178, 128, 222, 172))
        self.do("key equal equal")
        self.see_box(HOME)

    def test_look_turns_on_the_spot(self):
        self.open()
        self.drag(3, 50, 0)  # 18 degrees, so the edges lie at 150 * tan(-18 +- 11.3)
        self.see_box((116, 116, 182, 184))

    def test_each_key_flies_its_way(self):
        def place():
            left, top, right, bottom = wait_for(self.box)
            return {"x": left + right, "y": top + bottom, "size": right - left}

        self.open()
        for key, measure, sign in [("s", "size", -1), ("w", "size", 1), ("a", "x", 1),
                                   ("d", "x", -1), ("space", "y", 1), ("Shift_L", "y", -1)]:
            start = place()[measure]
            wait_for(lambda: self.do(f"key {key}") or sign * (place()[measure] - start),
                     lambda gain: gain >= 6)

    def test_a_held_key_flies_until_it_is_let_go(self):
        self.open()
        self.do("keydown s")
        self.addCleanup(self.do, "keyup s")
        wait_for(self.box, lambda box: box and box[2] - box[0] < 40)
        self.do("keyup s")
        self.see_it_sleep()

    def test_framing_comes_back_at_any_scale(self):
        for scale in "1e-4", "1e5":
            self.open("model.obj", "--scale", scale, camera=[])
            self.do("key t")
            self.see_color((6, 6), BACKGROUND)
            framed = self.box()
            self.assertGreater(framed[3] - framed[1], HEIGHT * 0.8)
            self.drag(2, 50, 0)
            wait_for(self.box, lambda box: box and box[0] > framed[0] + 30)
            self.do("key f")
            self.see_box(framed)
            self.quit()

    def test_resize(self):
        self.open()
        self.do(f"key t windowsize {self.window} 200 150")
        self.see_box((85, 60, 115, 90))


class KeysTest(ViewTest):
    def test_shading(self):
        self.open()
        self.do("key m")
        self.see_title(", normals -")
        self.see_color(UPPER, (128, 128, 255))
        for digit, name in enumerate(["lit", "phong", "unlit", "normals", "uv", "wireframe"], 1):
            self.do(f"key {digit}")
            self.see_title(f", {name} -")
        self.see_color(UPPER, BACKGROUND)
        self.do("key m")
        self.see_title(", lit -")

    def test_the_light_orbits_stops_and_goes(self):
        def color():
            return self.desktop.color_at(*UPPER)

        self.open("model.obj", "--shading", "lit")
        self.see_it_sleep()
        studio = color()
        self.do("key l")
        self.see_title("orbiting light")
        colors = set()
        wait_for(lambda: colors.add(color()) or colors, lambda seen: len(seen) > 4)
        self.do("key l")
        self.see_title("point light")
        self.see_it_sleep()
        self.do("key l")
        self.see_title("lit -")
        self.see_color(UPPER, studio)

    def test_flip_v(self):
        self.write("model.mtl", paint("map_Kd map.png"))
        self.write("map.png", two_tone_png(GREEN, BLUE))
        self.open()
        self.see_color(UPPER, GREEN)
        self.do("key v")
        self.see_title("v flipped")
        self.see_color(UPPER, BLUE)
        self.see_color(LOWER, GREEN)
        self.do("key v")
        self.see_color(UPPER, GREEN)

    def test_up_axis(self):
        self.open("model.obj", "--shading", "normals")
        for axis, normal in [("z", (128, 255, 128)), ("x", (128, 128, 255)), ("y", (128, 128, 255))]:
            self.do("key u")
            self.see_title(f"{axis} up")
            self.see_color((200, 150), normal)

    def test_help_and_counts(self):
        self.open()
        self.assertEqual(self.title(), "model.obj - 2 triangles, unlit - plinth")
        wait_for(lambda: self.desktop.box_of((240, 240, 240)))
        self.assertIsNone(self.desktop.box_of(ACCENT))
        self.do("key h")
        wait_for(lambda: self.desktop.box_of(ACCENT))
        self.do("key t")
        self.see_box(HOME)
        wait_for(lambda: self.desktop.box_of((240, 240, 240)), lambda box: box is None)
        self.quit("Escape")

    def test_a_screenshot_is_what_render_draws(self):
        self.write("model-1.png", "precious")
        self.open()
        self.do("key p 4 p")
        wait_for(Path("stdout").read_text, lambda text: text == "model-2.png\nmodel-3.png\n")
        self.assertEqual(Path("model-1.png").read_text(), "precious")
        for name, shading in ("model-2.png", "unlit"), ("model-3.png", "normals"):
            self.expect(0, "render", "model.obj", *PICTURE, *CAMERA, "--shading", shading,
                        "-o", "rendered.png", env=self.desktop.environment)
            self.assertEqual(Path(name).read_bytes(), Path("rendered.png").read_bytes())

    def test_names_stay_text(self):
        self.open(self.write("%s\x1b[2J\n\u202e\u00e9.obj", square()))
        self.assertIn(r"%s\x1b[2J\x0a\u202e" + "\u00e9.obj - ", self.title())
        self.do("key p")
        self.assertNotIn("\x1b", wait_for(Path("stdout").read_text))


class SceneTest(ViewTest):
    def test_c_steps_through_the_cameras_and_one_follows_its_clip(self):
        rig = rigs.Rig([{"mesh": 0}, {"camera": 0, "translation": [0, 0, 5]},
                        {"camera": 0, "translation": [1, 0, 5]}], cameras=[rigs.WIDE_LENS])
        rig.add_mesh()
        rig.add_clip("dolly", 2, "translation", [(1, 0, 5), (-1, 0, 5)])
        self.open(self.write("a.gltf", rig.text()), "--time=0", camera=[])
        self.assertNotIn("camera", self.title())
        self.do("key c")
        self.see_title("camera 0")
        self.do("key t")
        self.see_box(HOME)
        self.do("key c")
        self.see_title("camera 1")
        self.see_box(shifted(-1))
        self.do("key " + "Right " * 15)
        self.see_box(HOME)
        self.do("key Return")
        wait_for(self.box, lambda box: box and box[0] > HOME[0] + 10)
        self.see_title("camera 1")
        self.do("key c")
        wait_for(self.title, lambda title: "camera" not in title)

    def test_a_move_starts_where_the_clip_has_taken_the_camera(self):
        rig = rigs.Rig([{"mesh": 0}, {"camera": 0, "translation": [1, 0, 5]}], cameras=[rigs.WIDE_LENS])
        rig.add_mesh()
        rig.add_clip("dolly", 1, "translation", [(1, 0, 5), (-1, 0, 5)])
        self.open(self.write("a.gltf", rig.text()), "--time=0", camera=["--camera", "0"])
        self.do("key t " + "Right " * 15)
        self.see_box(HOME)
        self.do("key minus")
        wait_for(self.box, lambda box: box and not is_near(box, HOME))
        self.do("key plus")
        self.see_box(HOME)
        self.assertNotIn("camera", self.title())

    def test_n_steps_through_the_variants_and_one_outlasts_a_reload(self):
        text = rigs.with_variants().text()
        self.open(self.write("a.gltf", text), "--variant=green")
        self.see_title("variant 0 green")
        self.do("key t n")
        self.write("a.gltf", text.replace("blue", "navy"))
        self.see_title("variant 1 navy")
        self.see_color((WIDTH // 2, HEIGHT // 2), (0, 0, 255))
        self.do("key n")
        self.see_color((WIDTH // 2, HEIGHT // 2), (255, 0, 0))

    def test_a_camera_brings_the_scenes_lights(self):
        rig = rigs.Rig([{"mesh": 0}, rigs.LAMP, {"camera": 0, "translation": [0, 0, 5]}],
                       cameras=[rigs.WIDE_LENS], extensions=rigs.lights(type="directional"))
        rig.add_mesh()
        self.open(self.write("a.gltf", rig.text()), "--shading=lit", camera=[])
        for title in "studio lights", "scene lights, camera 0", "studio lights":
            self.see_title(title)
            self.do("key c")

    def test_a_piped_model_can_be_loaded_again(self):
        os.mkfifo("pipe")
        with subprocess.Popen(["cp", "model.obj", "pipe"]):
            self.open("pipe", "--root=.")
        self.see_box(HOME)
        self.write("model.mtl", paint("Kd 0 1 0"))
        self.see_box(HOME, GREEN)

    def test_k_switches_between_the_scenes_lights_and_the_studios(self):
        rig = rigs.Rig([{"mesh": 0}, rigs.LAMP], materials=[rigs.WHITE],
                       extensions=rigs.lights(type="directional", color=[0, 0, 1]))
        rig.add_mesh()
        self.open(self.write("a.gltf", rig.text()), "--shading=phong")
        for title, is_blue in ("studio lights", False), ("scene lights", True), ("studio", False):
            self.see_title(title)
            wait_for(lambda: self.desktop.color_at(*LOWER),
                     lambda color: color[2] > 150 and (color[2] > color[0] + 80) == is_blue)
            self.do("key k")


class PlayerTest(ViewTest):
    def setUp(self):
        super().setUp()
        rig = rigs.skinned_square()
        rig.add_clip("slide", 1, "translation", [(0, 0, 0), (3, 0, 0)])
        rig.add_clip("back", 1, "translation", [(-2, 0, 0), (-4, 0, 0)])
        self.write("rig.gltf", rig.text())

    def test_it_plays_in_a_loop_and_sleeps_when_paused(self):
        self.open("rig.gltf")
        self.do("key t")
        wait_for(self.box, lambda box: box and box[0] > HOME[0] + 50)
        wait_for(self.box, lambda box: box and box[0] < HOME[0] + 40)
        self.do("key Return")
        self.see_box(shifted(3 * float(re.search(r"at (\S+)", self.see_title("paused"))[1])))
        self.see_it_sleep()

    def test_keys_and_the_timeline_scrub(self):
        self.open("rig.gltf", "--time=0.5")
        self.see_title("clip 0 slide, paused at 0.50 of 1.00 s")
        self.see_color((190, HEIGHT - 2), ACCENT)
        self.assertNotEqual(self.desktop.color_at(210, HEIGHT - 2), ACCENT)
        self.do("key Right Right Right Right Left")
        self.see_title("at 0.60")
        self.see_box(shifted(1.8))
        self.do(f"mousemove 50 {HEIGHT - 3} mousedown 1 mousemove 320 200 mouseup 1")
        self.see_title("at 0.80")
        self.see_box(shifted(2.4))
        self.do("key Home")
        self.see_title("at 0.00")

    def test_clips_switch_and_outlast_a_reload(self):
        self.open("rig.gltf", "--animation=back", "--time=0.5")
        self.do("key t")
        self.see_box(shifted(-3))
        self.write("rig.gltf", Path("rig.gltf").read_text().replace("back", "home"))
        self.see_title("clip 1 home, paused at 0.50")
        self.do("key Down")
        self.see_title("at rest")
        self.see_box(HOME)
        self.do("key Down")
        self.see_title("clip 0 slide")
        self.do("key Up Up")
        self.see_box(shifted(-2))

    def test_a_clip_file_plays_and_is_watched(self):
        def write_clip(x):
            clip = rigs.Rig([{"name": "rig:Hips"}])
            clip.add_clip("Take 001", 0, "translation", [(x, 0, 0)] * 2)
            return self.write("lean.gltf", clip.text())

        self.write("hero.gltf", rigs.skinned_square(name="Hips").text())
        self.open("hero.gltf", "--clips", write_clip(2), "--time=0.5")
        self.see_title("clip 0 lean")
        self.do("key t")
        self.see_box(shifted(2))
        write_clip(-3)
        self.see_box(shifted(-3))

    def test_the_posed_model_is_framed(self):
        self.open("rig.gltf", "--time=1", camera=[])
        self.do("key t")
        self.see_color((6, 6), BACKGROUND)
        framed = self.box()
        self.assertAlmostEqual(framed[0] + framed[2], WIDTH, delta=60)
        self.do("key Home")
        wait_for(self.box, lambda box: not is_near(box, framed))
        self.do("key f")
        self.see_box(framed)

    def test_a_missing_clip_is_bad_usage(self):
        result = self.expect(2, "view", "rig.gltf", "--animation=run", env=self.desktop.environment)
        self.assertIn("'slide'", result.stderr)


class FilesTest(ViewTest):
    def test_a_changed_model_reloads_under_the_same_camera(self):
        self.open()
        self.drag(2, 30, 0)
        self.write("model.obj", square(2))
        self.see_box((170, 120, 290, 180))
        os.replace(self.write("saved.tmp", square()), "model.obj")
        self.see_box((200, 120, 260, 180))
        self.see_it_sleep()

    def test_changed_materials_and_textures_reload(self):
        self.write("[a]/model.obj", square(library="looks/paint.mtl"))
        self.write("[a]/looks/paint.mtl", paint("Kd 1 0 0"))
        self.write("[a]/looks/map.png", two_tone_png(GREEN, GREEN))
        self.open("[a]/model.obj")
        self.see_box(HOME)
        self.write("[a]/looks/paint.mtl", paint("Kd 1 1 1\nmap_Kd map.png"))
        self.see_box(HOME, GREEN)
        self.write("[a]/looks/map.png", two_tone_png(BLUE, BLUE))
        self.see_box(HOME, BLUE)

    def test_missing_files_load_when_they_appear(self):
        os.remove("model.mtl")
        self.open()
        self.write("model.mtl", paint("Kd 1 1 1\nmap_Kd map.png"))
        wait_for(self.stderr, lambda text: "missing-texture" in text)
        self.write("map.png", two_tone_png(BLUE, BLUE))
        self.see_box(HOME, BLUE)

    def test_a_failed_reload_keeps_the_old_model(self):
        self.open()
        self.write("model.obj", "v 0 0 0\nf 1 2 3\n")
        self.see_title("load failed - 2 triangles")
        self.assertIn("model.obj:2: error: ", self.stderr())
        wait_for(lambda: self.desktop.color_at(5, HEIGHT - 6), lambda color: color[0] > 100)
        self.see_box(HOME)
        os.remove("model.obj")
        wait_for(self.stderr, lambda text: "no such file" in text)
        self.see_it_sleep()
        self.see_box(HOME)
        self.write("model.obj", square(2))
        self.see_box(WIDE)
        self.see_title("model.obj - 2 triangles")
        self.see_color((5, HEIGHT - 6), BACKGROUND)

    def test_dropping_a_model_a_texture_and_rubbish(self):
        self.write("other folder/plain \u00e9.obj", square().split("\n", 2)[2] + "l 1 3\n")
        self.open()
        self.desktop.drop(self.window, "other folder/plain \u00e9.obj")
        self.see_title("plain \u00e9.obj - 2 triangles, 1 line")
        self.desktop.drop(self.window, self.write("map.png", two_tone_png(BLUE, BLUE)))
        wait_for(lambda: self.desktop.color_at(185, 135), lambda color: color[:2] == (0, 0))
        self.desktop.drop(self.window, self.write("notes.obj", "f 1 2 3\n"))
        self.see_title("plain \u00e9.obj - load failed")
        self.write("other folder/plain \u00e9.obj", square() + "f 1 2 3\n")
        self.see_title("plain \u00e9.obj - 3 triangles")

    def write_slow_model(self, name):
        """The wide square, then as many unused points as take this machine seconds to read."""
        points = "v 1.00000005960464477539062500001e-30 1e-44 3.4028234e38\n".encode() * 50_000
        self.write(name, square(2).encode() + points * 4)
        before = sum(os.times()[2:4])
        self.expect(0, "check", name, "--threads", "1")
        seconds = sum(os.times()[2:4]) - before
        with open(name, "ab") as file:
            for _ in range(min(int(4 * 3 / max(seconds, 0.01)), 100)):
                file.write(points)
        return name

    def test_a_big_load_shows_progress_and_leaves_the_window_alive(self):
        self.write_slow_model("big.obj")
        self.open("model.obj", "--threads", "1")
        os.replace("big.obj", "model.obj")
        self.see_title(r"loading [1-9]\d?%")
        wait_for(lambda: self.desktop.box_of(ACCENT), lambda bar: bar and bar[1] > HEIGHT - 20)
        self.drag(2, 30, 0)
        self.see_box((200, 120, 260, 180))
        self.assertIn("loading", self.title())
        self.do("key Escape")
        self.see_title("2 triangles")
        self.see_it_sleep()
        self.see_box((200, 120, 260, 180))
        self.do("key r")
        self.see_box((170, 120, 290, 180))
        self.quit()

        self.start("model.obj", "--threads", "1")
        self.see_title(r"loading [1-9]\d?%")
        self.quit("Escape")


class StartTest(ViewTest):
    def test_no_display_points_to_render(self):
        environment = {k: v for k, v in self.desktop.environment.items() if k != "DISPLAY"}
        message = self.expect(1, "view", "model.obj", env=environment).stderr
        self.assertIn("no display", message)
        self.assertIn("plinth render", message)

    def test_a_bad_first_model_is_an_error(self):
        self.write("model.obj", "v 0 0 0\nf 1 2 3\n")
        result = self.expect(1, "view", "model.obj", env=self.desktop.environment)
        self.assertIn("model.obj:2: error: ", result.stderr)

    def test_only_view_loads_sdl(self):
        environment = {**self.desktop.environment, "LD_DEBUG": "files"}
        self.assertIn("libSDL2", self.expect(1, "view", "none.obj", env=environment).stderr)
        self.assertNotIn("libSDL2", self.expect(0, "info", "model.obj", env=environment).stderr)


if __name__ == "__main__":
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        print("Skipped: these tests need Xvfb and xdotool; run `make deps`.")
        sys.exit(77)
    unittest.main()

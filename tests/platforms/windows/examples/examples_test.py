"""Uses the Direct3D examples, which are in $EXAMPLES, as a person would. Run it through with_wine.sh,
in the folder of the tests' own programs."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
import unittest
from collections import namedtuple
from pathlib import Path

PLATFORMS = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(PLATFORMS))
import same_picture  # noqa: E402
import rigs  # noqa: E402
from desktop import PATIENCE, wait_for  # noqa: E402

VIEW = json.loads((PLATFORMS / "sample_view.json").read_text())
SAMPLE = PLATFORMS.parents[1] / VIEW["model"]
# An orange square, far from the origin, whose colour comes from its map.
SQUARE = ("mtllib square.mtl\nusemtl paint\nv 9000 0 0\nv 9001 0 0\nv 9001 1 0\nv 9000 1 0\n"
          "vt 0.5 0.5\nf 1/1 2/1 3/1 4/1\n")
ORANGE_TGA = bytes([0, 0, 2, *[0] * 9, 1, 0, 1, 0, 24, 0, 0, 60, 255])

Box = namedtuple("Box", "x y width height window")


def run(*command, **options):
    return subprocess.run(list(map(str, command)), capture_output=True, timeout=2 * PATIENCE,
                          check=False, **options)


def xdotool(command):
    return run("xdotool", *command.split()).stdout.decode().strip()


def red_box(window):
    """The centre, as an offset from the window's, and the size of all that is red; or None."""
    picture = run("import", "-silent", "-window", window, "-depth", "8", "ppm:-").stdout
    if not (header := re.match(rb"P6\s(\d+) (\d+)\s255\s", picture)):
        return None
    width, height = map(int, header.groups())
    red, blue = picture[header.end()::3], picture[header.end() + 2::3]
    mask = bytes(r > b + 50 for r, b in zip(red, blue))
    rows = {y: row for y in range(height) if 1 in (row := mask[y * width:(y + 1) * width])}
    if not rows:
        return None
    left, right = min(r.find(1) for r in rows.values()), max(r.rfind(1) for r in rows.values())
    return Box((left + right - width) / 2, (min(rows) + max(rows) - height) / 2, right - left,
               max(rows) - min(rows), (width, height))


def started(program):
    """Wine kills a process that is slow to exit; `start` reports the program's own status."""
    return "wine", "start", "/wait", "/b", "/d", ".", "/unix", Path(program).resolve()


class Example:
    def setUp(self):
        self.program = Path(os.environ["EXAMPLES"], f"{self.name}.exe")
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def open(self, model):
        self.process = subprocess.Popen([*started(self.program), model])
        self.addCleanup(self.process.wait)
        self.addCleanup(run, "wine", "taskkill", "/f", "/im", self.program.name)
        self.window = wait_for(lambda: xdotool(f"search --onlyvisible --name {self.folder.name}"))
        self.see()

    def open_square(self):
        (self.folder / "orange.tga").write_bytes(ORANGE_TGA)
        self.write("square.mtl", "newmtl paint\nKd 1 1 1\nKs 0 0 0\nmap_Kd orange.tga\n")
        self.open(self.write("正方 é.obj", SQUARE))
        xdotool(f"mousemove --window {self.window} 100 100 windowfocus --sync {self.window}")
        return self.resize(400, 300)

    def see(self, is_right=lambda box: True):
        return wait_for(lambda: red_box(self.window), lambda box: box and is_right(box))

    def resize(self, width, height):
        """Waits until the square is in the middle, at its size for this height."""
        xdotool(f"windowsize {self.window} {width} {height}")
        return self.see(lambda box: box.window == (width, height) and abs(box.x) < 15
                        and abs(box.y) < 20 and 0.45 < box.height / height < 0.7)

    def test_the_picture_follows_the_window_and_escape_closes_it(self):
        self.open_square()
        self.assertLess(self.resize(700, 200).width, 140)
        xdotool("key Escape")
        self.assertEqual(self.process.wait(PATIENCE), 0)

    def test_a_bad_file_or_none_gets_a_message(self):
        bad = self.write("дом.obj", "v 0 0 0\nf 1 2 x\n")
        for arguments, words in [([bad], "дом.obj"), (["absent.obj"], "absent.obj"), ([], "usage")]:
            result = run(*started(self.program), *arguments, encoding="utf-8")
            self.assertEqual(result.returncode, 1)
            self.assertIn(words, result.stderr)

    def test_a_refused_call_is_reported_and_all_is_released(self):
        for method, words in self.refusals.items():
            with self.subTest(method):
                result = run(*started(f"{self.name}_refused.exe"), SAMPLE, text=True,
                             env={**os.environ, "REFUSE": method})
                self.assertEqual((result.returncode, result.stdout), (1, "references left: 0\n"))
                self.assertRegex(result.stderr, f"{words}.*8007000E")


class Direct3D9(Example, unittest.TestCase):
    name = "direct3d9"
    refusals = {"CreateVertexBuffer": "vertex buffer", "CreateIndexBuffer": "index buffer",
                "CreateTexture": "texture", "DrawIndexedPrimitive": "draw", "Present": "show"}

    def assert_same_picture(self, name, view):
        drawn = run(*started("direct3d9_picture.exe"), view["model"], *view["size"], *view["eye"],
                    *view["target"], view["fov"], view["background"].replace("#", "0x"))
        self.assertEqual(drawn.returncode, 0, drawn.stderr)
        run("convert", "-size", "{}x{}".format(*view["size"]), "-depth", "8", "bgra:-", "-alpha",
            "off", f"png24:{name}.png", input=drawn.stdout).check_returncode()
        path = self.write("view.json", json.dumps(view))
        self.assertEqual(same_picture.main(f"{name}.png", "unlit", path), 0)

    def test_the_sample_looks_as_the_renderer_draws_it(self):
        self.assert_same_picture("direct3d9", {**VIEW, "model": str(SAMPLE)})

    def test_so_do_vertex_colours_past_16_bits_with_a_missing_map_a_line_and_a_point(self):
        side = 260
        self.write("grid.mtl", "newmtl lost\nKd 1 0.5 1\nmap_Kd lost.png\n")
        lines = ["mtllib grid.mtl", "usemtl lost"]
        lines += [f"v {x / side - 0.5} {y / side} 0 {0.3 + x / 400} 0.8 {0.9 - y / 500}"
                  for y in range(side) for x in range(side)]
        lines += [f"f {i} {i + 1} {i + side + 1} {i + side}"
                  for i in range(1, side * (side - 1)) if i % side]
        model = self.write("grid.obj", "\n".join([*lines, "l 1 9", "p 20", ""]))
        self.assert_same_picture("direct3d9_grid", {**VIEW, "size": [480, 480], "model": str(model)})


class Direct3D11(Example, unittest.TestCase):
    name = "direct3d11"
    refusals = {"CreateInputLayout": "CreateInputLayout", "CreatePixelShader": "CreatePixelShader",
                "CreateDepthStencilView": "CreateDepthStencilView", "Present": "show"}

    def assert_changes(self, command, field, sign):
        """How far a tap flies depends on the frame rate, so it is repeated until it shows."""
        before, last = getattr(self.see(), field), None

        def act_and_look():
            nonlocal last
            if last is None or time.monotonic() > last + 3:
                xdotool(command)
                last = time.monotonic()
            return red_box(self.window)

        wait_for(act_and_look, lambda box: box and sign * (getattr(box, field) - before) >= 2)

    def test_keys_fly_the_camera(self):
        self.open_square()
        for key, field, sign in [("w", "width", 1), ("s", "width", -1), ("d", "x", -1),
                                 ("a", "x", 1), ("e", "y", 1), ("q", "y", -1)]:
            with self.subTest(key):
                self.assert_changes(f"key --delay 150 {key}", field, sign)

    def test_it_plays_the_first_clip(self):
        rig = rigs.skinned_square()
        rig.add_clip("slide", 1, "translation", [(-1, 0, 0), (1, 0, 0)])
        self.open(self.write("slide.gltf", rig.text()))
        xdotool(f"windowsize {self.window} 400 300")
        self.see(lambda box: box.x < -20)
        self.see(lambda box: box.x > 20)

    def test_dragging_turns_it(self):
        self.open_square()
        for move, field, sign in [("30 0", "x", -1), ("0 30", "y", -1)]:
            with self.subTest(move):
                self.assert_changes(f"mousedown 1 mousemove_relative {move} mouseup 1", field, sign)


if __name__ == "__main__":
    unittest.main()

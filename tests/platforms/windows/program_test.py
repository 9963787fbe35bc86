"""What is particular to the Windows program, $PLINTH_EXE: its paths, arguments and streams."""

import json
import os
import re
import shlex
import struct
import subprocess
import unittest
from pathlib import Path

from fbx import fbx_triangle
from glb import Glb
from program import TRIANGLE, ProgramTest, png, tga

EXE = os.environ["PLINTH_EXE"]


def windows_path(path):
    return "Z:" + os.path.abspath(path).replace("/", "\\")


class WindowsTest(ProgramTest):
    def expect(self, status, *arguments):
        result = subprocess.run(["wine", EXE, *arguments], capture_output=True, timeout=120)
        result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def write_model(self, folder, name="model", texture="oak.png"):
        """A model whose library and texture lie beside it."""
        self.write(f"{folder}/{name}.mtl", f"newmtl paint\nmap_Kd {texture}\n")
        geometry = f"mtllib {name}.mtl\nusemtl paint\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"
        return self.write(f"{folder}/{name}.obj", geometry)

    def assert_converts_with_texture(self, *arguments):
        self.assertEqual(self.expect(0, "convert", *arguments, "-o", "out.glb").stderr, "")
        self.assertIn(png(), Path("out.glb").read_bytes())


class Paths(WindowsTest):
    def test_names_in_any_script(self):
        self.write_model("модели 🗿", "椅子", "chêne ξ.png")
        self.write("модели 🗿/chêne ξ.png", png())
        self.expect(0, "convert", "модели 🗿\\椅子.obj", "--gltf", "-o", "出力\\ü\\")
        self.assertEqual(sorted(os.listdir("出力/ü")), ["椅子.bin", "椅子.gltf"])
        self.assertIn(png(), Path("出力/ü/椅子.bin").read_bytes())
        self.assertEqual(self.expect(1, "check", "нет.obj").stderr, "нет.obj: error: there is no such file\n")

    def test_every_spelling_of_a_path(self):
        model = self.write_model("art/chair")
        self.write("art/chair/oak.png", png())
        full = windows_path(model)
        for path in (
            "art\\chair\\model.obj",
            ".\\art/chair\\..\\chair\\model.obj",
            "ART\\Chair\\MODEL.OBJ",
            "Z:art\\chair\\model.obj",
            full,
            full.lower(),
            full[2:],
            "\\\\.\\" + full,
        ):
            with self.subTest(path):
                self.assert_converts_with_texture(path)

    def test_a_network_share(self):
        """Wine serves a share from a folder of its prefix."""
        share = Path(os.environ["WINEPREFIX"], "dosdevices/unc/plinth.invalid", Path.cwd().name)
        share.parent.mkdir(parents=True, exist_ok=True)
        share.symlink_to(Path.cwd())
        self.addCleanup(share.unlink)
        unc = f"\\\\plinth.invalid\\{share.name}"
        for folder in ".", "art":
            self.write_model(folder)
            self.write(f"{folder}/oak.png", png())
            self.assert_converts_with_texture(f"{unc}\\{folder}\\model.obj")
        self.expect(0, "convert", "model.obj", "-o", f"{unc}\\new\\er\\")
        self.assertEqual(os.listdir("new/er"), ["model.glb"])

    def test_paths_past_260_characters(self):
        folder = "/".join(["a long name for a folder " + "x" * 50] * 6)
        model = self.write_model(folder)
        self.write(f"{folder}/oak.png", png())
        self.assert_converts_with_texture(model)
        self.expect(0, "convert", model, "-o", f"{folder}/out/")
        self.assertEqual(os.listdir(f"{folder}/out"), ["model.glb"])

    def test_wildcards_are_expanded(self):
        for name in "art/a.obj", "art/é.obj", "art/other.txt":
            self.write(name, TRIANGLE)
        self.expect(0, "convert", "art\\*.obj", "-o", "out")
        self.assertEqual(sorted(os.listdir("out")), ["a.glb", "é.glb"])


class Reach(WindowsTest):
    def test_an_absolute_name_inside_the_folder_is_found(self):
        self.write("art/maps/oak.png", png())
        model = self.write_model("art", texture=windows_path("art/maps/oak.png").lower())
        self.expect(0, "convert", model, "-o", "out.glb")
        self.assertIn(png(), Path("out.glb").read_bytes())

    def test_a_file_outside_needs_a_root(self):
        self.write("secret/oak.png", png())
        for name in "..\\secret\\oak.png", windows_path("secret/oak.png"):
            with self.subTest(name):
                model = self.write_model("art", texture=name)
                self.expect(0, "convert", model, "-o", "out.glb")
                self.assertNotIn(png(), Path("out.glb").read_bytes())
                self.assert_converts_with_texture(model, "--root", windows_path(".").upper())

    def test_a_link_leads_nowhere_new(self):
        self.write("secret/oak.png", png())
        for folder in "art", "/".join(["y" * 100] * 3):
            with self.subTest(folder):
                model = self.write_model(folder, texture="maps\\oak.png")
                os.symlink(os.path.abspath("secret"), f"{folder}/maps")
                self.expect(0, "convert", model, "-o", "out.glb")
                self.assertNotIn(png(), Path("out.glb").read_bytes())
        self.assert_converts_with_texture("art/model.obj", "--root", ".")

    def test_devices_and_streams_are_not_opened(self):
        self.write("oak:hidden", "newmtl paint\n")  # to Wine, a stream is a name with a colon
        for name in "CON", "nul", "COM1", "\\\\.\\pipe\\oak", "oak:hidden", "bare.obj::$DATA":
            with self.subTest(name):
                # The user may give a pipe, so that one is sought. A model may name none.
                refusal = "No such file" if "pipe" in name else "not a regular file"
                self.assertIn(refusal, self.expect(1, "check", name).stderr)
                model = self.write("bare.obj", f"mtllib {name}\nusemtl paint\n{TRIANGLE}")
                self.expect(0, "convert", model, "-o", "out.glb", "--depfile", "out.d")
                self.assertEqual(Path("out.d").read_text().split(), ["out.glb:", "\\", model])

    def test_a_folder_is_not_a_model(self):
        os.mkdir("model.obj")
        self.assertIn("it is a folder", self.expect(1, "check", "model.obj").stderr)


class Outputs(WindowsTest):
    def test_an_output_is_replaced_whole_or_not_at_all(self):
        self.write("out.glb", "old")
        self.expect(1, "convert", self.write("bad.obj", "f 1 2 3\n"), "-o", "out.glb")
        self.assertEqual(Path("out.glb").read_text(), "old")
        self.expect(0, "convert", self.write("good.obj", TRIANGLE), "-o", "out.glb")
        self.assertEqual(Path("out.glb").read_bytes()[:4], b"glTF")
        self.assertEqual(sorted(os.listdir()), ["bad.obj", "good.obj", "out.glb"])

    def test_capitals_make_no_other_file(self):
        models = self.write("a/É.obj", TRIANGLE), self.write("b/é.obj", TRIANGLE)
        self.assertIn("would both be written", self.expect(2, "convert", *models, "-o", "out").stderr)
        self.expect(0, "convert", models[0], "-o", "one.glb")
        self.assertIn("would overwrite", self.expect(2, "convert", "one.glb", "-o", ".\\ONE.glb").stderr)
        both = self.expect(2, "convert", models[0], "-o", "new.glb", "--depfile", "a\\..\\NEW.GLB")
        self.assertIn("both an output and the depfile", both.stderr)

    def test_a_depfile_has_forward_slashes_and_plain_drives(self):
        model = self.write_model("my art")
        self.write("my art/oak.png", png())
        self.expect(0, "convert", windows_path(model), "-o", ".\\out.glb", "--depfile", "out.d")
        folder = f"Z:{os.path.realpath('.')}/my\\ art"
        lines = Path("out.d").read_bytes().decode().split("\n")
        self.assertEqual(lines[0], "./out.glb: \\")
        self.assertEqual(lines[2:4], [f"  {folder}/model.mtl \\", f"  {folder}/oak.png"])

    def test_an_output_may_be_thrown_away(self):
        self.expect(0, "convert", self.write("a.obj", TRIANGLE), "-o", "a.glb", "--depfile", "NUL")
        self.assertEqual(sorted(os.listdir()), ["a.glb", "a.obj"])

    def test_a_batch_reports_in_order(self):
        models = [self.write(f"{number}.obj", "f 1 2 3\n") for number in range(12)]
        said = self.expect(1, "convert", *models, "-o", "out", "--threads", "4").stderr
        self.assertEqual(re.findall(r"^\d+\.obj", said, re.MULTILINE), models)

    def test_streams_have_no_carriage_returns(self):
        result = self.expect(0, "info", "--json", self.write("é.obj", "o ξ\n" + TRIANGLE))
        self.assertNotIn("\r", result.stdout)
        self.assertEqual(json.loads(result.stdout)["nodes"][0]["name"], "ξ")

    def test_a_console_shows_any_script(self):
        model = self.write("жé.obj", TRIANGLE)
        command = shlex.join(["wine", EXE, "check", model])
        on_a_terminal = ["script", "--quiet", "--command", command, "/dev/null"]
        shown = subprocess.check_output(on_a_terminal, stdin=subprocess.DEVNULL, timeout=120)
        self.assertIn("жé.obj:", shown.decode())

    def test_pngs_hold_the_right_pixels(self):
        for pixel in (9, 9, 9, 255), (9, 9, 9, 70), (1, 2, 3, 255), (1, 2, 3, 70):
            with self.subTest(pixel):
                rows = [[pixel, (0, 0, 0, 255), (99, 99, 99, 255)], [(255, 255, 255, 255)] * 3]
                self.write("oak.tga", tga(rows))
                self.expect(0, "convert", self.write_model(".", texture="oak.tga"), "-o", "out.glb")
                self.assertEqual(Glb("out.glb").pixels(0), rows)

    def test_missing_commands_say_so(self):
        model = self.write("a.obj", TRIANGLE)
        self.assertIn("can't render", self.expect(1, "render", model, "-o", "a.png").stderr)
        self.assertIn("has no viewer", self.expect(1, "view", model).stderr)
        self.assertEqual(os.listdir(), ["a.obj"])


class Formats(WindowsTest):
    def test_fbx_arrays_are_inflated(self):
        model = fbx_triangle(struct.pack("<9d", 0, 0, 0, 300, 0, 0, 0, 400, 0))
        self.assertAlmostEqual(self.info(self.write("a.fbx", model))["area"], 6, 4)


class Code(unittest.TestCase):
    def test_no_wide_vector_is_moved_as_if_aligned(self):
        """Such a move faults, or not, by where the stack happens to be: see cmake/flags.cmake."""
        code = subprocess.check_output([os.environ["OBJDUMP"], "-d", EXE], text=True)
        self.assertRegex(code, r"vmovdqu\S* .*%zmm")
        self.assertEqual(re.findall(r"vmov(?:ap|dqa)\S* (?:.*\(.*%[yz]mm|%[yz]mm.*\().*", code), [])


if __name__ == "__main__":
    unittest.main()

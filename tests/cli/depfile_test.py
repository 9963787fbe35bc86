"""Depfiles, as the real build tools read them, and the rules that the manual shows."""

import os
import re
import subprocess
import time
import unittest
from pathlib import Path

from program import PLINTH, TIMEOUT, TRIANGLE, UV_TRIANGLE, ProgramTest, png

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "asset-builds.md"
AWKWARD_NAMES = ["a b", "a  b", "a#b", "a$b", "a$(b)c", "a:b", "a: b", "a\\b", "a\\ b", "a\\\\ b"]
AWKWARD_NAMES += ["a%20b", "a (1)", "a[1]", "a{b},+@!~", "é", os.fsdecode(b"\xe9")]


def example(language):
    return re.search(f"```{language}\n(.*?)```", MANUAL.read_text(), re.DOTALL)[1]


def build(*command):
    """Runs a build tool, apart from any make that runs the tests."""
    environment = {k: v for k, v in os.environ.items() if k not in ("MAKEFLAGS", "MAKELEVEL")}
    environment["PATH"] = os.path.dirname(PLINTH) + os.pathsep + environment["PATH"]
    result = subprocess.run(
        command, env=environment, capture_output=True, timeout=TIMEOUT, check=False
    )
    assert result.returncode == 0, result.stdout + result.stderr


def touch_after(path, other):
    """File dates are coarse, so this may take a few tries."""
    while os.stat(path).st_mtime_ns <= os.stat(other).st_mtime_ns:
        time.sleep(0.005)
        os.utime(path)


def version(path):
    status = os.stat(path)
    return status.st_ino, status.st_mtime_ns


class Depfiles(ProgramTest):
    def write_crate(self, texture="oak $1.png"):
        """Returns the inputs."""
        return [
            self.write("models/crate.obj", f"mtllib the wood.mtl\nusemtl wood\n{UV_TRIANGLE}"),
            self.write("models/the wood.mtl", f"newmtl wood\nmap_Kd {texture}\n"),
            self.write(f"models/{texture}", png()),
        ]

    def assert_follows(self, command, output, inputs):
        build(*command)
        for changed in inputs:
            before = version(output)
            build(*command)
            self.assertEqual(version(output), before, "built with nothing changed")
            touch_after(changed, output)
            build(*command)
            self.assertNotEqual(version(output), before, f"{changed!r} went unnoticed")

    def assert_example_works(self, command, output, inputs):
        self.assert_follows(command, output, inputs)
        before = version(output)
        os.remove(inputs[-1])
        build(*command)
        self.assertNotEqual(version(output), before)

    def test_the_ninja_rule(self):
        self.write("build.ninja", example("ninja"))
        self.assert_example_works(["ninja"], "crate.glb", self.write_crate())

    def test_the_make_rule(self):
        self.write("Makefile", example("make"))
        self.assert_example_works(["make"], "crate.glb", self.write_crate())

    def test_the_cmake_rule(self):
        self.write("CMakeLists.txt", example("cmake"))
        inputs = self.write_crate("oak 1.png")  # CMake loses the escape of a $, as the manual says
        for generator, folder in ("Ninja", "ninja"), ("Unix Makefiles", "make"):
            build("cmake", "-S", ".", "-B", folder, "-G", generator)
            self.assert_follows(["cmake", "--build", folder], f"{folder}/crate.glb", inputs)

    def test_awkward_names_reach_both_tools(self):
        self.write("a.obj", UV_TRIANGLE)
        command = 'plinth convert a.obj -o a.glb --depfile a.d --texture "$$(cat name)"'
        self.write("Makefile", f"a.glb: name ; {command}\n-include a.d\n")
        rule = f"rule glb\n  command = {command}\n  depfile = a.d\n"
        self.write("build.ninja", rule + "build a.glb: glb name\n")
        for tool in ("make", "ninja"):
            for name in AWKWARD_NAMES:
                with self.subTest(tool=tool, name=name):
                    texture = self.write(f"{name}.png", png())
                    self.write("name", os.fsencode(texture))
                    Path("a.glb").unlink(missing_ok=True)
                    self.assert_follows([tool], "a.glb", [texture])

    def test_make_follows_names_with_quotes_and_ampersands(self):
        self.write("Makefile", "a.glb: ; plinth convert model.obj -o $@ --depfile a.d\n-include a.d")
        texture = self.write("Bob's R&D.png", png())
        self.write_with_material(f"map_Kd {texture}")
        self.assert_follows(["make"], "a.glb", [texture])

    def test_one_depfile_covers_a_batch(self):
        inputs = [*self.write_crate(), self.write("b #.obj", TRIANGLE)]
        command = "plinth convert models/crate.obj 'b #.obj' -o out --depfile all.d"
        rule = f"rule glb\n  command = {command}\n  depfile = all.d\n"
        self.write("build.ninja", rule + "build out/crate.glb out/b$ #.glb: glb\n")
        self.assert_follows(["ninja"], "out/b #.glb", inputs)

    def test_each_file_read_is_listed_once_in_a_fixed_order(self):
        self.write("small.png", png())
        self.write("large.png", png() + bytes(100))
        self.write("unused.png", png())
        maps = "map_Kd small.png\nmap_Ke large.png\nmap_Ks small.png\nmap_d gone.png"
        model = self.write_with_material(maps)
        for threads in ("1", "8"):
            options = ["--depfile", "a.d", "--threads", threads, "--texture", "unused.png"]
            self.expect(0, "convert", model, "-o", "a.glb", *options)
            rule = Path("a.d").read_text().replace("\\\n", "").splitlines()[0].split()
            names = ["a.glb:", model, "model.mtl", "unused.png", "small.png", "large.png"]
            self.assertEqual([os.path.basename(word) for word in rule], names)

    def test_a_name_that_cannot_be_expressed_writes_nothing(self):
        self.write("a.d", "old")
        for name in ("a\nb", "a;b", "a=b", "a|b", "a*", "a\\#", "a\\", "a:", "a ", "a(b)", "~a"):
            self.write(name, TRIANGLE)
            before = set(os.listdir())
            result = self.expect(1, "convert", name, "-o", "a.glb", "--depfile", "a.d")
            self.assertIn("a depfile can't express", result.stderr)
            self.assertEqual((set(os.listdir()), Path("a.d").read_text()), (before, "old"))

    def test_the_depfile_overwrites_no_input_or_output(self):
        model = self.write_with_material("Kd 1 0 0")
        for depfile in (model, "model.mtl", "./a.glb"):
            self.expect(2, "convert", model, "-o", "a.glb", "--depfile", depfile)
        self.assertEqual(set(os.listdir()), {model, "model.mtl"})
        self.assertIn("newmtl", Path("model.mtl").read_text())


if __name__ == "__main__":
    unittest.main()

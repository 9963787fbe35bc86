"""Options, help, exit statuses and the form of diagnostics."""

import os
import re
import unittest
from pathlib import Path

from program import POSITIONS, TRIANGLE, UV_TRIANGLE, ProgramTest, png, strip

MANUAL = Path(__file__).resolve().parents[2] / "docs" / "command-line.md"
RIGHT_ANGLED_ROOF = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3\nf 2 1 4\n"


class Usage(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("a.obj", TRIANGLE)

    def test_version(self):
        self.assertRegex(self.expect(0, "--version").stdout, r"^plinth \d+\.\d+\.\d+\n")

    def test_each_command_lists_its_own_options(self):
        own = {"info": "--adjacency", "check": "--strict", "convert": "--output"}
        for command, option in own.items():
            self.assertIn(f"  {command} ", self.expect(0, "--help").stdout)
            text = self.expect(0, command, "--help").stdout
            self.assertEqual([o for o in own.values() if o in text], [option])
            self.assertEqual(self.expect(0, "help", command).stdout, text)
            self.assertLessEqual(max(map(len, text.splitlines())), 80)
            for listed in re.findall(r"--[a-z-]+", text):
                self.assertIn(listed, MANUAL.read_text())

    def test_bad_usage_names_its_cause(self):
        for words, cause in {
            "": "give a command",
            "explode a.obj": "unknown command 'explode'",
            "a.obj": "'plinth info a.obj'",
            "info": "name a model",
            "info a.obj b.obj": "'b.obj' is one file too many",
            "info a.obj --jason": "unknown option '--jason'",
            "info a.obj -z": "unknown option '-z'",
            "info a.obj --no": "several options",
            "info a.obj --json=yes": "--json takes no value",
            "info a.obj --strict": "info has no option --strict",
            "info a.obj --threads": "--threads needs a value",
            "info a.obj --threads -1": "not '-1'",
            "info a.obj --threads 1.5": "not '1.5'",
            "info a.obj --threads 99999999999": "whole number",
            "info a.obj --normals wavy": "keep, missing, smooth or flat",
            "info a.obj --crease 181": "from 0 to 180",
            "info a.obj --crease nan": "from 0 to 180",
            "info a.obj --memory-limit 3Q": "a size such as",
            "info a.obj --memory-limit 99999999999G": "a size such as",
            "info a.obj --simd mmx": "best|avx2|none",
            "info a.obj --root nowhere": "a folder that exists",
            "convert a.obj": "-o OUT.glb",
            "convert a.obj -o": "--output needs a value",
            "convert a.obj -o b.FBX": ".glb or .gltf",
            "convert a.obj --gltf -o b.glb": "in .gltf",
        }.items():
            with self.subTest(words):
                result = self.expect(2, *words.split())
                self.assertEqual(result.stdout, "")
                self.assertIn(cause, result.stderr)
                self.assertIn("--help", result.stderr)

    def test_options_go_anywhere(self):
        usual = self.expect(0, "info", "--json", "a.obj").stdout
        strict_posix = {**os.environ, "POSIXLY_CORRECT": "1"}
        self.write("-a.obj", TRIANGLE)
        for words in ("info a.obj --json", "--json info a.obj", "info --threads=1 a.obj --js"):
            self.assertEqual(self.expect(0, *words.split(), env=strict_posix).stdout, usual)
        self.assertEqual(self.info("--", "-a.obj")["triangles"], 1)

    def test_an_error_gives_the_file_and_line(self):
        self.write("a.obj", POSITIONS + "f 1 2 9\n")
        for command in ("info", "check"):
            self.assertRegex(self.expect(1, command, "a.obj").stderr, r"^a\.obj:4: error: .+\n$")
            self.assertRegex(self.expect(1, command, "no.obj").stderr, r"^no\.obj: error: .+\n$")

    def test_check_fails_on_warnings_only_when_strict(self):
        clean = self.expect(0, "check", "--strict", "a.obj")
        self.assertEqual((clean.stdout, clean.stderr), ("a.obj: ok\n", ""))
        model = self.write_with_material("map_Kd gone.png")
        result = self.expect(0, "check", model)
        self.assertRegex(result.stderr, r"^model\.mtl:2: warning: .+ \[missing-texture\]\n$")
        self.assertEqual(result.stdout, "model.obj: 1 warning\n")
        self.expect(1, "check", model, "--strict")

    def test_repeated_warnings_are_counted(self):
        self.write("a.obj", TRIANGLE + "curv 0 1 1 2\n" * 3)
        self.assertRegex(self.expect(0, "check", "a.obj").stderr, r"^a\.obj:5: .+ \(3 times\) \[")

    def test_only_check_prints_every_warning(self):
        library = "".join(f"newmtl {i}\nmap_Kd {i}.png\n" for i in range(15))
        uses = "".join(f"usemtl {i}\nf 1/1 2/2 3/3\n" for i in range(15))
        model = self.write_with_material(library, UV_TRIANGLE + uses)
        self.assertEqual(self.expect(0, "check", model).stderr.count(": warning: "), 15)
        shortened = self.expect(0, "info", model).stderr
        self.assertEqual(shortened.count(": warning: "), 10)
        self.assertIn("5 more warnings", shortened)

    @unittest.skipUnless(os.path.exists("/dev/full"), "needs /dev/full")
    def test_a_failed_write_to_stdout_is_an_error(self):
        with open("/dev/full", "wb") as full:
            result = self.expect(1, "info", "a.obj", stdout=full)
        self.assertIn("can't write to standard output", result.stderr)


class LoadOptions(ProgramTest):
    def test_normals(self):
        model = self.write("a.obj", TRIANGLE)
        for mode, attributes in ("keep", ["position"]), ("missing", ["position", "normal"]):
            (mesh,) = self.info(model, "--normals", mode)["meshes"]
            self.assertEqual(mesh["attributes"], attributes)

    def test_crease(self):
        roof = self.write("roof.obj", RIGHT_ANGLED_ROOF)
        self.assertEqual(self.info(roof)["vertices"], 6)
        self.assertEqual(self.info(roof, "--crease", "100")["vertices"], 4)

    def test_a_crease_of_zero_is_flat_and_not_the_default(self):
        shallow = self.write("roof.obj", RIGHT_ANGLED_ROOF.replace("v 0 0 1", "v 0 -1 0.1"))
        self.assertEqual(self.info(shallow)["vertices"], 4)
        self.assertEqual(self.info(shallow, "--crease", "0")["vertices"], 6)

    def test_root(self):
        self.write("art/paint.png", png())
        self.write("models/a.mtl", "newmtl paint\nmap_Kd ../art/paint.png\n")
        model = self.write("models/a.obj", "mtllib a.mtl\nusemtl paint\n" + UV_TRIANGLE)
        self.expect(1, "check", "--strict", model)
        self.expect(0, "check", "--strict", model, "--root", ".")

    def test_memory_limit(self):
        model = self.write("a.obj", strip(20000))
        self.assertIn("limit", self.expect(1, "check", model, "--memory-limit", "256K").stderr)
        for size in ("256M", "0.5g", "1GiB", "500MB"):
            self.expect(0, "check", model, "--memory-limit", size)

    def test_tuning_leaves_the_result_alone(self):
        model = self.write("a.obj", strip(500))
        usual = self.info(model)
        for word in ("--threads=3", "--simd=none", "--simd=avx2", "--simd=best", "--no-huge-pages"):
            self.assertEqual(self.info(model, word), usual)


if __name__ == "__main__":
    unittest.main()

"""Models from standard input and pipes, and outputs to standard output."""

import json
import os
import pty
import subprocess
import unittest
from pathlib import Path

from program import PLINTH, TIMEOUT, TRIANGLE, ProgramTest, png, strip


def piped(content, *arguments):
    command = [PLINTH, *arguments]
    return subprocess.run(command, input=content, capture_output=True, timeout=TIMEOUT, check=False)


class Input(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("a.png", png())
        self.model = Path(self.write_with_material("map_Kd a.png")).read_text()

    def described(self, *arguments, **options):
        return json.loads(self.expect(0, "info", "--json", *arguments, **options).stdout)

    def test_a_piped_model_is_the_same_model(self):
        text = strip(20000)
        expected = self.info(self.write("strip.obj", text))
        for name in "-", "/dev/stdin":
            self.assertEqual(self.described(name, input=text), expected)
        os.mkfifo("pipe")
        with subprocess.Popen(["cp", "strip.obj", "pipe"]):
            self.assertEqual(self.info("pipe"), expected)

    def test_it_has_no_folder_unless_root_gives_one(self):
        for name in "-", "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0":
            with open("model.obj", "rb") as redirected:
                for source in {"input": self.model}, {"stdin": redirected}:
                    [warning] = self.described(name, **source)["warnings"]
                    self.assertIn("--root", warning["message"])
            info = self.described(name, "--root=.", input=self.model)
            self.assertTrue(info["materials"][0]["textures"]["diffuse"]["found"])

    def test_errors_name_it(self):
        self.assertIn("stdin: error: the file is empty", self.expect(1, "check", "-", input="").stderr)
        self.assertIn("stdin:1: error: ", self.expect(1, "check", "-", input="f 1 2 3\n").stderr)

    def test_an_endless_pipe_meets_the_limit(self):
        with open("/dev/zero", "rb") as endless:
            result = self.expect(1, "info", "-", "--memory-limit=1M", stdin=endless)
        self.assertIn("--memory-limit", result.stderr)

    def test_a_terminal_is_not_waited_for(self):
        ends = pty.openpty()
        self.assertIn("terminal", self.expect(1, "info", "-", stdin=ends[1]).stderr)
        self.assertIn("binary", self.expect(2, "convert", "model.obj", "-o", "-", stdout=ends[1]).stderr)
        for end in ends:
            os.close(end)

    def test_its_depfile_lists_what_it_names(self):
        self.expect(0, "convert", "-", "-o", "a.glb", "--depfile=a.d", input=TRIANGLE)
        self.assertEqual(Path("a.d").read_text(), "a.glb:\n")
        self.expect(0, "convert", "-", "-o", "a.glb", "--depfile=a.d", "--root=.", input=self.model)
        self.assertIn("model.mtl:\n", Path("a.d").read_text())


class Output(ProgramTest):
    def test_standard_output_gets_the_files_bytes(self):
        self.expect(0, "convert", self.write("a.obj", TRIANGLE), "-o", "a.glb")
        for name in "-", "/dev/stdout":
            self.assertEqual(piped(b"", "convert", "a.obj", "-o", name).stdout, Path("a.glb").read_bytes())
        self.assertEqual(sorted(os.listdir()), ["a.glb", "a.obj"])

    def test_conversions_chain(self):
        glb = piped(TRIANGLE.encode(), "convert", "-", "-o", "-").stdout
        self.assertEqual(json.loads(piped(glb, "info", "--json", "-").stdout)["format"], "gltf")

    def test_a_bad_model_writes_nothing(self):
        result = piped(b"f 1 2 3\n", "convert", "-", "-o", "-")
        self.assertEqual((result.returncode, result.stdout), (1, b""))

    def test_a_failed_write_is_reported_once(self):
        with open("/dev/full", "wb") as full:
            result = self.expect(1, "convert", "-", "-o", "-", input=TRIANGLE, stdout=full)
        self.assertEqual(result.stderr.count("error"), 1)

    def test_what_needs_names_is_refused(self):
        self.write("a.obj", TRIANGLE)
        for arguments in (["a.obj", "a.obj", "-o", "-"], ["a.obj", "-o", "-", "--gltf"],
                          ["a.obj", "-o", "-", "--depfile=a.d"], ["-", "-o", "out/"]):
            self.assertEqual(self.expect(2, "convert", *arguments, input=TRIANGLE).stdout, "")
        self.assertEqual(os.listdir(), ["a.obj"])


if __name__ == "__main__":
    unittest.main()

"""Several models in one run, and that the bytes depend on the inputs alone."""

import os
import pty
import re
import signal
import subprocess
import time
import unittest
from pathlib import Path

from output_test import read_until_closed
from program import PLINTH, POSITIONS, TIMEOUT, TRIANGLE, UV_TRIANGLE, ProgramTest, png, strip

SAMPLE = Path(__file__).resolve().parents[2] / "samples" / "plinth" / "plinth.obj"
BROKEN = POSITIONS + "f 1 2 9\n"


def is_asleep(thread_status):
    try:
        return thread_status.read_text().rpartition(")")[2].split()[0] in "SZ"
    except OSError:
        return False  # the thread has just ended


class BatchTest(ProgramTest):
    def assert_equals_single_runs(self, command, extension, *options):
        self.write("map.png", png())
        models = [
            str(SAMPLE),
            self.write_with_material("map_Kd map.png\nd 0.5"),
            self.write("in/v1.2.obj", strip(3000)),
            self.write("lines.obj", POSITIONS + "l 1 2 3\n"),
            self.write("bare", TRIANGLE),
        ]
        expected = {}
        for model in models:
            self.expect(0, command, model, "-o", "single" + extension, *options)
            expected[Path(model).stem + extension] = Path("single" + extension).read_bytes()
        for threads in ("1", "3"):
            folder = Path("out", threads)
            self.expect(0, command, *models, "-o", folder, "--threads", threads, *options)
            self.assertEqual({p.name: p.read_bytes() for p in folder.iterdir()}, expected)


class Batches(BatchTest):
    def test_bytes_equal_those_of_single_runs(self):
        self.assert_equals_single_runs("convert", ".glb")

    def test_one_model_goes_into_what_is_plainly_a_folder(self):
        model = self.write("a.obj", TRIANGLE)
        os.mkdir("old.obj")
        for folder in ("new/", "old.obj"):
            self.expect(0, "convert", model, "-o", folder)
            self.assertEqual(os.listdir(folder), ["a.glb"])

    def test_several_models_are_refused_for_what_is_plainly_one_file(self):
        models = [self.write(name, TRIANGLE) for name in ("a.obj", "b.obj")]
        result = self.expect(2, "convert", *models, "-o", "both.glb")
        self.assertIn("2 models can't go into the one file 'both.glb'", result.stderr)
        self.assertFalse(os.path.exists("both.glb"))
        for folder in ("both.glb/", "both.glb"):
            self.expect(0, "convert", *models, "-o", folder)
            self.assertEqual(sorted(os.listdir(folder)), ["a.glb", "b.glb"])

    def test_clashes_are_refused_before_any_work(self):
        models = [self.write(name, BROKEN) for name in ("a.obj", "sub/a.obj", "b.glb")]
        for arguments, cause in (
            ([*models, "-o", "out"], "'a.obj' and 'sub/a.obj' would both"),
            (["a.obj", "b.glb", "-o", "."], "overwrite the model"),
        ):
            errors = re.findall("error: .*", self.expect(2, "convert", *arguments).stderr)
            self.assertEqual([cause in error for error in errors], [True])
        self.assertEqual(set(os.listdir()), {"a.obj", "sub", "b.glb"})

    def test_bad_models_are_passed_and_diagnostics_keep_their_order(self):
        lost = "mtllib lost.mtl\nnonsense\n"
        contents = [lost + strip(50000), BROKEN, lost + TRIANGLE, BROKEN, lost + TRIANGLE]
        models = [self.write(f"{i}.obj", content) for i, content in enumerate(contents)]
        expected = ""
        for model, content in zip(models, contents):
            expected += self.expect(content == BROKEN, "convert", model, "-o", "one.glb").stderr
        result = self.expect(1, "convert", *models, "-o", "out", "--threads", "4")
        self.assertEqual(result.stderr, expected + "plinth: error: 2 of 5 files failed\n")
        self.assertEqual(sorted(os.listdir("out")), ["0.glb", "2.glb", "4.glb"])

    def start_stalled(self, **options):
        """The first output is a pipe with no reader, so only another worker can make the rest."""
        os.mkdir("out")
        os.mkfifo("out/0.glb")
        models = [self.write(f"{i}.obj", TRIANGLE) for i in range(4)]
        command = [PLINTH, "convert", *models, "-o", "out", "--threads", "2"]
        process = subprocess.Popen(command, **options)
        self.addCleanup(process.kill)
        deadline = time.monotonic() + TIMEOUT
        while len(os.listdir("out")) < 4:
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)
        return process

    def test_a_signal_removes_every_temporary_file(self):
        process = self.start_stalled()
        # ThreadSanitizer holds a signal back from a running thread, and loses it if that then blocks or ends.
        states = Path(f"/proc/{process.pid}/task")
        while "TSAN_OPTIONS" in os.environ and not all(map(is_asleep, states.glob("*/stat"))):
            time.sleep(0.01)
        process.terminate()
        self.assertEqual(process.wait(TIMEOUT), -signal.SIGTERM)
        self.assertEqual(os.listdir("out"), ["0.glb"])

    def test_a_terminal_gets_a_bar(self):
        reader, writer = pty.openpty()
        process = self.start_stalled(stderr=writer)
        os.close(writer)
        time.sleep(0.6)
        Path("out/0.glb").read_bytes()
        self.assertEqual(process.wait(TIMEOUT), 0)
        self.assertRegex(read_until_closed(reader), r"\rconverting \[#+ *\] +\d+%\r +\r$")


class Pictures(BatchTest):
    def test_bytes_equal_those_of_single_runs(self):
        self.assert_equals_single_runs("render", ".png", "--size", "64x48")

    def test_another_models_texture_is_spared(self):
        self.write("b.png", png())
        models = [self.write("b.obj", UV_TRIANGLE), self.write_with_material("map_Kd b.png")]
        before = set(os.listdir())
        result = self.expect(2, "render", *models, "-o", ".", "--size", "8x8", "--threads", "1")
        self.assertIn("overwrite a texture", result.stderr)
        self.assertEqual((set(os.listdir()), Path("b.png").read_bytes()), (before, png()))


class SameBytes(ProgramTest):
    OPTION_SETS = (
        "",
        "--up z --fit --flip-v --crease 20",
        "--weld 0.001 --normals smooth --tangents --indices 16",
        "--optimize --merge --simplify 0.5",
    )

    def convert(self, model, *options, cwd="."):
        output = Path("out.glb").resolve()
        self.expect(0, "convert", model, "-o", output, *options, cwd=cwd)
        return output.read_bytes()

    def test_threads_and_instruction_sets(self):
        for model in (SAMPLE, self.write("strip.obj", strip(80000))):
            for options in map(str.split, self.OPTION_SETS):
                results = {
                    self.convert(model, *options, "--threads", threads, "--simd", simd)
                    for threads, simd in (("1", "none"), ("2", "avx2"), ("7", "best"))
                }
                self.assertEqual(len(results), 1, options)

    def test_working_folders_and_path_spellings(self):
        self.write("art/map.png", png())
        self.write("art/extra.png", png(7))
        self.write("art/a.mtl", "newmtl a\nmap_Kd map.png\nnewmtl b\n")
        self.write("art/a.obj", f"mtllib a.mtl\nusemtl a\n{UV_TRIANGLE}usemtl b\nf 1/1 3/3 2/2\n")
        os.symlink("art", "link")
        spellings = [(".", prefix) for prefix in ("art/", "./art//", "art/../art/", "link/")]
        spellings += [("art", ""), ("/", os.path.abspath("art") + "/")]
        for options in map(str.split, self.OPTION_SETS):
            results = {
                self.convert(prefix + "a.obj", "--texture", prefix + "extra.png", *options, cwd=cwd)
                for cwd, prefix in spellings
            }
            self.assertEqual(len(results), 1, options)


if __name__ == "__main__":
    unittest.main()

"""That output files appear whole or not at all, and the progress bar."""

import contextlib
import os
import pty
import resource
import signal
import stat
import subprocess
import time
import unittest
from pathlib import Path

from program import PLINTH, POSITIONS, TIMEOUT, TRIANGLE, ProgramTest, png, strip


def fill(pipe):
    """Makes the next write to a pipe block."""
    os.set_blocking(pipe, False)
    with contextlib.suppress(BlockingIOError):
        while True:
            os.write(pipe, bytes(1024))
    os.set_blocking(pipe, True)


def read_until_closed(descriptor):
    content = b""
    with contextlib.suppress(OSError):  # a terminal ends with an error, not with an empty read
        while piece := os.read(descriptor, 4096):
            content += piece
    os.close(descriptor)
    return content.decode()


class Output(ProgramTest):
    def assert_old_output_kept(self, files_before):
        self.assertEqual(Path("out.glb").read_text(), "old")
        self.assertEqual(set(os.listdir()), files_before)

    def test_a_bad_model_keeps_the_old_output(self):
        self.write("out.glb", "old")
        self.expect(1, "convert", self.write("a.obj", POSITIONS + "f 1 2 9\n"), "-o", "out.glb")
        self.assert_old_output_kept({"a.obj", "out.glb"})

    def test_a_failed_write_keeps_the_old_output(self):
        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

        self.write("out.glb", "old")
        for triangles in (1, 5000):  # the first fails on closing, the second on the way
            model = self.write("a.obj", strip(triangles))
            result = self.expect(1, "convert", model, "-o", "out.glb", preexec_fn=limit_file_size)
            self.assertRegex(result.stderr, r"^out\.glb: error: .*File too large")
            self.assert_old_output_kept({"a.obj", "out.glb"})

    def test_a_signal_keeps_the_old_output(self):
        self.write("out.glb", "old")
        self.write("a.png", png())
        command = [PLINTH, "convert", self.write_with_material("disp a.png"), "-o", "out.glb"]
        files_before = set(os.listdir())
        # The warning about the displacement map blocks on a full pipe while the output is open.
        reader, writer = os.pipe()
        self.addCleanup(os.close, reader)
        self.addCleanup(os.close, writer)
        fill(writer)
        signal.signal(signal.SIGINT, signal.default_int_handler)  # background jobs ignore it
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGKILL):
            process = subprocess.Popen(command, stderr=writer)
            self.addCleanup(process.kill)
            deadline = time.monotonic() + TIMEOUT
            while set(os.listdir()) == files_before:
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.01)
            process.send_signal(number)
            self.assertEqual(process.wait(TIMEOUT), -number)
            if number == signal.SIGKILL:  # which no program can clear up after
                os.remove(*(set(os.listdir()) - files_before))
            self.assert_old_output_kept(files_before)

    def test_inputs_are_never_overwritten(self):
        self.write("a.png", png())
        model = self.write_with_material("map_Kd a.png")
        os.symlink(model, "link.glb")
        for output in (model, "link.glb", "model.mtl", "a.png"):
            before = Path(output).read_bytes()
            self.expect(2, "convert", model, "-o", output)
            self.assertEqual(Path(output).read_bytes(), before)

    def test_a_link_is_written_through(self):
        model = self.write("a.obj", TRIANGLE)
        self.write("store/old.glb", "old")
        for name in ("old.glb", "new.glb"):
            link = f"store/link-to-{name}"
            os.symlink(name, link)
            self.expect(0, "convert", model, "-o", link)
            self.assertTrue(os.path.islink(link))
            self.assertEqual(Path("store", name).read_bytes()[:4], b"glTF")

    def test_permissions_are_those_of_a_plain_write(self):
        model = self.write("a.obj", TRIANGLE)
        os.chmod(self.write("old.glb", "old"), 0o600)
        for output, mode in ("old.glb", 0o600), ("new.glb", 0o644):
            self.expect(0, "convert", model, "-o", output, umask=0o022)
            self.assertEqual(stat.S_IMODE(os.stat(output).st_mode), mode)

    def test_a_place_that_takes_no_file(self):
        model = self.write("a.obj", TRIANGLE)
        os.symlink("loop.glb", "loop.glb")
        for output in ("nowhere/a.glb", "a.obj/out/", "loop.glb"):
            result = self.expect(1, "convert", model, "-o", output)
            self.assertIn(f"{output}: error: ", result.stderr)


class Progress(ProgramTest):
    def convert_slowly(self, reader, writer):
        """Converts into a pipe that is left unread for a while, and returns the text on stderr."""
        os.mkfifo("pipe")
        command = [PLINTH, "convert", self.write("a.obj", strip(20000)), "-o", "pipe"]
        with subprocess.Popen(command, stderr=writer) as process, open("pipe", "rb") as pipe:
            os.close(writer)
            time.sleep(0.6)
            content = pipe.read()
        self.assertEqual(process.returncode, 0)
        self.assertEqual(int.from_bytes(content[8:12], "little"), len(content))
        self.assertTrue(stat.S_ISFIFO(os.stat("pipe").st_mode))
        return read_until_closed(reader)

    def test_slow_work_draws_a_bar_and_clears_it(self):
        self.assertRegex(self.convert_slowly(*pty.openpty()), r"\rwriting \[#+ *\] +\d+%\r +\r$")

    def test_there_is_no_bar_off_a_terminal(self):
        self.assertEqual(self.convert_slowly(*os.pipe()), "")

    def test_there_is_no_bar_for_quick_work(self):
        reader, writer = pty.openpty()
        start = time.monotonic()
        self.expect(0, "check", self.write("a.obj", TRIANGLE), stderr=writer)
        was_quick = time.monotonic() - start < 0.5
        os.close(writer)
        shown = read_until_closed(reader)
        if not was_quick:
            self.skipTest("the machine is too busy for any work to be quick")
        self.assertEqual(shown, "")


if __name__ == "__main__":
    unittest.main()

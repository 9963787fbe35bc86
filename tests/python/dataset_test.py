"""plinth.render_dataset and its command: what they write, and bad models, kills and clusters."""

import contextlib
import io
import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path
from unittest import mock

import numpy as np
from support import TIMEOUT, TRIANGLE, WEDGE, Test, needs, quarters, read_image

import plinth

COMMAND = [sys.executable, "-m", "plinth"]


def render(models, out="out", **options):
    return plinth.render_dataset(models, out, **{"views": 2, "size": 48, "progress": False, **options})


def statuses(manifest):
    return [entry["status"] for entry in manifest["models"]]


def read_json(path):
    return json.loads(Path(path).read_text())


def contents(out):
    """What two runs must agree on."""
    files = (x for x in Path(out).rglob("*") if x.is_file() and x.name != "manifest.json")
    return {path.relative_to(out): path.read_bytes() for path in files}


def write_times(folder):
    return {path: path.stat().st_mtime_ns for path in Path(folder).rglob("*") if path.is_file()}


def workers_of(parent):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            is_child = f"PPid:\t{parent}\n" in (process / "status").read_text()
            found += (
                [int(process.name)] if is_child and b"datasets.worker" in (process / "cmdline").read_bytes() else []
            )
    return found


def has_ended(process):
    try:
        return Path(f"/proc/{process}/cmdline").read_bytes() == b""
    except OSError:
        return True


def wait_for(condition):
    deadline = time.monotonic() + TIMEOUT
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return result


class DataSetTest(Test):
    def write_models(self, count):
        return [self.write(f"m{index}.obj", WEDGE.replace("v 3 ", f"v {3 + index / 8} ")) for index in range(count)]


class Output(DataSetTest):
    def test_transforms_reproject_onto_the_mesh(self):
        manifest = render(self.write("wedge.obj", WEDGE), views=5, size=(64, 80), load={"up": "z", "fit": True})
        mesh, file = plinth.load_mesh("wedge.obj", up="z", fit=True), read_json("out/wedge/transforms.json")
        intrinsics = np.array([[file["fl_x"], 0, file["cx"]], [0, file["fl_y"], file["cy"]], [0, 0, 1]])
        self.assertAlmostEqual(file["w"] / 2 / np.tan(file["camera_angle_x"] / 2), file["fl_x"])
        os.chdir("out/wedge")
        for frame in file["frames"]:
            opengl_to_opencv, depth = np.diag([1, -1, -1, 1]), np.load(frame["depth_file_path"])
            self.assert_on_mesh(mesh, depth, intrinsics, opengl_to_opencv @ np.linalg.inv(frame["transform_matrix"]))
            self.assertFalse(depth[[0, -1]].any() or depth[:, [0, -1]].any())
            self.assert_same(read_image(frame["mask_path"])[..., 0], 255 * (depth > 0))
            self.assertTrue(depth[read_image(frame["file_path"])[..., 3] == 255].all())
            normals = read_image(frame["normal_file_path"])[..., :3]
            self.assert_near(np.linalg.norm(normals[depth > 0] / 127.5 - 1, axis=1), np.ones((depth > 0).sum()), 0.01)
            self.assertFalse(normals[depth == 0].any())
        eyes = np.array([frame["transform_matrix"] for frame in file["frames"]])[:, :3, 3]
        self.assertEqual(len(np.unique(eyes.round(2), axis=0)), 5)
        self.assertEqual(manifest["models"][0]["counts"]["triangles"], 4)

    def test_no_bad_model_stops_it(self):
        bad = self.write("bad.obj", TRIANGLE.replace("2 3", "2 9"))
        clip = self.write("bare.gltf", '{"asset": {"version": "2.0"}, "nodes": [{}], "scenes": [{"nodes": [0]}]}')
        models = [bad, "gone.glb", self.write_painted("map_Kd gone.png\nd 0"), clip, ".", *self.write_models(1)]
        with contextlib.redirect_stderr(io.StringIO()) as shown:
            manifest = render(models, progress=True)
        self.assertEqual(manifest, read_json("out/manifest.json"))
        self.assertEqual(statuses(manifest), ["failed", "failed", "rendered", "failed", "failed", "rendered"])
        self.assertEqual(
            manifest["counts"], {"models": 6, "rendered": 2, "failed": 4, "pending": 0, "views": 4, "warnings": 2}
        )
        first, _, painted, *_ = manifest["models"]
        self.assertEqual((first["error"]["file"], first["error"]["line"]), (os.path.abspath(bad), 4))
        self.assertEqual([x["code"] for x in painted["warnings"]], ["missing-texture", "blank-pictures"])
        self.assertRegex(shown.getvalue(), r"(?s)bad\.obj:4: error: .*6/6 models \(100%\), 4 failed\n$")
        self.assertEqual(sorted(os.listdir("out")), ["m0", "manifest.json", "painted"])

    def test_names_never_clash_and_stay(self):
        self.write("out/notes/mine.txt", "mine")
        render(self.write("a/model.obj", WEDGE), passes="mask")
        names = [
            "a/model.obj",
            "b/model.obj",
            "c/Model.obj",
            "notes.obj",
            "manifest.json.obj",
            "...obj",
            "é" * 120 + ".obj",
        ]
        manifest = render([self.write(x, WEDGE) for x in names[1:]] + names[:1] * 2, passes="mask")
        folders = [entry["folder"] for entry in manifest["models"]]
        self.assertEqual((len({name.lower() for name in folders}), folders[-1]), (7, "model"))
        self.assertEqual(os.listdir("out/notes"), ["mine.txt"])
        self.assertEqual(render("b/model.obj", passes="mask")["models"][0]["folder"], folders[0])

    def test_it_does_only_what_is_missing_or_outdated(self):
        unpainted = self.write("bare/bare.obj", f"mtllib late.mtl\nusemtl red\n{WEDGE}")
        models = [*self.write_models(3), self.write_painted("map_Kd late.tga"), unpainted]
        render(models)
        before = write_times("out/m0")
        self.write("m1.obj", TRIANGLE)
        self.write("out/m1/caption.txt", "mine")
        os.remove("out/m2/depth/0001.npy")
        self.write("late.tga", quarters())
        self.write("bare/late.mtl", "newmtl red\nKd 1 0 0\n")
        calls = []
        render(models, progress=lambda done, total, entry: calls.append((done, total)))
        self.assertEqual((calls, write_times("out/m0")), ([(2, 5), (3, 5), (4, 5), (5, 5)], before))
        os.remove("out/m1/caption.txt")
        render(models, "fresh")
        self.assertEqual(contents("out"), contents("fresh"))

    def test_other_settings_and_other_folders_are_spared(self):
        model = self.write("a.obj", WEDGE)
        self.assert_refused("past the GPU's limit", render, model, size=10**6)
        render(model)
        self.assert_refused("other settings: size [48, 48];", render, model, size=32)
        self.assert_refused("no models", render, [])
        self.write("site/manifest.json", '{"name": "mine"}')
        self.assert_refused("not plinth's", render, model, "site")
        self.assertEqual(os.listdir("site"), ["manifest.json"])

    def test_a_second_run_at_once_is_refused(self):
        def run_again(*_):
            self.assert_refused("another run", render, "m0.obj")

        self.assertEqual(statuses(render(self.write_models(3), progress=run_again)), ["rendered"] * 3)

    def test_bad_options_are_refused_before_any_work(self):
        for words, options in (
            ("views must be", {"views": 0}),
            ("places its own cameras", {"eye": (1, 1, 1)}),
            ("one of lit", {"shading": "toon"}),
            ("one of default", {"load": {"up": "w"}}),
            ("names, numbers and paths", {"load": {"progress": print}}),
            ("elevations must be", {"elevations": (60, 0)}),
            ("timeout must be", {"timeout": "soon"}),
        ):
            self.assert_refused(words, render, "a.obj", **options)
        self.assertEqual(os.listdir(), [])

    def test_what_is_no_fault_of_a_model_stops_it(self):
        models = self.write_models(3)
        self.assert_refused("gone.hdr", render, models, "a", environment="gone.hdr")
        self.assert_refused("there is no device", render, models, "b", device="?")
        self.assert_refused("m0.obj", render, models, "m0.obj")
        with mock.patch.dict(os.environ, __EGL_VENDOR_LIBRARY_FILENAMES="none"):
            self.assert_refused("no EGL driver", render, models)
        self.assertEqual(statuses(read_json("out/manifest.json")), ["pending"] * 3)
        self.assertEqual(workers_of(os.getpid()), [])


class Accidents(DataSetTest):
    @contextlib.contextmanager
    def striking(self, signal_number, times):
        """Signals a worker whenever one is within the first model."""

        def strike():
            seen = set()
            for _ in range(times):
                seen |= wait_for(lambda: set(Path("out/.plinth-partial").glob("*/mask")) - seen)
                os.kill(workers_of(os.getpid())[0], signal_number)

        thread = threading.Thread(target=strike)
        thread.start()
        yield
        thread.join()

    def test_a_worker_that_dies_once_costs_nothing(self):
        with self.striking(signal.SIGKILL, 1):
            self.assertEqual(statuses(render(self.write_models(2), workers=1, views=150)), ["rendered"] * 2)

    def test_a_model_that_keeps_killing_its_worker_fails_alone(self):
        with self.striking(signal.SIGKILL, 2):
            manifest = render(self.write_models(2), workers=1, views=150)
        self.assertEqual(statuses(manifest), ["failed", "rendered"])
        self.assertIn("signal 9", manifest["models"][0]["error"]["cause"])

    def test_a_model_that_hangs_fails_alone(self):
        with self.striking(signal.SIGSTOP, 1):
            manifest = render(self.write_models(2), workers=1, views=150, timeout=8)
        self.assertEqual(statuses(manifest), ["failed", "rendered"])
        self.assertIn("took over 8 seconds", manifest["models"][0]["error"]["cause"])

    def test_a_worker_whose_parent_stops_listening_ends_quietly(self):
        settings = render(self.write_models(1))["settings"]
        job = {"out": "out", "settings": settings, "device": None}
        command = [sys.executable, "-c", "from plinth.datasets.worker import serve; serve()"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as worker:
            worker.stdout.close()
            worker.stdin.write(json.dumps(job).encode() + b"\n")
            worker.stdin.flush()
            self.assertNotIn(b"Traceback", worker.stderr.read())
            self.assertEqual(worker.wait(TIMEOUT), 0)

    def test_the_command_resumes_after_a_kill(self):
        arguments = [*self.write_models(12), "--views=30", "--size=48", "--workers=2", "-o"]
        subprocess.run([*COMMAND, *arguments, "whole"], check=True, capture_output=True, timeout=TIMEOUT)
        signal.signal(signal.SIGINT, signal.default_int_handler)  # background jobs ignore it
        for signal_number, status in ((signal.SIGKILL, -9), (signal.SIGINT, 130)):
            out = signal_number.name
            with subprocess.Popen([*COMMAND, *arguments, out], stderr=subprocess.DEVNULL) as process:
                first = wait_for(lambda: next(Path(out).glob("m*/model.json"), None)).parent
                workers = workers_of(process.pid)
                process.send_signal(signal_number)
            self.assertEqual((process.returncode, len(workers)), (status, 2))
            wait_for(lambda: all(map(has_ended, workers)))
            self.assertIn("pending", statuses(read_json(f"{out}/manifest.json")))
            before = write_times(first)
            resumed = subprocess.run(
                [*COMMAND, *arguments, out], check=True, capture_output=True, text=True, timeout=TIMEOUT
            )
            self.assertIn("from before", resumed.stderr)
            self.assertEqual(write_times(first), before)
            self.assertEqual(contents(out), contents("whole"))


class Command(DataSetTest):
    def run_command(self, *arguments):
        return subprocess.run([*COMMAND, *arguments], capture_output=True, text=True, timeout=TIMEOUT)

    def test_a_list_as_people_save_it(self):
        self.write("my model.obj", WEDGE)
        self.write("list.txt", f'\ufeff"my model.obj"\r\n\r\n  {self.write_models(1)[0]} \r\ngone\x1b[2J.obj')
        result = self.run_command(
            "--list=list.txt",
            "-o",
            "out",
            "--views=1",
            "--size=16x8",
            "--passes=depth",
            "--memory-limit=1.5G",
            "--pixel-limit=none",
        )
        self.assertEqual(
            (result.returncode, result.stdout), (1, "2 of 3 models rendered, 1 failed; see out/manifest.json\n")
        )
        limits = {"memory_limit": 3 << 29, "pixel_limit": 2**64 - 1}
        self.assertEqual(read_json("out/manifest.json")["settings"]["load"], limits)
        self.assertNotIn("\x1b", result.stderr)
        self.assertEqual(np.load("out/my model/depth/0000.npy").shape, (8, 16))

    def test_names_in_a_locale_that_lacks_their_letters(self):
        self.write("list.txt", self.write("é.obj", WEDGE))
        with mock.patch.dict(os.environ, LC_ALL="C", PYTHONUTF8="0", PYTHONCOERCECLOCALE="0"):
            self.assertEqual(self.run_command("--list=list.txt", "-o", "out", "--views=1", "--size=16").returncode, 0)
        self.assertTrue(Path("out/é/transforms.json").exists())

    def test_bad_usage(self):
        self.write("wide.txt", "a.obj".encode("utf-16"))
        for words, arguments in (
            ("name some models", []),
            ("one of lit", ["a.obj", "--shading=x"]),
            ("UTF-8", ["--list=wide.txt"]),
        ):
            result = self.run_command(*arguments, "-o", "out")
            self.assertEqual(result.returncode, 2)
            self.assertIn(words, result.stderr)


@needs("distributed")
class Cluster(DataSetTest):
    def test_a_worker_that_is_killed_partway(self):
        import distributed

        models = [self.write("bad.obj", "f 1 2 3\n"), *self.write_models(10)]
        options = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
        with distributed.LocalCluster(**options, silence_logs=100) as cluster, distributed.Client(cluster) as client:
            victim, orphans = min(client.run(os.getpid).values()), []

            def kill_one(done, total, entry):
                if done >= 3 and not orphans:
                    orphans.extend(wait_for(lambda: workers_of(victim)))
                    os.kill(victim, signal.SIGKILL)

            manifest = render(models, views=30, cluster=cluster.scheduler_address, progress=kill_one)
            client.wait_for_workers(2)  # its nanny starts another
            survivors = client.run(os.getpid).values()
            self.assertNotIn(victim, survivors)
            self.assertEqual([child for worker in survivors for child in workers_of(worker)], [])
            self.assertTrue(orphans and all(map(has_ended, orphans)))
            self.assertEqual(statuses(render(models[1], "other", cluster=client)), ["rendered"])
        self.assertEqual(manifest, render(models, "local", views=30))
        self.assertEqual(statuses(manifest), ["failed"] + ["rendered"] * 10)
        self.assertEqual(contents("out"), contents("local"))

    def test_what_is_no_cluster(self):
        self.assert_refused("can't reach", render, self.write_models(1), cluster=3)

"""Runs the examples of docs/python.md, and of the README, in their order."""

import contextlib
import importlib.util
import io
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from support import MODELS, ROOT, SAMPLE, TIMEOUT, Test

OPTIONAL = ("trimesh", "open3d", "distributed")


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)


class Manual(Test):
    def setUp(self):
        super().setUp()
        shutil.copytree(SAMPLE.parent, ".", dirs_exist_ok=True)
        shutil.copytree(SAMPLE.parent, "models")
        shutil.copy(SAMPLE, "bird.obj")
        shutil.copy(MODELS / "rig.fbx", "flag.fbx")
        shutil.copy(MODELS / "paint.png", ".")
        self.write("models.txt", "bird.obj\nflag.fbx\n")

    def test_the_python(self):
        """An example that names an optional package runs where that is installed."""
        blocks, names = examples("README.md", "python") + examples("docs/python.md", "python"), {}
        self.assertGreater(len(blocks), 8)
        for block in blocks:
            if all(importlib.util.find_spec(module) for module in OPTIONAL if module in block):
                with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
                    self.run_example(block, names)
        self.assertTrue(Path("views/plinth/transforms.json").exists())

    def run_example(self, block, names):
        if "tcp://scheduler:8786" not in block:
            return exec(block, names)
        import distributed

        with distributed.LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
            exec(block.replace("tcp://scheduler:8786", cluster.scheduler_address), names)

    def test_the_command(self):
        (line,) = (x for block in examples("docs/python.md", "sh") for x in block.splitlines() if "plinth-dataset" in x)
        command = [sys.executable, "-m", "plinth", *shlex.split(line, comments=True)[1:]]
        self.assertIn(
            "2 of 2 models rendered", subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT).stdout
        )

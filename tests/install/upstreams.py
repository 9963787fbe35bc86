"""Local git repositories that stand in for those of stb, expat and meshoptimizer, and a way to configure plinth
that finds nothing installed. $BUILD has stb's headers, and `make sources` unpacks the other two."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SOURCES = ROOT / ".cache/sources"
STB = Path(os.environ["BUILD"], "private/stb").resolve()
CMAKE = os.environ.get("CMAKE", "cmake")


def run(*command, check=True, **options):
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False, **options)
    if check and done.returncode != 0:
        raise AssertionError(f"{' '.join(map(str, command))}\n{done.stdout}")
    return done


def make_repository(folder, source, part, tag):
    """Returns the hash of the tagged commit. A later one is empty, so that fetching the wrong one fails."""
    shutil.copytree(source / part, folder / part)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email="]
    for words in f"init; add .; commit -m Source; tag {tag}; rm -r .; commit -m Later".split("; "):
        run(*git, *words.split())
    return run(*git, "rev-parse", tag).stdout.strip()


@unittest.skipUnless((SOURCES / "expat").exists(), "`make sources` has not unpacked expat and meshoptimizer")
class UpstreamTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.server = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.stb_commit = make_repository(cls.server / "nothings/stb.git", STB, ".", "stb")
        make_repository(cls.server / "libexpat/libexpat.git", SOURCES / "expat", "expat/lib", "R_2_9_0")
        make_repository(cls.server / "zeux/meshoptimizer.git", SOURCES / "meshoptimizer", "src", "v1.0.1")

    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.build, self.system = self.scratch / "build", self.scratch / "system"
        # git may open files alone, so no test can reach the network by mistake.
        self.environment = {**os.environ, "GIT_ALLOW_PROTOCOL": "file", "GIT_CONFIG_COUNT": "1"}
        self.redirect_to(self.server.as_uri())

    def redirect_to(self, address):
        self.environment |= {"GIT_CONFIG_KEY_0": f"url.{address}.insteadOf", "GIT_CONFIG_VALUE_0": "https://github.com"}

    def configure(self, *flags, source=ROOT, succeeds=True):
        """What CMake printed, with its wrapped lines joined. Only what a test puts in `system` is installed."""
        bare = [f"-DCMAKE_FIND_ROOT_PATH_MODE_{kind}=ONLY" for kind in ("INCLUDE", "LIBRARY", "PACKAGE")]
        bare += [f"-DCMAKE_FIND_ROOT_PATH={self.system}", f"-DPLINTH_STB_REVISION={self.stb_commit}"]
        done = run(CMAKE, "-S", source, "-B", self.build, *bare, *flags, check=succeeds, env=self.environment)
        self.assertEqual(done.returncode == 0, succeeds, done.stdout)
        return done.stdout.replace("\n  ", " ")

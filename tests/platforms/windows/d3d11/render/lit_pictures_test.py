"""Has the Direct3D renderer draw many pictures, and holds each against that of `plinth render`.

usage: lit_pictures_test.py COMMAND...
"""

import json
import os
import subprocess
import sys
import unittest
from pathlib import Path
from typing import NamedTuple

PLATFORMS = Path(__file__).resolve().parents[3]
sys.path.insert(0, str(PLATFORMS))
import same_picture  # noqa: E402
import models  # noqa: E402

COMMAND = sys.argv[1:]
VIEW = {**json.loads((PLATFORMS / "sample_view.json").read_text()), "size": [400, 300]}
SAMPLE = PLATFORMS.parents[1] / VIEW["model"]
# In the order of plinth/view.h.
SHADINGS = ("lit", "phong", "unlit", "normals", "uv", "wireframe")
SCENE_LIGHTS, COLOR_BACKGROUND, ENVIRONMENT_BACKGROUND = 1, 1, 3


class Picture(NamedTuple):
    model: Path | str
    shading: str = "lit"
    seconds: float | None = None
    has_scene_lights: bool = False
    environment: str | None = None

    def arguments(self, output):
        numbers = (*VIEW["size"], *VIEW["eye"], *VIEW["target"], VIEW["fov"], SHADINGS.index(self.shading),
                   SCENE_LIGHTS if self.has_scene_lights else 0,
                   ENVIRONMENT_BACKGROUND if self.environment else COLOR_BACKGROUND,
                   *bytes.fromhex(VIEW["background"][1:]), -1 if self.seconds is None else self.seconds)
        return [self.model, output, self.environment or "-", ",".join(map(str, numbers))]

    def view(self):
        options = ["--lights=scene"] if self.has_scene_lights else []
        options += [] if self.seconds is None else [f"--time={self.seconds}"]
        options += [f"--environment={self.environment}"] if self.environment else []
        return {**VIEW, "model": str(Path(self.model).resolve()), "options": options,
                "background": "environment" if self.environment else VIEW["background"]}


# One renderer draws them all in this order, so each also checks that the last left nothing stale.
PICTURES = {
    **{shading: Picture(SAMPLE, shading) for shading in SHADINGS},
    "extensions": Picture("extensions.gltf"),
    "environment": Picture("extensions.gltf", environment="sky.hdr"),
    "moving": Picture("moving.gltf", seconds=0.6, has_scene_lights=True),
    "moving_later": Picture("moving.gltf", "wireframe", seconds=0.9),
    "dots": Picture("dots.obj"),
    "blocks": Picture("blocks.obj"),
}


def draw(arguments, overrides=""):
    """`overrides` tells Wine where to take a DLL from."""
    variables = {**os.environ, "WINEDLLOVERRIDES": f"{os.environ['WINEDLLOVERRIDES']};{overrides}"}
    return subprocess.run(COMMAND + arguments, env=variables, capture_output=True, text=True, timeout=600,
                          check=False)


class LitPictures(unittest.TestCase):
    def test_each_is_as_opengl_draws_it(self):
        models.write_all()
        drawn = draw([word for name, picture in PICTURES.items() for word in picture.arguments(f"{name}.rgba")])
        self.assertEqual(drawn.returncode, 0, drawn.stderr)
        for name, picture in PICTURES.items():
            with self.subTest(name):
                subprocess.run(["convert", "-size", "{}x{}".format(*VIEW["size"]), "-depth", "8",
                                f"rgba:{name}.rgba", f"png32:{name}.png"], check=True)
                Path(f"{name}.json").write_text(json.dumps(picture.view()))
                self.assertEqual(same_picture.main(f"{name}.png", picture.shading, f"{name}.json"), 0)

    def test_a_missing_or_weak_compiler_is_an_error_that_says_what_to_do(self):
        for overrides, words in ("d3dcompiler_47=", "no shader compiler"), ("d3dcompiler_47=b", "too weak"):
            with self.subTest(words):
                drawn = draw(Picture(SAMPLE).arguments("unused.rgba"), overrides)
                self.assertEqual(drawn.returncode, 1)
                self.assertRegex(drawn.stderr, f"{words}.*d3dcompiler_47.dll beside the program")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])

"""Every shader is valid GLSL 3.30 by the reference compiler. Mesa accepts more than that."""

import ast
import os
import re
import subprocess
import unittest
from pathlib import Path

from program import ProgramTest

ROOT = Path(__file__).resolve().parents[2]
VERSION = "#version 330 core\n"
SHADER_IN_C = re.compile(r'char (vertex|fragment)_shader\[\] =((?:\s*"(?:[^"\\]|\\.)*")+);')


def complaints(*files):
    command = ["glslangValidator", "-l", *files]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    return result.stdout if result.returncode != 0 else ""


class Shaders(ProgramTest):
    def setUp(self):
        super().setUp()
        subprocess.run([os.environ["SHADER_VARIANTS"]], check=True)

    def test_every_variant_of_the_renderers(self):
        vertex_shaders = list(Path().glob("*.vert"))
        self.assertGreater(len(vertex_shaders), 80)
        for shader in vertex_shaders:
            self.assertEqual(complaints(shader, shader.with_suffix(".frag")), "")

    def test_those_of_the_viewer_and_the_examples(self):
        sources = [*ROOT.glob("app/**/*.c"), *ROOT.glob("examples/*.c")]
        with_shaders = [path for path in sources if VERSION.strip() in path.read_text()]
        with_shaders.remove(ROOT / "app/renderer/sources.c")
        self.assertGreater(len(with_shaders), 3)
        for path in with_shaders:
            texts = {stage[:4]: ast.literal_eval(f"({text})")
                     for stage, text in SHADER_IN_C.findall(path.read_text())}
            starts = {"vert": VERSION + Path("pose.glsl").read_text(), "frag": VERSION}
            for stage, start in starts.items():
                self.write(f"own.{stage}", ("" if VERSION in texts[stage] else start) + texts[stage])
            self.assertEqual(complaints("own.vert", "own.frag"), "", path)

    def test_the_compiler_is_strict(self):
        shader = self.write("a.frag", VERSION + "#define A \\\n 1\nvoid main() {}\n")
        self.assertIn("line continuation", complaints(shader))


if __name__ == "__main__":
    unittest.main()

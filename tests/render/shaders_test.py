"""The generated shaders are current, and valid in every language. Mesa accepts more than that."""

import ast
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
GENERATED = ROOT / "shaders/generated"
VERSION = "#version 330 core\n"
SHADER_IN_C = re.compile(r'char (vertex|fragment)_shader\[\] =((?:\s*"(?:[^"\\]|\\.)*")+);')
VALIDATORS = {
    "glsl": ["glslangValidator", "-l"],
    "essl": ["glslangValidator", "-l"],
    "hlsl": ["glslangValidator", "-D", "-V", "--auto-map-bindings", "-e", "main", "-o", os.devnull],
    "wgsl": ["node", HERE / "validate_wgsl.mjs"],
}


def complaints(language, **texts):
    """Of shaders by their stages, "vert" or "frag"."""
    with tempfile.TemporaryDirectory() as folder:
        for stage, text in texts.items():
            Path(folder, f"a.{stage}").write_text(text)
        files = sorted(Path(folder).iterdir())
        for group in [files] if "-l" in VALIDATORS[language] else [[file] for file in files]:
            result = subprocess.run([*VALIDATORS[language], *group], capture_output=True, text=True, check=False)
            if result.returncode != 0:
                return result.stdout + result.stderr
    return ""


def variants(path):
    """The file as it stands, and then what the library makes of it."""
    made = subprocess.check_output([os.environ["SHADER_VARIANTS"], path], text=True)
    return [path.read_text(), *made.split("\f")[:-1]]


class Shaders(unittest.TestCase):
    def test_they_are_current(self):
        subprocess.run(["node", ROOT / "shaders/generate.mjs", "--check"], check=True)

    def test_every_variant_is_valid(self):
        for language in VALIDATORS:
            for name in ("surface", "screen"):
                pairs = list(zip(*(variants(GENERATED / language / f"{name}.{stage}") for stage in ("vert", "frag"))))
                self.assertGreater(len({frag for _, frag in pairs}), 3)
                for vert, frag in pairs:
                    self.assertEqual(complaints(language, vert=vert, frag=frag), "", f"{language}/{name}")

    def test_those_of_the_viewer_and_the_examples(self):
        examples = [path for path in ROOT.glob("examples/*.c") if VERSION.strip() in path.read_text()]
        self.assertGreater(len(examples), 2)
        starts = {"vert": VERSION + (GENERATED / "opengl/pose.glsl").read_text(), "frag": VERSION}
        for path in examples:
            texts = {stage[:4]: ast.literal_eval(f"({text})") for stage, text in SHADER_IN_C.findall(path.read_text())}
            whole = {stage: ("" if VERSION in texts[stage] else top) + texts[stage] for stage, top in starts.items()}
            self.assertEqual(complaints("glsl", **whole), "", path)
        overlay = {path.suffix[1:]: path.read_text() for path in ROOT.glob("shaders/viewer/*")}
        self.assertEqual((len(overlay), complaints("glsl", **overlay)), (2, ""))

    def test_the_validators_are_strict(self):
        self.assertIn("line continuation", complaints("glsl", frag=VERSION + "#define A \\\n 1\nvoid main() {}\n"))
        for language in VALIDATORS:
            text = variants(GENERATED / language / "surface.frag")[2]
            broken = text.replace("map_3_sampler", "x").replace("map_3", "y", 1)
            self.assertNotEqual(complaints(language, frag=broken), "")


if __name__ == "__main__":
    unittest.main()

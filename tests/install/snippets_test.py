"""Compiles every C snippet of the docs with $CC: MinGW takes those for Direct3D, and others the rest."""

import os
import re
import subprocess
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CC = os.environ["CC"]
IS_WINDOWS = "mingw" in CC

# What the text around a snippet takes for granted.
GIVEN = """
#include <math.h>
#include <stdio.h>
#include <plinth/gl.h>
extern const plinth_scene *scene;
extern const plinth_part *part;
extern plinth_error error;
extern plinth_pose *pose;
extern float seconds, pixel_size;
#ifdef _WIN32
#include <d3d11.h>
#include <plinth/d3d11.h>
extern ID3D11Device *device;
extern ID3D11DeviceContext *context;
extern const void *vertex_shader_code;
extern size_t code_size;
#else
extern const plinth_gl_model *model;
extern unsigned yours;
void glUseProgram(unsigned program);
#endif
"""


def as_program(snippet):
    if re.search(r"^int main\(", snippet, re.MULTILINE):
        return snippet
    includes = "".join(re.findall(r"^#include.*\n", snippet, re.MULTILINE))
    return f"{includes}{GIVEN}int main(void) {{\n{snippet}\nreturn 0;\n}}\n"


class Snippets(unittest.TestCase):
    def test_each_compiles(self):
        count = 0
        for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
            for snippet in re.findall(r"^```c\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL):
                if ("d3d11" in snippet) == IS_WINDOWS:
                    flags = ["-std=c11", "-Wall", "-Wextra", "-Wno-unused", "-Werror", "-fsyntax-only"]
                    done = subprocess.run([CC, *flags, f"-I{ROOT}/include", "-xc", "-"], check=False,
                                          input=as_program(snippet), capture_output=True, text=True)
                    self.assertEqual(done.returncode, 0, f"{page.name}:\n{snippet}\n{done.stderr}")
                    count += 1
        self.assertGreater(count, 0)


if __name__ == "__main__":
    unittest.main()

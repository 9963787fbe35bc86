"""Builds plinth with nothing installed and everything fetched, in each way that a user can, and reads every format."""

import os
import re
import unittest

from upstreams import CMAKE, ROOT, SOURCES, STB, UpstreamTest, run

EVERY_FORMAT = ROOT / "tests/platforms/every_format.c"
QUICK = "-DCMAKE_BUILD_TYPE=Debug", "-DCMAKE_C_FLAGS_DEBUG="


class Bare(UpstreamTest):
    def compile(self, *words):
        run(CMAKE, "--build", self.build, "--parallel", str(os.cpu_count()), *words)

    def assert_reads_every_format(self, program, *features, **options):
        run(program, ROOT, *features, **options)

    def cc(self, *words):
        run("cc", EVERY_FORMAT, *words, "-o", self.scratch / "program")
        return self.scratch / "program"

    def test_installed_libraries_link_and_show_nothing_of_the_others(self):
        self.configure(*QUICK, "-DBUILD_SHARED_LIBS=ON", "-DPLINTH_WERROR=ON")
        self.compile()
        prefix = self.scratch / "prefix"
        run(CMAKE, "--install", self.build, "--prefix", prefix)
        run(ROOT / "tests/install/check_names.sh", prefix)
        self.assertEqual([path for path in prefix.rglob("*") if re.search("expat|meshopt|stb", path.name)], [])
        run(prefix / "bin/plinth", "convert", "--optimize", "--simplify", "0.5", ROOT / "samples/plinth/plinth.obj",
            "--textures", "jpeg", "--max-texture-size", "64", "-o", self.scratch / "sample.glb")

        folder = next(prefix.rglob("pkgconfig"))
        environment = {**os.environ, "PKG_CONFIG_LIBDIR": str(folder), "LD_LIBRARY_PATH": str(folder.parent)}
        for linking, library in ([], "-lplinth"), (["--static"], "-l:libplinth.a"):
            flags = run("pkg-config", "--cflags", "--libs", *linking, "plinth", env=environment).stdout
            program = self.cc(*flags.replace("-lplinth", library).split())
            self.assert_reads_every_format(program, "xml", env=environment)

    def test_a_parent_in_c_alone_can_link_its_own_copies_too(self):
        flags = f"-DPLINTH_FOLDER={ROOT}", f"-DPROGRAM_SOURCE={EVERY_FORMAT}", "-DPLINTH_INSTALL=ON"
        self.configure(*QUICK, *flags, source=ROOT / "tests/install/consumer")
        self.compile()
        self.assert_reads_every_format(self.build / "program", "xml")

        library = self.build / "plinth/libplinth.a"
        names = run("nm", "--extern-only", "--defined-only", "--demangle", "-j", library).stdout.splitlines()
        self.assertIn("pl_own_XML_Parse", names)
        self.assertIn("pl_own_meshopt_simplify", names)
        self.assertEqual([name for name in names if not re.search(r"\b(pl|plinth)_|^$|:$|^DW\.ref|^std::", name)], [])

        # The static library's package must name the C++ runtime, which this project's linker doesn't add.
        run(CMAKE, "--install", self.build, "--prefix", self.system / "usr")
        self.build = self.scratch / "user"
        self.configure(f"-DPROGRAM_SOURCE={EVERY_FORMAT}", source=ROOT / "tests/install/consumer")
        self.compile()
        self.assert_reads_every_format(self.build / "program", "xml")

    def test_the_amalgamation_links_beside_another_stb_image(self):
        self.configure("-DPLINTH_WITH_EXPAT=OFF", "-DPLINTH_WITH_MESHOPTIMIZER=OFF")
        self.compile("--target", "amalgamation")
        folder = (self.build / "amalgamation").rename(self.scratch / "plinth")
        text = (folder / "plinth.c").read_text()
        self.assertEqual(text.count("public domain image loader"), 1)
        self.assertIn("Copyright (c) 2017 Sean Barrett", text)

        run("cc", "-c", folder / "plinth.c", "-o", folder / "plinth.o")
        names = run("nm", "--extern-only", "--defined-only", "-j", folder / "plinth.o").stdout.split()
        self.assertEqual([name for name in names if not name.startswith(("pl_", "plinth_"))], [])
        own_stb = self.scratch / "own_stb.c"
        own_stb.write_text(f'#define STB_IMAGE_IMPLEMENTATION\n#include "{STB}/stb_image.h"\n')
        self.assert_reads_every_format(self.cc(f"-I{self.scratch}", own_stb, folder / "plinth.o", "-lm", "-pthread"))


if __name__ == "__main__":
    assert SOURCES.exists(), "run `make sources`"
    unittest.main()

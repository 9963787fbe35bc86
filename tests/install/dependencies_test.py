"""Configuring finds or fetches each library, or goes without it, and says which."""

import os
import re
import shutil
import socket
import unittest

from upstreams import STB, UpstreamTest, run

CC = os.environ["CC"]


class Dependencies(UpstreamTest):
    def install(self, name, text):
        path = self.system / "usr" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def install_zstd(self, major, minor, function="ZSTD_decompress"):
        numbers = zip(("MAJOR", "MINOR", "RELEASE"), (major, minor, 0))
        macros = "".join(f"#define ZSTD_VERSION_{name} {number}\n" for name, number in numbers)
        self.install("include/zstd.h", f"{macros}int ZSTD_decompress(int, int, int, int);\n")
        source = self.install("lib/zstd.c", f"int {function}(void) {{ return 0; }}\n")
        run(CC, "-shared", source, "-o", source.with_name("libzstd.so"))

    def test_what_is_lacking_is_fetched_once_or_named(self):
        printed = self.configure()
        for library in "stb_image", "expat", "meshoptimizer":
            self.assertRegex(printed, rf"in +{library} [\d.]+ \(fetched\)")
        self.assertRegex(printed, "out +libwebp, for WebP: not found; install libwebp-dev")
        self.assertRegex(printed, "out +libplinth-gl, .*install libgl-dev")
        self.assertRegex(printed, "out +libplinth-render and plinth render, .*it needs libplinth-gl")
        self.redirect_to("file:///nowhere")
        again = self.configure()
        self.assertEqual(again.count("(fetched)"), 3)
        self.assertNotIn("Fetching", again)

    def test_another_repository_and_revision_can_be_named(self):
        self.redirect_to("file:///nowhere")
        repository = f"-DPLINTH_STB_REPOSITORY={self.server}/nothings/stb.git"
        printed = self.configure(repository, f"-DPLINTH_STB_REVISION={self.stb_commit[:9]}")
        self.assertRegex(printed, r"in +stb_image [\d.]+ \(fetched\)")
        printed = self.configure(repository, "-DPLINTH_STB_REVISION=HEAD", succeeds=False)
        self.assertRegex(printed, r"plinth needs stb_image: there is no \S+/stb_image_write.h")

    def test_offline_the_optional_ones_are_left_out(self):
        self.redirect_to("file:///nowhere")
        printed = self.configure(f"-DFETCHCONTENT_SOURCE_DIR_STB={STB}")
        self.assertIn(f"(from {STB})", printed)
        self.assertRegex(printed, "out +expat, for Collada and 3MF: .*can't be fetched.*install libexpat1-dev")
        self.assertRegex(printed, "out +meshoptimizer, .*can't be fetched.*install libmeshoptimizer-dev")
        self.assertIn("PLINTH_WITH_EXPAT is on, but", self.configure("-DPLINTH_WITH_EXPAT=ON", succeeds=False))
        self.redirect_to(self.server.as_uri())
        self.assertEqual(self.configure().count("(fetched)"), 2)

    def test_a_server_that_never_answers_is_asked_once(self):
        with socket.create_server(("127.0.0.1", 0)) as silent:
            self.redirect_to(f"http://127.0.0.1:{silent.getsockname()[1]}")
            self.environment |= {"GIT_ALLOW_PROTOCOL": "http", "no_proxy": "127.0.0.1"}
            printed = self.configure(f"-DFETCHCONTENT_SOURCE_DIR_STB={STB}")
        self.assertEqual(printed.count("Fetching"), 1)
        self.assertEqual(printed.count("the server didn't answer"), 2)

    def test_without_stb_the_error_says_what_to_do(self):
        printed = self.configure("-DFETCHCONTENT_FULLY_DISCONNECTED=ON", succeeds=False)
        self.assertNotIn("Fetching", printed)
        self.assertRegex(printed, "(?s)plinth needs stb_image.*install libstb-dev.*-DFETCHCONTENT_SOURCE_DIR_STB=")
        shutil.copytree(STB, self.build / "_deps/stb-src")
        self.assertRegex(self.configure(), "out +expat, .*FETCHCONTENT_FULLY_DISCONNECTED is on")

    def test_what_is_turned_off_is_not_fetched(self):
        printed = self.configure("-DPLINTH_WITH_EXPAT=OFF", "-DPLINTH_WITH_MESHOPTIMIZER=OFF")
        self.assertEqual(printed.count("Fetching"), 1)
        self.assertRegex(printed, "out +expat, .*PLINTH_WITH_EXPAT is off")

    def test_without_git_an_archive_is_fetched(self):
        archives = self.scratch / "stb/archive"
        archives.mkdir(parents=True)
        shutil.make_archive(archives / self.stb_commit, "gztar", STB.parent, STB.name)
        addresses = (f"-DPLINTH_{name.upper()}_REPOSITORY={self.scratch.as_uri()}/{name}.git"
                     for name in ("stb", "expat", "meshoptimizer"))
        printed = self.configure("-DCMAKE_DISABLE_FIND_PACKAGE_Git=ON", *addresses)
        self.assertRegex(printed, r"in +stb_image [\d.]+ \(fetched\)")
        self.assertRegex(printed, "out +expat, .*can't be fetched")

    def test_without_cxx_there_is_no_meshoptimizer(self):
        compiler = self.install("bin/cc", f'#!/bin/sh\ncase "$*" in *c++*) exit 1 ;; esac\nexec {CC} "$@"\n')
        compiler.chmod(0o755)
        printed = self.configure(f"-DCMAKE_C_COMPILER={compiler}")
        self.assertRegex(printed, r"out +meshoptimizer, .*no C\+\+ compiler")
        self.assertEqual(printed.count("Fetching"), 2)

    def test_installed_libraries_are_checked_at_each_configure(self):
        for header in STB.iterdir():
            self.install(f"include/stb/{header.name}", re.sub(r"- v2\.\d+", "- v2.19", header.read_text()))
        self.install_zstd(1, 3)
        printed = self.configure()
        self.assertRegex(printed, r"in +stb_image [\d.]+ \(fetched\)")
        self.assertRegex(printed, "out +libzstd.*version 1.3.0 is older than 1.4; install libzstd-dev")

        self.install_zstd(1, 5, function="another")
        self.assertRegex(self.configure(), "out +libzstd.*doesn't link")

        shutil.copytree(STB, self.system / "usr/include/stb", dirs_exist_ok=True)
        self.install_zstd(1, 5)
        printed = self.configure()
        self.assertRegex(printed, r"in +stb_image [\d.]+ \(installed\)")
        self.assertRegex(printed, "in +libzstd 1.5.0")

        shutil.rmtree(self.system)
        self.assertRegex(self.configure(), "out +libzstd.*not found")

    def install_archive(self, name, **sources):
        objects = [self.scratch / f"{stem}.o" for stem in sources]
        for path, text in zip(objects, sources.values()):
            run(CC, "-c", "-x", "c", "-", "-o", path, input=text)
        run("ar", "rcs", self.install(f"lib/lib{name}.a", "!<arch>\n"), *objects)

    def test_a_static_libwebp_writes_only_with_its_libsharpyuv(self):
        self.install("include/webp/decode.h", "int WebPDecode(int, int, int);\n")
        self.install("include/webp/encode.h", "int WebPEncode(int, int);\n")
        self.install_archive("webp", decode="int WebPDecode(void) { return 0; }",
                             encode="int SharpYuvInit(void); int WebPEncode(void) { return SharpYuvInit(); }")
        self.assertRegex(self.configure(), "(?s)in +libwebp, .*out +libwebp's encoder, .*libsharpyuv")

        self.install_archive("sharpyuv", sharp="int SharpYuvInit(void) { return 0; }")
        self.assertNotIn("libwebp's encoder", self.configure())
        self.assertIn("-lwebp -lsharpyuv", (self.build / "plinth.pc").read_text())


if __name__ == "__main__":
    unittest.main()

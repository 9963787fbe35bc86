"""Programs built against each released set of headers work with today's library.

$CC compiles. With $BUILD, the library there is installed and the programs are run on it.
"""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
RELEASES = sorted(path.parent for path in HERE.glob("released/*/plinth"))
CC = os.environ["CC"]
# Callers hold these by value, or in arrays.
FROZEN_SIZES = ("plinth_error", "plinth_attribute", "plinth_bounds", "plinth_transform")


def run(*command, **options):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def code_of(header):
    return re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.DOTALL)


def headers_of(release):
    names = ["plinth.h", "d3d11.h"] if "mingw" in CC else ["plinth.h", "gl.h", "assimp.h"]
    return [release / "plinth" / name for name in names]


def numbers_in(code):
    """Expressions for every enum value, numeric macro, and member's offset and size."""
    yield from re.findall(r"^#define (PLINTH_\w+) (?:\d+|UINT64_MAX)\s*$", code, re.MULTILINE)
    for body in re.findall(r"enum \w* ?\{(.*?)\}", code, re.DOTALL):
        yield from re.findall(r"^ +(PLINTH_\w+)", body, re.MULTILINE)
    for name, body in re.findall(r"struct (\w+) \{(.*?)\}", code, re.DOTALL):
        if name in FROZEN_SIZES:
            yield f"sizeof({name})"
        for member in re.findall(r"(\w+)(?:\[[^\]]*\])*[,;]", body):
            if member != "reserved":
                yield from (f"offsetof({name}, {member})", f"sizeof((({name} *)0)->{member})")


def compiled(source, include):
    return run(CC, "-Werror", "-S", "-o-", f"-I{include}", "-xc", "-", input=source)


class Compatibility(unittest.TestCase):
    def test_every_member_and_value_is_where_it_was(self):
        self.assertTrue(RELEASES)
        for header in (header for release in RELEASES for header in headers_of(release)):
            numbers = list(numbers_in(code_of(header)))
            lines = [f"const unsigned long long n{i} = {number};" for i, number in enumerate(numbers)]
            source = "\n".join([f"#include <plinth/{header.name}>", *lines, ""])
            then, now = (compiled(source, folder).splitlines() for folder in (header.parents[1], ROOT / "include"))
            self.assertEqual(then, now, header)
            self.assertTrue(len(numbers) > 50 or header.name == "assimp.h")

    def test_every_function_has_the_type_that_it_had(self):
        for header in (header for release in RELEASES for header in headers_of(release)):
            code = code_of(header)
            functions = re.findall(r"^PLINTH_\w*API [^;]*?(\w+)\([^;]*;", code, re.MULTILINE)
            declared_again = re.findall(r"^(?:PLINTH_\w*API |typedef [\w *]+_fn\()[^;]*;", code, re.MULTILINE)
            uses = [f"void *use_{name} = (void *){name};" for name in functions]
            self.assertTrue(functions)
            compiled("\n".join([f"#include <plinth/{header.name}>", *uses, *declared_again]), ROOT / "include")

    @unittest.skipUnless("BUILD" in os.environ, "there is no library to run on")
    def test_old_programs_run(self):
        with tempfile.TemporaryDirectory() as prefix:
            run(os.environ["CMAKE"], "--install", os.environ["BUILD"], "--prefix", prefix)
            folder = next(Path(prefix).rglob("pkgconfig"))
            environment = {**os.environ, "PKG_CONFIG_PATH": str(folder), "LD_LIBRARY_PATH": str(folder.parent)}
            for source in (source for release in RELEASES for source in release.glob("*.c")):
                library = "plinth-gl" if "plinth/gl.h" in source.read_text() else "plinth"
                flags = run("pkg-config", "--libs", library, env=environment).split()
                run(CC, f"-I{source.parent}", source, "-o", f"{prefix}/program", *flags, "-lm")
                run(f"{prefix}/program", ROOT / "tests/models", env=environment)


if __name__ == "__main__":
    unittest.main()

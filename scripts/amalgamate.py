"""Joins the core library's sources into one plinth.c, beside a copy of plinth.h.

usage: amalgamate.py FOLDER [STB_FOLDER]

STB_FOLDER has stb_image.h, which is folded in with its licence. `make amalgamation` passes the one that
CMake found or fetched.

What a file keeps to itself would clash with the others', so each such name gets the file's number
as a suffix, and its macros end with it. Declarations are told by the layout that clang-format gives.
"""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ROOT / "src"
OTHER_LIBRARIES = ("assimp", "d3d11", "gl", "gpu", "render", "write")
# These are included after a file's own definitions, and build on them.
TEMPLATES = ("text/scan_windows.h", "text/window_numbers.h")

PREAMBLE = """\
/* plinth in one file, made by `make amalgamation`. Compile it as C11 or later, with -O2 or -O3:
 *
 *     cc -O2 program.c plinth.c -lm -pthread
 *     cl /O2 /std:c11 /experimental:c11atomics program.c plinth.c
 *
 * It holds a private copy of stb_image, whose licence follows its code. plinth's own licence is:
 *
{licence}
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
#ifdef _WIN32
#define WIN32_LEAN_AND_MEAN
#define _CRT_SECURE_NO_WARNINGS
#define _CRT_NONSTDC_NO_WARNINGS
#define __USE_MINGW_ANSI_STDIO 1
#endif
/* A fused multiply-add rounds differently, and every processor must give the same bytes. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif
/* Headers come whole, with the functions that only plinth's other libraries call. */
#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic ignored "-Wunused-function"
#endif
/* There, GCC may spill wide vectors to a stack that isn't aligned for them (GCC bug 54412). */
#if defined(__MINGW32__) && !defined(__clang__)
#define PL_NO_VECTORS
#endif

#include "plinth.h"
"""

# As a system header it would get no warnings.
STB_IMAGE = """\
#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wsign-conversion"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-but-set-variable"
#endif
{text}
#if defined(__GNUC__) || defined(__clang__)
#pragma GCC diagnostic pop
#endif
"""

INCLUDE = re.compile(r'^#include (?:"(.+)"|<plinth/plinth\.h>|(<stb_image\.h>)).*\n', re.MULTILINE)
TEXT = r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\#include[^\n]*"""
TOKEN = re.compile(rf"{TEXT}|->|\w+|\S", re.DOTALL)
DECLARATIONS = (
    r"^(?:\w+ )*?(?:static|PL_SPECIALIZED|KERNEL\w*)\b[^=(;{\[]*?(\w+)\s*[=(;\[]",  # function or variable
    r"^typedef [^;{(]*?(\w+)\s*[(;\[]",
    r"^typedef PL_ARRAY\(.*\) (\w+);",
    r"^\} \*?(\w+)\b",  # the end of a typedef, or of a table of an unnamed type
    r"^(?:typedef )?(?:struct|union|enum) (\w+) \{",
)
ENUM = re.compile(r"^(?:typedef )?enum[\w ]*\{(.*?)\}", re.MULTILINE | re.DOTALL)


def private_names(text: str) -> set[str]:
    code = re.sub(TEXT, "", text, flags=re.DOTALL)
    names = {name for form in DECLARATIONS for name in re.findall(form, code, re.MULTILINE)}
    names |= {name for body in ENUM.findall(code) for name in re.findall(r"^ +(\w+)", body, re.MULTILINE)}
    return {name for name in names if not name.lower().startswith(("pl_", "plinth_", "_"))}


def with_suffix(text: str, suffix: str) -> str:
    """Members keep their names, since other files may use them."""
    names, tokens = private_names(text), list(TOKEN.finditer(text))
    words = ["", "", *(token[0] for token in tokens), ""]
    pieces, done = [], 0
    in_struct = [False]
    for i, token in enumerate(tokens):
        earlier, previous, word, following = words[i : i + 4]
        if word == "{":
            in_struct.append(bool({"struct", "union"} & {earlier, previous}))
        elif word == "}" and len(in_struct) > 1:
            in_struct.pop()
        is_pointer_to_function = (earlier, previous, following) == ("(", "*", ")")
        is_declared_member = in_struct[-1] and (following in ";,[" or is_pointer_to_function)
        if word in names and previous not in (".", "->", "#") and not is_declared_member:
            pieces += [text[done : token.end()], suffix]
            done = token.end()
    return "".join(pieces) + text[done:]


class Amalgam:
    def __init__(self, stb_folder: Path) -> None:
        self.stb_folder = stb_folder
        self.parts: list[str] = []
        self.headers: set[str] = set()

    def expand(self, path: Path) -> str:
        """The text with its templates in it. Other headers go into the amalgam before it."""

        def replace(include: re.Match[str]) -> str:
            name = include[1]
            if include[2]:
                return self.stb_image()
            if name in TEMPLATES:
                return self.expand(SOURCE / name)
            if name and name not in self.headers:
                self.headers.add(name)
                self.add(name, self.expand(SOURCE / name))
            return ""

        return INCLUDE.sub(replace, path.read_text(encoding="utf-8"))

    def stb_image(self) -> str:
        """Its whole text, which ends with its licence. base/stb.h makes its functions static."""
        if "stb_image.h" in self.headers:
            sys.exit("amalgamate.py: only base/stb.h may include stb_image.h")
        self.headers.add("stb_image.h")
        text = (self.stb_folder / "stb_image.h").read_text(encoding="utf-8")
        return STB_IMAGE.format(text=text)

    def add(self, name: str, text: str) -> None:
        self.parts.append(f"\n/* {f' {name} ':=^94} */\n\n{text}")

    def add_source(self, path: Path, number: int) -> None:
        text = with_suffix(self.expand(path), f"_{number}")
        macros = sorted(set(re.findall(r"^#define (\w+)", text, re.MULTILINE)))
        self.add(path.relative_to(SOURCE).as_posix(), text + "".join(f"#undef {m}\n" for m in macros))


def main(folder: Path, stb_folder: Path = Path("/usr/include/stb")) -> None:
    amalgam = Amalgam(stb_folder)
    sources = (path for path in SOURCE.rglob("*.c") if path.relative_to(SOURCE).parts[0] not in OTHER_LIBRARIES)
    # The system's headers come last, since Windows' define words such as `near` and `small`.
    for number, path in enumerate(sorted(sources, key=lambda path: (path.parent.name == "system", path))):
        amalgam.add_source(path, number)
    licence = "\n".join(f" * {line}".rstrip() for line in (ROOT / "LICENSE").read_text().splitlines())
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "plinth.c").write_text(PREAMBLE.format(licence=licence) + "".join(amalgam.parts), encoding="utf-8")
    (folder / "plinth.h").write_text((ROOT / "include/plinth/plinth.h").read_text())


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

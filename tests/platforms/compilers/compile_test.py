"""Compiles the amalgamation as MSVC and Apple's clang would, as nearly as Linux can.

usage: compile_test.py AMALGAMATION_FOLDER
"""

import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
AMALGAMATION = Path(sys.argv.pop(1)).resolve() / "plinth.c"
STRICT = ["-std=c11", "-pedantic-errors", "-Wall", "-Wextra", "-Wvla", "-Werror"]
# Each architecture's scans, which a build has only if it has its vector kernels.
KERNELS = {"x86_64": {"pl_avx2_kernels", "pl_avx512_kernels"}, "aarch64": {"pl_neon_kernels"}, "i686": set()}

# What MSVC refuses and clang takes without a word, even when pedantic. A vector is any type that is none of C's own.
NOT_VECTOR = ("builtin", "pointer", "enum", "record", "array", "function", "atomic")
QUERIES = f"""
set output diag
let vector hasType(qualType({", ".join(f"unless(hasCanonicalType({kind}Type()))" for kind in NOT_VECTOR)}))
let own isExpansionInMainFile()
match binaryOperator(own, unless(hasAnyOperatorName("=", ",")), hasEitherOperand(expr(vector)))
match unaryOperator(own, hasAnyOperatorName("-", "~"), vector)
match arraySubscriptExpr(own, hasBase(expr(vector)))
match initListExpr(own, vector)
match cStyleCastExpr(own, vector)
match asmStmt(own)
match callExpr(own, callee(functionDecl(matchesName("::__builtin_|::__atomic_|::__sync_"))))
"""


def run(*command):
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise AssertionError(f"{' '.join(map(str, command))}\n{done.stdout}{done.stderr}"[:6000])
    return done.stdout


def as_msvc(architecture):
    own_headers = Path(run("clang", "-print-resource-dir").strip(), "include")
    folders = [HERE / "msvc/include", own_headers, "/usr/include/wine/wine/msvcrt", "/usr/include/wine/wine/windows"]
    includes = [f"-isystem{folder}" for folder in folders]
    target = [f"--target={architecture}-pc-windows-msvc", *(["-msse2"] if architecture == "i686" else [])]
    # __forceinline and __declspec are MSVC's own words.
    return [*target, "-nostdinc", "-D_UCRT", "-Wno-language-extension-token", *includes]


def gnu_code(source, flags):
    """The places that match, but for those that a system header's macro expands to."""
    with tempfile.NamedTemporaryFile("w") as script:
        script.write(QUERIES)
        script.flush()
        output = run("clang-query", "-f", script.name, source, "--", "-w", *flags)
    matches = re.split(r"^Match #\d+:", output, flags=re.MULTILINE)[1:]
    return [match for match in matches if not re.search(r"\.h:\d+:\d+: note: expanded from", match)]


class Compilers(unittest.TestCase):
    def assert_builds_with_kernels(self, architecture, *compiler):
        with tempfile.TemporaryDirectory() as folder:
            run(*compiler, *STRICT, "-O0", "-g0", "-c", AMALGAMATION, "-o", f"{folder}/plinth.o")
            names = run("llvm-nm", "--defined-only", "--extern-only", f"{folder}/plinth.o")
        self.assertEqual(set(re.findall(r"pl_(?:avx\w+|neon)_kernels", names)), KERNELS[architecture])

    def test_gcc_finds_only_standard_c(self):
        self.assert_builds_with_kernels("x86_64", "gcc")

    def test_msvc(self):
        for architecture in KERNELS:
            with self.subTest(architecture):
                self.assert_builds_with_kernels(architecture, "clang", *as_msvc(architecture), "-DPL_PLAIN_C")

    def test_clang_cl(self):
        for architecture in "x86_64", "aarch64":
            with self.subTest(architecture):
                self.assert_builds_with_kernels(architecture, "clang", *as_msvc(architecture))

    @unittest.skipUnless(shutil.which("zig"), "there is no zig, which has macOS's headers")
    def test_macos(self):
        for architecture in "x86_64", "aarch64":
            with self.subTest(architecture):
                self.assert_builds_with_kernels(architecture, "zig", "cc", f"--target={architecture}-macos")

    def test_msvc_meets_no_builtin_or_operator_on_a_vector(self):
        for architecture in "x86_64", "aarch64":
            flags = [*as_msvc(architecture), "-DPL_PLAIN_C", "-fno-diagnostics-color", "-fmacro-backtrace-limit=0"]
            found = gnu_code(AMALGAMATION, flags)
            self.assertEqual(len(found), 0, "".join(found)[:6000])

    def test_msvc_meets_no_c_that_it_lacks(self):
        """Nor any attribute, which clang takes in every mode: those belong in the macros of src/base/."""
        lacking = re.compile(r"\[(static|const|restrict) |max_align_t|aligned_alloc|__attribute__|__int128")
        allowed = {"src/base/compiler.h", "src/base/cpu.h", "src/text/window_numbers.h"}
        files = [*ROOT.glob("src/**/*.[ch]"), *ROOT.glob("app/**/*.[ch]")]
        users = {file.relative_to(ROOT).as_posix() for file in files if lacking.search(file.read_text())}
        self.assertEqual(users, allowed)

    @unittest.skipUnless(shutil.which("actionlint"), "there is no actionlint")
    def test_the_workflow_for_the_real_compilers_is_valid(self):
        run("actionlint", ROOT / ".github/workflows/test.yml")

    def test_such_an_operator_would_be_found(self):
        with tempfile.NamedTemporaryFile("w", suffix=".c") as source:
            source.write("#include <emmintrin.h>\nfloat f(__m128 a) { __m128 b = {0}; return (-(__m128)a + b)[0]; }\n")
            source.flush()
            self.assertEqual(len(gnu_code(source.name, [])), 5)


if __name__ == "__main__":
    unittest.main()

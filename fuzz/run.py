"""Gathers seeds from the project's tests and models, and runs the fuzzers on them."""

import argparse
import hashlib
import json
import os
import re
import struct
import subprocess
import sys
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Iterator

ROOT = Path(__file__).resolve().parents[1]
TARGETS: tuple[str, ...] = ("obj", "gltf", "fbx", "ply", "stl", "dds", "ktx", "tga", "jpeg", "assimp", "vectors")
TARGETS += ("zip", "3mf", "dae", "off", "tiff", "exr", "psd", "hdr", "gif", "basis", "zstandard", "meshopt")
TARGETS += ("usd", "usd-layer")
LARGEST_INPUT = 20000
# See input.h.
COMPANION_MARK = b"\n=companion=\n"
DEFAULT_OPTIONS = bytes(8)
ZSTANDARD_MAGIC = b"\x28\xb5\x2f\xfd"
# The tests that write models of their own.
SEEDING_TESTS = (
    "^(archive|collada|fbx|gltf|ply|stl|off|usd|"
    "containers|blocks|codecs|stb|tiff|exr|transfer|statements|faults|mtl).*_test$"
)

SIGNATURES = {
    "zstandard": re.escape(ZSTANDARD_MAGIC),
    "basis": rb".KTX 20.{5}\0\0\0\0",
    "usd": rb"#usda|PXR-USDC",
    "zip": rb"PK|\x1f\x8b",
    "dae": rb"(<\?xml[^>]*>\s*)?<COLLADA",
    "3mf": rb"(<\?xml[^>]*>\s*)?<model",
    "dds": rb"DDS ",
    "ktx": rb".KTX",
    "tiff": rb"II[*+]\0|MM\0[*+]",
    "exr": rb"v/1",
    "psd": rb"8BPS",
    "hdr": rb"#\?",
    "gif": rb"GIF8",
    "jpeg": rb"\xff\xd8",
    "tga": rb".[\0\1][\1\2\3\x09\x0a\x0b].{13}[\x08\x0f\x10\x18\x20]",
    "assimp": rb"aiScene|<",
    "ply": rb"(\xef\xbb\xbf)?\s*ply",
    "off": rb"[STCN4n]*OFF",
    "gltf": rb"glTF|(\xef\xbb\xbf)?\s*\{",
    "fbx": rb"Kaydara|.*(FBX|Objects:)",
    "stl": rb"\s*solid|.{80}[^\0]\0\0\0",
    "obj": rb"[^\0]*$",
}
READERS = {"zip": ("../files/archive",), "obj": ("obj", "mtl"), "vectors": ("obj", "mtl"), "assimp": ("../assimp",)}
READERS["dae"] = ("collada",)
READERS["usd-layer"] = ("usd/syntax",)


def from_tests(build: Path) -> Iterator[bytes]:
    with tempfile.TemporaryDirectory() as folder:
        command = ["ctest", "--quiet", "--tests-regex", SEEDING_TESTS]
        subprocess.run(command, cwd=build, env={**os.environ, "PLINTH_SEEDS": folder}, check=True)
        yield from (path.read_bytes() for path in Path(folder).iterdir())


def from_files() -> Iterator[bytes]:
    yield b"<?xml?><X3D><!-- --><Scene><Shape a='>'/></Scene></X3D>"
    for path in [*ROOT.glob("tests/models/*.*"), *ROOT.glob("tests/cases/*/*/**/*.*")]:
        if path.suffix in (".json", ".mtl", ".png") or path.is_dir():
            continue
        yield path.read_bytes()
        if path.suffix == ".ktx2":
            # Each level's frame, and the start of a frame to skip, which takes in the options.
            frames = path.read_bytes().split(ZSTANDARD_MAGIC)[1:]
            yield from (ZSTANDARD_MAGIC + frame + b"\x50\x2a\x4d\x18\x08\0\0\0" for frame in frames)
        if path.suffix == ".3mf":
            with zipfile.ZipFile(path) as package:
                yield COMPANION_MARK.join(package.read(name) for name in package.namelist() if name.endswith(".model"))
        for companion in (path.with_name(path.stem + ending) for ending in (".mtl", ".bin", "-parts.usda")):
            if companion.exists():
                yield path.read_bytes() + COMPANION_MARK + companion.read_bytes()


def meshopt_streams() -> Iterator[bytes]:
    """Each compressed view of a model, with its settings as meshopt.c takes them."""
    content = (ROOT / "tests/models/packed.glb").read_bytes()
    end = 20 + int.from_bytes(content[12:16], "little")
    for view in json.loads(content[20:end])["bufferViews"]:
        for packed in view.get("extensions", {}).values():
            step = 4 if packed["mode"] == "ATTRIBUTES" else 2
            settings = struct.pack("<HB5x", packed["count"], packed["byteStride"] // step - 1)
            yield content[end + 8 + packed["byteOffset"] :][: packed["byteLength"]] + settings


def targets_of(seed: bytes) -> list[str]:
    names = [name for name, start in SIGNATURES.items() if re.match(start, seed, re.DOTALL)][:1]
    is_text = names in (["obj"], ["ply"], ["stl"]) and b"\0" not in seed
    return [*names, "vectors"] if is_text else [*names, "usd-layer"] if names == ["usd"] else names


def write_dictionary(target: str, path: Path) -> None:
    """The words that the parser's source spells out."""
    folders = [ROOT / "src/formats" / name for name in READERS.get(target, (target,))]
    texts = [source.read_text() for folder in folders for source in folder.rglob("*.c")]
    words = {word for text in texts for word in re.findall(r'"[\w|#:.-]+(?: \w+)?"', text)}
    words |= {'"1e38"', '"-1e-38"', '"4294967295"', '"2147483648"', '"nan"', '"65535"'}
    path.write_text("".join(f"{word}\n" for word in sorted(words)))


def prepare(tests: Path, fuzzers: Path) -> None:
    for target in TARGETS:
        for kind in ("seeds", "found"):
            (fuzzers / kind / target).mkdir(parents=True, exist_ok=True)
        write_dictionary(target, fuzzers / f"{target}.dict")
    for seed in [*from_tests(tests), *from_files()]:
        for target in targets_of(seed):
            name = hashlib.sha1(seed).hexdigest()
            (fuzzers / "seeds" / target / name).write_bytes(seed + DEFAULT_OPTIONS)
    for number, seed in enumerate(meshopt_streams()):
        (fuzzers / "seeds/meshopt" / str(number)).write_bytes(seed)


def run(fuzzers: Path, target: str, seconds: int, runs: int) -> bool:
    length = [f"-max_total_time={seconds}"] if seconds else [f"-runs={runs}", "-seed=1"]
    limits = [f"-max_len={LARGEST_INPUT}", "-timeout=20", "-reload=0"]
    files = [f"-dict={target}.dict", f"-artifact_prefix={target}-", f"found/{target}", f"seeds/{target}"]
    command = [f"./fuzz-{target}", *length, *limits, *files]
    done = subprocess.run(command, cwd=fuzzers, capture_output=True, text=True, errors="replace")
    lines = done.stderr.splitlines()
    print(f"{target}:", *lines[-1 if done.returncode == 0 else -80 :], sep="\n  ", flush=True)
    return done.returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", type=Path, help="a build folder that has the tests")
    parser.add_argument("fuzzers", type=Path, help="the folder of the fuzzers")
    parser.add_argument("targets", nargs="*", default=TARGETS)
    parser.add_argument("--seconds", type=int, default=0, help="for each; 0: a brief, seeded run")
    parser.add_argument("--runs", type=int, default=10000, help="of a brief run")
    parser.add_argument("--jobs", type=int, default=1)
    given = parser.parse_intermixed_args()
    prepare(given.tests, given.fuzzers)
    with ThreadPoolExecutor(given.jobs) as pool:
        results = pool.map(lambda name: run(given.fuzzers, name, given.seconds, given.runs), given.targets)
        return 0 if all(list(results)) else 1


if __name__ == "__main__":
    sys.exit(main())

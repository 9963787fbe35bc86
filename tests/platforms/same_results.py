"""Requires a plinth built for another platform to give the results of this system's, $PLINTH.

usage: same_results.py COMMAND...    such as: same_results.py wine build/windows/plinth.exe

Every case, and every model under $PLINTH_CORPUS, goes through `info --json` and `convert`. The exit
status, messages, JSON and geometry bytes must be equal. Two things may differ, since a cross build
has fewer libraries: a model may need one that `--version` says is missing, and a PNG that `convert`
has to write may be compressed in another way.
"""

import difflib
import hashlib
import json
import math
import os
import random
import re
import struct
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MODEL_SUFFIXES = {".obj", ".gltf", ".glb", ".fbx", ".ply", ".stl", ".off", ".dae", ".3mf", ".zip"}
MODEL_SUFFIXES |= {".usda", ".usdc", ".usdz"}

# What a model's file or the foreign program's messages hold when an optional feature is needed.
SIGNS_OF_FEATURES = {
    "draco": rb"KHR_draco_mesh_compression",
    "webp": rb"EXT_texture_webp|without libwebp",
    "tiff": rb"without libtiff",
    "exr": rb"without tinyexr",
}

OPTION_SETS = [
    ["--tangents", "--normals", "smooth"],
    ["--normals", "flat", "--indices", "16", "--fit", "--up", "z"],
    ["--weld", "0.01", "--crease", "30", "--normals", "smooth", "--merge"],
    ["--tangents", "--layout", "position:f32/normal:snorm8,tangent:snorm16,uv:unorm16"],
]


@dataclass
class Job:
    command: str
    model: Path
    options: list[str]

    def __str__(self) -> str:
        return " ".join([self.command, str(self.model), *self.options])


def describe_glb(data: bytes) -> str:
    """The document, with a digest in place of each buffer view."""
    (size,) = struct.unpack_from("<I", data, 12)
    document, binary = json.loads(data[20 : 20 + size]), data[28 + size :]
    pngs = {i["bufferView"] for i in document.get("images", []) if i["mimeType"] == "image/png"}
    for number, view in enumerate(document.get("bufferViews", [])):
        start = view.pop("byteOffset", 0)
        content = binary[start : start + view.pop("byteLength")]
        # Bytes 16 to 24 of a PNG are its width and height.
        view["digest"] = hashlib.sha256(content[16:24] if number in pngs else content).hexdigest()
    document.pop("buffers", None)
    return json.dumps(document, indent=1)


def run(program: list[str], job: Job, output: Path) -> str:
    """All that the program did, as text."""
    arguments = ["--json"] if job.command == "info" else ["-o", str(output)]
    done = subprocess.run(
        [*program, job.command, job.model.name, *arguments, *job.options],
        cwd=job.model.parent,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=300,
    )
    printed = (done.stderr + done.stdout).decode(errors="backslashreplace").replace("\r\n", "\n")
    written = describe_glb(output.read_bytes()) if output.exists() else ""
    output.unlink(missing_ok=True)
    return f"exit status {done.returncode}\n{printed}{written}"


def features_of(program: list[str]) -> set[str]:
    version = subprocess.run([*program, "--version"], capture_output=True, check=True, timeout=300)
    return set(re.findall(r"features: (.*)", version.stdout.decode())[0].split())


def write_large_obj(path: Path) -> None:
    """A bumpy, textured sheet of quads and triangles that is read in many chunks."""
    side, seeded = 170, random.Random(1)
    spellings = ["%.6f", "%.4f", "%.9g", "%.17g", "%e"]
    lines = []
    for row in range(side):
        spelling = spellings[row % len(spellings)]
        for column in range(side):
            x, z = (at - side / 2 + seeded.uniform(-0.45, 0.45) for at in (column, row))
            lines.append("v " + " ".join(spelling % n for n in (x, math.sin(x * z / 90), z)))
            lines.append(f"vt {column / side:.5f} {row / side:.5f}")
    for row in range(side - 1):
        origin = 1 if row % 7 else -side * side
        for first in range(row * side + origin, (row + 1) * side - 1 + origin):
            corners = (first, first + side, first + side + 1, first + 1)[: 4 if row % 5 else 3]
            lines.append("f " + " ".join(f"{corner}/{corner}" for corner in corners))
    path.write_text("\n".join(lines) + "\n")


def is_animated(model: Path) -> bool:
    report = subprocess.run([os.environ["PLINTH"], "info", "--json", model], capture_output=True)
    return report.returncode == 0 and bool(json.loads(report.stdout)["animations"])


def list_jobs(scratch: Path) -> list[Job]:
    cases = sorted((ROOT / "tests/cases").rglob("expect.json"))
    models = [c.parent / json.loads(c.read_bytes()).get("model", "model.obj") for c in cases]
    assert models, "no cases were found"
    if os.environ.get("PLINTH_CORPUS"):
        files = sorted(Path(os.environ["PLINTH_CORPUS"]).resolve().rglob("*"))
        models += [file for file in files if file.suffix.lower() in MODEL_SUFFIXES]
    jobs = [Job(command, model, []) for model in models for command in ("info", "convert")]
    jobs += [Job("info", model, ["--time", "0.4"]) for model in models if is_animated(model)]

    large = scratch / "large.obj"
    write_large_obj(large)
    for threads, simd in ("1", "best"), ("2", "none"), ("7", "best"):
        jobs.append(Job("convert", large, ["--threads", threads, "--simd", simd]))
    for model in large, ROOT / "samples/plinth/plinth.obj":
        jobs += [Job("convert", model, options) for options in OPTION_SETS]
        jobs.append(Job("info", model, ["--layout", "position:f16,uv:f16", "--adjacency"]))
    return jobs


def first_differences(expected: str, actual: str) -> list[str]:
    """A few lines from each side, so that a long output can't hide the other's exit status."""
    diff = list(difflib.unified_diff(expected.split("\n"), actual.split("\n"), n=0))[2:]
    return [
        f"{side}: {text}"
        for side, sign in (("here", "-"), ("there", "+"))
        for text in [line[1:400] for line in diff if line.startswith(sign)][:6]
    ]


def compare(foreign: list[str], lacking: set[str], job: Job, output: Path) -> str:
    expected, actual = (run(program, job, output) for program in ([os.environ["PLINTH"]], foreign))
    if job.options and not expected.startswith("exit status 0"):
        print(f"{job} should succeed:\n{expected}", flush=True)
        return "different"
    if actual == expected:
        return "the same"
    evidence = job.model.read_bytes() + actual.encode()
    needed = [f for f in sorted(lacking) if re.search(SIGNS_OF_FEATURES[f], evidence)]
    if needed and actual.startswith(("exit status 0\n", "exit status 1\n")):
        print(f"{job} needs {' and '.join(needed)}", flush=True)
        return "in need of a missing library"
    print(f"{job} differs:", *first_differences(expected, actual), sep="\n  ", flush=True)
    return "different"


def main(command: list[str]) -> int:
    # Each run starts in its model's folder, so that messages hold no system's full paths.
    foreign = [os.path.abspath(w) if "/" in w and os.path.exists(w) else w for w in command]
    os.environ["PLINTH"] = os.path.abspath(os.environ["PLINTH"])
    lacking = set(SIGNS_OF_FEATURES) - features_of(foreign)
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        runs = [
            pool.submit(compare, foreign, lacking, job, Path(folder, f"{number}.glb"))
            for number, job in enumerate(list_jobs(Path(folder)))
        ]
        verdicts = [done.result() for done in runs]
    print("Runs:", ", ".join(f"{verdicts.count(v)} {v}" for v in sorted(set(verdicts))))
    return 1 if "different" in verdicts else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]) if len(sys.argv) > 1 else __doc__)

"""Holds `plinth info --json` and `plinth convert` against known results, and validates each GLB.
Each GLB must also load as the scene that it was made from.

usage: check_models.py cases|corpus|3mf|usd

tests/cases/README.md describes the expectations.
"""

import json
import math
import os
import sys
import tempfile
from collections import Counter
from pathlib import Path

from glb import Glb, validation_errors
from png_reader import png_pixels
from program import run

SKIPPED = 77
COUNTS = ("triangles", "lines", "points")
LISTS = ("cameras", "lights", "skins", "animations")
KNOWN_KEYS = {*COUNTS, *LISTS, "why", "model", "error", "tolerance", "area", "bounds", "vertices"}
KNOWN_KEYS |= {"warns", "nodes", "attributes", "materials", "facing", "samples", "placed", "poses"}
KNOWN_KEYS |= {"pixels", "root"}
MOST_TRIANGLES_TO_MEASURE = 2_000_000  # Python takes too long over more; the round trip still checks them
CAN_RENDER = "PLINTH_RENDERS" in os.environ
CORPUS_FOLDERS = ("obj", "gltf", "fbx", "other")


def matches(actual, expected, margin):
    """`actual` may have more keys, or a longer list, than `expected` speaks of."""
    if isinstance(expected, dict):
        return all(k in actual and matches(actual[k], v, margin) for k, v in expected.items())
    if isinstance(expected, list):
        pairs = zip(actual, expected)
        return len(actual) >= len(expected) and all(matches(a, e, margin) for a, e in pairs)
    if isinstance(expected, (str, bool)) or actual is None or expected is None:
        return actual == expected
    return abs(actual - expected) <= margin


def margin_of_bounds(bounds, tolerance):
    corners = [bounds["min"], bounds["max"]]
    float_spacing = max(abs(value) for corner in corners for value in corner) / 2**23
    return tolerance * math.dist(*corners) + float_spacing


def picked(items, *keys):
    return [{key: item[key] for key in keys} for item in items]


def lasting_facts(info, source):
    """What a conversion of `source` must keep, and in the same order. An ambient light becomes several others."""
    ambient = {light["name"] for light in source["lights"] if light["type"] == "ambient"}
    lights = [light for light in info["lights"] if light["name"] not in ambient]
    animations = [animation for animation in info["animations"] if animation["tracks"]]
    return {
        "cameras": picked(info["cameras"], "name", "type", "position", "direction", "up", "fov"),
        "lights": picked(lights, "name", "type", "position"),
        "beams": picked((light for light in lights if light["type"] != "point"), "direction"),
        "skins": [[skin["name"], len(skin["joints"])] for skin in info["skins"]],
        "animations": picked(animations, "name", "duration"),
        "meshes": sorted([mesh["name"], *mesh["morph_targets"]] for mesh in info["meshes"]),
    }


def lineages(info):
    """The name of each node, and of each beside its nearest ancestor that is no extra node."""
    extra = {"origin", "shear", "outer scale", "mesh", "camera", "light", "joint"}
    above = {None: None}
    for index, node in enumerate(info["nodes"]):
        parent = above[node.get("parent")]
        above[index] = parent if node["name"] in extra else node["name"]
        if node["name"] not in extra:
            yield node["name"], parent


class ModelCheck:
    """Collects all that is wrong with one model."""

    def __init__(self, model, expected):
        self.model = model
        self.expected = expected
        self.options = ["--root", model.parent / expected["root"]] if "root" in expected else []
        self.failures = [f"unknown expectation '{key}'" for key in expected.keys() - KNOWN_KEYS]

    def compare(self, source, key, actual, margin=0):
        if key in self.expected and not matches(actual, self.expected[key], margin):
            self.failures.append(f"{source} has {key} {actual}, not {self.expected[key]}")

    def require_all(self, key, present):
        missing = [name for name in self.expected.get(key, []) if name not in present]
        if missing:
            self.failures.append(f"info lacks the {key} {missing}")

    def check_geometry(self, source, measured):
        tolerance = self.expected.get("tolerance", 1e-3)
        for key in COUNTS:
            self.compare(source, key, measured[key])
        self.compare(source, "area", measured["area"], tolerance * measured["area"] + 1e-12)
        bounds = measured["bounds"]
        margin = margin_of_bounds(bounds, tolerance) if bounds else 0
        self.compare(source, "bounds", bounds and [bounds["min"], bounds["max"]], margin)

    def check_placements(self, info):
        for kind, placements in self.expected.get("placed", {}).items():
            for placement in placements:
                margins = {key: 1e-3 * (0.01 + math.hypot(*placement[key])) for key in placement}
                if not any(
                    all(matches(item[key], placement[key], margins[key]) for key in placement)
                    for item in info[kind]
                ):
                    self.failures.append(f"none of the {kind} is at {placement}")

    def check_poses(self, model):
        for pose in self.expected.get("poses", []):
            moment = "--animation", str(pose["animation"]), "--time", str(pose["time"])
            result = run("info", "--json", *moment, model, *self.options)
            bounds = result.returncode == 0 and json.loads(result.stdout)["bounds"]
            box = [bounds["min"], bounds["max"]] if bounds else []
            if not matches(box, pose["bounds"], 1e-2 * math.dist(*pose["bounds"])):
                self.failures.append(f"{model.name} has {box} for {pose}: {result.stderr}")

    def check_pixels(self, model, picture):
        for shot in self.expected.get("pixels", []) if CAN_RENDER else []:
            result = run("render", model, "-o", picture, *shot["args"].split(), *self.options)
            rows = png_pixels(picture.read_bytes()) if result.returncode == 0 else None
            for x, y, color in shot["at"]:
                seen = rows and list(rows[y][x])
                if not seen or not matches(seen, color, shot.get("slack", 24)):
                    self.failures.append(f"{model.name} has {seen} at {x},{y}: {result.stderr}")

    def check_round_trip(self, before, output):
        result = run("info", "--json", output)
        if result.returncode != 0:
            self.failures.append(f"the GLB doesn't load: {result.stderr}")
            return
        after = json.loads(result.stdout)
        bounds = before["bounds"]
        margins = {"area": 1e-4 * before["area"], "bounds": bounds and margin_of_bounds(bounds, 1e-4)}
        for key in (*COUNTS, *margins):
            if not matches(after[key], before[key], margins.get(key, 0)):
                self.failures.append(f"the GLB loads with {key} {after[key]}, not {before[key]}")
        kept = lasting_facts(after, before)
        for key, facts in lasting_facts(before, before).items():
            if len(kept[key]) != len(facts) or not matches(kept[key], facts, 1e-3):
                self.failures.append(f"the GLB loads with {key} {kept[key]}, not {facts}")
        if Counter(lineages(after)) != Counter(lineages(before)):
            self.failures.append("the GLB loads with another hierarchy")

    def check_info(self, info):
        self.check_geometry("info", info)
        self.check_placements(info)
        self.compare("info", "vertices", info["vertices"])
        self.compare("info", "warns", len(info["warnings"]) > 0)
        self.compare("info", "materials", {m["name"]: m for m in info["materials"]}, 1e-3)
        for key in LISTS:
            self.compare("info", key, len(info[key]))
        self.require_all("nodes", [node["name"] for node in info["nodes"]])
        self.require_all("attributes", [a for mesh in info["meshes"] for a in mesh["attributes"]])

    def check_glb(self, glb):
        measured = glb.measure()
        self.check_geometry("the GLB", measured)
        self.compare("the GLB", "facing", measured["facing"], 1e-3)
        for sample in self.expected.get("samples", []):
            if not any(matches(vertex, sample, 5e-3) for vertex in glb.vertices()):
                self.failures.append(f"the GLB lacks the vertex {sample}")

    def check_refusal(self, result, output):
        line = self.expected["error"].get("line")
        start = f"{self.model}:{line}: error: " if line else f"{self.model}:"
        reported = result.stderr.startswith(start) and ": error: " in result.stderr
        if result.returncode != 1 or not reported or result.stdout or output.exists():
            self.failures.append(f"no clean refusal: exit {result.returncode}, {result.stderr!r}")

    def run(self, output):
        info = run("info", "--json", self.model, *self.options)
        convert = run("convert", self.model, "-o", output, *self.options)
        if "error" in self.expected:
            self.check_refusal(info, output)
            self.check_refusal(convert, output)
        elif info.returncode != 0 or convert.returncode != 0:
            self.failures.append(f"failed: {info.stderr}{convert.stderr}")
        else:
            self.check_info(json.loads(info.stdout))
            if self.expected.get("triangles", 0) <= MOST_TRIANGLES_TO_MEASURE:
                self.check_glb(Glb(output))
            self.check_round_trip(json.loads(info.stdout), output)
            for model in self.model, output:
                self.check_poses(model)
                self.check_pixels(model, output.with_suffix(".png"))
        return [f"{self.model}: {failure}" for failure in self.failures]


def cases():
    for path in sorted((Path(__file__).resolve().parents[1] / "cases").glob("*/*/expect.json")):
        expected = json.loads(path.read_bytes())
        yield ModelCheck(path.parent / expected.get("model", "model.obj"), expected)


def public(variable, folders):
    if not os.environ.get(variable):
        print(f"skipped: set {variable} to the folder of public models")
        sys.exit(SKIPPED)
    for folder in (Path(os.environ[variable]).resolve() / name for name in folders):
        for name, expected in json.loads((folder / "expected.json").read_bytes()).items():
            yield ModelCheck(folder / name, expected)


def main():
    sets = {"cases": cases(), "corpus": public("PLINTH_CORPUS", CORPUS_FOLDERS)}
    sets.update({"3mf": public("PLINTH_3MF", ["."]), "usd": public("PLINTH_USD", ["."])})
    checks = list(sets[sys.argv[1]])
    failures = []
    with tempfile.TemporaryDirectory() as scratch:
        for number, check in enumerate(checks):
            failures += check.run(Path(scratch, f"{number}-{check.model.parent.name}.glb"))
        failures += validation_errors(sorted(Path(scratch).glob("*.glb")))
    print(*failures, f"{len(checks)} models, {len(failures)} failures", sep="\n")
    return 1 if failures or not checks else 0


if __name__ == "__main__":
    sys.exit(main())

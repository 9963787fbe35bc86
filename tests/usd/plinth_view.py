"""What plinth makes of a stage, as its user sees it: `info --json`, a converted GLB and posed vertices."""

import json
import os
import subprocess
from functools import reduce

import numpy as np

from glb import TRIANGLES, Glb
from meaning import matrix_of
from program import TIMEOUT, run

WIDTHS = {"position": 3, "normal": 3, "uv": 2, "color": 3, "double_sided": 1}


class Refusal(Exception):
    def __init__(self, result):
        super().__init__(f"exit {result.returncode}: {result.stderr.strip()}")
        self.status, self.message = result.returncode, result.stderr


def output_of(result):
    if result.returncode != 0:
        raise Refusal(result)
    return result.stdout


def info(model, *options):
    return json.loads(output_of(run("info", "--json", model, *options)))


def posed_vertices(model, seconds):
    command = [os.environ["POSED_VERTICES"], model, repr(seconds)]
    result = subprocess.run(command, capture_output=True, text=True, timeout=TIMEOUT, check=False)
    return np.array(output_of(result).split(), float).reshape(-1, 3)


def primitive_triangles(glb, primitive, nodes):
    positions = np.array(glb.points_at_rest(primitive, nodes))
    material = glb.json["materials"][primitive["material"]] if "material" in primitive else {}
    linear = reduce(np.matmul, (np.reshape(matrix_of(node), (4, 4))[:3, :3] for node in nodes))
    if "skin" in nodes[0]:
        linear = np.eye(3)

    def attribute(name, fallback):
        index = primitive["attributes"].get(name)
        return np.tile(fallback, (len(positions), 1)) if index is None else np.array(glb.accessor(index))

    normals = attribute("NORMAL", [np.nan] * 3) @ np.linalg.inv(linear).T
    diffuse = material.get("pbrMetallicRoughness", {}).get("baseColorFactor", [1, 1, 1])[:3]
    vertices = {
        "position": positions,
        "normal": normals / np.linalg.norm(normals, axis=1, keepdims=True),
        "uv": attribute("TEXCOORD_0", [np.nan] * 2),
        "color": attribute("COLOR_0", [1, 1, 1])[:, :3] * diffuse,
        "double_sided": np.full((len(positions), 1), material.get("doubleSided", False)),
    }
    corners = np.reshape(glb.corners(primitive), (-1, 3))[:, :: -1 if np.linalg.det(linear) < 0 else 1]
    return {name: values[corners] for name, values in vertices.items()}


def triangles(model, *options):
    """For each attribute, its values at rest in world space, by triangle and corner. Missing ones are NaN."""
    output = model.with_name("converted.glb")
    output_of(run("convert", model, "-o", output, *options))
    glb = Glb(output)
    parts = [primitive_triangles(glb, *placed) for placed in glb.primitives() if placed[0]["mode"] == TRIANGLES]
    return {name: np.concatenate([np.empty((0, 3, width)), *(part[name] for part in parts)])
            for name, width in WIDTHS.items()}


def drawn_lineages(report):
    """For each node that draws, depth first, the names from its root down to it."""
    drawing = {draw["node"] for draw in report["draw_list"]}
    lineages = {None: ()}
    for index, node in enumerate(report["nodes"]):
        lineages[index] = (*lineages[node.get("parent")], index)
    return [[report["nodes"][index]["name"] for index in lineage] for lineage in sorted(map(lineages.get, drawing))]

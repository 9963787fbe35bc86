"""FBX files, as text, whose animation is long or has many takes, but few keys."""

from __future__ import annotations

import random
from pathlib import Path
from typing import Callable, Iterator, Sequence

TICKS_PER_FRAME = 46186158000 // 30
LINEAR, CUBIC = 0x4, 0x6108  # a key's flags; the second has Maya's automatic tangents
PROPERTIES = {"Lcl Translation": 500, "Lcl Rotation": 80}  # and how far each swings

HEADER = """; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
}
"""
TRIANGLE = """Geometry: 1, "Geometry::triangle", "Mesh" {
  Vertices: *9 { a: 0,0,0,100,0,0,0,100,0 }
  PolygonVertexIndex: *3 { a: 0,1,-3 }
}
"""


def array(name: str, numbers: Sequence[float]) -> str:
    return f"  {name}: *{len(numbers)} {{ a: {','.join(map(str, numbers))} }}\n"


class Document:
    def __init__(self) -> None:
        self.objects = [TRIANGLE]
        self.links: list[str] = []
        self.rng = random.Random(8)

    def add(self, kind: str, subclass: str, owner: int | None, body: str = "", field: str = "") -> int:
        number = len(self.objects) + 1
        self.objects.append(f'{kind}: {number}, "{kind}::n{number}", "{subclass}" {{\n{body}}}\n')
        if owner is not None:
            self.link(number, owner, field)
        return number

    def link(self, source: int, owner: int, field: str = "") -> None:
        self.links.append(
            f'C: "OP",{source},{owner}, "{field}"\n' if field else f'C: "OO",{source},{owner}\n'
        )

    def add_node(self) -> int:
        node = self.add("Model", "Mesh", 0)
        self.link(1, node)
        return node

    def add_take(self) -> int:
        """Returns its layer."""
        return self.add("AnimationLayer", "", self.add("AnimationStack", "", None))

    def animate(self, layer: int, node: int, field: str, frames: Sequence[int], flags: int) -> None:
        curves = self.add("AnimationCurveNode", "", layer)
        self.link(curves, node, field)
        for axis in "XYZ":
            values = [round(self.rng.uniform(-1, 1) * PROPERTIES[field], 3) for _ in frames]
            body = array("KeyTime", [frame * TICKS_PER_FRAME for frame in frames])
            body += array("KeyValueFloat", values) + array("KeyAttrFlags", [flags])
            body += array("KeyAttrDataFloat", [0, 0, 218434821, 0])
            body += array("KeyAttrRefCount", [len(frames)])
            self.add("AnimationCurve", "", curves, body, f"d|{axis}")

    def sections(self) -> Iterator[str]:
        yield HEADER
        for name, lines in (("Objects", self.objects), ("Connections", self.links)):
            yield f"{name}: {{\n{''.join(lines)}}}\n"


def write_far_keys(file: Path) -> None:
    """A time lapse: in half an hour, each of four nodes moves and turns through six keys."""
    document = Document()
    layer = document.add_take()
    for index in range(4):
        node = document.add_node()
        for field in PROPERTIES:
            document.animate(layer, node, field, range(0, 54001, 10800), CUBIC if index % 2 else LINEAR)
    file.write_text("".join(document.sections()))


def write_many_takes(file: Path) -> None:
    """As Blender exports actions: 6,000 nodes, each with a take of two keys ten seconds apart."""
    document = Document()
    for _ in range(6000):
        document.animate(document.add_take(), document.add_node(), "Lcl Translation", (0, 300), LINEAR)
    file.write_text("".join(document.sections()))


FAR_KEYS, MANY_TAKES = "far-keys.fbx", "many-takes.fbx"
WRITERS: dict[str, Callable[[Path], None]] = {FAR_KEYS: write_far_keys, MANY_TAKES: write_many_takes}

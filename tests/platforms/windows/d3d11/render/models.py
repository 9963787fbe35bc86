"""Models that use what the sample doesn't. Each fills much of the sample's view."""

import math
import random
import struct
from pathlib import Path

from rigs import LAMP, Rig, lights, paint

ROWS, COLUMNS = 12, 24
GLASS = {"transmission": {"transmissionFactor": 1}, "dispersion": {"dispersion": 2},
         "volume": {"thicknessFactor": 1, "attenuationDistance": 0.3, "attenuationColor": [0.3, 0.9, 0.6]}}
FABRIC = {"clearcoat": {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.1},
          "sheen": {"sheenColorFactor": [0.2, 0.5, 1], "sheenRoughnessFactor": 0.5},
          "diffuse_transmission": {"diffuseTransmissionFactor": 0.6, "diffuseTransmissionColorFactor": [1, 1, 0]}}
FOIL = {"iridescence": {"iridescenceFactor": 1, "iridescenceIor": 1.8},
        "anisotropy": {"anisotropyStrength": 0.9, "anisotropyRotation": 0.5}}


def material(color, metallic=0, roughness=0.3, extensions=(), **more):
    return {"pbrMetallicRoughness": {"baseColorFactor": color, "metallicFactor": metallic,
                                     "roughnessFactor": roughness},
            "extensions": {f"KHR_materials_{name}": values for name, values in dict(extensions).items()}, **more}


def add_ball(rig, index, radius, targets=(), **attributes):
    """A mesh with that material. Attributes and targets are functions of a vertex's normal."""
    uvs = [(column / COLUMNS, row / ROWS) for row in range(ROWS + 1) for column in range(COLUMNS + 1)]
    normals = [(math.sin(math.pi * v) * math.sin(math.tau * u), math.cos(math.pi * v),
                math.sin(math.pi * v) * math.cos(math.tau * u)) for u, v in uvs]
    steps = (0, COLUMNS + 1, 1, 1, COLUMNS + 1, COLUMNS + 2)
    corners = [(row * (COLUMNS + 1) + column + step,)
               for row in range(ROWS) for column in range(COLUMNS) for step in steps]

    def accessors(functions):
        return {name: rig.accessor([function(*normal) for normal in normals], "H" if "JOINTS" in name else "f")
                for name, function in functions.items()}

    functions = {"POSITION": lambda *normal: [radius * n for n in normal], "NORMAL": lambda *n: n, **attributes}
    primitive = {"attributes": {**accessors(functions), "TEXCOORD_0": rig.accessor(uvs)},
                 "indices": rig.accessor(corners, "H"), "material": index}
    if targets:
        primitive["targets"] = [accessors(target) for target in targets]
    rig.add("meshes", {"primitives": [primitive]})


def stripes(x, y, z):
    return [0.5 + 0.5 * math.sin(9 * n) for n in (x, y, z)]


def every_extension():
    """Four balls before a striped one, which the glass and the blended ball show. One is mirrored."""
    materials = [material([1, 1, 1, 1], roughness=0.15, extensions=GLASS),
                 material([0.5, 0.05, 0.05, 1], roughness=0.8, extensions=FABRIC),
                 material([0.6, 0.6, 0.6, 1], metallic=1, extensions=FOIL),
                 material([0.2, 0.4, 1, 0.5], alphaMode="BLEND", doubleSided=True), material([1, 1, 1, 1])]
    places = [(-0.1, 0.95, 0.4), (0.45, 0.95, 0.05), (-0.1, 0.3, 0.4), (0.45, 0.3, 0.05), (-0.4, 0.55, -0.6)]
    rig = Rig([{"mesh": i, "translation": place} for i, place in enumerate(places)], materials=materials)
    rig.file["nodes"][1]["scale"] = [-1, 1, 1]
    for i in range(4):
        add_ball(rig, i, 0.3)
    add_ball(rig, 4, 0.6, COLOR_0=stripes)
    return rig


def moving():
    """Two balls under a point light. A clip morphs both and their colours, and moves the last of their
    eight joints. The second ball's vertices follow the first's in one buffer."""
    nodes = [{"mesh": 0, "skin": 0}, {"mesh": 1, "skin": 0}, {"translation": [2, 1.5, 0], **LAMP},
             *({"translation": [0, 0.5, 0]} for _ in range(8))]
    rig = Rig(nodes, materials=[paint(1, 1, 1, 1)], skins=[{"joints": list(range(3, 11))}],
              extensions=lights(type="point", intensity=10))
    for side in (-1, 1):
        targets = [{"POSITION": lambda x, y, z, side=side: [0.2 * math.sin(5 * y + side) * n for n in (x, 0, z)],
                    "COLOR_0": lambda x, y, z: (y, -y, 0)}]
        add_ball(rig, 0, 0, targets, COLOR_0=stripes,
                 POSITION=lambda x, y, z, side=side: (0.4 * (x + side), 0.4 * y, 0.4 * z),
                 JOINTS_0=lambda *_: (0, 1, 2, 3), JOINTS_1=lambda *_: (4, 5, 6, 7),
                 WEIGHTS_0=lambda x, y, z: [0.15 - 0.1 * y] * 4, WEIGHTS_1=lambda x, y, z: [0.1 + 0.1 * y] * 4)
    rig.add_clip("all", 10, "translation", [(0, 0.5, 0), (0, 4, 0)])
    clip = rig.file["animations"][0]
    clip["samplers"].append({"input": clip["samplers"][0]["input"], "output": rig.accessor([(0,), (1,)])})
    clip["channels"] += [{"sampler": 1, "target": {"node": node, "path": "weights"}} for node in (0, 1)]
    return rig


def points_and_lines():
    """A wall of points, with a fan of lines above it."""
    lines = ["v 0 0.9 0 1 1 1"]
    for i in range(41):
        lines += [f"v {math.cos(i / 13)} {0.9 + 0.6 * math.sin(i / 13)} 0 1 {i / 40} 0", "l 1 -1"]
    for x in range(70):
        for y in range(35):
            lines += [f"v {x / 35 - 1} {y / 35 - 0.15} 0 {x / 70} {y / 35} 1", "p -1"]
    return "\n".join([*lines, ""])


def dds(code, block_size):
    """Of 8 x 8 random texels."""
    header = struct.pack("<4s7I44x2I4s20xI16x", b"DDS ", 124, 0x1007, 8, 8, 0, 0, 1, 32, 4, code, 0x1000)
    return header + random.Random(1).randbytes(4 * block_size)


def sky():
    """A Radiance image whose colours tell every direction apart, with a bright spot."""
    pixels = bytes(value for y in range(32) for x in range(64)
                   for value in (3 + 4 * x, 250 - 7 * y, 128, 134 if (x // 3, y // 3) == (12, 3) else 128))
    return b"#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 32 +X 64\n" + pixels


def write_all():
    """Into the working folder."""
    Path("extensions.gltf").write_text(every_extension().text())
    Path("moving.gltf").write_text(moving().text())
    Path("dots.obj").write_text(points_and_lines())
    Path("sky.hdr").write_bytes(sky())
    # A grey map of one channel and a normal map of two, which the shader must fill in.
    Path("grey.dds").write_bytes(dds(b"ATI1", 8))
    Path("normals.dds").write_bytes(dds(b"ATI2", 16))
    Path("blocks.mtl").write_text("newmtl blocks\nKd 1 1 1\nmap_Kd grey.dds\nnorm normals.dds\n")
    Path("blocks.obj").write_text("mtllib blocks.mtl\nusemtl blocks\nv -1 0 0\nv 1 0 0\nv 1 1.2 0\nv -1 1.2 0\n"
                                  "vt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n")

"""The still life again, on a wider slab, with an object for each of glTF's material extensions."""

import numpy as np

from . import model
from .gltf import GltfWriter, Json
from .model import X, Y, place, sphere
from .surfaces import TURN, Array, Patch, arc, curve, lathe, line, stack, unit

Colour = tuple[float, float, float]  # linear

SLAB_RADIUS = 1.16
VIEW_AZIMUTH = 35  # where `plinth render` looks from


def material(colour: Colour, roughness: float, metallic: float = 0, image: str = "", normals: str = "",
             **extensions: Json) -> Json:
    """`image` and `normals` name maps. An extension is named without KHR_materials_."""
    base: Json = {"baseColorFactor": [*colour, 1], "metallicFactor": metallic, "roughnessFactor": roughness}
    if image:
        base["baseColorTexture"] = {"index": image}
    result: Json = {"pbrMetallicRoughness": base}
    if normals:
        result["normalTexture"] = {"index": normals}
    if extensions:
        result["extensions"] = {f"KHR_materials_{name}": values for name, values in extensions.items()}
    return result


WHITE, BRASS, STONE = (1, 1, 1), (0.95, 0.66, 0.26), (0.85, 0.85, 0.85)
GLAZE = {"clearcoatFactor": 1, "clearcoatRoughnessFactor": 0.03}
MATERIALS = {
    "green_marble": material(WHITE, 0.3, image="green_marble"),
    "white_marble": material(STONE, 0.32, image="white_marble"),
    "cream_marble": material((0.72, 0.66, 0.57), 0.3, image="white_marble"),
    "frieze": material(STONE, 0.4, image="frieze", normals="frieze_normal"),
    "brass": material(BRASS, 0.22, 1),
    "engraved_brass": material(BRASS, 0.42, 1, image="engraved_brass", normals="engraved_brass_normal"),
    "lapis": material(WHITE, 0.4, image="lapis", clearcoat=GLAZE),
    "porcelain": material(STONE, 0.45, image="porcelain", clearcoat=GLAZE),
    "red_lacquer": material((0.55, 0.012, 0.01), 0.42, 0.8, clearcoat=GLAZE),
    "crystal": material(WHITE, 0, transmission={"transmissionFactor": 1}, dispersion={"dispersion": 4}, volume={
        "thicknessFactor": 0.2, "attenuationDistance": 0.2, "attenuationColor": [0.9, 0.98, 1]}),
    "velvet": material((0.035, 0.004, 0.07), 0.9, specular={"specularFactor": 0.1},
                       sheen={"sheenColorFactor": [0.75, 0.45, 1], "sheenRoughnessFactor": 0.4}),
    "nacre": material((0.5, 0.5, 0.5), 0.16, 1, iridescence={
        "iridescenceFactor": 1, "iridescenceIor": 1.6, "iridescenceThicknessMaximum": 420}),
    "spun_copper": material((0.96, 0.56, 0.4), 0.22, 1,
                            anisotropy={"anisotropyStrength": 0.85, "anisotropyRotation": round(TURN / 4, 6)}),
}


def spot(right: float, near: float) -> tuple[float, float]:
    """(x, z) on the slab, from how far right of its middle and how much nearer the camera sees it."""
    sine, cosine = np.sin(np.radians(VIEW_AZIMUTH)), np.cos(np.radians(VIEW_AZIMUTH))
    return right * cosine + near * sine, near * cosine - right * sine


def on_slab(at: tuple[float, float]) -> Array:
    return np.array([at[0], 0, at[1]], dtype=np.float64)


def with_own_normals(positions: Array) -> Patch:
    normals = unit(np.cross(np.gradient(positions, axis=1), np.gradient(positions, axis=0)))
    return Patch(positions, normals, positions[..., :2])


def add_slab(gltf: GltfWriter) -> None:
    """Pale, to show the shadows, with a ring of chequers that shows how the glass bends light."""
    segments, edge = 120, SLAB_RADIUS - 0.02

    def band(outer: float, inner: float) -> Patch:
        return lathe(line((outer, 0), (inner, 0)), segments)

    green = [band(0.46, 0), band(edge, 1.06), lathe(line((0, -0.05), (edge, -0.05)), segments)]
    pale = [band(0.5, 0.46), band(1.06, 0.605)]
    for ring, squares in enumerate([band(0.55, 0.5), band(0.605, 0.55)]):
        for i in range(segments // 2):
            (pale if (ring + i) % 2 else green).append(squares.columns(2 * i, 2 * i + 2))
    gltf.begin_object("slab")
    gltf.add("green_marble", (patch.mapped_from_above(1.2) for patch in green))
    gltf.add("cream_marble", (patch.mapped_from_above(2.2) for patch in pale))
    gltf.add("brass", [lathe(arc((edge, -0.025), 0.025, -90, 90, 6), segments)])


def add_crystal_ball(gltf: GltfWriter, at: tuple[float, float]) -> None:
    radius = 0.21
    stand = [line((0.13, 0), (0.13, 0.012)),
             curve((0.13, 0.012), (0.11, 0.024), (0.06, 0.03), (0.06, 0.06), (0.1, 0.085)),
             line((0.1, 0.085), (0, 0.055))]
    gltf.begin_object("crystal_ball")
    gltf.add("brass", place((lathe(profile, 40) for profile in stand), at))
    gltf.add("crystal", place([sphere(radius, 56)], at, 0.06 + radius))


def add_pearl(gltf: GltfWriter, at: tuple[float, float]) -> None:
    """On a round cushion, whose pleats gather under it."""
    outline = np.concatenate([arc((0.15, 0.075), 0.075, -90, 110, 12), line((0.07, 0.118), (0.01, 0.09))])
    angles = np.linspace(-1, 97, 99) * TURN / 96  # a column more at each end keeps the seam smooth
    plumpness = 0.86 + 0.14 * np.abs(np.sin(6 * angles)) ** 0.7
    radii = outline[:, :1] * (0.5 + 0.5 * plumpness)
    heights = 0.075 + (outline[:, 1:] - 0.075) * plumpness
    wide = with_own_normals(stack(radii * np.sin(angles), heights, radii * np.cos(angles)))
    gltf.begin_object("pearl")
    gltf.add("velvet", place([wide.columns(1, 97)], at))
    gltf.add("nacre", place([sphere(0.115, 40)], at, 0.21))


def add_gong(gltf: GltfWriter, at: tuple[float, float]) -> None:
    """It leans back on a foot, turned toward the camera."""
    radius = 0.3
    face = [line((radius - 0.012, 0.008), (0.05, 0.03)), arc((0, 0), 0.058, 31, 90, 4)]
    back = line((0, -0.008), (radius - 0.012, -0.008))

    def standing(patches: list[Patch]) -> list[Patch]:
        return place((patch.turned(X, 72).turned(Y, VIEW_AZIMUTH + 14) for patch in patches), at, radius + 0.02)

    foot = [line((0.14, 0), (0.14, 0.012)), curve((0.14, 0.012), (0.12, 0.03), (0.02, 0.035), (0.012, 0.1), (0, 0.31))]
    gltf.begin_object("gong")
    gltf.add("spun_copper", standing([lathe(profile, 64) for profile in [*face, back]]))
    rim = lathe(arc((radius - 0.012, 0), 0.014, -150, 150, 6), 64)
    gltf.add("brass", standing([rim]) + place((lathe(profile, 32) for profile in foot), at))


def showcase(images: dict[str, bytes]) -> bytes:
    gltf = GltfWriter(MATERIALS, images)
    for add in add_slab, model.add_column, model.add_armillary:
        add(gltf)
    model.add_vase(gltf, fineness=2)
    model.add_ball(gltf, fineness=2)
    add_gong(gltf, spot(-0.68, -0.44))
    add_crystal_ball(gltf, spot(0.35, 0.72))
    add_pearl(gltf, spot(-0.76, 0.42))
    column = on_slab(model.COLUMN_AT), on_slab(spot(0, 0))
    gltf.move_object("column", *column)
    gltf.add_spin("turn", gltf.move_object("armillary", *column), 6)
    gltf.move_object("vase", on_slab(model.VASE_AT), on_slab(spot(0.66, -0.5)), 1.45)
    gltf.move_object("ball", on_slab(model.BALL_AT), on_slab(spot(-0.28, 0.84)), 1.2)
    gltf.add_sun("key", spot(-1, -0.12), 1.2, (1, 0.94, 0.85), 1.25)
    gltf.add_sun("fill", spot(-0.45, 1), 0.2, (0.85, 0.92, 1), 0.35)
    return gltf.glb()

"""The still life, in metres: an armillary sphere on a column, with a vase and a ball beside it."""

from typing import Iterable

import numpy as np

from .surfaces import Array, ObjWriter, Patch, Writer, arc, corners, curve, fluted, lathe, line, square

X, Y, Z = 0, 1, 2
MARBLE_TILE = 0.8

# Where things stand on the slab, as (x, z). Its map has their shadows.
SLAB_RADIUS = 0.74
COLUMN_AT, COLUMN_HALF_WIDTH = (-0.04, -0.08), 0.27
VASE_AT, VASE_FOOT = (0.49, -0.17), 0.07
BALL_AT, BALL_RADIUS = (-0.25, 0.44), 0.115

COLUMN_TOP = 0.67


def place(patches: Iterable[Patch], at: tuple[float, float], height: float = 0) -> list[Patch]:
    return [patch.moved(at[0], height, at[1]) for patch in patches]


def sphere(radius: float, segments: int) -> Patch:
    return lathe(arc((0, 0), radius, -90, 90, segments // 2), segments)


def add_slab(obj: Writer) -> None:
    edge = SLAB_RADIUS
    top = lathe(line((edge - 0.02, 0), (0, 0)), 72).mapped_from_above(2 * edge)
    underside = lathe(line((0, -0.05), (edge - 0.02, -0.05)), 72).mapped_from_above(2 * edge)
    obj.begin_object("slab")
    obj.add("green_marble", [top, underside])
    obj.add("brass", [lathe(arc((edge - 0.02, -0.025), 0.025, -90, 90, 4), 72)])


def block(profiles: list[Array]) -> list[Patch]:
    """Square mouldings, closed by a flat top."""
    half_width, height = profiles[-1][-1]
    sides = [patch for profile in profiles for patch in square(profile, MARBLE_TILE)]
    top = square(line((half_width, height), (0, height)), MARBLE_TILE)
    return sides + [patch.mapped_from_above(MARBLE_TILE) for patch in top]


def add_column(obj: Writer) -> None:
    wide = COLUMN_HALF_WIDTH
    foot = [
        *corners((wide, 0), (wide, 0.036), (wide - 0.005, 0.04)),
        curve((wide - 0.005, 0.04), (0.245, 0.042), (0.24, 0.06)),
    ]
    cornice = [
        curve((0.24, 0.14), (0.243, 0.154), (0.258, 0.158)),
        *corners((0.258, 0.158), (0.258, 0.176), (0.254, 0.18)),
    ]
    abacus = corners((0.002, 0.63), (0.2, 0.63), (0.2, 0.665), (0.195, COLUMN_TOP))
    mouldings = [
        arc((0.205, 0.202), 0.022, -90, 90, 4),
        curve((0.205, 0.224), (0.172, 0.226), (0.172, 0.25), (0.186, 0.252)),
        arc((0.178, 0.264), 0.013, -70, 100, 3),
        curve((0.176, 0.277), (0.157, 0.279), (0.155, 0.296)),
        arc((0.144, 0.572), 0.011, -100, 100, 3),
        curve((0.142, 0.582), (0.148, 0.596), (0.19, 0.61), (0.192, 0.63)),
    ]
    heights = np.array([0.296, 0.302, 0.318, 0.43, 0.54, 0.556, 0.562])
    shaft = np.stack([np.interp(heights, [0.296, 0.43, 0.562], [0.155, 0.151, 0.142]), heights], 1)
    depths = np.array([0, 0.008, 0.014, 0.014, 0.013, 0.008, 0])
    marble = block(foot) + block(cornice) + block(abacus) + fluted(shaft, depths, 20, MARBLE_TILE)
    marble += [lathe(profile, 40, tile=MARBLE_TILE) for profile in mouldings]
    frieze = square(line((0.24, 0.06), (0.24, 0.14)), 0.08, v_start=0)
    obj.begin_object("column")
    obj.add("white_marble", place(marble, COLUMN_AT))
    obj.add("frieze", place(frieze, COLUMN_AT))


def ring(radius: float, depth: float, height: float) -> tuple[list[Patch], list[Patch]]:
    """A band around y: its two broad faces, and its two narrow ones."""
    inner, low, high = radius - depth, -height / 2, height / 2
    outline = corners((inner, low), (radius, low), (radius, high), (inner, high), (inner, low))
    faces = [lathe(side, 48, repeats=12) for side in outline]
    return (faces[::2], faces[1::2]) if depth > height else (faces[1::2], faces[::2])


def add_armillary(obj: Writer) -> None:
    radius, stand_height = 0.29, 0.085

    def upright(patches: list[Patch]) -> list[Patch]:
        turned = (patch.turned(Y, 8) for patch in patches)
        return place(turned, COLUMN_AT, COLUMN_TOP + stand_height + radius)

    def tilted(patches: list[Patch]) -> list[Patch]:
        return upright([patch.turned(Z, -28) for patch in patches])

    graduated: list[Patch] = []
    plain: list[Patch] = []
    for kept, meridian, equator, colure, ecliptic in zip(
        (graduated, plain),
        ring(radius, 0.034, 0.012),
        ring(radius - 0.034, 0.007, 0.032),
        ring(radius - 0.041, 0.022, 0.008),
        ring(radius - 0.063, 0.006, 0.056),
    ):
        kept += tilted([patch.turned(X, 90) for patch in meridian] + equator)
        kept += tilted([patch.turned(X, 90).turned(Y, -38) for patch in colure])
        kept += upright([patch.turned(X, 24).turned(Z, 14) for patch in ecliptic])

    shaft = corners((0, -0.35), (0.012, -0.335), (0.005, -0.31), (0.005, 0.34))
    head = corners((0.005, 0.34), (0.02, 0.335), (0, 0.41))
    plain += tilted([lathe(profile, 12) for profile in shaft + head])
    stand = [
        line((0.11, 0), (0.11, 0.01)),
        curve((0.11, 0.01), (0.09, 0.022), (0.02, 0.026), (0.016, 0.05)),
        curve((0.016, 0.05), (0.04, 0.06), (0.014, 0.072), (0.004, stand_height + 0.004)),
    ]
    plain += place((lathe(profile, 28) for profile in stand), COLUMN_AT, COLUMN_TOP)
    obj.begin_object("armillary")
    obj.add("engraved_brass", graduated)
    obj.add("brass", plain)
    obj.add("lapis", tilted([sphere(0.085, 24)]))


def add_vase(obj: Writer, fineness: int = 1) -> None:
    body = curve(
        *[(VASE_FOOT, 0), (0.06, 0.03), (0.075, 0.09), (0.125, 0.2), (0.148, 0.29), (0.12, 0.36)],
        *[(0.045, 0.395), (0.036, 0.45), (0.062, 0.5)],
        cuts=fineness,
    )
    throat = curve((0.056, 0.503), (0.03, 0.45), (0, 0.44))
    obj.begin_object("vase")
    obj.add("porcelain", place([lathe(body, 32 * fineness, repeats=6)], VASE_AT))
    gilding = [arc((0.059, 0.502), 0.005, -60, 190, 3), throat]
    obj.add("brass", place((lathe(profile, 20 * fineness) for profile in gilding), VASE_AT))


def add_ball(obj: Writer, fineness: int = 1) -> None:
    obj.begin_object("ball")
    obj.add("red_lacquer", place([sphere(BALL_RADIUS, 32 * fineness)], BALL_AT, BALL_RADIUS))


def still_life() -> ObjWriter:
    obj = ObjWriter()
    for add in add_slab, add_column, add_armillary:
        add(obj)
    add_vase(obj)
    add_ball(obj)
    return obj

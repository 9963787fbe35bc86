"""Generates implicit shapes, and holds their tessellations to OpenUSD's extents and to their volumes."""

import math

import numpy as np
from pxr import Usd, UsdGeom

import plinth_view
from comparison import Case, shown
from openusd_view import stage_to_scene, transformed
from stages import new_stage, save, vector

VOLUMES = {
    "Cube": lambda size: size**3,
    "Sphere": lambda radius: 4 / 3 * math.pi * radius**3,
    "Cylinder": lambda radius, height: math.pi * radius**2 * height,
    "Cylinder_1": lambda top, bottom, height: math.pi * (top**2 + top * bottom + bottom**2) * height / 3,
    "Cone": lambda radius, height: math.pi * radius**2 * height / 3,
    "Capsule": lambda radius, height: math.pi * radius**2 * (height + 4 / 3 * radius),
    "Plane": lambda width, length: 0,
}
SIZES = {"Cube": ["size"], "Sphere": ["radius"], "Cylinder_1": ["radiusTop", "radiusBottom", "height"],
         "Plane": ["width", "length"], **dict.fromkeys(("Cylinder", "Cone", "Capsule"), ["radius", "height"])}
# What flat faces may lose of a round shape's width, and of its volume.
WIDTH_LOSS, VOLUME_LOSS = 0.02, 0.06


def shapes(rng, folder):
    stage = new_stage(rng)
    kind = rng.choice(list(VOLUMES))
    prim = stage.DefinePrim("/Shape", kind)
    for name in SIZES[kind]:
        if rng.random() < 0.75:
            prim.GetAttribute(name).Set(round(rng.uniform(0.3, 4), 2))
    if prim.HasAttribute("axis") and rng.random() < 0.8:
        prim.GetAttribute("axis").Set(rng.choice("XYZ"))
    UsdGeom.Xformable(prim).AddTranslateOp().Set(vector(rng))
    UsdGeom.Xformable(prim).AddScaleOp().Set(vector(rng, 0.5, 2))
    return Case(save(stage, rng, folder))


def form_difference(prim, corners):
    """`corners` are in the shape's own space."""
    kind = prim.GetTypeName()
    sizes = [prim.GetAttribute(name).Get() for name in SIZES[kind]]
    volume, wanted = np.linalg.det(corners).sum() / 6, VOLUMES[kind](*sizes)
    if not (1 - VOLUME_LOSS) * wanted - 1e-4 <= volume <= 1.001 * wanted + 1e-4:
        return f"volume: the {kind} encloses {volume:.4g}, not {wanted:.4g}"
    axis = "XYZ".index(prim.GetAttribute("axis").Get()) if prim.HasAttribute("axis") else None
    if kind == "Plane" and (np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, axis] <= 0).any():
        return "winding: the Plane faces away from its axis"
    if kind in ("Cone", "Cylinder_1"):
        top = np.delete(corners[corners[..., axis] > 0.499 * sizes[-1]], axis, axis=1)
        if abs(np.linalg.norm(top, axis=1).max() - (0 if kind == "Cone" else sizes[0])) > 1e-3:
            return f"direction: the {kind} is upside down"
    return None


def find_difference(case):
    stage = Usd.Stage.Open(str(case.root))
    shape = UsdGeom.Boundable(stage.GetPrimAtPath("/Shape"))
    world = np.array(shape.GetLocalTransformation()) @ stage_to_scene(stage)
    extent = UsdGeom.Boundable.ComputeExtentFromPlugins(shape, Usd.TimeCode.Default())
    wanted = np.sort(transformed(np.array(extent), world), axis=0)
    try:
        box = plinth_view.info(case.root)["bounds"]
        corners = plinth_view.triangles(case.root)["position"]
    except plinth_view.Refusal as refusal:
        return f"refusal with {refusal}"
    bounds = box and np.array([box["min"], box["max"]])
    if not box or (np.abs(bounds - wanted) > WIDTH_LOSS * np.ptp(wanted, axis=0) + 1e-5 * np.abs(wanted).max()).any():
        return f"bounds: the {shape.GetPrim().GetTypeName()} has {box}, not {shown(wanted)}"
    return form_difference(shape.GetPrim(), transformed(corners, np.linalg.inv(world)))

"""Prints what drawn_corners.c does, but as OpenUSD reads, skins and morphs a file. Run it with OpenUSD's Python.

usage: openusd_corners.py FILE SECONDS...
"""

import json
import sys

import numpy as np
from pxr import Gf, Usd, UsdGeom, UsdShade, UsdSkel


def source_of(shader, name):
    """The shader that an input is connected to, or None."""
    sources = shader.GetInput(name).GetConnectedSources()[0]
    return UsdShade.Shader(sources[0].source) if sources else None


def primvar_read_by(reader, prim):
    return np.array(UsdGeom.PrimvarsAPI(prim).GetPrimvar(reader.GetInput("varname").Get()).Get(), dtype=float)


def uvs_from(shader, prim):
    if shader.GetShaderId() != "UsdTransform2d":
        return primvar_read_by(shader, prim)
    angle = np.radians(shader.GetInput("rotation").Get())
    turn = [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
    scaled = uvs_from(source_of(shader, "in"), prim) * shader.GetInput("scale").Get()
    return scaled @ turn + shader.GetInput("translation").Get()


def paint(bound, prim, count):
    """The uv, colour and opacity at each point."""
    surface = UsdShade.MaterialBindingAPI(bound).ComputeBoundMaterial()[0].ComputeSurfaceSource()[0]
    rows = np.zeros((count, 6))
    for name, columns, channels in ("diffuseColor", slice(2, 5), slice(0, 3)), ("opacity", 5, 3):
        source = source_of(surface, name)
        if not source:
            rows[:, columns] = surface.GetInput(name).Get()
        elif source.GetShaderId() == "UsdUVTexture":
            rows[:, columns] = np.array(source.GetInput("scale").Get())[channels]
            rows[:, :2] = uvs_from(source_of(source, "st"), prim) * [1, -1] + [0, 1]
        else:
            rows[:, columns] = primvar_read_by(source, prim)
    return rows


def morphed(prim, skinning, skeleton, points, normals, time):
    weights = skinning.GetBlendShapeMapper().Remap(skeleton.GetAnimQuery().ComputeBlendShapeWeights(time))
    shapes = UsdSkel.BlendShapeQuery(UsdSkel.BindingAPI(prim))
    terms = (*shapes.ComputeSubShapeWeights(weights), shapes.ComputeBlendShapePointIndices())
    assert shapes.ComputeDeformedPoints(*terms, shapes.ComputeSubShapePointOffsets(), points)
    for weight, target in zip(weights, UsdSkel.BindingAPI(prim).GetBlendShapeTargetsRel().GetTargets()):
        shape = UsdSkel.BlendShape.Get(prim.GetStage(), target)
        offsets = shape.GetNormalOffsetsAttr().Get()
        if offsets:
            normals[np.array(shape.GetPointIndicesAttr().Get())] += weight * np.array(offsets)


def posed(prim, cache, time):
    """The points and normals in world space. OpenUSD skins normals differently, so skinned ones are 0."""
    points = UsdGeom.PointBased(prim).GetPointsAttr().Get(time)
    normals = np.array(UsdGeom.PointBased(prim).GetNormalsAttr().Get() or [(0, 0, 0)] * len(points), dtype=float)
    holder = prim
    if prim.HasAPI(UsdSkel.BindingAPI):
        skinning = cache.GetSkinningQuery(prim)
        skeleton = cache.GetSkelQuery(UsdSkel.BindingAPI(prim).GetSkeleton())
        if skinning.HasBlendShapes():
            morphed(prim, skinning, skeleton, points, normals, time)
        if skinning.HasJointInfluences():
            assert skinning.ComputeSkinnedPoints(skeleton.ComputeSkinningTransforms(time), points, time)
            holder, normals = skeleton.GetPrim(), 0 * normals
    matrix = UsdGeom.Xformable(holder).ComputeLocalToWorldTransform(time)
    normals = normals @ np.array(Gf.Matrix4d(matrix).GetInverse())[:3, :3].T
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    return np.hstack([np.array(points) @ np.array(matrix)[:3, :3] + np.array(matrix)[3, :3], normals])


def corners_of(prim, cache, time):
    vertices = posed(prim, cache, time)
    faces = np.arange(len(vertices))
    if prim.IsA(UsdGeom.Mesh):
        assert set(UsdGeom.Mesh(prim).GetFaceVertexCountsAttr().Get()) == {3}
        faces = np.array(UsdGeom.Mesh(prim).GetFaceVertexIndicesAttr().Get()).reshape(-1, 3)
    subsets = UsdShade.MaterialBindingAPI(prim).GetMaterialBindSubsets()
    groups = [(subset.GetPrim(), faces[np.array(subset.GetIndicesAttr().Get())]) for subset in subsets]
    for bound, own in groups or [(prim, faces)]:
        yield np.hstack([vertices, paint(bound, prim, len(vertices))])[own.ravel()]


def corners(stage, seconds):
    time = Usd.TimeCode(stage.GetStartTimeCode() + seconds * stage.GetTimeCodesPerSecond())
    cache = UsdSkel.Cache()
    if stage.GetDefaultPrim().IsA(UsdSkel.Root):
        cache.Populate(UsdSkel.Root(stage.GetDefaultPrim()), Usd.TraverseInstanceProxies())
    shown = (prim for prim in stage.Traverse(Usd.TraverseInstanceProxies())
             if prim.IsA(UsdGeom.PointBased) and UsdGeom.Imageable(prim).ComputeVisibility(time) != "invisible")
    return np.vstack([np.zeros((0, 12)), *(rows for prim in shown for rows in corners_of(prim, cache, time))])


if __name__ == "__main__":
    opened = Usd.Stage.Open(sys.argv[1])
    json.dump([corners(opened, float(seconds)).tolist() for seconds in sys.argv[2:]], sys.stdout)

"""What OpenUSD says that a stage shows at some time, as faces in plinth's conventions.

Matrices take row vectors, as USD's do.
"""

from dataclasses import dataclass

import numpy as np
from pxr import Sdf, Usd, UsdGeom, UsdShade, UsdSkel, Vt

Z_UP_TO_Y_UP = np.array([[1, 0, 0, 0], [0, 0, -1, 0], [0, 1, 0, 0], [0, 0, 0, 1]])
SCENE_PRIMS = Usd.TraverseInstanceProxies(Usd.PrimDefaultPredicate)
# Everything beneath an `over` counts as undefined, and prototypes are often kept there.
PROTOTYPE_PRIMS = Usd.TraverseInstanceProxies(Usd.PrimIsActive & Usd.PrimHasDefiningSpecifier)


@dataclass
class Face:
    """Its corners run counter-clockwise, seen from the front."""

    prim: Usd.Prim
    corners: dict  # rows of "position", and of "normal", "uv" and "color" where the stage states them
    is_plain: bool  # it has neither a material nor a display colour
    is_double_sided: bool


def stage_to_scene(stage):
    units = np.diag([UsdGeom.GetStageMetersPerUnit(stage)] * 3 + [1])
    return units @ Z_UP_TO_Y_UP if UsdGeom.GetStageUpAxis(stage) == "Z" else units


def rest_time(stage):
    has_start = stage.HasAuthoredMetadata("startTimeCode")
    return Usd.TimeCode(stage.GetStartTimeCode()) if has_start else Usd.TimeCode.EarliestTime()


def transformed(points, matrix):
    return points @ matrix[:3, :3] + matrix[3, :3]


def bound_material(prim):
    """plinth takes the binding for previews, or else for all purposes, or else for final renders."""
    binding = UsdShade.MaterialBindingAPI(prim)
    material, relationship = binding.ComputeBoundMaterial("preview")
    return material if relationship else binding.ComputeBoundMaterial("full")[0]


class View:
    def __init__(self, stage, time):
        self.stage, self.time = stage, time
        self.to_scene = stage_to_scene(stage)
        self.faces = []
        self.meshes = []  # the prims that are drawn, depth first
        self.skeleton_cache = UsdSkel.Cache()
        self.visit_children(stage.GetPseudoRoot(), self.to_scene, SCENE_PRIMS)

    def positions(self):
        return np.concatenate([np.empty((0, 3)), *(face.corners["position"] for face in self.faces)])

    def triangle_count(self):
        return sum(len(face.corners["position"]) - 2 for face in self.faces)

    # ---- The hierarchy

    def visit_children(self, prim, world, predicate):
        for child in prim.GetFilteredChildren(predicate):
            self.visit(child, world, predicate)

    def visit(self, prim, world, predicate):
        if prim.IsA(UsdGeom.Xformable):
            xformable = UsdGeom.Xformable(prim)
            above = self.to_scene if xformable.GetResetXformStack() else world
            world = np.array(xformable.GetLocalTransformation(self.time)) @ above
        if prim.IsA(UsdSkel.Root):
            self.skeleton_cache.Populate(UsdSkel.Root(prim), SCENE_PRIMS)
        if prim.IsA(UsdGeom.PointInstancer):
            self.visit_copies(UsdGeom.PointInstancer(prim), world)
            return
        if prim.IsA(UsdGeom.Mesh) and self.is_drawn(UsdGeom.Imageable(prim)):
            self.add_mesh(UsdGeom.Mesh(prim), world)
        self.visit_children(prim, world, predicate)

    def is_drawn(self, imageable):
        is_visible = imageable.ComputeVisibility(self.time) != "invisible"
        return is_visible and imageable.ComputePurpose() in ("default", "render")

    def visit_copies(self, instancer, world):
        prototypes = [self.stage.GetPrimAtPath(path) for path in instancer.GetPrototypesRel().GetTargets()]
        placements = instancer.ComputeInstanceTransformsAtTime(
            self.time, self.time, instancer.ExcludeProtoXform, instancer.IgnoreMask)
        mask = instancer.ComputeMaskAtTime(self.time) or [True] * len(placements)
        for index, placement, shows in zip(instancer.GetProtoIndicesAttr().Get(self.time), placements, mask):
            if shows and self.is_drawn(instancer):
                self.visit(prototypes[index], np.array(placement) @ world, PROTOTYPE_PRIMS)

    # ---- Skinning

    def morphed(self, prim, points, skinning, skeleton):
        animation = skeleton.GetAnimQuery()
        if not skinning.HasBlendShapes() or not animation or not animation.GetBlendShapeOrder():
            return points
        by_name = dict(zip(animation.GetBlendShapeOrder(), animation.ComputeBlendShapeWeights(self.time)))
        weights = Vt.FloatArray([by_name.get(name, 0) for name in skinning.GetBlendShapeOrder()])
        shapes = UsdSkel.BlendShapeQuery(UsdSkel.BindingAPI(prim))
        offsets = shapes.ComputeBlendShapePointIndices(), shapes.ComputeSubShapePointOffsets()
        if not shapes.ComputeDeformedPoints(*shapes.ComputeSubShapeWeights(weights), *offsets, points):
            raise ValueError(f"OpenUSD can't apply the blend shapes of {prim.GetPath()}")
        return points

    def deformed(self, prim, points, world):
        """The points, and the matrix that places them."""
        skinning = self.skeleton_cache.GetSkinningQuery(prim)
        if not skinning:
            return points, world
        skeleton = self.skeleton_cache.GetSkelQuery(UsdSkel.BindingAPI(prim).GetInheritedSkeleton())
        points = self.morphed(prim, Vt.Vec3fArray(list(points)), skinning, skeleton)
        if not skinning.HasJointInfluences():
            return points, world
        if not skinning.ComputeSkinnedPoints(skeleton.ComputeSkinningTransforms(self.time), points, self.time):
            raise ValueError(f"OpenUSD can't skin {prim.GetPath()}")
        return points, np.array(skeleton.GetSkeleton().ComputeLocalToWorldTransform(self.time)) @ self.to_scene

    # ---- Meshes

    def diffuse_color(self, material):
        """None if it has no shader that states one."""
        shader = material.ComputeSurfaceSource()[0]
        is_known = shader and shader.GetPrim().IsDefined() and shader.GetShaderId() == "UsdPreviewSurface"
        return shader.GetInput("diffuseColor").Get(self.time) if is_known and shader.GetInput("diffuseColor") else None

    def primvar(self, mesh, name):
        """Its values and its interpolation."""
        primvar = UsdGeom.PrimvarsAPI(mesh).FindPrimvarWithInheritance(name)
        return (primvar.ComputeFlattened(self.time), primvar.GetInterpolation()) if primvar else (None, None)

    def stated_normals(self, mesh):
        if mesh.GetSubdivisionSchemeAttr().Get() != "none":
            return None, None
        primvar = self.primvar(mesh, "normals")
        return primvar if primvar[0] else (mesh.GetNormalsAttr().Get(self.time), mesh.GetNormalsInterpolation())

    def corner_values(self, mesh, sizes, indices, points, world):
        """For each attribute, a row for each corner of the mesh."""
        rows = {"constant": np.zeros_like(indices), "uniform": np.repeat(np.arange(len(sizes)), sizes),
                "vertex": indices, "varying": indices, "faceVarying": np.arange(len(indices))}
        stated = {"position": (points, "vertex"), "normal": self.stated_normals(mesh),
                  "uv": self.primvar(mesh, "st"), "color": self.primvar(mesh, "displayColor")}
        values = {name: np.array(array, float)[rows[how]] for name, (array, how) in stated.items() if array}
        values["position"] = transformed(values["position"], world)
        if "normal" in values:
            normals = values["normal"] @ np.linalg.inv(world[:3, :3]).T
            values["normal"] = normals / np.linalg.norm(normals, axis=1, keepdims=True)
        if "uv" in values:
            values["uv"] = values["uv"] * (1, -1) + (0, 1)
        return values

    def face_materials(self, mesh, count):
        materials = [bound_material(mesh.GetPrim())] * count
        for subset in UsdShade.MaterialBindingAPI(mesh).GetMaterialBindSubsets():
            for face in subset.GetIndicesAttr().Get(self.time):
                materials[face] = bound_material(subset.GetPrim())
        return materials

    def add_mesh(self, mesh, world):
        attributes = mesh.GetFaceVertexCountsAttr(), mesh.GetFaceVertexIndicesAttr(), mesh.GetPointsAttr()
        sizes, indices, points = (attribute.Get(self.time) for attribute in attributes)
        if not (sizes and indices and points):
            return
        self.meshes.append(mesh.GetPrim())
        points, world = self.deformed(mesh.GetPrim(), points, world)
        values = self.corner_values(mesh, np.array(sizes), np.array(indices), points, world)
        is_reversed = (mesh.GetOrientationAttr().Get() == "leftHanded") != (np.linalg.det(world) < 0)
        holes = set(mesh.GetHoleIndicesAttr().Get(self.time) or ())
        starts = np.cumsum([0, *sizes])
        for face, material in enumerate(self.face_materials(mesh, len(sizes))):
            if face in holes:
                continue
            order = np.arange(starts[face], starts[face + 1])[:: -1 if is_reversed else 1]
            corners = {name: rows[order] for name, rows in values.items() if not (material and name == "color")}
            if material and (color := self.diffuse_color(material)):
                corners["color"] = np.tile(color, (len(order), 1))
            is_plain = not material and "color" not in corners
            self.faces.append(Face(mesh.GetPrim(), corners, is_plain, mesh.GetDoubleSidedAttr().Get()))


def select_variants(layer, selections):
    """Does in memory what `--variant` does, given that sets which lack the variant are joined with no others.

    A session layer could not: it reaches neither into instances nor above the target of a reference.
    """
    paths = []
    layer.Traverse(Sdf.Path.absoluteRootPath, paths.append)
    for spec in filter(None, map(layer.GetPrimAtPath, paths)):
        for name, variant in selections.items() if spec != layer.pseudoRoot else ():
            has_set = name in spec.variantSets
            if (variant in spec.variantSets[name].variants) if has_set else (name in spec.variantSelections):
                spec.variantSelections[name] = variant

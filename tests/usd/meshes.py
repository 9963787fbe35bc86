"""Generates meshes with primvars of every interpolation, holes, subsets and either orientation, and point caches."""

import math

from pxr import Gf, Sdf, UsdGeom, UsdShade, Vt

from comparison import Case
from stages import Timeline, Types, add_triangle, bind_new_material, color, new_stage, place, save, vector

INTERPOLATIONS = ("constant", "uniform", "vertex", "varying", "faceVarying")


def topology(rng):
    """A bumpy grid of quads and triangles that share points, a polygon apart, and a point that nothing uses."""
    width, height = rng.randint(2, 5), rng.randint(2, 4)
    points = [(x, y, round(rng.uniform(0, 0.2), 3)) for y in range(height) for x in range(width)]
    faces = []
    for a in (y * width + x for y in range(height - 1) for x in range(width - 1)):
        b, c, d = a + 1, a + width + 1, a + width
        faces += rng.choice(([[a, b, c, d]], [[b, c, d, a]], [[a, b, c], [a, c, d]]))
    sides = rng.randint(5, 8)
    faces.append(list(range(len(points) + 1, len(points) + 1 + sides)))
    points += [(9, 9, 9), *((math.cos(math.tau * i / sides), math.sin(math.tau * i / sides), 2) for i in range(sides))]
    rng.shuffle(faces)
    return points, faces


def add_primvar(prim, name, value_type, make, counts, rng):
    interpolation = rng.choice(list(counts))
    count = counts[interpolation]
    primvar = UsdGeom.PrimvarsAPI(prim).CreatePrimvar(name, value_type)
    if interpolation != "constant" or rng.random() < 0.5:
        primvar.SetInterpolation(interpolation)
    stored = count
    if rng.random() < 0.5:
        stored = rng.randint(1, count + 2)
        primvar.SetIndices(Vt.IntArray([rng.randrange(stored) for _ in range(count)]))
    primvar.Set([make() for _ in range(stored)])


def add_primvars(mesh, counts, rng):
    def normal():
        return (Gf.Vec3f(vector(rng, -1, 1)) + Gf.Vec3f(0, 0, 1.5)).GetNormalized()

    if rng.random() < 0.5:
        interpolation = rng.choice(INTERPOLATIONS)
        mesh.CreateNormalsAttr([normal() for _ in range(counts[interpolation])])
        if interpolation != "vertex" or rng.random() < 0.5:
            mesh.SetNormalsInterpolation(interpolation)
    if rng.random() < 0.4:
        add_primvar(mesh, "normals", Types.Normal3fArray, normal, counts, rng)
    if rng.random() < 0.7:
        uv_type = rng.choice((Types.TexCoord2fArray, Types.TexCoord2fArray, Types.Float2Array, Types.TexCoord2dArray))
        add_primvar(mesh, "st", uv_type, lambda: vector(rng, -1, 2)[:2], counts, rng)
    if rng.random() < 0.6:
        add_primvar(mesh, "displayColor", Types.Color3fArray, lambda: color(rng), counts, rng)


def add_subsets(mesh, face_count, rng):
    owners = [rng.randrange(4) for _ in range(face_count)]
    for owner in range(rng.randint(1, 3)):
        faces = [face for face in rng.sample(range(face_count), face_count) if owners[face] == owner]
        subset = UsdShade.MaterialBindingAPI(mesh).CreateMaterialBindSubset(f"part{owner}", Vt.IntArray(faces))
        if rng.random() < 0.85:
            bind_new_material(subset.GetPrim(), rng)
    if rng.random() < 0.3:
        UsdGeom.Subset.CreateGeomSubset(mesh, "selection", "face", Vt.IntArray([0]), "modelling")


def add_mesh(stage, path, rng):
    points, faces = topology(rng)
    mesh = UsdGeom.Mesh.Define(stage, path)
    mesh.CreatePointsAttr(points)
    mesh.CreateFaceVertexCountsAttr([len(face) for face in faces])
    mesh.CreateFaceVertexIndicesAttr(sum(faces, []))
    place(mesh, rng)
    if rng.random() < 0.3:
        mesh.AddScaleOp(opSuffix="mirror").Set((1, -1.5, 1))
    if rng.random() < 0.8:
        mesh.CreateSubdivisionSchemeAttr("none")
    if rng.random() < 0.5:
        mesh.CreateOrientationAttr(rng.choice(("leftHanded", "leftHanded", "rightHanded")))
    if rng.random() < 0.4:
        mesh.CreateDoubleSidedAttr(rng.random() < 0.7)
    if rng.random() < 0.3:
        mesh.CreateHoleIndicesAttr(sorted(rng.sample(range(len(faces)), rng.randint(1, len(faces) // 2))))
    add_primvars(mesh, dict(zip(INTERPOLATIONS, (1, len(faces), len(points), len(points), sum(map(len, faces))))), rng)
    if rng.random() < 0.4:
        add_subsets(mesh, len(faces), rng)
    if rng.random() < 0.3:
        bind_new_material(mesh.GetPrim(), rng)


def meshes(rng, folder):
    stage = new_stage(rng)
    group = UsdGeom.Xform.Define(stage, "/Group")
    if rng.random() < 0.3:
        add_primvar(group, "displayColor", Types.Color3fArray, lambda: color(rng), {"constant": 1}, rng)
    for number in range(3):
        add_mesh(stage, f"/Group/mesh{number}", rng)
    return Case(save(stage, rng, folder))


def point_caches(rng, folder):
    """One triangle whose points have samples, and copies of it that play them at other times."""
    stage = new_stage(rng)
    timeline = Timeline(stage, rng)
    points = add_triangle(stage, "/Cache", rng).GetPointsAttr()
    still = points.Get()
    for time in rng.sample(range(timeline.first - 12, timeline.last + 13, 3), rng.randint(2, 12)):
        points.Set([point + Gf.Vec3f(vector(rng, -0.5, 0.5)) for point in still], time)
    for number in range(2):
        copy = stage.DefinePrim(f"/Copy{number}")
        offset = Sdf.LayerOffset(rng.choice((-40, -7, -3, 0, 2, 9, 40)), rng.choice((1, 1, 0.5, 2)))
        copy.GetReferences().AddInternalReference("/Cache", offset)
        place(UsdGeom.Xformable(copy), rng)
    return Case(save(stage, rng, folder), moments=timeline.moments(1e-4, 1e-4))

"""Generates hierarchies of transform operations: any stack at rest, and the stacks that animators use in motion."""

from pxr import Gf, UsdGeom

from comparison import Case
from stages import Timeline, add_triangle, new_stage, rigid_matrix, rotation, save, vector

Op = UsdGeom.XformOp
QUATERNIONS = {Op.PrecisionDouble: Gf.Quatd, Op.PrecisionFloat: Gf.Quatf, Op.PrecisionHalf: Gf.Quath}
VECTORS = {Op.PrecisionDouble: Gf.Vec3d, Op.PrecisionFloat: Gf.Vec3f, Op.PrecisionHalf: Gf.Vec3h}
EULERS = ["Rotate" + order for order in ("XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX")]
TURNS = [*EULERS, "RotateX", "RotateY", "RotateZ", "Orient", "Orient"]
ALONG_ONE_AXIS = [kind + axis for kind in ("Translate", "Scale") for axis in "XYZ"]
KINDS = [*TURNS, *ALONG_ONE_AXIS, *["Translate", "Scale", "Transform"] * 3]


def add_op(xformable, kind, precision, suffix="", is_inverse=False):
    precision = Op.PrecisionDouble if kind == "Transform" else precision
    return xformable.AddXformOp(getattr(Op, "Type" + kind), precision, suffix, is_inverse)


def op_value(kind, precision, rng, degrees=360, may_mirror=True):
    if kind == "Orient":
        return QUATERNIONS[precision](rotation(rng, degrees).GetQuat())
    if kind == "Transform":
        return Gf.Matrix4d().SetScale(Gf.Vec3d(vector(rng, 0.6, 1.6))) * rigid_matrix(rng, degrees)
    if kind.startswith("Scale"):
        values = [-size if may_mirror and rng.random() < 0.15 else size for size in vector(rng, 0.6, 1.6)]
    else:
        values = vector(rng, -degrees, degrees) if kind.startswith("Rotate") else vector(rng)
    return VECTORS[precision](*values) if kind in ("Translate", "Scale", *EULERS) else values[0]


def add_any_stack(xformable, rng):
    added = []
    for number in range(rng.randint(0, 4)):
        kind, precision = rng.choice(KINDS), rng.choice(list(VECTORS))
        suffix = rng.choice((f"s{number}", f"rig:s{number}")) if number else ""
        add_op(xformable, kind, precision, suffix).Set(op_value(kind, precision, rng))
        added.append((kind, precision, suffix))
    for op in added[:-1]:
        # OpenUSD 25.11 inverts a scale along one axis by negating it.
        if rng.random() < 0.3 and op[0] not in ("ScaleX", "ScaleY", "ScaleZ"):
            add_op(xformable, *op, is_inverse=True)
    if added and rng.random() < 0.2:
        xformable.SetXformOpOrder(xformable.GetOrderedXformOps()[1:])  # An operation that isn't listed has no effect.


def add_animated_stack(xformable, timeline, rng):
    def animate(kind):
        precision = rng.choice((Op.PrecisionDouble, Op.PrecisionFloat))
        timeline.set(add_op(xformable, kind, precision).GetAttr(), lambda: op_value(kind, precision, rng, 40, False))

    if rng.random() < 0.2:
        # OpenUSD blends matrices element by element, which shears them unless they turn alike.
        turn = Gf.Matrix4d(rotation(rng), Gf.Vec3d())
        timeline.set(xformable.AddTransformOp().GetAttr(), lambda: Gf.Matrix4d(turn).SetTranslateOnly(vector(rng)))
        return
    has_pivot = rng.random() < 0.3
    animate("Translate")
    if has_pivot:
        xformable.AddTranslateOp(opSuffix="pivot").Set(vector(rng))
    for kind in rng.sample(TURNS[:-1], rng.choice((0, 1, 1, 1, 2))):
        animate(kind)
    if rng.random() < 0.5:
        animate("Scale")
    if has_pivot:
        xformable.AddTranslateOp(opSuffix="pivot", isInverseOp=True)


def add_tree(stage, rng, add_stack):
    """Returns its meshes."""
    parents, meshes = [""], []
    for number in range(4):
        path = f"{rng.choice(parents)}/group{number}"
        parents.append(path)
        group = (UsdGeom.Scope if rng.random() < 0.15 else UsdGeom.Xform).Define(stage, path)
        meshes.append(add_triangle(stage, f"{path}/mesh{number}", rng))
        for xformable in filter(None, (UsdGeom.Xform(group), rng.random() < 0.4 and meshes[-1])):
            add_stack(xformable)
            if rng.random() < 0.15:
                xformable.SetResetXformStack(True)
    return meshes


def keeps_hierarchy(stage):
    """A prim that resets the stack becomes a root."""
    return not any(UsdGeom.Xformable(prim).GetResetXformStack() for prim in stage.Traverse())


def transforms(rng, folder):
    stage = new_stage(rng)
    add_tree(stage, rng, lambda xformable: add_any_stack(xformable, rng))
    # Quaternions of halves are not quite of unit length.
    has_halves = "quath" in stage.GetRootLayer().ExportToString()
    return Case(save(stage, rng, folder), 3e-3 if has_halves else 1e-4, keeps_hierarchy=keeps_hierarchy(stage))


def motion(rng, folder):
    stage = new_stage(rng)
    timeline = Timeline(stage, rng)
    meshes = add_tree(stage, rng, lambda xformable: add_animated_stack(xformable, timeline, rng))
    for mesh in meshes[1:]:
        if rng.random() < 0.4:
            imageable = UsdGeom.Imageable(rng.choice((mesh.GetPrim(), mesh.GetPrim().GetParent())))
            timeline.set(imageable.CreateVisibilityAttr(), lambda: rng.choice(("inherited", "invisible")), 1)
    for mesh in meshes:
        if rng.random() < 0.3:
            points = mesh.GetPointsAttr().Get()
            timeline.set(mesh.GetPointsAttr(), lambda: [p + Gf.Vec3f(vector(rng, -0.5, 0.5)) for p in points], 1)
    # Tracks can only approximate Euler angles and pivots between their keys.
    return Case(save(stage, rng, folder), 1e-4, timeline.moments(1e-3, 5e-3), keeps_hierarchy=keeps_hierarchy(stage))

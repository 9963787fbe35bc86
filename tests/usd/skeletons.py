"""Generates UsdSkel rigs: skeletons, sparse animations, skins in their own joint order, and blend shapes."""

from pxr import Gf, UsdGeom, UsdSkel

from comparison import Case
from stages import Timeline, color, new_stage, place, rigid_matrix, rotation, save, vector

SHAPE_NAMES = ("smile", "frown", "blink")
POINT_COUNT = 6


def joint_paths(rng):
    """Parents come first. There may be several roots."""
    paths = ["j0"]
    for number in range(1, rng.randint(2, 7)):
        paths.append(f"j{number}" if rng.random() < 0.1 else f"{rng.choice(paths[-3:])}/j{number}")
    return paths


def some_in_any_order(items, rng):
    return rng.sample(items, rng.randint(max(len(items) - 2, 1), len(items)))


def add_skeleton(stage, joints, rng):
    skeleton = UsdSkel.Skeleton.Define(stage, "/Rig/Skeleton")
    skeleton.CreateJointsAttr(joints)
    skeleton.CreateRestTransformsAttr([rigid_matrix(rng, 60) for _ in joints])
    skeleton.CreateBindTransformsAttr([rigid_matrix(rng, 60) for _ in joints])
    if rng.random() < 0.5:
        place(skeleton, rng)
    return skeleton


def add_animation(stage, joints, timeline, rng):
    animation = UsdSkel.Animation.Define(stage, rng.choice(("/Rig/Skeleton/Take", "/Rig/Take", "/Take")))
    moved = some_in_any_order(joints, rng) if rng.random() < 0.7 else joints
    animation.CreateJointsAttr(moved)
    timeline.set(animation.CreateTranslationsAttr(), lambda: [vector(rng) for _ in moved], 0.7)
    timeline.set(animation.CreateRotationsAttr(), lambda: [Gf.Quatf(rotation(rng, 80).GetQuat()) for _ in moved], 0.9)
    timeline.set(animation.CreateScalesAttr(), lambda: [Gf.Vec3h(*vector(rng, 0.7, 1.4)) for _ in moved], 0.4)
    shapes = some_in_any_order(SHAPE_NAMES, rng)
    animation.CreateBlendShapesAttr(shapes)
    timeline.set(animation.CreateBlendShapeWeightsAttr(), lambda: [round(rng.random(), 2) for _ in shapes], 0.8)
    return animation


def add_influences(binding, joints, rng):
    if rng.random() < 0.5:
        joints = some_in_any_order(joints, rng)
        binding.CreateJointsAttr(joints)
    is_constant = rng.random() < 0.3
    size = rng.randint(1, min(len(joints), 6))
    indices, weights = [], []
    for _ in range(1 if is_constant else POINT_COUNT):
        shares = [rng.randint(1, 8), *(rng.randint(0, 8) for _ in range(size - 1))]
        indices += rng.sample(range(len(joints)), size)
        weights += [share / sum(shares) for share in shares]
    binding.CreateJointIndicesPrimvar(is_constant, size).Set(indices)
    binding.CreateJointWeightsPrimvar(is_constant, size).Set(weights)
    if rng.random() < 0.7:
        binding.CreateGeomBindTransformAttr(Gf.Matrix4d().SetScale(rng.choice((1, 1, 0.5))) * rigid_matrix(rng))


def add_blend_shape(stage, path, rng):
    shape = UsdSkel.BlendShape.Define(stage, path)
    count = POINT_COUNT
    if rng.random() < 0.6:
        count = rng.randint(1, POINT_COUNT)
        shape.CreatePointIndicesAttr(rng.sample(range(POINT_COUNT), count))
    shape.CreateOffsetsAttr([vector(rng, -1, 1) for _ in range(count)])
    for number, weight in enumerate(rng.sample((0.25, 0.5, 0.75), rng.choice((0, 0, 1, 2)))):
        between = shape.CreateInbetween(f"step{number}")
        between.SetWeight(weight)
        between.SetOffsets([vector(rng, -1, 1) for _ in range(count)])
    return path


def add_skin(stage, path, joints, rng):
    mesh = UsdGeom.Mesh.Define(stage, path)
    mesh.CreatePointsAttr([(i // 2 * 2, i % 2 * 2, round(rng.random(), 3)) for i in range(POINT_COUNT)])
    mesh.CreateFaceVertexCountsAttr([3] * 4)
    mesh.CreateFaceVertexIndicesAttr([0, 2, 1, 1, 2, 3, 2, 4, 3, 3, 4, 5])
    mesh.CreateDisplayColorAttr([color(rng)])
    if rng.random() < 0.4:
        place(mesh, rng)  # Only a mesh without influences heeds this.
    binding = UsdSkel.BindingAPI.Apply(mesh.GetPrim())
    has_shapes = rng.random() < 0.5
    if not has_shapes or rng.random() < 0.8:
        add_influences(binding, joints, rng)
    if has_shapes:
        names = some_in_any_order(SHAPE_NAMES, rng)
        binding.CreateBlendShapesAttr(names)
        targets = [add_blend_shape(stage, f"{path}/target{number}", rng) for number in range(len(names))]
        binding.CreateBlendShapeTargetsRel().SetTargets(targets)
    return binding


def skeletons(rng, folder):
    stage = new_stage(rng)
    timeline = Timeline(stage, rng)
    # The clip's start would otherwise depend on whether weights that no mesh uses count.
    stage.SetStartTimeCode(timeline.start)
    stage.SetEndTimeCode(timeline.last)
    root = UsdSkel.Root.Define(stage, "/Rig")
    timeline.set(root.AddTranslateOp(opSuffix="walk").GetAttr(), lambda: vector(rng), 0.3)
    place(root, rng)
    joints = joint_paths(rng)
    skeleton = add_skeleton(stage, joints, rng)
    if rng.random() < 0.9:
        holder = UsdSkel.BindingAPI.Apply(rng.choice((skeleton, skeleton, root)).GetPrim())
        holder.CreateAnimationSourceRel().SetTargets([add_animation(stage, joints, timeline, rng).GetPath()])
    skins = [add_skin(stage, f"/Rig/skin{number}", joints, rng) for number in range(rng.randint(1, 3))]
    for binding in skins if rng.random() < 0.7 else [UsdSkel.BindingAPI.Apply(root.GetPrim())]:
        binding.CreateSkeletonRel().SetTargets([skeleton.GetPath()])
    # OpenUSD rounds a scale between samples to a half.
    return Case(save(stage, rng, folder), 2e-3, timeline.moments(2e-3, 2e-3))

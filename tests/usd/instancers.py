"""Generates point instancers: nested, masked and animated, with their prototypes in the usual places."""

from pxr import Gf, Sdf, UsdGeom

from comparison import Case
from stages import Timeline, Types, add_triangle, bind_new_material, new_stage, place, rotation, save, vector


class Generator:
    def __init__(self, rng):
        self.rng = rng
        self.stage = new_stage(rng)
        self.timeline = Timeline(self.stage, rng)
        self.share_animated = rng.choice((0, 0.5))
        self.libraries = []  # prims that become `over`s, once all beneath them is defined

    def add_prototype(self, path, depth):
        rng, stage = self.rng, self.stage
        if depth < 2 and rng.random() < 0.25:
            self.add_instancer(path, depth + 1)
            return
        if rng.random() < 0.5:
            root = add_triangle(stage, path, rng)
        else:
            root = UsdGeom.Xform.Define(stage, path)
            place(add_triangle(stage, f"{path}/first", rng), rng)
            add_triangle(stage, f"{path}/second", rng).CreatePurposeAttr(rng.choice(("default", "render", "proxy")))
        if rng.random() < 0.6:
            place(root, rng)
        if rng.random() < 0.3:
            bind_new_material(root.GetPrim(), rng)

    def prototypes_parent(self, path):
        where = self.rng.choice(("child", "scope", "over", "library"))
        if where == "child":
            return path
        parent = f"/Library{len(self.libraries)}" if where == "library" else f"{path}/Prototypes"
        prim = UsdGeom.Scope.Define(self.stage, parent).GetPrim()
        if where != "scope":
            self.libraries.append(prim)
        return parent

    def add_placements(self, instancer, count):
        def state(attribute, make):
            self.timeline.set(attribute, lambda: [make() for _ in range(count)], self.share_animated)

        rng = self.rng
        state(instancer.CreatePositionsAttr(), lambda: vector(rng, -8, 8))
        if rng.random() < 0.6:
            state(instancer.CreateOrientationsAttr(), lambda: Gf.Quath(rotation(rng, 80).GetQuat()))
        if rng.random() < 0.3:
            attribute = instancer.GetPrim().CreateAttribute("orientationsf", Types.QuatfArray, custom=False)
            state(attribute, lambda: Gf.Quatf(rotation(rng, 80).GetQuat()))
        if rng.random() < 0.6:
            state(instancer.CreateScalesAttr(), lambda: vector(rng, 0.5, 1.5))

    def add_masks(self, instancer, count):
        """The first copy always shows."""
        rng = self.rng
        ids = list(range(count))
        if rng.random() < 0.5:
            ids = rng.sample(range(2 * count), count)
            instancer.CreateIdsAttr(ids)
        if rng.random() < 0.4:
            self.timeline.set(instancer.CreateInvisibleIdsAttr(), lambda: [i for i in ids[1:] if rng.random() < 0.4],
                              self.share_animated)
        if rng.random() < 0.3:
            instancer.DeactivateId(rng.choice(ids[1:]))

    def add_instancer(self, path, depth):
        rng = self.rng
        instancer = UsdGeom.PointInstancer.Define(self.stage, path)
        if rng.random() < 0.6:
            place(instancer, rng)
        parent = self.prototypes_parent(path)
        prototypes = [f"{parent}/kind{number}" for number in range(rng.randint(1, 3))]
        for prototype in prototypes:
            self.add_prototype(prototype, depth)
        instancer.CreatePrototypesRel().SetTargets(rng.sample(prototypes, len(prototypes)))
        count = rng.randint(2, 6 - 2 * depth)
        instancer.CreateProtoIndicesAttr([rng.randrange(len(prototypes)) for _ in range(count)])
        self.add_placements(instancer, count)
        self.add_masks(instancer, count)


def instancers(rng, folder):
    generator = Generator(rng)
    place(UsdGeom.Xform.Define(generator.stage, "/World"), rng)
    generator.add_instancer("/World/Copies", 0)
    for library in generator.libraries:
        library.SetSpecifier(Sdf.SpecifierOver)
    # Quaternions of halves are not quite of unit length.
    tolerance = 2e-3
    moments = generator.timeline.moments(tolerance, 2 * tolerance) if generator.share_animated else {}
    if moments:
        # The clip's start would otherwise depend on whether unused prototypes count.
        generator.stage.SetStartTimeCode(generator.timeline.start)
        generator.stage.SetEndTimeCode(generator.timeline.last)
    return Case(save(generator.stage, rng, folder), tolerance, moments, keeps_hierarchy=False)

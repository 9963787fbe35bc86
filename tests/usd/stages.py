"""What the generators of single-layer stages share."""

from pxr import Gf, Sdf, Usd, UsdGeom, UsdShade

Types = Sdf.ValueTypeNames


def new_stage(rng):
    stage = Usd.Stage.CreateInMemory()
    if rng.random() < 0.7:
        UsdGeom.SetStageUpAxis(stage, rng.choice("YZ"))
    if rng.random() < 0.7:
        UsdGeom.SetStageMetersPerUnit(stage, rng.choice((1, 1, 0.01, 0.001, 0.0254, 10)))
    return stage


def save(stage, rng, folder):
    path = folder / rng.choice(("root.usda", "root.usdc"))
    stage.GetRootLayer().Export(str(path))
    return path


def vector(rng, low=-3, high=3):
    return tuple(round(rng.uniform(low, high), 3) for _ in range(3))


def color(rng):
    """Never a grey, which is what a mesh without a colour gets."""
    return round(rng.uniform(0, 0.4), 3), round(rng.random(), 3), round(rng.uniform(0.6, 1), 3)


def rotation(rng, degrees=180):
    return Gf.Rotation(Gf.Vec3d(vector(rng)), rng.uniform(-degrees, degrees))


def rigid_matrix(rng, degrees=180):
    return Gf.Matrix4d(rotation(rng, degrees), Gf.Vec3d(vector(rng)))


def place(xformable, rng):
    xformable.AddTranslateOp().Set(vector(rng))
    xformable.AddRotateXYZOp().Set(vector(rng, -180, 180))
    xformable.AddScaleOp().Set((round(rng.uniform(0.5, 2), 2),) * 3)


def add_triangle(stage, path, rng):
    mesh = UsdGeom.Mesh.Define(stage, path)
    mesh.CreateFaceVertexCountsAttr([3])
    mesh.CreateFaceVertexIndicesAttr([0, 1, 2])
    mesh.CreatePointsAttr([Gf.Vec3f(vector(rng, -0.3, 0.3)) + 2 * Gf.Vec3f.Axis(axis) for axis in range(3)])
    mesh.CreateDisplayColorAttr([color(rng)])
    return mesh


def bind_new_material(prim, rng):
    stage = prim.GetStage()
    looks = UsdGeom.Scope.Define(stage, "/Looks").GetPrim()
    material = UsdShade.Material.Define(stage, f"/Looks/paint{len(looks.GetChildren())}")
    shader = UsdShade.Shader.Define(stage, material.GetPath().AppendChild("surface"))
    shader.CreateIdAttr("UsdPreviewSurface")
    shader.CreateInput("diffuseColor", Types.Color3f).Set(color(rng))
    material.CreateSurfaceOutput().ConnectToSource(shader.CreateOutput("surface", Types.Token))
    UsdShade.MaterialBindingAPI.Apply(prim).Bind(material)


class Timeline:
    """Chooses a stage's rate and range, and the time codes of its samples."""

    def __init__(self, stage, rng):
        self.rng = rng
        self.first = rng.choice((0, 1, -8, 101))
        self.last = self.first + 24
        self.start = self.first
        if rng.random() < 0.7:
            stage.SetTimeCodesPerSecond(rng.choice((12, 24, 30, 60)))
        if rng.random() < 0.7:
            self.start += rng.choice((0, 0, -2, 3))
            stage.SetStartTimeCode(self.start)
            stage.SetEndTimeCode(self.last)

    def times(self):
        return sorted(self.rng.sample(range(self.first, self.last + 1, 6), self.rng.randint(2, 4)))

    def set(self, attribute, make, probability=0.6):
        """States a default or, with that probability, samples, which may hide a default."""
        is_sampled = self.rng.random() < probability
        if not is_sampled or self.rng.random() < 0.3:
            attribute.Set(make())
        for time in self.times() if is_sampled else ():
            attribute.Set(make(), time)

    def moments(self, tolerance, tolerance_between):
        """One time code where samples may be, one frame between them, and one between frames."""
        at = self.rng.randrange(self.first + 6, self.last + 1, 6)
        frame, other = (self.rng.randrange(self.first + 6, self.last, 6) + self.rng.randint(1, 4) for _ in range(2))
        return {at: tolerance, frame: tolerance_between, other + 0.5: tolerance_between}

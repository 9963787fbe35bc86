"""Generates small compositions: a few layer stacks whose prims share names, so that their opinions compete.

Every translation, size and colour is unique, so the result shows which opinion won. Each case uses a random few of
the features, which keeps it readable and lets those features meet often. Arcs lead to later layer stacks, or to later
names in the same one, so cycles are rare unless they are asked for.

Four mixtures are left out. In them OpenUSD's result depends on the order in which it happens to meet a site twice,
and can contradict the specification, as by ranking a class above the prim that specializes it:
- a class arc to a root that is no class, since another stack has a prim of that name;
- a specializes arc to a class that other kinds of arc lead to;
- a specializes arc on or within a class or a variant, or in a case with local classes;
- instances in a case with local classes or with arcs to prims that are no roots.

To look past a known difference, name features to leave out: PLINTH_USD_WITHOUT=specializes,instances.
"""

import itertools
import os
from dataclasses import dataclass

from pxr import Gf, Sdf

from comparison import Case

ARCS = ("references", "payloads", "inherits", "specializes", "variants")
FEATURES = ("sublayers", "internal", "subroot", "list edits", "offsets", "samples", "blocks", "active", "instances",
            "local classes", "reorder", "visibility", "purpose", "materials", "collections", "missing")
CLASHES = ("specializes", "local classes"), ("instances", "local classes"), ("instances", "subroot")
ROOTS, ROOT_CLASSES = ("A", "B", "C"), ("S", "T", "P", "Q")
SPECIALIZED = ROOT_CLASSES[:2]
CHILDREN, LOCAL_CLASS = ("x", "y", "z"), "k"
MATERIALS = ("m", "n")
VARIANT_SETS, VARIANTS = ("u", "v", "w"), ("one", "two")
COLLECTIONS = ("c", "d")
Types = Sdf.ValueTypeNames


@dataclass
class Stack:
    rank: int
    files: list  # the root layer's comes first
    default_prim: str
    targets: list  # of the references and payloads to it


def later(names, name):
    return names[names.index(name) + 1 :]


def set_attribute(spec, name, value_type, value, variability=Sdf.VariabilityVarying):
    attribute = Sdf.AttributeSpec(spec, name, value_type, variability)
    if value is not None:
        attribute.default = value
    return attribute


def apply_schema(spec, name):
    applied = list(spec.GetInfo("apiSchemas").prependedItems)
    spec.SetInfo("apiSchemas", Sdf.TokenListOp.Create(prependedItems=list(dict.fromkeys([*applied, name]))))


class Composer:
    def __init__(self, rng, folder):
        self.rng, self.folder = rng, folder
        share = rng.uniform(0.2, 0.7)
        self.features = {*rng.sample(ARCS, rng.randint(1, len(ARCS))), *(f for f in FEATURES if rng.random() < share)}
        self.features -= set(os.environ.get("PLINTH_USD_WITHOUT", "").split(","))
        for first, second in CLASHES:
            if {first, second} <= self.features:
                self.features.remove(rng.choice((first, second)))
        self.is_cyclic = rng.random() < 0.04
        self.serials = itertools.count(1)
        self.stacks = [self.plan_stack(rank) for rank in range(rng.randint(1, 3))]
        self.stack = self.file = None  # being written
        self.used = {}  # by list, the items so far, for later edits to name again

    def chance(self, probability, feature=None):
        return (feature is None or feature in self.features) and self.rng.random() < probability

    def some(self, items, probability):
        return [item for item in self.rng.sample(items, len(items)) if self.chance(probability)]

    # ---- Values

    def translation(self):
        return Gf.Vec3d(next(self.serials) / 8, self.rng.randint(-40, 40) / 8, self.rng.randint(-40, 40) / 8)

    def triangle(self):
        size = 1 + next(self.serials) / 32
        return [(0, 0, 0), (size, 0, 0), (0, size, 0)]

    def color(self):
        """Never a grey, which is what a mesh without a colour gets."""
        serial = next(self.serials)
        return Gf.Vec3f(serial % 16 / 32, serial // 16 % 32 / 32, 1 - serial // 512 / 32)

    def offset(self):
        if not self.chance(0.6, "offsets"):
            return Sdf.LayerOffset()
        return Sdf.LayerOffset(self.rng.randint(-6, 6), self.rng.choice((1, 1, 0.5, 2)))

    def opine(self, spec, name, value_type, make, may_vary=True):
        """States a default, time samples, both or a block."""
        attribute = set_attribute(spec, name, value_type, None)
        is_sampled = may_vary and self.chance(0.35, "samples")
        if self.chance(0.15, "blocks"):
            attribute.default = Sdf.ValueBlock()
        elif not is_sampled or self.chance(0.5):
            attribute.default = make()
        for time in self.rng.sample(range(0, 24, 2), self.rng.randint(1, 3)) if is_sampled else ():
            spec.layer.SetTimeSample(attribute.path, time, make())

    def edit_list(self, editor, key, make):
        """`make` gives a new item, or None if it can't."""
        def items(reuse):
            known = self.used.setdefault(key, [])
            made = [self.rng.choice(known) if known and self.chance(reuse) else make()
                    for _ in range(self.rng.choice((1, 1, 2)))]
            made = [item for i, item in enumerate(made) if item is not None and item not in made[:i]]
            known += made
            return made

        if not self.chance(0.7, "list edits"):
            editor.prependedItems = items(0)
        elif self.chance(0.08):
            editor.ClearEditsAndMakeExplicit()
        elif self.chance(0.2):
            editor.explicitItems = items(0.3)
        else:
            reuse = {"prepended": 0.3, "appended": 0.3, "added": 0.3, "deleted": 1, "ordered": 1}
            for edit in self.rng.sample(list(reuse), self.rng.randint(1, 3)):
                setattr(editor, edit + "Items", items(reuse[edit]))

    # ---- Arcs

    def below(self, root):
        path = Sdf.Path.absoluteRootPath.AppendChild(root)
        for probability in 0.35, 0.2:
            if not self.chance(probability, "subroot"):
                break
            path = path.AppendChild(self.rng.choice(CHILDREN))
        return path.AppendChild("absent") if self.chance(0.05, "missing") else path

    def later_roots(self, path, specializes=False):
        if self.is_cyclic and self.chance(0.3):
            return ROOTS
        roots = later(ROOTS + ROOT_CLASSES, path.GetPrefixes()[0].name)
        return [root for root in roots if (root in SPECIALIZED) == specializes]

    def local_target(self, path, is_class, specializes=False):
        has_siblings = path.pathElementCount > 1 and path.name != LOCAL_CLASS
        if has_siblings and self.chance(0.5, "local classes" if is_class else "subroot"):
            siblings = later((*CHILDREN, LOCAL_CLASS), path.name)
            return path.ReplaceName(LOCAL_CLASS if is_class and self.chance(0.8) else self.rng.choice(siblings))
        roots = self.later_roots(path, specializes)
        if is_class and not self.is_cyclic:
            roots = [root for root in roots if root in ROOT_CLASSES]
        return self.below(self.rng.choice(roots)) if roots else None

    def asset_path(self, file):
        if self.chance(0.05, "missing"):
            return "./absent.usda"
        return "./" + os.path.relpath(file, self.file.parent)

    def reference(self, kind, path):
        stacks = self.stacks if self.is_cyclic and self.chance(0.3) else self.stacks[self.stack.rank + 1 :]
        if not stacks or self.chance(0.3, "internal"):
            stack, asset, target = self.stack, "", self.local_target(path, False)
        else:
            stack = self.rng.choice(stacks)
            asset = self.asset_path(stack.files[0])
            # From a class, an earlier root might inherit from that class.
            roots = self.later_roots(path) if path.GetPrefixes()[0].name in ROOT_CLASSES else ROOTS
            target = self.below(self.rng.choice(roots)) if roots else None
        if not target:
            return None
        stack.targets.append(target)
        is_default = target == Sdf.Path("/" + stack.default_prim) and self.chance(0.8 if asset else 0.2)
        return kind(asset, Sdf.Path() if is_default else target, self.offset())

    def add_arcs(self, spec):
        path = spec.path.StripAllVariantSelections()
        makers = {
            "references": (spec.referenceList, lambda: self.reference(Sdf.Reference, path)),
            "payloads": (spec.payloadList, lambda: self.reference(Sdf.Payload, path)),
            "inherits": (spec.inheritPathList, lambda: self.local_target(path, True)),
            "specializes": (spec.specializesList, lambda: self.local_target(path, True, specializes=True)),
        }
        if path.GetPrefixes()[0].name in ROOT_CLASSES or path != spec.path:
            del makers["specializes"]
        share = (1.1 if spec.path.IsRootPrimPath() else 0.45) / (1 + len(self.features & makers.keys()))
        for arc, (editor, make) in makers.items():
            if self.chance(share, arc):
                self.edit_list(editor, (self.stack.rank, self.file.parent, path, arc), make)

    def add_variants(self, spec, depth, sets):
        for name in VARIANT_SETS:
            if self.chance(0.15, "variants"):
                spec.variantSelections[name] = self.rng.choice((*VARIANTS * 5, "absent", ""))
        for name in self.some(sets, 0.25 / depth) if "variants" in self.features else ():
            variant_set = Sdf.VariantSetSpec(spec, name)
            names = spec.variantSetNameList
            (names.appendedItems if self.chance(0.4, "list edits") else names.prependedItems).append(name)
            for variant in VARIANTS:
                self.fill(Sdf.VariantSpec(variant_set, variant).primSpec, depth + 1, later(VARIANT_SETS, name))
            if self.chance(0.7):
                spec.variantSelections[name] = self.rng.choice(VARIANTS)
        if "variants" in self.features and self.chance(0.04, "list edits"):
            spec.variantSetNameList.deletedItems = [self.rng.choice(VARIANT_SETS)]

    # ---- Materials

    def add_material(self, parent, name):
        is_whole = self.chance(0.8)
        specifier = Sdf.SpecifierDef if is_whole else Sdf.SpecifierOver
        material = Sdf.PrimSpec(parent, name, specifier, "Material" if is_whole else "")
        shader = Sdf.PrimSpec(material, "surface", specifier, "Shader" if is_whole else "")
        set_attribute(shader, "inputs:diffuseColor", Types.Color3f, self.color())
        if is_whole:
            set_attribute(shader, "info:id", Types.Token, "UsdPreviewSurface", Sdf.VariabilityUniform)
            output = set_attribute(shader, "outputs:surface", Types.Token, None).path.StripAllVariantSelections()
            set_attribute(material, "outputs:surface", Types.Token, None).connectionPathList.explicitItems = [output]

    def material_path(self, path):
        """Some lie outside what a reference brings in, and so are lost."""
        root = path.GetPrefixes()[0] if self.chance(0.85) else Sdf.Path("/" + self.rng.choice(ROOTS))
        return root.AppendChild(self.rng.choice(MATERIALS))

    def binding(self, spec, *words):
        purpose = self.rng.choice(("", "", "", "preview", "full"))
        name = ":".join(filter(None, ("material:binding", *words[:1], purpose, *words[1:])))
        relationship = Sdf.RelationshipSpec(spec, name, custom=False)
        if self.chance(0.35):
            strengths = "strongerThanDescendants", "strongerThanDescendants", "weakerThanDescendants"
            relationship.SetInfo("bindMaterialAs", self.rng.choice(strengths))
        apply_schema(spec, "MaterialBindingAPI")
        return relationship.targetPathList

    def add_collection(self, spec, path, name):
        def member():
            names = self.rng.choices(CHILDREN, k=self.rng.choice((0, 1, 1, 1, 2)))
            return Sdf.Path("/".join([str(path), *names]))

        apply_schema(spec, f"CollectionAPI:{name}")
        for rule, probability in ("includes", 0.9), ("excludes", 0.3):
            if self.chance(probability):
                relationship = Sdf.RelationshipSpec(spec, f"collection:{name}:{rule}", custom=False)
                self.edit_list(relationship.targetPathList, (path, name, rule), member)
        if self.chance(0.2):
            set_attribute(spec, f"collection:{name}:expansionRule", Types.Token, "explicitOnly", Sdf.VariabilityUniform)
        if self.chance(0.8):
            targets = [path.AppendProperty(f"collection:{name}"), self.material_path(path)]
            self.binding(spec, "collection", name).explicitItems = targets

    def add_bindings(self, spec):
        path = spec.path.StripAllVariantSelections()
        if path.IsRootPrimPath():
            for name in self.some(MATERIALS, 0.8 if spec.path == path else 0.2):
                self.add_material(spec, name)
        if self.chance(0.3):
            targets = self.binding(spec)
            if self.chance(0.3, "list edits"):
                self.edit_list(targets, (path, "binding"), lambda: self.material_path(path))
            else:
                targets.explicitItems = [self.material_path(path)]
        for name in self.some(COLLECTIONS, 0.4 / path.pathElementCount**2) if "collections" in self.features else ():
            self.add_collection(spec, path, name)

    # ---- Prims

    def add_mesh(self, spec):
        set_attribute(spec, "faceVertexCounts", Types.IntArray, [3])
        set_attribute(spec, "faceVertexIndices", Types.IntArray, [0, 1, 2])
        set_attribute(spec, "points", Types.Point3fArray, self.triangle())

    def add_opinions(self, spec):
        if spec.typeName == "Mesh":
            self.add_mesh(spec)
        elif self.chance(0.3):
            set_attribute(spec, "points", Types.Point3fArray, self.triangle())
        if self.chance(0.6):
            self.opine(spec, "xformOp:translate", Types.Double3, self.translation)
            set_attribute(spec, "xformOpOrder", Types.TokenArray, ["xformOp:translate"], Sdf.VariabilityUniform)
        if self.chance(0.4):
            self.opine(spec, "primvars:displayColor", Types.Color3fArray, lambda: [self.color()], may_vary=False)
        if self.chance(0.15, "visibility"):
            self.opine(spec, "visibility", Types.Token, lambda: self.rng.choice(("inherited", "invisible")))
        if self.chance(0.15, "purpose"):
            purpose = self.rng.choice(("default", "render", "proxy", "guide"))
            set_attribute(spec, "purpose", Types.Token, purpose, Sdf.VariabilityUniform)
        if self.chance(0.12, "active"):
            spec.active = self.chance(0.4)
        if self.chance(0.3, "instances"):
            spec.instanceable = self.chance(0.85)

    def fill(self, spec, depth, sets=VARIANT_SETS):
        """`depth` counts variants as well as prims."""
        self.add_opinions(spec)
        self.add_arcs(spec)
        self.add_variants(spec, depth, sets if depth < 3 else ())
        if self.features & {"materials", "collections"}:
            self.add_bindings(spec)
        for name in self.some((*CHILDREN, LOCAL_CLASS), {1: 0.5, 2: 0.2, 3: 0.05}.get(depth, 0)):
            self.add_prim(spec, name, depth + 1)
        if self.chance(0.3, "reorder"):
            spec.nameChildrenOrder = self.some((*CHILDREN, "absent"), 0.7)

    def add_prim(self, parent, name, depth):
        is_class = name in (*ROOT_CLASSES, LOCAL_CLASS)
        specifiers = Sdf.SpecifierDef, Sdf.SpecifierOver, Sdf.SpecifierClass
        (specifier,) = self.rng.choices(specifiers, (1, 3, 8) if is_class else (20, 7, 1))
        is_typed = self.chance(0.85 if specifier == Sdf.SpecifierDef else 0.2)
        (type_name,) = self.rng.choices(("Mesh", "Xform", "Scope"), (3, 4, 1) if depth == 1 else (12, 2, 1))
        self.fill(Sdf.PrimSpec(parent, name, specifier, type_name if is_typed else ""), depth)

    # ---- Layers

    def plan_stack(self, rank):
        count = self.rng.randint(1, 4 - min(rank, 1)) if "sublayers" in self.features else 1
        folder = self.folder / ("assets" if rank and self.chance(0.3) else "")
        stems = [f"asset{rank}" if rank else "root", *(f"sub{rank}{i}" for i in range(1, count))]
        files = [folder / f"{stem}.{self.rng.choice(('usda', 'usdc', 'usda', 'usdc', 'usd'))}" for stem in stems]
        return Stack(rank, files, self.rng.choice(ROOTS), [])

    def make_layer(self, sublayers):
        layer = Sdf.Layer.CreateAnonymous()
        for file in sublayers:
            if (asset := self.asset_path(file)) not in layer.subLayerPaths:
                layer.subLayerPaths.append(asset)
                layer.subLayerOffsets[len(layer.subLayerPaths) - 1] = self.offset()
        for rate, probability in ("timeCodesPerSecond", 0.4), ("framesPerSecond", 0.2):
            if self.chance(probability, "offsets"):
                setattr(layer, rate, self.rng.choice((12, 24, 30, 48)))
        for name in self.some(ROOTS + ROOT_CLASSES, 0.8 if len(self.stack.files) == 1 else 0.6):
            self.add_prim(layer, name, 1)
        if self.chance(0.3, "reorder"):
            layer.rootPrimOrder = self.some(ROOTS, 0.8)
        return layer

    def add_anchor(self, layer):
        """A mesh that is always drawn, and whose variant set lacks the variants that `--variant` names."""
        anchor = Sdf.PrimSpec(layer, "Anchor", Sdf.SpecifierDef, "Mesh")
        self.add_mesh(anchor)
        variant = Sdf.VariantSpec(Sdf.VariantSetSpec(anchor, VARIANT_SETS[0]), "own")
        set_attribute(variant.primSpec, "primvars:displayColor", Types.Color3fArray, [self.color()])
        anchor.variantSetNameList.prependedItems = [VARIANT_SETS[0]]
        anchor.variantSelections[VARIANT_SETS[0]] = "own"

    def finish_root(self, layer, case):
        self.add_anchor(layer)
        layer.pseudoRoot.SetInfo("metersPerUnit", 1.0)
        if "samples" in self.features and self.chance(0.8):
            # The fractions keep clear of samples, where rounding would decide which token holds.
            layer.startTimeCode, layer.endTimeCode = self.rng.randint(-4, 10) + 0.137, 40
            case.moments = {layer.startTimeCode + self.rng.randint(1, 24) + 0.274: 1e-4 for _ in range(2)}
        if self.chance(0.4, "variants"):
            case.variants = {name: self.rng.choice(VARIANTS) for name in self.some(VARIANT_SETS, 0.6)}
        return case

    def add_targets(self, stack, layers):
        """Defines what references name and no layer has, but leaves some for their ancestors' arcs to bring."""
        for target in stack.targets:
            is_left = target.name == "absent" or (not target.IsRootPrimPath() and self.chance(0.1))
            if not is_left and not any(layer.GetPrimAtPath(target) for layer in layers):
                spec = Sdf.CreatePrimInLayer(self.rng.choice(layers), target)
                spec.specifier, spec.typeName = Sdf.SpecifierDef, "Mesh"
                self.add_opinions(spec)

    def write(self):
        layers = {}
        for self.stack in self.stacks:
            files = self.stack.files
            parents = [None, *(self.rng.randrange(i) for i in range(1, len(files)))]
            for index, self.file in enumerate(files):
                sublayers = [file for file, parent in zip(files, parents) if parent == index]
                if self.is_cyclic and self.chance(0.1):
                    sublayers.append(files[0])
                layers[self.file] = self.make_layer(sublayers)
            if not self.chance(0.1, "missing"):
                layers[files[0]].defaultPrim = self.stack.default_prim
        for stack in self.stacks:
            self.add_targets(stack, [layers[file] for file in stack.files])
        root = self.stacks[0].files[0]
        case = self.finish_root(layers[root], Case(root))
        for file, layer in layers.items():
            file.parent.mkdir(exist_ok=True)
            layer.Export(str(file))
        return case


def composition(rng, folder):
    return Composer(rng, folder).write()

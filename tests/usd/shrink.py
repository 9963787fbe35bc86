"""Cuts a failing case down, by deleting each spec and field of its layers that it fails without."""

from pxr import Sdf, Tf

from comparison import Undecided

# Without these a spec or a case means something else, and may fail for another reason.
KEPT_FIELDS = {"specifier", "custom", "variability", "metersPerUnit", "subLayerOffsets", "elementSize", "interpolation"}
KEPT_PROPERTIES = {"faceVertexCounts", "faceVertexIndices", "points"}


def paths_in(layer):
    """Parents come first."""
    paths = []
    layer.Traverse(Sdf.Path.absoluteRootPath, paths.append)
    return paths[::-1]


def delete_spec(spec):
    if isinstance(spec, Sdf.PropertySpec):
        spec_with_fields(spec.layer, spec.path.GetParentPath()).RemoveProperty(spec)
    elif isinstance(spec, Sdf.VariantSpec):
        spec.owner.RemoveVariant(spec)
    elif isinstance(spec, Sdf.VariantSetSpec):
        del spec_with_fields(spec.layer, spec.owner.path).variantSets[spec.name]
    else:
        del spec_with_fields(spec.layer, spec.path.GetParentPath()).nameChildren[spec.name]


def cuts(layer):
    """Each is a path, with a field's name or None for the whole spec."""
    for path in paths_in(layer):
        spec = layer.GetObjectAtPath(path)
        if spec and not path.IsAbsoluteRootPath() and path.name not in KEPT_PROPERTIES:
            yield path, None
        spec = spec_with_fields(layer, path)
        if spec and not path.IsPropertyPath():
            yield from ((path, key) for key in spec.ListInfoKeys() if key not in KEPT_FIELDS)


def spec_with_fields(layer, path):
    spec = layer.GetObjectAtPath(path)
    return spec.primSpec if isinstance(spec, Sdf.VariantSpec) else spec


def try_cut(layer, path, key, still_fails):
    before = Sdf.Layer.CreateAnonymous()
    before.TransferContent(layer)
    try:
        if key == "subLayers":
            layer.subLayerPaths.clear()
        elif key:
            spec_with_fields(layer, path).ClearInfo(key)
        else:
            delete_spec(layer.GetObjectAtPath(path))
        layer.Export(layer.realPath)
        if layer.ExportToString() != before.ExportToString() and still_fails():
            return True
    except (Undecided, Tf.ErrorException, ValueError, IndexError, TypeError):
        pass  # The cut left a stage that OpenUSD can't evaluate.
    before.Export(layer.realPath)
    layer.Reload(force=True)
    return False


def shrink(folder, still_fails):
    layers = [Sdf.Layer.FindOrOpen(str(path)) for path in sorted(folder.rglob("*.usd*"))]
    while sum(try_cut(layer, *cut, still_fails) for layer in layers for cut in cuts(layer)):
        pass

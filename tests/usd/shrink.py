"""Cuts a failing case down, by deleting each spec and field of its layers that it fails without."""

from pxr import Sdf, Tf

from comparison import Undecided

# Without these a spec or a case means something else, and may fail for another reason.
LIST_FIELDS = {"references", "payload", "inheritPaths", "specializes", "variantSetNames"}
LIST_EDITS = [edit + "Items" for edit in ("explicit", "prepended", "appended", "added", "deleted", "ordered")]
KEPT_FIELDS = {"specifier", "custom", "variability", "metersPerUnit", "subLayerOffsets", "apiSchemas"}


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
    """Each is a path, a field's name or None for the whole spec, and a list's item or None for the whole field."""
    for path in paths_in(layer):
        if layer.GetObjectAtPath(path) and not path.IsAbsoluteRootPath():
            yield path, None, None
        spec = spec_with_fields(layer, path)
        for key in sorted(set(spec.ListInfoKeys()) - KEPT_FIELDS) if spec and not path.IsPropertyPath() else ():
            yield path, key, None
            value = spec_with_fields(layer, path).GetInfo(key) if key in LIST_FIELDS else None
            items = [(edit, item) for edit in LIST_EDITS for item in getattr(value, edit, ())]
            yield from ((path, key, item) for item in items if len(items) > 1)


def delete_item(spec, key, edit, item):
    value = spec.GetInfo(key)
    setattr(value, edit, [other for other in getattr(value, edit) if other != item])
    spec.SetInfo(key, value)


def spec_with_fields(layer, path):
    spec = layer.GetObjectAtPath(path)
    return spec.primSpec if isinstance(spec, Sdf.VariantSpec) else spec


def try_cut(layer, path, key, item, still_fails):
    before = Sdf.Layer.CreateAnonymous()
    before.TransferContent(layer)
    try:
        if key == "subLayers":
            layer.subLayerPaths.clear()
        elif item:
            delete_item(spec_with_fields(layer, path), key, *item)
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

/* Warns of the objects, and the parts of meshes, that the scene has no place for. */
#include "formats/fbx/scene/unsupported.h"

static const struct {
    const char *kind, *subclass, *message;
} contents[] = {
    {"Geometry", "Nurb", "NURBS surfaces are left out; convert them to polygons"},
    {"Geometry", "Nurbs", "NURBS surfaces are left out; convert them to polygons"},
    {"Geometry", "NurbsSurface", "NURBS surfaces are left out; convert them to polygons"},
    {"Geometry", "NurbsCurve", "NURBS curves are left out"},
    {"Geometry", "Patch", "patches are left out; convert them to polygons"},
    {"Geometry", "Subdiv", "subdivision surfaces are left out; convert them to polygons"},
    {"Geometry", "TrimNurbsSurface", "NURBS surfaces are left out; convert them to polygons"},
    {"NodeAttribute", "CameraStereo", "stereo camera rigs are left out, but for their eyes"},
    {"Audio", NULL, "audio clips are left out"},
    {"Deformer", "VertexCacheDeformer", "geometry caches are not played"},
    {"Constraint", NULL, "constraints are not solved; bake the animation on export"},
};

/* In version 6 a model may be its own geometry or attribute. */
static bool holds(const pl_fbx *fbx, const pl_fbx_object *object, const char *kind,
                  const char *subclass) {
    return pl_fbx_is(object, kind, subclass) ||
           (fbx->document->version < 7000 && subclass && pl_fbx_is(object, "Model", subclass) &&
            !pl_fbx_source(object, kind, subclass));
}

static bool warn_of_object(const pl_fbx *fbx, const pl_fbx_object *object, const char *message) {
    return pl_warn(fbx->load, "unsupported-content", pl_fbx_place(fbx->document, object->record),
                   "%s", message);
}

static bool is_called(const pl_fbx_record *record, const char *name) {
    return pl_span_equals(record->name, pl_span_of(name));
}

/* A Smoothness of 2 or 3 draws the mesh subdivided. */
bool pl_fbx_warn_of_mesh(const pl_fbx *fbx, const pl_fbx_object *mesh) {
    bool is_smoothed = false;
    bool is_divided = false;
    for (const pl_fbx_record *record = mesh->record->first_child; record; record = record->next) {
        is_smoothed |= is_called(record, "Smoothness") && pl_fbx_real(record, 0, 0) >= 2;
        is_divided |= is_called(record, "PreviewDivisionLevels") && pl_fbx_real(record, 0, 0) > 0;
        if (is_called(record, "LayerElementHole") &&
            !warn_of_object(fbx, mesh, "faces that are marked as holes are drawn")) {
            return false;
        }
        /* Revit numbers the faces of everything. */
        bool is_user_data = is_called(record, "LayerElementUserData");
        pl_span name = pl_fbx_text(is_user_data ? pl_fbx_child(record, "Name") : NULL, 0);
        if (is_user_data && !pl_span_is(name, "Face tag") &&
            !pl_warn(fbx->load, "dropped-attribute", pl_fbx_place(fbx->document, record),
                     "the user data layer '%.*s' is left out", PL_SPAN_ARGS(name))) {
            return false;
        }
    }
    return !is_smoothed || !is_divided ||
           warn_of_object(fbx, mesh, "a mesh is not subdivided; apply the smoothing on export");
}

static bool check_object(const pl_fbx *fbx, const pl_fbx_object *object) {
    if (pl_span_is(object->subclass, "Mesh")) {
        return true; /* most objects, which pl_fbx_warn_of_mesh checks */
    }
    if (pl_fbx_is(object, "CollectionExclusive", "DisplayLayer")) {
        return pl_fbx_number(object, "Show", 1) != 0 || !pl_fbx_source(object, "Model", NULL) ||
               warn_of_object(fbx, object,
                              "display layers are left out, so what they hide is drawn");
    }
    for (size_t row = 0; row < PL_COUNT_OF(contents); row++) {
        if (holds(fbx, object, contents[row].kind, contents[row].subclass)) {
            return warn_of_object(fbx, object, contents[row].message);
        }
    }
    return true;
}

bool pl_fbx_warn_of_unsupported(const pl_fbx *fbx) {
    for (size_t i = 0; i < fbx->graph->object_count; i++) {
        if (!check_object(fbx, &fbx->graph->objects[i])) {
            return false;
        }
    }
    return true;
}

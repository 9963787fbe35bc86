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

bool pl_fbx_warn_of_unsupported(const pl_fbx *fbx) {
    for (size_t i = 0; i < fbx->graph->object_count; i++) {
        const pl_fbx_object *object = &fbx->graph->objects[i];
        for (size_t row = 0; row < PL_COUNT_OF(contents); row++) {
            if (holds(fbx, object, contents[row].kind, contents[row].subclass) &&
                !pl_warn(fbx->load, "unsupported-content",
                         pl_fbx_place(fbx->document, object->record), "%s",
                         contents[row].message)) {
                return false;
            }
        }
    }
    return true;
}

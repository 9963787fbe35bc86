/* The JSON of meshes and their primitives. */
#include "formats/gltf/geometry/attributes.h"
#include "formats/gltf/geometry/geometry.h"
#include "formats/gltf/geometry/levels.h"
#include "formats/gltf/geometry/tables.h"
#include "formats/gltf/metadata.h"
#include "formats/gltf/variants.h"
#include "mesh/layout/describe.h"

/* ---- Morph targets ------------------------------------------------------------------------- */

/* `extras` may hold anything, so what is no name is passed over. */
static bool name_targets(pl_load *load, pl_json json, plinth_mesh *mesh) {
    pl_json list = pl_json_get(pl_json_get(json, "extras"), "targetNames");
    pl_json item = pl_json_type_of(list) == PL_JSON_ARRAY ? pl_json_first(list) : (pl_json){0};
    const char **names = pl_record(load, mesh->morph_count, sizeof(void *));
    for (size_t i = 0; names && i < mesh->morph_count; i++) {
        pl_span name = pl_span_of("");
        if (pl_json_type_of(item) == PL_JSON_STRING && !pl_json_string(item, NULL, &name)) {
            return false;
        }
        names[i] = pl_scene_string(load, name);
        item = pl_json_exists(item) ? pl_json_next(item) : item;
    }
    mesh->morph_names = names;
    return !pl_failed(load);
}

bool pl_gltf_read_morph_weights(pl_gltf *gltf, pl_json owner, size_t count, const float **weights) {
    if (count == 0 || (*weights && !pl_json_exists(pl_json_get(owner, "weights")))) {
        return true;
    }
    pl_json stated;
    float *values = pl_record(gltf->load, count, sizeof *values);
    if (!values || !pl_json_array(owner, "weights", &stated)) {
        return false;
    }
    *weights = values;
    pl_json item = pl_json_first(stated);
    for (size_t i = 0; i < count && pl_json_exists(item); i++, item = pl_json_next(item)) {
        if (!pl_json_float(item, NULL, &values[i])) {
            return false;
        }
    }
    return !pl_json_exists(stated) || pl_json_count(stated) == count ||
           pl_warn(gltf->load, "bad-morph-weights", pl_json_place(stated),
                   "there is not one weight for each morph target; those left out are 0");
}

/* ---- Primitives ---------------------------------------------------------------------------- */

static bool read_indices(pl_gltf *gltf, pl_json json, pl_gltf_primitive *primitive) {
    uint64_t mode = PL_GLTF_TRIANGLES;
    if (!pl_json_size(json, "mode", &mode) ||
        !pl_gltf_read_accessor(gltf, json, "indices", &primitive->indices)) {
        return false;
    }
    if (mode > PL_GLTF_TRIANGLE_FAN) {
        return pl_json_fail(json, "has the unknown mode %llu", (unsigned long long)mode);
    }
    primitive->mode = (pl_gltf_mode)mode;
    const pl_gltf_items *items = primitive->indices ? &primitive->indices->items : NULL;
    return !items || (items->width == 1 && items->component != PL_GLTF_FLOAT) ||
           pl_json_fail(pl_json_get(json, "indices"),
                        "names an accessor that is not SCALAR integers");
}

static bool check_counts(pl_gltf *gltf, const pl_gltf_primitive *primitive) {
    const pl_gltf_attribute *positions = &primitive->attributes[PL_POSITIONS];
    gltf->geometry->corner_count += pl_gltf_corner_count(primitive);
    return (positions->draco_id != PL_NONE || pl_gltf_check_count(gltf, positions->accessor)) &&
           (primitive->draco || !primitive->indices ||
            pl_gltf_check_count(gltf, primitive->indices)) &&
           (gltf->geometry->corner_count <= PL_MOST_INDICES ||
            pl_fail_too_large(gltf->load, "indices", PL_MOST_INDICES));
}

static bool warn_of_empty(pl_gltf *gltf, pl_json json) {
    return pl_warn(gltf->load, "empty-primitive", pl_json_place(json),
                   "a primitive has no positions, or too few to draw, so it is skipped");
}

static bool read_primitive(pl_gltf *gltf, pl_json json, pl_gltf_primitive *primitive) {
    pl_json attributes;
    const pl_gltf_accessor *positions = NULL;
    if (!pl_json_object(json, "attributes", &attributes) ||
        !pl_gltf_read_accessor(gltf, attributes, "POSITION", &positions)) {
        return false;
    }
    if (!positions) {
        return warn_of_empty(gltf, json);
    }
    if (!pl_gltf_read_attributes(gltf, json, attributes, positions, primitive) ||
        !read_indices(gltf, json, primitive) || !check_counts(gltf, primitive)) {
        return false;
    }
    uint64_t corner_count = pl_gltf_corner_count(primitive);
    if (corner_count == 0) {
        return warn_of_empty(gltf, json);
    }
    if (corner_count < pl_gltf_listed_count(primitive)) {
        pl_warn(gltf->load, "incomplete-face", pl_json_place(json),
                "a primitive ends with part of a line or triangle, which is skipped");
    }
    return pl_gltf_read_targets(gltf, json, primitive) &&
           pl_gltf_read_part_details(gltf, json, primitive->attributes[PL_NORMALS].accessor != NULL,
                                     &primitive->material, &primitive->details) &&
           PL_APPEND(gltf->load, &gltf->geometry->primitives, *primitive);
}

/* For the primitives from `first` on. */
static plinth_mesh *make_mesh(pl_gltf *gltf, pl_json json, size_t first) {
    pl_gltf_primitives *primitives = &gltf->geometry->primitives;
    pl_span name = pl_span_of("");
    plinth_mesh *mesh =
        pl_json_string(json, "name", &name) ? pl_add_mesh(gltf->builder, name) : NULL;
    for (size_t i = first; mesh && i < primitives->count; i++) {
        primitives->items[i].mesh = mesh;
        mesh->morph_count = PL_MAX(mesh->morph_count, primitives->items[i].target_count);
    }
    bool done = mesh && pl_gltf_keep_text(gltf, json, &mesh->extras, &mesh->extensions) &&
                (mesh->morph_count == 0 || name_targets(gltf->load, json, mesh)) &&
                pl_gltf_read_morph_weights(gltf, json, mesh->morph_count, &mesh->morph_weights);
    return done ? mesh : NULL;
}

static bool read_mesh(pl_gltf *gltf, size_t index, plinth_mesh **mesh) {
    pl_json json = pl_json_item_in_turn(&gltf->meshes, index);
    size_t first = gltf->geometry->primitives.count;
    pl_json list;
    if (!pl_json_array(json, "primitives", &list)) {
        return false;
    }
    size_t place = 0;
    for (pl_json item = pl_json_first(list); pl_json_exists(item); item = pl_json_next(item)) {
        pl_gltf_primitive primitive = {.mesh_index = index, .index = place++};
        if (!read_primitive(gltf, item, &primitive)) {
            return false;
        }
    }
    *mesh = gltf->geometry->primitives.count > first ? make_mesh(gltf, json, first) : NULL;
    return !pl_failed(gltf->load) && pl_gltf_read_levels(gltf, index, first);
}

bool pl_gltf_mesh(pl_gltf *gltf, size_t index, plinth_mesh **mesh) {
    pl_gltf_made_mesh *made = &gltf->geometry->meshes[index];
    made->is_known = made->is_known || read_mesh(gltf, index, &made->mesh);
    *mesh = made->mesh;
    return made->is_known;
}

/* The JSON of meshes and their primitives. */
#include "formats/gltf/geometry/geometry.h"
#include "formats/gltf/geometry/tables.h"
#include "formats/gltf/metadata.h"
#include "formats/gltf/variants.h"
#include "mesh/layout/describe.h"

#define MOST_SET_DIGITS 6

/* ---- Attributes ---------------------------------------------------------------------------- */

/* The number in a name such as "COLOR_1", or PL_NONE if the name is not `prefix` and a number. */
static uint32_t set_in(pl_span name, const char *prefix) {
    size_t at = strlen(prefix);
    if (name.size <= at || name.size > at + MOST_SET_DIGITS ||
        memcmp(name.start, prefix, at) != 0) {
        return PL_NONE;
    }
    uint32_t set = 0;
    for (; at < name.size && name.start[at] >= '0' && name.start[at] <= '9'; at++) {
        set = 10 * set + (uint32_t)(name.start[at] - '0');
    }
    return at == name.size ? set : PL_NONE;
}

/* An attribute's place in the primitive's list, or PL_NONE. */
static uint32_t slot_of(const pl_gltf_primitive *primitive, pl_span name) {
    static const char *const singles[] = {
        [PL_POSITIONS] = "POSITION", [PL_NORMALS] = "NORMAL", [PL_TANGENTS] = "TANGENT"};
    for (uint32_t id = 0; id < PL_COUNT_OF(singles); id++) {
        if (singles[id] && pl_span_equals(name, pl_span_of(singles[id]))) {
            return id;
        }
    }
    uint32_t uvs = set_in(name, "TEXCOORD_");
    uint32_t colors = set_in(name, "COLOR_");
    if (uvs != PL_NONE || colors != PL_NONE) {
        pl_channel_id id =
            pl_find_channel(uvs != PL_NONE ? PLINTH_UV : PLINTH_COLOR, PL_MIN(uvs, colors));
        return id < PL_JOINTS ? (uint32_t)id : PL_NONE;
    }
    uint32_t weights = set_in(name, "WEIGHTS_");
    uint32_t set = PL_MIN(set_in(name, "JOINTS_"), weights);
    return set < primitive->joint_set_count ? PL_JOINTS + 2 * set + (weights != PL_NONE) : PL_NONE;
}

static bool read_accessor(pl_gltf *gltf, pl_json object, const char *key,
                          const pl_gltf_accessor **accessor) {
    uint32_t index = PL_NONE;
    if (!pl_json_index(object, key, &gltf->accessors, &index)) {
        return false;
    }
    *accessor = index == PL_NONE ? NULL : pl_gltf_accessor_at(gltf, index);
    return !pl_failed(gltf->load);
}

static bool suits(const pl_gltf_primitive *primitive, const pl_gltf_accessor *accessor,
                  uint32_t width) {
    return accessor->items.width == width &&
           accessor->items.count >= pl_gltf_vertex_count(primitive);
}

static bool suits_slot(const pl_gltf_primitive *primitive, const pl_gltf_accessor *accessor,
                       uint32_t slot) {
    pl_channel_id id = PL_MIN(slot, PL_JOINTS);
    return suits(primitive, accessor, pl_channel_width(id)) ||
           (pl_kind_of(id)->semantic == PLINTH_COLOR && suits(primitive, accessor, 3));
}

static bool warn_of_attribute(pl_gltf *gltf, pl_json value, pl_span name, const char *cause) {
    return pl_warn(gltf->load, "skipped-attribute", pl_json_place(value),
                   "the attribute %.*s is skipped: %s", PL_SPAN_ARGS(name), cause);
}

static bool read_attribute(pl_gltf *gltf, pl_json key, pl_gltf_primitive *primitive) {
    pl_span name = {0};
    const pl_gltf_accessor *accessor = NULL;
    if (!pl_json_string(key, NULL, &name)) {
        return false;
    }
    uint32_t slot = slot_of(primitive, name);
    if (slot == PL_NONE) {
        /* Names that start with an underscore are an application's own. */
        return (name.size > 0 && name.start[0] == '_') ||
               warn_of_attribute(gltf, key, name, "plinth has no place for it");
    }
    if (slot == PL_POSITIONS || !read_accessor(gltf, pl_json_value_of(key), NULL, &accessor) ||
        !accessor) {
        return !pl_failed(gltf->load);
    }
    if (!suits_slot(primitive, accessor, slot)) {
        return warn_of_attribute(gltf, key, name, "it has the wrong type, or too few values");
    }
    primitive->attributes[slot].accessor = accessor;
    return true;
}

static uint32_t count_joint_sets(pl_json attributes) {
    uint32_t count = 0;
    for (pl_json key = pl_json_first(attributes); pl_json_exists(key); key = pl_json_next(key)) {
        pl_span name = {0};
        count += pl_json_string(key, NULL, &name) && set_in(name, "JOINTS_") != PL_NONE;
    }
    return count;
}

static bool read_attributes(pl_gltf *gltf, pl_json attributes, const pl_gltf_accessor *positions,
                            pl_gltf_primitive *primitive) {
    primitive->joint_set_count = count_joint_sets(attributes);
    size_t count = pl_gltf_attribute_count(primitive);
    primitive->attributes = pl_scratch_record(gltf->load, count, sizeof(pl_gltf_attribute));
    if (!primitive->attributes) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        primitive->attributes[i].draco_id = PL_NONE;
    }
    primitive->attributes[PL_POSITIONS].accessor = positions;
    if (positions->items.width != 3) {
        return pl_json_fail(pl_json_get(attributes, "POSITION"),
                            "names an accessor that is not VEC3");
    }
    for (pl_json key = pl_json_first(attributes); pl_json_exists(key); key = pl_json_next(key)) {
        if (!read_attribute(gltf, key, primitive)) {
            return false;
        }
    }
    return true;
}

/* Joints mean nothing without their weights, nor tangents without their normals. */
static void drop_incomplete_attributes(pl_gltf_primitive *primitive) {
    pl_gltf_attribute *attributes = primitive->attributes;
    size_t end = PL_JOINTS;
    for (size_t i = PL_JOINTS; i < pl_gltf_attribute_count(primitive); i += 2) {
        if (attributes[i].accessor && attributes[i + 1].accessor) {
            attributes[end++] = attributes[i];
            attributes[end++] = attributes[i + 1];
        }
    }
    primitive->joint_set_count = (uint32_t)(end - PL_JOINTS) / 2;
    if (!attributes[PL_NORMALS].accessor) {
        attributes[PL_TANGENTS].accessor = NULL;
    }
}

static bool read_draco(pl_gltf *gltf, pl_json primitive_json, pl_gltf_primitive *primitive) {
    pl_json json = pl_json_extension(primitive_json, "KHR_draco_mesh_compression");
#ifndef PL_HAS_DRACO
    if (primitive->attributes[PL_POSITIONS].accessor->items.view) {
        return true; /* the file has a plain copy too */
    }
#endif
    if (!pl_json_exists(json)) {
        return true;
    }
    uint32_t view = 0;
    pl_json ids;
    if (!pl_json_require(json, "bufferView") || !pl_json_object(json, "attributes", &ids) ||
        !pl_json_index(json, "bufferView", &gltf->views, &view)) {
        return false;
    }
    for (pl_json key = pl_json_first(ids); pl_json_exists(key); key = pl_json_next(key)) {
        pl_span name = {0};
        uint64_t id = PL_NONE;
        if (!pl_json_string(key, NULL, &name) || !pl_json_size(pl_json_value_of(key), NULL, &id)) {
            return false;
        }
        uint32_t slot = slot_of(primitive, name);
        if (slot != PL_NONE) {
            primitive->attributes[slot].draco_id = (uint32_t)PL_MIN(id, PL_NONE - 1);
        }
    }
    primitive->draco = pl_gltf_view_at(gltf, view);
    return primitive->draco != NULL;
}

/* ---- Morph targets ------------------------------------------------------------------------- */

static bool read_deltas(pl_gltf *gltf, pl_json target, const char *key,
                        const pl_gltf_primitive *primitive, const pl_gltf_accessor **deltas) {
    if (!read_accessor(gltf, target, key, deltas) || !*deltas) {
        return !pl_failed(gltf->load);
    }
    bool is_suitable = suits(primitive, *deltas, 3);
    if (!is_suitable || (!(*deltas)->items.view && (*deltas)->sparse_places.count == 0)) {
        *deltas = NULL;
    }
    return is_suitable || warn_of_attribute(gltf, target, pl_span_of(key),
                                            "a morph target has the wrong type, or too few values");
}

static bool read_targets(pl_gltf *gltf, pl_json json, pl_gltf_primitive *primitive) {
    pl_json targets;
    if (!pl_json_array(json, "targets", &targets) || pl_json_count(targets) == 0) {
        return !pl_failed(gltf->load);
    }
    primitive->target_count = pl_json_count(targets);
    primitive->targets =
        pl_scratch_record(gltf->load, primitive->target_count, sizeof(pl_gltf_target));
    bool has_normals = primitive->attributes[PL_NORMALS].accessor != NULL;
    bool has_tangents = primitive->attributes[PL_TANGENTS].accessor != NULL;
    pl_gltf_target *to = primitive->targets;
    for (pl_json from = pl_json_first(targets); to && pl_json_exists(from);
         from = pl_json_next(from), to++) {
        if (!read_deltas(gltf, from, "POSITION", primitive, &to->positions) ||
            (has_normals && !read_deltas(gltf, from, "NORMAL", primitive, &to->normals)) ||
            (has_tangents && !read_deltas(gltf, from, "TANGENT", primitive, &to->tangents))) {
            return false;
        }
    }
    return to != NULL;
}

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

/* ---- Primitives ---------------------------------------------------------------------------- */

static bool read_indices(pl_gltf *gltf, pl_json json, pl_gltf_primitive *primitive) {
    uint64_t mode = PL_GLTF_TRIANGLES;
    if (!pl_json_size(json, "mode", &mode) ||
        !read_accessor(gltf, json, "indices", &primitive->indices)) {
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
        !read_accessor(gltf, attributes, "POSITION", &positions)) {
        return false;
    }
    if (!positions) {
        return warn_of_empty(gltf, json);
    }
    if (!read_attributes(gltf, attributes, positions, primitive) ||
        !read_draco(gltf, json, primitive) || !read_indices(gltf, json, primitive) ||
        !check_counts(gltf, primitive)) {
        return false;
    }
    drop_incomplete_attributes(primitive);
    uint64_t corner_count = pl_gltf_corner_count(primitive);
    if (corner_count == 0) {
        return warn_of_empty(gltf, json);
    }
    if (corner_count < pl_gltf_listed_count(primitive)) {
        pl_warn(gltf->load, "incomplete-face", pl_json_place(json),
                "a primitive ends with part of a line or triangle, which is skipped");
    }
    return read_targets(gltf, json, primitive) &&
           pl_gltf_read_part_details(gltf, json, &primitive->material, &primitive->details) &&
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
                (mesh->morph_count == 0 || name_targets(gltf->load, json, mesh));
    return done ? mesh : NULL;
}

static bool read_mesh(pl_gltf *gltf, size_t index, plinth_mesh **mesh) {
    pl_json json = pl_json_item(&gltf->meshes, index);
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
    return !pl_failed(gltf->load);
}

bool pl_gltf_mesh(pl_gltf *gltf, size_t index, plinth_mesh **mesh) {
    pl_gltf_made_mesh *made = &gltf->geometry->meshes[index];
    made->is_known = made->is_known || read_mesh(gltf, index, &made->mesh);
    *mesh = made->mesh;
    return made->is_known;
}

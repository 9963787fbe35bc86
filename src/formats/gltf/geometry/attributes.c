/* Finds the place of each attribute by its name, and checks that its accessor suits that place. */
#include "formats/gltf/geometry/attributes.h"

#include "base/limits.h"
#include "mesh/custom.h"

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

/* A standard attribute's place in the primitive's list, or PL_NONE. */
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

bool pl_gltf_read_accessor(pl_gltf *gltf, pl_json object, const char *key,
                           const pl_gltf_accessor **accessor) {
    uint32_t index = PL_NONE;
    if (!pl_json_index(object, key, &gltf->accessors, &index)) {
        return false;
    }
    if (index != PL_NONE && gltf->geometry->stage == PL_GLTF_NO_MESH_YET) {
        gltf->geometry->stage = PL_GLTF_READING;
        if (!pl_gltf_read_ahead(gltf, index)) {
            return false;
        }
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

/* Names that start with an underscore are an application's own. */
static bool is_custom(pl_span name) {
    return name.size > 0 && name.start[0] == '_';
}

/* The place of a custom attribute that is listed so far, or PL_NONE. */
static uint32_t custom_slot_of(const pl_gltf *gltf, const pl_gltf_primitive *primitive,
                               pl_span name) {
    return pl_table_find(&gltf->geometry->custom_slots, (uintptr_t)primitive->customs.items, name);
}

/* NULL if the load failed. */
static const plinth_custom_attribute *name_custom(pl_gltf *gltf, pl_span name, uint32_t width) {
    pl_gltf_geometry *geometry = gltf->geometry;
    uint32_t *number = pl_table_place(gltf->load, &geometry->custom_numbers, width, name);
    if (number && *number == PL_NONE &&
        PL_APPEND(gltf->load, &geometry->customs, pl_name_custom(gltf->load, name, width))) {
        *number = (uint32_t)geometry->customs.count - 1;
    }
    return number && *number != PL_NONE ? geometry->customs.items[*number] : NULL;
}

/* Its accessor is only read if its values are wanted. */
static bool read_custom(pl_gltf *gltf, pl_json key, pl_span name, pl_gltf_primitive *primitive) {
    uint32_t index = PL_NONE;
    if (!pl_json_index(pl_json_value_of(key), NULL, &gltf->accessors, &index)) {
        return false;
    }
    uint32_t width = index == PL_NONE ? 0 : pl_gltf_width_of(gltf, index);
    if (width == 0 || custom_slot_of(gltf, primitive, name) != PL_NONE) {
        return warn_of_attribute(gltf, key, name, "it has no known type, or is named twice");
    }
    const plinth_custom_attribute *custom = name_custom(gltf, name, width);
    const pl_gltf_accessor *accessor = custom && pl_wants_custom(&gltf->load->options, custom)
                                           ? pl_gltf_accessor_at(gltf, index)
                                           : NULL;
    if (pl_failed(gltf->load)) {
        return false;
    }
    if (accessor && !suits(primitive, accessor, width)) {
        return warn_of_attribute(gltf, key, name, "it has too few values");
    }
    uint32_t *slot = pl_table_place(gltf->load, &gltf->geometry->custom_slots,
                                    (uintptr_t)primitive->customs.items, name);
    if (!slot) {
        return false;
    }
    *slot = (uint32_t)pl_gltf_attribute_count(primitive);
    primitive->attributes[*slot].accessor = accessor;
    ((const plinth_custom_attribute **)primitive->customs.items)[primitive->customs.count++] =
        custom;
    return true;
}

static bool read_attribute(pl_gltf *gltf, pl_json key, pl_gltf_primitive *primitive) {
    pl_span name = {0};
    const pl_gltf_accessor *accessor = NULL;
    if (!pl_json_string(key, NULL, &name)) {
        return false;
    }
    if (primitive->customs.items && is_custom(name)) {
        return read_custom(gltf, key, name, primitive);
    }
    uint32_t slot = slot_of(primitive, name);
    if (slot == PL_NONE) {
        return warn_of_attribute(gltf, key, name, "plinth has no place for it");
    }
    if (slot == PL_POSITIONS ||
        !pl_gltf_read_accessor(gltf, pl_json_value_of(key), NULL, &accessor) || !accessor) {
        return !pl_failed(gltf->load);
    }
    if (!suits_slot(primitive, accessor, slot)) {
        return warn_of_attribute(gltf, key, name, "it has the wrong type, or too few values");
    }
    primitive->attributes[slot].accessor = accessor;
    return true;
}

static bool make_room(pl_load *load, pl_json attributes, pl_gltf_primitive *primitive) {
    size_t custom_count = 0;
    for (pl_json key = pl_json_first(attributes); pl_json_exists(key); key = pl_json_next(key)) {
        pl_span name = {0};
        pl_json_string(key, NULL, &name);
        primitive->joint_set_count += set_in(name, "JOINTS_") != PL_NONE;
        custom_count += is_custom(name);
    }
    size_t count = pl_gltf_first_custom(primitive) + custom_count;
    primitive->attributes = pl_scratch_record(load, count, sizeof(pl_gltf_attribute));
    primitive->customs.items = custom_count ? pl_record(load, custom_count, sizeof(void *)) : NULL;
    for (size_t i = 0; primitive->attributes && i < count; i++) {
        primitive->attributes[i].draco_id = PL_NONE;
    }
    return primitive->attributes && !pl_failed(load);
}

/* Joints mean nothing without their weights, nor tangents without their normals. */
static void drop_incomplete_attributes(pl_gltf_primitive *primitive) {
    pl_gltf_attribute *attributes = primitive->attributes;
    size_t end = PL_JOINTS;
    for (size_t i = PL_JOINTS; i < pl_gltf_first_custom(primitive); i += 2) {
        if (attributes[i].accessor && attributes[i + 1].accessor) {
            attributes[end++] = attributes[i];
            attributes[end++] = attributes[i + 1];
        }
    }
    for (size_t i = 0; i < primitive->customs.count; i++) {
        attributes[end + i] = attributes[pl_gltf_first_custom(primitive) + i];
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
        uint32_t slot =
            is_custom(name) ? custom_slot_of(gltf, primitive, name) : slot_of(primitive, name);
        if (slot != PL_NONE) {
            primitive->attributes[slot].draco_id = (uint32_t)PL_MIN(id, PL_NONE - 1);
        }
    }
    primitive->draco = pl_gltf_view_at(gltf, view);
    return primitive->draco != NULL;
}

bool pl_gltf_read_attributes(pl_gltf *gltf, pl_json json, pl_json attributes,
                             const pl_gltf_accessor *positions, pl_gltf_primitive *primitive) {
    if (!make_room(gltf->load, attributes, primitive)) {
        return false;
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
    bool done = read_draco(gltf, json, primitive);
    drop_incomplete_attributes(primitive);
    return done;
}

/* ---- Morph targets ------------------------------------------------------------------------- */

/* Sets the accessor of the channel that `key` names, if it moves anything that the primitive has.
 */
static bool read_deltas(pl_gltf *gltf, pl_json key, const pl_gltf_primitive *primitive,
                        const pl_gltf_accessor *by_channel[PL_JOINTS]) {
    pl_span name = {0};
    const pl_gltf_accessor *accessor = NULL;
    if (!pl_json_string(key, NULL, &name)) {
        return false;
    }
    uint32_t id = slot_of(primitive, name);
    if (id >= PL_JOINTS) {
        return warn_of_attribute(gltf, key, name, "plinth's morph targets can't change it");
    }
    if (!primitive->attributes[id].accessor ||
        !pl_gltf_read_accessor(gltf, pl_json_value_of(key), NULL, &accessor) || !accessor) {
        return !pl_failed(gltf->load);
    }
    if (id == PL_TANGENTS ? !suits(primitive, accessor, 3) : !suits_slot(primitive, accessor, id)) {
        return warn_of_attribute(gltf, key, name,
                                 "a morph target has the wrong type, or too few values");
    }
    by_channel[id] = accessor->items.view || accessor->sparse_places.count > 0 ? accessor : NULL;
    return true;
}

static bool read_target(pl_gltf *gltf, pl_json json, pl_gltf_primitive *primitive) {
    const pl_gltf_accessor *by_channel[PL_JOINTS] = {0};
    if (!pl_json_object(json, NULL, &json)) {
        return false;
    }
    for (pl_json key = pl_json_first(json); pl_json_exists(key); key = pl_json_next(key)) {
        if (!read_deltas(gltf, key, primitive, by_channel)) {
            return false;
        }
    }
    for (pl_channel_id id = 0; id < PL_JOINTS; id++) {
        if (by_channel[id]) {
            primitive->deltas[primitive->deltas_count++] =
                (pl_gltf_deltas){by_channel[id], primitive->target_count, id};
        }
    }
    primitive->target_count++;
    return true;
}

bool pl_gltf_read_targets(pl_gltf *gltf, pl_json json, pl_gltf_primitive *primitive) {
    pl_json targets;
    if (!pl_json_array(json, "targets", &targets) || pl_json_count(targets) == 0) {
        return !pl_failed(gltf->load);
    }
    size_t most = 0;
    for (pl_json item = pl_json_first(targets); pl_json_exists(item); item = pl_json_next(item)) {
        most += pl_json_type_of(item) == PL_JSON_OBJECT ? pl_json_count(item) : 0;
    }
    primitive->deltas = pl_scratch_record(gltf->load, most, sizeof(pl_gltf_deltas));
    bool done = primitive->deltas != NULL;
    for (pl_json item = pl_json_first(targets); done && pl_json_exists(item);
         item = pl_json_next(item)) {
        done = read_target(gltf, item, primitive);
    }
    return done;
}

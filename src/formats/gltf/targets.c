/* Follows a JSON pointer, such as "/materials/2/emissiveFactor", by the tables of fields. */
#include "formats/gltf/targets.h"

#include "base/limits.h"
#include "scene/animatable.h"
#include "text/number.h"

typedef struct search {
    pl_gltf *gltf;
    pl_channel_targets *targets;
    pl_span path; /* what is left of the pointer */
} search;

bool pl_gltf_skip_channel(pl_json channel, const char *why) {
    return pl_warn(pl_json_load(channel), "skipped-channel", pl_json_place(channel),
                   "an animation channel is left out: %s", why);
}

/* The functions below return whether the path names something that can change. */

static bool add(search *at, plinth_track track, size_t stated_width, uint32_t first, float factor) {
    return PL_APPEND(at->gltf->load, at->targets,
                     (pl_channel_target){track, (uint32_t)stated_width, first, factor});
}

static bool is(const search *at, const char *path) {
    return pl_span_equals(at->path, pl_span_of(path));
}

static bool take(search *at, const char *start) {
    bool has = pl_span_starts_with(at->path, pl_span_of(start));
    at->path =
        pl_span_between(at->path.start + (has ? strlen(start) : 0), at->path.start + at->path.size);
    return has;
}

/* Takes the start of an item's path, such as "/nodes/" and then "3/". */
static bool take_item(search *at, const char *list, size_t count, uint32_t *index) {
    if (!take(at, list)) {
        return false;
    }
    const char *end = at->path.start + at->path.size;
    const char *slash = memchr(at->path.start, '/', at->path.size);
    int32_t number = -1;
    pl_parse_integer(pl_span_between(at->path.start, slash ? slash : end), &number);
    at->path = pl_span_between(slash ? slash + 1 : end, end);
    *index = (uint32_t)number;
    return number >= 0 && *index < count;
}

static bool find_in_node(search *at, const plinth_node *node) {
    size_t morph_count = node && node->mesh ? node->mesh->morph_count : 0;
    plinth_track track = {.node = node, .width = 1};
    if (!node) {
        return true;
    }
    if (is(at, "translation") || is(at, "scale")) {
        track.property = is(at, "scale") ? PLINTH_PROPERTY_SCALE : PLINTH_PROPERTY_TRANSLATION;
        track.width = 3;
    } else if (is(at, "rotation")) {
        track.property = PLINTH_PROPERTY_ROTATION;
        track.width = 4;
    } else if (is(at, "weights") && morph_count > 0) {
        track.property = PLINTH_PROPERTY_MORPH_WEIGHTS;
        track.width = morph_count;
    } else if (is(at, "extensions/KHR_node_visibility/visible")) {
        track.property = PLINTH_PROPERTY_VISIBILITY;
    } else if (take_item(at, "weights/", morph_count, &track.morph_target)) {
        track.property = PLINTH_PROPERTY_MORPH_WEIGHT;
    } else {
        return false;
    }
    return add(at, track, track.width, 0, 1);
}

static const pl_animatable *find_row(const search *at, plinth_property property) {
    for (const pl_animatable *row = pl_animatables; row < pl_animatables + pl_animatable_count;
         row++) {
        if (row->property == property && row->gltf_path && is(at, row->gltf_path)) {
            return row;
        }
    }
    return NULL;
}

/* The scene has a camera or a light for each node that places the file's. */
static bool find_in_camera_or_light(search *at, plinth_property property, uint32_t index) {
    pl_gltf *gltf = at->gltf;
    const pl_builder *builder = gltf->builder;
    bool is_camera = property == PLINTH_PROPERTY_CAMERA;
    bool is_flat = is_camera && !take(at, "perspective") && take(at, "orthographic");
    const pl_animatable *row = find_row(at, property);
    size_t count = is_camera ? builder->cameras.count : builder->lights.count;
    bool is_found = row && pl_count_effort(gltf->load, count);
    for (size_t i = 0; is_found && i < count; i++) {
        const plinth_node *node =
            is_camera ? builder->cameras.items[i]->node : builder->lights.items[i]->node;
        plinth_track track = {
            .node = node, .property = property, .width = row->field.width, .field = &row->field};
        if ((is_camera ? gltf->camera_sources.items : gltf->light_sources.items)[i] == index) {
            is_found =
                (!is_camera || is_flat == (node->camera->projection == PLINTH_ORTHOGRAPHIC)) &&
                add(at, track, track.width, 0, row->per_gltf_unit);
        }
    }
    return is_found;
}

static void find_in_texture(search at, const plinth_material *material, plinth_slot slot) {
    const pl_material_slot *kind = &pl_material_slots[slot];
    if (!kind->key || !take(&at, pl_pointer_in_material(kind->group, kind->key, "").text)) {
        return;
    }
    const pl_animatable *row = find_row(&at, PLINTH_PROPERTY_TEXTURE);
    plinth_track track = {.property = PLINTH_PROPERTY_TEXTURE, .material = material, .slot = slot};
    track.field = row                                                 ? &row->field
                  : kind->strength_key && is(&at, kind->strength_key) ? PL_TEXTURE_FIELD(strength)
                                                                      : NULL;
    if (track.field) {
        track.width = track.field->width;
        add(&at, track, track.width, 0, 1);
    }
}

static bool find_in_material(search *at, const plinth_material *material) {
    plinth_track track = {.property = PLINTH_PROPERTY_MATERIAL, .material = material};
    for (const pl_material_value *value = pl_material_values;
         value < pl_material_values + PL_MATERIAL_VALUE_COUNT; value++) {
        if (value->key && is(at, pl_pointer_in_material(value->group, value->key, NULL).text)) {
            bool has_opacity = value == PL_MATERIAL_VALUE(diffuse);
            track.field = &value->field;
            track.width = value->field.width;
            add(at, track, track.width + has_opacity, 0, 1);
            track.field = PL_MATERIAL_FIELD(opacity);
            track.width = 1;
            return !has_opacity || add(at, track, 4, 3, 1);
        }
    }
    for (size_t i = 0; i < material->texture_count; i++) {
        find_in_texture(*at, material, material->textures[i]->slot);
    }
    return at->targets->count > 0;
}

static bool follow_pointer(search *at) {
    pl_gltf *gltf = at->gltf;
    uint32_t index;
    return take_item(at, "/nodes/", gltf->nodes.count, &index)
               ? find_in_node(at, gltf->made_nodes[index])
           : take_item(at, "/materials/", gltf->materials.count, &index)
               ? find_in_material(at, gltf->made_materials[index])
           : take_item(at, "/cameras/", gltf->cameras.count, &index)
               ? find_in_camera_or_light(at, PLINTH_PROPERTY_CAMERA, index)
               : take_item(at, "/extensions/KHR_lights_punctual/lights/", gltf->lights.count,
                           &index) &&
                     find_in_camera_or_light(at, PLINTH_PROPERTY_LIGHT, index);
}

bool pl_gltf_find_targets(pl_gltf *gltf, pl_json channel, pl_channel_targets *targets) {
    search at = {gltf, targets, pl_span_of("")};
    pl_json target;
    uint32_t node = PL_NONE;
    targets->count = 0;
    if (!pl_json_object(channel, "target", &target) ||
        !pl_json_index(target, "node", &gltf->nodes, &node)) {
        return false;
    }
    pl_json pointer = pl_json_get(pl_json_extension(target, "KHR_animation_pointer"), "pointer");
    pl_json path = pl_json_exists(pointer) ? pointer : pl_json_get(target, "path");
    if (pl_json_type_of(path) == PL_JSON_STRING && !pl_json_string(path, NULL, &at.path)) {
        return false;
    }
    if (pl_json_exists(pointer)) {
        pl_span whole = at.path;
        return follow_pointer(&at) ||
               pl_warn(gltf->load, "skipped-channel", pl_json_place(channel),
                       "an animation channel is left out: plinth can't animate '%.*s'",
                       PL_SPAN_ARGS(whole));
    }
    return node == PL_NONE ? pl_gltf_skip_channel(channel, "it has no node and no pointer")
                           : find_in_node(&at, gltf->made_nodes[node]) ||
                                 pl_gltf_skip_channel(channel, "its node has no such property");
}

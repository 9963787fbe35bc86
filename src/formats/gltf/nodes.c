/* Reads a node's transform, instances and morph weights, and skins. */
#include "formats/gltf/nodes.h"

#include "base/limits.h"
#include "base/math/transform.h"
#include "formats/gltf/geometry/geometry.h"
#include "formats/gltf/geometry/items.h"
#include "formats/gltf/metadata.h"
#include "mesh/custom.h"
#include "scene/rigs.h"
#include "text/number.h"

/* A file should state a matrix or the pieces. If it has both, one is usually the identity. */
static bool read_transform(pl_json stated, plinth_node *node) {
    static const float identity[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    plinth_transform transform = pl_identity_transform();
    float matrix[16];
    memcpy(matrix, identity, sizeof matrix);
    if (!pl_json_floats(stated, "matrix", matrix, 16) ||
        !pl_json_floats(stated, "translation", transform.translation, 3) ||
        !pl_json_floats(stated, "rotation", transform.rotation, 4) ||
        !pl_json_floats(stated, "scale", transform.scale, 3)) {
        return false;
    }
    for (size_t i = 0; i < 16; i++) {
        if (matrix[i] != identity[i]) {
            pl_set_node_matrix(node, matrix);
            return true;
        }
    }
    pl_set_node_transform(node, &transform);
    return true;
}

static bool read_visibility(pl_json stated, plinth_node *node) {
    bool is_visible = true;
    if (!pl_json_bool(pl_json_extension(stated, "KHR_node_visibility"), "visible", &is_visible)) {
        return false;
    }
    node->hidden = !is_visible;
    return true;
}

plinth_node *pl_gltf_add_node(pl_gltf *gltf, pl_json stated, plinth_node *parent) {
    pl_span name;
    plinth_node *node =
        pl_gltf_name(stated, &name) ? pl_add_node(gltf->builder, name, parent) : NULL;
    return node && read_transform(stated, node) && read_visibility(stated, node) &&
                   pl_gltf_keep_text(gltf, stated, &node->extras, &node->extensions)
               ? node
               : NULL;
}

/* ---- Meshes -------------------------------------------------------------------------------- */

/* `count` is that of the attributes so far, or 0. */
static bool read_instance_attribute(pl_gltf *gltf, pl_json attributes, const char *key,
                                    uint32_t width, float **values, size_t *count) {
    uint32_t accessor = PL_NONE;
    size_t before = *count;
    if (!pl_json_index(attributes, key, &gltf->accessors, &accessor) ||
        (accessor != PL_NONE && !pl_gltf_read_floats(gltf, accessor, width, values, count))) {
        return false;
    }
    return before == 0 || before == *count ||
           pl_json_fail(pl_json_get(attributes, key), "has %zu instances, and the others %zu",
                        *count, before);
}

static bool may_be_rounded(pl_json accessor, const float *values, size_t count) {
    uint64_t type = 0;
    pl_json_size(accessor, "componentType", &type);
    for (size_t i = 0; type == PL_GLTF_UINT32 && i < count; i++) {
        if (values[i] >= PL_LAST_EXACT_INTEGER) {
            return true;
        }
    }
    return false;
}

static bool read_custom_attribute(pl_gltf *gltf, pl_json key, size_t instance_count,
                                  plinth_custom_attribute *custom) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    pl_span name;
    uint32_t accessor = PL_NONE;
    if (!pl_json_string(key, NULL, &name) ||
        !pl_json_index(pl_json_value_of(key), NULL, &gltf->accessors, &accessor)) {
        return false;
    }
    pl_json type = accessor == PL_NONE
                       ? (pl_json){0}
                       : pl_json_get(pl_json_item(&gltf->accessors, accessor), "type");
    for (size_t i = 0; i < PL_COUNT_OF(types); i++) {
        custom->width = pl_json_is(type, types[i]) ? i + 1 : custom->width;
    }
    const plinth_options *options = &gltf->load->options;
    float *values = NULL;
    size_t count = instance_count;
    if (custom->width > 0 && (options->custom_attributes || options->keep_all) &&
        !pl_gltf_read_floats(gltf, accessor, (uint32_t)custom->width, &values, &count)) {
        return false;
    }
    if (values &&
        may_be_rounded(pl_json_item(&gltf->accessors, accessor), values, count * custom->width)) {
        pl_warn(gltf->load, "rounded-attribute", pl_json_place(key),
                "a value of %.*s is 2^24 or more, so as a float it may be rounded",
                PL_SPAN_ARGS(name));
    }
    if (custom->width == 0 || count != instance_count) {
        custom->width = 0;
        return pl_warn(gltf->load, "skipped-attribute", pl_json_place(key),
                       "the instances' attribute %.*s is skipped: it has the wrong type or count",
                       PL_SPAN_ARGS(name));
    }
    custom->name = pl_scene_string(gltf->load, name);
    custom->values =
        values ? pl_keep(gltf->load, values, count * custom->width * sizeof(float)) : NULL;
    return !pl_failed(gltf->load);
}

static bool read_custom_attributes(pl_gltf *gltf, pl_json attributes, plinth_node *node) {
    static const char *const of_transform[] = {"TRANSLATION", "ROTATION", "SCALE", NULL};
    const plinth_custom_attribute **list =
        pl_record(gltf->load, pl_json_count(attributes), sizeof(void *));
    for (pl_json key = pl_json_first(attributes); list && pl_json_exists(key);
         key = pl_json_next(key)) {
        plinth_custom_attribute custom = {0};
        if (!pl_json_is_among(key, of_transform) &&
            !read_custom_attribute(gltf, key, node->instance_count, &custom)) {
            return false;
        }
        if (custom.width > 0) {
            list[node->instance_attribute_count++] =
                pl_publish_items(gltf->load, &custom, 1, sizeof custom);
        }
    }
    node->instance_attributes = list;
    return !pl_failed(gltf->load);
}

static bool read_instances(pl_gltf *gltf, pl_json stated, plinth_node *node) {
    pl_json attributes =
        pl_json_get(pl_json_extension(stated, "EXT_mesh_gpu_instancing"), "attributes");
    float *translations = NULL, *rotations = NULL, *scales = NULL;
    size_t count = 0;
    if (!read_instance_attribute(gltf, attributes, "TRANSLATION", 3, &translations, &count) ||
        !read_instance_attribute(gltf, attributes, "ROTATION", 4, &rotations, &count) ||
        !read_instance_attribute(gltf, attributes, "SCALE", 3, &scales, &count) ||
        !pl_check_instances(gltf->load, gltf->instance_count += count)) {
        return false;
    }
    float *matrices = count > 0 ? pl_record(gltf->load, count, 16 * sizeof(float)) : NULL;
    for (size_t i = 0; matrices && i < count; i++) {
        plinth_transform transform = pl_identity_transform();
        if (translations) {
            memcpy(transform.translation, translations + 3 * i, sizeof transform.translation);
        }
        if (rotations) {
            memcpy(transform.rotation, rotations + 4 * i, sizeof transform.rotation);
            pl_normalize_quaternion(transform.rotation);
        }
        if (scales) {
            memcpy(transform.scale, scales + 3 * i, sizeof transform.scale);
        }
        pl_compose(&transform, matrices + 16 * i);
    }
    if (matrices) {
        node->mesh_to_node = matrices;
        node->instance_count = count;
    }
    pl_release(gltf->load, translations);
    pl_release(gltf->load, rotations);
    pl_release(gltf->load, scales);
    return !pl_failed(gltf->load) && (!matrices || read_custom_attributes(gltf, attributes, node));
}

bool pl_gltf_place_mesh(pl_gltf *gltf, pl_json stated, uint32_t mesh, plinth_node *node) {
    plinth_mesh *made = NULL;
    if (!pl_gltf_mesh(gltf, mesh, &made)) {
        return false;
    }
    node->mesh = made;
    node->morph_weights = made ? made->morph_weights : NULL;
    return !made ||
           (pl_gltf_read_morph_weights(gltf, stated, made->morph_count, &node->morph_weights) &&
            read_instances(gltf, stated, node));
}

/* ---- Skins --------------------------------------------------------------------------------- */

static bool read_bind_matrices(pl_gltf *gltf, pl_json stated, const pl_new_skin *added) {
    size_t needed = added->skin->joint_count;
    uint32_t accessor = PL_NONE;
    float *matrices = NULL;
    size_t count = 0;
    if (!pl_json_index(stated, "inverseBindMatrices", &gltf->accessors, &accessor)) {
        return false;
    }
    if (accessor == PL_NONE) {
        return true;
    }
    if (!pl_gltf_read_floats(gltf, accessor, 16, &matrices, &count)) {
        return false;
    }
    if (count < needed) {
        return pl_json_fail(stated, "has %zu joints, but only %zu inverseBindMatrices", needed,
                            count);
    }
    memcpy(added->mesh_to_joint, matrices, needed * 16 * sizeof(float));
    pl_release(gltf->load, matrices);
    return true;
}

const plinth_skin *pl_gltf_add_skin(pl_gltf *gltf, pl_json stated) {
    pl_json joints = pl_json_get(stated, "joints");
    pl_new_skin added;
    pl_span name;
    if (!pl_gltf_name(stated, &name) ||
        !pl_add_skin(gltf->builder, name, pl_json_count(joints), &added)) {
        return NULL;
    }
    const plinth_node **joint = added.joints;
    for (pl_json item = pl_json_first(joints); pl_json_exists(item); item = pl_json_next(item)) {
        uint32_t index = 0;
        if (!pl_json_index(item, NULL, &gltf->nodes, &index)) {
            return NULL;
        }
        *joint++ = gltf->made_nodes[index];
    }
    /* It is only a hint, so one that leads nowhere does no harm. */
    int32_t skeleton = -1;
    pl_json hint = pl_json_get(stated, "skeleton");
    if (pl_json_exists(hint) && pl_parse_integer(pl_json_spelling(hint), &skeleton) &&
        (uint32_t)skeleton < gltf->nodes.count) {
        added.skin->skeleton = gltf->made_nodes[skeleton];
    }
    return read_bind_matrices(gltf, stated, &added) &&
                   pl_gltf_keep_text(gltf, stated, &added.skin->extras, &added.skin->extensions)
               ? added.skin
               : NULL;
}

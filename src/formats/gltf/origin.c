/* A model far from zero, such as a survey, has the large part of its coordinates in the
 * translations of its roots. Those are read again in double precision, less the scene's origin. */
#include "scene/origin.h"
#include "formats/gltf/stages.h"
#include "scene/rigs.h"
#include "text/number.h"

#include <float.h>
#include <math.h>

/* A root of another scene has an origin of its own where a model this large would need one. */
#define SIZE_OF_UNSEEN_MODEL 100

static bool is_root(const plinth_node *node) {
    return node && !node->parent;
}

/* Reads it from where the node's own came from: the matrix or the pieces. */
static bool read_translation(const pl_gltf *gltf, uint32_t index, double translation[3]) {
    pl_json stated = pl_json_item(&gltf->nodes, index);
    const float *rounded = gltf->made_nodes[index]->transform.translation;
    double matrix[16] = {0};
    double piece[3] = {0};
    if (!pl_json_doubles(stated, "matrix", matrix, 16) ||
        !pl_json_doubles(stated, "translation", piece, 3)) {
        return false;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        bool is_piece = fabs(piece[axis] - rounded[axis]) < fabs(matrix[12 + axis] - rounded[axis]);
        translation[axis] = is_piece ? piece[axis] : matrix[12 + axis];
    }
    return true;
}

/* The longest side of any primitive, by the bounds that its positions state. */
static bool measure_mesh(const pl_gltf *gltf, uint32_t mesh, double *size) {
    pl_json part = pl_json_first(pl_json_get(pl_json_item(&gltf->meshes, mesh), "primitives"));
    for (*size = DBL_MIN; pl_json_exists(part); part = pl_json_next(part)) {
        uint32_t index = PL_NONE;
        if (!pl_json_index(pl_json_get(part, "attributes"), "POSITION", &gltf->accessors, &index)) {
            return false;
        }
        pl_json accessor = index == PL_NONE ? (pl_json){0} : pl_json_item(&gltf->accessors, index);
        pl_json min = pl_json_first(pl_json_get(accessor, "min"));
        pl_json max = pl_json_first(pl_json_get(accessor, "max"));
        for (; pl_json_exists(min) && pl_json_exists(max);
             min = pl_json_next(min), max = pl_json_next(max)) {
            double low, high;
            if (pl_parse_double(pl_json_spelling(min), &low) &&
                pl_parse_double(pl_json_spelling(max), &high)) {
                *size = fmax(*size, high - low);
            }
        }
    }
    return true;
}

/* Stops as soon as the model is known to be at least `enough` in size. */
static bool measure_model(pl_gltf *gltf, double enough, double *size) {
    double *mesh_sizes = pl_scratch_record(gltf->load, gltf->meshes.count, sizeof *mesh_sizes);
    pl_box places = pl_empty_box();
    pl_place_nodes(gltf->builder);
    for (uint32_t i = 0; mesh_sizes && *size < enough && i < gltf->nodes.count; i++) {
        const plinth_node *node = gltf->made_nodes[i];
        uint32_t mesh = 0;
        if (!node || !node->mesh || !node->in_scene) {
            continue;
        }
        if (!pl_json_index(pl_json_item(&gltf->nodes, i), "mesh", &gltf->meshes, &mesh) ||
            (mesh_sizes[mesh] == 0 && !measure_mesh(gltf, mesh, &mesh_sizes[mesh]))) {
            return false;
        }
        const float *world = node->node_to_world;
        pl_include_in_box(&places, (const double[]){world[12], world[13], world[14]});
        *size = fmax(*size,
                     fmax(pl_longest_side(&places), mesh_sizes[mesh] * pl_greatest_scale(world)));
    }
    return mesh_sizes != NULL;
}

static void shift_track(const plinth_track *track, const double origin[3]) {
    size_t per_key = pl_values_per_key(track);
    for (size_t i = 0; i < 3 * track->key_count; i++) {
        float *value = (float *)track->values + 3 * (i / 3 * per_key + per_key / 2) + i % 3;
        *value = (float)fmax(-FLT_MAX, fmin(*value - origin[i % 3], FLT_MAX));
    }
}

/* Each root less its own origin, or else the scene's. */
static bool shift_roots(const pl_gltf *gltf) {
    const pl_builder *builder = gltf->builder;
    for (uint32_t i = 0; i < gltf->nodes.count; i++) {
        plinth_node *node = gltf->made_nodes[i];
        double translation[3];
        if (!is_root(node)) {
            continue;
        }
        if (!read_translation(gltf, i, translation)) {
            return false;
        }
        const double *origin = node->origin ? node->origin : builder->origin;
        for (size_t axis = 0; axis < 3; axis++) {
            float shifted = (float)(translation[axis] - origin[axis]);
            node->node_to_parent[12 + axis] = node->transform.translation[axis] = shifted;
        }
    }
    for (size_t i = 0; i < builder->tracks.count; i++) {
        const plinth_track *track = builder->tracks.items[i];
        if (track->property == PLINTH_PROPERTY_TRANSLATION && is_root(track->node)) {
            shift_track(track, track->node->origin ? track->node->origin : builder->origin);
        }
    }
    return true;
}

/* For each of the builder's nodes: whether the loaded scene has it, or a descendant, or a joint
 * there. NULL if the load failed. */
static const bool *find_needed_nodes(const pl_builder *builder) {
    bool *is_needed = pl_scratch_record(builder->load, builder->nodes.count, sizeof(bool));
    bool *is_skin_seen = pl_scratch_record(builder->load, builder->skins.count, sizeof(bool));
    if (!is_needed || !is_skin_seen) {
        return NULL;
    }
    for (size_t i = 0; i < builder->nodes.count; i++) {
        const plinth_node *node = builder->nodes.items[i];
        is_needed[i] |= node->in_scene;
        if (node->in_scene && node->skin && !is_skin_seen[node->skin->index]) {
            is_skin_seen[node->skin->index] = true;
            for (size_t k = 0; k < node->skin->joint_count; k++) {
                is_needed[node->skin->joints[k]->index] = true;
            }
        }
    }
    for (size_t i = builder->nodes.count; i-- > 0;) {
        const plinth_node *parent = builder->nodes.items[i]->parent;
        if (parent) {
            is_needed[parent->index] |= is_needed[i];
        }
    }
    return is_needed;
}

/* Sets `is_far` if that origin is not zero. */
static bool give_own_origin(pl_load *load, plinth_node *root, const double at[3], bool *is_far) {
    double *origin = pl_record(load, 3, sizeof *origin);
    pl_box place = pl_empty_box();
    pl_include_in_box(&place, at);
    if (origin && pl_least_size_in(&place) > SIZE_OF_UNSEEN_MODEL) {
        memcpy(origin, at, 3 * sizeof *origin);
        *is_far = true;
    }
    root->origin = origin;
    return origin != NULL;
}

static bool move_far_roots(pl_gltf *gltf) {
    const bool *is_needed =
        pl_gltf_wants_all_scenes(gltf) ? find_needed_nodes(gltf->builder) : NULL;
    bool is_far = false;
    pl_box roots = pl_empty_box();
    for (uint32_t i = 0; i < gltf->nodes.count; i++) {
        plinth_node *node = gltf->made_nodes[i];
        double at[3];
        if (!is_root(node) || !read_translation(gltf, i, at)) {
            continue;
        }
        if (!is_needed || is_needed[node->index]) {
            pl_include_in_box(&roots, at);
        } else {
            give_own_origin(gltf->load, node, at, &is_far);
        }
    }
    double enough = pl_least_size_in(&roots);
    double size = pl_longest_side(&roots);
    if (pl_failed(gltf->load) || (size < enough && !measure_model(gltf, enough, &size))) {
        return false;
    }
    bool has_no_known_size = size < FLT_MIN;
    for (size_t axis = 0; size < enough && !has_no_known_size && axis < 3; axis++) {
        gltf->builder->origin[axis] = (roots.min[axis] + roots.max[axis]) / 2;
        is_far = true;
    }
    return !is_far || shift_roots(gltf);
}

static void add_from_earth_axes(const double center[3], double origin[3]) {
    origin[0] += center[0];
    origin[1] += center[2];
    origin[2] -= center[1];
}

/* A map tile states its origin outright, in the Earth's axes, where z is up. */
static bool add_tile_center(const pl_gltf *gltf) {
    pl_json tile = pl_json_extension(gltf->root, "CESIUM_RTC");
    double center[3] = {0};
    if (!pl_json_doubles(tile, "center", center, 3)) {
        return false;
    }
    add_from_earth_axes(center, gltf->builder->origin);
    for (size_t i = 0; pl_json_exists(tile) && i < gltf->builder->nodes.count; i++) {
        if (gltf->builder->nodes.items[i]->origin) {
            add_from_earth_axes(center, (double *)gltf->builder->nodes.items[i]->origin);
        }
    }
    return true;
}

bool pl_gltf_choose_origin(pl_gltf *gltf) {
    return move_far_roots(gltf) && add_tile_center(gltf);
}

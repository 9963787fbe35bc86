/* A model far from zero, such as a survey, has the large part of its coordinates in the
 * translations of its roots. Those are read again in double precision, less the scene's origin. */
#include "scene/origin.h"
#include "formats/gltf/stages.h"
#include "scene/rigs.h"
#include "text/number.h"

#include <float.h>
#include <math.h>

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
        if (!node || !node->mesh) {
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
        for (size_t axis = 0; axis < 3; axis++) {
            float shifted = (float)(translation[axis] - builder->origin[axis]);
            node->node_to_parent[12 + axis] = node->transform.translation[axis] = shifted;
        }
    }
    for (size_t i = 0; i < builder->tracks.count; i++) {
        const plinth_track *track = builder->tracks.items[i];
        if (track->property == PLINTH_PROPERTY_TRANSLATION && is_root(track->node)) {
            shift_track(track, builder->origin);
        }
    }
    return true;
}

static bool move_far_roots(pl_gltf *gltf) {
    pl_box roots = pl_empty_box();
    for (uint32_t i = 0; i < gltf->nodes.count; i++) {
        double at[3];
        if (is_root(gltf->made_nodes[i]) && read_translation(gltf, i, at)) {
            pl_include_in_box(&roots, at);
        }
    }
    double enough = pl_least_size_in(&roots);
    double size = pl_longest_side(&roots);
    if (pl_failed(gltf->load) || (size < enough && !measure_model(gltf, enough, &size))) {
        return false;
    }
    bool has_no_known_size = size < FLT_MIN;
    if (size >= enough || has_no_known_size) {
        return true;
    }
    for (size_t axis = 0; axis < 3; axis++) {
        gltf->builder->origin[axis] = (roots.min[axis] + roots.max[axis]) / 2;
    }
    return shift_roots(gltf);
}

/* A map tile states its origin outright, in the Earth's axes, where z is up. */
static bool add_tile_center(const pl_gltf *gltf) {
    double center[3] = {0};
    if (!pl_json_doubles(pl_json_extension(gltf->root, "CESIUM_RTC"), "center", center, 3)) {
        return false;
    }
    gltf->builder->origin[0] += center[0];
    gltf->builder->origin[1] += center[2];
    gltf->builder->origin[2] -= center[1];
    return true;
}

bool pl_gltf_choose_origin(pl_gltf *gltf) {
    return move_far_roots(gltf) && add_tile_center(gltf);
}

/* Morphs and skins positions at rest, to find their bounds. */
#include "scene/rest.h"

#include "base/limits.h"
#include "base/math/bounds.h"
#include "base/math/matrix.h"
#include "mesh/morphs.h"
#include "scene/bake.h"

#include <math.h>

#define STEPS_PER_JOINT 4

static bool has_morph_weights(const plinth_node *node) {
    bool any = false;
    for (size_t i = 0; node->morph_weights && i < node->mesh->morph_count; i++) {
        any |= node->morph_weights[i] != 0;
    }
    return any;
}

/* ---- Vertices ------------------------------------------------------------------------------ */

static void find_joint_matrix(const plinth_skin *skin, size_t joint, float matrix[16]) {
    pl_multiply_matrices(skin->joints[joint]->node_to_world, skin->mesh_to_joint + 16 * joint,
                         matrix);
}

/* A new block with a matrix for each joint or, if the node has no skin, with the instance's. */
static float *make_palette(pl_load *load, const plinth_node *node, size_t instance) {
    size_t count = node->skin ? node->skin->joint_count : 1;
    float *palette = pl_allocate(load, count, 16 * sizeof(float));
    for (size_t i = 0; palette && node->skin && i < count; i++) {
        find_joint_matrix(node->skin, i, palette + 16 * i);
    }
    if (palette && !node->skin) {
        pl_multiply_matrices(node->node_to_world, node->mesh_to_node + 16 * instance, palette);
    }
    return palette;
}

static void add_delta(const float delta[3], float weight, float point[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        point[axis] += weight * delta[axis];
    }
}

/* Returns how many deltas it looked at. */
static uint64_t add_sparse_deltas(const pl_source *source, uint32_t position, const float *weights,
                                  float point[3]) {
    uint64_t count = 0;
    for (const pl_delta_link *link = pl_first_link(source, position); link;
         link = pl_next_link(source, link), count++) {
        const pl_deltas *list = &source->deltas.items[link->list];
        if (list->channel == PL_POSITIONS) {
            add_delta(link->delta, weights[list->target], point);
        }
    }
    return count;
}

/* A new block with three floats for each vertex. */
static float *morph_positions(pl_load *load, const plinth_node *node, const pl_geometry *geometry) {
    const pl_source *source = geometry->source;
    const float *origins = pl_values_of(geometry, PL_ORIGINS);
    size_t count = geometry->vertex_count;
    float *points = pl_allocate(load, count, 3 * sizeof(float));
    uint64_t steps = 0;
    for (size_t i = 0; points && i < count; i++) {
        memcpy(points + 3 * i, geometry->vertices + i * geometry->width, 3 * sizeof(float));
        steps += add_sparse_deltas(source, pl_position_at(source, origins + i * geometry->width),
                                   node->morph_weights, points + 3 * i);
    }
    size_t list_count = points && pl_count_effort(load, steps) ? source->deltas.count : 0;
    for (size_t at = 0; at < list_count; at++) {
        const pl_deltas *list = &source->deltas.items[at];
        float weight = node->morph_weights[list->target];
        if (weight == 0 || list->channel != PL_POSITIONS || list->is_sparse ||
            !pl_count_effort(load, count)) {
            continue;
        }
        for (size_t i = 0; i < count; i++) {
            size_t position = pl_position_at(source, origins + i * geometry->width);
            add_delta(list->values + 3 * position, weight, points + 3 * i);
        }
    }
    return points;
}

static void add_placed(const float matrix[16], const float point[3], float weight, float sum[4]) {
    for (size_t row = 0; row < 4; row++) {
        sum[row] += weight * (matrix[row] * point[0] + matrix[4 + row] * point[1] +
                              matrix[8 + row] * point[2] + matrix[12 + row]);
    }
}

bool pl_include_at_rest(pl_load *load, plinth_bounds *bounds, const plinth_node *node,
                        size_t instance, const pl_geometry *geometry) {
    const plinth_skin *skin = node->skin;
    float *palette = make_palette(load, node, instance);
    bool is_morphed = has_morph_weights(node) && geometry->source->deltas.count > 0;
    float *morphed = is_morphed ? morph_positions(load, node, geometry) : NULL;
    if (pl_failed(load) ||
        (skin &&
         !pl_count_effort(load, geometry->vertex_count + STEPS_PER_JOINT * skin->joint_count))) {
        return false;
    }
    const float *joints = pl_values_of(geometry, PL_JOINTS);
    size_t skin_width = skin ? 4 * pl_count_bits(geometry->channels & PL_SKIN_CHANNELS) : 0;
    plinth_bounds grown = *bounds;
    for (size_t i = 0, at = 0; i < geometry->vertex_count; i++, at += geometry->width) {
        const float *point = morphed ? morphed + 3 * i : geometry->vertices + at;
        float placed[4] = {0};
        if (!skin) {
            add_placed(palette, point, 1, placed);
        }
        /* Each set is four joints and then their weights, heaviest first. */
        for (size_t set = at; set < at + skin_width; set += 8) {
            for (size_t k = set; k < set + 4 && joints[k + 4] > 0; k++) {
                add_placed(palette + 16 * (size_t)(int32_t)joints[k], point, joints[k + 4], placed);
            }
        }
        pl_include_point(&grown, placed);
    }
    pl_include_bounds(bounds, &grown);
    pl_release(load, palette);
    pl_release(load, morphed);
    return true;
}

/* ---- Draws --------------------------------------------------------------------------------- */

/* How far the node's draws would be from their bounds if `matrix` placed them. */
static double misfit_of(const plinth_node *node, const float matrix[16]) {
    double sum = 0;
    for (size_t i = 0; i < node->draw_count; i++) {
        const plinth_draw *draw = node->draws[i];
        plinth_bounds placed = pl_transform_bounds(matrix, &draw->part->bounds);
        for (size_t axis = 0; axis < 3; axis++) {
            sum += fabs((double)placed.min[axis] - draw->bounds.min[axis]) +
                   fabs((double)placed.max[axis] - draw->bounds.max[axis]);
        }
    }
    return sum;
}

/* For programs that don't skin. In the bind pose all joints have one matrix, which may be far from
 * the node's, as when an armature is scaled by 0.01 and its inverse bind matrices undo that. */
static void place_by_joint(const plinth_node *node, const pl_geometry *geometry) {
    float matrix[16];
    find_joint_matrix(node->skin, (size_t)*pl_values_of(geometry, PL_JOINTS), matrix);
    const plinth_bounds *own = &node->draws[0]->bounds;
    double noise = 1e-4 * ((double)own->max[0] - own->min[0] + own->max[1] - own->min[1] +
                           own->max[2] - own->min[2]);
    if (2 * misfit_of(node, matrix) + noise < misfit_of(node, node->draws[0]->mesh_to_world)) {
        for (size_t i = 0; i < node->draw_count; i++) {
            memcpy(((plinth_draw *)node->draws[i])->mesh_to_world, matrix, sizeof matrix);
        }
    }
}

/* The finished parts' geometries, each under the mesh that has the part. NULL if the load failed.
 */
static const pl_geometry *index_parts(const pl_builder *builder, pl_mesh_index *by_mesh) {
    pl_load *load = builder->load;
    pl_geometry *views = pl_scratch_record(load, builder->parts.count, sizeof *views);
    pl_geometries list = {0};
    for (size_t i = 0; views && i < builder->parts.count; i++) {
        views[i] = *builder->parts.items[i].geometry;
        views[i].mesh = builder->parts.items[i].mesh;
        views = PL_APPEND(load, &list, &views[i]) ? views : NULL;
    }
    return views && pl_index_by_mesh(load, &list, builder->meshes.count, by_mesh) ? views : NULL;
}

static bool pose_node(pl_load *load, const plinth_node *node, const pl_geometry *parts,
                      const pl_mesh_index *by_mesh) {
    uint32_t first = by_mesh->first[node->mesh->index];
    const plinth_draw *const *next = node->draws;
    for (uint32_t at = first; at != PL_NONE; at = by_mesh->next[at]) {
        for (size_t instance = 0; instance < node->instance_count; instance++) {
            plinth_draw *draw = (plinth_draw *)*next++;
            draw->bounds = pl_empty_bounds();
            if (!pl_count_effort(load, node->skin ? 0 : parts[at].vertex_count) ||
                !pl_include_at_rest(load, &draw->bounds, node, instance, &parts[at])) {
                return false;
            }
        }
    }
    if (node->skin) {
        place_by_joint(node, &parts[first]);
    }
    return true;
}

bool pl_pose_draws_at_rest(const pl_builder *builder) {
    const pl_geometry *parts = NULL;
    pl_mesh_index by_mesh;
    for (size_t i = 0; i < builder->nodes.count; i++) {
        const plinth_node *node = builder->nodes.items[i];
        if (node->draw_count == 0 || (!node->skin && !has_morph_weights(node))) {
            continue;
        }
        parts = parts ? parts : index_parts(builder, &by_mesh);
        if (!parts || !pose_node(builder->load, node, parts, &by_mesh)) {
            return false;
        }
    }
    return true;
}

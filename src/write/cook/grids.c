/* Finds how large each mesh is in the world, and which positions meshes have in common. */
#include "write/cook/grids.h"

#include "base/math/bounds.h"
#include "scene/corners.h"
#include "scene/origin.h"

#include <limits.h>

#define EXPONENT_BIAS                                                                              \
    150 /* the finest grid's is -149, and a coarser one than 2^100 is never used */

static double scale_of_product(const float first[16], const float second[16]) {
    return pl_greatest_scale(first) * pl_greatest_scale(second);
}

static double scale_of_skin(const plinth_skin *skin) {
    double largest = 0;
    for (size_t i = 0; i < skin->joint_count; i++) {
        largest = PL_MAX(largest, scale_of_product(skin->joints[i]->node_to_world,
                                                   skin->mesh_to_joint + 16 * i));
    }
    return largest;
}

static bool find_scales(pl_load *load, const plinth_scene *scene, pl_grid *grids) {
    double *of_skins = pl_scratch_record(load, scene->skin_count, sizeof *of_skins);
    for (size_t i = 0; of_skins && i < scene->skin_count; i++) {
        of_skins[i] = scale_of_skin(scene->skins[i]);
    }
    for (size_t i = 0; of_skins && i < scene->node_count; i++) {
        const plinth_node *node = scene->nodes[i];
        for (size_t k = 0; node->mesh && k < node->instance_count; k++) {
            double scale = node->skin
                               ? of_skins[node->skin->index]
                               : scale_of_product(node->node_to_world, node->mesh_to_node + 16 * k);
            float *largest = &grids[node->mesh->index].scale;
            *largest = PL_MAX(*largest, pl_nearest_finite(scale));
        }
    }
    return of_skins != NULL;
}

/* Of a part's triangles, each above its longest side. 0 if they have none. */
static double mean_height(const plinth_part *part) {
    const pl_attribute_reader points = pl_open_attribute(part, PLINTH_POSITION);
    double areas = 0, bases = 0;
    for (size_t i = 0; i + 2 < pl_part_corner_count(part); i += 3) {
        pl_vector corner = pl_attribute_at(&points, pl_corner_vertex(part, i));
        pl_vector a = pl_minus(pl_attribute_at(&points, pl_corner_vertex(part, i + 1)), corner);
        pl_vector b = pl_minus(pl_attribute_at(&points, pl_corner_vertex(part, i + 2)), corner);
        areas += pl_length(pl_cross(a, b));
        bases += fmax(pl_length(pl_minus(a, b)), fmax(pl_length(a), pl_length(b)));
    }
    return bases > 0 ? areas / bases : 0;
}

static int exponent_of(const plinth_mesh *mesh, double scale, const pl_error_bounds *bounds) {
    const plinth_bounds box = pl_bounds_of_mesh(mesh);
    double own = pl_size_of_bounds(&box);
    double size = scale > 0 && bounds->model_size > 0
                      ? PL_MIN(bounds->model_size / scale, PL_MOST_SIZES * own)
                      : own;
    double error = bounds->position * size / PL_ROOT_OF_3;
    /* Where readers will make the normals, rounding must not tilt the triangles too far. Their
     * root mean square tilt is a step over their height, over the root of 3. */
    for (size_t i = 0; i < mesh->part_count; i++) {
        double height = mesh->parts[i]->has_implied_normals ? mean_height(mesh->parts[i]) : 0;
        error = height > 0 ? PL_MIN(error, bounds->normal * height * PL_ROOT_OF_3 / 2) : error;
    }
    return PL_MIN(pl_grid_exponent(error), 100);
}

/* ---- Shared positions ---------------------------------------------------------------------- */

/* Meshes may meet if their scales agree in ten bits. Otherwise equal positions are chance. */
static uint64_t *find_entry(const pl_grids *grids, float scale, const float position[3],
                            uint64_t *hash) {
    const float key[3] = {position[0] + 0.0F, position[1] + 0.0F, position[2] + 0.0F};
    uint32_t scale_bits;
    memcpy(&scale_bits, &scale, sizeof scale_bits);
    *hash = pl_hash_span((scale_bits + 0x1000) >> 13, PL_KEY_OF(key)) & ~(uint64_t)UINT8_MAX;
    size_t slot = (size_t)((*hash >> 8) % grids->capacity);
    while (grids->shared[slot] != 0 && grids->shared[slot] >> 8 != *hash >> 8) {
        slot = slot + 1 < grids->capacity ? slot + 1 : 0;
    }
    return &grids->shared[slot];
}

static void enter_part(pl_grids *grids, pl_grid grid, const plinth_part *part) {
    for (size_t i = 0; i < part->vertex_count; i++) {
        float position[3];
        uint64_t hash;
        plinth_read_attribute(part->buffers, PLINTH_POSITION, 0, part->first_vertex + i, 1, 3,
                              position);
        uint64_t *entry = find_entry(grids, grid.scale, position, &hash);
        *entry = PL_MAX(*entry, hash | (uint64_t)(grid.exponent + EXPONENT_BIAS));
    }
}

/* Parts that share their vertices are entered once for each grid. */
static bool enter_meshes(pl_load *load, const plinth_scene *scene, pl_grids *grids, int finest) {
    PL_ARRAY(struct placed {
        const plinth_part *part;
        pl_grid grid;
    }) list = {0};
    pl_table listed = {0};
    for (size_t i = 0; i < scene->mesh_count; i++) {
        pl_grid grid = grids->of_meshes[i];
        for (size_t k = 0; grid.exponent > finest && k < scene->meshes[i]->part_count; k++) {
            const plinth_part *part = scene->meshes[i]->parts[k];
            const uint32_t key[] = {part->first_vertex, (uint32_t)grid.exponent};
            uint32_t *seen = pl_table_place(load, &listed, part->buffers->index, PL_KEY_OF(key));
            if (seen && *seen == PL_NONE && PL_APPEND(load, &list, (struct placed){part, grid})) {
                *seen = 0;
                grids->capacity += part->vertex_count + part->vertex_count / 2 + 1;
            }
        }
    }
    grids->shared = pl_allocate_zeroed(load, grids->capacity, sizeof *grids->shared);
    for (size_t i = 0; grids->shared && i < list.count; i++) {
        enter_part(grids, list.items[i].grid, list.items[i].part);
    }
    return !pl_failed(load);
}

bool pl_plan_grids(pl_load *load, const plinth_scene *scene, const pl_error_bounds *bounds,
                   pl_grids *grids) {
    *grids = (pl_grids){.of_meshes = pl_scratch_record(load, scene->mesh_count, sizeof(pl_grid)),
                        .coarsest = INT_MIN};
    if (!grids->of_meshes || !find_scales(load, scene, grids->of_meshes)) {
        return false;
    }
    int finest = INT_MAX;
    for (size_t i = 0; i < scene->mesh_count; i++) {
        pl_grid *grid = &grids->of_meshes[i];
        grid->exponent = exponent_of(scene->meshes[i], grid->scale, bounds);
        finest = PL_MIN(finest, grid->exponent);
        grids->coarsest = PL_MAX(grids->coarsest, grid->exponent);
    }
    return !pl_failed(load) &&
           (finest >= grids->coarsest || enter_meshes(load, scene, grids, finest));
}

void pl_round_shared_positions(const pl_grids *grids, pl_grid own, float *positions, size_t count) {
    for (size_t i = 0; own.exponent < grids->coarsest && i < count; i++) {
        float *position = positions + 3 * i;
        uint64_t hash;
        int exponent = (uint8_t)*find_entry(grids, own.scale, position, &hash) - EXPONENT_BIAS;
        for (size_t axis = 0; exponent > own.exponent && axis < 3; axis++) {
            position[axis] = (float)ldexp(rint(ldexp(position[axis], -exponent)), exponent);
        }
    }
}

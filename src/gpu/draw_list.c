/* Copies what each draw call needs from the scene. */
#include "draw_list.h"

#include "scene/shown.h"

#include "base/math/matrix.h"

pl_gpu_placement pl_gpu_place(const float mesh_to_world[16]) {
    pl_gpu_placement placement = {.mirrored = pl_determinant(mesh_to_world) < 0};
    memcpy(placement.mesh_to_world, mesh_to_world, sizeof placement.mesh_to_world);
    pl_normal_matrix(mesh_to_world, placement.normal_to_world);
    return placement;
}

static bool record_lods(pl_load *upload, const plinth_part *part, pl_gpu_draw *draw) {
    pl_gpu_range *lods = PL_GPU_NEW(upload, pl_gpu_range, part->lod_count);
    if (!lods) {
        return false;
    }
    for (size_t i = 0; i < part->lod_count; i++) {
        lods[i] = (pl_gpu_range){part->lods[i]->first_index, part->lods[i]->index_count};
    }
    draw->lods = lods;
    draw->lod_count = part->lod_count;
    return true;
}

static bool record_draw(pl_load *upload, const plinth_draw *source, pl_gpu_draw *draw) {
    uint32_t count = source->buffers->indices ? source->index_count : source->vertex_count;
    if (count > INT32_MAX || source->part->first_vertex > INT32_MAX) {
        return pl_gpu_fail(upload, PLINTH_ERROR_LIMIT,
                           "a draw is past the limit of 2147483647 indices or vertices; split the "
                           "model");
    }
    *draw = (pl_gpu_draw){.buffers = source->buffers->index,
                          .material = source->material->index,
                          .topology = source->topology,
                          .base_vertex = source->base_vertex,
                          .first_vertex = source->part->first_vertex,
                          .whole = {source->first_index, count},
                          .placement = pl_gpu_place(source->mesh_to_world)};
    return source->part->lod_count == 0 || record_lods(upload, source->part, draw);
}

bool pl_gpu_record_draws(pl_load *upload, const plinth_scene *scene, pl_gpu_draw_list *list) {
    size_t count = pl_count_all_draws(scene);
    pl_gpu_draw *draws = PL_GPU_NEW(upload, pl_gpu_draw, count);
    for (size_t i = 0; draws && i < count; i++) {
        if (!record_draw(upload, scene->draws[i], &draws[i])) {
            return false;
        }
    }
    *list = (pl_gpu_draw_list){draws, scene->draw_count, count};
    return draws != NULL;
}

uint32_t pl_gpu_count_influences(const plinth_buffers *buffers) {
    const plinth_attribute *joints = plinth_find_attribute(buffers, PLINTH_JOINTS, 0);
    const plinth_attribute *weights = plinth_find_attribute(buffers, PLINTH_WEIGHTS, 0);
    return joints && weights ? PL_MIN(joints->component_count, weights->component_count) : 1;
}

uint32_t pl_gpu_count_later_influence_sets(const plinth_buffers *buffers) {
    uint32_t count = 0;
    while (plinth_find_attribute(buffers, PLINTH_JOINTS, count + 1) &&
           plinth_find_attribute(buffers, PLINTH_WEIGHTS, count + 1)) {
        count++;
    }
    return count;
}

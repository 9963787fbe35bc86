/* Copies what each draw call needs from the scene. */
#include "draw_list.h"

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
    if (count > INT32_MAX || source->base_vertex > INT32_MAX) {
        return pl_gpu_fail(upload, PLINTH_ERROR_LIMIT,
                           "a draw is past the limit of 2147483647 indices or vertices; split the "
                           "model");
    }
    *draw = (pl_gpu_draw){.buffers = source->buffers->index,
                          .material = source->material->index,
                          .topology = source->topology,
                          .base_vertex = source->base_vertex,
                          .whole = {source->first_index, count},
                          .placement = pl_gpu_place(source->mesh_to_world)};
    return source->part->lod_count == 0 || record_lods(upload, source->part, draw);
}

const pl_gpu_draw *pl_gpu_record_draws(pl_load *upload, const plinth_scene *scene) {
    pl_gpu_draw *draws = PL_GPU_NEW(upload, pl_gpu_draw, scene->draw_count);
    for (size_t i = 0; draws && i < scene->draw_count; i++) {
        if (!record_draw(upload, scene->draws[i], &draws[i])) {
            return NULL;
        }
    }
    return draws;
}

/* The indices that a plan makes itself: triangles from back to front, and their edges. Both count
 * from the part's first vertex. */
#include "picture.h"

#include <stdlib.h>

#define MOST_SORTED_TRIANGLES 250000

int pl_gpu_compare_depths(const void *first, const void *second) {
    const pl_gpu_depth *a = first, *b = second;
    int order = PL_COMPARE(a->z, b->z);
    return order ? order : PL_COMPARE(a->index, b->index);
}

static bool add_sorted(pl_gpu_picture *picture, const plinth_draw *draw, size_t count) {
    pl_gpu_planner *planner = picture->planner;
    if (!PL_RESERVE(&planner->load, &planner->depths, draw->vertex_count) ||
        !PL_RESERVE(&planner->load, &planner->triangles, count) ||
        !PL_RESERVE(&planner->load, &planner->sorted, 3 * count)) {
        return false;
    }
    float *depths = planner->depths.items;
    pl_positions reader = pl_open_positions(draw, picture->view.pose, picture->model->room);
    for (size_t i = 0; i < draw->vertex_count; i++) {
        depths[i] = (float)pl_gpu_point_to_view(&picture->lens, pl_position_at(&reader, i)).z;
    }
    pl_gpu_depth *triangles = planner->triangles.items;
    for (uint32_t i = 0; i < count; i++) {
        triangles[i] = (pl_gpu_depth){0, i};
        for (size_t corner = 0; corner < 3; corner++) {
            triangles[i].z += depths[pl_corner_vertex(draw->part, 3 * (size_t)i + corner)];
        }
    }
    qsort(triangles, count, sizeof *triangles, pl_gpu_compare_depths);
    for (size_t i = 0; i < 3 * count; i++) {
        size_t corner = 3 * (size_t)triangles[i / 3].index + i % 3;
        planner->sorted.items[planner->sorted.count++] =
            (uint32_t)pl_corner_vertex(draw->part, corner);
    }
    return true;
}

void pl_gpu_sort_triangles(pl_gpu_picture *picture, pl_gpu_entry *entry, pl_gpu_call *call) {
    size_t count = call->count / 3;
    if (count < 2 || count > MOST_SORTED_TRIANGLES) {
        return;
    }
    if (entry->sorted_end == 0 && add_sorted(picture, entry->draw, count)) {
        entry->sorted_end = (uint32_t)picture->planner->sorted.count;
    }
    call->indices = PL_GPU_SORTED;
    call->first_index = entry->sorted_end - call->count;
    call->base_vertex = entry->draw->part->first_vertex;
}

static void list_edges(pl_gpu_model *model) {
    pl_load *load = &model->planner->load;
    uint64_t count = 0;
    for (pl_gpu_group *group = model->groups; group < model->groups + model->group_count; group++) {
        group->first_edge = (uint32_t)count;
        count +=
            group->features & PL_FEATURE(IS_TRIANGLE) ? 2 * pl_part_corner_count(group->part) : 0;
    }
    if (count > INT32_MAX / sizeof(uint32_t)) {
        pl_gpu_fail(load, PLINTH_ERROR_LIMIT,
                    "a wireframe is limited to 89 million triangles; simplify the model");
        return;
    }
    uint32_t *edges = pl_allocate(load, (size_t)count, sizeof *edges);
    model->edges = (pl_gpu_array){edges, (uint32_t)(count * sizeof *edges), 1};
    for (size_t i = 0; edges && i < model->group_count; i++) {
        const plinth_part *part = model->groups[i].part;
        size_t corner_count = part->topology == PLINTH_TRIANGLES ? pl_part_corner_count(part) : 0;
        for (size_t corner = 0; corner < corner_count; corner++) {
            *edges++ = (uint32_t)pl_corner_vertex(part, corner);
            *edges++ = (uint32_t)pl_corner_vertex(part, corner % 3 == 2 ? corner - 2 : corner + 1);
        }
    }
}

void pl_gpu_outline_triangles(pl_gpu_picture *picture, const pl_gpu_entry *entry,
                              pl_gpu_call *call) {
    pl_gpu_model *model = picture->model;
    if (!model->edges.bytes) {
        list_edges(model);
    }
    picture->planner->plan.arrays[PL_GPU_EDGES] = model->edges;
    call->state = (call->state & PL_GPU_WRITES_DEPTH) | PL_GPU_LINES;
    call->indices = PL_GPU_EDGES;
    call->first_index = model->groups[entry->group].first_edge;
    call->count *= 2;
    call->base_vertex = entry->draw->part->first_vertex;
}

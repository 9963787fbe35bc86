/* Culls a model's draws, and sorts them for instancing or for blending. */
#include "renderer/queue.h"

#include "base/math/bounds.h"
#include "base/math/matrix.h"
#include "renderer/motion.h"

#include <stdlib.h>

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

typedef struct part_use {
    uintptr_t part;
    uint32_t draw;
} part_use;

static int compare_uses(const void *first, const void *second) {
    const part_use *a = first;
    const part_use *b = second;
    return a->part != b->part ? COMPARE(a->part, b->part) : COMPARE(a->draw, b->draw);
}

static bool find_groups(const plinth_scene *scene, uint32_t *groups) {
    part_use *uses = calloc(pl_count_all_draws(scene) + 1, sizeof *uses);
    if (!uses) {
        return false;
    }
    for (uint32_t i = 0; i < pl_count_all_draws(scene); i++) {
        uses[i] = (part_use){(uintptr_t)scene->draws[i]->part, i};
    }
    qsort(uses, pl_count_all_draws(scene), sizeof *uses, compare_uses);
    for (size_t i = 0, first = 0; i < pl_count_all_draws(scene); i++) {
        first = uses[i].part == uses[first].part ? first : i;
        groups[uses[i].draw] = uses[first].draw;
    }
    free(uses);
    return true;
}

static bool measure_deformed(draw_queue *queue) {
    const plinth_scene *scene = queue->scene;
    queue->deformed = calloc(pl_count_all_draws(scene) + 1, sizeof *queue->deformed);
    if (!queue->deformed) {
        return false;
    }
    for (size_t i = 0; i < pl_count_all_draws(scene); i++) {
        deformed_bounds *shared = &queue->deformed[queue->groups[i]];
        if (pl_is_deformed(scene->draws[i]) && !shared->deltas &&
            !deformed_bounds_init(shared, scene->draws[i]->part)) {
            return false;
        }
    }
    return true;
}

bool queue_init(draw_queue *queue, const plinth_scene *scene) {
    size_t room = pl_count_all_draws(scene) + 1; /* never 0 */
    *queue = (draw_queue){.scene = scene,
                          .bounds = scene->bounds,
                          .mesh_to_world = calloc(room, sizeof *queue->mesh_to_world),
                          .boxes = calloc(room, sizeof *queue->boxes),
                          .groups = calloc(room, sizeof *queue->groups),
                          .entries = calloc(room, sizeof *queue->entries),
                          .placements = calloc(room, sizeof *queue->placements)};
    if (!queue->mesh_to_world || !queue->boxes || !queue->groups || !queue->entries ||
        !queue->placements) {
        return false;
    }
    for (size_t i = 0; i < pl_count_all_draws(scene); i++) {
        place_draw(scene->draws[i], NULL, queue->mesh_to_world[i]);
        queue->boxes[i] = scene->draws[i]->part->bounds;
    }
    return find_groups(scene, queue->groups) && (!pl_can_move(scene) || measure_deformed(queue));
}

void queue_free(draw_queue *queue) {
    for (size_t i = 0; queue->deformed && i < pl_count_all_draws(queue->scene); i++) {
        deformed_bounds_free(&queue->deformed[i]);
    }
    free(queue->deformed);
    free(queue->mesh_to_world);
    free(queue->boxes);
    free(queue->groups);
    free(queue->entries);
    free(queue->placements);
}

void queue_pose(draw_queue *queue, const plinth_pose *pose) {
    queue->bounds = pl_empty_bounds();
    for (size_t i = 0; i < pl_count_all_draws(queue->scene); i++) {
        const plinth_draw *draw = queue->scene->draws[i];
        if (!pl_is_shown(queue->scene, pose, i)) {
            continue;
        }
        place_draw(draw, pose, queue->mesh_to_world[i]);
        if (pl_is_deformed(draw)) {
            queue->boxes[i] =
                deformed_bounds_in_pose(&queue->deformed[queue->groups[i]], draw, pose);
        }
        include_box(&queue->bounds, &queue->boxes[i], queue->mesh_to_world[i]);
    }
    if (queue->bounds.min[0] > queue->bounds.max[0]) { /* nothing shows */
        queue->bounds = queue->scene->bounds;
    }
}

static float centre_z(const placement *placed, const plinth_bounds *bounds) {
    float z = placed->mesh_to_view[14];
    for (size_t i = 0; i < 3; i++) {
        z += placed->mesh_to_view[4 * i + 2] * (bounds->min[i] / 2 + bounds->max[i] / 2);
    }
    return z;
}

void queue_fill(draw_queue *queue, const plinth_pose *pose, const projection *lens) {
    queue->count = queue->culled = 0;
    for (uint32_t i = 0; i < pl_count_all_draws(queue->scene); i++) {
        const plinth_bounds *bounds = &queue->boxes[i];
        const plinth_draw *draw = queue->scene->draws[i];
        if (!pl_is_shown(queue->scene, pose, i)) {
            continue;
        }
        placement placed = place_in_view(lens, queue->mesh_to_world[i]);
        if (!may_show(lens, &placed, bounds)) {
            queue->culled++;
        } else {
            queue->entries[queue->count++] =
                (queue_entry){.draw = i,
                              .group = queue->groups[i],
                              .deformer = pl_is_deformed(draw) ? draw->node->index + 1 : 0,
                              .is_mirrored = pl_determinant(queue->mesh_to_world[i]) < 0,
                              .z = centre_z(&placed, bounds),
                              .placed = placed};
        }
    }
}

static int compare_calls(const queue_entry *a, const queue_entry *b) {
    if (a->group != b->group) {
        return COMPARE(a->group, b->group);
    }
    return a->deformer != b->deformer ? COMPARE(a->deformer, b->deformer)
                                      : a->is_mirrored - b->is_mirrored;
}

static int compare_groups(const void *first, const void *second) {
    const queue_entry *a = first;
    const queue_entry *b = second;
    int order = compare_calls(a, b);
    return order ? order : COMPARE(a->draw, b->draw);
}

static int compare_depths(const void *first, const void *second) {
    const queue_entry *a = first;
    const queue_entry *b = second;
    int order = COMPARE(a->z, b->z);
    return order ? order : COMPARE(a->draw, b->draw);
}

static void sort(draw_queue *queue, int (*compare)(const void *, const void *)) {
    qsort(queue->entries, queue->count, sizeof *queue->entries, compare);
    for (size_t i = 0; i < queue->count; i++) {
        queue->placements[i] = queue->entries[i].placed;
    }
}

void queue_sort_by_group(draw_queue *queue) {
    sort(queue, compare_groups);
}

void queue_sort_back_to_front(draw_queue *queue) {
    sort(queue, compare_depths);
}

size_t queue_run_length(const draw_queue *queue, size_t first) {
    size_t end = first + 1;
    while (end < queue->count && compare_calls(&queue->entries[first], &queue->entries[end]) == 0) {
        end++;
    }
    return end - first;
}

/* Skips the draws that a pose hides, and finds the others' matrices, front face and material. */
#include "draw_cursor.h"

#include "base/math/matrix.h"
#include "scene/shown.h"

pl_gpu_cursor pl_gpu_begin_draws(const pl_gpu_draw_list *list, const plinth_pose *pose,
                                 size_t first, size_t count) {
    size_t end = pose ? list->posed_count : list->count;
    if (first < end && count > 0 && count < end - first) {
        end = first + count;
    }
    return (pl_gpu_cursor){.list = list, .pose = pose, .next = first, .end = end};
}

static void place_in_pose(pl_gpu_cursor *at) {
    at->skin = at->source->node->skin;
    at->has_new_skin = at->skin && at->skin != at->last_skin;
    if (at->has_new_skin) {
        at->last_skin = at->skin;
        at->last_skin_mirrors = pl_skin_mirrors(at->pose, at->skin);
    }
    if (at->skin) {
        at->placement = pl_gpu_place(pl_identity);
        at->placement.mirrored = at->last_skin_mirrors;
    } else {
        float matrix[16];
        plinth_pose_mesh_to_world(at->pose, at->source, matrix);
        at->placement = pl_gpu_place(matrix);
    }
}

bool pl_gpu_next_draw(pl_gpu_cursor *cursor) {
    const plinth_scene *scene = cursor->pose ? plinth_pose_scene(cursor->pose) : NULL;
    while (scene && cursor->next < cursor->end &&
           !plinth_pose_visible(cursor->pose, scene->draws[cursor->next]->node)) {
        cursor->next++;
    }
    if (cursor->next >= cursor->end) {
        return false;
    }
    cursor->index = cursor->next++;
    cursor->draw = &cursor->list->draws[cursor->index];
    if (!scene) {
        cursor->placement = cursor->draw->placement;
        cursor->material = cursor->draw->material;
        return true;
    }
    cursor->source = scene->draws[cursor->index];
    const plinth_material *material = plinth_pose_material(cursor->pose, cursor->source->part);
    cursor->material = material->index;
    cursor->animated = material != scene->materials[material->index] ? material : NULL;
    place_in_pose(cursor);
    return true;
}

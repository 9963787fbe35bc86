/* Which of a model's draws a picture needs, where they are, and which of them share a call. */
#include "base/math/bounds.h"
#include "base/math/matrix.h"
#include "picture.h"

#include <stdlib.h>

/* A material is drawn in the view's shading, unlit or into shadow maps. */
#define LOOKS_PER_MATERIAL 3

/* Sets an array to this many zeros. */
#define CLEAR(load, array, length)                                                                 \
    ((array)->count = 0, PL_RESERVE(load, array, (length) + 1) &&                                  \
                             memset((array)->items, 0, (length) * sizeof *(array)->items))

uint32_t pl_gpu_find_look(pl_gpu_picture *picture, const plinth_draw *draw, uint32_t shading) {
    pl_gpu_planner *planner = picture->planner;
    const plinth_material *material = pl_material_in_pose(draw, picture->view.pose);
    size_t kind = shading == PL_GPU_DEPTH_ONLY ? 2 : shading != (uint32_t)picture->view.shading;
    uint32_t *number = &planner->look_numbers.items[LOOKS_PER_MATERIAL * material->index + kind];
    if (*number == 0 && PL_RESERVE(&planner->load, &planner->looks, 1)) {
        pl_gpu_look *look = &planner->looks.items[planner->looks.count++];
        pl_gpu_bind_material(material, picture->model->loaded_slots[material->index], shading,
                             &look->binding);
        look->block = PL_GPU_NONE;
        *number = (uint32_t)planner->looks.count;
    }
    return *number > 0 ? *number - 1 : 0;
}

/* Lines and points with no normals face no way, so light can't fall on them. */
static uint32_t shading_of(const pl_gpu_picture *picture, const pl_gpu_entry *entry) {
    plinth_shading wanted = picture->view.shading;
    bool faces_a_way = picture->model->groups[entry->group].features &
                       (PL_FEATURE(IS_TRIANGLE) | PL_FEATURE(HAS_NORMALS));
    bool is_unlit = !faces_a_way || pl_material_in_pose(entry->draw, picture->view.pose)->unlit;
    return (uint32_t)(is_unlit && wanted <= PLINTH_SHADING_PHONG ? PLINTH_SHADING_UNLIT : wanted);
}

/* A skinned draw's joints take it to world space. */
static void place_in_world(const pl_gpu_picture *picture, pl_gpu_entry *entry) {
    const plinth_pose *pose = picture->view.pose;
    const plinth_draw *draw = entry->draw;
    float *matrix = entry->placement.values;
    if (pose && !draw->node->skin) {
        plinth_pose_mesh_to_world(pose, draw, matrix);
    } else {
        memcpy(matrix, pose ? pl_identity : draw->mesh_to_world, sizeof pl_identity);
    }
    entry->is_mirrored = pose && draw->node->skin ? pl_skin_mirrors(pose, draw->node->skin)
                                                  : pl_determinant(matrix) < 0;
    entry->box = draw->part->bounds;
    if (pl_is_deformed(draw)) {
        entry->deformer = (uint32_t)draw->node->index + 1;
        entry->box = pl_gpu_box_in_pose(&picture->model->groups[entry->group].deformed, draw, pose);
    }
}

void pl_gpu_queue_draws(pl_gpu_picture *picture) {
    pl_gpu_planner *planner = picture->planner;
    const plinth_scene *scene = picture->model->base.scene;
    picture->bounds = scene->bounds;
    if (!PL_RESERVE(&planner->load, &planner->entries, pl_count_all_draws(scene) + 1) ||
        !PL_RESERVE(&planner->load, &planner->looks, 1) ||
        !CLEAR(&planner->load, &planner->look_numbers,
               LOOKS_PER_MATERIAL * scene->material_count) ||
        !CLEAR(&planner->load, &planner->first_joints, scene->skin_count)) {
        return;
    }
    plinth_bounds shown = pl_empty_bounds();
    for (uint32_t i = 0; i < pl_count_all_draws(scene); i++) {
        if (pl_is_shown(scene, picture->view.pose, i)) {
            pl_gpu_entry *entry = &planner->entries.items[planner->entries.count++];
            *entry = (pl_gpu_entry){
                .draw = scene->draws[i], .index = i, .group = picture->model->group_of_draw[i]};
            entry->look = pl_gpu_find_look(picture, entry->draw, shading_of(picture, entry));
            place_in_world(picture, entry);
            pl_gpu_include_box(&shown, &entry->box, entry->placement.values);
        }
    }
    picture->bounds = pl_holds_any(&shown) ? shown : scene->bounds;
}

static int compare_calls(const pl_gpu_entry *a, const pl_gpu_entry *b) {
    if (a->group != b->group) {
        return PL_COMPARE(a->group, b->group);
    }
    if (a->deformer != b->deformer) {
        return PL_COMPARE(a->deformer, b->deformer);
    }
    return a->is_mirrored != b->is_mirrored ? a->is_mirrored - b->is_mirrored
                                            : a->is_in_view - b->is_in_view;
}

static int compare_entries(const void *first, const void *second) {
    const pl_gpu_entry *a = first, *b = second;
    int order = compare_calls(a, b);
    return order ? order : PL_COMPARE(a->index, b->index);
}

void pl_gpu_order_draws(pl_gpu_picture *picture) {
    pl_gpu_planner *planner = picture->planner;
    pl_gpu_entry *entries = planner->entries.items;
    size_t count = planner->entries.count;
    /* A point whose centre is just outside still touches the picture. */
    double reach =
        1 + planner->plan.point_size / (double)PL_MIN(picture->view.width, picture->view.height);
    for (pl_gpu_entry *entry = entries; entry < entries + count; entry++) {
        pl_gpu_matrix to_world = entry->placement;
        float *to_view = entry->placement.values;
        pl_gpu_place_in_view(&picture->lens, to_world.values, to_view);
        entry->z = (float)pl_transform_point(to_view, pl_bounds_centre(&entry->box)).z;
        for (size_t i = 0; i < 3; i++) {
            entry->z_reach +=
                fabsf(to_view[4 * i + 2]) * (entry->box.max[i] / 2 - entry->box.min[i] / 2);
        }
        entry->is_in_view =
            pl_gpu_may_show(picture->lens.view_to_clip, to_view, &entry->box, reach);
        picture->model->base.culled_count += !entry->is_in_view;
    }
    qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < count; i++) {
        (void)PL_APPEND(&planner->load, &planner->instances, entries[i].placement);
    }
}

size_t pl_gpu_count_copies(const pl_gpu_picture *picture, size_t first) {
    const pl_gpu_entry *entries = picture->planner->entries.items;
    size_t end = first + 1;
    while (end < picture->planner->entries.count &&
           compare_calls(&entries[first], &entries[end]) == 0) {
        end++;
    }
    return end - first;
}

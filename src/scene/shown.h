/* What a scene shows in a pose. A NULL pose leaves it at rest. */
#ifndef PL_SCENE_SHOWN_H
#define PL_SCENE_SHOWN_H

#include "base/math/matrix.h"

#include <plinth/plinth.h>

/* With those that only an animation shows. */
static inline size_t pl_count_all_draws(const plinth_scene *scene) {
    return scene->posed_draw_count > scene->draw_count ? scene->posed_draw_count
                                                       : scene->draw_count;
}

static inline bool pl_is_shown(const plinth_scene *scene, const plinth_pose *pose, size_t draw) {
    return pose ? plinth_pose_visible(pose, scene->draws[draw]->node) : draw < scene->draw_count;
}

static inline const plinth_material *pl_material_in_pose(const plinth_draw *draw,
                                                         const plinth_pose *pose) {
    return pose ? plinth_pose_material(pose, draw->part) : draw->material;
}

/* Whether a pose moves its vertices one by one. */
static inline bool pl_is_deformed(const plinth_draw *draw) {
    return draw->node->skin || draw->part->morph_count > 0;
}

/* Whether most of its joints do. A draw call has one front face, so they vote. */
static inline bool pl_skin_mirrors(const plinth_pose *pose, const plinth_skin *skin) {
    const float *matrices = plinth_pose_joint_matrices(pose, skin);
    ptrdiff_t votes = 0;
    for (size_t i = 0; i < skin->joint_count; i++) {
        double volume = pl_determinant(matrices + 16 * i);
        votes += (volume < 0) - (volume > 0);
    }
    return votes > 0;
}

/* Whether it has any animation, skin or morph target. */
static inline bool pl_can_move(const plinth_scene *scene) {
    for (size_t i = 0; i < scene->mesh_count; i++) {
        if (scene->meshes[i]->morph_count > 0) {
            return true;
        }
    }
    return scene->animation_count > 0 || scene->skin_count > 0;
}

#endif

/* What a planner keeps from one picture to the next. Its arrays only grow, so a picture that is
 * like the last allocates nothing. */
#ifndef PLINTH_GPU_PLAN_STATE_H
#define PLINTH_GPU_PLAN_STATE_H

#include "environment.h"
#include "planner.h"
#include "variant.h"

typedef struct pl_gpu_matrix {
    float values[16];
} pl_gpu_matrix;

typedef struct pl_gpu_texel {
    uint32_t bits[4];
} pl_gpu_texel;

/* For sorting by depth. */
typedef struct pl_gpu_depth {
    float z; /* in view space, so the lowest is the farthest */
    uint32_t index;
} pl_gpu_depth;

struct pl_gpu_planner {
    pl_load load;
    pl_gpu_memory own_memory; /* that this record lies in */
    pl_gpu_device device;
    uint32_t version; /* the last that it gave out */

    PL_ARRAY(pl_gpu_variant) shaders;
    pl_gpu_text text;
    pl_gpu_environment environment; /* the studio's is made when it is first needed */
    bool has_own_environment;
    uint16_t *albedo;

    /* The last plan, and what it points to. */
    pl_gpu_plan plan;
    PL_ARRAY(pl_gpu_pass) passes;
    PL_ARRAY(pl_gpu_call) calls;
    PL_ARRAY(char) blocks;
    PL_ARRAY(pl_gpu_matrix) instances;
    PL_ARRAY(pl_gpu_texel) pose;
    PL_ARRAY(uint32_t) sorted;

    /* Room to work in. */
    PL_ARRAY(struct pl_gpu_entry) entries;
    PL_ARRAY(struct pl_gpu_look) looks;
    PL_ARRAY(uint32_t) look_numbers;
    PL_ARRAY(uint32_t) first_joints;
    PL_ARRAY(pl_gpu_depth) blended, triangles;
    PL_ARRAY(float) depths;
};

/* Copies a caller's view, which may be NULL, and checks it. `scene` may be NULL too. */
bool pl_gpu_take_view(pl_load *load, const plinth_scene *scene, const plinth_view *given,
                      size_t given_size, plinth_view *view);

#endif

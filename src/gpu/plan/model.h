/* What the planner keeps of a scene from one picture to the next. */
#ifndef PLINTH_GPU_PLAN_MODEL_H
#define PLINTH_GPU_PLAN_MODEL_H

#include "deformed_bounds.h"
#include "gpu/rig.h"
#include "meter.h"
#include "planner.h"
#include "scene/positions.h"
#include "scene/shown.h"

/* The width of the textures that are lists; see shaders/surface.vert. */
#define PL_GPU_LIST_WIDTH 4096U

/* One for each part that is drawn. All its draws can be instances of one call. */
typedef struct pl_gpu_group {
    const plinth_part *part;
    uint32_t features;        /* that its vertices have */
    pl_gpu_deformed deformed; /* if any of its draws is */
    uint32_t first_edge;      /* in the model's `edges` */
} pl_gpu_group;

struct pl_gpu_model {
    plinth_render_model base;
    pl_load load;
    pl_gpu_planner *planner;
    void *back_end;

    const uint32_t *loaded_slots; /* for each material */
    pl_gpu_group *groups;         /* in the order of their first draws */
    size_t group_count;
    uint32_t *group_of_draw;
    bool has_lines_or_points;

    plinth_pose *rest; /* NULL if the scene can't move, so that it pays for no pose */
    float *room;       /* for the positions of any one deformed draw */
    pl_gpu_rig rig;
    pl_gpu_texture deltas;
    pl_gpu_array edges; /* made for the first wireframe */
    pl_gpu_meter meter;
};

/* The shape of a texture that holds a list of this many texels. */
pl_gpu_texture pl_gpu_list_texture(pl_gpu_format format, size_t count);

#endif

/* A picture while it is being planned, and the steps that plan it. A step that runs out of memory
 * fails the planner's load and does nothing more, so only the end need check. */
#ifndef PLINTH_GPU_PLAN_PICTURE_H
#define PLINTH_GPU_PLAN_PICTURE_H

#include "materials.h"
#include "model.h"
#include "projection.h"
#include "state.h"

/* A material in one shading, with its block. */
typedef struct pl_gpu_look {
    pl_gpu_binding binding;
    uint32_t block; /* its offset, or PL_GPU_NONE until a call needs it */
} pl_gpu_look;

/* A draw that the pose shows. The planner's instances have the same order. */
typedef struct pl_gpu_entry {
    const plinth_draw *draw;
    uint32_t index, group;
    uint32_t deformer; /* the node whose skin or morph weights it has, from 1; 0 for none */
    uint32_t look;
    bool is_mirrored, is_in_view;
    float z, z_reach;        /* its box's centre in view space, and half its extent */
    plinth_bounds box;       /* that the matrix places */
    pl_gpu_matrix placement; /* to world space at first, and then to view space */

    /* These are 0 until a call needs them. */
    uint32_t sorted_end;     /* where its sorted triangles end */
    pl_gpu_draw_block posed; /* its vertices' share of the block */
    bool is_posed;
} pl_gpu_entry;

typedef struct pl_gpu_picture {
    pl_gpu_planner *planner;
    pl_gpu_model *model;  /* or NULL */
    plinth_view view;     /* with its size, and a pose if the scene can move */
    plinth_bounds bounds; /* hold all that the pose shows, in world space */
    pl_gpu_projection lens;
    pl_gpu_view_block block;
    uint32_t view_block; /* the offset of the one that calls get */
    uint16_t lamp_count;
    bool has_studio_key, is_geometry;
    uint32_t light_features, backdrop_features;
    uint32_t last_shader;
    pl_gpu_draw_block last_draw_block;
    uint32_t last_draw_offset;
} pl_gpu_picture;

/* ---- queue.c ------------------------------------------------------------------------------- */

/* Lists the draws that the pose shows, and finds the bounds. */
void pl_gpu_queue_draws(pl_gpu_picture *picture);

/* Takes them to view space, culls them, and puts those that can share a call side by side. */
void pl_gpu_order_draws(pl_gpu_picture *picture);

/* How many entries from `first` on can be instances of one call. */
size_t pl_gpu_count_copies(const pl_gpu_picture *picture, size_t first);

/* A draw's material in a shading. Returns its place among the planner's looks. */
uint32_t pl_gpu_find_look(pl_gpu_picture *picture, const plinth_draw *draw, uint32_t shading);

/* ---- calls.c ------------------------------------------------------------------------------- */

/* Each returns the offset of a copy. */
uint32_t pl_gpu_add_block(pl_gpu_picture *picture, const void *block, size_t size);

/* For a pass that needs no more of the view's block than its first `size` bytes. `block` has the
 * matrix as pl_gpu_projection does; this suits it to the API. Later calls get this block. */
void pl_gpu_use_view(pl_gpu_picture *picture, const pl_gpu_view_block *block, size_t size);

/* Draws into the whole of `color` or `depth`, and reads nothing. */
pl_gpu_pass pl_gpu_new_pass(const pl_gpu_picture *picture, uint32_t color, uint32_t depth);

/* Later calls belong to it. */
void pl_gpu_begin_pass(pl_gpu_picture *picture, pl_gpu_pass pass);

#define PL_GPU_INPUT(pass, unit) (pass).inputs[PL_GPU_UNIT_##unit - PL_GPU_MAP_UNITS]

/* How to draw some entries. */
typedef struct pl_gpu_manner {
    uint32_t look;
    uint32_t state; /* but for the topology and the front face */
    float alpha_cutoff;
    bool sorts_triangles;
    bool skips_glass; /* in a shadow map, where that lets most light through */
} pl_gpu_manner;

/* Draws `count` entries as instances of the first. */
void pl_gpu_draw_entries(pl_gpu_picture *picture, size_t first, size_t count, pl_gpu_manner manner);

void pl_gpu_draw_screen(pl_gpu_picture *picture, uint32_t features, uint32_t state);

/* Makes one of the plan's textures, to draw into. */
void pl_gpu_need_target(pl_gpu_picture *picture, pl_gpu_texture_id id, pl_gpu_texture shape);

/* ---- indices.c ----------------------------------------------------------------------------- */

/* These point a call at indices of the plan's own. A draw that is too large to sort for each
 * picture is left as it is. */
void pl_gpu_sort_triangles(pl_gpu_picture *picture, pl_gpu_entry *entry, pl_gpu_call *call);
void pl_gpu_outline_triangles(pl_gpu_picture *picture, const pl_gpu_entry *entry,
                              pl_gpu_call *call);

/* For qsort: the farthest pl_gpu_depth first. */
int pl_gpu_compare_depths(const void *first, const void *second);

/* ---- lights.c, shadows.c and surfaces.c ------------------------------------------------------ */

/* Fills in the block's lamps, environment and exposure. */
void pl_gpu_light_picture(pl_gpu_picture *picture);

/* Adds the passes for the lamps' shadow maps and the shadow on the floor. */
void pl_gpu_cast_shadows(pl_gpu_picture *picture);

/* Adds the passes that draw the model into PL_GPU_RESOLVED. Returns whether that is still to be
 * tone-mapped. */
bool pl_gpu_draw_surfaces(pl_gpu_picture *picture);

/* The pass that takes their place for pl_gpu_output.is_geometry. */
void pl_gpu_draw_geometry(pl_gpu_picture *picture);

#endif

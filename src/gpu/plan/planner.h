/* Makes draw plans. This and plan.h are all that a back end needs.
 *
 * A planner and a model each have a pl_load of their own, which holds their memory. A function that
 * fails records why in the planner's, as a back end does for its own failures. */
#ifndef PLINTH_GPU_PLAN_PLANNER_H
#define PLINTH_GPU_PLAN_PLANNER_H

#include "gpu/plan/plan.h"
#include "gpu/upload.h"

#include <plinth/view.h>

typedef struct pl_gpu_planner pl_gpu_planner;

/* It starts with a plinth_render_model. */
typedef struct pl_gpu_model pl_gpu_model;

/* The generated texts of one language; see shaders/README.md. Their entry point is `main`. */
typedef struct pl_gpu_texts {
    const char *surface[2], *screen[2]; /* the vertex shader, then the fragment shader */
} pl_gpu_texts;

/* What differs between APIs and devices. */
typedef struct pl_gpu_device {
    pl_gpu_texts texts;
    uint32_t max_texture_size;
    bool rows_rise;            /* clip space's y = -1 is a texture's first row, as in OpenGL */
    bool depth_from_minus_one; /* in clip space */
    bool vertex_ids_skip_base; /* a vertex's number leaves out base_vertex, as in Direct3D */
    bool has_point_size;       /* otherwise a point is drawn as several, side by side */
} pl_gpu_device;

/* `library` is its name, for messages. NULL on failure. */
pl_gpu_planner *pl_gpu_create_planner(const char *library, pl_gpu_allocator allocator,
                                      const pl_gpu_device *device, plinth_error *error);
void pl_gpu_free_planner(pl_gpu_planner *planner);

/* For the back end's own memory and failures. */
pl_load *pl_gpu_load_of(pl_gpu_planner *planner);

/* Ends a public call: tells the caller how it went, and forgets any failure. True if all is well.
 */
bool pl_gpu_end_call(pl_gpu_planner *planner, plinth_error *error);

/* NULL is the studio. After a failure the last one stays. */
bool pl_gpu_set_environment(pl_gpu_planner *planner, const plinth_image *image);

/* What the back end has uploaded. */
typedef struct pl_gpu_uploaded {
    /* For each material, a bit for each slot that has the texture of pl_gpu_texture_in_slot. */
    const uint32_t *loaded_slots;
    const char *const *image_problems; /* for each image, NULL or a warning; or NULL for all */
    void *back_end;                    /* its own record of the model */
} pl_gpu_uploaded;

pl_gpu_model *pl_gpu_prepare_model(pl_gpu_planner *planner, const plinth_scene *scene,
                                   const pl_gpu_uploaded *uploaded);
void *pl_gpu_back_end_of(const pl_gpu_model *model);
void pl_gpu_free_model(pl_gpu_model *model);

/* As plinth_place_camera_sized. */
bool pl_gpu_place_camera(pl_gpu_model *model, plinth_view *view, size_t view_size,
                         const plinth_framing *framing, size_t framing_size);

/* As plinth_render_calibration_sized. */
bool pl_gpu_calibrate(pl_gpu_model *model, const plinth_view *view, size_t view_size,
                      plinth_calibration *calibration);

/* What the last pass draws into. It blends over what is there, unless alpha is straight. */
typedef struct pl_gpu_output {
    uint32_t width, height; /* the picture has this size too, unless the view states one */
    bool takes_view_size;   /* and then so has this */
    bool is_bottom_up;      /* its first row is the picture's lowest */
    bool encodes_srgb;      /* it takes linear colours; otherwise the shader encodes them */
    bool has_straight_alpha;
    /* In place of a picture, the plan leaves each pixel's normal and depth in PL_GPU_GEOMETRY,
     * and draws nothing into the output. */
    bool is_geometry;
} pl_gpu_output;

/* `model` and `view` may be NULL. The plan lasts until the next, and is NULL on failure. The last
 * pass's viewport is the output's size. */
const pl_gpu_plan *pl_gpu_plan_picture(pl_gpu_planner *planner, pl_gpu_model *model,
                                       const plinth_view *view, size_t view_size,
                                       pl_gpu_output output);

/* The text of a call's shader for a stage: 0 is the vertex shader. It lasts until the next text. */
const char *pl_gpu_write_shader(pl_gpu_planner *planner, uint32_t shader, uint32_t stage);

#endif

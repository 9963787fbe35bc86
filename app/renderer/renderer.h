/* The renderer behind `plinth render` and `plinth view`. Every function needs the OpenGL 3.3 core
 * context in which the renderer was made to be current. Failures are reported on stderr. */
#ifndef APP_RENDERER_RENDERER_H
#define APP_RENDERER_RENDERER_H

#include "renderer/view.h"

typedef struct renderer renderer;

/* A scene, uploaded. The scene must outlive it. */
typedef struct render_model render_model;

/* Finds OpenGL's functions in the current context. */
typedef void *render_get_proc_fn(const char *name);

/* NULL on failure. */
renderer *renderer_create(render_get_proc_fn *get_proc);
void renderer_free(renderer *self);

/* To load scenes with, as plinth_options.device_formats. */
uint64_t renderer_formats(const renderer *self);

/* NULL on failure. */
render_model *renderer_upload(renderer *self, const plinth_scene *scene);
void render_model_free(render_model *model);

/* Whether any of the scene's own lights reaches the model. */
bool render_model_has_lights(const render_model *model);

/* Warns of each texture that the driver could not take whole. */
void render_model_report_textures(const render_model *model);

/* Draws into the renderer's own target. `model` may be NULL, for the background alone. */
bool renderer_draw(renderer *self, render_model *model, const render_view *view);

typedef struct render_counts {
    size_t calls;  /* OpenGL's draw calls */
    size_t culled; /* the scene's draws that lay outside the view */
} render_counts;

/* Of the last picture. */
render_counts renderer_counts(const renderer *self);

/* Copies the last picture to the window's framebuffer, and leaves that bound. */
void renderer_present(renderer *self);

/* The last picture, as sRGB and alpha that is not premultiplied, top row first. Free it. NULL on
 * failure. */
uint8_t *renderer_read_pixels(renderer *self);

#endif

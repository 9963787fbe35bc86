/* An OpenGL 3.3 core context that needs no display, through EGL. */
#ifndef PLINTH_RENDER_HEADLESS_H
#define PLINTH_RENDER_HEADLESS_H

#include "gpu/upload.h"

#include <plinth/gl.h>

typedef struct pl_headless {
    void *display, *context; /* NULL if there is none, and then the rest do nothing */
    plinth_gl_get_proc_fn *get_proc;
    /* What the thread had before. */
    void *callers_display, *callers_context, *callers_surfaces[2];
    unsigned callers_api;
} pl_headless;

/* `device` is as in plinth_renderer_options. */
bool pl_headless_open(pl_load *load, const char *device, pl_headless *self);
void pl_headless_close(pl_headless *self);

/* The context is current on this thread between these two. Leave only after entering worked. */
bool pl_headless_enter(pl_headless *self);
void pl_headless_leave(pl_headless *self);

#endif

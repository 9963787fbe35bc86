/* The last picture of the model. It is kept in a framebuffer of its own, so that the text over it
 * can change without the model being drawn again. */
#ifndef APP_VIEWER_BACKDROP_H
#define APP_VIEWER_BACKDROP_H

#include <stdint.h>

/* Start from zero. Its OpenGL objects last as long as the context. */
typedef struct backdrop {
    unsigned framebuffer, storage;
    int width, height;
} backdrop;

/* Binds and clears it, for a new picture of this size. */
void backdrop_begin(backdrop *self, uint32_t width, uint32_t height);

/* Copies it to the window's framebuffer, and leaves that bound. */
void backdrop_show(const backdrop *self);

#endif

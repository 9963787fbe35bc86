/* The multisampled picture that the renderer draws into. Its colours are premultiplied.
 * It holds its top row first, which puts a pixel's samples where Direct3D and WebGPU have them. */
#ifndef APP_RENDERER_TARGET_H
#define APP_RENDERER_TARGET_H

#include <epoxy/gl.h>

/* Start from zero. */
typedef struct render_target {
    GLsizei width, height;
    bool holds_light; /* so it is blended as linear and stored as sRGB; otherwise plain numbers */
    GLuint drawn, resolved; /* framebuffers */
    GLuint storage[3];
} render_target;

/* Binds and clears it. Reports a size that the driver can't give. */
bool target_begin(render_target *target, uint32_t width, uint32_t height,
                  const uint8_t background[4], bool holds_light);
void target_end(const render_target *target);

/* As renderer_present and renderer_read_pixels. */
void target_present(const render_target *target);
uint8_t *target_read(const render_target *target);

void target_free(render_target *target);

#endif

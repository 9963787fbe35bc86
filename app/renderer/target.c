/* Allocates, clears, resolves and reads the render target. */
#include "renderer/target.h"

#include "base/color.h"
#include "support/report.h"

#include <math.h>
#include <stdlib.h>

enum {
    SAMPLES = 4 /* every OpenGL 3.3 driver has this many */
};

void target_free(render_target *target) {
    glDeleteFramebuffers(1, &target->drawn);
    glDeleteFramebuffers(1, &target->resolved);
    glDeleteRenderbuffers(3, target->storage);
    *target = (render_target){0};
}

static void attach(render_target *target, size_t index, GLenum attachment, GLenum format,
                   GLsizei samples) {
    glGenRenderbuffers(1, &target->storage[index]);
    glBindRenderbuffer(GL_RENDERBUFFER, target->storage[index]);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, target->width,
                                     target->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, target->storage[index]);
}

static bool is_complete(void) {
    return glGetError() == GL_NO_ERROR &&
           glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

static bool allocate(render_target *target) {
    glGenFramebuffers(1, &target->drawn);
    glBindFramebuffer(GL_FRAMEBUFFER, target->drawn);
    attach(target, 0, GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, SAMPLES);
    attach(target, 1, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, SAMPLES);
    if (!is_complete()) {
        return false;
    }
    glGenFramebuffers(1, &target->resolved);
    glBindFramebuffer(GL_FRAMEBUFFER, target->resolved);
    attach(target, 2, GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8, 0);
    return is_complete();
}

static bool resize(render_target *target, GLsizei width, GLsizei height) {
    if (target->drawn && target->width == width && target->height == height) {
        return true;
    }
    target_free(target);
    *target = (render_target){.width = width, .height = height};
    if (allocate(target)) {
        return true;
    }
    target_free(target);
    report_error("plinth", "the OpenGL driver can't hold a %dx%d picture; choose a smaller --size",
                 width, height);
    return false;
}

bool target_begin(render_target *target, uint32_t width, uint32_t height,
                  const uint8_t background[4], bool holds_light) {
    if (!resize(target, (GLsizei)width, (GLsizei)height)) {
        return false;
    }
    target->holds_light = holds_light;
    glBindFramebuffer(GL_FRAMEBUFFER, target->drawn);
    glViewport(0, 0, target->width, target->height);
    /* Cleared before sRGB encoding is on, the background keeps its bytes. */
    float scale = background[3] ? 1.0F / 255 : 0;
    glClearColor(scale * (float)background[0], scale * (float)background[1],
                 scale * (float)background[2], scale * (float)background[3]);
    glClearDepth(0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    if (holds_light) {
        glEnable(GL_FRAMEBUFFER_SRGB);
    }
    return true;
}

static void copy(const render_target *target, GLuint from, GLuint to, bool flips) {
    GLint width = target->width, height = target->height;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, to);
    glBlitFramebuffer(0, 0, width, height, 0, flips ? height : 0, width, flips ? 0 : height,
                      GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, to);
}

void target_end(const render_target *target) {
    copy(target, target->drawn, target->resolved, false);
    glDisable(GL_FRAMEBUFFER_SRGB);
}

void target_present(const render_target *target) {
    copy(target, target->resolved, 0, true);
}

static void divide_by_alpha(uint8_t pixel[4], bool holds_light) {
    float alpha = (float)pixel[3] / 255;
    for (size_t i = 0; i < 3; i++) {
        float value = (float)pixel[i] / 255;
        value = holds_light ? (float)pl_srgb_from_linear((float)pl_linear_from_srgb(value) / alpha)
                            : value / alpha;
        pixel[i] = (uint8_t)lroundf(255 * fminf(value, 1));
    }
}

uint8_t *target_read(const render_target *target) {
    size_t size = 4 * (size_t)target->width * (size_t)target->height;
    uint8_t *pixels = calloc(size, 1);
    if (!pixels) {
        report_error("plinth", "out of memory for the picture; choose a smaller --size");
        return NULL;
    }
    glBindFramebuffer(GL_READ_FRAMEBUFFER, target->resolved);
    glReadPixels(0, 0, target->width, target->height, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    for (uint8_t *pixel = pixels; pixel < pixels + size; pixel += 4) {
        if (pixel[3] != 0 && pixel[3] != 255) {
            divide_by_alpha(pixel, target->holds_light);
        }
    }
    return pixels;
}

/* Keeps a picture in a renderbuffer, and copies it to the window. */
#include "viewer/backdrop.h"

#include "viewer/gl.h"

void backdrop_begin(backdrop *self, uint32_t width, uint32_t height) {
    if (!self->framebuffer) {
        gl.GenFramebuffers(1, &self->framebuffer);
        gl.GenRenderbuffers(1, &self->storage);
    }
    gl.BindFramebuffer(GL_FRAMEBUFFER, self->framebuffer);
    if (self->width != (int)width || self->height != (int)height) {
        self->width = (int)width;
        self->height = (int)height;
        gl.BindRenderbuffer(GL_RENDERBUFFER, self->storage);
        gl.RenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, self->width, self->height);
        gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                   self->storage);
    }
    gl.Viewport(0, 0, self->width, self->height);
    gl.Clear(GL_COLOR_BUFFER_BIT); /* a transparent background would leave the last picture */
}

void backdrop_show(const backdrop *self) {
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, self->framebuffer);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    gl.BlitFramebuffer(0, 0, self->width, self->height, 0, 0, self->width, self->height,
                       GL_COLOR_BUFFER_BIT, GL_NEAREST);
    gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
}

/* The few OpenGL functions that the viewer calls itself, for its text and its kept picture. They
 * come from the window's context, so the program links no GL library. */
#ifndef APP_VIEWER_GL_H
#define APP_VIEWER_GL_H

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>
#include <stdbool.h>

/* clang-format off */
#define FOR_EACH_GL_FUNCTION(X) \
    X(AttachShader) X(BindBuffer) X(BindFramebuffer) X(BindRenderbuffer) X(BindVertexArray) \
    X(BlendFuncSeparate) X(BlitFramebuffer) X(BufferData) X(Clear) X(CompileShader) \
    X(CreateProgram) X(CreateShader) X(DeleteShader) X(Disable) X(DrawArraysInstanced) X(Enable) \
    X(EnableVertexAttribArray) X(FramebufferRenderbuffer) X(GenBuffers) X(GenFramebuffers) \
    X(GenRenderbuffers) X(GenVertexArrays) X(GetProgramiv) X(GetUniformLocation) X(LinkProgram) \
    X(RenderbufferStorage) X(ShaderSource) X(Uniform2f) X(UseProgram) X(VertexAttribDivisor) \
    X(VertexAttribPointer) X(Viewport)
/* clang-format on */

/* gl.Clear is glClear, and so on. */
extern struct gl_functions {
#define X(name) __typeof__(&gl##name) name; /* NOLINT(bugprone-macro-parentheses) */
    FOR_EACH_GL_FUNCTION(X)
#undef X
} gl;

/* Fills in `gl` from the current context. False if it lacks any. */
bool load_gl(void);

#endif

/* Draws the overlay's boxes and text as coloured triangles. */
#include "viewer/canvas.h"

#include "support/report.h"
#include "viewer/gl.h"
#include "viewer/shader_texts.h"

#include <stddef.h>
#include <stdlib.h>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#pragma GCC diagnostic ignored "-Wconversion"
#include <stb_easy_font.h>
#pragma GCC diagnostic pop

enum {
    MAX_BOXES = 32768,
    MAX_BOXES_PER_LETTER = 32
};

typedef struct box {
    float left, top, right, bottom;
    color fill;
} box;

/* As stb_easy_font writes them, four to a box, clockwise from the top left. */
typedef struct font_vertex {
    float x, y, z;
    color unused;
} font_vertex;

struct canvas {
    GLuint program, vertex_array, buffer;
    size_t count;
    box boxes[MAX_BOXES];
};

static void attach_shader(canvas *self, GLenum stage, const char *source) {
    GLuint shader = gl.CreateShader(stage);
    gl.ShaderSource(shader, 1, &source, NULL);
    gl.CompileShader(shader);
    gl.AttachShader(self->program, shader);
    gl.DeleteShader(shader);
}

static bool make_program(canvas *self) {
    self->program = gl.CreateProgram();
    attach_shader(self, GL_VERTEX_SHADER, canvas_vert);
    attach_shader(self, GL_FRAGMENT_SHADER, canvas_frag);
    gl.LinkProgram(self->program);
    GLint linked = GL_FALSE;
    gl.GetProgramiv(self->program, GL_LINK_STATUS, &linked);
    return linked == GL_TRUE;
}

static void make_vertex_array(canvas *self) {
    gl.GenVertexArrays(1, &self->vertex_array);
    gl.GenBuffers(1, &self->buffer);
    gl.BindVertexArray(self->vertex_array);
    gl.BindBuffer(GL_ARRAY_BUFFER, self->buffer);
    gl.VertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(box), NULL);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers */
    const void *fill = (const void *)offsetof(box, fill);
    gl.VertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(box), fill);
    for (GLuint location = 0; location < 2; location++) {
        gl.EnableVertexAttribArray(location);
        gl.VertexAttribDivisor(location, 1);
    }
    gl.BindVertexArray(0);
}

canvas *canvas_create(void) {
    canvas *self = calloc(1, sizeof *self);
    if (!self || !make_program(self)) {
        report_error(NULL, "can't set up OpenGL 3.3 to draw text");
        free(self);
        return NULL;
    }
    make_vertex_array(self);
    return self;
}

void canvas_free(canvas *self) {
    free(self);
}

static void add_box(canvas *self, box next) {
    if (self->count < MAX_BOXES) {
        self->boxes[self->count++] = next;
    }
}

void canvas_box(canvas *self, int x, int y, int width, int height, color fill) {
    add_box(self, (box){(float)x, (float)y, (float)(x + width), (float)(y + height), fill});
}

static char in_font(char letter) {
    return (char)(letter >= ' ' && letter <= '~' ? letter : '?');
}

int text_width(const char *text, size_t length) {
    int width = 0;
    for (size_t i = 0; i < length; i++) {
        width += stb_easy_font_width((char[]){in_font(text[i]), '\0'});
    }
    return width;
}

void canvas_text(canvas *self, int x, int y, const char *text, size_t length, color ink) {
    for (size_t i = 0; i < length; i++) {
        font_vertex corners[MAX_BOXES_PER_LETTER][4];
        int count = stb_easy_font_print((float)x, (float)y, (char[]){in_font(text[i]), '\0'}, NULL,
                                        corners, sizeof corners);
        for (int j = 0; j < count; j++) {
            add_box(self,
                    (box){corners[j][0].x, corners[j][0].y, corners[j][2].x, corners[j][2].y, ink});
        }
        x += text_width(&text[i], 1);
    }
}

void canvas_flush(canvas *self, uint32_t width, uint32_t height, int pixels_per_unit) {
    gl.Viewport(0, 0, (GLsizei)width, (GLsizei)height);
    gl.Enable(GL_BLEND);
    gl.BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    gl.UseProgram(self->program);
    float step = 2 * (float)pixels_per_unit;
    gl.Uniform2f(gl.GetUniformLocation(self->program, "unit"), step / (float)width,
                 -step / (float)height);
    gl.BindVertexArray(self->vertex_array);
    gl.BindBuffer(GL_ARRAY_BUFFER, self->buffer);
    gl.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(self->count * sizeof(box)), self->boxes,
                  GL_STREAM_DRAW);
    gl.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)self->count);
    gl.BindVertexArray(0);
    gl.Disable(GL_BLEND);
    self->count = 0;
}

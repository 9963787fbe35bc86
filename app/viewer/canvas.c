/* Draws the overlay's boxes and text as coloured triangles. */
#include "viewer/canvas.h"

#include "support/report.h"

#include <epoxy/gl.h>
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

static const char vertex_shader[] =
    "#version 330 core\n"
    "layout(location = 0) in vec4 edges;\n"
    "layout(location = 1) in vec4 fill;\n"
    "uniform vec2 unit;\n"
    "flat out vec4 tint;\n"
    "void main() {\n"
    "    vec2 corner = mix(edges.xy, edges.zw, vec2(gl_VertexID & 1, gl_VertexID >> 1));\n"
    "    gl_Position = vec4(corner * unit + vec2(-1, 1), 0, 1);\n"
    "    tint = fill;\n"
    "}\n";

static const char fragment_shader[] = "#version 330 core\n"
                                      "flat in vec4 tint;\n"
                                      "out vec4 pixel;\n"
                                      "void main() { pixel = tint; }\n";

static void attach_shader(canvas *self, GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(self->program, shader);
    glDeleteShader(shader);
}

static bool make_program(canvas *self) {
    self->program = glCreateProgram();
    attach_shader(self, GL_VERTEX_SHADER, vertex_shader);
    attach_shader(self, GL_FRAGMENT_SHADER, fragment_shader);
    glLinkProgram(self->program);
    GLint linked = GL_FALSE;
    glGetProgramiv(self->program, GL_LINK_STATUS, &linked);
    return linked == GL_TRUE;
}

static void make_vertex_array(canvas *self) {
    glGenVertexArrays(1, &self->vertex_array);
    glGenBuffers(1, &self->buffer);
    glBindVertexArray(self->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, sizeof(box), NULL);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers */
    const void *fill = (const void *)offsetof(box, fill);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof(box), fill);
    for (GLuint location = 0; location < 2; location++) {
        glEnableVertexAttribArray(location);
        glVertexAttribDivisor(location, 1);
    }
    glBindVertexArray(0);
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
    glViewport(0, 0, (GLsizei)width, (GLsizei)height);
    glDisable(GL_DEPTH_TEST);
    glDisable(GL_CULL_FACE);
    glDisable(GL_FRAMEBUFFER_SRGB);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    glUseProgram(self->program);
    float step = 2 * (float)pixels_per_unit;
    glUniform2f(glGetUniformLocation(self->program, "unit"), step / (float)width,
                -step / (float)height);
    glBindVertexArray(self->vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, self->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(self->count * sizeof(box)), self->boxes,
                 GL_STREAM_DRAW);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)self->count);
    glBindVertexArray(0);
    glDisable(GL_BLEND);
    self->count = 0;
}

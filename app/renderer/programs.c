/* Compiles, links and caches the variants of the shaders. */
#include "renderer/programs.h"

#include "support/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TEXT_SIZE = 4096,
    NAME_SIZE = 64
};

static void add_shader(GLuint program, GLenum stage, const char *const *texts, size_t count) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, (GLsizei)count, texts, NULL);
    glCompileShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[TEXT_SIZE] = "";
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        report_error("plinth", "the OpenGL driver refused a shader: %s", log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

/* 0 on failure. */
static GLuint build(program_key key) {
    program_sources sources;
    write_sources(&sources, key);
    GLuint program = glCreateProgram();
    add_shader(program, GL_VERTEX_SHADER, sources.vertex, sizeof sources.vertex / sizeof(char *));
    add_shader(program, GL_FRAGMENT_SHADER, sources.fragment,
               sizeof sources.fragment / sizeof(char *));
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[TEXT_SIZE] = "";
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        report_error("plinth", "the OpenGL driver can't link a shader program: %s", log);
        glDeleteProgram(program);
        return 0;
    }
    return program;
}

const shader_program *find_program(shader_program **programs, program_key key,
                                   const plinth_gl_model *model) {
    for (const shader_program *known = *programs; known; known = known->next) {
        if (memcmp(&known->key, &key, sizeof key) == 0) {
            return known;
        }
    }
    shader_program *program = malloc(sizeof *program);
    if (!program) {
        report_error("plinth", "out of memory");
        return NULL;
    }
    *program = (shader_program){.next = *programs, .key = key, .name = build(key)};
    if (!program->name) {
        free(program);
        return NULL;
    }
    program->uniforms = plinth_gl_find_uniforms(model, program->name, NULL); /* NULL works too */
    *programs = program;
    return program;
}

void free_programs(shader_program *programs) {
    while (programs) {
        shader_program *next = programs->next;
        plinth_gl_free_uniforms(programs->uniforms);
        glDeleteProgram(programs->name);
        free(programs);
        programs = next;
    }
}

GLint map_uniform(const shader_program *program, plinth_slot slot, const char *suffix) {
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s%s", plinth_slot_name(slot), suffix);
    return uniform(program, name);
}

#include "renderer/programs.h"

#include "shader_texts.h"
#include "support/report.h"

#include <plinth/gl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TEXT_SIZE = 4096,
    NAME_SIZE = 64
};

static const char version[] = "#version 330 core\n";

/* In the order of `feature`. */
static const char *const feature_names[] = {
    "is_triangle",      "has_vertex_normals",  "cuts_out",
    "blends",           "opacity_is_diffuse",  "normal_is_signed",
    "normal_lacks_z",   "has_vertex_tangents", "is_gltf",
    "has_scene_lights", "is_orthographic",     "is_deformed",
};

static const char *const main_texts[SHADING_COUNT] = {
    [SHADING_LIT] = lit_frag,     [SHADING_PHONG] = phong_frag,
    [SHADING_UNLIT] = unlit_frag, [SHADING_NORMALS] = normals_frag,
    [SHADING_UV] = uv_frag,       [SHADING_WIREFRAME] = wireframe_frag,
};

static void add_constant(char text[TEXT_SIZE], const char *prefix, const char *name, bool value) {
    size_t used = strlen(text);
    snprintf(text + used, TEXT_SIZE - used, "const bool %s%s = %s;\n", prefix, name,
             value ? "true" : "false");
}

static void write_constants(char text[TEXT_SIZE], program_key key) {
    for (size_t i = 0; i < sizeof feature_names / sizeof *feature_names; i++) {
        add_constant(text, "", feature_names[i], key.features >> i & 1);
    }
    for (plinth_slot slot = 0; slot < (plinth_slot)MAP_COUNT; slot++) {
        add_constant(text, "has_", plinth_slot_name(slot), key.maps >> slot & 1);
        size_t used = strlen(text);
        snprintf(text + used, TEXT_SIZE - used, "#define %s_uv vertex_uv%d\n",
                 plinth_slot_name(slot), key.uv_sets[slot]);
    }
}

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
    char constants[TEXT_SIZE] = "";
    write_constants(constants, key);
    bool deforms = key.features & IS_DEFORMED;
    const char *vertex[] = {version, deforms ? "#define IS_DEFORMED\n" : "",
                            deforms ? plinth_gl_pose_glsl() : "", mesh_vert};
    const char *lamps = key.features & HAS_SCENE_LIGHTS ? "#define HAS_SCENE_LIGHTS\n" : "";
    const char *fragment[] = {version,      lamps,       constants,   material_glsl,
                              surface_glsl, lights_glsl, studio_glsl, main_texts[key.shading]};
    GLuint program = glCreateProgram();
    add_shader(program, GL_VERTEX_SHADER, vertex, sizeof vertex / sizeof *vertex);
    add_shader(program, GL_FRAGMENT_SHADER, fragment, sizeof fragment / sizeof *fragment);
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

const shader_program *find_program(shader_program **programs, program_key key) {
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
    *programs = program;
    return program;
}

void free_programs(shader_program *programs) {
    while (programs) {
        shader_program *next = programs->next;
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

/* Compiles and links the variants of the shaders, each when a call first needs it. */
#include "renderer.h"

#include "glsl/shader_texts.h"

#include <stdio.h>

#define LOG_SIZE 400

static const char *const block_names[PL_GPU_BLOCK_COUNT] = {"View", "Material", "Draw"};
static const char *const input_names[PL_GPU_UNIT_COUNT - PL_GPU_MAP_UNITS] = {
    "environment", "table", "picture", "shadow_maps", "deltas", "pose"};

pl_gpu_texts pl_render_texts(void) {
    return (pl_gpu_texts){{surface_vert, surface_frag}, {screen_vert, screen_frag}};
}

static bool add_stage(plinth_renderer *renderer, GLuint program, uint32_t number, uint32_t stage) {
    const pl_gl *gl = &renderer->gl;
    const char *text = pl_gpu_write_shader(renderer->planner, number, stage);
    if (!text) {
        return false;
    }
    GLuint shader = gl->CreateShader(stage == 0 ? GL_VERTEX_SHADER : GL_FRAGMENT_SHADER);
    gl->ShaderSource(shader, 1, &text, NULL);
    gl->CompileShader(shader);
    GLint is_compiled = 0;
    char log[LOG_SIZE] = "";
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
    gl->AttachShader(program, shader);
    gl->DeleteShader(shader);
    return is_compiled || pl_gpu_fail(renderer->load, PLINTH_ERROR_DATA,
                                      "the OpenGL driver refused a shader: %s", log);
}

static bool link_stages(plinth_renderer *renderer, GLuint program) {
    const pl_gl *gl = &renderer->gl;
    GLint is_linked = 0;
    char log[LOG_SIZE] = "";
    gl->LinkProgram(program);
    gl->GetProgramiv(program, GL_LINK_STATUS, &is_linked);
    gl->GetProgramInfoLog(program, sizeof log, NULL, log);
    return is_linked || pl_gpu_fail(renderer->load, PLINTH_ERROR_DATA,
                                    "the OpenGL driver can't link a shader program: %s", log);
}

/* GLSL 3.30 can't state bindings. */
static void assign_bindings(const pl_gl *gl, GLuint program) {
    gl->UseProgram(program);
    for (GLuint block = 0; block < PL_GPU_BLOCK_COUNT; block++) {
        GLuint index = gl->GetUniformBlockIndex(program, block_names[block]);
        if (index != GL_INVALID_INDEX) {
            gl->UniformBlockBinding(program, index, block);
        }
    }
    for (GLint unit = 0; unit < PL_GPU_UNIT_COUNT; unit++) {
        char map_name[16];
        snprintf(map_name, sizeof map_name, "map_%d", unit);
        const char *name =
            unit < PL_GPU_MAP_UNITS ? map_name : input_names[unit - PL_GPU_MAP_UNITS];
        gl->Uniform1i(gl->GetUniformLocation(program, name), unit);
    }
}

bool pl_render_use_program(plinth_renderer *renderer, uint32_t shader) {
    const pl_gl *gl = &renderer->gl;
    while (renderer->programs.count <= shader) {
        if (!PL_APPEND(renderer->load, &renderer->programs, 0)) {
            return false;
        }
    }
    if (renderer->programs.items[shader] == 0) {
        GLuint program = gl->CreateProgram();
        if (!add_stage(renderer, program, shader, 0) || !add_stage(renderer, program, shader, 1) ||
            !link_stages(renderer, program)) {
            gl->DeleteProgram(program);
            return false;
        }
        assign_bindings(gl, program);
        renderer->programs.items[shader] = program;
    }
    gl->UseProgram(renderer->programs.items[shader]);
    return true;
}

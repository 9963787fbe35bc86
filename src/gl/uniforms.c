/* Looks up and sets the documented uniforms. */
#include "uniforms.h"

#define UNIFORM(field, float_count)                                                                \
    { "plinth_" #field, offsetof(pl_gpu_material_values, field), float_count }

static const struct {
    const char *name;
    size_t offset, float_count;
} material_uniforms[PL_GL_MATERIAL_UNIFORM_COUNT] = {
    UNIFORM(uv_transform, 9), UNIFORM(diffuse, 3),      UNIFORM(ambient, 3), UNIFORM(specular, 3),
    UNIFORM(emissive, 3),     UNIFORM(shininess, 1),    UNIFORM(opacity, 1), UNIFORM(roughness, 1),
    UNIFORM(metallic, 1),     UNIFORM(alpha_cutoff, 1),
};

GLint pl_gl_locate(const pl_gl *gl, GLuint program, const char *name) {
    return program ? gl->GetUniformLocation(program, name) : -1;
}

pl_gl_uniforms pl_gl_find_uniforms(const pl_gl_model *model) {
    const pl_gl *gl = &model->owner.gl;
    GLuint program = pl_gl_get(gl, GL_CURRENT_PROGRAM);
    pl_gl_uniforms uniforms = {.mesh_to_world = pl_gl_locate(gl, program, "plinth_mesh_to_world"),
                               .normal_to_world =
                                   pl_gl_locate(gl, program, "plinth_normal_to_world")};
    for (size_t i = 0; i < PL_GL_MATERIAL_UNIFORM_COUNT; i++) {
        uniforms.material[i] = pl_gl_locate(gl, program, material_uniforms[i].name);
    }
    for (uint32_t unit = 0; unit < model->unit_count; unit++) {
        GLint location = pl_gl_locate(gl, program, model->map_uniforms[unit]);
        if (location >= 0) {
            gl->Uniform1i(location, (GLint)unit);
        }
    }
    return uniforms;
}

static void set_floats(const pl_gl *gl, GLint location, const float *floats, size_t count) {
    if (location < 0) {
        return;
    }
    switch (count) {
    case 1: gl->Uniform1fv(location, 1, floats); break;
    case 3: gl->Uniform3fv(location, 1, floats); break;
    case 9: gl->UniformMatrix3fv(location, 1, GL_FALSE, floats); break;
    default: gl->UniformMatrix4fv(location, 1, GL_FALSE, floats);
    }
}

void pl_gl_set_material_uniforms(const pl_gl *gl, const pl_gl_uniforms *uniforms,
                                 const pl_gpu_material_values *values) {
    for (size_t i = 0; i < PL_GL_MATERIAL_UNIFORM_COUNT; i++) {
        const void *floats = (const char *)values + material_uniforms[i].offset;
        set_floats(gl, uniforms->material[i], floats, material_uniforms[i].float_count);
    }
}

void pl_gl_set_draw_uniforms(const pl_gl *gl, const pl_gl_uniforms *uniforms,
                             const pl_gpu_placement *placement) {
    set_floats(gl, uniforms->mesh_to_world, placement->mesh_to_world, 16);
    set_floats(gl, uniforms->normal_to_world, placement->normal_to_world, 9);
}

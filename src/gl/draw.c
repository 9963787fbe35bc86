/* The draw functions: first the pieces, then the whole that is made of them. */
#include "posing.h"
#include "uniforms.h"

#include <limits.h>

#define COLUMN_SIZE (4 * sizeof(float))
#define MATRIX_SIZE (4 * COLUMN_SIZE)
#define INSTANCE_LOCATIONS (0xFU << PLINTH_GL_INSTANCE)

/* A range of the caller's matrices; buffer 0 stands for the identity. */
typedef struct instances {
    GLuint buffer;
    size_t first, count;
    size_t level;            /* of detail, for all of them */
    const plinth_pose *pose; /* likewise; may be NULL */
} instances;

static const instances once = {.count = 1};

static instances instances_in(GLuint buffer, size_t first, size_t count) {
    return (instances){buffer, first, buffer && count <= INT_MAX ? count : 0, 0, NULL};
}

static const pl_gl_model *whole(const plinth_gl_model *model) {
    return (const pl_gl_model *)model;
}

static void attach_instances(const pl_gl *gl, instances copies) {
    GLuint callers_buffer = pl_gl_get(gl, GL_ARRAY_BUFFER_BINDING);
    gl->BindBuffer(GL_ARRAY_BUFFER, copies.buffer);
    for (GLuint column = 0; column < 4; column++) {
        GLuint location = PLINTH_GL_INSTANCE + column;
        gl->VertexAttribPointer(location, 4, GL_FLOAT, GL_FALSE, MATRIX_SIZE,
                                pl_gl_offset(copies.first * MATRIX_SIZE + column * COLUMN_SIZE));
        gl->VertexAttribDivisor(location, 1);
        gl->EnableVertexAttribArray(location);
    }
    gl->BindBuffer(GL_ARRAY_BUFFER, callers_buffer);
}

static void bind_buffers(const pl_gl *gl, const pl_gl_buffers *buffers, instances copies) {
    gl->BindVertexArray(buffers->base.vertex_array);
    pl_gl_set_constants(gl, buffers->locations | (copies.buffer ? INSTANCE_LOCATIONS : 0));
    if (copies.buffer) {
        attach_instances(gl, copies);
    }
}

static void detach_instances(const pl_gl *gl, instances copies) {
    for (GLuint column = 0; copies.buffer && column < 4; column++) {
        gl->DisableVertexAttribArray(PLINTH_GL_INSTANCE + column);
    }
}

static void reverse_front_face(const pl_gl *gl) {
    gl->FrontFace(pl_gl_get(gl, GL_FRONT_FACE) == GL_CCW ? GL_CW : GL_CCW);
}

static void issue_draw(const pl_gl_model *model, const pl_gpu_draw *draw, bool mirrored,
                       instances copies) {
    static const GLenum modes[] = {
        [PLINTH_TRIANGLES] = GL_TRIANGLES, [PLINTH_LINES] = GL_LINES, [PLINTH_POINTS] = GL_POINTS};
    const pl_gl *gl = &model->owner.gl;
    const pl_gl_buffers *buffers = pl_gl_buffers_of(model, draw);
    pl_gpu_range range = pl_gpu_range_at(draw, copies.level);
    if (mirrored) {
        reverse_front_face(gl);
    }
    if (buffers->index_type) {
        gl->DrawElementsInstancedBaseVertex(modes[draw->topology], (GLsizei)range.count,
                                            buffers->index_type,
                                            pl_gl_offset(range.first_index * buffers->index_size),
                                            (GLsizei)copies.count, (GLint)draw->base_vertex);
    } else {
        gl->DrawArraysInstanced(modes[draw->topology], (GLint)draw->base_vertex,
                                (GLsizei)range.count, (GLsizei)copies.count);
    }
    if (mirrored) {
        reverse_front_face(gl);
    }
}

/* Binds the units that differ from those of `bound`, which may be NULL. Unit 0 comes last. */
static void bind_units(const pl_gl *gl, const plinth_gl_material *material,
                       const plinth_gl_material *bound) {
    for (GLuint unit = (GLuint)material->unit_count; unit-- > 0;) {
        if (!bound || bound->textures[unit] != material->textures[unit]) {
            gl->ActiveTexture(GL_TEXTURE0 + unit);
            gl->BindTexture(GL_TEXTURE_2D, material->textures[unit]->name);
        }
        if (!bound || bound->samplers[unit] != material->samplers[unit]) {
            gl->BindSampler(unit, material->samplers[unit]);
        }
    }
}

static void draw_geometry(const pl_gl_model *model, size_t index, instances copies) {
    if (index < model->base.draw_count && copies.count > 0) {
        const pl_gl *gl = &model->owner.gl;
        const pl_gpu_draw *draw = &model->draws[index];
        bool mirrored = draw->placement.mirrored;
        if (copies.pose) {
            pl_gl_posing posing = pl_gl_begin_posing(model, copies.pose);
            mirrored = pl_gl_pose_draw(&posing, index).mirrored;
        }
        bind_buffers(gl, pl_gl_buffers_of(model, draw), copies);
        issue_draw(model, draw, mirrored, copies);
        detach_instances(gl, copies);
    }
}

void plinth_gl_bind_material(const plinth_gl_model *model, size_t material) {
    if (material < model->material_count) {
        bind_units(&whole(model)->owner.gl, model->materials[material], NULL);
    }
}

void plinth_gl_draw_geometry(const plinth_gl_model *model, size_t draw) {
    draw_geometry(whole(model), draw, once);
}

void plinth_gl_draw_geometry_instanced(const plinth_gl_model *model, size_t draw, uint32_t matrices,
                                       size_t first, size_t count) {
    draw_geometry(whole(model), draw, instances_in(matrices, first, count));
}

void plinth_gl_draw_geometry_posed(const plinth_gl_model *model, size_t draw,
                                   const plinth_pose *pose) {
    draw_geometry(whole(model), draw, (instances){.count = 1, .pose = pose});
}

void plinth_gl_draw_geometry_posed_instanced(const plinth_gl_model *model, size_t draw,
                                             const plinth_pose *pose, uint32_t matrices,
                                             size_t first, size_t count) {
    instances copies = instances_in(matrices, first, count);
    copies.pose = pose;
    draw_geometry(whole(model), draw, copies);
}

void plinth_gl_unbind(const plinth_gl_model *model) {
    const pl_gl *gl = &whole(model)->owner.gl;
    gl->BindVertexArray(0);
    for (GLuint unit = 0; unit < whole(model)->unit_count; unit++) {
        gl->BindSampler(unit, 0);
    }
}

/* Changes only the state that differs from one draw to the next. */
static void draw_each(const pl_gl_model *model, size_t first, size_t end, instances copies,
                      bool culling) {
    const pl_gl *gl = &model->owner.gl;
    pl_gl_uniforms uniforms = pl_gl_find_uniforms(model);
    pl_gl_posing posing = pl_gl_begin_posing(model, copies.pose);
    const pl_gpu_draw *previous = NULL;
    for (const pl_gpu_draw *draw = model->draws + first; draw < model->draws + end; draw++) {
        if (!previous || draw->material != previous->material) {
            const pl_gl_material *material =
                (const pl_gl_material *)model->base.materials[draw->material];
            bind_units(gl, &material->base,
                       previous ? model->base.materials[previous->material] : NULL);
            pl_gl_set_material_uniforms(gl, &uniforms, &material->values);
            if (culling) {
                (material->double_sided ? gl->Disable : gl->Enable)(GL_CULL_FACE);
            }
        }
        if (!previous || draw->buffers != previous->buffers) {
            if (previous) {
                detach_instances(gl, copies);
            }
            bind_buffers(gl, pl_gl_buffers_of(model, draw), copies);
        }
        pl_gpu_placement placement = pl_gl_pose_draw(&posing, (size_t)(draw - model->draws));
        pl_gl_set_draw_uniforms(gl, &uniforms, &placement);
        issue_draw(model, draw, placement.mirrored, copies);
        previous = draw;
    }
    detach_instances(gl, copies);
}

static void draw_range(const plinth_gl_model *model, size_t first, size_t count, instances copies) {
    if (first >= model->draw_count || copies.count == 0) {
        return;
    }
    const pl_gl *gl = &whole(model)->owner.gl;
    GLuint vertex_array = pl_gl_get(gl, GL_VERTEX_ARRAY_BINDING);
    GLenum active_unit = pl_gl_get(gl, GL_ACTIVE_TEXTURE);
    bool culling = gl->IsEnabled(GL_CULL_FACE);

    draw_each(whole(model), first, first + count, copies, culling);

    plinth_gl_unbind(model);
    gl->BindVertexArray(vertex_array);
    gl->ActiveTexture(active_unit);
    if (culling) {
        gl->Enable(GL_CULL_FACE);
    }
}

void plinth_gl_draw(const plinth_gl_model *model) {
    draw_range(model, 0, model->draw_count, once);
}

void plinth_gl_draw_one(const plinth_gl_model *model, size_t draw) {
    draw_range(model, draw, 1, once);
}

void plinth_gl_draw_instanced(const plinth_gl_model *model, uint32_t matrices, size_t first,
                              size_t count) {
    draw_range(model, 0, model->draw_count, instances_in(matrices, first, count));
}

void plinth_gl_draw_one_instanced(const plinth_gl_model *model, size_t draw, uint32_t matrices,
                                  size_t first, size_t count) {
    draw_range(model, draw, 1, instances_in(matrices, first, count));
}

void plinth_gl_draw_posed(const plinth_gl_model *model, const plinth_pose *pose) {
    draw_range(model, 0, model->draw_count, (instances){.count = 1, .pose = pose});
}

void plinth_gl_draw_one_posed(const plinth_gl_model *model, size_t draw, const plinth_pose *pose) {
    draw_range(model, draw, 1, (instances){.count = 1, .pose = pose});
}

void plinth_gl_draw_lod(const plinth_gl_model *model, size_t draw, size_t level) {
    draw_range(model, draw, 1, (instances){.count = 1, .level = level});
}

void plinth_gl_draw_lod_instanced(const plinth_gl_model *model, size_t draw, size_t level,
                                  uint32_t matrices, size_t first, size_t count) {
    instances copies = instances_in(matrices, first, count);
    copies.level = level;
    draw_range(model, draw, 1, copies);
}

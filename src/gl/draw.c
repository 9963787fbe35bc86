/* The one draw call, and the pieces that it is made of. */
#include "base/growable.h"
#include "posing.h"

#include <limits.h>

#define COLUMN_SIZE (4 * sizeof(float))
#define MATRIX_SIZE (4 * COLUMN_SIZE)
#define INSTANCE_LOCATIONS (0xFU << PLINTH_GL_INSTANCE)

_Static_assert(sizeof(plinth_gl_draw_options) == offsetof(plinth_gl_draw_options, reserved) + 3,
               "a later field would land in what is padding to older callers");

/* One call's way through some draws. It changes only the state that differs from the last. */
typedef struct drawing {
    const pl_gl_model *model;
    const pl_gl *gl;
    plinth_gl_draw_options options;
    const plinth_gl_uniforms *uniforms; /* NULL if none are to be set */
    bool culls;                         /* the caller does */
    const pl_gl_buffers *bound_buffers;
    const pl_gl_material *bound_material;
} drawing;

static void attach_instances(const drawing *job) {
    const pl_gl *gl = job->gl;
    GLuint callers_buffer = pl_gl_get(gl, GL_ARRAY_BUFFER_BINDING);
    gl->BindBuffer(GL_ARRAY_BUFFER, job->options.instances);
    for (GLuint column = 0; column < 4; column++) {
        GLuint location = PLINTH_GL_INSTANCE + column;
        size_t offset = job->options.first_instance * MATRIX_SIZE + column * COLUMN_SIZE;
        gl->VertexAttribPointer(location, 4, GL_FLOAT, GL_FALSE, MATRIX_SIZE, pl_gl_offset(offset));
        gl->VertexAttribDivisor(location, 1);
        gl->EnableVertexAttribArray(location);
    }
    gl->BindBuffer(GL_ARRAY_BUFFER, callers_buffer);
}

static void detach_instances(const drawing *job) {
    for (GLuint column = 0; job->bound_buffers && job->options.instances && column < 4; column++) {
        job->gl->DisableVertexAttribArray(PLINTH_GL_INSTANCE + column);
    }
}

static void use_buffers(drawing *job, const pl_gl_buffers *buffers) {
    if (buffers == job->bound_buffers) {
        return;
    }
    detach_instances(job);
    job->bound_buffers = buffers;
    job->gl->BindVertexArray(buffers->base.vertex_array);
    pl_gl_set_constants(job->gl,
                        buffers->locations | (job->options.instances ? INSTANCE_LOCATIONS : 0));
    if (job->options.instances) {
        attach_instances(job);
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

static void use_material(drawing *job, const pl_gpu_cursor *at) {
    const pl_gl_material *material =
        (const pl_gl_material *)job->model->base.materials[at->material];
    if (material == job->bound_material) {
        return;
    }
    bind_units(job->gl, &material->base, job->bound_material ? &job->bound_material->base : NULL);
    job->bound_material = material;
    pl_gpu_material values = material->values;
    values.record = at->animated ? at->animated : values.record;
    pl_gl_set_material_uniforms(job->gl, job->uniforms, &values);
    if (job->culls) {
        (values.record->double_sided ? job->gl->Disable : job->gl->Enable)(GL_CULL_FACE);
    }
}

static void reverse_front_face(const pl_gl *gl) {
    gl->FrontFace(pl_gl_get(gl, GL_FRONT_FACE) == GL_CCW ? GL_CW : GL_CCW);
}

static void issue_draw(const drawing *job, const pl_gpu_draw *draw, bool mirrored) {
    static const GLenum modes[] = {
        [PLINTH_TRIANGLES] = GL_TRIANGLES, [PLINTH_LINES] = GL_LINES, [PLINTH_POINTS] = GL_POINTS};
    const pl_gl *gl = job->gl;
    const pl_gl_buffers *buffers = job->bound_buffers;
    pl_gpu_range range = pl_gpu_range_at(draw, job->options.level);
    GLsizei copies = job->options.instances ? (GLsizei)job->options.instance_count : 1;
    if (mirrored) {
        reverse_front_face(gl);
    }
    if (buffers->index_type) {
        gl->DrawElementsInstancedBaseVertex(modes[draw->topology], (GLsizei)range.count,
                                            buffers->index_type,
                                            pl_gl_offset(range.first_index * buffers->index_size),
                                            copies, (GLint)draw->base_vertex);
    } else {
        gl->DrawArraysInstanced(modes[draw->topology], (GLint)draw->first_vertex,
                                (GLsizei)range.count, copies);
    }
    if (mirrored) {
        reverse_front_face(gl);
    }
}

/* `at` is at the first draw. */
static void draw_each(drawing *job, pl_gpu_cursor *at) {
    if (job->uniforms) {
        pl_gl_begin_posing(job->model, job->uniforms, at->pose);
    }
    do {
        if (!job->options.geometry_only) {
            use_material(job, at);
            pl_gl_set_matrices(job->gl, job->uniforms, &at->placement);
        }
        if (job->uniforms) {
            pl_gl_pose_draw(job->model, job->uniforms, at);
        }
        use_buffers(job, pl_gl_buffers_of(job->model, at->draw));
        issue_draw(job, at->draw, at->placement.mirrored);
    } while (pl_gpu_next_draw(at));
    detach_instances(job);
}

static void draw_and_restore(drawing *job, pl_gpu_cursor *at) {
    const pl_gl *gl = job->gl;
    GLuint vertex_array = pl_gl_get(gl, GL_VERTEX_ARRAY_BINDING);
    GLenum active_unit = pl_gl_get(gl, GL_ACTIVE_TEXTURE);
    job->culls = gl->IsEnabled(GL_CULL_FACE);
    pl_gl_set_map_units(gl, job->uniforms, job->model->unit_count);

    draw_each(job, at);

    plinth_gl_unbind(&job->model->base);
    gl->BindVertexArray(vertex_array);
    gl->ActiveTexture(active_unit);
    if (job->culls) {
        gl->Enable(GL_CULL_FACE);
    }
}

/* The caller's, if they are of the current program; otherwise it fills `room`. */
static const plinth_gl_uniforms *current_uniforms(const drawing *job, plinth_gl_uniforms *room) {
    GLuint program = pl_gl_get(job->gl, GL_CURRENT_PROGRAM);
    if (job->options.uniforms && job->options.uniforms->program == program) {
        return job->options.uniforms;
    }
    pl_gl_find_uniforms(job->gl, program, room);
    return room;
}

bool plinth_gl_draw_with_sized(const plinth_gl_model *model, const plinth_gl_draw_options *options,
                               size_t options_size) {
    drawing job = {.model = (const pl_gl_model *)model};
    const plinth_gl_draw_options *wanted = &job.options;
    if (!model ||
        !pl_copy_growable(&job.options, offsetof(plinth_gl_draw_options, reserved), options,
                          options_size) ||
        wanted->instance_count > (wanted->instances ? INT_MAX : 0U)) {
        return false;
    }
    pl_gpu_cursor at =
        pl_gpu_begin_draws(&job.model->list, wanted->pose, wanted->first_draw, wanted->draw_count);
    if ((wanted->instances && wanted->instance_count == 0) || !pl_gpu_next_draw(&at)) {
        return true;
    }
    job.gl = &job.model->owner.gl;
    plinth_gl_uniforms room;
    job.uniforms = wanted->pose || !wanted->geometry_only ? current_uniforms(&job, &room) : NULL;
    (wanted->geometry_only ? draw_each : draw_and_restore)(&job, &at);
    return true;
}

void plinth_gl_bind_material(const plinth_gl_model *model, size_t material) {
    if (material < model->material_count) {
        bind_units(&((const pl_gl_model *)model)->owner.gl, model->materials[material], NULL);
    }
}

void plinth_gl_unbind(const plinth_gl_model *model) {
    const pl_gl_model *whole = (const pl_gl_model *)model;
    whole->owner.gl.BindVertexArray(0);
    for (GLuint unit = 0; unit < whole->unit_count; unit++) {
        whole->owner.gl.BindSampler(unit, 0);
    }
}

/* Carries out a plan's passes and calls. It changes only the state that differs from the last
 * call's.
 */
#include "gl/constants.h"
#include "renderer.h"

#define COLUMN_SIZE (4 * sizeof(float))

typedef struct run {
    plinth_renderer *renderer;
    const pl_gl *gl;
    pl_render_model *model;
    const pl_render_state *callers;
} run;

static pl_render_texture *texture_of(const run *job, uint32_t id) {
    return id == PL_GPU_NONE ? NULL : pl_render_texture_of(job->renderer, job->model, id);
}

static GLuint buffer_of(const run *job, uint32_t id) {
    return pl_render_buffer_of(job->renderer, job->model, id)->name;
}

static void enable(const pl_gl *gl, GLenum capability, bool is_on) {
    (is_on ? gl->Enable : gl->Disable)(capability);
}

/* ---- Calls --------------------------------------------------------------------------------- */

/* The picture is drawn upside down, so that its top row comes first, and that reverses the winding.
 */
static void set_state(const pl_gl *gl, uint32_t state) {
    gl->FrontFace(state & PL_GPU_CLOCKWISE ? GL_CCW : GL_CW);
    bool culls_back = state & PL_GPU_CULLS_BACK, culls_front = state & PL_GPU_CULLS_FRONT;
    enable(gl, GL_CULL_FACE, culls_back || culls_front);
    gl->CullFace(culls_front ? GL_FRONT : GL_BACK);
    enable(gl, GL_BLEND, state & PL_GPU_BLENDS);
    enable(gl, GL_POLYGON_OFFSET_FILL, state & PL_GPU_GIVES_WAY);
    gl->DepthMask(state & PL_GPU_WRITES_DEPTH ? GL_TRUE : GL_FALSE);
}

static void bind_maps(const run *job, const pl_gpu_call *call) {
    for (GLuint unit = 0; unit < call->map_count; unit++) {
        const plinth_gl_material *material = job->model->uploaded->materials[call->material];
        job->gl->ActiveTexture(GL_TEXTURE0 + unit);
        job->gl->BindTexture(GL_TEXTURE_2D, material->textures[call->map_slots[unit]]->name);
        job->gl->BindSampler(unit, material->samplers[call->map_slots[unit]]);
    }
}

static void bind_vertices(const run *job, const pl_gpu_call *call, bool is_new) {
    const pl_gl *gl = job->gl;
    if (call->buffers == PL_GPU_NONE) {
        gl->BindVertexArray(job->renderer->no_vertices);
        return;
    }
    const plinth_gl_buffers *buffers = job->model->uploaded->buffers[call->buffers];
    if (is_new) {
        gl->BindVertexArray(buffers->vertex_array);
        pl_gl_set_constants(gl, 0);
        gl->BindBuffer(GL_ARRAY_BUFFER, buffer_of(job, PL_GPU_INSTANCES));
    }
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, call->indices < PL_GPU_ARRAY_COUNT
                                                ? buffer_of(job, call->indices)
                                                : buffers->index_buffer);
    for (GLuint column = 0; column < 4; column++) { /* OpenGL 3.3 has no first instance */
        size_t offset = (4 * (size_t)call->first_instance + column) * COLUMN_SIZE;
        gl->VertexAttribPointer(PLINTH_GL_INSTANCE + column, 4, GL_FLOAT, GL_FALSE, 4 * COLUMN_SIZE,
                                pl_gl_offset(offset));
        if (is_new) {
            gl->VertexAttribDivisor(PLINTH_GL_INSTANCE + column, 1);
            gl->EnableVertexAttribArray(PLINTH_GL_INSTANCE + column);
        }
    }
}

static void draw(const run *job, const pl_gpu_call *call) {
    GLenum mode = call->state & PL_GPU_LINES    ? GL_LINES
                  : call->state & PL_GPU_POINTS ? GL_POINTS
                                                : GL_TRIANGLES;
    if (call->indices == PL_GPU_NONE) {
        job->gl->DrawArraysInstanced(mode, (GLint)call->base_vertex, (GLsizei)call->count,
                                     (GLsizei)call->instance_count);
        return;
    }
    const plinth_scene *scene = ((const plinth_render_model *)job->model->planned)->scene;
    size_t size =
        call->indices == PL_GPU_OWN_INDICES ? scene->buffers[call->buffers]->index_size : 4;
    job->gl->DrawElementsInstancedBaseVertex(
        mode, (GLsizei)call->count, size == 2 ? GL_UNSIGNED_SHORT : GL_UNSIGNED_INT,
        pl_gl_offset(call->first_index * size), (GLsizei)call->instance_count,
        (GLint)call->base_vertex);
}

/* `last` is NULL for a pass's first. */
static bool run_call(const run *job, const pl_gpu_call *call, const pl_gpu_call *last) {
    if ((!last || call->shader != last->shader) &&
        !pl_render_use_program(job->renderer, call->shader)) {
        return false;
    }
    if (!last || call->state != last->state) {
        set_state(job->gl, call->state);
    }
    for (GLuint block = 0; block < PL_GPU_BLOCK_COUNT; block++) {
        if (!last || call->blocks[block] != last->blocks[block]) {
            job->gl->BindBufferRange(GL_UNIFORM_BUFFER, block, buffer_of(job, PL_GPU_BLOCKS),
                                     (GLintptr)call->blocks[block],
                                     (GLsizeiptr)pl_gpu_block_sizes[block]);
        }
    }
    if (!last || call->material != last->material || call->shader != last->shader) {
        bind_maps(job, call);
    }
    bind_vertices(job, call, !last || call->buffers != last->buffers);
    draw(job, call);
    return true;
}

/* ---- Passes -------------------------------------------------------------------------------- */

static void attach(const pl_gl *gl, GLenum attachment, const pl_render_texture *texture) {
    if (texture && texture->shape.sample_count == 1) {
        gl->FramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture->name, 0);
    } else {
        gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER,
                                    texture ? texture->name : 0);
    }
}

static void bind_target(const run *job, size_t framebuffer, uint32_t color, uint32_t depth) {
    const pl_gl *gl = job->gl;
    gl->BindFramebuffer(GL_FRAMEBUFFER, job->renderer->framebuffers[framebuffer]);
    attach(gl, GL_COLOR_ATTACHMENT0, texture_of(job, color));
    attach(gl, GL_DEPTH_ATTACHMENT, texture_of(job, depth));
    gl->DrawBuffer(color == PL_GPU_NONE ? GL_NONE : GL_COLOR_ATTACHMENT0);
    gl->ReadBuffer(color == PL_GPU_NONE ? GL_NONE : GL_COLOR_ATTACHMENT0);
}

static void begin_pass(const run *job, const pl_gpu_pass *pass) {
    const pl_gl *gl = job->gl;
    GLint left = (GLint)pass->viewport[0], top = (GLint)pass->viewport[1];
    if (pass->color == PL_GPU_OUTPUT && job->callers) {
        gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, job->callers->draw_framebuffer);
        enable(gl, GL_SCISSOR_TEST, pl_render_was_scissored(job->callers));
        left = job->callers->viewport[0];
        top = job->callers->viewport[1];
    } else {
        bind_target(job, 0, pass->color, pass->depth);
    }
    gl->Viewport(left, top, (GLsizei)pass->viewport[2], (GLsizei)pass->viewport[3]);
    enable(gl, GL_DEPTH_TEST, pass->depth != PL_GPU_NONE);
    if (pass->clears) {
        static const float zeros[4] = {0};
        gl->DepthMask(GL_TRUE);
        gl->ClearBufferfv(GL_COLOR, 0, zeros);
        gl->ClearBufferfv(GL_DEPTH, 0, zeros);
    }
    for (GLuint unit = PL_GPU_MAP_UNITS; unit < PL_GPU_UNIT_COUNT; unit++) {
        const pl_render_texture *input = texture_of(job, pass->inputs[unit - PL_GPU_MAP_UNITS]);
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        gl->BindTexture(GL_TEXTURE_2D, input ? input->name : 0);
    }
}

static void resolve(const run *job, uint32_t id) {
    const pl_gl *gl = job->gl;
    const pl_render_texture *texture = texture_of(job, id);
    GLint width = (GLint)texture->shape.width, height = (GLint)texture->shape.height;
    bind_target(job, 1, id, PL_GPU_NONE);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, job->renderer->framebuffers[0]);
    gl->BlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    if (texture->shape.level_count > 1) {
        gl->BindTexture(GL_TEXTURE_2D, texture->name);
        gl->GenerateMipmap(GL_TEXTURE_2D);
    }
}

bool pl_render_run_passes(plinth_renderer *renderer, pl_render_model *model,
                          const pl_gpu_plan *plan, const pl_render_state *callers) {
    const run job = {renderer, &renderer->gl, model, callers};
    job.gl->PointSize(plan->point_size);
    for (const pl_gpu_pass *pass = plan->passes; pass < plan->passes + plan->pass_count; pass++) {
        begin_pass(&job, pass);
        for (uint32_t i = 0; i < pass->call_count; i++) {
            const pl_gpu_call *call = &plan->calls[pass->first_call + i];
            if (!run_call(&job, call, i > 0 ? call - 1 : NULL)) {
                return false;
            }
        }
        if (pass->resolved != PL_GPU_NONE) {
            resolve(&job, pass->resolved);
        }
    }
    GLenum error = job.gl->GetError();
    return error == GL_NO_ERROR ||
           pl_gpu_fail(renderer->load,
                       error == GL_OUT_OF_MEMORY ? PLINTH_ERROR_OUT_OF_MEMORY : PLINTH_ERROR_DATA,
                       "drawing failed with OpenGL error 0x%04X", error);
}

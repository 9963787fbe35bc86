/* Saves and sets that state. */
#include "state.h"

static const GLenum switches[] = {GL_MULTISAMPLE,
                                  GL_SCISSOR_TEST,
                                  GL_BLEND,
                                  GL_CULL_FACE,
                                  GL_DEPTH_TEST,
                                  GL_DEPTH_CLAMP,
                                  GL_STENCIL_TEST,
                                  GL_DITHER,
                                  GL_COLOR_LOGIC_OP,
                                  GL_FRAMEBUFFER_SRGB,
                                  GL_LINE_SMOOTH,
                                  GL_POLYGON_SMOOTH,
                                  GL_POLYGON_OFFSET_FILL,
                                  GL_PRIMITIVE_RESTART,
                                  GL_PROGRAM_POINT_SIZE,
                                  GL_RASTERIZER_DISCARD,
                                  GL_SAMPLE_ALPHA_TO_COVERAGE,
                                  GL_SAMPLE_ALPHA_TO_ONE,
                                  GL_SAMPLE_COVERAGE,
                                  GL_SAMPLE_MASK,
                                  GL_CLIP_DISTANCE0,
                                  GL_CLIP_DISTANCE1,
                                  GL_CLIP_DISTANCE2,
                                  GL_CLIP_DISTANCE3,
                                  GL_CLIP_DISTANCE4,
                                  GL_CLIP_DISTANCE5,
                                  GL_CLIP_DISTANCE6,
                                  GL_CLIP_DISTANCE7};
enum {
    MULTISAMPLE_BIT = 1,
    SCISSOR_BIT = 2
};

static const GLenum buffer_targets[4][2] = {
    {GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING},
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING},
    {GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING},
    {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING}};
static const GLenum block_names[3] = {GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START,
                                      GL_UNIFORM_BUFFER_SIZE};
static const GLenum blend_names[6] = {GL_BLEND_SRC_RGB,      GL_BLEND_DST_RGB,
                                      GL_BLEND_SRC_ALPHA,    GL_BLEND_DST_ALPHA,
                                      GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};
static const GLenum store_names[PL_RENDER_STORE_SETTINGS] = {
    GL_PACK_ALIGNMENT,  GL_UNPACK_ALIGNMENT, GL_PACK_ROW_LENGTH,  GL_UNPACK_ROW_LENGTH,
    GL_PACK_SKIP_ROWS,  GL_UNPACK_SKIP_ROWS, GL_PACK_SKIP_PIXELS, GL_UNPACK_SKIP_PIXELS,
    GL_PACK_SWAP_BYTES, GL_UNPACK_SWAP_BYTES};

const pl_render_state pl_render_plain_state = {.active_unit = GL_TEXTURE0,
                                               .color_mask = {1, 1, 1, 1},
                                               .polygon_mode = {GL_FILL},
                                               .enabled = MULTISAMPLE_BIT,
                                               .blend = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE,
                                                         GL_ONE_MINUS_SRC_ALPHA, GL_FUNC_ADD,
                                                         GL_FUNC_ADD},
                                               .depth_function = GL_GEQUAL,
                                               .depth_mask = GL_TRUE,
                                               .cull_face = GL_BACK,
                                               .front_face = GL_CCW,
                                               .clip_origin = GL_LOWER_LEFT,
                                               .clip_depth = GL_ZERO_TO_ONE,
                                               .depth_range = {0, 1},
                                               .polygon_offset = {-1, -4},
                                               .point_size = 1,
                                               .line_width = 1,
                                               .store = {1, 1}};

bool pl_render_was_scissored(const pl_render_state *state) {
    return state->enabled & SCISSOR_BIT;
}

static void save_bindings(const pl_gl *gl, pl_render_state *state) {
    state->draw_framebuffer = pl_gl_get(gl, GL_DRAW_FRAMEBUFFER_BINDING);
    state->read_framebuffer = pl_gl_get(gl, GL_READ_FRAMEBUFFER_BINDING);
    state->renderbuffer = pl_gl_get(gl, GL_RENDERBUFFER_BINDING);
    state->program = pl_gl_get(gl, GL_CURRENT_PROGRAM);
    state->vertex_array = pl_gl_get(gl, GL_VERTEX_ARRAY_BINDING);
    state->active_unit = pl_gl_get(gl, GL_ACTIVE_TEXTURE);
    for (size_t i = 0; i < PL_COUNT_OF(buffer_targets); i++) {
        state->buffers[i] = pl_gl_get(gl, buffer_targets[i][1]);
    }
    for (GLuint i = 0; i < 3 * PL_GPU_BLOCK_COUNT; i++) {
        gl->GetInteger64i_v(block_names[i % 3], i / 3, &state->blocks[i / 3][i % 3]);
    }
    for (GLuint unit = 0; unit < PL_GPU_UNIT_COUNT; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        state->textures[unit] = pl_gl_get(gl, GL_TEXTURE_BINDING_2D);
        state->samplers[unit] = pl_gl_get(gl, GL_SAMPLER_BINDING);
    }
}

static void set_bindings(const pl_gl *gl, const pl_render_state *state) {
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, state->draw_framebuffer);
    gl->BindFramebuffer(GL_READ_FRAMEBUFFER, state->read_framebuffer);
    gl->BindRenderbuffer(GL_RENDERBUFFER, state->renderbuffer);
    gl->UseProgram(state->program);
    gl->BindVertexArray(state->vertex_array);
    for (GLuint i = 0; i < PL_GPU_BLOCK_COUNT; i++) {
        const GLint64 *block = state->blocks[i];
        if (block[0] != 0 && block[2] > 0) {
            gl->BindBufferRange(GL_UNIFORM_BUFFER, i, (GLuint)block[0], (GLintptr)block[1],
                                (GLsizeiptr)block[2]);
        } else {
            gl->BindBufferBase(GL_UNIFORM_BUFFER, i, (GLuint)block[0]);
        }
    }
    for (size_t i = 0; i < PL_COUNT_OF(buffer_targets); i++) {
        gl->BindBuffer(buffer_targets[i][0], state->buffers[i]);
    }
    for (GLuint unit = 0; unit < PL_GPU_UNIT_COUNT; unit++) {
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        gl->BindTexture(GL_TEXTURE_2D, state->textures[unit]);
        gl->BindSampler(unit, state->samplers[unit]);
    }
    gl->ActiveTexture(state->active_unit);
}

void pl_render_save_state(const pl_gl *gl, pl_render_state *state) {
    *state = pl_render_plain_state;
    save_bindings(gl, state);
    state->enabled = 0;
    for (size_t i = 0; i < PL_COUNT_OF(switches); i++) {
        state->enabled |= (uint32_t)gl->IsEnabled(switches[i]) << i;
    }
    for (size_t i = 0; i < PL_COUNT_OF(blend_names); i++) {
        state->blend[i] = pl_gl_get(gl, blend_names[i]);
    }
    for (size_t i = 0; i < PL_COUNT_OF(store_names); i++) {
        state->store[i] = pl_gl_get(gl, store_names[i]);
    }
    gl->GetIntegerv(GL_VIEWPORT, state->viewport);
    gl->GetIntegerv(GL_COLOR_WRITEMASK, state->color_mask);
    gl->GetIntegerv(GL_POLYGON_MODE, state->polygon_mode);
    state->depth_function = pl_gl_get(gl, GL_DEPTH_FUNC);
    state->depth_mask = pl_gl_get(gl, GL_DEPTH_WRITEMASK);
    state->cull_face = pl_gl_get(gl, GL_CULL_FACE_MODE);
    state->front_face = pl_gl_get(gl, GL_FRONT_FACE);
    gl->GetFloatv(GL_DEPTH_RANGE, state->depth_range);
    gl->GetFloatv(GL_POLYGON_OFFSET_FACTOR, &state->polygon_offset[0]);
    gl->GetFloatv(GL_POLYGON_OFFSET_UNITS, &state->polygon_offset[1]);
    gl->GetFloatv(GL_POINT_SIZE, &state->point_size);
    gl->GetFloatv(GL_LINE_WIDTH, &state->line_width);
    if (gl->ClipControl) {
        state->clip_origin = pl_gl_get(gl, GL_CLIP_ORIGIN);
        state->clip_depth = pl_gl_get(gl, GL_CLIP_DEPTH_MODE);
    }
}

void pl_render_set_state(const pl_gl *gl, const pl_render_state *state) {
    set_bindings(gl, state);
    for (size_t i = 0; i < PL_COUNT_OF(switches); i++) {
        (state->enabled >> i & 1 ? gl->Enable : gl->Disable)(switches[i]);
    }
    gl->BlendFuncSeparate(state->blend[0], state->blend[1], state->blend[2], state->blend[3]);
    gl->BlendEquationSeparate(state->blend[4], state->blend[5]);
    for (size_t i = 0; i < PL_COUNT_OF(store_names); i++) {
        gl->PixelStorei(store_names[i], (GLint)state->store[i]);
    }
    const GLint *viewport = state->viewport, *mask = state->color_mask;
    gl->Viewport(viewport[0], viewport[1], viewport[2], viewport[3]);
    gl->ColorMask(mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
    gl->PolygonMode(GL_FRONT_AND_BACK, (GLenum)state->polygon_mode[0]);
    gl->DepthFunc(state->depth_function);
    gl->DepthMask(state->depth_mask != 0);
    gl->CullFace(state->cull_face);
    gl->FrontFace(state->front_face);
    gl->DepthRange(state->depth_range[0], state->depth_range[1]);
    gl->PolygonOffset(state->polygon_offset[0], state->polygon_offset[1]);
    gl->PointSize(state->point_size);
    gl->LineWidth(state->line_width);
    if (gl->ClipControl) {
        gl->ClipControl(state->clip_origin, state->clip_depth);
    }
}

/* Makes and fills the textures and buffers that a plan names. */
#include "renderer.h"

/* The plan's formats, and after them that of pixels for the caller. */
#define OUTPUT_FORMAT (PL_GPU_DEPTH32F + 1)
static const struct {
    GLenum internal, channels, type;
    size_t texel_size;
} formats[] = {[PL_GPU_RGBA16F] = {GL_RGBA16F, GL_RGBA, GL_HALF_FLOAT, 8},
               [PL_GPU_RGBA32F] = {GL_RGBA32F, GL_RGBA, GL_FLOAT, 16},
               [PL_GPU_R32F] = {GL_R32F, GL_RED, GL_FLOAT, 4},
               [PL_GPU_DEPTH32F] = {GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT, 4},
               [OUTPUT_FORMAT] = {GL_RGBA8, GL_RGBA, GL_UNSIGNED_BYTE, 4}};

pl_render_texture *pl_render_texture_of(plinth_renderer *renderer, pl_render_model *model,
                                        uint32_t id) {
    return id == PL_GPU_DELTAS && model ? &model->deltas : &renderer->textures[id];
}

pl_render_buffer *pl_render_buffer_of(plinth_renderer *renderer, pl_render_model *model,
                                      uint32_t id) {
    return id == PL_GPU_EDGES && model ? &model->edges : &renderer->buffers[id];
}

void pl_render_delete_texture(const pl_gl *gl, pl_render_texture *texture) {
    (texture->shape.sample_count > 1 ? gl->DeleteRenderbuffers
                                     : gl->DeleteTextures)(1, &texture->name);
    *texture = (pl_render_texture){0};
}

static void set_sampling(const pl_gl *gl, uint32_t id, const pl_gpu_texture *shape) {
    bool is_list = id == PL_GPU_POSE || id == PL_GPU_DELTAS;
    const GLint settings[][2] = {
        {GL_TEXTURE_MAX_LEVEL, (GLint)shape->level_count - 1},
        {GL_TEXTURE_MAG_FILTER, is_list ? GL_NEAREST : GL_LINEAR},
        {GL_TEXTURE_MIN_FILTER, is_list                  ? GL_NEAREST
                                : shape->level_count > 1 ? GL_LINEAR_MIPMAP_LINEAR
                                                         : GL_LINEAR},
        {GL_TEXTURE_WRAP_S, id == PL_GPU_ENVIRONMENT ? GL_REPEAT : GL_CLAMP_TO_EDGE},
        {GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE},
        {GL_TEXTURE_COMPARE_MODE, id == PL_GPU_SHADOW_MAPS ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE},
        {GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL}};
    for (size_t i = 0; i < PL_COUNT_OF(settings); i++) {
        gl->TexParameteri(GL_TEXTURE_2D, (GLenum)settings[i][0], settings[i][1]);
    }
}

static void send_levels(const pl_gl *gl, const pl_gpu_texture *shape) {
    const char *pixels = shape->pixels;
    for (uint32_t level = 0; level < shape->level_count; level++) {
        uint32_t width = PL_MAX(shape->width >> level, 1),
                 height = PL_MAX(shape->height >> level, 1);
        gl->TexImage2D(GL_TEXTURE_2D, (GLint)level, (GLint)formats[shape->format].internal,
                       (GLsizei)width, (GLsizei)height, 0, formats[shape->format].channels,
                       formats[shape->format].type, pixels);
        pixels = pixels ? pixels + formats[shape->format].texel_size * width * height : NULL;
    }
}

static bool update_texture(const pl_gl *gl, uint32_t id, const pl_gpu_texture *shape,
                           pl_render_texture *texture) {
    if (shape->width == 0 ||
        memcmp(&texture->shape, shape, offsetof(pl_gpu_texture, pixels)) == 0) {
        return true;
    }
    texture->shape = *shape;
    if (texture->name == 0) {
        (shape->sample_count > 1 ? gl->GenRenderbuffers : gl->GenTextures)(1, &texture->name);
    }
    if (shape->sample_count > 1) {
        gl->BindRenderbuffer(GL_RENDERBUFFER, texture->name);
        gl->RenderbufferStorageMultisample(GL_RENDERBUFFER, (GLsizei)shape->sample_count,
                                           formats[shape->format].internal, (GLsizei)shape->width,
                                           (GLsizei)shape->height);
    } else {
        gl->BindTexture(GL_TEXTURE_2D, texture->name);
        set_sampling(gl, id, shape);
        send_levels(gl, shape);
    }
    bool is_made = gl->GetError() == GL_NO_ERROR;
    if (!is_made) {
        pl_render_delete_texture(gl, texture);
    }
    return is_made;
}

/* Replacing all of a buffer doesn't wait for the draws that still read it. */
static bool update_buffer(const pl_gl *gl, const pl_gpu_array *array, pl_render_buffer *buffer) {
    if (array->size == 0 || array->version == buffer->version) {
        return true;
    }
    if (buffer->name == 0) {
        gl->GenBuffers(1, &buffer->name);
    }
    gl->BindBuffer(GL_ARRAY_BUFFER, buffer->name);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)array->size, array->bytes, GL_STREAM_DRAW);
    buffer->version = gl->GetError() == GL_NO_ERROR ? array->version : 0;
    return buffer->version != 0;
}

bool pl_render_upload(plinth_renderer *renderer, pl_render_model *model, const pl_gpu_plan *plan,
                      const pl_gpu_texture *pixels) {
    const pl_gl *gl = &renderer->gl;
    bool is_sent = true;
    for (uint32_t id = 0; id < PL_GPU_TEXTURE_COUNT && is_sent; id++) {
        is_sent =
            update_texture(gl, id, &plan->textures[id], pl_render_texture_of(renderer, model, id));
    }
    for (uint32_t id = 0; id < PL_GPU_ARRAY_COUNT && is_sent; id++) {
        is_sent = update_buffer(gl, &plan->arrays[id], pl_render_buffer_of(renderer, model, id));
    }
    if (is_sent && pixels) {
        const pl_gpu_texture shape = {pixels->width, pixels->height, OUTPUT_FORMAT, 1, 1, 0, NULL};
        is_sent = update_texture(gl, PL_GPU_OUTPUT, &shape, &renderer->textures[PL_GPU_OUTPUT]);
    }
    const pl_gpu_texture *size =
        &plan->textures[plan->textures[PL_GPU_GEOMETRY].width ? PL_GPU_GEOMETRY : PL_GPU_RESOLVED];
    return is_sent || pl_gpu_fail(renderer->load, PLINTH_ERROR_LIMIT,
                                  "the GPU can't hold a picture of %u x %u of this model",
                                  (unsigned)size->width, (unsigned)size->height);
}

/* Vertex arrays, set up from the attribute records. */
#include "model.h"

typedef struct shader_input {
    plinth_semantic semantic;
    uint32_t set;
    GLuint location;
    bool is_integer; /* the shader reads it unconverted */
} shader_input;

static const shader_input inputs[] = {
    {PLINTH_POSITION, 0, PLINTH_GL_POSITION, false},
    {PLINTH_NORMAL, 0, PLINTH_GL_NORMAL, false},
    {PLINTH_UV, 0, PLINTH_GL_UV, false},
    {PLINTH_UV, 1, PLINTH_GL_UV1, false},
    {PLINTH_UV, 2, PLINTH_GL_UV2, false},
    {PLINTH_UV, 3, PLINTH_GL_UV3, false},
    {PLINTH_COLOR, 0, PLINTH_GL_COLOR, false},
    {PLINTH_TANGENT, 0, PLINTH_GL_TANGENT, false},
    {PLINTH_JOINTS, 0, PLINTH_GL_JOINTS, true},
    {PLINTH_WEIGHTS, 0, PLINTH_GL_WEIGHTS, false},
};

static const struct {
    GLenum type;
    GLboolean normalized;
} component_types[] = {
    [PLINTH_FLOAT32] = {GL_FLOAT, GL_FALSE},
    [PLINTH_FLOAT16] = {GL_HALF_FLOAT, GL_FALSE},
    [PLINTH_SNORM8] = {GL_BYTE, GL_TRUE},
    [PLINTH_UNORM8] = {GL_UNSIGNED_BYTE, GL_TRUE},
    [PLINTH_SNORM16] = {GL_SHORT, GL_TRUE},
    [PLINTH_UNORM16] = {GL_UNSIGNED_SHORT, GL_TRUE},
    [PLINTH_SNORM_10_10_10_2] = {GL_INT_2_10_10_10_REV, GL_TRUE},
    [PLINTH_UNORM_10_10_10_2] = {GL_UNSIGNED_INT_2_10_10_10_REV, GL_TRUE},
    [PLINTH_UINT8] = {GL_UNSIGNED_BYTE, GL_FALSE},
    [PLINTH_UINT16] = {GL_UNSIGNED_SHORT, GL_FALSE},
};

static const GLenum index_types[] = {
    [1] = GL_UNSIGNED_BYTE, [2] = GL_UNSIGNED_SHORT, [4] = GL_UNSIGNED_INT};

/* Leaves the buffer bound. */
static GLuint make_buffer(const pl_gl *gl, GLenum target, const void *bytes, size_t size) {
    GLuint name = 0;
    gl->GenBuffers(1, &name);
    gl->BindBuffer(target, name);
    gl->BufferData(target, (GLsizeiptr)size, bytes, GL_STATIC_DRAW);
    return name;
}

/* Feeds an input from the bound buffer. */
static bool connect_input(pl_gl_upload *upload, const shader_input *input,
                          const plinth_attribute *attribute, size_t stride) {
    if ((size_t)attribute->type >= PL_COUNT_OF(component_types)) {
        return pl_gpu_fail(&upload->base, PLINTH_ERROR_ARGUMENT,
                           "an attribute has an unknown type; link the same version of plinth and "
                           "plinth-gl");
    }
    const pl_gl *gl = upload->gl;
    GLenum type = component_types[attribute->type].type;
    GLint count = (GLint)attribute->component_count;
    const void *offset = pl_gl_offset(attribute->offset);
    if (input->is_integer) {
        gl->VertexAttribIPointer(input->location, count, type, (GLsizei)stride, offset);
    } else {
        gl->VertexAttribPointer(input->location, count, type,
                                component_types[attribute->type].normalized, (GLsizei)stride,
                                offset);
    }
    gl->EnableVertexAttribArray(input->location);
    return true;
}

static bool upload_layout(pl_gl_upload *upload, const plinth_buffers *source,
                          pl_gl_buffers *buffers) {
    const pl_gl *gl = upload->gl;
    gl->GenVertexArrays(1, &buffers->base.vertex_array);
    gl->BindVertexArray(buffers->base.vertex_array);
    for (size_t i = 0; i < source->stream_count; i++) {
        const plinth_stream *stream = source->streams[i];
        buffers->base.stream_buffers[i] = make_buffer(gl, GL_ARRAY_BUFFER, stream->vertices,
                                                      source->vertex_count * stream->stride);
    }
    buffers->base.vertex_buffer = buffers->base.stream_buffers[0];
    if (source->indices) {
        buffers->index_size = source->index_size;
        buffers->index_type = index_types[source->index_size];
        buffers->base.index_buffer = make_buffer(gl, GL_ELEMENT_ARRAY_BUFFER, source->indices,
                                                 source->index_count * source->index_size);
    }
    for (const shader_input *input = inputs; input < inputs + PL_COUNT_OF(inputs); input++) {
        const plinth_attribute *attribute =
            plinth_find_attribute(source, input->semantic, input->set);
        if (!attribute) {
            continue;
        }
        gl->BindBuffer(GL_ARRAY_BUFFER, buffers->base.stream_buffers[attribute->stream]);
        if (!connect_input(upload, input, attribute, source->streams[attribute->stream]->stride)) {
            return false;
        }
        buffers->locations |= 1U << input->location;
    }
    return pl_gl_check(upload, gl->GetError());
}

bool pl_gl_upload_buffers(pl_gl_upload *upload, const plinth_scene *scene, pl_gl_model *model) {
    pl_gl_buffers *records = PL_GPU_NEW(&upload->base, pl_gl_buffers, scene->buffers_count);
    const plinth_gl_buffers **list =
        PL_GPU_NEW(&upload->base, const plinth_gl_buffers *, scene->buffers_count);
    if (!records || !list) {
        return false;
    }
    model->base.buffers = list;
    for (size_t i = 0; i < scene->buffers_count; i++) {
        list[model->base.buffers_count++] = &records[i].base;
        if (!upload_layout(upload, scene->buffers[i], &records[i])) {
            return false;
        }
    }
    return true;
}

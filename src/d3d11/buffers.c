/* Vertex and index buffers, and the input elements that describe them. */
#include "model.h"

/* What a shader reads where a mesh has nothing. Bound with a stride of 0, it serves any number of
 * vertices and instances. */
typedef struct neutral_values {
    float identity[4][4];
    pl_d3d11_morph zeros;
    float white[4], tangent[4];
} neutral_values;

static const neutral_values neutral = {
    .identity = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}},
    .white = {1, 1, 1, 1},
    .tangent = {1, 0, 0, 1}};

#define NEUTRAL(member) offsetof(neutral_values, member)

typedef struct shader_input {
    const char *name;
    plinth_semantic semantic;
    uint32_t set;
    uint32_t width; /* in the shader */
    UINT neutral_offset;
} shader_input;

static const shader_input inputs[] = {
    {"POSITION", PLINTH_POSITION, 0, 3, NEUTRAL(identity[3])},
    {"NORMAL", PLINTH_NORMAL, 0, 3, NEUTRAL(identity[2])},
    {"TEXCOORD", PLINTH_UV, 0, 2, NEUTRAL(identity[3])},
    {"TEXCOORD", PLINTH_UV, 1, 2, NEUTRAL(identity[3])},
    {"TEXCOORD", PLINTH_UV, 2, 2, NEUTRAL(identity[3])},
    {"TEXCOORD", PLINTH_UV, 3, 2, NEUTRAL(identity[3])},
    {"COLOR", PLINTH_COLOR, 0, 4, NEUTRAL(white)},
    {"TANGENT", PLINTH_TANGENT, 0, 4, NEUTRAL(tangent)},
    {"BLENDINDICES", PLINTH_JOINTS, 0, 4, NEUTRAL(zeros)},
    {"BLENDWEIGHT", PLINTH_WEIGHTS, 0, 4, NEUTRAL(identity[0])},
};

_Static_assert(PL_COUNT_OF(inputs) + 4 + 3 == PL_D3D11_INPUT_COUNT,
               "a vertex also has an instance's four columns and three morph sums");

static uint32_t find_morphed_inputs(const plinth_part *part) {
    uint32_t found = 0;
    for (size_t target = 0; target < part->morph_count; target++) {
        for (size_t i = 0; i < part->morphs[target]->deltas_count; i++) {
            const plinth_deltas *deltas = part->morphs[target]->deltas[i];
            for (size_t k = 0; !pl_d3d11_is_skinned(deltas->semantic) && k < PL_COUNT_OF(inputs);
                 k++) {
                found |= (uint32_t)(inputs[k].semantic == deltas->semantic &&
                                    inputs[k].set == deltas->set)
                         << k;
            }
        }
    }
    return found;
}

static D3D11_INPUT_ELEMENT_DESC connect_input(const plinth_buffers *source, size_t index,
                                              pl_d3d11_buffers *buffers) {
    const shader_input *input = &inputs[index];
    bool is_deformed = pl_d3d11_is_skinned(input->semantic) ? buffers->has_later_influences
                                                            : buffers->morphed_inputs >> index & 1;
    const plinth_attribute *attribute = plinth_find_attribute(source, input->semantic, input->set);
    D3D11_INPUT_ELEMENT_DESC element = {.SemanticName = input->name, .SemanticIndex = input->set};
    if (!attribute) {
        element.Format = input->semantic == PLINTH_JOINTS ? DXGI_FORMAT_R8G8B8A8_UINT
                                                          : DXGI_FORMAT_R32G32B32A32_FLOAT;
        element.InputSlot = PLINTH_D3D11_NEUTRAL_SLOT;
        element.AlignedByteOffset = input->neutral_offset;
    } else if (!is_deformed && pl_d3d11_stored_format(source, attribute) != DXGI_FORMAT_UNKNOWN) {
        element.Format = pl_d3d11_stored_format(source, attribute);
        element.InputSlot = attribute->stream;
        element.AlignedByteOffset = attribute->offset;
    } else {
        uint32_t *stride = &buffers->strides[PLINTH_D3D11_WIDENED_SLOT];
        pl_d3d11_widened *widened = &buffers->widened[buffers->widened_count++];
        *widened =
            (pl_d3d11_widened){*attribute, is_deformed ? input->width : attribute->component_count,
                               *stride, is_deformed};
        *stride += 4 * widened->width;
        element.Format = pl_d3d11_widened_format(widened);
        element.InputSlot = PLINTH_D3D11_WIDENED_SLOT;
        element.AlignedByteOffset = widened->offset;
    }
    return element;
}

static void describe_elements(const plinth_buffers *source, pl_d3d11_buffers *buffers) {
    D3D11_INPUT_ELEMENT_DESC *element = buffers->elements;
    for (size_t i = 0; i < PL_COUNT_OF(inputs); i++) {
        *element++ = connect_input(source, i, buffers);
    }
    for (UINT i = 0; i < 4; i++) {
        *element++ = (D3D11_INPUT_ELEMENT_DESC){"INSTANCE",
                                                i,
                                                DXGI_FORMAT_R32G32B32A32_FLOAT,
                                                PLINTH_D3D11_INSTANCE_SLOT,
                                                16 * i,
                                                D3D11_INPUT_PER_INSTANCE_DATA,
                                                1};
    }
    for (UINT i = 0; i < 3; i++) {
        *element++ = (D3D11_INPUT_ELEMENT_DESC){"MORPH",
                                                i,
                                                DXGI_FORMAT_R32G32B32_FLOAT,
                                                PLINTH_D3D11_MORPH_SLOT,
                                                12 * i,
                                                D3D11_INPUT_PER_VERTEX_DATA,
                                                0};
    }
}

static bool upload_widened(pl_d3d11_upload *upload, const plinth_buffers *source,
                           pl_d3d11_buffers *buffers) {
    size_t stride = buffers->strides[PLINTH_D3D11_WIDENED_SLOT];
    if (stride == 0) {
        return true;
    }
    char *vertices = pl_allocate(&upload->base, source->vertex_count, stride);
    float *decoded = pl_allocate(&upload->base, source->vertex_count, 4 * sizeof *decoded);
    if (!vertices || !decoded) {
        return false;
    }
    for (size_t i = 0; i < buffers->widened_count; i++) {
        const pl_d3d11_widened *widened = &buffers->widened[i];
        plinth_read_attribute(source, widened->attribute.semantic, widened->attribute.set, 0,
                              source->vertex_count, widened->width, decoded);
        pl_d3d11_widen(widened, decoded, source->vertex_count, vertices, stride);
    }
    pl_release(&upload->base, decoded);
    bool made = pl_d3d11_make_buffer(upload, D3D11_BIND_VERTEX_BUFFER, vertices,
                                     source->vertex_count * stride,
                                     &buffers->vertex_buffers[PLINTH_D3D11_WIDENED_SLOT]);
    pl_release(&upload->base, vertices);
    return made;
}

static bool check_types(pl_d3d11_upload *upload, const plinth_buffers *source) {
    for (size_t i = 0; i < source->attribute_count; i++) {
        if (source->attributes[i]->type > PL_D3D11_LAST_COMPONENT_TYPE) {
            return pl_gpu_fail(&upload->base, PLINTH_ERROR_ARGUMENT,
                               "an attribute has an unknown type; link the same version of plinth "
                               "and plinth-d3d11");
        }
    }
    return true;
}

static bool upload_layout(pl_d3d11_upload *upload, const plinth_buffers *source,
                          pl_d3d11_buffers *buffers) {
    buffers->base = (plinth_d3d11_buffers){
        .vertex_buffers = buffers->vertex_buffers,
        .strides = buffers->strides,
        .slot_count = PL_D3D11_INPUT_SLOT_COUNT,
        .index_format = source->index_size == 2 ? DXGI_FORMAT_R16_UINT : DXGI_FORMAT_R32_UINT,
        .elements = buffers->elements,
        .element_count = PL_D3D11_INPUT_COUNT};
    buffers->influence_count = pl_gpu_count_influences(source);
    buffers->has_later_influences = pl_gpu_count_later_influence_sets(source) > 0;
    describe_elements(source, buffers);
    for (size_t i = 0; i < source->stream_count; i++) {
        const plinth_stream *stream = source->streams[i];
        buffers->strides[i] = (uint32_t)stream->stride;
        if (!pl_d3d11_make_buffer(upload, D3D11_BIND_VERTEX_BUFFER, stream->vertices,
                                  source->vertex_count * stream->stride,
                                  &buffers->vertex_buffers[i])) {
            return false;
        }
    }
    return upload_widened(upload, source, buffers) &&
           pl_d3d11_make_buffer(upload, D3D11_BIND_INDEX_BUFFER, source->indices,
                                source->index_count * source->index_size,
                                &buffers->base.index_buffer);
}

bool pl_d3d11_upload_buffers(pl_d3d11_upload *upload, const plinth_scene *scene,
                             pl_d3d11_model *model) {
    size_t count = scene->buffers_count;
    pl_d3d11_buffers *records = PL_GPU_NEW(&upload->base, pl_d3d11_buffers, count);
    const plinth_d3d11_buffers **list =
        PL_GPU_NEW(&upload->base, const plinth_d3d11_buffers *, count);
    ID3D11Buffer *values = NULL, *no_morph = NULL;
    bool made =
        records && list &&
        pl_d3d11_make_buffer(upload, D3D11_BIND_VERTEX_BUFFER, &neutral, sizeof neutral, &values) &&
        pl_d3d11_make_buffer(upload, D3D11_BIND_VERTEX_BUFFER, &neutral.zeros, sizeof neutral.zeros,
                             &no_morph);
    for (size_t i = 0; made && i < scene->mesh_count; i++) {
        for (size_t k = 0; k < scene->meshes[i]->part_count; k++) {
            const plinth_part *part = scene->meshes[i]->parts[k];
            records[part->buffers->index].morphed_inputs |= find_morphed_inputs(part);
        }
    }
    for (size_t i = 0; made && i < count; i++) {
        records[i].vertex_buffers[PLINTH_D3D11_NEUTRAL_SLOT] = values;
        records[i].vertex_buffers[PLINTH_D3D11_INSTANCE_SLOT] = values;
        records[i].vertex_buffers[PLINTH_D3D11_MORPH_SLOT] = no_morph;
        list[i] = &records[i].base;
        made = check_types(upload, scene->buffers[i]) &&
               upload_layout(upload, scene->buffers[i], &records[i]);
    }
    model->base.buffers = list;
    model->base.buffers_count = count;
    return made;
}

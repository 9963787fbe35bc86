/* Makes the attribute and stream records of a set of buffers. */
#include "mesh/layout/describe.h"

#include "base/diagnostics.h"
#include "base/memory.h"
#include "mesh/channel.h"
#include "mesh/layout/encode.h"

bool pl_fail_too_large(pl_load *load, const char *what, unsigned most) {
    return pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                   "the model needs more than %u %s in one buffer; split it", most, what);
}

/* Copies a layout into the scene. A stride of 0 is worked out. */
static bool describe(pl_load *load, const plinth_attribute *layout, size_t count,
                     const uint32_t strides[PLINTH_MAX_STREAMS], plinth_buffers *buffers) {
    size_t stream_count = 1;
    for (size_t i = 0; i < count; i++) {
        stream_count = PL_MAX(stream_count, layout[i].stream + 1);
    }
    plinth_attribute *attributes = pl_record(load, count, sizeof *attributes);
    const plinth_attribute **attribute_list = pl_record(load, count, sizeof(void *));
    plinth_stream *streams = pl_record(load, stream_count, sizeof *streams);
    const plinth_stream **stream_list = pl_record(load, stream_count, sizeof(void *));
    if (!attributes || !attribute_list || !streams || !stream_list) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        attributes[i] = layout[i];
        attribute_list[i] = &attributes[i];
        size_t end = (layout[i].offset + pl_attribute_size(&layout[i]) + 3) & ~3U;
        streams[layout[i].stream].stride = PL_MAX(streams[layout[i].stream].stride, end);
    }
    for (size_t i = 0; i < stream_count; i++) {
        streams[i].stride = strides[i] > 0 ? strides[i] : streams[i].stride;
        stream_list[i] = &streams[i];
    }
    buffers->attributes = attribute_list;
    buffers->attribute_count = count;
    buffers->streams = stream_list;
    buffers->stream_count = stream_count;
    buffers->vertex_stride = streams[0].stride;
    return true;
}

static bool describe_channels(pl_load *load, uint32_t channels, plinth_component_type of_joints,
                              plinth_buffers *buffers) {
    static const uint32_t strides[PLINTH_MAX_STREAMS] = {0};
    plinth_attribute layout[PL_CHANNEL_COUNT] = {0};
    size_t count = 0;
    for (uint32_t left = channels, offset = 0; left; left &= left - 1) {
        const pl_channel_kind *kind = pl_kind_of(pl_lowest_bit(left));
        layout[count] =
            (plinth_attribute){.semantic = kind->semantic,
                               .set = kind->set,
                               .type = kind->semantic == PLINTH_JOINTS ? of_joints : PLINTH_FLOAT32,
                               .component_count = kind->width,
                               .offset = offset};
        offset += pl_attribute_size(&layout[count++]);
    }
    return describe(load, layout, count, strides, buffers);
}

bool pl_describe_floats(pl_load *load, uint32_t channels, plinth_buffers *buffers) {
    return describe_channels(load, channels, PLINTH_FLOAT32, buffers);
}

bool pl_describe_default_layout(pl_load *load, uint32_t channels, plinth_buffers *buffers) {
    return describe_channels(load, channels, PLINTH_UINT16, buffers);
}

bool pl_describe_given_layout(pl_load *load, plinth_buffers *buffers) {
    const plinth_options *options = &load->options;
    return describe(load, options->layout, options->layout_count, options->strides, buffers);
}

void pl_set_stream(plinth_buffers *buffers, size_t stream, const void *vertices) {
    ((plinth_stream *)buffers->streams[stream])->vertices = vertices;
    buffers->vertices = buffers->streams[0]->vertices;
}

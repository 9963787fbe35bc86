#include "mesh/layout/describe.h"

#include "base/diagnostics.h"
#include "base/memory.h"
#include "mesh/channel.h"

bool pl_fail_too_large(pl_load *load, const char *what, unsigned most) {
    return pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                   "the model needs more than %u %s in one buffer; split it", most, what);
}

bool pl_describe_default_layout(pl_load *load, uint32_t channels, plinth_buffers *buffers) {
    plinth_attribute *attributes = pl_record(load, PL_CHANNEL_COUNT, sizeof *attributes);
    const plinth_attribute **list = pl_record(load, PL_CHANNEL_COUNT, sizeof(void *));
    plinth_stream *stream = pl_record(load, 1, sizeof *stream);
    const plinth_stream **streams = pl_record(load, 1, sizeof(void *));
    if (!attributes || !list || !stream || !streams) {
        return false;
    }
    buffers->attributes = list;
    for (pl_channel_id id = 0; id < PL_CHANNEL_COUNT; id++) {
        if (channels >> id & 1) {
            attributes[id] = (plinth_attribute){.semantic = pl_kind_of(id)->semantic,
                                                .set = pl_kind_of(id)->set,
                                                .type = PLINTH_FLOAT32,
                                                .component_count = pl_channel_width(id),
                                                .offset = (uint32_t)buffers->vertex_stride};
            list[buffers->attribute_count++] = &attributes[id];
            buffers->vertex_stride += pl_channel_width(id) * sizeof(float);
        }
    }
    stream->stride = buffers->vertex_stride;
    streams[0] = stream;
    buffers->streams = streams;
    buffers->stream_count = 1;
    return true;
}

void pl_set_stream(plinth_buffers *buffers, size_t stream, const void *vertices) {
    ((plinth_stream *)buffers->streams[stream])->vertices = vertices;
    buffers->vertices = buffers->streams[0]->vertices;
}

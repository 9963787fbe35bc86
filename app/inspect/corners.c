/* Finds a part's attributes in its buffers. */
#include "inspect/corners.h"

attribute_reader read_attribute(const plinth_part *part, plinth_semantic semantic) {
    const plinth_attribute *attribute = plinth_find_attribute(part->buffers, semantic, 0);
    if (!attribute) {
        return (attribute_reader){0};
    }
    const plinth_stream *stream = part->buffers->streams[attribute->stream];
    size_t start = part->first_vertex * stream->stride + attribute->offset;
    return (attribute_reader){
        .part = part,
        .attribute = attribute,
        .first = (const unsigned char *)stream->vertices + start,
        .stride = stream->stride,
        .is_three_floats = attribute->type == PLINTH_FLOAT32 && attribute->component_count >= 3,
    };
}

int compare_ranges(const plinth_part *a, const plinth_part *b) {
    const size_t keys[][2] = {{a->buffers->index, b->buffers->index},
                              {a->first_vertex, b->first_vertex},
                              {a->first_index, b->first_index}};
    size_t i = 0;
    while (i + 1 < sizeof keys / sizeof *keys && keys[i][0] == keys[i][1]) {
        i++;
    }
    return (keys[i][0] > keys[i][1]) - (keys[i][0] < keys[i][1]);
}

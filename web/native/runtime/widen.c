/* Decodes a vertex attribute whose format WebGPU lacks. */
#include "host.h"

#include <plinth/plinth.h>

/* Writes the floats that a GPU would read. As a custom attribute, an unsigned normal keeps its
 * range of 0 to 1. */
FOR_HOST(widen)
void widen_attribute(const plinth_attribute *stored, const plinth_stream *stream,
                     size_t vertex_count, float *out) {
    const plinth_attribute attribute = {PLINTH_CUSTOM, stored->type, stored->component_count,
                                        stored->offset, .stream = 0};
    const plinth_attribute *attributes[] = {&attribute};
    const plinth_buffers buffers = {.attributes = attributes,
                                    .attribute_count = 1,
                                    .vertex_count = vertex_count,
                                    .streams = &stream,
                                    .stream_count = 1};
    plinth_read_attribute(&buffers, PLINTH_CUSTOM, 0, 0, vertex_count, attribute.component_count,
                          out);
}

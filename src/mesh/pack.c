#include "mesh/pack.h"

#include "mesh/bounds.h"

bool pl_describe_layout(pl_load *load, uint32_t channels, plinth_buffers *buffers) {
    static const plinth_semantic semantics[] = {[PL_POSITIONS] = PLINTH_POSITION,
                                                [PL_NORMALS] = PLINTH_NORMAL,
                                                [PL_UVS] = PLINTH_UV,
                                                [PL_COLORS] = PLINTH_COLOR};
    plinth_attribute *attributes = pl_record(load, PL_CHANNEL_COUNT, sizeof *attributes);
    const plinth_attribute **list = pl_record(load, PL_CHANNEL_COUNT, sizeof(void *));
    if (!attributes || !list) {
        return false;
    }
    buffers->attributes = list;
    for (pl_channel_id id = 0; id < PL_CHANNEL_COUNT; id++) {
        if (channels >> id & 1) {
            attributes[id] = (plinth_attribute){.semantic = semantics[id],
                                                .type = PLINTH_FLOAT32,
                                                .component_count = pl_channel_width(id),
                                                .offset = (uint32_t)buffers->vertex_stride};
            list[buffers->attribute_count++] = &attributes[id];
            buffers->vertex_stride += pl_channel_width(id) * sizeof(float);
        }
    }
    return true;
}

/* A box with a fourth, meaningless axis, so that a point is included with two vector operations. */
typedef struct wide_bounds {
    float min[4], max[4];
} wide_bounds;

PL_SPECIALIZED void include_wide(wide_bounds *bounds, const float *point) {
    for (int axis = 0; axis < 4; axis++) {
        bounds->min[axis] = PL_MIN(bounds->min[axis], point[axis]);
        bounds->max[axis] = PL_MAX(bounds->max[axis], point[axis]);
    }
}

PL_SPECIALIZED void pack(pl_slice *slice, uint32_t channels, bool direct, float *restrict out) {
    const float *values[PL_CHANNEL_COUNT];
    const uint32_t *indices[PL_CHANNEL_COUNT];
    for (pl_channel_id id = 0; id < PL_CHANNEL_COUNT; id++) {
        values[id] = slice->source->channels[id].values;
        indices[id] = pl_indices_of(slice->source, id);
    }
    wide_bounds bounds = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
    for (size_t vertex = 0; vertex < slice->vertex_count; vertex++) {
        size_t corner = direct ? slice->first_vertex + vertex : slice->first_corners[vertex];
        include_wide(&bounds, values[0] + 3 * (direct ? corner : indices[0][corner]));
        for (pl_channel_id id = 0; id < PL_CHANNEL_COUNT; id++) {
            if (channels >> id & 1) {
                size_t width = pl_channel_width(id);
                size_t index = direct ? corner : indices[id][corner];
                memcpy(out, values[id] + index * width, width * sizeof(float));
                out += width;
            }
        }
    }
    memcpy(slice->bounds.min, bounds.min, sizeof slice->bounds.min);
    memcpy(slice->bounds.max, bounds.max, sizeof slice->bounds.max);
}

void pl_pack_vertices(pl_slice *slice, float *out) {
    const uint32_t usual = 1 << PL_POSITIONS | 1 << PL_NORMALS | 1 << PL_UVS;
    uint32_t channels = slice->part->channels;
    if (!out) {
        pack(slice, 0, true, NULL);
    } else if (slice->is_direct) {
        pack(slice, channels, true, out);
    } else if (channels == usual) {
        pack(slice, usual, false, out);
    } else {
        pack(slice, channels, false, out);
    }
}

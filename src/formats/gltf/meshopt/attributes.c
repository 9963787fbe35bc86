/* The mode ATTRIBUTES, in versions 0 and 1: walks the stream's blocks, and has the kernels decode
 * and filter each while it is in the cache. */
#include "base/vector128.h"
#include "formats/gltf/meshopt/codecs.h"

#define BLOCK_BYTES 8192

/* What version 1 says of each plane of a block. */
enum {
    NARROW_GROUPS,
    WIDE_GROUPS,
    ALL_ZEROS,
    VERBATIM
};

typedef struct attribute_stream {
    const pl_meshopt_kernels *kernels;
    const uint8_t *at, *end; /* the tail follows */
    size_t stride;
    const uint8_t *modes; /* of each channel; NULL in version 0 */
    uint8_t previous[PL_MESHOPT_WIDEST];
} attribute_stream;

const pl_meshopt_kernels *pl_meshopt_kernels_for(pl_cpu cpu) {
#if PL_HAS_V128
    if (cpu != PL_CPU_SCALAR) {
        return &pl_meshopt_vector_kernels;
    }
#endif
    (void)cpu;
    return &pl_meshopt_scalar_kernels;
}

static bool open_stream(attribute_stream *stream, pl_span stored) {
    const uint8_t *bytes = (const uint8_t *)stored.start;
    if (stored.size == 0 || (bytes[0] != 0xA0 && bytes[0] != 0xA1)) {
        return false;
    }
    bool is_version_1 = bytes[0] == 0xA1;
    size_t mode_count = is_version_1 ? stream->stride / 4 : 0;
    size_t least_tail = is_version_1 ? 24 : 32;
    size_t tail = PL_MAX(stream->stride + mode_count, least_tail);
    if (stored.size <= tail) {
        return false;
    }
    const uint8_t *modes = bytes + stored.size - mode_count;
    for (size_t i = 0; i < mode_count; i++) {
        if (modes[i] > PL_MESHOPT_SHORT_DELTAS && modes[i] % 16 != PL_MESHOPT_XOR_DELTAS) {
            return false;
        }
    }
    stream->at = bytes + 1;
    stream->end = bytes + stored.size - tail;
    stream->modes = is_version_1 ? modes : NULL;
    memcpy(stream->previous, modes - stream->stride, stream->stride);
    return true;
}

/* Returns NULL if there aren't so many bytes. */
static const uint8_t *take_bytes(attribute_stream *stream, size_t size) {
    if (size > (size_t)(stream->end - stream->at)) {
        return NULL;
    }
    stream->at += size;
    return stream->at - size;
}

static size_t groups_in(size_t count) {
    return (count + PL_MESHOPT_GROUP - 1) / PL_MESHOPT_GROUP;
}

/* Returns the plane's deltas, which may be in `room`, or NULL. */
static const uint8_t *take_plane(attribute_stream *stream, unsigned control, size_t count,
                                 uint8_t *room) {
    static const uint8_t widths_of_version_0[] = {0, 2, 4, 8};
    static const uint8_t widths_of_version_1[] = {0, 1, 2, 4, 8}; /* wide groups skip the first */
    if (control == VERBATIM) {
        return take_bytes(stream, count);
    }
    if (control == ALL_ZEROS) {
        return memset(room, 0, PL_MESHOPT_PLANE);
    }
    const uint8_t *widths = stream->modes ? widths_of_version_1 + control : widths_of_version_0;
    stream->at =
        stream->kernels->unpack_plane(stream->at, stream->end, widths, groups_in(count), room);
    return stream->at ? room : NULL;
}

/* Writes whole groups, so perhaps more than `count` elements. */
static bool decode_block(attribute_stream *stream, size_t count, uint8_t *out) {
    size_t stride = stream->stride;
    const uint8_t *controls = take_bytes(stream, stream->modes ? stride / 4 : 0);
    if (!controls) {
        return false;
    }
    for (size_t channel = 0; channel < stride / 4; channel++) {
        uint8_t room[4][PL_MESHOPT_PLANE];
        const uint8_t *planes[4];
        unsigned control = stream->modes ? controls[channel] : 0;
        for (size_t i = 0; i < 4; i++) {
            planes[i] = take_plane(stream, control >> 2 * i & 3, count, room[i]);
            if (!planes[i]) {
                return false;
            }
        }
        stream->kernels->undo_deltas(planes, groups_in(count),
                                     stream->modes ? stream->modes[channel] : 0,
                                     stream->previous + 4 * channel, out + 4 * channel, stride);
    }
    memcpy(stream->previous, out + (count - 1) * stride, stride);
    return true;
}

bool pl_meshopt_decode_attributes(pl_cpu cpu, const pl_meshopt *meshopt, pl_span stored,
                                  void *out) {
    size_t stride = (size_t)meshopt->stride;
    attribute_stream stream = {.kernels = pl_meshopt_kernels_for(cpu), .stride = stride};
    if (!open_stream(&stream, stored)) {
        return false;
    }
    pl_meshopt_filter_fn *filter = stream.kernels->filters[meshopt->filter];
    size_t most =
        PL_MIN(BLOCK_BYTES / stride / PL_MESHOPT_GROUP * PL_MESHOPT_GROUP, PL_MESHOPT_PLANE);
    for (size_t done = 0; done < meshopt->count; done += most) {
        uint8_t spare[BLOCK_BYTES]; /* for the last block, unless its last group is full */
        size_t count = PL_MIN((size_t)meshopt->count - done, most);
        uint8_t *place = (uint8_t *)out + done * stride;
        uint8_t *block = count % PL_MESHOPT_GROUP == 0 ? place : spare;
        if (!decode_block(&stream, count, block)) {
            return false;
        }
        if (filter) {
            filter(block, groups_in(count) * PL_MESHOPT_GROUP * stride, stride);
        }
        if (block != place) {
            memcpy(place, block, count * stride);
        }
    }
    return stream.at == stream.end;
}

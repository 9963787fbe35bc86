/* The modes TRIANGLES and INDICES. Each index depends on those before it, so there are no vectors.
 * The extensions allow only version 1 of each, but meshoptimizer long wrote 0 unless told. */
#include "formats/gltf/meshopt/codecs.h"

#define QUEUE 16

/* Seven bits to a byte, lowest first. It reads five bytes at most. */
PL_SPECIALIZED uint32_t take_varint(const uint8_t **at) {
    uint32_t value = *(*at)++;
    if (value < 0x80) {
        return value;
    }
    value &= 0x7F;
    for (unsigned shift = 7; shift < 32; shift += 7) {
        uint32_t byte = *(*at)++;
        value |= (byte & 0x7F) << shift;
        if (byte < 0x80) {
            break;
        }
    }
    return value;
}

PL_SPECIALIZED uint8_t *put_index(uint8_t *out, size_t stride, uint32_t index) {
    memcpy(out, &index, stride);
    return out + stride;
}

/* ---- Triangles ----------------------------------------------------------------------------- */

/* The latest edges and vertices, in rings. */
typedef struct recent_corners {
    uint32_t edges[QUEUE][2], vertices[QUEUE];
} recent_corners;

/* Every function that takes one is inlined, so that it lives in registers. */
typedef struct triangle_stream {
    const uint8_t *at, *end; /* the extra data, which a table of 16 bytes follows */
    recent_corners *recent;
    size_t edge, vertex; /* where the newest of each is, in rings that fill downward */
    uint32_t next;       /* the first vertex that hasn't been used */
    uint32_t last;       /* the latest that was spelled out */
} triangle_stream;

PL_SPECIALIZED void push_edge(triangle_stream *stream, uint32_t start, uint32_t end) {
    stream->edge = (stream->edge - 1) % QUEUE;
    stream->recent->edges[stream->edge][0] = start;
    stream->recent->edges[stream->edge][1] = end;
}

/* No code reaches the oldest vertex, so it is overwritten either way, which saves a branch. */
PL_SPECIALIZED void push_vertex_if(triangle_stream *stream, uint32_t vertex, bool is_wanted) {
    stream->recent->vertices[(stream->vertex - 1) % QUEUE] = vertex;
    stream->vertex -= is_wanted;
}

/* The next new vertex for code 0, and otherwise a recent one. This too must be no branch. */
PL_SPECIALIZED uint32_t new_or_recent(triangle_stream *stream, size_t code, size_t age) {
    uint32_t recent = stream->recent->vertices[(stream->vertex + age) % QUEUE];
    uint32_t is_new = code == 0;
    uint32_t vertex = recent ^ ((recent ^ stream->next) & (0 - is_new));
    stream->next += is_new;
    return vertex;
}

PL_SPECIALIZED uint32_t take_vertex(triangle_stream *stream) {
    return stream->last += pl_unzigzag(take_varint(&stream->at));
}

/* A triangle on a recent edge. In version 0, codes 13 and 14 are recent vertices too. */
PL_SPECIALIZED bool take_neighbour(triangle_stream *stream, size_t code, size_t recent_codes,
                                   uint32_t corners[3]) {
    size_t edge = (stream->edge + code / 16) % QUEUE;
    size_t third = code % 16;
    corners[0] = stream->recent->edges[edge][0];
    corners[1] = stream->recent->edges[edge][1];
    if (PL_LIKELY(third < recent_codes)) {
        corners[2] = new_or_recent(stream, third, third);
        push_vertex_if(stream, corners[2], third == 0);
        return true;
    }
    if (stream->at > stream->end) {
        return false;
    }
    corners[2] = third == 15 ? take_vertex(stream) : (stream->last += 2 * (uint32_t)third - 27);
    push_vertex_if(stream, corners[2], true);
    return true;
}

/* A triangle that shares no recent edge. Two more codes, from the table or from the extra data,
 * give its second and third corners. */
PL_SPECIALIZED bool take_island(triangle_stream *stream, size_t code, uint32_t corners[3]) {
    if (stream->at > stream->end) {
        return false;
    }
    bool is_in_table = code < 0xFE;
    size_t both = is_in_table ? stream->end[code % 16] : *stream->at++;
    size_t second = both / 16;
    size_t third = both % 16;
    if (!is_in_table && both == 0) {
        stream->next = 0;
    }
    corners[0] = code == 0xFF ? take_vertex(stream) : stream->next++;
    corners[1] = second == 15 ? take_vertex(stream) : new_or_recent(stream, second, second - 1);
    corners[2] = third == 15 ? take_vertex(stream) : new_or_recent(stream, third, third - 1);
    push_vertex_if(stream, corners[0], true);
    push_vertex_if(stream, corners[1], (second + 1) % 16 < 2); /* 0 or 15 */
    push_vertex_if(stream, corners[2], (third + 1) % 16 < 2);
    push_edge(stream, corners[1], corners[0]);
    return true;
}

PL_SPECIALIZED bool decode_triangles(const uint8_t *bytes, size_t size, size_t count, size_t stride,
                                     uint8_t *out) {
    /* A damaged stream that reads what was never pushed gets an index that is out of range. */
    recent_corners recent;
    memset(&recent, 0xFF, sizeof recent);
    size_t recent_codes = bytes[0] == 0xE0 ? 15 : 13;
    const uint8_t *codes_end = bytes + 1 + count;
    triangle_stream stream = {.at = codes_end, .end = bytes + size - 16, .recent = &recent};
    for (const uint8_t *code = bytes + 1; code < codes_end; code++) {
        uint32_t corners[3];
        if (!(PL_LIKELY(*code < 0xF0) ? take_neighbour(&stream, *code, recent_codes, corners)
                                      : take_island(&stream, *code, corners))) {
            return false;
        }
        push_edge(&stream, corners[2], corners[1]);
        push_edge(&stream, corners[0], corners[2]);
        out = put_index(out, stride, corners[0]);
        out = put_index(out, stride, corners[1]);
        out = put_index(out, stride, corners[2]);
    }
    return stream.at == stream.end;
}

bool pl_meshopt_decode_triangles(const pl_meshopt *meshopt, pl_span stored, void *out) {
    const uint8_t *bytes = (const uint8_t *)stored.start;
    size_t count = (size_t)(meshopt->count / 3);
    if (stored.size < 1 + count + 16 || (bytes[0] != 0xE0 && bytes[0] != 0xE1)) {
        return false;
    }
    return meshopt->stride == 2 ? decode_triangles(bytes, stored.size, count, 2, out)
                                : decode_triangles(bytes, stored.size, count, 4, out);
}

/* ---- Sequences ----------------------------------------------------------------------------- */

/* Each delta's lowest bit says which of two running values it changes. */
PL_SPECIALIZED bool decode_sequence(const uint8_t *at, const uint8_t *end, size_t count,
                                    size_t stride, uint8_t *out) {
    uint32_t last[2] = {0, 0};
    for (const uint8_t *out_end = out + count * stride; out < out_end;) {
        if (at >= end) {
            return false;
        }
        uint32_t value = take_varint(&at);
        out = put_index(out, stride, last[value & 1] += pl_unzigzag(value >> 1));
    }
    return at == end;
}

bool pl_meshopt_decode_indices(const pl_meshopt *meshopt, pl_span stored, void *out) {
    const uint8_t *bytes = (const uint8_t *)stored.start;
    size_t count = (size_t)meshopt->count;
    if (stored.size < 1 + count + 4 || (bytes[0] != 0xD0 && bytes[0] != 0xD1)) {
        return false;
    }
    const uint8_t *end = bytes + stored.size - 4;
    return meshopt->stride == 2 ? decode_sequence(bytes + 1, end, count, 2, out)
                                : decode_sequence(bytes + 1, end, count, 4, out);
}

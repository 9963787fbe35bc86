/* A PLY header lists elements, such as "vertex". Each is a table of records with named properties,
 * and the tables follow in that order. */
#ifndef PL_FORMATS_PLY_HEADER_H
#define PL_FORMATS_PLY_HEADER_H

#include "base/array.h"
#include "base/diagnostics.h"
#include "text/stream.h"

#define PL_PLY_MOST_ITEMS INT32_MAX

typedef enum pl_ply_type {
    PL_PLY_NO_TYPE,
    PL_PLY_INT8,
    PL_PLY_UINT8,
    PL_PLY_INT16,
    PL_PLY_UINT16,
    PL_PLY_INT32,
    PL_PLY_UINT32,
    PL_PLY_INT64,
    PL_PLY_UINT64,
    PL_PLY_FLOAT32,
    PL_PLY_FLOAT64,
    PL_PLY_FLOAT16
} pl_ply_type;

/* What a property means. The last two are lists. */
typedef enum pl_ply_role {
    PL_PLY_UNUSED,
    PL_PLY_X,
    PL_PLY_Y,
    PL_PLY_Z,
    PL_PLY_NX,
    PL_PLY_NY,
    PL_PLY_NZ,
    PL_PLY_U,
    PL_PLY_V,
    PL_PLY_RED,
    PL_PLY_GREEN,
    PL_PLY_BLUE,
    PL_PLY_ALPHA,
    PL_PLY_HARMONIC_RED, /* a Gaussian splat's colour; these three become the ones above */
    PL_PLY_HARMONIC_GREEN,
    PL_PLY_HARMONIC_BLUE,
    PL_PLY_PACKED_RGB, /* the Point Cloud Library's 0xAARRGGBB, as an integer or a float's bits */
    PL_PLY_PACKED_RGBA,
    PL_PLY_TEXTURE,
    PL_PLY_FROM,
    PL_PLY_TO,
    PL_PLY_CORNERS,
    PL_PLY_CORNER_UVS,
    PL_PLY_ROLE_COUNT
} pl_ply_role;

typedef enum pl_ply_kind {
    PL_PLY_UNKNOWN,
    PL_PLY_VERTICES,
    PL_PLY_FACES,
    PL_PLY_STRIPS,
    PL_PLY_EDGES
} pl_ply_kind;

typedef struct pl_ply_property {
    pl_ply_type type;
    pl_ply_type length_type; /* if it is a list */
    pl_ply_role role;
} pl_ply_property;

typedef struct pl_ply_element {
    const char *name;
    pl_ply_kind kind;
    uint32_t count;
    uint64_t header_line;
    PL_ARRAY(pl_ply_property) properties;
    PL_ARRAY(const char *) property_names;
    pl_ply_type types[PL_PLY_ROLE_COUNT]; /* of the property that has each role, if any does */
    size_t least_size;                    /* of a binary record, with empty lists */
    bool has_lists;
    bool has_harmonics;
    pl_ply_role packed; /* the role that its colours are unpacked from, if any */
} pl_ply_element;

typedef struct pl_ply_texture {
    const char *name;
    uint64_t line;
} pl_ply_texture;

typedef struct pl_ply_header {
    bool is_binary, is_big_endian;
    PL_ARRAY(pl_ply_element) elements;
    PL_ARRAY(pl_ply_texture) textures;
    const pl_ply_element *vertices;
} pl_ply_header;

static inline size_t pl_ply_size_of(pl_ply_type type) {
    static const uint8_t sizes[] = {0, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 2};
    return sizes[type];
}

/* Leaves the stream at the first record. There are then vertices with positions, and no element has
 * more records than the file could hold. */
bool pl_ply_read_header(pl_stream *stream, pl_ply_header *header);

#endif

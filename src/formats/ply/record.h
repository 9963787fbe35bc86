/* Reads any PLY record, one at a time. Large binary files mostly take quicker ways. */
#ifndef PL_FORMATS_PLY_RECORD_H
#define PL_FORMATS_PLY_RECORD_H

#include "base/math/half.h"
#include "formats/ply/header.h"

typedef PL_ARRAY(double) pl_ply_list;

typedef struct pl_ply_record {
    pl_stream *stream;
    const pl_ply_header *header;
    bool wants_doubles; /* else text gives floats, correctly rounded */
    const pl_ply_element *element;
    uint32_t index;
    pl_place place;
    double values[PL_PLY_CORNERS]; /* by role; NaN for a word that is no number */
    pl_ply_list corners, corner_uvs;
    double *by_property; /* if it is set, the values also go here */
} pl_ply_record;

/* Where the stream is, as a line or an offset. */
pl_place pl_ply_place(const pl_ply_record *record);

/* Reads the record at which the stream is. */
bool pl_ply_read_record(pl_ply_record *record, const pl_ply_element *element, uint32_t index);

/* Which byte of a packed colour, from the lowest, is red, green, blue or alpha. */
static inline unsigned pl_ply_packed_byte(pl_ply_role role) {
    return role == PL_PLY_ALPHA ? 3 : PL_PLY_BLUE - role;
}

/* Eight bytes must be readable. */
PL_SPECIALIZED double pl_ply_decode(const char *bytes, pl_ply_type type, bool is_big_endian) {
    uint64_t bits = pl_load_u64(bytes);
    if (is_big_endian) {
        bits = (bits & 0x00FF00FF00FF00FFU) << 8 | (bits >> 8 & 0x00FF00FF00FF00FFU);
        bits = (bits & 0x0000FFFF0000FFFFU) << 16 | (bits >> 16 & 0x0000FFFF0000FFFFU);
        bits = (bits << 32 | bits >> 32) >> (64 - 8 * pl_ply_size_of(type)) % 64;
    }
    float single;
    double wide;
    switch (type) {
    case PL_PLY_INT8: return (int8_t)bits;
    case PL_PLY_UINT8: return (uint8_t)bits;
    case PL_PLY_INT16: return (int16_t)bits;
    case PL_PLY_UINT16: return (uint16_t)bits;
    case PL_PLY_INT32: return (int32_t)bits;
    case PL_PLY_UINT32: return (uint32_t)bits;
    case PL_PLY_INT64: return (double)(int64_t)bits;
    case PL_PLY_UINT64: return (double)bits;
    case PL_PLY_FLOAT16: return pl_float_from_half((uint16_t)bits);
    case PL_PLY_FLOAT32: memcpy(&single, &bits, sizeof single); return single;
    default: memcpy(&wide, &bits, sizeof wide); return wide;
    }
}

#endif

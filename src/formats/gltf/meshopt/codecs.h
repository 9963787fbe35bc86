/* The decoder of each mode, and the kernels that the one for attributes is made of.
 *
 * Attributes come in blocks of up to 256 elements. A block has a plane for each byte of an element,
 * which holds that byte's deltas in groups of 16. Four planes make a channel. */
#ifndef PL_FORMATS_GLTF_MESHOPT_CODECS_H
#define PL_FORMATS_GLTF_MESHOPT_CODECS_H

#include "formats/gltf/meshopt/meshopt.h"

#define PL_MESHOPT_WIDEST 256 /* bytes in an element */
#define PL_MESHOPT_PLANE 256
#define PL_MESHOPT_GROUP 16

/* The low four bits of a channel's mode. For the last, the high four are a rotation. */
enum {
    PL_MESHOPT_BYTE_DELTAS,
    PL_MESHOPT_SHORT_DELTAS,
    PL_MESHOPT_XOR_DELTAS
};

/* Adding this to a float below 2^22 rounds it to a whole number, which the sum's low bits then hold
 * in two's complement: -2.3 gives the bits 0x4B3FFFFE. */
#define PL_MESHOPT_ROUNDER 0x1.8p23F

#define PL_MESHOPT_QUATERNION_SCALE (INT16_MAX * 0.70710678F) /* divided by the root of 2 */

/* Works in place, on whole elements. Any bytes are allowed, and never make a NaN. */
typedef void pl_meshopt_filter_fn(uint8_t *elements, size_t size, size_t stride);

typedef struct pl_meshopt_kernels {
    /* `widths` gives the bits in a delta for each of the four codes that a group may have. Returns
     * where the plane ends, or NULL if that is past `end`. 24 bytes there must be readable. */
    const uint8_t *(*unpack_plane)(const uint8_t *at, const uint8_t *end, const uint8_t widths[4],
                                   size_t groups, uint8_t *deltas);

    /* Writes a channel's four bytes for each element. `previous` has those before the first. */
    void (*undo_deltas)(const uint8_t *const planes[4], size_t groups, unsigned mode,
                        const uint8_t *previous, uint8_t *out, size_t stride);

    /* By pl_meshopt_filter. `size` must be that of whole groups. */
    pl_meshopt_filter_fn *const *filters;
} pl_meshopt_kernels;

extern pl_meshopt_filter_fn *const pl_meshopt_scalar_filters[PL_MESHOPT_UNKNOWN_FILTER];
extern pl_meshopt_filter_fn *const pl_meshopt_vector_filters[PL_MESHOPT_UNKNOWN_FILTER];

const pl_meshopt_kernels *pl_meshopt_kernels_for(pl_cpu cpu);
extern const pl_meshopt_kernels pl_meshopt_scalar_kernels, pl_meshopt_vector_kernels;

/* As pl_decode_meshopt. */
bool pl_meshopt_decode_attributes(pl_cpu cpu, const pl_meshopt *meshopt, pl_span stored, void *out);
bool pl_meshopt_decode_triangles(const pl_meshopt *meshopt, pl_span stored, void *out);
bool pl_meshopt_decode_indices(const pl_meshopt *meshopt, pl_span stored, void *out);

/* 0, 1, 2, 3, 4 stand for 0, -1, 1, -2, 2. */
static inline uint32_t pl_unzigzag(uint32_t value) {
    return value >> 1 ^ (0 - (value & 1));
}

#endif

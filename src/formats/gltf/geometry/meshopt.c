/* Checks a compressed view's settings, and decodes and filters its bytes. */
#include "formats/gltf/geometry/meshopt.h"

#ifdef PL_HAS_MESHOPTIMIZER
#include <meshoptimizer.h>
#endif

/* At best, sixteen bytes take the two bits that say that they are unchanged. */
#define BEST_RATIO 64
#define WIDEST_VERTEX 256

static bool suits_filter(const pl_meshopt *meshopt) {
    bool has_attributes = meshopt->mode == PL_MESHOPT_ATTRIBUTES;
    switch (meshopt->filter) {
    case PL_MESHOPT_UNFILTERED: return true;
    case PL_MESHOPT_OCTAHEDRAL: return has_attributes && meshopt->stride <= 8;
    case PL_MESHOPT_QUATERNION: return has_attributes && meshopt->stride == 8;
    case PL_MESHOPT_EXPONENTIAL: return has_attributes;
    default: return false;
    }
}

/* meshoptimizer asserts these rules, so they must hold before it is called. */
const char *pl_meshopt_fault(const pl_meshopt *meshopt, uint64_t stored_size) {
    uint64_t stride = meshopt->stride;
    if (meshopt->mode == PL_MESHOPT_UNKNOWN_MODE) {
        return "its mode is missing or unknown";
    }
    if (meshopt->mode == PL_MESHOPT_ATTRIBUTES
            ? stride == 0 || stride % 4 != 0 || stride > WIDEST_VERTEX
            : stride != 2 && stride != 4) {
        return "its byteStride doesn't suit its mode";
    }
    if (!suits_filter(meshopt)) {
        return "its filter is unknown, or doesn't suit its mode and byteStride";
    }
    if (meshopt->mode == PL_MESHOPT_TRIANGLES && meshopt->count % 3 != 0) {
        return "its count is not that of whole triangles";
    }
    return meshopt->count > stored_size * BEST_RATIO / stride
               ? "its count is more than its compressed bytes could hold"
               : NULL;
}

#ifdef PL_HAS_MESHOPTIMIZER
bool pl_decode_meshopt(const pl_meshopt *meshopt, pl_span stored, void *out) {
    size_t count = (size_t)meshopt->count;
    size_t stride = (size_t)meshopt->stride;
    int (*decode)(void *, size_t, size_t, const unsigned char *, size_t) =
        meshopt->mode == PL_MESHOPT_ATTRIBUTES  ? meshopt_decodeVertexBuffer
        : meshopt->mode == PL_MESHOPT_TRIANGLES ? meshopt_decodeIndexBuffer
                                                : meshopt_decodeIndexSequence;
    if (decode(out, count, stride, (const unsigned char *)stored.start, stored.size) != 0) {
        return false;
    }
    switch (meshopt->filter) {
    case PL_MESHOPT_OCTAHEDRAL: meshopt_decodeFilterOct(out, count, stride); break;
    case PL_MESHOPT_QUATERNION: meshopt_decodeFilterQuat(out, count, stride); break;
    case PL_MESHOPT_EXPONENTIAL: meshopt_decodeFilterExp(out, count, stride); break;
    default: break;
    }
    return true;
}
#else
bool pl_decode_meshopt(const pl_meshopt *meshopt, pl_span stored, void *out) {
    (void)meshopt, (void)stored, (void)out;
    return false;
}
#endif

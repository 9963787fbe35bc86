/* Checks a compressed view's settings, and hands it to its mode's decoder. */
#include "formats/gltf/meshopt/codecs.h"

/* At best, a whole plane takes the two bits that say that nothing in it changes. */
#define BEST_RATIO (UINT64_C(4) * PL_MESHOPT_PLANE)

static bool suits_filter(const pl_meshopt *meshopt) {
    bool has_attributes = meshopt->mode == PL_MESHOPT_ATTRIBUTES;
    switch (meshopt->filter) {
    case PL_MESHOPT_UNFILTERED: return true;
    case PL_MESHOPT_OCTAHEDRAL:
    case PL_MESHOPT_COLOR: return has_attributes && meshopt->stride <= 8;
    case PL_MESHOPT_QUATERNION: return has_attributes && meshopt->stride == 8;
    case PL_MESHOPT_EXPONENTIAL: return has_attributes;
    default: return false;
    }
}

const char *pl_meshopt_fault(const pl_meshopt *meshopt, uint64_t stored_size) {
    uint64_t stride = meshopt->stride;
    if (meshopt->mode == PL_MESHOPT_UNKNOWN_MODE) {
        return "its mode is missing or unknown";
    }
    bool has_attributes = meshopt->mode == PL_MESHOPT_ATTRIBUTES;
    if (has_attributes ? stride == 0 || stride % 4 != 0 || stride > PL_MESHOPT_WIDEST
                       : stride != 2 && stride != 4) {
        return "its byteStride doesn't suit its mode";
    }
    if (!suits_filter(meshopt)) {
        return "its filter is unknown, or doesn't suit its mode and byteStride";
    }
    if (meshopt->mode == PL_MESHOPT_TRIANGLES && meshopt->count % 3 != 0) {
        return "its count is not that of whole triangles";
    }
    /* A triangle takes a byte at least. */
    return meshopt->count > (has_attributes ? stored_size * BEST_RATIO / stride : stored_size * 3)
               ? "its count is more than its compressed bytes could hold"
               : NULL;
}

bool pl_decode_meshopt(pl_cpu cpu, const pl_meshopt *meshopt, pl_span stored, void *out) {
    switch (meshopt->mode) {
    case PL_MESHOPT_ATTRIBUTES: return pl_meshopt_decode_attributes(cpu, meshopt, stored, out);
    case PL_MESHOPT_TRIANGLES: return pl_meshopt_decode_triangles(meshopt, stored, out);
    default: return pl_meshopt_decode_indices(meshopt, stored, out);
    }
}

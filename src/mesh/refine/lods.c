/* Simplifies each level of detail from the one before. */
#include "mesh/refine/lods.h"

#include <float.h>

bool pl_make_lods(pl_load *load, pl_geometry *geometry, pl_borders borders) {
    uint32_t most = PL_MIN(load->options.lod_count, PL_MOST_LODS);
    if (geometry->topology != PLINTH_TRIANGLES || most == 0 || geometry->lod_count > 0) {
        return true;
    }
    geometry->lods = pl_allocate(load, most, sizeof(pl_lod));
    if (!geometry->lods) {
        return false;
    }
    pl_lod last = {geometry->indices, geometry->index_count, 0};
    while (geometry->lod_count < most) {
        pl_lod next;
        if (!pl_coarsen(load, geometry, last, last.index_count / 2, borders, &next)) {
            return false;
        }
        if (!pl_saves_enough(next.index_count, last.index_count)) {
            pl_release(load, next.indices);
            break;
        }
        /* Each level is made from the last, so their errors add up. */
        next.error = next.error + last.error < FLT_MAX ? next.error + last.error : FLT_MAX;
        geometry->lods[geometry->lod_count++] = last = next;
    }
    return true;
}

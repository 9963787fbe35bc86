/* Fits a file's levels of detail to the vertices that the mesh steps have made. */
#include "mesh/refine/stored_lods.h"

#include "base/diagnostics.h"
#include "mesh/refine/deviation.h"
#include "mesh/refine/seams.h"

bool pl_take_stored_lods(pl_load *load, const plinth_part *welded, pl_geometry *geometry) {
    if (welded->lod_count == 0) {
        geometry->lods = geometry->source->lods;
        geometry->lod_count = geometry->source->lod_count;
        pl_renumber_lods(geometry, geometry->indices); /* from corners to their vertices */
        return true;
    }
    geometry->lods = pl_scratch_record(load, welded->lod_count, sizeof(pl_lod));
    for (size_t i = 0; geometry->lods && i < welded->lod_count; i++) {
        const plinth_lod *lod = welded->lods[i];
        geometry->lods[geometry->lod_count++] = (pl_lod){
            (uint32_t *)welded->buffers->indices + lod->first_index, lod->index_count, lod->error};
    }
    return geometry->lods != NULL;
}

/* Among the vertices that differ only in the channels `made`. */
static bool pick_best_copies(pl_load *load, const pl_geometry *geometry, uint32_t made,
                             pl_lod lod) {
    pl_joined joined;
    if (!pl_close_seams(load, geometry, lod, ~made, &joined)) {
        return false;
    }
    memcpy(lod.indices, joined.indices, lod.index_count * sizeof *lod.indices);
    pl_open_seams(geometry, &joined, lod);
    pl_release_joined(load, &joined);
    return true;
}

bool pl_settle_stored_lods(pl_load *load, pl_geometry *geometry) {
    uint32_t made = geometry->made_channels & geometry->channels;
    float before = 0;
    for (uint32_t i = 0; i < geometry->lod_count; i++) {
        pl_lod *lod = &geometry->lods[i];
        if (made && !pick_best_copies(load, geometry, made, *lod)) {
            return false;
        }
        if (lod->error < 0) {
            lod->error = fmaxf(pl_measure_deviation(geometry, *lod), before);
        }
        before = lod->error;
    }
    return true;
}

bool pl_review_stored_lods(pl_load *load, const pl_geometries *geometries) {
    uint64_t count = 0;
    for (size_t i = 0; load->options.lod_count == 0 && i < geometries->count; i++) {
        count += geometries->items[i]->lost_lods;
    }
    return count == 0 ||
           pl_warn_times(load, "dropped-lod", pl_whole_model(load), count,
                         "a part's levels of detail are left out, as they no longer fit once it is "
                         "simplified, split, welded or merged; lod_count (--lods) makes new ones");
}

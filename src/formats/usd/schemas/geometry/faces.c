/* Faces stay in the file's order. Where one is left out, the later corners close the gap. */
#include "formats/usd/schemas/geometry/faces.h"

#define LEFT_OUT PL_NONE

/* Returns false if the load failed. An index that names no face is passed over. */
static bool mark_faces(pl_usd *usd, const pl_usd_attribute *stated, uint32_t part,
                       pl_usd_array *parts) {
    pl_usd_array faces = pl_usd_array_of(usd, stated, PL_USD_INT32S, 1);
    uint64_t bad_count = 0;
    for (size_t i = 0; i < faces.count; i++) {
        uint32_t face = (uint32_t)faces.int32s[i];
        bad_count += face >= parts->count;
        if (face < parts->count) {
            parts->int32s[face] = (int32_t)part;
        }
    }
    pl_release(usd->load, faces.block);
    return bad_count == 0
               ? !pl_failed(usd->load)
               : pl_warn_times(usd->load, "bad-index", pl_usd_place(stated->spec), bad_count,
                               "an index of a subset or a hole names no face, so it is ignored");
}

/* Of the subsets that have a face, the first gets it. It stays empty if all faces have one part. */
static bool assign_parts(pl_usd *usd, const pl_usd_gprim *gprim, uint32_t face_count,
                         pl_usd_array *parts) {
    if (gprim->subsets.count == 1 && !gprim->holes.spec) {
        return true;
    }
    *parts = (pl_usd_array){.block = pl_allocate(usd->load, face_count, sizeof(int32_t)),
                            .count = face_count};
    for (size_t i = 0; parts->block && i < face_count; i++) {
        parts->int32s[i] = (int32_t)PL_LAST(&gprim->subsets).part;
    }
    for (size_t i = gprim->subsets.count - 1; parts->block && i-- > 0;) {
        if (!mark_faces(usd, &gprim->subsets.items[i].faces, gprim->subsets.items[i].part, parts)) {
            return false;
        }
    }
    return parts->block && mark_faces(usd, &gprim->holes, LEFT_OUT, parts);
}

static void move_corners(pl_source *source, uint32_t from, uint32_t count) {
    for (pl_channel_id id = 0; from != source->corner_count && id < PL_JOINTS; id++) {
        uint32_t *indices = source->channels[id].indices;
        if (indices) {
            memmove(indices + source->corner_count, indices + from, count * sizeof *indices);
        }
    }
}

/* A material that doesn't ask for the vertices' colours must not be tinted by them. */
static bool drop_unwanted_colors(pl_load *load, const pl_usd_gprim *gprim, pl_source *source) {
    pl_channel *colors = &source->channels[PL_COLORS];
    for (size_t i = 0; colors->values && i < source->runs.count; i++) {
        const pl_run *run = &source->runs.items[i];
        if (!gprim->subsets.items[run->part].has_colors) {
            if (!pl_give_own_indices(load, source, PL_COLORS)) {
                return false;
            }
            memset(colors->indices + run->first_corner, 0xFF,
                   (size_t)run->face_count * run->face_size * sizeof(uint32_t));
            colors->has_gaps = true;
        }
    }
    return true;
}

bool pl_usd_add_faces(pl_usd *usd, const pl_usd_gprim *gprim, const pl_usd_outline *outline,
                      pl_source *source) {
    const int32_t *sizes = outline->sizes.int32s;
    uint32_t face_count = outline->indices.count > 0 ? outline->sizes.count : 0;
    uint32_t least_size = outline->topology == PLINTH_TRIANGLES ? 3
                          : outline->topology == PLINTH_LINES   ? 2
                                                                : 1;
    pl_usd_array parts = {0};
    if (face_count > 0 && !assign_parts(usd, gprim, face_count, &parts)) {
        return false;
    }
    for (uint32_t face = 0, corner = 0, end; face < face_count; face = end) {
        end = outline->common_size > 0 && !parts.block ? face_count : face + 1;
        while (end < face_count && sizes[end] == sizes[face] &&
               (!parts.block || parts.int32s[end] == parts.int32s[face])) {
            end++;
        }
        pl_run run = {.face_count = end - face,
                      .face_size = (uint32_t)sizes[face],
                      .part = parts.block ? (uint32_t)parts.int32s[face] : 0,
                      .smoothing_group = gprim->is_subdivided};
        if (run.part != LEFT_OUT && run.face_size >= least_size) {
            move_corners(source, corner, run.face_count * run.face_size);
            if (!pl_add_run(usd->load, source, run)) {
                return false;
            }
        }
        corner += run.face_count * run.face_size;
    }
    pl_release(usd->load, parts.block);
    return drop_unwanted_colors(usd->load, gprim, source);
}

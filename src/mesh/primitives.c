/* Welds corners in batches, and turns each batch's faces into indices. */
#include "mesh/primitives.h"

#include "base/ranges.h"

/* Corners are welded and cut up in batches that stay in the nearest cache. */
#define CORNERS_PER_BATCH 2048
#define BATCHES_PER_CANCEL_CHECK 64
#define CORNERS_PER_REPORT 16384

static uint64_t indices_per_face(plinth_topology topology, uint32_t face_size) {
    return topology == PLINTH_TRIANGLES ? 3 * (uint64_t)(face_size - 2)
           : topology == PLINTH_LINES   ? 2 * (uint64_t)(face_size - 1)
                                        : face_size;
}

uint64_t pl_count_indices(const pl_slice *slice) {
    uint64_t count = 0;
    for (const pl_run *run = slice->runs; run < slice->runs + slice->run_count; run++) {
        count += run->face_count * indices_per_face(slice->part->result->topology, run->face_size);
    }
    return count;
}

static void write_segments(const pl_polygons *polylines, uint32_t *out) {
    const uint32_t *vertices = polylines->vertex_indices;
    for (uint32_t line = 0; line < polylines->face_count;
         line++, vertices += polylines->face_size) {
        for (uint32_t i = 1; i < polylines->face_size; i++) {
            *out++ = vertices[i - 1];
            *out++ = vertices[i];
        }
    }
}

static bool write_batch(pl_load *load, const pl_slice *slice, pl_welder *welder,
                        pl_primitive_scratch *scratch, const pl_run *batch, uint32_t *out) {
    plinth_topology topology = slice->part->result->topology;
    const pl_channel *positions = &slice->source->channels[PL_POSITIONS];
    const uint32_t *corners = positions->indices + batch->first_corner;
    uint32_t count = batch->face_count * batch->face_size;
    if (welder && (!PL_RESERVE(load, &scratch->vertices, count) ||
                   !pl_weld(load, welder, batch->first_corner, count, scratch->vertices.items))) {
        return false;
    }
    pl_polygons faces = {positions->values, corners, welder ? scratch->vertices.items : corners,
                         batch->face_count, batch->face_size};
    if (indices_per_face(topology, batch->face_size) == batch->face_size) {
        memcpy(out, faces.vertex_indices, count * sizeof *out);
        return true;
    }
    if (topology == PLINTH_LINES) {
        write_segments(&faces, out);
        return true;
    }
    return pl_triangulate(load, &scratch->triangulator, &faces, out);
}

/* Reporting each batch as spent would be slow where faces of different sizes alternate. */
typedef struct used_corners {
    pl_range unreported;
    uint32_t count;
} used_corners;

/* Where most corners become vertices, the peak comes as those are packed. All corners are gone by
 * then, so it would be wasted time to give them back early. */
static void spend_corners(const pl_slice *slice, const pl_welder *welder, used_corners *used) {
    pl_range range = used->unreported;
    bool pays = range.count > 0 && (!welder || welder->vertex_count <= used->count / 2);
    for (uint32_t left = slice->spent_channels; left && pays; left &= left - 1) {
        pl_note_spent(slice->source->channels[pl_lowest_bit(left)].indices,
                      (size_t)range.first * sizeof(uint32_t),
                      ((size_t)range.first + range.count) * sizeof(uint32_t), PL_LEAST_STRIP_SIZE);
    }
    used->unreported.count = 0;
}

static void note_used(const pl_slice *slice, const pl_welder *welder, used_corners *used,
                      const pl_run *batch) {
    pl_range *range = &used->unreported;
    used->count += batch->face_count * batch->face_size;
    if (batch->first_corner != range->first + range->count || range->count >= CORNERS_PER_REPORT) {
        spend_corners(slice, welder, used);
        range->first = batch->first_corner;
    }
    range->count += batch->face_count * batch->face_size;
}

bool pl_write_primitives(pl_load *load, const pl_slice *slice, pl_welder *welder,
                         pl_primitive_scratch *scratch) {
    uint32_t *out = slice->indices;
    size_t batches = 0;
    used_corners used = {0};
    for (uint32_t i = 0; i < slice->run_count; i++) {
        for (pl_run rest = slice->runs[i]; rest.face_count > 0;) {
            pl_run batch = pl_take_faces(&rest, CORNERS_PER_BATCH);
            if (!write_batch(load, slice, welder, scratch, &batch, out) ||
                (++batches % BATCHES_PER_CANCEL_CHECK == 0 && !pl_progress(load, 0, 1))) {
                return false;
            }
            out +=
                batch.face_count * indices_per_face(slice->part->result->topology, batch.face_size);
            note_used(slice, welder, &used, &batch);
        }
    }
    spend_corners(slice, welder, &used);
    return true;
}

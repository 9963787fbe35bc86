/* Positions, and the polygons over them. A polygon's last index has all its bits flipped. */
#include "formats/fbx/scene/geometry/geometry.h"

#include <float.h>
#include <math.h>

#define TOPOLOGY_COUNT 3

typedef struct polygon_reader {
    pl_fbx_geometry *geometry;
    pl_load *load;
    const int32_t *slots; /* for each polygon; the last also serves any that follow */
    size_t listed_slots;
    uint32_t *face_sets; /* for each slot and topology, its number plus one, or 0 */
} polygon_reader;

static bool is_finite(float value) {
    return fabsf(value) <= FLT_MAX;
}

/* A position that is no number matters only if a polygon uses it. */
static bool clear_bad_positions(pl_fbx_geometry *geometry) {
    const pl_channel *positions = &geometry->source.channels[PL_POSITIONS];
    uint32_t bad = 0;
    for (size_t i = 0; i < geometry->positions.count; i++) {
        bad |= !is_finite(positions->values[i]);
    }
    for (size_t corner = 0; bad && corner < geometry->source.corner_count; corner++) {
        const float *xyz = positions->values + 3 * (size_t)positions->indices[corner];
        if (!is_finite(xyz[0]) || !is_finite(xyz[1]) || !is_finite(xyz[2])) {
            return pl_fail(geometry->document->load, PLINTH_ERROR_DATA,
                           pl_fbx_place(geometry->document, geometry->positions.record),
                           "vertex %u of '%.*s' is no number, or too large for a float",
                           positions->indices[corner], PL_SPAN_ARGS(geometry->object->name));
        }
    }
    for (size_t i = 0; bad && i < geometry->positions.count; i++) {
        positions->values[i] = is_finite(positions->values[i]) ? positions->values[i] : 0;
    }
    return true;
}

static uint32_t slot_of(const polygon_reader *self, size_t polygon) {
    if (self->listed_slots == 0) {
        return 0;
    }
    int32_t slot = self->slots[PL_MIN(polygon, self->listed_slots - 1)];
    if ((uint32_t)slot < self->geometry->slot_count) {
        return (uint32_t)slot;
    }
    self->geometry->materials.bad_indices += slot != -1;
    return 0;
}

static bool add_faces(const polygon_reader *self, pl_run run, uint32_t slot) {
    pl_fbx_geometry *geometry = self->geometry;
    plinth_topology topology = run.face_size == 1                        ? PLINTH_POINTS
                               : run.face_size == 2 || geometry->is_line ? PLINTH_LINES
                                                                         : PLINTH_TRIANGLES;
    uint32_t *number = &self->face_sets[(size_t)slot * TOPOLOGY_COUNT + topology];
    if (*number == 0) {
        if (!PL_APPEND(self->load, &geometry->face_sets, (pl_fbx_face_set){slot, topology})) {
            return false;
        }
        *number = (uint32_t)geometry->face_sets.count;
    }
    run.part = *number - 1;
    return pl_add_run(self->load, &geometry->source, run);
}

static bool find_runs(const polygon_reader *self, const int32_t *corners, size_t count) {
    pl_run run = {0};
    uint32_t run_slot = 0;
    for (size_t first = 0, polygon = 0; first < count; polygon++) {
        uint32_t size = 1;
        while (corners[first + size - 1] >= 0) {
            size++;
        }
        uint32_t slot = slot_of(self, polygon);
        if (size != run.face_size || slot != run_slot) {
            if (run.face_count > 0 && !add_faces(self, run, run_slot)) {
                return false;
            }
            run = (pl_run){.face_size = size};
            run_slot = slot;
        }
        run.face_count++;
        first += size;
    }
    return add_faces(self, run, run_slot);
}

static bool decode_corners(pl_fbx_geometry *geometry, int32_t *corners, size_t count) {
    int32_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        corners[i] = corners[i] < 0 ? ~corners[i] : corners[i];
        highest = PL_MAX(highest, corners[i]);
    }
    pl_channel *positions = &geometry->source.channels[PL_POSITIONS];
    positions->indices = (uint32_t *)corners;
    return (uint32_t)highest < positions->count ||
           pl_fail(geometry->document->load, PLINTH_ERROR_DATA,
                   pl_fbx_place(geometry->document, geometry->corners.record),
                   "'%.*s' uses vertex %d, but has only %u vertices, counted from 0",
                   PL_SPAN_ARGS(geometry->object->name), highest, positions->count);
}

/* Vertices with no polygons are a cloud of points. */
static int32_t *list_points(pl_load *load, size_t count) {
    int32_t *corners = pl_allocate(load, count, sizeof *corners);
    for (size_t i = 0; corners && i < count; i++) {
        corners[i] = ~(int32_t)i;
    }
    return corners;
}

static bool read_faces(polygon_reader *self) {
    pl_fbx_geometry *geometry = self->geometry;
    bool is_cloud = geometry->corners.count == 0;
    size_t count = is_cloud ? geometry->positions.count / 3 : geometry->corners.count;
    int32_t *corners =
        is_cloud ? list_points(self->load, count) : pl_fbx_fetch(geometry, &geometry->corners);
    if (!corners) {
        return false;
    }
    if (corners[count - 1] >= 0) {
        corners[count - 1] = ~corners[count - 1];
        geometry->lacks_last_end = !geometry->is_line;
    }
    return find_runs(self, corners, count) && decode_corners(geometry, corners, count);
}

static bool read_positions(pl_fbx_geometry *geometry) {
    pl_load *load = geometry->document->load;
    size_t count = geometry->positions.count;
    pl_place place = pl_fbx_place(geometry->document, geometry->object->record);
    if (count > INT32_MAX || geometry->corners.count > INT32_MAX) {
        return pl_fail(load, PLINTH_ERROR_LIMIT, place,
                       "'%.*s' has more than %d coordinates or corners; split it",
                       PL_SPAN_ARGS(geometry->object->name), INT32_MAX);
    }
    if (count == 0 || count % 3 != 0) {
        return pl_fail(load, PLINTH_ERROR_DATA, place,
                       "'%.*s' has %zu coordinates, and needs three for each vertex",
                       PL_SPAN_ARGS(geometry->object->name), count);
    }
    pl_channel *positions = &geometry->source.channels[PL_POSITIONS];
    positions->values = pl_fbx_fetch(geometry, &geometry->positions);
    positions->count = (uint32_t)(count / 3);
    return positions->values != NULL;
}

bool pl_fbx_read_polygons(pl_fbx_geometry *geometry) {
    polygon_reader self = {.geometry = geometry, .load = geometry->document->load};
    pl_fbx_layer *materials = &geometry->materials;
    if (materials->values.count > 0) {
        self.slots = pl_fbx_fetch(geometry, &materials->values);
        self.listed_slots = materials->mapping == PL_FBX_ALL_SAME ? 1 : materials->values.count;
    }
    self.face_sets = pl_allocate_zeroed(self.load, PL_MAX(geometry->slot_count, 1),
                                        TOPOLOGY_COUNT * sizeof *self.face_sets);
    if (pl_failed(self.load) || !read_positions(geometry) || !read_faces(&self)) {
        return false;
    }
    pl_release(self.load, self.face_sets);
    pl_release(self.load, materials->values.items);
    return clear_bad_positions(geometry);
}

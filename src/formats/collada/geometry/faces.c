/* Turns each kind of primitive into runs of faces. Most corners stay where the file's numbers were
 * converted. Those of strips, fans and polygons with holes are copied in their new order. */
#include "formats/collada/geometry/reading.h"

#include "base/limits.h"
#include "mesh/holes.h"

#define MOST_CORNERS ((uint32_t)1 << 30)

/* The corners in a <p> or an <h>. */
typedef struct corners {
    const int32_t *numbers;
    size_t count;
} corners;

/* Primitives with the same symbol and uv sets share a part. PL_NONE if the load failed. */
static uint32_t face_set_of(pl_dae_reading *self, pl_dae_primitive *primitive,
                            plinth_topology topology) {
    if (primitive->face_sets[topology] > 0) {
        return primitive->face_sets[topology] - 1;
    }
    pl_dae_face_set set = {pl_dae_attribute(primitive->element, "material"), topology,
                           primitive->uv_sets};
    pl_span uv_sets = {(const char *)&set.uv_sets, sizeof set.uv_sets};
    uint32_t first = (uint32_t)self->face_sets.count;
    uint32_t *number = self->primitives.count == 1
                           ? &first
                           : pl_table_place(self->load, &self->face_set_numbers,
                                            pl_hash_span(0, uv_sets) << 2 | topology, set.symbol);
    if (!number ||
        (*number >= self->face_sets.count && !PL_APPEND(self->load, &self->face_sets, set))) {
        return PL_NONE;
    }
    *number = PL_MIN(*number, first);
    primitive->face_sets[topology] = *number + 1;
    return *number;
}

/* Whether corners at this address can join the latest range. */
static bool continues(const pl_dae_reading *self, const pl_dae_primitive *primitive,
                      const int32_t *numbers) {
    const pl_dae_corner_range *ranges = self->corner_ranges.items;
    size_t last = self->corner_ranges.count - 1;
    return self->corner_ranges.count > 0 && ranges[last].primitive == primitive &&
           ranges[last].count < PL_DAE_RANGE_SIZE &&
           ranges[last].numbers + ranges[last].count * primitive->stride == numbers;
}

static bool add_corners(pl_dae_reading *self, const pl_dae_primitive *primitive, corners added) {
    for (uint32_t done = 0; done < added.count;) {
        pl_dae_corner_range next = {.primitive = primitive,
                                    .numbers = added.numbers + done * primitive->stride,
                                    .first = self->source->corner_count + done};
        if (!continues(self, primitive, next.numbers) &&
            !PL_APPEND(self->load, &self->corner_ranges, next)) {
            return false;
        }
        pl_dae_corner_range *last = &PL_LAST(&self->corner_ranges);
        uint32_t count = PL_MIN((uint32_t)added.count - done, PL_DAE_RANGE_SIZE - last->count);
        last->count += count;
        done += count;
    }
    return true;
}

/* A polygon of two corners is a line, and any face of one is a point. */
static bool add_run(pl_dae_reading *self, pl_dae_primitive *primitive, corners added,
                    size_t face_size, bool are_lines) {
    if (added.count == 0) {
        return true;
    }
    if (added.count > MOST_CORNERS - self->source->corner_count) {
        return pl_fail(self->load, PLINTH_ERROR_LIMIT,
                       pl_xml_place(&self->dae->xml, primitive->element),
                       "a mesh has more than %lu corners; split it", (unsigned long)MOST_CORNERS);
    }
    plinth_topology topology = face_size == 1                ? PLINTH_POINTS
                               : face_size == 2 || are_lines ? PLINTH_LINES
                                                             : PLINTH_TRIANGLES;
    pl_run run = {.face_count = (uint32_t)(added.count / face_size),
                  .face_size = (uint32_t)face_size,
                  .part = face_set_of(self, primitive, topology)};
    return run.part != PL_NONE && add_corners(self, primitive, added) &&
           pl_add_run(self->load, self->source, run);
}

static bool has_bad_position(const pl_dae_reading *self, const pl_dae_primitive *primitive,
                             corners face) {
    pl_dae_column column = primitive->columns[PL_POSITIONS];
    for (size_t i = 0; self->has_bad_positions && i < face.count; i++) {
        uint32_t index = (uint32_t)face.numbers[i * primitive->stride + column.offset];
        if (index < column.count &&
            isnan(pl_length(
                pl_vector_at(self->channels[PL_POSITIONS].values, column.first + index)))) {
            return true;
        }
    }
    return false;
}

static bool warn_of_positions(const pl_dae_reading *self, uint64_t face_count) {
    const pl_xml_element *geometry = self->geometry->element;
    return face_count == 0 || self->is_target ||
           pl_warn_times(self->load, "bad-position", pl_dae_place(self->dae, geometry), face_count,
                         "a position of '%.*s' is no number, so its face is left out",
                         PL_SPAN_ARGS(pl_dae_name(geometry)));
}

/* Leaves out those that have a bad position. */
static bool add_faces(pl_dae_reading *self, pl_dae_primitive *primitive, corners added,
                      size_t face_size, bool are_lines) {
    if (!self->has_bad_positions) {
        return add_run(self, primitive, added, face_size, are_lines);
    }
    uint64_t bad_count = 0;
    bool ok = pl_count_effort(self->load, added.count);
    for (size_t at = 0; ok && at < added.count; at += face_size) {
        corners face = {added.numbers + at * primitive->stride, face_size};
        bool is_bad = has_bad_position(self, primitive, face);
        bad_count += is_bad;
        ok = is_bad || add_run(self, primitive, face, face_size, are_lines);
    }
    return ok && warn_of_positions(self, bad_count);
}

static bool fail_short(const pl_dae_reading *self, const pl_xml_element *element) {
    return PL_DAE_FAIL(self->dae, element,
                       "the indices of '%.*s' don't make whole faces; export it again",
                       PL_SPAN_ARGS(pl_dae_name(self->geometry->element)));
}

static bool warn_of_count(const pl_dae_reading *self, const pl_dae_primitive *primitive) {
    return PL_DAE_WARN(self->dae, "bad-count", primitive->element,
                       "a <%s> has other faces than it counts; those that are whole are read",
                       primitive->element->name);
}

/* There should be a multiple of `face_size` of them. Only lines may have some to spare. */
static bool read_corners(const pl_dae_reading *self, const pl_dae_primitive *primitive,
                         const pl_xml_element *element, size_t face_size, corners *read) {
    pl_list list = pl_dae_list(element);
    *read = (corners){list.integers, list.count / primitive->stride / face_size * face_size};
    return read->count * primitive->stride == list.count ||
           (face_size == 2 ? warn_of_count(self, primitive) : fail_short(self, element));
}

/* ---- Corners that are in order ------------------------------------------------------------- */

/* SketchUp miscounts its lines, so only triangles are held to their count. */
static bool read_uniform(pl_dae_reading *self, pl_dae_primitive *primitive, size_t face_size) {
    size_t count = 0;
    PL_XML_EACH(p, primitive->element, "p") {
        corners all;
        if (!read_corners(self, primitive, p, face_size, &all) ||
            !add_faces(self, primitive, all, face_size, false)) {
            return false;
        }
        count += all.count / face_size;
    }
    return face_size == 2 || count >= pl_dae_whole(primitive->element, "count", 0) ||
           warn_of_count(self, primitive);
}

static bool read_polylist(pl_dae_reading *self, pl_dae_primitive *primitive) {
    pl_list sizes = pl_dae_list(pl_xml_child(primitive->element, "vcount"));
    corners left;
    if (!read_corners(self, primitive, pl_xml_child(primitive->element, "p"), 1, &left) ||
        !pl_count_effort(self->load, sizes.count)) {
        return false;
    }
    for (size_t at = 0, end = 0; at < sizes.count; at = end) {
        int32_t size = sizes.integers[at];
        while (end < sizes.count && sizes.integers[end] == size) {
            end++;
        }
        if (size == 0) {
            continue;
        }
        if (size < 0 || end - at > left.count / (size_t)size) {
            return fail_short(self, primitive->element);
        }
        size_t count = (end - at) * (size_t)size;
        if (!add_faces(self, primitive, (corners){left.numbers, count}, (size_t)size, false)) {
            return false;
        }
        left = (corners){left.numbers + count * primitive->stride, left.count - count};
    }
    return left.count == 0 || warn_of_count(self, primitive);
}

/* ---- Corners that are copied --------------------------------------------------------------- */

static int32_t *allocate_corners(pl_dae_reading *self, const pl_dae_primitive *primitive,
                                 size_t count) {
    int32_t *block = pl_allocate(self->load, count * primitive->stride, sizeof *block);
    return block && PL_APPEND(self->load, &self->blocks, block) ? block : NULL;
}

static void copy_corner(size_t stride, const int32_t *from, size_t corner, int32_t **out) {
    memcpy(*out, from + corner * stride, stride * sizeof *from);
    *out += stride;
}

/* Every second triangle of a strip is turned over, so that all face one way. */
static bool read_strips(pl_dae_reading *self, pl_dae_primitive *primitive, bool are_fans) {
    size_t count = 0;
    corners strip;
    PL_XML_EACH(p, primitive->element, "p") {
        if (!read_corners(self, primitive, p, 1, &strip)) {
            return false;
        }
        count += 3 * (PL_MAX(strip.count, 2) - 2);
    }
    int32_t *block = allocate_corners(self, primitive, count);
    int32_t *out = block;
    for (const pl_xml_element *p = pl_xml_child(primitive->element, "p"); block && p;
         p = pl_xml_next(p)) {
        read_corners(self, primitive, p, 1, &strip);
        for (size_t i = 0; i + 2 < strip.count; i++) {
            copy_corner(primitive->stride, strip.numbers, are_fans ? 0 : i + i % 2, &out);
            copy_corner(primitive->stride, strip.numbers, are_fans ? i + 1 : i + 1 - i % 2, &out);
            copy_corner(primitive->stride, strip.numbers, i + 2, &out);
        }
    }
    return block && add_faces(self, primitive, (corners){block, count}, 3, false);
}

/* A polygon and its holes, one after the other. */
typedef struct rings {
    PL_ARRAY(uint32_t) sizes;
    PL_ARRAY(uint32_t) positions;
    PL_ARRAY(const int32_t *) numbers; /* of each corner */
    bool has_bad_position;
} rings;

static bool add_ring(pl_dae_reading *self, const pl_dae_primitive *primitive, corners ring,
                     rings *all) {
    pl_dae_column column = primitive->columns[PL_POSITIONS];
    for (size_t i = 0; i < ring.count; i++) {
        const int32_t *numbers = ring.numbers + i * primitive->stride;
        uint32_t index = (uint32_t)numbers[column.offset];
        if (index >= column.count) {
            return pl_dae_fail_at_index(self, primitive);
        }
        if (!PL_APPEND(self->load, &all->positions, column.first + index) ||
            !PL_APPEND(self->load, &all->numbers, numbers)) {
            return false;
        }
    }
    all->has_bad_position |= has_bad_position(self, primitive, ring);
    return PL_APPEND(self->load, &all->sizes, (uint32_t)ring.count);
}

static bool add_joined(pl_dae_reading *self, pl_dae_primitive *primitive, const rings *all) {
    size_t most = all->positions.count + 2 * all->sizes.count;
    uint32_t *outline = pl_allocate(self->load, most, sizeof *outline);
    int32_t *block = outline ? allocate_corners(self, primitive, most) : NULL;
    pl_face face = {self->channels[PL_POSITIONS].values, all->positions.items,
                    (uint32_t)all->positions.count};
    uint32_t size = block ? pl_join_holes(self->load, face, all->sizes.items,
                                          (uint32_t)all->sizes.count, outline)
                          : 0;
    int32_t *out = block;
    for (uint32_t i = 0; all->numbers.items && i < size; i++) {
        copy_corner(primitive->stride, all->numbers.items[outline[i]], 0, &out);
    }
    pl_release(self->load, outline);
    return size > 0 && add_faces(self, primitive, (corners){block, size}, size, false);
}

static bool read_holed_polygon(pl_dae_reading *self, pl_dae_primitive *primitive,
                               const pl_xml_element *element) {
    corners ring;
    if (!read_corners(self, primitive, pl_xml_child(element, "p"), 1, &ring)) {
        return false;
    }
    if (ring.count < 3) {
        return add_faces(self, primitive, ring, ring.count, false);
    }
    rings all = {0};
    bool ok = add_ring(self, primitive, ring, &all);
    PL_XML_EACH(hole, element, "h") {
        ok = ok && read_corners(self, primitive, hole, 1, &ring) &&
             (ring.count < 3 || add_ring(self, primitive, ring, &all));
    }
    ok = ok && pl_count_effort(self->load, all.positions.count) &&
         (all.has_bad_position ? warn_of_positions(self, 1) : add_joined(self, primitive, &all));
    pl_release(self->load, all.sizes.items);
    pl_release(self->load, all.positions.items);
    pl_release(self->load, (void *)all.numbers.items);
    return ok;
}

/* ---- Any primitive ------------------------------------------------------------------------- */

/* Each <p> is one polygon or one line. */
static bool read_one_by_one(pl_dae_reading *self, pl_dae_primitive *primitive, bool are_lines) {
    bool ok = true;
    for (const pl_xml_element *at = primitive->element->first_child; ok && at;
         at = at->next_sibling) {
        corners face;
        if (pl_dae_is(at, "p")) {
            ok = read_corners(self, primitive, at, 1, &face) &&
                 add_faces(self, primitive, face, face.count, are_lines);
        } else if (pl_dae_is(at, "ph")) {
            ok = read_holed_polygon(self, primitive, at);
        }
    }
    return ok;
}

bool pl_dae_read_faces(pl_dae_reading *reading, pl_dae_primitive *primitive) {
    const pl_xml_element *element = primitive->element;
    if (pl_dae_is(element, "polylist") && pl_xml_child(element, "vcount")) {
        return read_polylist(reading, primitive);
    }
    if (pl_dae_is(element, "tristrips") || pl_dae_is(element, "trifans")) {
        return read_strips(reading, primitive, pl_dae_is(element, "trifans"));
    }
    if (pl_dae_is(element, "polygons") || pl_dae_is(element, "linestrips")) {
        return read_one_by_one(reading, primitive, pl_dae_is(element, "linestrips"));
    }
    return read_uniform(reading, primitive, pl_dae_is(element, "lines") ? 2 : 3);
}

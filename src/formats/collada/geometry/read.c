/* Matches each primitive's inputs with plinth's channels, and gives every corner its indices. */
#include "formats/collada/geometry/reading.h"

#include "base/jobs.h"
#include "base/limits.h"

#define CORNERS_PER_WORKER ((uint64_t)64 << 10)

pl_dae_geometry *pl_dae_geometry_of(pl_dae *dae, pl_xml_element *element) {
    if (!element || element->user) {
        return element ? element->user : NULL;
    }
    pl_dae_geometry *geometry = element->user = pl_scratch_record(dae->load, 1, sizeof *geometry);
    if (!geometry) {
        return NULL;
    }
    geometry->element = element;
    geometry->mesh = pl_xml_child(element, "mesh");
    geometry->vertices = pl_xml_child(geometry->mesh, "vertices");
    geometry->positions = pl_dae_numbers_of(dae, pl_dae_input(geometry->vertices, "POSITION"), 3);
    geometry->is_double_sided =
        pl_dae_number(dae, pl_dae_extra(element, "double_sided"), 0) != 0 ||
        pl_dae_number(dae, pl_dae_extra(geometry->mesh, "double_sided"), 0) != 0;
    for (const pl_xml_element *shape = element->first_child; shape; shape = shape->next_sibling) {
        if (pl_dae_is_among(shape, "spline brep convex_mesh")) {
            PL_DAE_WARN(dae, "unsupported-content", shape,
                        "a <%s> is left out; convert it to a mesh", shape->name);
        }
    }
    return geometry;
}

/* ---- Inputs -------------------------------------------------------------------------------- */

/* Primitives may have sources of their own, which then follow each other in the channel. */
static bool add_values(pl_dae_reading *self, pl_dae_accessor *accessor, pl_channel_id id) {
    if (accessor->reading != self->dae->reading_count) {
        accessor->reading = self->dae->reading_count;
        memset(accessor->firsts, 0xFF, sizeof accessor->firsts);
    }
    if (accessor->firsts[id] != PL_NONE) {
        return true;
    }
    uint32_t first = accessor->firsts[id] = self->channels[id].count;
    if (accessor->count > INT32_MAX - first) {
        return pl_fail(self->load, PLINTH_ERROR_LIMIT,
                       pl_xml_place(&self->dae->xml, self->geometry->element),
                       "a mesh has more than %ld values of one kind; split it", (long)INT32_MAX);
    }
    self->channels[id].count += accessor->count;
    for (uint32_t at = 0; at < accessor->count; at += PL_DAE_RANGE_SIZE) {
        pl_dae_value_range range = {
            accessor, id, at, first + at, PL_MIN(accessor->count - at, PL_DAE_RANGE_SIZE), 0};
        if (!PL_APPEND(self->load, &self->value_ranges, range)) {
            return false;
        }
    }
    return pl_count_effort(self->load, accessor->count);
}

/* PL_CHANNEL_COUNT if plinth has no place for it. */
static pl_channel_id channel_for(const pl_dae_primitive *primitive, pl_span semantic) {
    bool is_uv = pl_span_is_among(semantic, "texcoord uv");
    if (is_uv || pl_span_is(semantic, "color")) {
        for (uint32_t set = 0;; set++) {
            pl_channel_id id = pl_find_channel(is_uv ? PLINTH_UV : PLINTH_COLOR, set);
            if (id == PL_CHANNEL_COUNT || primitive->columns[id].count == 0) {
                return id;
            }
        }
    }
    return pl_span_is(semantic, "position")                     ? PL_POSITIONS
           : pl_span_is(semantic, "normal")                     ? PL_NORMALS
           : pl_span_is_among(semantic, "textangent tangent")   ? PL_TANGENTS
           : pl_span_is_among(semantic, "texbinormal binormal") ? PL_DAE_BINORMALS
                                                                : PL_CHANNEL_COUNT;
}

static bool add_input(pl_dae_reading *self, pl_dae_primitive *primitive,
                      const pl_xml_element *input, uint32_t offset) {
    pl_span semantic = pl_dae_attribute(input, "semantic");
    pl_channel_id id = channel_for(primitive, semantic);
    if (self->is_target && id > PL_NORMALS) {
        return true;
    }
    if (id == PL_CHANNEL_COUNT) {
        return PL_DAE_WARN(self->dae, "dropped-attribute", input,
                           "a vertex has no place for a further %.*s, so it is left out",
                           PL_SPAN_ARGS(semantic));
    }
    if (primitive->columns[id].count > 0) {
        return true;
    }
    bool is_uv = pl_kind_of(id)->semantic == PLINTH_UV;
    pl_dae_accessor *accessor = pl_dae_numbers_of(self->dae, input, is_uv ? 2 : 3);
    if (!accessor || accessor->count == 0 || !add_values(self, accessor, id)) {
        return !pl_failed(self->load);
    }
    primitive->columns[id] = (pl_dae_column){offset, accessor->firsts[id], accessor->count};
    if (is_uv) {
        uint32_t set = primitive->uv_sets.count++;
        primitive->uv_sets.numbers[set] = pl_dae_whole(input, "set", set);
    }
    return true;
}

/* The inputs in <vertices> share the index of the one whose semantic is VERTEX. */
static bool add_primitive(pl_dae_reading *self, const pl_xml_element *element) {
    pl_dae_primitive primitive = {.element = element, .stride = 1};
    const pl_xml_element *vertex = pl_dae_input(element, "VERTEX");
    uint32_t vertex_offset = pl_dae_whole(vertex, "offset", 0);
    if (!pl_count_effort(self->load, 2 * pl_dae_cost_of(self->geometry->vertices))) {
        return false;
    }
    PL_XML_EACH(input, self->geometry->vertices, "input") {
        if (!add_input(self, &primitive, input, vertex_offset)) {
            return false;
        }
    }
    PL_XML_EACH(input, element, "input") {
        uint32_t offset = pl_dae_whole(input, "offset", 0);
        primitive.stride = PL_MAX(primitive.stride, (size_t)offset + 1);
        if (!pl_span_is(pl_dae_attribute(input, "semantic"), "VERTEX") &&
            !add_input(self, &primitive, input, offset)) {
            return false;
        }
    }
    return PL_APPEND(self->load, &self->primitives, primitive);
}

/* ---- Indices ------------------------------------------------------------------------------- */

/* Returns whether any is out of range. */
static bool copy_column(const pl_dae_corner_range *range, pl_dae_column column,
                        uint32_t *restrict out) {
    const int32_t *numbers = range->numbers + column.offset;
    size_t stride = range->primitive->stride;
    uint32_t highest = 0;
    for (size_t i = 0, count = range->count; i < count; i++) {
        uint32_t index = (uint32_t)numbers[i * stride];
        highest = PL_MAX(highest, index);
        out[i] = column.first + index;
    }
    return highest >= column.count;
}

/* Exporters write -1 for a corner that has no uv or colour. */
static bool index_corners(void *context, size_t task, uint32_t worker) {
    (void)worker;
    pl_dae_reading *self = context;
    pl_dae_corner_range *range = &self->corner_ranges.items[task];
    for (pl_channel_id id = 0; id < PL_DAE_CHANNEL_COUNT; id++) {
        pl_dae_column column = range->primitive->columns[id];
        uint32_t *out = self->channels[id].indices;
        if (!out || !copy_column(range, column, out += range->first)) {
            continue;
        }
        range->gaps |= PL_CHANNEL_BIT(id);
        for (size_t i = 0; i < range->count; i++) {
            uint32_t index = out[i] - column.first;
            bool strays = column.count > 0 && index >= column.count && index != PL_NONE;
            range->strays |= strays ? PL_CHANNEL_BIT(id) : 0;
            out[i] = index < column.count ? out[i] : PL_NONE;
        }
    }
    return true;
}

bool pl_dae_fail_at_index(pl_dae_reading *reading, const pl_dae_primitive *primitive) {
    return PL_DAE_FAIL(reading->dae, primitive->element,
                       "a corner of '%.*s' names none of its %lu positions; export it again",
                       PL_SPAN_ARGS(pl_dae_name(reading->geometry->element)),
                       (unsigned long)primitive->columns[PL_POSITIONS].count);
}

static bool note_gaps(pl_dae_reading *self, const pl_dae_corner_range *range) {
    if (range->gaps & PL_CHANNEL_BIT(PL_POSITIONS)) {
        return pl_dae_fail_at_index(self, range->primitive);
    }
    for (uint32_t left = range->gaps; left; left &= left - 1) {
        pl_channel_id id = pl_lowest_bit(left);
        plinth_semantic semantic = pl_kind_of(id)->semantic;
        self->channels[id].has_gaps = true;
        if (range->strays & PL_CHANNEL_BIT(id) && id != PL_TANGENTS && id != PL_DAE_BINORMALS) {
            PL_DAE_WARN(self->dae,
                        semantic == PLINTH_NORMAL ? "bad-normal-index"
                        : semantic == PLINTH_UV   ? "bad-uv-index"
                                                  : "bad-color-index",
                        range->primitive->element,
                        "a corner names a %s that isn't there, so it counts as having none",
                        plinth_semantic_name(semantic));
        }
    }
    return !pl_failed(self->load);
}

static bool read_indices(pl_dae_reading *self) {
    uint32_t count = self->source->corner_count;
    for (pl_channel_id id = 0; id < PL_DAE_CHANNEL_COUNT; id++) {
        if (self->channels[id].count > 0 || id == PL_POSITIONS) {
            self->channels[id].indices = pl_allocate(self->load, count, sizeof(uint32_t));
        }
    }
    bool ok = !pl_failed(self->load) &&
              pl_run_tasks(self->load, pl_worker_count(self->load, count, CORNERS_PER_WORKER),
                           self->corner_ranges.count, index_corners, self);
    for (size_t i = 0; ok && i < self->corner_ranges.count; i++) {
        ok = note_gaps(self, &self->corner_ranges.items[i]);
    }
    return ok;
}

/* ---- The whole ----------------------------------------------------------------------------- */

static bool finish(pl_dae_reading *self) {
    pl_dae_geometry *geometry = self->geometry;
    size_t count = self->face_sets.count;
    if (!geometry->face_sets && !self->is_target && count > 0) {
        pl_dae_face_set *sets = pl_scratch_record(self->load, count, sizeof *sets);
        geometry->face_sets =
            sets ? memcpy(sets, self->face_sets.items, count * sizeof *sets) : NULL;
        geometry->face_set_count = count;
    }
    memcpy(self->source->channels, self->channels, PL_DAE_BINORMALS * sizeof(pl_channel));
    for (size_t i = 0; i < self->blocks.count; i++) {
        pl_release(self->load, self->blocks.items[i]);
    }
    void *const lists[] = {self->blocks.items, self->primitives.items, self->value_ranges.items,
                           self->corner_ranges.items, self->face_sets.items};
    for (size_t i = 0; i < PL_COUNT_OF(lists); i++) {
        pl_release(self->load, lists[i]);
    }
    return !pl_failed(self->load);
}

bool pl_dae_read_geometry(pl_dae *dae, pl_dae_geometry *geometry, bool is_target,
                          pl_source *source) {
    pl_dae_reading self = {.dae = dae,
                           .load = dae->load,
                           .geometry = geometry,
                           .is_target = is_target,
                           .source = source};
    dae->reading_count++;
    for (const pl_xml_element *at = geometry->mesh ? geometry->mesh->first_child : NULL; at;
         at = at->next_sibling) {
        bool is_primitive =
            pl_dae_is_among(at, "triangles polylist polygons tristrips trifans lines linestrips");
        if (is_primitive && !add_primitive(&self, at)) {
            return false;
        }
    }
    bool ok =
        pl_count_effort(dae->load, pl_dae_cost_of(geometry->element)) && pl_dae_read_values(&self);
    for (size_t i = 0; ok && i < self.primitives.count; i++) {
        ok = pl_dae_read_faces(&self, &self.primitives.items[i]);
    }
    return ok && pl_count_effort(dae->load, source->corner_count) && read_indices(&self) &&
           pl_dae_finish_values(&self) && finish(&self);
}

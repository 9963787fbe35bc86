/* The complete route: each primitive becomes a source with just the vertices that it uses. */
#include "base/first_fault.h"
#include "base/jobs.h"
#include "base/limits.h"
#include "base/math/matrix.h"
#include "base/table.h"
#include "formats/gltf/geometry/draco.h"
#include "formats/gltf/geometry/levels.h"
#include "formats/gltf/geometry/repair.h"
#include "mesh/custom.h"
#include "mesh/influences.h"
#include "mesh/layout/describe.h"
#include "mesh/morphs.h"
#include "scene/file_order.h"

#define CORNERS_PER_WORKER ((uint64_t)32 << 10)
/* Draco decodes a corner in about the time that it takes to copy this many. */
#define DRACO_COST 16

/* For each of an accessor's vertices, its number in the source plus one. It is all zeros between
 * primitives, so each pays for its own corners, however large the accessor that they share. */
typedef struct numbering {
    uint32_t *numbers;
    size_t size;
} numbering;

typedef struct gathering {
    pl_load *load;
    PL_ARRAY(pl_gltf_primitive *) list;
    numbering numberings[PL_MAX_THREADS];
    pl_first_fault fault;
} gathering;

/* For functions that have `work` and their `primitive`, whose address gives the file's order. */
#define NOTE_FAULT(format, ...)                                                                    \
    pl_note_fault(&work->fault, (size_t)(primitive - work->list.items[0]),                         \
                  PL_GLTF_PRIMITIVE ": " format, PL_GLTF_PRIMITIVE_ARGS(primitive), __VA_ARGS__)

/* ---- Corners ------------------------------------------------------------------------------- */

static uint32_t *list_vertices(gathering *work, const pl_gltf_primitive *primitive) {
    pl_load *load = work->load;
    uint32_t count = pl_gltf_listed_count(primitive);
    uint32_t vertex_count = pl_gltf_vertex_count(primitive);
    uint32_t *listed = pl_allocate(load, count, sizeof *listed);
    if (listed && primitive->indices) {
        pl_gltf_take_indices(primitive->indices, listed);
    }
    for (uint32_t i = 0; listed && i < count; i++) {
        listed[i] = primitive->indices ? listed[i] : i;
        if (listed[i] >= vertex_count) {
            NOTE_FAULT("index %u is out of range: it has %u vertices", listed[i], vertex_count);
            return NULL;
        }
    }
    return listed;
}

/* Which of the listed vertices is at one corner of a face. */
static size_t listed_at(pl_gltf_mode mode, size_t face, size_t corner, size_t listed_count) {
    switch (mode) {
    case PL_GLTF_TRIANGLE_STRIP: return face + (face % 2 == 1 && corner > 0 ? 3 - corner : corner);
    case PL_GLTF_TRIANGLE_FAN: return corner < 2 ? face + corner + 1 : 0;
    default: return face + corner < listed_count ? face + corner : 0;
    }
}

static uint32_t *make_corners(gathering *work, const pl_gltf_primitive *primitive, size_t count) {
    pl_load *load = work->load;
    uint32_t *listed = list_vertices(work, primitive);
    if (!listed || pl_gltf_is_list(primitive->mode)) {
        return listed;
    }
    size_t size = pl_gltf_face_size(primitive->mode);
    uint32_t listed_count = pl_gltf_listed_count(primitive);
    uint32_t *corners = pl_allocate(load, count, sizeof *corners);
    for (size_t i = 0; corners && i < count; i++) {
        corners[i] = listed[listed_at(primitive->mode, i / size, i % size, listed_count)];
    }
    pl_release(load, listed);
    return corners;
}

static bool make_room_for(pl_load *load, numbering *table, uint32_t vertex_count) {
    if (vertex_count > table->size) {
        pl_release(load, table->numbers);
        table->size = PL_MAX(vertex_count, table->size + table->size / 2);
        table->numbers = pl_allocate_zeroed(load, table->size, sizeof(uint32_t));
    }
    return table->numbers != NULL;
}

/* Keeps the file's order if every vertex is used, and otherwise takes them in order of first use.
 */
static bool pick_vertices(pl_load *load, numbering *table, uint32_t vertex_count, uint32_t *corners,
                          size_t corner_count, pl_gltf_pick *pick) {
    uint32_t *numbers = table->numbers;
    uint32_t *list = pl_allocate(load, PL_MIN(vertex_count, corner_count), sizeof *list);
    if (!list) {
        return false;
    }
    uint32_t count = 0;
    for (size_t i = 0; i < corner_count; i++) {
        if (numbers[corners[i]] == 0) {
            list[count++] = corners[i];
            numbers[corners[i]] = count;
        }
    }
    for (size_t i = 0; count < vertex_count && i < corner_count; i++) {
        corners[i] = numbers[corners[i]] - 1;
    }
    *pick = (pl_gltf_pick){count < vertex_count ? list : NULL, count};
    pl_release(load, pick->list ? NULL : list);
    return true;
}

static void forget_vertices(const numbering *table, pl_gltf_pick pick) {
    for (size_t i = 0; i < pick.count; i++) {
        table->numbers[pick.list ? pick.list[i] : i] = 0;
    }
}

/* ---- Values -------------------------------------------------------------------------------- */

static float *take(pl_load *load, const pl_gltf_accessor *accessor, pl_gltf_pick pick,
                   uint32_t width) {
    float *values = pl_allocate(load, pick.count, width * sizeof(float));
    if (values) {
        pl_gltf_take_floats(accessor, pick, width, values);
    }
    return values;
}

static bool gather_channels(gathering *work, pl_gltf_primitive *primitive, pl_gltf_pick pick) {
    pl_load *load = work->load;
    pl_channel *channels = primitive->source->channels;
    for (pl_channel_id id = 0; id < PL_JOINTS; id++) {
        const pl_gltf_accessor *accessor = primitive->attributes[id].accessor;
        if (!accessor) {
            continue;
        }
        channels[id].count = pick.count;
        channels[id].values = take(load, accessor, pick, pl_channel_width(id));
        if (!channels[id].values) {
            return false;
        }
        primitive->repairs.values[id] =
            pl_gltf_repair(load->cpu, id, channels[id].values, pick.count);
    }
    if (primitive->repairs.values[PL_TANGENTS] > 0) {
        pl_gltf_replace_tangents(channels[PL_TANGENTS].values, channels[PL_NORMALS].values,
                                 pick.count);
    }
    return primitive->repairs.values[PL_POSITIONS] == 0 ||
           NOTE_FAULT("a position in accessors[%zu] is not a finite number",
                      primitive->attributes[PL_POSITIONS].accessor->index);
}

/* The mesh steps fill the gaps. */
static bool drop_unusable_normals(pl_load *load, pl_source *source, size_t corner_count) {
    pl_channel *normals = &source->channels[PL_NORMALS];
    normals->indices = pl_allocate(load, corner_count, sizeof(uint32_t));
    normals->has_gaps = true;
    for (size_t i = 0; normals->indices && i < corner_count; i++) {
        uint32_t vertex = source->channels[PL_POSITIONS].indices[i];
        const float *normal = normals->values + 3 * (size_t)vertex;
        normals->indices[i] = normal[0] == 0 && normal[1] == 0 && normal[2] == 0 ? PL_NONE : vertex;
    }
    return normals->indices != NULL;
}

static bool add_joint_set(const pl_influences *influences, pl_gltf_pick pick,
                          const pl_gltf_attribute set[2], bool *dropped) {
    pl_load *load = influences->load;
    if (!pl_count_effort(load, UINT64_C(4) * pick.count)) {
        return false;
    }
    float *joints = take(load, set[0].accessor, pick, 4);
    float *weights = take(load, set[1].accessor, pick, 4);
    for (size_t i = 0; joints && weights && i < 4 * (size_t)pick.count; i++) {
        if (weights[i] != 0 && joints[i] >= 0 && joints[i] < PL_MOST_JOINTS) {
            dropped[i / 4] |= pl_add_influence(influences, i / 4, (uint32_t)joints[i], weights[i]);
        }
    }
    pl_release(load, joints);
    pl_release(load, weights);
    return !pl_failed(load);
}

static bool gather_influences(pl_load *load, pl_gltf_primitive *primitive, pl_gltf_pick pick) {
    pl_influences influences;
    bool *dropped = pl_allocate_zeroed(load, pick.count, sizeof *dropped);
    bool done =
        dropped && pl_begin_influences(load, primitive->source->channels, pick.count, &influences);
    for (size_t i = PL_JOINTS; done && i < pl_gltf_first_custom(primitive); i += 2) {
        done = add_joint_set(&influences, pick, &primitive->attributes[i], dropped);
    }
    for (size_t i = 0; done && i < pick.count; i++) {
        pl_finish_influences(&influences, i, 0);
        primitive->repairs.influences += dropped[i];
    }
    pl_release(load, dropped);
    return done;
}

static bool gather_customs(pl_load *load, pl_gltf_primitive *primitive, pl_gltf_pick pick) {
    primitive->source->customs = primitive->customs;
    for (size_t i = 0; i < primitive->customs.count; i++) {
        const pl_gltf_accessor *accessor =
            primitive->attributes[pl_gltf_first_custom(primitive) + i].accessor;
        float *values =
            accessor ? pl_add_custom_values(load, primitive->source, i, pick.count) : NULL;
        if (values) {
            pl_gltf_take_floats(accessor, pick, accessor->items.width, values);
            primitive->repairs.customs +=
                pl_make_finite(values, (size_t)pick.count * accessor->items.width);
        }
    }
    return !pl_failed(load);
}

/* Turns an accessor's items into the source's positions, or PL_NONE for those that are not used. */
static void renumber_places(const numbering *table, pl_gltf_pick pick, uint32_t *places,
                            size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint32_t number = places[i] < table->size ? table->numbers[places[i]] : 0;
        places[i] = number == 0 ? PL_NONE : pick.list ? number - 1 : places[i];
    }
}

/* A sparse accessor over zeros stays sparse, unless the primitive uses fewer vertices than it has.
 */
static bool gather_deltas(pl_load *load, pl_gltf_primitive *primitive, const numbering *table,
                          pl_gltf_pick pick, pl_gltf_deltas from) {
    const pl_gltf_accessor *accessor = from.accessor;
    uint32_t width = pl_delta_width(from.channel);
    bool is_sparse = !accessor->items.view && accessor->sparse_places.count < pick.count;
    uint32_t count = is_sparse ? accessor->sparse_places.count : pick.count;
    float *values = pl_allocate(load, count, width * sizeof(float));
    uint32_t *places = is_sparse ? pl_allocate(load, count, sizeof *places) : NULL;
    if (!values || (is_sparse && !places)) {
        return false;
    }
    if (is_sparse) {
        pl_gltf_take_sparse(accessor, width, places, values);
        renumber_places(table, pick, places, count);
    } else {
        pl_gltf_take_floats(accessor, pick, width, values);
    }
    for (size_t i = 0; accessor->items.width < width && i < count; i++) {
        values[4 * i + 3] = 0; /* three components leave a colour's alpha alone */
    }
    primitive->repairs.deltas += pl_make_finite(values, (size_t)count * width);
    bool done = pl_add_deltas(load, primitive->source,
                              (pl_deltas){from.target, from.channel, values, count, false}, places);
    pl_release(load, places);
    return done;
}

/* False if the load failed, or if it noted a fault. */
static bool fill_source(gathering *work, pl_gltf_primitive *primitive, numbering *table) {
    pl_load *load = work->load;
    pl_source *source = primitive->source;
    if (pl_gltf_corner_count(primitive) > PL_MOST_INDICES) {
        return pl_fail_too_large(load, "indices", PL_MOST_INDICES);
    }
    uint32_t count = (uint32_t)pl_gltf_corner_count(primitive);
    uint32_t *corners = make_corners(work, primitive, count);
    source->channels[PL_POSITIONS].indices = corners;
    /* Where there are no normals, the specification asks for flat ones. */
    source->has_smoothing_groups = !primitive->attributes[PL_NORMALS].accessor;
    primitive->placed.index_count = count;
    pl_gltf_pick pick = {0};
    bool done =
        corners && make_room_for(load, table, pl_gltf_vertex_count(primitive)) &&
        (primitive->level_count == 0 ||
         pl_gltf_gather_levels(load, primitive, corners, table->numbers)) &&
        pick_vertices(load, table, pl_gltf_vertex_count(primitive), corners, count, &pick) &&
        gather_channels(work, primitive, pick) &&
        (!primitive->repairs.values[PL_NORMALS] || drop_unusable_normals(load, source, count)) &&
        (primitive->joint_set_count == 0 || gather_influences(load, primitive, pick)) &&
        gather_customs(load, primitive, pick);
    for (size_t i = 0; done && i < primitive->deltas_count; i++) {
        done = gather_deltas(load, primitive, table, pick, primitive->deltas[i]);
    }
    forget_vertices(table, pick);
    source->file_indices = load->options.source_indices ? pick.list : NULL;
    pl_release(load, source->file_indices ? NULL : (void *)pick.list);
    return done;
}

/* ---- All the primitives -------------------------------------------------------------------- */

static bool gather_primitive(void *context, size_t task, uint32_t worker) {
    gathering *work = context;
    pl_gltf_primitive *primitive = work->list.items[task];
    if (pl_follows_fault(&work->fault, (size_t)(primitive - work->list.items[0]))) {
        return true;
    }
    pl_gltf_unpacked unpacked = {0};
    if (!primitive->draco || pl_gltf_unpack_draco(work->load, primitive, &unpacked)) {
        fill_source(work, primitive, &work->numberings[worker]);
    } else if (unpacked.fault) {
        NOTE_FAULT("its KHR_draco_mesh_compression data %s", unpacked.fault);
    }
    pl_gltf_release_unpacked(work->load, &unpacked);
    return !pl_failed(work->load);
}

/* The views of a sparse accessor's own items were loaded when they were checked. */
static void want(pl_gltf_loader *loader, const pl_gltf_accessor *accessor) {
    if (accessor && accessor->items.view) {
        pl_gltf_want_view(loader, accessor->items.view);
    }
}

static bool want_views(pl_gltf_loader *loader, const pl_gltf_primitive *primitive) {
    want(loader, primitive->indices);
    for (size_t i = 0; i < pl_gltf_attribute_count(primitive); i++) {
        want(loader, primitive->attributes[i].accessor);
    }
    for (size_t i = 0; i < primitive->deltas_count; i++) {
        want(loader, primitive->deltas[i].accessor);
    }
    for (uint32_t i = 0; i < primitive->level_count; i++) {
        want(loader, primitive->levels[i].indices);
    }
    return (!primitive->draco || pl_gltf_want_view(loader, primitive->draco)) &&
           !pl_failed(loader->load);
}

/* Primitives that name one accessor share its list. Draco's order is its decoder's, not a file's.
 */
static bool list_positions(pl_builder *builder, const gathering *work) {
    pl_load *load = work->load;
    pl_table lists = {0}; /* by the accessor's index */
    for (size_t i = 0; i < work->list.count && !pl_failed(load); i++) {
        const pl_gltf_primitive *primitive = work->list.items[i];
        if (primitive->draco) {
            primitive->source->file_indices = NULL;
            continue;
        }
        const pl_gltf_accessor *accessor = primitive->attributes[PL_POSITIONS].accessor;
        uint32_t *index = pl_table_place(load, &lists, accessor->index, pl_span_of(""));
        if (index && *index == PL_NONE) {
            uint32_t count = accessor->items.count;
            float *values = take(load, accessor, (pl_gltf_pick){.count = count}, 3);
            if (values) {
                *index = (uint32_t)builder->position_lists.count;
                pl_add_position_list(builder, values, count);
            }
            pl_release(load, values);
        }
        primitive->source->list =
            index && !pl_failed(load) ? builder->position_lists.items[*index] : NULL;
    }
    return !pl_failed(load);
}

bool pl_gltf_gather(pl_builder *builder, pl_gltf_loader *loader, pl_gltf_primitives *primitives) {
    pl_load *load = builder->load;
    gathering work = {.load = load};
    uint64_t cost = 0;
    for (size_t i = 0; i < primitives->count; i++) {
        pl_gltf_primitive *primitive = &primitives->items[i];
        if (primitive->source || primitive->repeats) {
            continue;
        }
#ifndef PL_HAS_DRACO
        if (primitive->draco) {
            return pl_fail(load, PLINTH_ERROR_FORMAT, pl_whole_model(load),
                           PL_GLTF_PRIMITIVE " needs KHR_draco_mesh_compression, and this plinth "
                                             "was built without Draco",
                           PL_GLTF_PRIMITIVE_ARGS(primitive));
        }
#endif
        cost += pl_gltf_corner_count(primitive) * (primitive->draco ? DRACO_COST : 1);
        primitive->source = pl_add_source(builder);
        if (!primitive->source || !want_views(loader, primitive) ||
            !PL_APPEND(load, &work.list, primitive)) {
            return false;
        }
    }
    uint32_t workers = pl_worker_count(load, cost, CORNERS_PER_WORKER);
    bool done = pl_gltf_load_views(loader) &&
                pl_run_tasks(load, workers, work.list.count, gather_primitive, &work) &&
                pl_report_fault(load, &work.fault) &&
                (load->purpose != PL_FOR_FILE_ORDER || list_positions(builder, &work));
    for (uint32_t i = 0; i < workers; i++) {
        pl_release(load, work.numberings[i].numbers);
    }
    return done;
}

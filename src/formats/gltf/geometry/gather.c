/* The complete route: each primitive becomes a source with just the vertices that it uses. */
#include "base/diagnostics.h"
#include "base/jobs.h"
#include "base/limits.h"
#include "formats/gltf/geometry/draco.h"
#include "formats/gltf/geometry/repair.h"
#include "mesh/influences.h"
#include "mesh/layout/describe.h"
#include "mesh/morphs.h"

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
} gathering;

/* ---- Corners ------------------------------------------------------------------------------- */

static uint32_t *list_vertices(pl_load *load, const pl_gltf_primitive *primitive) {
    uint32_t count = pl_gltf_listed_count(primitive);
    uint32_t vertex_count = pl_gltf_vertex_count(primitive);
    uint32_t *listed = pl_allocate(load, count, sizeof *listed);
    if (listed && primitive->indices) {
        pl_gltf_take_indices(primitive->indices, listed);
    }
    for (uint32_t i = 0; listed && i < count; i++) {
        listed[i] = primitive->indices ? listed[i] : i;
        if (listed[i] >= vertex_count) {
            pl_fail(load, PLINTH_ERROR_DATA, pl_whole_model(load),
                    PL_GLTF_PRIMITIVE ": index %u is out of range: it has %u vertices",
                    PL_GLTF_PRIMITIVE_ARGS(primitive), listed[i], vertex_count);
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

static uint32_t *make_corners(pl_load *load, const pl_gltf_primitive *primitive, size_t count) {
    uint32_t *listed = list_vertices(load, primitive);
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

/* Keeps the file's order if every vertex is used, and otherwise takes them in order of first use.
 */
static bool pick_vertices(pl_load *load, numbering *table, uint32_t vertex_count, uint32_t *corners,
                          size_t corner_count, pl_gltf_pick *pick) {
    if (vertex_count > table->size) {
        pl_release(load, table->numbers);
        table->size = PL_MAX(vertex_count, table->size + table->size / 2);
        table->numbers = pl_allocate_zeroed(load, table->size, sizeof(uint32_t));
    }
    uint32_t *numbers = table->numbers;
    uint32_t *list = pl_allocate(load, PL_MIN(vertex_count, corner_count), sizeof *list);
    if (!numbers || !list) {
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
    for (size_t i = 0; i < count; i++) {
        numbers[list[i]] = 0;
    }
    *pick = (pl_gltf_pick){count < vertex_count ? list : NULL, count};
    pl_release(load, pick->list ? NULL : list);
    return true;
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

static bool gather_channels(pl_load *load, pl_gltf_primitive *primitive, pl_gltf_pick pick) {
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
        primitive->repairs.values[id] = pl_gltf_repair(id, channels[id].values, pick.count);
    }
    if (primitive->repairs.values[PL_TANGENTS] > 0) {
        pl_gltf_replace_tangents(channels[PL_TANGENTS].values, channels[PL_NORMALS].values,
                                 pick.count);
    }
    return primitive->repairs.values[PL_POSITIONS] == 0 ||
           pl_fail(load, PLINTH_ERROR_DATA, pl_whole_model(load),
                   PL_GLTF_PRIMITIVE ": a position in accessors[%zu] is not a finite number",
                   PL_GLTF_PRIMITIVE_ARGS(primitive),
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

static bool add_joint_set(pl_load *load, pl_gltf_primitive *primitive, pl_gltf_pick pick,
                          const pl_gltf_attribute set[2], bool *dropped) {
    if (!pl_count_effort(load, UINT64_C(4) * pick.count)) {
        return false;
    }
    pl_channel *channels = primitive->source->channels;
    float *joints = take(load, set[0].accessor, pick, 4);
    float *weights = take(load, set[1].accessor, pick, 4);
    for (size_t i = 0; joints && weights && i < 4 * (size_t)pick.count; i++) {
        size_t vertex = i / 4;
        if (joints[i] >= 0 && joints[i] < PL_MOST_JOINTS) {
            dropped[vertex] |= pl_add_influence(channels[PL_JOINTS].values + 4 * vertex,
                                                channels[PL_WEIGHTS].values + 4 * vertex,
                                                (uint32_t)joints[i], weights[i]);
        }
    }
    pl_release(load, joints);
    pl_release(load, weights);
    return !pl_failed(load);
}

static bool gather_influences(pl_load *load, pl_gltf_primitive *primitive, pl_gltf_pick pick) {
    pl_channel *channels = primitive->source->channels;
    float *joints = pl_allocate_zeroed(load, pick.count, 4 * sizeof(float));
    float *weights = pl_allocate_zeroed(load, pick.count, 4 * sizeof(float));
    bool *dropped = pl_allocate_zeroed(load, pick.count, sizeof *dropped);
    channels[PL_JOINTS] = (pl_channel){.values = joints, .count = pick.count};
    channels[PL_WEIGHTS] = (pl_channel){.values = weights, .count = pick.count};
    bool done = joints && weights && dropped;
    for (size_t i = PL_JOINTS; done && i < pl_gltf_attribute_count(primitive); i += 2) {
        done = add_joint_set(load, primitive, pick, &primitive->attributes[i], dropped);
    }
    for (size_t i = 0; done && i < pick.count; i++) {
        pl_finish_influences(joints + 4 * i, weights + 4 * i, 0);
        primitive->repairs.influences += dropped[i];
    }
    pl_release(load, dropped);
    return done;
}

static float *take_deltas(pl_load *load, pl_gltf_primitive *primitive,
                          const pl_gltf_accessor *accessor, pl_gltf_pick pick) {
    float *deltas = accessor ? take(load, accessor, pick, 3) : NULL;
    primitive->repairs.deltas += deltas ? pl_gltf_make_finite(deltas, 3 * (size_t)pick.count) : 0;
    return deltas;
}

static bool gather_morphs(pl_load *load, pl_gltf_primitive *primitive, pl_gltf_pick pick) {
    if (!pl_add_morphs(load, primitive->source, (uint32_t)primitive->mesh->morph_count)) {
        return false;
    }
    for (uint32_t i = 0; i < primitive->target_count && !pl_failed(load); i++) {
        const pl_gltf_target *target = &primitive->targets[i];
        pl_morph *morph = &primitive->source->morphs[i];
        morph->positions = take_deltas(load, primitive, target->positions, pick);
        morph->normals = take_deltas(load, primitive, target->normals, pick);
        morph->tangents = take_deltas(load, primitive, target->tangents, pick);
    }
    return !pl_failed(load);
}

static bool fill_source(pl_load *load, pl_gltf_primitive *primitive, numbering *table) {
    pl_source *source = primitive->source;
    if (pl_gltf_corner_count(primitive) > PL_MOST_INDICES) {
        return pl_fail_too_large(load, "indices", PL_MOST_INDICES);
    }
    uint32_t count = (uint32_t)pl_gltf_corner_count(primitive);
    uint32_t *corners = make_corners(load, primitive, count);
    source->channels[PL_POSITIONS].indices = corners;
    /* Where there are no normals, the specification asks for flat ones. */
    source->has_smoothing_groups = !primitive->attributes[PL_NORMALS].accessor;
    primitive->placed.index_count = count;
    pl_gltf_pick pick = {0};
    bool done =
        corners &&
        pick_vertices(load, table, pl_gltf_vertex_count(primitive), corners, count, &pick) &&
        gather_channels(load, primitive, pick) &&
        (!primitive->repairs.values[PL_NORMALS] || drop_unusable_normals(load, source, count)) &&
        (primitive->joint_set_count == 0 || gather_influences(load, primitive, pick)) &&
        (primitive->mesh->morph_count == 0 || gather_morphs(load, primitive, pick));
    pl_release(load, (void *)pick.list);
    return done;
}

/* ---- All the primitives -------------------------------------------------------------------- */

static bool gather_primitive(void *context, size_t task, uint32_t worker) {
    gathering *work = context;
    pl_gltf_primitive *primitive = work->list.items[task];
    pl_gltf_unpacked unpacked = {0};
    bool done = (!primitive->draco || pl_gltf_unpack_draco(work->load, primitive, &unpacked)) &&
                fill_source(work->load, primitive, &work->numberings[worker]);
    pl_gltf_release_unpacked(work->load, &unpacked);
    return done;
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
    for (uint32_t i = 0; i < primitive->target_count; i++) {
        want(loader, primitive->targets[i].positions);
        want(loader, primitive->targets[i].normals);
        want(loader, primitive->targets[i].tangents);
    }
    return (!primitive->draco || pl_gltf_want_view(loader, primitive->draco)) &&
           !pl_failed(loader->load);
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
        cost += pl_gltf_corner_count(primitive) * (primitive->draco ? DRACO_COST : 1);
        primitive->source = pl_add_source(builder);
        if (!primitive->source || !want_views(loader, primitive) ||
            !PL_APPEND(load, &work.list, primitive)) {
            return false;
        }
    }
    uint32_t workers = pl_worker_count(load, cost, CORNERS_PER_WORKER);
    bool done = pl_gltf_load_views(loader) &&
                pl_run_tasks(load, workers, work.list.count, gather_primitive, &work);
    for (uint32_t i = 0; i < workers; i++) {
        pl_release(load, work.numberings[i].numbers);
    }
    return done;
}

/* Finds a geometry's blend channels, reads their shapes as deltas, and weighs in-betweens. */
#include "formats/fbx/scene/shapes.h"

#include "base/limits.h"
#include "base/math/matrix.h"
#include "mesh/morphs.h"

#include <stdlib.h>

#define MOST_TARGETS 65536
#define FULL_PERCENT 100.0
#define MOST_WEIGHT 1e6

struct pl_fbx_deformers {
    pl_fbx_blend_channels *of_nodes;
    size_t node_count;
};

typedef struct target {
    const pl_fbx_record *shape;
    const pl_fbx_record *mask; /* a percent for each of the shape's points, or NULL */
    pl_span name;
    double full_percent;
    size_t order; /* in the file */
} target;

typedef struct blending {
    pl_fbx *fbx;
    PL_ARRAY(target) targets;
    PL_ARRAY(pl_fbx_blend_channel) channels;
} blending;

/* ---- Finding channels and their shapes ----------------------------------------------------- */

static bool add_target(blending *blend, const pl_fbx_record *shape, pl_span name) {
    pl_load *load = blend->fbx->load;
    size_t order = blend->targets.count;
    if (order == MOST_TARGETS) {
        return pl_fail(load, PLINTH_ERROR_LIMIT, pl_fbx_place(blend->fbx->document, shape),
                       "a mesh has more than %d blend shapes", MOST_TARGETS);
    }
    return PL_APPEND(load, &blend->targets, (target){shape, NULL, name, FULL_PERCENT, order});
}

/* Of the targets from `first` on. */
static bool add_channel(blending *blend, const pl_fbx_object *object, const char *property,
                        size_t first) {
    pl_load *load = blend->fbx->load;
    size_t count = blend->targets.count - first;
    double *full_percents = pl_scratch_record(load, count, sizeof(double));
    for (size_t i = 0; full_percents && i < count; i++) {
        full_percents[i] = blend->targets.items[first + i].full_percent;
    }
    /* Some writers give the percent as a record, and not as a property. */
    double recorded = pl_fbx_real(pl_fbx_child(object->record, "DeformPercent"), 0, 0);
    bool is_stated = pl_fbx_find_property(object, property).is_own;
    pl_fbx_blend_channel channel = {.object = object,
                                    .property = property,
                                    .percent = is_stated ? pl_fbx_number(object, property, recorded)
                                                         : recorded,
                                    .first_target = (uint32_t)first,
                                    .target_count = (uint32_t)count,
                                    .full_percents = full_percents};
    return full_percents && PL_APPEND(load, &blend->channels, channel);
}

/* Blender writes no in-betweens, and keeps a shape key's vertex group in FullWeights instead. */
static bool is_mask(const pl_fbx *fbx, const pl_fbx_record *weights, const pl_fbx_record *shape) {
    size_t count = pl_fbx_count(weights);
    return count == pl_fbx_count(pl_fbx_child(shape, "Indexes")) &&
           (count > 1 || pl_fbx_is_made_by(fbx->document, "Blender"));
}

static int compare_targets(const void *first, const void *second) {
    const target *a = first;
    const target *b = second;
    if (a->full_percent != b->full_percent) {
        return a->full_percent < b->full_percent ? -1 : 1;
    }
    return a->order < b->order ? -1 : 1;
}

/* Shapes whose percents are not stated are spread evenly. */
static bool order_targets(const pl_fbx *fbx, const pl_fbx_object *channel, target *targets,
                          size_t count) {
    const pl_fbx_record *record = pl_fbx_child(channel->record, "FullWeights");
    if (count == 1 && is_mask(fbx, record, targets->shape)) {
        targets->mask = record;
        return true;
    }
    size_t stated_count = pl_fbx_count(record);
    float *stated = stated_count ? pl_fbx_read_array(fbx->document, record, PL_FBX_FLOATS) : NULL;
    for (size_t i = 0; i < count; i++) {
        bool is_stated = stated && i < stated_count && pl_are_finite(&stated[i], 1);
        targets[i].full_percent =
            is_stated ? stated[i] : FULL_PERCENT * (double)(i + 1) / (double)count;
    }
    pl_release(fbx->load, stated);
    qsort(targets, count, sizeof *targets, compare_targets);
    return !pl_failed(fbx->load);
}

/* Autodesk's programs call a channel "deformer.channel". */
static pl_span without_prefix(pl_span name, pl_span prefix) {
    bool has_it = name.size > prefix.size + 1 && name.start[prefix.size] == '.' &&
                  pl_span_equals((pl_span){name.start, prefix.size}, prefix);
    return has_it ? pl_span_between(name.start + prefix.size + 1, name.start + name.size) : name;
}

static bool find_channel(blending *blend, const pl_fbx_object *channel, pl_span name) {
    if (!pl_count_effort(blend->fbx->load, channel->source_count)) {
        return false;
    }
    size_t first = blend->targets.count;
    for (size_t i = 0; i < channel->source_count; i++) {
        const pl_fbx_object *shape = channel->sources[i].object;
        if (pl_fbx_is(shape, "Geometry", "Shape") &&
            !add_target(blend, shape->record, shape->name.size > 0 ? shape->name : name)) {
            return false;
        }
    }
    size_t count = blend->targets.count - first;
    if (count == 0) {
        return true;
    }
    if (!order_targets(blend->fbx, channel, blend->targets.items + first, count)) {
        return false;
    }
    if (name.size > 0) {
        PL_LAST(&blend->targets).name = name;
    }
    return add_channel(blend, channel, "DeformPercent", first);
}

static bool find_deformers(blending *blend, const pl_fbx_object *geometry) {
    for (size_t i = 0; i < geometry->source_count; i++) {
        const pl_fbx_object *deformer = geometry->sources[i].object;
        size_t count = pl_fbx_is(deformer, "Deformer", "BlendShape") ? deformer->source_count : 0;
        if (!pl_count_effort(blend->fbx->load, 8 * (uint64_t)count)) {
            return false;
        }
        for (size_t j = 0; j < count; j++) {
            const pl_fbx_object *channel = deformer->sources[j].object;
            if (pl_fbx_is(channel, "Deformer", "BlendShapeChannel") &&
                !find_channel(blend, channel, without_prefix(channel->name, deformer->name))) {
                return false;
            }
        }
    }
    return true;
}

/* Old files keep shapes inside their geometry, each with a property of its name. */
static bool find_inner_shapes(blending *blend, const pl_fbx_object *geometry,
                              const pl_fbx_object *model) {
    const pl_fbx_record *shape = pl_fbx_child(geometry->record, "Shape");
    for (; shape; shape = pl_fbx_next_alike(shape)) {
        pl_span name = pl_fbx_text(shape, 0);
        const char *property = pl_scratch_string(blend->fbx->load, name);
        if (!property || !add_target(blend, shape, name)) {
            return false;
        }
        const pl_fbx_object *owner =
            pl_fbx_find_property(geometry, property).record ? geometry : model;
        if (!add_channel(blend, owner, property, blend->targets.count - 1)) {
            return false;
        }
    }
    return true;
}

/* ---- Reading deltas ------------------------------------------------------------------------ */

/* The control points that a shape moves. */
typedef struct sparse_points {
    pl_source *source;
    uint32_t target;
    const uint32_t *indices; /* PL_NONE for those that the geometry lacks */
    const float *percents;   /* or NULL */
    size_t count;
} sparse_points;

/* Returns how many deltas had to be skipped. */
static size_t read_deltas(const pl_fbx *fbx, const pl_fbx_record *record,
                          const sparse_points *points, pl_channel_id channel) {
    size_t count = PL_MIN(points->count, pl_fbx_count(record) / 3);
    float *deltas = count ? pl_fbx_read_array(fbx->document, record, PL_FBX_FLOATS) : NULL;
    size_t skipped = record ? points->count - count : 0;
    bool moves = false;
    for (size_t i = 0; deltas && i < count; i++) {
        float *delta = deltas + 3 * i;
        for (size_t axis = 0; points->percents && axis < 3; axis++) {
            delta[axis] *= points->percents[i] / (float)FULL_PERCENT;
        }
        if (points->indices[i] == PL_NONE || !pl_are_finite(delta, 3)) {
            memset(delta, 0, 3 * sizeof(float));
            skipped++;
        }
        moves = moves || pl_delta_moves(delta, 3);
    }
    if (moves) {
        pl_deltas list = {points->target, channel, deltas, (uint32_t)count, false};
        pl_add_deltas(fbx->load, points->source, list, points->indices);
    } else {
        pl_release(fbx->load, deltas);
    }
    return skipped;
}

static bool read_target(const pl_fbx *fbx, const target *from, uint32_t number, pl_source *source) {
    const pl_fbx_record *record = pl_fbx_child(from->shape, "Indexes");
    if (pl_fbx_count(record) == 0) {
        return true;
    }
    uint32_t *indices = pl_fbx_read_array(fbx->document, record, PL_FBX_INT32S);
    float *percents =
        from->mask ? pl_fbx_read_array(fbx->document, from->mask, PL_FBX_FLOATS) : NULL;
    if (pl_failed(fbx->load)) {
        return false;
    }
    sparse_points points = {source, number, indices, percents, pl_fbx_count(record)};
    for (size_t i = 0; i < points.count; i++) {
        indices[i] = indices[i] < source->channels[PL_POSITIONS].count ? indices[i] : PL_NONE;
    }
    size_t skipped = read_deltas(fbx, pl_fbx_child(from->shape, "Vertices"), &points, PL_POSITIONS);
    read_deltas(fbx, pl_fbx_child(from->shape, "Normals"), &points, PL_NORMALS);
    pl_release(fbx->load, indices);
    pl_release(fbx->load, percents);
    return !pl_failed(fbx->load) &&
           (skipped == 0 ||
            pl_warn_times(fbx->load, "bad-blend-shape", pl_fbx_place(fbx->document, from->shape),
                          skipped,
                          "a shape's offset is not a number or has no vertex, and is skipped"));
}

static bool read_targets(const blending *blend, plinth_mesh *mesh, pl_source *source) {
    pl_load *load = blend->fbx->load;
    size_t count = blend->targets.count;
    const char **names = pl_record(load, count, sizeof(void *));
    bool ok = names != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        const target *from = &blend->targets.items[i];
        names[i] = pl_scene_string(load, from->name);
        ok = names[i] && read_target(blend->fbx, from, (uint32_t)i, source);
    }
    mesh->morph_names = names;
    mesh->morph_count = count;
    return ok;
}

/* ---- Weights ------------------------------------------------------------------------------- */

static bool give_channels(pl_fbx *fbx, pl_fbx_blend_channels channels, size_t target_count,
                          plinth_node *node) {
    if (!fbx->deformers) {
        struct pl_fbx_deformers *made = pl_scratch_record(fbx->load, 1, sizeof *made);
        pl_fbx_blend_channels *of_nodes =
            pl_scratch_record(fbx->load, fbx->builder->nodes.count, sizeof *of_nodes);
        if (!made || !of_nodes) {
            return false;
        }
        *made = (struct pl_fbx_deformers){of_nodes, fbx->builder->nodes.count};
        fbx->deformers = made;
    }
    fbx->deformers->of_nodes[node->index] = channels;
    float *weights = pl_record(fbx->load, target_count, sizeof(float));
    for (size_t i = 0; weights && i < channels.count; i++) {
        pl_fbx_weigh_targets(&channels.items[i], channels.items[i].percent, weights);
    }
    node->morph_weights = weights;
    return weights != NULL;
}

bool pl_fbx_add_shapes(pl_fbx *fbx, const pl_fbx_object *geometry, plinth_mesh *mesh,
                       pl_source *source, const pl_fbx_object *const *models, size_t model_count) {
    blending blend = {.fbx = fbx};
    if (!find_deformers(&blend, geometry) ||
        (blend.targets.count == 0 && !find_inner_shapes(&blend, geometry, models[0]))) {
        return false;
    }
    if (blend.targets.count == 0) {
        return true;
    }
    pl_fbx_blend_channels channels = {blend.channels.items, blend.channels.count};
    bool ok = read_targets(&blend, mesh, source);
    for (size_t i = 0; ok && i < model_count; i++) {
        ok = give_channels(fbx, channels, mesh->morph_count, fbx->made[models[i]->index].node);
    }
    pl_release(fbx->load, blend.targets.items);
    return ok;
}

pl_fbx_blend_channels pl_fbx_channels_of(const pl_fbx *fbx, const plinth_node *node) {
    bool is_listed = fbx->deformers && node->index < fbx->deformers->node_count;
    return is_listed ? fbx->deformers->of_nodes[node->index] : (pl_fbx_blend_channels){0};
}

/* A channel's stops are its targets and, at 0 percent, the mesh itself, which is stop `base`. */
static double percent_at(const pl_fbx_blend_channel *channel, size_t base, size_t stop) {
    return stop == base ? 0 : channel->full_percents[stop - (stop > base)];
}

void pl_fbx_weigh_targets(const pl_fbx_blend_channel *channel, double percent, float *weights) {
    weights += channel->first_target;
    size_t base = 0;
    for (size_t i = 0; i < channel->target_count; i++) {
        weights[i] = 0;
        base += channel->full_percents[i] < 0;
    }
    /* Past either end, the blend of the last two stops carries on. */
    size_t low = 0;
    while (low + 1 < channel->target_count && percent_at(channel, base, low + 1) < percent) {
        low++;
    }
    double from = percent_at(channel, base, low);
    double width = percent_at(channel, base, low + 1) - from;
    double share = width > 0 ? (percent - from) / width : 0;
    share = share > -MOST_WEIGHT ? PL_MIN(share, MOST_WEIGHT) : -MOST_WEIGHT;
    if (low != base) {
        weights[low - (low > base)] = (float)(1 - share);
    }
    if (low + 1 != base) {
        weights[low + 1 - (low + 1 > base)] = (float)share;
    }
}

/* A take is baked as one job for each node that it moves, morphs or hides, and for each camera,
 * light and material that it changes. */
#include "formats/fbx/animation/animations.h"

#include "base/jobs.h"
#include "formats/fbx/animation/sampling.h"
#include "formats/fbx/animation/subjects.h"
#include "formats/fbx/animation/unplayed.h"
#include "formats/fbx/animation/values.h"
#include "formats/fbx/scene/materials/materials.h"
#include "formats/fbx/scene/nodes.h"
#include "formats/fbx/scene/shapes.h"
#include "formats/fbx/scene/transforms.h"
#include "scene/animatable.h"
#include "scene/rigs.h"

/* The work that all of a file's jobs share for samples between keys. */
#define LEEWAY (1 << 27)
#define WORK_PER_WORKER 8000
#define TRANSFORM_WIDTH (sizeof(plinth_transform) / sizeof(float))

enum {
    ROTATION_PROPERTY = 1,
    SCALING_PROPERTY = 2
};

/* A child that doesn't inherit its parent's matrix is an heir: its own transform depends on the
 * scale above it. All but the first two fields are for the take in hand, and else as at rest. */
typedef struct node_state {
    pl_fbx_placement placement; /* at rest */
    bool has_heirs;
    pl_fbx_heritage heritage;
    bool heritage_is_driven, heritage_changes;
} node_state;

typedef struct job {
    plinth_property property; /* translation stands for the whole transform */
    const plinth_node *node;
    const plinth_material *material;
    const pl_fbx_object *object; /* that states the values, for a job of values.c */
    pl_baked baked;
    const pl_fbx_record *damaged_record;
} job;

typedef struct baker {
    pl_fbx *fbx;
    pl_fbx_takes takes;
    const pl_fbx_take *take;
    node_state *states; /* for each node */
    pl_fbx_subjects subjects;
    pl_fbx_aimers aimers;
    PL_ARRAY(job) jobs;
} baker;

/* The state of the node's parent if the node is an heir, and otherwise NULL. */
static node_state *benefactor_of(const baker *b, const plinth_node *node) {
    bool is_heir = b->states[node->index].placement.inheritance != PL_FBX_INHERIT_MATRIX;
    return node->parent && is_heir ? &b->states[node->parent->index] : NULL;
}

static const pl_fbx_heritage *heritage_of_parent(const baker *b, const plinth_node *node) {
    return node->parent ? &b->states[node->parent->index].heritage : NULL;
}

static bool connect_placement(const baker *b, pl_fbx_mixer *mixer, const plinth_node *node,
                              size_t property, pl_fbx_placement *placement) {
    pl_fbx_variable variable = {
        .values = (void *)((char *)placement + pl_fbx_placement_properties[property].offset),
        .width = 3,
        .is_scale = property == SCALING_PROPERTY,
        .rotation_axes = property == ROTATION_PROPERTY ? placement->rotation_axes : NULL};
    return pl_fbx_connect(mixer, b->fbx->models.items[node->index],
                          pl_fbx_placement_properties[property].name, variable);
}

/* Gives the job a track for each of `count` properties, from its own on. */
static bool list_tracks(pl_load *load, job *work, const size_t *widths, size_t count) {
    plinth_track *tracks = pl_allocate(load, count, sizeof *tracks);
    for (size_t i = 0; tracks && i < count; i++) {
        tracks[i] = (plinth_track){.node = work->node,
                                   .property = (plinth_property)(work->property + i),
                                   .width = widths[i]};
    }
    work->baked = (pl_baked){.tracks = tracks, .track_count = count};
    return tracks != NULL;
}

/* ---- Transforms ---------------------------------------------------------------------------- */

/* A node, and then those above it whose changing scale reaches it. */
typedef struct lineage {
    PL_ARRAY(pl_fbx_placement) placements;
    const pl_fbx_heritage *above; /* what the last of them inherits */
    const double *origin;
} lineage;

static void evaluate_transform(void *context, float *values) {
    const lineage *line = context;
    const pl_fbx_heritage *parent = line->above;
    pl_fbx_heritage heritages[2];
    for (size_t i = line->placements.count; i-- > 0;) {
        plinth_transform transform = pl_fbx_evaluate_placement(&line->placements.items[i], parent,
                                                               line->origin, &heritages[i % 2]);
        memcpy(values, &transform, sizeof transform);
        parent = &heritages[i % 2];
    }
}

static bool trace_lineage(const baker *b, pl_fbx_mixer *mixer, const plinth_node *node,
                          lineage *line) {
    for (const plinth_node *at = node;; at = at->parent) {
        if (!PL_APPEND(b->fbx->load, &line->placements, b->states[at->index].placement)) {
            return false;
        }
        line->above = heritage_of_parent(b, at);
        const node_state *benefactor = benefactor_of(b, at);
        if (!benefactor || !benefactor->heritage_changes) {
            break;
        }
    }
    pl_fbx_placement *placements = line->placements.items;
    for (size_t i = 0; i < PL_FBX_PLACEMENT_PROPERTY_COUNT; i++) {
        if (!connect_placement(b, mixer, node, i, placements)) {
            return false;
        }
    }
    for (size_t i = 1; i < line->placements.count; i++) {
        node = node->parent;
        if (!connect_placement(b, mixer, node, SCALING_PROPERTY, &placements[i])) {
            return false;
        }
    }
    return pl_fbx_spend(mixer->takes, line->placements.count * TRANSFORM_WIDTH);
}

/* The first three properties of a placement are in the order of plinth_property. */
static uint32_t find_unkeyed(const baker *b, const plinth_node *node) {
    uint32_t unkeyed = 0;
    for (plinth_property i = 0; i <= PLINTH_PROPERTY_OUTER_SCALE; i++) {
        const char *name = pl_fbx_placement_properties[PL_MIN((int)i, SCALING_PROPERTY)].name;
        if (!pl_fbx_find_driver(&b->takes, b->take, b->fbx->models.items[node->index], name)) {
            unkeyed |= PL_PROPERTY_BIT(i);
        }
    }
    return unkeyed;
}

static bool bake_transform(const baker *b, job *work, pl_fbx_motion motion) {
    lineage line = {.origin = b->fbx->builder->origin};
    if (!trace_lineage(b, motion.mixer, work->node, &line)) {
        return false;
    }
    float rest[TRANSFORM_WIDTH];
    memcpy(rest, &work->node->transform, sizeof rest);
    motion.evaluate = evaluate_transform;
    motion.context = &line;
    motion.width = TRANSFORM_WIDTH;
    motion.rest = rest;
    motion.cost = TRANSFORM_WIDTH + 2 * line.placements.count;
    bool is_baked = list_tracks(b->fbx->load, work, (const size_t[]){3, 4, 3, 3}, 4) &&
                    pl_fbx_bake(&motion, &work->baked);
    work->baked.unkeyed = find_unkeyed(b, work->node);
    pl_release(b->fbx->load, line.placements.items);
    return is_baked;
}

/* ---- Morph weights ------------------------------------------------------------------------- */

typedef struct face {
    pl_fbx_blend_channels channels;
    double *percents;
} face;

static void evaluate_weights(void *context, float *values) {
    const face *shapes = context;
    for (size_t i = 0; i < shapes->channels.count; i++) {
        pl_fbx_weigh_targets(&shapes->channels.items[i], shapes->percents[i], values);
    }
}

static bool bake_weights(const baker *b, job *work, pl_fbx_motion motion) {
    pl_load *load = b->fbx->load;
    face shapes = {.channels = pl_fbx_channels_of(b->fbx, work->node)};
    const pl_fbx_blend_channel *last = &shapes.channels.items[shapes.channels.count - 1];
    motion.width = last->first_target + last->target_count;
    shapes.percents = pl_allocate(load, shapes.channels.count, sizeof(double));
    float *rest = pl_allocate(load, motion.width, sizeof(float));
    if (!shapes.percents || !rest || !pl_fbx_spend(motion.mixer->takes, motion.width)) {
        return false;
    }
    for (size_t i = 0; i < shapes.channels.count; i++) {
        const pl_fbx_blend_channel *channel = &shapes.channels.items[i];
        shapes.percents[i] = channel->percent;
        pl_fbx_variable percent = {.values = &shapes.percents[i], .width = 1};
        if (*channel->property &&
            !pl_fbx_connect(motion.mixer, channel->object, channel->property, percent)) {
            return false;
        }
    }
    evaluate_weights(&shapes, rest);
    motion.evaluate = evaluate_weights;
    motion.context = &shapes;
    motion.rest = rest;
    motion.cost = motion.width;
    bool is_baked = list_tracks(load, work, &motion.width, 1) && pl_fbx_bake(&motion, &work->baked);
    pl_release(load, shapes.percents);
    pl_release(load, rest);
    return is_baked;
}

/* ---- Takes --------------------------------------------------------------------------------- */

static bool run_job(void *context, size_t task, uint32_t worker) {
    (void)worker;
    baker *b = context;
    job *work = &b->jobs.items[task];
    pl_fbx_mixer mixer = {.takes = &b->takes, .take = b->take};
    pl_fbx_motion motion = {.mixer = &mixer,
                            .leeway = LEEWAY / b->takes.list.count / b->jobs.count};
    plinth_track subject = {
        .node = work->node, .property = work->property, .material = work->material};
    bool is_baked =
        work->object ? pl_fbx_bake_values(b->fbx, &subject, work->object, motion, &work->baked)
        : work->property == PLINTH_PROPERTY_MORPH_WEIGHTS ? bake_weights(b, work, motion)
                                                          : bake_transform(b, work, motion);
    work->damaged_record = mixer.damaged_record;
    pl_fbx_release_mixer(&mixer);
    return is_baked;
}

static bool find_heritage(baker *b, const plinth_node *node) {
    node_state *state = &b->states[node->index];
    const node_state *benefactor = benefactor_of(b, node);
    pl_fbx_placement placement = state->placement;
    pl_fbx_mixer mixer = {.takes = &b->takes, .take = b->take};
    if (!connect_placement(b, &mixer, node, SCALING_PROPERTY, &placement)) {
        return false;
    }
    pl_fbx_mix(&mixer, b->take->start);
    pl_fbx_evaluate_placement(&placement, heritage_of_parent(b, node), b->fbx->builder->origin,
                              &state->heritage);
    state->heritage_is_driven =
        mixer.terms.count > 0 || (benefactor && benefactor->heritage_is_driven);
    state->heritage_changes =
        mixer.curves.count > 0 || (benefactor && benefactor->heritage_changes);
    pl_fbx_release_mixer(&mixer);
    return true;
}

/* Its parent must be at rest. */
static void put_to_rest(baker *b, const plinth_node *node) {
    node_state *state = &b->states[node->index];
    if (state->has_heirs) {
        pl_fbx_evaluate_placement(&state->placement, heritage_of_parent(b, node),
                                  b->fbx->builder->origin, &state->heritage);
        state->heritage_is_driven = state->heritage_changes = false;
    }
}

static bool add_value_job(baker *b, job work) {
    const char *property = work.property == PLINTH_PROPERTY_VISIBILITY ? "Visibility" : "";
    return !work.object || !pl_fbx_find_driver(&b->takes, b->take, work.object, property) ||
           PL_APPEND(b->fbx->load, &b->jobs, work);
}

/* A level of detail's Visibility says only how far away the artist's camera was. */
static bool add_value_jobs(baker *b, const plinth_node *node) {
    const pl_fbx *fbx = b->fbx;
    const pl_fbx_object *model = fbx->models.items[node->index];
    const pl_fbx_object *const objects[] = {
        fbx->made[model->index].is_level_of_detail ? NULL : model,
        node->camera ? pl_fbx_attribute(fbx, model, "Camera") : NULL,
        node->light ? pl_fbx_attribute(fbx, model, "Light") : NULL};
    static const plinth_property properties[] = {PLINTH_PROPERTY_VISIBILITY, PLINTH_PROPERTY_CAMERA,
                                                 PLINTH_PROPERTY_LIGHT};
    for (size_t i = 0; i < PL_COUNT_OF(objects); i++) {
        if (!add_value_job(b,
                           (job){.property = properties[i], .node = node, .object = objects[i]})) {
            return false;
        }
    }
    return true;
}

static bool add_jobs(baker *b, const plinth_node *node) {
    pl_fbx_blend_channels channels = pl_fbx_channels_of(b->fbx, node);
    if (!pl_fbx_spend(&b->takes, 1 + channels.count) ||
        (b->states[node->index].has_heirs && !find_heritage(b, node))) {
        return false;
    }
    const node_state *benefactor = benefactor_of(b, node);
    bool moves = (benefactor && benefactor->heritage_is_driven) ||
                 pl_fbx_find_driver(&b->takes, b->take, b->fbx->models.items[node->index], "");
    bool morphs = false;
    for (size_t i = 0; i < channels.count && !morphs; i++) {
        const pl_fbx_blend_channel *channel = &channels.items[i];
        morphs = pl_fbx_find_driver(&b->takes, b->take, channel->object, channel->property);
    }
    return (!moves || PL_APPEND(b->fbx->load, &b->jobs, (job){.node = node})) &&
           (!morphs || PL_APPEND(b->fbx->load, &b->jobs,
                                 (job){.property = PLINTH_PROPERTY_MORPH_WEIGHTS, .node = node})) &&
           add_value_jobs(b, node);
}

static bool add_results(const baker *b, job *done, plinth_track *previous) {
    pl_fbx *fbx = b->fbx;
    return pl_add_baked_tracks(fbx->builder, &done->baked, previous) &&
           (!done->damaged_record ||
            pl_warn(fbx->load, "bad-keys", pl_fbx_place(fbx->document, done->damaged_record),
                    "keys that are out of order or can't be read are left out of a curve")) &&
           (!done->baked.is_coarse ||
            pl_warn(fbx->load, "coarse-animation", pl_whole_model(fbx->load),
                    "'%.*s' is too long or too fast to follow closely between its keys; export it "
                    "with its animation baked",
                    PL_SPAN_ARGS(b->take->name)));
}

static bool add_material_job(baker *b, const plinth_material *material) {
    return add_value_job(b, (job){.property = PLINTH_PROPERTY_MATERIAL,
                                  .material = material,
                                  .object = pl_fbx_material_object(b->fbx, material)});
}

static bool list_jobs(baker *b) {
    const pl_builder *builder = b->fbx->builder;
    size_t node_count = b->fbx->models.count;
    for (size_t i = 0; i < b->subjects.list.count && b->subjects.list.items[i] < node_count; i++) {
        put_to_rest(b, builder->nodes.items[b->subjects.list.items[i]]);
    }
    b->jobs.count = 0;
    bool ok = pl_fbx_list_subjects(b->fbx, &b->takes, b->take, &b->subjects);
    for (size_t i = 0; ok && i < b->subjects.list.count; i++) {
        size_t subject = b->subjects.list.items[i];
        ok = subject < node_count
                 ? add_jobs(b, builder->nodes.items[subject])
                 : add_material_job(b, builder->materials.list.items[subject - node_count]);
    }
    return ok;
}

/* Keys that lie far apart have samples between them. */
static uint64_t work_of_take(const baker *b) {
    double frames = (b->take->stop - b->take->start) * b->takes.frame_rate;
    return b->take->key_count + b->jobs.count * (uint64_t)PL_MIN(frames, 1000) * 3;
}

static bool add_animation(baker *b) {
    pl_fbx *fbx = b->fbx;
    if (!list_jobs(b)) {
        return false;
    }
    plinth_animation *animation = pl_add_animation(fbx->builder, b->take->name);
    uint32_t workers = pl_worker_count(fbx->load, work_of_take(b), WORK_PER_WORKER);
    if (!animation || !pl_run_tasks(fbx->load, workers, b->jobs.count, run_job, b)) {
        return false;
    }
    animation->duration = (float)(b->take->stop - b->take->start);
    plinth_track previous = {0};
    for (size_t i = 0; i < b->jobs.count; i++) {
        if (!add_results(b, &b->jobs.items[i], &previous)) {
            return false;
        }
    }
    return pl_fbx_warn_of_unplayed(fbx, &b->takes, b->take, &b->aimers);
}

bool pl_fbx_add_animations(pl_fbx *fbx) {
    baker b = {.fbx = fbx};
    if (!pl_fbx_read_takes(fbx->graph, &b.takes)) {
        return false;
    }
    if (b.takes.list.count == 0) {
        return true;
    }
    b.states = pl_allocate_zeroed(fbx->load, fbx->models.count, sizeof *b.states);
    if (!b.states || !pl_fbx_begin_subjects(fbx, &b.takes, &b.subjects) ||
        !pl_fbx_find_aimers(fbx, &b.aimers)) {
        return false;
    }
    for (size_t i = 0; i < fbx->models.count; i++) {
        b.states[i].placement = pl_fbx_read_placement(fbx->models.items[i]);
        node_state *benefactor = benefactor_of(&b, fbx->builder->nodes.items[i]);
        if (benefactor) {
            benefactor->has_heirs = true;
            if (!pl_fbx_add_heir(fbx, &b.subjects, fbx->builder->nodes.items[i])) {
                return false;
            }
        }
    }
    for (size_t i = 0; i < fbx->models.count; i++) {
        put_to_rest(&b, fbx->builder->nodes.items[i]);
    }
    for (size_t i = 0; i < b.takes.list.count; i++) {
        b.take = &b.takes.list.items[i];
        if (!add_animation(&b)) {
            return false;
        }
    }
    pl_release(fbx->load, b.states);
    return true;
}

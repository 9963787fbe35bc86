/* Moves the keys of translation, rotation and scale into the target's spaces. Mostly each key maps
 * to one key. A node is sampled anew only where it takes on the motion of source nodes that the
 * target lacks, or has another parent there. */
#include "base/limits.h"
#include "base/math/transform.h"
#include "base/sort.h"
#include "scene/clips/binding.h"
#include "scene/pose/keys.h"
#include "scene/rigs.h"
#include "scene/sampling.h"

#define FLOATS_IN_TRANSFORM (sizeof(plinth_transform) / sizeof(float))
#define SPLITS_PER_KEY 16
#define EFFORT_PER_LINK 8
/* A held value that is this near to rest, as a share of its size, needs no track. */
#define AS_AT_REST 1e-5F

/* The nodes between one and its anchor, which the other scene lacks. */
typedef struct node_gap {
    pl_similarity at_rest;
    bool has_tracks, varies;
} node_gap;

/* One node's transform becomes before * transform * after. */
typedef struct key_change {
    pl_binding *binding;
    const plinth_node *source, *target;
    pl_similarity before, after;
    /* For sampling: `before` then starts from this node's space, or with NULL from the world. */
    const plinth_node *reference;
    bool is_below_reference;
    uint64_t effort; /* of one sample */
} key_change;

static plinth_transform own_transform_at(const pl_binding *binding, const plinth_node *node,
                                         float seconds) {
    plinth_transform transform = node->transform;
    for (plinth_property i = 0; i <= PLINTH_PROPERTY_OUTER_SCALE; i++) {
        const plinth_track *track = binding->keyed[node->index].tracks[i];
        if (track) {
            pl_sample_track(track, seconds, pl_transform_values(&transform, i));
        }
    }
    return transform;
}

static plinth_transform source_transform_at(const pl_binding *binding, const plinth_node *node,
                                            float seconds) {
    plinth_transform transform = pl_is_outer_part(binding, node)
                                     ? pl_identity_transform()
                                     : own_transform_at(binding, node, seconds);
    if (pl_is_outer_part(binding, node->parent)) {
        const plinth_transform outer = own_transform_at(binding, node->parent, seconds);
        memcpy(transform.translation, outer.translation, sizeof outer.translation);
        memcpy(transform.outer_scale, outer.scale, sizeof outer.scale);
    }
    return transform;
}

pl_similarity pl_source_space_at(const pl_binding *binding, const plinth_node *node,
                                 const plinth_node *ancestor, float seconds) {
    pl_similarity space = pl_no_change();
    for (; node && node != ancestor; node = node->parent) {
        plinth_transform transform = source_transform_at(binding, node, seconds);
        space = pl_similarity_product(pl_similarity_of(&transform), space);
    }
    return pl_mirrored_if(binding->mirrors, space);
}

/* ---- One value ----------------------------------------------------------------------------- */

/* Each axis takes the scale of the one that `turn` lays it nearest to. */
static void swap_scales(const float scale[3], pl_quaternion turn, double factor, float out[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        pl_vector laid = pl_rotated(turn, (pl_vector){axis == 0, axis == 1, axis == 2});
        double x = fabs(laid.x), y = fabs(laid.y), z = fabs(laid.z);
        out[axis] = pl_nearest_finite(scale[x >= y && x >= z ? 0 : y >= z ? 1 : 2] * factor);
    }
}

/* All of it is linear but the shift, so it serves for a spline's slopes too. */
static void change_value(const key_change *change, plinth_property property, bool is_slope,
                         const float *value, float *out) {
    pl_similarity before = change->before, own = pl_no_change();
    if (property == PLINTH_PROPERTY_TRANSLATION) {
        own.shift = pl_vector_at(value, 0);
        before.shift = is_slope ? (pl_vector){0, 0, 0} : before.shift;
        pl_store_vector(pl_moved_by(before, pl_mirrored_if(change->binding->mirrors, own).shift),
                        out);
    } else if (property == PLINTH_PROPERTY_ROTATION) {
        own.rotation = pl_quaternion_at(value);
        own = pl_similarity_product(before, pl_mirrored_if(change->binding->mirrors, own));
        pl_store_quaternion(pl_quaternion_product(own.rotation, change->after.rotation), out);
    } else if (property == PLINTH_PROPERTY_SCALE) {
        swap_scales(value, change->after.rotation, before.scale * change->after.scale, out);
    } else {
        swap_scales(value, pl_conjugate(before.rotation), 1, out);
    }
}

/* ---- Key by key ---------------------------------------------------------------------------- */

static bool is_as_at_rest(const plinth_track *track, const float *value) {
    const float *rest = pl_transform_values(&track->node->transform, track->property);
    float size = 0, apart = 0, apart_if_negated = 0;
    for (size_t i = 0; i < track->width; i++) {
        size = fmaxf(size, fabsf(rest[i]));
        apart = fmaxf(apart, fabsf(value[i] - rest[i]));
        apart_if_negated = fmaxf(apart_if_negated, fabsf(value[i] + rest[i]));
    }
    bool is_rotation = track->property == PLINTH_PROPERTY_ROTATION;
    return (is_rotation ? fminf(apart, apart_if_negated) : apart) <= AS_AT_REST * size;
}

static bool bind_held_value(const key_change *change, plinth_property property) {
    pl_binding *binding = change->binding;
    const plinth_track track = {
        .node = change->target, .property = property, .width = pl_transform_width(property)};
    float value[4];
    change_value(change, property, false, pl_transform_values(&change->source->transform, property),
                 value);
    return is_as_at_rest(&track, value)
               ? pl_add_hold(binding->builder, track.node, PL_PROPERTY_BIT(property))
               : pl_add_constant_track(binding->builder, track, value, &binding->previous);
}

static bool bind_keys(const key_change *change, const plinth_track *original) {
    pl_binding *binding = change->binding;
    plinth_track track = *original;
    track.node = change->target;
    float *values = pl_copy_keys(binding->builder->load, &track);
    size_t per_key = pl_values_per_key(&track);
    for (size_t i = 0; values && i < track.key_count * per_key; i++) {
        change_value(change, track.property, i % per_key != per_key / 2,
                     original->values + i * track.width, values + i * track.width);
    }
    return values && pl_add_baked_track(binding->builder, track, &binding->previous);
}

static bool bind_key_by_key(const key_change *change) {
    const pl_keyed_node *keyed = &change->binding->keyed[change->source->index];
    for (plinth_property i = 0; i <= PLINTH_PROPERTY_OUTER_SCALE; i++) {
        /* The two scales are one to a file that has only the first. */
        uint32_t bits = PL_PROPERTY_BIT(i) | PL_PROPERTY_BIT(PL_MIN(i, PLINTH_PROPERTY_SCALE));
        if (keyed->tracks[i] ? !bind_keys(change, keyed->tracks[i])
                             : keyed->properties & bits && !bind_held_value(change, i)) {
            return false;
        }
    }
    return true;
}

/* ---- Sampling ------------------------------------------------------------------------------ */

static void evaluate_bound_node(void *context, double time, float *values) {
    key_change change = *(const key_change *)context;
    const pl_binding *binding = change.binding;
    plinth_transform result = change.target->transform;
    if (pl_count_effort(binding->builder->load, change.effort)) {
        const plinth_node *top = change.is_below_reference ? change.reference : NULL;
        pl_similarity above = pl_similarity_product(
            pl_similarity_inverse(pl_source_space_at(binding, change.reference, top, (float)time)),
            pl_source_space_at(binding, change.source->parent, top, (float)time));
        change.before = pl_similarity_product(change.before, above);
        plinth_transform own = source_transform_at(binding, change.source, (float)time);
        for (plinth_property i = 0; i <= PLINTH_PROPERTY_OUTER_SCALE; i++) {
            change_value(&change, i, false, pl_transform_values(&own, i),
                         pl_transform_values(&result, i));
        }
    }
    memcpy(values, &result, sizeof result);
}

/* Of a node and of those above it, up to one that is left out. */
static bool list_key_times(key_change *change, const plinth_node *node, const plinth_node *top,
                           pl_moments *moments) {
    pl_load *load = change->binding->builder->load;
    for (; node && node != top; node = node->parent) {
        change->effort += EFFORT_PER_LINK;
        for (plinth_property i = 0; i <= PLINTH_PROPERTY_OUTER_SCALE; i++) {
            const plinth_track *track = change->binding->keyed[node->index].tracks[i];
            size_t count = track ? track->key_count : 0;
            if (!pl_count_effort(load, 1 + count) || !PL_RESERVE(load, moments, count)) {
                return false;
            }
            for (size_t k = 0; k < count; k++) {
                moments->items[moments->count++] = (pl_moment){.time = track->times[k]};
            }
        }
    }
    return true;
}

static int compare_key_times(const void *a, const void *b) {
    return PL_COMPARE(((const pl_moment *)a)->time, ((const pl_moment *)b)->time);
}

static bool bind_by_sampling(key_change *change) {
    pl_binding *binding = change->binding;
    pl_load *load = binding->builder->load;
    const plinth_node *top = change->is_below_reference ? change->reference : NULL;
    pl_moments moments = {0};
    pl_baked baked = {.tracks = pl_allocate(load, 4, sizeof(plinth_track)), .track_count = 4};
    if (!baked.tracks || !PL_APPEND(load, &moments, (pl_moment){.time = 0}) ||
        !list_key_times(change, change->source, top, &moments) ||
        !list_key_times(change, change->reference, top, &moments)) {
        return false;
    }
    moments.count =
        pl_sort_unique(moments.items, moments.count, sizeof(pl_moment), compare_key_times);
    for (plinth_property i = 0; i <= PLINTH_PROPERTY_OUTER_SCALE; i++) {
        baked.tracks[i] =
            (plinth_track){.node = change->target, .property = i, .width = pl_transform_width(i)};
    }
    float rest[FLOATS_IN_TRANSFORM];
    memcpy(rest, &change->target->transform, sizeof rest);
    const pl_motion motion = {.evaluate = evaluate_bound_node,
                              .context = change,
                              .width = FLOATS_IN_TRANSFORM,
                              .rest = rest,
                              .most_splits = SPLITS_PER_KEY * (moments.count + SPLITS_PER_KEY)};
    return pl_sample_motion(load, &motion, &moments, &baked) && !pl_failed(load) &&
           pl_add_baked_tracks(binding->builder, &baked, &binding->previous);
}

/* ---- All nodes ----------------------------------------------------------------------------- */

/* `keyed` is NULL for the target. */
static node_gap *find_gaps(pl_load *load, const pl_named_nodes *list, const pl_keyed_node *keyed) {
    node_gap *gaps = pl_allocate(load, list->count, sizeof *gaps);
    for (size_t i = 0; gaps && i < list->count; i++) {
        const plinth_node *parent = list->nodes[i]->parent;
        if (!parent || list->partners[parent->index] != PL_NONE) {
            gaps[i] = (node_gap){.at_rest = pl_no_change()};
            continue;
        }
        gaps[i] = gaps[parent->index];
        gaps[i].at_rest =
            pl_similarity_product(gaps[i].at_rest, pl_similarity_of(&parent->transform));
        for (plinth_property k = 0; keyed && k <= PLINTH_PROPERTY_OUTER_SCALE; k++) {
            gaps[i].has_tracks |= keyed[parent->index].tracks[k] != NULL;
        }
        gaps[i].varies |= keyed && keyed[parent->index].varying & PL_TRANSFORM_BITS;
    }
    return gaps;
}

static bool bind_node(pl_binding *binding, size_t index, const node_gap *source_gap,
                      const node_gap *target_gap) {
    uint32_t partner = binding->target.partners[index], anchor = binding->target.anchors[index];
    uint32_t reference = anchor == PL_NONE ? PL_NONE : binding->target.partners[anchor];
    const plinth_node *parent = binding->source.nodes[partner]->parent;
    bool has_outer_part = pl_is_outer_part(binding, parent);
    uint32_t keyed = binding->keyed[partner].properties |
                     (has_outer_part ? binding->keyed[parent->index].properties : 0);
    if (!(keyed & PL_TRANSFORM_BITS) && !source_gap->varies) {
        return true;
    }
    pl_similarity above =
        anchor == PL_NONE ? binding->world : pl_similarity_inverse(binding->corrections[anchor]);
    key_change change = {
        .binding = binding,
        .source = binding->source.nodes[partner],
        .target = binding->target.nodes[index],
        .before = pl_similarity_product(pl_similarity_inverse(target_gap->at_rest), above),
        .after = binding->corrections[index],
        .reference = reference == PL_NONE ? NULL : binding->source.nodes[reference],
        .is_below_reference = binding->source.anchors[partner] == reference};
    if (!change.is_below_reference || source_gap->has_tracks || has_outer_part) {
        return bind_by_sampling(&change);
    }
    change.before =
        pl_similarity_product(change.before, pl_mirrored_if(binding->mirrors, source_gap->at_rest));
    return bind_key_by_key(&change);
}

bool pl_bind_transforms(pl_binding *binding) {
    pl_load *load = binding->builder->load;
    node_gap *source_gaps = find_gaps(load, &binding->source, binding->keyed);
    node_gap *target_gaps = find_gaps(load, &binding->target, NULL);
    bool ok = source_gaps && target_gaps;
    for (size_t i = 0; ok && i < binding->target.count; i++) {
        uint32_t partner = binding->target.partners[i];
        ok = partner == PL_NONE || (bind_node(binding, i, &source_gaps[partner], &target_gaps[i]) &&
                                    pl_may_go_on(load, i));
    }
    pl_release(load, source_gaps);
    pl_release(load, target_gaps);
    return ok;
}

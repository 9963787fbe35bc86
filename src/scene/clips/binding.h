/* Makes the animations of one scene, the source, play on the nodes of another, the target.
 *
 * Two nodes that are paired by name should move alike in the world, but their files may differ in
 * the world's units and axes, and in each node's own. So for each pair
 *
 *     target's node_to_world = world * source's node_to_world * correction
 *
 * and a key becomes inverse(parent's correction) * key * correction. names.c finds the pairs,
 * calibration/ finds `world` and the corrections, and transform_tracks.c and morph_tracks.c change
 * the keys. */
#ifndef PL_SCENE_CLIPS_BINDING_H
#define PL_SCENE_CLIPS_BINDING_H

#include "base/diagnostics.h"
#include "scene/builder.h"
#include "scene/clips/names.h"
#include "scene/clips/similarity.h"
#include "scene/type_names.h"

/* What the animation in hand does to one of the source's nodes. */
typedef struct pl_keyed_node {
    const plinth_track *tracks[PLINTH_PROPERTY_MORPH_WEIGHTS + 1];
    uint32_t properties; /* as in plinth_hold: all that have a track or a hold */
    uint32_t varying;    /* those that change as it plays */
    bool is_used;        /* some of that has reached the target */
} pl_keyed_node;

/* The target may still be with its builder, so its nodes' children and world matrices are unknown.
 */
typedef struct pl_binding_target {
    const plinth_node *const *nodes;
    size_t node_count;
    const plinth_skin *const *skins;
    size_t skin_count;
    bool left_handed;
    pl_placement placement;
    plinth_axis coming_up; /* the option `up`, if it has yet to be applied */
} pl_binding_target;

typedef struct pl_binding {
    /* The caller sets these. */
    pl_builder *builder; /* gets the animations */
    pl_binding_target scene;
    const plinth_scene *clips;
    const char *file; /* the source's, for messages */

    pl_named_nodes source, target;
    bool mirrors;               /* the source has the other handedness, so its z is negated first */
    pl_similarity world;        /* from the source's world space to the target's */
    pl_similarity *corrections; /* for each of the target's nodes that has a partner; no shift */

    /* For the animation in hand. */
    const plinth_animation *animation;
    pl_keyed_node *keyed; /* for each of the source's nodes */
    plinth_track previous;
    size_t matched_count;
    PL_ARRAY(const plinth_node *) unmatched; /* of the source's nodes that it keys */
} pl_binding;

bool pl_begin_binding(pl_binding *binding);
void pl_end_binding(pl_binding *binding);

/* Adds one of the source's animations to the builder, and warns of what it leaves out. If nothing
 * matches, `matched_count` is 0 and it does neither of those. */
bool pl_bind_animation(pl_binding *binding, const plinth_animation *animation);

/* Fails the load, as the latest animation matched nothing. */
bool pl_fail_to_match(const pl_binding *binding);

/* ---- For the steps ------------------------------------------------------------------------- */

bool pl_calibrate(pl_binding *binding);
bool pl_bind_transforms(pl_binding *binding);
bool pl_bind_morphs(pl_binding *binding);

/* Whether a source node, which may be NULL, is just a part of its child's transform. */
static inline bool pl_is_outer_part(const pl_binding *binding, const plinth_node *node) {
    return node && node->child_count == 1 && binding->source.partners[node->index] == PL_NONE &&
           strcmp(node->name, PL_OUTER_SCALE_NODE) == 0;
}

/* From a source node's space to an ancestor's, mirrored if need be. NULL stands for the world. */
pl_similarity pl_source_space_at(const pl_binding *binding, const plinth_node *node,
                                 const plinth_node *ancestor, float seconds);

/* Gives a copy of a track blocks of its own: the same times, and room for values of its width. */
float *pl_copy_keys(pl_load *load, plinth_track *track);

/* Adds a copy of a track of visibility or of one morph weight, for one of the target's nodes. */
bool pl_bind_value_track(pl_binding *binding, const plinth_track *original, const plinth_node *node,
                         uint32_t morph_target);

static inline pl_place pl_clips_place(const pl_binding *binding) {
    return (pl_place){.file = binding->file};
}

#endif

/* Takes one animation through the steps of binding, and reports what is left over. */
#include "scene/clips/binding.h"

#include "base/limits.h"
#include "scene/pose/keys.h"
#include "scene/rigs.h"
#include "scene/sampling.h"

#define EFFORT_PER_NODE 32

bool pl_begin_binding(pl_binding *binding) {
    pl_load *load = binding->builder->load;
    const plinth_scene *clips = binding->clips;
    binding->source = (pl_named_nodes){.nodes = clips->nodes, .count = clips->node_count};
    binding->target =
        (pl_named_nodes){.nodes = binding->scene.nodes, .count = binding->scene.node_count};
    binding->mirrors = clips->left_handed != binding->scene.left_handed;
    binding->keyed = pl_allocate(load, clips->node_count, sizeof *binding->keyed);
    binding->corrections = pl_allocate(load, binding->target.count, sizeof *binding->corrections);
    return !pl_failed(load) && pl_match_names(load, &binding->source, &binding->target);
}

void pl_end_binding(pl_binding *binding) {
    pl_load *load = binding->builder->load;
    pl_release(load, binding->keyed);
    pl_release(load, binding->corrections);
    pl_release(load, (void *)binding->unmatched.items);
}

float *pl_copy_keys(pl_load *load, plinth_track *track) {
    float *times = pl_allocate(load, track->key_count, sizeof(float));
    float *values = pl_allocate(load, track->key_count,
                                pl_values_per_key(track) * track->width * sizeof(float));
    if (!times || !values) {
        return NULL;
    }
    track->times = memcpy(times, track->times, track->key_count * sizeof(float));
    track->values = values;
    track->channel_metadata = track->sampler_metadata = NULL;
    return values;
}

bool pl_bind_value_track(pl_binding *binding, const plinth_track *original, const plinth_node *node,
                         uint32_t morph_target) {
    plinth_track track = *original;
    track.node = node;
    track.morph_target = morph_target;
    float *values = pl_copy_keys(binding->builder->load, &track);
    if (!values) {
        return false;
    }
    memcpy(values, original->values, track.key_count * pl_values_per_key(&track) * sizeof(float));
    return pl_add_baked_track(binding->builder, track, &binding->previous);
}

/* ---- What is keyed ------------------------------------------------------------------------- */

static void list_keyed_nodes(const pl_binding *binding) {
    const plinth_animation *animation = binding->animation;
    memset(binding->keyed, 0, binding->source.count * sizeof *binding->keyed);
    for (size_t i = 0; i < animation->track_count; i++) {
        const plinth_track *track = animation->tracks[i];
        pl_keyed_node *keyed = &binding->keyed[track->node->index];
        keyed->tracks[track->property] = track;
        keyed->properties |= PL_PROPERTY_BIT(track->property);
        keyed->varying |= pl_track_varies(track) ? PL_PROPERTY_BIT(track->property) : 0;
    }
    for (size_t i = 0; i < animation->value_track_count; i++) {
        const plinth_track *track = animation->value_tracks[i];
        if (track->property <= PLINTH_PROPERTY_VISIBILITY) {
            binding->keyed[track->node->index].properties |= PL_PROPERTY_BIT(track->property);
        }
    }
    for (size_t i = 0; i < animation->hold_count; i++) {
        binding->keyed[animation->holds[i].node].properties |= animation->holds[i].properties;
    }
}

/* An unpaired node above all the paired ones, such as an armature with another name, passes its
 * motion on to them. */
static void mark_used_nodes(const pl_binding *binding) {
    const pl_named_nodes *source = &binding->source;
    for (size_t i = source->count; i-- > 0;) {
        const plinth_node *parent = source->nodes[i]->parent;
        pl_keyed_node *keyed = &binding->keyed[i];
        keyed->is_used |= source->partners[i] != PL_NONE;
        if (parent && keyed->is_used &&
            (source->anchors[i] == PL_NONE || pl_is_outer_part(binding, parent))) {
            binding->keyed[parent->index].is_used = true;
        }
    }
}

/* ---- Visibility and other values ----------------------------------------------------------- */

static const plinth_node *partner_of(const pl_binding *binding, size_t source) {
    uint32_t partner = binding->source.partners[source];
    return partner == PL_NONE ? NULL : binding->target.nodes[partner];
}

static bool bind_visibility(pl_binding *binding) {
    const plinth_animation *animation = binding->animation;
    for (size_t i = 0; i < animation->value_track_count; i++) {
        const plinth_track *track = animation->value_tracks[i];
        const plinth_node *node = track->property == PLINTH_PROPERTY_VISIBILITY
                                      ? partner_of(binding, track->node->index)
                                      : NULL;
        if (node && !pl_bind_value_track(binding, track, node, 0)) {
            return false;
        }
    }
    for (size_t i = 0; i < animation->hold_count; i++) {
        const plinth_hold hold = animation->holds[i];
        const plinth_track track = {.node = partner_of(binding, hold.node),
                                    .property = PLINTH_PROPERTY_VISIBILITY,
                                    .interpolation = PLINTH_INTERPOLATION_STEP,
                                    .width = 1};
        bool hidden = binding->source.nodes[hold.node]->hidden;
        if (hold.properties & PL_PROPERTY_BIT(track.property) && track.node &&
            track.node->hidden != hidden &&
            !pl_add_constant_track(binding->builder, track, &(float){hidden ? 0.0F : 1.0F},
                                   &binding->previous)) {
            return false;
        }
    }
    return true;
}

/* A pose that is the target's rest still takes one track, as a written file can't have holds. */
static bool ensure_a_track(pl_binding *binding, const plinth_animation *added) {
    if (added->track_count + added->value_track_count > 0) {
        return true;
    }
    const plinth_node *node =
        binding->target.nodes[added->hold_count > 0 ? PL_LAST(&binding->builder->holds).node : 0];
    const plinth_track track = {.node = node, .property = PLINTH_PROPERTY_ROTATION, .width = 4};
    return pl_add_constant_track(binding->builder, track, node->transform.rotation,
                                 &binding->previous);
}

/* ---- Reporting ----------------------------------------------------------------------------- */

static bool count_matches(pl_binding *binding) {
    binding->matched_count = binding->unmatched.count = 0;
    for (size_t i = 0; i < binding->source.count; i++) {
        const pl_keyed_node *keyed = &binding->keyed[i];
        binding->matched_count += keyed->properties != 0 && keyed->is_used;
        if (keyed->properties != 0 && !keyed->is_used &&
            !PL_APPEND(binding->builder->load, &binding->unmatched, binding->source.nodes[i])) {
            return false;
        }
    }
    return true;
}

static bool warn_of_leftovers(const pl_binding *binding) {
    pl_load *load = binding->builder->load;
    pl_place place = pl_clips_place(binding);
    bool ok = true;
    for (size_t i = 0; ok && i < binding->unmatched.count; i++) {
        const plinth_node *node = binding->unmatched.items[i];
        ok = binding->source.has_namesakes[node->index]
                 ? pl_warn(load, "ambiguous-node", place,
                           "several nodes could be '%.200s', so its keys are left out; give them "
                           "different names",
                           node->name)
                 : pl_warn(load, "unmatched-node", place,
                           "the model has no node '%.200s', so its keys are left out", node->name);
    }
    for (size_t i = 0; ok && i < binding->animation->value_track_count; i++) {
        ok = binding->animation->value_tracks[i]->property <= PLINTH_PROPERTY_VISIBILITY ||
             pl_warn(load, "unbound-track", place,
                     "what the clip does to cameras, lights and materials is left out");
    }
    return ok;
}

static const plinth_node *example_of_target(const pl_binding *binding) {
    const pl_binding_target *scene = &binding->scene;
    return scene->skin_count > 0   ? scene->skins[0]->joints[0]
           : scene->node_count > 0 ? scene->nodes[scene->node_count - 1]
                                   : NULL;
}

bool pl_fail_to_match(const pl_binding *binding) {
    pl_load *load = binding->builder->load;
    pl_place place = pl_clips_place(binding);
    if (binding->unmatched.count == 0) {
        return pl_fail(load, PLINTH_ERROR_EMPTY, place, "the clip has no keys for any node");
    }
    const plinth_node *own = binding->unmatched.items[binding->unmatched.count / 2];
    const plinth_node *other = example_of_target(binding);
    if (!*own->name) {
        return pl_fail(load, PLINTH_ERROR_EMPTY, place,
                       "the clip matches none of the model's nodes, as its own have no names");
    }
    if (binding->source.has_namesakes[own->index]) {
        return pl_fail(load, PLINTH_ERROR_EMPTY, place,
                       "the clip matches none of the model's nodes, as several could be '%.100s'; "
                       "give them different names",
                       own->name);
    }
    return pl_fail(load, PLINTH_ERROR_EMPTY, place,
                   "the clip matches none of the model's nodes: it has names such as '%.100s', and "
                   "the model such as '%.100s'; both must be made for one skeleton",
                   own->name, other ? other->name : "");
}

bool pl_bind_animation(pl_binding *binding, const plinth_animation *animation) {
    pl_builder *builder = binding->builder;
    binding->animation = animation;
    binding->previous = (plinth_track){0};
    uint64_t node_count = (uint64_t)binding->source.count + binding->target.count;
    plinth_animation *added = pl_add_animation(builder, pl_span_of(animation->name));
    if (!added || !pl_count_effort(builder->load, EFFORT_PER_NODE * node_count)) {
        return false;
    }
    added->duration = animation->duration;
    added->extras =
        animation->extras ? pl_scene_string(builder->load, pl_span_of(animation->extras)) : NULL;
    list_keyed_nodes(binding);
    mark_used_nodes(binding);
    if (!pl_bind_morphs(binding) || !count_matches(binding)) {
        return false;
    }
    if (binding->matched_count == 0) {
        builder->animations.count--;
        return true;
    }
    return pl_calibrate(binding) && pl_bind_transforms(binding) && bind_visibility(binding) &&
           ensure_a_track(binding, added) && warn_of_leftovers(binding);
}

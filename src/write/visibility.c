/* Works out what hides each node, from the leaves up and then from the roots down. */
#include "write/visibility.h"

static void note_tracks(const plinth_animation *animation, pl_node_hiding *plans) {
    for (size_t i = 0; i < animation->value_track_count; i++) {
        const plinth_track *track = animation->value_tracks[i];
        if (track->property == PLINTH_PROPERTY_VISIBILITY) {
            plans[track->node->index].hiding.animated_by = track->node;
        }
    }
}

static bool is_always_hidden(pl_hiding hiding) {
    return hiding.is_hidden && !hiding.animated_by;
}

static pl_hiding combine(pl_load *load, pl_hiding inherited, pl_hiding own) {
    if (is_always_hidden(inherited) || is_always_hidden(own)) {
        return (pl_hiding){.is_hidden = true};
    }
    if (inherited.animated_by && own.animated_by) {
        pl_warn(load, "track-left-out", pl_whole_model(load),
                "'%.160s' no longer follows the visibility of '%.160s', but only its own",
                own.animated_by->name, inherited.animated_by->name);
    }
    return (pl_hiding){inherited.is_hidden || own.is_hidden,
                       own.animated_by ? own.animated_by : inherited.animated_by};
}

const pl_node_hiding *pl_plan_hiding(pl_load *load, const plinth_scene *scene) {
    pl_node_hiding *plans = pl_scratch_record(load, scene->node_count, sizeof *plans);
    for (size_t i = 0; plans && i < scene->animation_count; i++) {
        note_tracks(scene->animations[i], plans);
    }
    for (size_t i = scene->node_count; plans && i-- > 0;) {
        const plinth_node *node = scene->nodes[i];
        plans[i].hiding.is_hidden = node->hidden;
        if (node->parent) {
            bool opts_out = !node->inherits_visibility && !is_always_hidden(plans[i].hiding);
            plans[node->parent->index].is_passed_on |= opts_out || plans[i].is_passed_on;
        }
    }
    for (size_t i = 0; plans && i < scene->node_count; i++) {
        const plinth_node *node = scene->nodes[i];
        if (node->parent && node->inherits_visibility && plans[node->parent->index].is_passed_on) {
            plans[i].hiding = combine(load, plans[node->parent->index].hiding, plans[i].hiding);
        }
    }
    return plans;
}

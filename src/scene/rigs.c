/* Adds skins, animations and tracks to the scene, and checks that each skin fits its mesh. */
#include "scene/rigs.h"

#include "base/diagnostics.h"
#include "base/math/matrix.h"
#include "base/math/transform.h"

bool pl_add_skin(pl_builder *builder, pl_span name, size_t joint_count, pl_new_skin *added) {
    pl_load *load = builder->load;
    *added = (pl_new_skin){pl_record(load, 1, sizeof(plinth_skin)),
                           pl_record(load, joint_count, sizeof(void *)),
                           pl_record(load, joint_count, 16 * sizeof(float))};
    if (pl_failed(load) || !PL_APPEND(load, &builder->skins, added->skin)) {
        return false;
    }
    for (size_t i = 0; i < joint_count; i++) {
        pl_set_identity(added->mesh_to_joint + 16 * i);
    }
    *added->skin = (plinth_skin){.index = builder->skins.count - 1,
                                 .name = pl_scene_string(load, name),
                                 .joints = added->joints,
                                 .joint_count = joint_count,
                                 .mesh_to_joint = added->mesh_to_joint};
    return added->skin->name != NULL;
}

plinth_animation *pl_add_animation(pl_builder *builder, pl_span name) {
    plinth_animation *animation = pl_record(builder->load, 1, sizeof *animation);
    if (!animation || !PL_APPEND(builder->load, &builder->animations, animation)) {
        return NULL;
    }
    animation->index = builder->animations.count - 1;
    animation->name = pl_scene_string(builder->load, name);
    return animation->name ? animation : NULL;
}

bool pl_add_track(pl_builder *builder, const plinth_track *track) {
    pl_load *load = builder->load;
    size_t key_width = pl_values_per_key(track) * track->width;
    plinth_track *copy = pl_record(load, 1, sizeof *copy);
    float *values = pl_record(load, track->key_count, key_width * sizeof(float));
    bool moves_node = track->property <= PLINTH_PROPERTY_MORPH_WEIGHTS;
    if (!copy || !values ||
        !PL_APPEND(load, moves_node ? &builder->tracks : &builder->value_tracks, copy)) {
        return false;
    }
    *copy = *track;
    copy->values = memcpy(values, track->values, track->key_count * key_width * sizeof(float));
    for (size_t i = 0; track->property == PLINTH_PROPERTY_ROTATION && i < track->key_count; i++) {
        pl_normalize_quaternion(values + i * key_width + pl_values_per_key(track) / 2 * 4);
    }
    plinth_animation *animation = PL_LAST(&builder->animations);
    animation->duration = PL_MAX(animation->duration, track->times[track->key_count - 1]);
    ++*(moves_node ? &animation->track_count : &animation->value_track_count);
    return true;
}

bool pl_add_hold(pl_builder *builder, const plinth_node *node, uint32_t properties) {
    plinth_animation *animation = PL_LAST(&builder->animations);
    if (animation->hold_count > 0 && PL_LAST(&builder->holds).node == node->index) {
        PL_LAST(&builder->holds).properties |= properties;
        return true;
    }
    animation->hold_count++;
    return PL_APPEND(builder->load, &builder->holds,
                     (plinth_hold){(uint32_t)node->index, properties});
}

/* More than any skin has, if the geometry has no joints. */
static uint32_t joints_needed_by(const pl_geometry *geometry) {
    if (!pl_values_of(geometry, PL_JOINTS) || !pl_values_of(geometry, PL_WEIGHTS)) {
        return PL_NONE;
    }
    float highest = 0;
    for (pl_channel_id id = PL_JOINTS; id < PL_ORIGINS; id += 2) {
        const float *joints = pl_values_of(geometry, id);
        for (size_t i = 0; joints && i < geometry->vertex_count; i++, joints += geometry->width) {
            highest =
                PL_MAX(highest, PL_MAX(PL_MAX(joints[0], joints[1]), PL_MAX(joints[2], joints[3])));
        }
    }
    return (uint32_t)highest + 1;
}

static bool drop_skin(pl_load *load, plinth_node *node, uint32_t joints_needed) {
    node->skin = NULL;
    if (node->mesh && (pl_wanted_channels(&load->options) & PL_SKIN_CHANNELS) != PL_SKIN_CHANNELS) {
        return pl_warn(load, "dropped-skin", pl_whole_model(load),
                       "'%.200s' is left unskinned: the layout (--layout) needs both joints and "
                       "weights to keep a skin",
                       node->name);
    }
    return pl_warn(load, "unusable-skin", pl_whole_model(load), "'%.200s' is left unskinned: %s",
                   node->name,
                   joints_needed == PL_NONE ? "it has no mesh with joints and weights throughout"
                                            : "its mesh names a joint that its skin lacks");
}

bool pl_check_skins(pl_builder *builder, const pl_geometries *geometries) {
    if (builder->skins.count == 0) {
        return true;
    }
    uint32_t *needed = pl_scratch_record(builder->load, builder->meshes.count, sizeof *needed);
    for (size_t i = 0; needed && i < geometries->count; i++) {
        uint32_t count = joints_needed_by(geometries->items[i]);
        uint32_t *of_mesh = &needed[geometries->items[i]->mesh->index];
        *of_mesh = PL_MAX(*of_mesh, count);
    }
    for (size_t i = 0; needed && i < builder->nodes.count; i++) {
        plinth_node *node = builder->nodes.items[i];
        uint32_t count = node->mesh ? needed[node->mesh->index] : PL_NONE;
        if (node->skin && count > node->skin->joint_count &&
            !drop_skin(builder->load, node, count)) {
            return false;
        }
    }
    return needed != NULL;
}

bool pl_publish_rigs(pl_builder *builder, plinth_scene *scene) {
    const plinth_track *const *tracks = PL_PUBLISH(builder->load, &builder->tracks);
    const plinth_track *const *value_tracks = PL_PUBLISH(builder->load, &builder->value_tracks);
    const plinth_hold *holds = PL_PUBLISH(builder->load, &builder->holds);
    for (size_t i = 0; tracks && value_tracks && holds && i < builder->animations.count; i++) {
        plinth_animation *animation = builder->animations.items[i];
        animation->tracks = tracks;
        animation->value_tracks = value_tracks;
        animation->holds = holds;
        holds += animation->hold_count;
        tracks += animation->track_count;
        value_tracks += animation->value_track_count;
    }
    scene->animations = PL_PUBLISH(builder->load, &builder->animations);
    scene->animation_count = builder->animations.count;
    scene->skins = PL_PUBLISH(builder->load, &builder->skins);
    scene->skin_count = builder->skins.count;
    return !pl_failed(builder->load);
}

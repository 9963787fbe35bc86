/* glTF's skins and animations. */
#include "glb/document.h"

void write_gltf_skins(gltf_document *document) {
    pl_json_writer *json = document->json;
    const glb_plan *plan = document->plan;
    if (plan->scene->skin_count == 0) {
        return;
    }
    const size_t *joint = plan->tree.joints;
    pl_json_begin_array(json, "skins");
    for (size_t i = 0; i < plan->scene->skin_count; i++) {
        const plinth_skin *skin = plan->scene->skins[i];
        pl_json_begin_object(json, NULL);
        pl_json_put_string(json, "name", skin->name);
        pl_json_put_integer(json, "inverseBindMatrices", plan->arrays.first_of_skins + i);
        pl_json_begin_array(json, "joints");
        for (size_t j = 0; j < skin->joint_count; j++) {
            pl_json_put_integer(json, NULL, *joint++);
        }
        pl_json_end_array(json);
        write_gltf_extras(json, skin->extras);
        pl_json_end_object(json);
    }
    pl_json_end_array(json);
}

static void write_channel(pl_json_writer *json, size_t sampler, size_t node, const char *path) {
    pl_json_begin_object(json, NULL);
    pl_json_put_integer(json, "sampler", sampler);
    pl_json_begin_object(json, "target");
    pl_json_put_integer(json, "node", node);
    pl_json_put_string(json, "path", path);
    pl_json_end_object(json);
    pl_json_end_object(json);
}

/* A track follows its property to whichever nodes have it now. */
static void write_channels(pl_json_writer *json, const glb_tree *tree, const plinth_track *track,
                           size_t sampler) {
    size_t node = track->node->index;
    const node_places *places = &tree->places[node];
    switch (track->property) {
    default:
    case PLINTH_PROPERTY_TRANSLATION:
        write_channel(json, sampler, places->outer, "translation");
        break;
    case PLINTH_PROPERTY_OUTER_SCALE: write_channel(json, sampler, places->outer, "scale"); break;
    case PLINTH_PROPERTY_ROTATION: write_channel(json, sampler, node, "rotation"); break;
    case PLINTH_PROPERTY_SCALE: write_channel(json, sampler, node, "scale"); break;
    case PLINTH_PROPERTY_MORPH_WEIGHTS:
        for (size_t i = places->first_holder; i < places->holder_end; i++) {
            if (tree->nodes[i].has_mesh) {
                write_channel(json, sampler, i, "weights");
            }
        }
        break;
    }
}

static void write_sampler(pl_json_writer *json, const track_arrays *arrays) {
    static const char *const names[] = {[PLINTH_INTERPOLATION_LINEAR] = "LINEAR",
                                        [PLINTH_INTERPOLATION_STEP] = "STEP",
                                        [PLINTH_INTERPOLATION_CUBIC] = "CUBICSPLINE"};
    pl_json_begin_object(json, NULL);
    pl_json_put_integer(json, "input", arrays->times);
    pl_json_put_integer(json, "output", arrays->values);
    pl_json_put_string(json, "interpolation", names[arrays->interpolation]);
    pl_json_end_object(json);
}

static void write_animation(pl_json_writer *json, const glb_tree *tree,
                            const plinth_animation *animation, const track_arrays *arrays) {
    pl_json_begin_object(json, NULL);
    pl_json_put_string(json, "name", animation->name);
    pl_json_begin_array(json, "channels");
    for (size_t i = 0; i < animation->track_count; i++) {
        write_channels(json, tree, animation->tracks[i], i);
    }
    pl_json_end_array(json);
    pl_json_begin_array(json, "samplers");
    for (size_t i = 0; i < animation->track_count; i++) {
        write_sampler(json, &arrays[i]);
    }
    pl_json_end_array(json);
    write_gltf_extras(json, animation->extras);
    pl_json_end_object(json);
}

void write_gltf_animations(gltf_document *document) {
    const glb_plan *plan = document->plan;
    if (plan->animation_count == 0) {
        return;
    }
    const track_arrays *arrays = plan->arrays.tracks;
    pl_json_begin_array(document->json, "animations");
    for (size_t i = 0; i < plan->scene->animation_count; i++) {
        const plinth_animation *animation = plan->scene->animations[i];
        if (animation->track_count > 0) {
            write_animation(document->json, &plan->tree, animation, arrays);
            arrays += animation->track_count;
        }
    }
    pl_json_end_array(document->json);
}

/* Binds one animation to a loaded scene. That is a small load of its own, whose result is the clip.
 */
#include "base/limits.h"
#include "scene/clips/binding.h"
#include "scene/owner.h"
#include "scene/rigs.h"

/* A clip is the first member of this, which is itself among the memory that it lists. */
typedef struct owned_clip {
    plinth_clip clip;
    pl_result_memory memory;
} owned_clip;

static bool publish_clip(const pl_binding *binding, plinth_clip *clip) {
    pl_load *load = binding->builder->load;
    const char **unmatched = pl_record(load, binding->unmatched.count, sizeof *unmatched);
    for (size_t i = 0; unmatched && i < binding->unmatched.count; i++) {
        unmatched[i] = pl_scene_string(load, pl_span_of(binding->unmatched.items[i]->name));
    }
    plinth_scene lists = {0};
    if (!pl_publish_rigs(binding->builder, &lists) || !pl_publish_warnings(load, &lists)) {
        return false;
    }
    PL_LAST(&binding->builder->animations)->index = SIZE_MAX;
    *clip = (plinth_clip){.animation = lists.animations[0],
                          .matched_count = binding->matched_count,
                          .unmatched = unmatched,
                          .unmatched_count = binding->unmatched.count,
                          .warnings = lists.warnings,
                          .warning_count = lists.warning_count};
    return true;
}

static const plinth_clip *make_clip(pl_load *load, const plinth_scene *scene,
                                    const plinth_scene *source, const plinth_animation *animation) {
    pl_count_input(load, pl_owner_of(scene)->input_size + pl_owner_of(source)->input_size);
    pl_builder builder = {.load = load, .materials = {.load = load}};
    pl_binding binding = {.builder = &builder,
                          .scene = {.nodes = scene->nodes,
                                    .node_count = scene->node_count,
                                    .skins = scene->skins,
                                    .skin_count = scene->skin_count,
                                    .left_handed = scene->left_handed,
                                    .placement = pl_owner_of(scene)->placement},
                          .clips = source,
                          .file = load->path};
    owned_clip *owned = pl_record(load, 1, sizeof *owned);
    if (!owned || !pl_begin_binding(&binding) || !pl_bind_animation(&binding, animation) ||
        (binding.matched_count == 0 && !pl_fail_to_match(&binding)) ||
        !publish_clip(&binding, &owned->clip)) {
        return NULL;
    }
    owned->memory = pl_take_result(load);
    return &owned->clip;
}

const plinth_clip *plinth_bind_clip(const plinth_scene *scene, const plinth_scene *source,
                                    const plinth_animation *animation, plinth_error *error) {
    plinth_options options = {0};
    if (scene) {
        const pl_owned_scene *owner = pl_owner_of(scene);
        options = (plinth_options){.allocate = owner->allocate,
                                   .release = owner->memory.release,
                                   .allocator_user = owner->memory.allocator_user};
    }
    pl_load load;
    pl_load_begin(&load, &options, source && source->file_count > 0 ? source->files[0] : "clip");
    const plinth_clip *clip = NULL;
    if (scene && source && animation && plinth_animation_fits(source, animation)) {
        clip = make_clip(&load, scene, source, animation);
    } else {
        pl_fail(&load, PLINTH_ERROR_ARGUMENT, pl_whole_model(&load), "%s",
                scene && source ? "the animation is not one of the source's" : "a scene is NULL");
    }
    pl_end_with_error(&load, error);
    return clip;
}

void plinth_clip_free(const plinth_clip *clip) {
    if (clip) {
        pl_free_result(((const owned_clip *)clip)->memory);
    }
}

/* Each clip file has a load of its own, whose scene is freed before the next begins. */
#include "api/clip_files.h"

#include "api/call.h"
#include "base/math/transform.h"
#include "files/inputs.h"
#include "scene/clips/binding.h"
#include "scene/clips/naming.h"
#include "scene/owner.h"

static bool may_clips_go_on(void *load, float fraction) {
    (void)fraction;
    return pl_progress(load, 1, 1);
}

/* Only those options that say how to get at a file, and none that changes what it means. */
static plinth_options options_for_clips(pl_load *load) {
    const plinth_options *given = &load->options;
    uint64_t limit = given->memory_limit;
    return (plinth_options){.root = given->root,
                            .reader = given->reader,
                            .normals = PLINTH_NORMALS_KEEP,
                            .tangents = PLINTH_TANGENTS_KEEP,
                            .morphs = PLINTH_MORPHS_SPARSE,
                            .images = PLINTH_IMAGES_SKIP,
                            .threads = given->threads,
                            .simd = given->simd,
                            .no_huge_pages = given->no_huge_pages,
                            .allocate = given->allocate,
                            .release = given->release,
                            .allocator_user = given->allocator_user,
                            .open = given->open,
                            .read = given->read,
                            .close = given->close,
                            .list = given->list,
                            .files_user = given->files_user,
                            .run_jobs = given->run_jobs,
                            .jobs_user = given->jobs_user,
                            .progress = given->progress ? may_clips_go_on : NULL,
                            .progress_user = load,
                            .memory_limit = limit - PL_MIN(load->memory_used, limit - !!limit),
                            .depth_limit = given->depth_limit,
                            .instance_limit = given->instance_limit,
                            .inflate_limit = given->inflate_limit,
                            .list_named_files = given->list_named_files,
                            .folder_cache = given->folder_cache};
}

/* Its files become the model's, as do the warnings that bear on its keys. */
static bool adopt_inputs(pl_builder *builder, const plinth_scene *clips) {
    pl_load *load = builder->load;
    bool ok = true;
    for (size_t i = 0; ok && i < clips->file_count; i++) {
        ok = pl_note_input(load, clips->files[i], i == 0 ? pl_owner_of(clips)->input_size : 0);
    }
    for (size_t i = 0; ok && i < clips->named_file_count; i++) {
        const char *path = clips->named_files[i];
        const char *copy = pl_publish_items(load, path, strlen(path) + 1, 1);
        ok = copy && PL_APPEND(load, &builder->materials.finder.named_files, copy);
    }
    for (size_t i = 0; ok && i < clips->warning_count; i++) {
        const plinth_warning *warning = clips->warnings[i];
        ok = !pl_span_is_among(pl_span_of(warning->code), "bad-key bad-keys coarse-animation "
                                                          "unsorted-keys unsupported-animation") ||
             pl_warn_times(load, warning->code,
                           (pl_place){warning->file, warning->line, warning->offset},
                           warning->count, "%s", warning->message);
    }
    return ok;
}

static bool add_clips_of(pl_builder *builder, pl_clip_names *names, const char *path,
                         const plinth_scene *clips) {
    pl_load *load = builder->load;
    pl_binding binding = {.builder = builder,
                          .scene = {.nodes = (const plinth_node *const *)builder->nodes.items,
                                    .node_count = builder->nodes.count,
                                    .skins = (const plinth_skin *const *)builder->skins.items,
                                    .skin_count = builder->skins.count,
                                    .coming_up = load->options.up},
                          .clips = clips,
                          .file = path};
    if (clips->animation_count == 0) {
        return pl_fail(load, PLINTH_ERROR_EMPTY, pl_clips_place(&binding),
                       "it has no animation to use as a clip; was one selected for export?");
    }
    size_t count_before = builder->animations.count;
    bool ok = adopt_inputs(builder, clips) && pl_begin_naming(load, names, clips) &&
              pl_begin_binding(&binding);
    for (size_t i = 0; ok && i < clips->animation_count; i++) {
        ok = pl_bind_animation(&binding, clips->animations[i]);
        if (ok && binding.matched_count > 0) {
            plinth_animation *added = PL_LAST(&builder->animations);
            added->name =
                pl_name_clip(load, names, added->name, clips->member ? clips->member : path);
            ok = added->name != NULL;
        } else if (ok) {
            ok = pl_warn(load, "unmatched-clip", pl_clips_place(&binding),
                         "'%.200s' matches none of the model's nodes, so it is left out",
                         clips->animations[i]->name);
        }
    }
    ok = ok && (builder->animations.count > count_before || pl_fail_to_match(&binding));
    pl_end_binding(&binding);
    return ok;
}

bool pl_add_clip_files(pl_builder *builder) {
    pl_load *load = builder->load;
    pl_clip_names names = {0};
    size_t first_track = builder->tracks.count;
    bool ok = true;
    for (size_t i = 0; ok && i < builder->animations.count; i++) {
        ok = pl_reserve_clip_name(load, &names, builder->animations.items[i]->name);
    }
    for (size_t i = 0; ok && i < load->options.clip_count; i++) {
        const char *path = load->options.clips[i];
        const plinth_options options = options_for_clips(load);
        plinth_error error;
        const plinth_scene *clips =
            pl_load_path(path, &options, sizeof options, PL_FOR_CLIPS, &error);
        ok = clips ? add_clips_of(builder, &names, path, clips)
                   : pl_fail(load, error.status, (pl_place){error.file, error.line, error.offset},
                             "%s", error.cause);
        plinth_scene_free(clips);
    }
    /* An animated node is wholly described by its pieces, which can't hold shear. */
    for (size_t i = first_track; ok && i < builder->tracks.count; i++) {
        plinth_node *node = builder->nodes.items[builder->tracks.items[i]->node->index];
        const plinth_transform pieces = node->transform;
        if (builder->tracks.items[i]->property != PLINTH_PROPERTY_MORPH_WEIGHTS) {
            pl_set_node_transform(node, &pieces);
        }
    }
    return ok;
}

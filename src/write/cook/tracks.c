/* Gives each track its error bound, cooks them on all threads, and settles which are left out. */
#include "base/jobs.h"
#include "base/math/bounds.h"
#include "scene/origin.h"
#include "write/cook/keys.h"

#define KEYS_PER_WORKER 20000

/* A short motion in a large model is measured against its own length, down to where it is noise. */
static double translation_error(const pl_error_bounds *bounds, const plinth_track *track) {
    plinth_bounds path = pl_empty_bounds();
    for (size_t key = 0; key < track->key_count; key++) {
        pl_include_point(&path, pl_value_of_key(track, key));
    }
    const plinth_node *parent = track->node->parent;
    double scale = parent ? pl_greatest_scale(parent->node_to_world) : 1;
    double own = PL_MOST_SIZES * pl_size_of_bounds(&path);
    double model = scale > 0 ? bounds->model_size / scale : 0;
    double least = PL_MIN(model / 64, PL_MAX(own, pl_length(pl_vector_at(path.max, 0))));
    return bounds->position * (model > 0 ? PL_MIN(model, PL_MAX(own, least)) : own / PL_MOST_SIZES);
}

static double scale_error(const pl_error_bounds *bounds, const plinth_track *track) {
    double largest = 0;
    for (size_t key = 0; key < track->key_count; key++) {
        for (size_t axis = 0; axis < 3; axis++) {
            largest = PL_MAX(largest, fabsf(pl_value_of_key(track, key)[axis]));
        }
    }
    return bounds->position * largest;
}

static double error_of(const pl_error_bounds *bounds, const plinth_track *track) {
    switch (track->property) {
    case PLINTH_PROPERTY_TRANSLATION: return translation_error(bounds, track);
    case PLINTH_PROPERTY_ROTATION: return bounds->rotation;
    case PLINTH_PROPERTY_MORPH_WEIGHTS: return bounds->weight;
    default: return scale_error(bounds, track);
    }
}

static bool cook_track(void *context, size_t task, uint32_t worker) {
    (void)worker;
    const pl_cooking *cooking = context;
    pl_cooked_track *track = &cooking->tracks.items[task];
    return pl_cook_keys(cooking->load, error_of(&cooking->bounds, track->source), track);
}

static float end_of(const plinth_track *track) {
    return track->times[track->key_count - 1];
}

/* A glTF animation ends with its last key. If all the tracks that reach its end are constant, the
 * one key of the first of them moves there. */
static void keep_duration(pl_cooked_track *tracks, size_t count) {
    pl_cooked_track *last = tracks;
    for (pl_cooked_track *track = tracks; track < tracks + count; track++) {
        float end = end_of(track->source);
        bool moves = track->times.count > 1 && !track->is_at_rest;
        last = end > end_of(last->source) || (end == end_of(last->source) && moves) ? track : last;
    }
    last->is_at_rest = false;
    if (last->times.count == 1) {
        *(float *)last->times.bytes = last->times.range.min[0] = last->times.range.max[0] =
            end_of(last->source);
    }
}

/* Tracks with the same first and last time and as many keys count as having the same times. */
static bool count_users_of_times(pl_cooking *cooking) {
    pl_table users = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (size_t i = 0; i < cooking->tracks.count; i++) {
            pl_cooked_track *track = &cooking->tracks.items[i];
            const float times[] = {track->source->times[0], end_of(track->source)};
            uint32_t *count =
                pl_table_place(cooking->load, &users, track->source->key_count, PL_KEY_OF(times));
            if (!count) {
                return false;
            }
            *count = *count == PL_NONE ? 1 : *count + (pass == 0);
            track->times_users = *count;
        }
    }
    return true;
}

bool pl_cook_tracks(pl_cooking *cooking) {
    pl_load *load = cooking->load;
    const plinth_scene *scene = cooking->scene;
    uint64_t key_count = 0;
    for (size_t i = 0; i < scene->animation_count; i++) {
        for (size_t k = 0; k < scene->animations[i]->track_count; k++) {
            const plinth_track *track = scene->animations[i]->tracks[k];
            key_count += track->key_count;
            (void)PL_APPEND(load, &cooking->tracks, (pl_cooked_track){.source = track});
        }
    }
    if (pl_failed(load) || !count_users_of_times(cooking) ||
        !pl_run_tasks(load, pl_worker_count(load, key_count, KEYS_PER_WORKER),
                      cooking->tracks.count, cook_track, cooking)) {
        return false;
    }
    /* A clip with no mesh is for other models, whose rest poses differ from its own. */
    for (size_t i = 0; scene->mesh_count == 0 && i < cooking->tracks.count; i++) {
        cooking->tracks.items[i].is_at_rest = false;
    }
    for (size_t i = 0, first = 0; i < scene->animation_count; i++) {
        size_t count = scene->animations[i]->track_count;
        if (count > 0) {
            keep_duration(cooking->tracks.items + first, count);
        }
        first += count;
    }
    return true;
}

#include "glb/arrays.h"

#include "glb/pieces.h"

#include <stdlib.h>
#include <string.h>

static size_t add_array(glb_arrays *arrays, glb_array array) {
    arrays->items[arrays->count] = array;
    return arrays->count++;
}

/* A target may not be empty, so it always has positions. It may move only what its part has. */
void describe_morph(const plinth_part *part, size_t target, glb_array result[MORPH_ATTRIBUTES]) {
    static const plinth_semantic semantics[] = {PLINTH_POSITION, PLINTH_NORMAL, PLINTH_TANGENT};
    const plinth_morph *morph = part->morphs[target];
    const float *const values[] = {morph->positions, morph->normals, morph->tangents};
    for (size_t i = 0; i < MORPH_ATTRIBUTES; i++) {
        bool is_kept =
            i == 0 || (values[i] && plinth_find_attribute(part->buffers, semantics[i], 0));
        result[i] = (glb_array){.values = values[i],
                                .count = is_kept ? part->vertex_count : 0,
                                .width = 3,
                                .has_range = i == 0,
                                .is_per_vertex = true};
    }
}

static void add_morphs(glb_arrays *arrays, const plinth_part *part) {
    for (size_t target = 0; target < part->morph_count; target++) {
        glb_array described[MORPH_ATTRIBUTES];
        describe_morph(part, target, described);
        for (size_t i = 0; i < MORPH_ATTRIBUTES; i++) {
            if (described[i].count > 0) {
                add_array(arrays, described[i]);
            }
        }
    }
}

/* The last row must be exact, and the inverse of a matrix of floats seldom leaves it so. */
static void add_skins(glb_arrays *arrays, const plinth_scene *scene) {
    float *matrix = arrays->bind_matrices;
    arrays->first_of_skins = arrays->count;
    for (size_t i = 0; i < scene->skin_count; i++) {
        const plinth_skin *skin = scene->skins[i];
        add_array(arrays, (glb_array){.values = matrix, .count = skin->joint_count, .width = 16});
        for (size_t j = 0; j < skin->joint_count; j++, matrix += 16) {
            memcpy(matrix, skin->mesh_to_joint + 16 * j, 16 * sizeof *matrix);
            matrix[3] = matrix[7] = matrix[11] = 0;
            matrix[15] = 1;
        }
    }
}

/* Neighbouring tracks often have the same times, which are then stored once. */
static size_t add_times(glb_arrays *arrays, const plinth_track *track, const track_arrays *before) {
    const glb_array *last = before ? &arrays->items[before->times] : NULL;
    if (last && last->count == track->key_count &&
        floats_equal(last->values, track->times, track->key_count)) {
        return before->times;
    }
    return add_array(arrays, (glb_array){.values = track->times,
                                         .count = track->key_count,
                                         .width = 1,
                                         .has_range = true});
}

static track_arrays add_track(glb_arrays *arrays, const plinth_track *track,
                              const track_arrays *before) {
    track_arrays result = {.times = add_times(arrays, track, before),
                           .interpolation = track->interpolation};
    glb_array values = {.values = track->values, .count = track->key_count, .width = track->width};
    if (track->interpolation == PLINTH_INTERPOLATION_CUBIC && track->key_count == 1) {
        result.interpolation = PLINTH_INTERPOLATION_STEP; /* a spline needs two keys */
        values.values += track->width;
    } else if (track->interpolation == PLINTH_INTERPOLATION_CUBIC) {
        values.count *= 3;
    }
    if (track->property == PLINTH_PROPERTY_MORPH_WEIGHTS) {
        values.count *= values.width;
        values.width = 1;
    }
    result.values = add_array(arrays, values);
    return result;
}

static bool allocate_arrays(glb_arrays *arrays, const plinth_scene *scene) {
    size_t morphs = 0;
    size_t joints = 0;
    size_t tracks = 0;
    for (size_t i = 0; i < scene->mesh_count; i++) {
        morphs += scene->meshes[i]->morph_count * scene->meshes[i]->part_count;
    }
    for (size_t i = 0; i < scene->skin_count; i++) {
        joints += scene->skins[i]->joint_count;
    }
    for (size_t i = 0; i < scene->animation_count; i++) {
        tracks += scene->animations[i]->track_count;
    }
    size_t most = MORPH_ATTRIBUTES * morphs + scene->skin_count + 2 * tracks;
    *arrays = (glb_arrays){.items = calloc(most + 1, sizeof(glb_array)),
                           .tracks = calloc(tracks + 1, sizeof(track_arrays)),
                           .bind_matrices = calloc(16 * joints + 1, sizeof(float))};
    return arrays->items && arrays->tracks && arrays->bind_matrices;
}

bool make_glb_arrays(glb_arrays *arrays, const plinth_scene *scene) {
    if (!allocate_arrays(arrays, scene)) {
        return false;
    }
    for (size_t i = 0; i < scene->mesh_count; i++) {
        for (size_t j = 0; j < scene->meshes[i]->part_count; j++) {
            add_morphs(arrays, scene->meshes[i]->parts[j]);
        }
    }
    add_skins(arrays, scene);
    track_arrays *next = arrays->tracks;
    for (size_t i = 0; i < scene->animation_count; i++) {
        for (size_t j = 0; j < scene->animations[i]->track_count; j++, next++) {
            *next = add_track(arrays, scene->animations[i]->tracks[j], j > 0 ? next - 1 : NULL);
        }
    }
    return true;
}

void free_glb_arrays(glb_arrays *arrays) {
    free(arrays->items);
    free(arrays->tracks);
    free(arrays->bind_matrices);
}

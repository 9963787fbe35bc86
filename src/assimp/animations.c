#include "assimp/import.h"

#include "base/math/matrix.h"
#include "base/math/transform.h"
#include "scene/rigs.h"

#include <float.h>
#include <math.h>

#define USUAL_TICKS_PER_SECOND 25

typedef struct recording {
    pl_assimp_import *import;
    double first_tick, ticks_per_second;
    /* The track being filled. */
    plinth_track track;
    float *times, *values;
    uint64_t dropped_keys;
} recording;

/* ---- One track ----------------------------------------------------------------------------- */

static bool begin_track(recording *job, const plinth_node *node, plinth_property property,
                        size_t width, unsigned key_count) {
    job->times = pl_record(job->import->load, key_count, sizeof(float));
    job->values = pl_allocate(job->import->load, key_count, width * sizeof(float));
    job->track = (plinth_track){.node = node,
                                .property = property,
                                .times = job->times,
                                .values = job->values,
                                .width = width};
    return job->times && job->values;
}

static float *next_value(const recording *job) {
    return job->values + job->track.key_count * job->track.width;
}

/* Keeps what was stored at next_value, if it is usable. Two keys at one time are a jump. */
static void end_key(recording *job, double tick) {
    double seconds = (tick - job->first_tick) / job->ticks_per_second;
    size_t count = job->track.key_count;
    float before = count > 0 ? job->times[count - 1] : 0;
    if (!(seconds >= 0 && seconds < FLT_MAX / 2) || (float)seconds < before ||
        !pl_are_finite(next_value(job), job->track.width)) {
        job->dropped_keys++;
        return;
    }
    bool is_jump = count > 0 && (float)seconds == before;
    job->times[job->track.key_count++] = is_jump ? nextafterf(before, FLT_MAX) : (float)seconds;
}

static bool end_track(recording *job) {
    bool added = job->track.key_count == 0 || pl_add_track(job->import->builder, &job->track);
    pl_release(job->import->load, job->values);
    return added;
}

static bool add_vectors(recording *job, const plinth_node *node, plinth_property property,
                        const struct aiVectorKey *keys, unsigned count) {
    if (!begin_track(job, node, property, 3, count)) {
        return false;
    }
    for (unsigned i = 0; i < count; i++) {
        memcpy(next_value(job), &keys[i].mValue, 3 * sizeof(float));
        end_key(job, keys[i].mTime);
    }
    return end_track(job);
}

static bool add_rotations(recording *job, const plinth_node *node, const struct aiQuatKey *keys,
                          unsigned count) {
    if (!begin_track(job, node, PLINTH_PROPERTY_ROTATION, 4, count)) {
        return false;
    }
    for (unsigned i = 0; i < count; i++) {
        struct aiQuaternion turn = keys[i].mValue;
        const float value[4] = {turn.x, turn.y, turn.z, turn.w};
        memcpy(next_value(job), value, sizeof value);
        end_key(job, keys[i].mTime);
    }
    return end_track(job);
}

/* ---- Channels ------------------------------------------------------------------------------ */

static bool skip_channel(pl_load *load, const struct aiString *name) {
    return !pl_failed(load) &&
           pl_warn(load, "missing-node", pl_whole_model(load),
                   "an animation has keys for '%.*s' that no node can take, so they are left out",
                   PL_SPAN_ARGS(pl_assimp_span(name)));
}

static bool add_motion(recording *job, pl_table *claims, const struct aiNodeAnim *from) {
    plinth_node *node = pl_assimp_claim_node(job->import, claims, &from->mNodeName);
    if (!node) {
        return skip_channel(job->import->load, &from->mNodeName);
    }
    const plinth_transform without_shear = node->transform;
    pl_set_node_transform(node, &without_shear);
    return add_vectors(job, node, PLINTH_PROPERTY_TRANSLATION, from->mPositionKeys,
                       from->mNumPositionKeys) &&
           add_rotations(job, node, from->mRotationKeys, from->mNumRotationKeys) &&
           add_vectors(job, node, PLINTH_PROPERTY_SCALE, from->mScalingKeys, from->mNumScalingKeys);
}

static bool add_morphing(recording *job, pl_table *claims, const struct aiMeshMorphAnim *from) {
    const plinth_node *node = pl_assimp_claim_node(job->import, claims, &from->mName);
    size_t width = node && node->mesh ? node->mesh->morph_count : 0;
    if (width == 0) {
        return skip_channel(job->import->load, &from->mName);
    }
    if (!begin_track(job, node, PLINTH_PROPERTY_MORPH_WEIGHTS, width, from->mNumKeys)) {
        return false;
    }
    for (unsigned i = 0; i < from->mNumKeys; i++) {
        const struct aiMeshMorphKey *key = &from->mKeys[i];
        float *weights = memset(next_value(job), 0, width * sizeof(float));
        for (unsigned k = 0; k < key->mNumValuesAndWeights; k++) {
            if (key->mValues[k] < width) {
                weights[key->mValues[k]] = (float)key->mWeights[k];
            }
        }
        end_key(job, key->mTime);
    }
    return end_track(job);
}

/* ---- Animations ---------------------------------------------------------------------------- */

static double earlier(double first, double tick) {
    return tick < first && isfinite(tick) ? tick : first;
}

/* An animation starts at 0, unless it has keys before that. */
static double find_first_tick(const struct aiAnimation *from) {
    double first = 0;
    for (unsigned i = 0; i < from->mNumChannels; i++) {
        const struct aiNodeAnim *keys = from->mChannels[i];
        first = keys->mNumPositionKeys ? earlier(first, keys->mPositionKeys->mTime) : first;
        first = keys->mNumRotationKeys ? earlier(first, keys->mRotationKeys->mTime) : first;
        first = keys->mNumScalingKeys ? earlier(first, keys->mScalingKeys->mTime) : first;
    }
    for (unsigned i = 0; i < from->mNumMorphMeshChannels; i++) {
        const struct aiMeshMorphAnim *keys = from->mMorphMeshChannels[i];
        first = keys->mNumKeys ? earlier(first, keys->mKeys->mTime) : first;
    }
    return first;
}

static bool add_animation(pl_assimp_import *import, const struct aiAnimation *from) {
    bool has_rate = from->mTicksPerSecond > 0 && isfinite(from->mTicksPerSecond);
    recording job = {.import = import,
                     .first_tick = find_first_tick(from),
                     .ticks_per_second = has_rate ? from->mTicksPerSecond : USUAL_TICKS_PER_SECOND};
    pl_table motion_claims = {0};
    pl_table morph_claims = {0};
    bool going = pl_add_animation(import->builder, pl_assimp_span(&from->mName)) != NULL;
    for (unsigned i = 0; going && i < from->mNumChannels; i++) {
        going = add_motion(&job, &motion_claims, from->mChannels[i]);
    }
    for (unsigned i = 0; going && i < from->mNumMorphMeshChannels; i++) {
        going = add_morphing(&job, &morph_claims, from->mMorphMeshChannels[i]);
    }
    return going &&
           (job.dropped_keys == 0 ||
            pl_warn_times(import->load, "bad-key", pl_whole_model(import->load), job.dropped_keys,
                          "a key is out of order or no number, so it is left out"));
}

bool pl_assimp_add_animations(pl_assimp_import *import) {
    bool going = true;
    for (unsigned i = 0; going && i < import->scene->mNumAnimations; i++) {
        going = add_animation(import, import->scene->mAnimations[i]);
    }
    return going;
}

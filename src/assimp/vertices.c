/* Assimp repeats a vertex at every corner. Each channel here keeps only its distinct values, which
 * lets the mesh steps weld the corners and see which faces are neighbours. */
#include "assimp/import.h"

#include "base/math/matrix.h"
#include "base/math/vector.h"
#include "mesh/colors.h"
#include "mesh/distinct.h"
#include "mesh/morphs.h"

#include <math.h>

typedef struct filling {
    pl_load *load;
    const struct aiMesh *mesh;
    const uint32_t *corners;
    uint32_t count; /* of corners */
    pl_source *source;
} filling;

/* A new block with the first `width` of each corner's `stride` floats. */
static float *gather(const filling *job, const void *vertices, size_t stride, size_t width) {
    float *values = pl_allocate(job->load, job->count, width * sizeof(float));
    for (size_t i = 0; values && i < job->count; i++) {
        memcpy(values + i * width, (const float *)vertices + job->corners[i] * stride,
               width * sizeof(float));
    }
    return values;
}

/* Takes over `values`, which has `width` floats for each corner. */
static bool set_wide_channel(const filling *job, pl_channel_id id, float *values, uint32_t width) {
    pl_distinct distinct;
    if (!values ||
        !pl_find_distinct(job->load, (pl_tuples){values, width, job->count}, true, &distinct)) {
        return false;
    }
    pl_channel *channel = &job->source->channels[id];
    if (distinct.numbers) {
        pl_release(job->load, values);
        *channel = (pl_channel){
            .values = distinct.values, .indices = distinct.numbers, .count = distinct.count};
        return true;
    }
    uint32_t *indices = pl_allocate(job->load, job->count, sizeof *indices);
    for (uint32_t i = 0; indices && i < job->count; i++) {
        indices[i] = i;
    }
    *channel = (pl_channel){.values = values, .indices = indices, .count = job->count};
    return indices != NULL;
}

static bool set_channel(const filling *job, pl_channel_id id, float *values) {
    return set_wide_channel(job, id, values, pl_channel_width(id));
}

static bool warn(const filling *job, const char *code, uint64_t count, const char *message) {
    return count == 0 ||
           pl_warn_times(job->load, code, pl_whole_model(job->load), count, "%s", message);
}

/* Returns how many were not finite. */
static uint64_t mend(float *values, size_t count, float fallback) {
    uint64_t mended = 0;
    for (size_t i = 0; i < count; i++) {
        mended += isfinite(values[i]) ? 0U : 1U;
        values[i] = isfinite(values[i]) ? values[i] : fallback;
    }
    return mended;
}

static pl_vector vector_of(struct aiVector3D from) {
    return (pl_vector){from.x, from.y, from.z};
}

static void store(pl_vector vector, float to[3]) {
    to[0] = (float)vector.x;
    to[1] = (float)vector.y;
    to[2] = (float)vector.z;
}

/* Zero if it has no direction. */
static pl_vector unit_of(struct aiVector3D from) {
    pl_vector vector = vector_of(from);
    double length = sqrt(pl_dot(vector, vector));
    return length > 0 && isfinite(length) ? pl_scaled(vector, 1 / length) : (pl_vector){0, 0, 0};
}

static bool is_zero(pl_vector vector) {
    return pl_dot(vector, vector) == 0;
}

/* ---- Positions and morphs ------------------------------------------------------------------ */

/* Two corners share a position only if every target moves them alike. So while they are compared,
 * a position is followed by each target's deltas: three floats for it, and three for the normal. */
#define DELTAS_WIDTH 6

static void store_deltas(const struct aiMesh *mesh, const struct aiAnimMesh *target,
                         uint32_t vertex, float deltas[DELTAS_WIDTH]) {
    if (target->mNumVertices != mesh->mNumVertices) {
        return;
    }
    bool is_relative = mesh->mMethod == aiMorphingMethod_MORPH_RELATIVE;
    if (target->mVertices) {
        pl_vector moved = vector_of(target->mVertices[vertex]);
        store(is_relative ? moved : pl_minus(moved, vector_of(mesh->mVertices[vertex])), deltas);
    }
    if (target->mNormals && mesh->mNormals && !is_relative) {
        store(pl_minus(unit_of(target->mNormals[vertex]), unit_of(mesh->mNormals[vertex])),
              deltas + 3);
    }
}

static float *take_column(pl_load *load, const pl_channel *wide, size_t width, size_t offset) {
    float *values = pl_allocate(load, wide->count, 3 * sizeof(float));
    for (size_t i = 0; values && i < wide->count; i++) {
        memcpy(values + 3 * i, wide->values + i * width + offset, 3 * sizeof(float));
    }
    return values;
}

static bool split_morphs(const filling *job, size_t width) {
    pl_channel *positions = &job->source->channels[PL_POSITIONS];
    const pl_channel wide = *positions;
    positions->values = take_column(job->load, &wide, width, 0);
    for (uint32_t i = 0; !pl_failed(job->load) && i < 2 * job->mesh->mNumAnimMeshes; i++) {
        pl_deltas deltas = {.target = i / 2,
                            .channel = i % 2 == 0 ? PL_POSITIONS : PL_NORMALS,
                            .values = take_column(job->load, &wide, width, 3 + 3 * (size_t)i),
                            .count = wide.count};
        pl_add_deltas(job->load, job->source, deltas, NULL);
    }
    pl_release(job->load, wide.values);
    return !pl_failed(job->load);
}

static bool fill_positions(const filling *job) {
    const struct aiMesh *mesh = job->mesh;
    size_t width = 3 + (size_t)mesh->mNumAnimMeshes * DELTAS_WIDTH;
    float *values = pl_allocate_zeroed(job->load, job->count, width * sizeof(float));
    uint64_t mended = 0;
    for (size_t i = 0; values && i < job->count; i++) {
        float *value = values + i * width;
        store(vector_of(mesh->mVertices[job->corners[i]]), value);
        if (!pl_are_finite(value, 3)) {
            return pl_fail(job->load, PLINTH_ERROR_DATA, pl_whole_model(job->load),
                           "a position of mesh '%.*s' is no number",
                           PL_SPAN_ARGS(pl_assimp_span(&mesh->mName)));
        }
        for (size_t k = 0; k < mesh->mNumAnimMeshes; k++) {
            store_deltas(mesh, mesh->mAnimMeshes[k], job->corners[i], value + 3 + k * DELTAS_WIDTH);
        }
        mended += mend(value + 3, width - 3, 0);
    }
    for (size_t k = 0; k < mesh->mNumAnimMeshes; k++) {
        mended += mesh->mAnimMeshes[k]->mNumVertices != mesh->mNumVertices;
    }
    return warn(job, "bad-morph", mended,
                "part of a morph target is no number or doesn't fit its mesh, so it is left out") &&
           set_wide_channel(job, PL_POSITIONS, values, (uint32_t)width) &&
           (mesh->mNumAnimMeshes == 0 || split_morphs(job, width));
}

/* ---- The other channels -------------------------------------------------------------------- */

static bool fill_normals(const filling *job) {
    float *values = pl_allocate(job->load, job->count, 3 * sizeof(float));
    uint64_t gaps = 0;
    for (size_t i = 0; values && i < job->count; i++) {
        pl_vector normal = unit_of(job->mesh->mNormals[job->corners[i]]);
        gaps += is_zero(normal);
        store(is_zero(normal) ? (pl_vector){0, 0, 1} : normal, values + 3 * i);
    }
    if (!set_channel(job, PL_NORMALS, values)) {
        return false;
    }
    pl_channel *normals = &job->source->channels[PL_NORMALS];
    normals->has_gaps = gaps > 0;
    for (size_t i = 0; gaps > 0 && i < job->count; i++) {
        if (is_zero(unit_of(job->mesh->mNormals[job->corners[i]]))) {
            normals->indices[i] = PL_NONE;
        }
    }
    return warn(job, "bad-normal", gaps,
                "a normal has no length or is no number, so its corner counts as having none");
}

/* All or none: the mesh steps make any that are needed. */
static bool fill_tangents(const filling *job) {
    if (!job->mesh->mNormals || !job->mesh->mTangents || !job->mesh->mBitangents) {
        return true;
    }
    float *values = pl_allocate(job->load, job->count, 4 * sizeof(float));
    for (size_t i = 0; values && i < job->count; i++) {
        uint32_t vertex = job->corners[i];
        pl_vector tangent = unit_of(job->mesh->mTangents[vertex]);
        pl_vector across = pl_cross(unit_of(job->mesh->mNormals[vertex]), tangent);
        if (is_zero(across)) {
            pl_release(job->load, values);
            return warn(job, "bad-tangent", 1, "a mesh has unusable tangents, so it keeps none");
        }
        store(tangent, values + 4 * i);
        values[4 * i + 3] = pl_dot(across, unit_of(job->mesh->mBitangents[vertex])) < 0 ? -1 : 1;
    }
    return set_channel(job, PL_TANGENTS, values);
}

static bool fill_uvs(const filling *job, uint32_t set) {
    float *values = gather(job, job->mesh->mTextureCoords[set], 3, 2);
    if (!values || !warn(job, "bad-uv", mend(values, (size_t)job->count * 2, 0),
                         "a uv coordinate is no number, so it is 0")) {
        return false;
    }
    for (size_t i = 0; i < job->count; i++) {
        values[2 * i + 1] = 1 - values[2 * i + 1];
    }
    return set_channel(job, pl_find_channel(PLINTH_UV, set), values);
}

static bool fill_colors(const filling *job, uint32_t set) {
    pl_channel_id id = pl_find_channel(PLINTH_COLOR, set);
    if (id == PL_CHANNEL_COUNT) {
        return warn(job, "dropped-attribute", 1, "colour sets past the fourth are left out");
    }
    float *values = gather(job, job->mesh->mColors[set], 4, 4);
    pl_channel colors = {.values = values, .count = job->count};
    return values &&
           warn(job, "bad-color", mend(values, (size_t)job->count * 4, 1),
                "a colour component is no number, so it is 1") &&
           pl_linearize_colors(job->load, &colors, 1) && set_channel(job, id, colors.values);
}

static bool fill_influences(const filling *job, pl_assimp_import *import, pl_assimp_shape *shape) {
    pl_channel sets[PL_CHANNEL_COUNT] = {0};
    bool filled = pl_assimp_weigh(import, shape, job->mesh, sets);
    for (pl_channel_id id = PL_JOINTS; filled && id < PL_ORIGINS && sets[id].values; id++) {
        filled = set_channel(job, id, gather(job, sets[id].values, 4, 4));
        pl_release(job->load, sets[id].values);
    }
    return filled;
}

bool pl_assimp_fill_source(pl_assimp_import *import, pl_assimp_shape *shape,
                           const struct aiMesh *mesh, const uint32_t *corners, pl_source *source) {
    const filling job = {import->load, mesh, corners, source->corner_count, source};
    bool going =
        fill_positions(&job) && (!mesh->mNormals || fill_normals(&job)) && fill_tangents(&job);
    for (uint32_t set = 0; going && set < AI_MAX_NUMBER_OF_TEXTURECOORDS; set++) {
        going = !mesh->mTextureCoords[set] || fill_uvs(&job, set);
    }
    for (uint32_t set = 0; going && set < AI_MAX_NUMBER_OF_COLOR_SETS; set++) {
        going = !mesh->mColors[set] || fill_colors(&job, set);
    }
    return going && (!shape->is_skinned || fill_influences(&job, import, shape));
}

/* Measures and fills the one array that holds a model's deltas and later influences. */
#include "rig.h"

#include "draw_list.h"
#include "scene/shown.h"
#include "sparse_deltas.h"

#define FLOATS_PER_INFLUENCE_SET 8
#define FIRST_DELTA 1 /* so that a start of 0 can mean none */

static void measure_part(pl_gpu_rig *rig, const plinth_part *part) {
    for (size_t i = 0; i < part->morph_count; i++) {
        const plinth_morph *morph = part->morphs[i];
        uint64_t arrays = (uint64_t) !!morph->positions + !!morph->normals + !!morph->tangents;
        rig->delta_count += arrays * 3 * part->vertex_count;
    }
    uint64_t sparse = pl_gpu_measure_sparse_deltas(part);
    rig->delta_count += sparse;
    rig->most_targets = PL_MAX(rig->most_targets, (sparse ? 2U : 1U) * part->morph_count);
}

pl_gpu_rig pl_gpu_measure_rig(const plinth_scene *scene) {
    pl_gpu_rig rig = {.delta_count = FIRST_DELTA};
    for (size_t i = 0; i < scene->buffers_count; i++) {
        rig.delta_count += (uint64_t)scene->buffers[i]->vertex_count * FLOATS_PER_INFLUENCE_SET *
                           pl_gpu_count_later_influence_sets(scene->buffers[i]);
    }
    for (size_t i = 0; i < scene->skin_count; i++) {
        rig.most_joints = PL_MAX(rig.most_joints, scene->skins[i]->joint_count);
    }
    for (size_t i = 0; i < scene->mesh_count; i++) {
        for (size_t part = 0; part < scene->meshes[i]->part_count; part++) {
            measure_part(&rig, scene->meshes[i]->parts[part]);
        }
    }
    return rig;
}

typedef struct filling {
    pl_load *upload;
    float *deltas;
    size_t used;
} filling;

/* Returns where they start, or -1 if there are none. */
static int32_t append(filling *job, const void *floats, size_t count) {
    if (!floats) {
        return -1;
    }
    memcpy(job->deltas + job->used, floats, count * sizeof(float));
    job->used += count;
    return (int32_t)(job->used - count);
}

static pl_gpu_influences add_influences(filling *job, const plinth_buffers *source) {
    uint32_t sets = pl_gpu_count_later_influence_sets(source);
    pl_gpu_influences added = {(int32_t)pl_gpu_count_influences(source), (int32_t)(4 * sets),
                               (int32_t)job->used};
    for (size_t i = 0; i < source->vertex_count * sets; i++) {
        float joints[4], weights[4];
        uint32_t set = 1 + (uint32_t)(i % sets);
        plinth_read_attribute(source, PLINTH_JOINTS, set, i / sets, 1, 4, joints);
        plinth_read_attribute(source, PLINTH_WEIGHTS, set, i / sets, 1, 4, weights);
        for (size_t k = 0; k < FLOATS_PER_INFLUENCE_SET; k++) {
            job->deltas[job->used++] = (k % 2 ? weights : joints)[k / 2];
        }
    }
    return added;
}

static bool add_part(filling *job, const plinth_part *part, pl_gpu_morphs *morphs) {
    pl_gpu_target *targets = PL_GPU_NEW(job->upload, pl_gpu_target, part->morph_count);
    size_t sparse_size = (size_t)pl_gpu_measure_sparse_deltas(part);
    uint32_t *sparse = pl_allocate(job->upload, sparse_size, sizeof *sparse);
    if (!targets || !sparse) {
        return false;
    }
    *morphs = (pl_gpu_morphs){targets, part->morph_count, 0};
    for (size_t i = 0, count = 3 * (size_t)part->vertex_count; i < part->morph_count; i++) {
        targets[i].positions = append(job, part->morphs[i]->positions, count);
        targets[i].normals = append(job, part->morphs[i]->normals, count);
        targets[i].tangents = append(job, part->morphs[i]->tangents, count);
    }
    if (sparse_size > 0) {
        pl_gpu_list_sparse_deltas(part, (uint32_t)job->used, sparse);
        morphs->sparse_deltas = append(job, sparse, sparse_size);
    }
    pl_release(job->upload, sparse);
    return true;
}

/* One for each of the mesh's parts. */
static const pl_gpu_morphs *add_mesh(filling *job, const plinth_mesh *mesh) {
    pl_gpu_morphs *morphs = PL_GPU_NEW(job->upload, pl_gpu_morphs, mesh->part_count);
    for (size_t i = 0; morphs && i < mesh->part_count; i++) {
        if (!add_part(job, mesh->parts[i], &morphs[i])) {
            return NULL;
        }
    }
    return morphs;
}

/* Draws follow the order of their mesh's parts, so the search starts at the last one found. */
static size_t find_part(const plinth_draw *draw, size_t last) {
    size_t part = last % draw->mesh->part_count;
    while (draw->mesh->parts[part] != draw->part) {
        part = (part + 1) % draw->mesh->part_count;
    }
    return part;
}

bool pl_gpu_lay_out_rig(pl_load *upload, const plinth_scene *scene, pl_gpu_rig *rig,
                        float *deltas) {
    size_t draw_count = pl_count_all_draws(scene);
    const pl_gpu_morphs **by_mesh = pl_scratch_record(upload, scene->mesh_count, sizeof(void *));
    const pl_gpu_morphs **by_draw = PL_GPU_NEW(upload, const pl_gpu_morphs *, draw_count);
    pl_gpu_influences *influences = PL_GPU_NEW(upload, pl_gpu_influences, scene->buffers_count);
    if (!by_mesh || !by_draw || !influences) {
        return false;
    }
    rig->morphs = by_draw;
    rig->influences = influences;
    deltas[0] = 0;
    filling job = {upload, deltas, FIRST_DELTA};
    for (size_t i = 0; i < scene->buffers_count; i++) {
        influences[i] = add_influences(&job, scene->buffers[i]);
    }
    for (size_t i = 0, part = 0; i < draw_count; i++) {
        const plinth_mesh *mesh = scene->draws[i]->mesh;
        if (mesh->morph_count == 0) {
            continue;
        }
        if (!by_mesh[mesh->index]) {
            by_mesh[mesh->index] = add_mesh(&job, mesh);
        }
        if (!by_mesh[mesh->index]) {
            return false;
        }
        part = find_part(scene->draws[i], part);
        by_draw[i] = by_mesh[mesh->index] + part;
    }
    return true;
}

/* A face has hundreds of targets and uses a few at a time, so the shader loops over only those of
 * the dense ones. Sparse deltas look their weights up, so all the weights follow for them. */
pl_gpu_targets_in_use pl_gpu_list_targets(const pl_gpu_morphs *morphs, const float *weights,
                                          pl_gpu_target *list) {
    pl_gpu_targets_in_use used = {0};
    size_t count = morphs ? morphs->count : 0;
    for (size_t i = 0; i < count; i++) {
        pl_gpu_target target = morphs->targets[i];
        target.weight = weights[i];
        used.sparse_deltas = target.weight != 0 ? morphs->sparse_deltas : used.sparse_deltas;
        if (target.weight != 0 &&
            (target.positions >= 0 || target.normals >= 0 || target.tangents >= 0)) {
            list[used.count++] = target;
        }
    }
    used.dense_count = used.count;
    for (size_t i = 0; used.sparse_deltas && i < count; i++) {
        list[used.count++] = (pl_gpu_target){.weight = weights[i]};
    }
    return used;
}

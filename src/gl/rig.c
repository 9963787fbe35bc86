/* Makes a model's three buffer textures, and fills the one that never changes: the morph deltas,
 * and the influences past a vertex's first four. Buffer textures hold far more than uniforms or
 * attributes do. */
#include "model.h"
#include "sparse_deltas.h"

#define TEXELS_PER_JOINT 4
#define TEXELS_PER_INFLUENCE_SET 8
#define FIRST_TEXEL 1 /* of the deltas, so that a start of 0 can mean none */

static const GLenum formats[PL_GL_RIG_BUFFER_COUNT] = {
    [PL_GL_JOINT_MATRICES] = GL_RGBA32F,
    [PL_GL_MORPH_DELTAS] = GL_R32F, /* OpenGL 3.3 has no buffer texture of three floats */
    [PL_GL_MORPH_WEIGHTS] = GL_RGBA32I};

/* In texels; but for the deltas, of the one skin or part that needs the most. */
typedef struct rig_sizes {
    uint64_t texels[PL_GL_RIG_BUFFER_COUNT];
} rig_sizes;

static void measure_part(rig_sizes *sizes, const plinth_part *part) {
    uint64_t *texels = sizes->texels;
    for (size_t i = 0; i < part->morph_count; i++) {
        const plinth_morph *morph = part->morphs[i];
        uint64_t arrays = (uint64_t) !!morph->positions + !!morph->normals + !!morph->tangents;
        texels[PL_GL_MORPH_DELTAS] += arrays * 3 * part->vertex_count;
    }
    uint64_t sparse = pl_gl_measure_sparse_deltas(part);
    texels[PL_GL_MORPH_DELTAS] += sparse;
    texels[PL_GL_MORPH_WEIGHTS] =
        PL_MAX(texels[PL_GL_MORPH_WEIGHTS], (uint64_t)(sparse ? 2 : 1) * part->morph_count);
}

static rig_sizes measure(const plinth_scene *scene) {
    rig_sizes sizes = {.texels[PL_GL_MORPH_DELTAS] = FIRST_TEXEL};
    for (size_t i = 0; i < scene->buffers_count; i++) {
        sizes.texels[PL_GL_MORPH_DELTAS] += (uint64_t)scene->buffers[i]->vertex_count *
                                            TEXELS_PER_INFLUENCE_SET *
                                            pl_gpu_count_later_influence_sets(scene->buffers[i]);
    }
    for (size_t i = 0; i < scene->skin_count; i++) {
        sizes.texels[PL_GL_JOINT_MATRICES] = PL_MAX(
            sizes.texels[PL_GL_JOINT_MATRICES], TEXELS_PER_JOINT * scene->skins[i]->joint_count);
    }
    for (size_t i = 0; i < scene->mesh_count; i++) {
        for (size_t part = 0; part < scene->meshes[i]->part_count; part++) {
            measure_part(&sizes, scene->meshes[i]->parts[part]);
        }
    }
    return sizes;
}

static bool make_buffers(pl_gl_upload *upload, pl_gl_rig *rig, const rig_sizes *sizes) {
    const pl_gl *gl = upload->gl;
    GLuint callers_texture = pl_gl_get(gl, GL_TEXTURE_BINDING_BUFFER);
    gl->GenBuffers(PL_GL_RIG_BUFFER_COUNT, rig->buffers);
    gl->GenTextures(PL_GL_RIG_BUFFER_COUNT, rig->textures);
    for (size_t i = 0; i < PL_GL_RIG_BUFFER_COUNT; i++) {
        bool is_static = i == PL_GL_MORPH_DELTAS;
        uint64_t size = PL_MAX(sizes->texels[i], 1) * (is_static ? 1 : 4) * sizeof(float);
        gl->BindBuffer(GL_ARRAY_BUFFER, rig->buffers[i]);
        gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, NULL,
                       is_static ? GL_STATIC_DRAW : GL_STREAM_DRAW);
        gl->BindTexture(GL_TEXTURE_BUFFER, rig->textures[i]);
        gl->TexBuffer(GL_TEXTURE_BUFFER, formats[i], rig->buffers[i]);
    }
    gl->BindTexture(GL_TEXTURE_BUFFER, callers_texture);
    return pl_gl_check(upload, gl->GetError());
}

/* Appends to the bound buffer, which holds `*used` texels. Returns where they start, or -1. */
static GLint append(const pl_gl *gl, const void *texels, size_t count, size_t *used) {
    if (!texels) {
        return -1;
    }
    size_t start = *used;
    gl->BufferSubData(GL_ARRAY_BUFFER, (GLintptr)(start * sizeof(float)),
                      (GLsizeiptr)(count * sizeof(float)), texels);
    *used += count;
    return (GLint)start;
}

static bool upload_influences(pl_gl_upload *upload, const plinth_buffers *source,
                              pl_gl_buffers *buffers, size_t *used) {
    uint32_t sets = pl_gpu_count_later_influence_sets(source);
    if (sets == 0) {
        return true;
    }
    size_t count = source->vertex_count * sets * TEXELS_PER_INFLUENCE_SET;
    float *texels = pl_allocate(&upload->base, count, sizeof *texels);
    if (!texels) {
        return false;
    }
    for (size_t i = 0; i < source->vertex_count * sets; i++) {
        float joints[4], weights[4];
        uint32_t set = 1 + (uint32_t)(i % sets);
        plinth_read_attribute(source, PLINTH_JOINTS, set, i / sets, 1, 4, joints);
        plinth_read_attribute(source, PLINTH_WEIGHTS, set, i / sets, 1, 4, weights);
        for (size_t k = 0; k < TEXELS_PER_INFLUENCE_SET; k++) {
            texels[i * TEXELS_PER_INFLUENCE_SET + k] = (k % 2 ? weights : joints)[k / 2];
        }
    }
    buffers->later_influence_count = (GLint)(4 * sets);
    buffers->later_influences = append(upload->gl, texels, count, used);
    pl_release(&upload->base, texels);
    return true;
}

static bool upload_part(pl_gl_upload *upload, const plinth_part *part, pl_gl_morphs *morphs,
                        size_t *used) {
    pl_gl_target *targets = PL_GPU_NEW(&upload->base, pl_gl_target, part->morph_count);
    size_t sparse_size = (size_t)pl_gl_measure_sparse_deltas(part);
    uint32_t *sparse = pl_allocate(&upload->base, sparse_size, sizeof *sparse);
    if (!targets || !sparse) {
        return false;
    }
    morphs->targets = targets;
    for (size_t i = 0, count = 3 * (size_t)part->vertex_count; i < part->morph_count; i++) {
        targets[i].positions = append(upload->gl, part->morphs[i]->positions, count, used);
        targets[i].normals = append(upload->gl, part->morphs[i]->normals, count, used);
        targets[i].tangents = append(upload->gl, part->morphs[i]->tangents, count, used);
    }
    if (sparse_size > 0) {
        pl_gl_list_sparse_deltas(part, (uint32_t)*used, sparse);
        morphs->sparse_deltas = append(upload->gl, sparse, sparse_size, used);
    }
    pl_release(&upload->base, sparse);
    return true;
}

/* One for each of the mesh's parts. */
static const pl_gl_morphs *upload_mesh(pl_gl_upload *upload, const plinth_mesh *mesh,
                                       size_t *used) {
    pl_gl_morphs *morphs = PL_GPU_NEW(&upload->base, pl_gl_morphs, mesh->part_count);
    for (size_t i = 0; morphs && i < mesh->part_count; i++) {
        if (!upload_part(upload, mesh->parts[i], &morphs[i], used)) {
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

static bool upload_deltas(pl_gl_upload *upload, const plinth_scene *scene, pl_gl_model *model) {
    const pl_gl_morphs **by_mesh =
        pl_scratch_record(&upload->base, scene->mesh_count, sizeof(void *));
    model->rig.morphs = PL_GPU_NEW(&upload->base, const pl_gl_morphs *, model->list.posed_count);
    if (!by_mesh || !model->rig.morphs) {
        return false;
    }
    upload->gl->BindBuffer(GL_ARRAY_BUFFER, model->rig.buffers[PL_GL_MORPH_DELTAS]);
    size_t used = FIRST_TEXEL;
    for (size_t i = 0; i < scene->buffers_count; i++) {
        if (!upload_influences(upload, scene->buffers[i], (pl_gl_buffers *)model->base.buffers[i],
                               &used)) {
            return false;
        }
    }
    for (size_t i = 0, part = 0; i < model->list.posed_count; i++) {
        const plinth_mesh *mesh = scene->draws[i]->mesh;
        if (mesh->morph_count == 0) {
            continue;
        }
        if (!by_mesh[mesh->index]) {
            by_mesh[mesh->index] = upload_mesh(upload, mesh, &used);
        }
        if (!by_mesh[mesh->index]) {
            return false;
        }
        part = find_part(scene->draws[i], part);
        model->rig.morphs[i] = by_mesh[mesh->index] + part;
    }
    return pl_gl_check(upload, upload->gl->GetError());
}

bool pl_gl_upload_rig(pl_gl_upload *upload, const plinth_scene *scene, pl_gl_model *model) {
    rig_sizes sizes = measure(scene);
    size_t most_targets = (size_t)sizes.texels[PL_GL_MORPH_WEIGHTS];
    if (scene->skin_count == 0 && most_targets == 0) {
        return true;
    }
    GLuint limit = pl_gl_get(upload->gl, GL_MAX_TEXTURE_BUFFER_SIZE);
    for (size_t i = 0; i < PL_GL_RIG_BUFFER_COUNT; i++) {
        if (sizes.texels[i] > PL_MIN(limit, PL_GL_INTEGER_LIMIT)) {
            return pl_gpu_fail(&upload->base, PLINTH_ERROR_LIMIT,
                               "the joints or morph targets are past the driver's "
                               "GL_MAX_TEXTURE_BUFFER_SIZE; split the model");
        }
    }
    model->rig.in_use = PL_GPU_NEW(&upload->base, pl_gl_target, most_targets);
    return model->rig.in_use && make_buffers(upload, &model->rig, &sizes) &&
           upload_deltas(upload, scene, model);
}

/* Makes a model's three buffer textures, and fills the one that never changes: the morph deltas.
 * Buffer textures hold far more than uniforms or attributes do. */
#include "model.h"

#define TEXELS_PER_JOINT 4

static const GLenum formats[PL_GL_RIG_BUFFER_COUNT] = {
    [PL_GL_JOINT_MATRICES] = GL_RGBA32F,
    [PL_GL_MORPH_DELTAS] = GL_R32F, /* OpenGL 3.3 has no buffer texture of three floats */
    [PL_GL_MORPH_WEIGHTS] = GL_RGBA32I};

/* In texels; but for the deltas, of the one skin or part that needs the most. */
typedef struct rig_sizes {
    uint64_t texels[PL_GL_RIG_BUFFER_COUNT];
} rig_sizes;

static uint64_t larger(uint64_t a, uint64_t b) {
    return a > b ? a : b;
}

static void measure_part(rig_sizes *sizes, const plinth_part *part) {
    uint64_t *texels = sizes->texels;
    for (size_t i = 0; i < part->morph_count; i++) {
        const plinth_morph *morph = part->morphs[i];
        uint64_t arrays = (uint64_t) !!morph->positions + !!morph->normals + !!morph->tangents;
        texels[PL_GL_MORPH_DELTAS] += arrays * 3 * part->vertex_count;
    }
    texels[PL_GL_MORPH_WEIGHTS] = larger(texels[PL_GL_MORPH_WEIGHTS], part->morph_count);
}

static rig_sizes measure(const plinth_scene *scene) {
    rig_sizes sizes = {0};
    for (size_t i = 0; i < scene->skin_count; i++) {
        sizes.texels[PL_GL_JOINT_MATRICES] = larger(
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
        uint64_t size = larger(sizes->texels[i], 1) * (is_static ? 1 : 4) * sizeof(float);
        gl->BindBuffer(GL_ARRAY_BUFFER, rig->buffers[i]);
        gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, NULL,
                       is_static ? GL_STATIC_DRAW : GL_STREAM_DRAW);
        gl->BindTexture(GL_TEXTURE_BUFFER, rig->textures[i]);
        gl->TexBuffer(GL_TEXTURE_BUFFER, formats[i], rig->buffers[i]);
    }
    gl->BindTexture(GL_TEXTURE_BUFFER, callers_texture);
    return pl_gl_check(upload, gl->GetError());
}

/* Appends to the bound buffer, which holds `*used` floats. Returns where they start, or -1. */
static GLint append_deltas(const pl_gl *gl, const float *deltas, size_t count, size_t *used) {
    if (!deltas) {
        return -1;
    }
    size_t start = *used;
    gl->BufferSubData(GL_ARRAY_BUFFER, (GLintptr)(start * sizeof *deltas),
                      (GLsizeiptr)(count * sizeof *deltas), deltas);
    *used += count;
    return (GLint)start;
}

/* The targets of each of the mesh's parts in turn. */
static const pl_gl_target *upload_mesh(pl_gl_upload *upload, const plinth_mesh *mesh,
                                       size_t *used) {
    pl_gl_target *targets =
        PL_GPU_NEW(&upload->base, pl_gl_target, mesh->part_count * mesh->morph_count);
    for (size_t i = 0; targets && i < mesh->part_count * mesh->morph_count; i++) {
        const plinth_part *part = mesh->parts[i / mesh->morph_count];
        const plinth_morph *morph = part->morphs[i % mesh->morph_count];
        size_t count = 3 * (size_t)part->vertex_count;
        targets[i].positions = append_deltas(upload->gl, morph->positions, count, used);
        targets[i].normals = append_deltas(upload->gl, morph->normals, count, used);
        targets[i].tangents = append_deltas(upload->gl, morph->tangents, count, used);
    }
    return targets;
}

/* Draws follow the order of their mesh's parts, so the search starts at the last one found. */
static size_t find_part(const plinth_draw *draw, size_t last) {
    size_t part = last % draw->mesh->part_count;
    while (draw->mesh->parts[part] != draw->part) {
        part = (part + 1) % draw->mesh->part_count;
    }
    return part;
}

static bool upload_morphs(pl_gl_upload *upload, const plinth_scene *scene, pl_gl_model *model) {
    const pl_gl_target **by_mesh =
        PL_GPU_NEW(&upload->base, const pl_gl_target *, scene->mesh_count);
    model->rig.targets = PL_GPU_NEW(&upload->base, const pl_gl_target *, scene->draw_count);
    if (!by_mesh || !model->rig.targets) {
        return false;
    }
    upload->gl->BindBuffer(GL_ARRAY_BUFFER, model->rig.buffers[PL_GL_MORPH_DELTAS]);
    for (size_t i = 0, used = 0, part = 0; i < scene->draw_count; i++) {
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
        model->rig.targets[i] = by_mesh[mesh->index] + part * mesh->morph_count;
    }
    return pl_gl_check(upload, upload->gl->GetError());
}

bool pl_gl_upload_rig(pl_gl_upload *upload, const plinth_scene *scene, pl_gl_model *model) {
    rig_sizes sizes = measure(scene);
    size_t most_targets = (size_t)sizes.texels[PL_GL_MORPH_WEIGHTS];
    if (scene->skin_count == 0 && most_targets == 0) {
        return true;
    }
    for (size_t i = 0; i < PL_GL_RIG_BUFFER_COUNT; i++) {
        if (sizes.texels[i] > pl_gl_get(upload->gl, GL_MAX_TEXTURE_BUFFER_SIZE)) {
            return pl_gpu_fail(&upload->base, PLINTH_ERROR_LIMIT,
                               "the joints or morph targets are past the driver's "
                               "GL_MAX_TEXTURE_BUFFER_SIZE; split the model");
        }
    }
    model->rig.in_use = PL_GPU_NEW(&upload->base, pl_gl_target, most_targets);
    return model->rig.in_use && make_buffers(upload, &model->rig, &sizes) &&
           upload_morphs(upload, scene, model);
}

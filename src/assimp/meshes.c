/* Assimp has a mesh for each material, so a node's list of them becomes one mesh with parts. */
#include "assimp/import.h"

#include <math.h>

static plinth_topology topology_of(unsigned face_size) {
    return face_size == 1 ? PLINTH_POINTS : face_size == 2 ? PLINTH_LINES : PLINTH_TRIANGLES;
}

static uint64_t count_corners(const struct aiMesh *mesh) {
    uint64_t count = 0;
    for (unsigned i = 0; mesh->mVertices && i < mesh->mNumFaces; i++) {
        count += mesh->mFaces[i].mNumIndices;
    }
    return count;
}

static bool copy_corners(pl_load *load, const struct aiMesh *mesh, const struct aiFace *face,
                         uint32_t *corners) {
    for (unsigned i = 0; i < face->mNumIndices; i++) {
        corners[i] = face->mIndices[i];
        if (corners[i] >= mesh->mNumVertices) {
            return pl_fail(load, PLINTH_ERROR_DATA, pl_whole_model(load),
                           "a face of mesh '%.*s' names vertex %u, but there are only %u",
                           PL_SPAN_ARGS(pl_assimp_span(&mesh->mName)), corners[i],
                           mesh->mNumVertices);
        }
    }
    return true;
}

static bool add_faces(pl_assimp_import *import, const pl_assimp_shape *shape,
                      const struct aiMesh *mesh, pl_source *source, uint32_t *corners) {
    const plinth_material *material = pl_assimp_material_of(import, mesh);
    uint32_t parts[] = {PL_NONE, PL_NONE, PL_NONE};
    for (unsigned i = 0; material && i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        if (face->mNumIndices == 0) {
            continue;
        }
        plinth_topology topology = topology_of(face->mNumIndices);
        if (parts[topology] == PL_NONE) {
            parts[topology] = pl_add_part(import->builder, source, shape->mesh, material, topology);
        }
        pl_run run = {.face_count = 1, .face_size = face->mNumIndices, .part = parts[topology]};
        if (run.part == PL_NONE || !copy_corners(import->load, mesh, face, corners) ||
            !pl_add_run(import->load, source, run)) {
            return false;
        }
        corners += face->mNumIndices;
    }
    return material != NULL;
}

static bool add_source(pl_assimp_import *import, pl_assimp_shape *shape,
                       const struct aiMesh *mesh) {
    pl_load *load = import->load;
    uint64_t count = count_corners(mesh);
    if (count > INT32_MAX) {
        return pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                       "a mesh has more than %d corners", INT32_MAX);
    }
    if (count == 0) {
        return true;
    }
    pl_source *source = pl_add_source(import->builder);
    uint32_t *corners = pl_allocate(load, (size_t)count, sizeof *corners);
    bool added = source && corners && add_faces(import, shape, mesh, source, corners) &&
                 pl_assimp_fill_source(import, shape, mesh, corners, source);
    pl_release(load, corners);
    return added;
}

static bool name_morphs(pl_load *load, const pl_assimp_shape *shape) {
    unsigned count = shape->most_morphed->mNumAnimMeshes;
    const char **names = count > 0 ? pl_record(load, count, sizeof *names) : NULL;
    for (unsigned i = 0; names && i < count; i++) {
        const struct aiAnimMesh *target = shape->most_morphed->mAnimMeshes[i];
        names[i] = pl_scene_string(load, pl_assimp_span(&target->mName));
    }
    shape->mesh->morph_names = names;
    shape->mesh->morph_count = count;
    return !pl_failed(load);
}

static bool make_shape(pl_assimp_import *import, const struct aiNode *node,
                       pl_assimp_shape *shape) {
    pl_span name = pl_assimp_span(&node->mName);
    for (unsigned i = node->mNumMeshes; i-- > 0;) {
        if (node->mMeshes[i] >= import->scene->mNumMeshes) {
            return pl_fail(import->load, PLINTH_ERROR_DATA, pl_whole_model(import->load),
                           "node '%.*s' names a mesh that doesn't exist",
                           PL_SPAN_ARGS(pl_assimp_span(&node->mName)));
        }
        const struct aiMesh *mesh = import->scene->mMeshes[node->mMeshes[i]];
        if (count_corners(mesh) == 0) {
            continue;
        }
        name = mesh->mName.length > 0 ? pl_assimp_span(&mesh->mName) : name;
        shape->is_skinned |= mesh->mNumBones > 0;
        if (!shape->most_morphed || mesh->mNumAnimMeshes >= shape->most_morphed->mNumAnimMeshes) {
            shape->most_morphed = mesh;
        }
    }
    if (!shape->most_morphed) {
        return true;
    }
    shape->mesh = pl_add_mesh(import->builder, name);
    bool going = shape->mesh && name_morphs(import->load, shape);
    for (unsigned i = 0; going && i < node->mNumMeshes; i++) {
        going = add_source(import, shape, import->scene->mMeshes[node->mMeshes[i]]);
    }
    return going;
}

/* Assimp reports a weight of 0 as 1, and 0 is by far the likelier. */
static bool give_morph_weights(pl_load *load, const pl_assimp_shape *shape, plinth_node *node) {
    size_t count = shape->mesh->morph_count;
    float *weights = count > 0 ? pl_record(load, count, sizeof *weights) : NULL;
    for (size_t i = 0; weights && i < count; i++) {
        const struct aiAnimMesh *target = shape->most_morphed->mAnimMeshes[i];
        weights[i] = isfinite(target->mWeight) && target->mWeight != 1 ? target->mWeight : 0;
    }
    node->morph_weights = weights;
    return !pl_failed(load);
}

static bool place_shape(pl_assimp_import *import, pl_assimp_shape *shape, plinth_node *node) {
    node->mesh = shape->mesh;
    return !shape->mesh || (give_morph_weights(import->load, shape, node) &&
                            (!shape->is_skinned || pl_assimp_give_skin(import, shape, node)));
}

bool pl_assimp_add_meshes(pl_assimp_import *import) {
    pl_load *load = import->load;
    pl_table shapes_by_list = {0};
    pl_assimp_shape *shapes = pl_allocate_zeroed(load, import->nodes.count, sizeof *shapes);
    for (size_t i = 0; shapes && i < import->nodes.count; i++) {
        const struct aiNode *from = import->nodes.items[i];
        if (from->mNumMeshes == 0) {
            continue;
        }
        pl_span list = {(const char *)from->mMeshes, from->mNumMeshes * sizeof *from->mMeshes};
        uint32_t *first = pl_table_place(load, &shapes_by_list, 0, list);
        if (!first || (*first == PL_NONE && !make_shape(import, from, &shapes[i]))) {
            return false;
        }
        *first = PL_MIN(*first, (uint32_t)i);
        if (!place_shape(import, &shapes[*first], import->builder->nodes.items[i]) ||
            !pl_progress(load, i, import->nodes.count)) {
            return false;
        }
    }
    return shapes != NULL;
}

/* Times Assimp's import with the post-processing steps named. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include "sample.h"

static int usage(void) {
    fprintf(stderr,
            "usage: run-assimp FILE [triangulate] [normals] [join] [tangents] [optimize]\n");
    return 2;
}

static unsigned step_named(const char *name) {
    if (strcmp(name, "triangulate") == 0) {
        return aiProcess_Triangulate;
    }
    if (strcmp(name, "normals") == 0) {
        return aiProcess_GenSmoothNormals;
    }
    if (strcmp(name, "join") == 0) {
        return aiProcess_JoinIdenticalVertices;
    }
    if (strcmp(name, "tangents") == 0) {
        return aiProcess_CalcTangentSpace;
    }
    if (strcmp(name, "optimize") == 0) {
        return aiProcess_ImproveCacheLocality;
    }
    return 0;
}

static void count_triangles(const struct aiMesh *mesh, sample *measured) {
    uint64_t *loaded_at = calloc(mesh->mNumVertices, sizeof *loaded_at);
    if (!loaded_at) {
        abort();
    }
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (face->mNumIndices == 3) {
            measured->triangles++;
            for (int corner = 0; corner < 3; corner++) {
                sample_use_vertex(measured, loaded_at, face->mIndices[corner]);
            }
        }
    }
    free(loaded_at);
}

static void count_output(const struct aiScene *scene, sample *measured) {
    for (unsigned i = 0; i < scene->mNumMeshes; i++) {
        count_triangles(scene->mMeshes[i], measured);
    }
    struct aiMemoryInfo memory;
    aiGetMemoryRequirements(scene, &memory);
    measured->output_bytes = memory.meshes;
}

int main(int argc, char **argv) {
    if (argc < 2) {
        return usage();
    }
    unsigned steps = 0;
    for (int i = 2; i < argc; i++) {
        unsigned step = step_named(argv[i]);
        if (!step) {
            return usage();
        }
        steps |= step;
    }

    sample measured = sample_start();
    const struct aiScene *scene = aiImportFile(argv[1], steps);
    sample_stop(&measured);
    if (!scene) {
        fprintf(stderr, "%s\n", aiGetErrorString());
        return 1;
    }

    count_output(scene, &measured);
    sample_print(&measured);
    aiReleaseImport(scene);
    return 0;
}

/* The order in which Assimp's scene is converted. */
#include "assimp/import.h"

bool pl_assimp_import_scene(pl_builder *builder, const struct aiScene *scene) {
    pl_load *load = builder->load;
    pl_assimp_import import = {
        .load = load,
        .builder = builder,
        .scene = scene,
        .materials = pl_scratch_record(load, (size_t)scene->mNumMaterials + 1, sizeof(void *)),
        .embedded_images = pl_scratch_record(load, scene->mNumTextures, sizeof(void *)),
    };
    return !pl_failed(load) && pl_assimp_add_nodes(&import) && pl_assimp_add_meshes(&import) &&
           pl_assimp_add_cameras_and_lights(&import) && pl_assimp_add_animations(&import) &&
           pl_assimp_mention_textures(&import);
}

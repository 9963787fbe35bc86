/* Converts Assimp's scene for the builder. It is as sound as transfer.h promises, and no
 * more: its indices may be wrong, and its numbers not finite or not of unit length. Functions
 * return false or NULL if the load failed. */
#ifndef PL_ASSIMP_IMPORT_H
#define PL_ASSIMP_IMPORT_H

#include "assimp/process/transfer.h"
#include "scene/builder.h"

/* A joint with no node stands for whichever node places the mesh. */
typedef struct pl_assimp_joint {
    const plinth_node *node;
    float mesh_to_joint[16];
} pl_assimp_joint;

/* What one list of Assimp's meshes becomes, for all the nodes that have that list. */
typedef struct pl_assimp_shape {
    plinth_mesh *mesh; /* NULL if it has no faces */
    const struct aiMesh *most_morphed;
    bool is_skinned;
    PL_ARRAY(pl_assimp_joint) joints;
    const plinth_skin *shared_skin;
} pl_assimp_shape;

typedef struct pl_assimp_import {
    pl_load *load;
    pl_builder *builder;
    const struct aiScene *scene;
    PL_ARRAY(const struct aiNode *) nodes; /* in the order of the builder's */
    pl_table nodes_by_name;
    uint32_t *next_namesakes; /* for each node, or PL_NONE */
    pl_table joints;          /* their numbers, in the scope of their mesh */
    const plinth_material **materials;
    const plinth_image **embedded_images;
} pl_assimp_import;

/* For where an importer departs from what Assimp documents. */
static inline bool pl_assimp_is(const pl_assimp_import *import, const char *format) {
    return strcmp(import->builder->format, format) == 0;
}

/* import.c: the builder's `format` must be set. */
bool pl_assimp_import_scene(pl_builder *builder, const struct aiScene *scene);

/* nodes.c */
bool pl_assimp_add_nodes(pl_assimp_import *import);
bool pl_assimp_read_matrix(pl_load *load, const struct aiMatrix4x4 *rows, float matrix[16]);
/* These two also return NULL if there is no such node. Assimp refers to nodes by name, and repeats
 * a name for each instance of a subtree. `claims`, zero at first, hands those out in turn. */
plinth_node *pl_assimp_find_node(const pl_assimp_import *import, const struct aiString *name);
plinth_node *pl_assimp_claim_node(const pl_assimp_import *import, pl_table *claims,
                                  const struct aiString *name);

/* meshes.c */
bool pl_assimp_add_meshes(pl_assimp_import *import);

/* vertices.c: `corners` has the number of the mesh's vertex at each of the source's corners. */
bool pl_assimp_fill_source(pl_assimp_import *import, pl_assimp_shape *shape,
                           const struct aiMesh *mesh, const uint32_t *corners, pl_source *source);

/* skins.c: the first fills zeroed channels with joints and weights for the mesh's vertices. */
bool pl_assimp_weigh(pl_assimp_import *import, pl_assimp_shape *shape, const struct aiMesh *mesh,
                     pl_channel *channels);
bool pl_assimp_give_skin(pl_assimp_import *import, pl_assimp_shape *shape, plinth_node *node);

/* materials.c */
const plinth_material *pl_assimp_material_of(pl_assimp_import *import, const struct aiMesh *mesh);

/* textures.c */
bool pl_assimp_mention_textures(pl_assimp_import *import);
bool pl_assimp_add_textures(pl_assimp_import *import, const struct aiMesh *mesh,
                            const struct aiMaterial *from, plinth_material *material);

/* cameras_and_lights.c */
bool pl_assimp_add_cameras_and_lights(pl_assimp_import *import);

/* animations.c */
bool pl_assimp_add_animations(pl_assimp_import *import);

#endif

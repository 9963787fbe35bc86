/* What a reader fills in. The builder turns it into the scene, the same way for every format. */
#ifndef PL_SCENE_BUILDER_H
#define PL_SCENE_BUILDER_H

#include "mesh/source.h"
#include "scene/materials.h"

typedef struct pl_mesh_part {
    plinth_mesh *mesh;
    plinth_part *part;
} pl_mesh_part;

/* Zero, with both `load` pointers set, is an empty scene. */
typedef struct pl_builder {
    pl_load *load;
    pl_materials materials;
    const char *format; /* a string literal */
    double origin[3];
    PL_ARRAY(plinth_node *) nodes;
    PL_ARRAY(plinth_mesh *) meshes;
    PL_ARRAY(pl_mesh_part) parts;
    PL_ARRAY(pl_source *) sources;
} pl_builder;

/* These return NULL if the load failed. */

/* The reader may then set the node's `node_to_parent` and `mesh`. Nodes may share a mesh. */
plinth_node *pl_add_node(pl_builder *builder, pl_span name, plinth_node *parent);

plinth_mesh *pl_add_mesh(pl_builder *builder, pl_span name);

/* One source may hold the faces of any number of meshes. */
pl_source *pl_add_source(pl_builder *builder);

/* Returns the part's number in the source, for its runs, or PL_NONE if the load failed. Every mesh
 * must get a part, and every part a face. */
uint32_t pl_add_part(pl_builder *builder, pl_source *source, plinth_mesh *mesh,
                     const plinth_material *material, plinth_topology topology);

/* Works out every node's `node_to_world`. */
void pl_place_nodes(const pl_builder *builder);

bool pl_build_scene(pl_builder *builder, plinth_scene *scene);

#endif

/* From an object graph to a scene. Every step works in the file's own axes and units, which are
 * turned into plinth's at the end. In version 6 a model is also its own geometry, camera or light.
 */
#ifndef PL_FORMATS_FBX_SCENE_CONVERSION_H
#define PL_FORMATS_FBX_SCENE_CONVERSION_H

#include "formats/fbx/graph/graph.h"
#include "scene/builder.h"

/* What has been made of one object so far. */
typedef struct pl_fbx_made {
    plinth_node *node;       /* of a model */
    const plinth_skin *skin; /* of a geometry: the latest */
    const char *extras;
    bool has_read_extras;
    bool is_level_of_detail; /* of a model */
} pl_fbx_made;

typedef struct pl_fbx {
    pl_load *load;
    pl_builder *builder;
    const pl_fbx_document *document;
    const pl_fbx_graph *graph;
    pl_fbx_made *made;                      /* for each object */
    PL_ARRAY(const pl_fbx_object *) models; /* for each node, so parents come first */
    struct pl_fbx_materials *materials;     /* what each step keeps for itself */
    struct pl_fbx_deformers *deformers;
} pl_fbx;

#endif

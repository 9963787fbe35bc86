/* What an <instance_geometry> or <instance_controller> places. */
#ifndef PL_FORMATS_COLLADA_INSTANCES_H
#define PL_FORMATS_COLLADA_INSTANCES_H

#include "formats/collada/geometry/geometry.h"

typedef struct pl_dae_instance {
    pl_xml_element *element; /* NULL for a geometry of a file that has no scene */
    pl_dae_geometry *geometry;
    const pl_xml_element *skin, *morph; /* or NULL */
} pl_dae_instance;

/* The instances that become one mesh: all of a node's rigid ones, or one with a skin or a morph. */
typedef struct pl_dae_shape {
    pl_dae_instance *instances;
    size_t instance_count;
    bool is_made;
    const plinth_mesh *mesh; /* NULL if it has no faces */
    bool has_loose_vertices; /* its skin leaves some to no joint */
} pl_dae_shape;

/* Blender writes a mesh's shape keys as a morph that nothing refers to. This finds such morphs. */
bool pl_dae_find_loose_morphs(pl_dae *dae);

/* False if it leads to no geometry, which is warned of. */
bool pl_dae_read_instance(pl_dae *dae, pl_xml_element *element, pl_dae_instance *instance);

#endif

/* A <morph> names other geometries as the targets of its base, and gives each a weight. */
#ifndef PL_FORMATS_COLLADA_MORPHS_H
#define PL_FORMATS_COLLADA_MORPHS_H

#include "formats/collada/instances.h"

/* Gives the mesh its targets, and the source, which still has the file's positions, their deltas.
 * It may split positions, and then sets the source's `file_indices`. */
bool pl_dae_add_morph(pl_dae *dae, const pl_dae_instance *instance, plinth_mesh *mesh,
                      pl_source *source);

/* The node has its mesh. */
bool pl_dae_give_morph_weights(pl_dae *dae, const pl_xml_element *morph, plinth_node *node);

/* Writes the weights as they are now, from the accessor of a morph's MORPH_WEIGHT or from NULL. */
void pl_dae_read_morph_weights(pl_dae *dae, const pl_dae_accessor *stated, size_t count,
                               float *weights);

#endif

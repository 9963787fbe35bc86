/* A <skin> weighs a geometry's positions, and names joints that each instance finds among nodes. */
#ifndef PL_FORMATS_COLLADA_SKINS_H
#define PL_FORMATS_COLLADA_SKINS_H

#include "formats/collada/nodes.h"

/* Gives a source its joints and weights. Vertices that no joint moves follow one more joint, past
 * the file's, and `has_loose_vertices` says whether there are any. */
bool pl_dae_weigh(pl_dae *dae, const pl_xml_element *skin, pl_source *source,
                  bool *has_loose_vertices);

/* For a node whose shape is a weighed instance. */
bool pl_dae_give_skin(pl_dae *dae, plinth_node *node);

#endif

/* How the graph gives its objects their properties. */
#ifndef PL_FORMATS_FBX_GRAPH_PROPERTIES_H
#define PL_FORMATS_FBX_GRAPH_PROPERTIES_H

#include "formats/fbx/graph/graph.h"

/* Indexes each object's properties, and joins them to those of its template. */
bool pl_fbx_index_properties(const pl_fbx_document *document, pl_fbx_object *objects, size_t count);

#endif

/* Takes sources through all the mesh steps, into the scene's vertex and index buffers. */
#ifndef PL_MESH_BUFFERS_H
#define PL_MESH_BUFFERS_H

#include "mesh/source.h"

/* Sets the scene's buffers, and in each part's result its buffers, ranges and bounds. Unless
 * they `are_final`, their vertices and indices are blocks of scratch memory. */
bool pl_build_buffers(pl_load *load, pl_source *const *sources, size_t source_count, bool are_final,
                      plinth_scene *scene);

#endif

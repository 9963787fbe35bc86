/* A glTF file's buffers, accessors and meshes. Each is read when it is first named, and the meshes'
 * vertices all at the end. Only one thread may call these. */
#ifndef PL_FORMATS_GLTF_GEOMETRY_GEOMETRY_H
#define PL_FORMATS_GLTF_GEOMETRY_GEOMETRY_H

#include "formats/gltf/gltf.h"

/* Once the lists are set. Every index below must be within its list. */
bool pl_gltf_begin_geometry(pl_gltf *gltf);

/* The same mesh each time, with its morph targets' names and its extras; NULL if it has nothing to
 * draw. It gets its parts in pl_gltf_finish_geometry. */
bool pl_gltf_mesh(pl_gltf *gltf, size_t index, plinth_mesh **mesh);

/* The `weights` of a mesh or a node. If it states none, those given stay; for NULL they are zeros.
 */
bool pl_gltf_read_morph_weights(pl_gltf *gltf, pl_json owner, size_t count, const float **weights);

/* A new block of `count` items, each of `width` finite floats. An accessor whose type has another
 * number of components fails the load. */
bool pl_gltf_read_floats(pl_gltf *gltf, size_t accessor, uint32_t width, float **values,
                         size_t *count);

/* A new block of a view's bytes. */
bool pl_gltf_copy_view(pl_gltf *gltf, size_t view, char **block, size_t *size);

/* Reads the vertices and closes the buffers' files. It must be called after a failure too. It
 * needs no JSON. */
bool pl_gltf_finish_geometry(pl_gltf *gltf);

#endif

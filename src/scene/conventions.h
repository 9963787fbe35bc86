/* The winding and the uv origin. Handedness is a change of space: see space.h. */
#ifndef PL_SCENE_CONVENTIONS_H
#define PL_SCENE_CONVENTIONS_H

#include "mesh/geometry.h"
#include "scene/materials.h"

/* Turns the uvs upside down over the same images, which turns the bitangents too. */
void pl_flip_v(pl_geometry *geometry);

/* The same transform, with v turned into 1 - v both before and after it. */
void pl_flip_uv_transform(float matrix[9]);

/* Each triangle keeps its first corner. */
void pl_reverse_triangles(uint32_t *indices, size_t count);

/* These apply the options' `clockwise` and `bottom_left_uvs`. */
void pl_apply_conventions(const plinth_options *options, pl_geometry *geometry);
void pl_apply_texture_conventions(const pl_materials *materials);

/* Applies both `flip_v` and `bottom_left_uvs` to what morph targets add to uvs. */
void pl_apply_morph_conventions(const plinth_options *options, const pl_source *source);

#endif

/* The scene's vertex and index buffers while they are written, and each part's place in them. */
#ifndef PL_MESH_OUTPUTS_H
#define PL_MESH_OUTPUTS_H

#include "mesh/slices.h"

/* The buffers of one vertex layout. */
typedef struct pl_output {
    uint32_t channels;
    plinth_buffers *buffers;
    uint32_t *indices;
    float *vertices;           /* NULL if the source's positions became the vertex buffer */
    const pl_slice *only_part; /* its first slice, if the layout and the source have no other */
    bool indices_are_corners;  /* one for one, so that they can be written over them */
    pl_source *head;           /* an interleaved source, which comes first in both buffers */
} pl_output;

/* Zero, with its first three fields set, is ready to use. */
typedef struct pl_outputs {
    pl_load *load;
    pl_slices *slices;
    bool are_final;
    PL_ARRAY(pl_output) list;
} pl_outputs;

static inline pl_output *pl_output_of(pl_outputs *outputs, const pl_slice *slice) {
    return &outputs->list.items[slice->output];
}

/* Begins an output with an interleaved source. All of these come before the steps below. */
bool pl_begin_with_source(pl_outputs *outputs, pl_source *source);

/* Sets each part's buffers and range of indices, and each slice's index_count. */
bool pl_make_index_buffers(pl_outputs *outputs);

/* Once the slices are welded: frees the sources' indices, but for those that the scene took. */
void pl_release_corners(pl_outputs *outputs, pl_source *const *sources, size_t source_count);

/* Then sets each part's range of vertices, and each slice's first_vertex. */
bool pl_make_vertex_buffers(pl_outputs *outputs);

/* Once the slices are packed: sets the parts' bounds, and lists the buffers in the scene. */
bool pl_publish_buffers(pl_outputs *outputs, plinth_scene *scene);

#endif

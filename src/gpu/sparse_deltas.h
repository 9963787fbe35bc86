/* Turns a part's morph targets inside out: from the vertices that each target moves, to a list of
 * deltas for each vertex. A vertex shader then does work only for the targets that move its vertex,
 * and memory grows with the deltas, not with targets times vertices. plinth/gl.h has the layout.
 *
 * It takes all deltas but the dense ones of positions, normals and tangents. */
#ifndef PLINTH_GPU_SPARSE_DELTAS_H
#define PLINTH_GPU_SPARSE_DELTAS_H

#include <plinth/plinth.h>

/* An integer among floats has this bit set, since a GPU may flush a denormal float to zero. Below
 * the limit, it is no NaN either. */
#define PL_GPU_INTEGER_MARK 0x40000000U
#define PL_GPU_INTEGER_LIMIT 0x3F800000U

/* How many texels the lists take; 0 if the part needs none. */
uint64_t pl_gpu_measure_sparse_deltas(const plinth_part *part);

/* Fills that many `texels`, which are to lie at `start` in their buffer. */
void pl_gpu_list_sparse_deltas(const plinth_part *part, uint32_t start, uint32_t *texels);

#endif

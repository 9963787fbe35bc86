/* The calls into meshoptimizer that compression makes. */
#ifndef PL_WRITE_COOK_MESHOPT_H
#define PL_WRITE_COOK_MESHOPT_H

#include "write/cook/columns.h"

/* Fails the write, and says why, in a build without the library. The rest are then not called. */
bool pl_meshopt_can_compress(pl_load *load);

/* Fills a column for its octahedral or quaternion filter, from four floats an item. */
void pl_meshopt_filter_floats(const pl_column *column, const float *values, int bits);

/* Gives equal rows one number, in the order in which they first appear. Returns how many numbers
 * there are, or 0 if the write failed. A row has at most 256 bytes. */
size_t pl_meshopt_number_rows(pl_load *load, const void *rows, size_t count, size_t row_size,
                              uint32_t *numbers);

/* Orders triangles in place, in strips, which suit both the vertex cache and the index codec. Those
 * that crowd round a few vertices stay as they are. */
bool pl_meshopt_order_in_strips(pl_load *load, uint32_t *indices, size_t index_count,
                                size_t vertex_count);

/* Gives each point its place along a curve that keeps neighbours together. */
bool pl_meshopt_order_in_space(pl_load *load, const float *points, size_t count, uint32_t *places);

/* The stream for EXT_meshopt_compression. It is empty if the write failed. */
pl_span pl_meshopt_encode(pl_load *load, const pl_meshopt *meshopt, const void *elements);

#endif

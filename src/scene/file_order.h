/* How the file lists its positions and faces, which welding and sorting by material lose. Only a
 * load with the purpose PL_FOR_FILE_ORDER keeps this. Its parts' `source_indices` then count in
 * these lists, and its options must not reorder triangles. All of it is in the scene's memory. */
#ifndef PL_SCENE_FILE_ORDER_H
#define PL_SCENE_FILE_ORDER_H

#include "scene/builder.h"

/* All the positions of one of the file's lists, used or not, in mesh space. */
typedef struct pl_position_list {
    size_t index; /* among the scene's */
    float *values;
    uint32_t count;
} pl_position_list;

/* Some triangles of a part that follow each other in the file too. */
typedef struct pl_face_run {
    size_t rank; /* among the scene's, in the file's order */
    uint32_t triangle_count;
} pl_face_run;

typedef struct pl_part_order {
    const pl_position_list *list;
    pl_face_run *runs; /* they cover its triangles, in their order */
    size_t run_count;
} pl_part_order;

/* Copies a list. A reader needs this only for a source whose positions are not as the file lists
 * them, and then sets the source's `list` and `file_indices`. NULL if the load failed. */
const pl_position_list *pl_add_position_list(pl_builder *builder, const float *values,
                                             uint32_t count);

/* Before the mesh steps: gives each of the builder's parts its `order`. */
bool pl_record_file_order(pl_builder *builder);

#endif

/* The records that tell a caller what is in a set of buffers, and the most that they can hold. */
#ifndef PL_MESH_LAYOUT_DESCRIBE_H
#define PL_MESH_LAYOUT_DESCRIBE_H

#include "base/load.h"

/* Graphics APIs take the base vertex as a signed number. */
#define PL_MOST_VERTICES INT32_MAX
#define PL_MOST_INDICES UINT32_MAX

bool pl_fail_too_large(pl_load *load, const char *what, unsigned most);

/* Among a layout's `count` attributes; or NULL. */
static inline const plinth_attribute *pl_find_in_layout(const plinth_attribute *layout,
                                                        size_t count, plinth_semantic semantic,
                                                        uint32_t set) {
    for (size_t i = 0; i < count; i++) {
        if (layout[i].semantic == semantic && layout[i].set == set) {
            return &layout[i];
        }
    }
    return NULL;
}

/* Sets the attributes, streams and strides of buffers whose vertices have these channels. */
bool pl_describe_floats(pl_load *load, uint32_t channels, plinth_buffers *buffers);
bool pl_describe_default_layout(pl_load *load, uint32_t channels, plinth_buffers *buffers);

/* The same for the layout that the options give. */
bool pl_describe_given_layout(pl_load *load, plinth_buffers *buffers);

void pl_set_stream(plinth_buffers *buffers, size_t stream, const void *vertices);

#endif

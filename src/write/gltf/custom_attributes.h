/* The custom attributes of vertices and of instances. */
#ifndef PL_WRITE_GLTF_CUSTOM_ATTRIBUTES_H
#define PL_WRITE_GLTF_CUSTOM_ATTRIBUTES_H

#include "write/gltf/binary.h"

/* PL_NONE, with a warning, if its values were not loaded. */
uint32_t pl_add_custom_attribute(pl_writer *writer, const plinth_custom_attribute *custom,
                                 size_t value_count, pl_accessor_use use);

/* Adds those that have an accessor to the open `attributes`. */
void pl_write_custom_attributes(pl_writer *writer, const plinth_custom_attribute *const *list,
                                size_t count, const uint32_t *accessors);

#endif

/* The custom attributes of vertices and of instances. */
#ifndef PL_WRITE_GLTF_CUSTOM_ATTRIBUTES_H
#define PL_WRITE_GLTF_CUSTOM_ATTRIBUTES_H

#include "write/gltf/binary.h"

/* Adds them to the open `attributes`, each with `value_count` values. */
void pl_write_custom_attributes(pl_writer *writer, const plinth_custom_attribute *const *list,
                                size_t count, size_t value_count, pl_float_use use);

#endif

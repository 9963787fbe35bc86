/* The little of Draco's C++ that plinth needs, as C. No exception comes out of it. */
#ifndef PL_FORMATS_GLTF_GEOMETRY_DRACO_DECODER_H
#define PL_FORMATS_GLTF_GEOMETRY_DRACO_DECODER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct pl_draco pl_draco;

typedef struct pl_draco_attribute {
    uint32_t component; /* glTF's componentType; 0 if it has none, or there is no such attribute */
    uint32_t width;
} pl_draco_attribute;

/* NULL if the bytes are damaged, or Draco ran out of memory. */
pl_draco *pl_draco_decode(const char *bytes, size_t size);
void pl_draco_free(pl_draco *draco); /* NULL is allowed */

uint32_t pl_draco_point_count(const pl_draco *draco);
uint32_t pl_draco_face_count(const pl_draco *draco);
pl_draco_attribute pl_draco_describe(const pl_draco *draco, uint32_t id);

/* Writes three indices for each face. */
void pl_draco_copy_indices(const pl_draco *draco, uint32_t *out);

/* Writes a tight item for each point. False if a point has no value. */
bool pl_draco_copy_attribute(const pl_draco *draco, uint32_t id, void *out);

#ifdef __cplusplus
}
#endif

#endif

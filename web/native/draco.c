/* Stands in for draco_decoder.cpp: the host decodes with draco3d, in web/src/core/draco.ts. It
 * holds one geometry at a time, so a pl_draco is only a pointer that isn't NULL. */
#include "formats/gltf/geometry/draco_decoder.h"
#include "host.h"

FROM_HOST(dracoDecode) bool host_decode(const char *bytes, size_t size);
FROM_HOST(dracoFree) void host_free(void);
FROM_HOST(dracoPointCount) uint32_t host_point_count(void);
FROM_HOST(dracoFaceCount) uint32_t host_face_count(void);
FROM_HOST(dracoComponent) uint32_t host_component(uint32_t id);
FROM_HOST(dracoWidth) uint32_t host_width(uint32_t id);
FROM_HOST(dracoCopyIndices) void host_copy_indices(uint32_t *out);
FROM_HOST(dracoCopyAttribute) bool host_copy_attribute(uint32_t id, void *out);

pl_draco *pl_draco_decode(const char *bytes, size_t size) {
    return host_decode(bytes, size) ? (pl_draco *)bytes : NULL;
}

void pl_draco_free(pl_draco *draco) {
    if (draco) {
        host_free();
    }
}

uint32_t pl_draco_point_count(const pl_draco *draco) {
    (void)draco;
    return host_point_count();
}

uint32_t pl_draco_face_count(const pl_draco *draco) {
    (void)draco;
    return host_face_count();
}

pl_draco_attribute pl_draco_describe(const pl_draco *draco, uint32_t id) {
    (void)draco;
    return (pl_draco_attribute){host_component(id), host_width(id)};
}

void pl_draco_copy_indices(const pl_draco *draco, uint32_t *out) {
    (void)draco;
    host_copy_indices(out);
}

bool pl_draco_copy_attribute(const pl_draco *draco, uint32_t id, void *out) {
    (void)draco;
    return host_copy_attribute(id, out);
}

/* The values of Assimp's materials. The last three arguments are what an AI_MATKEY expands to. */
#ifndef PL_ASSIMP_PROPERTIES_H
#define PL_ASSIMP_PROPERTIES_H

#include "assimp/library.h"
#include "scene/matrix.h"

typedef struct pl_assimp_properties {
    const pl_assimp_library *library;
    const struct aiMaterial *material;
} pl_assimp_properties;

/* Stores up to five floats, but only if they are all stated and finite. */
static inline bool pl_assimp_floats(pl_assimp_properties from, float *values, unsigned count,
                                    const char *key, unsigned type, unsigned index) {
    float stated[5];
    unsigned got = count;
    if (from.library->get_floats(from.material, key, type, index, stated, &got) !=
            aiReturn_SUCCESS ||
        got < count || !pl_are_finite(stated, count)) {
        return false;
    }
    memcpy(values, stated, count * sizeof(float));
    return true;
}

static inline int pl_assimp_integer(pl_assimp_properties from, int fallback, const char *key,
                                    unsigned type, unsigned index) {
    int value = fallback;
    unsigned count = 1;
    from.library->get_integers(from.material, key, type, index, &value, &count);
    return value;
}

#endif

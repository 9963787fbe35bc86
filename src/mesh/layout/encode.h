/* Turns floats into the component types: rounded to nearest, ties to even, and saturated. */
#ifndef PL_MESH_LAYOUT_ENCODE_H
#define PL_MESH_LAYOUT_ENCODE_H

#include "base/compiler.h"
#include "base/cpu.h"

typedef struct pl_component_kind {
    const char *name;
    uint32_t size;   /* in bytes, of one component, or of all four if they are packed */
    bool packed;     /* as 10, 10, 10 and 2 bits */
    float low, high; /* the range that it stands for */
    double one;      /* the integer that stands for 1; 0 for the floating types */
} pl_component_kind;

/* NULL for a value that is no plinth_component_type. */
const pl_component_kind *pl_component_kind_of(plinth_component_type type);

static inline uint32_t pl_attribute_size(const plinth_attribute *attribute) {
    const pl_component_kind *kind = pl_component_kind_of(attribute->type);
    return kind->packed ? kind->size : kind->size * attribute->component_count;
}

/* How to store values of four components. An integer is value * scale + bias. */
typedef struct pl_encoder {
    plinth_component_type type;
    pl_cpu cpu;
    double scale[4], bias[4];
    double least[4], most[4];
} pl_encoder;

/* An unsigned type stores the first `signed_count` components as n/2 + 1/2. */
pl_encoder pl_make_encoder(plinth_component_type type, uint32_t signed_count, pl_cpu cpu);

/* Few enough that all of an attribute's steps stay in the first-level cache. */
#define PL_BATCH_SIZE 128

/* Encoded values, each of four components. */
typedef union pl_batch {
    uint16_t shorts[PL_BATCH_SIZE * 4];
    uint8_t bytes[PL_BATCH_SIZE * 4];
    uint32_t packed[PL_BATCH_SIZE];
} pl_batch;

/* Encodes `count` values into `out`. Returns how many components were so
 * far out of range that they had to be clamped, rather than rounded. Not for PLINTH_FLOAT32. */
size_t pl_encode(const pl_encoder *encoder, const float *values, size_t count, pl_batch *out);

/* What a GPU reads back for a value in one component. False if the value had to be clamped. */
bool pl_round_as_stored(const pl_encoder *encoder, uint32_t component, float *value);

#endif

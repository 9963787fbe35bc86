/* One MTL definition, from its text to a material: first what it states, then what that implies. */
#ifndef PL_FORMATS_MTL_MTL_H
#define PL_FORMATS_MTL_MTL_H

#include "formats/mtl/map.h"

typedef struct pl_mtl_library {
    pl_finder *finder;
    const pl_found *found;
    const char *path; /* for messages */
} pl_mtl_library;

typedef struct pl_mtl_source {
    const pl_mtl_library *library;
    pl_span body;  /* the lines after newmtl, up to the next one */
    uint64_t line; /* of the newmtl */
} pl_mtl_source;

typedef enum pl_mtl_key {
    PL_MTL_KD,
    PL_MTL_KA,
    PL_MTL_KS,
    PL_MTL_KE,
    PL_MTL_TF,
    PL_MTL_NS,
    PL_MTL_NI,
    PL_MTL_D,
    PL_MTL_TR,
    PL_MTL_ILLUM,
    PL_MTL_PR,
    PL_MTL_PM,
    PL_MTL_PS,
    PL_MTL_PC,
    PL_MTL_PCR,
    PL_MTL_ANISO,
    PL_MTL_ANISOR,
    PL_MTL_KEY_COUNT
} pl_mtl_key;

typedef struct pl_mtl_value {
    float numbers[3];
    uint64_t line; /* 0 if it is not stated */
} pl_mtl_value;

typedef struct pl_mtl_stated {
    pl_load *load;
    const pl_mtl_library *library;
    bool warns;
    pl_mtl_value values[PL_MTL_KEY_COUNT];
    pl_mtl_maps maps;
} pl_mtl_stated;

static inline pl_place pl_mtl_line(const pl_mtl_library *library, uint64_t line) {
    return (pl_place){.file = library->path, .line = line};
}

/* The faults of a material that nothing uses can't be seen, so `is_used` decides whether they are
 * reported. These return false if the load failed. */
bool pl_mtl_read(pl_load *load, const pl_mtl_source *source, bool is_used, pl_mtl_stated *stated);
bool pl_mtl_apply(pl_materials *materials, pl_mtl_stated *stated, plinth_material *material);

#endif

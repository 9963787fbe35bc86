/* Assimp itself. It is loaded when a file first needs it, since linking it would slow the start of
 * every program, whatever that goes on to read. */
#ifndef PL_ASSIMP_PROCESS_LIBRARY_H
#define PL_ASSIMP_PROCESS_LIBRARY_H

#include "base/load.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/scene.h>

typedef struct pl_assimp_library {
    struct aiPropertyStore *(*create_properties)(void);
    void (*set_property)(struct aiPropertyStore *, const char *name, int value);
    const struct aiScene *(*import)(const char *name, unsigned steps, struct aiFileIO *,
                                    const struct aiPropertyStore *);
    const char *(*last_error)(void);
} pl_assimp_library;

/* False if the load failed. */
bool pl_assimp_open_library(pl_load *load, pl_assimp_library *library);

#endif

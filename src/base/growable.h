/* Reads a caller's struct that gains fields from version to version, such as the options. */
#ifndef PL_BASE_GROWABLE_H
#define PL_BASE_GROWABLE_H

#include "base/compiler.h"

#include <plinth/plinth.h>

#define PL_UNKNOWN_OPTION                                                                          \
    "an option is set that plinth " PLINTH_VERSION " doesn't have; zero the options first, or "    \
    "link the version whose header you use"

/* Copies `given`, which may be NULL, into `known`, which starts as zeros. False if a byte is set
 * past `known_size`, where this version's fields end. */
static inline bool pl_copy_growable(void *known, size_t known_size, const void *given,
                                    size_t given_size) {
    bool understood = true;
    if (given) {
        memcpy(known, given, PL_MIN(given_size, known_size));
        for (size_t i = known_size; i < given_size; i++) {
            understood &= ((const char *)given)[i] == 0;
        }
    }
    return understood;
}

#endif

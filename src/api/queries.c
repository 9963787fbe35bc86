/* Small public functions that look something up. */
#include "base/compiler.h"

#include <plinth/plinth.h>

const plinth_attribute *plinth_find_attribute(const plinth_buffers *buffers,
                                              plinth_semantic semantic, uint32_t set) {
    for (size_t i = 0; i < buffers->attribute_count; i++) {
        if (buffers->attributes[i]->semantic == semantic && buffers->attributes[i]->set == set) {
            return buffers->attributes[i];
        }
    }
    return NULL;
}

const char *plinth_semantic_name(plinth_semantic semantic) {
    static const char *const names[] = {[PLINTH_POSITION] = "position",
                                        [PLINTH_NORMAL] = "normal",
                                        [PLINTH_UV] = "uv",
                                        [PLINTH_COLOR] = "color"};
    return (unsigned)semantic < PL_COUNT_OF(names) ? names[semantic] : NULL;
}

const char *plinth_version(void) {
    return PLINTH_VERSION;
}

/* Each becomes an accessor of floats, under a name that starts with the underscore that glTF asks
 * of an application's own attributes. */
#include "write/gltf/custom_attributes.h"

#include <stdio.h>

static const char *with_underscore(pl_load *load, const char *name) {
    size_t size = strlen(name) + sizeof "_";
    char *marked = pl_scratch_record(load, size, 1);
    if (marked) {
        snprintf(marked, size, "_%s", name);
    }
    return marked ? marked : name;
}

uint32_t pl_add_custom_attribute(pl_writer *writer, const plinth_custom_attribute *custom,
                                 size_t value_count, pl_accessor_use use) {
    if (!custom->values) {
        pl_warn(writer->load, "attribute-left-out", pl_whole_model(writer->load),
                "the attribute '%.160s' is left out, as it was not loaded; set options.keep_all",
                custom->name);
        return PL_NONE;
    }
    /* Parts that share their vertices share these too. */
    uint32_t *accessor = pl_table_place(writer->load, &writer->accessors_by_values,
                                        (uintptr_t)custom->values, PL_KEY_OF(value_count));
    if (accessor && *accessor == PL_NONE) {
        *accessor = pl_add_floats(writer, custom->values, value_count, custom->width, use);
    }
    return accessor ? *accessor : PL_NONE;
}

void pl_write_custom_attributes(pl_writer *writer, const plinth_custom_attribute *const *list,
                                size_t count, const uint32_t *accessors) {
    /* If one name needs it, all get it, so that "a" and "_a" stay apart. */
    bool lack_underscore = false;
    for (size_t i = 0; i < count; i++) {
        lack_underscore |= list[i]->name[0] != '_';
    }
    for (size_t i = 0; i < count; i++) {
        if (accessors[i] != PL_NONE) {
            const char *name = list[i]->name;
            pl_json_put_integer(writer->json,
                                lack_underscore ? with_underscore(writer->load, name) : name,
                                accessors[i]);
        }
    }
}

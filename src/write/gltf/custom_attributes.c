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

void pl_write_custom_attributes(pl_writer *writer, const plinth_custom_attribute *const *list,
                                size_t count, size_t value_count, pl_float_use use) {
    /* If one name needs it, all get it, so that "a" and "_a" stay apart. */
    bool lack_underscore = false;
    for (size_t i = 0; i < count; i++) {
        lack_underscore |= list[i]->name[0] != '_';
    }
    for (size_t i = 0; i < count; i++) {
        const plinth_custom_attribute *custom = list[i];
        if (!custom->values) {
            pl_warn(
                writer->load, "attribute-left-out", pl_whole_model(writer->load),
                "the attribute '%.160s' is left out, as it was not loaded; set options.keep_all",
                custom->name);
            continue;
        }
        /* Parts that share their vertices share these too. */
        uint32_t *accessor = pl_table_place(writer->load, &writer->accessors_by_values,
                                            (uintptr_t)custom->values, PL_KEY_OF(value_count));
        if (accessor && *accessor == PL_NONE) {
            *accessor = pl_add_floats(writer, custom->values, value_count, custom->width, use);
        }
        pl_json_put_integer(writer->json,
                            lack_underscore ? with_underscore(writer->load, custom->name)
                                            : custom->name,
                            accessor ? *accessor : 0);
    }
}

/* Finds a shader's inputs, however the program spells them. */
#include "formats/fbx/scene/materials/names.h"

bool pl_fbx_names_input(pl_span property, const char *input) {
    size_t left = property.size;
    size_t wanted = strlen(input);
    for (; left > 0 && property.start[left - 1] != '|'; left--) {
        char letter = property.start[left - 1];
        if (letter != '_' &&
            (wanted == 0 || pl_ascii_lower(letter) != pl_ascii_lower(input[--wanted]))) {
            return false;
        }
    }
    return wanted == 0;
}

pl_span pl_fbx_input_name(pl_span property) {
    size_t start = property.size;
    while (start > 0 && property.start[start - 1] != '|') {
        start--;
    }
    return (pl_span){property.start + start, property.size - start};
}

static bool is_input(pl_span property, const char *input) {
    return property.size > 0 && pl_fbx_names_input(property, input) &&
           memchr(property.start, '|', property.size);
}

pl_fbx_property pl_fbx_find_input(const pl_fbx_object *object, const char *input) {
    if (!input) {
        return (pl_fbx_property){0};
    }
    for (pl_fbx_override *override = object->overrides; override; override = override->next) {
        if (is_input(override->name, input)) {
            return pl_fbx_read_override(override);
        }
    }
    pl_fbx_property row = pl_fbx_first_property(object);
    while (row.record && !is_input(pl_fbx_text(row.record, 0), input)) {
        row.record = row.record->next;
    }
    return row;
}

double pl_fbx_input_number(const pl_fbx_object *object, const char *input, double fallback) {
    pl_fbx_property property = pl_fbx_find_input(object, input);
    return pl_fbx_real(property.record, property.first, fallback);
}

const pl_fbx_object *pl_fbx_input_texture(const pl_fbx_object *object, const char *input) {
    for (size_t i = 0; i < object->source_count; i++) {
        const pl_fbx_link *link = &object->sources[i];
        if (pl_fbx_names_input(link->property, input) && pl_fbx_is_texture(link->object)) {
            return link->object;
        }
    }
    return NULL;
}

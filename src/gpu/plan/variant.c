/* Makes a variant from a generated shader, in any language, by replacing the names in capitals.
 * With a diffuse map on unit 0,
 *
 *     if (HAS_DIFFUSE_MAP) { texel = texture(DIFFUSE_MAP, uv); }
 *     if (true) { texel = texture(map_0, uv); }
 *
 * An unused map becomes `table`, which every such shader has, so no compiler counts it. */
#include "variant.h"

#include <stdio.h>

#define NAME_SIZE 64
#define FEATURE_NAME(name) #name,

static const char *const feature_names[] = {PL_GPU_FEATURES(FEATURE_NAME)};

static bool is_capital(char letter) {
    return (letter >= 'A' && letter <= 'Z') || letter == '_';
}

static bool is_in_name(char letter) {
    return is_capital(letter) || (letter >= 'a' && letter <= 'z') ||
           (letter >= '0' && letter <= '9');
}

/* Whether `name` is `start`, then `word` in capitals, then `end`. */
static bool spells(const char *name, const char *start, const char *word, const char *end) {
    size_t length = strlen(start);
    if (strncmp(name, start, length) != 0) {
        return false;
    }
    for (name += length; *word; name++, word++) {
        if (*name != (*word == '_' ? '_' : *word - 'a' + 'A')) {
            return false;
        }
    }
    return strcmp(name, end) == 0;
}

static const char *truth(uint32_t bits, size_t bit) {
    return bits >> bit & 1 ? "true" : "false";
}

static const char *number(const char *start, unsigned value, char room[NAME_SIZE]) {
    snprintf(room, NAME_SIZE, "%s%u", start, value);
    return room;
}

/* The name itself if it is none of a variant's. */
static const char *value_of(const char *name, const pl_gpu_variant *variant, char room[NAME_SIZE]) {
    for (size_t i = 0; i < PL_GPU_FEATURE_COUNT; i++) {
        if (strcmp(name, feature_names[i]) == 0) {
            return truth(variant->features, i);
        }
    }
    for (size_t group = PL_FIRST_EXTENSION_GROUP; group < PL_GROUP_COUNT; group++) {
        if (spells(name, "HAS_", pl_group_names[group] + strlen("KHR_materials_"), "")) {
            return truth(variant->extensions, group);
        }
    }
    for (size_t slot = 0; slot < PL_SLOT_COUNT; slot++) {
        const char *word = pl_material_slots[slot].name;
        unsigned unit = variant->units[slot];
        if (spells(name, "HAS_", word, "_MAP")) {
            return truth(unit > 0, 0);
        }
        if (spells(name, "", word, "_UV_SET")) {
            return number("", variant->uv_sets[slot], room);
        }
        if (spells(name, "", word, "_MAP")) {
            return unit > 0 ? number("map_", unit - 1, room) : "table";
        }
    }
    return strcmp(name, "LAMP_COUNT") == 0 ? number("", variant->lamp_count, room) : name;
}

static bool add(pl_load *load, pl_gpu_text *text, const char *letters, size_t count) {
    if (!PL_RESERVE(load, text, count + 1)) {
        return false;
    }
    memcpy(text->items + text->count, letters, count);
    text->count += count;
    text->items[text->count] = '\0';
    return true;
}

/* Of the name in capitals that starts here, if any. That of DIFFUSE_MAP_sampler ends after MAP. */
static size_t measure_name(const char *at) {
    size_t length = 0;
    if (!is_in_name(at[-1])) {
        while (is_capital(at[length]) && length < NAME_SIZE - 1) {
            length++;
        }
    }
    return length > 1 ? length - (at[length - 1] == '_') : 0;
}

bool pl_gpu_write_variant(pl_load *load, const char *generated, const pl_gpu_variant *variant,
                          pl_gpu_text *text) {
    const char *start = strstr(generated, "// Start of the variant");
    const char *copied = strstr(start, "// End of the variant");
    text->count = 0;
    bool added = add(load, text, generated, (size_t)(start - generated));
    const char *at = copied;
    while (*at && added) {
        size_t length = is_capital(*at) ? measure_name(at) : 0;
        if (length > 0) {
            char name[NAME_SIZE] = "", room[NAME_SIZE];
            memcpy(name, at, length);
            const char *value = value_of(name, variant, room);
            added = add(load, text, copied, (size_t)(at - copied)) &&
                    add(load, text, value, strlen(value));
            copied = at + length;
        }
        at += PL_MAX(length, 1);
    }
    return added && add(load, text, copied, (size_t)(at - copied));
}

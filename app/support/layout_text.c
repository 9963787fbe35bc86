/* Parses and spells vertex layouts. */
#include "support/layout_text.h"

#include "mesh/layout/describe.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *name;
    uint32_t bits; /* for each component, on average */
    bool packed;   /* it always has four components */
} types[] = {
    [PLINTH_FLOAT32] = {"f32", 32, false},
    [PLINTH_FLOAT16] = {"f16", 16, false},
    [PLINTH_SNORM8] = {"snorm8", 8, false},
    [PLINTH_UNORM8] = {"unorm8", 8, false},
    [PLINTH_SNORM16] = {"snorm16", 16, false},
    [PLINTH_UNORM16] = {"unorm16", 16, false},
    [PLINTH_SNORM_10_10_10_2] = {"snorm10", 8, true},
    [PLINTH_UNORM_10_10_10_2] = {"unorm10", 8, true},
    [PLINTH_UINT8] = {"u8", 8, false},
    [PLINTH_UINT16] = {"u16", 16, false},
};

/* Each `take` function moves `text` past what it reads, and is false if that is not there. */
static bool take(const char **text, const char *word) {
    bool found = strncmp(*text, word, strlen(word)) == 0;
    *text += found ? strlen(word) : 0;
    return found;
}

static bool take_digit(const char **text, char lowest, char highest, uint32_t *value) {
    if (**text < lowest || **text > highest) {
        return false;
    }
    *value = (uint32_t)(*(*text)++ - '0');
    return true;
}

static bool take_standard_name(const char **text, plinth_attribute *attribute) {
    for (plinth_semantic semantic = PLINTH_POSITION; semantic < PLINTH_CUSTOM; semantic++) {
        if (take(text, plinth_semantic_name(semantic))) {
            attribute->semantic = semantic;
            if (semantic != PLINTH_POSITION && semantic != PLINTH_NORMAL &&
                semantic != PLINTH_TANGENT) {
                take_digit(text, '0', '9', &attribute->set);
            }
            return true;
        }
    }
    return false;
}

/* A name that has no underscore first must be marked, so that a misspelt "normal" is an error. */
static bool take_custom_name(const char **text, plinth_attribute *attribute, custom_names *names) {
    if (**text != '_' && !take(text, "@")) {
        return false;
    }
    size_t size = strcspn(*text, ":,/ ");
    if (size == 0 || size >= sizeof names->texts[0]) {
        return false;
    }
    char *name = names->texts[names->count];
    memcpy(name, *text, size);
    name[size] = '\0';
    names->list[names->count++] = name;
    attribute->semantic = PLINTH_CUSTOM;
    while (strcmp(names->list[attribute->set], name) != 0) {
        attribute->set++;
    }
    *text += size;
    return true;
}

static bool take_type(const char **text, plinth_attribute *attribute) {
    for (size_t type = 0; type < sizeof types / sizeof *types; type++) {
        if (take(text, types[type].name)) {
            attribute->type = (plinth_component_type)type;
            return true;
        }
    }
    return false;
}

static uint32_t usual_count(const plinth_attribute *attribute) {
    static const uint32_t counts[] = {
        [PLINTH_POSITION] = 3, [PLINTH_NORMAL] = 3, [PLINTH_UV] = 2,      [PLINTH_COLOR] = 4,
        [PLINTH_TANGENT] = 4,  [PLINTH_JOINTS] = 4, [PLINTH_WEIGHTS] = 4, [PLINTH_CUSTOM] = 1};
    return types[attribute->type].packed ? 4 : counts[attribute->semantic];
}

static bool take_attribute(const char **text, plinth_attribute *attribute, custom_names *names) {
    if (!(take_standard_name(text, attribute) || take_custom_name(text, attribute, names)) ||
        (take(text, ":") && !take_type(text, attribute))) {
        return false;
    }
    attribute->component_count = usual_count(attribute);
    char fewest = types[attribute->type].packed ? '4' : '1';
    return !take(text, "x") || take_digit(text, fewest, '4', &attribute->component_count);
}

uint32_t parse_layout(const char *text, plinth_attribute layout[MAX_LAYOUT_ATTRIBUTES],
                      custom_names *names) {
    names->count = 0;
    uint32_t stream = 0;
    uint32_t offset = 0;
    for (uint32_t count = 0; count < MAX_LAYOUT_ATTRIBUTES && stream < PLINTH_MAX_STREAMS;) {
        plinth_attribute next = {.type = PLINTH_FLOAT32, .stream = stream, .offset = offset};
        text += strspn(text, " ");
        if (!take_attribute(&text, &next, names) ||
            pl_find_in_layout(layout, count, next.semantic, next.set)) {
            return 0;
        }
        layout[count++] = next;
        text += strspn(text, " ");
        if (take(&text, ",")) {
            offset += (next.component_count * types[next.type].bits + 31) / 32 * 4;
        } else if (take(&text, "/")) {
            stream++;
            offset = 0;
        } else {
            return *text == '\0' && pl_find_in_layout(layout, count, PLINTH_POSITION, 0) ? count
                                                                                         : 0;
        }
    }
    return 0;
}

const char *component_type_name(plinth_component_type type) {
    return types[type].name;
}

attribute_text spell_attribute(const plinth_attribute *attribute) {
    attribute_text spelled;
    /* With a precision of zero, set 0 prints as nothing. */
    snprintf(spelled.text, sizeof spelled.text, "%s%.0u:%sx%u",
             plinth_semantic_name(attribute->semantic), (unsigned)attribute->set,
             types[attribute->type].name, (unsigned)attribute->component_count);
    return spelled;
}

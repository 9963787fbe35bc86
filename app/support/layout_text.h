/* A vertex layout as people write it, such as "position:f32x3/normal:snorm10,uv1:f16". An attribute
 * is NAME[SET][:TYPE[xCOUNT]]. A comma goes on in the same stream, and a slash starts the next. A
 * custom attribute is its name in the file, after an @ unless it starts with an underscore. */
#ifndef APP_SUPPORT_LAYOUT_TEXT_H
#define APP_SUPPORT_LAYOUT_TEXT_H

#include <plinth/plinth.h>

enum {
    MAX_LAYOUT_ATTRIBUTES = 16
};

/* What options.custom_names points to, so it must not be moved. */
typedef struct custom_names {
    const char *list[MAX_LAYOUT_ATTRIBUTES];
    char texts[MAX_LAYOUT_ATTRIBUTES][128];
    size_t count;
} custom_names;

/* Starts each attribute on a multiple of four bytes, which every graphics API accepts. Returns how
 * many there are, or 0 if the text is malformed, repeats an attribute or has no position. */
uint32_t parse_layout(const char *text, plinth_attribute layout[MAX_LAYOUT_ATTRIBUTES],
                      custom_names *names);

const char *component_type_name(plinth_component_type type);

typedef struct attribute_text {
    char text[48];
} attribute_text;

/* In full, as in "normal:snorm8x3". */
attribute_text spell_attribute(const plinth_attribute *attribute);

#endif

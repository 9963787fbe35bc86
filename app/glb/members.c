#include "glb/members.h"

#include <string.h>

static const char *skip_space(const char *text) {
    return text + strspn(text, " \t\r\n");
}

/* Steps over a whole string, or else over one byte. */
static const char *skip_token(const char *text) {
    if (*text++ != '"') {
        return text;
    }
    while (*text && *text != '"') {
        text += text[0] == '\\' && text[1] ? 2 : 1;
    }
    return *text ? text + 1 : text;
}

bool is_json_object(const char *text) {
    return text && *skip_space(text) == '{';
}

bool next_member(const char *object, json_member *member) {
    if (!member->start && !is_json_object(object)) {
        return false;
    }
    const char *before = member->start ? member->start + member->size : skip_space(object);
    if (*before != '{' && *before != ',') {
        return false;
    }
    const char *start = skip_space(before + 1);
    if (*start != '"') {
        return false;
    }
    const char *end = start;
    for (size_t depth = 0; *end && (depth > 0 || !strchr(",}", *end)); end = skip_token(end)) {
        depth += *end == '{' || *end == '[';
        depth -= *end == '}' || *end == ']';
    }
    *member = (json_member){start, (size_t)(skip_token(start) - start), (size_t)(end - start)};
    return true;
}

bool member_is(const json_member *member, const char *key) {
    return member->key_size == strlen(key) + 2 && strncmp(member->start + 1, key, strlen(key)) == 0;
}

bool is_covered_extension(const json_member *extension) {
    static const char *const names[] = {"KHR_materials_emissive_strength", "KHR_materials_ior",
                                        "KHR_materials_specular", "KHR_materials_unlit",
                                        "KHR_materials_pbrSpecularGlossiness"};
    bool is_covered = false;
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        is_covered |= member_is(extension, names[i]);
    }
    return is_covered;
}

/* The keys that hold the index of a texture, of materials, of metadata and of a shader. */
static bool holds_index(const json_member *member) {
    return member_is(member, "index") || member_is(member, "ids") || member_is(member, "packet") ||
           member_is(member, "technique");
}

bool is_portable_extension(const json_member *extension) {
    const char *end = extension->start + extension->size;
    for (const char *at = extension->start; at < end; at = skip_token(at)) {
        json_member key = {.start = at, .key_size = (size_t)(skip_token(at) - at)};
        if (*at == '"' && *skip_space(at + key.key_size) == ':' && holds_index(&key)) {
            return false;
        }
    }
    const char *colon = skip_space(extension->start + extension->key_size);
    return *colon == ':' && is_json_object(colon + 1) && !is_covered_extension(extension);
}

/* Interns names and paths in two hash tables. */
#include "formats/usd/syntax/names.h"

#include <string.h>

bool pl_usd_begin_names(pl_usd_names *names, pl_load *load) {
    *names = (pl_usd_names){.load = load};
    pl_usd_path *root = pl_scratch_record(load, 1, sizeof *root);
    names->root = root;
    if (!root || !PL_APPEND(load, &names->paths, root)) {
        return false;
    }
    root->name = pl_usd_intern(names, pl_span_of(""));
    return root->name != NULL;
}

const pl_usd_token *pl_usd_intern(pl_usd_names *names, pl_span text) {
    uint32_t *index = pl_table_place(names->load, &names->tokens_by_text, 0, text);
    if (!index || *index != PL_NONE) {
        return index ? names->tokens.items[*index] : NULL;
    }
    pl_usd_token *token = pl_scratch_record(names->load, 1, sizeof *token);
    const char *copy = pl_scratch_string(names->load, text);
    if (!token || !copy || !PL_APPEND(names->load, &names->tokens, token)) {
        return NULL;
    }
    *index = (uint32_t)names->tokens.count - 1;
    *token = (pl_usd_token){{copy, text.size}, *index};
    return token;
}

const pl_usd_token *pl_usd_find_token(const pl_usd_names *names, pl_span text) {
    uint32_t index = pl_table_find(&names->tokens_by_text, 0, text);
    return index == PL_NONE ? NULL : names->tokens.items[index];
}

bool pl_usd_is_among(const pl_usd_token *token, const char *words) {
    for (size_t size; token && *words; words += size + (words[size] == ' ')) {
        size = strcspn(words, " ");
        if (pl_span_equals(token->text, (pl_span){words, size})) {
            return true;
        }
    }
    return false;
}

typedef struct element_key {
    uint32_t name, variant, kind;
} element_key;

static element_key key_of_element(const pl_usd_path *element) {
    return (element_key){element->name->index, element->variant ? element->variant->index : 0,
                         (uint32_t)element->kind};
}

const pl_usd_path *pl_usd_extend_path(pl_usd_names *names, const pl_usd_path *parent,
                                      const pl_usd_path *element) {
    element_key key = key_of_element(element);
    uint32_t *index = pl_table_place(names->load, &names->paths_by_parent, parent->index,
                                     (pl_span){(const char *)&key, sizeof key});
    if (!index || *index != PL_NONE) {
        return index ? names->paths.items[*index] : NULL;
    }
    pl_usd_path *path = pl_scratch_record(names->load, 1, sizeof *path);
    if (!path || !PL_APPEND(names->load, &names->paths, path)) {
        return NULL;
    }
    *index = (uint32_t)names->paths.count - 1;
    *path = (pl_usd_path){parent,        element->name,     element->variant,
                          element->kind, parent->depth + 1, *index};
    return path;
}

const pl_usd_path *pl_usd_find_path(const pl_usd_names *names, const pl_usd_path *parent,
                                    const pl_usd_path *element) {
    element_key key = key_of_element(element);
    uint32_t index = pl_table_find(&names->paths_by_parent, parent->index,
                                   (pl_span){(const char *)&key, sizeof key});
    return index == PL_NONE ? NULL : names->paths.items[index];
}

/* Puts as much of the end of `text` as fits before `at`, and returns where that starts. */
static char *put_before(const char *first, char *at, pl_span text) {
    size_t size = PL_MIN(text.size, (size_t)(at - first));
    return memcpy(at - size, text.start + text.size - size, size);
}

pl_usd_path_text pl_usd_spell(const pl_usd_path *path) {
    pl_usd_path_text out = {"/"};
    if (!path->parent) {
        return out;
    }
    char *end = out.text + sizeof out.text - 1, *at = end;
    for (; path->parent && at > out.text; path = path->parent) {
        const char *before = path->kind == PL_USD_PROPERTY_PATH          ? "."
                             : path->kind == PL_USD_VARIANT_PATH         ? "{"
                             : path->parent->kind == PL_USD_VARIANT_PATH ? ""
                                                                         : "/";
        if (path->variant) {
            at = put_before(out.text, at, pl_span_of("}"));
            at = put_before(out.text, at, path->variant->text);
            at = put_before(out.text, at, pl_span_of("="));
        }
        at = put_before(out.text, put_before(out.text, at, path->name->text), pl_span_of(before));
    }
    memmove(out.text, at, (size_t)(end - at) + 1);
    return out;
}

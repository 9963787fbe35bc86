/* Builds a crate's paths. Their tree is stored depth first, and each entry's jump tells which later
 * entries are its first child and its next sibling. So one pass in order, which hands those their
 * parent, needs no stack. */
#include "base/limits.h"
#include "formats/usd/syntax/crate/sections.h"

/* A jump above 0 is the distance to the sibling of an entry that has a child too. */
#define ONLY_SIBLING 0
#define ONLY_CHILD (-1)

typedef struct tree {
    pl_usdc_cursor start;
    size_t count;
    uint32_t *indices; /* of each entry among the crate's paths */
    int32_t *tokens;   /* negative for a property */
    int32_t *jumps;
    uint32_t *parents; /* the entry, plus 1 */
} tree;

/* NULL for what has no pl_usd_path: a property's target, and all below one. */
static const pl_usd_path *extend(pl_usd_names *names, const pl_usd_path *parent,
                                 const pl_usd_token *token, bool is_property) {
    if (!parent || parent->kind == PL_USD_PROPERTY_PATH) {
        return NULL;
    }
    pl_usd_path element = {.name = token,
                           .kind = is_property ? PL_USD_PROPERTY_PATH : PL_USD_PRIM_PATH};
    const char *text = token->text.start, *end = text + token->text.size;
    const char *equals = *text == '{' ? memchr(text, '=', token->text.size) : NULL;
    if (!is_property && equals && end[-1] == '}') {
        element.kind = PL_USD_VARIANT_PATH;
        element.name = pl_usd_intern(names, pl_span_between(text + 1, equals));
        element.variant = pl_usd_intern(names, pl_span_between(equals + 1, end - 1));
    }
    bool is_counted = *text != '{' || pl_count_effort(names->load, token->text.size);
    return is_counted && !pl_failed(names->load) ? pl_usd_extend_path(names, parent, &element)
                                                 : NULL;
}

static bool build_path(const tree *entries, size_t i) {
    pl_usdc *crate = entries->start.crate;
    pl_usd_names *names = crate->layer->names;
    int32_t stated = entries->tokens[i];
    uint32_t token = stated < 0 ? 0 - (uint32_t)stated : (uint32_t)stated;
    if (entries->indices[i] >= crate->path_count ||
        (i > 0 && (token >= crate->token_count || entries->parents[i] == 0))) {
        return pl_usdc_damaged(&entries->start, "its paths form no tree");
    }
    const pl_usd_path *path = names->root;
    if (i > 0) {
        path = extend(names, crate->paths[entries->indices[entries->parents[i] - 1]],
                      crate->tokens[token], stated < 0);
    }
    crate->paths[entries->indices[i]] = path;
    if (path && path->kind != PL_USD_PROPERTY_PATH && pl_is_too_deep(crate->load, path->depth)) {
        return pl_fail_too_deep(crate->load, pl_usdc_place(&entries->start), "prims are");
    }
    return !pl_failed(crate->load);
}

static bool follow_jump(const tree *entries, size_t i) {
    int32_t jump = entries->jumps[i];
    if (jump < ONLY_CHILD) {
        return true;
    }
    size_t distance = (size_t)PL_MAX(jump, 1);
    if (distance >= entries->count - i) {
        return pl_usdc_damaged(&entries->start, "its paths form no tree");
    }
    if (jump >= ONLY_SIBLING) {
        entries->parents[i + distance] = entries->parents[i];
    }
    if (jump != ONLY_SIBLING) {
        entries->parents[i + 1] = (uint32_t)i + 1;
    }
    return true;
}

bool pl_usdc_read_paths(pl_usdc_cursor cursor) {
    pl_usdc *crate = cursor.crate;
    pl_load *load = crate->load;
    tree entries = {.start = cursor};
    /* The empty path has an index, but no entry. */
    uint64_t path_count = pl_usdc_take_number(&cursor, 8), count = pl_usdc_take_number(&cursor, 8);
    entries.indices = pl_usdc_take_integers(&cursor, count);
    entries.tokens = (int32_t *)pl_usdc_take_integers(&cursor, count);
    entries.jumps = (int32_t *)pl_usdc_take_integers(&cursor, count);
    if (!entries.indices || !entries.tokens || !entries.jumps || count >= PL_NONE ||
        path_count > count + crate->layer->file.size) {
        return pl_usdc_damaged(&entries.start, "it has fewer paths than it counts");
    }
    entries.count = (size_t)count;
    entries.parents = pl_allocate_zeroed(load, entries.count, sizeof *entries.parents);
    crate->path_count = (size_t)PL_MIN(path_count, SIZE_MAX);
    crate->paths = pl_allocate_zeroed(load, crate->path_count, sizeof *crate->paths);
    if (!entries.parents || !crate->paths) {
        return false;
    }
    for (size_t i = 0; i < entries.count; i++) {
        if (!build_path(&entries, i) || !follow_jump(&entries, i) || !pl_may_go_on(load, i)) {
            return false;
        }
    }
    pl_release(load, entries.indices);
    pl_release(load, entries.tokens);
    pl_release(load, entries.jumps);
    pl_release(load, entries.parents);
    return true;
}

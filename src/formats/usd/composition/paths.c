/* A path links only to its parent, so each of these lists the elements and then rebuilds it. */
#include "formats/usd/composition/paths.h"

#include "base/limits.h"

#define USUAL_DEPTH 64

const pl_usd_path *pl_usd_child_path(pl_usd_names *names, const pl_usd_path *parent,
                                     const pl_usd_token *name) {
    pl_usd_path element = {.name = name, .kind = PL_USD_PRIM_PATH};
    return parent && name ? pl_usd_extend_path(names, parent, &element) : NULL;
}

static const pl_usd_path *rebuild(pl_usd_names *names, const pl_usd_path *path, size_t count,
                                  const pl_usd_path *onto, bool keeps_variants) {
    const pl_usd_path *usual[USUAL_DEPTH];
    const pl_usd_path **elements =
        count <= USUAL_DEPTH ? usual : pl_allocate(names->load, count, sizeof *elements);
    if (!elements || !pl_count_effort(names->load, count)) {
        return NULL;
    }
    for (size_t i = count; i-- > 0;) {
        elements[i] = i + 1 < count ? elements[i + 1]->parent : path;
    }
    for (size_t i = 0; onto && i < count; i++) {
        if (keeps_variants || elements[i]->kind != PL_USD_VARIANT_PATH) {
            onto = pl_usd_extend_path(names, onto, elements[i]);
        }
    }
    pl_release(names->load, count <= USUAL_DEPTH ? NULL : elements);
    return onto;
}

const pl_usd_path *pl_usd_move_path(pl_usd_names *names, const pl_usd_path *path,
                                    const pl_usd_path *from, const pl_usd_path *to) {
    return path && from != to ? rebuild(names, path, path->depth - from->depth, to, true) : path;
}

const pl_usd_path *pl_usd_strip_variants(pl_usd_names *names, const pl_usd_path *path) {
    const pl_usd_path *plain = path;
    for (const pl_usd_path *at = path; at && at->parent; at = at->parent) {
        plain = at->kind == PL_USD_VARIANT_PATH ? at->parent : plain;
    }
    return plain == path ? path : rebuild(names, path, path->depth - plain->depth, plain, false);
}

const pl_usd_path *pl_usd_restore_variants(pl_usd_names *names, const pl_usd_path *path,
                                           const pl_usd_path *within) {
    for (; path && within; within = within->parent) {
        const pl_usd_path *plain =
            within->kind == PL_USD_VARIANT_PATH ? pl_usd_strip_variants(names, within) : NULL;
        if (plain && pl_usd_is_within(path, plain)) {
            return pl_usd_move_path(names, path, plain, within);
        }
    }
    return path;
}

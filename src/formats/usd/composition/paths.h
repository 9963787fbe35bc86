/* Moves paths from one part of a namespace to another. */
#ifndef PL_FORMATS_USD_COMPOSITION_PATHS_H
#define PL_FORMATS_USD_COMPOSITION_PATHS_H

#include "formats/usd/syntax/names.h"

/* The path itself, or its ancestor, that has this depth. */
static inline const pl_usd_path *pl_usd_ancestor(const pl_usd_path *path, uint32_t depth) {
    while (path->depth > depth) {
        path = path->parent;
    }
    return path;
}

/* Whether `path` is `top` or lies below it. */
static inline bool pl_usd_is_within(const pl_usd_path *path, const pl_usd_path *top) {
    return pl_usd_ancestor(path, top->depth) == top;
}

/* These return NULL if the load failed, or if they are given a NULL path. */

const pl_usd_path *pl_usd_child_path(pl_usd_names *names, const pl_usd_path *parent,
                                     const pl_usd_token *name);

/* `path` is within `from`, which is replaced by `to`. */
const pl_usd_path *pl_usd_move_path(pl_usd_names *names, const pl_usd_path *path,
                                    const pl_usd_path *from, const pl_usd_path *to);

/* /Car/Wheel for /Car{paint=red}Wheel. */
const pl_usd_path *pl_usd_strip_variants(pl_usd_names *names, const pl_usd_path *path);

/* Puts back those of `within`'s variant selections that lie above the path. */
const pl_usd_path *pl_usd_restore_variants(pl_usd_names *names, const pl_usd_path *path,
                                           const pl_usd_path *within);

#endif

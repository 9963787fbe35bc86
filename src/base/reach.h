/* Where the files that a model names may lie. All paths here are resolved: see path_system.h. */
#ifndef PL_BASE_REACH_H
#define PL_BASE_REACH_H

#include "base/span.h"

typedef struct pl_home {
    const char *folder, *parent;
} pl_home;

typedef struct pl_reach {
    /* The model's folder and, if the model is a symbolic link, its target's. A model in memory
     * that has no path has none, and reaches nothing. */
    pl_home homes[2];
    size_t home_count;
    bool has_root;    /* the caller's tree replaces the homes as the limit */
    const char *root; /* NULL if that doesn't exist */
} pl_reach;

/* False if the load failed. */
bool pl_reach_begin(pl_load *load, pl_reach *reach);

/* `is_image` admits a `textures` folder beside the model's. */
bool pl_reach_holds(const pl_reach *reach, pl_span path, bool is_image);

/* Whether a search has any reason to read the names in a folder. */
bool pl_reach_may_list(const pl_reach *reach, pl_span folder);

#endif

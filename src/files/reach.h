/* Where the files that a model names may lie. All paths here are resolved: see path_system.h. */
#ifndef PL_FILES_REACH_H
#define PL_FILES_REACH_H

#include "base/span.h"

typedef struct pl_reach {
    /* Where the model lies, once links are followed. One from a pipe or from memory has the root,
     * if there is one, or else NULL, and then reaches nothing. */
    const char *folder;
    /* The folder above that, if the model's is named as one of an asset pack's. Otherwise NULL. */
    const char *pack;
    /* The folder of the link that led to the model. Names are sought there, within the reach. */
    const char *link_folder;
    bool
        has_root; /* the caller's tree, or the archive, is the limit, in place of the model's own */
    const char *root; /* NULL if that doesn't exist */
} pl_reach;

/* False if the load failed. */
bool pl_reach_begin(pl_load *load, pl_reach *reach);

/* `is_image` admits the `textures` folder of a pack. */
bool pl_reach_holds(const pl_reach *reach, pl_span path, bool is_image);

/* Whether a search has any reason to read the names in a folder. */
bool pl_reach_may_list(const pl_reach *reach, pl_span folder);

#endif

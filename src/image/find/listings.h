/* Matches inexact names against what folders hold. Each folder is read once, so a miss costs a few
 * hash look-ups and no system call. */
#ifndef PL_IMAGE_FIND_LISTINGS_H
#define PL_IMAGE_FIND_LISTINGS_H

#include "base/array.h"
#include "base/path.h"
#include "base/reach.h"
#include "base/table.h"

typedef enum pl_match {
    PL_MATCH_NAME, /* in any letter case */
    PL_MATCH_STEM  /* the same, with any image's extension */
} pl_match;

typedef struct pl_listed_folder {
    const char *path; /* resolved; NULL if there is no such folder */
    bool is_listed;
} pl_listed_folder;

/* Zero, with `load` and `reach` set, is ready to use. */
typedef struct pl_listings {
    pl_load *load;
    const pl_reach *reach;
    PL_ARRAY(pl_listed_folder) folders;
    pl_table folders_by_path;
    PL_ARRAY(const char *) names;
    pl_table by_name, by_lower_name, by_lower_stem; /* scoped by folder, and index `names` */
} pl_listings;

/* Extends `path` along `relative`, spelling each component as its folder does; `match` is for the
 * last one. From a folder that can't be listed, the rest is taken as written. False if there is no
 * match, or the load failed. */
bool pl_follow_listings(pl_listings *listings, pl_path *path, pl_span relative, pl_match match);

#endif

/* What folders hold, indexed so that matching an inexact name costs a few hash look-ups and no
 * system call. Each folder is read once. Loads may share one set of listings, as a cache. */
#ifndef PL_FILES_FIND_LISTINGS_H
#define PL_FILES_FIND_LISTINGS_H

#include "base/array.h"
#include "base/path.h"
#include "base/table.h"

typedef enum pl_match {
    PL_MATCH_NAME, /* in any letter case */
    PL_MATCH_STEM, /* the same, with any image's extensions */
    PL_MATCH_ASCII /* the one name that has the same ASCII parts */
} pl_match;

typedef struct pl_subfolder {
    const char *name;
    const struct pl_subfolder *next;
} pl_subfolder;

/* It never changes once it is made. */
typedef struct pl_listing {
    const char *path;
    uint32_t index;
    bool is_known;     /* the folder could be read */
    size_t name_count; /* of those that were wanted */
    const pl_subfolder *subfolders;
} pl_listing;

/* Zero, with `memory` set, is ready to use. */
typedef struct pl_listings {
    pl_load *memory; /* the load that all of this is allocated from */
    pl_lock lock;
    PL_ARRAY(const pl_listing *) folders;
    PL_ARRAY(const char *) names;
    pl_table folders_by_path, names_by_key;
} pl_listings;

struct plinth_folder_cache {
    pl_load memory;
    pl_listings listings;
};

/* A folder with more images than this is a data set, and is not searched unless a name leads there.
 */
#define PL_MOST_IMAGES_IN_SUBFOLDER 10000

/* `path` is resolved. With `images_only` the other files can't be matched, and cost no memory. NULL
 * if the load failed. */
const pl_listing *pl_get_listing(pl_load *load, pl_listings *listings, pl_span path,
                                 bool images_only);

/* The folder's own spelling of `name`, or NULL. */
const char *pl_match_name(pl_listings *listings, const pl_listing *folder, pl_span name,
                          pl_match match);

#endif

/* Finds the files that a model of any format names, within its reach. Such names were written on
 * another machine, so they are only clues; docs/materials.md gives the order of the search. */
#ifndef PL_IMAGE_FIND_FIND_H
#define PL_IMAGE_FIND_FIND_H

#include "base/diagnostics.h"
#include "image/find/listings.h"

typedef struct pl_found {
    const char *file;         /* resolved, so one file has one spelling; NULL if none was found */
    const char *path;         /* the same file, relative to the model's folder */
    bool leads_outside;       /* the name as written is out of reach, so `file` is a stand-in */
    bool has_other_extension; /* `file` only shares the name's stem */
} pl_found;

typedef struct pl_wanted {
    pl_span name;
    const pl_found *named_in; /* the file that holds the name; NULL for the model */
    bool is_image;
} pl_wanted;

/* Zero is ready to use. It must not be moved afterwards. */
typedef struct pl_finder {
    pl_reach reach;
    pl_listings listings;
    PL_ARRAY(const pl_found *) answers;
    pl_table answers_by_name;
} pl_finder;

/* The answer lasts until the end of the load. NULL only if the load failed. */
const pl_found *pl_find_file(pl_load *load, pl_finder *finder, pl_wanted wanted);

/* Warns if the answer is a miss or a guess. False if the load failed. */
bool pl_warn_of_find(pl_load *load, pl_wanted wanted, const pl_found *found,
                     const char *missing_code, pl_place place);

#endif

/* Finds the files that a model of any format names, within its reach. Such names were written on
 * another machine, so they are only clues; docs/materials.md gives the order of the search. */
#ifndef PL_FILES_FIND_FIND_H
#define PL_FILES_FIND_FIND_H

#include "base/diagnostics.h"
#include "files/find/folders.h"

/* How far the file that was found is from its name, the nearest first. */
typedef enum pl_guess {
    PL_GUESS_NONE,
    PL_GUESS_EXTENSION,
    PL_GUESS_ENCODING,
    PL_GUESS_FOLDER
} pl_guess;

typedef struct pl_found {
    const char *file;   /* resolved, so one file has one spelling; NULL if none was found */
    const char *path;   /* the same file, relative to the model's folder */
    bool leads_outside; /* the name as written is out of reach, so `file` is a stand-in */
    bool is_ambiguous;  /* there is no `file`, since several subfolders have one */
    pl_guess guess;
    bool is_tile_pattern; /* so nothing was sought: the uvs tell which files are needed */
    const struct pl_found *named_in;
} pl_found;

typedef struct pl_wanted {
    pl_span name;
    const pl_found *named_in; /* the file that holds the name; NULL for the model */
    bool is_image;
    bool is_unreadable; /* `name` is a file's path, and one of a likelier type is wanted instead */
    /* Another file that only ends as a relative name does won't do: a USD asset may well have
     * several layers called geo.usd. */
    bool needs_whole_name;
} pl_wanted;

/* The trees that are searched for an image: the model's folder, and then its pack's or the root. */
#define PL_TREE_COUNT 2

/* Zero is ready to use. It must not be moved afterwards. */
typedef struct pl_finder {
    pl_reach reach;
    pl_listings own_listings;
    pl_folders folders;
    pl_listing_list trees[PL_TREE_COUNT];
    bool has_trees;
    bool ignores_tiles; /* every name stands for one file, even "paint.<UDIM>.png" */
    PL_ARRAY(const pl_found *) answers;
    pl_table answers_by_name;
    PL_ARRAY(const char *) named_files; /* see plinth_scene */
} pl_finder;

/* The answer lasts until the end of the load. NULL only if the load failed. */
const pl_found *pl_find_file(pl_load *load, pl_finder *finder, pl_wanted wanted);

/* For a name that the scene may have no use for, so that it is among the named files if the options
 * ask for those. False if the load failed. */
static inline bool pl_mention_file(pl_load *load, pl_finder *finder, pl_wanted wanted) {
    return !load->options.list_named_files || pl_find_file(load, finder, wanted);
}

/* What to do about a file that was not found, to follow its name: "was not found; put it ...". */
const char *pl_explain_miss(const pl_finder *finder, const pl_found *found);

/* Warns if the answer is a miss or a guess. False if the load failed. */
bool pl_warn_of_find(const pl_finder *finder, pl_wanted wanted, const pl_found *found,
                     const char *missing_code, pl_place place);

#endif

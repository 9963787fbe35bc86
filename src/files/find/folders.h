/* One load's way through folders. It lists only those that its reach gives it reason to. */
#ifndef PL_FILES_FIND_FOLDERS_H
#define PL_FILES_FIND_FOLDERS_H

#include "files/find/listings.h"
#include "files/reach.h"

typedef PL_ARRAY(const pl_listing *) pl_listing_list;

/* Zero, with the first three set, is ready to use. */
typedef struct pl_folders {
    pl_load *load;
    const pl_reach *reach;
    pl_listings *listings;
    pl_listing_list visited; /* NULL where there is no such folder */
    pl_table visited_by_path;
} pl_folders;

/* Extends `path` along `relative`, spelling each component as its folder does; PL_MATCH_STEM is for
 * the last one alone. From a folder that can't be listed, the rest is taken as written. False if
 * there is no match, or the load failed. */
bool pl_follow_listings(pl_folders *folders, pl_path *path, pl_span relative, pl_match match);

/* Lists `top` and the images of the folders below it, in as many whole levels as a quick search
 * allows. Hidden folders and links are passed over. False if the load failed. */
bool pl_list_tree(pl_folders *folders, const pl_path *top, pl_listing_list *tree);

#endif

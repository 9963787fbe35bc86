/* File names as models spell them. */
#ifndef PL_FILES_FIND_NAMES_H
#define PL_FILES_FIND_NAMES_H

#include "base/path.h"

/* Without a pair of single or double quotes around all of it. */
pl_span pl_unquote(pl_span name);

/* The path that a name stands for, whatever its quotes, slashes and "file:" prefix. `is_uri` also
 * decodes %20 and the like. False if no file could have that name. */
bool pl_name_to_path(pl_span name, bool is_uri, pl_path *path);

/* Lower for extensions that make a better stand-in for another. PL_NONE if not an image's. */
uint32_t pl_image_extension_rank(pl_span path);

#endif

/* Finds the model within what was downloaded: gzip data, a zip archive, or one within the other. */
#ifndef PL_FORMATS_UNPACK_H
#define PL_FORMATS_UNPACK_H

#include "formats/reader.h"

typedef struct pl_unpacked {
    /* The model: the file that was given, or one in memory. It is not to be closed, but its
     * `block`, if it has one, may be released. */
    pl_file file;
    pl_span start; /* its first bytes */
    char sample[PL_SAMPLE_SIZE];
    bool is_3mf; /* it is a package, which is mounted as the archive's folder */
} pl_unpacked;

/* For a member of an archive, it also sets the scene's `member` and `members`, and makes the
 * member's path the load's. */
bool pl_unpack(pl_load *load, const pl_file *file, plinth_scene *scene, pl_unpacked *model);

#endif

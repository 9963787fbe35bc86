/* The zip archive that a model lies in, as a tree of folders.
 *
 * It is mounted at its own path, so its members have paths such as "ship.zip/maps/hull.png", and a
 * zip within it is one more folder. file.h and path_system.h answer for those paths from here, and
 * the reach ends at the archive. No reader knows the difference. */
#ifndef PL_FILES_ARCHIVE_ARCHIVE_H
#define PL_FILES_ARCHIVE_ARCHIVE_H

#include "base/array.h"
#include "base/path.h"
#include "base/table.h"
#include "files/archive/zip.h"

/* A file or a folder; a zip within the archive is both. */
typedef struct pl_member {
    const char *name;
    struct pl_member *parent, *first_child, *next_sibling;
    uint32_t index;
    pl_zip_entry entry; /* with no `zip` unless it is a file */
} pl_member;

typedef struct pl_archive {
    const char *path;              /* in normal form */
    const char *folder;            /* the model's, or the top; the reach starts from it */
    PL_ARRAY(pl_member *) members; /* the top comes first */
    pl_table members_by_name;      /* scoped by the parent's index */
} pl_archive;

/* Adds the contents of a zip file: at its path if it is the load's first, and otherwise in place of
 * `member`. The file must stay open. Returns the folder that it became; NULL if the load failed. */
pl_member *pl_mount_zip(pl_load *load, const pl_file *file, pl_member *member);

/* Whether the load has an archive, and the path leads into it. */
bool pl_is_in_archive(const pl_load *load, const char *path);

/* NULL if there is none at this path. */
pl_member *pl_find_member(const pl_load *load, const char *path);

/* The same for a path from a folder, in the exact spelling. */
pl_member *pl_member_below(const pl_load *load, pl_member *folder, pl_span path);

/* Its whole path; or with `from_top`, its path within the archive. NULL if the load failed. */
const char *pl_member_path(pl_load *load, const pl_member *member, bool from_top);

#endif

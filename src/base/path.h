/* Paths as text, with forward slashes; on Windows a backslash is read as one. Nothing here looks at
 * the file system. */
#ifndef PL_BASE_PATH_H
#define PL_BASE_PATH_H

#include "base/span.h"

#define PL_PATH_CAPACITY 4096

/* A path in normal form: no doubled or final slash, no ".", and ".." only at the start. The
 * current folder is the empty path. */
typedef struct pl_path {
    size_t size;
    char text[PL_PATH_CAPACITY]; /* NUL-terminated */
} pl_path;

static inline pl_span pl_path_span(const pl_path *path) {
    return (pl_span){path->text, path->size};
}

/* These bring what they are given into normal form. False if it is too long or holds a NUL. */
bool pl_path_set(pl_path *path, pl_span text);
bool pl_path_append(pl_path *path, pl_span relative);

/* The way from a folder to a path, both in normal form and with the same root. */
bool pl_path_between(pl_path *way, pl_span folder, pl_span path);

/* Whether `path` is `folder` or lies below it. Both are in normal form. */
bool pl_path_is_within(pl_span path, pl_span folder);

/* What makes a path absolute, such as "/", "C:/" or "res://". Empty if it is relative. */
pl_span pl_path_root(pl_span path);

/* Removes the first component, and the slashes around it. It is empty if there is none. */
pl_span pl_path_take_component(pl_span *path);

/* The parts of "maps/oak.old.png" are "maps/", "oak.old.png", "oak.old" and "png". An extension
 * is a letter followed by letters and digits, so "oak.001" has none. */
pl_span pl_path_folder(pl_span path);
pl_span pl_path_name(pl_span path);
pl_span pl_path_stem(pl_span path);
pl_span pl_path_extension(pl_span path);

/* pl_path_name for a C string. */
static inline const char *pl_path_file_name(const char *path) {
    return pl_path_name(pl_span_of(path)).start;
}

/* All that follows the name's last dot, such as "3ds". Empty if it has none. */
pl_span pl_path_suffix(pl_span path);

/* "ship.obj" for "ship.obj.gz", and any other path as it is. */
pl_span pl_path_without_gz(pl_span path);

#endif

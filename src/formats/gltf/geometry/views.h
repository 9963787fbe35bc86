/* Buffers, and the views that divide them. A buffer is opened when it is first named, and only
 * those views come into memory that can't be streamed from their file. */
#ifndef PL_FORMATS_GLTF_GEOMETRY_VIEWS_H
#define PL_FORMATS_GLTF_GEOMETRY_VIEWS_H

#include "base/array.h"
#include "base/first_fault.h"
#include "files/file.h"
#include "formats/gltf/meshopt/meshopt.h"

typedef struct pl_gltf_buffer {
    pl_file file;
    uint64_t start, size; /* within the file */
    const char *bytes;    /* all of it, if it is in memory */
    uint64_t bytes_wanted;
    bool is_open, owns_file;
} pl_gltf_buffer;

typedef struct pl_gltf_view {
    size_t index;
    pl_gltf_buffer *buffer; /* NULL until the view is first named */
    uint64_t offset, stored_size;
    uint64_t size;   /* once it is decoded */
    uint32_t stride; /* 0 if its items are tight */
    pl_meshopt meshopt;
    const char *bytes; /* set by pl_gltf_want_view, and filled by pl_gltf_load_views */
    /* For pl_gltf_find_repeats. Positions that start further in each time can't be repeats. */
    uint64_t least_new_offset;
    bool may_have_repeats;
    uint32_t first_indexed; /* for pl_gltf_stream: who first took indices from it, plus one */
} pl_gltf_view;

/* Memory to fill from a buffer. */
typedef struct pl_gltf_transfer {
    const pl_gltf_buffer *from;
    uint64_t offset;
    size_t size;
    char *to;
    const pl_gltf_view *compressed; /* if the bytes must be decoded on the way */
} pl_gltf_transfer;

/* Zero, with `load` set, is ready to use. */
typedef struct pl_gltf_loader {
    pl_load *load;
    PL_ARRAY(pl_gltf_transfer) transfers; /* those before `done` are complete */
    size_t done;
    uint64_t credit; /* added to the input's size, for the default limits; see views.c */
    pl_first_fault fault;
} pl_gltf_loader;

/* Gives a view memory for its bytes, unless it has them. */
bool pl_gltf_want_view(pl_gltf_loader *loader, pl_gltf_view *view);

/* Reads and decodes all that has been wanted, in parallel. */
bool pl_gltf_load_views(pl_gltf_loader *loader);

/* No view may be used after this. */
void pl_gltf_release_views(pl_gltf_loader *loader);

/* Some of a view's bytes, from any thread: where they are in memory, or else read into `room`. NULL
 * if the load failed. */
const char *pl_gltf_fetch(pl_load *load, const pl_gltf_view *view, uint64_t offset, size_t size,
                          void *room);

#endif

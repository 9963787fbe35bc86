/* A glTF document while it is written: what all parts of the writer share.
 *
 *     images/maps.c   settles which image serves each of a material's maps, and encodes them
 *     hierarchy.c     settles the nodes
 *     document.c      writes the JSON, through a file for each of glTF's lists. Each adds the
 *                     accessors and views that it needs as it goes: see binary.h
 *     container.c     frames that text, and streams the views after it or beside it
 *
 * A write runs in a pl_load, which owns its memory and holds its first error. Writing JSON can't
 * fail in any other way, so most functions here return nothing, and the failure is noticed later.
 */
#ifndef PL_WRITE_WRITER_H
#define PL_WRITE_WRITER_H

#include "base/array.h"
#include "base/diagnostics.h"
#include "base/math/matrix.h"
#include "base/table.h"
#include "text/json/writer.h"

/* For the angles of cameras and lights, which glTF bounds. */
#define PL_RIGHT_ANGLE 1.5707963F /* rounded down */
#define PL_LEAST_ANGLE 1e-4F

typedef PL_ARRAY(pl_span) pl_spans;

/* JSON text that gathers in memory. */
typedef struct pl_text_buffer {
    pl_json_writer json;
    pl_load *load;
    pl_spans chunks;
    uint32_t item_count; /* if it is a list */
} pl_text_buffer;

typedef struct pl_declared_extension {
    const char *name;
    bool is_used, is_required;
} pl_declared_extension;

typedef struct pl_writer {
    pl_load *load;
    const plinth_scene *scene;

    pl_json_writer *json; /* that of `document` */
    pl_text_buffer document, accessors, views;
    pl_spans binary; /* the views' bytes, which stay where they are until they are streamed */
    uint64_t binary_size;
    pl_table accessors_by_values; /* of the scene's floats that several things may point to */

    /* Those that the scene keeps as text come first. */
    PL_ARRAY(pl_declared_extension) extensions;
    pl_table extensions_by_name;

    struct pl_maps *maps;
    struct pl_hierarchy *hierarchy;
    struct pl_lights *lights;
} pl_writer;

/* A table's key, from a struct or an array that has no padding. */
#define PL_KEY_OF(value) ((pl_span){(const char *)&(value), sizeof(value)})

#endif

/* A glTF document while it is written: what all parts of the writer share.
 *
 *     ../images/      settles which image serves each of a material's maps, and encodes them
 *     ../cook/        quantises and orders geometry and keys, if they are to be compressed
 *     hierarchy.c     settles the nodes
 *     document.c      writes the JSON, through a file for each of glTF's lists. Each adds the
 *                     accessors and views that it needs as it goes: see binary.h
 *     container.c     frames that text, and streams the views after it or beside it */
#ifndef PL_WRITE_GLTF_WRITER_H
#define PL_WRITE_GLTF_WRITER_H

#include "text/json/writer.h"
#include "write/images/maps.h"
#include "write/placement.h"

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

typedef struct pl_texture {
    pl_image_plan *images[PL_MOST_SOURCES];
    size_t image_count;
    uint32_t sampler;
    const plinth_metadata *metadata;
} pl_texture;

/* What bytes are for, as in plinth_sizes. */
typedef enum pl_content {
    PL_GEOMETRY,
    PL_ANIMATION,
    PL_TEXTURES,
    PL_CONTENT_COUNT
} pl_content;

typedef struct pl_writer {
    pl_load *load;
    const plinth_scene *scene;
    const plinth_write_options *options;

    pl_json_writer *json; /* that of `document` */
    pl_text_buffer document, accessors;
    size_t uri_chunk;             /* of `document`: the one that a buffer in base64 goes before */
    pl_table accessors_by_values; /* of the scene's floats that several things may point to */
    PL_ARRAY(struct pl_listed_column) columns;
    pl_table columns_by_hash;

    PL_ARRAY(struct pl_listed_view) views;
    pl_table open_views; /* for each kind of column, the compressed view that takes the next */
    pl_spans binary;     /* the views' bytes, which stay where they are until they are streamed */
    uint64_t binary_size, fallback_size;

    pl_content content; /* of the views that are added now */
    uint64_t stored_sizes[PL_CONTENT_COUNT], decoded_sizes[PL_CONTENT_COUNT]; /* of the views */
    uint64_t animation_text_size;

    /* Those that the scene keeps as text come first. */
    PL_ARRAY(pl_declared_extension) extensions;
    pl_table extensions_by_name;

    /* What the document has referred to so far: see textures.h. */
    PL_ARRAY(pl_texture) textures;
    PL_ARRAY(const plinth_texture *) samplers;
    pl_table textures_by_key, samplers_by_key;

    pl_maps *maps;
    struct pl_cooking *cooking;    /* NULL unless the options ask for compression */
    struct pl_mesh_levels *levels; /* for each mesh */
    struct pl_hierarchy *hierarchy;
    struct pl_lights *lights;
} pl_writer;

/* A compressed file leaves out the members that have their default value. */
static inline void pl_put_unless_default(pl_writer *writer, const char *key, uint64_t value,
                                         uint64_t by_default) {
    if (value != by_default || !writer->cooking) {
        pl_json_put_integer(writer->json, key, value);
    }
}

#endif

/* What the two encodings of STL share. Each gives the source a position for every corner. */
#ifndef PL_FORMATS_STL_MODEL_H
#define PL_FORMATS_STL_MODEL_H

#include "formats/reader.h"

#define PL_STL_TITLE_SIZE 80
#define PL_STL_HEADER_SIZE 84
#define PL_STL_FACET_SIZE 50
#define PL_STL_MOST_CORNERS INT32_MAX

typedef struct pl_stl_model {
    pl_builder *builder;
    pl_load *load;
    const pl_file *file;
    pl_source *source;
    plinth_material *material;
} pl_stl_model;

/* The count in a binary header. */
static inline uint32_t pl_stl_stated_count(const char *header) {
    uint32_t count;
    memcpy(&count, header + PL_STL_TITLE_SIZE, sizeof count);
    return count;
}

/* Gives a node a mesh, and returns its part, or PL_NONE if the load failed. */
uint32_t pl_stl_add_part(const pl_stl_model *model, plinth_node *node);

bool pl_stl_fail_on_size(const pl_stl_model *model);

bool pl_stl_read_binary(const pl_stl_model *model, const char *header);

/* With an origin, it reads only the positions once more, relative to that. */
bool pl_stl_read_text(const pl_stl_model *model, const double *origin);

/* Makes what it can of the two spare bytes of each of `count` binary facets. */
bool pl_stl_apply_colors(const pl_stl_model *model, const char *header, const uint16_t *spares,
                         size_t count);

#endif

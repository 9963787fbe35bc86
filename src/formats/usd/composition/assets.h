/* The files that a stage names: found within the reach, or in a package, and each opened once. */
#ifndef PL_FORMATS_USD_COMPOSITION_ASSETS_H
#define PL_FORMATS_USD_COMPOSITION_ASSETS_H

#include "formats/usd/composition/stage.h"

/* An open layer, with what composition keeps about it. */
typedef struct pl_usd_document {
    pl_usd_layer layer;
    const struct pl_usd_asset *asset;
    double codes_per_second;
    pl_usd_opinions stack; /* see stacks.h */
    bool is_being_stacked;
} pl_usd_document;

typedef PL_ARRAY(pl_usd_document *) pl_usd_documents;

/* Every layer of a stage is the start of a document. */
static inline pl_usd_document *pl_usd_document_of(const pl_usd_spec *spec) {
    return (pl_usd_document *)spec->layer;
}

/* The file stays the caller's to close. NULL if the load failed. */
pl_usd_document *pl_usd_open_root(pl_usd_stage *stage, const pl_file *file);

/* The layer that a spec names. NULL, with a warning, if it can't be had. */
pl_usd_document *pl_usd_open_named(pl_usd_stage *stage, const pl_usd_spec *spec,
                                   const pl_usd_token *name);

/* The same for all names of one layer, which is not opened. NULL if there is no such file. */
const void *pl_usd_identify(pl_usd_stage *stage, const pl_usd_spec *spec, const pl_usd_token *name);

/* The image that a spec names, found or not. NULL if the load failed. */
const plinth_image *pl_usd_add_image(pl_usd_stage *stage, const pl_usd_spec *spec,
                                     const pl_usd_token *name);

/* All that have been opened so far. */
const pl_usd_documents *pl_usd_open_documents(const pl_usd_stage *stage);

void pl_usd_close_assets(pl_usd_stage *stage);

#endif

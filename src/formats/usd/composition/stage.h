/* A stage is what a USD file means once it is composed with all the layers that it names: one tree
 * of prims, each with the specs that have an opinion on it, strongest first. Prims are composed
 * when they are first asked for. Nothing here knows what a mesh or a material is.
 *
 * A function that returns NULL for "there is none" also does so if the load failed. */
#ifndef PL_FORMATS_USD_COMPOSITION_STAGE_H
#define PL_FORMATS_USD_COMPOSITION_STAGE_H

#include "formats/usd/syntax/values.h"
#include "scene/materials.h"

/* A layer's time code t is the stage's offset + scale * t. */
typedef struct pl_usd_timing {
    double offset, scale;
} pl_usd_timing;

/* Applies `inner` and then `outer`. */
static inline pl_usd_timing pl_usd_retime(pl_usd_timing outer, pl_usd_timing inner) {
    return (pl_usd_timing){outer.offset + outer.scale * inner.offset, outer.scale * inner.scale};
}

typedef struct pl_usd_opinion {
    const pl_usd_spec *spec;
    pl_usd_timing timing;
    const struct pl_usd_site *site; /* how the spec came to count; see graph.h */
} pl_usd_opinion;

typedef struct pl_usd_opinions {
    const pl_usd_opinion *items;
    size_t count;
} pl_usd_opinions;

typedef struct pl_usd_prim pl_usd_prim;

typedef struct pl_usd_prims {
    pl_usd_prim *const *items;
    size_t count;
} pl_usd_prims;

struct pl_usd_prim {
    const pl_usd_path *path;
    pl_usd_prim *parent;      /* NULL for the stage's root */
    const pl_usd_token *type; /* NULL if it has none */
    pl_usd_specifier specifier;
    pl_usd_opinions opinions; /* at least one */
    /* Of several like instances, only the first has its descendants composed. This is the prim that
     * was composed in this one's stead, or else itself. */
    pl_usd_prim *original;
    struct pl_usd_notes *notes; /* for the schemas to keep their results in */

    /* The rest is private to this folder. */
    pl_usd_prim *mirrored; /* the prim whose children this one's repeat, or NULL */
    struct pl_usd_site *graph;
    pl_usd_items child_names;
    pl_usd_prims children;
    bool is_active, is_instance, has_listed_children;
};

typedef struct pl_usd_stage {
    pl_load *load;
    pl_materials *materials; /* for its finder, and for images */
    pl_usd_names names;
    const pl_usd_layer *root_layer;
    double codes_per_second;
    pl_usd_prim *root;

    /* The rest is private to this folder. */
    struct pl_usd_assets *assets;
    struct pl_usd_composer *composer;
    struct pl_usd_lists *lists;
    struct pl_usd_choices *choices;
    PL_ARRAY(pl_usd_prim *) prims;
    pl_table prims_by_path, instances_by_key;
    PL_ARRAY(pl_usd_samples) samples;
    pl_table samples_by_spec;
} pl_usd_stage;

/* `stage` starts as zeros, and must not move. It must be closed after a failure too. */
bool pl_usd_open_stage(pl_usd_stage *stage, pl_materials *materials, const pl_file *file);
void pl_usd_close_stage(pl_usd_stage *stage);

/* Its active children, in order, whatever their specifiers. */
pl_usd_prims pl_usd_children(pl_usd_stage *stage, pl_usd_prim *prim);

/* The active prim at this path, or that has the property at this path. */
pl_usd_prim *pl_usd_prim_at(pl_usd_stage *stage, const pl_usd_path *path);

/* The strongest opinion on a field. */
pl_usd_value pl_usd_metadata(pl_usd_opinions opinions, const char *field);

/* A bool's value. */
bool pl_usd_read_flag(pl_usd_value value, bool fallback);

/* For messages: where its strongest spec is. */
static inline pl_place pl_usd_prim_place(const pl_usd_prim *prim) {
    return pl_usd_place(prim->opinions.items[0].spec);
}

#endif

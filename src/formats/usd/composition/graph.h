/* Where one prim's opinions come from, as a tree of sites. A site is a path in a layer stack. The
 * root is the prim's own path in the stage's stack, and each arc leads to one more:
 *
 *     scene.usda </World/Chair>
 *         inherits   -> scene.usda </_Chair>           (implied by the last)
 *         references -> chair.usda </Chair>
 *             inherits -> chair.usda </_Chair>
 *
 * A site is stronger than its children, which are in the order of their strength. A child prim's
 * tree starts as a copy of its parent's, with its name added to every path. */
#ifndef PL_FORMATS_USD_COMPOSITION_GRAPH_H
#define PL_FORMATS_USD_COMPOSITION_GRAPH_H

#include "formats/usd/composition/assets.h"
#include "formats/usd/composition/lists.h"

/* Strongest first. */
typedef enum pl_usd_arc {
    PL_USD_NO_ARC,
    PL_USD_INHERITS,
    PL_USD_VARIANT,
    PL_USD_REFERENCES,
    PL_USD_PAYLOAD,
    PL_USD_SPECIALIZES
} pl_usd_arc;

typedef struct pl_usd_site pl_usd_site;

struct pl_usd_site {
    const pl_usd_document *stack; /* its top layer */
    const pl_usd_path *path;
    pl_usd_timing timing;
    pl_usd_opinions opinions;
    pl_usd_site *parent, *first_child, *last_child, *next;

    pl_usd_arc arc;
    /* Paths within `source` are the parent's within `target`. Neither has variant selections. */
    const pl_usd_path *source, *target;
    bool keeps_other_paths; /* those outside `source` mean the same to the parent */
    uint32_t age;           /* how many levels above the prim the arc was made */
    uint32_t number;        /* its place in the list of arcs that made it */
    pl_usd_site *origin;    /* the class arc that implied this one, or NULL */

    bool is_inert; /* it has no opinions, whatever its layers say */

    /* While the tree is built. */
    uint8_t pending; /* a bit for each step in composer.h that it still needs */
    uint32_t serial; /* higher for a newer site */
    uint32_t place;  /* in a walk of the tree */
    pl_usd_site *copy;
    pl_usd_entries variant_sets;
};

typedef PL_ARRAY(pl_usd_site *) pl_usd_sites;

static inline bool pl_usd_is_class_arc(const pl_usd_site *site) {
    return site->arc == PL_USD_INHERITS || site->arc == PL_USD_SPECIALIZES;
}

/* These walk the tree below `top`, parents first. The second leaves out the site's descendants. */
pl_usd_site *pl_usd_next_site(const pl_usd_site *top, const pl_usd_site *site);
pl_usd_site *pl_usd_site_after(const pl_usd_site *top, const pl_usd_site *site);

/* The site, up to `top`, across whose arc a class is implied. */
pl_usd_site *pl_usd_instance_of(const pl_usd_site *top, const pl_usd_site *site);

/* Adds a copy of `site` to its parent's children, by its strength. NULL if the load failed. */
pl_usd_site *pl_usd_add_site(pl_load *load, const pl_usd_site *site);

/* Sets the site's opinions from all the layers of its stack. */
bool pl_usd_gather_opinions(pl_load *load, pl_usd_site *site);

/* A copy of the tree, less the sites that can have no say in the prim's descendants. */
pl_usd_site *pl_usd_copy_sites(pl_load *load, pl_usd_site *top);

/* Before the tree of an instance moves down: leaves only the instance's own arcs a say. */
void pl_usd_enter_instance(pl_usd_site *top, bool heeds_variants);

/* Moves the tree down to a child. */
bool pl_usd_descend(pl_usd_names *names, pl_usd_site *top, const pl_usd_token *name);

/* Whether an arc that was made on the prim itself leads to the site. */
bool pl_usd_is_direct(const pl_usd_site *top, const pl_usd_site *site);

/* Fills `order` with the sites that have opinions, strongest first. */
bool pl_usd_order_sites(pl_load *load, pl_usd_site *top, pl_usd_sites *order);

/* Whether the prim of such a list is an instance. An ancestor of what an arc names is judged
 * without its variants. */
bool pl_usd_is_instance(const pl_usd_site *top, const pl_usd_sites *order, bool heeds_variants);

/* From the site's namespace to its parent's, and back. NULL if the path has no meaning there. With
 * `keeps_all`, other paths are kept whatever the arc. */
const pl_usd_path *pl_usd_map_up(pl_usd_names *names, const pl_usd_site *site,
                                 const pl_usd_path *path, bool keeps_all);
const pl_usd_path *pl_usd_map_down(pl_usd_names *names, const pl_usd_site *site,
                                   const pl_usd_path *path);

#endif

/* Grows a prim's tree of sites until every arc has been followed.
 *
 * An arc to a prim that is no root, such as </Car/Wheel>, also brings what that prim gets from its
 * ancestors' arcs. So its site starts at </Car>, is composed there as if it were a tree of its own,
 * and is then moved down. Such a site is the top of a frame, and frames nest. */
#ifndef PL_FORMATS_USD_COMPOSITION_COMPOSER_H
#define PL_FORMATS_USD_COMPOSITION_COMPOSER_H

#include "formats/usd/composition/graph.h"

/* What a site needs, in the order in which it is done for all of a frame's sites. */
typedef enum pl_usd_step {
    PL_USD_STEP_REFERENCES,
    PL_USD_STEP_PAYLOADS,
    PL_USD_STEP_INHERITS,

    PL_USD_STEP_SPECIALIZES,
    PL_USD_STEP_VARIANT_SETS,
    PL_USD_STEP_COUNT
} pl_usd_step;

/* One site's arcs of one kind. They are added one by one, as each may begin a frame. */
typedef struct pl_usd_arcs {
    pl_usd_site *parent;
    pl_usd_arc arc;
    pl_usd_entries entries;
    uint32_t next;
} pl_usd_arcs;

typedef struct pl_usd_frame {
    pl_usd_site *top;
    const pl_usd_path *goal;        /* where the top must get to */
    size_t first;                   /* its other sites are the composer's from here on */
    size_t next[PL_USD_STEP_COUNT]; /* those before need no such step */
    pl_usd_arcs arcs;
    pl_usd_sites instances; /* whose classes may be yet to be implied */
    bool is_of_class;       /* it, or a frame around it, is a class's */
} pl_usd_frame;

typedef struct pl_usd_composer {
    pl_usd_stage *stage;
    pl_usd_sites sites; /* in the order of their making */
    PL_ARRAY(pl_usd_frame) frames;
    pl_usd_sites order; /* of the innermost frame, and in the end of the whole tree */
} pl_usd_composer;

/* Follows all the arcs in a tree that has just been moved to its prim, and sets `order`. */
bool pl_usd_compose(pl_usd_composer *composer, pl_usd_site *root);

/* Adds a copy of `site`, whose steps are then pending. `stated_in` is for messages. NULL if it is
 * not needed, since the tree has it already, or if the load failed. */
pl_usd_site *pl_usd_add_arc(pl_usd_composer *composer, const pl_usd_site *site,
                            const pl_usd_spec *stated_in);

/* The steps, in arcs.c and variants.c. */

pl_usd_arcs pl_usd_list_arcs(pl_usd_stage *stage, pl_usd_site *site, pl_usd_arc arc);
bool pl_usd_follow_next_arc(pl_usd_composer *composer, pl_usd_arcs *arcs);

/* Adds one class that those of `instance` imply. False if none is left. */
bool pl_usd_imply_class(pl_usd_composer *composer, pl_usd_site *instance);

/* Adds the arc of the strongest variant set that has a selection and no arc yet. False if there is
 * none. It leaves `order` set. */
bool pl_usd_follow_variant(pl_usd_composer *composer);

/* Once a prim is composed, warns of its variant sets that have no selection. */
bool pl_usd_warn_of_unselected(const pl_usd_composer *composer);

#endif

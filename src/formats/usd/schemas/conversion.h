/* The state of turning a stage into a scene, and the small things that every schema needs. */
#ifndef PL_FORMATS_USD_SCHEMAS_CONVERSION_H
#define PL_FORMATS_USD_SCHEMAS_CONVERSION_H

#include "base/math/affine.h"
#include "formats/usd/composition/properties.h"
#include "scene/builder.h"

/* What goes with each of the builder's nodes. */
typedef struct pl_usd_node {
    pl_affine to_parent; /* at rest */
    pl_vector shift;     /* see origin.c */
    bool is_animated;
    bool is_pinned; /* what lies below it can't be shifted */
} pl_usd_node;

/* What has been worked out about one prim. */
typedef struct pl_usd_notes {
    struct pl_usd_bindings *bindings;
    const struct pl_usd_surface *surface;
    struct pl_usd_skeleton *skeleton;
    struct pl_usd_clip *clip;
    bool is_being_instanced;
} pl_usd_notes;

/* Says what a result was made from, so that it is made only once. */
typedef PL_ARRAY(uint64_t) pl_usd_key;

typedef struct pl_usd {
    pl_load *load;
    pl_builder *builder;
    pl_usd_stage stage;
    double rest; /* the time code of the rest pose; minus infinity for each value's first sample */
    double end;  /* the stated endTimeCode, or minus infinity */
    double metres; /* in one unit */
    bool uses_display_names;
    pl_span clip_name;           /* of the first SkelAnimation, if there is one */
    const pl_usd_prim *stand_in; /* a gprim that is a proxy or a guide, if there is one */

    PL_ARRAY(pl_usd_node) nodes;
    PL_ARRAY(const plinth_bounds *) mesh_bounds; /* roughly, for each of the builder's meshes */
    PL_ARRAY(struct pl_usd_motion) motions;
    PL_ARRAY(const plinth_node *) held_joints; /* those that a SkelAnimation gives just one pose */
    PL_ARRAY(struct pl_usd_skinned) unbound;   /* nodes that wait for their skins */
    PL_ARRAY(pl_source *) repeating_sources;   /* they list equal values for many corners */
    size_t rigged_count;                       /* of the skeletons and skinned nodes so far */

    PL_ARRAY(void *) results;
    pl_table results_by_key;
    pl_usd_key key;      /* for one function at a time to use */
    pl_usd_tokens names; /* the same */
} pl_usd;

#define PL_USD_WARN(usd, code, prim, ...)                                                          \
    pl_warn((usd)->load, code, pl_usd_prim_place(prim), __VA_ARGS__)

/* For printing a token with "%.*s". */
#define PL_USD_TOKEN_ARGS(token) PL_SPAN_ARGS((token)->text)

/* NULL if the load failed. */
pl_usd_notes *pl_usd_notes_of(pl_load *load, pl_usd_prim *prim);

/* What the scene calls it. */
pl_span pl_usd_name_of(const pl_usd *usd, const pl_usd_prim *prim);

/* A node at its parent's zero. NULL if the load failed. */
plinth_node *pl_usd_add_node(pl_usd *usd, pl_span name, plinth_node *parent);

/* Sets its rest transform, here and in the scene. */
void pl_usd_place_node(pl_usd *usd, plinth_node *node, const pl_affine *to_parent);
void pl_usd_pose_node(pl_usd *usd, plinth_node *node, const plinth_transform *transform);

/* USD's matrices act on rows, so their numbers are in the order of a column-major one's. */
pl_affine pl_usd_affine_of(const double matrix[16]);

/* ---- Results that prims share -------------------------------------------------------------- */

/* These add to `usd->key`. A failure is left in the load. */
void pl_usd_key_number(pl_usd *usd, uint64_t number);
void pl_usd_key_bytes(pl_usd *usd, const void *bytes, size_t size);
void pl_usd_key_attribute(pl_usd *usd, const pl_usd_attribute *attribute);
void pl_usd_key_prim(pl_usd *usd, const pl_usd_prim *prim);

static inline void pl_usd_key_address(pl_usd *usd, const void *address) {
    pl_usd_key_number(usd, (uintptr_t)address);
}

/* A key starts with the kind of its result. */
typedef enum pl_usd_result {
    PL_USD_GEOMETRY_RESULT,
    PL_USD_MESH_RESULT,
    PL_USD_SURFACE_RESULT,
    PL_USD_MATERIAL_RESULT,
    PL_USD_SKIN_RESULT,
    PL_USD_COLLECTION_RESULT
} pl_usd_result;

void pl_usd_begin_key(pl_usd *usd, pl_usd_result kind);

/* The key's place in `usd->results`, which holds NULL if the key is new. PL_NONE if the load
 * failed. */
uint32_t pl_usd_find_result(pl_usd *usd);

/* ---- Values at rest ------------------------------------------------------------------------ */

/* For an attribute that can't become a track: warns if it has several samples. */
pl_usd_attribute pl_usd_get_still(pl_usd *usd, const pl_usd_prim *prim, const char *name);
void pl_usd_warn_if_varies(pl_usd *usd, const pl_usd_attribute *attribute);

static inline pl_usd_value pl_usd_at_rest(const pl_usd *usd, const pl_usd_attribute *attribute) {
    return pl_usd_blend_at(attribute, usd->rest).from;
}

/* The first number of an attribute. */
double pl_usd_number_at(const pl_usd_attribute *attribute, double time, double fallback);

double pl_usd_number(pl_usd *usd, const pl_usd_prim *prim, const char *name, double fallback);
const pl_usd_token *pl_usd_word(pl_usd *usd, const pl_usd_prim *prim, const char *name);
pl_usd_items pl_usd_words(pl_usd *usd, const pl_usd_prim *prim, const char *name);

/* The prim that a relationship's first target names, or NULL. */
pl_usd_prim *pl_usd_target(pl_usd *usd, const pl_usd_prim *prim, const char *name);

/* Fills in arrays whose `element` is set, each from its attribute. Floats may lie between samples.
 */
bool pl_usd_read_at_rest(pl_usd *usd, const pl_usd_attribute *const *attributes,
                         pl_usd_array *arrays, size_t count);

/* The same for one. It is empty unless its items have this width. */
pl_usd_array pl_usd_array_of(pl_usd *usd, const pl_usd_attribute *attribute, pl_usd_element element,
                             uint32_t width);

/* Empties an array whose items have another width. */
void pl_usd_require_width(pl_load *load, pl_usd_array *array, uint32_t width);

#endif

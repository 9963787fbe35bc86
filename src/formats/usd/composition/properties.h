/* Resolves a prim's attributes and relationships from its opinions. Times are the stage's codes. */
#ifndef PL_FORMATS_USD_COMPOSITION_PROPERTIES_H
#define PL_FORMATS_USD_COMPOSITION_PROPERTIES_H

#include "formats/usd/composition/lists.h"

/* Time codes that are this near are the same, whatever layer offsets have done to them. */
#define PL_USD_SAME_TIME 1e-6

/* The strongest opinion on an attribute's value. Zero is an attribute that has none. */
typedef struct pl_usd_attribute {
    const pl_usd_spec *spec;
    pl_usd_value value; /* if it has no samples */
    pl_usd_samples samples;
    pl_usd_timing timing;
} pl_usd_attribute;

/* A value between two samples. `share` is 0 if it is just the first. */
typedef struct pl_usd_blend {
    pl_usd_value from, to;
    double share;
    size_t sample; /* the number of the first */
} pl_usd_blend;

/* The name is a prefix, such as "primvars:", and the rest. NULL if no layer has such a name, which
 * the functions below take for a property that the prim lacks. */
const pl_usd_token *pl_usd_name(const pl_usd_stage *stage, const char *prefix, const char *rest);

pl_usd_attribute pl_usd_attribute_named(pl_usd_stage *stage, const pl_usd_prim *prim,
                                        const pl_usd_token *name);

static inline pl_usd_attribute pl_usd_get(pl_usd_stage *stage, const pl_usd_prim *prim,
                                          const char *name) {
    return pl_usd_attribute_named(stage, prim, pl_usd_find_token(&stage->names, pl_span_of(name)));
}

/* The strongest opinion on one of a property's fields, such as "interpolation". */
pl_usd_value pl_usd_property_field(pl_usd_stage *stage, const pl_usd_prim *prim,
                                   const pl_usd_token *name, const char *field);

static inline bool pl_usd_varies(const pl_usd_attribute *attribute) {
    return attribute->samples.count > 1;
}

static inline double pl_usd_sample_time(const pl_usd_attribute *attribute, size_t sample) {
    return attribute->timing.offset + attribute->timing.scale * attribute->samples.times[sample];
}

/* Outside its samples, the nearest holds. A blocked value is no value. */
pl_usd_blend pl_usd_blend_at(const pl_usd_attribute *attribute, double time);

/* As pl_usd_read_numbers, but between samples too. Numbers that aren't finite count as no value. */
size_t pl_usd_numbers_at(const pl_usd_attribute *attribute, double time, double out[16]);

/* The paths on the stage that a relationship's "targetPaths" or an attribute's "connectionPaths"
 * lead to. */
typedef struct pl_usd_paths {
    const pl_usd_path *const *items;
    size_t count;
} pl_usd_paths;

pl_usd_paths pl_usd_paths_in(pl_usd_stage *stage, const pl_usd_prim *prim, const pl_usd_token *name,
                             const char *field);

/* A relationship's targets, where one that is a relationship itself stands for its own. */
pl_usd_paths pl_usd_targets(pl_usd_stage *stage, const pl_usd_prim *prim, const pl_usd_token *name);

/* Fills `names` with those of the prim's properties that start with `prefix`, once each, shorter
 * ones first and then by their bytes. */
typedef PL_ARRAY(const pl_usd_token *) pl_usd_tokens;
bool pl_usd_list_properties(pl_load *load, const pl_usd_prim *prim, const char *prefix,
                            pl_usd_tokens *names);

#endif

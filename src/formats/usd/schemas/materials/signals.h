/* What feeds one input of a surface, as far as a plinth_material can hold it: a factor, times any
 * of a value, a map and a primvar. */
#ifndef PL_FORMATS_USD_SCHEMAS_MATERIALS_SIGNALS_H
#define PL_FORMATS_USD_SCHEMAS_MATERIALS_SIGNALS_H

#include "formats/usd/schemas/materials/maps.h"
#include "formats/usd/schemas/materials/shaders.h"

typedef struct pl_usd_signal {
    float factor[3];
    pl_usd_attribute value;
    bool is_connected; /* so the input's fallback doesn't count where it has no `value` */
    pl_usd_map map;    /* if it has an image */
    const char *primvar;
    float unstated[3]; /* what stands in for the primvar on a mesh that lacks it */
} pl_usd_signal;

/* Whether a primvar that feeds the input can be the vertices' colour or alpha. */
static inline bool pl_usd_takes_vertex_colors(const pl_usd_shader_input *input) {
    return input->role == PL_USD_SETS &&
           (input->slot == PLINTH_SLOT_DIFFUSE || input->slot == PLINTH_SLOT_OPACITY);
}

bool pl_usd_read_signal(pl_usd *usd, const pl_usd_prim *surface, const pl_usd_shader_input *input,
                        pl_usd_signal *signal);

#endif

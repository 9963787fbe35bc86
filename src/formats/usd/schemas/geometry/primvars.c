/* Finds primvars, and their indices. */
#include "formats/usd/schemas/geometry/primvars.h"

pl_usd_primvar pl_usd_own_primvar(pl_usd *usd, const pl_usd_prim *prim, const pl_usd_token *name,
                                  pl_usd_interpolation unstated) {
    static const char *const words[PL_USD_INTERPOLATION_COUNT] = {"constant", "uniform", "vertex",
                                                                  "varying", "faceVarying"};
    pl_usd_stage *stage = &usd->stage;
    pl_usd_primvar found = {name, pl_usd_attribute_named(stage, prim, name), {0}, unstated, 1};
    if (!found.values.spec) {
        return (pl_usd_primvar){0};
    }
    const pl_usd_token *stated =
        pl_usd_read_word(pl_usd_property_field(stage, prim, name, "interpolation"));
    for (pl_usd_interpolation i = 0; i < PL_USD_INTERPOLATION_COUNT; i++) {
        found.interpolation = pl_usd_is(stated, words[i]) ? i : found.interpolation;
    }
    double size[16] = {1};
    pl_usd_read_numbers(pl_usd_property_field(stage, prim, name, "elementSize"), size);
    found.element_size = size[0] >= 1 && size[0] <= INT32_MAX ? (uint32_t)size[0] : 1;
    found.indices =
        pl_usd_attribute_named(stage, prim, pl_usd_name(stage, name->text.start, ":indices"));
    return found;
}

pl_usd_primvar pl_usd_find_primvar(pl_usd *usd, const pl_usd_prim *prim, const char *name) {
    const pl_usd_token *token = pl_usd_name(&usd->stage, PL_USD_PRIMVAR_PREFIX, name);
    for (const pl_usd_prim *at = prim; token && at; at = at->parent) {
        pl_usd_primvar found = pl_usd_own_primvar(usd, at, token, PL_USD_CONSTANT);
        if (found.name) {
            return at == prim || found.interpolation == PL_USD_CONSTANT ? found
                                                                        : (pl_usd_primvar){0};
        }
    }
    return (pl_usd_primvar){0};
}

void pl_usd_key_primvar(pl_usd *usd, const pl_usd_primvar *primvar) {
    pl_usd_key_number(usd, (uint64_t)primvar->element_size << 8 | primvar->interpolation);
    if (primvar->name) {
        pl_usd_key_attribute(usd, &primvar->values);
        pl_usd_key_attribute(usd, &primvar->indices);
    }
}

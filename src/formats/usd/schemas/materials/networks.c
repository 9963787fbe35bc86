/* A connection may pass through the inputs and outputs of any number of node graphs and materials.
 */
#include "formats/usd/schemas/materials/networks.h"

#include "base/math/numbers.h"

#define MOST_HOPS 64
#define OUTPUT_PREFIX "outputs:"

pl_usd_link pl_usd_follow(pl_usd *usd, const pl_usd_prim *prim, const pl_usd_token *property) {
    pl_usd_link link = {.id = PL_LITERAL(""), .output = PL_LITERAL("")};
    for (size_t hop = 0; property && hop < MOST_HOPS; hop++) {
        pl_usd_attribute stated = pl_usd_attribute_named(&usd->stage, prim, property);
        pl_usd_paths sources = pl_usd_paths_in(&usd->stage, prim, property, "connectionPaths");
        const pl_usd_prim *source =
            sources.count > 0 ? pl_usd_prim_at(&usd->stage, sources.items[0]) : NULL;
        link.value = stated.spec ? stated : link.value;
        if (!source) {
            if (sources.count > 0) {
                PL_USD_WARN(usd, "bad-reference", prim,
                            "a shader's connection to <%s> leads nowhere",
                            pl_usd_spell(sources.items[0]).text);
            }
            break;
        }
        prim = source;
        property = sources.items[0]->name;
        pl_usd_key_prim(usd, prim);
        if (pl_usd_is(prim->type, "Shader") &&
            !pl_span_starts_with(property->text, pl_span_of("inputs:"))) {
            const pl_usd_token *id = pl_usd_word(usd, prim, "info:id");
            link.shader = prim;
            link.id = id ? id->text : link.id;
            link.output = property->text;
            pl_take_bytes(&link.output, strlen(OUTPUT_PREFIX));
            break;
        }
    }
    return link;
}

pl_usd_link pl_usd_input(pl_usd *usd, const pl_usd_prim *shader, const char *name) {
    return pl_usd_follow(usd, shader, pl_usd_name(&usd->stage, "inputs:", name));
}

bool pl_usd_is_shader(const pl_usd_link *link, const char *start) {
    pl_span id = link->id;
    pl_take_bytes(&id, pl_span_starts_with(id, pl_span_of("ND_")) ? strlen("ND_") : 0);
    return link->shader && pl_span_starts_with(id, pl_span_of(start));
}

bool pl_usd_is_any_shader(const pl_usd_link *link, const char *const *starts) {
    while (*starts && !pl_usd_is_shader(link, *starts)) {
        starts++;
    }
    return *starts != NULL;
}

static pl_usd_attribute constant_input(pl_usd *usd, const pl_usd_prim *shader, const char *name) {
    pl_usd_link link = pl_usd_input(usd, shader, name);
    link = pl_usd_is_shader(&link, "constant_") ? pl_usd_input(usd, link.shader, "value") : link;
    pl_usd_warn_if_varies(usd, &link.value);
    return link.value;
}

void pl_usd_input_numbers(pl_usd *usd, const pl_usd_prim *shader, const char *name, float out[4]) {
    pl_usd_attribute stated = constant_input(usd, shader, name);
    double numbers[16];
    size_t count = pl_usd_numbers_at(&stated, usd->rest, numbers);
    for (size_t i = 0; i < (count == 1 ? 4 : PL_MIN(count, 4)); i++) {
        out[i] = pl_tidy_float(numbers[count == 1 ? 0 : i]);
    }
}

const pl_usd_token *pl_usd_input_word(pl_usd *usd, const pl_usd_prim *shader, const char *name) {
    pl_usd_attribute stated = constant_input(usd, shader, name);
    return pl_usd_read_word(pl_usd_at_rest(usd, &stated));
}

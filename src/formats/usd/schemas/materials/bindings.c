/* A prim binds a material to itself and all below it, or to the members of a collection. The
 * nearest binding wins, unless one above it is "strongerThanDescendants". Those for previews come
 * first. */
#include "formats/usd/schemas/materials/bindings.h"

#include "base/limits.h"
#include "formats/usd/schemas/materials/collections.h"

#define PREFIX "material:binding"

/* A binding for final renders alone is better than none. */
typedef enum purpose {
    PREVIEW,
    ANY_PURPOSE,
    FULL,
    PURPOSE_COUNT
} purpose;

typedef struct binding {
    purpose purpose;
    bool is_stronger;
    pl_usd_prim *material;
    const pl_usd_collection *collection; /* NULL if it is direct */
} binding;

/* Those of collections come before the direct ones, over which they win. */
struct pl_usd_bindings {
    PL_ARRAY(binding) list;
};

static pl_span take_namespace(pl_span *name) {
    pl_take_bytes(name, 1);
    const char *colon = memchr(name->start, ':', name->size);
    return pl_take_bytes(name, colon ? (size_t)(colon - name->start) : name->size);
}

/* After the prefix come "", ":preview", ":collection:NAME" or ":collection:preview:NAME". */
static purpose purpose_of(const pl_usd_token *name, bool *is_of_collection) {
    pl_span rest = name->text;
    pl_take_bytes(&rest, strlen(PREFIX));
    bool is_longer_word = rest.size > 0 && rest.start[0] != ':';
    pl_span word = take_namespace(&rest);
    *is_of_collection = pl_span_is(word, "collection");
    if (*is_of_collection) {
        word = take_namespace(&rest);
        word.size = rest.size > 0 ? word.size : 0;
    }
    return is_longer_word                ? PURPOSE_COUNT
           : word.size == 0              ? ANY_PURPOSE
           : pl_span_is(word, "preview") ? PREVIEW
           : pl_span_is(word, "full")    ? FULL
                                         : PURPOSE_COUNT;
}

static bool add_binding(pl_usd *usd, const pl_usd_prim *prim, const pl_usd_token *name,
                        bool of_collection, struct pl_usd_bindings *bindings) {
    bool is_of_collection;
    binding added = {.purpose = purpose_of(name, &is_of_collection)};
    pl_usd_paths targets = added.purpose < PURPOSE_COUNT && is_of_collection == of_collection
                               ? pl_usd_targets(&usd->stage, prim, name)
                               : (pl_usd_paths){0};
    if (targets.count != (of_collection ? 2 : 1)) {
        return true;
    }
    const pl_usd_path *material =
        targets.items[of_collection && targets.items[0]->kind == PL_USD_PROPERTY_PATH];
    added.material = pl_usd_prim_at(&usd->stage, material);
    if (!added.material || !pl_usd_is(added.material->type, "Material")) {
        added.material = NULL; /* it still hides the bindings above it */
        PL_USD_WARN(usd, "missing-material", prim, "<%s> is bound as a material, but is none",
                    pl_usd_spell(material).text);
    }
    added.is_stronger = pl_usd_is(
        pl_usd_read_word(pl_usd_property_field(&usd->stage, prim, name, "bindMaterialAs")),
        "strongerThanDescendants");
    added.collection =
        of_collection ? pl_usd_read_collection(usd, targets.items[targets.items[0] == material])
                      : NULL;
    return (of_collection && !added.collection) || PL_APPEND(usd->load, &bindings->list, added);
}

static const struct pl_usd_bindings *bindings_of(pl_usd *usd, pl_usd_prim *prim) {
    pl_usd_notes *notes = pl_usd_notes_of(usd->load, prim);
    if (!notes || notes->bindings) {
        return notes ? notes->bindings : NULL;
    }
    notes->bindings = pl_scratch_record(usd->load, 1, sizeof *notes->bindings);
    bool ok = notes->bindings && pl_usd_list_properties(usd->load, prim, PREFIX, &usd->names);
    for (size_t pass = 0; pass < 2; pass++) { /* collections' bindings come first */
        for (size_t i = 0; ok && i < usd->names.count; i++) {
            ok = add_binding(usd, prim, usd->names.items[i], pass == 0, notes->bindings);
        }
    }
    return ok ? notes->bindings : NULL;
}

/* The first of a prim's bindings that applies to `bound`, and may replace what it has so far. */
static const binding *pick(pl_usd *usd, const struct pl_usd_bindings *bindings, purpose wanted,
                           const pl_usd_prim *bound, bool needs_strength) {
    const binding *direct = NULL;
    for (size_t i = bindings->list.count; i-- > 0 && !bindings->list.items[i].collection;) {
        const binding *at = &bindings->list.items[i];
        direct = at->purpose == wanted && (at->is_stronger || !needs_strength) ? at : direct;
    }
    for (size_t i = 0; i < bindings->list.count && pl_count_effort(usd->load, 1); i++) {
        const binding *at = &bindings->list.items[i];
        if (at->collection && at->purpose == wanted &&
            (at->is_stronger || !needs_strength || direct) &&
            pl_usd_is_member(usd->load, at->collection, bound->path)) {
            return at;
        }
    }
    return direct;
}

pl_usd_prim *pl_usd_bound_material(pl_usd *usd, pl_usd_prim *prim) {
    const binding *winners[PURPOSE_COUNT] = {0};
    for (pl_usd_prim *at = prim; at->parent; at = at->parent) {
        const struct pl_usd_bindings *bindings = bindings_of(usd, at);
        for (purpose i = 0; bindings && bindings->list.count > 0 && i < PURPOSE_COUNT; i++) {
            const binding *picked = pick(usd, bindings, i, prim, winners[i] != NULL);
            winners[i] = picked ? picked : winners[i];
        }
    }
    const binding *winner = winners[PREVIEW]       ? winners[PREVIEW]
                            : winners[ANY_PURPOSE] ? winners[ANY_PURPOSE]
                                                   : winners[FULL];
    return winner ? winner->material : NULL;
}

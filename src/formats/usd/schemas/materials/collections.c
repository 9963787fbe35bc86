/* A collection, with all that it includes, becomes one table of rules by path. The nearest rule
 * above a prim decides. */
#include "formats/usd/schemas/materials/collections.h"

#include "base/limits.h"

typedef enum rule {
    EXCLUDED,
    INCLUDED_ALONE,
    INCLUDED_WITH_DESCENDANTS,
    BEING_READ
} rule;

struct pl_usd_collection {
    pl_table rules;
};

/* A collection whose includes are being read. */
typedef struct visit {
    const pl_usd_prim *owner;
    const pl_usd_path *path;
    pl_usd_paths includes;
    size_t next;
    rule rule;
} visit;

typedef struct reading {
    pl_usd *usd;
    pl_usd_collection *collection;
    PL_ARRAY(visit) visits;
} reading;

static bool set_rule(const reading *r, const pl_usd_path *path, rule value) {
    uint32_t *place =
        pl_table_place(r->usd->load, &r->collection->rules, path->index, pl_span_of(""));
    return place && (*place = value, true);
}

static const pl_usd_token *member_name(const reading *r, const visit *of, const char *suffix) {
    return pl_usd_name(&r->usd->stage, of->path->name->text.start, suffix);
}

static pl_usd_value setting_of(const reading *r, const visit *of, const char *suffix) {
    pl_usd_attribute stated =
        pl_usd_attribute_named(&r->usd->stage, of->owner, member_name(r, of, suffix));
    return pl_usd_at_rest(r->usd, &stated);
}

/* One that is included again, or includes itself, adds nothing. */
static bool enter(reading *r, const pl_usd_path *path) {
    visit entered = {.owner = pl_usd_prim_at(&r->usd->stage, path), .path = path};
    if (!entered.owner ||
        pl_table_find(&r->collection->rules, path->index, pl_span_of("")) != PL_NONE) {
        return !pl_failed(r->usd->load);
    }
    bool is_explicit =
        pl_usd_is(pl_usd_read_word(setting_of(r, &entered, ":expansionRule")), "explicitOnly");
    entered.rule = is_explicit ? INCLUDED_ALONE : INCLUDED_WITH_DESCENDANTS;
    entered.includes =
        pl_usd_targets(&r->usd->stage, entered.owner, member_name(r, &entered, ":includes"));
    if (entered.includes.count == 0 && setting_of(r, &entered, ":membershipExpression").layer) {
        PL_USD_WARN(r->usd, "unsupported-material", entered.owner,
                    "a collection's membershipExpression is not read, so it binds no material");
    }
    return set_rule(r, path, BEING_READ) && PL_APPEND(r->usd->load, &r->visits, entered) &&
           (!pl_usd_read_flag(setting_of(r, &entered, ":includeRoot"), false) ||
            set_rule(r, r->usd->stage.names.root, entered.rule));
}

static bool leave(reading *r) {
    const visit *left = &r->visits.items[--r->visits.count];
    pl_usd_paths excludes =
        pl_usd_targets(&r->usd->stage, left->owner, member_name(r, left, ":excludes"));
    bool ok = true;
    for (size_t i = 0; ok && i < excludes.count; i++) {
        ok = set_rule(r, excludes.items[i], EXCLUDED);
    }
    return ok;
}

const pl_usd_collection *pl_usd_read_collection(pl_usd *usd, const pl_usd_path *path) {
    pl_usd_begin_key(usd, PL_USD_COLLECTION_RESULT);
    pl_usd_key_address(usd, path);
    uint32_t result = pl_usd_find_result(usd);
    if (result == PL_NONE || usd->results.items[result]) {
        return result == PL_NONE ? NULL : usd->results.items[result];
    }
    reading r = {.usd = usd, .collection = pl_scratch_record(usd->load, 1, sizeof *r.collection)};
    bool ok = r.collection && enter(&r, path);
    while (ok && r.visits.count > 0) {
        visit *last = &PL_LAST(&r.visits);
        const pl_usd_path *next =
            last->next < last->includes.count ? last->includes.items[last->next++] : NULL;
        ok = !next                                ? leave(&r)
             : next->kind == PL_USD_PROPERTY_PATH ? enter(&r, next)
                                                  : set_rule(&r, next, last->rule);
    }
    pl_release(usd->load, r.visits.items);
    return usd->results.items[result] = ok ? r.collection : NULL;
}

bool pl_usd_is_member(pl_load *load, const pl_usd_collection *collection, const pl_usd_path *path) {
    for (const pl_usd_path *at = path; at && pl_count_effort(load, 2); at = at->parent) {
        uint32_t found = pl_table_find(&collection->rules, at->index, pl_span_of(""));
        if (found == EXCLUDED || found == INCLUDED_WITH_DESCENDANTS ||
            (found == INCLUDED_ALONE && at == path)) {
            return found != EXCLUDED;
        }
    }
    return false;
}

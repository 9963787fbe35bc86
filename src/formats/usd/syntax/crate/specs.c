/* Builds a crate's specs. A field is a name and a value, a field set is a run of fields that ends
 * in PL_NONE, and a spec is a path and the start of a set, which any number may share. */
#include "base/limits.h"
#include "formats/usd/syntax/crate/sections.h"

typedef struct field_sets {
    size_t count;
    pl_usd_field *fields; /* a set ends at one that has no name */
    uint32_t *lengths;    /* from each field to the end of its set */
} field_sets;

static bool read_field_sets(pl_usdc_cursor fields, pl_usdc_cursor cursor, field_sets *sets) {
    pl_usdc *crate = cursor.crate;
    pl_usdc_cursor start = cursor;
    uint64_t field_count = pl_usdc_take_number(&fields, 8);
    uint32_t *names = pl_usdc_take_integers(&fields, field_count);
    uint64_t *values = pl_usdc_take_compressed(&fields, field_count, sizeof *values);
    uint64_t count = pl_usdc_take_number(&cursor, 8);
    uint32_t *members = pl_usdc_take_integers(&cursor, count);
    if (!names || !values || !members) {
        return false;
    }
    /* Each member gives way to its length once it has been used. */
    *sets =
        (field_sets){(size_t)count,
                     pl_scratch_record(crate->load, (size_t)count, sizeof *sets->fields), members};
    uint32_t length = 0;
    for (size_t i = sets->count; sets->fields && i-- > 0;) {
        uint32_t field = members[i];
        if (field == PL_NONE) {
            length = 0;
        } else if (field < field_count && names[field] < crate->token_count) {
            sets->fields[i] =
                (pl_usd_field){crate->tokens[names[field]], {crate->layer, values[field], NULL}};
            length++;
        } else {
            return pl_usdc_damaged(&start, "a spec names a field that is missing");
        }
        sets->lengths[i] = length;
    }
    pl_release(crate->load, names);
    pl_release(crate->load, values);
    return sets->fields != NULL;
}

/* Variant sets and targets have specs too, which say nothing that plinth needs. */
static bool is_kept(uint32_t type, const pl_usd_path *path) {
    switch (type) {
    case PL_CRATE_ATTRIBUTE_SPEC:
    case PL_CRATE_RELATIONSHIP_SPEC: return path->kind == PL_USD_PROPERTY_PATH;
    case PL_CRATE_PRIM_SPEC: return path->kind == PL_USD_PRIM_PATH;
    case PL_CRATE_ROOT_SPEC: return path->kind == PL_USD_ROOT_PATH;
    case PL_CRATE_VARIANT_SPEC: return path->kind == PL_USD_VARIANT_PATH;
    default: return false;
    }
}

/* A spec has no bytes of its own, so its place is that of its first stored value, if it has one. */
static void describe_spec(pl_usd_spec *spec) {
    for (size_t i = spec->field_count; i-- > 0;) {
        const pl_usd_field *field = &spec->fields[i];
        uint64_t payload = field->value.bits & PL_CRATE_PAYLOAD_MASK;
        if (!(field->value.bits & PL_CRATE_IS_INLINED)) {
            spec->where = payload > 0 ? payload : spec->where;
        } else if (spec->path->kind == PL_USD_PRIM_PATH && payload <= PL_USD_CLASS &&
                   pl_usd_is(field->name, "specifier")) {
            spec->specifier = (pl_usd_specifier)payload;
        }
    }
}

static bool add_specs(pl_usd_layer *layer, pl_usdc_cursor cursor, const field_sets *sets) {
    pl_usdc *crate = cursor.crate;
    pl_usdc_cursor start = cursor;
    uint64_t count = pl_usdc_take_number(&cursor, 8);
    uint32_t *paths = pl_usdc_take_integers(&cursor, count);
    uint32_t *firsts = pl_usdc_take_integers(&cursor, count);
    uint32_t *types = pl_usdc_take_integers(&cursor, count);
    if (!paths || !firsts || !types) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (paths[i] >= crate->path_count || firsts[i] >= sets->count) {
            return pl_usdc_damaged(&start, "a spec names a path or fields that are missing");
        }
        const pl_usd_path *path = crate->paths[paths[i]];
        if (!path || !is_kept(types[i], path) || pl_usd_find_spec(layer, path)) {
            continue;
        }
        pl_usd_spec *spec = pl_usd_add_spec(layer, path, start.at);
        if (!spec) {
            return false;
        }
        spec->fields = &sets->fields[firsts[i]];
        spec->field_count = sets->lengths[firsts[i]];
        if (!pl_usd_count_search(spec) || !pl_may_go_on(crate->load, i)) {
            return false;
        }
        describe_spec(spec);
    }
    pl_release(crate->load, paths);
    pl_release(crate->load, firsts);
    pl_release(crate->load, types);
    return true;
}

/* The field "primChildren" has their order. */
static bool link_children(pl_usd_layer *layer, pl_usd_spec *parent) {
    pl_usdc *crate = layer->crate;
    pl_usd_value names = pl_usd_field_of(parent, "primChildren");
    if (pl_usd_type_of(names) != PL_CRATE_TOKEN_VECTOR) {
        return true;
    }
    pl_usdc_cursor cursor = pl_usdc_cursor_at(names);
    size_t count = pl_usdc_take_count(&cursor, 4);
    const pl_usd_spec **end = &parent->first_child;
    for (count = pl_count_effort(crate->load, 8 * (uint64_t)count) ? count : 0; count > 0;
         count--) {
        uint64_t token = pl_usdc_take_number(&cursor, 4);
        if (token >= crate->token_count) {
            return pl_usdc_damaged(&cursor, "a prim's child has no name");
        }
        pl_usd_path element = {.name = crate->tokens[token], .kind = PL_USD_PRIM_PATH};
        pl_usd_spec *child =
            pl_usd_find_spec(layer, pl_usd_find_path(layer->names, parent->path, &element));
        if (child && !child->next && end != &child->next) { /* it is not in the list yet */
            *end = child;
            end = &child->next;
        }
    }
    return !pl_failed(crate->load);
}

bool pl_usdc_read_specs(pl_usd_layer *layer, pl_usdc_cursor fields, pl_usdc_cursor sets_start,
                        pl_usdc_cursor specs) {
    field_sets sets = {0};
    if ((fields.at > 0 && sets_start.at > 0 && !read_field_sets(fields, sets_start, &sets)) ||
        (specs.at > 0 && !add_specs(layer, specs, &sets))) {
        return false;
    }
    if (!layer->root) {
        return pl_usdc_damaged(&specs, "it has no spec for the layer itself");
    }
    pl_release(layer->crate->load, sets.lengths);
    for (size_t i = layer->specs.count; i-- > 0;) {
        pl_usd_spec *spec = layer->specs.items[i];
        if (spec->path->kind != PL_USD_PROPERTY_PATH) {
            if (!link_children(layer, spec)) {
                return false;
            }
            continue;
        }
        pl_usd_spec *owner = pl_usd_find_spec(layer, spec->path->parent);
        if (owner) {
            spec->next = owner->first_property;
            owner->first_property = spec;
        }
    }
    return true;
}

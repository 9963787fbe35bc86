/* A crate file is a header, the values, six sections that give the layer's structure, and a table
 * of those: see section 16.3.8 of the USD core specification. */
#include "write/usd/crate/layer.h"

enum {
    MINOR_VERSION = 8, /* the oldest that may be written, so the most widely read */
    MINOR_VERSION_AT = 9,
    CONTENTS_OFFSET_AT = 16
};

/* Where a path has both a child, which is next, and a sibling, its jump is the distance to that. */
#define ONLY_SIBLING_NEXT 0U
#define ONLY_CHILD_NEXT ((uint32_t)-1)
#define LEAF ((uint32_t)-2)

static pl_usdc_spec new_spec(pl_crate_spec_type type, uint32_t name, uint32_t parent) {
    return (pl_usdc_spec){type, name, parent, PL_NONE, PL_NONE, PL_NONE, PL_NONE};
}

bool pl_usdc_begin_layer(pl_usdc_layer *layer, pl_load *load) {
    char header[PL_CRATE_HEADER_SIZE] = PL_CRATE_MAGIC;
    header[MINOR_VERSION_AT] = MINOR_VERSION;
    *layer = (pl_usdc_layer){.file.load = load};
    pl_usdc_put(&layer->file, header, sizeof header);
    /* A path marks a property by negating its token, so token 0 can't be a name. */
    pl_usdc_token_index(&layer->file, "-");
    uint32_t no_name = pl_usdc_token_index(&layer->file, "");
    return PL_APPEND(load, &layer->specs, new_spec(PL_CRATE_ROOT_SPEC, no_name, PL_NONE)) &&
           !pl_failed(load);
}

uint32_t pl_usdc_add_spec(pl_usdc_layer *layer, uint32_t parent, pl_crate_spec_type type,
                          const char *name) {
    const pl_usdc_spec spec = new_spec(type, pl_usdc_token_index(&layer->file, name), parent);
    if (pl_failed(layer->file.load) || !PL_APPEND(layer->file.load, &layer->specs, spec)) {
        return PL_USDC_ROOT;
    }
    pl_usdc_spec *specs = layer->specs.items;
    uint32_t index = (uint32_t)layer->specs.count - 1, before = specs[parent].last_child;
    *(before == PL_NONE ? &specs[parent].first_child : &specs[before].next_sibling) = index;
    specs[parent].last_child = index;
    return index;
}

void pl_usdc_add_field(pl_usdc_layer *layer, uint32_t spec, const char *name, pl_usdc_value value) {
    pl_load *load = layer->file.load;
    if (value == PL_USDC_NO_VALUE || pl_failed(load)) {
        return;
    }
    uint32_t token = pl_usdc_token_index(&layer->file, name);
    uint32_t *field = pl_table_place(load, &layer->fields_by_value, token, PL_KEY_OF(value));
    if (field && *field == PL_NONE && PL_APPEND(load, &layer->field_names, token) &&
        PL_APPEND(load, &layer->field_values, value)) {
        *field = (uint32_t)layer->field_names.count - 1;
    }
    uint32_t *last_use = &layer->specs.items[spec].last_use;
    if (field && PL_APPEND(load, &layer->uses, (pl_usdc_field_use){*field, *last_use})) {
        *last_use = (uint32_t)layer->uses.count - 1;
    }
}

/* ---- Laying out the tables ----------------------------------------------------------------- */

/* Each array has a number for each spec, depth first. */
typedef struct tables {
    uint32_t *paths, *names, *jumps, *types, *field_set_starts;
    pl_usdc_indices field_sets; /* lists of fields, each ended by PL_NONE */
    pl_table starts_by_set;
} tables;

/* A spec also has fields that list its children by name. */
static void list_children(pl_usdc_layer *layer, uint32_t spec, bool are_prims,
                          pl_usdc_indices *names) {
    const pl_usdc_spec *specs = layer->specs.items;
    names->count = 0;
    for (uint32_t at = specs[spec].first_child; at != PL_NONE; at = specs[at].next_sibling) {
        if ((specs[at].type == PL_CRATE_PRIM_SPEC) == are_prims) {
            (void)PL_APPEND(layer->file.load, names, specs[at].name);
        }
    }
    if (names->count > 0) {
        pl_usdc_add_field(
            layer, spec, are_prims ? "primChildren" : "properties",
            pl_usdc_array(&layer->file, PL_CRATE_TOKEN_VECTOR, names->items, names->count));
    }
}

static uint32_t add_field_set(const pl_usdc_layer *layer, const pl_usdc_spec *spec, tables *out) {
    pl_load *load = layer->file.load;
    pl_usdc_indices *sets = &out->field_sets;
    size_t start = sets->count;
    for (uint32_t at = spec->last_use; at != PL_NONE; at = layer->uses.items[at].previous) {
        (void)PL_APPEND(load, sets, layer->uses.items[at].field);
    }
    if (!PL_APPEND(load, sets, PL_NONE)) {
        return 0;
    }
    pl_span set = {(const char *)(sets->items + start), (sets->count - start) * sizeof(uint32_t)};
    uint32_t *known = pl_table_place(load, &out->starts_by_set, 0, set);
    if (known && *known == PL_NONE) {
        *known = (uint32_t)start;
    } else {
        sets->count = start;
    }
    return known ? *known : 0;
}

/* The spec after this one, depth first, or PL_NONE. On the way back up it learns how far each
 * parent's sibling is. `places` has each visited spec's place, and `next` is the one to come. */
static uint32_t step(const pl_usdc_spec *specs, uint32_t at, const uint32_t *places, uint32_t next,
                     uint32_t *jumps) {
    if (specs[at].first_child != PL_NONE) {
        jumps[places[at]] = ONLY_CHILD_NEXT;
        return specs[at].first_child;
    }
    jumps[places[at]] = specs[at].next_sibling == PL_NONE ? LEAF : ONLY_SIBLING_NEXT;
    while (specs[at].next_sibling == PL_NONE && at != PL_USDC_ROOT) {
        at = specs[at].parent;
        if (specs[at].next_sibling != PL_NONE) {
            jumps[places[at]] = next - places[at];
        }
    }
    return specs[at].next_sibling;
}

static bool lay_out(pl_usdc_layer *layer, tables *out) {
    pl_load *load = layer->file.load;
    size_t count = layer->specs.count;
    uint32_t *places = pl_allocate(load, count, 6 * sizeof(uint32_t));
    if (!places) {
        return false;
    }
    *out = (tables){.paths = places + count,
                    .names = places + 2 * count,
                    .jumps = places + 3 * count,
                    .types = places + 4 * count,
                    .field_set_starts = places + 5 * count};
    pl_usdc_indices names = {0};
    for (uint32_t at = PL_USDC_ROOT, i = 0; at != PL_NONE && pl_may_go_on(load, i); i++) {
        const pl_usdc_spec *spec = &layer->specs.items[at];
        bool is_property =
            spec->type == PL_CRATE_ATTRIBUTE_SPEC || spec->type == PL_CRATE_RELATIONSHIP_SPEC;
        list_children(layer, at, true, &names);
        list_children(layer, at, false, &names);
        places[at] = i;
        out->paths[i] = at;
        out->names[i] = is_property ? 0 - spec->name : spec->name;
        out->types[i] = spec->type;
        out->field_set_starts[i] = add_field_set(layer, spec, out);
        at = step(layer->specs.items, at, places, i + 1, out->jumps);
    }
    return !pl_failed(load);
}

/* ---- The sections -------------------------------------------------------------------------- */

static void put_tokens(pl_usdc_layer *layer, const tables *from) {
    (void)from;
    pl_usdc_file *file = &layer->file;
    pl_usdc_put_u64(file, file->token_count);
    pl_usdc_put_u64(file, file->token_text.count);
    pl_usdc_put_compressed(file, file->token_text.items, file->token_text.count);
}

static void put_strings(pl_usdc_layer *layer, const tables *from) {
    (void)from;
    pl_usdc_file *file = &layer->file;
    pl_usdc_put_u64(file, file->strings.count);
    pl_usdc_put(file, file->strings.items, file->strings.count * sizeof(uint32_t));
}

static void put_fields(pl_usdc_layer *layer, const tables *from) {
    (void)from;
    size_t count = layer->field_names.count;
    pl_usdc_put_u64(&layer->file, count);
    pl_usdc_put_integers(&layer->file, layer->field_names.items, count);
    pl_usdc_put_compressed(&layer->file, layer->field_values.items, count * sizeof(pl_usdc_value));
}

static void put_field_sets(pl_usdc_layer *layer, const tables *from) {
    pl_usdc_put_u64(&layer->file, from->field_sets.count);
    pl_usdc_put_integers(&layer->file, from->field_sets.items, from->field_sets.count);
}

static void put_for_each_spec(pl_usdc_layer *layer, const uint32_t *const arrays[3]) {
    pl_usdc_put_u64(&layer->file, layer->specs.count);
    for (size_t i = 0; i < 3; i++) {
        pl_usdc_put_integers(&layer->file, arrays[i], layer->specs.count);
    }
}

/* OpenUSD has two counts here, where the specification has one: of all paths, and of those coded.
 */
static void put_paths(pl_usdc_layer *layer, const tables *from) {
    pl_usdc_put_u64(&layer->file, layer->specs.count);
    put_for_each_spec(layer, (const uint32_t *[]){from->paths, from->names, from->jumps});
}

static void put_specs(pl_usdc_layer *layer, const tables *from) {
    put_for_each_spec(layer,
                      (const uint32_t *[]){from->paths, from->field_set_starts, from->types});
}

static const struct {
    char name[PL_CRATE_SECTION_NAME_SIZE];
    void (*put)(pl_usdc_layer *layer, const tables *from);
} sections[] = {{"TOKENS", put_tokens},        {"STRINGS", put_strings}, {"FIELDS", put_fields},
                {"FIELDSETS", put_field_sets}, {"PATHS", put_paths},     {"SPECS", put_specs}};

bool pl_usdc_end_layer(pl_usdc_layer *layer) {
    pl_usdc_file *file = &layer->file;
    tables laid_out;
    if (pl_failed(file->load) || !lay_out(layer, &laid_out)) {
        return false;
    }
    uint64_t starts[PL_COUNT_OF(sections) + 1] = {file->bytes.count};
    for (size_t i = 0; i < PL_COUNT_OF(sections); i++) {
        sections[i].put(layer, &laid_out);
        starts[i + 1] = file->bytes.count;
    }
    memcpy(file->bytes.items + CONTENTS_OFFSET_AT, &starts[PL_COUNT_OF(sections)], sizeof *starts);
    pl_usdc_put_u64(file, PL_COUNT_OF(sections));
    for (size_t i = 0; i < PL_COUNT_OF(sections); i++) {
        pl_usdc_put(file, sections[i].name, sizeof sections[i].name);
        pl_usdc_put_u64(file, starts[i]);
        pl_usdc_put_u64(file, starts[i + 1] - starts[i]);
    }
    return !pl_failed(file->load);
}

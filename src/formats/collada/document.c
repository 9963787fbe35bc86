/* Indexes the tree, converts its bulk numbers, and looks up names and values in it. */
#include "formats/collada/document.h"

#include "base/limits.h"
#include "text/number.h"
#include "text/uri.h"
#include "text/words.h"

#define FLOAT_LISTS "float_array int_array"
#define INTEGER_LISTS "p h vcount v"
#define LONGEST_ENCODED_URL 1024
#define SHORT_TEXT 128 /* bytes, whose reading is part of any step */
#define EFFORT_PER_WARNING 256

/* ---- The tree ------------------------------------------------------------------------------ */

/* Its length, or SHORT_TEXT if that is less. */
static size_t short_length(const char *string) {
    const char *end = memchr(string, 0, SHORT_TEXT);
    return end ? (size_t)(end - string) : SHORT_TEXT;
}

bool pl_dae_is_among(const pl_xml_element *element, const char *names) {
    return element &&
           pl_span_is_among((pl_span){element->name, short_length(element->name)}, names);
}

pl_xml_element *pl_dae_next_within(const pl_xml_element *root, const pl_xml_element *element) {
    if (element->first_child) {
        return element->first_child;
    }
    while (element != root && !element->next_sibling) {
        element = element->parent;
    }
    return element == root ? NULL : element->next_sibling;
}

uint64_t pl_dae_cost_of(const pl_xml_element *element) {
    uint64_t cost = 0;
    for (const pl_xml_element *at = element; at; at = pl_dae_next_within(element, at)) {
        cost += 8;
    }
    return cost;
}

pl_xml_element *pl_dae_extra(const pl_xml_element *owner, const char *name) {
    PL_XML_EACH(extra, owner, "extra") {
        for (pl_xml_element *at = extra; at; at = pl_dae_next_within(extra, at)) {
            if (pl_dae_is(at, name)) {
                return at;
            }
        }
    }
    return NULL;
}

pl_span pl_dae_text(const pl_xml_element *element) {
    return element ? element->text : pl_span_of("");
}

/* Counts the effort of searching long attributes. False if the load has failed. */
static bool count_attributes(const pl_xml_element *element) {
    const char *const *strings = element->attributes;
    size_t size = 0;
    for (size_t i = 0; strings[i] && size < SHORT_TEXT; i++) {
        size += short_length(strings[i]) + 1;
    }
    if (size < SHORT_TEXT) {
        return true;
    }
    while (element->parent) {
        element = element->parent;
    }
    pl_load *load = element->user;
    size = 0;
    for (size_t i = 0; strings[i] && !pl_failed(load); i++) {
        size += strlen(strings[i]) + 16;
    }
    return !pl_failed(load) && pl_count_effort(load, size / 2);
}

pl_span pl_dae_attribute(const pl_xml_element *element, const char *name) {
    const char *value =
        element && count_attributes(element) ? pl_xml_attribute(element, name) : NULL;
    return pl_trim(pl_span_of(value ? value : ""));
}

pl_span pl_dae_name(const pl_xml_element *element) {
    pl_span name = pl_dae_attribute(element, "name");
    return name.size > 0 ? name : pl_dae_attribute(element, "id");
}

bool pl_dae_is_made_by(const pl_dae *dae, const char *words, pl_span *rest) {
    pl_span wanted = pl_span_of(words);
    for (pl_span at = dae->tool; at.size > 0; at = (pl_span){at.start + 1, at.size - 1}) {
        if (pl_span_starts_with(at, wanted)) {
            *rest = (pl_span){at.start + wanted.size, at.size - wanted.size};
            return true;
        }
    }
    return false;
}

pl_place pl_dae_place(pl_dae *dae, const pl_xml_element *element) {
    return pl_xml_place(&dae->xml, pl_count_effort(dae->load, EFFORT_PER_WARNING) ? element : NULL);
}

/* ---- References ---------------------------------------------------------------------------- */

/* A name's scope is the kind of its element, or else the place of the element that it is within. */

static uint64_t scope_of_kind(const char *kind) {
    return pl_hash_span(0, pl_span_of(kind)) | UINT64_C(1) << 63;
}

/* The first to have a name keeps it. */
static bool give_name(pl_dae *dae, uint64_t scope, pl_span name, pl_xml_element *element) {
    uint32_t *number = pl_table_place(dae->load, &dae->names, scope, name);
    if (!number || *number != PL_NONE) {
        return number != NULL;
    }
    *number = (uint32_t)dae->named.count;
    return PL_APPEND(dae->load, &dae->named, element);
}

bool pl_dae_name_within(pl_dae *dae, const pl_xml_element *scope, pl_span name,
                        pl_xml_element *element) {
    return give_name(dae, scope->offset, name, element);
}

/* Here the last to have a name keeps it, as in other readers of Collada. */
static bool name_library_node(pl_dae *dae, pl_span id, pl_xml_element *node) {
    uint64_t scope = dae->xml.root->offset;
    if (!give_name(dae, scope, id, node)) {
        return false;
    }
    dae->named.items[pl_table_find(&dae->names, scope, id)] = node;
    return true;
}

static pl_xml_element *find_named(const pl_dae *dae, uint64_t scope, pl_span name) {
    uint32_t number = pl_table_find(&dae->names, scope, name);
    return number == PL_NONE ? NULL : dae->named.items[number];
}

static pl_xml_element *find_url(const pl_dae *dae, uint64_t scope, pl_span url) {
    if (url.size >= SHORT_TEXT && !pl_count_effort(dae->load, url.size)) {
        return NULL;
    }
    bool has_hash = url.size > 0 && url.start[0] == '#';
    pl_span id = {url.start + has_hash, url.size - has_hash};
    pl_xml_element *found = find_named(dae, scope, id);
    char decoded[LONGEST_ENCODED_URL];
    return found || id.size > sizeof decoded
               ? found
               : find_named(dae, scope, pl_span_between(decoded, pl_decode_percents(id, decoded)));
}

pl_xml_element *pl_dae_find(const pl_dae *dae, const char *kind, pl_span url) {
    pl_xml_element *found = find_url(dae, scope_of_kind(kind), url);
    return pl_dae_is(found, kind) ? found : NULL;
}

pl_xml_element *pl_dae_find_within(const pl_dae *dae, const pl_xml_element *scope, pl_span name) {
    return scope ? find_url(dae, scope->offset, name) : NULL;
}

pl_xml_element *pl_dae_follow(pl_dae *dae, const pl_xml_element *from, const char *attribute,
                              const char *kind) {
    pl_span url = pl_dae_attribute(from, attribute);
    pl_xml_element *found = from ? pl_dae_find(dae, kind, url) : NULL;
    if (from && !found) {
        bool is_external = url.size > 1 && url.start[0] != '#' && memchr(url.start, '#', url.size);
        PL_DAE_WARN(dae, "bad-reference", from, "the %s '%.*s' is %s, so it is left out", kind,
                    PL_SPAN_ARGS(url), is_external ? "in another file" : "not in the file");
    }
    return found;
}

/* `holder` is the latest element that has parameters or symbols. */
static bool name_element(pl_dae *dae, pl_xml_element *element, const pl_xml_element **holder) {
    static const char *const local_names[][2] = {
        {"newparam", "sid"}, {"setparam", "ref"}, {"instance_material", "symbol"}};
    if (pl_dae_is_among(element, "effect material instance_geometry instance_controller")) {
        *holder = element;
    }
    for (size_t i = 0; *holder && i < PL_COUNT_OF(local_names); i++) {
        if (pl_dae_is(element, local_names[i][0])) {
            pl_span name = pl_dae_attribute(element, local_names[i][1]);
            return give_name(dae, (*holder)->offset, name, element);
        }
    }
    pl_span id = pl_dae_attribute(element, "id");
    bool is_local = pl_dae_is(element, "source") || pl_dae_is(element, "sampler");
    bool is_in_library = pl_dae_is(element, "node") && pl_dae_is(element->parent, "library_nodes");
    return id.size == 0 || (give_name(dae, scope_of_kind(element->name), id, element) &&
                            (!is_local || give_name(dae, element->parent->offset, id, element)) &&
                            (!is_in_library || name_library_node(dae, id, element)));
}

/* ---- Numbers ------------------------------------------------------------------------------- */

uint32_t pl_dae_whole(const pl_xml_element *element, const char *name, uint32_t fallback) {
    int32_t value;
    return pl_parse_integer(pl_dae_attribute(element, name), &value) && value >= 0 ? (uint32_t)value
                                                                                   : fallback;
}

pl_list pl_dae_list(const pl_xml_element *element) {
    return element ? *(const pl_list *)element->user : (pl_list){.count = 0};
}

static double number_of(pl_span word) {
    double number;
    return pl_parse_double(word, &number) && fabs(number) <= FLT_MAX ? number
           : pl_span_is(word, "true")                                ? 1
           : pl_span_is(word, "false")                               ? 0
                                                                     : NAN;
}

pl_dae_values pl_dae_values_in_use(const pl_dae *dae, const pl_xml_element *element) {
    uint32_t number =
        element ? pl_table_find(&dae->values_by_element, element->offset, pl_span_of("")) : PL_NONE;
    return number == PL_NONE ? (pl_dae_values){NULL, 0} : dae->values.items[number];
}

pl_dae_values pl_dae_values_of(pl_dae *dae, const pl_xml_element *element) {
    pl_dae_values values = pl_dae_values_in_use(dae, element);
    if (!element || values.numbers) {
        return values;
    }
    for (pl_span left = element->text; pl_take_word(&left).size > 0;) {
        values.count++;
    }
    values.numbers = pl_scratch_record(dae->load, values.count + 1, sizeof(double));
    uint32_t *number =
        pl_table_place(dae->load, &dae->values_by_element, element->offset, pl_span_of(""));
    if (!values.numbers || !number || !PL_APPEND(dae->load, &dae->values, values)) {
        return (pl_dae_values){NULL, 0};
    }
    *number = (uint32_t)dae->values.count - 1;
    pl_span left = element->text;
    for (size_t i = 0; i < values.count; i++) {
        values.numbers[i] = number_of(pl_take_word(&left));
    }
    return values;
}

double pl_dae_number(pl_dae *dae, const pl_xml_element *element, double fallback) {
    pl_dae_values values = pl_dae_values_of(dae, element);
    return values.count > 0 && isfinite(values.numbers[0]) ? values.numbers[0] : fallback;
}

/* ---- Subjects ------------------------------------------------------------------------------ */

static uint64_t scope_of_subjects(const pl_xml_element *owner, plinth_property property) {
    return (uint64_t)owner->offset << 8 | property;
}

bool pl_dae_add_subject(pl_dae *dae, pl_dae_subject subject) {
    if (!dae->has_channels) {
        return true;
    }
    uint32_t *first =
        pl_table_place(dae->load, &dae->first_subjects,
                       scope_of_subjects(subject.owner, subject.property), pl_span_of(""));
    subject.next = first ? *first : PL_NONE;
    if (!first || !PL_APPEND(dae->load, &dae->subjects, subject)) {
        return false;
    }
    *first = (uint32_t)dae->subjects.count - 1;
    return true;
}

uint32_t pl_dae_first_subject(const pl_dae *dae, const pl_xml_element *owner,
                              plinth_property property) {
    return pl_table_find(&dae->first_subjects, scope_of_subjects(owner, property), pl_span_of(""));
}

/* ---- Opening ------------------------------------------------------------------------------- */

typedef PL_ARRAY(pl_list *) lists;

static bool add_list(pl_dae *dae, lists *all, pl_xml_element *element) {
    pl_list *list = pl_scratch_record(dae->load, 1, sizeof *list);
    if (list) {
        list->text = element->text;
        element->user = list;
    }
    return list && PL_APPEND(dae->load, all, list);
}

static void *convert_lists(pl_dae *dae, lists *all, bool are_floats) {
    void *numbers = pl_convert_lists(dae->load, all->items, all->count, are_floats);
    pl_release(dae->load, all->items);
    return numbers;
}

bool pl_dae_open(pl_dae *dae, pl_span text) {
    dae->xml = (pl_xml_document){.load = dae->load,
                                 .path = dae->load->path,
                                 .source = text,
                                 .node_name = "node",
                                 .bulk_names = FLOAT_LISTS " " INTEGER_LISTS};
    if (!pl_xml_parse(&dae->xml)) {
        return false;
    }
    pl_xml_element *root = dae->xml.root;
    if (!pl_dae_is(root, "COLLADA")) {
        return pl_fail(dae->load, PLINTH_ERROR_FORMAT, pl_xml_place(&dae->xml, root),
                       "this is XML, but not Collada: it starts with <%.160s>", root->name);
    }
    root->user = dae->load; /* for count_attributes */
    lists floats = {0}, integers = {0};
    const pl_xml_element *holder = NULL;
    for (pl_xml_element *at = root; at; at = pl_dae_next_within(root, at)) {
        pl_span name = pl_span_of(at->name);
        at->text = pl_trim(at->text);
        dae->has_channels |= pl_dae_is(at, "channel");
        if ((at->attributes[0] && !name_element(dae, at, &holder)) ||
            (pl_span_is_among(name, FLOAT_LISTS) && !add_list(dae, &floats, at)) ||
            (pl_span_is_among(name, INTEGER_LISTS) && !add_list(dae, &integers, at))) {
            return false;
        }
    }
    pl_begin_stage(dae->load, 0.1F, 0.3F);
    dae->floats = convert_lists(dae, &floats, true);
    pl_begin_stage(dae->load, 0.3F, 0.45F);
    dae->integers = dae->floats ? convert_lists(dae, &integers, false) : NULL;
    pl_begin_stage(dae->load, 0.45F, 0.45F);
    return dae->integers != NULL;
}

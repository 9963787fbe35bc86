/* Spells a layer's values in a short form that tests can state. */
#include "support/usd_layers.h"

#include "base/limits.h"

#include <math.h>

#define MOST_SPELLED 20

static bool read_bytes(void *user, void *handle, uint64_t offset, void *buffer, size_t size) {
    (void)user;
    test_layer *opened = handle;
    opened->read_count++;
    memcpy(buffer, opened->bytes.start + offset, size);
    return true;
}

bool open_test_layer(test_layer *opened, pl_span bytes, plinth_options options, bool as_file) {
    options.read = read_bytes;
    *opened = (test_layer){.bytes = bytes};
    pl_load_begin(&opened->load, &options, "model");
    pl_count_input(&opened->load, bytes.size);
    pl_file file = pl_file_in_memory("a.usd", as_file ? NULL : bytes.start, bytes.size);
    file.handle = as_file ? opened : NULL;
    return pl_usd_begin_names(&opened->names, &opened->load) &&
           pl_usd_open_layer(&opened->names, &file, &opened->layer);
}

void describe_items(test_text *text, pl_usd_items list) {
    for (const pl_usd_item *item = list.items; list.count > 0; list.count--, item++) {
        text_add(text, " ");
        if (item->word) {
            text_add(text, "'%.*s'", PL_SPAN_ARGS(item->word->text));
        }
        if (item->path) {
            text_add(text, "<%s>", pl_usd_spell(item->path).text);
        }
        if (item->selected) {
            text_add(text, "=%.*s", PL_SPAN_ARGS(item->selected->text));
        }
        if (item->offset != 0 || item->scale != 1) {
            text_add(text, "+%g*%g", item->offset, item->scale);
        }
    }
}

/* Whole types are spelled as such, so that 64 bits show in full. */
static void describe_numbers(test_text *text, pl_usd_value value) {
    pl_load *load = value.layer->names->load;
    pl_usd_array arrays[4];
    for (size_t i = 0; i < PL_COUNT_OF(arrays); i++) {
        arrays[i] = (pl_usd_array){.value = value, .element = (pl_usd_element)i};
    }
    pl_usd_read_arrays(load, arrays, PL_COUNT_OF(arrays));
    const pl_usd_array *reals = &arrays[PL_USD_DOUBLES], *wholes = &arrays[PL_USD_INT64S];
    size_t count = (size_t)reals->count * reals->width;
    double single[16];
    if (reals->width > 0 && pl_usd_read_numbers(value, single) == 0) {
        text_add(text, " %ux%u:", reals->count, reals->width);
    }
    for (size_t i = 0; i < PL_MIN(count, MOST_SPELLED); i++) {
        if (wholes->block) {
            text_add(text, " %lld", (long long)wholes->int64s[i]);
        } else if (isfinite(reals->doubles[i])) {
            text_add(text, " %.17g", reals->doubles[i]);
        } else {
            text_add(text, isnan(reals->doubles[i]) ? " nan"
                           : reals->doubles[i] > 0  ? " inf"
                                                    : " -inf");
        }
    }
    if (count > MOST_SPELLED) {
        pl_span bytes = {reals->block, count * sizeof(double)};
        text_add(text, " #%llx", (unsigned long long)pl_hash_span(0, bytes));
    }
    for (size_t i = 0; i < PL_COUNT_OF(arrays); i++) {
        pl_release(load, arrays[i].block);
    }
}

static void describe_sample(test_text *text, pl_usd_value value) {
    static const char *const edits[] = {"explicit", "delete", "add",
                                        "prepend",  "append", "reorder"};
    text_add(text, "%s", pl_usd_is_block(value) ? " None" : "");
    describe_numbers(text, value);
    describe_items(text, pl_usd_read_items(value));
    pl_usd_list_op op = pl_usd_read_list_op(value);
    for (size_t i = 0; i < PL_USD_EDIT_COUNT; i++) {
        if (op.edits[i].count > 0 || (i == PL_USD_EXPLICIT && op.is_explicit)) {
            text_add(text, " %s", edits[i]);
            describe_items(text, op.edits[i]);
        }
    }
}

void describe_value(test_text *text, pl_usd_value value) {
    if (!value.layer) {
        text_add(text, " missing");
        return;
    }
    describe_sample(text, value);
    pl_usd_samples samples = pl_usd_read_samples(value);
    for (size_t i = 0; i < samples.count; i++) {
        text_add(text, " @%g", samples.times[i]);
        describe_sample(text, samples.values[i]);
    }
}

void describe_layer(test_text *text, const pl_usd_layer *layer) {
    text_add(text, "sublayers");
    describe_items(text, pl_usd_read_sublayers(layer));
    for (size_t i = 0; i < layer->specs.count && !pl_failed(layer->names->load); i++) {
        const pl_usd_spec *spec = layer->specs.items[i];
        text_add(text, "\n%s %d", pl_usd_spell(spec->path).text, (int)spec->specifier);
        const pl_usd_spec *lists[] = {spec->first_child, spec->first_property};
        for (size_t list = 0; list < PL_COUNT_OF(lists); list++) {
            for (const pl_usd_spec *below = lists[list]; below; below = below->next) {
                text_add(text, " %.*s", PL_SPAN_ARGS(below->path->name->text));
            }
        }
        for (size_t field = 0; field < spec->field_count; field++) {
            text_add(text, "\n  %.*s", PL_SPAN_ARGS(spec->fields[field].name->text));
            describe_value(text, spec->fields[field].value);
        }
    }
}

/* Hands each value to its layer's form, and does what is the same for both. */
#include "base/limits.h"
#include "formats/usd/syntax/forms.h"

#include <stdlib.h>

#define STEPS_PER_READ 4
#define NUMBERS_PER_STEP 4

/* Whether there is a value, and the limits allow one more read. */
static bool may_read(pl_usd_value value) {
    return value.layer && !pl_failed(value.layer->names->load) &&
           pl_count_effort(value.layer->names->load, STEPS_PER_READ);
}

bool pl_usd_is_block(pl_usd_value value) {
    return pl_usd_type_of(value) == PL_CRATE_VALUE_BLOCK;
}

/* ---- Numbers ------------------------------------------------------------------------------- */

static bool read_single(pl_usd_value value, pl_usd_element element, void *out) {
    return value.layer->crate ? pl_usdc_read_numbers(value, element, out)
                              : pl_usda_read_numbers(value, element, out);
}

size_t pl_usd_read_numbers(pl_usd_value value, double out[16]) {
    size_t width = pl_usd_shape_of(pl_usd_type_of(value)).width;
    double numbers[16];
    if (width == 0 || pl_usd_is_array(value) || !may_read(value) ||
        !read_single(value, PL_USD_DOUBLES, numbers)) {
        return 0;
    }
    memcpy(out, numbers, width * sizeof *out);
    return width;
}

pl_usd_shape pl_usd_shape_to_read(const pl_usd_array *array, bool is_crate) {
    bool is_wanted = array->width > 0 && pl_usd_is_array(array->value) &&
                     (array->value.layer->crate != NULL) == is_crate;
    return pl_usd_shape_of(is_wanted ? pl_usd_type_of(array->value) : PL_USD_NO_TYPE);
}

bool pl_usd_allocate_array(pl_usd_array *array, uint64_t count) {
    const pl_usd_layer *layer = array->value.layer;
    pl_load *load = layer->names->load;
    if (count >= PL_NONE) {
        return pl_fail(load, PLINTH_ERROR_LIMIT, (pl_place){.file = layer->file.path},
                       "an array has %llu items, which is more than 32 bits can count",
                       (unsigned long long)count);
    }
    if (count > 0 && pl_count_effort(load, count * array->width / NUMBERS_PER_STEP)) {
        array->block =
            pl_allocate(load, (size_t)count, array->width * pl_usd_element_size(array->element));
        array->count = (uint32_t)count;
    }
    return !pl_failed(load);
}

bool pl_usd_read_arrays(pl_load *load, pl_usd_array *arrays, size_t count) {
    for (pl_usd_array *array = arrays; array < arrays + count; array++) {
        pl_usd_shape shape = pl_usd_shape_of(pl_usd_type_of(array->value));
        bool fits =
            pl_usd_is_whole(shape.scalar) || !pl_usd_is_whole(pl_usd_scalar_of(array->element));
        array->block = NULL;
        array->count = 0;
        array->width = fits && may_read(array->value) ? shape.width : 0;
        if (array->width > 0 && !pl_usd_is_array(array->value) && pl_usd_allocate_array(array, 1)) {
            read_single(array->value, array->element, array->block);
        }
    }
    if (!pl_failed(load) && pl_usda_read_arrays(load, arrays, count) &&
        pl_usdc_read_arrays(load, arrays, count)) {
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        arrays[i] = (pl_usd_array){.value = arrays[i].value, .element = arrays[i].element};
    }
    return false;
}

/* ---- Words and lists ----------------------------------------------------------------------- */

const pl_usd_token *pl_usd_read_word(pl_usd_value value) {
    if (pl_usd_is_array(value) || !may_read(value)) {
        return NULL;
    }
    return value.layer->crate ? pl_usdc_read_word(value) : pl_usda_read_word(value);
}

/* The caller goes through them, whether or not reading them took any time. */
static pl_usd_items counted(pl_usd_value value, pl_usd_items items) {
    pl_load *load = value.layer->names->load;
    return pl_count_effort(load, items.count) && !pl_failed(load) ? items : (pl_usd_items){0};
}

pl_usd_items pl_usd_read_items(pl_usd_value value) {
    const pl_usd_token *word = pl_usd_read_word(value);
    if (!may_read(value)) {
        return (pl_usd_items){0};
    }
    if (!word) {
        return counted(value,
                       value.layer->crate ? pl_usdc_read_items(value) : pl_usda_read_items(value));
    }
    pl_usd_item *item = pl_scratch_record(value.layer->names->load, 1, sizeof *item);
    if (item) {
        *item = (pl_usd_item){.word = word, .scale = 1};
    }
    return (pl_usd_items){item, item != NULL};
}

pl_usd_items pl_usd_read_sublayers(const pl_usd_layer *layer) {
    pl_usd_value paths = pl_usd_field_of(layer->root, "subLayers");
    if (!layer->crate || !may_read(paths)) {
        return pl_usd_read_items(paths);
    }
    pl_usd_value offsets = pl_usd_field_of(layer->root, "subLayerOffsets");
    return counted(paths, pl_usdc_read_sublayers(paths, offsets));
}

pl_usd_list_op pl_usd_read_list_op(pl_usd_value value) {
    if (!may_read(value)) {
        return (pl_usd_list_op){0};
    }
    pl_usd_list_op op =
        value.layer->crate ? pl_usdc_read_list_op(value) : pl_usda_read_list_op(value);
    for (size_t i = 0; i < PL_USD_EDIT_COUNT; i++) {
        counted(value, op.edits[i]);
    }
    return pl_failed(value.layer->names->load) ? (pl_usd_list_op){0} : op;
}

/* ---- Time samples -------------------------------------------------------------------------- */

typedef struct sample_key {
    double time;
    size_t place;
} sample_key;

static int compare_keys(const void *first, const void *second) {
    const sample_key *a = first, *b = second;
    return a->time != b->time ? PL_COMPARE(a->time, b->time) : PL_COMPARE(a->place, b->place);
}

/* Of samples at one time, the last counts. */
static pl_usd_samples sort_samples(pl_load *load, pl_usd_samples stated) {
    sample_key *keys = pl_allocate(load, stated.count, sizeof *keys);
    double *times = pl_scratch_record(load, stated.count, sizeof *times);
    pl_usd_value *values = pl_scratch_record(load, stated.count, sizeof *values);
    if (!keys || !times || !values || !pl_count_effort(load, 16 * (uint64_t)stated.count)) {
        return (pl_usd_samples){0};
    }
    for (size_t i = 0; i < stated.count; i++) {
        keys[i] = (sample_key){stated.times[i], i};
    }
    qsort(keys, stated.count, sizeof *keys, compare_keys);
    size_t count = 0;
    for (size_t i = 0; i < stated.count; i++) {
        if (i + 1 == stated.count || keys[i].time < keys[i + 1].time) {
            times[count] = keys[i].time;
            values[count++] = stated.values[keys[i].place];
        }
    }
    pl_release(load, keys);
    return (pl_usd_samples){times, values, count};
}

pl_usd_samples pl_usd_read_samples(pl_usd_value value) {
    if (pl_usd_type_of(value) != PL_CRATE_TIME_SAMPLES || !may_read(value)) {
        return (pl_usd_samples){0};
    }
    pl_load *load = value.layer->names->load;
    pl_usd_samples samples =
        value.layer->crate ? pl_usdc_read_samples(value) : pl_usda_read_samples(value);
    if (pl_failed(load) || !pl_count_effort(load, samples.count)) {
        return (pl_usd_samples){0};
    }
    for (size_t i = 1; i < samples.count; i++) {
        if (samples.times[i] <= samples.times[i - 1]) {
            return sort_samples(load, samples);
        }
    }
    return samples;
}

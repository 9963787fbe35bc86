/* Keeps the values of custom attributes by position, and copies them to vertices. */
#include "mesh/custom.h"

#include "base/limits.h"
#include "mesh/distinct.h"
#include "mesh/origins.h"

static bool wants_all(const plinth_options *options) {
    return options->custom_attributes || options->keep_all;
}

const plinth_custom_attribute *pl_name_custom(pl_load *load, pl_span name, size_t width) {
    plinth_custom_attribute *custom = pl_record(load, 1, sizeof *custom);
    if (custom) {
        *custom = (plinth_custom_attribute){pl_scene_string(load, name), width, NULL};
    }
    return custom && custom->name ? custom : NULL;
}

bool pl_wants_custom(const plinth_options *options, const plinth_custom_attribute *custom) {
    bool is_wanted = wants_all(options);
    for (uint32_t i = 0; !is_wanted && i < options->layout_count; i++) {
        is_wanted = options->layout[i].semantic == PLINTH_CUSTOM &&
                    strcmp(options->custom_names[options->layout[i].set], custom->name) == 0;
    }
    return is_wanted;
}

float *pl_add_custom_values(pl_load *load, pl_source *source, size_t index, uint32_t count) {
    if (!source->custom_values) {
        source->custom_values = pl_scratch_record(load, source->customs.count, sizeof(void *));
    }
    if (!source->custom_values) {
        return NULL;
    }
    size_t size = source->customs.items[index]->width * sizeof(float);
    return source->custom_values[index] = pl_allocate(load, count, size);
}

/* A new block with a row of all the loaded values for each position. */
static float *make_rows(pl_load *load, const pl_source *source, pl_tuples *rows) {
    for (size_t i = 0; i < source->customs.count; i++) {
        rows->width += source->custom_values[i] ? (uint32_t)source->customs.items[i]->width : 0;
    }
    float *values = pl_allocate(load, rows->count, rows->width * sizeof(float));
    float *next = values;
    for (size_t position = 0; values && position < rows->count; position++) {
        for (size_t i = 0; i < source->customs.count; i++) {
            size_t width = source->custom_values[i] ? source->customs.items[i]->width : 0;
            for (size_t c = 0; c < width; c++) {
                *next++ = source->custom_values[i][position * width + c];
            }
        }
    }
    rows->values = values;
    return values;
}

uint32_t *pl_find_equal_custom_values(pl_load *load, const pl_source *source) {
    pl_tuples rows = {.count = source->channels[PL_POSITIONS].count};
    float *values = pl_count_effort(load, (uint64_t)rows.count * source->customs.count / 4)
                        ? make_rows(load, source, &rows)
                        : NULL;
    pl_distinct distinct;
    if (!values || !pl_find_distinct(load, rows, false, &distinct)) {
        return NULL;
    }
    pl_release(load, values);
    pl_release(load, distinct.values);
    uint32_t *firsts = distinct.numbers ? pl_allocate(load, distinct.count, sizeof *firsts) : NULL;
    for (uint32_t i = 0, seen = 0; firsts && i < rows.count; i++) {
        if (distinct.numbers[i] == seen) {
            firsts[seen++] = i;
        }
        distinct.numbers[i] = firsts[distinct.numbers[i]];
    }
    pl_release(load, firsts);
    return firsts ? distinct.numbers : NULL;
}

/* With no values unless the source has loaded them. */
static plinth_custom_attribute find_in(const pl_source *source, const char *name, size_t hint) {
    size_t count = source && source->custom_values ? source->customs.count : 0;
    for (size_t step = 0; step < count; step++) {
        size_t i = (hint + step) % count;
        if (strcmp(source->customs.items[i]->name, name) == 0) {
            return (plinth_custom_attribute){name, source->customs.items[i]->width,
                                             source->custom_values[i]};
        }
    }
    return (plinth_custom_attribute){0};
}

void pl_copy_custom_values(const pl_geometry *geometry, const char *name, size_t hint,
                           pl_range vertices, size_t width, float *out) {
    const float *origins = pl_values_of(geometry, PL_ORIGINS);
    const pl_source *latest = NULL;
    plinth_custom_attribute found = {0};
    for (size_t i = 0; origins && i < vertices.count; i++, out += width) {
        uint64_t origin = pl_origin_at(origins + (vertices.first + i) * geometry->width);
        const pl_source *source =
            geometry->source ? geometry->source : pl_source_of(geometry->origins, origin);
        if (source != latest) {
            found = find_in(source, name, hint);
            latest = source;
        }
        for (size_t c = 0; source && found.values && c < PL_MIN(width, found.width); c++) {
            out[c] = found.values[(origin - source->first_origin) * found.width + c];
        }
    }
}

bool pl_gather_customs(pl_load *load, const pl_geometry *geometry) {
    size_t count = geometry->customs.count;
    geometry->part->custom_attributes = geometry->customs.items;
    geometry->part->custom_attribute_count = count;
    if (count == 0 || !wants_all(&load->options)) {
        return true;
    }
    plinth_custom_attribute *customs = pl_record(load, count, sizeof *customs);
    const plinth_custom_attribute **list = pl_record(load, count, sizeof(void *));
    for (size_t i = 0; customs && list && i < count; i++) {
        customs[i] = *geometry->customs.items[i];
        float *values = pl_record(load, geometry->vertex_count, customs[i].width * sizeof(float));
        if (!values || !pl_progress(load, 0, 1)) {
            return false;
        }
        pl_copy_custom_values(geometry, customs[i].name, i, (pl_range){0, geometry->vertex_count},
                              customs[i].width, values);
        customs[i].values = values;
        list[i] = &customs[i];
    }
    geometry->part->custom_attributes = list;
    return customs && list;
}

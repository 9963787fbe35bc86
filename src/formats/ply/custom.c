/* The properties that have no role. A vertex's become custom attributes, and the rest a warning. */
#include "mesh/custom.h"

#include "base/table.h"
#include "formats/ply/model.h"

#include <math.h>

/* A splat's first harmonics give its colour, but that is clamped, so they are kept as well. */
static bool is_extra(const pl_ply_element *element, pl_ply_role role) {
    bool is_spare_color =
        role >= PL_PLY_HARMONIC_RED && role <= PL_PLY_PACKED_RGBA && role != element->packed;
    return role == PL_PLY_UNUSED || is_spare_color ||
           (element->has_harmonics && role >= PL_PLY_RED && role <= PL_PLY_BLUE);
}

/* MeshLab and its library write `flags`, their own bookkeeping, into ordinary files. */
static bool warn_of_property(pl_load *load, const pl_ply_element *element, size_t i,
                             const char *cause) {
    const char *name = element->property_names.items[i];
    return strcmp(name, "flags") == 0 ||
           pl_warn(load, "skipped-attribute", pl_model_line(load, element->header_line),
                   "the property '%.60s' of element '%.40s' is skipped: %s", name, element->name,
                   cause);
}

static bool warn_of_other_elements(const pl_ply_model *model) {
    for (size_t at = 0; at < model->header.elements.count; at++) {
        const pl_ply_element *element = &model->header.elements.items[at];
        bool is_read = element->count > 0 && element->kind > PL_PLY_VERTICES;
        for (size_t i = 0; is_read && i < element->properties.count; i++) {
            if (element->properties.items[i].role == PL_PLY_UNUSED &&
                !warn_of_property(model->load, element, i, "only vertices keep their own")) {
                return false;
            }
        }
    }
    return true;
}

/* `places` gets the property of each. */
static bool list_customs(pl_ply_model *model, size_t *places) {
    pl_load *load = model->load;
    const pl_ply_element *element = model->header.vertices;
    PL_ARRAY(const plinth_custom_attribute *) list = {0};
    pl_table seen = {0};
    for (size_t i = 0; i < element->properties.count && !pl_failed(load); i++) {
        pl_span name = pl_span_of(element->property_names.items[i]);
        uint32_t *first = is_extra(element, element->properties.items[i].role)
                              ? pl_table_place(load, &seen, 0, name)
                              : NULL;
        if (first && element->properties.items[i].length_type) {
            warn_of_property(load, element, i, "it is a list");
        } else if (first && (*first != PL_NONE || name.size == 0)) {
            warn_of_property(load, element, i, "it has no name of its own");
        } else if (first) {
            *first = 0;
            places[list.count] = i;
            (void)PL_APPEND(load, &list, pl_name_custom(load, name, 1));
        }
    }
    if (list.count > 0) {
        model->source->customs = (pl_customs){PL_PUBLISH(load, &list), list.count};
    }
    return !pl_failed(load);
}

bool pl_ply_plan_customs(pl_ply_model *model) {
    pl_load *load = model->load;
    pl_source *source = model->source;
    const pl_ply_element *element = model->header.vertices;
    size_t *places = pl_scratch_record(load, element->properties.count, sizeof *places);
    float **values = pl_scratch_record(load, element->properties.count, sizeof(void *));
    if (!places || !values || !list_customs(model, places)) {
        return false;
    }
    for (size_t i = 0; i < source->customs.count && !pl_failed(load); i++) {
        if (pl_wants_custom(&load->options, source->customs.items[i])) {
            values[places[i]] = pl_add_custom_values(load, source, i, element->count);
            model->custom_values = values;
        }
    }
    return !pl_failed(load) && warn_of_other_elements(model);
}

bool pl_ply_finish_customs(pl_ply_model *model) {
    pl_load *load = model->load;
    const pl_ply_element *element = model->header.vertices;
    for (size_t at = 0; model->custom_values && at < element->properties.count; at++) {
        float *values = model->custom_values[at];
        uint32_t bad = 0, large = 0;
        for (size_t i = 0; values && i < element->count; i++) {
            bad += isfinite(values[i]) ? 0U : 1U;
            values[i] = isfinite(values[i]) ? values[i] : 0;
            large += fabsf(values[i]) >= PL_LAST_EXACT_INTEGER;
        }
        const char *name = element->property_names.items[at];
        if (bad > 0) {
            pl_warn_times(load, "bad-number", pl_whole_model(load), bad,
                          "a value of '%.60s' is not a finite number, so it is 0", name);
        }
        if (large > 0 && element->properties.items[at].type != PL_PLY_FLOAT32) {
            pl_warn_times(load, "rounded-attribute", pl_whole_model(load), large,
                          "a value of '%.60s' is 2^24 or more, so as a float it may be rounded",
                          name);
        }
    }
    return !pl_failed(load);
}

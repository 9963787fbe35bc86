/* Nodes, keys and values at rest. */
#include "formats/usd/schemas/conversion.h"

#include "base/limits.h"
#include "base/math/transform.h"

pl_usd_notes *pl_usd_notes_of(pl_load *load, pl_usd_prim *prim) {
    return prim->notes ? prim->notes
                       : (prim->notes = pl_scratch_record(load, 1, sizeof *prim->notes));
}

/* plinth's writer keeps there the names that a prim can't have. To other programs a display name is
 * only a label, and paths are what their users know. */
pl_span pl_usd_name_of(const pl_usd *usd, const pl_usd_prim *prim) {
    const pl_usd_token *shown =
        usd->uses_display_names ? pl_usd_read_word(pl_usd_metadata(prim->opinions, "displayName"))
                                : NULL;
    return (shown ? shown : prim->path->name)->text;
}

plinth_node *pl_usd_add_node(pl_usd *usd, pl_span name, plinth_node *parent) {
    return PL_APPEND(usd->load, &usd->nodes, (pl_usd_node){.to_parent = pl_affine_identity()})
               ? pl_add_node(usd->builder, name, parent)
               : NULL;
}

void pl_usd_place_node(pl_usd *usd, plinth_node *node, const pl_affine *to_parent) {
    float matrix[16];
    usd->nodes.items[node->index].to_parent = *to_parent;
    pl_affine_store(to_parent, matrix);
    pl_set_node_matrix(node, matrix);
    if (usd->nodes.items[node->index].is_animated) {
        pl_set_node_transform(node, &node->transform);
    }
}

void pl_usd_pose_node(pl_usd *usd, plinth_node *node, const plinth_transform *transform) {
    pl_set_node_transform(node, transform);
    usd->nodes.items[node->index].to_parent = pl_affine_from_floats(node->node_to_parent);
}

pl_affine pl_usd_affine_of(const double matrix[16]) {
    const double *m = matrix;
    return (pl_affine){
        {m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}, {m[12], m[13], m[14]}};
}

/* ---- Results that prims share -------------------------------------------------------------- */

void pl_usd_begin_key(pl_usd *usd, pl_usd_result kind) {
    usd->key.count = 0;
    pl_usd_key_number(usd, kind);
}

void pl_usd_key_number(pl_usd *usd, uint64_t number) {
    (void)PL_APPEND(usd->load, &usd->key, number);
}

void pl_usd_key_bytes(pl_usd *usd, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, PL_MIN(size - at, sizeof word));
        pl_usd_key_number(usd, word);
    }
}

void pl_usd_key_attribute(pl_usd *usd, const pl_usd_attribute *attribute) {
    pl_usd_key_address(usd, attribute->samples.values);
    if (attribute->samples.count > 0) {
        pl_usd_key_bytes(usd, &attribute->timing, sizeof attribute->timing);
    } else {
        pl_usd_key_address(usd, attribute->value.layer);
        pl_usd_key_number(usd, attribute->value.bits);
        pl_usd_key_address(usd, attribute->value.details);
    }
}

void pl_usd_key_prim(pl_usd *usd, const pl_usd_prim *prim) {
    pl_usd_key_number(usd, prim->opinions.count);
    for (size_t i = 0; i < prim->opinions.count; i++) {
        pl_usd_key_address(usd, prim->opinions.items[i].spec);
        pl_usd_key_bytes(usd, &prim->opinions.items[i].timing, sizeof(pl_usd_timing));
    }
}

uint32_t pl_usd_find_result(pl_usd *usd) {
    pl_span key = {(const char *)usd->key.items, usd->key.count * sizeof *usd->key.items};
    uint32_t *index =
        pl_failed(usd->load) ? NULL : pl_table_place(usd->load, &usd->results_by_key, 0, key);
    if (index && *index == PL_NONE && PL_APPEND(usd->load, &usd->results, NULL)) {
        *index = (uint32_t)usd->results.count - 1;
    }
    return index ? *index : PL_NONE;
}

/* ---- Values at rest ------------------------------------------------------------------------ */

void pl_usd_warn_if_varies(pl_usd *usd, const pl_usd_attribute *attribute) {
    const pl_usd_samples *samples = &attribute->samples;
    size_t i = 1;
    while (i < samples->count && pl_usd_is_same(samples->values[i], samples->values[0])) {
        i++;
    }
    if (pl_count_effort(usd->load, i) && i < samples->count) {
        pl_warn(usd->load, "unsupported-animation", pl_usd_place(attribute->spec),
                "'%.*s' has time samples, but keeps the value that it has at rest",
                PL_USD_TOKEN_ARGS(attribute->spec->path->name));
    }
}

pl_usd_attribute pl_usd_get_still(pl_usd *usd, const pl_usd_prim *prim, const char *name) {
    pl_usd_attribute attribute = pl_usd_get(&usd->stage, prim, name);
    pl_usd_warn_if_varies(usd, &attribute);
    return attribute;
}

double pl_usd_number_at(const pl_usd_attribute *attribute, double time, double fallback) {
    double numbers[16];
    return pl_usd_numbers_at(attribute, time, numbers) > 0 ? numbers[0] : fallback;
}

double pl_usd_number(pl_usd *usd, const pl_usd_prim *prim, const char *name, double fallback) {
    pl_usd_attribute attribute = pl_usd_get_still(usd, prim, name);
    return pl_usd_number_at(&attribute, usd->rest, fallback);
}

const pl_usd_token *pl_usd_word(pl_usd *usd, const pl_usd_prim *prim, const char *name) {
    pl_usd_attribute attribute = pl_usd_get_still(usd, prim, name);
    return pl_usd_read_word(pl_usd_at_rest(usd, &attribute));
}

pl_usd_items pl_usd_words(pl_usd *usd, const pl_usd_prim *prim, const char *name) {
    pl_usd_attribute attribute = pl_usd_get_still(usd, prim, name);
    return pl_usd_read_items(pl_usd_at_rest(usd, &attribute));
}

pl_usd_prim *pl_usd_target(pl_usd *usd, const pl_usd_prim *prim, const char *name) {
    pl_usd_paths targets = pl_usd_targets(&usd->stage, prim, pl_usd_name(&usd->stage, name, ""));
    return targets.count > 0 ? pl_usd_prim_at(&usd->stage, targets.items[0]) : NULL;
}

/* Samples of different lengths don't blend, so the earlier holds. */
static bool blend_toward(pl_load *load, pl_usd_array *array, pl_usd_blend blend) {
    pl_usd_array next = {.value = blend.to, .element = PL_USD_FLOATS};
    if (!pl_usd_read_arrays(load, &next, 1)) {
        return false;
    }
    bool is_alike = next.count == array->count && next.width == array->width;
    for (size_t i = 0; is_alike && i < (size_t)next.count * next.width; i++) {
        array->floats[i] += (next.floats[i] - array->floats[i]) * (float)blend.share;
    }
    pl_release(load, next.block);
    return true;
}

bool pl_usd_read_at_rest(pl_usd *usd, const pl_usd_attribute *const *attributes,
                         pl_usd_array *arrays, size_t count) {
    for (size_t i = 0; i < count; i++) {
        arrays[i].value = pl_usd_at_rest(usd, attributes[i]);
    }
    bool ok = pl_usd_read_arrays(usd->load, arrays, count);
    for (size_t i = 0; ok && i < count; i++) {
        pl_usd_blend blend = pl_usd_blend_at(attributes[i], usd->rest);
        if (blend.share > 0 && arrays[i].element == PL_USD_FLOATS) {
            ok = blend_toward(usd->load, &arrays[i], blend);
        }
    }
    return ok;
}

void pl_usd_require_width(pl_load *load, pl_usd_array *array, uint32_t width) {
    if (array->width != width || array->count == 0) {
        pl_release(load, array->block);
        *array = (pl_usd_array){.width = width};
    }
}

pl_usd_array pl_usd_array_of(pl_usd *usd, const pl_usd_attribute *attribute, pl_usd_element element,
                             uint32_t width) {
    pl_usd_array array = {.element = element};
    if (!attribute->spec || !pl_usd_read_at_rest(usd, &attribute, &array, 1)) {
        return (pl_usd_array){.width = width};
    }
    pl_usd_require_width(usd->load, &array, width);
    return array;
}

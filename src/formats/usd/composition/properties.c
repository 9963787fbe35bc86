/* Value resolution, after section 12 of the core specification. */
#include "formats/usd/composition/properties.h"

#include "base/limits.h"
#include "base/math/numbers.h"
#include "base/math/transform.h"
#include "base/sort.h"
#include "formats/usd/composition/graph.h"
#include "formats/usd/composition/paths.h"
#include "formats/usd/syntax/types.h"
#include "scene/pose/keys.h"

#include <string.h>

#define LONGEST_NAME 512
#define EFFORT_PER_LOOKUP 2
#define MOST_FORWARDS 256

const pl_usd_token *pl_usd_name(const pl_usd_stage *stage, const char *prefix, const char *rest) {
    char name[LONGEST_NAME];
    pl_span start = pl_span_of(prefix);
    pl_span end = pl_span_of(rest);
    if (start.size + end.size > sizeof name) {
        return NULL;
    }
    memcpy(name, start.start, start.size);
    memcpy(name + start.size, end.start, end.size);
    return pl_usd_find_token(&stage->names, (pl_span){name, start.size + end.size});
}

static const pl_usd_spec *property_of(const pl_usd_spec *prim, const pl_usd_token *name) {
    pl_usd_names *names = prim->layer->names;
    pl_usd_path element = {.name = name, .kind = PL_USD_PROPERTY_PATH};
    const pl_usd_path *path =
        prim->first_property && pl_count_effort(names->load, EFFORT_PER_LOOKUP)
            ? pl_usd_find_path(names, prim->path, &element)
            : NULL;
    return path ? pl_usd_spec_at(prim->layer, path) : NULL;
}

pl_usd_value pl_usd_property_field(pl_usd_stage *stage, const pl_usd_prim *prim,
                                   const pl_usd_token *name, const char *field) {
    pl_usd_value value = {0};
    for (size_t i = 0; name && !value.layer && i < prim->opinions.count && !pl_failed(stage->load);
         i++) {
        value = pl_usd_field_of(property_of(prim->opinions.items[i].spec, name), field);
    }
    return value;
}

/* ---- Attributes ---------------------------------------------------------------------------- */

/* They are read once, however many prims a spec counts for. */
static pl_usd_samples samples_of(pl_usd_stage *stage, const pl_usd_spec *spec) {
    pl_usd_value stated = pl_usd_field_of(spec, "timeSamples");
    uint32_t *index = stated.layer ? pl_table_place(stage->load, &stage->samples_by_spec,
                                                    (uintptr_t)spec, pl_span_of(""))
                                   : NULL;
    if (index && *index == PL_NONE &&
        PL_APPEND(stage->load, &stage->samples, pl_usd_read_samples(stated))) {
        *index = (uint32_t)stage->samples.count - 1;
    }
    return index && *index != PL_NONE ? stage->samples.items[*index] : (pl_usd_samples){0};
}

static void warn_if_untyped(pl_load *load, const pl_usd_spec *spec, pl_usd_value value) {
    if (pl_usd_type_of(value) == PL_USD_NO_TYPE && !pl_usd_is_block(value)) {
        pl_warn(load, "unsupported-content", pl_usd_place(spec),
                "'%.*s' has a type of value that is not read, so it is left out",
                PL_SPAN_ARGS(spec->path->name->text));
    }
}

pl_usd_attribute pl_usd_attribute_named(pl_usd_stage *stage, const pl_usd_prim *prim,
                                        const pl_usd_token *name) {
    for (size_t i = 0; name && i < prim->opinions.count; i++) {
        const pl_usd_spec *spec = property_of(prim->opinions.items[i].spec, name);
        if (!spec) {
            continue;
        }
        pl_usd_attribute found = {spec, pl_usd_field_of(spec, "default"), samples_of(stage, spec),
                                  prim->opinions.items[i].timing};
        if (found.samples.count > 0) {
            warn_if_untyped(stage->load, spec, found.samples.values[0]);
            return found;
        }
        if (pl_usd_field_of(spec, "spline").layer) {
            pl_warn(stage->load, "unsupported-animation", pl_usd_place(spec),
                    "the spline of '%.*s' is left out; export time samples instead",
                    PL_SPAN_ARGS(name->text));
        }
        if (found.value.layer) {
            warn_if_untyped(stage->load, spec, found.value);
            return pl_usd_is_block(found.value) ? (pl_usd_attribute){0} : found;
        }
    }
    return (pl_usd_attribute){0};
}

pl_usd_blend pl_usd_blend_at(const pl_usd_attribute *attribute, double time) {
    const pl_usd_samples *samples = &attribute->samples;
    if (samples->count == 0) {
        return (pl_usd_blend){.from = attribute->value};
    }
    size_t before = 0;
    size_t after = samples->count;
    while (after - before > 1) {
        size_t middle = before + (after - before) / 2;
        *(pl_usd_sample_time(attribute, middle) <= time + PL_USD_SAME_TIME ? &before : &after) =
            middle;
    }
    if (pl_usd_is_block(samples->values[before])) {
        return (pl_usd_blend){.sample = before};
    }
    double start = pl_usd_sample_time(attribute, before);
    if (after == samples->count || !(time > start + PL_USD_SAME_TIME) ||
        pl_usd_is_block(samples->values[after])) {
        return (pl_usd_blend){.from = samples->values[before], .sample = before};
    }
    return (pl_usd_blend){samples->values[before], samples->values[after],
                          (time - start) / (pl_usd_sample_time(attribute, after) - start), before};
}

static void blend_quaternions(double from[4], const double to[4], double share) {
    float ends[2][4];
    for (size_t i = 0; i < 4; i++) {
        ends[0][i] = pl_tidy_float(from[i]);
        ends[1][i] = pl_tidy_float(to[i]);
    }
    pl_normalize_quaternion(ends[0]);
    pl_normalize_quaternion(ends[1]);
    pl_slerp(ends[0], ends[1], (float)share, ends[0]);
    for (size_t i = 0; i < 4; i++) {
        from[i] = ends[0][i];
    }
}

size_t pl_usd_numbers_at(const pl_usd_attribute *attribute, double time, double out[16]) {
    pl_usd_blend blend = pl_usd_blend_at(attribute, time);
    double from[16];
    double to[16];
    size_t count = blend.from.layer ? pl_usd_read_numbers(blend.from, from) : 0;
    bool blends = blend.share > 0 && pl_usd_read_numbers(blend.to, to) == count;
    if (blends && pl_usd_shape_of(pl_usd_type_of(blend.from)).is_quaternion && count == 4) {
        blend_quaternions(from, to, blend.share);
        blends = false;
    }
    for (size_t i = 0; i < count; i++) {
        from[i] += blends ? (to[i] - from[i]) * blend.share : 0;
        count = isfinite(from[i]) ? count : 0;
    }
    memcpy(out, from, count * sizeof *out);
    return count;
}

/* ---- Relationships and connections --------------------------------------------------------- */

static bool map_to_stage(pl_usd_stage *stage, pl_usd_entry *entry) {
    const pl_usd_path *path = pl_usd_strip_variants(&stage->names, entry->item.path);
    for (const pl_usd_site *site = entry->from.site; path && site; site = site->parent) {
        path = pl_usd_map_up(&stage->names, site, path, false);
    }
    if (!path && entry->item.path) {
        pl_warn(stage->load, "bad-reference", pl_usd_place(entry->from.spec),
                "<%s> lies outside the prim that is referred to, so it is ignored",
                pl_usd_spell(entry->item.path).text);
    }
    entry->item.path = path;
    return path != NULL;
}

/* From the instance that was composed to the one that the prim is in. */
static const pl_usd_path *map_to_instance(pl_usd_names *names, const pl_usd_prim *prim,
                                          const pl_usd_path *path) {
    for (const pl_usd_prim *at = prim->parent; at && at->mirrored; at = at->parent) {
        if (pl_usd_is_within(path, at->mirrored->path)) {
            return pl_usd_move_path(names, path, at->mirrored->path, at->path);
        }
    }
    return path;
}

pl_usd_paths pl_usd_paths_in(pl_usd_stage *stage, const pl_usd_prim *prim, const pl_usd_token *name,
                             const char *field) {
    PL_ARRAY(pl_usd_opinion) stating = {0};
    for (size_t i = 0; name && i < prim->opinions.count; i++) {
        pl_usd_opinion opinion = prim->opinions.items[i];
        opinion.spec = property_of(opinion.spec, name);
        if (pl_usd_field_of(opinion.spec, field).layer &&
            !PL_APPEND(stage->load, &stating, opinion)) {
            return (pl_usd_paths){0};
        }
    }
    if (stating.count == 0) {
        return (pl_usd_paths){0};
    }
    pl_usd_entries entries = pl_usd_compose_list(
        stage, (pl_usd_opinions){stating.items, stating.count}, field, map_to_stage);
    pl_release(stage->load, stating.items);
    const pl_usd_path **paths = pl_scratch_record(stage->load, entries.count, sizeof *paths);
    for (size_t i = 0; paths && i < entries.count; i++) {
        paths[i] = map_to_instance(&stage->names, prim, entries.items[i].item.path);
    }
    return (pl_usd_paths){paths, !paths || pl_failed(stage->load) ? 0 : entries.count};
}

static pl_usd_paths forwarded_by(pl_usd_stage *stage, const pl_usd_path *target) {
    const pl_usd_prim *owner =
        target->kind == PL_USD_PROPERTY_PATH ? pl_usd_prim_at(stage, target) : NULL;
    return owner ? pl_usd_paths_in(stage, owner, target->name, "targetPaths") : (pl_usd_paths){0};
}

pl_usd_paths pl_usd_targets(pl_usd_stage *stage, const pl_usd_prim *prim,
                            const pl_usd_token *name) {
    pl_usd_paths paths = pl_usd_paths_in(stage, prim, name, "targetPaths");
    for (size_t i = 0, forwards = 0; i < paths.count && forwards < MOST_FORWARDS;) {
        pl_usd_paths further = forwarded_by(stage, paths.items[i]);
        if (further.count == 0) {
            i++;
            continue;
        }
        size_t count = paths.count - 1 + further.count;
        const pl_usd_path **joined = pl_scratch_record(stage->load, count, sizeof *joined);
        for (size_t k = 0; joined && k < count; k++) {
            joined[k] = k < i                   ? paths.items[k]
                        : k < i + further.count ? further.items[k - i]
                                                : paths.items[k + 1 - further.count];
        }
        paths = (pl_usd_paths){joined, joined ? count : 0};
        forwards++;
    }
    return paths;
}

/* ---- Names --------------------------------------------------------------------------------- */

static int compare_names(const void *a, const void *b) {
    pl_span first = (*(const pl_usd_token *const *)a)->text;
    pl_span second = (*(const pl_usd_token *const *)b)->text;
    return first.size != second.size ? PL_COMPARE(first.size, second.size)
                                     : memcmp(first.start, second.start, first.size);
}

bool pl_usd_list_properties(pl_load *load, const pl_usd_prim *prim, const char *prefix,
                            pl_usd_tokens *names) {
    pl_span start = pl_span_of(prefix);
    size_t seen = 0;
    names->count = 0;
    for (size_t i = 0; i < prim->opinions.count; i++) {
        for (const pl_usd_spec *at = prim->opinions.items[i].spec->first_property; at;
             at = at->next, seen++) {
            if (pl_span_starts_with(at->path->name->text, start) &&
                !PL_APPEND(load, names, at->path->name)) {
                return false;
            }
        }
    }
    names->count = pl_sort_unique(names->items, names->count, sizeof *names->items, compare_names);
    return pl_count_effort(load, seen);
}

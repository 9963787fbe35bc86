/* Makes each prim from its parent, and lets like instances share their descendants. */
#include "formats/usd/composition/stage.h"

#include "base/limits.h"
#include "formats/usd/composition/composer.h"
#include "formats/usd/composition/paths.h"
#include "formats/usd/composition/stacks.h"
#include "formats/usd/composition/variants.h"

#define EFFORT_PER_PRIM 128

pl_usd_value pl_usd_metadata(pl_usd_opinions opinions, const char *field) {
    pl_usd_value value = {0};
    for (size_t i = 0; !value.layer && i < opinions.count; i++) {
        value = pl_usd_field_of(opinions.items[i].spec, field);
    }
    return value;
}

bool pl_usd_read_flag(pl_usd_value value, bool fallback) {
    double numbers[16] = {fallback};
    pl_usd_read_numbers(value, numbers);
    return numbers[0] != 0;
}

/* ---- Composing one prim -------------------------------------------------------------------- */

static pl_usd_opinions join_opinions(pl_load *load, const pl_usd_sites *order) {
    if (order->count <= 1) {
        return order->count == 1 ? order->items[0]->opinions : (pl_usd_opinions){0};
    }
    size_t count = 0;
    for (size_t i = 0; i < order->count; i++) {
        count += order->items[i]->opinions.count;
    }
    pl_usd_opinion *all = pl_scratch_record(load, count, sizeof *all);
    for (size_t i = 0, at = 0; all && i < order->count; at += order->items[i++]->opinions.count) {
        memcpy(all + at, order->items[i]->opinions.items,
               order->items[i]->opinions.count * sizeof *all);
    }
    return (pl_usd_opinions){all, all ? count : 0};
}

static bool is_inherited_directly(const pl_usd_site *site) {
    while (site && (site->arc != PL_USD_INHERITS || site->age > 0)) {
        site = site->parent;
    }
    return site != NULL;
}

/* Inheriting from a class doesn't make a prim one, if anything defines it. */
static pl_usd_specifier resolve_specifier(pl_usd_opinions opinions) {
    pl_usd_specifier specifier = PL_USD_OVER;
    for (size_t i = 0; i < opinions.count; i++) {
        const pl_usd_opinion *at = &opinions.items[i];
        specifier = at->spec->specifier == PL_USD_OVER ? specifier : at->spec->specifier;
        if (at->spec->specifier == PL_USD_DEF ||
            (at->spec->specifier == PL_USD_CLASS && !is_inherited_directly(at->site))) {
            break;
        }
    }
    return specifier;
}

/* A crate has a word for none. */
static const pl_usd_token *resolve_type(pl_usd_opinions opinions) {
    for (size_t i = 0; i < opinions.count; i++) {
        const pl_usd_token *type =
            pl_usd_read_word(pl_usd_field_of(opinions.items[i].spec, "typeName"));
        if (type && type->text.size > 0 && !pl_usd_is(type, "__AnyType__")) {
            return type;
        }
    }
    return NULL;
}

/* Only an instance's own arcs have a say in its children. */
static pl_usd_opinions opinions_on_children(pl_load *load, const pl_usd_prim *prim) {
    if (!prim->is_instance) {
        return prim->opinions;
    }
    pl_usd_opinion *own = pl_scratch_record(load, prim->opinions.count, sizeof *own);
    size_t count = 0;
    for (size_t i = 0; own && i < prim->opinions.count; i++) {
        own[count] = prim->opinions.items[i];
        count += pl_usd_is_direct(prim->graph, own[count].site);
    }
    return (pl_usd_opinions){own, count};
}

/* So two instances are alike if those bring the same specs, at the same times. */
static bool find_like_instance(pl_usd_stage *stage, pl_usd_prim *prim) {
    pl_usd_opinions own = opinions_on_children(stage->load, prim);
    typedef struct {
        uint64_t spec, stack;
        pl_usd_timing timing;
    } key_part;
    size_t count = own.count;
    key_part *key = pl_allocate(stage->load, count, sizeof *key);
    for (size_t i = 0; key && i < count; i++) {
        key[i] = (key_part){(uintptr_t)own.items[i].spec, (uintptr_t)own.items[i].site->stack,
                            own.items[i].timing};
    }
    uint32_t *first = key ? pl_table_place(stage->load, &stage->instances_by_key, 0,
                                           (pl_span){(const char *)key, count * sizeof *key})
                          : NULL;
    pl_release(stage->load, key);
    if (first && *first == PL_NONE) {
        *first = (uint32_t)stage->prims.count - 1;
    } else if (first) {
        prim->mirrored = stage->prims.items[*first];
    }
    return first != NULL;
}

static bool compose_prim(pl_usd_stage *stage, pl_usd_prim *prim) {
    pl_usd_composer *composer = stage->composer;
    pl_usd_site *graph = pl_usd_copy_sites(stage->load, prim->parent->graph);
    if (graph && prim->parent->is_instance) {
        pl_usd_enter_instance(graph, true);
    }
    if (!graph || !pl_usd_descend(&stage->names, graph, prim->path->name) ||
        !pl_usd_compose(composer, graph)) {
        return false;
    }
    prim->graph = graph;
    prim->opinions = join_opinions(stage->load, &composer->order);
    prim->type = resolve_type(prim->opinions);
    prim->specifier = resolve_specifier(prim->opinions);
    prim->is_active = prim->opinions.count > 0 &&
                      pl_usd_read_flag(pl_usd_metadata(prim->opinions, "active"), true);
    prim->is_instance = prim->is_active && pl_usd_is_instance(graph, &composer->order, true);
    if (prim->is_active && prim->specifier == PL_USD_DEF) {
        pl_usd_warn_of_unselected(composer);
    }
    return (!prim->is_instance || find_like_instance(stage, prim)) && !pl_failed(stage->load);
}

/* ---- The tree of prims --------------------------------------------------------------------- */

/* The prim has no opinions if it is new. NULL if the load failed. */
static pl_usd_prim *place_prim(pl_usd_stage *stage, pl_usd_prim *parent, const pl_usd_token *name) {
    pl_load *load = stage->load;
    const pl_usd_path *path = pl_usd_child_path(&stage->names, parent->path, name);
    uint32_t *index =
        path ? pl_table_place(load, &stage->prims_by_path, path->index, pl_span_of("")) : NULL;
    if (!index || *index != PL_NONE) {
        return index ? stage->prims.items[*index] : NULL;
    }
    *index = (uint32_t)stage->prims.count;
    pl_usd_prim *prim = pl_scratch_record(load, 1, sizeof *prim);
    if (pl_is_too_deep(load, path->depth)) {
        pl_fail_too_deep(load, pl_usd_prim_place(parent), "prims are");
    }
    if (!prim || pl_failed(load) || !pl_count_effort(load, EFFORT_PER_PRIM) ||
        !pl_may_go_on(load, stage->prims.count) || !PL_APPEND(load, &stage->prims, prim)) {
        return NULL;
    }
    *prim = (pl_usd_prim){.path = path, .parent = parent};
    return prim;
}

static pl_usd_prim *composed_child(pl_usd_stage *stage, pl_usd_prim *parent,
                                   const pl_usd_token *name) {
    pl_usd_prim *prim = place_prim(stage, parent, name);
    if (prim && !prim->original) {
        prim->original = prim;
        compose_prim(stage, prim);
    }
    return prim && prim->is_active && !pl_failed(stage->load) ? prim : NULL;
}

static pl_usd_prim *child_named(pl_usd_stage *stage, pl_usd_prim *parent,
                                const pl_usd_token *name) {
    pl_usd_prim *original =
        composed_child(stage, parent->mirrored ? parent->mirrored : parent, name);
    pl_usd_prim *prim = original && parent->mirrored ? place_prim(stage, parent, name) : original;
    if (prim && !prim->original) {
        prim->type = original->type;
        prim->specifier = original->specifier;
        prim->opinions = original->opinions;
        prim->original = original;
        prim->mirrored = original->mirrored ? original->mirrored : original;
        prim->is_active = true;
    }
    return prim;
}

pl_usd_prims pl_usd_children(pl_usd_stage *stage, pl_usd_prim *prim) {
    pl_usd_prim *owner = prim->mirrored ? prim->mirrored : prim;
    if (prim->has_listed_children) {
        return prim->children;
    }
    if (!owner->child_names.items) {
        owner->child_names =
            pl_usd_compose_children(stage, opinions_on_children(stage->load, owner));
    }
    pl_usd_items names = owner->child_names;
    pl_usd_prim **children =
        names.count > 0 ? pl_scratch_record(stage->load, names.count, sizeof *children) : NULL;
    size_t count = 0;
    for (size_t i = 0; children && i < names.count && !pl_failed(stage->load); i++) {
        children[count] = child_named(stage, prim, names.items[i].word);
        count += children[count] != NULL;
    }
    prim->has_listed_children = true;
    return prim->children = (pl_usd_prims){children, pl_failed(stage->load) ? 0 : count};
}

pl_usd_prim *pl_usd_prim_at(pl_usd_stage *stage, const pl_usd_path *path) {
    path = path && path->kind == PL_USD_PROPERTY_PATH ? path->parent : path;
    uint32_t index =
        path ? pl_table_find(&stage->prims_by_path, path->index, pl_span_of("")) : PL_NONE;
    if (index != PL_NONE || !path) {
        return path && stage->prims.items[index]->is_active ? stage->prims.items[index] : NULL;
    }
    pl_usd_prim *prim = stage->root;
    while (prim && prim->path->depth < path->depth && pl_count_effort(stage->load, path->depth)) {
        prim = child_named(stage, prim, pl_usd_ancestor(path, prim->path->depth + 1)->name);
    }
    return pl_failed(stage->load) ? NULL : prim;
}

/* ---- Opening ------------------------------------------------------------------------------- */

bool pl_usd_open_stage(pl_usd_stage *stage, pl_materials *materials, const pl_file *file) {
    pl_load *load = materials->load;
    stage->load = load;
    stage->materials = materials;
    stage->composer = pl_scratch_record(load, 1, sizeof *stage->composer);
    stage->root = pl_scratch_record(load, 1, sizeof *stage->root);
    pl_usd_document *top = stage->composer && stage->root && pl_usd_begin_names(&stage->names, load)
                               ? pl_usd_open_root(stage, file)
                               : NULL;
    if (!top || !pl_usd_stack_layers(stage, top) || !pl_usd_read_choices(stage)) {
        return false;
    }
    pl_usd_site *site = pl_usd_add_site(
        load, &(pl_usd_site){.stack = top, .path = stage->names.root, .timing = {0, 1}});
    if (!site || !pl_usd_gather_opinions(load, site)) {
        return false;
    }
    stage->composer->stage = stage;
    stage->root_layer = &top->layer;
    stage->codes_per_second = top->codes_per_second;
    *stage->root = (pl_usd_prim){.path = site->path,
                                 .opinions = site->opinions,
                                 .original = stage->root,
                                 .graph = site,
                                 .is_active = true};
    return true;
}

void pl_usd_close_stage(pl_usd_stage *stage) {
    pl_usd_close_assets(stage);
}

/* Reads the references, payloads, inherits and specializes that a site states. */
#include "base/limits.h"
#include "formats/usd/composition/composer.h"
#include "formats/usd/composition/paths.h"
#include "formats/usd/composition/stacks.h"

/* ---- References and payloads --------------------------------------------------------------- */

static bool is_external(const pl_usd_item *item) {
    return item->word && item->word->text.size > 0;
}

/* Layers in different folders may spell one file differently. */
static bool identify_layer(pl_usd_stage *stage, pl_usd_entry *entry) {
    entry->item.word = is_external(&entry->item) ? entry->item.word : NULL;
    entry->meaning =
        entry->item.word ? pl_usd_identify(stage, entry->from.spec, entry->item.word) : NULL;
    return true;
}

/* NULL if the layer names none. */
static const pl_usd_path *default_prim_of(pl_usd_names *names, const pl_usd_document *document) {
    const pl_usd_token *stated =
        pl_usd_read_word(pl_usd_field_of(document->layer.root, "defaultPrim"));
    pl_span rest = stated ? stated->text : pl_span_of("");
    const pl_usd_path *path = names->root;
    for (pl_span name; path && (name = pl_path_take_component(&rest)).size > 0;) {
        path = pl_is_too_deep(names->load, path->depth)
                   ? NULL
                   : pl_usd_child_path(names, path, pl_usd_intern(names, name));
    }
    return path == names->root ? NULL : path;
}

static bool is_plain_prim(pl_usd_names *names, const pl_usd_path *path) {
    return path && path->kind == PL_USD_PRIM_PATH && pl_usd_strip_variants(names, path) == path;
}

static bool follow_reference(pl_usd_composer *c, pl_usd_site site, const pl_usd_entry *entry) {
    pl_usd_stage *stage = c->stage;
    const pl_usd_spec *spec = entry->from.spec;
    const pl_usd_item *item = &entry->item;
    pl_usd_document *named = item->word ? pl_usd_open_named(stage, spec, item->word) : NULL;
    if (item->word && (!named || !pl_usd_stack_layers(stage, named))) {
        return !pl_failed(stage->load);
    }
    site.stack = named ? named : site.parent->stack;
    site.keeps_other_paths = !named;
    site.timing =
        pl_usd_retime(entry->from.timing,
                      pl_usd_timing_between(spec, named ? named : pl_usd_document_of(spec), item));
    site.path = site.source = item->path ? item->path : default_prim_of(&stage->names, site.stack);
    if (!is_plain_prim(&stage->names, site.path)) {
        return pl_warn(stage->load, "bad-reference", pl_usd_place(spec),
                       "a reference to '%s' is left out: %s",
                       pl_path_file_name(site.stack->layer.file.path),
                       site.path ? "its path is not a prim's"
                                 : "it names no prim, and that layer has no defaultPrim");
    }
    site.target = pl_usd_strip_variants(&stage->names, site.parent->path);
    return site.target && pl_usd_add_arc(c, &site, spec);
}

/* ---- Classes ------------------------------------------------------------------------------- */

/* `site` has its parent and its arc, and `path` is in the parent's namespace. NULL if it is not
 * needed. */
static pl_usd_site *add_class(pl_usd_composer *c, pl_usd_site site, const pl_usd_path *path,
                              const pl_usd_spec *stated_in) {
    pl_usd_names *names = &c->stage->names;
    site.stack = site.parent->stack;
    site.timing = site.parent->timing;
    site.keeps_other_paths = true;
    site.path = pl_usd_restore_variants(names, path, site.parent->path);
    site.source = path;
    site.target = pl_usd_strip_variants(names, site.parent->path);
    if (!site.path || !site.target) {
        return NULL;
    }
    for (uint32_t i = 0; i < site.age && site.source->depth > 1 && site.target->depth > 1; i++) {
        site.source = site.source->parent;
        site.target = site.target->parent;
    }
    /* One that is its own origin says nothing new, but the next stack may. */
    site.is_inert =
        site.origin && (site.path == site.parent->path ||
                        (site.stack == site.origin->stack && site.path == site.origin->path));
    return pl_usd_add_arc(c, &site, stated_in);
}

/* The site that is an instance of this class, or of one that leads to it, and across whose arc the
 * class is implied. A class within another class is implied across that one's arc. */
static const pl_usd_site *instance_of(const pl_usd_site *top, const pl_usd_site *site) {
    for (const pl_usd_site *at = site->parent;; site = at, at = at->parent) {
        if (at == top || !pl_usd_is_class_arc(at) ||
            (at->age != site->age && pl_usd_is_within(site->path, at->source))) {
            return at;
        }
    }
}

/* A class that a referenced layer names also counts in each stack that led there, so that a scene
 * can restyle all its chairs at once. Each step takes it across one arc. */
bool pl_usd_imply_class(pl_usd_composer *composer, pl_usd_site *site) {
    pl_usd_names *names = &composer->stage->names;
    const pl_usd_site *top = PL_LAST(&composer->frames).top;
    const pl_usd_site *instance = site == top ? top : instance_of(top, site);
    if (instance == top || site->implied) {
        return true;
    }
    pl_usd_site *parent = site->parent == instance ? instance->parent : site->parent->implied;
    const pl_usd_path *path =
        pl_usd_map_up(names, instance, pl_usd_strip_variants(names, site->path), true);
    const pl_usd_site *stating = site->parent;
    while (stating && stating->opinions.count == 0) {
        stating = stating->origin ? stating->origin : stating->parent;
    }
    pl_usd_site implied = {.parent = parent,
                           .arc = site->arc,
                           .number = site->number,
                           .origin = site,
                           .age = PL_MIN(site->age, instance->age)};
    if (parent && path) {
        site->implied =
            add_class(composer, implied, path,
                      stating ? stating->opinions.items[0].spec : top->stack->layer.root);
    }
    return !pl_failed(names->load);
}

/* ---- All kinds ----------------------------------------------------------------------------- */

pl_usd_arcs pl_usd_list_arcs(pl_usd_stage *stage, pl_usd_site *site, pl_usd_arc arc) {
    static const char *const fields[] = {[PL_USD_INHERITS] = "inheritPaths", [PL_USD_REFERENCES] = "references",
                                         [PL_USD_PAYLOAD] = "payload", [PL_USD_SPECIALIZES] = "specializes"};
    return (pl_usd_arcs){site, arc, pl_usd_compose_list(stage, site->opinions, fields[arc], identify_layer), 0};
}

bool pl_usd_follow_next_arc(pl_usd_composer *composer, pl_usd_arcs *arcs) {
    pl_usd_stage *stage = composer->stage;
    pl_usd_site site = {.parent = arcs->parent, .arc = arcs->arc, .number = arcs->next++};
    const pl_usd_entry *entry = &arcs->entries.items[site.number];
    if (!pl_usd_is_class_arc(&site)) {
        return follow_reference(composer, site, entry);
    }
    if (!is_plain_prim(&stage->names, entry->item.path)) {
        return pl_warn(stage->load, "bad-reference", pl_usd_place(entry->from.spec),
                       "a class's path is not a prim's, so it is left out");
    }
    return add_class(composer, site, entry->item.path, entry->from.spec) || !pl_failed(stage->load);
}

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

/* `site` has its parent and its arc, and `path` is in the parent's namespace. The arc that it
 * stands for was made `levels` above both. NULL if it is not needed. */
static pl_usd_site *add_class(pl_usd_composer *c, pl_usd_site site, const pl_usd_path *path,
                              uint32_t levels, const pl_usd_spec *stated_in) {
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
    for (; levels > 0 && site.source->depth > 1 && site.target->depth > 1; levels--) {
        site.source = site.source->parent;
        site.target = site.target->parent;
    }
    /* One that is its own origin says nothing new, but the next stack may. */
    site.is_inert =
        site.origin && (site.path == site.parent->path ||
                        (site.stack == site.origin->stack && site.path == site.origin->path));
    return pl_usd_add_arc(c, &site, stated_in);
}

/* For messages: a spec that had a part in the site's arc. */
static const pl_usd_spec *spec_behind(const pl_usd_site *site) {
    while (site->parent && (site->origin || site->parent->opinions.count == 0)) {
        site = site->origin ? site->origin : site->parent;
    }
    return site->parent ? site->parent->opinions.items[0].spec : site->stack->layer.root;
}

/* The parent may have stated the same class itself. */
static pl_usd_site *find_class(pl_usd_names *names, const pl_usd_site *parent, pl_usd_arc arc,
                               const pl_usd_path *path) {
    path = pl_usd_restore_variants(names, path, parent->path);
    pl_usd_site *at = parent->first_child;
    while (at && (at->arc != arc || at->path != path) && pl_count_effort(names->load, 1)) {
        at = at->next;
    }
    return at;
}

/* A class that a referenced layer names also counts in each stack that led there, so that a scene
 * can restyle all its chairs at once. So an instance's classes, and theirs, get copies under its
 * parent. A class's own classes are implied along with it instead. */
bool pl_usd_imply_class(pl_usd_composer *composer, pl_usd_site *instance) {
    pl_usd_names *names = &composer->stage->names;
    instance->copy = instance->parent;
    for (pl_usd_site *at = instance->first_child; at && pl_count_effort(names->load, 1);) {
        bool is_due =
            pl_usd_is_class_arc(at) &&
            !(at->parent == instance && pl_usd_is_class_arc(instance) && at->age == instance->age);
        const pl_usd_path *path =
            is_due ? pl_usd_map_up(names, instance, pl_usd_strip_variants(names, at->path), true)
                   : NULL;
        at->copy = path ? find_class(names, at->parent->copy, at->arc, path) : NULL;
        pl_usd_site implied = {
            .parent = at->parent->copy, .arc = at->arc, .number = at->number, .origin = at};
        if (path && !at->copy &&
            add_class(composer, implied, path, PL_MIN(at->age, instance->age), spec_behind(at))) {
            return true;
        }
        at = at->copy ? pl_usd_next_site(instance, at) : pl_usd_site_after(instance, at);
    }
    return false;
}

/* ---- All kinds ----------------------------------------------------------------------------- */

pl_usd_arcs pl_usd_list_arcs(pl_usd_stage *stage, pl_usd_site *site, pl_usd_arc arc) {
    static const char *const fields[] = {[PL_USD_INHERITS] = "inheritPaths",
                                         [PL_USD_REFERENCES] = "references",
                                         [PL_USD_PAYLOAD] = "payload",
                                         [PL_USD_SPECIALIZES] = "specializes"};
    return (pl_usd_arcs){
        site, arc, pl_usd_compose_list(stage, site->opinions, fields[arc], identify_layer), 0};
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
    return add_class(composer, site, entry->item.path, 0, entry->from.spec) ||
           !pl_failed(stage->load);
}

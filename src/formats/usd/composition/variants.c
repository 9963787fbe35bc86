/* Selects each variant set's variant: by the caller's choice, or else by the strongest opinion. */
#include "formats/usd/composition/variants.h"

#include "base/limits.h"
#include "base/sort.h"
#include "formats/usd/composition/composer.h"
#include "formats/usd/composition/paths.h"
#include "text/words.h"

#include <stdio.h>
#include <string.h>

typedef struct choice {
    pl_span text;
    const pl_usd_token *set; /* NULL: any that has the variant */
    const pl_usd_token *variant;
    bool is_used;
} choice;

struct pl_usd_choices {
    PL_ARRAY(choice) list;
};

/* ---- The caller's choices ------------------------------------------------------------------ */

bool pl_usd_read_choices(pl_usd_stage *stage) {
    pl_load *load = stage->load;
    stage->choices = pl_scratch_record(load, 1, sizeof *stage->choices);
    for (const char *at = load->options.variant; stage->choices && at;) {
        const char *comma = strchr(at, ',');
        choice added = {.text = pl_trim(comma ? pl_span_between(at, comma) : pl_span_of(at))};
        pl_span name = added.text;
        const char *equals = memchr(name.start, '=', name.size);
        if (equals) {
            added.set = pl_usd_intern(&stage->names, pl_trim(pl_span_between(name.start, equals)));
            name = pl_span_between(equals + 1, name.start + name.size);
        }
        added.variant = pl_usd_intern(&stage->names, pl_trim(name));
        at = PL_APPEND(load, &stage->choices->list, added) && comma ? comma + 1 : NULL;
    }
    return !pl_failed(load);
}

static int compare_variants(const void *a, const void *b) {
    const pl_usd_path *first = *(const pl_usd_path *const *)a;
    const pl_usd_path *second = *(const pl_usd_path *const *)b;
    int order = strcmp(first->name->text.start, second->name->text.start);
    return order != 0 ? order : strcmp(first->variant->text.start, second->variant->text.start);
}

bool pl_usd_list_variants(const pl_usd_stage *stage, pl_usd_variants *variants) {
    const pl_usd_documents *documents = pl_usd_open_documents(stage);
    for (size_t i = 0; i < documents->count; i++) {
        const pl_usd_layer *layer = &documents->items[i]->layer;
        for (size_t k = 0; k < layer->specs.count; k++) {
            const pl_usd_path *path = layer->specs.items[k]->path;
            if (path->variant && path->variant->text.size > 0 &&
                !PL_APPEND(stage->load, variants, path)) {
                return false;
            }
        }
    }
    variants->count =
        pl_sort_unique(variants->items, variants->count, sizeof *variants->items, compare_variants);
    return true;
}

/* If the set exists, only its variants are listed. */
static bool refuse_choice(const pl_usd_stage *stage, const choice *unused) {
    pl_usd_variants all = {0};
    bool has_set = false;
    char list[320] = "none";
    pl_usd_list_variants(stage, &all);
    for (size_t i = 0; i < all.count; i++) {
        has_set |= all.items[i]->name == unused->set;
    }
    for (size_t i = 0, used = 0; i < all.count; i++) {
        if (!has_set || all.items[i]->name == unused->set) {
            snprintf(list + used, sizeof list - used, "%s'%.60s=%.60s'", used > 0 ? ", " : "",
                     all.items[i]->name->text.start, all.items[i]->variant->text.start);
            used = strlen(list);
        }
    }
    return pl_fail(stage->load, PLINTH_ERROR_ARGUMENT, pl_whole_model(stage->load),
                   "no prim in use has the variant '%.*s'; the file has %s",
                   PL_SPAN_ARGS(unused->text), list);
}

bool pl_usd_check_choices(const pl_usd_stage *stage) {
    for (size_t i = 0; i < stage->choices->list.count; i++) {
        if (!stage->choices->list.items[i].is_used) {
            return refuse_choice(stage, &stage->choices->list.items[i]);
        }
    }
    return true;
}

static bool has_variant(const pl_usd_composer *c, const pl_usd_token *set,
                        const pl_usd_token *variant) {
    pl_usd_path element = {.name = set, .variant = variant, .kind = PL_USD_VARIANT_PATH};
    for (size_t i = 0; i < c->order.count; i++) {
        const pl_usd_site *site = c->order.items[i];
        const pl_usd_path *path = pl_usd_find_path(&c->stage->names, site->path, &element);
        for (size_t k = 0; path && k < site->opinions.count; k++) {
            if (pl_usd_spec_at(site->opinions.items[k].spec->layer, path)) {
                return true;
            }
        }
    }
    return false;
}

/* Of several that fit, the last counts. */
static const pl_usd_token *chosen_variant(const pl_usd_composer *c, const pl_usd_token *set) {
    const pl_usd_token *variant = NULL;
    for (size_t i = 0; i < c->stage->choices->list.count; i++) {
        choice *each = &c->stage->choices->list.items[i];
        if ((!each->set || each->set == set) && has_variant(c, set, each->variant)) {
            each->is_used = true;
            variant = each->variant;
        }
    }
    return variant;
}

/* ---- The file's selections ----------------------------------------------------------------- */

static const pl_usd_token *selected_by(const pl_usd_spec *spec, const pl_usd_token *set) {
    pl_usd_items selections = pl_usd_read_items(pl_usd_field_of(spec, "variantSelection"));
    for (size_t i = 0; i < selections.count; i++) {
        if (selections.items[i].word == set) {
            return selections.items[i].selected;
        }
    }
    return NULL;
}

/* `path` is in the namespace of `top`, and is brought down to the site. */
static const pl_usd_path *path_in(pl_usd_names *names, const pl_usd_site *top,
                                  const pl_usd_site *site, const pl_usd_path *path) {
    for (const pl_usd_site *reached = top; path && reached != site;) {
        const pl_usd_site *next = site;
        while (next->parent != reached && pl_count_effort(names->load, 1)) {
            next = next->parent;
        }
        path = pl_usd_map_down(names, next, path);
        reached = next;
    }
    return pl_usd_restore_variants(names, path, site->path);
}

/* A frame's prim is an ancestor of what an arc names, and the sites outside the frame may have a
 * stronger opinion on it, as when one part of an asset refers to another. */
static const pl_usd_token *selected_outside(const pl_usd_composer *c, const pl_usd_token *set) {
    pl_usd_names *names = &c->stage->names;
    const pl_usd_site *frame_top = PL_LAST(&c->frames).top;
    const pl_usd_site *top = frame_top;
    const pl_usd_path *path = pl_usd_strip_variants(names, top->path);
    for (const pl_usd_path *above;
         top->parent && (above = pl_usd_map_up(names, top, path, false)) != NULL;) {
        top = top->parent;
        path = above;
    }
    for (const pl_usd_site *at = top; at && at != frame_top; at = pl_usd_next_site(top, at)) {
        const pl_usd_path *here = at->is_inert ? NULL : path_in(names, top, at, path);
        pl_usd_opinions layers = at->stack->stack;
        for (size_t i = 0; here && i < layers.count && pl_count_effort(names->load, 4); i++) {
            const pl_usd_token *variant =
                selected_by(pl_usd_spec_at(layers.items[i].spec->layer, here), set);
            if (variant) {
                return variant;
            }
        }
    }
    return NULL;
}

/* A set of one name has one variant throughout the prim, so one that is settled stays. */
static const pl_usd_token *select_variant(const pl_usd_composer *c, const pl_usd_token *set) {
    const pl_usd_frame *frame = &PL_LAST(&c->frames);
    for (size_t i = frame->first; i < c->sites.count; i++) {
        const pl_usd_path *path = c->sites.items[i]->path;
        if (path->variant && path->name == set) {
            return path->variant;
        }
    }
    const pl_usd_token *variant = chosen_variant(c, set);
    variant = variant || !frame->top->parent ? variant : selected_outside(c, set);
    for (size_t i = 0; !variant && i < c->order.count; i++) {
        pl_usd_opinions opinions = c->order.items[i]->opinions;
        for (size_t k = 0; !variant && k < opinions.count; k++) {
            variant = selected_by(opinions.items[k].spec, set);
        }
    }
    return variant;
}

static const pl_usd_site *arc_for(const pl_usd_site *site, const pl_usd_token *set) {
    const pl_usd_site *at = site->first_child;
    while (at && !(at->path->variant && at->path->name == set)) {
        at = at->next;
    }
    return at;
}

static bool add_variant(pl_usd_composer *c, pl_usd_site *owner, uint32_t number,
                        const pl_usd_token *variant) {
    const pl_usd_entry *set = &owner->variant_sets.items[number];
    pl_usd_path element = {.name = set->item.word, .variant = variant, .kind = PL_USD_VARIANT_PATH};
    pl_usd_site site = {.stack = owner->stack,
                        .path = pl_usd_extend_path(&c->stage->names, owner->path, &element),
                        .timing = owner->timing,
                        .parent = owner,
                        .arc = PL_USD_VARIANT,
                        .number = number};
    return site.path && pl_usd_add_arc(c, &site, set->from.spec);
}

bool pl_usd_follow_variant(pl_usd_composer *composer) {
    pl_load *load = composer->stage->load;
    if (!pl_usd_order_sites(load, PL_LAST(&composer->frames).top, &composer->order)) {
        return false;
    }
    for (size_t i = 0; i < composer->order.count; i++) {
        pl_usd_site *site = composer->order.items[i];
        for (uint32_t k = 0; k < site->variant_sets.count; k++) {
            const pl_usd_token *set = site->variant_sets.items[k].item.word;
            if (!pl_count_effort(load, composer->sites.count + composer->order.count)) {
                return false;
            }
            const pl_usd_token *variant =
                set && !arc_for(site, set) ? select_variant(composer, set) : NULL;
            if (variant && variant->text.size > 0) {
                return add_variant(composer, site, k, variant);
            }
        }
    }
    return false;
}

bool pl_usd_warn_of_unselected(const pl_usd_composer *composer) {
    pl_load *load = composer->stage->load;
    for (size_t i = 0; i < composer->order.count; i++) {
        const pl_usd_site *site = composer->order.items[i];
        for (size_t k = 0; k < site->variant_sets.count; k++) {
            const pl_usd_entry *entry = &site->variant_sets.items[k];
            const pl_usd_token *set = entry->item.word;
            const pl_usd_site *arc = set ? arc_for(site, set) : NULL;
            if (arc && arc->opinions.count == 0 &&
                !has_variant(composer, set, arc->path->variant)) {
                pl_warn(load, "unselected-variant", pl_usd_place(entry->from.spec),
                        "'%.*s' has no variant '%.*s', which is selected; the variant option "
                        "(--variant %.*s=NAME) picks another",
                        PL_SPAN_ARGS(set->text), PL_SPAN_ARGS(arc->path->variant->text),
                        PL_SPAN_ARGS(set->text));
            } else if (set && !arc) {
                pl_warn(load, "unselected-variant", pl_usd_place(entry->from.spec),
                        "no variant of '%.*s' is selected; the variant option (--variant "
                        "%.*s=NAME) picks one",
                        PL_SPAN_ARGS(set->text), PL_SPAN_ARGS(set->text));
            }
        }
    }
    return !pl_failed(load);
}

/* Builds, walks and orders a prim's tree of sites. The rules of strength are those of section 10.4
 * of the core specification. */
#include "formats/usd/composition/graph.h"

#include "base/limits.h"
#include "formats/usd/composition/paths.h"

#define EFFORT_PER_SITE 64
#define EFFORT_PER_LOOKUP 4

pl_usd_site *pl_usd_site_after(const pl_usd_site *top, const pl_usd_site *site) {
    while (site != top && !site->next) {
        site = site->parent;
    }
    return site == top ? NULL : site->next;
}

pl_usd_site *pl_usd_next_site(const pl_usd_site *top, const pl_usd_site *site) {
    return site->first_child ? site->first_child : pl_usd_site_after(top, site);
}

/* A class within another class is implied across that one's arc. */
pl_usd_site *pl_usd_instance_of(const pl_usd_site *top, const pl_usd_site *site) {
    for (pl_usd_site *at = site->parent;; site = at, at = at->parent) {
        if (at == top || !pl_usd_is_class_arc(at) ||
            (at->age != site->age && pl_usd_is_within(site->path, at->source))) {
            return at;
        }
    }
}

/* Numbers the whole tree that holds `top`. */
static bool number_sites(pl_load *load, pl_usd_site *top) {
    uint32_t count = 0;
    while (top->parent) {
        top = top->parent;
    }
    for (pl_usd_site *at = top; at; at = pl_usd_next_site(top, at)) {
        at->place = count++;
    }
    return pl_count_effort(load, count);
}

/* ---- Adding -------------------------------------------------------------------------------- */

/* Implied arcs are weaker than stated ones, and among themselves as strong as their origins. */
static bool is_stronger_sibling(const pl_usd_site *a, const pl_usd_site *b) {
    if (a->arc != b->arc || a->age != b->age) {
        return a->arc != b->arc ? a->arc < b->arc : a->age < b->age;
    }
    if (a->origin && b->origin) {
        return a->origin->place < b->origin->place;
    }
    return a->origin || b->origin ? !a->origin : a->number < b->number;
}

static pl_usd_site *new_site(pl_load *load, const pl_usd_site *like) {
    pl_usd_site *site =
        pl_count_effort(load, EFFORT_PER_SITE) ? pl_scratch_record(load, 1, sizeof *site) : NULL;
    if (site) {
        *site = *like;
        site->first_child = site->last_child = site->next = NULL;
    }
    return site;
}

static void append_site(pl_usd_site *parent, pl_usd_site *site) {
    *(parent->last_child ? &parent->last_child->next : &parent->first_child) = site;
    parent->last_child = site;
}

pl_usd_site *pl_usd_add_site(pl_load *load, const pl_usd_site *site) {
    pl_usd_site *added = new_site(load, site);
    pl_usd_site *parent = site->parent;
    if (!added || !parent) {
        return added;
    }
    if (site->origin && !number_sites(load, parent)) {
        return NULL;
    }
    if (!parent->last_child || !is_stronger_sibling(added, parent->last_child)) {
        append_site(parent, added);
        return added;
    }
    pl_usd_site **link = &parent->first_child;
    while (*link && (*link)->next && !is_stronger_sibling(added, *link) &&
           pl_count_effort(load, 1)) {
        link = &(*link)->next;
    }
    added->next = *link;
    return *link = added;
}

/* A layer can have a spec at the site's path only if it is among `candidates`. */
static bool find_opinions(pl_load *load, pl_usd_site *site, pl_usd_opinions candidates,
                          pl_usd_timing timing) {
    pl_usd_opinion *found = NULL;
    size_t count = 0;
    for (size_t i = 0; !site->is_inert && i < candidates.count; i++) {
        const pl_usd_spec *spec = pl_usd_spec_at(candidates.items[i].spec->layer, site->path);
        if (spec && !found) {
            size_t total = 1;
            for (size_t k = i + 1; k < candidates.count; k++) {
                total += pl_usd_spec_at(candidates.items[k].spec->layer, site->path) != NULL;
            }
            found = pl_scratch_record(load, total, sizeof *found);
        }
        if (spec && found) {
            found[count++] =
                (pl_usd_opinion){spec, pl_usd_retime(timing, candidates.items[i].timing), site};
        }
    }
    site->opinions = (pl_usd_opinions){found, count};
    return pl_count_effort(load, EFFORT_PER_LOOKUP * candidates.count) && !pl_failed(load);
}

bool pl_usd_gather_opinions(pl_load *load, pl_usd_site *site) {
    return find_opinions(load, site, site->stack->stack, site->timing);
}

/* ---- From a prim to its child -------------------------------------------------------------- */

/* Marks a site as needed, with its ancestors and the origins of all those. A site is marked by
 * being its own copy. */
static bool mark_needed(pl_load *load, pl_usd_site *site, pl_usd_sites *waiting) {
    bool ok = PL_APPEND(load, waiting, site);
    while (ok && waiting->count > 0) {
        for (site = waiting->items[--waiting->count]; ok && site && !site->copy;
             site = site->parent) {
            site->copy = site;
            ok = !site->origin || PL_APPEND(load, waiting, site->origin);
        }
    }
    return ok;
}

static bool mark_sites_with_a_say(pl_load *load, pl_usd_site *top) {
    pl_usd_sites waiting = {0};
    bool ok = true;
    for (pl_usd_site *at = top->first_child; at; at = pl_usd_next_site(top, at)) {
        at->copy = NULL;
    }
    top->copy = top;
    for (pl_usd_site *at = top->first_child; ok && at; at = pl_usd_next_site(top, at)) {
        ok = at->opinions.count == 0 || mark_needed(load, at, &waiting);
    }
    pl_release(load, waiting.items);
    return ok;
}

pl_usd_site *pl_usd_copy_sites(pl_load *load, pl_usd_site *top) {
    pl_usd_site *copy = mark_sites_with_a_say(load, top) ? new_site(load, top) : NULL;
    top->copy = copy;
    for (pl_usd_site *at = top->first_child; copy && at;) {
        if (!at->copy) {
            at = pl_usd_site_after(top, at);
            continue;
        }
        at->copy = new_site(load, at);
        if (!at->copy) {
            return NULL;
        }
        at->copy->parent = at->parent->copy;
        append_site(at->parent->copy, at->copy);
        at = pl_usd_next_site(top, at);
    }
    for (pl_usd_site *at = copy; at; at = pl_usd_next_site(copy, at)) {
        at->origin = at->origin ? at->origin->copy : NULL;
    }
    return copy;
}

bool pl_usd_is_direct(const pl_usd_site *top, const pl_usd_site *site) {
    while (site != top && site->age > 0) {
        site = site->parent;
    }
    return site != top;
}

/* Whether the way to the site starts with a variant of the prim's own. */
static bool is_in_own_variant(const pl_usd_site *top, const pl_usd_site *site) {
    const pl_usd_site *first = NULL;
    for (; site != top; site = site->parent) {
        first = site->age == 0 ? site : first;
    }
    return first && first->arc == PL_USD_VARIANT;
}

void pl_usd_enter_instance(pl_usd_site *top, bool heeds_variants) {
    for (pl_usd_site *at = top; at; at = pl_usd_next_site(top, at)) {
        at->is_inert |=
            !pl_usd_is_direct(top, at) || (!heeds_variants && is_in_own_variant(top, at));
    }
}

bool pl_usd_descend(pl_usd_names *names, pl_usd_site *top, const pl_usd_token *name) {
    for (pl_usd_site *at = top; at; at = pl_usd_next_site(top, at)) {
        at->age += at != top;
        at->variant_sets = (pl_usd_entries){0};
        at->path = pl_usd_child_path(names, at->path, name);
        if (!at->path || !find_opinions(names->load, at, at->opinions, (pl_usd_timing){0, 1})) {
            return false;
        }
    }
    return true;
}

/* ---- Strength ------------------------------------------------------------------------------ */

/* How many levels above the prim the arc joined its tree. One that an arc brought from its target's
 * ancestors is older than that. */
static uint32_t age_in_tree(const pl_usd_site *top, const pl_usd_site *site) {
    uint32_t age = site->age;
    for (; site != top; site = site->parent) {
        age = PL_MIN(age, site->age);
    }
    return age;
}

/* Lists a branch, and leaves its stated specializations for later: the newest arcs first, and those
 * of one age in the order in which they are met. */
static bool order_branch(pl_load *load, const pl_usd_site *top, pl_usd_site *branch,
                         pl_usd_sites *order, pl_usd_sites *later) {
    for (pl_usd_site *at = branch; at && pl_count_effort(load, 1);) {
        if (at == branch || at->arc != PL_USD_SPECIALIZES) {
            if (at->opinions.count > 0 && !PL_APPEND(load, order, at)) {
                return false;
            }
            at = pl_usd_next_site(branch, at);
            continue;
        }
        if (!at->origin && PL_APPEND(load, later, at) && pl_count_effort(load, later->count)) {
            size_t place = later->count - 1;
            uint32_t age = age_in_tree(top, at);
            for (; place > 0 && age_in_tree(top, later->items[place - 1]) > age; place--) {
                later->items[place] = later->items[place - 1];
            }
            later->items[place] = at;
        }
        at = pl_usd_site_after(branch, at);
    }
    return !pl_failed(load);
}

/* How many implications lead from `origin` to the site. 0 if none do. */
static size_t steps_from(const pl_usd_site *origin, const pl_usd_site *site) {
    size_t steps = 0;
    for (; site && site != origin; site = site->origin) {
        steps++;
    }
    return site ? steps : 0;
}

/* The depth of the prim whose arc brought in the class's instance. */
static uint32_t depth_of_instance(const pl_usd_site *top, const pl_usd_site *site) {
    const pl_usd_site *instance =
        pl_usd_instance_of(top, site->parent == top && site->origin ? site->origin : site);
    return instance == top ? 0 : instance->parent->path->depth - instance->age;
}

/* Among the classes of one stated arc, the farthest implied is the strongest. But OpenUSD first
 * prefers those whose instances were brought in nearer a root, and artists see what it shows. */
static bool is_stronger_class(const pl_usd_site *top, const pl_usd_site *stated,
                              const pl_usd_site *a, const pl_usd_site *b) {
    uint32_t depth_a = depth_of_instance(top, a);
    uint32_t depth_b = depth_of_instance(top, b);
    return depth_a != depth_b ? depth_a < depth_b : steps_from(stated, a) > steps_from(stated, b);
}

/* Lists a stated arc and all that it implies, strongest first. */
static bool list_implied(pl_load *load, const pl_usd_site *top, const pl_usd_site *stated,
                         pl_usd_sites *group) {
    group->count = 0;
    for (pl_usd_site *at = top->first_child; at && pl_count_effort(load, 1 + group->count);
         at = pl_usd_next_site(top, at)) {
        if ((at == stated || steps_from(stated, at) > 0) && PL_APPEND(load, group, at)) {
            size_t place = group->count - 1;
            for (; place > 0 && is_stronger_class(top, stated, at, group->items[place - 1]);
                 place--) {
                group->items[place] = group->items[place - 1];
            }
            group->items[place] = at;
        }
    }
    return !pl_failed(load);
}

/* What a prim specializes is weaker than all else, wherever in the tree the arc is. Each such class
 * comes after those that it implies, and before whatever any of them specializes in turn. */
bool pl_usd_order_sites(pl_load *load, pl_usd_site *top, pl_usd_sites *order) {
    pl_usd_sites found = {0};
    pl_usd_sites group = {0};
    pl_usd_sites waiting = {0}; /* the strongest last */
    order->count = 0;
    bool ok = order_branch(load, top, top, order, &found);
    while (ok && found.count + waiting.count > 0) {
        while (ok && found.count > 0) {
            ok = PL_APPEND(load, &waiting, found.items[found.count - 1]);
            found.count--;
        }
        ok = ok && list_implied(load, top, waiting.items[--waiting.count], &group);
        for (size_t i = 0; ok && i < group.count; i++) {
            ok = order_branch(load, top, group.items[i], order, &found);
        }
    }
    pl_release(load, group.items);
    pl_release(load, found.items);
    pl_release(load, waiting.items);
    return ok;
}

static bool is_in_variant(const pl_usd_site *top, const pl_usd_site *site) {
    while (site != top && site->arc != PL_USD_VARIANT) {
        site = site->parent;
    }
    return site != top;
}

bool pl_usd_is_instance(const pl_usd_site *top, const pl_usd_sites *order, bool heeds_variants) {
    pl_usd_value stated = {0};
    bool has_own_arc = false;
    for (size_t i = 0; i < order->count; i++) {
        const pl_usd_site *site = order->items[i];
        if (heeds_variants || !is_in_variant(top, site)) {
            stated = stated.layer ? stated : pl_usd_metadata(site->opinions, "instanceable");
            has_own_arc = has_own_arc || pl_usd_is_direct(top, site);
        }
    }
    return has_own_arc && pl_usd_read_flag(stated, false);
}

/* ---- Namespaces ---------------------------------------------------------------------------- */

/* A path that is kept must not land where a moved one could. */
static const pl_usd_path *map_path(pl_usd_names *names, const pl_usd_path *path,
                                   const pl_usd_path *from, const pl_usd_path *to,
                                   bool keeps_others) {
    if (!path || !from) {
        return path;
    }
    if (pl_usd_is_within(path, from)) {
        return pl_usd_move_path(names, path, from, to);
    }
    return keeps_others && !pl_usd_is_within(path, to) ? path : NULL;
}

const pl_usd_path *pl_usd_map_up(pl_usd_names *names, const pl_usd_site *site,
                                 const pl_usd_path *path, bool keeps_all) {
    return map_path(names, path, site->source, site->target, keeps_all || site->keeps_other_paths);
}

const pl_usd_path *pl_usd_map_down(pl_usd_names *names, const pl_usd_site *site,
                                   const pl_usd_path *path) {
    return map_path(names, path, site->target, site->source, site->keeps_other_paths);
}

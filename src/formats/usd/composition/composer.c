/* Picks the next step, and keeps the frames. */
#include "formats/usd/composition/composer.h"

#include "base/limits.h"
#include "formats/usd/composition/paths.h"

#define SITES_COMPARED_PER_STEP 4
#define STEP_BIT(step) (1U << (step))
#define ALL_STEPS (STEP_BIT(PL_USD_STEP_COUNT) - 1)

/* ---- Frames -------------------------------------------------------------------------------- */

static void restart_frame(pl_usd_frame *frame) {
    for (pl_usd_site *at = frame->top; at; at = pl_usd_next_site(frame->top, at)) {
        at->pending = at->opinions.count > 0 ? ALL_STEPS : 0;
    }
    for (size_t step = 0; step < PL_USD_STEP_COUNT; step++) {
        frame->next[step] = frame->first;
    }
}

/* A path within a variant starts there, since the variant's owner is already in the tree. */
static bool has_ancestors(const pl_usd_path *path) {
    return path->kind == PL_USD_PRIM_PATH && path->depth > 1;
}

static bool begin_frame(pl_usd_composer *c, pl_usd_site *top) {
    pl_usd_frame frame = {.top = top,
                          .goal = top->path,
                          .first = c->sites.count,
                          .is_of_class =
                              pl_usd_is_class_arc(top) || PL_LAST(&c->frames).is_of_class};
    while (has_ancestors(top->path)) {
        top->path = top->path->parent;
    }
    if (!pl_usd_gather_opinions(c->stage->load, top)) {
        return false;
    }
    restart_frame(&frame);
    return PL_APPEND(c->stage->load, &c->frames, frame);
}

/* Hands a new branch to the frame around it, across whose arcs its classes are yet to be implied.
 */
static bool hand_over(pl_usd_composer *c, pl_usd_site *top) {
    pl_load *load = c->stage->load;
    pl_usd_frame *frame = &PL_LAST(&c->frames);
    pl_usd_site *instance = pl_usd_is_class_arc(top) ? pl_usd_instance_of(frame->top, top) : top;
    if (instance != frame->top && instance->first_child &&
        !PL_APPEND(load, &frame->instances, instance)) {
        return false;
    }
    bool has_specs = false;
    for (const pl_usd_site *at = top; at && !has_specs; at = pl_usd_next_site(top, at)) {
        has_specs = at->opinions.count > 0 || at->is_inert;
    }
    if (has_specs || (top->arc != PL_USD_REFERENCES && top->arc != PL_USD_PAYLOAD)) {
        return true;
    }
    top->is_inert = true;
    return pl_warn(load, "bad-reference", pl_usd_place(top->parent->opinions.items[0].spec),
                   "'%s' has no prim <%s>, so what refers to it is left out",
                   pl_path_file_name(top->stack->layer.file.path), pl_usd_spell(top->path).text);
}

static bool advance_frame(pl_usd_composer *c) {
    pl_usd_frame *frame = &PL_LAST(&c->frames);
    pl_usd_site *top = frame->top;
    if (top->path == frame->goal) {
        pl_release(c->stage->load, frame->instances.items);
        c->frames.count--;
        return hand_over(c, top);
    }
    if (pl_usd_is_instance(top, &c->order, false)) {
        pl_usd_enter_instance(top, false);
    }
    if (!pl_usd_descend(&c->stage->names, top,
                        pl_usd_ancestor(frame->goal, top->path->depth + 1)->name)) {
        return false;
    }
    restart_frame(frame);
    return true;
}

/* Outside a frame, what counts is where a site will be once the frame has reached its goal. */
static const pl_usd_path *path_at_goal(const pl_usd_composer *c, const pl_usd_frame *frame,
                                       const pl_usd_path *path) {
    return path ? pl_usd_move_path(&c->stage->names, frame->goal, frame->top->path, path) : NULL;
}

/* ---- Adding arcs --------------------------------------------------------------------------- */

/* An arc forms a cycle if it leads to, above or below a site that led to it. */
static bool forms_cycle(const pl_usd_composer *c, const pl_usd_site *site) {
    const pl_usd_path *path = site->path;
    const pl_usd_frame *frame = &PL_LAST(&c->frames);
    for (const pl_usd_site *at = site->parent; at && path; at = at->parent) {
        if (at->stack == site->stack &&
            (pl_usd_is_within(at->path, path) || pl_usd_is_within(path, at->path))) {
            return true;
        }
        if (at == frame->top && at->parent) {
            path = path_at_goal(c, frame--, path);
        }
    }
    return false;
}

/* A class counts once, however many arcs lead to it. And its ancestors often lead back to sites
 * that the tree has already, which must stay as weak as they are. */
static bool is_repeat(const pl_usd_composer *c, const pl_usd_site *site) {
    const pl_usd_path *path = site->path;
    size_t end = c->sites.count;
    if (!pl_usd_is_class_arc(site) && !PL_LAST(&c->frames).is_of_class) {
        return false;
    }
    pl_count_effort(c->stage->load, end / SITES_COMPARED_PER_STEP);
    for (size_t depth = c->frames.count; depth-- > 0;) {
        const pl_usd_frame *frame = &c->frames.items[depth];
        for (size_t i = frame->first - 1; i < end; i++) {
            const pl_usd_site *other = c->sites.items[i];
            if (!other->is_inert && other->stack == site->stack && other->path == path) {
                return true;
            }
        }
        end = frame->first - 1;
        path = path_at_goal(c, frame, path);
    }
    return false;
}

static bool check_arc(const pl_usd_composer *c, const pl_usd_site *site,
                      const pl_usd_spec *stated_in) {
    pl_load *load = c->stage->load;
    size_t depth = 0;
    for (const pl_usd_site *at = site->parent; at; at = at->parent) {
        depth++;
    }
    if (pl_is_too_deep(load, depth)) {
        return pl_fail_too_deep(load, pl_usd_place(stated_in), "references are");
    }
    if (site->arc != PL_USD_VARIANT && !site->is_inert && forms_cycle(c, site)) {
        return pl_fail(load, PLINTH_ERROR_DATA, pl_usd_place(stated_in),
                       "composition forms a cycle: <%s> leads back to <%s> of '%s'",
                       pl_usd_spell(stated_in->path).text, pl_usd_spell(site->path).text,
                       pl_path_file_name(site->stack->layer.file.path));
    }
    return pl_count_effort(load, depth) && !pl_failed(load);
}

pl_usd_site *pl_usd_add_arc(pl_usd_composer *composer, const pl_usd_site *site,
                            const pl_usd_spec *stated_in) {
    pl_load *load = composer->stage->load;
    bool repeats =
        (!site->is_inert || PL_LAST(&composer->frames).is_of_class) && is_repeat(composer, site);
    /* An implied class that repeats is not stated, so it forms no cycle. A stated specialization
     * that repeats stays, without opinions, since it implies others. */
    if ((repeats && site->origin) || !check_arc(composer, site, stated_in) ||
        (repeats && site->arc == PL_USD_INHERITS)) {
        return NULL;
    }
    pl_usd_site *added = pl_usd_add_site(load, site);
    if (!added || !PL_APPEND(load, &composer->sites, added)) {
        return NULL;
    }
    added->serial = (uint32_t)composer->sites.count;
    added->is_inert |= repeats;
    if (!added->is_inert && has_ancestors(added->path)) {
        return begin_frame(composer, added) ? added : NULL;
    }
    if (!pl_usd_gather_opinions(load, added)) {
        return NULL;
    }
    added->pending = added->opinions.count > 0 ? ALL_STEPS : 0;
    return hand_over(composer, added) ? added : NULL;
}

/* ---- Steps --------------------------------------------------------------------------------- */

static pl_usd_site *next_to_need(const pl_usd_composer *c, pl_usd_frame *frame, pl_usd_step step) {
    if (frame->top->pending & STEP_BIT(step)) {
        return frame->top;
    }
    size_t *next = &frame->next[step];
    while (*next < c->sites.count && !(c->sites.items[*next]->pending & STEP_BIT(step))) {
        ++*next;
    }
    return *next < c->sites.count ? c->sites.items[*next] : NULL;
}

static bool take_step(pl_usd_composer *c, pl_usd_site *site, pl_usd_step step) {
    static const pl_usd_arc arcs[PL_USD_STEP_COUNT] = {[PL_USD_STEP_REFERENCES] = PL_USD_REFERENCES,
                                                       [PL_USD_STEP_PAYLOADS] = PL_USD_PAYLOAD,
                                                       [PL_USD_STEP_INHERITS] = PL_USD_INHERITS,
                                                       [PL_USD_STEP_SPECIALIZES] =
                                                           PL_USD_SPECIALIZES};
    site->pending &= (uint8_t)~STEP_BIT(step);

    if (step == PL_USD_STEP_VARIANT_SETS) {
        site->variant_sets = pl_usd_compose_list(c->stage, site->opinions, "variantSetNames", NULL);
    } else {
        PL_LAST(&c->frames).arcs = pl_usd_list_arcs(c->stage, site, arcs[step]);
    }
    return true;
}

/* The newest instance goes first, so that classes are implied from the leaves toward the root. */
static bool imply_next(pl_usd_composer *c) {
    size_t depth = c->frames.count - 1;
    pl_usd_sites *instances = &c->frames.items[depth].instances;
    size_t newest = 0;
    for (size_t i = 1; i < instances->count; i++) {
        newest = instances->items[i]->serial > instances->items[newest]->serial ? i : newest;
    }
    if (pl_count_effort(c->stage->load, instances->count) &&
        !pl_usd_imply_class(c, instances->items[newest])) {
        instances = &c->frames.items[depth].instances;
        instances->items[newest] = instances->items[--instances->count];
    }
    return true;
}

/* False if the innermost frame has none left. Variants come last, since any site may select them,
 * and those at a frame's goal wait for the sites outside it. */
static bool take_next_step(pl_usd_composer *c) {
    pl_usd_frame *frame = &PL_LAST(&c->frames);
    if (frame->arcs.next < frame->arcs.entries.count) {
        return pl_usd_follow_next_arc(c, &frame->arcs);
    }
    for (pl_usd_step step = 0; step < PL_USD_STEP_COUNT; step++) {
        if (step == PL_USD_STEP_SPECIALIZES && frame->instances.count > 0) {
            return imply_next(c);
        }
        pl_usd_site *site = next_to_need(c, frame, step);

        if (site) {
            return take_step(c, site, step);
        }
    }
    return (c->frames.count == 1 || frame->top->path != frame->goal) && pl_usd_follow_variant(c);
}

bool pl_usd_compose(pl_usd_composer *composer, pl_usd_site *root) {
    pl_load *load = composer->stage->load;
    pl_usd_frame whole = {.top = root, .goal = root->path, .first = 1};
    composer->sites.count = composer->frames.count = 0;
    for (pl_usd_site *at = root; at; at = pl_usd_next_site(root, at)) {
        at->serial = (uint32_t)composer->sites.count;
        (void)PL_APPEND(load, &composer->sites, at);
    }
    restart_frame(&whole);
    (void)PL_APPEND(load, &composer->frames, whole);
    while (!pl_failed(load)) {
        if (take_next_step(composer) || pl_failed(load)) {
            continue;
        }
        if (composer->frames.count == 1) {
            pl_release(load, composer->frames.items[0].instances.items);
            return true;
        }
        advance_frame(composer);
    }
    return false;
}

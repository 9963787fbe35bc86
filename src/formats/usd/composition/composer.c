/* Picks the next step, and keeps the frames. */
#include "formats/usd/composition/composer.h"

#include "base/limits.h"
#include "formats/usd/composition/paths.h"

#define STEP_BIT(step) (1U << (step))
#define STATED_ARC_STEPS                                                                           \
    (STEP_BIT(PL_USD_STEP_COUNT) - 1 - STEP_BIT(PL_USD_STEP_ANCESTORS) -                           \
     STEP_BIT(PL_USD_STEP_IMPLY))

static uint8_t steps_for(const pl_usd_site *site) {
    return site->opinions.count > 0 ? STATED_ARC_STEPS : 0;
}

/* ---- Adding arcs --------------------------------------------------------------------------- */

/* An arc forms a cycle if it leads to, above or below a site that led to it. Outside a frame, what
 * counts is where the arc will lead once the frame has reached its goal. */
static bool forms_cycle(const pl_usd_composer *c, const pl_usd_site *site) {
    const pl_usd_path *path = site->path;
    const pl_usd_frame *frame = &PL_LAST(&c->frames);
    for (const pl_usd_site *at = site->parent; at && path; at = at->parent) {
        if (at->stack == site->stack &&
            (pl_usd_is_within(at->path, path) || pl_usd_is_within(path, at->path))) {
            return true;
        }
        if (at == frame->top && at->parent) {
            path = pl_usd_move_path(&c->stage->names, frame->goal, at->path, path);
            frame--;
        }
    }
    return false;
}

pl_usd_site *pl_usd_add_arc(pl_usd_composer *composer, const pl_usd_site *site,
                            const pl_usd_spec *stated_in) {
    pl_load *load = composer->stage->load;
    size_t depth = 0;
    for (const pl_usd_site *at = site->parent; at; at = at->parent) {
        depth++;
    }
    if (pl_is_too_deep(load, depth)) {
        pl_fail_too_deep(load, pl_usd_place(stated_in), "references are");
    } else if (site->arc != PL_USD_VARIANT && !site->is_inert && forms_cycle(composer, site)) {
        pl_fail(load, PLINTH_ERROR_DATA, pl_usd_place(stated_in),
                "composition forms a cycle: <%s> leads back to <%s> of '%s'",
                pl_usd_spell(stated_in->path).text, pl_usd_spell(site->path).text,
                pl_path_file_name(site->stack->layer.file.path));
    }
    pl_usd_site *added =
        pl_count_effort(load, depth) && !pl_failed(load) ? pl_usd_add_site(load, site) : NULL;
    if (!added || !pl_usd_gather_opinions(load, added) ||
        !PL_APPEND(load, &composer->sites, added)) {
        return NULL;
    }
    bool has_ancestors = added->path->kind == PL_USD_PRIM_PATH &&
                         added->path->parent->kind == PL_USD_PRIM_PATH && !added->is_inert;
    added->pending =
        (uint8_t)(steps_for(added) | (has_ancestors ? STEP_BIT(PL_USD_STEP_ANCESTORS) : 0) |
                  (pl_usd_is_class_arc(added) ? STEP_BIT(PL_USD_STEP_IMPLY) : 0));
    return added;
}

/* ---- Frames -------------------------------------------------------------------------------- */

static void restart_frame(pl_usd_frame *frame) {
    for (pl_usd_site *at = frame->top; at; at = pl_usd_next_site(frame->top, at)) {
        at->pending = steps_for(at);
    }
    for (size_t step = 0; step < PL_USD_STEP_COUNT; step++) {
        frame->next[step] = frame->first;
    }
}

/* A path within a variant starts there, since the variant's owner is already in the tree. */
static bool begin_frame(pl_usd_composer *c, pl_usd_site *top) {
    pl_usd_frame frame = {.top = top, .goal = top->path, .first = c->sites.count};
    while (top->path->parent->kind == PL_USD_PRIM_PATH) {
        top->path = top->path->parent;
    }
    if (!pl_usd_gather_opinions(c->stage->load, top)) {
        return false;
    }
    restart_frame(&frame);
    return PL_APPEND(c->stage->load, &c->frames, frame);
}

/* A class's ancestors often lead back to sites that the tree has already, and that must stay as
 * weak as they are. */
static bool silence_repeats(const pl_usd_composer *c, const pl_usd_frame *frame) {
    const pl_usd_frame *outer = frame - 1;
    for (pl_usd_site *at = frame->top; (at = pl_usd_next_site(frame->top, at)) != NULL;) {
        for (size_t i = outer->first; !at->is_inert && i <= frame->first; i++) {
            const pl_usd_site *other = i < frame->first ? c->sites.items[i] : outer->top;
            at->is_inert = !other->is_inert && other->stack == at->stack && other->path == at->path;
        }
        at->opinions.count = at->is_inert ? 0 : at->opinions.count;
        if (!pl_count_effort(c->stage->load, frame->first - outer->first)) {
            return false;
        }
    }
    return true;
}

/* The sites are then the outer frame's, which follows their arcs at the goal. */
static bool end_frame(pl_usd_composer *c) {
    pl_usd_frame *frame = &PL_LAST(&c->frames);
    pl_usd_site *top = frame->top;
    bool has_specs = false;
    if (pl_usd_is_class_arc(top) && !silence_repeats(c, frame)) {
        return false;
    }
    for (pl_usd_site *at = top; at; at = pl_usd_next_site(top, at)) {
        at->pending =
            (uint8_t)(steps_for(at) | (pl_usd_is_class_arc(at) ? STEP_BIT(PL_USD_STEP_IMPLY) : 0));
        has_specs |= at->opinions.count > 0;
    }
    c->frames.count--;
    return has_specs || pl_usd_is_class_arc(top) || pl_usd_warn_of_missing_prim(top);
}

static bool advance_frame(pl_usd_composer *c) {
    pl_usd_frame *frame = &PL_LAST(&c->frames);
    pl_usd_site *top = frame->top;
    const pl_usd_token *name = pl_usd_ancestor(frame->goal, top->path->depth + 1)->name;
    if (!pl_usd_descend(&c->stage->names, top, name, pl_usd_is_instance(top, &c->order))) {
        return false;
    }
    restart_frame(frame);
    return top->path != frame->goal || end_frame(c);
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
    site->pending &= (uint8_t)~STEP_BIT(step);
    switch (step) {
    case PL_USD_STEP_ANCESTORS: return begin_frame(c, site);
    case PL_USD_STEP_REFERENCES: return pl_usd_follow_references(c, site, PL_USD_REFERENCES);
    case PL_USD_STEP_PAYLOADS: return pl_usd_follow_references(c, site, PL_USD_PAYLOAD);
    case PL_USD_STEP_INHERITS: return pl_usd_follow_classes(c, site, PL_USD_INHERITS);
    case PL_USD_STEP_IMPLY: return pl_usd_imply_class(c, site);
    case PL_USD_STEP_SPECIALIZES: return pl_usd_follow_classes(c, site, PL_USD_SPECIALIZES);
    default:
        site->variant_sets = pl_usd_compose_list(c->stage, site->opinions, "variantSetNames", NULL);
        return true;
    }
}

/* False if the innermost frame has none left. Variants come last, since any site may select them.
 */
static bool take_next_step(pl_usd_composer *c) {
    for (pl_usd_step step = 0; step < PL_USD_STEP_COUNT; step++) {
        pl_usd_site *site = next_to_need(c, &PL_LAST(&c->frames), step);
        if (site) {
            return take_step(c, site, step);
        }
    }
    return pl_usd_follow_variant(c);
}

bool pl_usd_compose(pl_usd_composer *composer, pl_usd_site *root) {
    pl_load *load = composer->stage->load;
    pl_usd_frame whole = {.top = root, .goal = root->path};
    composer->sites.count = composer->frames.count = 0;
    for (pl_usd_site *at = root; (at = pl_usd_next_site(root, at)) != NULL;) {
        (void)PL_APPEND(load, &composer->sites, at);
    }
    restart_frame(&whole);
    (void)PL_APPEND(load, &composer->frames, whole);
    while (!pl_failed(load)) {
        if (take_next_step(composer) || pl_failed(load)) {
            continue;
        }
        if (composer->frames.count == 1) {
            return true;
        }
        advance_frame(composer);
    }
    return false;
}

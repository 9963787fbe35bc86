/* Lists a layer's sublayers depth first. */
#include "formats/usd/composition/stacks.h"

#include "base/limits.h"

#include <math.h>

#define EFFORT_PER_LAYER 256

pl_usd_timing pl_usd_timing_between(const pl_usd_spec *naming, const pl_usd_document *named,
                                    const pl_usd_item *item) {
    bool is_usable = isfinite(item->offset) && isfinite(item->scale) && item->scale > 0;
    double rates = pl_usd_document_of(naming)->codes_per_second / named->codes_per_second;
    if (!is_usable) {
        pl_warn(naming->layer->names->load, "bad-settings", pl_usd_place(naming),
                "a layer offset is not finite, or its scale not above 0, so it is ignored");
    }
    return is_usable ? (pl_usd_timing){item->offset, item->scale * rates}
                     : (pl_usd_timing){0, rates};
}

/* A layer whose sublayers are being listed. */
typedef struct visit {
    pl_usd_opinion layer;
    pl_usd_items sublayers;
    size_t next;
} visit;

typedef struct stacking {
    pl_load *load;
    PL_ARRAY(visit) visits;
    PL_ARRAY(pl_usd_opinion) layers;
} stacking;

static bool enter(stacking *s, pl_usd_document *document, pl_usd_timing timing) {
    const pl_usd_spec *root = document->layer.root;
    visit entered = {{root, timing, NULL}, pl_usd_read_sublayers(&document->layer), 0};
    document->is_being_stacked = true;
    if (pl_usd_field_of(root, "layerRelocates").layer) {
        pl_warn(s->load, "unsupported-content", pl_usd_place(root),
                "relocates are ignored, so those prims keep their old paths");
    }
    if (pl_is_too_deep(s->load, s->visits.count)) {
        return pl_fail_too_deep(s->load, pl_usd_place(root), "sublayers are");
    }
    return pl_count_effort(s->load, EFFORT_PER_LAYER) &&
           PL_APPEND(s->load, &s->layers, entered.layer) && PL_APPEND(s->load, &s->visits, entered);
}

static bool enter_sublayer(pl_usd_stage *stage, stacking *s, pl_usd_opinion from,
                           const pl_usd_item *item) {
    pl_usd_document *named = item->word ? pl_usd_open_named(stage, from.spec, item->word) : NULL;
    if (named && named->is_being_stacked) {
        return pl_fail(s->load, PLINTH_ERROR_DATA, pl_usd_place(from.spec),
                       "the sublayer '%.*s' forms a cycle: it leads back to this layer",
                       PL_SPAN_ARGS(item->word->text));
    }
    return !named ||
           enter(s, named,
                 pl_usd_retime(from.timing, pl_usd_timing_between(from.spec, named, item)));
}

bool pl_usd_stack_layers(pl_usd_stage *stage, pl_usd_document *top) {
    if (top->stack.count > 0) {
        return true;
    }
    stacking s = {.load = stage->load};
    enter(&s, top, (pl_usd_timing){0, 1});
    while (!pl_failed(s.load) && s.visits.count > 0) {
        visit *last = &PL_LAST(&s.visits);
        if (last->next < last->sublayers.count) {
            enter_sublayer(stage, &s, last->layer, &last->sublayers.items[last->next++]);
        } else {
            pl_usd_document_of(last->layer.spec)->is_being_stacked = false;
            s.visits.count--;
        }
    }
    pl_release(s.load, s.visits.items);
    top->stack = (pl_usd_opinions){s.layers.items, s.layers.count};
    return !pl_failed(s.load);
}

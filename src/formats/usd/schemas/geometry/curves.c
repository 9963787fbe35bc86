/* Curves become polylines: linear ones as they are, and the rest with some points on each segment.
 */
#include "formats/usd/schemas/geometry/outline.h"

#include "base/limits.h"

#define STEPS_PER_SEGMENT 8
#define HIGHEST_ORDER 16

typedef enum basis {
    LINEAR,
    BEZIER,
    B_SPLINE,
    CATMULL_ROM,
    NURBS
} basis;

typedef struct tracing {
    pl_load *load;
    basis basis;
    bool is_periodic, is_pinned;
    pl_usd_array controls;
    pl_usd_array orders, knots, weights; /* of NURBS */
    uint32_t first_control, first_varying;
    size_t first_knot;
    PL_ARRAY(float) points;
    PL_ARRAY(uint32_t) indices, vertex_items, varying_items;
} tracing;

static bool add_point(tracing *t, pl_vector point, uint32_t control, uint32_t varying) {
    if (!PL_APPEND(t->load, &t->indices, (uint32_t)t->vertex_items.count) ||
        !PL_RESERVE(t->load, &t->points, 3) ||
        !PL_APPEND(t->load, &t->vertex_items, t->first_control + control) ||
        !PL_APPEND(t->load, &t->varying_items, t->first_varying + varying)) {
        return false;
    }
    pl_store_vector(point, t->points.items + t->points.count);
    t->points.count += 3;
    return true;
}

/* ---- Cubic curves -------------------------------------------------------------------------- */

/* A pinned curve has a phantom point beyond each end, which makes it pass through that end. */
static pl_vector control_at(const tracing *t, uint32_t count, int64_t at) {
    const float *first = t->controls.floats + 3 * (size_t)t->first_control;
    if (t->is_periodic || (at >= 0 && at < count)) {
        return pl_vector_at(first, (uint32_t)(at % count));
    }
    return pl_minus(pl_scaled(pl_vector_at(first, at < 0 ? 0 : count - 1), 2),
                    pl_vector_at(first, at < 0 ? 1 : count - 2));
}

static pl_vector point_on_segment(const tracing *t, uint32_t count, int64_t first, double share) {
    /* For each control point, its weight's terms in share cubed, share squared, share and 1. */
    static const double bases[][4][4] = {
        [BEZIER] = {{-1, 3, -3, 1}, {3, -6, 3, 0}, {-3, 3, 0, 0}, {1, 0, 0, 0}},
        [B_SPLINE] = {{-1. / 6, .5, -.5, 1. / 6},
                      {.5, -1, 0, 2. / 3},
                      {-.5, .5, .5, 1. / 6},
                      {1. / 6, 0, 0, 0}},
        [CATMULL_ROM] = {{-.5, 1, -.5, 0}, {1.5, -2.5, 0, 1}, {-1.5, 2, .5, 0}, {.5, -.5, 0, 0}}};
    pl_vector point = {0, 0, 0};
    for (int64_t i = 0; i < 4; i++) {
        const double *terms = bases[t->basis][i];
        double weight = ((terms[0] * share + terms[1]) * share + terms[2]) * share + terms[3];
        point = pl_plus(point, pl_scaled(control_at(t, count, first + i), weight));
    }
    return point;
}

static bool trace_cubic(tracing *t, uint32_t count) {
    uint32_t stride = t->basis == BEZIER ? 3 : 1;
    uint32_t phantoms = t->is_pinned && t->basis != BEZIER;
    uint32_t segments = t->is_periodic             ? count / stride
                        : count + 2 * phantoms < 4 ? 0
                                                   : (count + 2 * phantoms - 4) / stride + 1;
    uint32_t ends = segments + !t->is_periodic;
    for (uint64_t step = 0; segments > 0 && step <= (uint64_t)segments * STEPS_PER_SEGMENT;
         step++) {
        uint32_t segment = (uint32_t)PL_MIN(step / STEPS_PER_SEGMENT, segments - 1);
        double share = (double)step / STEPS_PER_SEGMENT - segment;
        int64_t first = (int64_t)segment * stride - phantoms;
        uint32_t nearest =
            (uint32_t)(first + (t->basis != BEZIER) + (int64_t)(share * stride + 0.5)) % count;
        if (!add_point(t, point_on_segment(t, count, first, share), nearest,
                       (segment + (share >= 0.5)) % ends)) {
            return false;
        }
    }
    t->first_varying += ends;
    return true;
}

/* ---- NURBS --------------------------------------------------------------------------------- */

/* De Boor's algorithm, between knots[span] and the next. */
static pl_vector point_on_span(const tracing *t, const double *knots, uint32_t order, uint32_t span,
                               double at) {
    pl_vector points[HIGHEST_ORDER];
    double weights[HIGHEST_ORDER];
    uint32_t first = span + 1 - order;
    for (uint32_t i = 0; i < order; i++) {
        uint32_t control = t->first_control + first + i;
        weights[i] = control < t->weights.count && t->weights.doubles[control] > 0
                         ? t->weights.doubles[control]
                         : 1;
        points[i] = pl_scaled(pl_vector_at(t->controls.floats, control), weights[i]);
    }
    for (uint32_t round = 1; round < order; round++) {
        for (uint32_t i = order - 1; i >= round; i--) {
            double width = knots[first + i + order - round] - knots[first + i];
            double share = width > 0 ? (at - knots[first + i]) / width : 0;
            points[i] = pl_plus(pl_scaled(points[i - 1], 1 - share), pl_scaled(points[i], share));
            weights[i] = weights[i - 1] * (1 - share) + weights[i] * share;
        }
    }
    return pl_scaled(points[order - 1], 1 / weights[order - 1]);
}

/* A curve whose knots are missing is drawn through its control points. */
static bool trace_nurbs(tracing *t, uint32_t curve, uint32_t count) {
    uint32_t order = curve < t->orders.count ? (uint32_t)t->orders.int32s[curve] : 0;
    bool has_knots = order >= 2 && order <= HIGHEST_ORDER && order <= count &&
                     t->first_knot + count + order <= t->knots.count;
    bool ok = true;
    for (uint32_t i = 0; ok && !has_knots && i < count; i++) {
        ok = add_point(t, pl_vector_at(t->controls.floats, t->first_control + i), i, i);
    }
    const double *knots = has_knots ? t->knots.doubles + t->first_knot : NULL;
    size_t start = t->indices.count;
    uint32_t steps = order == 2 ? 1 : STEPS_PER_SEGMENT;
    for (uint32_t span = order - 1; ok && knots && span < count; span++) {
        for (uint32_t step = t->indices.count > start;
             ok && knots[span + 1] > knots[span] && step <= steps; step++) {
            double at = knots[span] + (knots[span + 1] - knots[span]) * step / steps;
            uint32_t nearest = span - (order - 1) / 2;
            ok = add_point(t, point_on_span(t, knots, order, span, at), nearest, nearest);
        }
    }
    t->first_knot += knots ? count + order : 0;
    t->first_varying += count;
    return ok && pl_count_effort(t->load, (uint64_t)(t->indices.count - start) * HIGHEST_ORDER);
}

/* ---- All kinds ----------------------------------------------------------------------------- */

static bool trace_linear(tracing *t, uint32_t count) {
    bool closes = t->is_periodic && count > 2;
    for (uint32_t i = 0; i < count + closes; i++) {
        if (!PL_APPEND(t->load, &t->indices, t->first_control + i % count)) {
            return false;
        }
    }
    return true;
}

static pl_usd_array list_of(pl_usd *usd, const pl_usd_prim *prim, const char *name,
                            pl_usd_element element) {
    pl_usd_attribute stated = pl_usd_get_still(usd, prim, name);
    return pl_usd_array_of(usd, &stated, element, 1);
}

static tracing begin_tracing(pl_usd *usd, const pl_usd_prim *prim) {
    const pl_usd_token *wrap = pl_usd_word(usd, prim, "wrap");
    const pl_usd_token *stated = pl_usd_word(usd, prim, "basis");
    tracing t = {.load = usd->load,
                 .is_periodic = pl_usd_is(wrap, "periodic"),
                 .is_pinned = pl_usd_is(wrap, "pinned")};
    if (pl_usd_is(prim->type, "NurbsCurves")) {
        t.basis = NURBS;
        t.orders = list_of(usd, prim, "order", PL_USD_INT32S);
        t.knots = list_of(usd, prim, "knots", PL_USD_DOUBLES);
        t.weights = list_of(usd, prim, "pointWeights", PL_USD_DOUBLES);
    } else if (pl_usd_is(prim->type, "BasisCurves") &&
               !pl_usd_is(pl_usd_word(usd, prim, "type"), "linear")) {
        t.basis = pl_usd_is(stated, "bspline")      ? B_SPLINE
                  : pl_usd_is(stated, "catmullRom") ? CATMULL_ROM
                                                    : BEZIER;
    }
    return t;
}

bool pl_usd_outline_curves(pl_usd *usd, const pl_usd_prim *prim, pl_usd_outline *outline) {
    tracing t = begin_tracing(usd, prim);
    t.controls = outline->points;
    for (uint32_t curve = 0; curve < outline->sizes.count; curve++) {
        uint32_t count = (uint32_t)outline->sizes.int32s[curve];
        size_t start = t.indices.count;
        if (count > t.controls.count - t.first_control) {
            return pl_fail(t.load, PLINTH_ERROR_DATA, pl_usd_prim_place(prim),
                           "the curves of <%s> need more than its %u points",
                           pl_usd_spell(prim->path).text, (unsigned)t.controls.count);
        }
        if (!(t.basis == LINEAR  ? trace_linear(&t, count)
              : t.basis == NURBS ? trace_nurbs(&t, curve, count)
                                 : trace_cubic(&t, count))) {
            return false;
        }
        if (t.indices.count > INT32_MAX) {
            return pl_fail(t.load, PLINTH_ERROR_LIMIT, pl_usd_prim_place(prim),
                           "curves have too many points");
        }
        outline->sizes.int32s[curve] = (int32_t)(t.indices.count - start);
        t.first_control += count;
    }
    outline->topology = PLINTH_LINES;
    outline->indices = (pl_usd_array){.block = t.indices.items, .count = (uint32_t)t.indices.count};
    if (t.basis != LINEAR) {
        pl_release(t.load, outline->points.block);
        outline->points =
            (pl_usd_array){.floats = t.points.items, .count = (uint32_t)t.vertex_items.count};
        outline->items[0] = t.vertex_items.items;
        outline->items[1] = t.varying_items.items;
        outline->item_counts[0] = t.first_control;
        outline->item_counts[1] = t.first_varying;
    }
    return !pl_failed(t.load);
}

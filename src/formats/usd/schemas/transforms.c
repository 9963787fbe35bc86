/* Tracks can't hold shear. So where an animated prim turns within a stretched space, its operations
 * are shared out among a chain of nodes, each of which has none. */
#include "formats/usd/schemas/transforms.h"

#include "base/math/matrix.h"
#include "base/math/transform.h"
#include "formats/usd/schemas/motion/motions.h"
#include "formats/usd/schemas/origin.h"

typedef enum op_kind {
    TRANSLATE,
    SCALE,
    ROTATE,
    ORIENT,
    TRANSFORM,
    UNKNOWN_OP
} op_kind;

typedef struct op {
    op_kind kind;
    pl_span axes; /* "XYZ" for rotateXYZ and for translate; "Y" for rotateY */
    bool is_inverse;
} op;

/* Their attributes lie in an array of their own, which a motion can name. */
typedef struct op_list {
    op *ops;
    pl_usd_attribute *attributes;
    size_t count;
} op_list;

/* ---- Evaluating ---------------------------------------------------------------------------- */

static pl_vector along(char axis, double length) {
    return (pl_vector){axis == 'X' ? length : 0, axis == 'Y' ? length : 0,
                       axis == 'Z' ? length : 0};
}

/* The first axis in the name turns first, but the angles are always those about x, y and z. */
static pl_affine rotation_of(pl_span axes, const double degrees[3]) {
    pl_affine all = pl_affine_identity();
    for (size_t i = 0; i < axes.size; i++) {
        char axis = axes.start[i];
        pl_affine turn =
            pl_affine_rotation(along(axis, 1), degrees[axes.size == 1 ? 0 : axis - 'X']);
        all = pl_affine_product(&turn, &all);
    }
    return all;
}

static pl_affine orientation_of(const double q[4]) {
    double squared = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
    double s = squared > 0 ? 2 / squared : 0;
    double x = q[0], y = q[1], z = q[2], w = q[3];
    return (pl_affine){{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
                       {s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
                       {s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)},
                       {0, 0, 0}};
}

/* An operation that has no value, or one of another type, does nothing. */
static pl_affine matrix_of(const op *step, const pl_usd_attribute *attribute, double time) {
    pl_affine matrix = pl_affine_identity();
    double values[16];
    size_t wanted = step->kind == TRANSFORM ? 16 : step->kind == ORIENT ? 4 : step->axes.size;
    if (step->kind == UNKNOWN_OP || pl_usd_numbers_at(attribute, time, values) != wanted) {
        return matrix;
    }
    double parts[3] = {step->kind == SCALE, step->kind == SCALE, step->kind == SCALE};
    for (size_t i = 0; step->kind <= SCALE && i < wanted; i++) {
        parts[step->axes.start[i] - 'X'] = values[i];
    }
    switch (step->kind) {
    case TRANSLATE: matrix.translation = (pl_vector){parts[0], parts[1], parts[2]}; break;
    case SCALE:
        matrix = (pl_affine){
            along('X', parts[0]), along('Y', parts[1]), along('Z', parts[2]), {0, 0, 0}};
        break;
    case ROTATE: matrix = rotation_of(step->axes, values); break;
    case ORIENT: matrix = orientation_of(values); break;
    default: matrix = pl_usd_affine_of(values); break;
    }
    pl_affine inverse = pl_affine_identity();
    if (step->is_inverse) {
        pl_affine_invert(&matrix, &inverse);
    }
    return step->is_inverse ? inverse : matrix;
}

static pl_affine multiply_ops(const op *ops, const pl_usd_attribute *attributes, size_t count,
                              double time) {
    pl_affine product = pl_affine_identity();
    for (size_t i = 0; i < count; i++) {
        pl_affine matrix = matrix_of(&ops[i], &attributes[i], time);
        product = pl_affine_product(&product, &matrix);
    }
    return product;
}

static void evaluate_ops(const pl_usd *usd, const pl_usd_motion *motion, double time,
                         float *values) {
    pl_affine stated =
        multiply_ops(motion->data, motion->attributes, motion->attribute_count, time);
    pl_affine shifted = pl_usd_shifted(usd, motion->subject.node, &stated);
    float matrix[16];
    pl_affine_store(&shifted, matrix);
    plinth_transform transform = pl_decompose(matrix);
    pl_usd_write_transform(&transform, values);
}

/* ---- Reading ------------------------------------------------------------------------------- */

static bool take_prefix(pl_span *text, const char *prefix) {
    bool has_it = pl_span_starts_with(*text, pl_span_of(prefix));
    pl_take_bytes(text, has_it ? strlen(prefix) : 0);
    return has_it;
}

/* As in "xformOp:rotateXYZ:pivot". */
static op parse_op(pl_span name) {
    static const char *const kinds[] = {"translate", "scale", "rotate", "orient", "transform"};
    op parsed = {.kind = take_prefix(&name, "xformOp:") ? TRANSLATE : UNKNOWN_OP};
    while (parsed.kind < UNKNOWN_OP && !take_prefix(&name, kinds[parsed.kind])) {
        parsed.kind++;
    }
    size_t size = 0;
    while (size < name.size && name.start[size] >= 'X' && name.start[size] <= 'Z') {
        size++;
    }
    parsed.axes = size > 0 ? (pl_span){name.start, size} : pl_span_of("XYZ");
    parsed.kind = parsed.axes.size == 1 || parsed.axes.size == 3 ? parsed.kind : UNKNOWN_OP;
    return parsed;
}

/* Returns whether the prim ignores its parents. */
static bool read_ops(pl_usd *usd, const pl_usd_prim *prim, pl_usd_items order, op_list *list) {
    bool resets = false;
    for (size_t i = 0; i < order.count; i++) {
        pl_span name = order.items[i].word ? order.items[i].word->text : pl_span_of("");
        if (pl_usd_is(order.items[i].word, "!resetXformStack!")) {
            resets = true;
            list->count = 0;
            continue;
        }
        bool is_inverse = take_prefix(&name, "!invert!");
        op *step = &list->ops[list->count];
        *step = parse_op(name);
        step->is_inverse = is_inverse;
        list->attributes[list->count++] =
            pl_usd_attribute_named(&usd->stage, prim, pl_usd_find_token(&usd->stage.names, name));
        if (step->kind == UNKNOWN_OP) {
            PL_USD_WARN(usd, "bad-transform", prim,
                        "'%.*s' is no transform operation, so it is left out", PL_SPAN_ARGS(name));
        }
    }
    return resets;
}

/* ---- Keeping shear out of tracks ----------------------------------------------------------- */

static bool is_near(double a, double b, double size) {
    return fabs(a - b) <= 1e-5 * size;
}

static bool has_shear(const pl_affine *m) {
    double size = pl_dot(m->x, m->x) + pl_dot(m->y, m->y) + pl_dot(m->z, m->z);
    return !is_near(pl_dot(m->x, m->y), 0, size) || !is_near(pl_dot(m->y, m->z), 0, size) ||
           !is_near(pl_dot(m->z, m->x), 0, size);
}

/* Whether it may make some directions longer than others. */
static bool may_stretch(const pl_usd *usd, const op *step, const pl_usd_attribute *attribute) {
    if (step->kind != SCALE && step->kind != TRANSFORM) {
        return false;
    }
    pl_affine m = matrix_of(step, attribute, usd->rest);
    double size = pl_length(m.x);
    return pl_usd_varies(attribute) || has_shear(&m) || !is_near(pl_length(m.y), size, size) ||
           !is_near(pl_length(m.z), size, size);
}

/* How many operations from `first` on one node can take. */
static size_t count_unsheared(const pl_usd *usd, const op_list *list, size_t first) {
    bool is_stretched = false;
    for (size_t i = first; i < list->count; i++) {
        const op *step = &list->ops[i];
        pl_affine matrix = matrix_of(step, &list->attributes[i], usd->rest);
        if (has_shear(&matrix) || (is_stretched && step->kind >= ROTATE)) {
            return PL_MAX(i - first, 1);
        }
        is_stretched |= may_stretch(usd, step, &list->attributes[i]);
    }
    return list->count - first;
}

static bool place_by_ops(pl_usd *usd, plinth_node *node, op_list list) {
    bool is_animated = pl_usd_any_varies(list.attributes, list.count);
    pl_affine matrix = multiply_ops(list.ops, list.attributes, list.count, usd->rest);
    usd->nodes.items[node->index].is_animated = is_animated;
    pl_usd_place_node(usd, node, &matrix);
    if (!is_animated) {
        return true;
    }
    op *ops = pl_scratch_record(usd->load, list.count, sizeof *ops);
    bool is_baked = true;
    for (size_t i = 0; ops && i < list.count; i++) {
        ops[i] = list.ops[i];
        is_baked &= ops[i].kind == TRANSFORM || !pl_usd_varies(&list.attributes[i]);
    }
    if (has_shear(&matrix)) {
        pl_warn(usd->load, "unsupported-animation", pl_usd_place(list.attributes[0].spec),
                "an animated matrix has shear, which is left out");
    }
    return ops && pl_usd_add_motion(usd, (pl_usd_motion){.subject = {.node = node},
                                                         .evaluate = evaluate_ops,
                                                         .data = ops,
                                                         .attributes = list.attributes,
                                                         .attribute_count = list.count,
                                                         .is_baked = is_baked});
}

plinth_node *pl_usd_add_placed_node(pl_usd *usd, const pl_usd_prim *prim, plinth_node *parent,
                                    bool may_reset) {
    pl_usd_items order = pl_usd_words(usd, prim, "xformOpOrder");
    if (order.count == 0) {
        return pl_usd_add_node(usd, pl_usd_name_of(usd, prim), parent);
    }
    op_list list = {pl_allocate(usd->load, order.count, sizeof(op)),
                    pl_allocate(usd->load, order.count, sizeof(pl_usd_attribute)), 0};
    if (!list.ops || !list.attributes) {
        return NULL;
    }
    plinth_node *node = read_ops(usd, prim, order, &list) && may_reset ? NULL : parent;
    bool is_animated = pl_usd_any_varies(list.attributes, list.count);
    size_t first = 0;
    do {
        size_t count = is_animated ? count_unsheared(usd, &list, first) : list.count;
        bool is_last = first + count == list.count;
        node = pl_usd_add_node(usd, is_last ? pl_usd_name_of(usd, prim) : pl_span_of(""), node);
        if (!node ||
            !place_by_ops(usd, node, (op_list){list.ops + first, list.attributes + first, count})) {
            return NULL;
        }
        first += count;
    } while (first < list.count);
    pl_release(usd->load, list.ops);
    pl_release(usd->load, list.attributes);
    return node;
}

/* The walk keeps its own stack, as prims and instancers may nest to any depth. */
#include "formats/usd/schemas/nodes.h"

#include "base/limits.h"
#include "formats/usd/schemas/cameras_and_lights.h"
#include "formats/usd/schemas/geometry/meshes.h"
#include "formats/usd/schemas/instancers.h"
#include "formats/usd/schemas/motion/motions.h"
#include "formats/usd/schemas/motion/skeletons.h"
#include "formats/usd/schemas/motion/skins.h"
#include "formats/usd/schemas/transforms.h"

#define EFFORT_PER_NODE 64

typedef enum task_kind {
    VISIT_PRIM,
    COPY_PROTOTYPES,
    BIND_SKINS
} task_kind;

typedef struct task {
    task_kind kind;
    pl_usd_prim *prim;
    plinth_node *parent;
    bool is_drawn; /* its purpose is default or render, and not proxy or guide */

    bool is_in_prototype;
    pl_usd_instancer *instancer;
    size_t first_unbound;
} task;

typedef PL_ARRAY(task) tasks;

/* ---- What a prim is ------------------------------------------------------------------------ */

/* These say something about other prims, or about a render. */
static bool has_no_place(const pl_usd_prim *prim) {
    return pl_usd_is_among(prim->type,
                           "Material Shader NodeGraph GeomSubset BlendShape SkelAnimation Backdrop "
                           "RenderSettings RenderProduct RenderVar RenderPass");
}

/* As the usual "Looks" and "Materials" are. */
static bool is_folder_of_placeless(pl_usd *usd, pl_usd_prim *prim) {
    pl_usd_prims children =
        pl_usd_is(prim->type, "Scope") ? pl_usd_children(&usd->stage, prim) : (pl_usd_prims){0};
    size_t count = 0;
    while (count < children.count && has_no_place(children.items[count])) {
        count++;
    }
    return count > 0 && count == children.count;
}

static bool warn_if_unsupported(pl_usd *usd, const pl_usd_prim *prim) {
    return !prim->type ||
           pl_usd_is_among(prim->type, "Xform Scope SkelRoot Skeleton PointInstancer") ||
           PL_USD_WARN(usd, "unsupported-content", prim,
                       "a prim of type %.*s is only an empty node%s", PL_USD_TOKEN_ARGS(prim->type),
                       pl_ascii_lower(*prim->type->text.start) == *prim->type->text.start
                           ? "; USD's types start with a capital, as in Mesh"
                           : "");
}

static bool add_contents(pl_usd *usd, const task *at, plinth_node *node) {
    pl_usd_prim *prim = at->prim;
    if (pl_usd_is(prim->type, "Skeleton")) {
        return pl_usd_add_joints(usd, prim, node);
    }
    bool is_gprim = pl_usd_kind_of(prim) != PL_USD_NO_GPRIM;
    if (!at->is_drawn) {
        usd->stand_in = is_gprim ? prim : usd->stand_in;
        return true;
    }
    if (is_gprim) {
        return pl_usd_add_gprim(usd, prim, node);
    }
    return pl_usd_is(prim->type, "Camera") ? pl_usd_add_camera(usd, prim, node)
           : pl_usd_is_light(prim)         ? pl_usd_add_light(usd, prim, node)
                                           : warn_if_unsupported(usd, prim);
}

/* ---- Visibility and purpose ---------------------------------------------------------------- */

static bool is_invisible(const pl_usd_attribute *visibilities, size_t count, double time) {
    size_t i = 0;
    while (i < count && !pl_usd_is(pl_usd_read_word(pl_usd_blend_at(&visibilities[i], time).from),
                                   "invisible")) {
        i++;
    }
    return i < count;
}

static void evaluate_visibility(const pl_usd *usd, const pl_usd_motion *motion, double time,
                                float *values) {
    (void)usd;
    values[0] = is_invisible(motion->attributes, motion->attribute_count, time) ? 0.0F : 1.0F;
}

/* A node that has left its parent behind must answer for its prim's ancestors too. */
static bool read_visibility(pl_usd *usd, const task *at, plinth_node *node) {
    const plinth_node *top = node;
    while (top->parent && top->parent != at->parent) {
        top = top->parent;
    }
    PL_ARRAY(pl_usd_attribute) stated = {0};
    for (const pl_usd_prim *prim = at->prim; prim; prim = top->parent ? NULL : prim->parent) {
        pl_usd_attribute own =
            prim->type ? pl_usd_get(&usd->stage, prim, "visibility") : (pl_usd_attribute){0};
        if (own.spec && !PL_APPEND(usd->load, &stated, own)) {
            return false;
        }
    }
    node->hidden = is_invisible(stated.items, stated.count, usd->rest);
    bool ok = pl_usd_add_motion(
        usd, (pl_usd_motion){.subject = {.node = node, .property = PLINTH_PROPERTY_VISIBILITY},
                             .evaluate = evaluate_visibility,
                             .attributes = stated.items,
                             .attribute_count = stated.count,
                             .is_linear = true});
    pl_release(usd->load, stated.items);
    return ok;
}

static bool is_drawn(pl_usd *usd, const task *at) {
    const pl_usd_token *purpose = at->prim->type ? pl_usd_word(usd, at->prim, "purpose") : NULL;
    return purpose ? !pl_usd_is(purpose, "proxy") && !pl_usd_is(purpose, "guide") : at->is_drawn;
}

/* ---- The walk ------------------------------------------------------------------------------ */

/* An instancer's prototypes may be classes, or lie under one. */
static bool push_children(pl_usd *usd, tasks *stack, task inherited) {
    pl_usd_prims children = pl_usd_children(&usd->stage, inherited.prim);
    for (size_t i = children.count; i-- > 0;) {
        pl_usd_specifier specifier = children.items[i]->specifier;
        inherited.prim = children.items[i];
        if ((specifier == PL_USD_DEF || (specifier == PL_USD_CLASS && inherited.is_in_prototype)) &&
            !PL_APPEND(usd->load, stack, inherited)) {
            return false;
        }
    }
    return !pl_failed(usd->load);
}

static bool visit(pl_usd *usd, tasks *stack, task at) {
    pl_usd_prim *prim = at.prim;
    if (has_no_place(prim) || is_folder_of_placeless(usd, prim)) {
        return true;
    }
    if (pl_usd_metadata(prim->opinions, "clips").layer) {
        PL_USD_WARN(usd, "unsupported-animation", prim,
                    "value clips are left out; flatten the stage to keep them");
    }
    at.is_drawn = is_drawn(usd, &at);
    /* A prim with no type is only a folder, whatever attributes it has. */
    bool has_transform = prim->type && !pl_usd_is(prim->type, "Scope");
    plinth_node *node = has_transform
                            ? pl_usd_add_placed_node(usd, prim, at.parent, !at.is_in_prototype)
                            : pl_usd_add_node(usd, pl_usd_name_of(usd, prim), at.parent);
    if (!node || !pl_count_effort(usd->load, EFFORT_PER_NODE) ||
        !pl_may_go_on(usd->load, node->index) || !read_visibility(usd, &at, node) ||
        !add_contents(usd, &at, node)) {
        return false;
    }
    at.parent = node;
    if (pl_usd_is(prim->type, "PointInstancer")) {
        at.kind = COPY_PROTOTYPES;
        at.instancer = pl_usd_read_instancer(usd, prim, node);
        return at.instancer && PL_APPEND(usd->load, stack, at);
    }
    task binding = {.kind = BIND_SKINS, .prim = prim, .first_unbound = usd->unbound.count};
    return (!pl_usd_is(prim->type, "SkelRoot") || PL_APPEND(usd->load, stack, binding)) &&
           push_children(usd, stack, at);
}

/* The instancer comes up again after each copy. */
static bool copy_prototype(pl_usd *usd, tasks *stack, task at) {
    task copy = {.is_drawn = at.is_drawn, .is_in_prototype = true};
    return pl_usd_next_copy(usd, at.instancer, &copy.prim, &copy.parent)
               ? PL_APPEND(usd->load, stack, at) && PL_APPEND(usd->load, stack, copy)
               : !pl_failed(usd->load);
}

bool pl_usd_add_nodes(pl_usd *usd) {
    tasks stack = {0};
    bool ok = push_children(usd, &stack, (task){.prim = usd->stage.root, .is_drawn = true});
    while (ok && stack.count > 0) {
        task at = stack.items[--stack.count];
        switch (at.kind) {
        case VISIT_PRIM: ok = visit(usd, &stack, at); break;
        case COPY_PROTOTYPES: ok = copy_prototype(usd, &stack, at); break;
        case BIND_SKINS: ok = pl_usd_bind_skins(usd, at.prim, at.first_unbound); break;
        }
    }
    pl_release(usd->load, stack.items);
    if (ok && usd->stand_in && usd->mesh_bounds.count == 0) {
        PL_USD_WARN(usd, "unsupported-content", usd->stand_in,
                    "all the geometry has the purpose proxy or guide, which is not drawn");
    }
    return ok && pl_usd_bind_skins(usd, usd->stage.root, 0) && !pl_failed(usd->load);
}

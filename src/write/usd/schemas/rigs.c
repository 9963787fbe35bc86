/* Picks the nodes that become joints, groups them into skeletons, and finds their bind poses. */
#include "write/usd/schemas/rigs.h"

#include "write/usd/schemas/timeline.h"

/* Two bind poses are one if they differ by less than this share of their size. */
#define SAME_BIND 1e-5

typedef struct planner {
    pl_usdz_stage *stage;
    const plinth_skin **last_skins; /* for each node, the last whose joints led through it */
    pl_usdz_rig *top_rig;           /* the one with no anchor */
} planner;

static pl_usdz_node *notes_of(const planner *work, const plinth_node *node) {
    return &work->stage->nodes[node->index];
}

/* ---- Choosing joints ----------------------------------------------------------------------- */

/* Marks the skin's joints, and all between them and their lowest common ancestor. Parents come
 * before their children, so of two nodes the later one can't be that ancestor. */
static void mark_joints(const planner *work, const plinth_skin *skin) {
    const plinth_node *top = skin->joints[0];
    for (size_t i = 0; i < skin->joint_count; i++) {
        const plinth_node *at = skin->joints[i];
        notes_of(work, at)->is_joint = true;
        while (at != top && !(at && work->last_skins[at->index] == skin)) {
            const plinth_node **later = !top || (at && at->index > top->index) ? &at : &top;
            work->last_skins[(*later)->index] = skin;
            notes_of(work, *later)->is_joint = true;
            *later = (*later)->parent;
        }
    }
}

static pl_usdz_rig *rig_below(planner *work, const plinth_node *anchor) {
    pl_load *load = work->stage->load;
    pl_usdz_rig **rig = anchor ? &notes_of(work, anchor)->rig_below : &work->top_rig;
    if (!*rig) {
        *rig = pl_scratch_record(load, 1, sizeof **rig);
        if (*rig && PL_APPEND(load, &work->stage->rigs, *rig)) {
            (*rig)->anchor = anchor;
        }
    }
    return *rig;
}

static void find_needed_nodes(const planner *work) {
    const plinth_scene *scene = work->stage->scene;
    for (size_t i = scene->node_count; i-- > 0;) {
        const plinth_node *node = scene->nodes[i];
        pl_usdz_node *own = notes_of(work, node);
        own->is_needed |= node->in_scene && (node->mesh || node->camera);
        if (node->parent) {
            pl_usdz_node *parent = notes_of(work, node->parent);
            parent->is_needed |= own->is_needed || (own->is_joint && !parent->is_joint);
        }
    }
}

static uint32_t add_joint(pl_load *load, pl_usdz_rig *rig, const plinth_node *node,
                          pl_usdz_joint_role role, uint32_t parent) {
    const pl_usdz_joint joint = {node, role, parent, PL_NONE, false, pl_affine_identity()};
    return PL_APPEND(load, &rig->joints, joint) ? (uint32_t)rig->joints.count - 1 : PL_NONE;
}

/* An empty node below a joint, such as the tip of a finger, joins the skeleton too. */
static void place_node(planner *work, const plinth_node *node) {
    pl_load *load = work->stage->load;
    pl_usdz_node *own = notes_of(work, node);
    const pl_usdz_node *parent = node->parent ? notes_of(work, node->parent) : NULL;
    bool follows_joint = parent && parent->is_joint;
    own->is_joint |= follows_joint && node->in_scene && !own->is_needed;
    own->is_prim =
        own->is_needed || (node->in_scene && !own->is_joint && (!parent || parent->is_prim));
    if (node->in_scene && node->mesh && node->mesh->morph_count > 0 && !node->skin) {
        rig_below(work, node);
    }
    own->rig = !own->is_joint ? NULL : follows_joint ? parent->rig : rig_below(work, node->parent);
    if (own->rig) {
        bool is_split = pl_usdz_moves(own) && pl_usdz_has_outer_scale(work->stage, node);
        uint32_t above = follows_joint ? parent->joint : PL_NONE;
        above = is_split ? add_joint(load, own->rig, node, PL_OUTER_JOINT, above) : above;
        own->joint =
            add_joint(load, own->rig, node, is_split ? PL_INNER_JOINT : PL_WHOLE_JOINT, above);
    }
}

/* ---- Binding --------------------------------------------------------------------------------
 *
 * USD takes a vertex to a joint's space by mesh_bind and then the inverse of the joint's bind. So
 * a joint serves a skin if its bind times the skin's mesh_to_joint is the skin's mesh_bind. */

static pl_affine mesh_to_joint(const plinth_skin *skin, size_t joint) {
    return pl_affine_from_floats(skin->mesh_to_joint + 16 * joint);
}

static bool is_close(pl_vector a, pl_vector b, double size) {
    return pl_length(pl_minus(a, b)) <= SAME_BIND * size;
}

static bool is_same_bind(const pl_affine *a, const pl_affine *b) {
    return is_close(a->x, b->x, pl_length(a->x)) && is_close(a->y, b->y, pl_length(a->y)) &&
           is_close(a->z, b->z, pl_length(a->z)) &&
           is_close(a->translation, b->translation, pl_length(a->translation));
}

/* What fits the first joint that another skin has bound usually fits them all. */
static pl_affine choose_mesh_bind(const planner *work, const plinth_skin *skin) {
    for (size_t i = 0; i < skin->joint_count; i++) {
        const pl_usdz_node *node = notes_of(work, skin->joints[i]);
        const pl_usdz_joint *joint = &node->rig->joints.items[node->joint];
        pl_affine to_joint = mesh_to_joint(skin, i), inverse;
        if (joint->is_bound && pl_affine_invert(&to_joint, &inverse)) {
            pl_affine fitting = pl_affine_product(&joint->bind, &to_joint);
            pl_affine none = pl_affine_identity();
            return is_same_bind(&joint->bind, &inverse) ? none : fitting;
        }
    }
    return pl_affine_identity();
}

/* The node's joint, or a twin of it, that has this bind pose. */
static uint32_t bind_joint(const planner *work, const plinth_node *node, const pl_affine *bind) {
    pl_usdz_rig *rig = notes_of(work, node)->rig;
    uint32_t first = notes_of(work, node)->joint, at = first;
    while (rig->joints.items[at].is_bound && !is_same_bind(&rig->joints.items[at].bind, bind)) {
        uint32_t next = rig->joints.items[at].next_twin;
        next =
            next != PL_NONE ? next : add_joint(work->stage->load, rig, node, PL_TWIN_JOINT, first);
        if (next == PL_NONE) {
            return first;
        }
        rig->joints.items[at].next_twin = next;
        at = next;
    }
    if (!rig->joints.items[at].is_bound) {
        rig->joints.items[at].is_bound = true;
        rig->joints.items[at].bind = *bind;
    }
    return at;
}

static void bind_skin(const planner *work, const plinth_skin *skin, pl_usdz_skin *bound) {
    pl_load *load = work->stage->load;
    bound->rig = notes_of(work, skin->joints[0])->rig;
    bound->mesh_bind = choose_mesh_bind(work, skin);
    for (size_t i = 0; i < skin->joint_count && pl_may_go_on(load, i); i++) {
        pl_affine to_joint = mesh_to_joint(skin, i), to_mesh = pl_affine_identity();
        if (!pl_affine_invert(&to_joint, &to_mesh)) {
            pl_warn(load, "bind-pose-changed", pl_whole_model(load),
                    "the joint '%.160s' is bound with a matrix that has no inverse, which USD "
                    "needs; it gets the identity",
                    skin->joints[i]->name);
        }
        pl_affine bind = pl_affine_product(&bound->mesh_bind, &to_mesh);
        bound->joints[i] = bind_joint(work, skin->joints[i], &bind);
    }
}

bool pl_usdz_plan_rigs(pl_usdz_stage *stage) {
    const plinth_scene *scene = stage->scene;
    pl_load *load = stage->load;
    planner work = {stage,
                    .last_skins = pl_scratch_record(load, scene->node_count, sizeof(void *))};
    stage->skins = pl_scratch_record(load, scene->skin_count, sizeof *stage->skins);
    for (size_t i = 0; i < scene->node_count && !pl_failed(load); i++) {
        const plinth_node *node = scene->nodes[i];
        if (node->in_scene && node->mesh && node->skin && !stage->skins[node->skin->index].joints) {
            stage->skins[node->skin->index].joints =
                pl_scratch_record(load, node->skin->joint_count, sizeof(uint32_t));
            mark_joints(&work, node->skin);
        }
    }
    find_needed_nodes(&work);
    for (size_t i = 0; i < scene->node_count && !pl_failed(load); i++) {
        place_node(&work, scene->nodes[i]);
    }
    for (size_t i = 0; i < scene->skin_count && pl_progress(load, 0, 1); i++) {
        if (stage->skins[i].joints) {
            bind_skin(&work, scene->skins[i], &stage->skins[i]);
        }
    }
    return !pl_failed(load);
}

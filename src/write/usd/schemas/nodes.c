/* A node is an Xform, and what it places is a child of that, since nothing may lie below a Mesh.
 * Where one prim can say it all, the two are one. A mesh that is placed more than once is a
 * prototype, and each of its uses is an instance that refers to it. */
#include "write/usd/schemas/nodes.h"

#include "base/math/transform.h"
#include "write/placement.h"
#include "write/usd/schemas/blend_shapes.h"
#include "write/usd/schemas/cameras.h"
#include "write/usd/schemas/meshes.h"
#include "write/usd/schemas/rigs.h"
#include "write/usd/schemas/timeline.h"
#include "write/visibility.h"

#define MOST_USUAL_PRIMS 100000

/* ---- A node's own properties --------------------------------------------------------------- */

static void write_motion(pl_usdz_stage *stage, uint32_t prim, const plinth_node *node) {
    const plinth_transform *rest = &node->transform;
    const struct {
        const char *name;
        plinth_property property;
        const float *rest;
    } operations[] = {{"xformOp:translate", PLINTH_PROPERTY_TRANSLATION, rest->translation},
                      {"xformOp:scale:outer", PLINTH_PROPERTY_OUTER_SCALE, rest->outer_scale},
                      {"xformOp:orient", PLINTH_PROPERTY_ROTATION, rest->rotation},
                      {"xformOp:scale", PLINTH_PROPERTY_SCALE, rest->scale}};
    const char *order[PL_COUNT_OF(operations)];
    size_t count = 0;
    for (size_t i = 0; i < PL_COUNT_OF(operations); i++) {
        plinth_property property = operations[i].property;
        if (property == PLINTH_PROPERTY_OUTER_SCALE && !pl_usdz_has_outer_scale(stage, node)) {
            continue;
        }
        bool turns = property == PLINTH_PROPERTY_ROTATION;
        pl_usdz_motion motion = {0};
        pl_usdz_add_floats(stage->load, &motion, operations[i].rest, turns ? 4 : 3,
                           stage->nodes[node->index].tracks[property]);
        pl_usdz_animate(stage, prim, turns ? "quatf" : "float3", operations[i].name,
                        turns ? PL_CRATE_QUATF : PL_CRATE_VEC3F, &motion);
        order[count++] = operations[i].name;
    }
    pl_usdz_order_transform(stage, prim, order, count);
}

static void write_hiding(pl_usdz_stage *stage, uint32_t prim, pl_hiding hiding) {
    const plinth_track *track =
        hiding.animated_by
            ? stage->nodes[hiding.animated_by->index].tracks[PLINTH_PROPERTY_VISIBILITY]
            : NULL;
    if (track || hiding.is_hidden) {
        pl_usdz_motion motion = {0};
        pl_usdz_add_floats(stage->load, &motion, &(float){hiding.is_hidden ? 0.0F : 1.0F}, 1,
                           track);
        pl_usdz_animate(stage, prim, "token", "visibility", PL_CRATE_TOKEN, &motion);
    }
}

/* ---- Meshes -------------------------------------------------------------------------------- */

static bool is_instanced(const pl_usdz_stage *stage, const plinth_node *node) {
    return !pl_usdz_rig_of(stage, node) && stage->meshes[node->mesh->index].rigid_uses > 1;
}

static uint32_t prototype_of(pl_usdz_stage *stage, const plinth_mesh *mesh,
                             const pl_usdz_shapes *shapes) {
    uint32_t *prototype = &stage->meshes[mesh->index].prototype;
    if (stage->prototypes == PL_USDC_ROOT) {
        stage->prototypes = pl_usdz_add_class(stage, stage->model, "Prototypes");
    }
    if (*prototype == PL_USDC_ROOT) {
        /* An instance would inherit a displayName, so this has only a plain name. */
        *prototype = pl_usdz_add_prim(stage, stage->prototypes, "Xform", "");
        for (const pl_usdz_shape *at = shapes->items; at < shapes->items + shapes->count; at++) {
            pl_usdz_write_shape(stage, pl_usdz_add_prim(stage, *prototype, at->type, mesh->name),
                                at, NULL);
        }
    }
    return *prototype;
}

/* Makes `prim` an instance of the node's mesh, or else one of its shapes. */
static void fill_with_mesh(pl_usdz_stage *stage, uint32_t prim, const plinth_node *node,
                           size_t shape) {
    const pl_usdz_shapes *shapes = &stage->meshes[node->mesh->index].shapes;
    if (is_instanced(stage, node)) {
        pl_usdc_add_field(&stage->layer, prim, "references",
                          pl_usdc_reference(stage->file, prototype_of(stage, node->mesh, shapes)));
        pl_usdc_add_field(&stage->layer, prim, "instanceable", pl_usdc_inlined(PL_CRATE_BOOL, 1));
    } else {
        pl_usdz_write_shape(stage, prim, &shapes->items[shape], node);
    }
}

/* How many prims one placing of the node's mesh takes. */
static size_t count_mesh_prims(const pl_usdz_stage *stage, const plinth_node *node) {
    size_t shape_count = node->mesh ? stage->meshes[node->mesh->index].shapes.count : 0;
    return shape_count > 0 && is_instanced(stage, node) ? 1 : shape_count;
}

static const char *mesh_prim_type(const pl_usdz_stage *stage, const plinth_node *node,
                                  size_t shape) {
    return is_instanced(stage, node) ? "Xform"
                                     : stage->meshes[node->mesh->index].shapes.items[shape].type;
}

static void write_mesh_below(pl_usdz_stage *stage, uint32_t parent, const plinth_node *node,
                             pl_hiding hiding) {
    size_t count = count_mesh_prims(stage, node);
    for (size_t i = 0; i < count * node->instance_count && !pl_failed(stage->load) &&
                       pl_may_go_on(stage->load, i);
         i++) {
        uint32_t prim = pl_usdz_add_prim(stage, parent, mesh_prim_type(stage, node, i % count),
                                         node->mesh->name);
        pl_usdz_place(stage, prim, node->mesh_to_node + 16 * (i / count));
        write_hiding(stage, prim, hiding);
        fill_with_mesh(stage, prim, node, i % count);
    }
}

/* ---- The tree ------------------------------------------------------------------------------ */

static bool adds_no_name(const char *name, const plinth_node *node) {
    return !*name || strcmp(name, node->name) == 0;
}

static bool is_bare_leaf(const pl_usdz_stage *stage, const plinth_node *node) {
    return node->in_scene && node->child_count == 0 && !stage->nodes[node->index].rig_below;
}

static bool is_just_its_mesh(const pl_usdz_stage *stage, const plinth_node *node) {
    return is_bare_leaf(stage, node) && !node->camera && count_mesh_prims(stage, node) == 1 &&
           node->instance_count == 1 && pl_is_identity(node->mesh_to_node) &&
           (is_instanced(stage, node) || adds_no_name(node->mesh->name, node));
}

static void write_contents(pl_usdz_stage *stage, uint32_t prim, const plinth_node *node,
                           pl_hiding hiding) {
    write_mesh_below(stage, prim, node, hiding);
    if (node->camera) {
        const plinth_transform turn = pl_aim(node->camera->node_direction, node->camera->node_up);
        uint32_t camera = pl_usdz_add_prim(stage, prim, "Camera", node->camera->name);
        float matrix[16];
        pl_compose(&turn, matrix);
        pl_usdz_place(stage, camera, matrix);
        pl_usdz_write_camera(stage, camera, node->camera);
    }
}

static void write_node(pl_usdz_stage *stage, const plinth_node *node, const pl_node_hiding *plan) {
    pl_usdz_node *own = &stage->nodes[node->index];
    uint32_t parent = node->parent ? stage->nodes[node->parent->index].prim : stage->model;
    bool is_mesh = is_just_its_mesh(stage, node);
    const pl_hiding none = {0};
    if (own->prim == PL_USDC_ROOT) {
        own->prim = pl_usdz_add_prim(
            stage, parent, is_mesh ? mesh_prim_type(stage, node, 0) : "Xform", node->name);
    }
    if (pl_usdz_moves(own)) {
        write_motion(stage, own->prim, node);
    } else {
        pl_usdz_place(stage, own->prim, node->node_to_parent);
    }
    write_hiding(stage, own->prim, plan->is_passed_on ? none : plan->hiding);
    if (node->in_scene && node->mesh && node->mesh->morph_count > 0) {
        pl_usdz_name_blend_shapes(stage, node);
    }
    if (is_mesh) {
        fill_with_mesh(stage, own->prim, node, 0);
    } else if (node->in_scene) {
        write_contents(stage, own->prim, node, plan->is_passed_on ? plan->hiding : none);
    }
}

/* The scene's only root, if that just groups the rest. An app moves the default prim as it likes.
 */
static const plinth_node *find_plain_root(const pl_usdz_stage *stage) {
    const plinth_node *root = NULL;
    for (size_t i = 0; i < stage->scene->node_count; i++) {
        const plinth_node *node = stage->scene->nodes[i];
        const pl_usdz_node *own = &stage->nodes[i];
        if (node->parent || !(own->is_prim || own->is_joint)) {
            continue;
        }
        if (root || own->is_joint || node->mesh || pl_usdz_moves(own) ||
            !pl_is_identity(node->node_to_parent)) {
            return NULL;
        }
        root = node;
    }
    return root;
}

/* Skinning happens only below a SkelRoot. Unless that states its extent, viewers frame just the
 * joints in it. */
static void write_model(pl_usdz_stage *stage) {
    static const char *const translate = "xformOp:translate";
    const double *origin = stage->scene->origin;
    const plinth_node *root = find_plain_root(stage);
    stage->model =
        pl_usdz_add_prim(stage, PL_USDC_ROOT, stage->rigs.count > 0 ? "SkelRoot" : "Xform",
                         root ? root->name : "Model");
    pl_usdc_add_field(&stage->layer, stage->model, "kind", pl_usdc_token(stage->file, "component"));
    if (stage->rigs.count > 0) {
        pl_usdz_set(stage, stage->model, "float3[]", "extent",
                    pl_usdc_array(stage->file, PL_CRATE_VEC3F, &stage->scene->bounds, 2));
    }
    if (root) {
        stage->nodes[root->index].prim = stage->model;
    }
    if (origin[0] != 0 || origin[1] != 0 || origin[2] != 0) {
        pl_usdz_set(stage, stage->model, "double3", translate,
                    pl_usdc_item(stage->file, PL_CRATE_VEC3D, origin));
        pl_usdz_order_transform(stage, stage->model, &translate, 1);
    }
}

/* Only meshes are instanced, so a scene that repeats whole trees grows. */
static void warn_if_crowded(const pl_usdz_stage *stage) {
    size_t count = 0;
    for (size_t i = 0; i < stage->scene->node_count; i++) {
        count += stage->nodes[i].is_prim ? PL_MAX(stage->scene->nodes[i]->instance_count, 1) : 0;
    }
    if (count > MOST_USUAL_PRIMS) {
        pl_warn(stage->load, "crowded-package", pl_whole_model(stage->load),
                "the package has %zu prims, so it is slow to open, and loading it may need higher "
                "limits",
                count);
    }
}

bool pl_usdz_write_nodes(pl_usdz_stage *stage) {
    const plinth_scene *scene = stage->scene;
    const pl_node_hiding *hidings = pl_plan_hiding(stage->load, scene);
    warn_if_crowded(stage);
    write_model(stage);
    for (size_t i = 0; i < scene->node_count && pl_progress(stage->load, i, scene->node_count);
         i++) {
        if (stage->nodes[i].is_prim) {
            write_node(stage, scene->nodes[i], &hidings[i]);
        }
    }
    return !pl_failed(stage->load);
}

/* Puts the models into a tree, parents first. */
#include "formats/fbx/scene/nodes.h"

#include "base/math/matrix.h"
#include "base/math/transform.h"
#include "formats/fbx/scene/extras.h"
#include "formats/fbx/scene/transforms.h"

/* What is known of an object while the tree is put together. */
typedef struct member {
    const pl_fbx_object *parent; /* NULL for a root */
    const pl_fbx_object *waiting_child;
    pl_fbx_heritage heritage;
    bool is_reached;
} member;

static bool is_model_link(const pl_fbx_link *link) {
    return link->property.size == 0 && pl_fbx_is(link->object, "Model", NULL);
}

/* MotionBuilder saves its viewports as cameras, and exporters of version 6 imitate it. */
static bool is_viewport(const pl_fbx_object *model) {
    static const char *const names[] = {"Producer Perspective", "Producer Top",  "Producer Bottom",
                                        "Producer Front",       "Producer Back", "Producer Right",
                                        "Producer Left"};
    for (size_t i = 0; i < PL_COUNT_OF(names); i++) {
        if (pl_span_equals(model->name, pl_span_of(names[i]))) {
            return pl_fbx_is(model, "Model", "Camera");
        }
    }
    return pl_fbx_is(model, "Model", "CameraSwitcher");
}

const pl_fbx_object *pl_fbx_attribute(const pl_fbx *fbx, const pl_fbx_object *model,
                                      const char *subclass) {
    const pl_fbx_object *attribute = pl_fbx_source(model, "NodeAttribute", subclass);
    if (!attribute && fbx->document->version < 7000 && pl_fbx_is(model, "Model", subclass)) {
        attribute = model;
    }
    return attribute && !is_viewport(model) ? attribute : NULL;
}

/* Each link moves a model to a new parent, so the last one counts. */
static bool find_parent(const pl_fbx *fbx, const pl_fbx_object *model, member *own) {
    bool has_several = false;
    for (size_t i = 0; i < model->destination_count; i++) {
        if (is_model_link(&model->destinations[i])) {
            has_several |= own->parent && own->parent != model->destinations[i].object;
            own->parent = model->destinations[i].object;
        }
    }
    return !has_several ||
           pl_warn(fbx->load, "several-parents", pl_fbx_place(fbx->document, model->record),
                   "a model has several parents; it is placed in the last");
}

static bool set_geometric_transform(const pl_fbx *fbx, const pl_fbx_object *model,
                                    plinth_node *node) {
    plinth_transform transform = pl_fbx_read_geometric_transform(model);
    float matrix[16];
    pl_compose(&transform, matrix);
    if (!pl_is_identity(matrix)) {
        node->mesh_to_node = pl_publish_items(fbx->load, matrix, 1, sizeof matrix);
    }
    return node->mesh_to_node != NULL;
}

static bool add_node(pl_fbx *fbx, const pl_fbx_object *model, member *members) {
    member *own = &members[model->index];
    plinth_node *parent = own->parent ? fbx->made[own->parent->index].node : NULL;
    plinth_node *node = pl_add_node(fbx->builder, model->name, parent);
    if (!node || !PL_APPEND(fbx->load, &fbx->models, model)) {
        return false;
    }
    fbx->made[model->index].node = node;
    fbx->builder->has_skeleton |= pl_span_is_among(model->subclass, "limbnode limb root");
    pl_fbx_placement placement = pl_fbx_read_placement(model);
    plinth_transform transform = pl_fbx_evaluate_placement(
        &placement, own->parent ? &members[own->parent->index].heritage : NULL,
        fbx->builder->origin, &own->heritage);
    pl_set_node_transform(node, &transform);
    return set_geometric_transform(fbx, model, node) &&
           pl_fbx_read_extras(fbx, model, &node->extras);
}

/* Climbs to the first ancestor that has a node, and adds the rest on the way back down. */
static bool add_with_ancestors(pl_fbx *fbx, const pl_fbx_object *model, member *members) {
    const pl_fbx_object *top = NULL;
    for (; model && !fbx->made[model->index].node; model = members[model->index].parent) {
        member *own = &members[model->index];
        if (own->is_reached) {
            return pl_fail(fbx->load, PLINTH_ERROR_DATA, pl_fbx_place(fbx->document, model->record),
                           "the connections form a cycle: model '%.*s' is its own ancestor",
                           PL_SPAN_ARGS(model->name));
        }
        own->is_reached = true;
        own->waiting_child = top;
        top = model;
        if (!find_parent(fbx, model, own)) {
            return false;
        }
    }
    while (top && add_node(fbx, top, members)) {
        top = members[top->index].waiting_child;
    }
    return !top;
}

bool pl_fbx_add_nodes(pl_fbx *fbx) {
    const pl_fbx_graph *graph = fbx->graph;
    member *members = pl_allocate_zeroed(fbx->load, graph->object_count + 1, sizeof *members);
    bool ok = members != NULL;
    for (size_t i = 0; ok && i < graph->object_count; i++) {
        const pl_fbx_object *object = &graph->objects[i];
        if (pl_fbx_is(object, "Model", NULL)) {
            ok = is_viewport(object) || add_with_ancestors(fbx, object, members);
        }
    }
    pl_release(fbx->load, members);
    if (!ok) {
        return false;
    }
    pl_place_nodes(fbx->builder);
    return true;
}

/* Reads the prototypes, counts what they will place, and then adds the nodes, parents first. */
#include "formats/collada/nodes.h"

#include "base/limits.h"
#include "formats/collada/cameras_and_lights.h"
#include "scene/extras.h"

/* Counts stop here, so that they can't overflow. */
#define COUNT_CEILING (UINT64_C(1) << 40)

/* ---- Prototypes ---------------------------------------------------------------------------- */

static void put_text(pl_extras *extras, const char *key, pl_span text) {
    const char *string = text.size > 0 ? pl_scratch_string(extras->load, text) : NULL;
    if (string) {
        pl_json_put_string(&extras->json, key, string);
    }
}

static bool read_names(const pl_dae *dae, pl_dae_prototype *prototype) {
    pl_span id = pl_dae_attribute(prototype->element, "id");
    pl_span name = pl_dae_attribute(prototype->element, "name");
    pl_span properties = pl_dae_text(pl_dae_extra(prototype->element, "user_properties"));
    prototype->name = id.size > 0     ? id
                      : name.size > 0 ? name
                                      : pl_dae_attribute(prototype->element, "sid");
    name.size = pl_span_equals(name, prototype->name) ? 0 : name.size;
    if (name.size + properties.size == 0) {
        return true;
    }
    pl_extras extras;
    pl_begin_extras(&extras, dae->load);
    put_text(&extras, "name", name);
    put_text(&extras, "user_properties", properties);
    return pl_end_extras(&extras, &prototype->extras);
}

static pl_xml_element *choose_scene(pl_dae *dae) {
    const pl_xml_element *named =
        pl_xml_child(pl_xml_child(dae->xml.root, "scene"), "instance_visual_scene");
    pl_xml_element *chosen = pl_dae_find(dae, "visual_scene", pl_dae_attribute(named, "url"));
    PL_DAE_EACH(scene, dae, "library_visual_scenes", "visual_scene") {
        chosen = chosen ? chosen : scene;
    }
    return chosen;
}

/* Few files need the names, so they are listed at the first need. */
static pl_xml_element *find_by_name(pl_dae *dae, const pl_xml_element *instance, pl_span url) {
    if (!dae->named_scene) {
        const pl_xml_element *scene = dae->named_scene = choose_scene(dae);
        for (pl_xml_element *at = scene->first_child; at; at = pl_dae_next_within(scene, at)) {
            pl_span name = pl_dae_attribute(pl_dae_is(at, "node") ? at : NULL, "name");
            if (name.size > 0 && !pl_dae_name_within(dae, scene, name, at)) {
                return NULL;
            }
        }
    }
    pl_xml_element *found = pl_dae_find_within(dae, dae->named_scene, url);
    /* A node is often named after the missing thing that it places. */
    const pl_xml_element *above = instance;
    while (above && above != found) {
        above = above->parent;
    }
    return !above && pl_dae_is(found, "node") ? found : NULL;
}

/* A library's node comes before any other with its id. Some exporters write a name for the id. */
static pl_xml_element *find_instanced(pl_dae *dae, const pl_xml_element *instance) {
    pl_span url = pl_dae_attribute(instance, "url");
    pl_xml_element *found = pl_dae_find_within(dae, dae->xml.root, url);
    found = pl_dae_is(found, "node") ? found : pl_dae_find(dae, "node", url);
    found = found ? found : pl_dae_find(dae, "visual_scene", url);
    found = found ? found : find_by_name(dae, instance, url);
    return found ? found : pl_dae_follow(dae, instance, "url", "node");
}

/* The lists of a prototype, until their lengths are known. */
typedef struct contents {
    PL_ARRAY(pl_dae_step) steps;
    PL_ARRAY(pl_dae_child) children;
    PL_ARRAY(pl_dae_instance) rigid;
    PL_ARRAY(pl_dae_instance) deformed;
    PL_ARRAY(pl_xml_element *) attachments;
} contents;

static bool read_content(pl_dae *dae, pl_xml_element *element, contents *all) {
    pl_load *load = dae->load;
    if (pl_dae_is(element, "node") || pl_dae_is(element, "instance_node")) {
        bool is_instance = !pl_dae_is(element, "node");
        pl_dae_child child = {is_instance ? find_instanced(dae, element) : element, is_instance};
        return !child.element || PL_APPEND(load, &all->children, child);
    }
    if (pl_dae_is(element, "instance_geometry") || pl_dae_is(element, "instance_controller")) {
        pl_dae_instance instance;
        return !pl_dae_read_instance(dae, element, &instance) ||
               (instance.skin || instance.morph ? PL_APPEND(load, &all->deformed, instance)
                                                : PL_APPEND(load, &all->rigid, instance));
    }
    if (pl_dae_is(element, "instance_camera") || pl_dae_is(element, "instance_light")) {
        pl_xml_element *placed =
            pl_dae_follow(dae, element, "url", element->name + strlen("instance_"));
        return !placed || PL_APPEND(load, &all->attachments, placed);
    }
    pl_dae_step step;
    return !pl_dae_read_step(dae, element, &step) || PL_APPEND(load, &all->steps, step);
}

static void *copy_items(pl_load *load, const void *items, size_t count, size_t item_size) {
    void *copy = count > 0 ? pl_scratch_record(load, count, item_size) : NULL;
    return copy ? memcpy(copy, items, count * item_size) : NULL;
}

#define COPY_OF(load, array) copy_items(load, (array).items, (array).count, sizeof *(array).items)

static bool keep_contents(pl_load *load, const contents *all, pl_dae_prototype *prototype) {
    prototype->steps = COPY_OF(load, all->steps);
    prototype->step_count = all->steps.count;
    prototype->children = COPY_OF(load, all->children);
    prototype->child_count = all->children.count;
    prototype->attachments = COPY_OF(load, all->attachments);
    prototype->attachment_count = all->attachments.count;
    prototype->instance_count = all->rigid.count + all->deformed.count;
    prototype->node_count = 1 + all->deformed.count + all->attachments.count;
    pl_dae_instance *rigid = COPY_OF(load, all->rigid);
    pl_dae_instance *deformed = COPY_OF(load, all->deformed);
    prototype->shapes = pl_scratch_record(load, all->deformed.count + 1, sizeof(pl_dae_shape));
    if (pl_failed(load)) {
        return false;
    }
    for (size_t i = 0; i < all->deformed.count; i++) {
        prototype->shapes[prototype->shape_count++] =
            (pl_dae_shape){.instances = deformed + i, .instance_count = 1};
    }
    if (rigid) {
        prototype->shapes[prototype->shape_count++] =
            (pl_dae_shape){.instances = rigid, .instance_count = all->rigid.count};
    }
    return true;
}

static pl_dae_prototype *read_prototype(pl_dae *dae, pl_xml_element *element, contents *all) {
    pl_dae_prototype *prototype = pl_scratch_record(dae->load, 1, sizeof *prototype);
    if (!prototype) {
        return NULL;
    }
    element->user = prototype;
    prototype->element = element;
    prototype->visibility = pl_dae_number(dae, pl_dae_extra(element, "visibility"), 1);
    prototype->is_joint = pl_span_is(pl_dae_attribute(element, "type"), "JOINT");
    dae->builder->has_skeleton |= prototype->is_joint;
    all->steps.count = all->children.count = all->attachments.count = 0;
    all->rigid.count = all->deformed.count = 0;
    for (pl_xml_element *at = element->first_child; at; at = at->next_sibling) {
        if (!read_content(dae, at, all)) {
            return NULL;
        }
    }
    if (dae->is_from_new_blender) {
        pl_dae_mend_blenders_order(all->steps.items, all->steps.count);
    }
    return keep_contents(dae->load, all, prototype) && read_names(dae, prototype) ? prototype
                                                                                  : NULL;
}

/* How far a walk down the tree has got at one level. */
typedef struct visit {
    pl_dae_prototype *prototype;
    size_t next_child;
    plinth_node *node;
} visit;

typedef PL_ARRAY(visit) visits;

static bool read_prototypes(pl_dae *dae, pl_xml_element *scene) {
    contents all = {0};
    visits path = {0};
    pl_dae_prototype *root = read_prototype(dae, scene, &all);
    bool ok = root && PL_APPEND(dae->load, &path, (visit){.prototype = root});
    while (ok && path.count > 0) {
        visit *at = &PL_LAST(&path);
        pl_dae_prototype *parent = at->prototype;
        if (at->next_child == parent->child_count) {
            parent->is_counted = true;
            path.count--;
            continue;
        }
        pl_xml_element *element = parent->children[at->next_child].element;
        pl_dae_prototype *child = element->user;
        if (!child) {
            child = read_prototype(dae, element, &all);
            ok = child && PL_APPEND(dae->load, &path, (visit){.prototype = child});
        } else if (child->is_counted) {
            parent->node_count = PL_MIN(parent->node_count + child->node_count, COUNT_CEILING);
            parent->instance_count =
                PL_MIN(parent->instance_count + child->instance_count, COUNT_CEILING);
            at->next_child++;
        } else {
            ok = PL_DAE_FAIL(dae, element, "the nodes form a cycle: '%.*s' is its own ancestor",
                             PL_SPAN_ARGS(child->name));
        }
    }
    return ok;
}

/* ---- Nodes --------------------------------------------------------------------------------- */

static plinth_node *add_node(pl_dae *dae, const pl_dae_prototype *prototype, pl_span name,
                             plinth_node *parent) {
    plinth_node *node = pl_add_node(dae->builder, name, parent);
    pl_dae_node own = {
        .prototype = prototype,
        .end = (uint32_t)dae->builder->nodes.count,
        .copy = parent ? dae->nodes.items[parent->index].copy : PL_NONE,
        .to_world = prototype ? pl_dae_multiply_steps(prototype->steps, prototype->step_count)
                              : pl_affine_identity()};
    if (parent) {
        own.to_world = pl_affine_product(&dae->nodes.items[parent->index].to_world, &own.to_world);
    }
    return node && PL_APPEND(dae->load, &dae->nodes, own) ? node : NULL;
}

/* A node holds one mesh, one camera and one light, so any further one gets a child of its own. */
static bool add_contents(pl_dae *dae, const pl_dae_prototype *prototype, plinth_node *node) {
    for (size_t i = 0; i < prototype->shape_count; i++) {
        plinth_node *holder = i == 0 && node ? node : add_node(dae, NULL, prototype->name, node);
        if (!holder) {
            return false;
        }
        dae->nodes.items[holder->index].shape = &prototype->shapes[i];
    }
    for (size_t i = 0; i < prototype->attachment_count; i++) {
        pl_xml_element *placed = prototype->attachments[i];
        bool has_room = node && (pl_dae_is(placed, "camera") ? !node->camera : !node->light);
        plinth_node *holder = has_room ? node : add_node(dae, NULL, prototype->name, node);
        if (!holder || !pl_dae_add_camera_or_light(dae, placed, holder)) {
            return false;
        }
    }
    return true;
}

static plinth_node *add_child(pl_dae *dae, pl_dae_child child, plinth_node *parent) {
    const pl_dae_prototype *prototype = child.element->user;
    plinth_node *node = add_node(dae, prototype, prototype->name, parent);
    if (!node || !pl_count_effort(dae->load, 8 * (uint64_t)prototype->step_count)) {
        return NULL;
    }
    if (child.is_instance) {
        dae->nodes.items[node->index].copy = (uint32_t)node->index;
    }
    node->extras = prototype->extras;
    node->hidden = prototype->visibility <= 0;
    pl_dae_subject moved = {.owner = child.element, .node = node};
    pl_dae_subject shown = {
        .owner = child.element, .property = PLINTH_PROPERTY_VISIBILITY, .node = node};
    return pl_dae_add_subject(dae, moved) && pl_dae_add_subject(dae, shown) &&
                   add_contents(dae, prototype, node)
               ? node
               : NULL;
}

/* Reserving the nodes first refuses at once a few lines that would place more than memory holds. */
static bool add_tree(pl_dae *dae, pl_dae_prototype *scene) {
    visits path = {0};
    bool ok = pl_check_instances(dae->load, scene->instance_count) &&
              PL_RESERVE(dae->load, &dae->nodes, (size_t)PL_MIN(scene->node_count, SIZE_MAX)) &&
              add_contents(dae, scene, NULL) &&
              PL_APPEND(dae->load, &path, (visit){.prototype = scene});
    while (ok && path.count > 0) {
        visit *at = &PL_LAST(&path);
        if (at->next_child < at->prototype->child_count) {
            pl_dae_child child = at->prototype->children[at->next_child++];
            visit next = {child.element->user, 0, add_child(dae, child, at->node)};
            ok = next.node && PL_APPEND(dae->load, &path, next) &&
                 (dae->nodes.count % 1024 != 0 || pl_progress(dae->load, 0, 1));
            continue;
        }
        if (at->node) {
            dae->nodes.items[at->node->index].end = (uint32_t)dae->nodes.count;
        }
        path.count--;
    }
    return ok;
}

/* ---- The scene ----------------------------------------------------------------------------- */

static bool warn_of_other_scenes(pl_dae *dae) {
    PL_DAE_EACH(scene, dae, "library_visual_scenes", "visual_scene") {
        if (!scene->user && pl_xml_child(scene, "node")) {
            PL_DAE_WARN(dae, "unsupported-content", scene, "the further scene '%.*s' is left out",
                        PL_SPAN_ARGS(pl_dae_name(scene)));
        }
    }
    return !pl_failed(dae->load);
}

/* A file with no scene is a library, whose geometries each get a node. */
static bool add_geometries(pl_dae *dae) {
    PL_DAE_EACH(element, dae, "library_geometries", "geometry") {
        pl_dae_shape *shape = pl_scratch_record(dae->load, 1, sizeof *shape);
        pl_dae_instance *instance = pl_scratch_record(dae->load, 1, sizeof *instance);
        pl_dae_geometry *geometry = pl_dae_geometry_of(dae, element);
        if (!shape || !instance || !geometry ||
            !add_node(dae, NULL, pl_dae_attribute(element, "id"), NULL)) {
            return false;
        }
        instance->geometry = geometry;
        *shape = (pl_dae_shape){.instances = instance, .instance_count = 1};
        PL_LAST(&dae->nodes).shape = shape;
    }
    return true;
}

bool pl_dae_add_nodes(pl_dae *dae) {
    pl_xml_element *scene = choose_scene(dae);
    return scene ? read_prototypes(dae, scene) && warn_of_other_scenes(dae) &&
                       add_tree(dae, scene->user)
                 : add_geometries(dae);
}

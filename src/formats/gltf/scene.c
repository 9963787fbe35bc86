/* Picks one of the file's scenes, and makes the nodes that it needs: its own, and the joints that
 * their skins have elsewhere. With options.keep_all it makes them all. */
#include "formats/gltf/geometry/geometry.h"
#include "formats/gltf/hierarchy.h"
#include "formats/gltf/lods.h"
#include "formats/gltf/metadata.h"
#include "formats/gltf/nodes.h"
#include "formats/gltf/stages.h"
#include "text/number.h"

#include <stdio.h>

/* ---- Which scene --------------------------------------------------------------------------- */

static bool list_scene_names(pl_gltf *gltf) {
    const char **names = pl_record(gltf->load, gltf->scenes.count, sizeof *names);
    for (uint32_t i = 0; !pl_failed(gltf->load) && i < gltf->scenes.count; i++) {
        pl_span name;
        if (pl_gltf_name(pl_json_item(&gltf->scenes, i), &name)) {
            names[i] = pl_scene_string(gltf->load, name);
        }
    }
    gltf->builder->scene_names = names;
    gltf->builder->scene_count = gltf->scenes.count;
    return !pl_failed(gltf->load);
}

static bool find_scene(const pl_gltf *gltf, const char *wanted, uint32_t *index) {
    char choices[320] = "none";
    for (size_t i = 0, used = 0; i < gltf->scenes.count; i++, used = strlen(choices)) {
        const char *name = gltf->builder->scene_names[i];
        if (strcmp(name, wanted) == 0) {
            *index = (uint32_t)i;
            return true;
        }
        snprintf(choices + used, sizeof choices - used, "%s%zu '%.60s'", i ? ", " : "", i, name);
    }
    int32_t number;
    if (pl_parse_integer(pl_span_of(wanted), &number) && (uint32_t)number < gltf->scenes.count) {
        *index = (uint32_t)number;
        return true;
    }
    return pl_fail(gltf->load, PLINTH_ERROR_ARGUMENT, pl_whole_model(gltf->load),
                   "there is no scene '%.100s'; the file has %s", wanted, choices);
}

/* `scene` is absent if the file has none. */
static bool pick_scene(pl_gltf *gltf, pl_json *scene) {
    const char *wanted = gltf->load->options.scene;
    uint32_t index = 0;
    if (!list_scene_names(gltf) ||
        (wanted ? !find_scene(gltf, wanted, &index)
                : gltf->scenes.count > 0 &&
                      !pl_json_index(gltf->root, "scene", &gltf->scenes, &index))) {
        return false;
    }
    gltf->builder->scene_index = index;
    *scene = gltf->scenes.count > 0 ? pl_json_item(&gltf->scenes, index) : (pl_json){0};
    return true;
}

/* ---- Which nodes --------------------------------------------------------------------------- */

typedef enum role {
    UNUSED,
    BARE,      /* outside the scene, but needed for its transform */
    ELSEWHERE, /* outside the scene, and kept whole */
    SHOWN
} role;

typedef struct selection {
    pl_gltf *gltf;
    pl_gltf_links *links;
    uint8_t *roles;
    PL_ARRAY(uint32_t) roots; /* of the trees that have a node with a role */
    bool *uses_skin;
} selection;

static bool need_node(selection *chosen, uint32_t node) {
    for (; node != PL_NONE && chosen->roles[node] == UNUSED; node = chosen->links[node].parent) {
        chosen->roles[node] = BARE;
        if (chosen->links[node].root == node &&
            !PL_APPEND(chosen->gltf->load, &chosen->roots, node)) {
            return false;
        }
    }
    return true;
}

static bool need_nodes(selection *chosen, pl_json owner, const char *key, role given) {
    pl_json list;
    if (!pl_json_array(owner, key, &list)) {
        return false;
    }
    for (pl_json item = pl_json_first(list); pl_json_exists(item); item = pl_json_next(item)) {
        uint32_t node = 0;
        if (!pl_json_index(item, NULL, &chosen->gltf->nodes, &node) || !need_node(chosen, node)) {
            return false;
        }
        chosen->roles[node] = (uint8_t)PL_MAX(chosen->roles[node], given);
    }
    return true;
}

static bool need_all_nodes(selection *chosen, role given) {
    for (uint32_t i = 0; i < chosen->gltf->nodes.count; i++) {
        if (pl_gltf_is_folded_node(chosen->gltf, i)) {
            continue;
        }
        if (!need_node(chosen, i)) {
            return false;
        }
        chosen->roles[i] = (uint8_t)PL_MAX(chosen->roles[i], given);
    }
    return true;
}

/* With no scene, all nodes are shown. */
static bool show_nodes(selection *chosen, pl_json scene) {
    const pl_gltf_links *links = chosen->links;
    if (pl_json_exists(scene) ? !need_nodes(chosen, scene, "nodes", SHOWN)
                              : !need_all_nodes(chosen, SHOWN)) {
        return false;
    }
    for (size_t i = 0; i < chosen->roots.count; i++) {
        for (uint32_t node = pl_gltf_next_in_tree(links, chosen->roots.items[i]); node != PL_NONE;
             node = pl_gltf_next_in_tree(links, node)) {
            if (chosen->roles[links[node].parent] == SHOWN) {
                chosen->roles[node] = SHOWN;
            }
        }
    }
    return true;
}

static bool keep_other_nodes(selection *chosen) {
    return !pl_gltf_wants_all_scenes(chosen->gltf) || need_all_nodes(chosen, ELSEWHERE);
}

static bool find_skin(const selection *chosen, uint32_t node, uint32_t *skin) {
    const pl_gltf *gltf = chosen->gltf;
    *skin = PL_NONE;
    return chosen->roles[node] < ELSEWHERE ||
           pl_json_index(pl_json_item(&gltf->nodes, node), "skin", &gltf->skins, skin);
}

static bool need_joints(selection *chosen) {
    const pl_gltf *gltf = chosen->gltf;
    for (uint32_t node = 0; node < gltf->nodes.count; node++) {
        uint32_t skin;
        if (!find_skin(chosen, node, &skin)) {
            return false;
        }
        if (skin == PL_NONE || chosen->uses_skin[skin]) {
            continue;
        }
        pl_json stated = pl_json_item(&gltf->skins, skin);
        chosen->uses_skin[skin] = true;
        if (pl_json_count(pl_json_get(stated, "joints")) == 0) {
            return pl_json_fail(stated, "has no joints");
        }
        if (!need_nodes(chosen, stated, "joints", BARE)) {
            return false;
        }
    }
    return true;
}

/* ---- Making them --------------------------------------------------------------------------- */

static bool make_node(const selection *chosen, uint32_t index) {
    pl_gltf *gltf = chosen->gltf;
    pl_json stated = pl_json_item(&gltf->nodes, index);
    uint32_t parent = chosen->links[index].parent;
    uint32_t mesh = PL_NONE;
    plinth_node *node =
        pl_gltf_add_node(gltf, stated, parent == PL_NONE ? NULL : gltf->made_nodes[parent]);
    gltf->made_nodes[index] = node;
    if (!node) {
        return false;
    }
    node->file_index = index;
    node->in_scene = chosen->roles[index] == SHOWN;
    return chosen->roles[index] == BARE ||
           (pl_json_index(stated, "mesh", &gltf->meshes, &mesh) &&
            (mesh == PL_NONE || pl_gltf_place_mesh(gltf, stated, mesh, node)) &&
            pl_gltf_place_cameras_and_lights(gltf, stated, node));
}

static bool make_nodes(const selection *chosen) {
    for (size_t i = 0; i < chosen->roots.count; i++) {
        for (uint32_t node = chosen->roots.items[i]; node != PL_NONE;
             node = pl_gltf_next_in_tree(chosen->links, node)) {
            if (chosen->roles[node] != UNUSED && !make_node(chosen, node)) {
                return false;
            }
        }
    }
    return true;
}

static bool make_skins(const selection *chosen) {
    pl_gltf *gltf = chosen->gltf;
    const plinth_skin **skins = pl_scratch_record(gltf->load, gltf->skins.count, sizeof(void *));
    for (uint32_t i = 0; !pl_failed(gltf->load) && i < gltf->skins.count; i++) {
        skins[i] =
            chosen->uses_skin[i] ? pl_gltf_add_skin(gltf, pl_json_item(&gltf->skins, i)) : NULL;
    }
    for (uint32_t node = 0; !pl_failed(gltf->load) && node < gltf->nodes.count; node++) {
        uint32_t skin;
        if (find_skin(chosen, node, &skin) && skin != PL_NONE) {
            gltf->made_nodes[node]->skin = skins[skin];
        }
    }
    return !pl_failed(gltf->load);
}

/* A file with no nodes is a library, and each of its meshes is shown where it lies. */
static bool place_loose_meshes(pl_gltf *gltf) {
    for (uint32_t i = 0; gltf->nodes.count == 0 && i < gltf->meshes.count; i++) {
        pl_span name;
        plinth_node *node = pl_gltf_name(pl_json_item(&gltf->meshes, i), &name)
                                ? pl_add_node(gltf->builder, name, NULL)
                                : NULL;
        if (!node || !pl_gltf_place_mesh(gltf, (pl_json){0}, i, node)) {
            return false;
        }
    }
    return true;
}

/* Before any node asks for one, so that they stay in the file's order. */
static bool keep_all_meshes(pl_gltf *gltf) {
    plinth_mesh *mesh;
    for (size_t i = 0; pl_gltf_wants_all_scenes(gltf) && i < gltf->meshes.count; i++) {
        if (!pl_gltf_is_folded_mesh(gltf, i) && !pl_gltf_mesh(gltf, i, &mesh)) {
            return false;
        }
    }
    return true;
}

/* ---- The list of scenes -------------------------------------------------------------------- */

static bool list_roots(pl_gltf *gltf, pl_json stated, plinth_listed_scene *listed) {
    pl_json nodes;
    if (!pl_json_array(stated, "nodes", &nodes)) {
        return false;
    }
    const plinth_node **roots = pl_record(gltf->load, pl_json_count(nodes), sizeof(void *));
    for (pl_json item = pl_json_first(nodes); roots && pl_json_exists(item);
         item = pl_json_next(item)) {
        uint32_t node = PL_NONE;
        if (!pl_json_index(item, NULL, &gltf->nodes, &node)) {
            return false;
        }
        roots[listed->root_count] = node != PL_NONE ? gltf->made_nodes[node] : NULL;
        listed->root_count += roots[listed->root_count] != NULL;
    }
    listed->roots = roots;
    return roots != NULL;
}

static bool list_scenes(pl_gltf *gltf) {
    pl_builder *builder = gltf->builder;
    plinth_listed_scene *scenes = pl_record(gltf->load, gltf->scenes.count, sizeof *scenes);
    const plinth_listed_scene **list = pl_record(gltf->load, gltf->scenes.count, sizeof(void *));
    builder->extras = builder->asset.file_extras;
    for (uint32_t i = 0; !pl_failed(gltf->load) && i < gltf->scenes.count; i++) {
        pl_json stated = pl_json_item(&gltf->scenes, i);
        bool is_chosen = i == builder->scene_index;
        list[i] = &scenes[i];
        scenes[i].name = builder->scene_names[i];
        scenes[i].loaded = is_chosen || pl_gltf_wants_all_scenes(gltf);
        if (pl_gltf_keep_text(gltf, stated, &scenes[i].extras, &scenes[i].extensions) &&
            scenes[i].loaded) {
            list_roots(gltf, stated, &scenes[i]);
        }
        builder->extras = is_chosen && scenes[i].extras ? scenes[i].extras : builder->extras;
    }
    builder->listed_scenes = list;
    return !pl_failed(gltf->load);
}

bool pl_gltf_read_scene(pl_gltf *gltf) {
    pl_load *load = gltf->load;
    pl_json scene;
    selection chosen = {.gltf = gltf,
                        .links = pl_gltf_link_nodes(gltf),
                        .roles = pl_scratch_record(load, gltf->nodes.count, sizeof(uint8_t)),
                        .uses_skin = pl_scratch_record(load, gltf->skins.count, sizeof(bool))};
    gltf->made_nodes = pl_scratch_record(load, gltf->nodes.count, sizeof(void *));
    if (pl_failed(load) || !pick_scene(gltf, &scene) || !pl_gltf_find_lods(gltf, chosen.links) ||
        !show_nodes(&chosen, scene) || !keep_other_nodes(&chosen) || !need_joints(&chosen) ||
        !keep_all_meshes(gltf) || !make_nodes(&chosen) || !make_skins(&chosen) ||
        !pl_gltf_settle_lods(gltf) || !place_loose_meshes(gltf) || !list_scenes(gltf)) {
        return false;
    }
    pl_release(load, chosen.links);
    pl_release(load, chosen.roots.items);
    gltf->builder->has_skeleton = gltf->skins.count > 0 && gltf->meshes.count == 0;
    return true;
}

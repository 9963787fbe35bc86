/* Finds the nodes that are levels of detail, and which of them can be folded into a mesh. */
#include "formats/gltf/lods.h"

#include "base/limits.h"
#include "formats/gltf/extensions.h"
#include "formats/gltf/metadata.h"
#include "text/number.h"

#define BYTES_PER_STEP 8 /* of JSON that is compared */

static pl_json levels_of(pl_json owner) {
    return pl_json_get(pl_json_extension(owner, "MSFT_lod"), "ids");
}

/* PL_NONE if the value names none of the list's items. */
static uint32_t item_named_by(pl_json value, const pl_json_list *list) {
    int32_t number = -1;
    bool is_whole = pl_json_type_of(value) == PL_JSON_NUMBER &&
                    pl_parse_integer(pl_json_spelling(value), &number);
    return is_whole && (uint32_t)number < list->count ? (uint32_t)number : PL_NONE;
}

/* ---- Which levels can be folded ------------------------------------------------------------ */

/* Whether they are written alike, but for white space. Both may be absent. */
static bool are_alike(pl_json first, pl_json second) {
    pl_json a = first, b = second;
    for (; pl_json_exists(a) && pl_json_exists(b);
         a = pl_json_step_into(first, a), b = pl_json_step_into(second, b)) {
        if (pl_json_type_of(a) != pl_json_type_of(b) ||
            (pl_json_type_of(a) >= PL_JSON_ARRAY
                 ? pl_json_count(a) != pl_json_count(b)
                 : !pl_span_equals(pl_json_spelling(a), pl_json_spelling(b)))) {
            return false;
        }
    }
    return pl_json_exists(a) == pl_json_exists(b);
}

/* `keys` ends in NULL. */
static bool agree_in(pl_json a, pl_json b, const char *const *keys) {
    while (*keys && are_alike(pl_json_get(a, *keys), pl_json_get(b, *keys))) {
        keys++;
    }
    return !*keys;
}

static bool is_triangle_list(pl_json primitive) {
    pl_json mode = pl_json_get(primitive, "mode");
    return !pl_json_exists(mode) || pl_span_is(pl_json_spelling(mode), "4");
}

static bool shares_vertices(pl_json primitive, pl_json level) {
    static const char *const of_vertices[] = {"attributes", "targets", "material", NULL};
    static const char *const of_faces[] = {"mode", "indices", NULL};
    static const char draco[] = "KHR_draco_mesh_compression";
    bool is_other_list = is_triangle_list(primitive) && is_triangle_list(level) &&
                         pl_json_exists(pl_json_get(level, "indices")) &&
                         !pl_json_exists(pl_json_extension(primitive, draco));
    return agree_in(primitive, level, of_vertices) &&
           are_alike(pl_json_extension(primitive, draco), pl_json_extension(level, draco)) &&
           (is_other_list || agree_in(primitive, level, of_faces));
}

static bool count_comparing(const pl_gltf *gltf, pl_json a, pl_json b) {
    return pl_count_effort(gltf->load,
                           (pl_json_spelling(a).size + pl_json_spelling(b).size) / BYTES_PER_STEP);
}

static bool mesh_fits(const pl_gltf *gltf, pl_json mesh, pl_json level) {
    pl_json own = pl_json_get(mesh, "primitives"), others = pl_json_get(level, "primitives");
    bool fits = count_comparing(gltf, mesh, level) && pl_json_type_of(own) == PL_JSON_ARRAY &&
                pl_json_type_of(others) == PL_JSON_ARRAY &&
                pl_json_count(own) == pl_json_count(others);
    for (pl_json a = pl_json_first(own), b = pl_json_first(others); fits && pl_json_exists(a);
         a = pl_json_next(a), b = pl_json_next(b)) {
        fits = shares_vertices(a, b);
    }
    return fits;
}

/* A level that states no transform may serve nodes in several places. */
static bool node_fits(const pl_gltf *gltf, pl_json node, pl_json level) {
    static const char *const of_place[] = {"matrix", "translation", "rotation", "scale", NULL};
    static const char *const of_shape[] = {"skin", "weights", NULL};
    static const char instancing[] = "EXT_mesh_gpu_instancing";
    return count_comparing(gltf, node, level) &&
           pl_json_count(pl_json_get(level, "children")) == 0 &&
           !pl_json_exists(pl_json_get(level, "camera")) &&
           !pl_json_exists(pl_json_extension(level, "KHR_lights_punctual")) &&
           !pl_json_exists(levels_of(level)) && agree_in(node, level, of_shape) &&
           (agree_in(node, level, of_place) || agree_in((pl_json){0}, level, of_place)) &&
           are_alike(pl_json_extension(node, instancing), pl_json_extension(level, instancing));
}

/* Its extras and extensions are no loss if they only repeat what the scene has. */
static bool note_folded(pl_gltf *gltf, pl_json mesh, pl_json level) {
    static const char *const of_metadata[] = {"extras", "extensions", NULL};
    pl_json extras = pl_json_get(level, "extras");
    bool has_only_names =
        pl_json_count(extras) == 1 && pl_json_exists(pl_json_get(extras, "targetNames"));
    if (has_only_names || agree_in(mesh, level, of_metadata)) {
        pl_gltf_note_kept(gltf, level);
    }
    for (pl_json a = pl_json_first(pl_json_get(mesh, "primitives")),
                 b = pl_json_first(pl_json_get(level, "primitives"));
         pl_json_exists(a); a = pl_json_next(a), b = pl_json_next(b)) {
        if (pl_json_exists(pl_json_get(pl_json_get(b, "extras"), "lodError")) ||
            agree_in(a, b, of_metadata)) {
            pl_gltf_note_kept(gltf, b);
        }
    }
    return !pl_failed(gltf->load);
}

/* Levels belong to nodes in the file, but to parts in the scene. So only the first node with a mesh
 * `may_add` to its levels, and the others can have those. */
static bool fold_mesh(pl_gltf *gltf, uint32_t mesh, uint32_t level, bool may_add) {
    pl_gltf_lod_mesh *finest = &gltf->lod_meshes[mesh];
    for (size_t i = 0; i < finest->levels.count; i++) {
        if (finest->levels.items[i] == level) {
            return true;
        }
    }
    pl_json own = pl_json_item(&gltf->meshes, mesh), other = pl_json_item(&gltf->meshes, level);
    bool is_folded = may_add && finest->levels.count < PL_MOST_LODS &&
                     mesh_fits(gltf, own, other) && note_folded(gltf, own, other) &&
                     PL_APPEND(gltf->load, &finest->levels, level);
    finest->is_compared = true;
    gltf->lod_meshes[level].is_folded |= is_folded;
    return is_folded;
}

/* ---- Which nodes are levels ---------------------------------------------------------------- */

static bool is_within(const pl_gltf *gltf, const pl_gltf_links *links, uint32_t node,
                      uint32_t ancestor) {
    uint64_t steps = 0;
    for (; node != ancestor && node != PL_NONE && links[ancestor].first_child != PL_NONE; steps++) {
        node = links[node].parent;
    }
    return !pl_count_effort(gltf->load, steps) || node == ancestor;
}

/* Hiding a level must leave its finest node to be drawn. Any cycle of levels has a last node in the
 * file, which is a level already and names one that has levels. */
static bool may_be_level(const pl_gltf *gltf, const pl_gltf_links *links, uint32_t node,
                         uint32_t level) {
    return level != PL_NONE && !is_within(gltf, links, node, level) &&
           (gltf->lod_nodes[node].finest == PL_NONE || !gltf->lod_nodes[level].has_levels);
}

static bool warn_of_bad_id(const pl_gltf *gltf, pl_json value) {
    return pl_warn(gltf->load, "bad-lod", pl_json_place(value),
                   "a level in MSFT_lod is ignored: it names no node, or leads back to its own");
}

static bool find_levels(pl_gltf *gltf, const pl_gltf_links *links, uint32_t node, pl_json ids) {
    pl_json stated = pl_json_item(&gltf->nodes, node);
    uint32_t mesh = item_named_by(pl_json_get(stated, "mesh"), &gltf->meshes);
    bool may_add = mesh != PL_NONE && !gltf->lod_meshes[mesh].is_compared;
    pl_gltf_lod_node *finest = &gltf->lod_nodes[node];
    for (pl_json id = pl_json_first(ids); pl_json_exists(id) && !pl_failed(gltf->load);
         id = pl_json_next(id)) {
        uint32_t index = item_named_by(id, &gltf->nodes);
        if (!may_be_level(gltf, links, node, index)) {
            warn_of_bad_id(gltf, id);
            continue;
        }
        pl_json other = pl_json_item(&gltf->nodes, index);
        uint32_t other_mesh = item_named_by(pl_json_get(other, "mesh"), &gltf->meshes);
        bool is_folded = node_fits(gltf, stated, other) && mesh != PL_NONE &&
                         other_mesh != PL_NONE && fold_mesh(gltf, mesh, other_mesh, may_add);
        pl_gltf_lod_node *level = &gltf->lod_nodes[index];
        level->is_folded = is_folded && (level->is_folded || level->finest == PL_NONE);
        level->finest = PL_MIN(level->finest, node);
        finest->has_levels = true;
        finest->has_unfolded_levels |= !is_folded;
    }
    return !pl_failed(gltf->load);
}

static void find_listed_nodes(const pl_gltf *gltf, const pl_gltf_links *links) {
    for (uint32_t i = 0; i < gltf->nodes.count; i++) {
        gltf->lod_nodes[i] =
            (pl_gltf_lod_node){.finest = PL_NONE, .is_listed = links[i].parent != PL_NONE};
    }
    for (uint32_t i = 0; i < gltf->scenes.count; i++) {
        for (pl_json root = pl_json_first(pl_json_get(pl_json_item(&gltf->scenes, i), "nodes"));
             pl_json_exists(root); root = pl_json_next(root)) {
            uint32_t node = item_named_by(root, &gltf->nodes);
            if (node != PL_NONE) {
                gltf->lod_nodes[node].is_listed = true;
            }
        }
    }
}

static bool declares_lods(const pl_gltf *gltf) {
    pl_json name = pl_json_first(pl_json_get(gltf->root, "extensionsUsed"));
    while (pl_json_exists(name) && !pl_gltf_names_lods(name)) {
        name = pl_json_next(name);
    }
    return pl_json_exists(name);
}

bool pl_gltf_find_lods(pl_gltf *gltf, const pl_gltf_links *links) {
    if (!declares_lods(gltf) && !gltf->load->options.keep_all) {
        return true;
    }
    gltf->lod_nodes = pl_scratch_record(gltf->load, gltf->nodes.count, sizeof *gltf->lod_nodes);
    gltf->lod_meshes = pl_scratch_record(gltf->load, gltf->meshes.count, sizeof *gltf->lod_meshes);
    if (!gltf->lod_nodes || !gltf->lod_meshes) {
        return false;
    }
    find_listed_nodes(gltf, links);
    for (uint32_t i = 0; i < gltf->nodes.count && !pl_failed(gltf->load); i++) {
        pl_json ids = levels_of(pl_json_item(&gltf->nodes, i));
        if (pl_json_type_of(ids) == PL_JSON_ARRAY) {
            find_levels(gltf, links, i, ids);
        } else if (pl_json_exists(ids)) {
            warn_of_bad_id(gltf, ids);
        }
    }
    return !pl_failed(gltf->load);
}

/* ---- The nodes that are made --------------------------------------------------------------- */

static bool is_screen_coverage(pl_json key) {
    return pl_json_is(key, "MSFT_screencoverage");
}

static bool is_read_or_folded(pl_json name) {
    return pl_gltf_reads_extension(name) || pl_gltf_names_lods(name);
}

/* Folded levels take the extension's place in its text, and their errors that of its hints about
 * when to switch. */
static bool settle_finest(const pl_gltf *gltf, uint32_t index, plinth_node *node) {
    pl_json stated = pl_json_item(&gltf->nodes, index), extras = pl_json_get(stated, "extras");
    if (gltf->lod_nodes[index].has_unfolded_levels) {
        return pl_warn(gltf->load, "dropped-lod", pl_json_place(levels_of(stated)),
                       "a node's level of detail is more than other indices for its mesh, so %s",
                       pl_gltf_wants_all_scenes(gltf) ? "it is kept only as a hidden node"
                                                      : "only the finest level is drawn");
    }
    bool has_hints = pl_json_exists(pl_json_get(extras, "MSFT_screencoverage"));
    node->extensions = NULL;
    node->extras = has_hints ? NULL : node->extras;
    return pl_json_text_without(pl_json_get(stated, "extensions"), is_read_or_folded,
                                &node->extensions) &&
           (!has_hints || pl_json_text_without(extras, is_screen_coverage, &node->extras));
}

bool pl_gltf_settle_lods(pl_gltf *gltf) {
    for (uint32_t i = 0; gltf->lod_nodes && i < gltf->nodes.count; i++) {
        const pl_gltf_lod_node *found = &gltf->lod_nodes[i];
        plinth_node *node = gltf->made_nodes[i];
        const plinth_node *finest =
            found->finest != PL_NONE ? gltf->made_nodes[found->finest] : NULL;
        /* A scene may show a level in place of its finest node. */
        if (node && finest && (!found->is_listed || (node->in_scene && finest->in_scene))) {
            node->hidden = true;
        }
        if (node && found->has_levels && !settle_finest(gltf, i, node)) {
            return false;
        }
    }
    for (uint32_t i = 0; gltf->lod_nodes && i < gltf->materials.count; i++) {
        pl_json ids = levels_of(pl_json_item(&gltf->materials, i));
        if (pl_json_exists(ids)) {
            pl_warn(gltf->load, "dropped-lod", pl_json_place(ids),
                    "a material's levels of detail are listed as plain materials, and only the "
                    "finest is drawn");
        }
    }
    return !pl_failed(gltf->load);
}

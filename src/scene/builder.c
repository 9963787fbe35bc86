/* Adds the records that readers ask for, and then takes the scene through all its steps. */
#include "scene/builder.h"

#include "base/diagnostics.h"
#include "base/limits.h"
#include "base/math/matrix.h"
#include "base/math/transform.h"
#include "mesh/buffers.h"
#include "scene/cameras_and_lights.h"
#include "scene/conventions.h"
#include "scene/draws.h"
#include "scene/file_order.h"
#include "scene/refine.h"
#include "scene/rigs.h"
#include "scene/sharing.h"
#include "scene/textures.h"
#include "scene/tiles/tiles.h"
#include "scene/variants.h"

plinth_node *pl_add_node(pl_builder *builder, pl_span name, plinth_node *parent) {
    plinth_node *node = pl_record(builder->load, 1, sizeof *node);
    if (!node || !PL_APPEND(builder->load, &builder->nodes, node)) {
        return NULL;
    }
    node->index = builder->nodes.count - 1;
    node->file_index = (uint32_t)node->index;
    node->name = pl_scene_string(builder->load, name);
    node->parent = parent;
    node->transform = pl_identity_transform();
    pl_set_identity(node->node_to_parent);
    node->mesh_to_node = pl_identity;
    node->instance_count = 1;
    node->in_scene = node->inherits_visibility = node->visible = true;
    if (parent) {
        parent->child_count++;
    }
    return node->name ? node : NULL;
}

plinth_mesh *pl_add_mesh(pl_builder *builder, pl_span name) {
    plinth_mesh *mesh = pl_record(builder->load, 1, sizeof *mesh);
    if (!mesh || !PL_APPEND(builder->load, &builder->meshes, mesh)) {
        return NULL;
    }
    mesh->index = builder->meshes.count - 1;
    mesh->name = pl_scene_string(builder->load, name);
    return mesh->name ? mesh : NULL;
}

pl_source *pl_add_source(pl_builder *builder) {
    pl_source *source = pl_scratch_record(builder->load, 1, sizeof *source);
    return source && PL_APPEND(builder->load, &builder->sources, source) ? source : NULL;
}

uint32_t pl_add_part(pl_builder *builder, pl_source *source, plinth_mesh *mesh,
                     const plinth_material *material, plinth_topology topology) {
    plinth_part *part = pl_record(builder->load, 1, sizeof *part);
    pl_mesh_part added = {
        .mesh = mesh, .part = part, .source = source, .whole = builder->parts.count};
    if (!part || !PL_APPEND(builder->load, &builder->parts, added) ||
        !PL_APPEND(builder->load, &source->parts,
                   (pl_source_part){.result = part, .mesh = (uint32_t)mesh->index})) {
        return PL_NONE;
    }
    part->material = material;
    part->topology = topology;
    part->custom_attributes = source->customs.items;
    part->custom_attribute_count = source->customs.count;
    return (uint32_t)source->parts.count - 1;
}

static void apply_details(const pl_builder *builder, const pl_mesh_part *added) {
    plinth_part *part = added->part;
    const pl_part_details *details = added->details;
    part->first_vertex = added->geometry ? part->first_vertex : part->base_vertex;
    part->default_material = details ? details->default_material : part->material;
    part->variant_materials = details ? details->variant_materials : NULL;
    part->extras = details ? details->extras : NULL;
    part->extensions = details ? details->extensions : NULL;
    const plinth_options *options = &builder->load->options;
    part->has_implied_normals =
        details && details->implies_normals && !options->merge &&
        part->topology == PLINTH_TRIANGLES &&
        (options->normals == PLINTH_NORMALS_MISSING || options->normals == PLINTH_NORMALS_FLAT);
    part->material = plinth_variant_material(part, builder->variant);
}

/* The lists of all meshes' parts are ranges of one array, as are those of all nodes' children. */

static bool publish_meshes(pl_builder *builder, plinth_scene *scene) {
    const plinth_mesh **meshes = pl_record(builder->load, builder->meshes.count, sizeof(void *));
    const plinth_part **parts = pl_record(builder->load, builder->parts.count, sizeof(void *));
    if (builder->load->purpose == PL_FOR_FILE_ORDER) {
        builder->part_orders = pl_record(builder->load, builder->parts.count, sizeof(void *));
    }
    if (!meshes || !parts || pl_failed(builder->load)) {
        return false;
    }
    for (size_t i = 0; i < builder->parts.count; i++) {
        builder->parts.items[i].mesh->part_count++;
        apply_details(builder, &builder->parts.items[i]);
    }
    for (size_t i = 0, first = 0; i < builder->meshes.count; i++) {
        plinth_mesh *mesh = builder->meshes.items[i];
        meshes[i] = mesh;
        mesh->parts = parts + first;
        first += mesh->part_count;
        mesh->part_count = 0;
    }
    for (size_t i = 0; i < builder->parts.count; i++) {
        plinth_mesh *mesh = builder->parts.items[i].mesh;
        size_t place = (size_t)(mesh->parts - parts) + mesh->part_count++;
        parts[place] = builder->parts.items[i].part;
        if (builder->part_orders) {
            builder->part_orders[place] = builder->parts.items[i].geometry->order;
        }
    }
    scene->meshes = meshes;
    scene->mesh_count = builder->meshes.count;
    return true;
}

/* Leaves weights just where there are targets. Those that the reader left out are zero. */
static bool settle_morph_weights(pl_load *load, plinth_node *node) {
    size_t count = node->mesh ? node->mesh->morph_count : 0;
    if (count == 0 || !node->morph_weights) {
        node->morph_weights = count > 0 ? pl_record(load, count, sizeof(float)) : NULL;
    }
    return !pl_failed(load);
}

static bool publish_nodes(pl_builder *builder, plinth_scene *scene) {
    const plinth_node **nodes = pl_record(builder->load, builder->nodes.count, sizeof(void *));
    const plinth_node **children = pl_record(builder->load, builder->nodes.count, sizeof(void *));
    if (!nodes || !children) {
        return false;
    }
    for (size_t i = 0, first = 0; i < builder->nodes.count; i++) {
        plinth_node *node = builder->nodes.items[i];
        if (!settle_morph_weights(builder->load, node)) {
            return false;
        }
        nodes[i] = node;
        node->children = children + first;
        first += node->child_count;
        node->child_count = 0;
        if (node->parent) {
            plinth_node *parent = builder->nodes.items[node->parent->index];
            children[(size_t)(parent->children - children) + parent->child_count++] = node;
        }
    }
    scene->nodes = nodes;
    scene->node_count = builder->nodes.count;
    return true;
}

void pl_place_nodes(const pl_builder *builder) {
    for (size_t i = 0; i < builder->nodes.count; i++) {
        plinth_node *node = builder->nodes.items[i];
        if (node->parent) {
            pl_multiply_matrices(node->parent->node_to_world, node->node_to_parent,
                                 node->node_to_world);
        } else {
            memcpy(node->node_to_world, node->node_to_parent, sizeof node->node_to_world);
        }
    }
}

static bool build_geometry(pl_builder *builder, plinth_scene *scene) {
    pl_load *load = builder->load;
    if (load->purpose == PL_FOR_FILE_ORDER && !pl_record_file_order(builder)) {
        return false;
    }
    for (size_t i = 0; i < builder->sources.count; i++) {
        if (!pl_add_origins(load, &builder->origins, builder->sources.items[i])) {
            return false;
        }
    }
    bool refines = pl_wants_refining(builder);
    if (!pl_build_buffers(load, builder->sources.items, builder->sources.count, !refines, scene) ||
        !pl_count_sharers(builder) || (refines && !pl_refine(builder, scene)) ||
        !pl_add_sharers(builder) || !publish_meshes(builder, scene) ||
        !publish_nodes(builder, scene)) {
        return false;
    }
    memcpy(scene->origin, builder->origin, sizeof scene->origin);
    pl_place_nodes(builder);
    return pl_make_draws(builder, scene) && pl_publish_cameras_and_lights(builder, scene) &&
           pl_publish_rigs(builder, scene);
}

/* Later steps know the identity by its address, and a reader in another library has its own. */
static void share_identity(const pl_builder *builder) {
    for (size_t i = 0; i < builder->nodes.count; i++) {
        plinth_node *node = builder->nodes.items[i];
        if (node->instance_count == 1 && pl_is_identity(node->mesh_to_node)) {
            node->mesh_to_node = pl_identity;
        }
    }
}

static bool check_instances(const pl_builder *builder) {
    uint64_t *part_counts =
        pl_scratch_record(builder->load, builder->meshes.count, sizeof(uint64_t));
    if (!part_counts) {
        return false;
    }
    for (size_t i = 0; i < builder->parts.count; i++) {
        part_counts[builder->parts.items[i].mesh->index]++;
    }
    for (size_t i = 0; i < builder->sharers.count; i++) {
        part_counts[builder->sharers.items[i].mesh->index]++;
    }
    uint64_t total = 0;
    for (size_t i = 0; i < builder->nodes.count && !pl_failed(builder->load); i++) {
        const plinth_node *node = builder->nodes.items[i];
        total += node->mesh ? part_counts[node->mesh->index] * node->instance_count : 0;
        pl_check_instances(builder->load, total);
    }
    return !pl_failed(builder->load);
}

static void derive_values(const pl_builder *builder) {
    const pl_materials *materials = &builder->materials;
    for (size_t i = 0; !materials->states_gltf_forms && i < materials->list.count; i++) {
        pl_derive_gltf_forms(materials->list.items[i]);
    }
    for (size_t i = 0; i < builder->nodes.count; i++) {
        plinth_node *node = builder->nodes.items[i];
        node->visible = pl_shows(node, node->hidden, !node->parent || node->parent->visible);
    }
}

static bool start_images(pl_builder *builder) {
    if (builder->images) {
        return true;
    }
    pl_image_batch *images = pl_scratch_record(builder->load, 1, sizeof *images);
    builder->images = images && pl_plan_textures(&builder->materials, images) ? images : NULL;
    return builder->images && pl_start_images(images);
}

/* Cutting tiles adds images, a fallback texture changes materials, the caller's `open` must not run
 * while the reader calls `close`, and its allocator must not while a clip's load calls that. */
bool pl_end_materials(pl_builder *builder) {
    const plinth_options *options = &builder->load->options;
    return builder->materials.tile_names.count > 0 || options->fallback_texture || options->open ||
           options->clip_count > 0 || start_images(builder);
}

static bool build_all_but_textures(pl_builder *builder, plinth_scene *scene) {
    pl_load *load = builder->load;
    if (!pl_choose_variant(builder) ||
        (builder->materials.tile_names.count > 0 && !pl_split_tiles(builder))) {
        return false;
    }
    share_identity(builder);
    derive_values(builder);
    scene->asset = pl_publish_items(load, &builder->asset, 1, sizeof builder->asset);
    scene->listed_scenes = builder->listed_scenes;
    scene->variants = builder->variants;
    scene->variant_count = builder->variant_count;
    scene->variant = builder->variant;
    scene->format = builder->format;
    scene->scene_names = builder->scene_names;
    scene->scene_count = builder->scene_count;
    scene->scene_index = builder->scene_index;
    scene->extras = builder->extras;
    scene->left_handed = load->options.left_handed;
    scene->clockwise = load->options.clockwise;
    scene->bottom_left_uvs = load->options.bottom_left_uvs;
    return scene->asset && check_instances(builder) && start_images(builder) &&
           build_geometry(builder, scene);
}

bool pl_build_scene(pl_builder *builder, plinth_scene *scene) {
    pl_load *load = builder->load;
    bool is_built = !pl_failed(load) && build_all_but_textures(builder, scene);
    bool has_images =
        builder->images && pl_finish_images(builder->images, &builder->materials.finder);
    if (!is_built || !has_images || !pl_settle_textures(&builder->materials, builder->images) ||
        !pl_warn_if_empty(builder, scene)) {
        return false;
    }
    pl_apply_texture_conventions(&builder->materials);
    return pl_publish_materials(&builder->materials, scene) && pl_publish_warnings(load, scene);
}

/* Goes through the scene for what USDZ, as phones read it, has no place for. */
#include "write/usd/schemas/losses.h"

static void leave_out(pl_load *load, const char *code, const char *what, const char *name,
                      const char *why) {
    pl_warn(load, code, pl_whole_model(load), "the %s '%.160s' is left out: %s", what, name, why);
}

static void warn_of_choices(const pl_usdz_stage *stage) {
    const plinth_scene *scene = stage->scene;
    for (size_t i = 0; i < scene->scene_count; i++) {
        if (i != scene->scene_index) {
            leave_out(stage->load, "scene-left-out", "scene", scene->scene_names[i],
                      "USDZ holds one, which --scene chooses");
        }
    }
    for (size_t i = 0; i < scene->animation_count; i++) {
        if (scene->animations[i] != stage->clip) {
            leave_out(stage->load, "animation-left-out", "animation", scene->animations[i]->name,
                      "USDZ holds one, which --animation chooses");
        }
    }
    for (size_t i = 0; i < scene->variant_count; i++) {
        if (scene->variants[i] != scene->variant) {
            leave_out(stage->load, "variant-left-out", "variant", scene->variants[i]->name,
                      "USDZ gets one set of materials, which --variant chooses");
        }
    }
}

static void warn_of_attributes(pl_load *load, const plinth_custom_attribute *const *list,
                               size_t count) {
    for (size_t i = 0; i < count; i++) {
        leave_out(load, "attribute-left-out", "attribute", list[i]->name,
                  "USDZ gets no custom attributes");
    }
}

/* These two return whether it has any text that is lost too. */

static bool warn_of_mesh(pl_load *load, const plinth_mesh *mesh) {
    bool has_text = mesh->extras || mesh->extensions;
    for (size_t i = 0; i < mesh->part_count; i++) {
        const plinth_part *part = mesh->parts[i];
        has_text |= part->extras || part->extensions || part->material->extras ||
                    part->material->extensions;
        warn_of_attributes(load, part->custom_attributes, part->custom_attribute_count);
        if (plinth_find_attribute(part->buffers, PLINTH_COLOR, 1)) {
            pl_warn(load, "attribute-left-out", pl_whole_model(load),
                    "vertex colours after the first set are left out: USDZ gets only that");
        }
    }
    return has_text;
}

static bool warn_of_node(pl_load *load, const plinth_node *node) {
    warn_of_attributes(load, node->instance_attributes, node->instance_attribute_count);
    if (node->light) {
        leave_out(load, "light-left-out", "light", node->light->name,
                  "USDZ for phones has no lights");
    }
    return node->extras || node->extensions ||
           (node->camera && (node->camera->extras || node->camera->extensions)) ||
           (node->skin && (node->skin->extras || node->skin->extensions));
}

bool pl_usdz_warn_of_losses(const pl_usdz_stage *stage) {
    const plinth_scene *scene = stage->scene;
    const plinth_asset *asset = scene->asset;
    pl_load *load = stage->load;
    bool has_text = scene->extras || asset->extras || asset->extensions || asset->file_extras ||
                    asset->file_extensions ||
                    (stage->clip && (stage->clip->extras || stage->clip->extensions));
    bool has_unused = asset->is_partly_loaded;
    warn_of_choices(stage);
    for (size_t i = 0; i < scene->node_count; i++) {
        has_text |= scene->nodes[i]->in_scene && warn_of_node(load, scene->nodes[i]);
    }
    for (size_t i = 0; i < scene->mesh_count; i++) {
        has_text |= stage->meshes[i].is_placed && warn_of_mesh(load, scene->meshes[i]);
        has_unused |= !stage->meshes[i].is_placed;
    }
    if (has_text) {
        pl_warn(load, "metadata-left-out", pl_whole_model(load),
                "extras and the extensions that plinth doesn't read are left out of USDZ");
    }
    if (has_unused && scene->scene_count < 2) {
        pl_warn(load, "data-left-out", pl_whole_model(load),
                "nodes, meshes or images that the scene doesn't show are left out of USDZ");
    }
    return !pl_failed(load);
}

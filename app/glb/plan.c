/* Every decision to leave something out of a GLB is made, and warned of, in this file. */
#include "glb/plan.h"

#include "support/report.h"

#include <stdlib.h>

/* ---- The binary chunk ---------------------------------------------------------------------- */

static size_t add_view(glb_plan *plan, glb_view view) {
    view.offset = plan->binary_size;
    plan->binary_size += glb_aligned(view.size);
    plan->views[plan->view_count] = view;
    return plan->view_count++;
}

static void plan_buffers(glb_plan *plan, const plinth_buffers *buffers) {
    add_view(plan, (glb_view){.memory = buffers->vertices,
                              .size = (uint64_t)buffers->vertex_count * buffers->vertex_stride,
                              .vertex_stride = buffers->vertex_stride});
    add_view(plan, (glb_view){.memory = buffers->indices,
                              .size = (uint64_t)buffers->index_count * buffers->index_size,
                              .holds_indices = true});
}

/* ---- Textures ------------------------------------------------------------------------------ */

/* The slots that glTF has a place for with no change to the pixels. */
static bool gltf_has_slot(plinth_slot slot) {
    return slot == PLINTH_SLOT_DIFFUSE || slot == PLINTH_SLOT_NORMAL ||
           slot == PLINTH_SLOT_EMISSIVE || slot == PLINTH_SLOT_OCCLUSION;
}

static bool is_lost_with_its_slot(const plinth_material *material, const plinth_texture *texture) {
    /* glTF takes opacity from the base colour's alpha, so nothing is lost if they are one image. */
    const plinth_texture *diffuse = plinth_find_texture(material, PLINTH_SLOT_DIFFUSE);
    bool is_diffuse_alpha =
        texture->slot == PLINTH_SLOT_OPACITY && diffuse && diffuse->image == texture->image;
    return texture->image->found && !gltf_has_slot(texture->slot) && !is_diffuse_alpha;
}

static void warn_of_lost_slot(const glb_plan *plan, plinth_slot slot) {
    const plinth_texture *first = NULL;
    uint64_t count = 0;
    for (size_t i = 0; i < plan->scene->material_count; i++) {
        const plinth_material *material = plan->scene->materials[i];
        const plinth_texture *texture = plinth_find_texture(material, slot);
        if (texture && is_lost_with_its_slot(material, texture)) {
            first = first ? first : texture;
            count++;
        }
    }
    if (first) {
        report_new_warning(plan->model_name, "texture-left-out", count,
                           "the %s map '%s' is left out: glTF has no slot that takes it as it is",
                           plinth_slot_name(slot), first->image->path);
    }
}

/* An image that was not found needs no warning here: the load gave one. */
static glb_image_fate *plan_image(glb_plan *plan, const plinth_image *image) {
    glb_image_fate *fate = &plan->image_fates[image->index];
    if (fate->inspected || !image->found) {
        return fate;
    }
    fate->inspected = true;
    image_file file = inspect_image_file(image->file);
    if (file.problem) {
        report_new_warning(plan->model_name, "image-left-out", 1, "the image '%s' is left out: %s",
                           image->path, file.problem);
        return fate;
    }
    size_t view = add_view(plan, (glb_view){.file = image->file, .size = file.size});
    fate->embedded = true;
    fate->image = plan->image_count++;
    plan->images[fate->image] = (glb_image){.source = image, .type = file.type, .view = view};
    return fate;
}

/* Returns sampler_count if the plan has none like it. */
static size_t find_sampler(const glb_plan *plan, const plinth_texture *texture) {
    size_t i = 0;
    while (i < plan->sampler_count && (plan->samplers[i].wrap_u != texture->wrap_u ||
                                       plan->samplers[i].wrap_v != texture->wrap_v)) {
        i++;
    }
    return i;
}

static void plan_texture(glb_plan *plan, const plinth_texture *texture) {
    if (!gltf_has_slot(texture->slot)) {
        return;
    }
    glb_image_fate *fate = plan_image(plan, texture->image);
    if (!fate->embedded) {
        return;
    }
    size_t sampler = find_sampler(plan, texture);
    if (sampler == plan->sampler_count) {
        plan->samplers[plan->sampler_count++] = (glb_sampler){texture->wrap_u, texture->wrap_v};
    }
    if (fate->texture_numbers[sampler] == 0) {
        plan->textures[plan->texture_count++] = (glb_texture){fate->image, sampler};
        fate->texture_numbers[sampler] = plan->texture_count;
    }
}

static void plan_textures(glb_plan *plan) {
    for (size_t i = 0; i < plan->scene->material_count; i++) {
        const plinth_material *material = plan->scene->materials[i];
        for (size_t j = 0; j < material->texture_count; j++) {
            plan_texture(plan, material->textures[j]);
        }
    }
    for (plinth_slot slot = PLINTH_SLOT_DIFFUSE; plinth_slot_name(slot); slot++) {
        warn_of_lost_slot(plan, slot);
    }
}

static bool is_planned(const glb_plan *plan, const plinth_texture *texture) {
    return gltf_has_slot(texture->slot) && plan->image_fates[texture->image->index].embedded;
}

const plinth_texture *planned_texture(const glb_plan *plan, const plinth_material *material,
                                      plinth_slot slot, size_t *index) {
    const plinth_texture *texture = plinth_find_texture(material, slot);
    if (!texture || !is_planned(plan, texture)) {
        return NULL;
    }
    const glb_image_fate *fate = &plan->image_fates[texture->image->index];
    *index = fate->texture_numbers[find_sampler(plan, texture)] - 1;
    return texture;
}

/* ---- Materials ----------------------------------------------------------------------------- */

static bool lacks_uvs_for_textures(const glb_plan *plan, const plinth_part *part) {
    for (size_t i = 0; i < part->material->texture_count; i++) {
        const plinth_texture *texture = part->material->textures[i];
        if (is_planned(plan, texture) &&
            !plinth_find_attribute(part->buffers, PLINTH_UV, texture->uv_set)) {
            return true;
        }
    }
    return false;
}

static void plan_bare_copies(glb_plan *plan) {
    const plinth_scene *scene = plan->scene;
    const plinth_material *first = NULL;
    for (size_t i = 0; i < scene->mesh_count; i++) {
        for (size_t j = 0; j < scene->meshes[i]->part_count; j++) {
            const plinth_part *part = scene->meshes[i]->parts[j];
            size_t *copy_index = &plan->bare_copy_indices[part->material->index];
            if (*copy_index == 0 && lacks_uvs_for_textures(plan, part)) {
                *copy_index = scene->material_count + plan->bare_copy_count;
                plan->bare_copies[plan->bare_copy_count++] = part->material;
                first = first ? first : part->material;
            }
        }
    }
    if (first) {
        report_new_warning(plan->model_name, "texture-without-uvs", plan->bare_copy_count,
                           "geometry with no uvs gets the material '%s' without its textures",
                           first->name);
    }
}

size_t planned_material(const glb_plan *plan, const plinth_part *part) {
    size_t index = part->material->index;
    return lacks_uvs_for_textures(plan, part) ? plan->bare_copy_indices[index] : index;
}

/* ---- The whole plan ------------------------------------------------------------------------ */

/* Unlike calloc's, its NULL always means failure. */
static void *zeroed_array(size_t count, size_t item_size) {
    return calloc(count > 0 ? count : 1, item_size);
}

/* Each list gets room for the most that the scene can put in it. */
static bool allocate_lists(glb_plan *plan) {
    const plinth_scene *scene = plan->scene;
    plan->views = zeroed_array(2 * scene->buffers_count + scene->image_count, sizeof(glb_view));
    plan->images = zeroed_array(scene->image_count, sizeof(glb_image));
    plan->textures = zeroed_array(scene->image_count * GLB_SAMPLERS, sizeof(glb_texture));
    plan->image_fates = zeroed_array(scene->image_count, sizeof(glb_image_fate));
    plan->bare_copies = zeroed_array(scene->material_count, sizeof(const plinth_material *));
    plan->bare_copy_indices = zeroed_array(scene->material_count, sizeof(size_t));
    return plan->views && plan->images && plan->textures && plan->image_fates &&
           plan->bare_copies && plan->bare_copy_indices;
}

bool make_glb_plan(glb_plan *plan, const plinth_scene *scene, const char *model_name) {
    *plan = (glb_plan){.scene = scene, .model_name = model_name};
    if (!allocate_lists(plan)) {
        return false;
    }
    for (size_t i = 0; i < scene->buffers_count; i++) {
        plan_buffers(plan, scene->buffers[i]);
    }
    plan_textures(plan);
    plan_bare_copies(plan);
    return true;
}

void free_glb_plan(glb_plan *plan) {
    free(plan->views);
    free(plan->images);
    free(plan->textures);
    free(plan->image_fates);
    free(plan->bare_copies);
    free(plan->bare_copy_indices);
}

#include "glb/plan.h"

#include "support/report.h"

#include <stdlib.h>
#include <string.h>

/* ---- The binary chunk ---------------------------------------------------------------------- */

static size_t add_view(glb_plan *plan, glb_view view) {
    view.offset = plan->binary_size;
    plan->binary_size += glb_aligned(view.size);
    plan->views[plan->view_count] = view;
    return plan->view_count++;
}

static void plan_buffers(glb_plan *plan, const plinth_buffers *buffers) {
    plan->first_views[buffers->index] = plan->view_count;
    for (size_t i = 0; i < buffers->stream_count; i++) {
        const plinth_stream *stream = buffers->streams[i];
        add_view(plan, (glb_view){.memory = stream->vertices,
                                  .size = (uint64_t)buffers->vertex_count * stream->stride,
                                  .vertex_stride = stream->stride});
    }
    if (buffers->index_size > 0) {
        add_view(plan, (glb_view){.memory = buffers->indices,
                                  .size = (uint64_t)buffers->index_count * buffers->index_size,
                                  .holds_indices = true});
    }
}

static void plan_arrays(glb_plan *plan) {
    for (size_t i = 0; i < plan->arrays.count; i++) {
        glb_array *array = &plan->arrays.items[i];
        size_t stride = array->width * sizeof(float);
        if (array->values) {
            array->view =
                add_view(plan, (glb_view){.memory = array->values,
                                          .size = (uint64_t)array->count * stride,
                                          .vertex_stride = array->is_per_vertex ? stride : 0});
        }
    }
}

static void plan_images(glb_plan *plan) {
    plan->first_image_view = plan->view_count;
    for (size_t i = 0; i < plan->maps.image_count; i++) {
        const glb_image *image = &plan->maps.images[i];
        add_view(plan, (glb_view){.memory = image->bytes, .size = image->size});
    }
}

/* ---- Materials ----------------------------------------------------------------------------- */

/* A bit for each. */
static uint32_t maps_without_uvs(const glb_plan *plan, const plinth_part *part) {
    uint32_t maps = 0;
    for (gltf_map map = 0; map < MAP_COUNT; map++) {
        const plinth_texture *lead = plan->maps.of_material[part->material->index][map].lead;
        if (lead && !plinth_find_attribute(part->buffers, PLINTH_UV, lead->uv_set)) {
            maps |= 1U << map;
        }
    }
    return maps;
}

static void plan_bare_copy(glb_plan *plan, const plinth_part *part) {
    uint32_t maps = maps_without_uvs(plan, part);
    if (maps == 0) {
        return;
    }
    size_t *index = &plan->bare_copy_indices[part->material->index];
    if (*index == 0) {
        *index = plan->scene->material_count + plan->bare_copy_count++;
    }
    bare_copy *copy = &plan->bare_copies[*index - plan->scene->material_count];
    *copy = (bare_copy){part->material, copy->omitted_maps | maps};
}

static void plan_bare_copies(glb_plan *plan) {
    const plinth_scene *scene = plan->scene;
    for (size_t i = 0; i < scene->mesh_count; i++) {
        for (size_t j = 0; j < scene->meshes[i]->part_count; j++) {
            plan_bare_copy(plan, scene->meshes[i]->parts[j]);
        }
    }
    if (plan->bare_copies[0].material) {
        report_new_warning(plan->model_name, "texture-without-uvs", plan->bare_copy_count,
                           "geometry with no uvs gets the material '%s' without its textures",
                           plan->bare_copies[0].material->name);
    }
}

size_t planned_material(const glb_plan *plan, const plinth_part *part) {
    size_t index = part->material->index;
    return maps_without_uvs(plan, part) ? plan->bare_copy_indices[index] : index;
}

static size_t count_extensions(const plinth_scene *scene) {
    size_t count = 0;
    for (size_t i = 0; i < scene->material_count; i++) {
        for (json_member each = {0}; next_member(scene->materials[i]->extensions, &each);) {
            count++;
        }
    }
    return count;
}

/* A key ends in a quote, so none is the start of another. */
static int compare_keys(const void *first, const void *second) {
    const json_member *a = first;
    const json_member *b = second;
    return memcmp(a->start, b->start, a->key_size < b->key_size ? a->key_size : b->key_size);
}

static void plan_extensions(glb_plan *plan) {
    json_member *copied = plan->copied_extensions;
    size_t count = 0;
    json_member first_lost = {0};
    uint64_t lost_count = 0;
    for (size_t i = 0; i < plan->scene->material_count; i++) {
        for (json_member each = {0}; next_member(plan->scene->materials[i]->extensions, &each);) {
            if (is_portable_extension(&each)) {
                copied[count++] = each;
            } else if (!is_covered_extension(&each) && lost_count++ == 0) {
                first_lost = each;
            }
        }
    }
    qsort(copied, count, sizeof *copied, compare_keys);
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || compare_keys(&copied[i - 1], &copied[i]) != 0) {
            copied[plan->copied_extension_count++] = copied[i];
        }
    }
    if (lost_count > 0) {
        report_new_warning(plan->model_name, "extension-left-out", lost_count,
                           "the material extension %.*s is left out: it names a texture or other "
                           "data that plinth doesn't load",
                           (int)first_lost.key_size, first_lost.start);
    }
}

/* ---- Lights and animations ----------------------------------------------------------------- */

static void plan_lights(glb_plan *plan) {
    const plinth_scene *scene = plan->scene;
    uint64_t approximate_count = 0;
    for (size_t i = 0; i < scene->light_count; i++) {
        const plinth_light *light = scene->lights[i];
        plan->light_indices[i] = plan->light_count;
        plan->light_count += light->type != PLINTH_LIGHT_AMBIENT;
        approximate_count +=
            (light->type == PLINTH_LIGHT_POINT || light->type == PLINTH_LIGHT_SPOT) &&
            (light->attenuation[0] != 0 || light->attenuation[1] != 0);
    }
    if (plan->light_count < scene->light_count) {
        report_new_warning(plan->model_name, "light-left-out",
                           scene->light_count - plan->light_count,
                           "an ambient light is left out: glTF has none");
    }
    if (approximate_count > 0) {
        report_new_warning(plan->model_name, "light-falloff-changed", approximate_count,
                           "a light now fades with the square of the distance, as all do in glTF");
    }
}

static void plan_animations(glb_plan *plan) {
    const plinth_scene *scene = plan->scene;
    for (size_t i = 0; i < scene->animation_count; i++) {
        plan->animation_count += scene->animations[i]->track_count > 0;
    }
    if (plan->animation_count < scene->animation_count) {
        report_new_warning(plan->model_name, "animation-left-out",
                           scene->animation_count - plan->animation_count,
                           "an animation that moves nothing is left out: glTF forbids it");
    }
}

/* Each instance becomes a node, with morph weights and animation channels of its own. */
static bool check_instances(const plinth_scene *scene, uint64_t stated_limit,
                            const char *model_name) {
    uint64_t copies = 0;
    for (size_t i = 0; i < scene->node_count; i++) {
        const plinth_node *node = scene->nodes[i];
        copies += node->mesh ? (uint64_t)(node->instance_count - 1) * node->mesh->morph_count : 0;
    }
    for (size_t i = 0; i < scene->animation_count; i++) {
        for (size_t j = 0; j < scene->animations[i]->track_count; j++) {
            const plinth_track *track = scene->animations[i]->tracks[j];
            bool is_morph = track->property == PLINTH_PROPERTY_MORPH_WEIGHTS;
            copies += is_morph ? track->node->instance_count - 1 : 0;
        }
    }
    if (copies > (stated_limit ? stated_limit : 1 << 22)) {
        report_error(model_name,
                     "its instances need %llu copies of morph weights and channels in glTF; raise "
                     "instance_limit (--instance-limit)",
                     (unsigned long long)copies);
        return false;
    }
    return true;
}

/* ---- The whole plan ------------------------------------------------------------------------ */

/* Unlike calloc's, its NULL always means failure. */
static void *zeroed_array(size_t count, size_t item_size) {
    return calloc(count > 0 ? count : 1, item_size);
}

/* Each list gets room for the most that the scene can put in it. */
static bool allocate_lists(glb_plan *plan) {
    const plinth_scene *scene = plan->scene;
    size_t buffer_views = (PLINTH_MAX_STREAMS + 1) * scene->buffers_count;
    plan->views =
        zeroed_array(buffer_views + plan->arrays.count + plan->maps.image_count, sizeof(glb_view));
    plan->first_views = zeroed_array(scene->buffers_count, sizeof(size_t));
    plan->bare_copies = zeroed_array(scene->material_count, sizeof(bare_copy));
    plan->bare_copy_indices = zeroed_array(scene->material_count, sizeof(size_t));
    plan->light_indices = zeroed_array(scene->light_count, sizeof(size_t));
    plan->copied_extensions = zeroed_array(count_extensions(scene), sizeof(json_member));
    return plan->views && plan->light_indices && plan->copied_extensions && plan->first_views &&
           plan->bare_copies && plan->bare_copy_indices;
}

bool make_glb_plan(glb_plan *plan, const plinth_scene *scene, const plinth_options *limits,
                   const char *model_name) {
    *plan = (glb_plan){.scene = scene, .model_name = model_name};
    if (!check_instances(scene, limits->instance_limit, model_name) ||
        !make_glb_maps(&plan->maps, scene, limits, model_name)) {
        return false;
    }
    if (!make_glb_tree(&plan->tree, scene) || !make_glb_arrays(&plan->arrays, scene) ||
        !allocate_lists(plan)) {
        report_error(model_name, "out of memory");
        return false;
    }
    for (size_t i = 0; i < scene->buffers_count; i++) {
        plan_buffers(plan, scene->buffers[i]);
    }
    plan_arrays(plan);
    plan_images(plan);
    plan_bare_copies(plan);
    plan_extensions(plan);
    plan_lights(plan);
    plan_animations(plan);
    return true;
}

void free_glb_plan(glb_plan *plan) {
    free(plan->views);
    free(plan->first_views);
    free_glb_tree(&plan->tree);
    free_glb_arrays(&plan->arrays);
    free_glb_maps(&plan->maps);
    free(plan->light_indices);
    free(plan->copied_extensions);
    free(plan->bare_copies);
    free(plan->bare_copy_indices);
}

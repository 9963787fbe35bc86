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

static void plan_images(glb_plan *plan) {
    plan->first_image_view = plan->view_count;
    for (size_t i = 0; i < plan->maps.image_count; i++) {
        const glb_image *image = &plan->maps.images[i];
        add_view(plan, (glb_view){.memory = image->bytes, .size = image->size});
    }
}

/* ---- Materials ----------------------------------------------------------------------------- */

static bool lacks_uvs_for_textures(const glb_plan *plan, const plinth_part *part) {
    for (gltf_map map = 0; map < MAP_COUNT; map++) {
        const plinth_texture *lead = plan->maps.of_material[part->material->index][map].lead;
        if (lead && !plinth_find_attribute(part->buffers, PLINTH_UV, lead->uv_set)) {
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
    size_t buffer_views = (PLINTH_MAX_STREAMS + 1) * scene->buffers_count;
    plan->views = zeroed_array(buffer_views + plan->maps.image_count, sizeof(glb_view));
    plan->first_views = zeroed_array(scene->buffers_count, sizeof(size_t));
    plan->bare_copies = zeroed_array(scene->material_count, sizeof(const plinth_material *));
    plan->bare_copy_indices = zeroed_array(scene->material_count, sizeof(size_t));
    return plan->views && plan->first_views && plan->bare_copies && plan->bare_copy_indices;
}

bool make_glb_plan(glb_plan *plan, const plinth_scene *scene, const char *model_name) {
    *plan = (glb_plan){.scene = scene, .model_name = model_name};
    if (!make_glb_maps(&plan->maps, scene, model_name)) {
        return false;
    }
    if (!allocate_lists(plan)) {
        report_error(model_name, "out of memory");
        return false;
    }
    for (size_t i = 0; i < scene->buffers_count; i++) {
        plan_buffers(plan, scene->buffers[i]);
    }
    plan_images(plan);
    plan_bare_copies(plan);
    return true;
}

void free_glb_plan(glb_plan *plan) {
    free(plan->views);
    free(plan->first_views);
    free_glb_maps(&plan->maps);
    free(plan->bare_copies);
    free(plan->bare_copy_indices);
}

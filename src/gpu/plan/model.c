/* Prepares a scene for drawing: groups its draws, lays out its rig, meters its lights, and warns of
 * the maps that it will go without. */
#include "model.h"

#include "gpu/sparse_deltas.h"
#include "materials.h"
#include "mesh/layout/encode.h"
#include "state.h"

#include <stdlib.h>

/* ---- Groups -------------------------------------------------------------------------------- */

typedef struct part_use {
    uintptr_t part;
    uint32_t draw;
} part_use;

static int compare_uses(const void *first, const void *second) {
    const part_use *a = first, *b = second;
    return a->part != b->part ? PL_COMPARE(a->part, b->part) : PL_COMPARE(a->draw, b->draw);
}

static bool morphs_uvs_or_colors(const plinth_part *part) {
    for (size_t target = 0; target < part->morph_count; target++) {
        for (size_t i = 0; i < part->morphs[target]->deltas_count; i++) {
            plinth_semantic semantic = part->morphs[target]->deltas[i]->semantic;
            if (semantic == PLINTH_UV || semantic == PLINTH_COLOR) {
                return true;
            }
        }
    }
    return false;
}

/* Such a direction is stored as n/2 + 1/2. */
static bool is_unorm(const plinth_attribute *direction) {
    return direction && pl_component_kind_of(direction->type)->low == 0;
}

static uint32_t features_of(const plinth_part *part) {
    const plinth_buffers *buffers = part->buffers;
    const plinth_attribute *normal = plinth_find_attribute(buffers, PLINTH_NORMAL, 0);
    const plinth_attribute *tangent = plinth_find_attribute(buffers, PLINTH_TANGENT, 0);
    return PL_FEATURE_IF(IS_TRIANGLE, part->topology == PLINTH_TRIANGLES) |
           PL_FEATURE_IF(MORPHS_UVS_OR_COLORS, morphs_uvs_or_colors(part)) |
           PL_FEATURE_IF(HAS_NORMALS, normal) | PL_FEATURE_IF(UNORM_NORMALS, is_unorm(normal)) |
           PL_FEATURE_IF(HAS_TANGENTS, tangent) | PL_FEATURE_IF(UNORM_TANGENTS, is_unorm(tangent)) |
           PL_FEATURE_IF(HAS_COLORS, plinth_find_attribute(buffers, PLINTH_COLOR, 0));
}

/* Gives each draw the first that has the same part. Returns how many parts there are. */
static size_t find_first_uses(const plinth_scene *scene, part_use *uses, uint32_t *firsts) {
    size_t count = pl_count_all_draws(scene), part_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uses[i] = (part_use){(uintptr_t)scene->draws[i]->part, i};
    }
    qsort(uses, count, sizeof *uses, compare_uses);
    for (size_t i = 0, first = 0; i < count; i++) {
        first = uses[i].part == uses[first].part ? first : i;
        part_count += first == i;
        firsts[uses[i].draw] = uses[first].draw;
    }
    return part_count;
}

static bool group_draws(pl_gpu_model *model) {
    pl_load *load = &model->load;
    const plinth_scene *scene = model->base.scene;
    size_t count = pl_count_all_draws(scene), most_deformed = 0;
    part_use *uses = pl_allocate(load, count, sizeof *uses);
    uint32_t *groups = model->group_of_draw = PL_GPU_NEW(load, uint32_t, count);
    if (!uses || !groups) {
        return false;
    }
    model->groups = PL_GPU_NEW(load, pl_gpu_group, find_first_uses(scene, uses, groups));
    pl_release(load, uses);
    for (size_t i = 0; model->groups && i < count; i++) {
        const plinth_draw *draw = scene->draws[i];
        if (groups[i] == i) {
            model->groups[model->group_count] =
                (pl_gpu_group){.part = draw->part, .features = features_of(draw->part)};
        }
        groups[i] = groups[i] == i ? (uint32_t)model->group_count++ : groups[groups[i]];
        model->has_lines_or_points |= draw->topology != PLINTH_TRIANGLES;
        pl_gpu_deformed *deformed = &model->groups[groups[i]].deformed;
        if (pl_is_deformed(draw) && !deformed->deltas) {
            most_deformed = PL_MAX(most_deformed, draw->vertex_count);
            pl_gpu_measure_deformed(load, draw->part, deformed);
        }
    }
    model->room = pl_allocate(load, most_deformed, 3 * sizeof(float));
    return !pl_failed(load);
}

/* ---- Motion -------------------------------------------------------------------------------- */

pl_gpu_texture pl_gpu_list_texture(pl_gpu_format format, size_t count) {
    uint32_t rows = (uint32_t)((count + PL_GPU_LIST_WIDTH - 1) / PL_GPU_LIST_WIDTH);
    uint32_t width = 16; /* a power of two, so that a list that grows a little keeps its texture */
    while (width < PL_MIN(count, PL_GPU_LIST_WIDTH)) {
        width *= 2;
    }
    return (pl_gpu_texture){width, PL_MAX(rows, 1), format, 1, 1, 0, NULL};
}

static bool prepare_motion(pl_gpu_model *model) {
    pl_load *load = &model->load;
    const plinth_scene *scene = model->base.scene;
    if (!pl_can_move(scene)) {
        return true;
    }
    model->rest = plinth_pose_create(scene);
    if (!model->rest) {
        return pl_gpu_fail(load, PLINTH_ERROR_OUT_OF_MEMORY, "out of memory for a pose");
    }
    model->rig = pl_gpu_measure_rig(scene);
    uint64_t room = (uint64_t)PL_GPU_LIST_WIDTH * model->planner->device.max_texture_size;
    if (model->rig.delta_count > PL_MIN(room, PL_GPU_INTEGER_LIMIT)) {
        return pl_gpu_fail(load, PLINTH_ERROR_LIMIT,
                           "the morph targets are more than a texture of this GPU holds; load them "
                           "with PLINTH_MORPHS_SPARSE, or split the model");
    }
    model->deltas = pl_gpu_list_texture(PL_GPU_R32F, (size_t)model->rig.delta_count);
    float *deltas =
        pl_allocate_zeroed(load, model->deltas.height, model->deltas.width * sizeof(float));
    model->deltas.pixels = deltas;
    model->deltas.version = 1;
    return deltas && pl_gpu_lay_out_rig(load, scene, &model->rig, deltas);
}

/* ---- Warnings ------------------------------------------------------------------------------ */

static void warn_of_dropped_maps(pl_gpu_model *model, const plinth_material *material) {
    pl_gpu_binding binding;
    pl_gpu_bind_material(material, model->loaded_slots[material->index], PLINTH_SHADING_LIT,
                         &binding);
    for (size_t slot = 0; slot < PL_SLOT_COUNT; slot++) {
        if (binding.dropped_slots >> slot & 1 && !material->unlit) {
            const plinth_texture *map = plinth_find_texture(material, (plinth_slot)slot);
            pl_warn(&model->load, "too-many-maps", (pl_place){.file = map->image->path},
                    "the %s map of material '%.100s' is left out, as a GPU need not take more than "
                    "%d images for one material; pack its maps into the channels of fewer",
                    pl_material_slots[slot].name, material->name, PL_GPU_MAP_UNITS);
        }
    }
}

static bool list_warnings(pl_gpu_model *model, const char *const *image_problems) {
    const plinth_scene *scene = model->base.scene;
    for (size_t i = 0; image_problems && i < scene->image_count; i++) {
        if (image_problems[i]) {
            pl_warn(&model->load, "unsuitable-texture", (pl_place){.file = scene->images[i]->path},
                    "%s", image_problems[i]);
        }
    }
    for (size_t i = 0; i < scene->material_count; i++) {
        warn_of_dropped_maps(model, scene->materials[i]);
    }
    plinth_scene published = {0};
    bool is_listed = !pl_failed(&model->load) && pl_publish_warnings(&model->load, &published);
    model->base.warnings = published.warnings;
    model->base.warning_count = published.warning_count;
    return is_listed;
}

/* ---- The model ----------------------------------------------------------------------------- */

pl_gpu_model *pl_gpu_prepare_model(pl_gpu_planner *planner, const plinth_scene *scene,
                                   const pl_gpu_uploaded *uploaded) {
    pl_gpu_model *model = pl_allocate_zeroed(&planner->load, 1, sizeof *model);
    if (!model) {
        return NULL;
    }
    model->base.scene = scene;
    model->planner = planner;
    model->back_end = uploaded->back_end;
    pl_load *load = &model->load;
    pl_load_begin(load, &planner->load.options, planner->load.path);
    model->loaded_slots =
        pl_publish_items(load, uploaded->loaded_slots, scene->material_count, sizeof(uint32_t));
    if (!model->loaded_slots || !group_draws(model) || !prepare_motion(model) ||
        !list_warnings(model, uploaded->image_problems)) {
        pl_gpu_fail(&planner->load, load->error.status, "%s", load->error.cause);
        pl_gpu_free_model(model);
        return NULL;
    }
    pl_gpu_meter_lights(&model->meter, scene, model->rest, model->room);
    model->base.has_lights = model->meter.at_rest.exposure > 0;
    return model;
}

void *pl_gpu_back_end_of(const pl_gpu_model *model) {
    return model->back_end;
}

void pl_gpu_free_model(pl_gpu_model *model) {
    if (model) {
        plinth_pose_free(model->rest);
        pl_release(&model->planner->load, (void *)model->edges.bytes);
        pl_load_end(&model->load);
        pl_release(&model->planner->load, model);
    }
}

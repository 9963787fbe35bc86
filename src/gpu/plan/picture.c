/* Plans one picture: places the camera, then adds the shadows, the surfaces and the finish. */
#include "picture.h"

#include "base/color.h"

#define DEFAULT_WIDTH 1024
#define DEFAULT_HEIGHT 768

const uint32_t pl_gpu_block_sizes[PL_GPU_BLOCK_COUNT] = {
    [PL_GPU_VIEW_BLOCK] = sizeof(pl_gpu_view_block),
    [PL_GPU_MATERIAL_BLOCK] =
        PL_MATERIAL_VALUE_COUNT * 4 * sizeof(float) + PL_SLOT_COUNT * sizeof(pl_gpu_map_block),
    [PL_GPU_DRAW_BLOCK] = sizeof(pl_gpu_draw_block)};

static bool take_size(pl_gpu_picture *picture, pl_gpu_output *output) {
    plinth_view *view = &picture->view;
    uint32_t limit = picture->planner->device.max_texture_size;
    view->width = view->width ? view->width : output->width ? output->width : DEFAULT_WIDTH;
    view->height = view->height ? view->height : output->height ? output->height : DEFAULT_HEIGHT;
    if (output->takes_view_size) {
        output->width = view->width;
        output->height = view->height;
    }
    picture->planner->plan.point_size = fmaxf(3, (float)view->height / 256);
    return PL_MAX(view->width, view->height) <= limit ||
           pl_gpu_fail(&picture->planner->load, PLINTH_ERROR_LIMIT,
                       "a picture of %u x %u is past the GPU's limit of %u pixels a side",
                       (unsigned)view->width, (unsigned)view->height, (unsigned)limit);
}

static pl_gpu_camera find_camera(const pl_gpu_picture *picture) {
    const plinth_view *view = &picture->view;
    const plinth_scene *scene = picture->model ? picture->model->base.scene : NULL;
    double aspect = (double)view->width / view->height;
    pl_gpu_camera camera =
        pl_gpu_find_camera(scene, view, scene ? &scene->bounds : &picture->bounds, aspect, false);
    pl_gpu_turn_camera(&camera, view->turn);
    return camera;
}

static void place_camera(pl_gpu_picture *picture) {
    const plinth_view *view = &picture->view;
    const plinth_scene *scene = picture->model ? picture->model->base.scene : NULL;
    pl_gpu_camera camera = find_camera(picture);
    picture->lens = pl_gpu_project(&camera, &picture->bounds, (double)view->width / view->height);

    pl_gpu_view_block *block = &picture->block;
    block->pixel_size[0] = 1 / (float)view->width;
    block->pixel_size[1] = 1 / (float)view->height;
    block->slopes[0] = 1 / picture->lens.view_to_clip[0];
    block->slopes[1] = 1 / picture->lens.view_to_clip[5];
    block->is_orthographic = (float)(camera.orthographic_height > 0);
    block->world_per_view = pl_nearest_finite(1 / picture->lens.scale);
    block->uvs_rise = (float)(scene && scene->bottom_left_uvs);
    for (size_t i = 0; i < 3; i++) {
        pl_store_vector(picture->lens.axes[i], block->view_to_world + 4 * i);
    }
}

/* The other shadings show plain numbers, which are neither blended as light nor encoded. */
static bool shows_light(const plinth_view *view) {
    return view->shading != PLINTH_SHADING_NORMALS && view->shading != PLINTH_SHADING_UV;
}

static void choose_background(pl_gpu_picture *picture) {
    static const uint8_t grey[3] = {0x30, 0x34, 0x3b};
    const plinth_view *view = &picture->view;
    const uint8_t *color =
        view->background == PLINTH_BACKGROUND_COLOR ? view->background_color : grey;
    bool is_bright = color[0] + 3 * color[1] + color[2] > 5 * 140;
    float alpha = view->background == PLINTH_BACKGROUND_TRANSPARENT ? 0 : 1;
    for (size_t i = 0; i < 3; i++) {
        double value = color[i] / 255.0;
        picture->block.background[i] =
            alpha * (float)(shows_light(view) ? pl_linear_from_srgb(value) : value);
        if (view->shading == PLINTH_SHADING_WIREFRAME) {
            picture->block.ambient[i] = is_bright ? 0.01F : 0.8F;
        }
    }
    picture->block.background[3] = alpha;
    picture->backdrop_features = PL_FEATURE_IF(
        SHOWS_ENVIRONMENT, view->background == PLINTH_BACKGROUND_ENVIRONMENT && shows_light(view));
}

static void finish(pl_gpu_picture *picture, const pl_gpu_output *output, bool maps_tones) {
    pl_gpu_view_block *block = &picture->block;
    block->is_bottom_up = output->is_bottom_up;
    block->has_straight_alpha = output->has_straight_alpha;
    pl_gpu_use_view(picture, block, offsetof(pl_gpu_view_block, lamps));

    pl_gpu_pass pass = pl_gpu_new_pass(picture, PL_GPU_OUTPUT, PL_GPU_NONE);
    pass.viewport[2] = output->width;
    pass.viewport[3] = output->height;
    PL_GPU_INPUT(pass, PICTURE) = PL_GPU_RESOLVED;
    if (picture->backdrop_features & PL_FEATURE(SHOWS_ENVIRONMENT)) {
        PL_GPU_INPUT(pass, ENVIRONMENT) = PL_GPU_ENVIRONMENT;
    }
    if (picture->backdrop_features & PL_FEATURE(HAS_FLOOR)) {
        PL_GPU_INPUT(pass, TABLE) = PL_GPU_CONTACT_SHADOW;
    }
    pl_gpu_begin_pass(picture, pass);
    bool blends = !output->has_straight_alpha && block->background[3] == 0;
    bool is_light = shows_light(&picture->view);
    uint32_t features = picture->backdrop_features | PL_FEATURE_IF(MAPS_TONES, maps_tones) |
                        PL_FEATURE_IF(ENCODES_SRGB, is_light && !output->encodes_srgb) |
                        PL_FEATURE_IF(DECODES_SRGB, !is_light && output->encodes_srgb);
    pl_gpu_draw_screen(picture, features, blends ? PL_GPU_BLENDS : 0);
}

static void publish_pose(pl_gpu_picture *picture) {
    pl_gpu_planner *planner = picture->planner;
    pl_gpu_texture texture = pl_gpu_list_texture(PL_GPU_RGBA32F, planner->pose.count);
    size_t padding = (size_t)texture.width * texture.height - planner->pose.count;
    if (texture.height > planner->device.max_texture_size) {
        pl_gpu_fail(&planner->load, PLINTH_ERROR_LIMIT,
                    "the joints are more than a texture of this GPU holds; split the model");
    } else if (PL_RESERVE(&planner->load, &planner->pose, padding)) {
        memset(planner->pose.items + planner->pose.count, 0, padding * sizeof(pl_gpu_texel));
        texture.pixels = planner->pose.items;
        texture.version = planner->version;
        planner->plan.textures[PL_GPU_POSE] = texture;
        planner->plan.textures[PL_GPU_DELTAS] = picture->model->deltas;
    }
}

static void publish_array(pl_gpu_planner *planner, pl_gpu_array_id id, const void *items,
                          uint64_t size) {
    planner->plan.arrays[id] = (pl_gpu_array){items, (uint32_t)size, planner->version};
    if (size > INT32_MAX) {
        pl_gpu_fail(&planner->load, PLINTH_ERROR_LIMIT,
                    "the picture has too many draws for one buffer; load the model with `merge`");
    }
}

#define PUBLISH(planner, id, array)                                                                \
    publish_array(planner, id, (planner)->array.items,                                             \
                  (uint64_t)(planner)->array.count * sizeof *(planner)->array.items)

static const pl_gpu_plan *publish(pl_gpu_picture *picture) {
    pl_gpu_planner *planner = picture->planner;
    planner->version++;
    pl_gpu_add_block(
        picture, NULL,
        PL_MAX(pl_gpu_block_sizes[PL_GPU_VIEW_BLOCK], pl_gpu_block_sizes[PL_GPU_MATERIAL_BLOCK]));
    if (picture->model && picture->model->rest) {
        publish_pose(picture);
    }
    PUBLISH(planner, PL_GPU_BLOCKS, blocks);
    PUBLISH(planner, PL_GPU_INSTANCES, instances);
    PUBLISH(planner, PL_GPU_SORTED, sorted);
    planner->plan.passes = planner->passes.items;
    planner->plan.pass_count = (uint32_t)planner->passes.count;
    planner->plan.calls = planner->calls.items;
    planner->plan.call_count = (uint32_t)planner->calls.count;
    return pl_failed(&planner->load) ? NULL : &planner->plan;
}

const pl_gpu_plan *pl_gpu_plan_picture(pl_gpu_planner *planner, pl_gpu_model *model,
                                       const plinth_view *view, size_t view_size,
                                       pl_gpu_output output) {
    pl_load *load = &planner->load;
    pl_gpu_picture picture = {.planner = planner,
                              .model = model,
                              .is_geometry = output.is_geometry,
                              .last_draw_offset = PL_GPU_NONE};
    planner->plan = (pl_gpu_plan){0};
    planner->passes.count = planner->calls.count = planner->blocks.count = 0;
    planner->instances.count = planner->pose.count = planner->sorted.count = 0;
    planner->entries.count = planner->looks.count = planner->blended.count = 0;
    if (model && model->planner != planner) {
        pl_gpu_fail(load, PLINTH_ERROR_ARGUMENT,
                    "the model is another renderer's; upload its scene to this one");
        return NULL;
    }
    if (!pl_gpu_take_view(load, model ? model->base.scene : NULL, view, view_size, &picture.view) ||
        !take_size(&picture, &output)) {
        return NULL;
    }
    if (output.is_geometry) {
        picture.view.shading = PLINTH_SHADING_NORMALS;
    }
    if (model) {
        picture.view.pose = picture.view.pose ? picture.view.pose : model->rest;
        model->base.call_count = model->base.culled_count = 0;
        pl_gpu_queue_draws(&picture);
    }
    if (pl_failed(load)) {
        return NULL;
    }
    place_camera(&picture);
    choose_background(&picture);
    pl_gpu_light_picture(&picture);
    if (model) {
        pl_gpu_order_draws(&picture);
    }
    if (model && picture.view.shading == PLINTH_SHADING_LIT && !picture.view.no_shadows) {
        pl_gpu_cast_shadows(&picture);
    }
    if (output.is_geometry) {
        pl_gpu_draw_geometry(&picture);
    } else {
        finish(&picture, &output, pl_gpu_draw_surfaces(&picture));
    }
    return publish(&picture);
}

bool pl_gpu_calibrate(pl_gpu_model *model, const plinth_view *view, size_t view_size,
                      plinth_calibration *calibration) {
    pl_gpu_picture picture = {.planner = model->planner, .model = model};
    if (!pl_gpu_take_view(&model->planner->load, model->base.scene, view, view_size,
                          &picture.view) ||
        !take_size(&picture, &(pl_gpu_output){0})) {
        return false;
    }
    pl_gpu_camera camera = find_camera(&picture);
    *calibration = pl_gpu_calibration_of(&camera, picture.view.width, picture.view.height);
    return true;
}

/* A planner's life, its environment and its shaders, and the checks of what callers pass. */
#include "base/growable.h"
#include "base/math/matrix.h"
#include "state.h"

_Static_assert(sizeof(plinth_view) == offsetof(plinth_view, reserved) + 2,
               "a later field would land in what is padding to older callers");

pl_gpu_planner *pl_gpu_create_planner(const char *library, pl_gpu_allocator allocator,
                                      const pl_gpu_device *device, plinth_error *error) {
    pl_load start;
    pl_gpu_begin(&start, library);
    start.options.no_huge_pages = true; /* they suit a load, but a planner's memory stays */
    pl_gpu_planner *planner =
        pl_gpu_take_options(&start, allocator, 0) ? PL_GPU_NEW(&start, pl_gpu_planner, 1) : NULL;
    if (planner) {
        pl_load_begin(&planner->load, &start.options, library);
        planner->device = *device;
        planner->own_memory = pl_gpu_keep_records(&start);
    }
    pl_end_with_error(&start, error);
    return planner;
}

void pl_gpu_free_planner(pl_gpu_planner *planner) {
    if (planner) {
        pl_load_end(&planner->load);
        pl_gpu_free(planner->own_memory);
    }
}

pl_load *pl_gpu_load_of(pl_gpu_planner *planner) {
    return &planner->load;
}

bool pl_gpu_end_call(pl_gpu_planner *planner, plinth_error *error) {
    pl_load *load = &planner->load;
    bool has_failed = pl_failed(load);
    if (error) {
        *error = load->error;
    }
    load->error = (plinth_error){0};
    atomic_store(&load->failed, false);
    return !has_failed;
}

bool pl_gpu_set_environment(pl_gpu_planner *planner, const plinth_image *image) {
    pl_gpu_environment made = {0};
    if (image &&
        !pl_gpu_make_environment(&planner->load, image, planner->device.max_texture_size, &made)) {
        return false;
    }
    if (image || planner->has_own_environment) {
        pl_release(&planner->load, (void *)planner->environment.texture.pixels);
        made.texture.version = ++planner->version;
        planner->environment = made;
        planner->has_own_environment = image != NULL;
    }
    return true;
}

const char *pl_gpu_write_shader(pl_gpu_planner *planner, uint32_t shader, uint32_t stage) {
    const pl_gpu_variant *variant = &planner->shaders.items[shader];
    const pl_gpu_texts *texts = &planner->device.texts;
    const char *generated =
        (variant->features & PL_FEATURE(IS_SCREEN) ? texts->screen : texts->surface)[stage];
    return pl_gpu_write_variant(&planner->load, generated, variant, &planner->text)
               ? planner->text.items
               : NULL;
}

static const char *find_fault(const plinth_scene *scene, const plinth_view *view) {
    const float numbers[] = {view->azimuth,    view->elevation, view->orthographic_height,
                             view->near_plane, view->far_plane, view->turn};
    if (!pl_are_finite(numbers, PL_COUNT_OF(numbers)) || !pl_are_finite(view->eye, 3) ||
        !pl_are_finite(view->target, 3) || !pl_are_finite(view->up, 3) ||
        !pl_are_finite(view->point_light, 3)) {
        return "a place or an angle in the view is not a finite number";
    }
    if (!(view->fov >= 0 && view->fov < 180) || !(fabsf(view->exposure) <= 100)) {
        return "view.fov must be below 180, and view.exposure from -100 to 100";
    }
    if ((unsigned)view->shading > PLINTH_SHADING_WIREFRAME ||
        (unsigned)view->lights > PLINTH_LIGHTS_NONE ||
        (unsigned)view->background > PLINTH_BACKGROUND_ENVIRONMENT) {
        return "the view's shading, lights or background is none that this version has";
    }
    if (view->pose && plinth_pose_scene(view->pose) != scene) {
        return "view.pose is not of the model's scene";
    }
    const plinth_camera *own = view->camera;
    if (own && !(scene && own->index < scene->camera_count && scene->cameras[own->index] == own)) {
        return "view.camera is not one of the scene's cameras";
    }
    return NULL;
}

bool pl_gpu_take_view(pl_load *load, const plinth_scene *scene, const plinth_view *given,
                      size_t given_size, plinth_view *view) {
    memset(view, 0, sizeof *view);
    if (!pl_gpu_copy_options(load, view, offsetof(plinth_view, reserved), given, given_size)) {
        return false;
    }
    if (!scene) { /* with nothing to draw, these don't matter */
        view->pose = NULL;
        view->camera = NULL;
    }
    const char *fault = find_fault(scene, view);
    return !fault || pl_gpu_fail(load, PLINTH_ERROR_ARGUMENT, "%s", fault);
}

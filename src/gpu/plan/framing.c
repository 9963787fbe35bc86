/* Places a camera so that a pose, or a whole clip, is in the picture. */
#include "base/math/bounds.h"
#include "camera.h"
#include "model.h"
#include "state.h"

#define TIGHT_FILL 0.92
#define DEFAULT_FRAME_RATE 30
#define MOST_MOMENTS 4096

/* Takes in vertices: into a box, or else into a fit. */
typedef struct collector {
    plinth_bounds box;
    pl_gpu_fit *fit;
} collector;

/* What must be in the picture. */
typedef struct subject {
    const plinth_pose *pose; /* NULL: at rest */
    const plinth_framing *framing;
    plinth_pose *moving; /* for the framing's clip, which may be bound to a model that has none */
} subject;

static void collect_pose(const pl_gpu_model *model, const plinth_pose *pose, collector *into) {
    const plinth_scene *scene = model->base.scene;
    for (size_t i = 0; i < pl_count_all_draws(scene); i++) {
        if (!pl_is_shown(scene, pose, i)) {
            continue;
        }
        pl_positions reader = pl_open_positions(scene->draws[i], pose, model->room);
        for (size_t vertex = 0; vertex < scene->draws[i]->vertex_count; vertex++) {
            float point[3];
            if (into->fit) {
                pl_gpu_fit_point(into->fit, pl_position_at(&reader, vertex));
            } else {
                pl_store_vector(pl_position_at(&reader, vertex), point);
                pl_include_point(&into->box, point);
            }
        }
    }
}

static void collect(const pl_gpu_model *model, const subject *shown, collector *into) {
    const plinth_framing *framing = shown->framing;
    const plinth_animation *clip = framing->clip;
    if (!clip) {
        collect_pose(model, shown->pose, into);
        return;
    }
    double rate = framing->frame_rate > 0 ? framing->frame_rate : DEFAULT_FRAME_RATE;
    double step = fmax(1 / rate, clip->duration / (double)MOST_MOMENTS);
    for (int moment = 0; (moment - 1) * step < clip->duration; moment++) {
        plinth_pose_sample(shown->moving, clip, (float)(moment * step));
        collect_pose(model, shown->moving, into);
    }
}

static plinth_bounds find_bounds(const pl_gpu_model *model, const subject *shown) {
    collector all = {pl_empty_bounds(), NULL};
    if (shown->pose || shown->moving) {
        collect(model, shown, &all);
    }
    return pl_holds_any(&all.box) ? all.box : model->base.scene->bounds;
}

static bool take_framing(pl_load *load, const plinth_scene *scene, const plinth_framing *given,
                         size_t given_size, plinth_framing *framing) {
    if (!pl_gpu_copy_options(load, framing, offsetof(plinth_framing, reserved), given,
                             given_size)) {
        return false;
    }
    const plinth_animation *clip = framing->clip;
    return !clip || plinth_animation_fits(scene, clip) ||
           pl_gpu_fail(load, PLINTH_ERROR_ARGUMENT, "framing.clip is not of the model's scene");
}

bool pl_gpu_place_camera(pl_gpu_model *model, plinth_view *view, size_t view_size,
                         const plinth_framing *framing, size_t framing_size) {
    pl_load *load = &model->planner->load;
    const plinth_scene *scene = model->base.scene;
    plinth_view known;
    plinth_framing wanted = {0};
    if (!view) {
        return pl_gpu_fail(load, PLINTH_ERROR_ARGUMENT, "there is no view to fill in");
    }
    if (!pl_gpu_take_view(load, scene, view, view_size, &known) ||
        !take_framing(load, scene, framing, framing_size, &wanted)) {
        return false;
    }
    const subject shown = {known.pose, &wanted, wanted.clip ? plinth_pose_create(scene) : NULL};
    if (wanted.clip && !shown.moving) {
        return pl_gpu_fail(load, PLINTH_ERROR_OUT_OF_MEMORY, "out of memory for a pose");
    }
    double aspect = known.width && known.height ? (double)known.width / known.height : 4 / 3.0;
    plinth_bounds bounds = find_bounds(model, &shown);
    pl_gpu_camera camera = pl_gpu_find_camera(scene, &known, &bounds, aspect, wanted.all_around);
    if (wanted.tight && !known.camera && !known.has_eye && !known.has_target) {
        pl_gpu_fit fit = pl_gpu_begin_fit(&camera, aspect, TIGHT_FILL, wanted.all_around);
        collect(model, &shown, &(collector){.fit = &fit});
        pl_gpu_close_in(&fit, &camera);
    }
    plinth_pose_free(shown.moving);
    pl_store_vector(camera.eye, view->eye);
    pl_store_vector(camera.target, view->target);
    pl_store_vector(camera.up, view->up);
    view->has_eye = view->has_target = true;
    view->fov = (float)camera.fov;
    view->orthographic_height = (float)camera.orthographic_height;
    view->near_plane = (float)camera.near_plane;
    view->far_plane = (float)camera.far_plane;
    return true;
}

/* plinth render: draws each model into a PNG file, with no display. */
#include "base/threads.h"
#include "batch/batch.h"
#include "commands/commands.h"
#include "inspect/posed.h"
#include "model.h"
#include "moment.h"
#include "renderer/cameras.h"
#include "renderer/headless.h"
#include "renderer/motion.h"
#include "renderer/renderer.h"
#include "support/png.h"
#include "support/report.h"

#include <stdlib.h>

/* One context and its shaders serve every model. Threads take turns at it, and load and compress
 * side by side. */
typedef struct studio {
    pl_lock opening_lock, lock;
    bool was_opened, has_context;
    uint64_t formats;
    renderer *drawer;
} studio;

/* `*pose` is NULL if the scene can't move. False on failure. */
static bool strike_pose(const batch_job *job, plinth_pose **pose) {
    bool moves = pl_can_move(job->scene);
    *pose = moves ? pose_for_moment(job->scene, &job->chosen) : NULL;
    return !moves || *pose;
}

#ifdef APP_HAS_RENDERER

/* The first model makes the context, as its load must know which formats the driver takes. */
static void open_studio(void *context, plinth_options *options) {
    studio *shared = context;
    pl_lock_take(&shared->opening_lock);
    if (!shared->was_opened) {
        shared->was_opened = true;
        shared->has_context = headless_start();
        shared->drawer = shared->has_context ? renderer_create(headless_get_proc) : NULL;
        shared->formats = shared->drawer ? renderer_formats(shared->drawer) : 0;
        if (shared->has_context) {
            headless_suspend();
        }
    }
    pl_lock_give(&shared->opening_lock);
    options->device_formats = shared->formats;
}

static uint8_t *draw(studio *shared, const plinth_scene *scene, const render_view *view) {
    pl_lock_take(&shared->lock);
    render_model *model =
        shared->drawer && headless_resume() ? renderer_upload(shared->drawer, scene) : NULL;
    if (model) {
        render_model_report_textures(model);
    }
    bool drawn = model && renderer_draw(shared->drawer, model, view);
    uint8_t *pixels = drawn ? renderer_read_pixels(shared->drawer) : NULL;
    render_model_free(model);
    if (shared->has_context) {
        headless_suspend();
    }
    pl_lock_give(&shared->lock);
    return pixels;
}

static void close_studio(studio *shared) {
    if (shared->has_context && headless_resume()) {
        renderer_free(shared->drawer);
        headless_stop();
    }
}

#else

static void open_studio(void *context, plinth_options *options) {
    (void)context;
    (void)options;
}

static void close_studio(studio *shared) {
    (void)shared;
}

static uint8_t *draw(studio *shared, const plinth_scene *scene, const render_view *view) {
    (void)shared;
    (void)scene;
    (void)view;
#ifdef _WIN32
    report_error("plinth",
                 "this build can't render: the Windows program has info, check and convert");
#else
    report_error("plinth", "this build can't render; install libepoxy and EGL (on Debian: "
                           "libepoxy-dev) and build it again");
#endif
    return NULL;
}

#endif

static bool has_direction(const camera *lens) {
    return lens->eye[0] != lens->target[0] || lens->eye[1] != lens->target[1] ||
           lens->eye[2] != lens->target[2];
}

static bool is_invisible(const plinth_scene *scene, const plinth_pose *pose) {
    bool shows_any = false;
    for (size_t i = 0; i < pl_count_all_draws(scene); i++) {
        const plinth_material *material = pl_material_in_pose(scene->draws[i], pose);
        bool is_clear = material->opacity <= 0 && material->alpha_mode != PLINTH_ALPHA_OPAQUE;
        if (pl_is_shown(scene, pose, i) && !is_clear) {
            return false;
        }
        shows_any |= pl_is_shown(scene, pose, i);
    }
    return shows_any;
}

static exit_status render_scene(void *shared, batch_job *job) {
    const char *name = render_command.name;
    const settings *chosen = &job->chosen;
    const plinth_animation *clip = NULL;
    if (!check_camera_name(job->scene, chosen->view.camera, chosen->file) ||
        !find_animation(job->scene, chosen, &clip)) {
        return STATUS_USAGE;
    }
    plinth_pose *pose = NULL;
    if (!strike_pose(job, &pose)) {
        return STATUS_FAILED;
    }
    render_view view = resolve_view(&chosen->view, job->scene, pose);
    bool is_blank = is_invisible(job->scene, pose);
    view.pose = pose;
    if ((chosen->view.has_eye || chosen->view.has_target) && !has_direction(&view.camera)) {
        report_usage_error(name, "the eye is at the target; give another --eye or --target");
        plinth_pose_free(pose);
        return STATUS_USAGE;
    }
    if (is_blank && view.shading != SHADING_UV && view.shading != SHADING_WIREFRAME) {
        report_new_warning(chosen->file, "invisible-model", 1,
                           "every material has an opacity of 0, so the picture is blank; "
                           "--shading wireframe shows the shape");
    }
    uint8_t *pixels = draw(shared, job->scene, &view);
    plinth_pose_free(pose);
    bool written = pixels && write_png(job->stream, pixels, view.width, view.height);
    free(pixels);
    return written ? STATUS_OK : STATUS_FAILED;
}

static exit_status run_render(const settings *given) {
    settings chosen = *given;
    chosen.load.mipmaps = true; /* a software driver is far slower at making them */
    studio shared = {0};
    const batch_product png = {
        .maker = &render_command,
        .kind = {.extension = ".png", .statement = "render writes PNG", .endings = ".png"},
        .activity = "rendering",
        .before_load = open_studio,
        .write = render_scene,
        .context = &shared};
    exit_status status = run_batch(&chosen, &png);
    close_studio(&shared);
    return status;
}

const command render_command = {
    .name = "render",
    .operands = "FILE... -o OUT.png|DIR",
    .summary = "draw a model into a PNG file, with no display",
    .description = "Draws a model with OpenGL, on a GPU or in software. It frames the whole model\n"
                   "in the studio's light, unless --camera picks one of the file's. The output\n"
                   "appears whole or not at all. Several models go into a folder, as DIR/STEM.png.",
    .option_groups = OPTIONS_OUTPUT | OPTIONS_PICTURE | OPTIONS_MOMENT | OPTIONS_LOAD,
    .takes_many_files = true,
    .run = run_render,
};

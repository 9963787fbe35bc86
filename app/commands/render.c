/* plinth render: draws each model into a PNG file or a sequence of them, with no display. */
#include "commands/commands.h"
#include "drawing/studio.h"
#include "moment.h"
#include "picture.h"
#include "scene/shown.h"
#include "sequence.h"
#include "support/report.h"

enum {
    DEFAULT_WIDTH = 1024,
    DEFAULT_HEIGHT = 768
};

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

static void warn_if_blank(const batch_job *job, const plinth_view *view) {
    bool heeds_opacity =
        view->shading != PLINTH_SHADING_UV && view->shading != PLINTH_SHADING_WIREFRAME;
    if (heeds_opacity && is_invisible(job->scene, view->pose)) {
        report_new_warning(job->chosen.file, "invisible-model", 1,
                           "every material has an opacity of 0, so the picture is blank; "
                           "--shading wireframe shows the shape");
    }
}

static size_t count_pictures(const batch_job *job) {
    const plinth_animation *clip = NULL;
    return find_animation(job->scene, &job->chosen, &clip) ? count_frames(&job->chosen, clip) : 0;
}

static exit_status render_scene(void *shared, batch_job *job) {
    const settings *chosen = &job->chosen;
    shot wanted = {0};
    if (!view_for_scene(job->scene, chosen, &wanted.view) ||
        (chosen->frame_rate > 0 && !find_animation(job->scene, chosen, &wanted.clip))) {
        return STATUS_USAGE;
    }
    if (pl_can_move(job->scene)) {
        wanted.view.pose = wanted.pose = pose_for_moment(job->scene, chosen);
        if (!wanted.pose) {
            return STATUS_FAILED;
        }
    }
    if (!wanted.clip) { /* a clip may well fade in from nothing */
        warn_if_blank(job, &wanted.view);
    }
    exit_status status = studio_draw(shared, job, &wanted);
    plinth_pose_free(wanted.pose);
    return status;
}

static exit_status open_studio(void *shared, settings *chosen) {
    return studio_open(shared, chosen);
}

static exit_status run_render(const settings *given) {
    if (!check_picture_options(given, render_command.name)) {
        return STATUS_USAGE;
    }
    settings chosen = *given;
    chosen.load.mipmaps = true; /* a software driver is far slower at making them */
    if (chosen.view.width == 0) {
        chosen.view.width = DEFAULT_WIDTH;
        chosen.view.height = DEFAULT_HEIGHT;
    }
    studio shared = {0};
    const batch_product png = {
        .maker = &render_command,
        .kind = {.extension = ".png", .statement = "render writes PNG", .endings = ".png"},
        .activity = "rendering",
        .prepare = open_studio,
        .count_frames = count_pictures,
        .write = render_scene,
        .context = &shared};
    exit_status status = run_batch(&chosen, &png);
    studio_close(&shared);
    return status;
}

const command render_command = {
    .name = "render",
    .operands = "FILE... -o OUT.png|DIR",
    .summary = "draw a model into a PNG file, with no display",
    .description =
        "Draws a model with OpenGL, on a GPU or in software. It frames the whole model\n"
        "in the studio's light, unless --camera picks one of the file's. The output\n"
        "appears whole or not at all. Several models go into a folder, as DIR/STEM.png.\n"
        "\n"
        "--turntable and --frames write OUT-0000.png, OUT-0001.png and so on, or put the\n"
        "number where OUT has %d or %04d.",
    .option_groups = OPTIONS_OUTPUT | OPTIONS_PICTURE | OPTIONS_RENDER | OPTIONS_CLIP |
                     OPTIONS_MOMENT | OPTIONS_LOAD,
    .takes_many_files = true,
    .run = run_render,
};

/* plinth render: draws each model into a file or a sequence of them, with no display. */
#include "commands/cameras.h"
#include "commands/commands.h"
#include "drawing/studio.h"
#include "moment.h"
#include "picture.h"
#include "scene/shown.h"
#include "sequence.h"
#include "support/output.h"
#include "support/report.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_WIDTH = 1024,
    DEFAULT_HEIGHT = 768
};

static const output_kind pictures = {
    .extension = ".png", .statement = "render writes PNG", .endings = ".png, or in .npy for NumPy"};
static const output_kind arrays = {
    .extension = ".npy", .statement = "--npy writes NumPy arrays", .endings = ".npy"};

typedef struct rendering {
    studio shared;
    model_cameras *cameras; /* for each model, with --json */
} rendering;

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

static exit_status draw_and_keep_cameras(rendering *work, batch_job *job, shot *wanted) {
    model_cameras *kept = &work->cameras[job->index];
    kept->frames = wanted->cameras = calloc(job->frame_count, sizeof *kept->frames);
    if (!kept->frames) {
        report_error(NULL, "out of memory");
        return STATUS_FAILED;
    }
    exit_status status = studio_draw(&work->shared, job, wanted);
    kept->file = status == STATUS_OK ? job->chosen.file : NULL;
    kept->frame_count = job->frame_count;
    memcpy(kept->origin, job->scene->origin, sizeof kept->origin);
    return status;
}

static exit_status render_scene(void *context, batch_job *job) {
    rendering *work = context;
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
    exit_status status = work->cameras ? draw_and_keep_cameras(work, job, &wanted)
                                       : studio_draw(&work->shared, job, &wanted);
    plinth_pose_free(wanted.pose);
    return status;
}

static exit_status open_studio(void *context, settings *chosen) {
    return studio_open(&((rendering *)context)->shared, chosen);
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
    chosen.npy |= names_file_of(chosen.output, &arrays);
    rendering work = {.cameras =
                          chosen.json ? calloc(chosen.file_count, sizeof *work.cameras) : NULL};
    if (chosen.json && !work.cameras) {
        report_error(NULL, "out of memory");
        return STATUS_FAILED;
    }
    const batch_product product = {.maker = &render_command,
                                   .kind = chosen.npy ? arrays : pictures,
                                   .activity = "rendering",
                                   .prepare = open_studio,
                                   .count_frames = count_pictures,
                                   .write = render_scene,
                                   .context = &work};
    exit_status status = run_batch(&chosen, &product);
    studio_close(&work.shared);
    if (work.cameras && status != STATUS_USAGE) {
        print_cameras(names_stdout(chosen.output) ? stderr : stdout, work.cameras,
                      chosen.file_count);
    }
    for (size_t i = 0; work.cameras && i < chosen.file_count; i++) {
        free(work.cameras[i].frames);
    }
    free(work.cameras);
    return status;
}

const command render_command = {
    .name = "render",
    .operands = "FILE... -o OUT.png|OUT.npy|DIR",
    .summary = "draw a model into a PNG file, with no display",
    .description =
        "Draws a model with OpenGL, on a GPU or in software. It frames the whole model\n"
        "in the studio's light, unless --camera picks one of the file's. The output\n"
        "appears whole or not at all. Several models go into a folder, as DIR/STEM.png.\n"
        "\n"
        "--turntable and --frames write OUT-0000.png, OUT-0001.png and so on, or put the\n"
        "number where OUT has %d or %04d.\n"
        "\n"
        "--pass writes depth, normals or a mask: exactly as OUT.npy, or rounded as PNG.\n"
        "--json prints each picture's camera.",
    .option_groups = OPTIONS_OUTPUT | OPTIONS_PICTURE | OPTIONS_RENDER | OPTIONS_CLIP |
                     OPTIONS_MOMENT | OPTIONS_JSON | OPTIONS_LOAD,
    .takes_many_files = true,
    .run = run_render,
};

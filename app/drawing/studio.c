/* Uploads a model once, places the camera once, and draws frame after frame. */
#include "drawing/studio.h"

#include "drawing/environment.h"
#include "drawing/frame.h"
#include "sequence.h"
#include "support/report.h"

#include <stdlib.h>
#include <string.h>

exit_status studio_open(studio *self, settings *chosen) {
    /* For one picture, Mesa's software renderer spends longer optimising shaders than it saves. */
    setenv("GALLIVM_PERF", "nopt", 0);
    plinth_error error;
    self->renderer = plinth_renderer_create(
        &(plinth_renderer_options){.headless = true, .device = chosen->device}, &error);
    if (!self->renderer && chosen->device && error.status == PLINTH_ERROR_ARGUMENT) {
        report_usage_error(render_command.name, "%s", error.cause);
        return STATUS_USAGE;
    }
    if (!self->renderer) {
        report_error(NULL, "%s", error.cause);
        return STATUS_FAILED;
    }
    chosen->load.device_formats = plinth_renderer_formats(self->renderer);
    return use_environment(self->renderer, chosen) ? STATUS_OK : STATUS_FAILED;
}

void studio_close(studio *self) {
    plinth_renderer_free(self->renderer);
}

static bool has_direction(const plinth_view *view) {
    return view->eye[0] != view->target[0] || view->eye[1] != view->target[1] ||
           view->eye[2] != view->target[2];
}

/* One place serves all the frames, unless a scene's camera is to follow the clip. */
static exit_status place_camera(plinth_render_model *model, const settings *chosen, shot *wanted) {
    bool is_aimed = wanted->view.has_eye || wanted->view.has_target;
    if (wanted->view.camera && !is_aimed) {
        return STATUS_OK;
    }
    const plinth_framing framing = {.clip = wanted->clip,
                                    .frame_rate = framing_rate(chosen),
                                    .all_around = chosen->turntable > 0,
                                    .tight = !is_aimed};
    plinth_view placed = wanted->view;
    plinth_error error;
    if (!plinth_place_camera(model, &placed, &framing, &error)) {
        report_error(chosen->file, "%s", error.cause);
        return STATUS_FAILED;
    }
    if (is_aimed && !has_direction(&placed)) {
        report_usage_error(render_command.name,
                           "the eye is at the target; give another --eye or --target");
        return STATUS_USAGE;
    }
    if (!wanted->view.camera) {
        wanted->view = placed;
    }
    return STATUS_OK;
}

static const void *draw_pass(studio *self, plinth_render_model *model, const plinth_view *view,
                             render_pass pass, plinth_error *error) {
    if (pass == PASS_COLOR) {
        return plinth_render_pixels(self->renderer, model, view, error);
    }
    const plinth_passes *all = plinth_render_passes(self->renderer, model, view, error);
    if (!all) {
        return NULL;
    }
    return pass == PASS_MASK    ? (const void *)all->mask
           : pass == PASS_DEPTH ? all->depth
                                : all->normal;
}

/* Its values are a copy to free, as the renderer's own last only until its next picture. */
static frame draw_frame(studio *self, plinth_render_model *model, batch_job *job, shot *wanted) {
    if (wanted->clip) {
        plinth_pose_sample(wanted->pose, wanted->clip,
                           time_of_frame(&job->chosen, wanted->clip, job->frame));
    }
    wanted->view.turn = turn_of_frame(&job->chosen, job->frame);
    frame drawn = {job->chosen.pass, wanted->view.width, wanted->view.height, NULL};
    plinth_error error;
    bool has_camera =
        !wanted->cameras ||
        plinth_render_calibration(model, &wanted->view, &wanted->cameras[job->frame], &error);
    const void *values =
        has_camera ? draw_pass(self, model, &wanted->view, drawn.pass, &error) : NULL;
    drawn.values = values ? malloc(size_of_frame(&drawn)) : NULL;
    if (drawn.values) {
        memcpy(drawn.values, values, size_of_frame(&drawn));
    } else {
        progress_clear(&job->bar);
        bool is_too_large = values || error.status == PLINTH_ERROR_OUT_OF_MEMORY ||
                            error.status == PLINTH_ERROR_LIMIT;
        report_error(job->chosen.file, "%s%s", values ? "out of memory" : error.cause,
                     is_too_large ? "; choose a smaller --size" : "");
    }
    return drawn;
}

static bool write_and_free(batch_job *job, frame drawn) {
    bool is_written = drawn.values && write_frame(job->stream, &drawn, job->chosen.npy);
    free(drawn.values);
    return is_written;
}

/* Holds the lock except while it writes. The last frame is returned unwritten. */
static frame draw_frames(studio *self, plinth_render_model *model, batch_job *job, shot *wanted) {
    while (job->frame + 1 < job->frame_count) {
        frame drawn = draw_frame(self, model, job, wanted);
        pl_lock_give(&self->lock);
        bool goes_on = write_and_free(job, drawn) && batch_next_frame(job);
        pl_lock_take(&self->lock);
        if (!goes_on) {
            return (frame){0};
        }
    }
    return draw_frame(self, model, job, wanted);
}

/* A single picture is one turn at the renderer, so a batch of them has one model on the GPU. */
exit_status studio_draw(studio *self, batch_job *job, shot *wanted) {
    pl_lock_take(&self->lock);
    plinth_error error;
    plinth_render_model *model = plinth_renderer_upload(self->renderer, job->scene, &error);
    if (!model) {
        report_error(job->chosen.file, "%s", error.cause);
    }
    exit_status status = model ? place_camera(model, &job->chosen, wanted) : STATUS_FAILED;
    frame last = status == STATUS_OK ? draw_frames(self, model, job, wanted) : (frame){0};
    progress_clear(&job->bar);
    for (size_t i = 0; model && i < model->warning_count; i++) {
        report_warning(model->warnings[i]);
    }
    plinth_render_model_free(model);
    pl_lock_give(&self->lock);
    if (status != STATUS_OK) {
        return status;
    }
    return write_and_free(job, last) ? STATUS_OK : STATUS_FAILED;
}

/* The main loop: sleep until something is due, take in events and loads, and draw what changed. */
#include "viewer/viewer.h"

#include "base/math/bounds.h"
#include "drawing/environment.h"
#include "moment.h"
#include "picture.h"
#include "support/platform.h"
#include "support/report.h"
#include "viewer/controls.h"
#include "viewer/overlay.h"
#include "viewer/screenshot.h"

#include <math.h>

/* All in seconds. */
static const double frame_interval = 1.0 / 120; /* where the screen doesn't set the pace */
static const double longest_step = 0.25;        /* so that a stall doesn't fling the camera away */
static const double loading_interval = 0.02;
static const double idle_interval = 0.25;
static const double notice_time = 4;
static const double light_period = 8;
/* The window waits this long for the first model, so that a bad file doesn't make it flash. */
static const double opening_delay = 0.25;

/* ---- Change -------------------------------------------------------------------------------- */

static bool is_moving(const viewer *self) {
    return self->document.scene && !window_is_minimised(&self->window) &&
           (is_flying(self) || self->light == LIGHT_ORBITING || player_is_playing(&self->player));
}

static double time_to_sleep(const viewer *self) {
    if (is_moving(self)) {
        return self->step_time + frame_interval - platform_seconds();
    }
    const document *open = &self->document;
    return open->loader.is_running || open->is_queued ? loading_interval : idle_interval;
}

/* What follows a request for a screenshot waits, so that it can't change the picture. */
static void take_events(viewer *self) {
    SDL_Event event;
    int milliseconds = (int)ceil(fmax(time_to_sleep(self), 0) * 1000);
    bool has_event = sdl.WaitEventTimeout(&event, milliseconds);
    while (has_event) {
        handle_event(self, &event);
        has_event = !self->wants_screenshot && sdl.PollEvent(&event);
    }
}

static pl_vector origin_of(const plinth_scene *scene) {
    return (pl_vector){scene->origin[0], scene->origin[1], scene->origin[2]};
}

/* The camera keeps its place in the file's coordinates, even if the scene's origin has moved. One
 * that is still the scene's own follows the file. */
static void keep_camera(viewer *self) {
    const plinth_scene *scene = self->document.scene;
    if (self->rig.source) {
        take_camera(self, self->camera_number);
        return;
    }
    rig_set_model(&self->rig, &self->bounds);
    self->rig.pivot = pl_plus(self->rig.pivot, pl_minus(self->origin, origin_of(scene)));
}

static void play_from(viewer *self, size_t clip_number, double time) {
    self->player.pose = self->document.pose;
    player_choose_variant(&self->player, self->player.variant_number);
    player_choose(&self->player, clip_number);
    player_seek(&self->player, time);
    measure_model(self);
}

/* False if the model lacks the camera or the animation that was asked for. */
static bool start_as_asked(viewer *self) {
    const settings *chosen = self->chosen;
    const plinth_scene *scene = self->document.scene;
    const plinth_animation *clip = NULL;
    plinth_view start;
    if (!view_for_scene(scene, chosen, &start) || !find_animation(scene, chosen, &clip)) {
        return false;
    }
    self->player.is_paused = chosen->has_time;
    play_from(self, clip ? clip->index + 1 : 0, chosen->time);
    start_from(self, start);
    return true;
}

/* False if the first model failed, or lacks what was asked for. */
static bool take_load(viewer *self) {
    document *open = &self->document;
    bool is_first = !open->scene;
    switch (document_update(open, self->renderer)) {
    case DOCUMENT_UNCHANGED: return true;
    case DOCUMENT_FAILED: self->needs_present = true; return !is_first;
    case DOCUMENT_RELOADED:
        play_from(self, self->player.clip_number, self->player.time);
        keep_camera(self);
        break;
    case DOCUMENT_REPLACED:
        self->player.variant_number = open->scene->variant ? open->scene->variant->index + 1 : 0;
        if (is_first) {
            self->lacks_choice = !start_as_asked(self);
        } else {
            play_from(self, 1, 0);
            start_from(self, (plinth_view){.fov = self->chosen->view.fov});
        }
        break;
    }
    self->origin = origin_of(open->scene);
    self->needs_render = true;
    return !self->lacks_choice;
}

static void move(viewer *self) {
    double now = platform_seconds();
    double seconds = self->was_moving ? fmin(now - self->step_time, longest_step) : frame_interval;
    self->step_time = now;
    self->was_moving = is_moving(self);
    if (self->was_moving) {
        if (is_flying(self)) { /* even a step of nothing would leave the scene's camera */
            fly(self, seconds);
        }
        player_advance(&self->player, seconds);
        self->light_angle += self->light == LIGHT_ORBITING ? 2 * M_PI * seconds / light_period : 0;
        self->needs_render = true;
    }
}

static void update_messages(viewer *self) {
    int percent = document_progress(&self->document);
    self->needs_present |= percent != self->shown_progress;
    self->shown_progress = percent;
    if (self->notice[0] && platform_seconds() > self->notice_end_time) {
        self->notice[0] = '\0';
        self->needs_present = true;
    }
}

/* ---- Drawing ------------------------------------------------------------------------------- */

/* It circles above the model, just clear of it. */
static void place_light(viewer *self) {
    const plinth_bounds *bounds = &self->bounds;
    pl_vector direction = {sin(self->light_angle), 0.6, cos(self->light_angle)};
    pl_vector offset = pl_scaled(direction, 0.6 * bounds_size(bounds));
    pl_store_vector(pl_plus(pl_bounds_centre(bounds), offset), self->view.point_light);
    self->view.has_point_light = self->light != LIGHT_STUDIO;
}

static bool render(viewer *self) {
    self->view.width = self->size.width;
    self->view.height = self->size.height;
    if (self->document.scene) {
        self->view.pose = self->player.pose;
        rig_aim(&self->rig, &self->view);
        self->view.lights = lights_in_use(self);
        place_light(self);
    }
    self->needs_render = false;
    self->needs_present = true;
    backdrop_begin(&self->backdrop, self->size.width, self->size.height);
    plinth_error error;
    bool is_drawn = plinth_render(self->renderer, self->document.model, &self->view, &error);
    if (!is_drawn) {
        report_error(NULL, "%s", error.cause);
    }
    return is_drawn;
}

static void take_screenshot(viewer *self) {
    char name[PATH_SIZE];
    bool is_saved = save_screenshot(self, name);
    snprintf(self->notice, sizeof self->notice, "%s %.300s", is_saved ? "Saved" : "Can't save",
             name);
    self->notice_end_time = platform_seconds() + notice_time;
    self->needs_present = true;
}

static void present(viewer *self) {
    backdrop_show(&self->backdrop);
    draw_overlay(self);
    window_show_frame(&self->window);
    char title[TITLE_SIZE];
    write_title(self, title);
    window_set_title(&self->window, title);
    self->needs_present = false;
}

static bool draw(viewer *self) {
    if (self->needs_render && !render(self)) {
        return false;
    }
    if (self->wants_screenshot && self->document.scene) {
        take_screenshot(self);
    }
    self->wants_screenshot = false;
    if (self->needs_present) {
        present(self);
    }
    return true;
}

/* ---- The loop ------------------------------------------------------------------------------ */

static bool run_until_closed(viewer *self) {
    double opening_time = platform_seconds() + opening_delay;
    while (!self->wants_to_quit) {
        if (!take_load(self)) {
            return false;
        }
        move(self);
        update_messages(self);
        if ((self->document.scene || platform_seconds() > opening_time) && !draw(self)) {
            return false;
        }
        take_events(self);
    }
    return true;
}

static plinth_renderer *create_renderer(void) {
    plinth_error error;
    plinth_renderer *renderer = plinth_renderer_create(
        &(plinth_renderer_options){.get_proc_address = sdl.GL_GetProcAddress}, &error);
    if (!renderer) {
        report_error(NULL, "%s", error.cause);
    }
    return renderer;
}

viewer_outcome run_viewer(const settings *chosen) {
    viewer self = {.chosen = chosen, .view = chosen->view, .wanted_lights = chosen->view.lights};
    if (!window_open(&self.window, chosen->view.width, chosen->view.height)) {
        return VIEWER_FAILED;
    }
    self.size = window_measure(&self.window);
    self.needs_render = true;
    self.renderer = create_renderer();
    plinth_options options = chosen->load;
    options.device_formats = self.renderer ? plinth_renderer_formats(self.renderer) : 0;
    document_open(&self.document, chosen->file, chosen->piped, &options);
    self.canvas = self.renderer ? canvas_create() : NULL;
    bool succeeded =
        self.canvas && use_environment(self.renderer, chosen) && run_until_closed(&self);

    sdl.HideWindow(self.window.handle); /* a load may take a moment to stop */
    document_close(&self.document);
    canvas_free(self.canvas);
    plinth_renderer_free(self.renderer);
    window_close(&self.window);
    if (self.lacks_choice) {
        return VIEWER_LACKS_CHOICE;
    }
    return succeeded ? VIEWER_CLOSED : VIEWER_FAILED;
}

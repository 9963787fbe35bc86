/* Turns keys and pointer events into changes of the viewer's state. */
#include "viewer/controls.h"

#include "inspect/posed.h"
#include "picture.h"

const control_help control_helps[] = {
    {"Drag", "orbit"},
    {"Middle or Ctrl drag", "pan"},
    {"Wheel, + -", "zoom"},
    {"Right drag", "look around"},
    {"W A S D", "fly"},
    {"Space, Shift", "fly up, down"},
    {"F", "frame the model"},
    {"C, K", "scene's cameras, its lights"},
    {"Enter", "play, pause"},
    {"Left, Right, Home", "scrub, or drag the timeline"},
    {"Down, Up", "next clip, previous"},
    {"N", "next material variant"},
    {"M, 1 to 6", "shading"},
    {"L", "point light: orbit, stop, off"},
    {"V", "flip v"},
    {"U", "up axis"},
    {"R", "reload"},
    {"P", "screenshot"},
    {"H, T", "this help, all text"},
    {"Esc, Q", "cancel a load, quit"},
    {"Drop a file", "open a model or a texture"},
};

const size_t control_help_count = sizeof control_helps / sizeof *control_helps;

static const double scrub_step = 1.0 / 30; /* in seconds */

enum {
    FLY_FORWARD = 1 << 0,
    FLY_BACK = 1 << 1,
    FLY_LEFT = 1 << 2,
    FLY_RIGHT = 1 << 3,
    FLY_UP = 1 << 4,
    FLY_DOWN = 1 << 5
};

/* These go by place and not by letter, so that they lie together on any layout. */
static unsigned flight_bit(SDL_Scancode key) {
    switch (key) {
    case SDL_SCANCODE_W: return FLY_FORWARD;
    case SDL_SCANCODE_S: return FLY_BACK;
    case SDL_SCANCODE_A: return FLY_LEFT;
    case SDL_SCANCODE_D: return FLY_RIGHT;
    case SDL_SCANCODE_SPACE: return FLY_UP;
    case SDL_SCANCODE_LSHIFT:
    case SDL_SCANCODE_RSHIFT: return FLY_DOWN;
    default: return 0;
    }
}

static int direction(unsigned keys, unsigned positive, unsigned negative) {
    return ((keys & positive) != 0) - ((keys & negative) != 0);
}

bool is_flying(const viewer *self) {
    return (self->input.held_keys | self->input.tapped_keys) != 0;
}

/* A move starts from where the clip has taken the scene's camera. Finding that reads every vertex,
 * so it waits until now. */
static camera_rig *rig_to_move(viewer *self) {
    if (self->rig.source) {
        take_camera(self, self->camera_number);
    }
    return &self->rig;
}

void fly(viewer *self, double seconds) {
    unsigned keys = self->input.held_keys | self->input.tapped_keys;
    self->input.tapped_keys = 0;
    rig_fly(rig_to_move(self), direction(keys, FLY_RIGHT, FLY_LEFT),
            direction(keys, FLY_UP, FLY_DOWN), direction(keys, FLY_FORWARD, FLY_BACK), seconds);
}

void measure_model(viewer *self) {
    self->bounds =
        self->player.pose ? posed_bounds(self->player.pose) : self->document.scene->bounds;
}

void start_from(viewer *self, plinth_view start) {
    start.pose = self->player.pose;
    start.width = self->size.width;
    start.height = self->size.height;
    if (plinth_place_camera(self->document.model, &start, NULL, NULL)) {
        self->rig = rig_from_view(&start, &self->bounds);
        self->camera_number = start.camera ? start.camera->index + 1 : 0;
    }
}

void frame_model(viewer *self) {
    if (self->document.scene) {
        measure_model(self);
        start_from(self, (plinth_view){.fov = self->chosen->view.fov});
    }
}

void take_camera(viewer *self, size_t number) {
    const plinth_scene *scene = self->document.scene;
    if (scene && number > 0 && number <= scene->camera_count) {
        start_from(self, (plinth_view){.camera = scene->cameras[number - 1]});
    } else {
        frame_model(self);
    }
}

/* Z comes first, as the usual reason for a model to lie on its back. */
static plinth_axis next_up_axis(plinth_axis up) {
    switch (up) {
    case PLINTH_AXIS_Z: return PLINTH_AXIS_X;
    case PLINTH_AXIS_X: return PLINTH_AXIS_Y;
    default: return PLINTH_AXIS_Z;
    }
}

static void cancel_or_quit(viewer *self) {
    if (self->document.scene && document_is_loading(&self->document)) {
        document_cancel(&self->document);
    } else {
        self->wants_to_quit = true;
    }
}

static void scrub_to(viewer *self, double time) {
    self->player.is_paused = true;
    player_seek(&self->player, time);
    self->needs_render = true;
}

/* False for any other key. */
static bool press_picture_key(viewer *self, const SDL_Keysym *key) {
    int digit = (int)key->scancode - SDL_SCANCODE_1;
    if (digit >= 0 && digit < SHADING_COUNT) {
        self->view.shading = (plinth_shading)digit;
        return true;
    }
    switch (key->sym) {
    case SDLK_f: frame_model(self); return true;
    case SDLK_c: take_camera(self, self->camera_number + 1); return true;
    case SDLK_RETURN:
    case SDLK_KP_ENTER: self->player.is_paused = !self->player.is_paused; return true;
    case SDLK_DOWN: player_switch(&self->player, 1); return true;
    case SDLK_UP: player_switch(&self->player, -1); return true;
    case SDLK_HOME: player_seek(&self->player, 0); return true;
    case SDLK_n: player_choose_variant(&self->player, self->player.variant_number + 1); return true;
    case SDLK_k:
        self->wanted_lights =
            lights_in_use(self) == plain_lights(self) ? PLINTH_LIGHTS_SCENE : plain_lights(self);
        return true;
    case SDLK_m: self->view.shading = (self->view.shading + 1) % SHADING_COUNT; return true;
    case SDLK_l: self->light = (self->light + 1) % LIGHT_MODE_COUNT; return true;
    default: return false;
    }
}

static void press_other_key(viewer *self, SDL_Keycode key) {
    model_source *wanted = &self->document.wanted;
    switch (key) {
    case SDLK_v:
        wanted->flip_v = !wanted->flip_v;
        document_reload(&self->document);
        break;
    case SDLK_u:
        wanted->up = next_up_axis(wanted->up);
        document_reload(&self->document);
        break;
    case SDLK_r: document_reload(&self->document); break;
    case SDLK_p:
    case SDLK_F12: self->wants_screenshot = true; break;
    case SDLK_h:
    case SDLK_F1:
        self->shows_help = !self->shows_help || self->hides_text;
        self->hides_text = false;
        break;
    case SDLK_t: self->hides_text = !self->hides_text; break;
    case SDLK_ESCAPE: cancel_or_quit(self); break;
    case SDLK_q: self->wants_to_quit = true; break;
    default: return;
    }
    self->needs_present = true;
}

static int zoom_steps(SDL_Keycode key) {
    return (key == SDLK_PLUS || key == SDLK_EQUALS || key == SDLK_KP_PLUS) -
           (key == SDLK_MINUS || key == SDLK_KP_MINUS);
}

static void press_key(viewer *self, const SDL_KeyboardEvent *event) {
    const SDL_Keysym *key = &event->keysym;
    if (key->mod & (KMOD_ALT | KMOD_GUI)) {
        return; /* the desktop's shortcuts */
    }
    if (flight_bit(key->scancode)) {
        self->input.held_keys |= flight_bit(key->scancode);
        self->input.tapped_keys |= flight_bit(key->scancode);
    } else if (zoom_steps(key->sym) != 0) {
        rig_zoom(rig_to_move(self), zoom_steps(key->sym), (screen_vector){0});
        self->needs_render = true;
    } else if (key->sym == SDLK_LEFT || key->sym == SDLK_RIGHT) {
        scrub_to(self, self->player.time + (key->sym == SDLK_LEFT ? -scrub_step : scrub_step));
    } else if (event->repeat) {
        return;
    } else if (press_picture_key(self, key)) {
        self->needs_render = true;
    } else {
        press_other_key(self, key->sym);
    }
}

static screen_vector in_window_heights(const viewer *self, double right, double down) {
    return (screen_vector){right / self->size.pointer_height, -down / self->size.pointer_height};
}

static void drag_timeline(viewer *self) {
    if (self->player.clip) {
        double share = (double)self->input.pointer.x / SDL_max(self->size.pointer_width - 1, 1);
        scrub_to(self, share * self->player.clip->duration);
    }
}

static void press_button(viewer *self, const SDL_MouseButtonEvent *event) {
    self->input.pointer = (SDL_Point){event->x, event->y};
    self->input.holds_timeline = event->button == SDL_BUTTON_LEFT && self->player.clip &&
                                 !self->hides_text &&
                                 event->y >= self->size.pointer_height - TIMELINE_REACH;
    if (self->input.holds_timeline) {
        drag_timeline(self);
    }
}

static void move_pointer(viewer *self, const SDL_MouseMotionEvent *event) {
    screen_vector drag =
        in_window_heights(self, event->x - self->input.pointer.x, event->y - self->input.pointer.y);
    self->input.pointer = (SDL_Point){event->x, event->y};
    bool has_left = event->state & SDL_BUTTON_LMASK;
    if (has_left && self->input.holds_timeline) {
        drag_timeline(self);
    } else if (event->state & SDL_BUTTON_RMASK) {
        rig_look(rig_to_move(self), drag);
    } else if (event->state & SDL_BUTTON_MMASK || (has_left && self->input.holds_control)) {
        rig_pan(rig_to_move(self), drag);
    } else if (has_left) {
        rig_orbit(rig_to_move(self), drag);
    } else {
        return;
    }
    self->needs_render = true;
}

static void turn_wheel(viewer *self, const SDL_MouseWheelEvent *event) {
    screen_vector pointer =
        in_window_heights(self, self->input.pointer.x - self->size.pointer_width / 2.0,
                          self->input.pointer.y - self->size.pointer_height / 2.0);
    rig_zoom(rig_to_move(self), event->preciseY, pointer);
    self->needs_render = true;
}

static void handle_key(viewer *self, const SDL_KeyboardEvent *event) {
    self->input.holds_control = event->keysym.mod & KMOD_CTRL;
    if (event->state == SDL_PRESSED) {
        press_key(self, event);
    } else {
        self->input.held_keys &= ~flight_bit(event->keysym.scancode);
    }
}

static void handle_window_event(viewer *self, const SDL_WindowEvent *event) {
    if (event->event == SDL_WINDOWEVENT_SIZE_CHANGED || event->event == SDL_WINDOWEVENT_MOVED) {
        /* A move may be to a screen of another density. */
        window_size size = window_measure(&self->window);
        self->needs_render |= size.width != self->size.width || size.height != self->size.height;
        self->needs_present |= size.density != self->size.density;
        self->size = size;
    } else if (event->event == SDL_WINDOWEVENT_EXPOSED) {
        self->needs_present = true;
    }
}

void handle_event(viewer *self, const SDL_Event *event) {
    switch (event->type) {
    case SDL_QUIT: self->wants_to_quit = true; break;
    case SDL_KEYDOWN:
    case SDL_KEYUP: handle_key(self, &event->key); break;
    case SDL_MOUSEBUTTONDOWN: press_button(self, &event->button); break;
    case SDL_MOUSEMOTION: move_pointer(self, &event->motion); break;
    case SDL_MOUSEWHEEL: turn_wheel(self, &event->wheel); break;
    case SDL_WINDOWEVENT: handle_window_event(self, &event->window); break;
    case SDL_DROPFILE:
        document_drop(&self->document, event->drop.file);
        sdl.free(event->drop.file);
        break;
    case SDL_DROPTEXT: sdl.free(event->drop.file); break;
    default: break;
    }
}

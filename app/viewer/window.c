/* Opens the window and its OpenGL context. */
#include "viewer/window.h"

#include "support/report.h"
#include "viewer/gl.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* With no display, SDL falls back on one of these without a word. */
static bool is_invisible(const char *driver) {
    return !driver || strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0 ||
           strcmp(driver, "evdev") == 0;
}

static bool connect_to_display(void) {
    /* SDL's defaults suit a game; a viewer stays open beside other work. */
    sdl.SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    sdl.SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    sdl.SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    if (sdl.Init(SDL_INIT_VIDEO) != 0 || is_invisible(sdl.GetCurrentVideoDriver())) {
        report_error(NULL, "there is no display to open a window on; "
                           "'plinth render FILE -o OUT.png' draws a model without one");
        sdl.Quit();
        return false;
    }
    /* An input method would take held letters for typing. */
    sdl.StopTextInput();
    return true;
}

/* X11 sizes windows in pixels however small they are, so only the screen's DPI tells. */
static float x11_density(int display) {
    float dpi = 0;
    if (strcmp(sdl.GetCurrentVideoDriver(), "x11") != 0 ||
        sdl.GetDisplayDPI(display, NULL, NULL, &dpi) != 0) {
        return 1;
    }
    return fminf(fmaxf(floorf(dpi / 48) / 2, 1), 3);
}

static SDL_Rect default_size(void) {
    float density = x11_density(0);
    SDL_Rect size = {.w = (int)(1200 * density), .h = (int)(800 * density)};
    SDL_Rect screen;
    if (sdl.GetDisplayUsableBounds(0, &screen) == 0) {
        size.w = SDL_min(size.w, screen.w * 9 / 10);
        size.h = SDL_min(size.h, screen.h * 9 / 10);
    }
    return size;
}

bool window_open(window *self, uint32_t width, uint32_t height) {
    *self = (window){0};
    if (!load_sdl() || !connect_to_display()) {
        return false;
    }
    sdl.GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    sdl.GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    sdl.GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    sdl.GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0); /* the renderer has its own */
    SDL_Rect size = width > 0 ? (SDL_Rect){.w = (int)width, .h = (int)height} : default_size();
    self->handle = sdl.CreateWindow(
        "plinth", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.w, size.h,
        SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI | SDL_WINDOW_HIDDEN);
    self->context = self->handle ? sdl.GL_CreateContext(self->handle) : NULL;
    if (!self->context || !load_gl()) {
        report_error(NULL, "can't open a window with OpenGL 3.3 (%s); try 'plinth render'",
                     sdl.GetError());
        window_close(self);
        return false;
    }
    sdl.GL_SetSwapInterval(1);
    return true;
}

/* SDL_Quit is left out: it unloads the driver, whose own tables then look like leaks. */
void window_close(window *self) {
    if (self->context) {
        sdl.GL_DeleteContext(self->context);
    }
    if (self->handle) {
        sdl.DestroyWindow(self->handle);
    }
}

window_size window_measure(const window *self) {
    int width = 0;
    int height = 0;
    window_size size = {0};
    sdl.GL_GetDrawableSize(self->handle, &width, &height);
    sdl.GetWindowSize(self->handle, &size.pointer_width, &size.pointer_height);
    size.pointer_width = SDL_max(size.pointer_width, 1);
    size.pointer_height = SDL_max(size.pointer_height, 1);
    size.width = (uint32_t)SDL_max(width, 1);
    size.height = (uint32_t)SDL_max(height, 1);
    size.density = (float)size.height / (float)size.pointer_height *
                   x11_density(sdl.GetWindowDisplayIndex(self->handle));
    return size;
}

bool window_is_minimised(const window *self) {
    return (sdl.GetWindowFlags(self->handle) & SDL_WINDOW_MINIMIZED) != 0;
}

void window_set_title(window *self, const char *title) {
    if (strcmp(self->title, title) != 0) {
        snprintf(self->title, sizeof self->title, "%s", title);
        sdl.SetWindowTitle(self->handle, self->title);
    }
}

void window_show_frame(window *self) {
    if (!self->is_shown) {
        sdl.ShowWindow(self->handle);
        self->is_shown = true;
    }
    sdl.GL_SwapWindow(self->handle);
}

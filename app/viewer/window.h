/* The window and its OpenGL context. Failures are reported here. */
#ifndef APP_VIEWER_WINDOW_H
#define APP_VIEWER_WINDOW_H

#include "viewer/sdl.h"

enum {
    TITLE_SIZE = 2064
};

typedef struct window {
    SDL_Window *handle;
    SDL_GLContext context;
    char title[TITLE_SIZE];
    bool is_shown;
} window;

typedef struct window_size {
    uint32_t width, height;            /* in pixels */
    int pointer_width, pointer_height; /* in the mouse's units, which may be larger than pixels */
    float density;                     /* 1 on an ordinary screen, 2 on a typical HiDPI one */
} window_size;

/* Leaves it hidden, with its context current. A size of 0 picks one that suits the screen. */
bool window_open(window *self, uint32_t width, uint32_t height);
void window_close(window *self);

window_size window_measure(const window *self);
bool window_is_minimised(const window *self);
void window_set_title(window *self, const char *title);

/* Shows what was drawn, and the window itself if it is still hidden. */
void window_show_frame(window *self);

#endif

/* What the Direct3D examples need of Windows: a window, a path and a way to report a failure. */
#ifndef EXAMPLES_DESKTOP_H
#define EXAMPLES_DESKTOP_H

#include <plinth/plinth.h>
#include <windows.h>

typedef struct window {
    HWND handle;
    UINT width, height; /* of the inside; never 0 */
    bool resized;       /* since you last cleared this */
    bool closed;
    bool held[256];    /* by virtual key */
    bool pressed[256]; /* held at any moment of the last poll, so that no quick tap is lost */
    POINT dragged;     /* how far the mouse moved with its left button down, in the last poll */
    POINT pointer;
} window;

/* The struct must start as zero, and stay where it is until the window is closed. */
bool window_open(window *window, const wchar_t *title);
void window_close(window *window);

/* Handles pending events. Returns false once the user closes the window or presses Escape. */
bool window_poll(window *window);

/* Loads the model that the command line names, and prints its warnings; or says why not. */
const plinth_scene *load_argument(int argc, wchar_t **argv, const plinth_options *options);

/* Prints UTF-8 text as a line of its own, and returns false. */
bool complain(const char *message);

/* If `result` is a failure, says what could not be done: `action` is such as "make a texture". */
bool succeeded(HRESULT result, const char *action);

/* Lets go of a COM object. NULL is allowed. */
void release(void *object);

#endif

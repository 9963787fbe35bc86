/* SDL2, loaded when `view` runs. Linking it would load some fifty libraries at every start of the
 * program, which takes several times as long as `plinth info` does on a small model. */
#ifndef APP_VIEWER_SDL_H
#define APP_VIEWER_SDL_H

#define SDL_MAIN_HANDLED
#include <SDL.h>
#include <stdbool.h>

/* clang-format off */
#define FOR_EACH_SDL_FUNCTION(X) \
    X(CreateWindow) X(DestroyWindow) X(free) X(GetCurrentVideoDriver) X(GetDisplayDPI) \
    X(GetDisplayUsableBounds) X(GetError) X(GetWindowDisplayIndex) X(GetWindowFlags) \
    X(GetWindowSize) X(GL_CreateContext) X(GL_DeleteContext) X(GL_GetDrawableSize) \
    X(GL_GetProcAddress) X(GL_SetAttribute) X(GL_SetSwapInterval) X(GL_SwapWindow) X(HideWindow) \
    X(Init) X(PollEvent) X(Quit) X(SetHint) X(SetWindowTitle) X(ShowWindow) X(StopTextInput) \
    X(WaitEventTimeout)
/* clang-format on */

/* sdl.Init is SDL_Init, and so on. */
extern struct sdl_functions {
#define X(name) __typeof__(&SDL_##name) name; /* NOLINT(bugprone-macro-parentheses) */
    FOR_EACH_SDL_FUNCTION(X)
#undef X
} sdl;

/* Fills in `sdl`, or reports what is missing. */
bool load_sdl(void);

#endif

/* Loads SDL2 at run time. */
#include "viewer/sdl.h"

#include "support/report.h"

#include <dlfcn.h>

struct sdl_functions sdl;

static bool find_functions(void *library) {
    bool found = true;
#define X(name)                                                                                    \
    found = found && (sdl.name = (__typeof__(sdl.name))dlsym(library, "SDL_" #name)) != NULL;
    FOR_EACH_SDL_FUNCTION(X)
#undef X
    return found;
}

bool load_sdl(void) {
    void *library = dlopen(APP_SDL_LIBRARY, RTLD_NOW);
    if (!library || !find_functions(library)) {
        report_error(NULL, "view needs SDL2 (%s); install it, or use 'plinth render'", dlerror());
        return false;
    }
    return true;
}

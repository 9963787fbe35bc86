/* Looks up OpenGL's functions through SDL2. */
#include "viewer/gl.h"

#include "viewer/sdl.h"

struct gl_functions gl;

bool load_gl(void) {
    bool found = true;
#define X(name) found &= (gl.name = (__typeof__(gl.name))sdl.GL_GetProcAddress("gl" #name)) != NULL;
    FOR_EACH_GL_FUNCTION(X)
#undef X
    return found;
}

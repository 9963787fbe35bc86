/* Finds OpenGL's functions through the library that made the current context. */
#include "functions.h"

#include <string.h>

#ifdef _WIN32
#include <windows.h>

/* wglGetProcAddress knows only what came after OpenGL 1.1; the library exports the rest. */
static void *find_in_process(const char *name) {
    HMODULE library = GetModuleHandleA("opengl32.dll");
    if (!library) {
        return NULL;
    }
    typedef void *WINAPI wgl_get_proc_fn(const char *name);
    /* Standard C has no cast between pointers to functions and to objects. */
    union {
        FARPROC found;
        wgl_get_proc_fn *function;
        void *address;
    } exported = {GetProcAddress(library, name)},
      get_proc = {GetProcAddress(library, "wglGetProcAddress")};
    return exported.found ? exported.address : get_proc.function(name);
}

static plinth_gl_get_proc_fn *default_get_proc(void) {
    return find_in_process;
}
#else
#include <dlfcn.h>

static void *find_in_process(const char *name) {
    return dlsym(RTLD_DEFAULT, name);
}

/* SDL and GLFW open these libraries privately, so they must be asked for by name. */
static plinth_gl_get_proc_fn *default_get_proc(void) {
    static const struct {
        const char *library, *get_context, *get_proc;
    } systems[] = {
        {"libEGL.so.1", "eglGetCurrentContext", "eglGetProcAddress"},
        {"libGLX.so.0", "glXGetCurrentContext", "glXGetProcAddressARB"},
        {"libGL.so.1", "glXGetCurrentContext", "glXGetProcAddressARB"},
    };
    for (size_t i = 0; i < PL_COUNT_OF(systems); i++) {
        void *library = dlopen(systems[i].library, RTLD_LAZY | RTLD_NOLOAD);
        if (!library) {
            continue;
        }
        void *(*get_context)(void) = (void *(*)(void))dlsym(library, systems[i].get_context);
        void *get_proc = get_context && get_context() ? dlsym(library, systems[i].get_proc) : NULL;
        dlclose(library); /* whoever made the context still holds it */
        if (get_proc) {
            return (plinth_gl_get_proc_fn *)get_proc;
        }
    }
    return find_in_process;
}
#endif

#define ENTRY(type, name) {"gl" #name, offsetof(pl_gl, name)},

const char *pl_gl_find_functions(pl_gl *gl, plinth_gl_get_proc_fn *get_proc) {
    static const struct {
        const char *name;
        size_t offset;
    } entries[] = {PL_GL_FUNCTIONS(ENTRY)};

    get_proc = get_proc ? get_proc : default_get_proc();
    for (size_t i = 0; i < PL_COUNT_OF(entries); i++) {
        void *address = get_proc(entries[i].name);
        if (!address) {
            return entries[i].name;
        }
        memcpy((char *)gl + entries[i].offset, &address, sizeof address);
    }
    void *optional = get_proc("glClipControl");
    memcpy(&gl->ClipControl, &optional, sizeof optional);
    return NULL;
}

/* A lost context may report errors for ever. */
#define MOST_PENDING_ERRORS 32

void pl_gl_clear_errors(const pl_gl *gl) {
    for (int i = 0; i < MOST_PENDING_ERRORS && gl->GetError() != GL_NO_ERROR; i++) {
    }
}

bool pl_gl_has_extension(const pl_gl *gl, const char *extension) {
    for (GLuint i = pl_gl_get(gl, GL_NUM_EXTENSIONS); i-- > 0;) {
        if (strcmp((const char *)gl->GetStringi(GL_EXTENSIONS, i), extension) == 0) {
            return true;
        }
    }
    return false;
}

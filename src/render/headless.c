/* Finds EGL's devices, and makes a context on the one that is asked for. */
#include "headless.h"

#ifdef PL_HAS_EGL

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define MOST_DEVICES 32

/* Calls an EGL function, which may be an extension's. */
#define EGL(self, type, name) ((type)(self)->get_proc(#name))

bool pl_headless_enter(pl_headless *self) {
    if (!self->context) {
        return true;
    }
    PFNEGLGETCURRENTSURFACEPROC get_surface =
        EGL(self, PFNEGLGETCURRENTSURFACEPROC, eglGetCurrentSurface);
    self->callers_api = EGL(self, PFNEGLQUERYAPIPROC, eglQueryAPI)();
    self->callers_display = EGL(self, PFNEGLGETCURRENTDISPLAYPROC, eglGetCurrentDisplay)();
    self->callers_context = EGL(self, PFNEGLGETCURRENTCONTEXTPROC, eglGetCurrentContext)();
    self->callers_surfaces[0] = get_surface(EGL_DRAW);
    self->callers_surfaces[1] = get_surface(EGL_READ);
    return EGL(self, PFNEGLBINDAPIPROC, eglBindAPI)(EGL_OPENGL_API) &&
           EGL(self, PFNEGLMAKECURRENTPROC, eglMakeCurrent)(self->display, NULL, NULL,
                                                            self->context);
}

void pl_headless_leave(pl_headless *self) {
    if (!self->context) {
        return;
    }
    PFNEGLMAKECURRENTPROC make_current = EGL(self, PFNEGLMAKECURRENTPROC, eglMakeCurrent);
    if (self->callers_context) {
        make_current(self->callers_display, self->callers_surfaces[0], self->callers_surfaces[1],
                     self->callers_context);
    } else {
        make_current(self->display, NULL, NULL, NULL);
        EGL(self, PFNEGLRELEASETHREADPROC, eglReleaseThread)();
    }
    if (self->callers_api != EGL_OPENGL_ES_API || self->callers_context) { /* that is the default */
        EGL(self, PFNEGLBINDAPIPROC, eglBindAPI)(self->callers_api);
    }
}

/* The display stays open, as EGL shares it with the whole process. */
void pl_headless_close(pl_headless *self) {
    if (self->context) {
        EGL(self, PFNEGLDESTROYCONTEXTPROC, eglDestroyContext)(self->display, self->context);
        self->context = NULL;
    }
}

/* Stores the device's name if it works. */
static bool open_on(pl_headless *self, EGLenum platform, void *device, char *name, size_t size) {
    static const EGLint wanted[][2] = {
        {EGL_CONTEXT_MAJOR_VERSION, 3},
        {EGL_CONTEXT_MINOR_VERSION, 3},
        {EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT},
        {EGL_NONE},
    };
    PFNEGLBINDAPIPROC bind_api = EGL(self, PFNEGLBINDAPIPROC, eglBindAPI);
    EGLenum callers_api = EGL(self, PFNEGLQUERYAPIPROC, eglQueryAPI)();
    self->display = EGL(self, PFNEGLGETPLATFORMDISPLAYEXTPROC,
                        eglGetPlatformDisplayEXT)(platform, device, NULL);
    if (self->display &&
        EGL(self, PFNEGLINITIALIZEPROC, eglInitialize)(self->display, NULL, NULL) &&
        bind_api(EGL_OPENGL_API)) {
        self->context = EGL(self, PFNEGLCREATECONTEXTPROC, eglCreateContext)(
            self->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, *wanted);
        bind_api(callers_api);
    }
    if (!self->context || !pl_headless_enter(self)) {
        pl_headless_close(self);
        return false;
    }
    snprintf(name, size, "%s", EGL(self, PFNGLGETSTRINGPROC, glGetString)(GL_RENDERER));
    pl_headless_leave(self);
    return true;
}

static bool is_wanted(const char *wanted, int number, const char *name) {
    if (!wanted) {
        return true;
    }
    bool is_number = wanted[0] && wanted[strspn(wanted, "0123456789")] == '\0';
    return is_number ? strtoull(wanted, NULL, 10) == (unsigned)number
                     : strcasestr(name, wanted) != NULL;
}

/* Devices are NVIDIA's only way without a display. Mesa lists its software renderer last. A driver
 * that has no list may still have a surfaceless platform, which then counts as one more device. */
static bool open_device(pl_load *load, const char *wanted, pl_headless *self) {
    const char *offers = EGL(self, PFNEGLQUERYSTRINGPROC, eglQueryString)(NULL, EGL_EXTENSIONS);
    EGLDeviceEXT devices[MOST_DEVICES + 1] = {0};
    EGLint count = 0;
    if (offers && strstr(offers, "EGL_EXT_platform_device")) {
        EGL(self, PFNEGLQUERYDEVICESEXTPROC, eglQueryDevicesEXT)(MOST_DEVICES, devices, &count);
    }
    bool has_surfaceless = offers && strstr(offers, "EGL_MESA_platform_surfaceless");
    char list[360] = "", name[100];
    for (int i = 0; i < count || (i == count && has_surfaceless && !list[0]); i++) {
        EGLenum platform = i < count ? EGL_PLATFORM_DEVICE_EXT : EGL_PLATFORM_SURFACELESS_MESA;
        if (!open_on(self, platform, devices[i], name, sizeof name)) {
            continue;
        }
        if (is_wanted(wanted, i, name)) {
            return true;
        }
        pl_headless_close(self);
        size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%d '%s'", used ? ", " : "", i, name);
    }
    return list[0] &&
           pl_gpu_fail(load, PLINTH_ERROR_ARGUMENT,
                       "there is no device '%.60s'; those with OpenGL 3.3 are %s", wanted, list);
}

/* The library stays loaded, as drivers don't survive being unloaded. */
bool pl_headless_open(pl_load *load, const char *device, pl_headless *self) {
    void *library = dlopen("libEGL.so.1", RTLD_LAZY);
    self->get_proc = library ? (plinth_gl_get_proc_fn *)dlsym(library, "eglGetProcAddress") : NULL;
    return (self->get_proc && self->get_proc("eglQueryString") &&
            open_device(load, device, self)) ||
           pl_gpu_fail(load, PLINTH_ERROR_FILE,
                       "no EGL driver offers OpenGL 3.3; install your GPU's, or Mesa's (on Debian: "
                       "libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri)");
}

#else

bool pl_headless_open(pl_load *load, const char *device, pl_headless *self) {
    (void)device, (void)self;
    return pl_gpu_fail(load, PLINTH_ERROR_FILE,
                       "this build can't render with no window, which takes EGL; on Linux, install "
                       "its headers (on Debian: libegl-dev) and build again");
}

void pl_headless_close(pl_headless *self) {
    (void)self;
}

bool pl_headless_enter(pl_headless *self) {
    return !self->context;
}

void pl_headless_leave(pl_headless *self) {
    (void)self;
}

#endif

/* Makes an EGL context on the first device that has OpenGL 3.3. */
#include "renderer/headless.h"

#include "support/report.h"

#include <epoxy/egl.h>
#include <stdlib.h>

enum {
    MAX_DEVICES = 16
};

static bool start_on(EGLenum platform, void *native_display) {
    static const EGLint wanted[][2] = {
        {EGL_CONTEXT_MAJOR_VERSION, 3},
        {EGL_CONTEXT_MINOR_VERSION, 3},
        {EGL_CONTEXT_OPENGL_PROFILE_MASK, EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT},
        {EGL_NONE},
    };
    EGLDisplay display = eglGetPlatformDisplayEXT(platform, native_display, NULL);
    if (!display || !eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API)) {
        return false;
    }
    EGLContext context = eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, *wanted);
    if (context && eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        return true;
    }
    eglTerminate(display);
    return false;
}

static bool has_client_extension(const char *name) {
    return epoxy_has_egl() && epoxy_has_egl_extension(EGL_NO_DISPLAY, name);
}

/* This is NVIDIA's only way without a display. Mesa lists its software renderer last. */
static bool start_on_a_device(void) {
    EGLDeviceEXT devices[MAX_DEVICES];
    EGLint count = 0;
    if (!has_client_extension("EGL_EXT_platform_device") ||
        !eglQueryDevicesEXT(MAX_DEVICES, devices, &count)) {
        return false;
    }
    for (EGLint i = 0; i < count; i++) {
        if (start_on(EGL_PLATFORM_DEVICE_EXT, devices[i])) {
            return true;
        }
    }
    return false;
}

bool headless_start(void) {
    /* For one picture, Mesa's software renderer spends longer optimising shaders than it saves. */
    setenv("GALLIVM_PERF", "nopt", 0);
    if (start_on_a_device() || (has_client_extension("EGL_MESA_platform_surfaceless") &&
                                start_on(EGL_PLATFORM_SURFACELESS_MESA, NULL))) {
        return true;
    }
    report_error("plinth", "no EGL driver offers OpenGL 3.3; install your GPU's, or Mesa's (on "
                           "Debian: libegl1 libegl-mesa0 libgl1 libgl1-mesa-dri)");
    return false;
}

/* The display stays open: closing it unloads the driver, whose globals then look like leaks. */
void headless_stop(void) {
    EGLDisplay display = eglGetCurrentDisplay();
    EGLContext context = eglGetCurrentContext();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display, context);
}

static struct {
    EGLDisplay display;
    EGLContext context;
} suspended;

void headless_suspend(void) {
    if (eglGetCurrentContext()) {
        suspended.display = eglGetCurrentDisplay();
        suspended.context = eglGetCurrentContext();
        eglMakeCurrent(suspended.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglReleaseThread();
    }
}

bool headless_resume(void) {
    if (eglBindAPI(EGL_OPENGL_API) &&
        eglMakeCurrent(suspended.display, EGL_NO_SURFACE, EGL_NO_SURFACE, suspended.context)) {
        return true;
    }
    report_error("plinth", "the OpenGL context was lost");
    return false;
}

void *headless_get_proc(const char *name) {
    return (void *)eglGetProcAddress(name);
}

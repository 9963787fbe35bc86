/* plinth-render: draws a scene, lit, with every glTF material. It needs OpenGL 3.3, and no shader
 * of yours.
 *
 *     plinth_renderer *renderer = plinth_renderer_create(NULL, &error);
 *     plinth_render_model *model = plinth_renderer_upload(renderer, scene, &error);
 *     plinth_render(renderer, model, NULL, &error);
 *
 * That draws into your context's framebuffer. With no window, set options.headless and call
 * plinth_render_pixels. plinth/view.h has the choices of camera, light and pose.
 *
 * Errors. A call that fails returns NULL or false, with the reason in `error`. Options, views and
 * `error` may be NULL.
 *
 * Threads. Call every function with the renderer's context current. A headless renderer sees to
 * that itself, and serves any thread, one at a time. The library has no global state. */
#ifndef PLINTH_RENDER_H
#define PLINTH_RENDER_H

#include "view.h"

#if defined(_WIN32) && defined(PLINTH_RENDER_BUILDING_DLL)
#define PLINTH_RENDER_API __declspec(dllexport)
#else
#define PLINTH_RENDER_API PLINTH_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Keeps the shaders and the environment from one picture and one model to the next. */
typedef struct plinth_renderer plinth_renderer;

/* Zero is the default for every field. */
typedef struct plinth_renderer_options {
    /* Such as SDL_GL_GetProcAddress. The default asks the GL or EGL library that is loaded. */
    void *(*get_proc_address)(const char *name);

    /* Give both or neither. The default is malloc. */
    plinth_allocate_fn *allocate;
    plinth_release_fn *release;
    void *allocator_user;

    /* For `headless`: an EGL device's number from 0, or a part of its name in any letter case. If
     * there is no such device, the error is PLINTH_ERROR_ARGUMENT and lists those that there are.
     * NULL: the first that has OpenGL 3.3, which is a GPU if there is one. */
    const char *device;
    bool headless;       /* make a context through EGL, which needs no display */
    uint8_t reserved[7]; /* leave zero */
} plinth_renderer_options;

/* What each pixel shows at its very centre, top row first. Where that is nothing, all are zero. */
typedef struct plinth_passes {
    uint32_t width, height;
    const float *depth;  /* along the view axis, in the scene's units: z in plinth_calibration */
    const float *normal; /* three each: the shading normal in world space, on the side that shows */
    const uint8_t *mask; /* 1 on the model */
} plinth_passes;

/* Call these through the wrappers below, which tell them your version's size of the records. */
PLINTH_RENDER_API plinth_renderer *
plinth_renderer_create_sized(const plinth_renderer_options *options, size_t options_size,
                             plinth_error *error);
PLINTH_RENDER_API bool plinth_render_sized(plinth_renderer *renderer, plinth_render_model *model,
                                           const plinth_view *view, size_t view_size,
                                           plinth_error *error);
PLINTH_RENDER_API const uint8_t *plinth_render_pixels_sized(plinth_renderer *renderer,
                                                            plinth_render_model *model,
                                                            const plinth_view *view,
                                                            size_t view_size, plinth_error *error);
PLINTH_RENDER_API const plinth_passes *
plinth_render_passes_sized(plinth_renderer *renderer, plinth_render_model *model,
                           const plinth_view *view, size_t view_size, plinth_error *error);
PLINTH_RENDER_API bool plinth_render_calibration_sized(plinth_render_model *model,
                                                       const plinth_view *view, size_t view_size,
                                                       plinth_calibration *calibration,
                                                       plinth_error *error);
PLINTH_RENDER_API bool plinth_place_camera_sized(plinth_render_model *model, plinth_view *view,
                                                 size_t view_size, const plinth_framing *framing,
                                                 size_t framing_size, plinth_error *error);

/* ---- The three calls ----------------------------------------------------------------------- */

/* Returns a renderer for plinth_renderer_free. */
static inline plinth_renderer *plinth_renderer_create(const plinth_renderer_options *options,
                                                      plinth_error *error) {
    return plinth_renderer_create_sized(options, sizeof(plinth_renderer_options), error);
}

/* Puts a scene on the GPU. The scene must outlive the model. */
PLINTH_RENDER_API plinth_render_model *
plinth_renderer_upload(plinth_renderer *renderer, const plinth_scene *scene, plinth_error *error);

/* Fills the viewport of the bound framebuffer with sRGB colours. With a transparent background it
 * blends over what is there. It uses a depth buffer of its own, and leaves OpenGL's state as it
 * was, but for the constant vertex attributes, blending and colour masks that differ between draw
 * buffers, and a current program that you have deleted. With a NULL model it draws the background
 * alone. */
static inline bool plinth_render(plinth_renderer *renderer, plinth_render_model *model,
                                 const plinth_view *view, plinth_error *error) {
    return plinth_render_sized(renderer, model, view, sizeof(plinth_view), error);
}

/* The same into memory, at the view's size or else 1024 x 768. The pixels are sRGB and alpha that
 * is not premultiplied, top row first. They last until the renderer's next picture. */
static inline const uint8_t *plinth_render_pixels(plinth_renderer *renderer,
                                                  plinth_render_model *model,
                                                  const plinth_view *view, plinth_error *error) {
    return plinth_render_pixels_sized(renderer, model, view, sizeof(plinth_view), error);
}

/* ---- The rest ------------------------------------------------------------------------------ */

/* The depth, normals and mask of the picture that plinth_render_pixels draws of this view, whatever
 * its shading. Glass counts as a surface, and so does what is blended and at least a tenth opaque.
 * They last until the renderer's next passes. */
static inline const plinth_passes *plinth_render_passes(plinth_renderer *renderer,
                                                        plinth_render_model *model,
                                                        const plinth_view *view,
                                                        plinth_error *error) {
    return plinth_render_passes_sized(renderer, model, view, sizeof(plinth_view), error);
}

/* The camera of that picture. This needs no context. */
static inline bool plinth_render_calibration(plinth_render_model *model, const plinth_view *view,
                                             plinth_calibration *calibration, plinth_error *error) {
    return plinth_render_calibration_sized(model, view, sizeof(plinth_view), calibration, error);
}

/* Lights all later pictures with an equirectangular image from plinth_load_image, whose centre
 * faces +X, with +Z to the right of it. The image may be freed at once. NULL: the built-in studio.
 */
PLINTH_RENDER_API bool plinth_renderer_set_environment(plinth_renderer *renderer,
                                                       const plinth_image *image,
                                                       plinth_error *error);

/* Fills in the view's eye, target and lens: where its `camera` has them in its pose, or else so
 * that all of `framing` shows in a picture of the view's shape. What the view states already stays.
 * The view then has an eye, so azimuth and elevation no longer count, but `turn` does. `framing`
 * may be NULL. This needs no context. */
static inline bool plinth_place_camera(plinth_render_model *model, plinth_view *view,
                                       const plinth_framing *framing, plinth_error *error) {
    return plinth_place_camera_sized(model, view, sizeof(plinth_view), framing,
                                     sizeof(plinth_framing), error);
}

/* The compressed formats that the GPU takes, to load scenes with as plinth_options.device_formats.
 */
PLINTH_RENDER_API uint64_t plinth_renderer_formats(const plinth_renderer *renderer);

/* Freeing a renderer frees the models that it still has. NULL is allowed. */
PLINTH_RENDER_API void plinth_render_model_free(plinth_render_model *model);
PLINTH_RENDER_API void plinth_renderer_free(plinth_renderer *renderer);

#ifdef __cplusplus
}
#endif

#endif

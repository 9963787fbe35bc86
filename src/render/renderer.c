/* The library's public functions: a renderer's life, its models, and its pictures. */
#include "renderer.h"

#define LIBRARY "plinth-render"

_Static_assert(sizeof(plinth_renderer_options) == offsetof(plinth_renderer_options, reserved) + 7,
               "a later field would land in what is padding to older callers");

static bool enter(pl_load *load, pl_headless *headless) {
    return pl_headless_enter(headless) ||
           pl_gpu_fail(load, PLINTH_ERROR_DATA,
                       "the renderer's context can't be made current: another thread has it, this "
                       "one has a GLX context, or it was lost");
}

/* ---- The renderer -------------------------------------------------------------------------- */

/* With the context current. */
static plinth_renderer *create_in_context(pl_load *call, plinth_renderer made) {
    pl_gl *gl = &made.gl;
    made.formats = plinth_gl_device_formats(&made.upload_options);
    if (made.formats == 0 || pl_gl_find_functions(gl, made.upload_options.get_proc_address)) {
        pl_gpu_fail(call, PLINTH_ERROR_ARGUMENT,
                    "there is no OpenGL 3.3 context; make one current on this thread, or set "
                    "options.headless");
        return NULL;
    }
    /* Without clip control depth works the same, but more coarsely. */
    gl->ClipControl = pl_gl_has_extension(gl, "GL_ARB_clip_control") ? gl->ClipControl : NULL;
    const pl_gpu_device device = {.texts = pl_render_texts(),
                                  .max_texture_size = pl_gl_get(gl, GL_MAX_TEXTURE_SIZE),
                                  .rows_rise = true,
                                  .depth_from_minus_one = !gl->ClipControl,
                                  .has_point_size = true};
    const plinth_gl_options *options = &made.upload_options;
    const pl_gpu_allocator allocator = {options->allocate, options->release,
                                        options->allocator_user};
    made.planner = pl_gpu_create_planner(LIBRARY, allocator, &device, &call->error);
    made.load = made.planner ? pl_gpu_load_of(made.planner) : NULL;
    plinth_renderer *renderer = made.load ? PL_GPU_NEW(made.load, plinth_renderer, 1) : NULL;
    if (renderer) {
        *renderer = made;
        gl->GenFramebuffers(PL_COUNT_OF(renderer->framebuffers), renderer->framebuffers);
        gl->GenVertexArrays(1, &renderer->no_vertices);
    } else if (made.planner) {
        pl_gpu_end_call(made.planner, &call->error);
        pl_gpu_free_planner(made.planner);
    }
    return renderer;
}

static plinth_renderer *create(pl_load *call, const plinth_renderer_options *options) {
    plinth_renderer made = {.upload_options = {.get_proc_address = options->get_proc_address,
                                               .allocate = options->allocate,
                                               .release = options->release,
                                               .allocator_user = options->allocator_user,
                                               .no_rig = true}};
    if (!pl_gpu_take_options(call, (pl_gpu_allocator){options->allocate, options->release, NULL},
                             0) ||
        (options->headless && !pl_headless_open(call, options->device, &made.headless))) {
        return NULL;
    }
    if (options->headless) {
        made.upload_options.get_proc_address = made.headless.get_proc;
    }
    plinth_renderer *renderer = NULL;
    if (enter(call, &made.headless)) {
        renderer = create_in_context(call, made);
        pl_headless_leave(&made.headless);
    }
    if (!renderer) {
        pl_headless_close(&made.headless);
    }
    return renderer;
}

plinth_renderer *plinth_renderer_create_sized(const plinth_renderer_options *options,
                                              size_t options_size, plinth_error *error) {
    pl_load call;
    plinth_renderer_options known = {0};
    pl_gpu_begin(&call, LIBRARY);
    plinth_renderer *renderer =
        pl_gpu_copy_options(&call, &known, offsetof(plinth_renderer_options, reserved), options,
                            options_size)
            ? create(&call, &known)
            : NULL;
    pl_end_with_error(&call, error);
    return renderer;
}

uint64_t plinth_renderer_formats(const plinth_renderer *renderer) {
    return renderer ? renderer->formats : 0;
}

bool plinth_renderer_set_environment(plinth_renderer *renderer, const plinth_image *image,
                                     plinth_error *error) {
    if (!renderer) {
        return pl_gpu_refuse_null(LIBRARY, "renderer", error);
    }
    pl_gpu_set_environment(renderer->planner, image);
    return pl_gpu_end_call(renderer->planner, error);
}

/* ---- Models -------------------------------------------------------------------------------- */

static pl_render_model *record_of(plinth_render_model *model) {
    return model ? pl_gpu_back_end_of((pl_gpu_model *)model) : NULL;
}

static void delete_model(pl_render_model *model) {
    plinth_renderer *renderer = model->renderer;
    *model->link = model->next;
    if (model->next) {
        model->next->link = model->link;
    }
    pl_render_delete_texture(&renderer->gl, &model->deltas);
    renderer->gl.DeleteBuffers(1, &model->edges.name);
    plinth_gl_free(model->uploaded);
    pl_gpu_free_model(model->planned);
    pl_release(renderer->load, model);
}

/* Tells the planner which textures there are. */
static bool prepare(pl_render_model *model, const plinth_scene *scene) {
    pl_load *load = model->renderer->load;
    const plinth_gl_model *uploaded = model->uploaded;
    uint32_t *slots = pl_allocate_zeroed(load, scene->material_count, sizeof *slots);
    const char **problems = pl_allocate_zeroed(load, scene->image_count, sizeof *problems);
    if (slots && problems) {
        for (size_t i = 0; i < uploaded->material_count; i++) {
            for (size_t slot = 0; slot < uploaded->materials[i]->unit_count; slot++) {
                plinth_gl_content content = uploaded->materials[i]->textures[slot]->content;
                slots[i] |= (uint32_t)(content <= PLINTH_GL_REDUCED) << slot;
            }
        }
        for (size_t i = 0; i < uploaded->texture_count; i++) {
            if (uploaded->textures[i]->problem) {
                problems[uploaded->textures[i]->image_index] = uploaded->textures[i]->problem;
            }
        }
        model->planned = pl_gpu_prepare_model(model->renderer->planner, scene,
                                              &(pl_gpu_uploaded){slots, problems, model});
    }
    pl_release(load, slots);
    pl_release(load, (void *)problems);
    return model->planned != NULL;
}

static pl_gpu_model *upload(plinth_renderer *renderer, const plinth_scene *scene) {
    pl_render_model *model = pl_allocate(renderer->load, 1, sizeof *model);
    if (!model) {
        return NULL;
    }
    plinth_error error;
    *model =
        (pl_render_model){.renderer = renderer,
                          .next = renderer->models,
                          .link = &renderer->models,
                          .uploaded = plinth_gl_upload(scene, &renderer->upload_options, &error)};
    if (model->next) {
        model->next->link = &model->next;
    }
    renderer->models = model;
    if (model->uploaded ? prepare(model, scene)
                        : pl_gpu_fail(renderer->load, error.status, "%s", error.cause)) {
        return model->planned;
    }
    delete_model(model);
    return NULL;
}

plinth_render_model *plinth_renderer_upload(plinth_renderer *renderer, const plinth_scene *scene,
                                            plinth_error *error) {
    if (!renderer) {
        pl_gpu_refuse_null(LIBRARY, "renderer", error);
        return NULL;
    }
    pl_gpu_model *model = NULL;
    if (enter(renderer->load, &renderer->headless)) {
        model = upload(renderer, scene);
        pl_headless_leave(&renderer->headless);
    }
    pl_gpu_end_call(renderer->planner, error);
    return (plinth_render_model *)model;
}

bool plinth_place_camera_sized(plinth_render_model *model, plinth_view *view, size_t view_size,
                               const plinth_framing *framing, size_t framing_size,
                               plinth_error *error) {
    if (!model) {
        return pl_gpu_refuse_null(LIBRARY, "model", error);
    }
    pl_gpu_place_camera((pl_gpu_model *)model, view, view_size, framing, framing_size);
    return pl_gpu_end_call(record_of(model)->renderer->planner, error);
}

bool plinth_render_calibration_sized(plinth_render_model *model, const plinth_view *view,
                                     size_t view_size, plinth_calibration *calibration,
                                     plinth_error *error) {
    if (!model || !calibration) {
        return pl_gpu_refuse_null(LIBRARY, model ? "calibration" : "model", error);
    }
    pl_gpu_calibrate((pl_gpu_model *)model, view, view_size, calibration);
    return pl_gpu_end_call(record_of(model)->renderer->planner, error);
}

void plinth_render_model_free(plinth_render_model *model) {
    plinth_renderer *renderer = model ? record_of(model)->renderer : NULL;
    if (renderer && pl_headless_enter(&renderer->headless)) {
        delete_model(record_of(model));
        pl_headless_leave(&renderer->headless);
    }
}

void plinth_renderer_free(plinth_renderer *renderer) {
    if (!renderer) {
        return;
    }
    const pl_gl *gl = &renderer->gl;
    bool is_current = pl_headless_enter(&renderer->headless);
    while (renderer->models) {
        delete_model(renderer->models);
    }
    for (size_t i = 0; i < renderer->programs.count; i++) {
        gl->DeleteProgram(renderer->programs.items[i]);
    }
    for (size_t i = 0; i < PL_COUNT_OF(renderer->textures); i++) {
        pl_render_delete_texture(gl, &renderer->textures[i]);
    }
    for (size_t i = 0; i < PL_GPU_ARRAY_COUNT; i++) {
        gl->DeleteBuffers(1, &renderer->buffers[i].name);
    }
    gl->DeleteFramebuffers(PL_COUNT_OF(renderer->framebuffers), renderer->framebuffers);
    gl->DeleteVertexArrays(1, &renderer->no_vertices);
    if (is_current) {
        pl_headless_leave(&renderer->headless);
    }
    pl_headless_close(&renderer->headless);
    pl_gpu_free_planner(renderer->planner);
}

/* ---- Pictures ------------------------------------------------------------------------------ */

typedef enum destination {
    TO_FRAMEBUFFER,
    TO_PIXELS,
    TO_PASSES
} destination;

/* The texels are read into the front of one block. The normals then close up within it, while the
 * depths and the mask go behind them. */
static void read_passes(plinth_renderer *renderer, const pl_gpu_texture *size) {
    size_t count = (size_t)size->width * size->height;
    if (!PL_RESERVE(renderer->load, &renderer->geometry, 5 * count + count / 4 + 1)) {
        return;
    }
    float *normal = renderer->geometry.items, *depth = normal + 4 * count;
    uint8_t *mask = (uint8_t *)(depth + count);
    renderer->gl.ReadPixels(0, 0, (GLsizei)size->width, (GLsizei)size->height, GL_RGBA, GL_FLOAT,
                            normal);
    for (size_t i = 0; i < count; i++) {
        float texel[4];
        memcpy(texel, normal + 4 * i, sizeof texel);
        memcpy(normal + 3 * i, texel, 3 * sizeof(float));
        depth[i] = texel[3];
        mask[i] = texel[0] != 0 || texel[1] != 0 || texel[2] != 0;
    }
    renderer->passes = (plinth_passes){size->width, size->height, depth, normal, mask};
}

static void read_pixels(plinth_renderer *renderer, const pl_gpu_texture *size) {
    if (PL_RESERVE(renderer->load, &renderer->pixels, 4 * (size_t)size->width * size->height)) {
        renderer->gl.ReadPixels(0, 0, (GLsizei)size->width, (GLsizei)size->height, GL_RGBA,
                                GL_UNSIGNED_BYTE, renderer->pixels.items);
    }
}

static void draw(plinth_renderer *renderer, plinth_render_model *model, const plinth_view *view,
                 size_t view_size, destination to) {
    const pl_gl *gl = &renderer->gl;
    pl_render_state callers;
    pl_gl_clear_errors(gl);
    pl_render_save_state(gl, &callers);
    pl_render_set_state(gl, &pl_render_plain_state);
    pl_gpu_output output = {
        .takes_view_size = true, .has_straight_alpha = true, .is_geometry = to == TO_PASSES};
    if (to == TO_FRAMEBUFFER) {
        output = (pl_gpu_output){.width = (uint32_t)callers.viewport[2],
                                 .height = (uint32_t)callers.viewport[3],
                                 .is_bottom_up = true};
    }
    const pl_gpu_plan *plan =
        pl_gpu_plan_picture(renderer->planner, (pl_gpu_model *)model, view, view_size, output);
    const pl_gpu_texture *pixels =
        plan && to == TO_PIXELS ? &plan->textures[PL_GPU_RESOLVED] : NULL;
    if (plan && pl_render_upload(renderer, record_of(model), plan, pixels) &&
        pl_render_run_passes(renderer, record_of(model), plan,
                             to == TO_FRAMEBUFFER ? &callers : NULL)) {
        if (to == TO_PIXELS) {
            read_pixels(renderer, pixels);
        } else if (to == TO_PASSES) {
            read_passes(renderer, &plan->textures[PL_GPU_GEOMETRY]);
        }
    }
    pl_render_set_state(gl, &callers);
}

static bool render(plinth_renderer *renderer, plinth_render_model *model, const plinth_view *view,
                   size_t view_size, destination to, plinth_error *error) {
    if (!renderer) {
        return pl_gpu_refuse_null(LIBRARY, "renderer", error);
    }
    if (renderer->headless.context && to == TO_FRAMEBUFFER) {
        pl_gpu_fail(renderer->load, PLINTH_ERROR_ARGUMENT,
                    "a headless renderer has no framebuffer; call plinth_render_pixels");
    } else if (enter(renderer->load, &renderer->headless)) {
        draw(renderer, model, view, view_size, to);
        pl_headless_leave(&renderer->headless);
    }
    return pl_gpu_end_call(renderer->planner, error);
}

bool plinth_render_sized(plinth_renderer *renderer, plinth_render_model *model,
                         const plinth_view *view, size_t view_size, plinth_error *error) {
    return render(renderer, model, view, view_size, TO_FRAMEBUFFER, error);
}

const uint8_t *plinth_render_pixels_sized(plinth_renderer *renderer, plinth_render_model *model,
                                          const plinth_view *view, size_t view_size,
                                          plinth_error *error) {
    return render(renderer, model, view, view_size, TO_PIXELS, error) ? renderer->pixels.items
                                                                      : NULL;
}

const plinth_passes *plinth_render_passes_sized(plinth_renderer *renderer,
                                                plinth_render_model *model, const plinth_view *view,
                                                size_t view_size, plinth_error *error) {
    return render(renderer, model, view, view_size, TO_PASSES, error) ? &renderer->passes : NULL;
}

/* plinth/render.h in a caller's own context: where it draws, what it leaves, and how it fails. */
#include "gl/stage.h"
#include "render/studio.h"

#include <math.h>
#include <stdlib.h>

#define RED_SQUARE                                                                                 \
    "'pbrMetallicRoughness':{'baseColorFactor':[1,0,0,1]},'extensions':{'KHR_materials_unlit':{}}"

/* It covers the picture's top left quarter. */
static const plinth_scene *corner_square(void) {
    return make_scene(
        (scene_text){.materials = {RED_SQUARE}, .nodes = "{'mesh':0,'translation':[-1,1,0]}"});
}

static void draw_here(const plinth_scene *scene, plinth_view view) {
    view.width = view.height = 0;
    plinth_renderer *own = plinth_renderer_create(NULL, NULL);
    assert_true(plinth_render(own, plinth_renderer_upload(own, scene, NULL), &view, NULL));
    plinth_renderer_free(own);
    plinth_scene_free(scene);
}

static void it_fills_the_viewport_the_right_way_up(void **state) {
    (void)state;
    shade_with("vec4(1)");
    glViewport(4, 0, 4, 4); /* the bottom right quarter */
    plinth_view view = front_view();
    view.background_color[2] = 128;
    draw_here(corner_square(), view);
    assert_pixel(4, 4, 1, 0, 0, 1);
    assert_pixel(7, 7, 0, 0, 128 / 255.0F, 1);
    assert_untouched(3, 4);
    assert_untouched(4, 3);
}

static void a_transparent_background_keeps_what_was_there(void **state) {
    (void)state;
    glClearColor(0, 1, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    plinth_view view = front_view();
    view.background = PLINTH_BACKGROUND_TRANSPARENT;
    draw_here(corner_square(), view);
    assert_pixel(1, 1, 1, 0, 0, 1);
    assert_pixel(6, 6, 0, 1, 0, 1);
}

static void the_callers_state_neither_matters_nor_changes(void **state) {
    (void)state;
    static const GLenum switches[] = {
        GL_RASTERIZER_DISCARD, GL_STENCIL_TEST,     GL_CULL_FACE,     GL_BLEND,
        GL_DEPTH_TEST,         GL_FRAMEBUFFER_SRGB, GL_CLIP_DISTANCE1};
    static const GLenum values[] = {GL_CURRENT_PROGRAM,
                                    GL_ACTIVE_TEXTURE,
                                    GL_TEXTURE_BINDING_2D,
                                    GL_SAMPLER_BINDING,
                                    GL_DEPTH_FUNC,
                                    GL_FRONT_FACE,
                                    GL_CULL_FACE_MODE,
                                    GL_BLEND_SRC_RGB,
                                    GL_DEPTH_WRITEMASK,
                                    GL_UNPACK_ROW_LENGTH,
                                    GL_DRAW_FRAMEBUFFER_BINDING,
                                    GL_READ_FRAMEBUFFER_BINDING,
                                    GL_PIXEL_UNPACK_BUFFER_BINDING,
                                    GL_CLIP_DEPTH_MODE};
    GLuint texture, sampler, buffer;
    shade_with("vec4(1)");
    glGenTextures(1, &texture);
    glGenSamplers(1, &sampler);
    glGenBuffers(1, &buffer);
    glActiveTexture(GL_TEXTURE14);
    glBindTexture(GL_TEXTURE_2D, texture);
    glBindSampler(14, sampler);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 7);
    glDepthFunc(GL_NEVER);
    glDepthMask(GL_FALSE);
    glFrontFace(GL_CW);
    glCullFace(GL_FRONT_AND_BACK);
    glBlendFunc(GL_ZERO, GL_ONE);
    GLint before[COUNT_OF(values)];
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        glEnable(switches[i % COUNT_OF(switches)]);
        glGetIntegerv(values[i], &before[i]);
    }
    int object_count = count_objects();
    draw_here(corner_square(), front_view());
    assert_pixel(1, 1, 1, 0, 0, 1);
    assert_int_equal(count_objects(), object_count);
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        GLint after;
        glGetIntegerv(values[i], &after);
        assert_int_equal(after, before[i]);
        assert_true(glIsEnabled(switches[i % COUNT_OF(switches)]));
    }
}

static void a_headless_renderer_gives_the_thread_its_context_back(void **state) {
    open_studio(NULL);
    draw(corner_square(), front_view());
    assert_int_equal(pixel(0, 0)[0], 255);
    assert_ptr_equal(eglGetCurrentContext(), *state);
    plinth_error error;
    assert_false(plinth_render(renderer, NULL, NULL, &error));
    assert_cause(error, "call plinth_render_pixels");
    close_studio(NULL);
    assert_ptr_equal(eglGetCurrentContext(), *state);
}

static void a_missing_context_or_device_is_named(void **state) {
    (void)state;
    plinth_error error;
    assert_null(plinth_renderer_create(NULL, &error));
    assert_cause(error, "set options.headless");
    assert_null(plinth_renderer_create(&(plinth_renderer_options){.headless = true, .device = "99"},
                                       &error));
    assert_int_equal(error.status, PLINTH_ERROR_ARGUMENT);
    assert_cause(error, "there is no device '99'");
    char name[4] = "";
    memcpy(name, strchr(strstr(error.cause, " are "), '\'') + 2, 3); /* a part of the first's */
    plinth_renderer *named =
        plinth_renderer_create(&(plinth_renderer_options){.headless = true, .device = name}, NULL);
    assert_non_null(named);
    plinth_renderer_free(named);
    assert_null(plinth_renderer_upload(NULL, NULL, &error));
    assert_cause(error, "the renderer is NULL");
}

static void a_bad_view_is_refused_and_the_renderer_goes_on(void **state) {
    (void)state;
    const plinth_scene *scene = corner_square(), *other = corner_square();
    plinth_pose *foreign = plinth_pose_create(other);
    plinth_renderer *own = plinth_renderer_create(NULL, NULL),
                    *second = plinth_renderer_create(NULL, NULL);
    plinth_render_model *model = plinth_renderer_upload(own, scene, NULL);
    const struct {
        plinth_view view;
        const char *cause;
    } cases[] = {{{.pose = foreign}, "view.pose"},
                 {{.camera = &(plinth_camera){0}}, "view.camera"},
                 {{.eye = {NAN}}, "finite"},
                 {{.fov = 180}, "view.fov"},
                 {{.shading = (plinth_shading)99}, "shading"},
                 {{.width = 1 << 30}, "limit"},
                 {{.reserved = {1}}, "zero the options"}};
    plinth_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(plinth_render(own, model, &cases[i].view, &error));
        assert_cause(error, cases[i].cause);
    }
    assert_false(plinth_render(second, model, NULL, &error));
    assert_cause(error, "another renderer");
    assert_null(plinth_renderer_upload(own, NULL, &error));
    assert_cause(error, "the scene is NULL");
    assert_false(plinth_renderer_set_environment(own, &(plinth_image){0}, &error));
    assert_cause(error, "no pixels");
    assert_true(plinth_render(own, model, NULL, &error));
    assert_int_equal(error.status, PLINTH_OK);
    plinth_renderer_free(second);
    plinth_renderer_free(own);
    plinth_pose_free(foreign);
    plinth_scene_free(other);
    plinth_scene_free(scene);
}

typedef struct budget {
    size_t calls, failing_call, bytes;
} budget;

static void *allocate(void *user, size_t size) {
    budget *left = user;
    if (++left->calls == left->failing_call) {
        return NULL;
    }
    left->bytes += size;
    return malloc(size);
}

static void release(void *user, void *memory, size_t size) {
    ((budget *)user)->bytes -= size;
    free(memory);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    const plinth_scene *scene = make_scene((scene_text){
        .materials = {"'alphaMode':'BLEND','pbrMetallicRoughness':{'metallicFactor':0},"
                      "'extensions':{'KHR_materials_transmission':{"
                      "'transmissionFactor':1}}"},
        .nodes = "{'mesh':1}",
        .more = "'animations':[{'samplers':[{'input':3,'output':3}],'channels':[{'sampler':0,"
                "'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':"
                "'/materials/0/pbrMetallicRoughness/metallicFactor'}}}}]}],"});
    int object_count = count_objects();
    for (budget left = {0}; left.calls >= left.failing_call;) {
        left = (budget){.failing_call = left.failing_call + 1};
        const plinth_renderer_options options = {
            .allocate = allocate, .release = release, .allocator_user = &left};
        plinth_error error;
        plinth_renderer *own = plinth_renderer_create(&options, &error);
        plinth_render_model *model = own ? plinth_renderer_upload(own, scene, &error) : NULL;
        bool is_drawn =
            model &&
            plinth_render_pixels(own, model, &(plinth_view){.width = 4, .height = 4}, &error) &&
            plinth_render_passes(own, model, &(plinth_view){.width = 4, .height = 4}, &error);
        assert_int_equal(is_drawn, left.calls < left.failing_call);
        assert_int_equal(error.status, is_drawn ? PLINTH_OK : PLINTH_ERROR_OUT_OF_MEMORY);
        plinth_renderer_free(own);
        assert_int_equal(left.bytes, 0);
    }
    assert_int_equal(count_objects(), object_count);
    plinth_scene_free(scene);
}

static void passes_and_calibration_agree(void **state) {
    (void)state;
    const plinth_scene *scene = corner_square();
    plinth_renderer *own = plinth_renderer_create(NULL, NULL);
    plinth_render_model *model = plinth_renderer_upload(own, scene, NULL);
    const plinth_view view = {
        .width = 8, .height = 4, .eye = {0, 0, 2}, .has_eye = true, .has_target = true, .fov = 90};
    plinth_calibration camera;
    assert_true(plinth_render_calibration(model, &view, &camera, NULL));
    assert_float_equal(camera.focal_length[0], 2, 1e-6);
    assert_float_equal(camera.center[0], 4, 0);
    assert_float_equal(camera.world_to_camera[5], -1, 0);
    assert_float_equal(camera.world_to_camera[14], 2, 0);
    const plinth_passes *passes = plinth_render_passes(own, model, &view, NULL);
    for (size_t i = 0; i < (size_t)8 * 4; i++) {
        bool is_covered = i / 8 < 2 && (i % 8 == 2 || i % 8 == 3);
        assert_int_equal(passes->mask[i], is_covered);
        assert_float_equal(passes->depth[i], is_covered ? 2 : 0, 1e-5);
        assert_float_equal(passes->normal[3 * i + 2], is_covered, 1e-5);
    }
    assert_false(plinth_render_passes(own, NULL, &view, NULL)->mask[2]);
    assert_false(plinth_render_calibration(model, &view, NULL, NULL));
    plinth_renderer_free(own);
    plinth_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(it_fills_the_viewport_the_right_way_up),
        STAGE_TEST(a_transparent_background_keeps_what_was_there),
        STAGE_TEST(the_callers_state_neither_matters_nor_changes),
        STAGE_TEST(a_headless_renderer_gives_the_thread_its_context_back),
        cmocka_unit_test(a_missing_context_or_device_is_named),
        STAGE_TEST(a_bad_view_is_refused_and_the_renderer_goes_on),
        STAGE_TEST(passes_and_calibration_agree),
        STAGE_TEST(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Finding OpenGL, keeping the caller's state, and failing cleanly. */
#include "gl/stage.h"

#include <stdlib.h>
#include <string.h>

typedef struct textured_square {
    test_square square;
    test_image image;
} textured_square;

/* Its texture is 3x2, and green in the last pixel alone. */
static const plinth_scene *make_scene(textured_square *made) {
    static const uint8_t pixels[6][4] = {[5] = {0, 255, 0, 255}};
    square_init(&made->square);
    image_init_rgba(&made->image, 3, 2, pixels[0]);
    square_add_texture(&made->square, PLINTH_SLOT_DIFFUSE, &made->image, PLINTH_COLOR_SPACE_SRGB);
    return &made->square.scene;
}

static void assert_refused(const plinth_scene *scene, const plinth_gl_options *options,
                           plinth_status status, const char *words) {
    plinth_error error;
    assert_null(plinth_gl_upload(scene, options, &error));
    assert_int_equal(error.status, status);
    assert_non_null(strstr(error.message, words));
}

/* A caller's GetProcAddress that swaps one function for another. */
static const char *swapped_name;
static void *swapped_function;

static void *get_proc_with_swap(const char *name) {
    return strcmp(name, swapped_name) == 0 ? swapped_function : (void *)eglGetProcAddress(name);
}

static plinth_gl_options swapping(const char *name, void *function) {
    swapped_name = name;
    swapped_function = function;
    return (plinth_gl_options){.get_proc_address = get_proc_with_swap};
}

static void paint_red(GLint location, GLsizei count, const GLfloat *value) {
    (void)value;
    glUniform3fv(location, count, (const float[]){1, 0, 0});
}

static void each_model_keeps_its_own_functions(void **state) {
    (void)state;
    textured_square made;
    const plinth_gl_options options = swapping("glUniform3fv", (void *)paint_red);
    const plinth_gl_model *swapped = upload(make_scene(&made), &options);
    const plinth_gl_model *by_default = upload(make_scene(&made), NULL);
    shade_with("vec4(plinth_diffuse, 1)");
    plinth_gl_draw(swapped);
    assert_pixel(0, 0, 1, 0, 0, 1);
    plinth_gl_draw(by_default);
    assert_pixel(0, 0, 0, 0, 0, 1);
    plinth_gl_free(swapped);
    plinth_gl_free(by_default);
}

static const char *version_text;

static const char *get_version(GLenum name) {
    (void)name;
    return version_text;
}

static void an_unfit_context_is_named(void **state) {
    (void)state;
    textured_square made;
    plinth_gl_options options = swapping("glGenSamplers", NULL);
    assert_refused(make_scene(&made), &options, PLINTH_ERROR_ARGUMENT, "glGenSamplers");
    options = swapping("glGetString", (void *)get_version);
    version_text = "2.1 Metal";
    assert_refused(make_scene(&made), &options, PLINTH_ERROR_ARGUMENT, "3.3 or later");
    version_text = "OpenGL ES 3.2";
    assert_refused(make_scene(&made), &options, PLINTH_ERROR_ARGUMENT, "3.3 or later");
}

static void no_context_is_named(void **state) {
    textured_square made;
    EGLDisplay display = eglGetCurrentDisplay();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    assert_refused(make_scene(&made), NULL, PLINTH_ERROR_ARGUMENT, "context current");
    const plinth_gl_options options = swapping("", NULL);
    assert_refused(make_scene(&made), &options, PLINTH_ERROR_ARGUMENT, "context current");
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, *state);
}

static const char *get_gpu_name(GLenum name) {
    return name == GL_RENDERER ? "A GPU" : (const char *)glGetString(name);
}

static void a_gpu_filters_anisotropically_by_default(void **state) {
    (void)state;
    textured_square made;
    const plinth_gl_options options = swapping("glGetString", (void *)get_gpu_name);
    const plinth_gl_model *model = upload(make_scene(&made), &options);
    GLint given;
    glGetSamplerParameteriv(model->materials[0]->samplers[0], GL_TEXTURE_MAX_ANISOTROPY, &given);
    assert_int_equal(given, 16);
    plinth_gl_free(model);
}

/* In software, plinth makes them itself. */
static void a_gpu_makes_the_same_mipmaps(void **state) {
    (void)state;
    static const uint8_t pixels[] = {255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 0, 255};
    textured_square made;
    square_init(&made.square);
    image_init_rgba(&made.image, 2, 2, pixels);
    square_add_texture(&made.square, PLINTH_SLOT_DIFFUSE, &made.image, PLINTH_COLOR_SPACE_SRGB);
    const plinth_gl_options options = swapping("glGetString", (void *)get_gpu_name);
    uint8_t means[2][4] = {{0}};
    for (size_t i = 0; i < 2; i++) {
        const plinth_gl_model *model = upload(&made.square.scene, i == 0 ? &options : NULL);
        glBindTexture(GL_TEXTURE_2D, model->materials[0]->textures[0]->name);
        glGetTexImage(GL_TEXTURE_2D, 1, GL_RGBA, GL_UNSIGNED_BYTE, means[i]);
        plinth_gl_free(model);
    }
    assert_true(means[0][0] > 60);
    assert_in_range(means[1][0], means[0][0] - 1, means[0][0] + 1);
}

static const char *get_no_extension(GLenum name, GLuint index) {
    (void)name, (void)index;
    return "GL_other";
}

static void extensions_are_used_only_if_listed(void **state) {
    (void)state;
    textured_square made;
    make_scene(&made);
    image_init_block(&made.image, PLINTH_PIXELS_BC1, 4, 4, (const uint8_t[8]){0}, 8);
    made.image.image.index = 0;
    const plinth_gl_options options = swapping("glGetStringi", (void *)get_no_extension);
    const plinth_gl_model *model = upload(&made.square.scene, &options);
    assert_int_equal(model->materials[0]->textures[0]->content, PLINTH_GL_UNSUITABLE);
    plinth_gl_free(model);
}

static void bad_arguments_are_named(void **state) {
    (void)state;
    textured_square made;
    const plinth_scene *scene = make_scene(&made);
    assert_refused(NULL, NULL, PLINTH_ERROR_ARGUMENT, "scene is NULL");
    assert_refused(scene, &(plinth_gl_options){.anisotropy = -1}, PLINTH_ERROR_ARGUMENT,
                   "anisotropy");
    assert_refused(scene, &(plinth_gl_options){.reserved = {1}}, PLINTH_ERROR_ARGUMENT, "zero");
    made.square.draw.index_count = 1U << 31;
    assert_refused(scene, NULL, PLINTH_ERROR_LIMIT, "2147483647");
    made.image.image.levels = NULL;
    assert_null(plinth_gl_upload_image(&made.image.image, NULL, NULL));
    assert_int_equal(count_objects(), 0);
    plinth_gl_free(NULL);
    plinth_gl_free_texture(NULL);
}

static void uploading_ignores_and_keeps_the_callers_state(void **state) {
    (void)state;
    GLuint buffer, vertex_array, texture;
    glGenBuffers(1, &buffer);
    glGenVertexArrays(1, &vertex_array);
    glGenTextures(1, &texture);
    glBindVertexArray(vertex_array);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer);
    glActiveTexture(GL_TEXTURE3);
    glBindTexture(GL_TEXTURE_2D, texture);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 8);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 1);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 1);
    glEnable(0); /* leaves an error pending */

    textured_square made;
    const plinth_gl_model *model = upload(make_scene(&made), NULL);
    const GLuint kept[][2] = {{GL_VERTEX_ARRAY_BINDING, vertex_array},
                              {GL_ARRAY_BUFFER_BINDING, buffer},
                              {GL_ELEMENT_ARRAY_BUFFER_BINDING, buffer},
                              {GL_PIXEL_UNPACK_BUFFER_BINDING, buffer},
                              {GL_ACTIVE_TEXTURE, GL_TEXTURE3},
                              {GL_TEXTURE_BINDING_2D, texture},
                              {GL_UNPACK_ALIGNMENT, 8},
                              {GL_UNPACK_ROW_LENGTH, 1},
                              {GL_UNPACK_SKIP_PIXELS, 1}};
    for (size_t i = 0; i < COUNT_OF(kept); i++) {
        GLint value;
        glGetIntegerv(kept[i][0], &value);
        assert_int_equal(value, kept[i][1]);
    }
    shade_with("texelFetch(plinth_diffuse_map, ivec2(2, 1), 0)");
    plinth_gl_draw(model);
    assert_pixel(0, 0, 0, 1, 0, 1);
    plinth_gl_free(model);
    assert_int_equal(count_objects(), 3);
}

typedef struct budget {
    size_t calls, failing_call, bytes_held;
} budget;

static void *allocate(void *user, size_t size) {
    budget *left = user;
    if (left->calls++ == left->failing_call) {
        return NULL;
    }
    left->bytes_held += size;
    return malloc(size);
}

static void release(void *user, void *memory, size_t size) {
    ((budget *)user)->bytes_held -= size;
    free(memory);
}

static void each_allocation_may_fail(void **state) {
    (void)state;
    textured_square made;
    for (size_t failing = 0;; failing++) {
        budget left = {.failing_call = failing};
        const plinth_gl_options options = {.allocate = allocate,
                                           .release = release,
                                           .allocator_user = &left,
                                           .max_texture_size = 2};
        plinth_error error;
        const plinth_gl_model *model = plinth_gl_upload(make_scene(&made), &options, &error);
        bool failed = left.calls > failing;
        assert_int_equal(model == NULL, failed);
        assert_int_equal(error.status, failed ? PLINTH_ERROR_OUT_OF_MEMORY : PLINTH_OK);
        plinth_gl_free(model);
        assert_int_equal(left.bytes_held, 0);
        assert_int_equal(count_objects(), 0);
        if (!failed) {
            assert_true(failing > 1);
            break;
        }
    }
}

static int checks_until_full;

static GLenum get_error_when_full(void) {
    return checks_until_full-- == 0 ? GL_OUT_OF_MEMORY : glGetError();
}

static void the_gpu_may_run_out_at_each_step(void **state) {
    (void)state;
    textured_square made;
    const plinth_gl_options options = swapping("glGetError", (void *)get_error_when_full);
    /* After the first check, of pending errors: the buffers, five textures and the samplers. */
    for (int step = 1; step <= 7; step++) {
        checks_until_full = step;
        assert_refused(make_scene(&made), &options, PLINTH_ERROR_OUT_OF_MEMORY, "GPU");
        assert_int_equal(count_objects(), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        STAGE_TEST(each_model_keeps_its_own_functions),
        STAGE_TEST(an_unfit_context_is_named),
        STAGE_TEST(no_context_is_named),
        STAGE_TEST(a_gpu_filters_anisotropically_by_default),
        STAGE_TEST(a_gpu_makes_the_same_mipmaps),
        STAGE_TEST(extensions_are_used_only_if_listed),
        STAGE_TEST(bad_arguments_are_named),
        STAGE_TEST(uploading_ignores_and_keeps_the_callers_state),
        STAGE_TEST(each_allocation_may_fail),
        STAGE_TEST(the_gpu_may_run_out_at_each_step),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

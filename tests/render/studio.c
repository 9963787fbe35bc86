#include "render/studio.h"

#include "base/math/vector.h"

#include <stdlib.h>

#define RINGS 16
#define SPHERE_CORNERS (RINGS * 2 * RINGS * 6)

plinth_renderer *renderer;
static const uint8_t *picture;
static uint32_t picture_width;

int open_studio(void **state) {
    (void)state;
    plinth_error error;
    renderer = plinth_renderer_create(&(plinth_renderer_options){.headless = true}, &error);
    if (!renderer) {
        fail_msg("%s", error.message);
    }
    return 0;
}

int close_studio(void **state) {
    (void)state;
    plinth_renderer_free(renderer);
    return 0;
}

/* Two triangles, counter-clockwise, with v downward. */
static const int square_corners[6][2] = {{0, 1}, {1, 1}, {1, 0}, {0, 1}, {1, 0}, {0, 0}};

static void make_sphere(float *positions) {
    for (int i = 0; i < SPHERE_CORNERS; i++) {
        int cell = i / 6, column = cell % (2 * RINGS), row = cell / (2 * RINGS);
        double longitude = PL_PI * (column + square_corners[i % 6][0]) / RINGS;
        double polar = PL_PI * (row + square_corners[i % 6][1]) / RINGS;
        pl_vector point = {sin(polar) * sin(longitude), cos(polar), sin(polar) * cos(longitude)};
        pl_store_vector(point, positions + 3 * (size_t)i);
    }
}

const plinth_scene *make_scene(scene_text text) {
    static float sphere[3 * SPHERE_CORNERS];
    float square[6][3], uvs[6][2];
    make_sphere(sphere);
    for (size_t i = 0; i < 6; i++) {
        uvs[i][0] = (float)square_corners[i][0];
        uvs[i][1] = (float)square_corners[i][1];
        pl_store_vector((pl_vector){2 * uvs[i][0] - 1, 1 - 2 * uvs[i][1], 0}, square[i]);
    }
    test_text members = {0};
    text_add(&members, "%s'nodes':[%s],'materials':[", text.more ? text.more : "",
             text.nodes ? text.nodes : "{'mesh':0}");
    for (size_t i = 0; i < COUNT_OF(text.materials) && text.materials[i]; i++) {
        text_add(&members, "%s{%s}", i ? "," : "", text.materials[i]);
    }
    text_add(&members, "],'meshes':[");
    for (size_t i = 0; i < COUNT_OF(text.materials) && text.materials[i]; i++) {
        text_add(&members,
                 "%s{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1},'material':%zu}]},"
                 "{'primitives':[{'attributes':{'POSITION':2,'NORMAL':2},'material':%zu}]}",
                 i ? "," : "", i, i);
    }
    text_add(&members, "],'extensions':{'KHR_lights_punctual':{'lights':[%s]}}",
             text.lights ? text.lights : "");
    const gltf_floats data[] = {{"VEC3", (const float *)square, 18},
                                {"VEC2", (const float *)uvs, 12},
                                {"VEC3", sphere, COUNT_OF(sphere)},
                                GLTF_FLOATS("SCALAR", 0, 1), /* for an animation */
                                {0}};
    const plinth_scene *scene = load_gltf(members.bytes, data, NULL);
    free(members.bytes);
    return scene;
}

static void set_environment(const float *texels, uint32_t width) {
    const plinth_image_level level = {texels, 8 * (size_t)width * width, 16 * (size_t)width, width,
                                      width / 2};
    const plinth_image_level *levels[] = {&level};
    const plinth_image image = {
        .format = PLINTH_PIXELS_RGBA32F, .level_count = 1, .levels = levels};
    assert_true(plinth_renderer_set_environment(renderer, &image, NULL));
}

void surround_with(radiance_fn *radiance, uint32_t width) {
    float *texels = calloc((size_t)width * width, 2 * sizeof *texels);
    assert_non_null(texels);
    for (size_t i = 0; i < width * width / 2; i++) {
        size_t row = i / width;
        double longitude = 2 * PL_PI * (((double)(i % width) + 0.5) / width - 0.5);
        double polar = 2 * PL_PI * ((double)row + 0.5) / width;
        radiance((double[]){sin(polar) * cos(longitude), cos(polar), sin(polar) * sin(longitude)},
                 texels + 4 * i);
    }
    set_environment(texels, width);
    free(texels);
}

void surround_evenly(float radiance) {
    set_environment((float[]){radiance, radiance, radiance, 1, radiance, radiance, radiance, 1}, 2);
}

plinth_view front_view(void) {
    return (plinth_view){.width = SIDE,
                         .height = SIDE,
                         .eye = {0, 0, 5},
                         .has_eye = true,
                         .has_target = true,
                         .orthographic_height = 2,
                         .lights = PLINTH_LIGHTS_SCENE,
                         .has_exposure = true,
                         .background = PLINTH_BACKGROUND_COLOR,
                         .no_shadows = true};
}

void draw_model(plinth_render_model *model, plinth_view view) {
    plinth_error error;
    picture = plinth_render_pixels(renderer, model, &view, &error);
    picture_width = view.width;
    if (!picture) {
        fail_msg("%s", error.message);
    }
}

void draw(const plinth_scene *scene, plinth_view view) {
    plinth_render_model *model = plinth_renderer_upload(renderer, scene, NULL);
    assert_non_null(model);
    draw_model(model, view);
    plinth_render_model_free(model);
    plinth_scene_free(scene);
}

const uint8_t *pixel(int x, int y) {
    return picture + 4 * ((size_t)y * picture_width + (size_t)x);
}

void expected_bytes(const double light[3], double bytes[3]) {
    double least = fmin(fmin(light[0], light[1]), light[2]);
    double offset = least <= 0.08 ? least - least * least / 0.16 : 0.04;
    double peak = fmax(fmax(light[0], light[1]), light[2]) - offset;
    double new_peak = peak <= 0.76 ? peak : 1 - 0.24 * 0.24 / (peak + 1 - 2 * 0.76);
    double kept = 1 / (0.15 * (peak - new_peak) + 1);
    for (size_t i = 0; i < 3; i++) {
        double value =
            (light[i] - offset) * (peak > 0 ? new_peak / peak : 0) * kept + new_peak * (1 - kept);
        bytes[i] = 255 * (value <= 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055);
    }
}

void check_light(int x, int y, double tolerance, const double light[3], int line) {
    double bytes[3];
    expected_bytes(light, bytes);
    const uint8_t *found = pixel(x, y);
    for (size_t i = 0; i < 3; i++) {
        if (!(fabs(found[i] - bytes[i]) <= tolerance)) {
            fail_msg("line %d: pixel %d,%d is %d %d %d, not %.1f %.1f %.1f", line, x, y, found[0],
                     found[1], found[2], bytes[0], bytes[1], bytes[2]);
        }
    }
}

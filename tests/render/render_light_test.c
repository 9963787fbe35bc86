/* Environments, exposure, backgrounds and shadows. */
#include "gpu/plan/prefilter.h"
#include "gpu/upload.h"
#include "render/studio.h"

#include <stdio.h>

#define MATTE                                                                                      \
    "'pbrMetallicRoughness':{'metallicFactor':0},"                                                 \
    "'extensions':{'KHR_materials_specular':{'specularFactor':0}}"
#define MIRROR "'pbrMetallicRoughness':{'roughnessFactor':0}"
#define GLASS(metal, values)                                                                       \
    "'pbrMetallicRoughness':{'metallicFactor':" metal "},"                                         \
    "'extensions':{'KHR_materials_transmission':{" values "}}"
#define BLACK_TEXTURE                                                                              \
    "'textures':[{'source':0}],'images':[{'uri':'data:image/"                                      \
    "png;base64,iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+"           \
    "kcQAAAABJRU5ErkJggg=='}],"

static const plinth_scene *sphere_of(const char *material) {
    return make_scene((scene_text){.materials = {material}, .nodes = "{'mesh':1}"});
}

static void gradient(const double direction[3], float color[3]) {
    for (size_t i = 0; i < 3; i++) {
        color[i] = (float)(0.4 + 0.3 * direction[i]);
    }
}

/* Averaging over a hemisphere by the cosine leaves two thirds of a gradient. */
static void an_environment_is_fixed_in_the_world(void **state) {
    (void)state;
    surround_with(gradient, 128);
    for (size_t face = 0; face < 6; face++) {
        plinth_view view = front_view();
        double toward[3] = {0};
        toward[face / 2] = face % 2 ? -1 : 1;
        pl_store_vector((pl_vector){5 * toward[0], 5 * toward[1], 5 * toward[2]}, view.eye);
        view.background = PLINTH_BACKGROUND_ENVIRONMENT;
        view.width = view.height = 129; /* so that the sphere is smooth from pixel to pixel */
        draw(sphere_of(MIRROR), view);
        assert_light(64, 64, 2.5, 0.4 + 0.3 * toward[0], 0.4 + 0.3 * toward[1],
                     0.4 + 0.3 * toward[2]);
        assert_light(0, 0, 2.5, 0.4 - 0.3 * toward[0], 0.4 - 0.3 * toward[1],
                     0.4 - 0.3 * toward[2]);
        draw(sphere_of(MATTE), view);
        assert_light(64, 64, 2.5, 0.4 + 0.2 * toward[0], 0.4 + 0.2 * toward[1],
                     0.4 + 0.2 * toward[2]);
    }
}

static pl_vector direction_of(size_t texel, size_t width) {
    double polar = pl_row_angle(texel / width, width / 2);
    double longitude = 2 * PL_PI * (double)(texel % width) / (double)width;
    return (pl_vector){sin(polar) * cos(longitude), cos(polar), sin(polar) * sin(longitude)};
}

static double ggx_kernel(double alpha, double cosine) {
    return cosine > 0 ? cosine / pow((1 + cosine) / 2 * (alpha * alpha - 1) + 1, 2) : 0;
}

/* One bright texel is the hardest case: the result should be the lobe itself. */
static void a_sun_is_blurred_as_a_full_sum_would_blur_it(void **state) {
    (void)state;
    const size_t width = 128, count = width * width / 2, sun = 20 * width + 3;
    const double roughness = 0.42, alpha = roughness * roughness;
    pl_load load;
    pl_gpu_begin(&load, "test");
    pl_panorama pyramid[3] = {pl_new_panorama(&load, width)};
    double total = 0;
    for (size_t i = 0; pyramid[0].texels && i < count; i++) {
        pyramid[0].texels[4 * i] = i == sun ? 1 : 0;
        pyramid[0].texels[4 * i + 3] = 1;
        total += ggx_kernel(alpha, pl_dot(direction_of(i, width), direction_of(sun, width))) *
                 sin(pl_row_angle(i / width, width / 2));
    }
    pyramid[1] = pl_resize_panorama(&load, pyramid[0], width / 2);
    pyramid[2] = pl_resize_panorama(&load, pyramid[1], width / 4);
    pl_panorama blurred = pl_prefilter(&load, pyramid, 3, roughness);
    double share = sin(pl_row_angle(sun / width, width / 2)) / total;
    for (size_t i = 0; i < count; i++) {
        double cosine = pl_dot(direction_of(i, width), direction_of(sun, width));
        assert_true(fabs(blurred.texels[4 * i] - share * ggx_kernel(alpha, cosine)) <
                    0.05 * share * ggx_kernel(alpha, 1));
    }
    pl_load_end(&load);
}

static void with_bad_texels(const double direction[3], float color[3]) {
    color[0] = direction[1] > 0.99 ? NAN : 0.5F;
    color[1] = direction[1] > 0.99 ? -1e9F : 0.5F;
    color[2] = 0.5F;
}

static void texels_that_are_no_light_count_as_black(void **state) {
    (void)state;
    surround_with(with_bad_texels, 256);
    draw(sphere_of(MATTE), front_view());
    assert_light(MIDDLE, MIDDLE, 1.5, 0.5, 0.5, 0.5);
}

static void with_an_infinite_sun(const double direction[3], float color[3]) {
    color[0] = color[1] = color[2] = direction[2] > 0.9 ? INFINITY : 0;
}

static void an_infinite_texel_is_the_largest_half(void **state) {
    (void)state;
    plinth_view view = front_view();
    view.exposure = -17;
    surround_with(with_an_infinite_sun, 64);
    draw(make_scene((scene_text){.materials = {MIRROR}}), view);
    assert_light(MIDDLE, MIDDLE, 1.5, 0.5, 0.5, 0.5);
}

static void exposure_is_a_power_of_two_or_else_metered(void **state) {
    (void)state;
    const char *glowing = MATTE ",'emissiveFactor':[0.25,0,0]";
    plinth_view view = front_view();
    surround_evenly(0.25F);
    for (int stops = -2; stops <= 4; stops += 2) {
        double factor = pow(2, stops);
        view.exposure = (float)stops;
        draw(sphere_of(glowing), view);
        assert_light(MIDDLE, MIDDLE, 1.5, 0.5 * factor, 0.25 * factor, 0.25 * factor);
    }
    view.has_exposure = false;
    for (int power = -6; power <= 6; power += 12) { /* past the range of a half float, either way */
        surround_evenly((float)pow(10, power));
        draw(sphere_of(MATTE), view);
        assert_light(MIDDLE, MIDDLE, 1.5, 1.1, 1.1, 1.1);
    }
}

static void a_point_light_has_gltfs_units_at_a_fixed_exposure(void **state) {
    (void)state;
    surround_evenly(0);
    draw(make_scene((scene_text){{MATTE},
                                 "{'mesh':0},{'translation':[0,0,2]," LIGHT(0) "}",
                                 "{'type':'point','intensity':6}",
                                 NULL}),
         front_view());
    assert_light(MIDDLE, MIDDLE, 1.5, 1.5 / PL_PI, 1.5 / PL_PI, 1.5 / PL_PI);
}

static void every_background_keeps_its_bytes(void **state) {
    (void)state;
    plinth_view view = {.width = 2,
                        .height = 2,
                        .background = PLINTH_BACKGROUND_COLOR,
                        .has_exposure = true,
                        .exposure = 3};
    for (int value = 0; value < 256; value++) {
        const uint8_t expected[4] = {(uint8_t)value, (uint8_t)(255 - value), (uint8_t)(value / 2),
                                     255};
        memcpy(view.background_color, expected, 3);
        view.shading = value % 2 ? PLINTH_SHADING_NORMALS : PLINTH_SHADING_LIT;
        draw_model(NULL, view);
        assert_memory_equal(pixel(1, 1), expected, 4);
    }
}

/* The lamp is at (2, 0, 2) or shines from there, so a small square at (0.5, 0, 0.5) shadows the
 * middle of the wall. A wall that is large takes all six maps of a point light. */
static void draw_wall(const char *light, const char *blocker, int size, bool no_shadows) {
    char nodes[300];
    snprintf(
        nodes, sizeof nodes,
        "{'mesh':0,'scale':[%d,%d,1]},{'mesh':2,'translation':[0.5,0,0.5],'scale':[0.2,0.2,1]},"
        "{'translation':[2,0,2],'rotation':[0,0.38268343,0,0.92387953]," LIGHT(0) "}",
        size, size);
    plinth_view view = front_view();
    view.no_shadows = no_shadows;
    view.has_exposure = false;
    draw(make_scene((scene_text){{MATTE, blocker}, nodes, light, BLACK_TEXTURE}), view);
}

static void each_kind_of_lamp_casts_a_shadow_and_no_other(void **state) {
    (void)state;
    static const char *const lights[] = {"{'type':'directional'}", "{'type':'point'}",
                                         "{'type':'spot','spot':{'outerConeAngle':0.7}}"};
    surround_evenly(0);
    for (size_t i = 0; i < 2 * COUNT_OF(lights); i++) {
        uint8_t open[SIDE];
        draw_wall(lights[i / 2], MATTE, i % 2 ? 5 : 1, true);
        assert_true(pixel(MIDDLE, MIDDLE)[0] > 60);
        for (int x = 0; x < SIDE; x++) {
            open[x] = pixel(x, 4)[0];
        }
        draw_wall(lights[i / 2], MATTE, i % 2 ? 5 : 1, false);
        assert_int_equal(pixel(MIDDLE, MIDDLE)[0], 0);
        for (int x = 0; x < SIDE; x++) {
            assert_int_equal(pixel(x, 4)[0], open[x]);
        }
    }
}

static void only_what_stops_most_light_casts_a_shadow(void **state) {
    (void)state;
    static const struct {
        const char *material;
        bool casts;
    } blockers[] = {
        {GLASS("0", "'transmissionFactor':1"), false},
        {GLASS("0", "'transmissionFactor':0.3"), true},
        {GLASS("0.7", "'transmissionFactor':1"), true},
        {GLASS("1", "'transmissionFactor':1"), true},
        {GLASS("0", "'transmissionFactor':1,'transmissionTexture':{'index':0}"), true},
        {"'pbrMetallicRoughness':{'metallicFactor':0},'extensions':{"
         "'KHR_materials_diffuse_transmission':{'diffuseTransmissionFactor':0.8}}",
         false},
        {"'alphaMode':'MASK','pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0.2]}", false},
        {"'extensions':{'KHR_materials_unlit':{}}", false}};
    surround_evenly(0);
    for (size_t i = 0; i < COUNT_OF(blockers); i++) {
        draw_wall("{'type':'directional'}", blockers[i].material, 1, false);
        assert_int_equal(pixel(MIDDLE, MIDDLE)[0] < 60, blockers[i].casts);
    }
}

/* The eye and the square are inside a sphere. */
static void draw_under_dome(const char *dome, plinth_lights lights, bool no_shadows) {
    plinth_view view = front_view();
    view.orthographic_height = 0;
    view.lights = lights;
    view.no_shadows = no_shadows;
    draw(make_scene((scene_text){{MATTE, dome},
                                 "{'mesh':0},{'mesh':3,'scale':[20,20,20]},{" LIGHT(0) "}",
                                 "{'type':'directional'}",
                                 NULL}),
         view);
}

static void a_sky_lets_the_sun_in_and_a_room_the_studios_key(void **state) {
    (void)state;
    surround_evenly(0);
    draw_under_dome("'emissiveFactor':[0,0,1]", PLINTH_LIGHTS_SCENE, false);
    assert_light(MIDDLE, MIDDLE, 1.5, 1 / PL_PI, 1 / PL_PI, 1 / PL_PI);
    draw_under_dome(MATTE, PLINTH_LIGHTS_SCENE, false);
    assert_light(MIDDLE, MIDDLE, 1.5, 0, 0, 0);
    draw_under_dome(MATTE, PLINTH_LIGHTS_STUDIO, true);
    uint8_t open = pixel(MIDDLE, MIDDLE)[0];
    draw_under_dome(MATTE, PLINTH_LIGHTS_STUDIO, false);
    assert_true(open > 60 && pixel(MIDDLE, MIDDLE)[0] == open);
}

static void a_lamp_shines_out_of_its_bulb(void **state) {
    (void)state;
    plinth_view view = front_view();
    view.no_shadows = false;
    surround_evenly(0);
    draw(make_scene((scene_text){
             {MATTE, "'doubleSided':true,'emissiveFactor':[1,1,1]"},
             "{'mesh':0},{'mesh':3,'translation':[0.6,0,0.8],'scale':[0.1,0.1,0.1]," LIGHT(0) "}",
             "{'type':'point'}",
             NULL}),
         view);
    assert_light(MIDDLE, MIDDLE, 1.5, 0.8 / PL_PI, 0.8 / PL_PI, 0.8 / PL_PI);
}

static void a_model_darkens_the_floor_just_around_it(void **state) {
    (void)state;
    plinth_view view = {.width = SIDE,
                        .height = SIDE,
                        .has_orbit = true,
                        .elevation = 20,
                        .background = PLINTH_BACKGROUND_COLOR,
                        .background_color = {200, 200, 200}};
    const int below = 27;
    assert_true(plinth_renderer_set_environment(renderer, NULL, NULL));
    draw(sphere_of(MATTE), view);
    assert_in_range(pixel(MIDDLE, below + 1)[0], 100, 195);
    for (int x = 0; x < SIDE; x++) {
        assert_int_equal(pixel(x, SIDE - 1)[0], 200);
    }
    assert_int_equal(pixel(MIDDLE, 1)[0], 200);
    view.no_shadows = true;
    draw(sphere_of(MATTE), view);
    assert_int_equal(pixel(MIDDLE, below + 1)[0], 200);
    view.no_shadows = false;
    view.background = PLINTH_BACKGROUND_TRANSPARENT;
    draw(sphere_of(MATTE), view);
    assert_int_equal(pixel(MIDDLE, below + 1)[3], 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_environment_is_fixed_in_the_world),
        cmocka_unit_test(a_sun_is_blurred_as_a_full_sum_would_blur_it),
        cmocka_unit_test(texels_that_are_no_light_count_as_black),
        cmocka_unit_test(an_infinite_texel_is_the_largest_half),
        cmocka_unit_test(exposure_is_a_power_of_two_or_else_metered),
        cmocka_unit_test(a_point_light_has_gltfs_units_at_a_fixed_exposure),
        cmocka_unit_test(every_background_keeps_its_bytes),
        cmocka_unit_test(each_kind_of_lamp_casts_a_shadow_and_no_other),
        cmocka_unit_test(only_what_stops_most_light_casts_a_shadow),
        cmocka_unit_test(a_sky_lets_the_sun_in_and_a_room_the_studios_key),
        cmocka_unit_test(a_lamp_shines_out_of_its_bulb),
        cmocka_unit_test(a_model_darkens_the_floor_just_around_it),
    };
    return cmocka_run_group_tests(tests, open_studio, close_studio);
}

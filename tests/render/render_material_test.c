/* Each part of glTF's material model gives the light that its specification's formula says. */
#include "base/math/vector.h"
#include "render/studio.h"

#include <stdio.h>
#include <stdlib.h>

#define PBR(color, metal, rough)                                                                   \
    "'pbrMetallicRoughness':{'baseColorFactor':[" color ",1],'metallicFactor':" #metal             \
    ",'roughnessFactor':" #rough "}"
#define WITH(...) ",'extensions':{" __VA_ARGS__ "}"
#define EXTENSION(name, values) "'KHR_materials_" #name "':{" values "}"
#define NO_MIRROR EXTENSION(specular, "'specularFactor':0")
#define CLEAR EXTENSION(transmission, "'transmissionFactor':1")
#define GLOWING(color) PBR("0,0,0", 0, 1) ",'emissiveFactor':[" color "]" WITH(NO_MIRROR)

static char text[600];
#define FORMAT(...) (snprintf(text, sizeof text, __VA_ARGS__), text)

/* The square alone, under a distant lamp that gives a white matte surface `strength`. The lamp is
 * this many degrees from the eye, toward +X or +Y. */
static void draw_under_lamp(const char *material, double strength, double toward_x,
                            double toward_y) {
    char nodes[200], light[100];
    double half = hypot(toward_x, toward_y) * PL_PI / 360;
    snprintf(nodes, sizeof nodes, "{'mesh':0},{'rotation':[%.9f,%.9f,0,%.9f]," LIGHT(0) "}",
             toward_y ? -sin(half) : 0, toward_x ? sin(half) : 0, cos(half));
    snprintf(light, sizeof light, "{'type':'directional','intensity':%.9f}", strength * PL_PI);
    draw(make_scene((scene_text){{material}, nodes, light, NULL}), front_view());
}

static void draw_alone(const char *material) {
    draw(make_scene((scene_text){.materials = {material}}), front_view());
}

static void white_spheres_vanish_in_a_white_furnace(void **state) {
    (void)state;
    static const char *const kinds[] = {
        "0}",
        "1}",
        "0.5}",
        "1}" WITH(EXTENSION(anisotropy, "'anisotropyStrength':1")),
        "0}" WITH(EXTENSION(sheen, "'sheenColorFactor':[1,1,1],'sheenRoughnessFactor':0.5")),
        "0}" WITH(CLEAR),
        "0}" WITH(EXTENSION(diffuse_transmission, "'diffuseTransmissionFactor':0.5"))};
    surround_evenly(0.5F); /* below the knee, where the tone curve would hide an error */
    plinth_view view = front_view();
    view.background = PLINTH_BACKGROUND_ENVIRONMENT;
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++) {
        for (int step = 0; step <= 8; step++) {
            FORMAT("'pbrMetallicRoughness':{'roughnessFactor':%g,'metallicFactor':%s", step / 8.0,
                   kinds[kind]);
            draw(make_scene((scene_text){.materials = {text}, .nodes = "{'mesh':1}"}), view);
            for (int i = 0; i < SIDE * SIDE; i++) {
                assert_light(i % SIDE, i / SIDE, 1.5, 0.5, 0.5, 0.5);
            }
        }
    }
}

static void ior_and_specular_set_what_a_non_metal_mirrors(void **state) {
    (void)state;
    surround_evenly(2);
    draw_alone(PBR("0,0,0", 0, 0));
    assert_light(MIDDLE, MIDDLE, 1.5, 0.08, 0.08, 0.08);
    draw_alone(PBR("0,0,0", 0, 0) WITH(EXTENSION(ior, "'ior':3") "," EXTENSION(
        specular, "'specularFactor':0.5,'specularColorFactor':[1,0.5,8]")));
    assert_light(MIDDLE, MIDDLE, 1.5, 0.25, 0.125, 1);
}

/* Head on, pi times GGX is 1 / (4 alpha^2). */
static void a_lamp_gives_lambert_and_ggx(void **state) {
    (void)state;
    surround_evenly(0);
    draw_under_lamp(PBR("0.5,0.25,0", 0, 0.5), 1, 0, 0);
    assert_light(MIDDLE, MIDDLE, 1.5, 0.96 * 0.5 + 0.16, 0.96 * 0.25 + 0.16, 0.16);
    draw_under_lamp(PBR("0.5,0.25,1", 0, 1) WITH(NO_MIRROR), 1, 60, 0);
    assert_light(MIDDLE, MIDDLE, 1.5, 0.25, 0.125, 0.5);
}

static void a_clear_coat_mirrors_and_dims_what_is_under_it(void **state) {
    (void)state;
    const char *coated = PBR("0,0,0", 0, 1) ",'emissiveFactor':[0.5,0,0]" WITH(
        NO_MIRROR "," EXTENSION(clearcoat, "'clearcoatFactor':1,'clearcoatRoughnessFactor':0.5"));
    surround_evenly(0);
    draw_under_lamp(coated, 1, 0, 0);
    assert_light(MIDDLE, MIDDLE, 1.5, 0.96 * 0.5 + 0.16, 0.16, 0.16);
    surround_evenly(10);
    draw_alone(PBR("0,0,0", 0, 1)
                   WITH(NO_MIRROR "," EXTENSION(clearcoat, "'clearcoatFactor':0.5")));
    assert_light(MIDDLE, MIDDLE, 1.5, 0.2, 0.2, 0.2);
}

static void sheen_follows_the_charlie_distribution(void **state) {
    (void)state;
    surround_evenly(0);
    for (int tenths = 6; tenths <= 10; tenths += 4) {
        double inverse_alpha = 100.0 / (tenths * tenths),
               light = 0.5; /* the cosine of 60 degrees */
        double lobe = (2 + inverse_alpha) * pow(0.5, inverse_alpha) / 2 / 4;
        draw_under_lamp(
            FORMAT(PBR("0,0,0", 0, 1) WITH(NO_MIRROR "," EXTENSION(
                       sheen, "'sheenColorFactor':[1,0.5,0.25],'sheenRoughnessFactor':%g")),
                   tenths / 10.0),
            6, 60, 0);
        double red = 6 * light * lobe;
        assert_light(MIDDLE, MIDDLE, 1.5, red, red / 2, red / 4);
    }
}

/* Pi times the lobe and the cosine, for a lamp 30 degrees from the normal along an axis. */
static double anisotropic_light(double alpha_along, double alpha_across) {
    double light = cos(PL_PI / 6),
           spread = pow(sin(PL_PI / 12) / alpha_along, 2) + pow(cos(PL_PI / 12), 2);
    return light / (alpha_along * alpha_across * spread * spread) * 0.5 /
           (light + hypot(alpha_along * 0.5, light));
}

static void anisotropy_stretches_highlights_along_its_direction(void **state) {
    (void)state;
    const double narrow = 0.16, wide = narrow + (1 - narrow) * 0.25, strength = 8 * 0.04;
    const double along = strength * anisotropic_light(wide, narrow);
    const double across = strength * anisotropic_light(narrow, wide);
    surround_evenly(0);
    for (int turned = 0; turned < 2; turned++) {
        FORMAT(PBR("0,0,0", 0, 0.4) WITH(
                   EXTENSION(anisotropy, "'anisotropyStrength':0.5,'anisotropyRotation':%.9f")),
               turned * PL_PI / 2);
        draw_under_lamp(text, 8, turned ? 0 : 30, turned ? 30 : 0);
        assert_light(MIDDLE, MIDDLE, 1.5, along, along, along);
        draw_under_lamp(text, 8, turned ? 30 : 0, turned ? 0 : 30);
        assert_light(MIDDLE, MIDDLE, 1.5, across, across, across);
    }
}

static double bell(double x, double centre, double left, double right) {
    return exp(-0.5 * pow((x - centre) / (x < centre ? left : right), 2));
}

/* Airy's formula for a film of index 2 on glass, seen head on, summed over the CIE curves as Wyman,
 * Sloan and Shirley (2013) fit them. What doesn't depend on the wavelength stays white. */
static void film_reflectance(double thickness, double rgb[3]) {
    const double top = 1 / 9.0, bottom = 1 / 49.0;
    double even = (top + bottom - 2 * top * bottom) / (1 - top * bottom), x = 0, y = 0, z = 0;
    for (int at = 380; at <= 780; at++) {
        double wave = -2 * sqrt(top * bottom) * cos(8 * PL_PI * thickness / at);
        double rest = ((top + bottom + wave) / (1 + top * bottom + wave) - even) / 106.857;
        x += rest * (1.056 * bell(at, 599.8, 37.9, 31) + 0.362 * bell(at, 442, 16, 26.7) -
                     0.065 * bell(at, 501.1, 20.4, 26.2));
        y += rest * (0.821 * bell(at, 568.8, 46.9, 40.5) + 0.286 * bell(at, 530.9, 16.3, 31.1));
        z += rest * (1.217 * bell(at, 437, 11.8, 36) + 0.681 * bell(at, 459, 26, 13.8));
    }
    rgb[0] = even + 3.2405 * x - 1.5371 * y - 0.4985 * z;
    rgb[1] = even - 0.9693 * x + 1.8760 * y + 0.0416 * z;
    rgb[2] = even + 0.0556 * x - 0.2040 * y + 1.0572 * z;
}

static void a_thin_film_interferes(void **state) {
    (void)state;
    surround_evenly(3);
    for (int thickness = 70; thickness <= 190; thickness += 40) {
        /* The glow lifts it out of the tone curve's steep foot. */
        draw_alone(FORMAT(PBR("0,0,0", 0, 0) ",'emissiveFactor':[0.15,0.15,0.15]" WITH(
                              EXTENSION(iridescence, "'iridescenceFactor':1,'iridescenceIor':2,"
                                                     "'iridescenceThicknessMaximum':%d")),
                          thickness));
        double expected[3];
        film_reflectance(thickness, expected);
        assert_light(MIDDLE, MIDDLE, 6, 0.15 + 3 * expected[0], 0.15 + 3 * expected[1],
                     0.15 + 3 * expected[2]);
    }
}

static void diffuse_transmission_moves_light_to_the_other_side(void **state) {
    (void)state;
    const char *leaf = PBR("1,1,0.5", 0, 1) WITH(NO_MIRROR "," EXTENSION(
        diffuse_transmission,
        "'diffuseTransmissionFactor':0.4,'diffuseTransmissionColorFactor':[0.5,1,0.25]"));
    surround_evenly(0);
    draw_under_lamp(leaf, 1, 0, 0);
    assert_light(MIDDLE, MIDDLE, 1.5, 0.6, 0.6, 0.3);
    draw_under_lamp(leaf, 1, 180, 0);
    assert_light(MIDDLE, MIDDLE, 1.5, 0.2, 0.4, 0.1);
}

/* The wall behind the pane is wider than the picture, or with `edge` covers only its right half. */
static void draw_pane(const char *glass, const char *pane, const char *wall, bool edge) {
    char nodes[300];
    snprintf(nodes, sizeof nodes, "{'mesh':0%s},{'mesh':2,'translation':[%d,0,-3],'scale':[4,4,4]}",
             pane, edge ? 4 : 0);
    surround_evenly(0);
    draw(make_scene((scene_text){.materials = {glass, wall}, .nodes = nodes}), front_view());
}

static void glass_tints_what_it_shows_before_the_tone_curve(void **state) {
    (void)state;
    const char *bright = PBR("0,0,0", 0, 1) ",'emissiveFactor':[1,1,1]" WITH(
        EXTENSION(emissive_strength, "'emissiveStrength':4"));
    draw_pane(PBR("0.05,0.1,0.5", 0, 0) WITH(CLEAR), "", bright, false);
    assert_light(MIDDLE, MIDDLE, 1.5, 4 * 0.96 * 0.05, 4 * 0.96 * 0.1, 4 * 0.96 * 0.5);
    draw_pane(PBR("1,1,1", 1, 0) WITH(CLEAR), "", bright, false);
    assert_light(MIDDLE, MIDDLE, 1.5, 0, 0, 0);
}

static void a_volume_absorbs_by_its_thickness_in_the_world(void **state) {
    (void)state;
    draw_pane(PBR("1,1,1", 0, 0) WITH(CLEAR "," EXTENSION(
                  volume, "'thicknessFactor':0.5,'attenuationColor':[0.9,0.5,0.7],"
                          "'attenuationDistance':0.75")),
              ",'scale':[3,3,3]", GLOWING("1,1,1"), false);
    assert_light(MIDDLE, MIDDLE, 1.5, 0.96 * 0.81, 0.96 * 0.25, 0.96 * 0.49);
}

static void a_skinned_volume_is_scaled_by_its_joint(void **state) {
    (void)state;
    surround_evenly(0.9F);
    plinth_view view = front_view();
    view.background = PLINTH_BACKGROUND_ENVIRONMENT;
    const gltf_floats data[] = {GLTF_FLOATS("VEC3", -1, -1, 0, 1, -1, 0, 0, 1, 0),
                                GLTF_FLOATS("VEC4", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0),
                                GLTF_FLOATS("VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0),
                                {0}};
    draw(load_gltf("'nodes':[{'mesh':0,'skin':0},{'scale':[2,2,2]}],'skins':[{'joints':[1]}],"
                   "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,"
                   "'WEIGHTS_0':2},'material':0}]}],'materials':[{" PBR("1,1,1", 0, 0)
                       WITH(CLEAR "," NO_MIRROR "," EXTENSION(
                           volume, "'thicknessFactor':1,'attenuationColor':[0.9,0.5,0.7],"
                                   "'attenuationDistance':1")) "}]",
                   data, NULL),
         view);
    assert_light(MIDDLE, MIDDLE, 1.5, 0.9 * 0.81, 0.9 * 0.25, 0.9 * 0.49);
}

/* Where the wall begins in one channel, in the world. */
static double find_edge(int channel) {
    int x = 0;
    while (x < SIDE && pixel(x, MIDDLE)[channel] < 0.73 * pixel(SIDE - 1, MIDDLE)[channel]) {
        x++;
    }
    return 2.0 * x / SIDE - 1;
}

static void a_volume_refracts_and_disperses_by_snells_law(void **state) {
    (void)state;
    const char *tilted = ",'scale':[2,2,2],'rotation':[0,0.38268343,0,0.92387953]"; /* 45 degrees */
    draw_pane(PBR("1,1,1", 0, 0) WITH(CLEAR), tilted, GLOWING("0.6,0.6,0.6"), true);
    assert_true(fabs(find_edge(1)) < 2.0 / SIDE);
    draw_pane(PBR("1,1,1", 0, 0) WITH(CLEAR "," EXTENSION(
                  volume, "'thicknessFactor':1") "," EXTENSION(dispersion, "'dispersion':16")),
              tilted, GLOWING("0.6,0.6,0.6"), true);
    for (int channel = 0; channel < 3; channel++) {
        double ior = 1.5 + 0.2 * (channel - 1), bend = PL_PI / 4 - asin(sin(PL_PI / 4) / ior);
        assert_true(fabs(find_edge(channel) - 2 * sin(bend)) < 2.0 / SIDE);
    }
}

static void rough_glass_blurs_unless_it_bends_no_light(void **state) {
    (void)state;
    const int beside = MIDDLE - 4;
    draw_pane(PBR("1,1,1", 0, 0) WITH(CLEAR), "", GLOWING("1,1,1"), true);
    assert_int_equal(pixel(beside, MIDDLE)[0], 0);
    draw_pane(PBR("1,1,1", 0, 0.7) WITH(CLEAR), "", GLOWING("1,1,1"), true);
    assert_in_range(pixel(beside, MIDDLE)[0], 80, 190);
    draw_pane(PBR("1,1,1", 0, 0.7) WITH(CLEAR "," EXTENSION(ior, "'ior':1")), "", GLOWING("1,1,1"),
              true);
    assert_int_equal(pixel(beside, MIDDLE)[0], 0);
}

static void glass_shows_a_transparent_background_and_blended_things(void **state) {
    (void)state;
    surround_evenly(0);
    plinth_view view = front_view();
    view.background = PLINTH_BACKGROUND_TRANSPARENT;
    draw(make_scene((scene_text){.materials = {PBR("0.5,0.5,0.5", 0, 0) WITH(CLEAR)}}), view);
    assert_in_range(pixel(MIDDLE, MIDDLE)[3], 131, 134); /* 1 - 0.96 * 0.5 */
    draw_pane(PBR("1,1,1", 0, 0) WITH(CLEAR), "",
              "'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[0,0,0,0.5]},"
              "'emissiveFactor':[1,0.5,0.5]",
              false);
    assert_light(MIDDLE, MIDDLE, 1.5, 0.48, 0.24, 0.24);
}

/* The veil slants, so that its centre is before the glass but the part in view is behind it. */
static void glass_shows_a_blended_thing_that_reaches_past_it(void **state) {
    (void)state;
    surround_evenly(0);
    draw(make_scene(
             (scene_text){.materials = {PBR("1,1,1", 0, 0) WITH(CLEAR),
                                        "'alphaMode':'BLEND','emissiveFactor':[1,0.5,0.5],"
                                        "'pbrMetallicRoughness':{'baseColorFactor':[0,0,0,0.5]}"},
                          .nodes = "{'mesh':0},{'mesh':2,'translation':[-3,0,1],'scale':[6,1,1],"
                                   "'rotation':[0,0.38268343,0,0.92387953]}"}),
         front_view());
    assert_light(MIDDLE, MIDDLE, 1.5, 0.48, 0.24, 0.24);
}

static void clear_glass_keeps_the_backgrounds_colour(void **state) {
    (void)state;
    static const uint8_t colors[][3] = {{48, 52, 59}, {10, 40, 90}, {128, 128, 128}, {200, 90, 0}};
    surround_evenly(0);
    plinth_view view = front_view();
    view.has_exposure = false;
    view.lights = PLINTH_LIGHTS_NONE;
    for (size_t i = 0; i < COUNT_OF(colors); i++) {
        memcpy(view.background_color, colors[i], 3);
        draw(make_scene((scene_text){.materials = {PBR("1,1,1", 0, 0) WITH(CLEAR "," NO_MIRROR)}}),
             view);
        for (size_t channel = 0; channel < 3; channel++) {
            assert_true(abs(pixel(MIDDLE, MIDDLE)[channel] - colors[i][channel]) <= 1);
        }
    }
}

static void blending_comes_before_the_tone_curve(void **state) {
    (void)state;
    draw_pane("'alphaMode':'BLEND','pbrMetallicRoughness':{'baseColorFactor':[0,0,0,0.1]},"
              "'emissiveFactor':[1,0,0]" WITH(EXTENSION(emissive_strength, "'emissiveStrength':6")),
              "", GLOWING("0,0.5,0.2"), false);
    assert_light(MIDDLE, MIDDLE, 1.5, 0.6, 0.45, 0.18);
}

static void a_clip_turns_an_extension_on(void **state) {
    (void)state;
    surround_evenly(10);
    const plinth_scene *scene = make_scene((scene_text){
        .materials = {PBR("0,0,0", 0, 1) WITH(NO_MIRROR "," EXTENSION(clearcoat, ""))},
        .more = "'animations':[{'samplers':[{'input':3,'output':3}],'channels':[{'sampler':0,"
                "'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':"
                "'/materials/0/extensions/KHR_materials_clearcoat/clearcoatFactor'}}}}]}],"});
    plinth_render_model *model = plinth_renderer_upload(renderer, scene, NULL);
    plinth_pose *pose = plinth_pose_create(scene);
    plinth_view view = front_view();
    view.pose = pose;
    for (int step = 0; step <= 2; step++) {
        plinth_pose_sample(pose, scene->animations[0], (float)step / 2);
        draw_model(model, view);
        assert_light(MIDDLE, MIDDLE, 1.5, 0.2 * step, 0.2 * step, 0.2 * step);
    }
    plinth_pose_free(pose);
    plinth_render_model_free(model);
    plinth_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(white_spheres_vanish_in_a_white_furnace),
        cmocka_unit_test(ior_and_specular_set_what_a_non_metal_mirrors),
        cmocka_unit_test(a_lamp_gives_lambert_and_ggx),
        cmocka_unit_test(a_clear_coat_mirrors_and_dims_what_is_under_it),
        cmocka_unit_test(sheen_follows_the_charlie_distribution),
        cmocka_unit_test(anisotropy_stretches_highlights_along_its_direction),
        cmocka_unit_test(a_thin_film_interferes),
        cmocka_unit_test(diffuse_transmission_moves_light_to_the_other_side),
        cmocka_unit_test(glass_tints_what_it_shows_before_the_tone_curve),
        cmocka_unit_test(a_volume_absorbs_by_its_thickness_in_the_world),
        cmocka_unit_test(a_skinned_volume_is_scaled_by_its_joint),
        cmocka_unit_test(a_volume_refracts_and_disperses_by_snells_law),
        cmocka_unit_test(rough_glass_blurs_unless_it_bends_no_light),
        cmocka_unit_test(glass_shows_a_transparent_background_and_blended_things),
        cmocka_unit_test(glass_shows_a_blended_thing_that_reaches_past_it),
        cmocka_unit_test(clear_glass_keeps_the_backgrounds_colour),
        cmocka_unit_test(blending_comes_before_the_tone_curve),
        cmocka_unit_test(a_clip_turns_an_extension_on),
    };
    return cmocka_run_group_tests(tests, open_studio, close_studio);
}

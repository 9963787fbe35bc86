/* Reading and deforming attributes on the CPU, and images from memory. */
#include "base/math/half.h"
#include "support/gltf_text.h"

#include <stdlib.h>

#define THRICE(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__

static const gltf_floats triangle[] = {
    GLTF_TRIANGLE,
    GLTF_FLOATS("VEC3", 0.6F, 0, -0.8F, 0, 1, 0, -1, 0, 0),
    GLTF_FLOATS("VEC4", 0, 1, 0, -1, 0.6F, 0, 0.8F, 1, 0, 0, -1, -1),
    GLTF_FLOATS("VEC4", 0.1F, 0.2F, 0.3F, 1, 1, 0, 0.5F, 0, 0.9F, 0.8F, 0.7F, 0.6F),
    GLTF_FLOATS("VEC3", THRICE(0, 0, 1)),
    GLTF_FLOATS("VEC4", THRICE(0, 1, 0, 0)),
    GLTF_FLOATS("VEC4", THRICE(0.75F, 0.25F, 0, 0)),
    {0}};

#define SHADED "'POSITION':0,'NORMAL':1,'TANGENT':2,'COLOR_0':3"

static void every_half_comes_back(void **state) {
    (void)state;
    for (uint32_t half = 0; half <= UINT16_MAX; half++) {
        float value = pl_float_from_half((uint16_t)half);
        assert_int_equal(isfinite(value) != 0, (half & 0x7C00) != 0x7C00);
        assert_true(!isfinite(value) || pl_half_from_float(value) == half);
    }
    assert_true(pl_float_from_half(1) == 0x1p-24F && pl_float_from_half(0xC500) == -5);
}

static void assert_reads_as_stored(const plinth_draw *draw, const plinth_attribute *attribute) {
    static const float fillers[][4] = {[PLINTH_POSITION] = {0, 0, 0, 1},
                                       [PLINTH_NORMAL] = {0, 0, 1, 0},
                                       [PLINTH_COLOR] = {1, 1, 1, 1},
                                       [PLINTH_TANGENT] = {1, 0, 0, 1}};
    for (size_t width = 1; width <= 4; width++) {
        float *read = malloc(2 * width * sizeof(float));
        assert_true(
            plinth_read_attribute(draw->buffers, attribute->semantic, 0, 1, 2, width, read));
        for (size_t i = 0; i < 2 * width; i++) {
            size_t c = i % width;
            decoded_value stored = decoded_corner(draw, 1 + i / width, attribute->semantic, 0);
            float wanted =
                c < attribute->component_count ? stored.at[c] : fillers[attribute->semantic][c];
            assert_float_equal(read[i], wanted, 1e-6F);
        }
        free(read);
    }
}

static void every_type_and_width_is_decoded(void **state) {
    (void)state;
    for (plinth_component_type type = 0; type <= PLINTH_UNORM_10_10_10_2; type++) {
        for (uint32_t count = type >= PLINTH_SNORM_10_10_10_2 ? 4 : 1; count <= 4; count++) {
            const plinth_attribute layout[] = {{PLINTH_POSITION, type, count, 0, 0, 0},
                                               {PLINTH_NORMAL, type, count, 16, 0, 0},
                                               {PLINTH_TANGENT, type, count, 0, 1, 0},
                                               {PLINTH_COLOR, type, count, 16, 1, 0}};
            const plinth_scene *scene = load_gltf(
                "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{" SHADED "}}]}]",
                triangle, &(plinth_options){.layout = layout, .layout_count = 4});
            for (size_t i = 0; i < COUNT_OF(layout); i++) {
                assert_reads_as_stored(scene->draws[0], &layout[i]);
            }
            plinth_scene_free(scene);
        }
    }
}

static void what_is_missing_gets_its_fallback(void **state) {
    (void)state;
    const plinth_scene *scene = load_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", NULL);
    const plinth_buffers *buffers = scene->buffers[0];
    float read[12] = {7};
    assert_false(plinth_read_attribute(buffers, PLINTH_POSITION, 0, 2, 2, 3, read));
    assert_false(plinth_read_attribute(buffers, PLINTH_POSITION, 0, 0, 1, 5, read));
    assert_true(read[0] == 7);
    assert_false(plinth_read_attribute(buffers, PLINTH_WEIGHTS, 0, 0, 2, 2, read));
    assert_vector(read, 0, 1, 0, 1, 0);
    assert_false(plinth_read_attribute(buffers, PLINTH_WEIGHTS, 1, 0, 2, 2, read));
    assert_vector(read, 0, 0, 0, 0, 0);
    assert_false(plinth_deform(scene->draws[0], NULL, PLINTH_COLOR, 0, 4, read));
    assert_vector(read + 8, 0, 1, 1, 1, 1);
    plinth_scene_free(scene);
}

static void a_mirrored_node_places_points_normals_and_tangents(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_gltf("'nodes':[{'mesh':0,'scale':[-3,1,4],'translation':[0,10,0],'weights':[0.5]}],"
                  "'meshes':[{'primitives':[{'attributes':{" SHADED
                  "},'targets':[{'POSITION':4,'COLOR_0':4}]}]}]",
                  triangle, NULL);
    float out[3][4];
    assert_true(plinth_deform(scene->draws[0], NULL, PLINTH_POSITION, 0, 4, out[0]));
    assert_vector(out[1], 0, -3, 10, 2, 1);
    assert_true(plinth_deform(scene->draws[0], NULL, PLINTH_NORMAL, 0, 4, out[0]));
    assert_vector(out[0], 1e-6F, -0.70710678F, 0, -0.70710678F, 0);
    assert_true(plinth_deform(scene->draws[0], NULL, PLINTH_TANGENT, 0, 4, out[0]));
    assert_vector(out[2], 1e-6F, 0, 0, -1, 1);
    assert_true(plinth_deform(scene->draws[0], NULL, PLINTH_COLOR, 0, 4, out[0]));
    assert_vector(out[0], 1e-6F, 0.1F, 0.2F, 0.8F, 1);
    assert_vector(out[2], 1e-6F, 0.9F, 0.8F, 1, 0.6F);
    plinth_scene_free(scene);
}

static void a_pose_morphs_and_then_skins(void **state) {
    (void)state;
    const plinth_scene *scene = load_gltf(
        "'nodes':[{'mesh':0,'skin':0,'translation':[99,0,0]},{'scale':[1,1,2]},{'translation':[0,4,"
        "0]}],'skins':[{'joints':[1,2]}],'meshes':[{'primitives':[{'attributes':{'POSITION':0,"
        "'JOINTS_0':5,'WEIGHTS_0':6},'targets':[{'POSITION':4}]}]}]",
        triangle, NULL);
    const plinth_draw *draw = scene->draws[0];
    plinth_pose *pose = plinth_pose_create(scene);
    float at_rest[3][3], posed[3][3];
    assert_true(plinth_deform(draw, NULL, PLINTH_POSITION, 0, 3, at_rest[0]));
    assert_true(plinth_deform(draw, pose, PLINTH_POSITION, 0, 3, posed[0]));
    assert_vector(at_rest[1], 0, 1, 1, 0);
    assert_memory_equal(at_rest, posed, sizeof posed);

    plinth_transform moved = draw->node->skin->joints[1]->transform;
    moved.translation[0] = 8;
    plinth_pose_set_transform(pose, draw->node->skin->joints[1], &moved);
    plinth_pose_set_morph_weight(pose, draw->node, 0, 2);
    plinth_pose_update(pose);
    assert_true(plinth_deform(draw, pose, PLINTH_POSITION, 0, 3, posed[0]));
    assert_vector(posed[1], 0, 3, 1, 3.5F);
    plinth_pose_free(pose);
    plinth_scene_free(scene);
}

static void an_image_loads_from_memory(void **state) {
    (void)state;
    static const uint8_t tga[] = {0, 0, 2, 0, 0,  0,  0, 0, 0, 0, 0, 0,
                                  2, 0, 1, 0, 24, 32, 1, 2, 3, 4, 5, 6};
    plinth_error error;
    const plinth_image *image = plinth_load_image_memory(tga, sizeof tga, NULL, &error);
    assert_string_equal(error.message, "");
    assert_true(image->found && !image->file && !image->embedded && image->width == 2);
    assert_memory_equal(image->levels[0]->pixels, "\3\2\1\377\6\5\4\377", 8);
    plinth_image_free(image);

    assert_null(plinth_load_image_memory("no image", 8, &(plinth_options){.name = "note"}, &error));
    assert_int_equal(error.status, PLINTH_ERROR_FORMAT);
    assert_string_equal(error.file, "note");
    assert_null(plinth_load_image_memory(NULL, 1, NULL, &error));
    assert_int_equal(error.status, PLINTH_ERROR_ARGUMENT);
    assert_null(plinth_load_image_memory(NULL, 0, NULL, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_half_comes_back),
        cmocka_unit_test(every_type_and_width_is_decoded),
        cmocka_unit_test(what_is_missing_gets_its_fallback),
        cmocka_unit_test(a_mirrored_node_places_points_normals_and_tangents),
        cmocka_unit_test(a_pose_morphs_and_then_skins),
        cmocka_unit_test(an_image_loads_from_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

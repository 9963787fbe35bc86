/* Mirrored, single-sided and repeated draws. OBJ can state none, so a loaded scene is altered here.
 */
#include "render/studio.h"
#include "support/pictures.h"

#include <stdlib.h>
#include <string.h>

/* Faces +Z, with a normal that leans toward +X. */
static const char triangle[] = "v -9 -9 0\nv 9 -9 0\nv 0 9 0\nvn 0.6 0 0.8\nf 1//1 2//1 3//1\n";

typedef struct setup {
    bool mirrored; /* in x */
    bool double_sided;
    float eye_z;
    const char *path; /* of a model to draw in place of the triangle */
} setup;

static plinth_view view_from(float eye_z, plinth_shading shading, uint32_t size) {
    return (plinth_view){.width = size,
                         .height = size,
                         .shading = shading,
                         .eye = {0, 0, eye_z},
                         .has_eye = true,
                         .has_target = true,
                         .fov = 30,
                         .background = PLINTH_BACKGROUND_TRANSPARENT};
}

static void expect_normal(setup given, const uint8_t expected[4]) {
    const plinth_scene *loaded = given.path
                                     ? plinth_load_file(given.path, NULL, NULL)
                                     : plinth_load_memory(triangle, strlen(triangle), NULL, NULL);
    assert_non_null(loaded);
    plinth_material material = *loaded->draws[0]->material;
    material.double_sided = given.double_sided;
    plinth_draw draw = *loaded->draws[0];
    draw.material = &material;
    draw.mesh_to_world[0] = given.mirrored ? -1 : 1;
    plinth_scene scene = *loaded;
    scene.draws = (const plinth_draw *[]){&draw};

    plinth_render_model *model = plinth_renderer_upload(renderer, &scene, NULL);
    assert_non_null(model);
    draw_model(model, view_from(given.eye_z, PLINTH_SHADING_NORMALS, 1));
    for (size_t i = 0; i < 4; i++) {
        assert_in_range(abs(pixel(0, 0)[i] - expected[i]), 0, 1);
    }
    plinth_render_model_free(model);
    plinth_scene_free(loaded);
}

static const uint8_t nothing[4] = {0};

static void only_a_double_sided_face_shows_its_back(void **state) {
    (void)state;
    expect_normal((setup){.eye_z = 1}, (uint8_t[]){204, 128, 230, 255});
    expect_normal((setup){.eye_z = -1}, nothing);
    expect_normal((setup){.double_sided = true, .eye_z = -1}, (uint8_t[]){51, 128, 25, 255});
}

static void a_mirrored_face_keeps_its_front(void **state) {
    (void)state;
    expect_normal((setup){.mirrored = true, .eye_z = 1}, (uint8_t[]){51, 128, 230, 255});
    expect_normal((setup){.mirrored = true, .eye_z = -1}, nothing);
}

static void a_normal_map_is_mirrored_with_its_draw(void **state) {
    write_rgba_png(*state, "n.png", 1, 1, (uint32_t[]){0xA6CCDEFF});
    folder_write(*state, "a.mtl", "newmtl a\nnorm n.png\n");
    setup given = {.mirrored = true, .double_sided = true, .eye_z = 1};
    given.path = folder_write(*state, "a.obj",
                              "mtllib a.mtl\nusemtl a\nv -9 -9 0\nv 9 -9 0\nv 0 9 0\n"
                              "vt 0 0\nvt 1 0\nvt 0.5 1\nf 1/1 2/2 3/3\n");
    expect_normal(given, (uint8_t[]){255 - 0xA6, 0xCC, 0xDE, 255});
    given.eye_z = -1;
    expect_normal(given, (uint8_t[]){0xA6, 255 - 0xCC, 255 - 0xDE, 255});
}

/* Six copies: two as they are, two mirrored, one to the side and one behind the eye. */
static plinth_render_model count_calls(plinth_alpha_mode mode) {
    const plinth_scene *loaded = plinth_load_memory(triangle, strlen(triangle), NULL, NULL);
    assert_non_null(loaded);
    plinth_material material = *loaded->draws[0]->material;
    material.alpha_mode = mode;
    material.opacity = 0.5F;
    plinth_draw draws[6];
    const plinth_draw *list[6];
    for (size_t i = 0; i < 6; i++) {
        draws[i] = *loaded->draws[0];
        draws[i].material = &material;
        draws[i].mesh_to_world[0] = i % 2 ? -1 : 1;
        list[i] = &draws[i];
    }
    draws[4].mesh_to_world[12] = 20;
    draws[5].mesh_to_world[14] = 2;
    plinth_scene scene = *loaded;
    scene.draws = list;
    scene.draw_count = 6;

    plinth_render_model *model = plinth_renderer_upload(renderer, &scene, NULL);
    draw_model(model, view_from(1, PLINTH_SHADING_UNLIT, 8));
    plinth_render_model counts = *model;
    plinth_render_model_free(model);
    plinth_scene_free(loaded);
    return counts;
}

static void solid_copies_in_view_share_a_call(void **state) {
    (void)state;
    plinth_render_model solid = count_calls(PLINTH_ALPHA_OPAQUE);
    assert_int_equal(solid.call_count, 2);
    assert_int_equal(solid.culled_count, 2);
    assert_int_equal(count_calls(PLINTH_ALPHA_BLEND).call_count, 4);
}

/* The options change the scene's numbers, and must not change what it looks like. */
static void a_scene_in_any_convention_gives_the_same_picture(void **state) {
    static const plinth_options conventions[] = {
        {0},
        {.left_handed = true},
        {.clockwise = true},
        {.bottom_left_uvs = true},
        {.bottom_left_uvs = true, .tangents = PLINTH_TANGENTS_KEEP},
        {.indices = PLINTH_INDICES_16},
        {.indices = PLINTH_INDICES_NONE},
        {.absolute_indices = true}};
    static uint8_t first[4 * SIDE * SIDE];
    write_rgba_png(*state, "n.png", 1, 2, (uint32_t[]){0xA6CCDEFF, 0x50A0E8FF});
    folder_write(*state, "a.mtl", "newmtl a\nnorm n.png\nnewmtl b\nKd 1 0 0\nd 0.5\n");
    const char *path = folder_write(
        *state, "a.obj",
        "mtllib a.mtl\nv -1 -1 0\nv 1 -1 0\nv 0 1 0\nv 1 0 1\nv 0 1 1\nvt 0 0\nvt 1 0\nvt 0.5 1\n"
        "usemtl a\nf 1/1 2/2 3/3\nusemtl b\nf 1 4 5\nf 2 4 5\n");
    for (size_t i = 0; i < COUNT_OF(conventions); i++) {
        draw(plinth_load_file(path, &conventions[i], NULL),
             (plinth_view){.width = SIDE, .height = SIDE, .turn = 20});
        if (i == 0) {
            memcpy(first, pixel(0, 0), sizeof first);
        }
        int total = 0;
        for (size_t k = 0; k < sizeof first; k++) {
            total += abs(first[k] - pixel(0, 0)[k]);
        }
        assert_in_range(total, 0, SIDE * SIDE / 2); /* shadow maps are mirrored too */
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_double_sided_face_shows_its_back),
        cmocka_unit_test(a_mirrored_face_keeps_its_front),
        cmocka_unit_test(solid_copies_in_view_share_a_call),
        FOLDER_TEST(a_normal_map_is_mirrored_with_its_draw),
        FOLDER_TEST(a_scene_in_any_convention_gives_the_same_picture),
    };
    return cmocka_run_group_tests(tests, open_studio, close_studio);
}

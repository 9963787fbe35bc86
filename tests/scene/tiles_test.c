/* UDIM tiles: which names are sets, and that each face shows its tile, however it is deformed. */
#include "support/pictures.h"
#include "support/scenes.h"
#include "support/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each is "left bottom right top" in uv space, or a `usemtl` line. Positions equal uvs. */
#define FACES(...) ((const char *const[]){__VA_ARGS__, NULL})
#define IN_1001 "0.1 0.1 0.9 0.9"
#define IN_1002 "1.1 0.1 1.9 0.9"
#define IN_1011 "0.1 1.1 0.9 1.9"

static void add_images(test_folder *folder, const char *const *names) {
    for (; *names; names++) {
        write_rgba_png(folder, *names, 1, 1, &(uint32_t){0x808080FF});
    }
}

static const plinth_scene *load_file(const char *path, const plinth_options *options) {
    plinth_error error;
    const plinth_scene *scene = plinth_load_file(path, options, &error);
    if (!scene) {
        fail_msg("%s", error.message);
    }
    assert_guarantees(scene);
    return scene;
}

static const plinth_scene *load_obj(test_folder *folder, const char *maps, char *geometry,
                                    const plinth_options *options) {
    test_text library = {0};
    text_add(&library, "newmtl a\n%s\n", maps);
    folder_write(folder, "a.mtl", library.bytes);
    folder_write(folder, "b.obj", geometry);
    free(library.bytes);
    free(geometry);
    return load_file(folder_path(folder, "b.obj"), options);
}

static const plinth_scene *load_faces(test_folder *folder, const char *maps,
                                      const char *const *faces) {
    test_text text = {0};
    text_add(&text, "mtllib a.mtl\nusemtl a\n");
    for (; *faces; faces++) {
        char *end = (char *)*faces;
        double box[4];
        for (size_t i = 0; i < 4; i++) {
            box[i] = strtod(end, &end);
        }
        for (size_t i = 0; end != *faces && i < 4; i++) {
            double u = box[i == 1 || i == 2 ? 2 : 0], v = box[i < 2 ? 1 : 3];
            text_add(&text, "v %g %g 0\nvt %g %g\n", u, v, u, v);
        }
        text_add(&text, "%s\n", end == *faces ? end : "f -4/-4 -3/-3 -2/-2 -1/-1");
    }
    return load_obj(folder, maps, text.bytes, NULL);
}

/* For each draw its images' paths and a semicolon, and then the warnings' codes. Frees the scene.
 */
static void assert_shows(const plinth_scene *scene, const char *wanted) {
    test_text text = {0};
    for (size_t i = 0; i < scene->draw_count; i++) {
        const plinth_material *material = scene->draws[i]->material;
        for (size_t k = 0; k < material->texture_count; k++) {
            text_add(&text, "%s%s", k ? " " : "", material->textures[k]->image->path);
        }
        text_add(&text, ";");
    }
    for (size_t i = 0; i < scene->warning_count; i++) {
        text_add(&text, " %s", scene->warnings[i]->code);
    }
    assert_string_equal(text.bytes, wanted);
    free(text.bytes);
    plinth_scene_free(scene);
}

static void knows_each_programs_pattern(void **state) {
    static const char *const names[][2] = {
        {"a.<UDIM>", "a.1002.png;a.1011.png;"},   {"A.<udim>", "a.1002.png;a.1011.png;"},
        {"a.%(UDIM)d", "a.1002.png;a.1011.png;"}, {"a.%3CUDIM%3E", "a.1002.png;a.1011.png;"},
        {"a._MAPID_", "a.1002.png;a.1011.png;"},  {"C:\\art\\a.${UDIM}", "a.1002.png;a.1011.png;"},
        {"a.1001", "a.1002.png;a.1011.png;"},     {"a_<UVTILE>", "a_u2_v1.png;a_u1_v2.png;"},
        {"a<tile>", "a_u2_v1.png;a_u1_v2.png;"},  {"a_u<U>_v<V>", "a_u2_v1.png;a_u1_v2.png;"},
        {"a_u1_v1", "a_u2_v1.png;a_u1_v2.png;"},  {"a_<u>_<v>", "a_1_0.png;a_0_1.png;"}};
    add_images(*state, FACES("a.1001.png", "a.1002.png", "a.1011.png", "a_u1_v1.png", "a_u2_v1.png",
                             "a_u1_v2.png", "a_1_0.png", "a_0_1.png"));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char map[64];
        snprintf(map, sizeof map, "map_Kd %s.png", names[i][0]);
        assert_shows(load_faces(*state, map, FACES(IN_1011, IN_1002, IN_1011)), names[i][1]);
    }
}

static void any_number_may_be_the_tiles(void **state) {
    add_images(*state, FACES("a.1001_1024.png", "a.1002_1024.png", "b_1024.1001.png",
                             "b_1024.1002.png", "c_u1_v1_1024.png", "c_u2_v1_1024.png"));
    const char *const *faces = FACES(IN_1001, IN_1002);
    assert_shows(load_faces(*state, "map_Kd a.1001_1024.png", faces),
                 "a.1001_1024.png;a.1002_1024.png;");
    assert_shows(load_faces(*state, "map_Kd a.1002_1024.png", faces),
                 "a.1001_1024.png;a.1002_1024.png;");
    assert_shows(load_faces(*state, "map_Kd b_1024.1001.png", faces),
                 "b_1024.1001.png;b_1024.1002.png;");
    assert_shows(load_faces(*state, "map_Kd c_u1_v1_1024.png", faces),
                 "c_u1_v1_1024.png;c_u2_v1_1024.png;");
}

static void a_number_alone_makes_no_set(void **state) {
    add_images(*state, FACES("a.1001.png", "a.1002.png", "b_1001.png", "other/b_1002.png"));
    const char *first = "map_Kd a.1001.png", *second = "map_Kd a.1002.png";
    assert_shows(load_faces(*state, first, FACES("0 0 1 1", "1 0 2 1")), "a.1001.png;a.1002.png;");
    assert_shows(load_faces(*state, second, FACES(IN_1001, IN_1002)), "a.1001.png;a.1002.png;");
    assert_shows(load_faces(*state, first, FACES(IN_1001, IN_1002, IN_1011)),
                 "a.1001.png;a.1002.png;a.1011.png; missing-texture");
    assert_shows(load_faces(*state, first, FACES("0 0 2 1")), "a.1001.png;");
    assert_shows(load_faces(*state, first, FACES("0 0 1 1", "1 0 2 1", "0 1 1 2", "1 1 2 2")),
                 "a.1001.png;");
    assert_shows(load_faces(*state, first, FACES(IN_1001, IN_1002, "-0.9 0.1 -0.1 0.9")),
                 "a.1001.png;");
    assert_shows(
        load_faces(*state, "map_Kd -s 2 2 a.1001.png", FACES("0 0 0.4 0.4", "0.6 0 0.9 0.4")),
        "a.1001.png;");
    assert_shows(load_faces(*state, "map_Kd b_1001.png", FACES(IN_1001, IN_1002)), "b_1001.png;");
    /* A material for each tile, with its uvs moved to the unit square, or not. */
    const char *both = "map_Kd a.1001.png\nnewmtl b\nmap_Kd a.1002.png";
    assert_shows(load_faces(*state, both, FACES(IN_1001, "usemtl b", IN_1001)),
                 "a.1001.png;a.1002.png;");
    const plinth_scene *scene = load_faces(*state, both, FACES(IN_1001, "usemtl b", IN_1002));
    assert_int_equal(scene->materials[1]->textures[0]->wrap_u, PLINTH_WRAP_REPEAT);
    assert_shows(scene, "a.1001.png;a.1002.png;");
}

static void every_slot_gets_its_tile(void **state) {
    add_images(*state, FACES("a.1001.png", "a.1002.png", "glow.1001.png", "plain.png"));
    const plinth_scene *scene =
        load_faces(*state, "map_Kd a.<UDIM>.png\nmap_Ks plain.png\nmap_Ke glow.<UDIM>.png",
                   FACES("0 0 1.001 1", IN_1002));
    assert_int_equal(scene->image_count, 5);
    assert_string_equal(scene->materials[0]->name, "a");
    assert_string_equal(scene->materials[1]->name, "a.1002");
    assert_true(scene->materials[0]->emissive[0] == 1 && scene->materials[1]->emissive[0] == 0);
    assert_int_equal(scene->materials[1]->textures[0]->wrap_u, PLINTH_WRAP_CLAMP);
    assert_int_equal(scene->materials[1]->textures[1]->wrap_u, PLINTH_WRAP_REPEAT);
    assert_shows(
        scene,
        "a.1001.png plain.png glow.1001.png;a.1002.png plain.png glow.1002.png; missing-texture");
    assert_shows(
        load_faces(*state, "map_Kd a.<UDIM>.png\nmap_Ks -o 0.5 0 a.<UDIM>.png", FACES(IN_1001)),
        "a.1001.png a.1001.png;a.1001.png a.1002.png;");
    assert_shows(
        load_faces(*state, "map_Kd a.<UDIM>.png", FACES("-1 0 0 1", "10 0 11 1", "0 0 90 90")),
        "a.1001.png;a.1001.png; outside-tiles");
}

static double check_draw(const plinth_draw *draw, bool is_flipped) {
    const plinth_texture *texture = draw->material->textures[0];
    long tile = strtol(texture->image->path + 2, NULL, 10) - 1001, column = tile % 10,
         row = tile / 10;
    const float *m = texture->uv_transform;
    double area = 0, triangle = 0;
    for (size_t i = 0; i < draw->index_count; i++) {
        const float *at = corner_value(draw, i, PLINTH_POSITION),
                    *uv = corner_value(draw, i, PLINTH_UV);
        float u = m[0] * uv[0] + m[6], v = m[4] * uv[1] + m[7];
        assert_true(fabsf(u - 0.5F) < 0.503F && fabsf(v - 0.5F) < 0.503F);
        assert_true(fabsf(u + (float)column - at[0]) < 1e-4F);
        assert_true(fabsf((is_flipped ? v : 1 - v) + (float)row - at[1]) < 1e-4F);
        const float *next = corner_value(draw, i % 3 == 2 ? i - 2 : i + 1, PLINTH_POSITION);
        triangle = (i % 3 ? triangle : 0) + ((double)at[0] * next[1] - (double)at[1] * next[0]) / 2;
        area += i % 3 == 2 ? fabs(triangle) : 0;
    }
    return area;
}

static void faces_are_cut_along_the_borders(void **state) {
    uint64_t seed = 1;
    for (int round = 0; round < 40; round++) {
        const plinth_options options = {.flip_v = round % 4 == 1,
                                        .bottom_left_uvs = round % 4 == 2,
                                        .source_indices = round % 3 == 0,
                                        .images = PLINTH_IMAGES_SKIP};
        test_text text = {0};
        text_add(&text, "mtllib a.mtl\nusemtl a\n");
        /* A star-shaped polygon, whose corners are on a grid, so that many lie on borders. */
        static const int rays[8][2] = {{1, 0},  {1, 1},   {0, 1},  {-1, 1},
                                       {-1, 0}, {-1, -1}, {0, -1}, {1, -1}};
        double points[8][2], area = 0;
        for (size_t i = 0; i < 8; i++) {
            double reach = (1 + random_below(&seed, 8)) / 4.0;
            points[i][0] = 2.25 + reach * rays[i][0];
            points[i][1] = 2 + reach * rays[i][1];
            text_add(&text, "v %g %g 0\nvt %g %g\n", points[i][0], points[i][1], points[i][0],
                     options.flip_v ? 1 - points[i][1] : points[i][1]);
        }
        for (size_t i = 0; i < 8; i++) {
            area +=
                (points[i][0] * points[(i + 1) % 8][1] - points[i][1] * points[(i + 1) % 8][0]) / 2;
        }
        text_add(&text, "f 1/1 2/2 3/3 4/4 5/5 6/6 7/7 8/8\n");
        const plinth_scene *scene = load_obj(*state, "map_Kd a.<UDIM>.png", text.bytes, &options);
        for (size_t i = 0; i < scene->draw_count; i++) {
            area -= check_draw(scene->draws[i], options.bottom_left_uvs);
        }
        assert_true(fabs(area) < 1e-4);
        plinth_scene_free(scene);
    }
}

/* Such faces are placed several at a time. */
static void long_runs_of_faces_keep_their_tiles(void **state) {
    test_text text = {0};
    text_add(&text, "mtllib a.mtl\nusemtl a\n");
    for (int i = 0; i < 200; i++) {
        double u = 0.25 + (i >= 70) + (i >= 140) + (i == 150);
        text_add(&text, "v %g 0.25 0\nv %g 0.25 0\nv %g 0.75 0\n", u, u + 0.5, u);
        text_add(&text, "vt %g 0.25\nvt %g 0.25\nvt %g 0.75\nf -3/-3 -2/-2 -1/-1\n", u, u + 0.5, u);
    }
    const plinth_scene *scene = load_obj(*state, "map_Kd a.<UDIM>.png", text.bytes, NULL);
    static const double counts[] = {70, 70, 59, 1};
    assert_int_equal(scene->draw_count, 4);
    for (size_t i = 0; i < 4; i++) {
        assert_true(check_draw(scene->draws[i], false) == counts[i] / 8);
    }
    plinth_scene_free(scene);
}

/* A quad that spans tiles 1001 and 1002, with a plain model and a tiled one that share it, and a
 * third on a copy that has a skin and two shapes. A take makes the tiled material glow. */
static void skins_morphs_takes_and_shared_meshes_follow(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_file(MODELS_FOLDER "/tiles.fbx", &(plinth_options){.morphs = PLINTH_MORPHS_DENSE});
    const plinth_node *rigged = plinth_find_node(scene, "rigged");
    assert_int_equal(rigged->draw_count, 2);
    for (size_t i = 0; i < 2; i++) {
        const plinth_draw *draw = rigged->draws[i];
        assert_int_equal(draw->vertex_count, 4);
        for (size_t k = 0; k < draw->index_count; k++) {
            const float *at = corner_value(draw, k, PLINTH_POSITION);
            size_t z = 3 * (size_t)index_at(draw, k) + 2;
            decoded_value joints = decoded_corner(draw, k, PLINTH_JOINTS, 0);
            decoded_value weights = decoded_corner(draw, k, PLINTH_WEIGHTS, 0);
            assert_true(joints.at[0] * weights.at[0] + joints.at[1] * weights.at[1] == at[0] / 4);
            assert_true(draw->part->morphs[0]->positions[z] == at[0] * at[1]);
            assert_true(draw->part->morphs[1]->positions[z] == 8 - at[0]);
        }
    }
    const plinth_animation *take = scene->animations[0];
    assert_int_equal(take->value_track_count % 2, 0);
    assert_ptr_equal(take->value_tracks[0]->material, rigged->draws[0]->material);
    assert_ptr_equal(take->value_tracks[1]->material, rigged->draws[1]->material);
    assert_int_equal(plinth_find_node(scene, "plain")->draws[1]->first_index,
                     plinth_find_node(scene, "tiled")->draws[1]->first_index);
    assert_shows(scene,
                 ";;tile.1001.png;tile.1002.png;tile.1001.png;tile.1002.png; missing-texture");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(knows_each_programs_pattern),
        FOLDER_TEST(any_number_may_be_the_tiles),
        FOLDER_TEST(a_number_alone_makes_no_set),
        FOLDER_TEST(every_slot_gets_its_tile),
        FOLDER_TEST(faces_are_cut_along_the_borders),
        FOLDER_TEST(long_runs_of_faces_keep_their_tiles),
        cmocka_unit_test(skins_morphs_takes_and_shared_meshes_follow),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

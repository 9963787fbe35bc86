#include "support/folder.h"
#include "support/pictures.h"
#include "support/scenes.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>

typedef struct buffer {
    float positions[4][3], normals[4][3];
    uint16_t indices[6];
    int8_t bytes[4];
} buffer;

static const buffer square = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}},
                              {{0, 0, 1}, {0, 0, 1}, {0, 0, 1}, {0, 0, 2}},
                              {0, 1, 2, 2, 1, 3},
                              {-128, 127, 0, 2}};

#define VEC3 "'componentType':5126,'type':'VEC3'"
#define INDICES "'bufferView':0,'byteOffset':96,'componentType':5123,'type':'SCALAR'"
#define LIT "'attributes':{'POSITION':0,'NORMAL':1}"

/* Accessors 0 to 2 are the buffer's, 3 is its first triangle, and 4 is `accessor`. */
static const plinth_scene *load(void **state, const buffer *data, const char *primitives,
                                const char *accessor, plinth_error *error) {
    test_text text = {0};
    text_add(&text,
             "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0}],"
             "'buffers':[{'uri':'a.bin','byteLength':112}],"
             "'bufferViews':[{'buffer':0,'byteLength':112}],'meshes':[{'primitives':[%s]}],"
             "'accessors':[{'bufferView':0,'count':4," VEC3 "},"
             "{'bufferView':0,'byteOffset':48,'count':4," VEC3 "},"
             "{'count':6," INDICES "},{'count':3," INDICES "},{%s}]}",
             primitives, accessor);
    for (char *quote; (quote = strchr(text.bytes, '\''));) {
        *quote = '"';
    }
    if (data) {
        folder_write_bytes(*state, "a.bin", data, sizeof *data);
    }
    const char *path = folder_write(*state, "a.gltf", text.bytes);
    free(text.bytes);
    const plinth_scene *scene = plinth_load_file(path, NULL, error);
    assert_int_equal(scene == NULL, error != NULL);
    if (scene) {
        assert_guarantees(scene);
    }
    return scene;
}

static void assert_corners(const plinth_draw *draw, const char *vertices) {
    assert_int_equal(draw_corner_count(draw), strlen(vertices));
    for (size_t i = 0; vertices[i]; i++) {
        assert_memory_equal(corner_value(draw, i, PLINTH_POSITION),
                            square.positions[vertices[i] - '0'], 3 * sizeof(float));
    }
}

static void every_mode_gives_its_corners(void **state) {
    static const char *const wanted[] = {"0123", "0123",   "01122330", "011223",
                                         "012",  "012132", "120230"};
    for (size_t mode = 0; mode < COUNT_OF(wanted); mode++) {
        test_text text = {0};
        text_add(&text, "{" LIT ",'mode':%zu}", mode);
        const plinth_scene *scene = load(state, &square, text.bytes, "", NULL);
        assert_corners(scene->draws[0], wanted[mode]);
        plinth_scene_free(scene);
        free(text.bytes);
    }
}

/* The first primitive is streamed in vain, the second moves into its place, and the third is never
 * streamed. */
static void both_routes_share_one_buffer(void **state) {
    buffer data = square;
    data.indices[2] = 1;
    const plinth_scene *scene = load(
        state, &data, "{" LIT ",'indices':4,'mode':0},{" LIT ",'indices':2},{" LIT ",'indices':3}",
        "'count':4," INDICES, NULL);
    assert_int_equal(scene->buffers_count, 1);
    assert_int_equal(scene->buffers[0]->vertex_count, 3 + 4 + 2);
    const char *wanted[] = {[2] = "011", [3] = "0112", [4] = "011213"};
    assert_int_equal(scene->draw_count, 3);
    for (size_t i = 0; i < 3; i++) {
        size_t count = draw_corner_count(scene->draws[i]);
        assert_corners(scene->draws[i], wanted[count / 2 + 1]);
    }
    plinth_scene_free(scene);
}

static void sparse_normalized_items_replace_zeros(void **state) {
    const plinth_scene *scene =
        load(state, &square, "{'attributes':{'POSITION':0,'TEXCOORD_0':4},'indices':3}",
             "'count':4,'componentType':5120,'normalized':true,'type':'VEC2','sparse':{'count':1,"
             "'indices':{'bufferView':0,'byteOffset':111,'componentType':5121},"
             "'values':{'bufferView':0,'byteOffset':108}}",
             NULL);
    assert_vector(corner_value(scene->draws[0], 1, PLINTH_UV), 0, 0, 0);
    assert_vector(corner_value(scene->draws[0], 2, PLINTH_UV), 0, -1, 1);
    plinth_scene_free(scene);
}

static void normals_are_flat_if_missing_and_made_if_unusable(void **state) {
    buffer data = square;
    data.positions[3][2] = 0.1F;
    const plinth_scene *scene =
        load(state, &data, "{'attributes':{'POSITION':0},'indices':2}", "", NULL);
    assert_vector(corner_value(scene->draws[0], 1, PLINTH_NORMAL), 0, 0, 0, 1);
    plinth_scene_free(scene);

    data.normals[0][2] = NAN;
    scene = load(state, &data, "{" LIT ",'indices':2}", "", NULL);
    assert_non_null(find_warning(scene, "bad-normal"));
    assert_vector(corner_value(scene->draws[0], 0, PLINTH_NORMAL), 1e-6F, 0, 0, 1);
    plinth_scene_free(scene);
}

static void assert_refused(void **state, const buffer *data, const char *accessor,
                           const char *cause) {
    plinth_error error;
    load(state, data, "{'attributes':{'POSITION':4,'NORMAL':1},'indices':2}", accessor, &error);
    assert_non_null(strstr(error.cause, cause));
}

static void faults_name_their_element(void **state) {
    assert_refused(state, NULL, "'bufferView':0,'count':4," VEC3, "a.bin");
    assert_refused(state, &square, "'bufferView':0,'count':10," VEC3, "accessors[4] lies outside");
    assert_refused(state, &square, "'count':4000000000," VEC3, "more than the file could hold");
    assert_refused(state, &square, "'bufferView':0,'count':3," VEC3,
                   "meshes[0].primitives[0]: index 3 is out of range");
    buffer data = square;
    data.positions[1][1] = INFINITY;
    assert_refused(state, &data, "'bufferView':0,'count':4," VEC3, "not a finite number");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(every_mode_gives_its_corners),
        FOLDER_TEST(both_routes_share_one_buffer),
        FOLDER_TEST(sparse_normalized_items_replace_zeros),
        FOLDER_TEST(normals_are_flat_if_missing_and_made_if_unusable),
        FOLDER_TEST(faults_name_their_element),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

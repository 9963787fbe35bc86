/* JSON, the .glb container, URIs, versions and required extensions. */
#include "support/gltf_text.h"
#include "support/pictures.h"

#include <stdlib.h>

static void test_malformed_json_is_refused(void **state) {
    (void)state;
    static const char *const values[] = {
        "[1 2]", "[1,]", "[,1]",  "{'a'}", "{'a':1,}", "{'a':1 'b':2}", "{'a'::1}", "['a':1]",
        "{1:2}", "01",   "1.",    "-",     "1e",       "1,5",           "tru",      "nan",
        "NaN",   "[1}",  "'\\q'", "{,}",   "[]]",      "'a':'b'",       "1}{'a':1", "'\\u12'"};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        test_text members = {0};
        text_add(&members, "'nodes':[{}],'extras':%s", values[i]);
        assert_gltf_refused(members.bytes, NULL, "the JSON is not valid");
        free(members.bytes);
    }
}

static void test_errors_name_the_element_and_line(void **state) {
    (void)state;
    test_text text = gltf_text("'nodes':[{},\n{},\n{'scale':[1,'2',3]}]", NULL);
    plinth_error error = load_bad_text(text.bytes, NULL);
    assert_string_equal(error.cause, "nodes[2].scale[1] must be a number, not a string");
    assert_int_equal(error.line, 4);
    free(text.bytes);
    assert_gltf_refused("'nodes':[{'mesh':0}]", NULL, "nodes[0].mesh refers to meshes[0]");
    assert_gltf_refused("'nodes':[{'children':[0.5]}]", NULL, "children[0] must be a whole");
    assert_gltf_refused("'nodes':[{'scale':[1e99,1,1]}]", NULL, "that a float can hold");
    assert_gltf_refused("'nodes':{}", NULL, "nodes must be an array");
}

static void test_escapes_are_undone_and_extras_stay_json(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_gltf("'nodes':[{'n\\u0061me':'\\u00e9\\ud83d\\ude00\\ud83d \\/\\t\\\\','mesh':null,"
                  "'extras': { 'a b': [1, 'x\\'\t\\\\', {}] }}],'extras':'top'",
                  NULL, NULL);
    assert_string_equal(scene->nodes[0]->name, "\xC3\xA9\xF0\x9F\x98\x80\xEF\xBF\xBD /\t\\");
    assert_string_equal(scene->nodes[0]->extras, "{\"a b\":[1,\"x\\\"\\u0009\\\\\",{}]}");
    assert_string_equal(scene->extras, "\"top\"");
    plinth_scene_free(scene);
    plinth_scene_free(
        load_text("\xEF\xBB\xBF {\"nodes\":[{}],\"asset\":{\"version\":\"2.1\"}}\r\n", NULL));
}

static void test_deep_json_is_refused(void **state) {
    (void)state;
    test_text members = {0};
    text_add(&members, "'extras':");
    for (int i = 0; i < 200000; i++) {
        text_add(&members, i < 100000 ? "[" : "]");
    }
    assert_gltf_refused(members.bytes, NULL, "nested more than 256 deep");
    free(members.bytes);
}

static void test_versions_and_required_extensions(void **state) {
    (void)state;
    assert_cause(load_bad_text("{\"asset\":{\"version\":\"1.0\"}}", NULL), "again as glTF 2.0");
    assert_cause(load_bad_text("{\"asset\":{\"version\":\"2.1\",\"minVersion\":\"2.1\"}}", NULL),
                 "asset.minVersion is '2.1'");
    assert_gltf_refused("'nodes':[{}],'extensionsRequired':['EXT_odd']", NULL, "EXT_odd");
    assert_gltf_refused("'nodes':[{'extensions':{'EXT_odd':{}}}],'extensionsRequired':['EXT_odd'],"
                        "'materials':[{'extensions':{'EXT_odd':{}}}]",
                        NULL, "EXT_odd");
    const plinth_scene *scene =
        load_gltf("'nodes':[{}],'materials':[{'extensions':{'EXT_odd':{}}}],"
                  "'extensionsRequired':['EXT_odd','KHR_techniques_webgl','KHR_materials_ior']",
                  NULL, NULL);
    assert_int_equal(scene->warning_count, 3);
    assert_non_null(find_warning(scene, "empty-scene"));
    assert_non_null(strstr(find_warning(scene, "unsupported-extension")->message, "EXT_odd"));
    plinth_scene_free(scene);
}

#define ONE_TRIANGLE(uri)                                                                          \
    "{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{" uri "\"byteLength\":36}],"                   \
    "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],\"accessors\":[{\"bufferView\":0,"         \
    "\"componentType\":5126,\"type\":\"VEC3\",\"count\":3}],"                                      \
    "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}]}"

static const float corners[9] = {0, 0, 0, 2, 0, 0, 0, 3, 0};

static size_t add_chunk(char *file, size_t at, const char *type, const void *bytes, uint32_t size) {
    memcpy(file + at, &size, 4);
    memcpy(file + at + 4, type, 4);
    memcpy(file + at + 8, bytes, size);
    return at + 8 + size;
}

static void test_a_glb_loads_whole_and_never_when_cut(void **state) {
    (void)state;
    char file[512] = "glTF\2";
    size_t size = add_chunk(file, 12, "JSON", ONE_TRIANGLE(""), sizeof ONE_TRIANGLE(""));
    size = add_chunk(file, size, "NOTE", "abcd", 4);
    size = add_chunk(file, size, "BIN", corners, sizeof corners);
    memcpy(file + 8, &(uint32_t){(uint32_t)size}, 4);
    const plinth_scene *scene = plinth_load_memory(file, size, NULL, NULL);
    assert_non_null(scene);
    assert_string_equal(scene->format, "gltf");
    assert_vector(scene->bounds.max, 0, 2, 3, 0);
    plinth_scene_free(scene);
    plinth_error error;
    for (size_t cut = 8; cut < size; cut++) {
        assert_null(plinth_load_memory(file, cut, NULL, &error));
        assert_cause(error, "cut off");
    }
    for (size_t cut = 10; cut < strlen(ONE_TRIANGLE("")); cut++) {
        assert_null(plinth_load_memory(ONE_TRIANGLE(""), cut, NULL, &error));
        assert_cause(error, "cut off");
    }
    file[4] = 1;
    assert_null(plinth_load_memory(file, size, NULL, &error));
    assert_cause(error, "version 1");
}

static void test_buffers_are_found_within_reach(void **state) {
    const char *path = folder_write(*state, "in/a.GLTF", ONE_TRIANGLE("\"uri\":\"a%20b.bin\","));
    plinth_error error;
    assert_null(plinth_load_file(path, NULL, &error));
    assert_cause(error, "buffers[0].uri names 'a%20b.bin', which was not found");
    folder_write_bytes(*state, "in/a b.bin", corners, sizeof corners);
    const plinth_scene *scene = plinth_load_file(path, NULL, &error);
    assert_non_null(scene);
    assert_int_equal(scene->file_count, 2);
    plinth_scene_free(scene);

    path = folder_write(*state, "in/b.gltf", ONE_TRIANGLE("\"uri\":\"../out.bin\","));
    folder_write_bytes(*state, "out.bin", corners, sizeof corners);
    assert_null(plinth_load_file(path, NULL, &error));
    assert_cause(error, "--root");
    scene = plinth_load_file(path, &(plinth_options){.root = folder_path(*state, "")}, &error);
    assert_non_null(scene);
    plinth_scene_free(scene);
}

static void assert_uri_holds(const char *uri, const void *bytes, size_t size) {
    test_text members = {0};
    text_add(&members,
             "'nodes':[{}],'materials':[{'emissiveTexture':{'index':0}}],"
             "'textures':[{'source':0}],'images':[{'uri':'%s'}]",
             uri);
    const plinth_scene *scene = load_gltf(members.bytes, NULL, NULL);
    assert_int_equal(scene->images[0]->embedded_size, size);
    assert_memory_equal(scene->images[0]->embedded, bytes, size);
    plinth_scene_free(scene);
    free(members.bytes);
}

static void test_data_uris(void **state) {
    (void)state;
    uint64_t seed = 1;
    uint8_t bytes[64];
    for (size_t size = 1; size <= sizeof bytes; size++) {
        bytes[size - 1] = (uint8_t)random_bits(&seed);
        test_text uri = {0};
        text_add(&uri, "data:image/png;base64,");
        add_base64(&uri, bytes, size);
        assert_uri_holds(uri.bytes, bytes, size);
        free(uri.bytes);
    }
    assert_uri_holds("data:;base64,YWJj\\r\\nZGU", "abcde", 5);
    assert_uri_holds("DATA:;BASE64,\\/%2F_-YQ%3D%3D", "\xFF\xFF\xFE\x61", 4);
    assert_uri_holds("data:,a%00b", "a\0b", 3);
    assert_gltf_refused("'materials':[{'emissiveTexture':{'index':0}}],'textures':[{'source':0}],"
                        "'images':[{'uri':'data:;base64,YW*j'}]",
                        NULL, "images[0].uri holds a character that is not base64");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_malformed_json_is_refused),
        cmocka_unit_test(test_errors_name_the_element_and_line),
        cmocka_unit_test(test_escapes_are_undone_and_extras_stay_json),
        cmocka_unit_test(test_deep_json_is_refused),
        cmocka_unit_test(test_versions_and_required_extensions),
        cmocka_unit_test(test_a_glb_loads_whole_and_never_when_cut),
        FOLDER_TEST(test_buffers_are_found_within_reach),
        cmocka_unit_test(test_data_uris),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What faulty OBJ files give: an error or a warning, with the line and the cause. */
#include "support/scenes.h"
#include "support/text.h"

#include <stdlib.h>

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\n"

static void assert_mentions(const char *message, const char *wanted) {
    if (!strstr(message, wanted)) {
        fail_msg("\"%s\" lacks \"%s\"", message, wanted);
    }
}

static void untrustworthy_files_fail(void **state) {
    (void)state;
    const struct {
        const char *text;
        plinth_status status;
        const char *message;
    } cases[] = {
        {TRIANGLE "f 1 2 3\nf 1 2 4\nf 1 2 9\n", PLINTH_ERROR_DATA, "memory:5: vertex index 4 is"},
        {TRIANGLE "f 0 1 2\n", PLINTH_ERROR_DATA, ":4: vertex index 0 is out of range: OBJ counts"},
        {TRIANGLE "l -1 -4\nv 1 1 1\n", PLINTH_ERROR_DATA,
         ":4: vertex index -4 is out of range: the file has 3"},
        {TRIANGLE "f 1 2 4294967297\n", PLINTH_ERROR_DATA, ":4: vertex index 2147483647 or beyond"},
        {TRIANGLE "f 1 2 -4294967295\n", PLINTH_ERROR_DATA, ":4: vertex index -2147483647 or"},
        {TRIANGLE "f 1 2 x\x1B[2J\n", PLINTH_ERROR_DATA, ":4: 'x' is not a vertex index"},
        {TRIANGLE "f 1 2 \x7F\xC2\x9B\xFF\n", PLINTH_ERROR_DATA, "'\\x7f\\x9b\uFFFD' is not"},
        {TRIANGLE "f 1 2 2.5\n", PLINTH_ERROR_DATA, ":4: '2.5' is not a vertex index"},
        {TRIANGLE "f 1 2 /3\n", PLINTH_ERROR_DATA, ":4: '/3' is not a vertex index"},
        {"v 0 0 0\r\rv 1 0 0\r\nv 0 1 0\r\r\r\nf 1 2 3\rf 1 2 4\r", PLINTH_ERROR_DATA,
         ":7: vertex index 4 is"},
        {"f 1 2 3\n", PLINTH_ERROR_DATA, ":1: vertex index 1 is out of range: the file has 0"},
        {"v 0 0 0\nv 1 1e39 0\nv 0 1 0\nf 1 2 3\n", PLINTH_ERROR_DATA, ":2: vertex 2 has '1e39'"},
        {TRIANGLE "v 0 0 1.#QNAN0\n", PLINTH_ERROR_DATA, ":4: vertex 4 has '1.#QNAN0'"},
        {TRIANGLE "v 1 2\n", PLINTH_ERROR_DATA, ":4: vertex 4 has too few coordinates"},
        {"", PLINTH_ERROR_EMPTY, "memory: the file is empty"},
        {"# nothing\no cube\nvt 0 0\n", PLINTH_ERROR_EMPTY, "no geometry"},
        {TRIANGLE "cstype bezier\ncurv 0 1 1 2 3\nend\n", PLINTH_ERROR_EMPTY, "free-form"},
        {"Dear reader,\nthis is a letter.\n", PLINTH_ERROR_FORMAT, "not an OBJ"},
        {"\n<!DOCTYPE html>\np { margin: 0 }\n", PLINTH_ERROR_FORMAT, "web page"},
        {"version https://git-lfs.github.com/spec/v1\n", PLINTH_ERROR_FORMAT, "git lfs pull"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        plinth_error error = load_bad_text(cases[i].text, NULL);
        assert_mentions(error.message, cases[i].message);
        assert_int_equal(error.status, cases[i].status);
    }
}

static void other_encodings_are_named(void **state) {
    (void)state;
    plinth_error error;
    assert_null(plinth_load_memory("\0v\0 \0001\0\n", 8, NULL, &error));
    assert_mentions(error.cause, "UTF-16");
    assert_null(plinth_load_memory("d\x86\3\0\0\0\0\0.text", 13, NULL, &error));
    assert_mentions(error.cause, "binary");
}

static void the_rest_is_repaired_with_one_counted_warning(void **state) {
    (void)state;
    const struct {
        const char *lines, *code;
        uint64_t line, count;
    } cases[] = {
        {"vt 0 0\nf 1/1 2/2 3/-2\nf 1/0 2/x 3/1\n", "bad-uv-index", 6, 4},
        {"vn 0 0 1\nf 1//1 2//1 3//7\n", "bad-normal-index", 6, 1},
        {"vn 0 0 0\nvn 1 nan 0\nvn 1 0\nf 1//1 2//2 3//3\n", "bad-normal", 8, 3},
        {"vt nan 0\nvt 1 -1.#IND\nf 1/1 2/2 3/1\n", "bad-uv", 5, 2},
        {"v 1 1 1 0.5 nan 0\n#MRGB ff00\n", "bad-color", 5, 2},
        {"v nan nan nan\n", "bad-position", 5, 1},
        {"f 1 2\n", "short-element", 5, 1},
        {"l 1\nl\n", "short-element", 5, 2},
        {"curv 0 1 \\\nf 9 9 9\nend\n", "free-form", 5, 2},
        {"lod 1\nlod 2\n", "unknown-statement", 5, 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_text text = {0};
        text_add(&text, TRIANGLE "f 1 2 3\n%s", cases[i].lines);
        const plinth_scene *scene = load_text(text.bytes, NULL);
        assert_int_equal(scene->warning_count, 1);
        assert_string_equal(scene->warnings[0]->code, cases[i].code);
        assert_int_equal(scene->warnings[0]->line, cases[i].line);
        assert_int_equal(scene->warnings[0]->count, cases[i].count);
        assert_vector(
            corner_value(scene->draws[0], scene->draws[0]->index_count - 1, PLINTH_NORMAL), 0, 0, 0,
            1);
        plinth_scene_free(scene);
        free(text.bytes);
    }
}

static void a_point_cloud_may_have_unusable_normals(void **state) {
    (void)state;
    test_text text = {0};
    for (int point = 1; point <= 30000; point++) {
        text_add(&text, "vn 0 0 %d\nv %d 0 0\n", point % 10000 != 0, point);
    }
    const plinth_scene *scene = load_text(text.bytes, NULL);
    assert_guarantees(scene);
    assert_int_equal(scene->draws[0]->index_count, 30000);
    assert_vector(corner_value(scene->draws[0], 9999, PLINTH_POSITION), 0, 10000, 0, 0);
    assert_null(corner_value(scene->draws[0], 0, PLINTH_NORMAL));
    assert_int_equal(scene->warning_count, 1);
    assert_mentions(scene->warnings[0]->message, "normal 10000 has no length");
    assert_int_equal(scene->warnings[0]->line, 19999);
    assert_int_equal(scene->warnings[0]->count, 3);
    plinth_scene_free(scene);
    free(text.bytes);
}

static void many_different_warnings_are_cut_short(void **state) {
    (void)state;
    test_text text = {0};
    for (int i = 0; i < 1000; i++) {
        text_add(&text, "word%d\n", i);
    }
    text_add(&text, TRIANGLE);
    const plinth_scene *scene = load_text(text.bytes, NULL);
    assert_int_equal(scene->warning_count, 101);
    assert_int_equal(scene->warnings[100]->count, 900);
    plinth_scene_free(scene);
    free(text.bytes);
}

static void the_first_fault_is_named_with_any_thread_count(void **state) {
    (void)state;
    const char *faults[] = {"f 1 2 4\n", "f 1 2 x\n"};
    for (size_t kind = 0; kind < COUNT_OF(faults); kind++) {
        test_text text = {0};
        text_add(&text, TRIANGLE);
        for (int line = 4; line < 500000; line++) {
            text_add(&text, "%s", line >= 300001 && line % 20000 == 1 ? faults[kind] : "f 1 2 3\n");
        }
        for (uint32_t threads = 1; threads <= 7; threads += 3) {
            assert_int_equal(load_bad_text(text.bytes, &(plinth_options){.threads = threads}).line,
                             300001);
        }
        free(text.bytes);
    }
}

/* Whatever becomes of a damaged file must be sound, and the same with and without vectors. */
static void damage_gives_a_sound_scene_or_an_error(void **state) {
    (void)state;
    static const char model[] =
        "o a\nv 0 0 0 1 0 0\nv 1.5 0 0 0 1 0\nv 1 1e0 0\nv -0.25 1 0\nvt 0.5 1\n"
        "vt 0 0\nvn 0 0 1\ns 1\nusemtl m\nf 1/1/1 2/2/1 3/1/1 4/2/1\ng b\n"
        "f -1//1 -2//1 \\\n-3//1\nf 1 2 3 4 2\nl 1/1 2/2\np 3\n#MRGB ff102030\n";
    static const char noise[] = "0123456789-./ \\\n\r#evtnfo";
    uint64_t seed = 4;
    for (int round = 0; round < 5000; round++) {
        char text[sizeof model];
        memcpy(text, model, sizeof model);
        for (uint32_t count = 1 + random_below(&seed, 3); count > 0; count--) {
            text[random_below(&seed, sizeof text)] = noise[random_below(&seed, sizeof noise)];
        }
        size_t size = round % 4 ? sizeof text : random_below(&seed, sizeof text);
        plinth_error errors[2];
        const plinth_scene *fast = plinth_load_memory(text, size, NULL, &errors[0]);
        const plinth_scene *plain =
            plinth_load_memory(text, size, &(plinth_options){.simd = PLINTH_SIMD_NONE}, &errors[1]);
        assert_string_equal(errors[0].message, errors[1].message);
        if (fast) {
            assert_guarantees(fast);
            assert_same_scene(fast, plain);
        }
        plinth_scene_free(fast);
        plinth_scene_free(plain);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(untrustworthy_files_fail),
        cmocka_unit_test(other_encodings_are_named),
        cmocka_unit_test(the_rest_is_repaired_with_one_counted_warning),
        cmocka_unit_test(a_point_cloud_may_have_unusable_normals),
        cmocka_unit_test(many_different_warnings_are_cut_short),
        cmocka_unit_test(the_first_fault_is_named_with_any_thread_count),
        cmocka_unit_test(damage_gives_a_sound_scene_or_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

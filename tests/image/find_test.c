/* Which file a name leads to, and how far a model may reach. */
#include "support/folder.h"
#include "support/testing.h"

#include "base/path.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TRIANGLE "usemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"
#define MODEL "mtllib m.mtl\n" TRIANGLE

/* The image files here are empty. */
#define FIND_ONLY .images = PLINTH_IMAGES_SKIP

typedef struct expectation {
    const char *name;
    const char *path;    /* NULL: not found */
    const char *warning; /* NULL: none */
} expectation;

/* Checks the scene's one image and its warning, and frees it. */
static void check_scene(const plinth_scene *scene, expectation expected) {
    assert_non_null(scene);
    assert_int_equal(scene->image_count, 1);
    const plinth_image *image = scene->images[0];
    assert_string_equal(image->path, expected.path ? expected.path : expected.name);
    assert_int_equal(image->found, expected.path != NULL);
    assert_int_equal(image->file != NULL, expected.path != NULL);
    assert_string_equal(scene->warning_count > 0 ? scene->warnings[0]->code : "",
                        expected.warning ? expected.warning : "");
    if (expected.warning && strcmp(expected.warning, "outside-reach") == 0) {
        assert_non_null(strstr(scene->warnings[0]->message, "--root"));
    }
    plinth_scene_free(scene);
}

/* For a model in the folder "model". */
static void check_names(test_folder *folder, const char *root, const expectation *cases,
                        size_t count) {
    const char *model = folder_write(folder, "model/m.obj", MODEL);
    for (size_t i = 0; i < count; i++) {
        char text[1024];
        snprintf(text, sizeof text, "newmtl m\nmap_Kd %s\n", cases[i].name);
        folder_write(folder, "model/m.mtl", text);
        check_scene(plinth_load_file(model, &(plinth_options){FIND_ONLY, .root = root}, NULL),
                    cases[i]);
    }
}

static void finds_files_however_they_are_spelled(void **state) {
    static const char *const files[] = {
        "model/oak.png",   "model/Maps/Old Oak.PNG", "model/Maps/oak.png",
        "model/50%20.png", "model/Textures/in.png",  "TEXTURES/beside.png",
        "model/tin.tga",   "model/tin.jpg",          "model/notes.txt"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        folder_write(*state, files[i], "");
    }
    static const expectation cases[] = {
        {"oak.png", "oak.png", NULL},
        {".\\Maps\\\\oak.png", "Maps/oak.png", NULL},
        {"mAPS/old oak.png", "Maps/Old Oak.PNG", NULL},
        {"\"Maps/Old Oak.PNG\"", "Maps/Old Oak.PNG", NULL},
        {"gone/../oak.png", "oak.png", NULL},
        {"Maps/Old%20Oak.PNG", "Maps/Old Oak.PNG", NULL},
        {"50%20.png", "50%20.png", NULL},
        {"file:///C:/art/maps/old%20oak.png", "Maps/Old Oak.PNG", NULL},
        {"C:\\art\\maps\\oak.png", "Maps/oak.png", NULL},
        {"\\\\studio\\art\\oak.png", "oak.png", NULL},
        {"/artist/project/oak.png", "oak.png", NULL},
        {"in.png", "Textures/in.png", NULL},
        {"beside.png", "../TEXTURES/beside.png", NULL},
        {"..\\textures\\beside.png", "../TEXTURES/beside.png", NULL},
        {"tin.psd", "tin.jpg", "other-extension"},
        {"D:/TIN.TGA", "tin.tga", NULL},
        {"notes.png", NULL, "missing-texture"},
        {"C:\\art\\lost.png", NULL, "missing-texture"},
        {"oak.png%00.png", NULL, "missing-texture"},
    };
    check_names(*state, NULL, cases, COUNT_OF(cases));
}

static void stays_within_reach(void **state) {
    test_folder *folder = *state;
    const char *secret = folder_write(folder, "model-other/secret.png", "");
    folder_write(folder, "textures/key.txt", "");
    folder_write(folder, "model/oak.png", "");
    folder_link(folder, "model/out.png", secret);
    folder_link(folder, "model/door", "../model-other");
    folder_link(folder, "model/in.png", "oak.png");
    folder_link(folder, "model/loop.png", "loop.png");
    folder_write(folder, "model/folder.png/inner", "");
    assert_int_equal(mkfifo(folder_path(folder, "model/pipe.png"), 0600), 0);
    const expectation by_default[] = {
        {"../model-other/secret.png", NULL, "outside-reach"},
        {"../model-other/absent.png", NULL, "outside-reach"},
        {"../model-other/oak.png", "oak.png", "outside-reach"},
        {secret, NULL, "outside-reach"},
        {"out.png", NULL, "outside-reach"},
        {"OUT.png", NULL, "outside-reach"},
        {"door/secret.png", NULL, "outside-reach"},
        {"../textures/key.txt", NULL, "outside-reach"},
        {"../model/oak.png", "oak.png", NULL},
        {"in.png", "oak.png", NULL},
        {"loop.png", NULL, "missing-texture"},
        {"folder.png", NULL, "missing-texture"},
        {"pipe.png", NULL, "missing-texture"},
    };
    check_names(folder, NULL, by_default, COUNT_OF(by_default));
    const expectation with_root[] = {
        {"../MODEL-other/secret.png", "../model-other/secret.png", NULL},
        {secret, "../model-other/secret.png", NULL},
        {"out.png", "../model-other/secret.png", NULL},
    };
    check_names(folder, folder_path(folder, ""), with_root, COUNT_OF(with_root));
}

static void finds_the_only_file_that_fits(void **state) {
    static const char *const files[] = {
        "model/maps/4k/bark.png", "model/paint.tga.png",   "model/a/twin.png",
        "model/b/twin.png",       "model/caf\xC3\xA9.png", "model/e\xCC\x81t\xC3\xA9 1.png",
        "model/\xC3\xA4 x.png",   "model/\xC3\xB6 x.png",  "textures/deep/moss.jpg"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        folder_write(*state, files[i], "");
    }
    static const expectation cases[] = {
        {"C:\\art\\bark.png", "maps/4k/bark.png", "other-folder"},
        {"bark.tif", "maps/4k/bark.png", "other-folder"},
        {"moss.jpg", "../textures/deep/moss.jpg", "other-folder"},
        {"paint.tga", "paint.tga.png", "other-extension"},
        {"twin.png", NULL, "missing-texture"},
        {"C:/art/B/twin.png", "b/twin.png", NULL},
        {"caf\xE9.png", "caf\xC3\xA9.png", "other-encoding"},
        {"cafe\xCC\x81.png", "caf\xC3\xA9.png", "other-encoding"},
        {"\xC3\xA9t\xC3\xA9 1.png", "e\xCC\x81t\xC3\xA9 1.png", "other-encoding"},
        {"\xC3\xBC x.png", NULL, "missing-texture"},
        {"cafe.png", NULL, "missing-texture"},
    };
    check_names(*state, NULL, cases, COUNT_OF(cases));
}

static void only_a_pack_shares_its_textures_folder(void **state) {
    static const struct {
        const char *folder;
        bool is_pack;
    } cases[] = {{"source", true}, {"Models", true},      {"FBX format", true}, {"meshes", true},
                 {"1234", false},  {"model-1234", false}, {"alice", false},     {"files", false}};
    folder_write(*state, "textures/a.png", "");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char name[64];
        snprintf(name, sizeof name, "%s/m.mtl", cases[i].folder);
        folder_write(*state, name, "newmtl m\nmap_Kd ../textures/a.png\n");
        snprintf(name, sizeof name, "%s/m.obj", cases[i].folder);
        const char *path = "../textures/a.png";
        check_scene(
            plinth_load_file(folder_write(*state, name, MODEL), &(plinth_options){FIND_ONLY}, NULL),
            cases[i].is_pack ? (expectation){path, path, NULL}
                             : (expectation){path, NULL, "outside-reach"});
    }
}

static void a_linked_model_has_only_its_targets_folder(void **state) {
    folder_write(*state, "store/m.obj", MODEL);
    folder_write(*state, "store/m.mtl", "newmtl m\nmap_Kd a.png\n");
    folder_write(*state, "links/a.png", "");
    const char *link = folder_link(*state, "links/m.obj", "../store/m.obj");
    check_scene(plinth_load_file(link, &(plinth_options){FIND_ONLY}, NULL),
                (expectation){"a.png", NULL, "missing-texture"});
    plinth_options with_root = {FIND_ONLY, .root = folder_path(*state, "")};
    check_scene(plinth_load_file(link, &with_root, NULL), (expectation){.path = "../links/a.png"});
}

static void a_cache_lists_a_folder_once(void **state) {
    const char *model = folder_write(*state, "m.obj", MODEL);
    folder_write(*state, "m.mtl", "newmtl m\nmap_Kd A.png\n");
    plinth_options cached = {FIND_ONLY,
                             .folder_cache = plinth_folder_cache_create(NULL, NULL, NULL)};
    const expectation missing = {"A.png", NULL, "missing-texture"};
    check_scene(plinth_load_file(model, &cached, NULL), missing);
    folder_write(*state, "a.png", "");
    check_scene(plinth_load_file(model, &cached, NULL), missing);
    check_scene(plinth_load_file(model, &(plinth_options){FIND_ONLY}, NULL),
                (expectation){.path = "a.png"});
    plinth_folder_cache_free(cached.folder_cache);
}

static void root_can_narrow_the_reach(void **state) {
    folder_write(*state, "textures/a.png", "");
    const expectation beside = {"../textures/a.png", NULL, "outside-reach"};
    check_names(*state, folder_path(*state, "model"), &beside, 1);
}

static void reaches_no_library_beside_the_model(void **state) {
    folder_write(*state, "textures/m.mtl", "newmtl m\nNs 5\n");
    const char *model = folder_write(*state, "a/b.obj", "mtllib ../textures/m.mtl\n" TRIANGLE);
    const plinth_scene *scene = plinth_load_file(model, &(plinth_options){FIND_ONLY}, NULL);
    assert_non_null(scene);
    assert_true(scene->materials[0]->shininess != 5);
    assert_string_equal(scene->warnings[0]->code, "outside-reach");
    plinth_scene_free(scene);
}

static void looks_beside_the_library_first(void **state) {
    const char *model = folder_write(*state, "m.obj", "mtllib lib\\m.mtl\n" TRIANGLE);
    folder_write(*state, "lib/m.mtl", "newmtl m\nmap_Kd a.png\n");
    folder_write(*state, "a.png", "");
    check_scene(plinth_load_file(model, &(plinth_options){FIND_ONLY}, NULL),
                (expectation){.path = "a.png"});
    folder_write(*state, "lib/a.png", "");
    check_scene(plinth_load_file(model, &(plinth_options){FIND_ONLY}, NULL),
                (expectation){.path = "lib/a.png"});
}

static void accepts_any_path_to_the_model(void **state) {
    folder_write(*state, "model/m.obj", MODEL);
    folder_write(*state, "model/m.mtl", "newmtl m\nmap_Kd A.png\n");
    folder_write(*state, "model/sub/a", "");
    folder_write(*state, "model/a.png", "");
    folder_link(*state, "links/alias.obj", "../model/m.obj");
    folder_link(*state, "links/folder", "../model");
    static const char *const cases[][3] = {
        {"model", "m.obj", "a.png"},        {"model", "./sub/../m.obj", "a.png"},
        {"model/sub", "../m.obj", "a.png"}, {"links", "folder/m.obj", "a.png"},
        {"links", "alias.obj", "a.png"},
    };
    char original[PL_PATH_CAPACITY];
    assert_non_null(getcwd(original, sizeof original));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(chdir(folder_path(*state, cases[i][0])), 0);
        const plinth_scene *scene =
            plinth_load_file(cases[i][1], &(plinth_options){FIND_ONLY}, NULL);
        assert_int_equal(chdir(original), 0);
        check_scene(scene, (expectation){.path = cases[i][2]});
    }
}

static void memory_needs_a_path_to_open_files(void **state) {
    folder_write(*state, "m.mtl", "newmtl m\nmap_Kd a.png\n");
    folder_write(*state, "a.png", "");
    plinth_options options = {FIND_ONLY, .root = folder_path(*state, "")};
    const plinth_scene *scene = plinth_load_memory(MODEL, strlen(MODEL), &options, NULL);
    assert_non_null(scene);
    assert_int_equal(scene->image_count, 0);
    assert_non_null(strstr(scene->warnings[0]->message, "path option"));
    plinth_scene_free(scene);

    options.path = folder_path(*state, "absent.obj");
    check_scene(plinth_load_memory(MODEL, strlen(MODEL), &options, NULL),
                (expectation){.path = "a.png"});
}

/* ---- The caller's file callbacks ----------------------------------------------------------- */

typedef struct archive {
    char library[128]; /* also serves as the content of every other file */
    bool lists_backwards;
} archive;

static const char *const archived_names[] = {"m.mtl", "OAK.png", "Oak.png"};

static void *open_archived(void *user, const char *path, uint64_t *size) {
    const char *folder = "pak://ship/";
    assert_string_not_equal(path, "pak://secret/b.png");
    *size = strlen(((archive *)user)->library);
    for (size_t i = 0; i < COUNT_OF(archived_names); i++) {
        if (strncmp(path, folder, strlen(folder)) == 0 &&
            strcmp(path + strlen(folder), archived_names[i]) == 0) {
            return user;
        }
    }
    return NULL;
}

static bool read_archived(void *user, void *handle, uint64_t offset, void *buffer, size_t size) {
    (void)user;
    memcpy(buffer, ((archive *)handle)->library + offset, size);
    return true;
}

static void close_archived(void *user, void *handle) {
    assert_ptr_equal(user, handle);
}

static void list_archived(void *user, const char *folder, plinth_visit_fn *visit, void *context) {
    size_t count = strcmp(folder, "pak://ship") == 0 ? COUNT_OF(archived_names) : 0;
    for (size_t i = 0; i < count; i++) {
        visit(context, archived_names[((archive *)user)->lists_backwards ? count - 1 - i : i]);
    }
}

static void check_archive(plinth_list_fn *list, bool lists_backwards, expectation expected) {
    archive files = {.lists_backwards = lists_backwards};
    snprintf(files.library, sizeof files.library, "newmtl m\nmap_Kd %s\n", expected.name);
    plinth_options options = {FIND_ONLY,
                              .path = "pak://ship/./m.obj",
                              .open = open_archived,
                              .read = read_archived,
                              .close = close_archived,
                              .list = list,
                              .files_user = &files};
    check_scene(plinth_load_memory(MODEL, strlen(MODEL), &options, NULL), expected);
}

static void searches_through_callbacks(void **state) {
    (void)state;
    check_archive(NULL, false, (expectation){"C:\\art\\Oak.png", "Oak.png", NULL});
    check_archive(NULL, false, (expectation){"oak.png", NULL, "missing-texture"});
    check_archive(NULL, false, (expectation){"a/../../secret/b.png", NULL, "outside-reach"});
    check_archive(list_archived, false, (expectation){"oak.png", "OAK.png", NULL});
    check_archive(list_archived, true, (expectation){"oak.png", "OAK.png", NULL});
    check_archive(list_archived, true, (expectation){"C:/Oak.png", "Oak.png", NULL});
}

/* ---- Paths as text ------------------------------------------------------------------------- */

static void brings_paths_into_normal_form(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"./a//b/", "a/b"}, {"a/..", ""},           {"a/../../../b", "../../b"},
        {"/../a", "/a"},    {"C://a/../..", "C:/"}, {"pak://a/../b", "pak://b"},
    };
    pl_path path;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_true(pl_path_set(&path, pl_span_of(cases[i][0])));
        assert_string_equal(path.text, cases[i][1]);
    }
    char too_long[PL_PATH_CAPACITY];
    memset(too_long, 'a', sizeof too_long);
    assert_false(pl_path_set(&path, (pl_span){too_long, sizeof too_long}));
}

static void knows_what_lies_within_a_folder(void **state) {
    (void)state;
    static const struct {
        const char *path, *folder;
        bool is_within;
    } cases[] = {
        {"/a/b", "/a", true}, {"/ab", "/a", false},  {"/a", "/", true},
        {"/a", "", false},    {"a", "", true},       {"../a", "", false},
        {"../a", "..", true}, {"a", "..", true},     {"../../a", "..", false},
        {"b", "../a", false}, {"/a", "/a/b", false}, {"D:/a", "C:/", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_int_equal(pl_path_is_within(pl_span_of(cases[i].path), pl_span_of(cases[i].folder)),
                         cases[i].is_within);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(finds_files_however_they_are_spelled),
        FOLDER_TEST(stays_within_reach),
        FOLDER_TEST(finds_the_only_file_that_fits),
        FOLDER_TEST(only_a_pack_shares_its_textures_folder),
        FOLDER_TEST(a_linked_model_has_only_its_targets_folder),
        FOLDER_TEST(a_cache_lists_a_folder_once),
        FOLDER_TEST(root_can_narrow_the_reach),
        FOLDER_TEST(reaches_no_library_beside_the_model),
        FOLDER_TEST(looks_beside_the_library_first),
        FOLDER_TEST(accepts_any_path_to_the_model),
        FOLDER_TEST(memory_needs_a_path_to_open_files),
        cmocka_unit_test(searches_through_callbacks),
        cmocka_unit_test(brings_paths_into_normal_form),
        cmocka_unit_test(knows_what_lies_within_a_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

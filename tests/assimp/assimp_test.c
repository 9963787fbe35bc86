/* libplinth-assimp, on small files whose right values can be worked out by hand. */
#include "assimp/import.h"
#include "support/folder.h"
#include "support/scenes.h"

#include <plinth/assimp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define X_TRIANGLE(positions, rest)                                                                \
    "xof 0303txt 0032\nMesh m {\n3;\n" positions "\n1;\n3;0,1,2;;\n" rest "}\n"
#define X_POSITIONS "0;0;1;,\n1;0;1;,\n0;1;1;;"

static const char triangle[] = X_TRIANGLE(X_POSITIONS, "");

static const plinth_scene *load(const char *text) {
    return load_text(text, &(plinth_options){.reader = plinth_assimp_reader()});
}

static void corners_that_morph_apart_stay_apart(void **state) {
    (void)state;
    struct aiVector3D resting[] = {{1, 0, 0}, {1, 0, 0}, {1, 0, 0}};
    struct aiVector3D moved[] = {{1, 0, 0}, {1, 0, 3}, {1, 0, 0}};
    struct aiAnimMesh *target = &(struct aiAnimMesh){.mVertices = moved, .mNumVertices = 3};
    struct aiMesh mesh = {
        .mNumVertices = 3, .mVertices = resting, .mNumAnimMeshes = 1, .mAnimMeshes = &target};
    pl_load work;
    pl_load_begin(&work, &(plinth_options){.threads = 1}, "mesh");
    pl_assimp_shape shape = {.mesh = &(plinth_mesh){.morph_count = 1}};
    pl_source source = {.corner_count = 3};
    const uint32_t corners[] = {0, 1, 2};
    assert_true(
        pl_assimp_fill_source(&(pl_assimp_import){.load = &work}, &shape, &mesh, corners, &source));
    assert_int_equal(source.channels[PL_POSITIONS].count, 2);
    assert_vector(source.channels[PL_POSITIONS].values, 0, 1, 0, 0, 1, 0, 0);
    assert_vector(source.deltas.items[0].values, 0, 0, 0, 0, 0, 0, 3);
    pl_load_end(&work);
}

static void skins_and_keys_in_seconds(void **state) {
    (void)state;
    const plinth_scene *scene = load(X_TRIANGLE(
        X_POSITIONS, "SkinWeights "
                     "{\n\"bone\";\n1;\n0;\n0.5;\n1.0,0.0,0.0,0.0,0.0,1.0,0.0,0.0,0.0,0.0,1.0,0.0,"
                     "7.0,0.0,0.0,1.0;;"
                     "\n}\n") "Frame bone {\n}\nAnimTicksPerSecond "
                              "{\n10;\n}\nAnimationSet go {\nAnimation {\n{bone}\n"
                              "AnimationKey "
                              "{\n2;\n2;\n0;3;0.0,0.0,0.0;;,\n15;3;2.0,0.0,0.0;;;\n}\n}\n}\n");
    assert_string_equal(scene->format, "x");
    const plinth_node *node = scene->draws[0]->node;
    assert_int_equal(node->skin->joint_count, 2);
    assert_string_equal(node->skin->joints[0]->name, "bone");
    assert_ptr_equal(node->skin->joints[1], node);
    assert_float_equal(node->skin->mesh_to_joint[12], 7, 0);
    assert_float_equal(scene->animations[0]->duration, 1.5F, 0);
    assert_vector(scene->animations[0]->tracks[0]->values + 3, 0, 2, 0, 0);
    plinth_scene_free(scene);
}

static void bad_numbers_are_mended_or_refused(void **state) {
    (void)state;
    const plinth_scene *scene =
        load(X_TRIANGLE(X_POSITIONS, "MeshNormals {\n1;\n0;0;0;;\n1;\n3;0,0,0;;\n}\n"));
    assert_non_null(find_warning(scene, "bad-normal"));
    plinth_scene_free(scene);
    plinth_error error = load_bad_text(X_TRIANGLE("0;0;1e60;,\n1;0;1;,\n0;1;1;;", ""),
                                       &(plinth_options){.reader = plinth_assimp_reader()});
    assert_non_null(strstr(error.cause, "no number"));
}

static void content_outranks_the_extension(void **state) {
    plinth_options options = {.reader = plinth_assimp_reader()};
    const char *path = folder_write(*state, "misnamed.obj", triangle);
    const plinth_scene *scene = plinth_load_file(path, &options, NULL);
    assert_non_null(scene);
    assert_int_equal(scene->file_count, 1);
    plinth_scene_free(scene);
    assert_non_null(strstr(load_bad_text(triangle, NULL).cause, "libplinth-assimp"));
}

static void named_files_stay_within_reach(void **state) {
    static const char lightwave_scene[] = "LWSC\n3\n\nLoadObjectLayer 1 ../far/part.x\n";
    folder_write(*state, "far/part.x", X_TRIANGLE(X_POSITIONS, ""));
    plinth_options options = {.reader = plinth_assimp_reader(),
                              .path = folder_write(*state, "near/scene.lws", "")};
    const plinth_scene *scene = load_text(lightwave_scene, &options);
    assert_int_equal(scene->draw_count, 0);
    assert_int_equal(scene->file_count, 0);
    assert_true(scene->warning_count > 0);
    plinth_scene_free(scene);
    options.root = folder_path(*state, "");
    scene = load_text(lightwave_scene, &options);
    assert_int_equal(scene->draw_count, 1);
    assert_int_equal(scene->file_count, 1);
    plinth_scene_free(scene);
}

static void running_out_of_memory_is_an_error(void **state) {
    (void)state;
    plinth_options options = {.reader = plinth_assimp_reader()};
    const plinth_scene *scene = NULL;
    while (!scene) {
        plinth_error error;
        options.memory_limit += 512;
        scene = plinth_load_memory(triangle, sizeof triangle - 1, &options, &error);
        assert_int_equal(error.status, scene ? PLINTH_OK : PLINTH_ERROR_LIMIT);
    }
    plinth_scene_free(scene);
}

/* Returns NULL if every failure quoted this thread's own file. */
static void *fail_repeatedly(void *version) {
    char text[64];
    int size = snprintf(text, sizeof text, "xof 0303%s 0032\n", (const char *)version);
    for (int i = 0; i < 20; i++) {
        plinth_error error;
        plinth_options options = {.reader = plinth_assimp_reader()};
        if (plinth_load_memory(text, (size_t)size, &options, &error) ||
            !strstr(error.cause, version)) {
            return version;
        }
    }
    return NULL;
}

static void each_load_gets_its_own_error(void **state) {
    (void)state;
    char versions[][4] = {"aaa", "bbb", "ccc"};
    pthread_t threads[COUNT_OF(versions)];
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        assert_int_equal(pthread_create(&threads[i], NULL, fail_repeatedly, versions[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        void *mixed_up;
        pthread_join(threads[i], &mixed_up);
        assert_null(mixed_up);
    }
}

static const plinth_scene *load_packaged(const char *name, plinth_options options,
                                         plinth_error *error) {
    static const char folder[] = "/usr/share/assimp/models";
    if (access(folder, R_OK) != 0) {
        print_message("skipped: the package assimp-testmodels is not installed\n");
        skip();
    }
    char path[128];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    options.reader = plinth_assimp_reader();
    return plinth_load_file(path, &options, error);
}

static void packaged_models_keep_the_guarantees(void **state) {
    (void)state;
    static const struct {
        const char *name, *format;
        size_t decoded_images;
    } models[] = {
        {"3DS/testFormatDetection", "3ds", 0},
        {"3DS/CameraRollAnim.3ds", "3ds", 0},
        {"X/BCN_Epileptic.X", "x", 0},
        {"X/test.x", "x", 1},
        {"3DS/cube_with_specular_texture.3DS", "3ds", 0},
        {"3DS/RotatingCube.3DS", "3ds", 0},
        {"3DS/TargetCameraAnim.3ds", "3ds", 0},
        {"X/Testwuson.X", "x", 0},
        {"X/kwxport_test_cubewithvcolors.x", "x", 0},
        {"AC/closedLine.ac", "ac", 0},
        {"MD2/faerie.md2", "md2", 0},
        {"MD5/SimpleCube.md5mesh", "md5mesh", 0},
        {"3MF/box.3mf", "3mf", 0},
        {"MDL/MDL3 (3DGS A4)/minigun.MDL", "mdl", 1},
    };
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        plinth_error error;
        const plinth_scene *scene = load_packaged(models[i].name, (plinth_options){0}, &error);
        assert_string_equal(error.message, "");
        assert_guarantees(scene);
        assert_string_equal(scene->format, models[i].format);
        for (size_t k = 0; k < models[i].decoded_images; k++) {
            assert_true(k < scene->image_count && scene->images[k]->levels);
        }
        plinth_scene_free(scene);
    }
}

static void *allocate_but_once(void *user, size_t size) {
    size_t *calls_left = user;
    return (*calls_left)-- == 0 ? NULL : malloc(size);
}

static void release(void *user, void *memory, size_t size) {
    (void)user, (void)size;
    free(memory);
}

static void every_allocation_may_fail(void **state) {
    (void)state;
    static const char *const names[] = {"X/test.x", "X/test_cube_text.x",
                                        "3DS/TargetCameraAnim.3ds", "MD5/SimpleCube.md5mesh"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const plinth_scene *scene = NULL;
        for (size_t call = 0; !scene; call++) {
            size_t calls_left = call;
            plinth_options options = {.threads = 1,
                                      .images = PLINTH_IMAGES_SKIP,
                                      .allocate = allocate_but_once,
                                      .release = release,
                                      .allocator_user = &calls_left};
            plinth_error error;
            scene = load_packaged(names[i], options, &error);
            assert_int_equal(error.status,
                             calls_left > call ? PLINTH_ERROR_OUT_OF_MEMORY : PLINTH_OK);
        }
        plinth_scene_free(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(corners_that_morph_apart_stay_apart),
        cmocka_unit_test(skins_and_keys_in_seconds),
        cmocka_unit_test(bad_numbers_are_mended_or_refused),
        FOLDER_TEST(content_outranks_the_extension),
        FOLDER_TEST(named_files_stay_within_reach),
        cmocka_unit_test(running_out_of_memory_is_an_error),
        cmocka_unit_test(each_load_gets_its_own_error),
        cmocka_unit_test(every_allocation_may_fail),
        cmocka_unit_test(packaged_models_keep_the_guarantees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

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

#define SOURCE(id, numbers, size, count, stride, params)                                           \
    "<source id='" id "'><float_array id='" id "-a' count='" size "'>" numbers "</float_array>"    \
    "<technique_common><accessor source='#" id "-a' count='" count "' stride='" stride "'>" params \
    "</accessor></technique_common></source>"
#define WORDS(id, kind, word)                                                                      \
    "<source id='" id "'><" kind "_array id='" id "-a' count='1'>" word "</" kind "_array>"        \
    "<technique_common><accessor source='#" id "-a' count='1'><param type='" kind "'/>"            \
    "</accessor></technique_common></source>"
#define PARAM(name) "<param name='" name "' type='float'/>"
#define SQUARE(id, z)                                                                              \
    "<geometry id='" id "'><mesh>" SOURCE(id "-p", "0 0 0 1 0 0 1 1 0 0 1 " z, "12", "4", "3",     \
                                          PARAM("X") PARAM("Y") PARAM("Z"))                        \
        SOURCE(id "-t", "0.25 0.125", "2", "1", "2",                                               \
               PARAM("S")                                                                          \
                   PARAM("T")) "<vertices id='" id "-v'><input semantic='POSITION' source='#" id   \
                               "-p'/></vertices>"                                                  \
                               "<triangles count='2'><input semantic='VERTEX' source='#" id        \
                               "-v' offset='0'/>"                                                  \
                               "<input semantic='TEXCOORD' source='#" id "-t' offset='1'/>"        \
                               "<p>0 0 1 0 2 0 0 0 2 0 3 0</p></triangles></mesh></geometry>"
#define COLLADA(libraries, nodes)                                                                  \
    "<?xml version='1.0'?><COLLADA version='1.4.1'><asset><unit meter='0.5'/>"                     \
    "<up_axis>Z_UP</up_axis></asset>" libraries                                                    \
    "<library_visual_scenes><visual_scene id='s'>" nodes "</visual_scene></library_visual_scenes>" \
    "<scene><instance_visual_scene url='#s'/></scene></COLLADA>"
#define GEOMETRIES(list) "<library_geometries>" list "</library_geometries>"

#define X_TRIANGLE(positions, rest)                                                                \
    "xof 0303txt 0032\nMesh m {\n3;\n" positions "\n1;\n3;0,1,2;;\n" rest "}\n"
#define X_POSITIONS "0;0;1;,\n1;0;1;,\n0;1;1;;"

static const char two_squares[] =
    COLLADA(GEOMETRIES(SQUARE("g", "0")),
            "<node id='a'><instance_geometry url='#g'/></node>"
            "<node id='b'><translate>4 0 0</translate><instance_geometry url='#g'/></node>");

static const plinth_scene *load(const char *text) {
    return load_text(text, &(plinth_options){.reader = plinth_assimp_reader()});
}

static void instances_share_one_welded_mesh_in_metres(void **state) {
    (void)state;
    const plinth_scene *scene = load(two_squares);
    assert_string_equal(scene->format, "collada");
    assert_int_equal(scene->mesh_count, 1);
    assert_int_equal(scene->draw_count, 2);
    assert_int_equal(scene->draws[0]->vertex_count, 4);
    assert_vector(scene->bounds.min, 1e-6F, 0, 0, -0.5F);
    assert_vector(scene->bounds.max, 1e-6F, 2.5F, 0, 0);
    assert_vector(corner_value(scene->draws[0], 0, PLINTH_UV), 0, 0.25F, 0.875F);
    plinth_scene_free(scene);
}

static void cameras_and_lights_need_no_mesh(void **state) {
    (void)state;
    const plinth_scene *scene = load(COLLADA(
        "<library_cameras><camera id='c'><optics><technique_common><perspective><yfov>90</yfov>"
        "<aspect_ratio>2</aspect_ratio><znear>1</znear><zfar>8</zfar></perspective>"
        "</technique_common></optics></camera></library_cameras>"
        "<library_lights><light id='l'><technique_common><spot><color>4 2 0</color>"
        "<falloff_angle>90</falloff_angle></spot></technique_common></light></library_lights>",
        "<node id='n'><translate>0 0 6</translate><instance_camera url='#c'/>"
        "<instance_light url='#l'/></node>"));
    assert_int_equal(scene->draw_count, 0);
    const plinth_camera *camera = scene->cameras[0];
    assert_float_equal(camera->fov, 1.5708F, 1e-4F);
    assert_float_equal(camera->far_plane, 4, 1e-6F);
    assert_vector(camera->position, 1e-6F, 0, 3, 0);
    assert_vector(camera->direction, 1e-6F, 0, -1, 0);
    const plinth_light *light = scene->lights[0];
    assert_vector(light->direction, 1e-6F, 0, -1, 0);
    assert_vector(light->color, 0, 1, 0.5F, 0);
    assert_float_equal(light->intensity, 4, 0);
    assert_float_equal(light->inner_cone, 0.7854F, 1e-4F);
    plinth_scene_free(scene);
}

#define CAMERA(id, kind, lens)                                                                     \
    "<camera id='" id "'><optics><technique_common><" kind ">" lens "</" kind                      \
    "></technique_common></optics></camera>"
#define CAMERA_NODE(id) "<node id='n" id "'><instance_camera url='#" id "'/></node>"

static void every_collada_lens_is_kept(void **state) {
    (void)state;
    static const char text[] =
        COLLADA("<library_cameras>" CAMERA("a", "perspective", "<yfov sid='y'> 90 </yfov>")
                    CAMERA("b", "perspective", "<xfov>90</xfov><yfov>60</yfov>")
                        CAMERA("c", "orthographic", "<xmag>8</xmag><aspect_ratio>2</aspect_ratio>")
                            CAMERA("d", "orthographic", "<ymag>3</ymag>") "</library_cameras>",
                CAMERA_NODE("d") CAMERA_NODE("c") CAMERA_NODE("b") CAMERA_NODE("a"));
    const plinth_scene *scene = load(text);
    assert_int_equal(scene->camera_count, 4);
    for (size_t i = 0; i < 4; i++) {
        static const float wanted[][3] = {
            {1.5708F, 0, 0}, {1.0472F, 0, 1.73205F}, {0, 4, 2}, {0, 3, 0}};
        const plinth_camera *camera = scene->cameras[i];
        const float *lens = wanted[camera->name[1] - 'a'];
        assert_int_equal(camera->projection == PLINTH_ORTHOGRAPHIC, lens[1] > 0);
        assert_vector(lens, 1e-4F, camera->fov, camera->height, camera->aspect);
    }
    plinth_scene_free(scene);
}

static void a_collada_morph_never_costs_the_mesh(void **state) {
    (void)state;
    const plinth_scene *scene = load(COLLADA(
        GEOMETRIES(SQUARE("g", "0") SQUARE(
            "h", "3")) "<library_controllers><controller id='m'><morph source='#g' "
                       "method='NORMALIZED'>" WORDS("t", "IDREF", "h") SOURCE(
                           "w", "0.25", "1", "1", "1",
                           PARAM("MORPH_WEIGHT")) "<targets><input semantic='MORPH_TARGET' "
                                                  "source='#t'/>"
                                                  "<input semantic='MORPH_WEIGHT' "
                                                  "source='#w'/></targets></morph></controller>"
                                                  "</library_controllers>",
        "<node id='a'><instance_geometry url='#g'/></node>"));
    assert_int_equal(scene->draws[0]->index_count, 6);
    assert_int_equal(scene->meshes[0]->morph_count,
                     find_warning(scene, "unsupported-morph") ? 0 : 1);
    plinth_scene_free(scene);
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
    const char *path = folder_write(*state, "misnamed.obj", two_squares);
    const plinth_scene *scene = plinth_load_file(path, &options, NULL);
    assert_non_null(scene);
    assert_int_equal(scene->file_count, 1);
    plinth_scene_free(scene);
    assert_non_null(strstr(load_bad_text(two_squares, NULL).cause, "libplinth-assimp"));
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
        scene = plinth_load_memory(two_squares, sizeof two_squares - 1, &options, &error);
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
        {"Collada/library_animation_clips.dae", "collada", 0},
        {"Collada/duck.zae", "collada", 1},
        {"Collada/cube_UTF16LE.dae", "collada", 0},
        {"3DS/testFormatDetection", "3ds", 0},
        {"3DS/CameraRollAnim.3ds", "3ds", 0},
        {"X/BCN_Epileptic.X", "x", 0},
        {"X/test.x", "x", 1},
        {"Collada/cameras.dae", "collada", 0},
        {"Collada/lights.dae", "collada", 0},
        {"Collada/COLLADA.dae", "collada", 0},
        {"Collada/cube_with_2UVs.DAE", "collada", 0},
        {"Collada/earthCylindrical.DAE", "collada", 0},
        {"Collada/box_nested_animation.dae", "collada", 0},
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
    static const char *const names[] = {"Collada/cameras.dae",
                                        "Collada/lights.dae",
                                        "Collada/box_nested_animation.dae",
                                        "X/test.x",
                                        "X/test_cube_text.x",
                                        "3DS/TargetCameraAnim.3ds",
                                        "MD5/SimpleCube.md5mesh"};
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

static void collada_keeps_its_credits(void **state) {
    (void)state;
    static const char text[] =
        "<?xml version='1.0'?><COLLADA version='1.4.1'><asset><contributor><author>Ada</author>"
        "<authoring_tool>Chisel 2</authoring_tool><comments>rough</comments>"
        "<copyright>CC BY</copyright></contributor><title>Square</title></asset>" GEOMETRIES(SQUARE(
            "g", "0")) "<library_visual_scenes><visual_scene id='s'><node><instance_geometry "
                       "url='#g'/></node>"
                       "</visual_scene></library_visual_scenes><scene><instance_visual_scene "
                       "url='#s'/></scene></COLLADA>";
    const plinth_scene *scene =
        load_text(text, &(plinth_options){.name = "a.dae", .reader = plinth_assimp_reader()});
    assert_string_equal(scene->asset->generator, "Chisel 2");
    assert_string_equal(scene->asset->copyright, "CC BY");
    assert_string_equal(scene->asset->extras,
                        "{\"title\":\"Square\",\"author\":\"Ada\",\"comment\":\"rough\"}");
    plinth_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(collada_keeps_its_credits),
        cmocka_unit_test(instances_share_one_welded_mesh_in_metres),
        cmocka_unit_test(cameras_and_lights_need_no_mesh),
        cmocka_unit_test(every_collada_lens_is_kept),
        cmocka_unit_test(a_collada_morph_never_costs_the_mesh),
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

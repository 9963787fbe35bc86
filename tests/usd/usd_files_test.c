/* Layers and packages that name each other: the reach, variants, sharing, cycles and limits. How
 * opinions compose is held to OpenUSD by composition_test.py. */
#include "support/folder.h"
#include "support/text.h"
#include "support/zip_writer.h"
#include "usd/usda_text.h"

#include <stdio.h>

// clang-format off
#define ASSET LAYER("defaultPrim = 'Asset'") DEF(Xform, "Asset", DEF(Mesh, "Shape", TRIANGLE))
#define PAINTED(file) LAYER("defaultPrim = 'Asset'") DEF(Mesh, "Asset", TRIANGLE "rel material:binding = <M>\n" \
    DEF(Material, "M", "token outputs:surface.connect = <S.outputs:surface>\n" \
        DEF(Shader, "S", "token info:id = 'UsdPreviewSurface'\ncolor3f inputs:diffuseColor.connect = <../T.outputs:rgb>\n") \
        DEF(Shader, "T", "token info:id = 'UsdUVTexture'\nasset inputs:file = @" file "@\n")))
#define CAR USDA PRIM("Car", "variantSets = ['body', 'wheels']; variants = {string body = 'van'}", \
    "variantSet 'body' = {\n'van' {" DEF(Cube, "Van", "") "}\n'bus' {" DEF(Cube, "Bus", "") "}\n}\n" \
    "variantSet 'wheels' = {\n'wide' {" DEF(Cube, "Wide", "") "}\n}\n")
// clang-format on

static const uint8_t tga[] = {0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 24, 0, 1, 2, 3};

static const char *write_zip(test_folder *folder, const char *name, test_zip *zip) {
    zip_finish(zip);
    const char *path = folder_write_bytes(folder, name, zip->bytes, zip->size);
    free(zip->bytes);
    return path;
}

/* ---- Files --------------------------------------------------------------------------------- */

static void a_layer_out_of_reach_is_a_warning_that_names_root(void **state) {
    folder_write(*state, "library/chair.usda", ASSET);
    const char *path = folder_write(*state, "room/chair.usda",
                                    LAYER("defaultPrim = 'A'")
                                        PRIM("A", "references = @../library/chair.usda@", ""));
    const plinth_scene *scene = load_path(path, NULL);
    assert_int_equal(scene->draw_count, 0);
    assert_warns(scene, "outside-reach", "--root");
    assert_int_equal(find_warning(scene, "outside-reach")->line, 3);
    plinth_scene_free(scene);
    scene = load_path(path, &(plinth_options){.root = folder_path(*state, "")});
    assert_int_equal(scene->draw_count, 1);
    assert_int_equal(scene->file_count, 2);
    plinth_scene_free(scene);
}

static void no_other_layer_of_the_same_name_stands_in(void **state) {
    folder_write(*state, "geo.usda", ASSET);
    folder_write(*state, "Parts/Wheel.usda", ASSET);
    folder_write(*state, "Parts/door.usda",
                 LAYER("defaultPrim = 'A'") PRIM("A", "references = @./geo.usda@", ""));
    const plinth_scene *scene =
        load_path(folder_write(*state, "car.usda",
                               USDA PRIM("A", "references = [@lost/geo.usda@, @Parts/door.usda@]",
                                         "") PRIM("B", "references = @.\\parts\\wheel.usda@", "")),
                  NULL);
    assert_int_equal(scene->draw_count, 1);
    assert_string_equal(scene->draws[0]->node->parent->name, "B");
    assert_int_equal(scene->warning_count, 2);
    assert_warns(scene, "missing-layer", "not found");
    plinth_scene_free(scene);
}

static void a_bad_layer_is_an_error_with_its_own_name_and_line(void **state) {
    folder_write(*state, "bad.usda", USDA "\ndef Xform 'A' {\nfloat = \n}\n");
    plinth_error error;
    assert_null(plinth_load_file(folder_write(*state, "a.usda", LAYER("subLayers = [@bad.usda@]")),
                                 NULL, &error));
    assert_holds(error.file, "bad.usda");
    assert_int_equal(error.line, 5);
}

static void a_layer_in_utf16_is_named_as_such(void **state) {
    static const char text[] = "\xFF\xFE#\0u\0s\0d\0a\0";
    plinth_error error;
    assert_null(plinth_load_memory(text, sizeof text - 1,
                                   &(plinth_options){.path = folder_write(*state, "a.usda", "")},
                                   &error));
    assert_holds(error.message, "UTF-16");
}

static void a_file_that_is_not_usd_is_left_out(void **state) {
    folder_write(*state, "look.mtlx", "<materialx/>");
    const plinth_scene *scene =
        load_path(folder_write(*state, "a.usd",
                               ASSET PRIM("Look", "references = @look.mtlx@</MaterialX>", "")),
                  NULL);
    assert_string_equal(scene->format, "usd");
    assert_warns(scene, "missing-layer", "not USD");
    plinth_scene_free(scene);
}

static void a_package_starts_at_its_first_file(void **state) {
    test_zip zip = {0};
    zip_add(&zip, "scenes/top.usda",
            USDA PRIM("A", "references = @../chair.usda@", MOVED("(5, 0, 0)")));
    zip_add(&zip, "chair.usda", PAINTED("maps/oak.tga"));
    zip_add_bytes(&zip, "maps/oak.tga", tga, sizeof tga);
    const char *path = write_zip(*state, "chair.usdz", &zip);
    const plinth_scene *scene = load_path(path, NULL);
    assert_int_equal(scene->warning_count, 0);
    assert_vector(scene->bounds.min, 0, 5, 0, 0);
    assert_int_equal(scene->images[0]->width, 1);
    plinth_scene_free(scene);

    scene = load_path(folder_write(*state, "room.usda",
                                   USDA PRIM("Whole", "references = @chair.usdz@</A>", "")
                                       PRIM("Part", "references = @chair.usdz[chair.usda]@", "")),
                      NULL);
    assert_int_equal(scene->warning_count, 0);
    assert_int_equal(scene->draw_count, 2);
    assert_int_equal(scene->image_count, 1);
    assert_int_equal(scene->images[0]->width, 1);
    plinth_scene_free(scene);
}

static void a_package_that_is_referred_to_names_nothing_outside_it(void **state) {
    test_zip zip = {0};
    zip_add(&zip, "chair.usda", PAINTED("../oak.tga"));
    write_zip(*state, "chair.usdz", &zip);
    folder_write_bytes(*state, "oak.tga", tga, sizeof tga);
    const plinth_scene *scene = load_path(
        folder_write(*state, "room.usda", USDA PRIM("A", "references = @chair.usdz@", "")), NULL);
    assert_false(scene->images[0]->found);
    assert_warns(scene, "missing-texture", "not in the package");
    plinth_scene_free(scene);
}

static void plugins_arguments_are_dropped_and_expressions_are_named(void **state) {
    folder_write(*state, "geo.usda", ASSET);
    const plinth_scene *scene = load_path(
        folder_write(
            *state, "a.usda",
            USDA PRIM("A", "references = [@geo.usda:SDF_FORMAT_ARGS:a=b@, @`'${B}.usda'`@]", "")),
        NULL);
    assert_int_equal(scene->draw_count, 1);
    assert_int_equal(scene->warning_count, 1);
    assert_warns(scene, "missing-layer", "expressions");
    plinth_scene_free(scene);
}

static void what_has_no_effect_is_named(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {LAYER("upAxis = 'z'") DEF(Cube, "A", ""), "bad-settings", "upAxis is 'z'"},
        {USDA PRIM("A", "variants = {string v = 'two'}; variantSets = 'v'",
                   "variantSet 'v' = {'one' {}}\n"),
         "unselected-variant", "no variant 'two'"},
        {USDA DEF(PointInstancer, "I",
                  "rel prototypes = </I/C>\nint[] protoIndices = [0]\npoint3f[] positions = [(0, "
                  "0, 0)]\n"
                  "color3f[] primvars:displayColor = [(1, 0, 0)] (interpolation = 'vertex')\n" DEF(
                      Cube, "C", "")),
         "dropped-attribute", "each instance"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        const plinth_scene *scene = load_text(cases[i][0], NULL);
        assert_warns(scene, cases[i][1], cases[i][2]);
        plinth_scene_free(scene);
    }
}

/* ---- Variants ------------------------------------------------------------------------------ */

static void the_option_chooses_variants(void **state) {
    (void)state;
    const plinth_scene *scene = load_text(CAR, NULL);
    assert_int_equal(scene->draw_count, 1);
    assert_string_equal(scene->draws[0]->node->name, "Van");
    assert_warns(scene, "unselected-variant", "--variant wheels=NAME");
    assert_string_equal(scene->asset->extras,
                        "{\"variantSets\":{\"body\":[\"bus\",\"van\"],\"wheels\":[\"wide\"]}}");
    plinth_scene_free(scene);

    scene = load_text(CAR, &(plinth_options){.variant = "body=bus, wide"});
    assert_int_equal(scene->draw_count, 2);
    assert_non_null(plinth_find_node(scene, "Bus"));
    assert_non_null(plinth_find_node(scene, "Wide"));
    plinth_scene_free(scene);

    plinth_error error = load_bad_text(CAR, &(plinth_options){.variant = "body=car"});
    assert_int_equal(error.status, PLINTH_ERROR_ARGUMENT);
    assert_holds(error.cause, "has 'body=bus', 'body=van'");
}

/* ---- Sharing ------------------------------------------------------------------------------- */

static void instances_share_their_mesh_and_recolored_ones_their_vertices(void **state) {
    (void)state;
    // clang-format off
    const plinth_scene *scene = load_clean(ASSET
        PRIM("A", "instanceable = true; references = </Asset>", "over 'Shape' {\ntoken visibility = 'invisible'\n}\n")
        PRIM("B", "instanceable = true; references = </Asset>", "")
        PRIM("Red", "instanceable = true; references = </Asset>", "color3f[] primvars:displayColor = [(1, 0, 0)]\n"));
    // clang-format on
    assert_int_equal(scene->draw_count, 4);
    assert_int_equal(scene->mesh_count, 2);
    assert_int_equal(scene->buffers[0]->vertex_count, 3);
    assert_vector(scene->draws[3]->material->diffuse, 0, 1, 0, 0);
    plinth_scene_free(scene);
}

/* ---- Cycles and limits --------------------------------------------------------------------- */

static void cycles_are_errors(void **state) {
    // clang-format off
    static const char *const texts[] = {
        LAYER("subLayers = [@a.usda@]"),
        LAYER("defaultPrim = 'A'") PRIM("A", "references = @a.usda@", ""),
        USDA PRIM("A", "references = </B>", "") PRIM("B", "payload = </A>", ""),
        USDA PRIM("A", "inherits = </B>", "") PRIM("B", "specializes = </A>", ""),
        USDA PRIM("A", "", PRIM("Child", "references = </A>", "")),
        USDA PRIM("A", "references = </B/C>", "") PRIM("B", "references = </A/C>", ""),
        USDA DEF(Xform, "A", DEF(PointInstancer, "I", "rel prototypes = </A>\nint[] protoIndices = [0]\n"
                                                      "point3f[] positions = [(0, 0, 0)]\n"))};
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        plinth_error error;
        assert_null(plinth_load_file(folder_write(*state, "a.usda", texts[i]), NULL, &error));
        assert_int_equal(error.status, PLINTH_ERROR_DATA);
        assert_holds(error.cause, "cycle");
        assert_true(error.line > 0);
    }
}

/* Each level has the next one twice, for 2^40 in all. "#" in a pattern is the next one's number. */
static void a_small_file_cannot_expand_without_bound(void **state) {
    (void)state;
    // clang-format off
    static const char *const patterns[] = {
        "{\ndef 'a' (references = </L#>) {}\ndef 'b' (references = </L#>) {}\n}\n",
        "{\ndef 'a' (references = </L#>; instanceable = true) {}\ndef 'b' (inherits = </L#>; instanceable = true) {}\n}\n",
        "(references = [</L#>, </L#> (offset = 1)]) {}\n",
        "{\ndef PointInstancer 'i' {\nrel prototypes = </L#>\nint[] protoIndices = [0, 0]\n"
            "point3f[] positions = [(0, 0, 0), (1, 0, 0)]\n}\n}\n"};
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        test_text text = {0};
        text_add(&text, USDA DEF(Mesh, "L40", TRIANGLE));
        for (int level = 0; level < 40; level++) {
            text_add(&text, "def 'L%d' ", level);
            for (const char *at = patterns[i]; *at; at++) {
                *at == '#' ? text_add(&text, "%d", level + 1) : text_add(&text, "%c", *at);
            }
        }
        assert_int_equal(
            load_bad_text(text.bytes, &(plinth_options){.memory_limit = 32 << 20}).status,
            PLINTH_ERROR_LIMIT);
        free(text.bytes);
    }
}

static void sublayers_cannot_either(void **state) {
    const char *path = folder_write(*state, "40.usda", USDA);
    for (int level = 39; level >= 0; level--) {
        char name[16];
        char text[128];
        snprintf(name, sizeof name, "%d.usda", level);
        snprintf(text, sizeof text, LAYER("subLayers = [@%d.usda@, @./%d.usda@]"), level + 1,
                 level + 1);
        path = folder_write(*state, name, text);
    }
    plinth_error error;
    assert_null(plinth_load_file(path, NULL, &error));
    assert_int_equal(error.status, PLINTH_ERROR_LIMIT);
}

static void a_long_chain_of_references_meets_the_depth_limit(void **state) {
    (void)state;
    test_text text = {0};
    text_add(&text, USDA PRIM("A", "references = </L0>", "") "class Cube 'L20' {}\n");
    for (int level = 0; level < 20; level++) {
        text_add(&text, "class 'L%d' (references = </L%d>) {}\n", level, level + 1);
    }
    plinth_scene_free(load_clean(text.bytes));
    assert_holds(load_bad_text(text.bytes, &(plinth_options){.depth_limit = 10}).cause,
                 "depth_limit");
    free(text.bytes);
}

static void what_is_not_composed_is_a_warning(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_text(LAYER("relocates = {</A/B>: </A/C>}")
                      PRIM("A", "clips = {}; references = </Gone>", "") DEF(Volume, "Smoke", ""),
                  NULL);
    assert_warns(scene, "unsupported-animation", "value clips");
    assert_warns(scene, "bad-reference", "</Gone>");
    assert_holds(scene->warnings[0]->message, "relocates");
    assert_holds(scene->warnings[3]->message, "Volume");
    plinth_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FOLDER_TEST(a_layer_out_of_reach_is_a_warning_that_names_root),
        FOLDER_TEST(no_other_layer_of_the_same_name_stands_in),
        FOLDER_TEST(a_bad_layer_is_an_error_with_its_own_name_and_line),
        FOLDER_TEST(a_layer_in_utf16_is_named_as_such),
        FOLDER_TEST(a_file_that_is_not_usd_is_left_out),
        FOLDER_TEST(plugins_arguments_are_dropped_and_expressions_are_named),
        cmocka_unit_test(what_has_no_effect_is_named),
        FOLDER_TEST(a_package_starts_at_its_first_file),
        FOLDER_TEST(a_package_that_is_referred_to_names_nothing_outside_it),
        cmocka_unit_test(the_option_chooses_variants),
        cmocka_unit_test(instances_share_their_mesh_and_recolored_ones_their_vertices),
        FOLDER_TEST(cycles_are_errors),
        cmocka_unit_test(a_small_file_cannot_expand_without_bound),
        FOLDER_TEST(sublayers_cannot_either),
        cmocka_unit_test(a_long_chain_of_references_meets_the_depth_limit),
        cmocka_unit_test(what_is_not_composed_is_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

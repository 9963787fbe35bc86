#include "support/scenes.h"
#include "support/text.h"

#include <stdlib.h>
#include <string.h>

/* Two triangles that meet at a right angle along the x axis. They face +z and +y. */
#define CORNERS "Vertices: *12 {\na: 0,0,0, 1,0,0, 0,1,0, 0,0,1\n}\n"
#define POLYGONS(count, list) "PolygonVertexIndex: *" #count " {\na: " list "\n}\n"
#define HINGE CORNERS POLYGONS(6, "0,1,-3, 1,0,-4")

#define ARRAY(name, count, list) name ": *" #count " {\na: " list "\n}\n"
#define LAYER(kind, number, mapping, reference, arrays)                                            \
    "LayerElement" kind ": " #number " {\nMappingInformationType: \"" mapping "\"\n"               \
    "ReferenceInformationType: \"" reference "\"\n" arrays "}\n"
#define SLOTS(mapping, count, list)                                                                \
    LAYER("Material", 0, mapping, "IndexToDirect", ARRAY("Materials", count, list))

#define PLACE(model) "C: \"OO\"," #model ",0\nC: \"OO\",1," #model "\n"
#define PAINT(model, material) "C: \"OO\"," #material "," #model "\n"
#define PIECE_SIZE 1000 /* that text_add takes at once */
#define HALF_ROOT 0.70710678F

/* Geometry 1, models 11 to 13, and the materials 21, red, and 22, blue. */
static char *write_file(const char *subclass, const char *geometry, const char *connections) {
    test_text text = {0};
    text_add(&text,
             "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
             "GlobalSettings: {\nProperties70: {\n"
             "P: \"UnitScaleFactor\", \"double\", \"Number\", \"\",100\n}\n}\n"
             "Objects: {\nGeometry: 1, \"Geometry::shape\", \"%s\" {\n",
             subclass);
    for (size_t at = 0, size = strlen(geometry); at < size; at += PIECE_SIZE) {
        text_add(&text, "%.*s", (int)PL_MIN(size - at, PIECE_SIZE), geometry + at);
    }
    text_add(&text, "}\nMaterial: 21, \"Material::red\", \"\" {\n}\n"
                    "Material: 22, \"Material::blue\", \"\" {\n}\n");
    for (int model = 11; model <= 13; model++) {
        text_add(&text, "Model: %d, \"Model::m%d\", \"%s\" {\n}\n", model, model, subclass);
    }
    text_add(&text, "}\nConnections: {\n%s}\n", connections);
    return text.bytes;
}

static const plinth_scene *load_placed(const char *subclass, const char *geometry,
                                       const char *connections) {
    char *text = write_file(subclass, geometry, connections);
    const plinth_scene *scene = load_text(text, NULL);
    free(text);
    return scene;
}

static const plinth_scene *load_mesh(const char *geometry) {
    return load_placed("Mesh", geometry, PLACE(11));
}

static void assert_corners(const plinth_draw *draw, plinth_semantic semantic, uint32_t set,
                           size_t component, const float wanted[6]) {
    for (size_t i = 0; i < 6; i++) {
        assert_float_equal(decoded_corner(draw, i, semantic, set).at[component], wanted[i], 1e-4);
    }
}

static void every_mapping_and_reference_reaches_its_corners(void **state) {
    (void)state;
#define US ARRAY("UV", 12, "1,0, 2,0, 3,0, 4,0, 5,0, 6,0")
#define DIRECT(mapping) HINGE LAYER("UV", 0, mapping, "Direct", US)
#define INDEXED(mapping, count, list)                                                              \
    HINGE LAYER("UV", 0, mapping, "IndexToDirect", US ARRAY("UVIndex", count, list))
    static const struct {
        const char *geometry;
        float us[6];
        const char *warning;
    } cases[] = {
        {DIRECT("ByPolygonVertex"), {1, 2, 3, 4, 5, 6}, NULL},
        {DIRECT("ByVertice"), {1, 2, 3, 2, 1, 4}, NULL},
        {DIRECT("AllSame"), {1, 1, 1, 1, 1, 1}, NULL},
        {DIRECT("ByPolygon"), {1, 2, 3, 4, 5, 6}, NULL},
        {HINGE LAYER("UV", 0, "ByPolygon", "Direct", ARRAY("UV", 4, "7,0,8,0")),
         {7, 7, 7, 8, 8, 8},
         NULL},
        {INDEXED("ByPolygonVertex", 6, "5,4,3,2,1,0"), {6, 5, 4, 3, 2, 1}, NULL},
        {INDEXED("ByVertex", 4, "5,4,3,2"), {6, 5, 4, 5, 6, 3}, NULL},
        {INDEXED("ByPolygon", 2, "3,1"), {4, 4, 4, 2, 2, 2}, NULL},
        {INDEXED("AllSame", 1, "2"), {3, 3, 3, 3, 3, 3}, NULL},
        {INDEXED("ByPolygonVertex", 6, "0,1,2,-1,-1,-1"), {1, 2, 3, 0, 0, 0}, NULL},
        {INDEXED("ByPolygonVertex", 6, "0,1,2,6,-9,3"), {1, 2, 3, 0, 0, 4}, "bad-uv-index"},
        {INDEXED("ByPolygonVertex", 4, "0,1,2,3"), {1, 2, 3, 4, 0, 0}, "bad-uv-index"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene = load_mesh(cases[i].geometry);
        assert_corners(scene->draws[0], PLINTH_UV, 0, 0, cases[i].us);
        assert_int_equal(scene->warning_count, cases[i].warning != NULL);
        assert_true(!cases[i].warning || find_warning(scene, cases[i].warning));
        plinth_scene_free(scene);
    }
}

static void sets_keep_their_order_and_take_plinths_conventions(void **state) {
    (void)state;
#define SECOND_UVS LAYER("UV", 1, "AllSame", "Direct", ARRAY("UV", 2, "2,0.25"))
#define FIRST_UVS LAYER("UV", 0, "AllSame", "Direct", ARRAY("UV", 2, "1,1"))
#define GREY LAYER("Color", 0, "AllSame", "Direct", ARRAY("Colors", 4, "0.5,0,1,0.5"))
#define GREEN LAYER("Color", 1, "AllSame", "Direct", ARRAY("Colors", 4, "0,1,0,1"))
    const plinth_scene *scene = load_mesh(HINGE SECOND_UVS FIRST_UVS GREY GREEN);
    const plinth_draw *draw = scene->draws[0];
    assert_vector(decoded_corner(draw, 0, PLINTH_UV, 0).at, 0, 1, 0);
    assert_vector(decoded_corner(draw, 0, PLINTH_UV, 1).at, 0, 2, 0.75F);
    assert_vector(decoded_corner(draw, 0, PLINTH_COLOR, 0).at, 1e-4, 0.21404F, 0, 1, 0.5F);
    assert_vector(decoded_corner(draw, 0, PLINTH_COLOR, 1).at, 1e-4, 0, 1, 0, 1);
    plinth_scene_free(scene);
}

static void normals_are_normalised_welded_and_repaired(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_mesh(HINGE LAYER("Normal", 0, "ByPolygonVertex", "Direct",
                              ARRAY("Normals", 18, "0,0,2, 0,3,3, 0,0,0, 0,3,3, -0.0,0,1, 0,1,0")));
    assert_corners(scene->draws[0], PLINTH_NORMAL, 0, 2,
                   (const float[]){1, HALF_ROOT, 1, HALF_ROOT, 1, 0});
    assert_int_equal(scene->buffers[0]->vertex_count, 4);
    assert_int_equal(find_warning(scene, "bad-normal")->count, 1);
    plinth_scene_free(scene);
}

static void smoothing_decides_the_missing_normals(void **state) {
    (void)state;
#define SMOOTHING(mapping, count, list)                                                            \
    HINGE ARRAY("Edges", 5, "1,3,2,4,5")                                                           \
        LAYER("Smoothing", 0, mapping, "Direct", ARRAY("Smoothing", count, list))
    static const float soft[] = {HALF_ROOT, HALF_ROOT, 1, HALF_ROOT, HALF_ROOT, 0};
    static const float hard[] = {1, 1, 1, 0, 0, 0};
    static const struct {
        const char *geometry;
        const float *zs;
    } cases[] = {
        {SMOOTHING("ByEdge", 5, "0,1,0,0,0"), soft}, {SMOOTHING("ByEdge", 5, "1,0,1,1,1"), hard},
        {SMOOTHING("ByPolygon", 2, "3,6"), soft},    {SMOOTHING("ByPolygon", 2, "1,2"), hard},
        {SMOOTHING("ByPolygon", 2, "0,0"), hard},    {SMOOTHING("AllSame", 1, "1"), soft},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene = load_mesh(cases[i].geometry);
        for (size_t corner = 0; corner < 6; corner++) {
            /* Each triangle has the same angle at a shared vertex, so they weigh the same. */
            assert_float_equal(corner_value(scene->draws[0], corner, PLINTH_NORMAL)[2],
                               cases[i].zs[corner], 1e-4);
        }
        plinth_scene_free(scene);
    }
}

static void instances_share_a_mesh_unless_their_materials_differ(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_placed("Mesh", HINGE SLOTS("ByPolygon", 2, "1,0"),
                    PLACE(11) PLACE(12) PLACE(13) PAINT(11, 21) PAINT(11, 22) PAINT(12, 22)
                        PAINT(12, 21) PAINT(13, 21) PAINT(13, 22));
    const plinth_mesh *first = plinth_find_node(scene, "m11")->mesh;
    const plinth_mesh *second = plinth_find_node(scene, "m12")->mesh;
    assert_int_equal(scene->mesh_count, 2);
    assert_ptr_equal(plinth_find_node(scene, "m13")->mesh, first);
    assert_string_equal(first->parts[0]->material->name, "blue");
    assert_string_equal(second->parts[0]->material->name, "red");
    assert_vector(first->parts[0]->bounds.max, 0, 1, 1, 0);
    assert_vector(second->parts[1]->bounds.max, 0, 1, 0, 1);
    assert_int_equal(scene->buffers[0]->index_count, 6);
    plinth_scene_free(scene);
}

static void meshes_share_buffers_only_if_their_parts_match(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_placed("Mesh", HINGE SLOTS("ByPolygon", 2, "1,0"),
                    PLACE(11) PLACE(12) PLACE(13) PAINT(11, 21) PAINT(11, 21) PAINT(12, 22)
                        PAINT(12, 21) PAINT(13, 22) PAINT(13, 22));
    const plinth_node *red = plinth_find_node(scene, "m11"), *blue = plinth_find_node(scene, "m13");
    assert_int_equal(plinth_find_node(scene, "m12")->draw_count, 2);
    assert_int_equal(blue->draw_count, 1);
    assert_string_equal(blue->draws[0]->material->name, "blue");
    assert_int_equal(blue->draws[0]->first_index, red->draws[0]->first_index);
    assert_int_equal(blue->draws[0]->index_count, 6);
    assert_int_equal(scene->buffers[0]->index_count, 12);
    plinth_scene_free(scene);
}

static void material_indices_are_repaired(void **state) {
    (void)state;
    static const struct {
        const char *geometry, *material;
        size_t warning_count;
    } cases[] = {{HINGE SLOTS("AllSame", 1, "1"), "blue", 0},
                 {HINGE SLOTS("ByPolygon", 1, "1"), "blue", 0},
                 {HINGE SLOTS("ByPolygon", 2, "-1,0"), "red", 0},
                 {HINGE SLOTS("ByPolygon", 2, "0,7"), "red", 1},
                 {HINGE, "red", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene =
            load_placed("Mesh", cases[i].geometry, PLACE(11) PAINT(11, 21) PAINT(11, 22));
        assert_int_equal(scene->draw_count, 1);
        assert_string_equal(scene->meshes[0]->parts[0]->material->name, cases[i].material);
        assert_int_equal(scene->warning_count, cases[i].warning_count);
        plinth_scene_free(scene);
    }
}

static void assert_part(const plinth_scene *scene, size_t at, plinth_topology topology,
                        uint32_t index_count) {
    assert_true(at < scene->meshes[0]->part_count);
    assert_int_equal(scene->meshes[0]->parts[at]->topology, topology);
    assert_int_equal(scene->meshes[0]->parts[at]->index_count, index_count);
}

static void polygons_of_any_size_are_drawn(void **state) {
    (void)state;
    const plinth_scene *scene = load_mesh(CORNERS POLYGONS(7, "-1, 0,-2, 0,1,2,3"));
    assert_part(scene, 0, PLINTH_POINTS, 1);
    assert_part(scene, 1, PLINTH_LINES, 2);
    assert_part(scene, 2, PLINTH_TRIANGLES, 6);
    assert_non_null(find_warning(scene, "unended-polygon"));
    plinth_scene_free(scene);

    scene = load_mesh(CORNERS);
    assert_part(scene, 0, PLINTH_POINTS, 4);
    plinth_scene_free(scene);

    scene = load_placed(
        "Line", ARRAY("Points", 9, "0,0,0,1,0,0,1,1,0") ARRAY("PointsIndex", 5, "0,1,-3,2,-1"),
        PLACE(11));
    assert_part(scene, 0, PLINTH_LINES, 6);
    plinth_scene_free(scene);

    scene = load_mesh("");
    assert_int_equal(scene->mesh_count, 0);
    assert_non_null(plinth_find_node(scene, "m11"));
    plinth_scene_free(scene);
}

static void a_version_6_model_holds_its_geometry(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_text("; FBX 6.1.0 project file\nFBXHeaderExtension: {\nFBXVersion: 6100\n}\n"
                  "Objects: {\nModel: \"Model::old\", \"Mesh\" {\n"
                  "Vertices: 0,0,0,1,0,0,\n0,1,0\nPolygonVertexIndex: 0,1,-3\n"
                  "NodeAttributeName: \"Geometry::shape\"\n}\nModel: \"Model::twin\", \"Mesh\" {\n"
                  "NodeAttributeName: \"Geometry::shape\"\n}\n}\n"
                  "Connections: {\nConnect: \"OO\", \"Model::old\", \"Model::Scene\"\n}\n",
                  NULL);
    assert_string_equal(scene->meshes[0]->name, "old");
    assert_ptr_equal(plinth_find_node(scene, "twin")->mesh, scene->meshes[0]);
    assert_part(scene, 0, PLINTH_TRIANGLES, 3);
    plinth_scene_free(scene);
}

static void untrustworthy_positions_are_an_error_with_a_line(void **state) {
    (void)state;
    static const struct {
        const char *geometry, *cause;
        uint64_t line;
    } cases[] = {
        {CORNERS POLYGONS(3, "0,1,-5"), "uses vertex 4", 15},
        {ARRAY("Vertices", 4, "0,0,0,1") POLYGONS(1, "-1"), "4 coordinates", 11},
        {POLYGONS(1, "-1"), "0 coordinates", 11},
        {ARRAY("Vertices", 3, "0,1e300,0") POLYGONS(1, "-1"), "vertex 0", 12},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text = write_file("Mesh", cases[i].geometry, PLACE(11));
        plinth_error error = load_bad_text(text, NULL);
        assert_int_equal(error.status, PLINTH_ERROR_DATA);
        assert_non_null(strstr(error.cause, cases[i].cause));
        assert_int_equal(error.line, cases[i].line);
        free(text);
    }
}

static void add_random_array(test_text *text, const char *name, uint32_t count, uint32_t limit,
                             uint32_t polygon_size) {
    uint64_t seed = count;
    text_add(text, "%s: *%u {\na: ", name, count);
    for (uint32_t i = 0; i < count; i++) {
        int value = (int)random_below(&seed, limit);
        bool ends = polygon_size > 0 && (i + 1) % polygon_size == 0;
        text_add(text, "%s%d", i > 0 ? "," : "", ends ? ~value : value);
    }
    text_add(text, "\n}\n");
}

static void any_thread_count_gives_the_same_bytes(void **state) {
    (void)state;
    test_text geometry = {0};
    add_random_array(&geometry, "Vertices", 3 * 30000, 1000, 0);
    add_random_array(&geometry, "PolygonVertexIndex", 140000, 30000, 4);
    text_add(&geometry, "LayerElementNormal: 0 {\nMappingInformationType: \"ByPolygonVertex\"\n");
    add_random_array(&geometry, "Normals", 3 * 140000, 2, 0);
    text_add(&geometry, "}\nLayerElementMaterial: 0 {\nMappingInformationType: \"ByPolygon\"\n");
    add_random_array(&geometry, "Materials", 35000, 3, 0);
    text_add(&geometry, "}\n");
    char *text = write_file("Mesh", geometry.bytes, PLACE(11) PAINT(11, 21) PAINT(11, 22));
    const plinth_scene *alone = load_text(text, &(plinth_options){.threads = 1});
    assert_int_equal(alone->buffers[0]->index_count, 6 * 35000);
    for (uint32_t threads = 2; threads <= 7; threads += 5) {
        const plinth_scene *shared = load_text(text, &(plinth_options){.threads = threads});
        assert_same_scene(alone, shared);
        plinth_scene_free(shared);
    }
    plinth_scene_free(alone);
    free(text);
    free(geometry.bytes);
}

static void a_files_own_tangents_are_read_where_wanted(void **state) {
    (void)state;
#define FRAME(tangents, binormals)                                                                 \
    HINGE                                                                                          \
    LAYER("Normal", 0, "ByPolygon", "Direct", ARRAY("Normals", 6, "0,0,1, 0,1,0"))                 \
    LAYER("UV", 0, "ByVertice", "Direct", ARRAY("UV", 8, "0,0, 1,0, 0,1, 0,1"))                    \
    LAYER("Tangent", 0, "ByPolygon", "Direct", ARRAY("Tangents", 6, tangents))                     \
    LAYER("Binormal", 0, "ByPolygon", "IndexToDirect",                                             \
          ARRAY("Binormals", 6, binormals) ARRAY("BinormalsIndex", 2, "1,0"))
    char *text = write_file("Mesh", FRAME("3,4,0, 2,0,0", "0,0,1, -4,3,0"), PLACE(11));
    static const plinth_options asking[] = {
        {.tangents = PLINTH_TANGENTS_ALL}, {.tangents = PLINTH_TANGENTS_KEEP}, {.keep_all = true}};
    for (size_t i = 0; i < COUNT_OF(asking); i++) {
        const plinth_scene *scene = load_text(text, &asking[i]);
        assert_vector(corner_value(scene->draws[0], 0, PLINTH_TANGENT), 1e-6F, 0.6F, 0.8F, 0, 1);
        assert_vector(corner_value(scene->draws[0], 3, PLINTH_TANGENT), 0, 1, 0, 0, -1);
        plinth_scene_free(scene);
    }
    const plinth_scene *scene = load_text(text, NULL);
    assert_null(corner_value(scene->draws[0], 0, PLINTH_TANGENT));
    plinth_scene_free(scene);
    free(text);

    text = write_file("Mesh", FRAME("0,0,0, 0,0,0", "0,0,1, 0,1,0"), PLACE(11));
    scene = load_text(text, &asking[0]);
    assert_vector(corner_value(scene->draws[0], 0, PLINTH_TANGENT), 0, 1, 0, 0, 1);
    assert_vector(corner_value(scene->draws[0], 3, PLINTH_TANGENT), 0, 1, 0, 0, -1);
    plinth_scene_free(scene);
    free(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_mapping_and_reference_reaches_its_corners),
        cmocka_unit_test(sets_keep_their_order_and_take_plinths_conventions),
        cmocka_unit_test(normals_are_normalised_welded_and_repaired),
        cmocka_unit_test(smoothing_decides_the_missing_normals),
        cmocka_unit_test(instances_share_a_mesh_unless_their_materials_differ),
        cmocka_unit_test(meshes_share_buffers_only_if_their_parts_match),
        cmocka_unit_test(material_indices_are_repaired),
        cmocka_unit_test(polygons_of_any_size_are_drawn),
        cmocka_unit_test(a_version_6_model_holds_its_geometry),
        cmocka_unit_test(untrustworthy_positions_are_an_error_with_a_line),
        cmocka_unit_test(any_thread_count_gives_the_same_bytes),
        cmocka_unit_test(a_files_own_tangents_are_read_where_wanted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

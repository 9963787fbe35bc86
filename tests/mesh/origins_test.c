/* What follows a vertex from its file: custom attributes and source indices. Also absolute indices,
 * and the tangents that a part's materials ask for. */
#include "support/gltf_text.h"
#include "support/pictures.h"

#include <stdlib.h>

static const plinth_custom_attribute *find_custom(const plinth_part *part, const char *name) {
    for (size_t i = 0; i < part->custom_attribute_count; i++) {
        if (strcmp(part->custom_attributes[i]->name, name) == 0) {
            return part->custom_attributes[i];
        }
    }
    return NULL;
}

/* A bumpy square whose vertex at (x, y) has the `id` x + side * y, and half of x for its `heat`. */
static char *scan_text(uint32_t side) {
    test_text text = {0};
    text_add(&text,
             "ply\nformat ascii 1.0\nelement vertex %u\nproperty int id\nproperty float x\n"
             "property float y\nproperty float z\nproperty float s\nproperty float t\n"
             "property double heat\nelement face %u\nproperty list uchar int vertex_indices\n"
             "end_header\n",
             side * side, (side - 1) * (side - 1));
    for (uint32_t i = 0; i < side * side; i++) {
        text_add(&text, "%u %u %u %d %u %u %g\n", i, i % side, i / side, i % 7 == 0, i % side % 3,
                 i / side, i % side / 2.0);
    }
    for (uint32_t i = 0; i < side * (side - 1); i++) {
        if (i % side < side - 1) {
            text_add(&text, "4 %u %u %u %u\n", i, i + 1, i + side + 1, i + side);
        }
    }
    return text.bytes;
}

static void assert_scan_values(const plinth_scene *scene, uint32_t side) {
    for (size_t at = 0; at < scene->draw_count; at++) {
        const plinth_part *part = scene->draws[at]->part;
        const float *ids = find_custom(part, "id")->values;
        const float *heats = find_custom(part, "heat")->values;
        for (size_t i = 0; i < part->vertex_count; i++) {
            float point[2];
            plinth_read_attribute(part->buffers, PLINTH_POSITION, 0, part->first_vertex + i, 1, 2,
                                  point);
            assert_true(ids[i] == point[0] + (float)side * point[1] && heats[i] == point[0] / 2);
            assert_true(!part->source_indices || (float)part->source_indices[i] == ids[i]);
        }
    }
}

static void values_survive_any_steps(void **state) {
    (void)state;
    bool can_simplify = strstr(plinth_features(), "meshoptimizer") != NULL;
    char *text = scan_text(12);
    for (uint64_t seed = 0; seed < 60; seed++) {
        uint64_t bits = seed;
        plinth_options options = {.custom_attributes = seed % 2, .keep_all = seed % 2 == 0};
        options.indices = (plinth_indices)random_below(&bits, 3);
        options.normals = (plinth_normals)random_below(&bits, 4);
        options.tangents = (plinth_tangents)random_below(&bits, 3);
        options.source_indices = random_below(&bits, 2);
        options.weld = random_below(&bits, 2);
        options.merge = random_below(&bits, 2);
        options.optimize = random_below(&bits, 2) && can_simplify;
        options.simplify = random_below(&bits, 3) == 0 && can_simplify ? 0.4F : 0;
        const plinth_scene *scene = load_text(text, &options);
        assert_int_equal(scene->draws[0]->part->source_indices != NULL, options.source_indices);
        assert_scan_values(scene, 12);
        plinth_scene_free(scene);
    }
    free(text);
}

static void absolute_short_indices_start_new_buffers(void **state) {
    (void)state;
    char *text = scan_text(260);
    const plinth_scene *scene = load_text(text, &(plinth_options){.indices = PLINTH_INDICES_16,
                                                                  .normals = PLINTH_NORMALS_KEEP,
                                                                  .absolute_indices = true,
                                                                  .source_indices = true,
                                                                  .custom_attributes = true});
    assert_int_equal(scene->buffers_count, 2);
    assert_scan_values(scene, 260);
    plinth_scene_free(scene);
    free(text);
}

#define THRICE(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__

static const gltf_floats data[] = {GLTF_TRIANGLE,
                                   GLTF_FLOATS("SCALAR", 7, 8, 300),
                                   GLTF_FLOATS("VEC2", 1, 2, 3, 4, 5, 6),
                                   GLTF_FLOATS("VEC3", THRICE(0, 0, 1)),
                                   GLTF_FLOATS("VEC3", 0, 0, 5, 1, 0, 5, 0, 1, 5),
                                   {0}};

/* The last repeats the first, and the second differs from it only in its custom attributes. */
#define PARTS                                                                                      \
    "'nodes':[{'mesh':0}],'meshes':[{'primitives':["                                               \
    "{'attributes':{'POSITION':0,'NORMAL':3,'_ID':1}},"                                            \
    "{'attributes':{'POSITION':0,'NORMAL':3,'_ID':2,'_MORE':1}},"                                  \
    "{'attributes':{'POSITION':4,'NORMAL':3}},"                                                    \
    "{'attributes':{'POSITION':0,'NORMAL':3,'_ID':1}}]}]"

static void names_are_listed_and_values_come_on_request(void **state) {
    (void)state;
    for (int wanted = 0; wanted < 2; wanted++) {
        const plinth_scene *scene =
            load_gltf(PARTS, data, &(plinth_options){.custom_attributes = wanted});
        const plinth_part *const *parts = scene->meshes[0]->parts;
        assert_int_equal(scene->warning_count, 0);
        assert_int_equal(parts[0]->first_index, parts[3]->first_index);
        assert_int_equal(parts[0]->custom_attribute_count, 1);
        assert_int_equal(parts[2]->custom_attribute_count, 0);
        assert_int_equal(find_custom(parts[1], "_ID")->width, 2);
        assert_int_equal(find_custom(parts[3], "_ID")->values != NULL, wanted);
        if (wanted) {
            assert_vector(find_custom(parts[1], "_ID")->values, 0, 1, 2, 3, 4, 5, 6);
            assert_vector(find_custom(parts[3], "_ID")->values, 0, 7, 8, 300);
        }
        plinth_scene_free(scene);
    }
}

static void merging_fills_what_a_member_lacks_with_zeros(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_gltf(PARTS, data, &(plinth_options){.merge = true, .custom_attributes = true});
    const plinth_part *part = scene->draws[0]->part;
    assert_int_equal(scene->draw_count, 1);
    assert_vector(find_custom(part, "_ID")->values, 0, 7, 0, 8, 0, 300, 0, 1, 2, 3, 4, 5, 6, 0, 0,
                  0, 0, 0, 0, 7, 0, 8, 0, 300, 0);
    assert_vector(find_custom(part, "_MORE")->values, 0, 0, 0, 0, 7, 8, 300, 0, 0, 0, 0, 0, 0);
    plinth_scene_free(scene);
}

static void a_layout_takes_them_by_name(void **state) {
    (void)state;
    const plinth_attribute layout[] = {{PLINTH_POSITION, PLINTH_FLOAT32, 3, 0, 0, 0},
                                       {PLINTH_CUSTOM, PLINTH_UINT16, 2, 12, 0, 1},
                                       {PLINTH_CUSTOM, PLINTH_UINT8, 1, 16, 0, 0}};
    plinth_options options = {.layout = layout, .layout_count = 3};
    assert_cause(load_bad_text("v 0 0 0", &options), "(custom 1) has no name");
    options.custom_names = (const char *const[]){"_MORE", "_ID"};
    for (options.indices = 0; options.indices <= PLINTH_INDICES_NONE; options.indices++) {
        const plinth_scene *scene = load_gltf(PARTS, data, &options);
        assert_vector(decoded_corner(scene->draws[0], 2, PLINTH_CUSTOM, 1).at, 0, 300, 0);
        assert_vector(decoded_corner(scene->draws[1], 2, PLINTH_CUSTOM, 1).at, 0, 5, 6);
        assert_vector(decoded_corner(scene->draws[2], 2, PLINTH_CUSTOM, 1).at, 0, 0, 0);
        float more[3];
        assert_true(plinth_deform(scene->draws[1], NULL, PLINTH_CUSTOM, 0, 1, more));
        assert_vector(more, 0, 7, 8, 255);
        assert_int_equal(find_warning(scene, "clamped-attribute")->count, 1);
        assert_null(find_custom(scene->draws[0]->part, "_ID")->values);
        plinth_scene_free(scene);
    }
}

/* A triangle from Draco's encoder, with 7, 8 and 300 in a generic attribute. */
static void draco_holds_them_too(void **state) {
    (void)state;
    need_feature("draco");
    const plinth_scene *scene =
        load_text("{\"asset\":{\"version\":\"2.0\"},\"buffers\":[{\"byteLength\":90,\"uri\":\"data:"
                  "application/gltf-buffer;base64,"
                  "RFJBQ08CAgEAAAABAwEAAQIBAgAJAwAABAQBAAEAAQAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAA"
                  "AIA/AAAAAAABAQADA1UVrSoDBHCBHAcAAAAsAQAA\"}],"
                  "\"bufferViews\":[{\"buffer\":0,\"byteLength\":90}],\"accessors\":[{\"count\":3,"
                  "\"type\":\"VEC3\",\"componentType\":5126},"
                  "{\"count\":3,\"type\":\"SCALAR\",\"componentType\":5123}],\"nodes\":[{\"mesh\":"
                  "0}],\"meshes\":[{\"primitives\":[{"
                  "\"attributes\":{\"_ID\":1,\"POSITION\":0},\"extensions\":{\"KHR_draco_mesh_"
                  "compression\":{\"bufferView\":0,"
                  "\"attributes\":{\"POSITION\":0,\"_ID\":1}}}}]}]}",
                  &(plinth_options){.custom_attributes = true});
    assert_vector(find_custom(scene->draws[0]->part, "_ID")->values, 0, 7, 8, 300);
    plinth_scene_free(scene);
}

static void welding_joins_equal_values_and_no_others(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_text("ply\nformat ascii 1.0\nelement vertex 6\nproperty float x\nproperty float y\n"
                  "property float zone\nelement face 2\nproperty list uchar int vertex_indices\n"
                  "end_header\n0 0 1\n1 0 1\n0 1 1\n0 1 1\n1 0 2\n1 1 1\n3 0 1 2\n3 3 4 5\n",
                  &(plinth_options){.weld = true, .custom_attributes = true});
    assert_int_equal(scene->draws[0]->vertex_count, 5);
    assert_vector(find_custom(scene->draws[0]->part, "zone")->values, 0, 1, 1, 1, 2, 1);
    plinth_scene_free(scene);
}

static void a_binary_splat_keeps_its_harmonics(void **state) {
    (void)state;
    static const char file[] =
        "ply\nformat binary_big_endian 1.0\nelement vertex 1\nproperty uchar x\nproperty uchar y\n"
        "property char f_dc_0\nproperty char f_dc_1\nproperty char f_dc_2\nproperty float opacity\n"
        "property uint stamp\nend_header\n\1\2\377\11\3\177\300\1\1\177\1\1\1";
    const plinth_scene *scene = plinth_load_memory(
        file, sizeof file - 1, &(plinth_options){.custom_attributes = true}, NULL);
    assert_guarantees(scene);
    const plinth_part *part = scene->draws[0]->part;
    assert_int_equal(part->custom_attribute_count, 5);
    assert_true(find_custom(part, "f_dc_0")->values[0] == -1);
    assert_true(find_custom(part, "f_dc_1")->values[0] == 9);
    assert_non_null(strstr(find_warning(scene, "bad-number")->message, "'opacity'"));
    assert_non_null(strstr(find_warning(scene, "rounded-attribute")->message, "'stamp'"));
    plinth_scene_free(scene);
}

static void dropped_properties_are_named(void **state) {
    (void)state;
    const plinth_scene *scene = load_text(
        "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
        "property list uchar int views\nproperty int tag\nproperty int tag\nelement face 1\n"
        "property list uchar int vertex_indices\nproperty int flags\nproperty int label\n"
        "end_header\n0 0 0 1 1\n1 0 1 5 1 1\n0 1 0 1 1\n3 0 1 2 0 4\n",
        NULL);
    static const char *const names[] = {"'views'", "'tag'", "'label'"};
    assert_int_equal(scene->warning_count, COUNT_OF(names));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_non_null(strstr(scene->warnings[i]->message, names[i]));
    }
    plinth_scene_free(scene);
}

static void source_indices_count_in_the_files_list(void **state) {
    (void)state;
    static const struct {
        const char *text;
        uint32_t indices[6];
    } files[] = {
        {"v 9 9 9\nv 0 0 0\nv 1 0 0\no a\nf 1 2 3\nv 0 1 0\nv 0 0 0\no b\nf 4 -1 3\n",
         {0, 1, 2, 3, 4, 2}},
        {"solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\n"
         "endloop\nendfacet\nfacet normal 0 0 1\nouter loop\nvertex 0 1 0\nvertex 1 0 0\n"
         "vertex 1 1 0\nendloop\nendfacet\nendsolid\n",
         {0, 1, 2, 2, 1, 3}},
        {"; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nObjects: {\n"
         "Geometry: 1, \"Geometry::\", \"Mesh\" {\nVertices: *15 {\na: "
         "9,9,9,0,0,0,1,0,0,0,1,0,1,1,0"
         "\n}\nPolygonVertexIndex: *6 {\na: 4,3,-3,3,1,-3\n}\n}\nModel: 2, \"Model::a\", \"Mesh\" {"
         "\n}\n}\nConnections: {\nC: \"OO\",1,2\nC: \"OO\",2,0\n}\n",
         {4, 3, 2, 3, 1, 2}}};
    for (size_t at = 0; at < COUNT_OF(files); at++) {
        const plinth_scene *scene =
            load_text(files[at].text, &(plinth_options){.source_indices = true, .merge = true});
        const plinth_draw *draw = scene->draws[0];
        for (size_t i = 0; i < 6; i++) {
            assert_int_equal(draw->part->source_indices[index_at(draw, i)], files[at].indices[i]);
        }
        plinth_scene_free(scene);
    }
}

static void absolute_indices_need_no_base_vertex(void **state) {
    (void)state;
    plinth_options options = {.absolute_indices = true, .adjacency = true};
    for (options.indices = 0; options.indices < PLINTH_INDICES_NONE; options.indices++) {
        const plinth_scene *scene = load_gltf(PARTS, data, &options);
        static const uint32_t firsts[] = {0, 3, 6, 0};
        for (size_t i = 0; i < COUNT_OF(firsts); i++) {
            assert_int_equal(scene->draws[i]->base_vertex, 0);
            assert_int_equal(scene->draws[i]->part->base_vertex, 0);
            assert_int_equal(scene->draws[i]->part->first_vertex, firsts[i]);
        }
        assert_vector(corner_value(scene->draws[2], 1, PLINTH_POSITION), 0, 1, 0, 5);
        plinth_scene_free(scene);
    }
    options.adjacency = false;
    assert_cause(load_bad_text("v 0 0 0", &options), "absolute_indices");
}

static void any_material_that_needs_tangents_gets_them(void **state) {
    (void)state;
#define MAPPED "'attributes':{'POSITION':0,'NORMAL':3,'TEXCOORD_0':2}"
    const plinth_scene *scene = load_gltf(
        "'nodes':[{'mesh':0}],'images':[{'uri':'none.png'}],'textures':[{'source':0}],"
        "'extensions':{'KHR_materials_variants':{'variants':[{'name':'brushed'}]}},'materials':[{},"
        "{'extensions':{'KHR_materials_clearcoat':{'clearcoatNormalTexture':{'index':0}}}},"
        "{'extensions':{'KHR_materials_anisotropy':{'anisotropyStrength':0.5}}}],"
        "'meshes':[{'primitives':[{" MAPPED ",'material':0},{" MAPPED ",'material':0,'extras':1,"
        "'extensions':{'KHR_materials_variants':{'mappings':[{'material':2,'variants':[0]}]}}},"
        "{" MAPPED ",'material':1},{" MAPPED ",'material':2}]}]",
        data, NULL);
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(corner_value(scene->draws[i], 0, PLINTH_TANGENT) != NULL, i > 0);
    }
    assert_ptr_equal(scene->draws[1]->material, scene->draws[0]->material);
    assert_string_equal(scene->draws[1]->part->extras, "1");
    plinth_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_survive_any_steps),
        cmocka_unit_test(absolute_short_indices_start_new_buffers),
        cmocka_unit_test(names_are_listed_and_values_come_on_request),
        cmocka_unit_test(merging_fills_what_a_member_lacks_with_zeros),
        cmocka_unit_test(a_layout_takes_them_by_name),
        cmocka_unit_test(draco_holds_them_too),
        cmocka_unit_test(welding_joins_equal_values_and_no_others),
        cmocka_unit_test(a_binary_splat_keeps_its_harmonics),
        cmocka_unit_test(dropped_properties_are_named),
        cmocka_unit_test(source_indices_count_in_the_files_list),
        cmocka_unit_test(absolute_indices_need_no_base_vertex),
        cmocka_unit_test(any_material_that_needs_tangents_gets_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Meshes that differ only in their materials, which share their vertices and indices. */
#include "support/gltf_text.h"

#include <math.h>
#include <stdlib.h>

typedef struct sheet {
    float *positions, *uvs;
    size_t corner_count;
} sheet;

/* Bumpy squares, as a plain list of triangles. */
static sheet make_sheet(size_t side) {
    static const size_t steps[6][2] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
    sheet made = {.corner_count = side * side * 6};
    made.positions = calloc(made.corner_count, 3 * sizeof(float));
    made.uvs = calloc(made.corner_count, 2 * sizeof(float));
    for (size_t i = 0; i < made.corner_count; i++) {
        size_t column = i / 6 % side + steps[i % 6][0], row = i / 6 / side + steps[i % 6][1];
        made.positions[3 * i] = made.uvs[2 * i] = (float)column;
        made.positions[3 * i + 1] = made.uvs[2 * i + 1] = (float)row;
        made.positions[3 * i + 2] = sinf((float)(column * row)) / 4;
    }
    return made;
}

static void free_sheet(sheet made) {
    free(made.positions);
    free(made.uvs);
}

#define MATERIALS                                                                                  \
    "'images':[{'uri':'none.png'}],'textures':[{'source':0}],'materials':[{'name':'red'},"         \
    "{'name':'blue'},{'name':'bumpy','normalTexture':{'index':0}}]"
#define SHEET(positions, material)                                                                 \
    "{'attributes':{'POSITION':" #positions ",'TEXCOORD_0':1},'material':" #material "}"
#define DOTS "{'attributes':{'POSITION':0},'mode':0,'material':0}"

/* The sheet is drawn five times, with `a` to `d` as the later ones' positions. */
#define FIVE_SHEETS(a, b, c, d)                                                                    \
    MATERIALS                                                                                      \
    ",'nodes':[{'mesh':0},{'mesh':1,'translation':[0,0,9]},{'mesh':2,'scale':[-3,1,1]}],"          \
    "'meshes':[{'primitives':[" SHEET(0, 0) "]},"                                                  \
                                            "{'primitives':[" SHEET(a, 1) "," DOTS "," SHEET(      \
                                                b, 2) "]},"                                        \
                                                      "{'primitives':[" SHEET(c, 2) "," SHEET(     \
                                                          d, 0) "]}]"

/* Accessors 0 and 2 to 5 have the same positions, each in a buffer of its own. */
static const plinth_scene *load_sheets(const char *members, sheet from,
                                       const plinth_options *options) {
    gltf_floats positions = {"VEC3", from.positions, 3 * from.corner_count};
    gltf_floats uvs = {"VEC2", from.uvs, 2 * from.corner_count};
    return load_gltf(
        members, (gltf_floats[]){positions, uvs, positions, positions, positions, positions, {0}},
        options);
}

static void assert_same_corners(const plinth_draw *a, const plinth_draw *b) {
    assert_int_equal(draw_corner_count(a), draw_corner_count(b));
    assert_int_equal(a->buffers->attribute_count, b->buffers->attribute_count);
    for (size_t i = 0; i < a->buffers->attribute_count; i++) {
        const plinth_attribute *kind = a->buffers->attributes[i];
        for (size_t corner = 0; corner < draw_corner_count(a); corner++) {
            assert_memory_equal(decoded_corner(a, corner, kind->semantic, kind->set).at,
                                decoded_corner(b, corner, kind->semantic, kind->set).at,
                                sizeof(decoded_value));
        }
    }
}

static void assert_drawn_alike(const plinth_scene *a, const plinth_scene *b) {
    assert_int_equal(a->draw_count, b->draw_count);
    for (size_t i = 0; i < a->draw_count; i++) {
        const plinth_draw *own = a->draws[i], *other = b->draws[i];
        assert_string_equal(own->material->name, other->material->name);
        assert_int_equal(own->mesh->index, other->mesh->index);
        assert_memory_equal(own->mesh_to_world, other->mesh_to_world, sizeof own->mesh_to_world);
        assert_int_equal(own->part->lod_count, other->part->lod_count);
        assert_int_equal(own->part->adjacency_index_count, other->part->adjacency_index_count);
        assert_same_corners(own, other);
    }
}

static size_t count_vertices(const plinth_scene *scene) {
    size_t count = 0;
    for (size_t i = 0; i < scene->buffers_count; i++) {
        count += scene->buffers[i]->vertex_count;
    }
    return count;
}

static void assert_sharing_is_unseen(size_t side, const plinth_options *options) {
    sheet from = make_sheet(side);
    const plinth_scene *shared = load_sheets(FIVE_SHEETS(0, 0, 0, 0), from, options);
    const plinth_scene *copied = load_sheets(FIVE_SHEETS(2, 3, 4, 5), from, options);
    assert_drawn_alike(shared, copied);
    assert_int_equal(count_vertices(shared) < count_vertices(copied), !options->merge);
    plinth_scene_free(shared);
    plinth_scene_free(copied);
    free_sheet(from);
}

static void sharers_draw_what_copies_would_whatever_the_options(void **state) {
    (void)state;
    bool can_simplify = strstr(plinth_features(), "meshoptimizer") != NULL;
    uint64_t seed = 1;
    for (int round = 0; round < 60; round++) {
        uint64_t bits = random_bits(&seed);
        plinth_options options = {.fit = bits & 1,
                                  .left_handed = bits & 2,
                                  .flip_v = bits & 4,
                                  .weld = bits & 8,
                                  .adjacency = bits & 16,
                                  .merge = (bits & 96) == 0,
                                  .normals = bits & 128 ? PLINTH_NORMALS_SMOOTH : 0,
                                  .tangents = bits & 256 ? PLINTH_TANGENTS_KEEP : 0,
                                  .optimize = can_simplify && bits & 512,
                                  .simplify = can_simplify && bits & 1024 ? 0.5F : 0,
                                  .lod_count = can_simplify && bits & 2048 ? 2 : 0};
        assert_sharing_is_unseen(6, &options);
    }
    assert_sharing_is_unseen(6, &(plinth_options){.tangents = PLINTH_TANGENTS_KEEP});
}

static void sharers_get_every_submesh_of_a_split_part(void **state) {
    (void)state;
    sheet from = make_sheet(105);
    const plinth_scene *scene = load_gltf(
        MATERIALS
        ",'nodes':[{'mesh':0}],'meshes':[{'primitives':[" SHEET(0, 0) "," SHEET(0, 1) "]}]",
        (gltf_floats[]){{"VEC3", from.positions, 3 * from.corner_count},
                        {"VEC2", from.uvs, 2 * from.corner_count},
                        {0}},
        &(plinth_options){.indices = PLINTH_INDICES_16, .normals = PLINTH_NORMALS_KEEP});
    assert_int_equal(scene->draw_count, 4);
    assert_int_equal(count_vertices(scene), from.corner_count);
    for (size_t i = 0; i < 2; i++) {
        assert_string_equal(scene->draws[i]->material->name, "red");
        assert_string_equal(scene->draws[i + 2]->material->name, "blue");
        assert_same_corners(scene->draws[i], scene->draws[i + 2]);
    }
    plinth_scene_free(scene);
    free_sheet(from);
}

static void a_sharers_skin_is_checked_against_its_joints(void **state) {
    (void)state;
#define SKINNED "{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2}}]}"
    const plinth_scene *scene =
        load_gltf("'nodes':[{'mesh':0,'skin':0},{'mesh':1,'skin':1},{},{}],"
                  "'skins':[{'joints':[2,3]},{'joints':[2]}],'meshes':[" SKINNED "," SKINNED "]",
                  (gltf_floats[]){GLTF_TRIANGLE,
                                  GLTF_FLOATS("VEC4", 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0),
                                  GLTF_FLOATS("VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0),
                                  {0}},
                  NULL);
    assert_int_equal(count_vertices(scene), 3);
    assert_non_null(scene->nodes[0]->skin);
    assert_null(scene->nodes[1]->skin);
    plinth_scene_free(scene);
}

static test_text repeat_points(size_t times) {
    static float zeros[3 * 40000];
    test_text members = {0};
    text_add(&members, "'nodes':[{'mesh':0}],'meshes':[{'primitives':[");
    for (size_t i = 0; i < times; i++) {
        text_add(&members, "%s{'attributes':{'POSITION':0},'mode':0}", i ? "," : "");
    }
    text_add(&members, "]}]");
    test_text file =
        gltf_text(members.bytes, (gltf_floats[]){{"VEC3", zeros, COUNT_OF(zeros)}, {0}});
    free(members.bytes);
    return file;
}

/* As copies, these would take 640 MB. */
static void a_thousand_sharers_take_the_memory_of_one(void **state) {
    (void)state;
    test_text file = repeat_points(1000);
    const plinth_scene *scene = plinth_load_memory(
        file.bytes, file.size, &(plinth_options){.memory_limit = 16 << 20}, NULL);
    assert_non_null(scene);
    assert_int_equal(scene->draw_count, 1000);
    assert_int_equal(count_vertices(scene), 40000);
    plinth_scene_free(scene);
    free(file.bytes);
}

static void sharers_count_towards_the_limits(void **state) {
    (void)state;
    test_text few = repeat_points(10), endless = repeat_points(100000);
    assert_cause(load_bad_text(few.bytes, &(plinth_options){.instance_limit = 9}),
                 "instance_limit");
    assert_cause(load_bad_text(endless.bytes, NULL), "inflate_limit");
    free(few.bytes);
    free(endless.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sharers_draw_what_copies_would_whatever_the_options),
        cmocka_unit_test(sharers_get_every_submesh_of_a_split_part),
        cmocka_unit_test(a_sharers_skin_is_checked_against_its_joints),
        cmocka_unit_test(a_thousand_sharers_take_the_memory_of_one),
        cmocka_unit_test(sharers_count_towards_the_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* MSFT_lod, on a square sheet whose levels use every second, fourth and eighth row and column. */
#include "support/gltf_text.h"
#include "support/meshlets.h"

#include <stdlib.h>
#include <string.h>

/* The accessors. Those from FULL to ROUGH each have a quarter of the triangles before. */
#define LIT "'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2}"
#define BARE "'attributes':{'POSITION':0}"
#define FULL "3"
#define FINE "4"
#define COARSE "5"
#define ROUGH "6"
#define OUT_OF_RANGE "7"
#define OTHER_POSITIONS "8"

#define PRIMITIVE(attributes, indices) "{" attributes ",'indices':" indices "}"
#define LEVEL(attributes, indices, error)                                                          \
    "{" attributes ",'indices':" indices ",'extras':{'lodError':" #error "}}"
#define MESH(primitives) "{'primitives':[" primitives "]}"
#define CHAIN(attributes)                                                                          \
    "'meshes':[" MESH(PRIMITIVE(attributes, FULL)) "," MESH(                                       \
        LEVEL(attributes, FINE, 0.25)) "," MESH(LEVEL(attributes, COARSE, 0.5)) "]"
#define IDS(...) "'extensions':{'MSFT_lod':{'ids':[" #__VA_ARGS__ "]}}"
#define NODES "'nodes':[{'mesh':0," IDS(1, 2) "},{'mesh':1},{'mesh':2}],"
#define SCENE "'scenes':[{'nodes':[0]}],"

enum {
    SIDE = 8,
    FULL_COUNT = 6 * SIDE * SIDE
};

typedef struct writing {
    test_text buffers, views, accessors;
    size_t count;
} writing;

static void add_accessor(writing *file, const void *values, size_t count, size_t width) {
    const char *comma = file->count > 0 ? "," : "";
    text_add(&file->buffers, "%s{'byteLength':%zu,'uri':'data:application/gltf-buffer;base64,",
             comma, 4 * count * width);
    add_base64(&file->buffers, values, 4 * count * width);
    text_add(&file->buffers, "'}");
    text_add(&file->views, "%s{'buffer':%zu,'byteLength':%zu}", comma, file->count,
             4 * count * width);
    text_add(&file->accessors, "%s{'bufferView':%zu,'componentType':%d,'type':'%s','count':%zu}",
             comma, file->count, width > 1 ? 5126 : 5125,
             width == 1   ? "SCALAR"
             : width == 2 ? "VEC2"
                          : "VEC3",
             count);
    file->count++;
}

static void add_indices(writing *file, uint32_t side, uint32_t step) {
    uint32_t *indices = malloc(sizeof(uint32_t) * 6 * side * side), count = 0;
    for (uint32_t y = 0; y < side; y += step) {
        for (uint32_t x = 0; x < side; x += step, count += 6) {
            uint32_t low = y * (side + 1) + x, high = low + step * (side + 1);
            const uint32_t quad[] = {low, low + step, high + step, low, high + step, high};
            memcpy(indices + count, quad, sizeof quad);
        }
    }
    add_accessor(file, indices, count, 1);
    free(indices);
}

/* A roof over the unit square, facing up z, with a ridge at x = 1/2 about which its uvs mirror.
 * Its odd rows are 0.01 higher. */
static char *sheet_text(const char *members, uint32_t side) {
    size_t count = (size_t)(side + 1) * (side + 1);
    float *positions = malloc(8 * count * sizeof(float));
    float *normals = positions + 3 * count, *uvs = normals + 3 * count;
    for (size_t i = 0; i < count; i++) {
        size_t row = i / (side + 1);
        float x = (float)(i % (side + 1)) / (float)side, y = (float)row / (float)side;
        float height = 0.5F - fabsf(x - 0.5F);
        memcpy(positions + 3 * i, (float[]){x, y, height + (row % 2 ? 0.01F : 0)}, 3 * sizeof x);
        memcpy(normals + 3 * i, (float[]){0, 0, 1}, 3 * sizeof x);
        memcpy(uvs + 2 * i, (float[]){height, y}, 2 * sizeof x);
    }
    writing file = {0};
    add_accessor(&file, positions, count, 3);
    add_accessor(&file, normals, count, 3);
    add_accessor(&file, uvs, count, 2);
    for (uint32_t step = 1; step <= 8; step *= 2) {
        add_indices(&file, side, step);
    }
    add_accessor(&file, (uint32_t[]){0, 1, (uint32_t)count}, 3, 1);
    add_accessor(&file, positions, count, 3);
    const char *pieces[] = {"{'asset':{'version':'2.0'},'extensionsUsed':['MSFT_lod'],",
                            members,
                            ",'buffers':[",
                            file.buffers.bytes,
                            "],'bufferViews':[",
                            file.views.bytes,
                            "],'accessors':[",
                            file.accessors.bytes,
                            "]}"};
    test_text text = {0};
    for (size_t i = 0; i < COUNT_OF(pieces); i++) {
        add_json(&text, pieces[i]);
    }
    free(positions), free(file.buffers.bytes), free(file.views.bytes), free(file.accessors.bytes);
    return text.bytes;
}

static const plinth_scene *load_sheet(const char *members, plinth_options options) {
    char *text = sheet_text(members, SIDE);
    const plinth_scene *scene = load_text(text, &options);
    free(text);
    return scene;
}

static double area_of_level(const plinth_scene *scene, const plinth_draw *draw, size_t level) {
    double area = 0;
    for (size_t i = 0; i < draw->part->lods[level]->index_count; i += 3) {
        const uint32_t vertices[] = {lod_index_at(draw, level, i), lod_index_at(draw, level, i + 1),
                                     lod_index_at(draw, level, i + 2)};
        pl_vector facing = facing_of(scene, draw, vertices);
        area += pl_length(facing) / 2;
        for (size_t k = 0; plinth_find_attribute(draw->buffers, PLINTH_NORMAL, 0) && k < 3; k++) {
            pl_vector normal = vector_at_vertex(draw, vertices[k], PLINTH_NORMAL);
            assert_true(pl_dot(normal, facing) > 0.7 * pl_length(facing));
        }
    }
    return area;
}

/* Both levels cover the roof, face as their normals do, and have errors to the roof's scale. */
static void assert_roof_levels(const plinth_scene *scene, const plinth_draw *draw, float scale) {
    assert_int_equal(draw->part->lod_count, 2);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(draw->part->lods[i]->index_count, FULL_COUNT >> (2 + 2 * i));
        assert_float_equal(draw->part->lods[i]->error / scale, (0.25 * (double)(i + 1)), 1e-6);
        assert_float_equal((area_of_level(scene, draw, i) / scale / scale), sqrt(2), 1e-4);
    }
}

static void assert_only_warning(const plinth_scene *scene, const char *code) {
    assert_int_equal(scene->warning_count, 1);
    assert_string_equal(scene->warnings[0]->code, code);
}

/* ---- Levels that share their vertices ------------------------------------------------------ */

static void levels_become_ranges_and_leave_no_trace(void **state) {
    (void)state;
#define MOVED "'translation':[1, 2,3]"
#define MARKED                                                                                     \
    "'nodes':[{'mesh':0," MOVED                                                                    \
    "," IDS(1, 2) ",'extras':{'MSFT_screencoverage':[1,0.5,0],'a':1}},"                            \
                  "{'mesh':1," MOVED "},{'mesh':2,'translation':[1,2,3]}]," CHAIN(LIT)
    static const char *const files[] = {SCENE MARKED, "'extensionsRequired':['MSFT_lod']," MARKED};
    for (size_t i = 0; i < 4; i++) {
        const plinth_scene *scene = load_sheet(files[i / 2], (plinth_options){.keep_all = i % 2});
        assert_true(scene->node_count == 1 && scene->mesh_count == 1 && scene->draw_count == 1);
        assert_int_equal(scene->warning_count, 0);
        assert_false(scene->asset->is_partly_loaded);
        assert_int_equal(scene->asset->kept_extension_count, 0);
        assert_null(scene->nodes[0]->extensions);
        assert_string_equal(scene->nodes[0]->extras, "{\"a\":1}");
        assert_int_equal(scene->buffers[0]->index_count, FULL_COUNT * 21 / 16);
        assert_roof_levels(scene, scene->draws[0], 1);
        plinth_scene_free(scene);
    }
}

static void lod_count_only_limits_them(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_sheet(SCENE NODES CHAIN(LIT), (plinth_options){.lod_count = 1});
    assert_int_equal(scene->draws[0]->part->lod_count, 1);
    assert_true(scene->draws[0]->part->lods[0]->error == 0.25F);
    plinth_scene_free(scene);
    scene = load_sheet(SCENE NODES CHAIN(LIT), (plinth_options){.lod_count = 5});
    assert_roof_levels(scene, scene->draws[0], 1);
    plinth_scene_free(scene);
}

static void levels_hold_under_any_options(void **state) {
    (void)state;
    static const char *const files[] = {SCENE NODES CHAIN(LIT), SCENE NODES CHAIN(BARE),
                                        SCENE NODES CHAIN(BARE ",'targets':[{'POSITION':1}]"),
                                        SCENE NODES CHAIN(LIT ",'targets':[{'POSITION':1}]")};
    static const plinth_attribute layout[] = {{PLINTH_POSITION, PLINTH_FLOAT32, 3, 0, 0, 0},
                                              {PLINTH_TANGENT, PLINTH_SNORM8, 4, 12, 0, 0}};
    for (uint64_t round = 0, seed = 1; round < 400; round++) {
        uint64_t bits = random_bits(&seed);
        plinth_options options = {.indices = bits & 1 ? PLINTH_INDICES_16 : PLINTH_INDICES_32,
                                  .normals = (plinth_normals)random_below(&seed, 4),
                                  .tangents = (plinth_tangents)random_below(&seed, 3),
                                  .up = (plinth_axis)random_below(&seed, 4),
                                  .scale = bits >> 1 & 1 ? 3 : 1,
                                  .left_handed = bits >> 2 & 1,
                                  .clockwise = bits >> 3 & 1,
                                  .merge = bits >> 4 & 1,
                                  .weld = bits >> 5 & 1,
                                  .fit = bits >> 6 & 1,
                                  .source_indices = bits >> 7 & 1,
                                  .absolute_indices = bits >> 8 & 1,
                                  .adjacency = bits >> 9 & 1,
                                  .flip_v = bits >> 10 & 1,
                                  .layout = bits >> 11 & 1 ? layout : NULL,
                                  .layout_count = bits >> 11 & 1 ? 1 + (bits >> 12 & 1) : 0};
#ifdef PL_HAS_MESHOPTIMIZER
        options.optimize = bits >> 13 & 1;
        options.meshlets = bits >> 14 & 1;
#endif
        const plinth_scene *scene = load_sheet(files[round % COUNT_OF(files)], options);
        assert_int_equal(scene->warning_count, 0);
        assert_roof_levels(scene, scene->draws[0], options.scale);
        plinth_scene_free(scene);
    }
}

static void a_level_takes_the_tangents_of_its_side_of_a_mirror(void **state) {
    (void)state;
    for (int flips = 0; flips < 2; flips++) {
        const plinth_scene *scene =
            load_sheet(SCENE NODES CHAIN(LIT),
                       (plinth_options){.tangents = PLINTH_TANGENTS_ALL, .flip_v = flips});
        const plinth_draw *draw = scene->draws[0];
        assert_int_equal(draw->vertex_count, (SIDE + 2) * (SIDE + 1));
        for (size_t i = 0; i < draw->part->lods[1]->index_count; i++) {
            bool is_left = i / 6 % 2 == 0;
            pl_vector tangent = vector_at_vertex(draw, lod_index_at(draw, 1, i), PLINTH_TANGENT);
            assert_float_equal(tangent.x, is_left ? 1 : -1, 1e-3);
        }
        plinth_scene_free(scene);
    }
}

static void each_primitive_has_a_chain_of_its_own(void **state) {
    (void)state;
#define SKIPPED "{'attributes':{}},"
#define POINTS "{" BARE ",'mode':0},"
#define OTHER "'attributes':{'POSITION':" OTHER_POSITIONS ",'NORMAL':1,'TEXCOORD_0':2}"
    /* The first is streamed and then gathered, as it has unused vertices, so the rest move down. */
    const plinth_scene *scene = load_sheet(
        SCENE NODES "'meshes':[" MESH(
            SKIPPED POINTS PRIMITIVE(OTHER, FINE) "," PRIMITIVE(LIT, FULL) "," PRIMITIVE(LIT, FULL) "," PRIMITIVE(
                LIT,
                FULL)) "," MESH(SKIPPED POINTS
                                    LEVEL(OTHER, COARSE, 1) "," LEVEL(LIT, FINE, 0.25) "," LEVEL(LIT, FINE, 0.25) "," LEVEL(
                                        LIT, FULL,
                                        0)) "," MESH(SKIPPED POINTS
                                                         LEVEL(OTHER, COARSE, 1) "," LEVEL(
                                                             LIT, COARSE,
                                                             0.5) "," LEVEL(LIT, COARSE,
                                                                            0.5) "," LEVEL(LIT,
                                                                                           FULL,
                                                                                           0)) "]",
        (plinth_options){0});
    assert_only_warning(scene, "empty-primitive");
    const plinth_draw *const *draws = scene->draws;
    assert_true(draws[0]->part->lod_count == 0 && draws[4]->part->lod_count == 0);
    assert_int_equal(draws[1]->part->lod_count, 1);
    assert_float_equal(area_of_level(scene, draws[1], 0), sqrt(2), 1e-4);
    assert_roof_levels(scene, draws[2], 1);
    assert_roof_levels(scene, draws[3], 1);
    assert_int_equal(draws[2]->first_index, draws[3]->first_index);
    plinth_scene_free(scene);
}

static void merging_joins_the_levels_of_each_copy(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_sheet("'scenes':[{'nodes':[0,3]}],'nodes':[{'mesh':0," IDS(
                       1, 2) "},{'mesh':1},{'mesh':2},"
                             "{'mesh':0,'scale':[-2,2,2]," IDS(1, 2) "}]," CHAIN(LIT),
                   (plinth_options){.merge = true});
    const plinth_draw *draw = scene->draws[0];
    assert_true(scene->draw_count == 1 && scene->warning_count == 0 && draw->part->lod_count == 2);
    assert_int_equal(draw->part->lods[1]->index_count, 2 * FULL_COUNT / 16);
    assert_true(draw->part->lods[0]->error == 0.5F && draw->part->lods[1]->error == 1);
    assert_float_equal(area_of_level(scene, draw, 1), sqrt(50), 1e-4);
    plinth_scene_free(scene);
}

static void assert_dropped_or_made_anew(const char *text, plinth_options options) {
    const plinth_scene *scene = load_text(text, &options);
    assert_int_equal(scene->draws[0]->part->lod_count, 0);
    assert_only_warning(scene, "dropped-lod");
    plinth_scene_free(scene);
#ifdef PL_HAS_MESHOPTIMIZER
    options.lod_count = 1;
    scene = load_text(text, &options);
    assert_true(scene->draws[0]->part->lod_count == 1 && scene->warning_count == 0);
    assert_true(scene->draws[0]->part->lods[0]->error < 0.1F);
    plinth_scene_free(scene);
#endif
}

static void levels_that_cannot_follow_are_dropped(void **state) {
    (void)state;
    char *text = sheet_text(SCENE NODES CHAIN(LIT), 256);
    assert_dropped_or_made_anew(text, (plinth_options){.indices = PLINTH_INDICES_16});
#ifdef PL_HAS_MESHOPTIMIZER
    assert_dropped_or_made_anew(text, (plinth_options){.simplify = 0.9F});
#endif
    const plinth_scene *scene = load_text(text, &(plinth_options){.indices = PLINTH_INDICES_NONE});
    assert_true(scene->draws[0]->part->lod_count == 0 && scene->node_count == 1);
    plinth_scene_free(scene);
    free(text);
    /* Loading checks that what is left is still in range, and coarser at each level. */
    for (int step = 1; step < 16; step++) {
        plinth_options options = {.weld = true, .weld_distance = 0.1F * (float)step};
        scene = load_sheet(SCENE NODES CHAIN(LIT), options);
        assert_int_equal(scene->draws[0]->part->lod_count == 0,
                         find_warning(scene, "dropped-lod") != NULL);
        plinth_scene_free(scene);
    }
}

#define UNSTATED                                                                                   \
    "'meshes':[" MESH(PRIMITIVE(LIT, FULL)) "," MESH(PRIMITIVE(LIT, FINE)) "," MESH(               \
        LEVEL(LIT, ROUGH, 'far')) "]"

static void errors_that_are_not_stated_are_measured(void **state) {
    (void)state;
    const plinth_scene *scene = load_sheet(SCENE NODES UNSTATED, (plinth_options){0});
    const plinth_part *part = scene->draws[0]->part;
    assert_float_equal(part->lods[0]->error, 0.0085, 0.0016);
    assert_float_equal(part->lods[1]->error, 0.505, 0.0051);
    assert_int_equal(scene->warning_count, 0);
    plinth_scene_free(scene);
}

/* ---- Other levels -------------------------------------------------------------------------- */

static void other_levels_are_never_drawn_beside_the_finest(void **state) {
    (void)state;
#define OWN_VERTICES "'meshes':[" MESH(PRIMITIVE(LIT, FULL)) "," MESH(PRIMITIVE(OTHER, FINE)) "]"
#define PAIR(level) "'nodes':[{'mesh':0," IDS(1) "},{" level "}],"
    static const char *const files[] = {
        SCENE PAIR("'mesh':1") OWN_VERTICES,
        PAIR("'mesh':1") OWN_VERTICES,
        "'scenes':[{'nodes':[1,0]}]," PAIR("'mesh':1") OWN_VERTICES,
        SCENE PAIR("'mesh':1,'scale':[2,2,2]") CHAIN(LIT),
        SCENE "'nodes':[{'mesh':0,'children':[1]," IDS(1) "},{'mesh':1}]," OWN_VERTICES,
        "'nodes':[{'children':[2]," IDS(1) "},{'children':[3]},{'mesh':0},{'mesh':1}]," CHAIN(LIT)};
    for (size_t i = 0; i < 2 * COUNT_OF(files); i++) {
        const plinth_scene *scene = load_sheet(files[i / 2], (plinth_options){.keep_all = i % 2});
        assert_int_equal(scene->draw_count, 1);
        assert_int_equal(scene->draws[0]->index_count, FULL_COUNT);
        assert_int_equal(scene->draws[0]->part->lod_count, 0);
        assert_only_warning(scene, "dropped-lod");
        assert_true(i % 2 == 0 || scene->node_count > 1);
        for (size_t k = 0; k < scene->node_count; k++) {
            const plinth_node *node = scene->nodes[k];
            assert_int_equal(node->hidden, node->file_index == 1);
            assert_int_equal(node->extensions && strstr(node->extensions, "MSFT_lod"),
                             node->file_index == 0);
        }
        plinth_scene_free(scene);
    }
}

static void a_forest_with_large_levels_is_within_the_limits(void **state) {
    (void)state;
    enum {
        TREES = 5000
    };
    test_text members = {0};
    text_add(&members, "'nodes':[{'mesh':1}");
    for (size_t i = 0; i < TREES; i++) {
        text_add(&members, ",{'mesh':0," IDS(0) "}");
    }
    text_add(&members, "],'meshes':[" MESH(PRIMITIVE(BARE, ROUGH)) ",{'primitives':[{}");
    for (size_t i = 0; i < TREES; i++) {
        text_add(&members, ",{'attributes':{}}");
    }
    text_add(&members, "]}]");
    const plinth_scene *scene = load_sheet(members.bytes, (plinth_options){0});
    assert_int_equal(scene->draw_count, TREES);
    plinth_scene_free(scene);
    free(members.bytes);
}

static void a_scene_may_show_a_level_alone(void **state) {
    (void)state;
    static const char file[] = "'scenes':[{'nodes':[1]},{'nodes':[0]}]," NODES CHAIN(LIT);
    for (int keeps_all = 0; keeps_all < 2; keeps_all++) {
        const plinth_scene *scene = load_sheet(file, (plinth_options){.keep_all = keeps_all});
        assert_int_equal(scene->draw_count, 1);
        assert_int_equal(scene->draws[0]->index_count, FULL_COUNT / 4);
        plinth_scene_free(scene);
    }
}

static void levels_of_materials_are_warned_of(void **state) {
    (void)state;
    const plinth_scene *scene = load_sheet(
        "'materials':[{" IDS(1) "},{}],'meshes':[" MESH(PRIMITIVE(LIT ",'material':0", FULL)) "]",
        (plinth_options){0});
    assert_only_warning(scene, "dropped-lod");
    assert_int_equal(scene->draws[0]->material->index, 0);
    assert_non_null(strstr(scene->materials[0]->extensions, "MSFT_lod"));
    plinth_scene_free(scene);
}

/* ---- Bad files ----------------------------------------------------------------------------- */

static void bad_levels_are_ignored(void **state) {
    (void)state;
#define WITH_IDS(...) SCENE "'nodes':[{'mesh':0," IDS(__VA_ARGS__) "},{'mesh':1}]," CHAIN(LIT)
#define WITH_INDICES(full, bad)                                                                    \
    SCENE NODES "'meshes':[" MESH(PRIMITIVE(LIT, full)) "," MESH(LEVEL(LIT, COARSE, 1)) "," MESH(  \
        LEVEL(LIT, bad, 2)) "]"
    static const char *const files[] = {
        WITH_IDS(0, 1),
        WITH_IDS(2, 1),
        WITH_IDS(-1, 1, 0.5, 'a', null, [1], 1e30),
        SCENE "'nodes':[{'children':[1]},{'mesh':0," IDS(0, 2) "},{'mesh':1}]," CHAIN(LIT),
        WITH_INDICES(FULL, OUT_OF_RANGE),
        WITH_INDICES(FULL, FINE),
        WITH_INDICES(FULL, "2")};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const plinth_scene *scene = load_sheet(files[i], (plinth_options){0});
        assert_only_warning(scene, "bad-lod");
        assert_true(scene->draw_count == 1 && scene->draws[0]->part->lod_count == 1);
        assert_float_equal(area_of_level(scene, scene->draws[0], 0), sqrt(2), 1e-4);
        plinth_scene_free(scene);
    }
    const plinth_scene *scene = load_sheet(
        "'nodes':[{'mesh':0," IDS(1) "},{'mesh':1," IDS(2) "},{'mesh':2," IDS(0) "}]," CHAIN(LIT),
        (plinth_options){0});
    assert_non_null(find_warning(scene, "bad-lod"));
    assert_true(scene->draw_count == 1 && scene->draws[0]->index_count == FULL_COUNT);
    plinth_scene_free(scene);
    char *text = sheet_text(WITH_INDICES(FULL, "99"), SIDE);
    assert_cause(load_bad_text(text, NULL), "refers to accessors[99]");
    free(text);
}

static void naming_a_large_level_again_and_again_meets_a_limit(void **state) {
    (void)state;
    test_text members = {0};
    text_add(&members, SCENE "'nodes':[{'mesh':0,'extensions':{'MSFT_lod':{'ids':[1");
    for (size_t i = 0; i < 100000; i++) {
        text_add(&members, ",1");
    }
    text_add(&members, "]}}},{'mesh':1}]," CHAIN(LIT));
    char *text = sheet_text(members.bytes, SIDE);
    assert_int_equal(load_bad_text(text, NULL).status, PLINTH_ERROR_LIMIT);
    free(text);
    free(members.bytes);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    static const char *const files[] = {SCENE NODES CHAIN(LIT), SCENE NODES UNSTATED,
                                        SCENE NODES CHAIN(BARE ",'targets':[{'POSITION':1}]"),
                                        SCENE PAIR("'mesh':1") OWN_VERTICES};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char *text = sheet_text(files[i], SIDE);
        assert_any_allocation_may_fail(text, (plinth_options){.keep_all = true});
        assert_any_allocation_may_fail(
            text, (plinth_options){.merge = true, .tangents = PLINTH_TANGENTS_ALL});
        free(text);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(levels_become_ranges_and_leave_no_trace),
        cmocka_unit_test(lod_count_only_limits_them),
        cmocka_unit_test(levels_hold_under_any_options),
        cmocka_unit_test(a_level_takes_the_tangents_of_its_side_of_a_mirror),
        cmocka_unit_test(each_primitive_has_a_chain_of_its_own),
        cmocka_unit_test(merging_joins_the_levels_of_each_copy),
        cmocka_unit_test(levels_that_cannot_follow_are_dropped),
        cmocka_unit_test(errors_that_are_not_stated_are_measured),
        cmocka_unit_test(other_levels_are_never_drawn_beside_the_finest),
        cmocka_unit_test(a_forest_with_large_levels_is_within_the_limits),
        cmocka_unit_test(a_scene_may_show_a_level_alone),
        cmocka_unit_test(levels_of_materials_are_warned_of),
        cmocka_unit_test(bad_levels_are_ignored),
        cmocka_unit_test(naming_a_large_level_again_and_again_meets_a_limit),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Morph targets: sparse and dense, of every attribute, through the mesh steps. */
#include "base/math/vector.h"
#include "support/gltf_text.h"
#include "support/pictures.h"

#include <math.h>
#include <stdlib.h>

/* A flat square of side * side vertices. Each target moves `moved` of them, far apart. */
typedef struct sheet {
    uint32_t side, targets, moved;
    bool has_normals;
    uint32_t skipped_corners; /* so that it uses only some of its vertices */
} sheet;

static uint32_t moved_vertex(sheet shape, uint32_t target, uint32_t i) {
    uint32_t step = shape.side * shape.side / shape.moved;
    return i * step + (7 * target + i) % step;
}

/* In every attribute that moves, this goes into the second component. */
static float delta_of(sheet shape, uint32_t target, uint32_t vertex) {
    uint32_t i = vertex / (shape.side * shape.side / shape.moved);
    return i < shape.moved && moved_vertex(shape, target, i) == vertex ? (float)(i + 1) / 256 : 0;
}

typedef struct document {
    test_text buffers, views;
    size_t count;
} document;

static size_t add_view(document *to, const void *items, size_t count) {
    text_add(&to->buffers, "%s{'byteLength':%zu,'uri':'data:application/gltf-buffer;base64,",
             to->count ? "," : "", 4 * count);
    add_base64(&to->buffers, items, 4 * count);
    text_add(&to->buffers, "'}");
    text_add(&to->views, "%s{'buffer':%zu,'byteLength':%zu}", to->count ? "," : "", to->count,
             4 * count);
    return to->count++;
}

/* Accessors 0 to 3 are the indices, positions, normals, and uvs. */
static void add_square(document *file, test_text *text, sheet shape) {
    size_t side = shape.side, count = side * side, corners = 0;
    uint32_t *indices = calloc(count, 6 * sizeof *indices);
    float *values = calloc(count, 8 * sizeof *values);
    for (size_t i = 0; i < count; i++) {
        size_t row = i / side;
        values[3 * i] = values[6 * count + 2 * i] = (float)(i % side);
        values[3 * i + 2] = (float)row;
        values[3 * (count + i) + 1] = 1;
        const size_t steps[] = {0, side, 1, 1, side, side + 1};
        for (size_t k = 0; i % side < side - 1 && row < side - 1 && k < 6; k++) {
            indices[corners++] = (uint32_t)(i + steps[k]);
        }
    }
    corners -= shape.skipped_corners;
    text_add(text, "{'bufferView':%zu,'componentType':5125,'type':'SCALAR','count':%zu}",
             add_view(file, indices + shape.skipped_corners, corners), corners);
    for (size_t k = 0; k < 3; k++) {
        size_t width = k < 2 ? 3 : 2;
        text_add(text, ",{'bufferView':%zu,'componentType':5126,'type':'VEC%zu','count':%zu}",
                 add_view(file, values + 3 * count * k, width * count), width, count);
    }
    free(indices);
    free(values);
}

/* Two accessors: of three components, and of two. */
static void add_target(document *file, test_text *text, sheet shape, uint32_t target) {
    uint32_t *places = calloc(shape.moved, sizeof *places);
    for (uint32_t i = 0; i < shape.moved; i++) {
        places[i] = moved_vertex(shape, target, i);
    }
    size_t view = add_view(file, places, shape.moved);
    for (size_t width = 3; width >= 2; width--) {
        float *values = calloc(shape.moved, width * sizeof *values);
        for (size_t i = 0; i < shape.moved; i++) {
            values[i * width + 1] = delta_of(shape, target, places[i]);
        }
        text_add(text,
                 ",{'componentType':5126,'type':'VEC%zu','count':%u,'sparse':{'count':%u,'indices':"
                 "{'bufferView':%zu,'componentType':5125},'values':{'bufferView':%zu}}}",
                 width, shape.side * shape.side, shape.moved, view,
                 add_view(file, values, width * shape.moved));
        free(values);
    }
    free(places);
}

static void add_long(test_text *text, const char *key, test_text more) {
    text_add(text, "],'%s':[", key);
    for (size_t i = 0; i < more.size; i += 1000) {
        text_add(text, "%.*s", (int)PL_MIN(more.size - i, 1000), more.bytes + i);
    }
    free(more.bytes);
}

/* The first target has weight 1 at rest. */
static char *sheet_text(sheet shape, bool moves_all) {
    document file = {0};
    test_text text = {0}, targets = {0}, weights = {0};
    text_add(&text, "{'asset':{'version':'2.0'},'nodes':[{'mesh':0}],'accessors':[");
    add_square(&file, &text, shape);
    for (uint32_t i = 0; i < shape.targets; i++) {
        add_target(&file, &text, shape, i);
        text_add(&targets, "%s{'POSITION':%u", i ? "," : "", 4 + 2 * i);
        text_add(&targets, moves_all ? ",'COLOR_0':%u,'TEXCOORD_0':%u}" : "}", 4 + 2 * i,
                 5 + 2 * i);
        text_add(&weights, i ? ",0" : "1");
    }
    add_long(&text, "buffers", file.buffers);
    add_long(&text, "bufferViews", file.views);
    text_add(&text, "],'meshes':[{'primitives':[{'indices':0,'attributes':{'POSITION':1%s%s},'_':[",
             shape.has_normals ? ",'NORMAL':2" : "",
             moves_all ? ",'COLOR_0':2,'TEXCOORD_0':3" : "");
    add_long(&text, "targets", targets);
    text_add(&text, "]}");
    add_long(&text, "weights", weights);
    text_add(&text, "]}]}");
    for (char *quote = text.bytes; (quote = strchr(quote, '\'')) != NULL;) {
        *quote = '"';
    }
    return text.bytes;
}

static const plinth_deltas *find_deltas(const plinth_morph *morph, plinth_semantic semantic) {
    for (size_t i = 0; i < morph->deltas_count; i++) {
        if (morph->deltas[i]->semantic == semantic) {
            return morph->deltas[i];
        }
    }
    return NULL;
}

static void assert_deltas(const plinth_part *part, sheet shape, uint32_t target,
                          plinth_semantic semantic, float factor) {
    const plinth_deltas *deltas = find_deltas(part->morphs[target], semantic);
    size_t next = 0;
    for (size_t i = 0; i < part->vertex_count; i++) {
        bool is_listed =
            deltas && next < deltas->count && (!deltas->vertices || deltas->vertices[next] == i);
        float wanted = factor * delta_of(shape, target, part->source_indices[i]);
        assert_true(is_listed ? wanted != 0 || !deltas->vertices : wanted == 0);
        for (size_t c = 0; is_listed && c < deltas->width; c++) {
            assert_true(deltas->values[next * deltas->width + c] == (c == 1 ? wanted : 0));
        }
        next += is_listed;
    }
}

static void each_vertex_keeps_its_deltas_through_any_steps(void **state) {
    (void)state;
    bool can_simplify = strstr(plinth_features(), "meshoptimizer") != NULL;
    for (uint64_t seed = 0; seed < 60; seed++) {
        uint64_t bits = seed;
        sheet shape = {9, 3, seed % 5 ? 6 : 81, random_below(&bits, 2),
                       48 * random_below(&bits, 2)};
        plinth_options options = {.source_indices = true, .morphs = (plinth_morphs)(seed % 3)};
        options.indices = (plinth_indices)random_below(&bits, 3);
        options.normals = (plinth_normals)random_below(&bits, 4);
        options.tangents = (plinth_tangents)random_below(&bits, 3);
        options.scale = (float)(1 + random_below(&bits, 2));
        options.flip_v = random_below(&bits, 2);
        options.bottom_left_uvs = random_below(&bits, 2);
        options.weld = options.merge = random_below(&bits, 2);
        options.optimize = random_below(&bits, 2) && can_simplify;
        options.simplify = random_below(&bits, 4) == 0 && can_simplify ? 0.5F : 0;
        char *text = sheet_text(shape, true);
        const plinth_scene *scene = load_text(text, &options);
        const plinth_part *part = scene->draws[0]->part;
        for (uint32_t i = 0; i < shape.targets; i++) {
            assert_deltas(part, shape, i, PLINTH_POSITION, options.scale);
            assert_deltas(part, shape, i, PLINTH_COLOR, 1);
            assert_deltas(part, shape, i, PLINTH_UV,
                          options.flip_v == options.bottom_left_uvs ? 1 : -1);
            bool is_sparse = options.morphs == PLINTH_MORPHS_SPARSE && shape.moved == 6;
            assert_true(options.simplify > 0 || !part->morphs[i]->positions == is_sparse);
        }
        float *placed = calloc(part->vertex_count, 2 * sizeof(float)), top = 0;
        assert_true(plinth_deform(scene->draws[0], NULL, PLINTH_POSITION, 0, 2, placed));
        for (size_t i = 0; i < part->vertex_count; i++) {
            assert_true(placed[2 * i + 1] ==
                        options.scale * delta_of(shape, 0, part->source_indices[i]));
            top = fmaxf(top, placed[2 * i + 1]);
        }
        assert_true(scene->bounds.max[1] == top);
        free(placed);
        free(text);
        plinth_scene_free(scene);
    }
}

/* Each made normal must be the direction of its morphed triangles' normals, added up. */
static void assert_normals_follow(const plinth_draw *draw, const plinth_pose *pose,
                                  bool is_smooth) {
    float *points = calloc(draw->vertex_count, 6 * sizeof(float));
    float *normals = points + 3 * (size_t)draw->vertex_count;
    pl_vector *sums = calloc(draw->vertex_count, sizeof *sums);
    assert_true(plinth_deform(draw, pose, PLINTH_POSITION, 0, 3, points));
    assert_true(plinth_deform(draw, pose, PLINTH_NORMAL, 0, 3, normals));
    for (size_t i = 0; i < draw_corner_count(draw); i++) {
        pl_vector a = pl_vector_at(points, index_at(draw, i / 3 * 3));
        pl_vector b = pl_vector_at(points, index_at(draw, i / 3 * 3 + 1));
        pl_vector c = pl_vector_at(points, index_at(draw, i / 3 * 3 + 2));
        uint32_t fan =
            is_smooth ? draw->part->source_indices[index_at(draw, i)] : index_at(draw, i);
        sums[fan] = pl_plus(sums[fan], pl_cross(pl_minus(b, a), pl_minus(c, a)));
    }
    for (uint32_t i = 0; i < draw->vertex_count; i++) {
        pl_vector sum = sums[is_smooth ? draw->part->source_indices[i] : i];
        sum = pl_scaled(sum, 1 / sqrt(pl_dot(sum, sum)));
        assert_vector(normals + 3 * (size_t)i, 1e-5F, (float)sum.x, (float)sum.y, (float)sum.z);
    }
    free(points);
    free(sums);
}

static void made_normals_follow_sparse_targets(void **state) {
    (void)state;
    char *text = sheet_text((sheet){.side = 20, .targets = 4, .moved = 9}, false);
    for (int choice = 0; choice < 8; choice++) {
        plinth_options options = {.source_indices = true,
                                  .normals = choice & 1 ? PLINTH_NORMALS_SMOOTH : 0,
                                  .morphs = choice & 2 ? PLINTH_MORPHS_SPARSE : 0,
                                  .indices = choice & 4 ? PLINTH_INDICES_NONE : 0};
        const plinth_scene *scene = load_text(text, &options);
        const plinth_draw *draw = scene->draws[0];
        plinth_pose *pose = plinth_pose_create(scene);
        for (size_t i = 0; i < 4; i++) {
            plinth_pose_set_morph_weight(pose, draw->node, i, 1);
            assert_normals_follow(draw, pose, choice & 1);
            plinth_pose_set_morph_weight(pose, draw->node, i, 0);
            assert_int_equal(!find_deltas(draw->part->morphs[i], PLINTH_NORMAL)->vertices,
                             !(choice & 2));
        }
        plinth_pose_free(pose);
        plinth_scene_free(scene);
    }
    free(text);
}

/* Dense, they would take 60 MB with the file's normals, and 700 MB with flat ones. */
static void many_sparse_targets_stay_small(void **state) {
    (void)state;
    for (int has_normals = 0; has_normals < 2; has_normals++) {
        char *text = sheet_text((sheet){100, 500, 40, has_normals, 0}, false);
        const plinth_scene *scene =
            load_text(text, &(plinth_options){.memory_limit = (has_normals ? 8U : 24U) << 20});
        const plinth_morph *last = scene->draws[0]->part->morphs[499];
        assert_true(!last->positions && !last->normals);
        assert_in_range(find_deltas(last, PLINTH_POSITION)->count, 40, has_normals ? 40 : 240);
        plinth_scene_free(scene);
        free(text);
    }
}

static void what_a_target_cannot_move_is_named(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_gltf("'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'attributes':{'POSITION':0,"
                  "'_HEAT':0},'targets':[{'POSITION':0,'_HEAT':0}]}]}]",
                  (const gltf_floats[]){GLTF_TRIANGLE, {0}}, NULL);
    assert_non_null(strstr(find_warning(scene, "skipped-attribute")->message, "_HEAT"));
    assert_non_null(scene->draws[0]->part->morphs[0]->positions);
    plinth_scene_free(scene);
    assert_cause(load_bad_text("v 0 0 0", &(plinth_options){.morphs = 3}), "options.morphs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_vertex_keeps_its_deltas_through_any_steps),
        cmocka_unit_test(made_normals_follow_sparse_targets),
        cmocka_unit_test(many_sparse_targets_stay_small),
        cmocka_unit_test(what_a_target_cannot_move_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

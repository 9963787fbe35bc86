/* Collada's primitives, accessors, nodes, instances and origins. */
#include "collada/dae_text.h"

#include <stdio.h>

#define ONE(geometry) COLLADA(geometry SCENE(NODE("n", PLACE("g"))))
#define STRIP_POSITIONS "0 0 0 1 0 0 0 1 0 1 1 0 0 2 0 1 2 0"

/* Of the triangles as seen from +z: those that face away count too, but only in `total`. */
static double facing_area(const plinth_draw *draw, double *total) {
    double sum = *total = 0;
    for (size_t i = 0; i < draw->index_count; i += 3) {
        const float *a = corner_value(draw, i, PLINTH_POSITION);
        const float *b = corner_value(draw, i + 1, PLINTH_POSITION);
        const float *c = corner_value(draw, i + 2, PLINTH_POSITION);
        double area =
            (((double)b[0] - a[0]) * (c[1] - a[1]) - ((double)b[1] - a[1]) * (c[0] - a[0])) / 2;
        sum += area;
        *total += fabs(area);
    }
    return sum;
}

static void assert_area(const char *text, double wanted) {
    const plinth_scene *scene = load_clean(text);
    double total;
    assert_float_equal((float)facing_area(scene->draws[0], &total), (float)wanted, 1e-3F);
    assert_float_equal((float)total, (float)fabs(wanted), 1e-3F);
    plinth_scene_free(scene);
}

static void every_primitive_faces_forward(void **state) {
    (void)state;
    // clang-format off
    assert_area(ONE(GEOMETRY("g", STRIP_POSITIONS, TAG("tristrips", VERTEX "<p>0 1 2 3 4</p><p>4 3 5</p><p/>"))), 2);
    assert_area(ONE(GEOMETRY("g", STRIP_POSITIONS, TAG("trifans", VERTEX "<p>0 1 3 5 4</p>"))), 2);
    assert_area(ONE(GEOMETRY("g", STRIP_POSITIONS, TAG("polygons", VERTEX "<p>0 1 3 2</p><p>2 3 5</p>"))), 1.5);
    assert_area(ONE(GEOMETRY("g", STRIP_POSITIONS,
        TAG("polylist", VERTEX "<vcount>4 0 3</vcount><p>0 1 3 2 2 3 5</p>"))), 1.5);
    const plinth_scene *scene = load_clean(ONE(GEOMETRY("g", STRIP_POSITIONS,
        TAG("lines", VERTEX "<p>0 1 2 3</p>") TAG("linestrips", VERTEX "<p>0 2 4</p><p>1 5</p>")
        TAG("polylist", VERTEX "<vcount>2 1</vcount><p>4 5 3</p>"))));
    // clang-format on
    assert_int_equal(scene->draw_count, 2);
    assert_int_equal(scene->draws[0]->topology, PLINTH_LINES);
    assert_int_equal(scene->draws[0]->index_count, 12);
    assert_int_equal(scene->draws[1]->topology, PLINTH_POINTS);
    plinth_scene_free(scene);
}

/* A plate whose cells each may have a star-shaped hole, or a square one in line with the others. */
static void holes_are_cut_exactly(void **state) {
    (void)state;
    for (uint64_t round = 0, seed = 1; round < 200; round++) {
        test_text points = {0}, rings = {0}, text = {0};
        text_add(&points, "0 0 0 6 0 0 6 6 0 0 6 0");
        double area = 36;
        for (unsigned cell = 0, count = 4; cell < 36; cell++) {
            bool is_square = round % 2 == 0 && random_below(&seed, 4) > 0;
            unsigned size = is_square ? 4 : random_below(&seed, 3) * 5;
            double turn = random_below(&seed, 2) ? 6.2831853 : -6.2831853, x[10], y[10], own = 0;
            text_add(&rings, "<h>");
            for (unsigned i = 0; i < size; i++) {
                double radius = is_square ? 0.3536 : random_between(&seed, 0.1, 0.45);
                x[i] = rint(64 * radius * cos(turn * (i + 0.5) / size)) / 64;
                y[i] = rint(64 * radius * sin(turn * (i + 0.5) / size)) / 64;
                text_add(&points, " %.9g %.9g 0", cell % 6 + 0.5 + x[i],
                         floor(cell / 6.0) + 0.5 + y[i]);
                text_add(&rings, " %u", count++);
            }
            for (unsigned i = 0; i < size; i++) {
                own += (x[i] * y[(i + 1) % size] - y[i] * x[(i + 1) % size]) / 2;
            }
            text_add(&rings, "</h>");
            area -= fabs(own);
        }
        text_add(&text, ONE(GEOMETRY("g", "%s", TAG("polygons", VERTEX "<ph><p>%s</p>%s</ph>"))),
                 points.bytes, round % 3 ? "0 1 2 3" : "3 2 1 0", rings.bytes);
        assert_area(text.bytes, round % 3 ? area : -area);
        free(points.bytes), free(rings.bytes), free(text.bytes);
    }
}

/* With a hole in each unit square. */
static char *plate_text(unsigned columns, unsigned rows) {
    test_text points = {0}, rings = {0}, text = {0};
    text_add(&points, "0 0 0 %u 0 0 %u %u 0 0 %u 0", columns, columns, rows, rows);
    for (unsigned i = 0; i < columns * rows; i++) {
        unsigned x = i % columns, y = i / columns;
        text_add(&points, " %u.25 %u.25 0 %u.25 %u.75 0 %u.75 %u.25 0", x, y, x, y, x, y);
        text_add(&rings, "<h>%u %u %u</h>", 4 + 3 * i, 5 + 3 * i, 6 + 3 * i);
    }
    text_add(&text, ONE(GEOMETRY("g", "%s", TAG("polygons", VERTEX "<ph><p>0 1 2 3</p>%s</ph>"))),
             points.bytes, rings.bytes);
    free(points.bytes), free(rings.bytes);
    return text.bytes;
}

static void thousands_of_holes(void **state) {
    (void)state;
    char *plate = plate_text(100, 100), *row = plate_text(20000, 1);
    assert_area(plate, 8750);
    plinth_error error = load_bad_text(row, NULL);
    assert_int_equal(error.status, PLINTH_ERROR_LIMIT);
    assert_non_null(strstr(error.cause, "too many holes"));
    free(plate), free(row);
}

static void accessors_skip_what_has_no_name(void **state) {
    (void)state;
    // clang-format off
    const plinth_scene *scene = load_clean(ONE(
        "<library_geometries><geometry id='g'><mesh><source id='p'>"
        "<float_array id='all'>9 9  1 9 2 3 .25  4 9 5 6 .5  7 9 8 0,5 .75</float_array>"
        "<technique_common><accessor source='#all' count='3' offset='2' stride='5'>"
        "<param name='X'/><param type='float'/><param name='Y'/><param name='Z'/></accessor>"
        "</technique_common></source><source id='t'><technique_common>"
        "<accessor source='#all' count='3' offset='5' stride='5'><param name='ST' type='float2'/>"
        "</accessor></technique_common></source>"
        "<vertices id='v'>" INPUT("POSITION", "p", 0) INPUT("TEXCOORD", "t", 0) "</vertices>"
        TAG("triangles", INPUT("VERTEX", "v", 1) "<p>7 0 7 1.0 7 2</p>")
        "</mesh></geometry></library_geometries>"));
    // clang-format on
    assert_vector(corner_value(scene->draws[0], 1, PLINTH_POSITION), 0, 4, 5, 6);
    assert_vector(corner_value(scene->draws[0], 2, PLINTH_POSITION), 0, 7, 8, 0.5F);
    assert_vector(corner_value(scene->draws[0], 0, PLINTH_UV), 0, 3, 0.75F);
    plinth_scene_free(scene);
}

static void sets_tangents_and_repeated_values(void **state) {
    (void)state;
    // clang-format off
    const plinth_scene *scene = load_clean(ONE(GEOMETRY("g", STRIP_POSITIONS,
        SOURCE("n", 3, "0 0 2") SOURCE("t", 3, "1 0 0") SOURCE("b", 3, "0 -1 0")
        SOURCE("uv", 2, "0 0 1 0 0 1 0 1 1 0 1 1") SOURCE("uv2", 3, ".5 .25 0") SOURCE("c", 3, "1 .5 0")
        SOURCE("c2", 4, "0 0 1 .5")
        TAG("triangles", VERTEX INPUT("NORMAL", "n", 1) INPUT("TEXTANGENT", "t", 1)
            INPUT("TEXBINORMAL", "b", 1) INPUT("TEXCOORD", "uv", 2) INPUT("TEXCOORD", "uv2", 1)
            INPUT("COLOR", "c", 1) INPUT("COLOR", "c2", 1) "<p>0 0 0 1 0 1 2 0 2 2 0 3 1 0 4 3 0 5</p>"))));
    // clang-format on
    const plinth_draw *draw = scene->draws[0];
    assert_int_equal(draw->vertex_count, 4);
    assert_vector(corner_value(draw, 5, PLINTH_NORMAL), 0, 0, 0, 1);
    assert_vector(corner_value(draw, 5, PLINTH_TANGENT), 0, 1, 0, 0, -1);
    assert_vector(corner_value(draw, 5, PLINTH_COLOR), 1e-3F, 1, 0.214F, 0, 1);
    decoded_value uv = decoded_corner(draw, 5, PLINTH_UV, 1);
    decoded_value color = decoded_corner(draw, 5, PLINTH_COLOR, 1);
    assert_vector(uv.at, 0, 0.5F, 0.75F);
    assert_vector(color.at, 1e-4F, 0, 0, 1, 0.5F);
    plinth_scene_free(scene);
}

static void primitives_may_have_sources_of_their_own(void **state) {
    (void)state;
    // clang-format off
    const plinth_scene *scene = load_clean(ONE(GEOMETRY("g", STRIP_POSITIONS,
        SOURCE("a", 2, "1 1") SOURCE("b", 2, "2 2")
        TAG("triangles", VERTEX INPUT("TEXCOORD", "a", 1) "<p>0 0 1 0 2 0</p>")
        TAG("triangles", VERTEX INPUT("TEXCOORD", "b", 1) "<p>2 0 1 0 3 -1</p>") FACES("2 3 4"))));
    // clang-format on
    assert_vector(corner_value(scene->draws[0], 0, PLINTH_UV), 0, 1, 0);
    assert_vector(corner_value(scene->draws[0], 3, PLINTH_UV), 0, 2, -1);
    assert_vector(corner_value(scene->draws[0], 5, PLINTH_UV), 0, 0, 0);
    assert_null(corner_value(scene->draws[1], 0, PLINTH_UV));
    plinth_scene_free(scene);
}

#define WITH(semantic, source, indices)                                                            \
    ONE(GEOMETRY("g", STRIP_POSITIONS,                                                             \
                 source TAG("triangles", VERTEX INPUT(semantic, "x", 1) TAG("p", indices))))

static void bad_data_is_named(void **state) {
    (void)state;
    static const char *const refused[][2] = {
        {ONE(GEOMETRY("g", STRIP_POSITIONS, FACES("0 1 6"))), "none of its 6 positions"},
        {ONE(GEOMETRY("g", STRIP_POSITIONS, FACES("0 1 2.5"))), "none of its 6 positions"},
        {ONE(GEOMETRY("g", STRIP_POSITIONS, FACES("0 1 2 3"))), "whole faces"},
        {ONE(GEOMETRY("g", STRIP_POSITIONS,
                      TAG("polylist", VERTEX "<vcount>4</vcount><p>0 1 2</p>"))),
         "whole faces"},
        {COLLADA(SCENE(NODE("a", NODE("b", "<instance_node url='#a'/>")))), "cycle"},
        {"<COLLADA><asset>", "unfinished"}};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        plinth_error error = load_bad_text(refused[i][0], NULL);
        assert_int_equal(error.status, PLINTH_ERROR_DATA);
        assert_non_null(strstr(error.cause, refused[i][1]));
    }
    assert_warns(WITH("NORMAL", SOURCE("x", 3, "0 0 0"), "0 0 1 0 2 0"), "bad-normal", "length");
    assert_warns(WITH("NORMAL", SOURCE("x", 3, "0 0 1"), "0 0 1 0 2 1"), "bad-normal-index",
                 "normal");
    assert_warns(WITH("TEXCOORD", SOURCE("x", 2, "NaN 1"), "0 0 1 0 2 0"), "bad-uv", "no number");
    assert_warns(WITH("TEXCOORD", "", "0 0 1 0 2 0"), "bad-reference", "'#x'");
    assert_warns(WITH("HEAT", SOURCE("x", 1, "1"), "0 0 1 0 2 0"), "dropped-attribute", "HEAT");
    assert_warns(
        ONE("<library_geometries><geometry id='g'><spline/></geometry></library_geometries>"),
        "unsupported-content", "spline");
    assert_warns(COLLADA(SCENE(NODE("n", "<instance_node url='b.dae#n'/>"))), "bad-reference",
                 "another file");
    assert_warns(COLLADA(SCENE(NODE("n", "<scale>1 2</scale>"))), "bad-transform", "scale");
}

#define ONE_BAD "0 0 0 1 0 0 0 1 0 1 1 -1.#IND00 .1 .1 0 .2 .1 0"

static void faces_that_are_unusable_are_left_out(void **state) {
    (void)state;
    // clang-format off
    static const struct {
        const char *text, *code;
        size_t index_count;
    } rows[] = {
        {ONE(GEOMETRY("g", ONE_BAD, FACES("0 1 2 2 1 3 0 5 2"))), "bad-position", 6},
        {ONE(GEOMETRY("g", ONE_BAD, TAG("tristrips", VERTEX "<p>0 1 2 3</p>"))), "bad-position", 3},
        {ONE(GEOMETRY("g", ONE_BAD, TAG("polygons", VERTEX "<p>0 1 2</p><ph><p>0 1 2</p><h>3 4 5</h></ph>"))), "bad-position", 3},
        {ONE(GEOMETRY("g", ONE_BAD, TAG("lines", VERTEX "<p>0 3</p>") FACES("0 1 2"))), "bad-position", 3},
        {ONE(GEOMETRY("g", STRIP_POSITIONS, TAG("lines", VERTEX "<p>0 1 2</p>"))), "bad-count", 2}};
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const plinth_scene *scene = load_text(rows[i].text, NULL);
        assert_non_null(find_warning(scene, rows[i].code));
        assert_int_equal(scene->draw_count, 1);
        assert_int_equal(scene->draws[0]->index_count, rows[i].index_count);
        plinth_scene_free(scene);
    }
    assert_area(ONE(GEOMETRY("g", ONE_BAD, FACES("0 1 2"))), 0.5);
}

#define RAISED(attributes, z)                                                                      \
    "<node " attributes "><translate>0 0 " #z "</translate>" PLACE("g") "</node>"
#define COPY(id) "<instance_node url='#" id "'/>"

static void an_instance_finds_its_node(void **state) {
    (void)state;
    // clang-format off
    static const char *const texts[] = {
        COLLADA(TRIANGLE("g") SCENE(NODE("a", COPY("Door")) RAISED("id='b' name='Door'", 3))),
        COLLADA(TRIANGLE("g") SCENE(NODE("a", COPY("a"))) TAG("library_nodes", RAISED("id='a'", 3))),
        COLLADA(TRIANGLE("g") TAG("library_nodes", RAISED("id='b'", 1) RAISED("id='b'", 3)) SCENE(NODE("a", COPY("b")))),
        COLLADA(TRIANGLE("g") SCENE(NODE("a", COPY("c")) RAISED("id='b' name='c'", 1) RAISED("id='c'", 3)))};
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const plinth_scene *scene = load_clean(texts[i]);
        assert_ptr_equal(scene->nodes[1]->parent, scene->nodes[0]);
        assert_true(scene->nodes[1]->mesh && scene->nodes[1]->node_to_parent[14] == 3);
        plinth_scene_free(scene);
    }
    assert_warns(COLLADA(SCENE("<node name='a'>" COPY("a") "</node>")), "bad-reference", "'#a'");
}

static void transforms_units_and_axes(void **state) {
    (void)state;
    static const struct {
        const char *asset, *transform;
        float x[3], y[3]; /* where the corners at (1, 0, 0) and (0, 1, 0) end up */
    } rows[] = {{"",
                 "<translate>0 0 5</translate><rotate>0 0 2 90</rotate><scale>2 3 1</scale>",
                 {0, 2, 5},
                 {-3, 0, 5}},
                {"", "<matrix>1 2 0 3 0 1 0 4 0 0 1 5 0 0 0 1</matrix>", {4, 4, 5}, {5, 5, 5}},
                {"", "<lookat>5 0 0 0 0 0 0 1 0</lookat>", {5, 0, -1}, {5, 1, 0}},
                {"", "<skew>45 0 1 0 1 0 0</skew>", {1, 0, 0}, {1, 1, 0}},
                {"<asset><unit meter='0,5'/><up_axis>Z_UP</up_axis></asset>",
                 "<translate>0 0 2</translate>",
                 {0.5F, 1, 0},
                 {0, 1, -0.5F}},
                {"<asset><unit meter='2'/><up_axis>X_UP</up_axis></asset>"
                 "<asset><up_axis>Z_UP</up_axis></asset>",
                 "",
                 {2, 0, 0},
                 {0, 0, -2}},
                {"<asset><up_axis> X_UP </up_axis></asset>", "", {0, 1, 0}, {-1, 0, 0}},
                {TOOL("Blender 3.4.1"),
                 "<scale>2 3 1</scale><rotate>0 0 1 90</rotate><rotate>0 1 0 0</rotate>"
                 "<rotate>1 0 0 0</rotate><translate>0 0 5</translate>",
                 {0, 2, 5},
                 {-3, 0, 5}}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_text text = {0};
        text_add(&text, COLLADA("%s" TRIANGLE("g") SCENE(NODE("n", "%s" PLACE("g")))),
                 rows[i].asset, rows[i].transform);
        const plinth_scene *scene = load_clean(text.bytes);
        assert_corner(scene->draws[0], NULL, 1, rows[i].x[0], rows[i].x[1], rows[i].x[2]);
        assert_corner(scene->draws[0], NULL, 2, rows[i].y[0], rows[i].y[1], rows[i].y[2]);
        plinth_scene_free(scene);
        free(text.bytes);
    }
}

static void names_and_credits(void **state) {
    (void)state;
    const plinth_scene *scene = load_clean(COLLADA(
        "<asset><contributor><author>Ada</author><authoring_tool>Chisel 2</authoring_tool>"
        "<comments>rough</comments><copyright>CC BY</copyright></contributor><title>Square</title>"
        "</asset>" TRIANGLE("a b") SCENE("<node id='ID7' name='Door'>" PLACE("a%20b") "</node>")));
    assert_string_equal(scene->format, "collada");
    assert_string_equal(scene->nodes[0]->name, "ID7");
    assert_string_equal(scene->nodes[0]->extras, "{\"name\":\"Door\"}");
    assert_string_equal(scene->meshes[0]->name, "a b shape");
    assert_string_equal(scene->asset->generator, "Chisel 2");
    assert_string_equal(scene->asset->copyright, "CC BY");
    assert_string_equal(scene->asset->extras,
                        "{\"title\":\"Square\",\"author\":\"Ada\",\"comment\":\"rough\"}");
    plinth_scene_free(scene);
    scene = load_clean(COLLADA(TRIANGLE("a") TRIANGLE("b")));
    assert_int_equal(scene->draw_count, 2);
    plinth_scene_free(scene);
}

static void instances_share_their_buffers(void **state) {
    (void)state;
    // clang-format off
    static const char text[] = COLLADA(TRIANGLE("g") TRIANGLE("h") MATERIAL("red", "", "") MATERIAL("blue", "", "")
        SCENE(NODE("a", PAINT("g", "red", "")) NODE("b", PAINT("h", "red", "") PAINT("g", "blue", ""))
              NODE("c", PAINT("g", "red", "") "<instance_node url='#b'/>")));
    // clang-format on
    const plinth_scene *scene = load_clean(text);
    assert_int_equal(scene->mesh_count, 2);
    assert_int_equal(scene->draw_count, 6);
    assert_int_equal(scene->buffers[0]->vertex_count, 6);
    assert_string_equal(scene->draws[2]->material->name, "blue");
    assert_int_equal(scene->draws[2]->base_vertex, scene->draws[0]->base_vertex);
    plinth_scene_free(scene);
    scene = load_text(text, &(plinth_options){.merge = true, .instance_limit = 6});
    assert_int_equal(scene->draws[0]->index_count + scene->draws[1]->index_count, 18);
    plinth_scene_free(scene);
    assert_int_equal(load_bad_text(text, &(plinth_options){.instance_limit = 5}).status,
                     PLINTH_ERROR_LIMIT);
}

static void doubling_instances_are_refused_at_once(void **state) {
    (void)state;
    for (int has_mesh = 0; has_mesh < 2; has_mesh++) {
        test_text nodes = {0}, text = {0};
        text_add(&nodes, NODE("n0", "%s"), has_mesh ? PLACE("g") : "");
        for (int i = 1; i <= 80; i++) {
            text_add(&nodes, NODE("n%d", "<instance_node url='#n%d'/><instance_node url='#n%d'/>"),
                     i, i - 1, i - 1);
        }
        text_add(&text, COLLADA(TRIANGLE("g") SCENE("%s")), nodes.bytes);
        plinth_error error = load_bad_text(text.bytes, NULL);
        assert_int_equal(error.status, PLINTH_ERROR_LIMIT);
        assert_true(!has_mesh || strstr(error.cause, "instance_limit"));
        free(nodes.bytes), free(text.bytes);
    }
}

#define FAR "500000.125 5400000.0625 0"
#define FAR_TRIANGLE                                                                               \
    GEOMETRY("g", FAR " 500001.125 5400000.0625 0 500000.125 5400001.0625 0", FACES("0 1 2"))

static void far_models_keep_their_precision(void **state) {
    (void)state;
    // clang-format off
    static const char *const texts[] = {
        ONE(FAR_TRIANGLE),
        COLLADA(TRIANGLE("g") SCENE(NODE("n", TAG("translate", FAR) PLACE("g")))),
        COLLADA(TRIANGLE("g") SCENE(NODE("top", "<rotate>0 0 1 180</rotate>" NODE("n",
            "<rotate>0 0 1 180</rotate>" TAG("translate", FAR) PLACE("g"))))),
        COLLADA(FAR_TRIANGLE SCENE(NODE("n", "<translate>-500000 -5400000 0</translate>" PLACE("g"))))};
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        const plinth_scene *scene = load_clean(texts[i]);
        double x = (i < 3 ? 500000.125 : 0.125) - scene->origin[0];
        double y = (i < 3 ? 5400000.0625 : 0.0625) - scene->origin[1];
        assert_true(fabs(x) + fabs(y) < 2 && (scene->origin[0] == 0) == (i == 3));
        assert_corner(scene->draws[0], NULL, 1, (float)x + 1, (float)y, 0);
        plinth_scene_free(scene);
    }
    const plinth_scene *near_by = load_clean(
        COLLADA(TRIANGLE("g") SCENE(NODE("n", "<translate>20 0 0</translate>" PLACE("g")))));
    assert_true(near_by->origin[0] == 0 && near_by->nodes[0]->node_to_parent[12] == 20);
    plinth_scene_free(near_by);
}

static void a_large_mesh_is_the_same_on_any_threads(void **state) {
    (void)state;
    test_text points = {0}, faces = {0}, text = {0};
    uint64_t seed = 3;
    for (unsigned i = 0; i < 50000; i++) {
        text_add(&points, "%u %.7g %.3e ", i, random_between(&seed, -9, 9),
                 random_between(&seed, -1, 1));
        text_add(&faces, "%u %u %u %u %u %u\n", i, i / 2, (i + 1) % 50000, i / 3, (i + 7) % 50000,
                 i);
    }
    text_add(
        &text,
        ONE(GEOMETRY("g", "%s", TAG("triangles", VERTEX INPUT("TEXCOORD", "p", 1) "<p>%s</p>"))),
        points.bytes, faces.bytes);
    const plinth_scene *plain =
        load_text(text.bytes, &(plinth_options){.threads = 1, .simd = PLINTH_SIMD_NONE});
    const plinth_scene *fast = load_text(text.bytes, &(plinth_options){.threads = 5});
    assert_same_scene(plain, fast);
    for (size_t i = 0; i < 50000; i++) {
        assert_true(corner_value(fast->draws[0], 3 * i, PLINTH_POSITION)[0] == (float)i);
        assert_true(corner_value(fast->draws[0], 3 * i + 2, PLINTH_UV)[0] == (float)i);
    }
    plinth_scene_free(plain);
    plinth_scene_free(fast);
    free(points.bytes), free(faces.bytes), free(text.bytes);
}

static void packaged_models_keep_the_guarantees(void **state) {
    (void)state;
    static const struct {
        const char *name;
        size_t triangles, animations;
    } models[] = {{"library_animation_clips.dae", 52, 2},
                  {"duck.zae", 4212, 0},
                  {"cube_UTF16LE.dae", 12, 0},
                  {"cube_tristrips.dae", 12, 0},
                  {"COLLADA.dae", 6722, 0},
                  {"earthCylindrical.DAE", 1920, 0},
                  {"teapots.DAE", 2976, 0},
                  {"box_nested_animation.dae", 12, 1}};
    for (size_t i = 0; i < COUNT_OF(models); i++) {
        char path[128];
        snprintf(path, sizeof path, "/usr/share/assimp/models/Collada/%s", models[i].name);
        plinth_error error;
        const plinth_scene *scene = plinth_load_file(path, NULL, &error);
        if (error.status == PLINTH_ERROR_FILE) {
            print_message("skipped: the package assimp-testmodels is not installed\n");
            skip();
        }
        assert_string_equal(error.message, "");
        assert_guarantees(scene);
        size_t corners = 0;
        for (size_t k = 0; k < scene->draw_count; k++) {
            corners += scene->draws[k]->index_count;
        }
        assert_int_equal(corners, 3 * models[i].triangles);
        assert_int_equal(scene->animation_count, models[i].animations);
        plinth_scene_free(scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_primitive_faces_forward),
        cmocka_unit_test(holes_are_cut_exactly),
        cmocka_unit_test(thousands_of_holes),
        cmocka_unit_test(accessors_skip_what_has_no_name),
        cmocka_unit_test(sets_tangents_and_repeated_values),
        cmocka_unit_test(primitives_may_have_sources_of_their_own),
        cmocka_unit_test(bad_data_is_named),
        cmocka_unit_test(faces_that_are_unusable_are_left_out),
        cmocka_unit_test(an_instance_finds_its_node),
        cmocka_unit_test(transforms_units_and_axes),
        cmocka_unit_test(names_and_credits),
        cmocka_unit_test(instances_share_their_buffers),
        cmocka_unit_test(doubling_instances_are_refused_at_once),
        cmocka_unit_test(far_models_keep_their_precision),
        cmocka_unit_test(a_large_mesh_is_the_same_on_any_threads),
        cmocka_unit_test(packaged_models_keep_the_guarantees),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* What the comparisons with OpenUSD don't see: normals, curves, points, bad meshes, cameras, lights
 * and precision. */
#include "support/text.h"
#include "usd/usda_text.h"

#define MESH(content) USDA DEF(Mesh, "M", content)
#define HALF_ROOT 0.70710678F

static void assert_first_normal(const char *text, float x, float z) {
    const plinth_scene *scene = load_clean(text);
    assert_vector(corner_value(scene->draws[0], 0, PLINTH_NORMAL), 1e-6, x, 0, z);
    plinth_scene_free(scene);
}

static void a_subdivision_surface_is_smooth_and_polygons_are_flat(void **state) {
    (void)state;
#define NORMALS "normal3f[] normals = [(-2, 0, 0), (0, 0, 1), (0, 0, 1), (0, 0, 1)]\n"
    assert_first_normal(MESH(FOLD), HALF_ROOT, HALF_ROOT);
    assert_first_normal(MESH(FOLD "token subdivisionScheme = 'none'\n"), 0, 1);
    assert_first_normal(MESH(FOLD NORMALS), -1, 0);
    assert_first_normal(MESH(FOLD NORMALS "token subdivisionScheme = 'catmullClark'\n"), HALF_ROOT,
                        HALF_ROOT);
    assert_first_normal(MESH(FOLD NORMALS "normal3f[] primvars:normals = [(0, 0, -1)]\n"), 0, -1);
}

static void corners_with_equal_values_weld(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_clean(MESH(FOLD "texCoord2f[] primvars:st = [(0, 0), (1, 0), (0, 1), (0, 0), (0, 1), "
                             "(1, 1)] (interpolation = 'faceVarying')\n"));
    assert_int_equal(scene->buffers[0]->vertex_count, 4);
    plinth_scene_free(scene);
}

static void a_primvars_count_tells_an_interpolation_that_is_wrong(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_clean(MESH(FOLD "texCoord2f[] primvars:st = [(0, 0), (0, 0), (0, 0), (0.5, 0.25), (0, "
                             "0), (0, 0)] (interpolation = 'vertex')\n"
                             "color3f[] primvars:displayColor = [(1, 0, 0), (0, 1, 0)]\n"));
    assert_vector(corner_value(scene->draws[0], 3, PLINTH_UV), 0, 0.5F, 0.75F);
    assert_vector(corner_value(scene->draws[0], 3, PLINTH_COLOR), 0, 0, 1, 0, 1);
    plinth_scene_free(scene);
}

static void bad_primvars_are_warnings(void **state) {
    (void)state;
    // clang-format off
    static const struct { const char *text, *code; } cases[] = {
        {MESH(FOLD "normal3f[] normals = [(0, 0, 0), (nan, 0, 1), (0, 0, 1), (0, 0, 1)]\n"), "bad-normal"},
        {MESH(FOLD "float2[] primvars:st = [(inf, 0)]\n"), "bad-uv"},
        {MESH(FOLD "float2[] primvars:st = [(0, 0), (0, 0), (0, 0)] (interpolation = 'vertex')\n"), "dropped-attribute"},
        {MESH(FOLD "float[] primvars:heat = [1, 2] (interpolation = 'uniform')\n"), "dropped-attribute"},
        {MESH(FOLD "float2[] primvars:st = [(0, 0)] (interpolation = 'uniform')\nint[] primvars:st:indices = [0, 1]\n"), "bad-index"},
        {MESH(FOLD "int[] holeIndices = [2]\n"), "bad-index"},
        {MESH(FOLD "color3f[] primvars:displayColor = [(nan, 0, 0), (0, 0, 0)] (interpolation = 'uniform')\n"), "bad-color"},
        {MESH(FOLD "int[] faceVertexIndices = [0, 1, 2, 0, 2, 3, 1]\n"), "bad-count"},
        {MESH(FOLD "uniform token[] xformOpOrder = ['xformOp:shear']\n"), "bad-transform"}};
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene = load_text(cases[i].text, NULL);
        assert_int_equal(scene->draws[0]->index_count, 6);
        assert_int_equal(scene->warning_count, 1);
        assert_string_equal(scene->warnings[0]->code, cases[i].code);
        plinth_scene_free(scene);
    }
}

static void faces_that_cannot_be_trusted_are_errors_at_their_line(void **state) {
    (void)state;
#define FACES(counts, indices, last)                                                               \
    MESH("int[] faceVertexCounts = " counts "\nint[] faceVertexIndices = " indices                 \
         "\npoint3f[] points = [(0, 0, 0), (1, 0, 0), " last "]\n")
    assert_int_equal(load_bad_text(FACES("[4]", "[0, 1, 2]", "(0, 1, 0)"), NULL).line, 4);
    assert_int_equal(load_bad_text(FACES("[3, -1]", "[0, 1, 2]", "(0, 1, 0)"), NULL).line, 4);
    assert_int_equal(load_bad_text(FACES("[3]", "[0, 1, 3]", "(0, 1, 0)"), NULL).line, 5);
    assert_int_equal(load_bad_text(FACES("[3]", "[0, -1, 2]", "(0, 1, 0)"), NULL).line, 5);
    assert_int_equal(load_bad_text(FACES("[3]", "[0, 1, 2]", "(0, nan, 0)"), NULL).line, 6);
}

static void a_prim_that_is_typed_wrongly_is_named_and_the_rest_is_drawn(void **state) {
    (void)state;
    // clang-format off
#define BESIDE(type, content) MESH(TRIANGLE) DEF(type, "Odd", content)
#define ONE_FACE "int[] faceVertexCounts = [3]\nint[] faceVertexIndices = [0, 1, 2]\n"
    static const struct { const char *text, *code, *part; } cases[] = {
        {BESIDE(Mesh, ONE_FACE "point3f points = (1, 2, 3)\n"), "bad-count", "'Odd' lacks its points"},
        {BESIDE(Mesh, ONE_FACE "point3F[] points = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]\n"), "unsupported-content", "'points' has a type"},
        {BESIDE(cube, ""), "unsupported-content", "start with a capital"}};
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene = load_text(cases[i].text, NULL);
        assert_int_equal(scene->draw_count, 1);
        assert_warns(scene, cases[i].code, cases[i].part);
        plinth_scene_free(scene);
    }
}

static void old_names_of_types_are_read(void **state) {
    (void)state;
    // clang-format off
    const plinth_scene *scene = load_clean(MESH(
        "int[] faceVertexCounts = [3]\nPointIndex[] faceVertexIndices = [0, 1, 2]\n"
        "PointFloat[] points = [(0, 0, 0), (1, 0, 0), (0, 1, 0)]\nQuatf xformOp:orient = (0, 0, 0, 1)\n"
        "Matrix4d xformOp:transform = ((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (4, 5, 6, 1))\n"
        "token[] xformOpOrder = ['xformOp:transform', 'xformOp:orient']\n"));
    // clang-format on
    assert_vector(scene->bounds.min, 1e-6, 3, 4, 6);
    plinth_scene_free(scene);
}

static void a_stage_of_proxies_says_why_it_is_empty(void **state) {
    (void)state;
#define PROXY DEF(Cube, "Proxy", "token purpose = 'proxy'\n")
    const plinth_scene *scene = load_text(USDA PROXY, NULL);
    assert_warns(scene, "unsupported-content", "purpose proxy");
    plinth_scene_free(scene);
    plinth_scene_free(load_clean(MESH(TRIANGLE) PROXY));
}

static void a_point_cache_keeps_only_the_samples_that_are_played(void **state) {
    (void)state;
    // clang-format off
#define SAMPLE(time) #time ": [(" #time ", 0, 0)], "
#define CACHE(range) LAYER(range) DEF(Points, "P", "point3f[] points.timeSamples = {" SAMPLE(0) SAMPLE(2) SAMPLE(4) SAMPLE(6) SAMPLE(8) "}\n")
    static const struct { const char *text; size_t morph_count, warning_count; float x; } cases[] = {
        {CACHE(""), 4, 0, 0},
        {CACHE("startTimeCode = 4"), 2, 0, 4},
        {CACHE("startTimeCode = 2; endTimeCode = 4"), 1, 0, 2},
        {CACHE("startTimeCode = 3; endTimeCode = 5"), 3, 0, 3},
        {CACHE("startTimeCode = 2; endTimeCode = 2"), 0, 1, 2}};
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene = load_text(cases[i].text, NULL);
        assert_int_equal(scene->meshes[0]->morph_count, cases[i].morph_count);
        assert_int_equal(scene->warning_count, cases[i].warning_count);
        assert_float_equal(scene->bounds.min[0], cases[i].x, 1e-6);
        plinth_scene_free(scene);
    }
}

static void a_skeletons_animation_needs_all_three_arrays(void **state) {
    (void)state;
    // clang-format off
#define RIG(arrays) USDA DEF(Skeleton, "S", "token[] joints = ['j']\nrel skel:animationSource = </A>\n") \
    DEF(SkelAnimation, "A", "token[] joints = ['j']\nfloat3[] translations = [(5, 0, 0)]\nquatf[] rotations = [(1, 0, 0, 0)]\n" arrays)
    // clang-format on
    const plinth_scene *scene = load_clean(RIG("half3[] scales = [(1, 1, 1)]\n"));
    assert_vector(scene->nodes[1]->transform.translation, 0, 5, 0, 0);
    plinth_scene_free(scene);
    scene = load_text(RIG(""), NULL);
    assert_vector(scene->nodes[1]->transform.translation, 0, 0, 0, 0);
    assert_warns(scene, "unsupported-animation", "'A' moves no joint");
    plinth_scene_free(scene);
}

static void a_large_mesh_is_the_same_on_any_threads(void **state) {
    (void)state;
    enum {
        COUNT = 200000
    };
    test_text text = {0};
    text_add(&text, USDA "def Points 'P' {\n");
    for (size_t list = 0; list < 2; list++) {
        text_add(&text, list == 0 ? "point3f[] points = [" : "normal3f[] normals = [");
        for (int i = 0; i < COUNT; i++) {
            text_add(&text, "(%d, 0, 1), ", i);
        }
        text_add(&text, "]\n");
    }
    text_add(&text, "}\n");
    const plinth_scene *one = load_text(text.bytes, &(plinth_options){.threads = 1});
    const plinth_scene *many = load_text(text.bytes, &(plinth_options){.threads = 5});
    assert_int_equal(one->draws[0]->topology, PLINTH_POINTS);
    assert_int_equal(one->draws[0]->index_count, COUNT);
    assert_vector(corner_value(one->draws[0], 1, PLINTH_NORMAL), 1e-6, HALF_ROOT, 0, HALF_ROOT);
    assert_same_scene(one, many);
    plinth_scene_free(one);
    plinth_scene_free(many);
    free(text.bytes);
}

/* ---- Curves and shapes --------------------------------------------------------------------- */

static void curves_become_lines(void **state) {
    (void)state;
    // clang-format off
#define CURVE(type, content) USDA DEF(type, "C", "int[] curveVertexCounts = [4]\n" \
    "point3f[] points = [(0, 0, 0), (0, 6, 0), (6, 6, 0), (6, 0, 0)]\n" content)
    static const struct { const char *text; uint32_t line_count; float start[2], middle[2]; } cases[] = {
        {CURVE(BasisCurves, "token type = 'linear'\n"), 3, {0, 0}, {6, 6}},
        {CURVE(BasisCurves, "token type = 'linear'\ntoken wrap = 'periodic'\n"), 4, {0, 0}, {6, 6}},
        {CURVE(BasisCurves, ""), 8, {0, 0}, {3, 4.5F}},
        {CURVE(BasisCurves, "token basis = 'bspline'\n"), 8, {1, 5}, {3, 5.75F}},
        {CURVE(BasisCurves, "token basis = 'bspline'\ntoken wrap = 'pinned'\n"), 24, {0, 0}, {3, 5.75F}},
        {CURVE(BasisCurves, "token basis = 'bspline'\ntoken wrap = 'periodic'\n"), 32, {1, 5}, {5, 1}},
        {CURVE(BasisCurves, "token basis = 'catmullRom'\n"), 8, {0, 6}, {3, 6.75F}},
        {CURVE(NurbsCurves, "int[] order = [4]\ndouble[] knots = [0, 0, 0, 0, 1, 1, 1, 1]\n"), 8, {0, 0}, {3, 4.5F}},
        {CURVE(NurbsCurves, "int[] order = [4]\ndouble[] knots = [0, 0, 0, 0, 1, 1, 1, 1]\n"
                            "double[] pointWeights = [3, 1, 1, 3]\n"), 8, {0, 0}, {3, 3}}};
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene = load_clean(cases[i].text);
        const plinth_draw *draw = scene->draws[0];
        assert_int_equal(draw->topology, PLINTH_LINES);
        assert_int_equal(draw->index_count, 2 * cases[i].line_count);
        assert_vector(corner_value(draw, 0, PLINTH_POSITION), 1e-5, cases[i].start[0],
                      cases[i].start[1]);
        assert_vector(corner_value(draw, cases[i].line_count, PLINTH_POSITION), 1e-5,
                      cases[i].middle[0], cases[i].middle[1]);
        plinth_scene_free(scene);
    }
}

/* A closed shape's signed volume is right only if all its faces look outward. */
static void shapes_have_their_volumes_and_face_outward(void **state) {
    (void)state;
    // clang-format off
    static const struct { const char *text; double volume; } cases[] = {
        {USDA DEF(Cube, "S", "double size = 3\n"), 27},
        {USDA DEF(Sphere, "S", ""), 4.18879},
        {USDA DEF(Cylinder, "S", "token axis = 'X'\n"), 6.28319},
        {USDA DEF(Cone, "S", "token axis = 'Y'\n"), 2.09440},
        {USDA DEF(Capsule, "S", ""), 1.30900},
        {USDA DEF(Cylinder_1, "S", "double radiusTop = 2\n"), 14.6608}};
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene = load_clean(cases[i].text);
        const plinth_draw *draw = scene->draws[0];
        double volume = 0;
        for (size_t at = 0; at < draw->index_count; at += 3) {
            const float *a = corner_value(draw, at, PLINTH_POSITION);
            const float *b = corner_value(draw, at + 1, PLINTH_POSITION);
            const float *c = corner_value(draw, at + 2, PLINTH_POSITION);
            const float *normal = corner_value(draw, at, PLINTH_NORMAL);
            for (size_t k = 0; k < 3; k++) {
                volume +=
                    a[k] * (b[(k + 1) % 3] * c[(k + 2) % 3] - b[(k + 2) % 3] * c[(k + 1) % 3]) / 6;
            }
            assert_true(a[0] * normal[0] + a[1] * normal[1] + a[2] * normal[2] > 0);
        }
        assert_true(fabs(volume / cases[i].volume - 0.99) < 0.0101);
        plinth_scene_free(scene);
    }
}

/* ---- Cameras, lights and places ------------------------------------------------------------ */

static void cameras_are_in_metres_and_radians(void **state) {
    (void)state;
    const plinth_scene *scene = load_text(
        "#usda 1.0\n(upAxis = 'Z')\n" DEF(
            Camera, "A",
            "float focalLength.timeSamples = {0: 10, 24: 20}\n"
            "float horizontalAperture = 40\nfloat verticalAperture = 20\n"
            "float2 clippingRange = (10, 500)\n")
            DEF(Camera, "B", "token projection = 'orthographic'\nfloat verticalAperture = 3000\n"),
        NULL);
    const plinth_camera *camera = scene->cameras[0];
    assert_vector(
        ((const float[]){camera->fov, camera->aspect, camera->near_plane, camera->far_plane}), 1e-6,
        1.5707963F, 2, 0.1F, 5);
    assert_vector(camera->direction, 1e-6, 0, -1, 0);
    assert_float_equal(scene->cameras[1]->height, 3, 1e-6);
    plinth_pose *pose = plinth_pose_create(scene);
    plinth_pose_sample(pose, scene->animations[0], 0.5F);
    assert_float_equal(plinth_pose_camera(pose, camera)->fov, 2 * atanf(10.0F / 15), 1e-3);
    plinth_pose_free(pose);
    plinth_scene_free(scene);
}

static void a_lights_luminance_and_area_give_its_intensity(void **state) {
    (void)state;
    // clang-format off
    static const struct { const char *text; plinth_light_type type; float intensity; } cases[] = {
        {USDA DEF(SphereLight, "L", "float inputs:intensity = 10\nfloat inputs:exposure = 1\n"), PLINTH_LIGHT_POINT, 15.70796F},
        {USDA DEF(SphereLight, "L", "float intensity = 8\nbool normalize = 1\n"), PLINTH_LIGHT_POINT, 2},
        {USDA DEF(SphereLight, "L", "float inputs:shaping:cone:angle = 30\n"), PLINTH_LIGHT_SPOT, 0.7853982F},
        {"#usda 1.0\n" DEF(RectLight, "L", "float inputs:width = 200\nfloat inputs:height = 300\n"), PLINTH_LIGHT_SPOT, 6},
        {USDA DEF(DistantLight, "L", "float inputs:intensity = 3\nfloat inputs:angle = 0\n"), PLINTH_LIGHT_DIRECTIONAL, 3},
        {USDA DEF(DistantLight, "L", ""), PLINTH_LIGHT_DIRECTIONAL, 3.36019F},
        {USDA DEF(DomeLight, "L", "color3f inputs:color = (4, 2, 0)\n"), PLINTH_LIGHT_AMBIENT, 4}};
    // clang-format on
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene = load_text(cases[i].text, NULL);
        assert_int_equal(scene->lights[0]->type, cases[i].type);
        assert_float_equal(scene->lights[0]->intensity, cases[i].intensity, 1e-4);
        plinth_scene_free(scene);
    }
    const plinth_scene *scene = load_text(
        USDA DEF(SphereLight, "L",
                 "bool inputs:enableColorTemperature = 1\nfloat inputs:colorTemperature = 2856\n"),
        NULL);
    assert_vector(scene->lights[0]->color, 0.01, 1, 0.448F, 0.126F); /* CIE's illuminant A */
    plinth_scene_free(scene);
}

static void a_model_far_out_keeps_its_precision(void **state) {
    (void)state;
    // clang-format off
    const plinth_scene *scene = load_clean(USDA DEF(Xform, "World",
        DEF(Mesh, "A", TRIANGLE MOVED("(6000000.001, 0, 0)")) DEF(Mesh, "B", TRIANGLE MOVED("(6000002.004, 0, 0)"))));
    // clang-format on
    assert_true(fabs(scene->origin[0] + scene->bounds.min[0] - 6000000.001) < 1e-5);
    assert_true(fabs(scene->origin[0] + scene->bounds.max[0] - 6000003.004) < 1e-5);
    plinth_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_subdivision_surface_is_smooth_and_polygons_are_flat),
        cmocka_unit_test(corners_with_equal_values_weld),
        cmocka_unit_test(a_primvars_count_tells_an_interpolation_that_is_wrong),
        cmocka_unit_test(bad_primvars_are_warnings),
        cmocka_unit_test(faces_that_cannot_be_trusted_are_errors_at_their_line),
        cmocka_unit_test(a_prim_that_is_typed_wrongly_is_named_and_the_rest_is_drawn),
        cmocka_unit_test(old_names_of_types_are_read),
        cmocka_unit_test(a_stage_of_proxies_says_why_it_is_empty),
        cmocka_unit_test(a_point_cache_keeps_only_the_samples_that_are_played),
        cmocka_unit_test(a_skeletons_animation_needs_all_three_arrays),
        cmocka_unit_test(a_large_mesh_is_the_same_on_any_threads),
        cmocka_unit_test(curves_become_lines),
        cmocka_unit_test(shapes_have_their_volumes_and_face_outward),
        cmocka_unit_test(cameras_are_in_metres_and_radians),
        cmocka_unit_test(a_lights_luminance_and_area_give_its_intensity),
        cmocka_unit_test(a_model_far_out_keeps_its_precision),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

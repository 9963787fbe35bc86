/* FBX's nodes, transforms, axes, cameras and lights. The values are worked out by hand. */
#include "support/scenes.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Single quotes stand for double ones. */
#define P(name, values) "P: '" name "', '', '', ''," values "\n"
#define OBJECT(kind, id, name, subclass, properties)                                               \
    kind ": " #id ", '" kind "::" name "', '" subclass "' {\nProperties70: {\n" properties "}\n}"  \
         "\n"
#define MODEL(id, name, properties) OBJECT("Model", id, name, "Null", properties)
#define LINK(source, destination) "C: 'OO'," #source "," #destination "\n"
#define TRIANGLE(id)                                                                               \
    "Geometry: " #id ", 'Geometry::', 'Mesh' {\nVertices: *9 {\na: 0,0,0,1,0,0,0,1,0\n}\n"         \
    "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\n"
#define HEADER "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
#define METRES P("UnitScaleFactor", "100")
#define CLOSE 1e-5F

static char *with_double_quotes(test_text text) {
    for (char *quote = strchr(text.bytes, '\''); quote; quote = strchr(quote, '\'')) {
        *quote = '"';
    }
    return text.bytes;
}

static char *fbx_text(const char *settings, const char *objects, const char *links) {
    test_text text = {0};
    text_add(&text, HEADER "GlobalSettings: {\nProperties70: {\n%s}\n}\nObjects: {\n", settings);
    for (size_t at = 0, size = strlen(objects); at < size; at += 1000) {
        text_add(&text, "%.1000s", objects + at);
    }
    text_add(&text, "}\nConnections: {\n%s}\n", links);
    return with_double_quotes(text);
}

static const plinth_scene *load_and_free(char *text) {
    const plinth_scene *scene = load_text(text, NULL);
    free(text);
    return scene;
}

static const plinth_scene *load_fbx(const char *objects, const char *links) {
    return load_and_free(fbx_text(METRES, objects, links));
}

static const float *world_of(const plinth_scene *scene, const char *name) {
    const plinth_node *node = plinth_find_node(scene, name);
    assert_non_null(node);
    return node->node_to_world;
}

/* ---- Transforms ---------------------------------------------------------------------------- */

/* Zero is scaled about (1, 0, 0) to (-1, 0, 0), offset to (-1, 3, 0), turned about (0, 1, 0) to
 * (-2, 0, 0), offset to (-2, 0, 5) and translated. */
static void test_pivots_and_offsets_add_no_node(void **state) {
    (void)state;
    const plinth_scene *scene = load_fbx(
        MODEL(1, "a",
              P("ScalingPivot", "1,0,0") P("Lcl Scaling", "2,2,2") P("ScalingOffset", "0,3,0")
                  P("RotationPivot", "0,1,0") P("Lcl Rotation", "0,0,90")
                      P("RotationOffset", "0,0,5") P("Lcl Translation", "10,0,0")),
        LINK(1, 0));
    assert_int_equal(scene->node_count, 1);
    assert_vector(world_of(scene, "a"), CLOSE, 0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 8, 0, 5, 1);
    plinth_scene_free(scene);
}

static void test_half_turns_are_exact(void **state) {
    (void)state;
    const plinth_scene *scene = load_fbx(MODEL(1, "a", P("Lcl Rotation", "180,0,0"))
                                             MODEL(2, "b", P("Lcl Rotation", "720,-900,0")),
                                         LINK(1, 0) LINK(2, 0));
    assert_vector(world_of(scene, "a"), 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1);
    assert_vector(world_of(scene, "b"), 0, -1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 1);
    plinth_scene_free(scene);
}

static void test_every_rotation_order(void **state) {
    (void)state;
    /* Where x and y go after a quarter turn about each axis. */
    static const float axes[6][2][3] = {{{0, 0, -1}, {0, 1, 0}}, {{0, 1, 0}, {1, 0, 0}},
                                        {{0, 1, 0}, {-1, 0, 0}}, {{-1, 0, 0}, {0, 0, 1}},
                                        {{1, 0, 0}, {0, 0, 1}},  {{0, 0, 1}, {0, -1, 0}}};
    for (int order = 0; order < 6; order++) {
        test_text model = {0};
        text_add(&model, MODEL(1, "a", P("RotationOrder", "%d") P("Lcl Rotation", "90,90,90")),
                 order);
        const plinth_scene *scene = load_fbx(model.bytes, "");
        for (size_t i = 0; i < 6; i++) {
            assert_float_equal(world_of(scene, "a")[i / 3 * 4 + i % 3], axes[order][i / 3][i % 3],
                               CLOSE);
        }
        plinth_scene_free(scene);
        free(model.bytes);
    }
}

#define TURNS P("PreRotation", "0,0,90") P("Lcl Rotation", "90,0,0") P("PostRotation", "0,0,90")

/* Undoing the post-rotation takes x to -y, and the rotation takes that to -z. y goes to x, which
 * the pre-rotation takes back to y. */
static void test_pre_and_post_rotation_count_while_active(void **state) {
    (void)state;
    const plinth_scene *scene = load_fbx(MODEL(1, "on", TURNS P("RotationActive", "1"))
                                             MODEL(2, "off", TURNS P("RotationActive", "0")),
                                         "");
    assert_vector(world_of(scene, "on"), CLOSE, 0, 0, -1, 0, 0, 1, 0, 0);
    assert_vector(world_of(scene, "off"), CLOSE, 1, 0, 0, 0, 0, 0, 1, 0);
    plinth_scene_free(scene);
}

#define CHILD(id, name, mode)                                                                      \
    MODEL(id, name,                                                                                \
          P("InheritType", mode) P("Lcl Translation", "1,1,0") P("Lcl Rotation", "0,0,90"))

static void test_inherit_modes(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_fbx(MODEL(1, "parent", P("Lcl Scaling", "2,3,4")) CHILD(2, "own axes", "0")
                     CHILD(3, "matrix", "1") CHILD(4, "no scale", "2") CHILD(5, "deep", "2"),
                 LINK(2, 1) LINK(3, 1) LINK(4, 1) LINK(5, 2));
    assert_int_equal(scene->node_count, 5);
    assert_vector(world_of(scene, "own axes"), CLOSE, 0, 2, 0, 0, -3, 0, 0, 0, 0, 0, 4, 0, 2, 3, 0);
    assert_vector(world_of(scene, "matrix"), CLOSE, 0, 3, 0, 0, -2, 0, 0, 0, 0, 0, 4, 0, 2, 3, 0);
    assert_vector(world_of(scene, "no scale"), CLOSE, 0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 2, 3, 0);
    /* It leaves out its parent's own scale, but not its grandparent's. */
    assert_vector(world_of(scene, "deep"), CLOSE, -2, 0, 0, 0, 0, -3, 0, 0, 0, 0, 4, 0, -1, 5, 0);
    plinth_scene_free(scene);

    scene = load_fbx(MODEL(1, "even", P("Lcl Scaling", "5,5,5")) CHILD(2, "a", "0")
                         MODEL(3, "flat", P("Lcl Scaling", "0,1,1")) CHILD(4, "b", "2"),
                     LINK(2, 1) LINK(4, 3));
    assert_vector(plinth_find_node(scene, "a")->transform.outer_scale, 0, 1, 1, 1);
    assert_vector(plinth_find_node(scene, "b")->transform.outer_scale, 0, 1, 1, 1);
    plinth_scene_free(scene);
}

static void test_children_do_not_inherit_a_geometric_transform(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_fbx(OBJECT("Model", 1, "a", "Mesh",
                        P("GeometricTranslation", "0,0,7") P("GeometricRotation", "0,0,90")
                            P("GeometricScaling", "2,3,1")) MODEL(2, "child", "") TRIANGLE(3),
                 LINK(2, 1) LINK(3, 1));
    assert_vector(scene->bounds.min, CLOSE, -3, 0, 7);
    assert_vector(scene->bounds.max, CLOSE, 0, 2, 7);
    assert_vector(world_of(scene, "child") + 12, 0, 0, 0, 0);
    plinth_scene_free(scene);
}

/* ---- Axes, units and the origin ------------------------------------------------------------ */

#define AXES(right, up, front, front_sign)                                                         \
    P("CoordAxis", right) P("UpAxis", up) P("FrontAxis", front) P("FrontAxisSign", front_sign)

static void test_axes_and_units(void **state) {
    (void)state;
    static const struct {
        const char *settings;
        float position[3];
        bool warns;
    } cases[] = {
        {"", {0.01F, 0.02F, 0.03F}, false},
        {AXES("0", "2", "1", "-1") P("UnitScaleFactor", "2.54"),
         {0.0254F, 0.0762F, -0.0508F},
         false},
        {AXES("0", "1", "2", "-1") METRES, {1, 2, -3}, false},
        {AXES("1", "0", "2", "1") P("UpAxisSign", "-1") METRES, {2, -1, 3}, false},
        {P("UpAxis", "2") METRES, {1, 3, -2}, true},
        {P("UnitScaleFactor", "0"), {0.01F, 0.02F, 0.03F}, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene = load_and_free(
            fbx_text(cases[i].settings, MODEL(1, "a", P("Lcl Translation", "1,2,3")), ""));
        const float *at = cases[i].position;
        assert_vector(world_of(scene, "a") + 12, CLOSE, at[0], at[1], at[2]);
        assert_int_equal(find_warning(scene, "bad-settings") != NULL, cases[i].warns);
        plinth_scene_free(scene);
    }
}

static void test_far_roots_are_placed_from_the_origin(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_fbx(OBJECT("Model", 1, "a", "Mesh", P("Lcl Translation", "50000000.25,0,0"))
                     MODEL(2, "b", P("Lcl Translation", "50000001.5,0,0")) TRIANGLE(3),
                 LINK(3, 1));
    assert_true(fabs(scene->origin[0] + world_of(scene, "a")[12] - 50000000.25) < 1e-4);
    assert_true(fabs(scene->origin[0] + world_of(scene, "b")[12] - 50000001.5) < 1e-4);
    plinth_scene_free(scene);
    scene = load_fbx(OBJECT("Model", 1, "a", "Mesh", P("Lcl Translation", "50,0,0")) TRIANGLE(3),
                     LINK(3, 1));
    assert_true(scene->origin[0] == 0);
    plinth_scene_free(scene);
}

/* ---- The tree ------------------------------------------------------------------------------ */

static void test_a_long_chain_listed_from_its_end(void **state) {
    (void)state;
    test_text text = {0};
    text_add(&text, HEADER "Objects: {\n");
    for (int id = 20000; id > 0; id--) {
        text_add(&text, "Model: %d, 'Model::m', 'Null' {\n}\n", id);
    }
    text_add(&text, "}\nConnections: {\n");
    for (int id = 20000; id > 0; id--) {
        text_add(&text, "C: 'OO',%d,%d\n", id, id - 1);
    }
    text_add(&text, "}\n");
    const plinth_scene *scene = load_and_free(with_double_quotes(text));
    assert_int_equal(scene->node_count, 20000);
    assert_ptr_equal(scene->nodes[19999]->parent, scene->nodes[19998]);
    plinth_scene_free(scene);
}

static void test_odd_trees(void **state) {
    (void)state;
    static const char models[] = MODEL(1, "a", "") MODEL(2, "b", "") MODEL(3, "c", "");
    const plinth_scene *scene = load_fbx(models, LINK(1, 2) LINK(1, 3));
    assert_string_equal(plinth_find_node(scene, "a")->parent->name, "c");
    assert_non_null(find_warning(scene, "several-parents"));
    plinth_scene_free(scene);

    char *text = fbx_text("", models, LINK(1, 2) LINK(2, 3) LINK(3, 2));
    plinth_error error = load_bad_text(text, NULL);
    assert_non_null(strstr(error.cause, "'b' is its own ancestor"));
    assert_int_equal(error.line, 14);
    free(text);
}

static void test_a_file_without_models_loads_empty(void **state) {
    (void)state;
    const plinth_scene *scene = load_fbx(OBJECT("Material", 1, "unused", "", ""), "");
    assert_int_equal(scene->node_count, 0);
    assert_non_null(find_warning(scene, "empty-scene"));
    plinth_scene_free(scene);
}

static void test_nurbs_are_counted(void **state) {
    (void)state;
    const plinth_scene *scene = load_fbx(OBJECT("Model", 1, "a", "NurbsSurface", "")
                                             OBJECT("Geometry", 2, "", "NurbsSurface", "")
                                                 OBJECT("Geometry", 3, "", "NurbsSurface", ""),
                                         LINK(2, 1));
    assert_int_equal(find_warning(scene, "unsupported-content")->count, 2);
    plinth_scene_free(scene);
}

/* ---- Cameras and lights -------------------------------------------------------------------- */

static const plinth_scene *load_fixture(const char *subclass, const char *properties,
                                        const char *targets) {
    test_text objects = {0}, links = {0};
    text_add(&objects,
             OBJECT("Model", 1, "it", "%s", "") OBJECT("NodeAttribute", 2, "", "%s", "%s")
                 MODEL(3, "ahead", P("Lcl Translation", "0,0,-4"))
                     MODEL(4, "above", P("Lcl Translation", "3,0,-1")),
             subclass, subclass, properties);
    text_add(&links, LINK(2, 1) "%s", targets);
    const plinth_scene *scene = load_fbx(objects.bytes, links.bytes);
    free(objects.bytes);
    free(links.bytes);
    return scene;
}

#define WIDE P("AspectWidth", "400") P("AspectHeight", "200")
#define FILM(fit)                                                                                  \
    WIDE P("ApertureMode", "3") P("FocalLength", "25.4") P("FilmWidth", "2") P("FilmHeight", "2")  \
        P("GateFit", fit)

static void test_fields_of_view(void **state) {
    (void)state;
    static const struct {
        const char *properties;
        float tangent; /* of half the angle */
    } cases[] = {
        {WIDE P("ApertureMode", "0") P("FieldOfViewY", "90"), 1},
        {WIDE P("ApertureMode", "1") P("FieldOfView", "90"), 0.5F},
        {WIDE P("ApertureMode", "2") P("FieldOfView", "90"), 1},
        {FILM("0"), 1},
        {FILM("1"), 1},
        {FILM("2"), 0.5F},
        {FILM("3"), 0.5F},
        {FILM("4"), 1},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const plinth_scene *scene = load_fixture("Camera", cases[i].properties, "");
        assert_float_equal(tanf(scene->cameras[0]->fov / 2), cases[i].tangent, CLOSE);
        assert_float_equal(scene->cameras[0]->aspect, 2, 0);
        assert_vector(scene->cameras[0]->direction, 0, 1, 0, 0);
        plinth_scene_free(scene);
    }
}

static void test_an_orthographic_camera_with_targets(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_fixture("Camera",
                     FILM("2") P("CameraProjectionType", "1") P("OrthoZoom", "2")
                         P("NearPlane", "1") P("FarPlane", "9"),
                     "C: 'OP',3,1, 'LookAtProperty'\nC: 'OP',4,1, 'UpVectorProperty'\n");
    const plinth_camera *camera = scene->cameras[0];
    assert_int_equal(camera->projection, PLINTH_ORTHOGRAPHIC);
    assert_float_equal(camera->height, 30, CLOSE);
    assert_float_equal(camera->near_plane, 1, 0);
    assert_float_equal(camera->far_plane, 9, 0);
    assert_vector(camera->direction, CLOSE, 0, 0, -1);
    assert_vector(camera->up, CLOSE, 1, 0, 0);
    assert_null(plinth_find_node(scene, "ahead")->parent);
    plinth_scene_free(scene);
}

static void test_lights(void **state) {
    (void)state;
    const plinth_scene *scene =
        load_fixture("Light",
                     P("LightType", "2") P("Color", "1,0.5,0") P("Intensity", "250")
                         P("DecayType", "1") P("InnerAngle", "60") P("OuterAngle", "90")
                             P("EnableFarAttenuation", "1") P("FarAttenuationEnd", "8"),
                     "");
    const plinth_light *light = scene->lights[0];
    assert_int_equal(light->type, PLINTH_LIGHT_SPOT);
    assert_vector(light->color, 0, 1, 0.5F, 0);
    assert_vector(light->attenuation, 0, 0, 1, 0);
    assert_vector(light->direction, 0, 0, -1, 0);
    assert_float_equal(light->intensity, 2.5F, 0);
    assert_float_equal(light->range, 8, 0);
    assert_float_equal(light->inner_cone, 0.5235988F, CLOSE);
    assert_float_equal(light->outer_cone, 0.7853982F, CLOSE);
    plinth_scene_free(scene);

    scene = load_fixture("Light", P("LightType", "1"), "C: 'OP',3,1, 'LookAtProperty'\n");
    assert_int_equal(scene->lights[0]->type, PLINTH_LIGHT_DIRECTIONAL);
    assert_vector(scene->lights[0]->direction, CLOSE, 0, 0, -1);
    plinth_scene_free(scene);
}

static void test_version_6_without_its_viewports(void **state) {
    (void)state;
    test_text text = {0};
    text_add(&text, "; FBX 6.1.0 project file\nFBXHeaderExtension: {\nFBXVersion: 6100\n}\n"
                    "Creator: 'Blender version 2.79'\nObjects: {\n"
                    "Model: 'Model::Producer Top', 'Camera' {\n}\n"
                    "Model: 'Model::Camera Switcher', 'CameraSwitcher' {\n}\n"
                    "Model: 'Model::eye', 'Camera' {\nProperties60: {\n"
                    "Property: 'Lcl Translation', 'Lcl Translation', 'A+',1,2,3\n"
                    "Property: 'CameraProjectionType', 'enum', '',1\n}\nCameraOrthoZoom: 7\n}\n"
                    "GlobalSettings: {\nProperties60: {\n"
                    "Property: 'UnitScaleFactor', 'double', '',200\n}\n}\n}\n"
                    "Connections: {\nConnect: 'OO', 'Model::eye', 'Model::Scene'\n}\n");
    const plinth_scene *scene = load_and_free(with_double_quotes(text));
    assert_int_equal(scene->node_count, 1);
    assert_int_equal(scene->camera_count, 1);
    assert_vector(scene->cameras[0]->position, 0, 2, 4, 6);
    assert_float_equal(scene->cameras[0]->height, 14, 0);
    plinth_scene_free(scene);
}

/* ---- Extras and losses --------------------------------------------------------------------- */

#define USER(name, type, flags, values) "P: '" name "', '" type "', '', '" flags "'," values "\n"

static void test_user_properties_are_extras(void **state) {
    (void)state;
    const plinth_scene *scene = load_fbx(
        MODEL(1, "door",
              USER("life", "int", "A+U", "1") USER("life", "int", "A+U", "-42,-100,100")
                  USER("locked", "Bool", "U", "1") USER("mass", "double", "U",
                                                        "0.100000001490116119384765625")
                      USER("tiny", "double", "U", "1e-30") USER("tint", "ColorRGB", "U", "1,0.5,0")
                          USER("UDP3DSMAX", "KString", "U", "'a = &quot;b&quot;&cr;&lf;'")
                              USER("MaxHandle", "int", "UH", "2")
                                  USER("currentUVSet", "KString", "U", "'map1'")
                                      USER("Lcl Scaling", "Lcl Scaling", "A", "1,1,1"))
            MODEL(2, "plain", USER("lockInfluenceWeights", "Bool", "A+U", "0"))
                OBJECT("NodeAttribute", 3, "", "Camera", USER("shot", "int", "U", "3"))
                    OBJECT("NodeAttribute", 4, "", "Light", USER("baked", "bool", "U", "0"))
                        OBJECT("Material", 5, "oak", "",
                               USER("sound", "KString", "U", "'wood'") USER(
                                   "Opacity", "double", "U",
                                   "1")) "Geometry: 6, 'Geometry::', 'Mesh' {\nVertices: *3 {\na: "
                                         "0,0,0\n}\nProperties70: {\n" USER("lod", "int", "U",
                                                                            "0") "}\n}\n",
        LINK(1, 0) LINK(2, 0) LINK(3, 2) LINK(4, 2) LINK(5, 1) LINK(6, 1));
    assert_string_equal(
        scene->nodes[0]->extras,
        "{\"life\":-42,\"locked\":true,\"mass\":0.1,\"tiny\":1e-30,\"tint\":[1,0.5,0],"
        "\"UDP3DSMAX\":\"a = \\\"b\\\"\\u000d\\u000a\"}");
    assert_null(scene->nodes[1]->extras);
    assert_string_equal(scene->cameras[0]->extras, "{\"shot\":3}");
    assert_string_equal(scene->lights[0]->extras, "{\"baked\":false}");
    assert_string_equal(scene->materials[0]->extras, "{\"sound\":\"wood\"}");
    assert_string_equal(scene->meshes[0]->extras, "{\"lod\":0}");
    assert_true(!scene->asset->extras && !scene->asset->generator);
    plinth_scene_free(scene);
}

static void test_the_header_has_the_credits(void **state) {
    (void)state;
    test_text text = {0};
    text_add(
        &text,
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\nCreator: 'Chisel 2'\n"
        "SceneInfo: 'SceneInfo::GlobalInfo', 'UserData' {\nMetaData: {\nTitle: 'Door'\n"
        "Subject: ''\nAuthor: 'Ada'\n}\n}\n}\nObjects: {\n" MODEL(1, "door", "") "}\n");
    const plinth_scene *scene = load_and_free(with_double_quotes(text));
    assert_string_equal(scene->asset->generator, "Chisel 2");
    assert_string_equal(scene->asset->extras, "{\"title\":\"Door\",\"author\":\"Ada\"}");
    plinth_scene_free(scene);
}

static void test_what_is_left_out_is_named(void **state) {
    (void)state;
#define MESH_WITH(records)                                                                         \
    "Geometry: 3, 'Geometry::', 'Mesh' {\nVertices: *9 {\na: "                                     \
    "0,0,0,1,0,0,0,1,0\n}\nPolygonVertexIndex: *3 {\na: 0,1,-3\n}\n" records "}\n"
    static const char *const cases[][2] = {
        {OBJECT("Audio", 3, "", "Clip", ""), "audio"},
        {OBJECT("CollectionExclusive", 3, "", "DisplayLayer", P("Show", "0")), "display layers"},
        {OBJECT("CollectionExclusive", 3, "", "DisplayLayer", ""), NULL},
        {MESH_WITH("Smoothness: 3\nPreviewDivisionLevels: 2\n"), "subdivided"},
        {MESH_WITH("Smoothness: 0\nPreviewDivisionLevels: 2\n"), NULL},
        {MESH_WITH("LayerElementHole: 0 {\n}\n"), "holes"},
        {MESH_WITH("LayerElementUserData: 0 {\nName: 'wetness'\n}\n"), "'wetness'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_text objects = {0};
        text_add(&objects, MODEL(1, "a", "") TRIANGLE(2) "%s", cases[i][0]);
        bool is_mesh = strstr(cases[i][0], "'Mesh'") != NULL;
        const plinth_scene *scene = load_fbx(
            objects.bytes, is_mesh ? LINK(1, 0) LINK(3, 1) : LINK(1, 0) LINK(2, 1) LINK(1, 3));
        assert_int_equal(scene->warning_count, cases[i][1] != NULL);
        assert_true(!cases[i][1] || strstr(scene->warnings[0]->message, cases[i][1]));
        plinth_scene_free(scene);
        free(objects.bytes);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_pivots_and_offsets_add_no_node),
        cmocka_unit_test(test_half_turns_are_exact),
        cmocka_unit_test(test_every_rotation_order),
        cmocka_unit_test(test_pre_and_post_rotation_count_while_active),
        cmocka_unit_test(test_inherit_modes),
        cmocka_unit_test(test_children_do_not_inherit_a_geometric_transform),
        cmocka_unit_test(test_axes_and_units),
        cmocka_unit_test(test_far_roots_are_placed_from_the_origin),
        cmocka_unit_test(test_a_long_chain_listed_from_its_end),
        cmocka_unit_test(test_odd_trees),
        cmocka_unit_test(test_a_file_without_models_loads_empty),
        cmocka_unit_test(test_nurbs_are_counted),
        cmocka_unit_test(test_fields_of_view),
        cmocka_unit_test(test_an_orthographic_camera_with_targets),
        cmocka_unit_test(test_lights),
        cmocka_unit_test(test_version_6_without_its_viewports),
        cmocka_unit_test(test_user_properties_are_extras),
        cmocka_unit_test(test_the_header_has_the_credits),
        cmocka_unit_test(test_what_is_left_out_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

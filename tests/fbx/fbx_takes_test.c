/* Takes, from text files in metres with +Y up, so that the values are the file's. */
#include "support/scenes.h"
#include "support/text.h"

#include <math.h>
#include <stdlib.h>

#define SECOND 46186158000.0
#define ROOT_HALF 0.70710678F

enum {
    HOLD = 0x2,
    HOLD_NEXT = 0x102,
    LINEAR = 0x4,
    AUTO = 0x108,
    TCB = 0x208,
    USER = 0x408,
    CLAMPED = 0x1108,
    NO_OVERSHOOT = 0x6108,
    WEIGHTED = 0x3000408
};

/* The objects that every file has. */
enum {
    STACK = 1,
    BASE,
    PARENT,
    CHILD,
    FIRST_FREE
};

typedef struct key {
    double time, value;
    uint32_t flags;
    float data[3];
    uint32_t weights; /* in place of the third number */
} key;

#define KEYS(...) (const key[]){__VA_ARGS__}, COUNT_OF(((const key[]){__VA_ARGS__}))
#define KEY(when, what, ...)                                                                       \
    { .time = (when), .value = (what), .flags = __VA_ARGS__ }

typedef struct file {
    test_text objects, links;
    int next_id;
    const char *curve_extras;
} file;

static void add_model(file *f, int id, int parent, const char *properties) {
    text_add(&f->objects, "Model: %d, \"Model::m%d\", \"Null\" {\nProperties70: {\n%s\n}\n}\n", id,
             id, properties);
    text_add(&f->links, "C: \"OO\",%d,%d\n", id, parent);
}

static int add_layer(file *f, int id, const char *properties) {
    text_add(&f->objects,
             "AnimationLayer: %d, \"AnimLayer::\", \"\" {\nProperties70: {\n%s\n}\n}\n", id,
             properties);
    text_add(&f->links, "C: \"OO\",%d,%d\n", id, STACK);
    return id;
}

static file begin(double start, double stop, const char *child_properties) {
    file f = {.next_id = FIRST_FREE, .curve_extras = ""};
    text_add(&f.objects,
             "AnimationStack: %d, \"AnimStack::walk\", \"\" {\nProperties70: {\n"
             "P: \"LocalStart\", \"KTime\", \"Time\", \"\",%.0f\n"
             "P: \"LocalStop\", \"KTime\", \"Time\", \"\",%.0f\n}\n}\n",
             STACK, start * SECOND, stop * SECOND);
    add_layer(&f, BASE, "");
    add_model(&f, PARENT, 0, "");
    add_model(&f, CHILD, PARENT, child_properties);
    return f;
}

static void add_array(file *f, const char *name, const key *keys, size_t count) {
    text_add(&f->objects, "%s: *%zu {\na: ", name, strstr(name, "Data") ? 4 * count : count);
    for (const key *k = keys; k < keys + count; k++) {
        const char *comma = k == keys ? "" : ",";
        int32_t bits[3];
        memcpy(bits, k->data, sizeof bits);
        if (strstr(name, "Data")) {
            text_add(&f->objects, "%s%d,%d,%d,0", comma, bits[0], bits[1],
                     k->weights ? (int32_t)k->weights : bits[2]);
        } else {
            text_add(&f->objects, "%s%.18g", comma,
                     strstr(name, "Time")    ? round(k->time * SECOND)
                     : strstr(name, "Value") ? k->value
                     : strstr(name, "Flags") ? k->flags
                                             : 1);
        }
    }
    text_add(&f->objects, "\n}\n");
}

/* Returns the curve node. */
static int animate(file *f, int layer, int object, const char *property, const char *component,
                   const key *keys, size_t count) {
    int node = f->next_id++;
    int curve = f->next_id++;
    text_add(&f->objects, "AnimationCurveNode: %d, \"AnimCurveNode::\", \"\" {\n}\n", node);
    text_add(&f->objects, "AnimationCurve: %d, \"AnimCurve::\", \"\" {\n%s\n", curve,
             f->curve_extras);
    static const char *const arrays[] = {"KeyTime", "KeyValueFloat", "KeyAttrFlags",
                                         "KeyAttrDataFloat", "KeyAttrRefCount"};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        add_array(f, arrays[i], keys, count);
    }
    text_add(&f->objects, "}\n");
    text_add(&f->links, "C: \"OO\",%d,%d\nC: \"OP\",%d,%d,\"%s\"\nC: \"OP\",%d,%d,\"d|%s\"\n", node,
             layer, node, object, property, curve, node, component);
    return node;
}

static void add_section(test_text *text, const char *name, test_text content) {
    text_add(text, "%s: {\n", name);
    for (size_t at = 0; at < content.size; at += 1000) {
        text_add(text, "%.1000s", content.bytes + at);
    }
    text_add(text, "}\n");
    free(content.bytes);
}

static test_text finish(file *f) {
    test_text text = {0};
    text_add(&text, "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\n"
                    "GlobalSettings: {\nProperties70: {\n"
                    "P: \"UnitScaleFactor\", \"double\", \"\", \"\",100\n"
                    "P: \"TimeMode\", \"enum\", \"\", \"\",11\n}\n}\n");
    add_section(&text, "Objects", f->objects);
    add_section(&text, "Connections", f->links);
    return text;
}

static const plinth_scene *load(file *f) {
    test_text text = finish(f);
    const plinth_scene *scene = load_text(text.bytes, NULL);
    free(text.bytes);
    assert_int_equal(scene->animation_count, 1);
    return scene;
}

typedef struct posed {
    float at[16];
} posed;

static posed child_at(const plinth_scene *scene, double seconds) {
    plinth_pose *pose = plinth_pose_create(scene);
    plinth_pose_sample(pose, scene->animations[0], (float)seconds);
    posed world;
    memcpy(world.at, plinth_pose_node_to_world(pose, plinth_find_node(scene, "m4")), sizeof world);
    plinth_pose_free(pose);
    return world;
}

/* Takes pairs of a time and the child's x, and frees the scene. */
static void assert_path(const plinth_scene *scene, const double *pairs, size_t count) {
    for (size_t i = 0; i < count; i += 2) {
        assert_float_equal(child_at(scene, pairs[i]).at[12], pairs[i + 1], 2e-4);
    }
    plinth_scene_free(scene);
}

#define ASSERT_PATH(scene, ...)                                                                    \
    assert_path(scene, (const double[]){__VA_ARGS__}, COUNT_OF(((const double[]){__VA_ARGS__})))

static const plinth_scene *slide(double stop, const key *keys, size_t count) {
    file f = begin(0, stop, "");
    animate(&f, BASE, CHILD, "Lcl Translation", "X", keys, count);
    return load(&f);
}

static void a_take_keeps_its_name_start_and_duration(void **state) {
    (void)state;
    file f = begin(1, 5, "");
    animate(&f, BASE, CHILD, "Lcl Translation", "X", KEYS(KEY(0, 0, LINEAR), KEY(2, 8, LINEAR)));
    animate(&f, BASE, CHILD, "Lcl Scaling", "X", KEYS(KEY(0, 1, LINEAR), KEY(2, 1, LINEAR)));
    text_add(&f.objects, "AnimationStack: 99, \"AnimStack::empty\", \"\" {\n}\n");
    const plinth_scene *scene = load(&f);
    const plinth_animation *walk = scene->animations[0];
    assert_string_equal(walk->name, "walk");
    assert_float_equal(walk->duration, 4, 0);
    assert_int_equal(walk->track_count, 1);
    assert_int_equal(walk->tracks[0]->key_count, 3);
    ASSERT_PATH(scene, 0, 4, 0.5, 6, 1, 8, 4, 8);
}

static void a_take_that_states_no_span_has_that_of_its_keys(void **state) {
    (void)state;
    const plinth_scene *scene = slide(0, KEYS(KEY(2, 1, LINEAR), KEY(5, 4, LINEAR)));
    assert_float_equal(scene->animations[0]->duration, 3, 0);
    ASSERT_PATH(scene, 0, 1, 1, 2);
}

/* Ten minutes at 24 frames a second: an S-curve along x, during whole numbers of turns. */
static void keys_far_apart_are_followed_at_every_frame(void **state) {
    (void)state;
    static const double turns[] = {0, 1, 7, 600};
    for (size_t i = 0; i < COUNT_OF(turns); i++) {
        file f = begin(0, 600, "");
        animate(&f, BASE, CHILD, "Lcl Translation", "X", KEYS(KEY(0, 0, USER), KEY(600, 1, USER)));
        animate(&f, BASE, CHILD, "Lcl Rotation", "Z",
                KEYS(KEY(0, 0, LINEAR), KEY(600, 360 * turns[i], LINEAR)));
        const plinth_scene *scene = load(&f);
        assert_in_range(scene->animations[0]->tracks[0]->key_count, 200, 1000);
        for (int frame = 0; frame <= 600 * 24; frame += 5) {
            double share = (float)(frame / 24.0) / 600.0;
            posed world = child_at(scene, frame / 24.0);
            assert_true(fabs(world.at[12] - share * share * (3 - 2 * share)) < 1.05e-5);
            /* A float time is too coarse for more in a fast spin. */
            assert_true(fabs(world.at[1] - sin(share * turns[i] * 4 * acos(0))) <
                        4e-5 + 1e-6 * turns[i]);
        }
        plinth_scene_free(scene);
    }
}

/* It has too many cycles for their keys to be listed. */
static void a_pulse_that_repeats_for_an_hour_is_followed(void **state) {
    (void)state;
    file f = begin(0, 3600, "");
    f.curve_extras = "Post-Extrapolation: {\nType: R\nRepetition: -1\n}\n";
    animate(&f, BASE, CHILD, "Lcl Translation", "X",
            KEYS(KEY(0, 0, LINEAR), KEY(1 / 24.0, 0, LINEAR), KEY(2 / 24.0, 1, LINEAR),
                 KEY(3 / 24.0, 0, LINEAR), KEY(0.5, 0, LINEAR)));
    for (const char *const *axis = (const char *const[]){"X", "Y", "Z", NULL}; *axis; axis++) {
        animate(&f, BASE, CHILD, "Lcl Rotation", *axis,
                KEYS(KEY(0, 0, LINEAR), KEY(3600, 1, LINEAR)));
    }
    const plinth_scene *scene = load(&f);
    for (int second = 0; second < 3600; second += 97) {
        assert_true(child_at(scene, second + 2 / 24.0).at[12] > 0.99);
        assert_true(child_at(scene, second + 0.25).at[12] < 0.01);
    }
    plinth_scene_free(scene);
}

static void each_of_thousands_of_nodes_may_have_a_take(void **state) {
    (void)state;
    enum {
        COUNT = 6000
    };
    file f = begin(0, 1, "");
    for (int i = 0; i < COUNT; i++) {
        int model = f.next_id++, stack = f.next_id++, layer = f.next_id++;
        add_model(&f, model, 0, "");
        text_add(&f.objects, "AnimationStack: %d, \"AnimStack::\", \"\" {\n}\n", stack);
        text_add(&f.objects, "AnimationLayer: %d, \"AnimLayer::\", \"\" {\n}\n", layer);
        text_add(&f.links, "C: \"OO\",%d,%d\n", layer, stack);
        animate(&f, layer, model, "Lcl Translation", "X",
                KEYS(KEY(0, 0, LINEAR), KEY(9, 1, LINEAR)));
    }
    test_text text = finish(&f);
    const plinth_scene *scene = load_text(text.bytes, NULL);
    free(text.bytes);
    assert_int_equal(scene->animation_count, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        assert_int_equal(scene->animations[i]->track_count, 1);
        assert_int_equal(scene->animations[i]->tracks[0]->key_count, 2);
        assert_ptr_equal(scene->animations[i]->tracks[0]->node, scene->nodes[2 + i]);
    }
    plinth_scene_free(scene);
}

static void steps_stay_sharp(void **state) {
    (void)state;
    ASSERT_PATH(slide(3, KEYS(KEY(0, 1, HOLD), KEY(4 / 3.0, 2, HOLD_NEXT), KEY(2, 5, HOLD))),
                1.3332, 1, 1.333333, 2, 4 / 3.0, 2, 1.3334, 5, 3, 5);
    ASSERT_PATH(slide(2000, KEYS(KEY(0, 1, HOLD), KEY(1000, 2, HOLD))), 999.999, 1, 1000, 2);
}

static void cubic_keys_follow_their_slopes_and_weights(void **state) {
    (void)state;
    /* Hermite at the middle: the mean, plus an eighth of the span times the slopes' difference. */
    ASSERT_PATH(slide(2, KEYS(KEY(0, 0, USER, .data = {3, -1}), KEY(2, 4, USER))), 1, 3);
    /* Handles at 0.6 and 0.8 of the span put the curve's middle at 0.65, which is frame 13. */
    ASSERT_PATH(slide(1, KEYS(KEY(0, 0, WEIGHTED, .data = {6, 0}, .weights = 2000 << 16 | 6000),
                              KEY(20 / 24.0, 2, USER))),
                13 / 24.0, 3 * 0.375 + 2 * 0.5);
}

static void tangents_are_worked_out_from_neighbours(void **state) {
    (void)state;
    static const struct {
        key middle;
        double slope;
    } cases[] = {
        {KEY(1, 1, AUTO), 2},
        {KEY(1, 1, AUTO, .data = {100}), 3},
        {KEY(1, 0.01, CLAMPED), 0},
        {KEY(1, 0.5, NO_OVERSHOOT), 1.5},
        {KEY(1, 5, NO_OVERSHOOT), 0},
        {KEY(1, 1, TCB, .data = {0.5F}), 1},
        {KEY(1, 1, TCB, .data = {0, 1, 0}), 1},
        {KEY(1, 1, TCB, .data = {0, 0, -1}), 3},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ASSERT_PATH(slide(2, KEYS(KEY(0, 0, USER), cases[i].middle, KEY(2, 4, USER))), 1.5,
                    (cases[i].middle.value + 4) / 2 + cases[i].slope / 8);
    }
}

static void curves_go_on_outside_their_keys(void **state) {
    (void)state;
    static const struct {
        char letter;
        int cycles;
        double before, after, later;
    } cases[] = {{'C', -1, 0, 4, 4}, {'K', -1, -1, 5, 9}, {'R', -1, 3, 1, 1},
                 {'M', -1, 1, 3, 1}, {'A', -1, -1, 5, 9}, {'A', 1, -1, 5, 8}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_text rules = {0};
        for (size_t end = 0; end < 2; end++) {
            text_add(&rules, "%s-Extrapolation: {\nType: %c\nRepetition: %d\n}\n",
                     end ? "Post" : "Pre", cases[i].letter, cases[i].cycles);
        }
        file f = begin(0, 5, "");
        f.curve_extras = rules.bytes;
        animate(&f, BASE, CHILD, "Lcl Translation", "X",
                KEYS(KEY(1, 0, LINEAR), KEY(2, 4, LINEAR)));
        ASSERT_PATH(load(&f), 0.75, cases[i].before, 2, 4, 2.25, cases[i].after, 3.25,
                    cases[i].later);
        free(rules.bytes);
    }
}

#define HALF_WEIGHT "P: \"Weight\", \"Number\", \"\", \"A\",50\n"
#define SETTING(name, value) "P: \"" name "\", \"enum\", \"\", \"\"," #value "\n"

static const plinth_scene *layered(const char *settings, const char *property, double base,
                                   const char *component, double own) {
    file f = begin(0, 1, "");
    animate(&f, BASE, CHILD, property, "X", KEYS(KEY(0, base, LINEAR)));
    animate(&f, add_layer(&f, 99, settings), CHILD, property, component, KEYS(KEY(0, own, LINEAR)));
    return load(&f);
}

static void layers_blend_as_they_are_set_to(void **state) {
    (void)state;
    static const struct {
        const char *settings;
        double x, scale;
    } cases[] = {{"", 10, 9},
                 {HALF_WEIGHT, 5.5, 3},
                 {HALF_WEIGHT SETTING("ScaleAccumulationMode", 1), 5.5, 5.5},
                 {SETTING("BlendMode", 1), 9, 9},
                 {HALF_WEIGHT SETTING("BlendMode", 2), 5, 3},
                 {SETTING("Mute", 1), 1, 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ASSERT_PATH(layered(cases[i].settings, "Lcl Translation", 1, "X", 9), 0, cases[i].x);
        const plinth_scene *scene = layered(cases[i].settings, "Lcl Scaling", 1, "X", 9);
        assert_float_equal(child_at(scene, 0).at[0], cases[i].scale, 1e-5);
        plinth_scene_free(scene);
    }
    file f = begin(0, 1, "");
    animate(&f, add_layer(&f, 99, ""), CHILD, "Lcl Translation", "X", KEYS(KEY(0, 8, LINEAR)));
    animate(&f, 99, 99, "Weight", "Weight", KEYS(KEY(0, 0, LINEAR), KEY(1, 100, LINEAR)));
    ASSERT_PATH(load(&f), 0.25, 2);
}

static void layers_compose_rotations_or_add_angles(void **state) {
    (void)state;
    /* The layer's turn about z acts first when composed, and last when its angle is added. */
    const plinth_scene *scene = layered(HALF_WEIGHT, "Lcl Rotation", 90, "Z", 90);
    assert_vector(child_at(scene, 0).at, 1e-5, ROOT_HALF, 0, ROOT_HALF);
    plinth_scene_free(scene);
    scene =
        layered(HALF_WEIGHT SETTING("RotationAccumulationMode", 1), "Lcl Rotation", 90, "Z", 90);
    assert_vector(child_at(scene, 0).at, 1e-5, ROOT_HALF, ROOT_HALF, 0);
    plinth_scene_free(scene);
    static const char *const orders[] = {SETTING("RotationOrder", 0), SETTING("RotationOrder", 1),
                                         SETTING("RotationOrder", 2), SETTING("RotationOrder", 3),
                                         SETTING("RotationOrder", 4), SETTING("RotationOrder", 5)};
    for (size_t i = 0; i < COUNT_OF(orders); i++) {
        file f = begin(0, 1, orders[i]);
        animate(&f, BASE, CHILD, "Lcl Rotation", "X", KEYS(KEY(0, 90, LINEAR)));
        animate(&f, add_layer(&f, 98, ""), CHILD, "Lcl Rotation", "Z", KEYS(KEY(0, 45, LINEAR)));
        animate(&f, add_layer(&f, 99, ""), CHILD, "Lcl Rotation", "Y", KEYS(KEY(0, 60, LINEAR)));
        scene = load(&f);
        assert_vector(child_at(scene, 0).at, 1e-5, ROOT_HALF / 2, 0.8660254F, ROOT_HALF / 2);
        plinth_scene_free(scene);
    }
}

static void a_curve_node_gives_the_components_that_have_no_curve(void **state) {
    (void)state;
    file f = begin(0, 1, "P: \"Lcl Translation\", \"Lcl Translation\", \"\", \"A\",1,2,3");
    animate(&f, BASE, CHILD, "Lcl Rotation", "X", KEYS(KEY(0, 0, LINEAR)));
    text_add(&f.objects, "AnimationCurveNode: 99, \"AnimCurveNode::T\", \"\" {\nProperties70: {\n"
                         "P: \"d|Y\", \"Number\", \"\", \"A\",7\n}\n}\n");
    text_add(&f.links, "C: \"OO\",99,%d\nC: \"OP\",99,%d,\"Lcl Translation\"\n", BASE, CHILD);
    const plinth_scene *scene = load(&f);
    assert_vector(child_at(scene, 0).at + 12, 0, 1, 7, 3);
    plinth_scene_free(scene);
}

static void a_fast_turn_about_a_pivot_is_followed_between_frames(void **state) {
    (void)state;
    file f = begin(0, 1, "P: \"RotationPivot\", \"Vector3D\", \"Vector\", \"\",1,0,0");
    animate(&f, BASE, CHILD, "Lcl Rotation", "Z", KEYS(KEY(0, 0, LINEAR), KEY(0.25, 1800, LINEAR)));
    const plinth_scene *scene = load(&f);
    for (int i = 0; i < 250; i++) {
        float cosine = cosf((float)i * 0.12566371F);
        float sine = sinf((float)i * 0.12566371F);
        assert_vector(child_at(scene, i / 1000.0).at, 2e-3, cosine, sine);
        assert_vector(child_at(scene, i / 1000.0).at + 12, 2e-3, 1 - cosine, -sine);
    }
    plinth_scene_free(scene);
}

static void an_euler_flip_among_baked_frames_is_no_spin(void **state) {
    (void)state;
    file f = begin(0, 1, "");
    animate(&f, BASE, CHILD, "Lcl Rotation", "Z",
            KEYS(KEY(0, 170, LINEAR), KEY(1 / 24.0, 178, LINEAR), KEY(2 / 24.0, -178, LINEAR)));
    const plinth_scene *scene = load(&f);
    assert_vector(child_at(scene, 1.5 / 24).at, 1e-5, -1, 0, 0);
    plinth_scene_free(scene);
}

static void a_child_undoes_a_scale_that_changes(void **state) {
    (void)state;
    file f =
        begin(0, 1, SETTING("InheritType", 2) "P: \"Lcl Translation\", \"\", \"\", \"A\",1,0,0");
    animate(&f, BASE, PARENT, "Lcl Scaling", "X", KEYS(KEY(0, 1, LINEAR), KEY(1, 3, LINEAR)));
    const plinth_scene *scene = load(&f);
    assert_vector(child_at(scene, 0.5).at, 1e-5, 1, 0, 0);
    assert_vector(child_at(scene, 0.01).at, 1e-3, 1, 0, 0);
    ASSERT_PATH(scene, 0.5, 2);
}

/* The grandchild undoes the scale above it, which the first take alone changes. */
static void one_takes_scale_is_not_left_over_for_the_next(void **state) {
    (void)state;
    file f = begin(0, 1, SETTING("InheritType", 2));
    int grandchild = f.next_id++, stack = f.next_id++, layer = f.next_id++;
    add_model(&f, grandchild, CHILD, SETTING("InheritType", 2));
    animate(&f, BASE, PARENT, "Lcl Scaling", "X", KEYS(KEY(0, 2, LINEAR), KEY(1, 3, LINEAR)));
    text_add(&f.objects, "AnimationStack: %d, \"AnimStack::\", \"\" {\n}\n", stack);
    text_add(&f.objects, "AnimationLayer: %d, \"AnimLayer::\", \"\" {\n}\n", layer);
    text_add(&f.links, "C: \"OO\",%d,%d\n", layer, stack);
    animate(&f, layer, CHILD, "Lcl Translation", "X", KEYS(KEY(0, 0, LINEAR), KEY(1, 1, LINEAR)));
    test_text text = finish(&f);
    const plinth_scene *scene = load_text(text.bytes, NULL);
    free(text.bytes);
    assert_vector(child_at(scene, 0.5).at, 1e-5, 1, 0, 0);
    assert_int_equal(scene->animations[1]->track_count, 1);
    assert_int_equal(scene->animations[1]->tracks[0]->property, PLINTH_PROPERTY_TRANSLATION);
    plinth_scene_free(scene);
}

static void in_betweens_are_reached(void **state) {
    (void)state;
    file f = begin(0, 1, "");
    text_add(&f.objects,
             "Model: 90, \"Model::face\", \"Mesh\" {\n}\nGeometry: 91, \"Geometry::\", \"Mesh\" {\n"
             "Vertices: *9 {\na: 0,0,0,1,0,0,0,1,0\n}\nPolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\n"
             "Deformer: 92, \"Deformer::\", \"BlendShape\" {\n}\n"
             "Deformer: 93, \"SubDeformer::smile\", \"BlendShapeChannel\" {\n"
             "FullWeights: *2 {\na: 30,100\n}\n}\n");
    text_add(&f.links, "C: \"OO\",90,0\nC: \"OO\",91,90\nC: \"OO\",92,91\nC: \"OO\",93,92\n");
    for (int id = 94; id < 96; id++) {
        text_add(&f.objects,
                 "Geometry: %d, \"Geometry::s\", \"Shape\" {\nIndexes: *1 {\na: 0\n}\n"
                 "Vertices: *3 {\na: 0,0,1\n}\n}\n",
                 id);
        text_add(&f.links, "C: \"OO\",%d,93\n", id);
    }
    animate(&f, BASE, 93, "DeformPercent", "DeformPercent",
            KEYS(KEY(0, 0, LINEAR), KEY(1, 100, LINEAR)));
    const plinth_scene *scene = load(&f);
    static const float moments[][3] = {{0.15F, 0.5F, 0}, {0.3F, 1, 0}, {0.65F, 0.5F, 0.5F}};
    plinth_pose *pose = plinth_pose_create(scene);
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        plinth_pose_sample(pose, scene->animations[0], moments[i][0]);
        assert_vector(plinth_pose_morph_weights(pose, plinth_find_node(scene, "face")), 1e-3,
                      moments[i][1], moments[i][2]);
    }
    plinth_pose_free(pose);
    plinth_scene_free(scene);
}

/* `first` is how the span from 0 at 0 to 4 at one second goes. */
static const plinth_scene *old_slide(const char *first) {
    test_text text = {0};
    text_add(
        &text,
        "; FBX 6.1.0 project file\nFBXHeaderExtension: {\nFBXVersion: 6100\n}\nObjects: {\n"
        "Model: \"Model::m4\", \"Null\" {\n}\nGlobalSettings: {\nProperties60: {\n"
        "Property: \"UnitScaleFactor\", \"double\", \"\",100\n}\n}\n}\n"
        "Connections: {\nConnect: \"OO\", \"Model::m4\", \"Model::Scene\"\n}\n"
        "Takes: {\nTake: \"empty\" {\n}\nTake: \"walk\" {\nLocalTime: 0,92372316000\n"
        "Model: \"Model::m4\" {\nChannel: \"Transform\" {\nChannel: \"T\" {\nChannel: \"X\" {\n"
        "Key: 0,0,%s,46186158000,4,L,92372316000,6,L\n}\n}\n}\n}\n}\n}\n",
        first);
    const plinth_scene *scene = load_text(text.bytes, NULL);
    free(text.bytes);
    assert_int_equal(scene->animation_count, 1);
    return scene;
}

static void old_takes_have_letters_for_their_keys(void **state) {
    (void)state;
    static const struct {
        const char *letters;
        double middle;
    } cases[] = {{"L", 2},
                 {"C,s", 0},
                 {"C,n", 4},
                 {"U,s,8,0,n", 3},
                 {"U,b,0,8", 1},
                 {"U,s,8,0,a,0.5,0.5", 3.5},
                 {"U,s,6,0,r,0.3333333", 2.75},
                 {"U,s,0,6,l,0.3333333", 1.25},
                 {"U,a,n", 2},
                 {"U,p,0,0,n,n", 2},
                 {"U,t,0,0,0", 2.5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ASSERT_PATH(old_slide(cases[i].letters), 0.5, cases[i].middle, 1.5, 5);
    }
}

static void damaged_keys_are_left_out_with_a_warning(void **state) {
    (void)state;
    const plinth_scene *scene = old_slide("L,23093079000,1,X");
    assert_non_null(find_warning(scene, "bad-keys"));
    ASSERT_PATH(scene, 2, 0);
    scene = slide(2, KEYS(KEY(0, 0, LINEAR), KEY(2, 2, LINEAR), KEY(1, 9, LINEAR)));
    assert_non_null(find_warning(scene, "bad-keys"));
    ASSERT_PATH(scene, 1, 1);
}

static void a_key_a_year_away_costs_little(void **state) {
    (void)state;
    file f = begin(0, 3e7, "");
    animate(&f, BASE, CHILD, "Lcl Rotation", "X", KEYS(KEY(0, 0, LINEAR), KEY(3e7, 3e38, LINEAR)));
    test_text text = finish(&f);
    const plinth_scene *scene = load_text(text.bytes, &(plinth_options){.memory_limit = 128 << 20});
    assert_non_null(find_warning(scene, "coarse-animation"));
    plinth_scene_free(scene);
    free(text.bytes);
}

static test_text crowd(size_t model_count, size_t key_count, bool shares_curve) {
    file f = begin(0, (double)key_count / 24, "");
    key *keys = calloc(key_count, sizeof *keys);
    uint64_t seed = 1;
    for (size_t i = 0, node = 0; i < model_count; i++) {
        int model = f.next_id++;
        add_model(&f, model, PARENT, "");
        if (shares_curve && node) {
            text_add(&f.links, "C: \"OP\",%zu,%d,\"Lcl Rotation\"\n", node, model);
            continue;
        }
        for (size_t k = 0; k < key_count; k++) {
            keys[k] = (key)KEY((double)k / 24, random_below(&seed, 90), LINEAR);
        }
        node = (size_t)animate(&f, BASE, model, "Lcl Rotation", "Y", keys, key_count);
    }
    free(keys);
    return finish(&f);
}

static void any_thread_count_gives_the_same_tracks(void **state) {
    (void)state;
    test_text text = crowd(30, 2000, false);
    const plinth_scene *one = load_text(text.bytes, &(plinth_options){.threads = 1});
    const plinth_scene *many = load_text(text.bytes, &(plinth_options){.threads = 3});
    assert_int_equal(one->animations[0]->track_count, 30);
    assert_int_equal(many->animations[0]->track_count, 30);
    for (size_t i = 0; i < 30; i++) {
        const plinth_track *a = one->animations[0]->tracks[i];
        const plinth_track *b = many->animations[0]->tracks[i];
        assert_int_equal(a->key_count, b->key_count);
        assert_memory_equal(a->times, b->times, a->key_count * sizeof(float));
        assert_memory_equal(a->values, b->values, a->key_count * a->width * sizeof(float));
    }
    plinth_scene_free(one);
    plinth_scene_free(many);
    free(text.bytes);
}

static void one_curve_shared_without_end_is_refused(void **state) {
    (void)state;
    test_text text = crowd(3000, 20000, true);
    assert_int_equal(load_bad_text(text.bytes, NULL).status, PLINTH_ERROR_LIMIT);
    free(text.bytes);
}

/* ---- Visibility, cameras, lights and materials --------------------------------------------- */

#define NUMBER(name, values) "P: \"" name "\", \"\", \"\", \"A\"," values "\n"
#define RAMP(from, to) KEYS(KEY(0, from, LINEAR), KEY(2, to, LINEAR))

/* Linked to the child. A geometry gets one point. */
static int attach(file *f, const char *kind, const char *subclass, const char *properties) {
    text_add(&f->objects,
             "%s: %d, \"::\", \"%s\" {\nVertices: *3 {\na: 0,0,0\n}\nProperties70: {\n%s}\n}\n",
             kind, f->next_id, subclass, properties);
    text_add(&f->links, "C: \"OO\",%d,%d\n", f->next_id, CHILD);
    return f->next_id++;
}

static plinth_pose *pose_at(const plinth_scene *scene, float seconds) {
    plinth_pose *pose = plinth_pose_create(scene);
    plinth_pose_sample(pose, scene->animations[0], seconds);
    return pose;
}

static void finish_pose(plinth_pose *pose, size_t track_count) {
    const plinth_scene *scene = plinth_pose_scene(pose);
    assert_int_equal(scene->animations[0]->value_track_count, track_count);
    assert_int_equal(scene->warning_count, 0);
    plinth_pose_free(pose);
    plinth_scene_free(scene);
}

static void visibility_steps(void **state) {
    (void)state;
    file f = begin(0, 2, NUMBER("Visibility", "0"));
    attach(&f, "Geometry", "Mesh", "");
    animate(&f, BASE, PARENT, "Visibility", "Visibility", RAMP(1, 1));
    animate(&f, BASE, CHILD, "Visibility", "Visibility",
            KEYS(KEY(0, 0, HOLD), KEY(0.5, 1, HOLD), KEY(1, 0, HOLD)));
    const plinth_scene *scene = load(&f);
    assert_true(scene->draw_count == 0 && scene->posed_draw_count == 1);
    assert_int_equal(scene->animations[0]->value_tracks[0]->interpolation,
                     PLINTH_INTERPOLATION_STEP);
    plinth_pose *pose = pose_at(scene, 0);
    for (int frame = 0; frame <= 48; frame++) {
        plinth_pose_sample(pose, scene->animations[0], (float)frame / 24);
        assert_int_equal(plinth_pose_visible(pose, scene->nodes[1]), frame >= 12 && frame < 24);
    }
    finish_pose(pose, 1);
}

static void a_camera_zooms(void **state) {
    (void)state;
    file f = begin(0, 2, "");
    int camera = attach(&f, "NodeAttribute", "Camera",
                        NUMBER("ApertureMode", "3") NUMBER("FilmHeight", "1"));
    animate(&f, BASE, camera, "FocalLength", "FocalLength", RAMP(5.4, 20));
    animate(&f, BASE, camera, "FieldOfView", "FieldOfView", RAMP(130, 60));
    animate(&f, BASE, camera, "NearPlane", "NearPlane", RAMP(1, 3));
    const plinth_scene *scene = load(&f);
    plinth_pose *pose = pose_at(scene, 1);
    assert_float_equal(plinth_pose_camera(pose, scene->cameras[0])->fov, 1.570796, 1e-4);
    assert_float_equal(plinth_pose_camera(pose, scene->cameras[0])->near_plane, 2, 1e-4);
    finish_pose(pose, 2);

    f = begin(0, 2, "");
    camera = attach(&f, "NodeAttribute", "Camera",
                    NUMBER("CameraProjectionType", "1") NUMBER("AspectWidth", "2")
                        NUMBER("AspectHeight", "1"));
    animate(&f, BASE, camera, "OrthoZoom", "OrthoZoom", RAMP(1, 3));
    scene = load(&f);
    pose = pose_at(scene, 1);
    const plinth_camera *zoomed = plinth_pose_camera(pose, scene->cameras[0]);
    assert_vector(((float[]){zoomed->width, zoomed->height, zoomed->aspect}), 1e-3F, 120, 60, 2);
    finish_pose(pose, 2);
}

static void a_light_changes(void **state) {
    (void)state;
    file f = begin(0, 2, "");
    int light =
        attach(&f, "NodeAttribute", "Light", NUMBER("LightType", "2") NUMBER("Color", "1,1,0.25"));
    animate(&f, BASE, light, "Color", "Y", RAMP(1, 0));
    animate(&f, BASE, light, "Intensity", "Intensity", RAMP(0, 600));
    animate(&f, BASE, light, "OuterAngle", "OuterAngle", RAMP(60, 120));
    const plinth_scene *scene = load(&f);
    plinth_pose *pose = pose_at(scene, 1);
    const plinth_light *lit = plinth_pose_light(pose, scene->lights[0]);
    assert_vector(lit->color, 1e-5F, 1, 0.5F, 0.25F);
    assert_vector(((float[]){lit->intensity, lit->outer_cone}), 1e-4F, 3, 0.785398F);
    finish_pose(pose, 3);
}

static void a_material_fades_and_glows(void **state) {
    (void)state;
    file f = begin(0, 2, "");
    attach(&f, "Geometry", "Mesh", "");
    int material = attach(&f, "Material", "",
                          NUMBER("TransparentColor", "1,1,1") NUMBER("Opacity", "1")
                              NUMBER("EmissiveColor", "1,0.5,0") NUMBER("DiffuseFactor", "0.8"));
    animate(&f, BASE, material, "TransparencyFactor", "TransparencyFactor", RAMP(0, 1));
    animate(&f, BASE, material, "EmissiveFactor", "EmissiveFactor", RAMP(0, 4));
    animate(&f, BASE, material, "DiffuseFactor", "DiffuseFactor", RAMP(0.8, 0));
    const plinth_scene *scene = load(&f);
    assert_true(scene->materials[0]->opacity == 1 &&
                scene->materials[0]->alpha_mode == PLINTH_ALPHA_BLEND);
    plinth_pose *pose = pose_at(scene, 1);
    const plinth_material *faded = plinth_pose_material(pose, scene->draws[0]->part);
    assert_vector(faded->emissive, 1e-4F, 2, 1, 0);
    assert_vector(((float[]){faded->opacity, faded->diffuse[0]}), 1e-5F, 0.5F, 0.4F);
    plinth_pose_sample(pose, scene->animations[0], 2);
    assert_true(plinth_pose_material(pose, scene->draws[0]->part)->opacity == 0);
    finish_pose(pose, 4);

    f = begin(0, 2, "");
    attach(&f, "Geometry", "Mesh", "");
    material = attach(&f, "Material", "",
                      NUMBER("Maya|metalness", "0") NUMBER("Maya|specularRoughness", "0"));
    animate(&f, BASE, material, "Maya|specularRoughness", "specularRoughness", RAMP(0, 1));
    animate(&f, BASE, material, "Maya|transmission", "transmission", RAMP(0, 0.5));
    scene = load(&f);
    pose = pose_at(scene, 1);
    faded = plinth_pose_material(pose, scene->draws[0]->part);
    assert_vector(((float[]){faded->roughness, faded->transmission, faded->opacity}), 1e-5F, 0.5F,
                  0.25F, 1);
    finish_pose(pose, 2);
}

static void a_change_with_no_track_is_named(void **state) {
    (void)state;
    file f = begin(0, 2, "");
    int camera = attach(&f, "NodeAttribute", "Camera", "");
    animate(&f, BASE, camera, "FocusDistance", "FocusDistance", RAMP(1, 2));
    animate(&f, BASE, CHILD, "lockInfluenceWeights", "lockInfluenceWeights", RAMP(1, 1));
    animate(&f, BASE, PARENT, "GeometricScaling", "Z", RAMP(1, 2));
    animate(&f, BASE, PARENT, "Lcl Translation", "Z", RAMP(1, 2));
    text_add(&f.links, "C: \"OP\",%d,%d,\"LookAtProperty\"\n", PARENT, CHILD);
    const plinth_scene *scene = load(&f);
    static const char *const named[] = {"'FocusDistance'", "'GeometricScaling'", "target"};
    assert_int_equal(scene->warning_count, COUNT_OF(named));
    for (size_t i = 0; i < COUNT_OF(named); i++) {
        assert_non_null(strstr(scene->warnings[i]->message, named[i]));
    }
    assert_int_equal(scene->animations[0]->value_track_count, 0);
    plinth_scene_free(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_take_keeps_its_name_start_and_duration),
        cmocka_unit_test(a_take_that_states_no_span_has_that_of_its_keys),
        cmocka_unit_test(keys_far_apart_are_followed_at_every_frame),
        cmocka_unit_test(a_pulse_that_repeats_for_an_hour_is_followed),
        cmocka_unit_test(each_of_thousands_of_nodes_may_have_a_take),
        cmocka_unit_test(steps_stay_sharp),
        cmocka_unit_test(cubic_keys_follow_their_slopes_and_weights),
        cmocka_unit_test(tangents_are_worked_out_from_neighbours),
        cmocka_unit_test(curves_go_on_outside_their_keys),
        cmocka_unit_test(layers_blend_as_they_are_set_to),
        cmocka_unit_test(layers_compose_rotations_or_add_angles),
        cmocka_unit_test(a_curve_node_gives_the_components_that_have_no_curve),
        cmocka_unit_test(a_fast_turn_about_a_pivot_is_followed_between_frames),
        cmocka_unit_test(an_euler_flip_among_baked_frames_is_no_spin),
        cmocka_unit_test(a_child_undoes_a_scale_that_changes),
        cmocka_unit_test(one_takes_scale_is_not_left_over_for_the_next),
        cmocka_unit_test(in_betweens_are_reached),
        cmocka_unit_test(old_takes_have_letters_for_their_keys),
        cmocka_unit_test(damaged_keys_are_left_out_with_a_warning),
        cmocka_unit_test(a_key_a_year_away_costs_little),
        cmocka_unit_test(any_thread_count_gives_the_same_tracks),
        cmocka_unit_test(one_curve_shared_without_end_is_refused),
        cmocka_unit_test(visibility_steps),
        cmocka_unit_test(a_camera_zooms),
        cmocka_unit_test(a_light_changes),
        cmocka_unit_test(a_material_fades_and_glows),
        cmocka_unit_test(a_change_with_no_track_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

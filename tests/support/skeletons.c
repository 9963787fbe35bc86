/* Works out each joint's place in the world, and from that the keys in each exporter's spaces. */
#include "support/skeletons.h"

#include "base/math/affine.h"
#include "base/math/transform.h"

#include <stdlib.h>

enum {
    JOINT_COUNT = 12,
    KEY_COUNT = 5,
    BIND_POSE = -1
};

static const struct {
    const char *name;
    int parent;
    pl_vector offset;
} joints[JOINT_COUNT] = {{"Hips", -1, {0, 1, 0}},          {"Spine", 0, {0, 0.2, 0.01}},
                         {"Chest", 1, {0, 0.3, -0.04}},    {"Head", 2, {0, 0.25, 0.02}},
                         {"LeftArm", 2, {0.2, 0.1, 0}},    {"LeftHand", 4, {0.5, 0, -0.03}},
                         {"RightArm", 2, {-0.2, 0.1, 0}},  {"RightHand", 6, {-0.5, 0, -0.03}},
                         {"LeftLeg", 0, {0.1, -0.1, 0}},   {"LeftFoot", 8, {0, -0.8, 0.05}},
                         {"RightLeg", 0, {-0.1, -0.1, 0}}, {"RightFoot", 10, {0, -0.8, 0.05}}};

static pl_affine times(pl_affine first, pl_affine second) {
    return pl_affine_product(&first, &second);
}

static pl_affine inverse_of(pl_affine matrix) {
    assert_true(pl_affine_invert(&matrix, &matrix));
    return matrix;
}

static pl_affine scaling(double factor) {
    factor = factor != 0 ? factor : 1;
    return (pl_affine){{factor, 0, 0}, {0, factor, 0}, {0, 0, factor}, {0, 0, 0}};
}

static pl_affine about_x(double degrees) {
    return pl_affine_rotation((pl_vector){1, 0, 0}, degrees);
}

static double travel_at(int key) {
    return key == BIND_POSE ? 0 : 2.0 * key / (KEY_COUNT - 1);
}

/* In metres, with Y up. */
static pl_affine true_world(const test_export *how, int joint, int key) {
    pl_affine world = pl_affine_identity();
    for (; joint >= 0; joint = joints[joint].parent) {
        pl_vector axis = {sin(joint + 1.0), cos(2.0 * joint), sin(3.0 * joint + 2)};
        double degrees = key == BIND_POSE ? 0 : 20 + 3 * key + joint;
        pl_affine local = pl_affine_rotation(axis, joint == 0 ? degrees / 4 : degrees);
        local.translation = joints[joint].offset;
        if (joint == 0 && key != BIND_POSE && how->lies_down) {
            local = about_x(-90);
            local.translation = (pl_vector){0, 0.2, -0.9};
        }
        local.translation.z += joint == 0 ? travel_at(key) : 0;
        world = times(local, world);
    }
    return world;
}

/* Joint -1 is the armature. */
static pl_affine file_world(const test_export *how, int joint, int key) {
    pl_affine file = times(scaling(how->units), about_x(how->is_z_up ? 90 : 0));
    pl_affine own = times(inverse_of(scaling(how->units)), scaling(how->armature_scale));
    if (joint < 0) {
        pl_affine world = about_x(how->turns_armature || how->is_z_up ? -90 : 0);
        world.translation.z = how->moves_armature ? travel_at(key) : 0;
        return how->armature && !*how->armature ? pl_affine_identity()
                                                : times(times(file, world), own);
    }
    if (how->axes == AXES_SWAPPED) {
        own = times(own, pl_affine_rotation((pl_vector){1, 1, 1}, 120));
    } else if (how->axes == AXES_OF_THEIR_OWN) {
        own = times(own, pl_affine_rotation((pl_vector){1, joint - 5, 2}, 40 + 23 * joint));
    }
    return times(times(file, true_world(how, joint, key)), own);
}

static plinth_transform file_local(const test_export *how, int joint, int key) {
    pl_affine local = file_world(how, joint, key);
    if (joint >= 0) {
        local = times(inverse_of(file_world(how, joints[joint].parent, key)), local);
    }
    float matrix[16];
    pl_affine_store(&local, matrix);
    return pl_decompose(matrix);
}

static void add_node(test_text *text, const test_export *how, int joint) {
    plinth_transform at = file_local(how, joint, how->rests_as_it_starts ? 0 : BIND_POSE);
    text_add(text,
             "{'name':'%s%s','translation':[%.9g,%.9g,%.9g],'rotation':[%.9g,%.9g,%.9g,%.9g],"
             "'scale':[%.6g,%.6g,%.6g],'children':[",
             joint >= 0 && how->prefix ? how->prefix : "",
             joint >= 0      ? joints[joint].name
             : how->armature ? how->armature
                             : "Armature",
             at.translation[0], at.translation[1], at.translation[2], at.rotation[0],
             at.rotation[1], at.rotation[2], at.rotation[3], at.scale[0], at.scale[1], at.scale[2]);
    for (int i = 0, count = 0; i < JOINT_COUNT; i++) {
        if (joints[i].parent == joint) {
            text_add(text, "%s%d", count++ ? "," : "", i);
        }
    }
    text_add(text, "]},");
}

/* Accessors 0 to 4 are the mesh's and the times. Each node then has two. */
static void add_clip(test_text *text, const test_export *how, int node_count) {
    text_add(text, ",'animations':[{'name':'mixamo.com','samplers':[");
    for (int i = 0; i < 2 * node_count; i++) {
        text_add(text, "%s{'input':4,'output':%d,'interpolation':'%s'}", i ? "," : "", 5 + i,
                 how->interpolation ? how->interpolation : "LINEAR");
    }
    text_add(text, "],'channels':[");
    for (int i = 0; i < 2 * node_count; i++) {
        text_add(text, "%s{'sampler':%d,'target':{'node':%d,'path':'%s'}}", i ? "," : "", i, i / 2,
                 i % 2 ? "rotation" : "translation");
    }
    text_add(text, "]}]");
}

typedef struct node_keys {
    float translations[3 * KEY_COUNT][3], rotations[3 * KEY_COUNT][4];
} node_keys;

/* A spline's slopes are those of the line to the next key. */
static void find_keys(const test_export *how, int joint, size_t per_key, node_keys *keys) {
    plinth_transform at[KEY_COUNT + 1];
    for (int key = 0; key <= KEY_COUNT; key++) {
        at[key] = file_local(how, joint, key);
        float *now = at[key].rotation, *last = at[key - (key > 0)].rotation;
        bool flips = now[0] * last[0] + now[1] * last[1] + now[2] * last[2] + now[3] * last[3] < 0;
        for (size_t k = 0; flips && k < 4; k++) {
            now[k] = -now[k];
        }
    }
    for (size_t i = 0; i < per_key * KEY_COUNT; i++) {
        const plinth_transform *now = &at[i / per_key], *next = now + 1;
        bool is_slope = i % per_key != per_key / 2;
        for (size_t k = 0; k < 3; k++) {
            keys->translations[i][k] =
                is_slope ? 4 * (next->translation[k] - now->translation[k]) : now->translation[k];
        }
        for (size_t k = 0; k < 4; k++) {
            keys->rotations[i][k] =
                is_slope ? 4 * (next->rotation[k] - now->rotation[k]) : now->rotation[k];
        }
    }
}

test_text skeleton_text(test_export how) {
    test_text members = {0};
    text_add(&members, "'nodes':[");
    for (int i = 0; i <= JOINT_COUNT; i++) {
        add_node(&members, &how, i < JOINT_COUNT ? i : -1);
    }
    text_add(&members, "{'name':'Body'%s}],'scenes':[{'nodes':[%d,%d]}]",
             how.has_mesh ? ",'mesh':0,'skin':0" : "", JOINT_COUNT, JOINT_COUNT + 1);
    if (how.has_mesh) {
        text_add(&members, ",'meshes':[{'primitives':[{'attributes':{'POSITION':0,'JOINTS_0':1,"
                           "'WEIGHTS_0':2}}]}],'skins':[{'inverseBindMatrices':3,"
                           "'joints':[0,1,2,3,4,5,6,7,8,9,10,11]}]");
    }
    int keyed_count = JOINT_COUNT + how.moves_armature;
    if (how.has_clip) {
        add_clip(&members, &how, keyed_count);
    }
    float binds[JOINT_COUNT][16];
    node_keys keys[JOINT_COUNT + 1];
    gltf_floats data[5 + 2 * (JOINT_COUNT + 1) + 1] = {
        GLTF_TRIANGLE,
        GLTF_FLOATS("VEC4", 9, 0, 0, 0, 11, 0, 0, 0, 3, 0, 0, 0),
        GLTF_FLOATS("VEC4", 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0),
        {"MAT4", binds[0], sizeof binds / sizeof(float)},
        GLTF_FLOATS("SCALAR", 0, 0.25F, 0.5F, 0.75F, 1)};
    size_t per_key = how.interpolation && *how.interpolation == 'C' ? 3 : 1;
    for (int i = 0; i < keyed_count; i++) {
        if (i < JOINT_COUNT) {
            pl_affine bind = inverse_of(file_world(&how, i, BIND_POSE));
            pl_affine_store(&bind, binds[i]);
        }
        find_keys(&how, i < JOINT_COUNT ? i : -1, per_key, &keys[i]);
        data[5 + 2 * i] = (gltf_floats){"VEC3", keys[i].translations[0], 3 * per_key * KEY_COUNT};
        data[6 + 2 * i] = (gltf_floats){"VEC4", keys[i].rotations[0], 4 * per_key * KEY_COUNT};
    }
    test_text text = gltf_text(members.bytes, data);
    free(members.bytes);
    return text;
}

const plinth_scene *load_skeleton(test_export how, const plinth_options *options) {
    test_text text = skeleton_text(how);
    const plinth_scene *scene = load_text(text.bytes, options);
    free(text.bytes);
    return scene;
}

float furthest_apart(const plinth_scene *scene, const plinth_animation *animation,
                     const plinth_scene *other_scene, const plinth_animation *other) {
    plinth_pose *pose = plinth_pose_create(scene), *other_pose = plinth_pose_create(other_scene);
    float most = 0;
    for (int step = 0; step <= 10; step++) {
        plinth_pose_sample(pose, animation, animation->duration * (float)step / 10);
        plinth_pose_sample(other_pose, other, other->duration * (float)step / 10);
        const float *got = plinth_pose_joint_matrices(pose, scene->skins[0]);
        const float *wanted = plinth_pose_joint_matrices(other_pose, other_scene->skins[0]);
        for (size_t i = 0; i < 16 * scene->skins[0]->joint_count; i++) {
            assert_true(isfinite(got[i]));
            most = fmaxf(most, fabsf(got[i] - wanted[i]));
        }
    }
    plinth_pose_free(pose);
    plinth_pose_free(other_pose);
    return most;
}

#include "inspect/posed.h"

#include "support/report.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* ---- The moment ---------------------------------------------------------------------------- */

/* A name comes before a number, since an animation may be named "1". */
static const plinth_animation *look_up(const plinth_scene *scene, const char *wanted) {
    for (size_t i = 0; i < scene->animation_count; i++) {
        if (strcmp(scene->animations[i]->name, wanted) == 0) {
            return scene->animations[i];
        }
    }
    bool is_number = wanted[strspn(wanted, "0123456789")] == '\0';
    unsigned long long index = strtoull(wanted, NULL, 10);
    return is_number && index < scene->animation_count ? scene->animations[index] : NULL;
}

static void report_choices(const plinth_scene *scene, const settings *chosen) {
    char list[400] = "";
    size_t used = 0;
    size_t listed = 0;
    for (; listed < scene->animation_count && used + 100 < sizeof list; listed++) {
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%zu '%.60s'",
                                 listed > 0 ? ", " : "", listed, scene->animations[listed]->name);
    }
    report_error(chosen->file, "there is no animation '%s'; the model has %s%s", chosen->animation,
                 list, listed < scene->animation_count ? " and more" : "");
}

bool find_animation(const plinth_scene *scene, const settings *chosen,
                    const plinth_animation **animation) {
    *animation = NULL;
    if (scene->animation_count == 0) {
        if (asks_for_moment(chosen)) {
            report_error(chosen->file,
                         "the model has no animations; leave out --animation and --time");
        }
        return !asks_for_moment(chosen);
    }
    if (!chosen->animation) {
        *animation = scene->animations[0];
        return true;
    }
    *animation = look_up(scene, chosen->animation);
    if (!*animation) {
        report_choices(scene, chosen);
    }
    return *animation != NULL;
}

plinth_pose *pose_for_moment(const plinth_scene *scene, const settings *chosen) {
    const plinth_animation *animation = NULL;
    if (!find_animation(scene, chosen, &animation)) {
        return NULL;
    }
    plinth_pose *pose = plinth_pose_create(scene);
    if (!pose) {
        report_error(chosen->file, "out of memory");
    } else if (asks_for_moment(chosen)) {
        plinth_pose_sample(pose, animation, chosen->time);
    }
    return pose;
}

/* ---- The vertices -------------------------------------------------------------------------- */

posed_reader read_posed(const plinth_pose *pose, const plinth_draw *draw) {
    posed_reader reader = {.part = draw->part,
                           .positions = read_attribute(draw->part, PLINTH_POSITION),
                           .joints = read_attribute(draw->part, PLINTH_JOINTS),
                           .weights = read_attribute(draw->part, PLINTH_WEIGHTS),
                           .joint_matrices = plinth_pose_joint_matrices(pose, draw->node->skin),
                           .morph_weights = plinth_pose_morph_weights(pose, draw->node)};
    plinth_pose_mesh_to_world(pose, draw, reader.mesh_to_world);
    return reader;
}

static vector morphed_position(const posed_reader *reader, size_t vertex) {
    vector p = attribute_at(&reader->positions, vertex);
    for (size_t i = 0; i < reader->part->morph_count; i++) {
        const float *deltas = reader->part->morphs[i]->positions;
        double weight = reader->morph_weights[i];
        if (deltas && weight != 0) {
            const float *delta = deltas + 3 * vertex;
            p = (vector){p.x + weight * delta[0], p.y + weight * delta[1], p.z + weight * delta[2]};
        }
    }
    return p;
}

static void add_placed(vector *sum, const float m[16], vector p, double weight) {
    sum->x += weight * (m[0] * p.x + m[4] * p.y + m[8] * p.z + m[12]);
    sum->y += weight * (m[1] * p.x + m[5] * p.y + m[9] * p.z + m[13]);
    sum->z += weight * (m[2] * p.x + m[6] * p.y + m[10] * p.z + m[14]);
}

vector posed_position(const posed_reader *reader, size_t vertex) {
    vector p = morphed_position(reader, vertex);
    vector sum = {0, 0, 0};
    if (!reader->joint_matrices) {
        add_placed(&sum, reader->mesh_to_world, p, 1);
        return sum;
    }
    for (size_t i = 0; i < 4; i++) {
        size_t joint = (size_t)component_at(&reader->joints, vertex, i);
        add_placed(&sum, reader->joint_matrices + 16 * joint, p,
                   component_at(&reader->weights, vertex, i));
    }
    return sum;
}

plinth_bounds posed_bounds(const plinth_pose *pose) {
    const plinth_scene *scene = plinth_pose_scene(pose);
    plinth_bounds box = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < scene->draw_count; i++) {
        posed_reader reader = read_posed(pose, scene->draws[i]);
        for (size_t vertex = 0; vertex < reader.part->vertex_count; vertex++) {
            vector p = posed_position(&reader, vertex);
            const float point[3] = {(float)p.x, (float)p.y, (float)p.z};
            for (size_t axis = 0; axis < 3; axis++) {
                box.min[axis] = point[axis] < box.min[axis] ? point[axis] : box.min[axis];
                box.max[axis] = point[axis] > box.max[axis] ? point[axis] : box.max[axis];
            }
        }
    }
    return scene->draw_count > 0 ? box : (plinth_bounds){0};
}

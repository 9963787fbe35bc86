/* Finds where a pose puts the vertices, on the CPU. */
#include "inspect/posed.h"

#include <math.h>

posed_reader read_posed(const plinth_pose *pose, const plinth_draw *draw) {
    posed_reader reader = {.part = draw->part,
                           .positions = read_attribute(draw->part, PLINTH_POSITION)};
    if (!pose) {
        memcpy(reader.mesh_to_world, draw->mesh_to_world, sizeof reader.mesh_to_world);
        return reader;
    }
    reader.joints = read_attribute(draw->part, PLINTH_JOINTS);
    reader.weights = read_attribute(draw->part, PLINTH_WEIGHTS);
    reader.joint_matrices = plinth_pose_joint_matrices(pose, draw->node->skin);
    reader.morph_weights = plinth_pose_morph_weights(pose, draw->node);
    plinth_pose_mesh_to_world(pose, draw, reader.mesh_to_world);
    return reader;
}

static pl_vector morphed_position(const posed_reader *reader, size_t vertex) {
    pl_vector p = attribute_at(&reader->positions, vertex);
    for (size_t i = 0; i < reader->part->morph_count; i++) {
        const float *deltas = reader->part->morphs[i]->positions;
        double weight = reader->morph_weights[i];
        if (deltas && weight != 0) {
            const float *delta = deltas + 3 * vertex;
            p = (pl_vector){p.x + weight * delta[0], p.y + weight * delta[1],
                            p.z + weight * delta[2]};
        }
    }
    return p;
}

static void add_placed(pl_vector *sum, const float m[16], pl_vector p, double weight) {
    *sum = pl_plus(*sum, pl_scaled(pl_transform_point(m, p), weight));
}

pl_vector posed_position(const posed_reader *reader, size_t vertex) {
    pl_vector p = morphed_position(reader, vertex);
    pl_vector sum = {0, 0, 0};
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
            pl_vector p = posed_position(&reader, vertex);
            const float point[3] = {(float)p.x, (float)p.y, (float)p.z};
            for (size_t axis = 0; axis < 3; axis++) {
                box.min[axis] = point[axis] < box.min[axis] ? point[axis] : box.min[axis];
                box.max[axis] = point[axis] > box.max[axis] ? point[axis] : box.max[axis];
            }
        }
    }
    return scene->draw_count > 0 ? box : (plinth_bounds){0};
}

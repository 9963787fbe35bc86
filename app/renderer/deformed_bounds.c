/* Measures a box for each joint and morph target, and combines them for a pose. */
#include "renderer/deformed_bounds.h"

#include "base/math/bounds.h"
#include "base/math/matrix.h"
#include "inspect/corners.h"

#include <stdlib.h>

void include_box(plinth_bounds *whole, const plinth_bounds *box, const float matrix[16]) {
    plinth_bounds placed = pl_transform_bounds(matrix, box);
    for (size_t i = 0; i < 3; i++) {
        placed.min[i] = pl_nearest_finite(placed.min[i]);
        placed.max[i] = pl_nearest_finite(placed.max[i]);
    }
    pl_include_bounds(whole, &placed);
}

static size_t count_joints(const plinth_part *part, const attribute_reader *joints) {
    size_t count = 1;
    for (size_t i = 0; i < 4 * (size_t)part->vertex_count; i++) {
        size_t joint = (size_t)component_at(joints, i / 4, i % 4);
        count = joint < count ? count : joint + 1;
    }
    return count;
}

static void fill_joint_boxes(joint_box *boxes, const plinth_part *part,
                             const attribute_reader *joints) {
    attribute_reader positions = read_attribute(part, PLINTH_POSITION);
    attribute_reader weights = read_attribute(part, PLINTH_WEIGHTS);
    for (size_t vertex = 0; vertex < part->vertex_count; vertex++) {
        pl_vector p = attribute_at(&positions, vertex);
        const float point[3] = {(float)p.x, (float)p.y, (float)p.z};
        for (size_t i = 0; i < 4; i++) {
            if (component_at(&weights, vertex, i) > 0) {
                pl_include_point(&boxes[(size_t)component_at(joints, vertex, i)].vertices, point);
            }
        }
    }
}

static bool measure_joints(deformed_bounds *self, const plinth_part *part) {
    attribute_reader joints = read_attribute(part, PLINTH_JOINTS);
    size_t count = count_joints(part, &joints);
    joint_box *boxes = malloc(count * sizeof *boxes);
    if (!boxes) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        boxes[i] = (joint_box){i, pl_empty_bounds()};
    }
    fill_joint_boxes(boxes, part, &joints);
    for (size_t i = 0; i < count; i++) {
        if (boxes[i].vertices.min[0] <= boxes[i].vertices.max[0]) {
            boxes[self->joint_count++] = boxes[i];
        }
    }
    joint_box *fewer = realloc(boxes, (self->joint_count + 1) * sizeof *boxes);
    self->joints = fewer ? fewer : boxes;
    return true;
}

static bool measure_targets(deformed_bounds *self, const plinth_part *part) {
    self->deltas = calloc(part->morph_count + 1, sizeof *self->deltas);
    for (size_t i = 0; self->deltas && i < part->morph_count; i++) {
        const float *deltas = part->morphs[i]->positions;
        for (size_t vertex = 0; deltas && vertex < part->vertex_count; vertex++) {
            pl_include_point(&self->deltas[i], deltas + 3 * vertex);
        }
    }
    return self->deltas != NULL;
}

bool deformed_bounds_init(deformed_bounds *self, const plinth_part *part) {
    *self = (deformed_bounds){0};
    bool has_joints = plinth_find_attribute(part->buffers, PLINTH_JOINTS, 0) &&
                      plinth_find_attribute(part->buffers, PLINTH_WEIGHTS, 0);
    return measure_targets(self, part) && (!has_joints || measure_joints(self, part));
}

void deformed_bounds_free(deformed_bounds *self) {
    free(self->joints);
    free(self->deltas);
}

static plinth_bounds add_scaled(plinth_bounds box, const plinth_bounds *added, float factor) {
    for (size_t i = 0; i < 3; i++) {
        box.min[i] += factor * (factor < 0 ? added->max : added->min)[i];
        box.max[i] += factor * (factor < 0 ? added->min : added->max)[i];
    }
    return box;
}

plinth_bounds deformed_bounds_in_pose(const deformed_bounds *self, const plinth_draw *draw,
                                      const plinth_pose *pose) {
    const float *weights = plinth_pose_morph_weights(pose, draw->node);
    plinth_bounds morphing = {0};
    for (size_t i = 0; i < draw->part->morph_count; i++) {
        morphing = add_scaled(morphing, &self->deltas[i], weights[i]);
    }
    const float *matrices = plinth_pose_joint_matrices(pose, draw->node->skin);
    if (!matrices) {
        return add_scaled(draw->part->bounds, &morphing, 1);
    }
    plinth_bounds whole = pl_empty_bounds();
    for (size_t i = 0; i < self->joint_count; i++) {
        plinth_bounds box = add_scaled(self->joints[i].vertices, &morphing, 1);
        include_box(&whole, &box, matrices + 16 * (size_t)self->joints[i].joint);
    }
    return whole;
}

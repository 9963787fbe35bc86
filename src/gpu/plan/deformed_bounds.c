/* Measures a box for each joint and morph target, and combines them for a pose. */
#include "deformed_bounds.h"

#include "base/array.h"
#include "base/math/bounds.h"
#include "base/math/matrix.h"

enum {
    BATCH_SIZE = 256
};

void pl_gpu_include_box(plinth_bounds *whole, const plinth_bounds *box, const float matrix[16]) {
    plinth_bounds placed = pl_transform_bounds(matrix, box);
    for (size_t i = 0; i < 3; i++) {
        placed.min[i] = pl_nearest_finite(placed.min[i]);
        placed.max[i] = pl_nearest_finite(placed.max[i]);
    }
    pl_include_bounds(whole, &placed);
}

/* Vertices of a part, with one set of their influences. */
typedef struct batch {
    size_t count;
    float positions[3 * BATCH_SIZE], joints[4 * BATCH_SIZE], weights[4 * BATCH_SIZE];
} batch;

/* False if the part lacks this set. */
static bool read_batch(const plinth_part *part, size_t first, uint32_t set, batch *read) {
    const plinth_buffers *buffers = part->buffers;
    size_t start = part->first_vertex + first;
    read->count = PL_MIN(part->vertex_count - first, BATCH_SIZE);
    return plinth_read_attribute(buffers, PLINTH_JOINTS, set, start, read->count, 4,
                                 read->joints) &&
           plinth_read_attribute(buffers, PLINTH_WEIGHTS, set, start, read->count, 4,
                                 read->weights) &&
           plinth_read_attribute(buffers, PLINTH_POSITION, 0, start, read->count, 3,
                                 read->positions);
}

/* Returns how many boxes it takes. If there are `boxes`, each grows to hold its joint's vertices.
 */
static size_t visit_influences(const plinth_part *part, pl_gpu_joint_box *boxes) {
    size_t count = 1;
    batch read;
    for (size_t first = 0; first < part->vertex_count; first += BATCH_SIZE) {
        for (uint32_t set = 0; read_batch(part, first, set, &read); set++) {
            for (size_t i = 0; i < 4 * read.count; i++) {
                size_t joint = (size_t)read.joints[i];
                count = PL_MAX(count, joint + 1);
                if (boxes && read.weights[i] > 0) {
                    pl_include_point(&boxes[joint].vertices, read.positions + i / 4 * 3);
                }
            }
        }
    }
    return count;
}

static bool measure_joints(pl_load *load, pl_gpu_deformed *self, const plinth_part *part) {
    size_t count = visit_influences(part, NULL);
    pl_gpu_joint_box *boxes = pl_allocate(load, count, sizeof *boxes);
    if (!boxes) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        boxes[i] = (pl_gpu_joint_box){i, pl_empty_bounds()};
    }
    visit_influences(part, boxes);
    for (size_t i = 0; i < count; i++) {
        if (pl_holds_any(&boxes[i].vertices)) {
            boxes[self->joint_count++] = boxes[i];
        }
    }
    self->joints = pl_publish_items(load, boxes, self->joint_count, sizeof *boxes);
    pl_release(load, boxes);
    return self->joints != NULL;
}

/* Each box starts as the zero of the vertices that its target leaves alone. */
static bool measure_targets(pl_load *load, pl_gpu_deformed *self, const plinth_part *part) {
    self->deltas = PL_GPU_NEW(load, plinth_bounds, part->morph_count);
    for (size_t target = 0; self->deltas && target < part->morph_count; target++) {
        const plinth_morph *morph = part->morphs[target];
        for (size_t i = 0; i < morph->deltas_count; i++) {
            const plinth_deltas *deltas = morph->deltas[i];
            for (size_t k = 0; deltas->semantic == PLINTH_POSITION && k < deltas->count; k++) {
                pl_include_point(&self->deltas[target], deltas->values + 3 * k);
            }
        }
    }
    return self->deltas != NULL;
}

bool pl_gpu_measure_deformed(pl_load *load, const plinth_part *part, pl_gpu_deformed *self) {
    *self = (pl_gpu_deformed){0};
    bool has_joints = plinth_find_attribute(part->buffers, PLINTH_JOINTS, 0) &&
                      plinth_find_attribute(part->buffers, PLINTH_WEIGHTS, 0);
    return measure_targets(load, self, part) && (!has_joints || measure_joints(load, self, part));
}

static plinth_bounds add_scaled(plinth_bounds box, const plinth_bounds *added, float factor) {
    for (size_t i = 0; i < 3; i++) {
        box.min[i] += factor * (factor < 0 ? added->max : added->min)[i];
        box.max[i] += factor * (factor < 0 ? added->min : added->max)[i];
    }
    return box;
}

plinth_bounds pl_gpu_box_in_pose(const pl_gpu_deformed *self, const plinth_draw *draw,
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
        pl_gpu_include_box(&whole, &box, matrices + 16 * (size_t)self->joints[i].joint);
    }
    return whole;
}

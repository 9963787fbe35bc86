/* Morphs, skins and places a draw's vertices on the CPU. It works through them in batches that stay
 * in the first-level cache, so it needs no memory but the stack. */
#include "base/compiler.h"
#include "base/math/matrix.h"
#include "base/math/vector.h"

#include <math.h>

#define BATCH_SIZE 64
#define CACHED_JOINTS 128

typedef struct deformer {
    const plinth_draw *draw;
    plinth_semantic semantic;
    uint32_t set;
    const float *morph_weights, *joint_matrices; /* the second is NULL at rest */
    float mesh_to_world[16];
    /* At rest there is no pose to hold the joints' matrices, so the latest are kept here. */
    uint32_t cached_joints[CACHED_JOINTS];
    float cached_matrices[CACHED_JOINTS][16];
} deformer;

typedef struct batch {
    size_t first, count; /* among the part's vertices */
    float values[BATCH_SIZE][4];
    float matrices[BATCH_SIZE][16];
} batch;

/* ---- Morphing ------------------------------------------------------------------------------ */

/* The first delta that moves this vertex or a later one. */
static size_t find_delta(const plinth_deltas *deltas, size_t vertex) {
    if (!deltas->vertices) {
        return vertex;
    }
    size_t low = 0;
    for (size_t high = deltas->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        low = deltas->vertices[middle] < vertex ? middle + 1 : low;
        high = deltas->vertices[middle] < vertex ? high : middle;
    }
    return low;
}

static void add_deltas(const plinth_deltas *deltas, float weight, batch *work) {
    for (size_t i = find_delta(deltas, work->first); i < deltas->count; i++) {
        size_t at = (deltas->vertices ? deltas->vertices[i] : i) - work->first;
        if (at >= work->count) {
            return;
        }
        for (size_t c = 0; c < deltas->width; c++) {
            work->values[at][c] += weight * deltas->values[i * deltas->width + c];
        }
    }
}

static void morph(const deformer *self, batch *work) {
    const plinth_part *part = self->draw->part;
    for (size_t target = 0; target < part->morph_count; target++) {
        float weight = self->morph_weights[target];
        for (size_t i = 0; weight != 0 && i < part->morphs[target]->deltas_count; i++) {
            const plinth_deltas *deltas = part->morphs[target]->deltas[i];
            if (deltas->semantic == self->semantic && deltas->set == self->set) {
                add_deltas(deltas, weight, work);
            }
        }
    }
}

/* ---- Skinning ------------------------------------------------------------------------------ */

static const float *joint_matrix(deformer *self, uint32_t joint) {
    if (self->joint_matrices) {
        return self->joint_matrices + 16 * (size_t)joint;
    }
    const plinth_skin *skin = self->draw->node->skin;
    size_t slot = joint % CACHED_JOINTS;
    if (self->cached_joints[slot] != joint) {
        self->cached_joints[slot] = joint;
        pl_multiply_matrices(skin->joints[joint]->node_to_world,
                             skin->mesh_to_joint + 16 * (size_t)joint, self->cached_matrices[slot]);
    }
    return self->cached_matrices[slot];
}

static void add_weighted(const float *restrict matrix, float weight, float *restrict sum) {
    for (size_t i = 0; i < 16; i++) {
        sum[i] += weight * matrix[i];
    }
}

static void blend_joints(deformer *self, batch *work) {
    const plinth_buffers *buffers = self->draw->buffers;
    size_t first = self->draw->part->first_vertex + work->first;
    size_t joint_count = self->draw->node->skin->joint_count;
    float joints[4 * BATCH_SIZE], weights[4 * BATCH_SIZE];
    memset(work->matrices, 0, sizeof work->matrices);
    for (uint32_t set = 0;
         plinth_find_attribute(buffers, PLINTH_JOINTS, set) &&
         plinth_read_attribute(buffers, PLINTH_JOINTS, set, first, work->count, 4, joints) &&
         plinth_read_attribute(buffers, PLINTH_WEIGHTS, set, first, work->count, 4, weights);
         set++) {
        for (size_t i = 0; i < 4 * work->count; i++) {
            uint32_t joint = (uint32_t)(int32_t)joints[i];
            if (weights[i] != 0 && joint < joint_count) {
                add_weighted(joint_matrix(self, joint), weights[i], work->matrices[i / 4]);
            }
        }
    }
}

/* ---- Placing ------------------------------------------------------------------------------- */

static void place_point(const float *restrict matrix, float *restrict point) {
    const float x = point[0], y = point[1], z = point[2];
    for (size_t row = 0; row < 4; row++) {
        point[row] = matrix[row] * x + matrix[4 + row] * y + matrix[8 + row] * z + matrix[12 + row];
    }
    point[3] = 1;
}

/* A normal takes the inverse transpose, whose columns are cross products over the determinant. A
 * direction that the matrix flattens to nothing stays as it was. */
static void place_direction(const float matrix[16], bool is_normal, float direction[4]) {
    pl_vector x = pl_vector_at(matrix, 0), y = pl_vector_at(matrix + 4, 0);
    pl_vector z = pl_vector_at(matrix + 8, 0), across = pl_cross(y, z);
    float sign = pl_dot(x, across) < 0 ? -1 : 1;
    pl_vector turned = pl_plus(pl_plus(pl_scaled(is_normal ? across : x, direction[0]),
                                       pl_scaled(is_normal ? pl_cross(z, x) : y, direction[1])),
                               pl_scaled(is_normal ? pl_cross(x, y) : z, direction[2]));
    double length = sqrt(pl_dot(turned, turned));
    if (length > 0) {
        turned = pl_scaled(turned, (is_normal ? sign : 1) / length);
        direction[0] = (float)turned.x;
        direction[1] = (float)turned.y;
        direction[2] = (float)turned.z;
    }
    direction[3] = is_normal ? 0 : sign * direction[3];
}

static void place(deformer *self, batch *work) {
    bool is_skinned = self->draw->node->skin != NULL;
    if (is_skinned) {
        blend_joints(self, work);
    }
    for (size_t i = 0; i < work->count; i++) {
        const float *matrix = is_skinned ? work->matrices[i] : self->mesh_to_world;
        if (self->semantic == PLINTH_POSITION) {
            place_point(matrix, work->values[i]);
        } else {
            place_direction(matrix, self->semantic == PLINTH_NORMAL, work->values[i]);
        }
    }
}

/* ---- All of it ----------------------------------------------------------------------------- */

static void begin(deformer *self, const plinth_pose *pose) {
    const plinth_node *node = self->draw->node;
    self->morph_weights = pose ? plinth_pose_morph_weights(pose, node) : node->morph_weights;
    self->joint_matrices = pose ? plinth_pose_joint_matrices(pose, node->skin) : NULL;
    memset(self->cached_joints, 0xFF, sizeof self->cached_joints);
    if (pose) {
        plinth_pose_mesh_to_world(pose, self->draw, self->mesh_to_world);
    } else {
        memcpy(self->mesh_to_world, self->draw->mesh_to_world, sizeof self->mesh_to_world);
    }
}

static void store(const batch *work, bool clamps, size_t width, float *out) {
    for (size_t c = 0; c < width; c++) {
        for (size_t i = 0; i < work->count; i++) {
            float value = work->values[i][c];
            out[i * width + c] = clamps ? PL_MAX(PL_MIN(value, 1), 0) : value;
        }
    }
}

bool plinth_deform(const plinth_draw *draw, const plinth_pose *pose, plinth_semantic semantic,
                   uint32_t set, size_t width, float *out) {
    const plinth_part *part = draw->part;
    bool is_placed =
        semantic == PLINTH_POSITION || semantic == PLINTH_NORMAL || semantic == PLINTH_TANGENT;
    if (width < 1 || width > 4 || !plinth_find_attribute(draw->buffers, semantic, set) ||
        (!is_placed && part->morph_count == 0)) {
        return plinth_read_attribute(draw->buffers, semantic, set, part->first_vertex,
                                     part->vertex_count, width, out);
    }
    deformer self;
    batch work;
    self.draw = draw;
    self.semantic = semantic;
    self.set = set;
    begin(&self, pose);
    for (work.first = 0; work.first < part->vertex_count; work.first += BATCH_SIZE) {
        work.count = PL_MIN(part->vertex_count - work.first, BATCH_SIZE);
        plinth_read_attribute(draw->buffers, semantic, set, part->first_vertex + work.first,
                              work.count, 4, (float *)work.values);
        morph(&self, &work);
        if (is_placed) {
            place(&self, &work);
        }
        store(&work, semantic == PLINTH_COLOR, width, out + work.first * width);
    }
    return true;
}

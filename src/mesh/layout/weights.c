/* Drops the lightest influences and scales up the rest. Weights that are stored as integers are
 * rounded by the largest remainder method, which keeps both their order and their sum. */
#include "mesh/layout/weights.h"

#include "mesh/layout/describe.h"
#include "mesh/layout/encode.h"

pl_weight_room pl_weight_room_of(const plinth_options *options) {
    pl_weight_room room = {0};
    for (uint32_t set = 0; room.count == 4 * set && room.count < PL_MOST_INFLUENCES; set++) {
        const plinth_attribute *joints =
            pl_find_in_layout(options->layout, options->layout_count, PLINTH_JOINTS, set);
        const plinth_attribute *weights =
            pl_find_in_layout(options->layout, options->layout_count, PLINTH_WEIGHTS, set);
        if (!joints || !weights) {
            break;
        }
        const pl_component_kind *kind = pl_component_kind_of(weights->type);
        uint32_t steps = (uint32_t)kind->one;
        /* A packed type's last two bits are too few for a weight. */
        room.count += PL_MIN(joints->component_count, kind->packed ? 3 : weights->component_count);
        room.steps = steps > 0 && (room.steps == 0 || steps < room.steps) ? steps : room.steps;
    }
    return room;
}

static uint32_t influence_count_of(const pl_geometry *geometry) {
    return pl_count_bits(geometry->channels & PL_SKIN_CHANNELS) / 2 * 4;
}

/* Among a vertex's floats, from its first joint. The weight is four further on. */
static size_t joint_offset(size_t rank) {
    return rank / 4 * 8 + rank % 4;
}

uint64_t pl_count_overfull_vertices(const pl_geometry *geometry, pl_weight_room room) {
    bool may_be = room.count > 0 && influence_count_of(geometry) > room.count;
    const float *joints = pl_values_of(geometry, PL_JOINTS);
    uint64_t count = 0;
    for (size_t i = 0; may_be && i < geometry->vertex_count; i++) {
        count += joints[i * geometry->width + joint_offset(room.count) + 4] > 0;
    }
    return count;
}

bool pl_needs_fitting(const pl_geometry *geometry, pl_weight_room room) {
    uint32_t count = influence_count_of(geometry);
    return room.count > 0 && count > 0 && (count > room.count || room.steps > 0);
}

void pl_round_weights(double *weights, size_t count, uint32_t steps) {
    double remainders[PL_MOST_INFLUENCES] = {0};
    int32_t left = (int32_t)steps;
    for (size_t i = 0; i < count; i++) {
        int32_t whole = (int32_t)(weights[i] * steps);
        remainders[i] = weights[i] * steps - whole;
        weights[i] = (double)whole / steps;
        left -= whole;
    }
    for (; left > 0; left--) {
        size_t largest = 0;
        for (size_t i = 1; i < count; i++) {
            largest = remainders[i] > remainders[largest] ? i : largest;
        }
        weights[largest] += 1.0 / steps;
        remainders[largest] = -1;
    }
}

void pl_fit_influences(const pl_geometry *geometry, size_t vertex, pl_weight_room room,
                       const plinth_attribute *attribute, float out[4]) {
    const float *joints = pl_values_of(geometry, PL_JOINTS) + vertex * geometry->width;
    size_t count = PL_MIN(room.count, influence_count_of(geometry));
    double weights[PL_MOST_INFLUENCES] = {0};
    double sum = 0;
    for (size_t rank = 0; rank < count; rank++) {
        sum += weights[rank] = joints[joint_offset(rank) + 4];
    }
    for (size_t rank = 0; rank < count; rank++) {
        weights[rank] /= sum;
    }
    if (room.steps > 0) {
        pl_round_weights(weights, count, room.steps);
    }
    for (size_t i = 0; i < 4; i++) {
        uint64_t rank = 4 * (uint64_t)attribute->set + i;
        out[i] = rank >= count || weights[rank] == 0     ? 0
                 : attribute->semantic == PLINTH_WEIGHTS ? (float)weights[rank]
                                                         : joints[joint_offset((size_t)rank)];
    }
}

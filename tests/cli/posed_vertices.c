/* Prints a line of "x y z" for each vertex that shows, as a model's first clip poses it.
 * usage: posed_vertices FILE SECONDS */
#include <plinth/plinth.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Of the default layout. NULL if it lacks the attribute. */
static const void *value_of(const plinth_draw *draw, size_t vertex, plinth_semantic semantic,
                            uint32_t set) {
    const plinth_buffers *buffers = draw->buffers;
    const char *start =
        (const char *)buffers->vertices + (draw->base_vertex + vertex) * buffers->vertex_stride;
    for (size_t i = 0; i < buffers->attribute_count; i++) {
        if (buffers->attributes[i]->semantic == semantic && buffers->attributes[i]->set == set) {
            return start + buffers->attributes[i]->offset;
        }
    }
    return NULL;
}

static void morph(const plinth_pose *pose, const plinth_draw *draw, size_t vertex, float point[3]) {
    const float *weights = plinth_pose_morph_weights(pose, draw->node);
    for (size_t i = 0; i < draw->part->morph_count; i++) {
        const float *deltas = draw->part->morphs[i]->positions;
        for (size_t axis = 0; deltas && axis < 3; axis++) {
            point[axis] += weights[i] * deltas[3 * vertex + axis];
        }
    }
}

static void add_placed(const float matrix[16], const float point[3], float weight, double sum[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        const float *row = matrix + axis;
        sum[axis] += weight * (row[0] * point[0] + row[4] * point[1] + row[8] * point[2] + row[12]);
    }
}

static void print_vertex(const plinth_pose *pose, const plinth_draw *draw, size_t vertex) {
    const float *position = value_of(draw, vertex, PLINTH_POSITION, 0);
    if (!position) {
        abort();
    }
    float point[3];
    memcpy(point, position, sizeof point);
    morph(pose, draw, vertex, point);
    double placed[3] = {0};
    if (draw->node->skin) {
        const float *matrices = plinth_pose_joint_matrices(pose, draw->node->skin);
        for (uint32_t set = 0; set < 2; set++) {
            const uint16_t *joints = value_of(draw, vertex, PLINTH_JOINTS, set);
            const float *weights = value_of(draw, vertex, PLINTH_WEIGHTS, set);
            for (size_t i = 0; joints && weights && i < 4; i++) {
                add_placed(matrices + 16 * (size_t)joints[i], point, weights[i], placed);
            }
        }
    } else {
        float matrix[16];
        plinth_pose_mesh_to_world(pose, draw, matrix);
        add_placed(matrix, point, 1, placed);
    }
    printf("%.9g %.9g %.9g\n", placed[0], placed[1], placed[2]);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        return 2;
    }
    plinth_error error;
    const plinth_scene *scene = plinth_load_file(argv[1], NULL, &error);
    plinth_pose *pose = scene && scene->animation_count > 0 ? plinth_pose_create(scene) : NULL;
    if (!pose) {
        fprintf(stderr, "%s\n", scene ? "there is no clip to play" : error.message);
        plinth_scene_free(scene);
        return 1;
    }
    plinth_pose_sample(pose, scene->animations[0], strtof(argv[2], NULL));
    for (size_t i = 0; i < scene->posed_draw_count; i++) {
        if (!plinth_pose_visible(pose, scene->draws[i]->node)) {
            continue;
        }
        for (size_t vertex = 0; vertex < scene->draws[i]->vertex_count; vertex++) {
            print_vertex(pose, scene->draws[i], vertex);
        }
    }
    plinth_pose_free(pose);
    plinth_scene_free(scene);
    return 0;
}

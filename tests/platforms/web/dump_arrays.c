/* Writes the bytes of a model's arrays, in the order of web/tests/node/support.ts's arraysOf. */
#include <plinth/plinth.h>

#include <stdio.h>

static void put(const void *items, size_t size, size_t count) {
    if (items) {
        fwrite(items, size, count, stdout);
    }
}

static void put_draw(const plinth_draw *draw) {
    put(draw->mesh_to_world, sizeof(float), 16);
    for (size_t i = 0; i < draw->part->morph_count; i++) {
        put(draw->part->morphs[i]->positions, 3 * sizeof(float), draw->vertex_count);
        put(draw->part->morphs[i]->normals, 3 * sizeof(float), draw->vertex_count);
    }
}

static void put_animation(const plinth_animation *animation) {
    for (size_t i = 0; i < animation->track_count; i++) {
        const plinth_track *track = animation->tracks[i];
        size_t per_key = track->interpolation == PLINTH_INTERPOLATION_CUBIC ? 3 : 1;
        put(track->times, sizeof(float), track->key_count);
        put(track->values, per_key * track->width * sizeof(float), track->key_count);
    }
}

int main(int count, char **arguments) {
    const plinth_scene *scene = count == 2 ? plinth_load_file(arguments[1], NULL, NULL) : NULL;
    if (!scene) {
        return 1;
    }
    for (size_t i = 0; i < scene->buffers_count; i++) {
        const plinth_buffers *buffers = scene->buffers[i];
        put(buffers->vertices, buffers->vertex_stride, buffers->vertex_count);
        put(buffers->indices, buffers->index_size, buffers->index_count);
    }
    for (size_t i = 0; i < scene->draw_count; i++) {
        put_draw(scene->draws[i]);
    }
    for (size_t i = 0; i < scene->skin_count; i++) {
        put(scene->skins[i]->mesh_to_joint, 16 * sizeof(float), scene->skins[i]->joint_count);
    }
    for (size_t i = 0; i < scene->animation_count; i++) {
        put_animation(scene->animations[i]);
    }
    plinth_scene_free(scene);
    return 0;
}

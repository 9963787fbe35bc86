/* Loads a model and prints the uploads and draw calls that a renderer would make for it. */
#include <inttypes.h>
#include <stdio.h>

#include <plinth/plinth.h>

static void print_upload(const plinth_buffers *buffers) {
    printf("upload buffers %zu: %zu vertices of %zu bytes, %zu indices\n", buffers->index,
           buffers->vertex_count, buffers->vertex_stride, buffers->index_count);
}

static void print_draw(const plinth_draw *draw) {
    const plinth_texture *diffuse = plinth_find_texture(draw->material, PLINTH_SLOT_DIFFUSE);
    printf("draw %s with %s (%s): buffers %zu, %" PRIu32 " indices from %" PRIu32
           ", base vertex %" PRIu32 "\n",
           draw->node->name, draw->material->name, diffuse ? diffuse->image->path : "no texture",
           draw->buffers->index, draw->index_count, draw->first_index, draw->base_vertex);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: list_draws MODEL\n");
        return 2;
    }
    plinth_error error;
    const plinth_scene *scene = plinth_load_file(argv[1], NULL, &error);
    if (!scene) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    for (size_t i = 0; i < scene->buffers_count; i++) {
        print_upload(scene->buffers[i]);
    }
    for (size_t i = 0; i < scene->draw_count; i++) {
        print_draw(scene->draws[i]);
    }
    plinth_scene_free(scene);
    return 0;
}

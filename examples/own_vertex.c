/* Loads a model straight into an engine's own vertex struct, with 16-bit indices. */
#include <stddef.h>
#include <stdio.h>

#include <plinth/plinth.h>

typedef struct vertex {
    float position[3];
    int8_t normal[4];
    uint16_t uv[2]; /* halves */
    uint8_t color[4];
} vertex;

/* Semantic, type, component count, offset, stream and set. */
static const plinth_attribute layout[] = {
    {PLINTH_POSITION, PLINTH_FLOAT32, 3, offsetof(vertex, position), 0, 0},
    {PLINTH_NORMAL, PLINTH_SNORM8, 4, offsetof(vertex, normal), 0, 0},
    {PLINTH_UV, PLINTH_FLOAT16, 2, offsetof(vertex, uv), 0, 0},
    {PLINTH_COLOR, PLINTH_UNORM8, 4, offsetof(vertex, color), 0, 0},
};

int main(int argc, char **argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: own_vertex MODEL\n");
        return 2;
    }
    const plinth_options options = {.layout = layout,
                                    .layout_count = sizeof layout / sizeof *layout,
                                    .strides = {sizeof(vertex)},
                                    .indices = PLINTH_INDICES_16};
    plinth_error error;
    const plinth_scene *scene = plinth_load_file(argv[1], &options, &error);
    if (!scene) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    for (size_t i = 0; i < scene->draw_count; i++) {
        const plinth_draw *draw = scene->draws[i];
        const vertex *vertices = draw->buffers->vertices;
        const uint16_t *indices = draw->buffers->indices;
        const vertex *first = &vertices[draw->base_vertex + indices[draw->first_index]];
        printf("%s: %u indices, from (%g, %g, %g) with the normal (%d, %d, %d) / 127\n",
               draw->material->name, draw->index_count, first->position[0], first->position[1],
               first->position[2], first->normal[0], first->normal[1], first->normal[2]);
    }
    plinth_scene_free(scene);
    return 0;
}

/* Loads a model that only Assimp reads. */
#include <plinth/assimp.h>
#include <stdio.h>

int main(int count, char **arguments) {
    plinth_error error;
    plinth_options options = {.reader = plinth_assimp_reader()};
    const plinth_scene *scene = plinth_load_file(arguments[count - 1], &options, &error);
    if (!scene) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("%u indices\n", (unsigned)scene->draws[0]->index_count);
    plinth_scene_free(scene);
    return 0;
}

/* Links libplinth-gl and no GL library, and prints why it can't upload. */
#include <stdio.h>

#include <plinth/gl.h>

int main(void) {
    static const char point[] = "v 0 0 0\np 1\n";
    plinth_error error;
    const plinth_scene *scene = plinth_load_memory(point, sizeof point - 1, NULL, &error);
    if (scene && !plinth_gl_upload(scene, NULL, &error)) {
        puts(error.message);
    }
    plinth_scene_free(scene);
    return 0;
}

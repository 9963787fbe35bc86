/* Hands plinth-gl its options, with no context for it to use. */
#include <plinth/gl.h>
#include <string.h>

static void *no_function(const char *name) {
    (void)name;
    return NULL;
}

int main(void) {
    plinth_error error;
    const plinth_scene *scene = plinth_load_memory("v 0 0 0\n", 8, NULL, &error);
    plinth_gl_options options = {.get_proc_address = no_function, .no_srgb = true};
    bool is_refused = !plinth_gl_upload(scene, &options, &error) && strstr(error.cause, "context");
    plinth_scene_free(scene);
    return !is_refused;
}

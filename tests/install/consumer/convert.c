/* Succeeds if the writer links, and what it writes loads again. */
#include <plinth/write.h>

int main(void) {
    static const char text[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    const plinth_scene *scene = plinth_load_memory(text, sizeof text - 1, NULL, NULL);
    const plinth_written *glb = plinth_write_memory(scene, NULL, NULL);
    const plinth_scene *again = glb ? plinth_load_memory(glb->bytes, glb->size, NULL, NULL) : NULL;
    bool is_whole = again && again->draw_count == 1;
    plinth_scene_free(again);
    plinth_write_free(glb);
    plinth_scene_free(scene);
    return !is_whole;
}

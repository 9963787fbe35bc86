/* What the GLB writer does with scenes that are too large to make from a file in a test. */
#include "glb/glb.h"
#include "support/scenes.h"

static void refuses_more_than_4_gib_before_writing(void **state) {
    (void)state;
    static const char text[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    const plinth_scene *small = plinth_load_memory(text, sizeof text - 1, NULL, NULL);
    plinth_buffers buffers = *small->buffers[0];
    buffers.index_count = (size_t)1 << 30;
    plinth_scene large = *small;
    large.buffers = (const plinth_buffers *[]){&buffers};

    FILE *stream = tmpfile();
    progress_bar bar = {0};
    assert_false(write_glb(stream, &large, &(plinth_options){0}, "large.obj", &bar));
    assert_int_equal(ftell(stream), 0);
    assert_true(write_glb(stream, small, &(plinth_options){0}, "small.obj", &bar));
    fclose(stream);
    plinth_scene_free(small);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(refuses_more_than_4_gib_before_writing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

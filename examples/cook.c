/* Cooks a model for shipping: compressed geometry and animation, two levels of detail, and KTX2
 * textures of at most 1024 pixels a side. Then it says what that saved on the GPU. */
#include <inttypes.h>
#include <stdio.h>

#include <plinth/write.h>

static uint64_t total(plinth_sizes sizes) {
    return sizes.geometry + sizes.animation + sizes.textures;
}

static void print_sizes(void *user, const plinth_size_report *report) {
    (void)user;
    printf("%" PRIu64 " bytes on disk; %" PRIu64 " on the GPU, down from %" PRIu64 "\n",
           total(report->written), total(report->gpu_after), total(report->gpu_before));
}

static void print_warning(void *user, const plinth_warning *warning) {
    (void)user;
    fprintf(stderr, "warning: %s\n", warning->message);
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: cook MODEL OUT.glb\n");
        return 2;
    }
    const plinth_options loading = {
        .keep_all = true, .images = PLINTH_IMAGES_DECOMPRESS, .lod_count = 2};
    const plinth_write_options cooking = {.compress = true,
                                          .textures = PLINTH_TEXTURES_KTX2,
                                          .max_texture_size = 1024,
                                          .warn = print_warning,
                                          .report = print_sizes};
    plinth_error error;
    const plinth_scene *scene = plinth_load_file(argv[1], &loading, &error);
    bool is_written = scene && plinth_write_file(scene, argv[2], &cooking, &error);
    if (!is_written) {
        fprintf(stderr, "%s\n", error.message);
    }
    plinth_scene_free(scene);
    return is_written ? 0 : 1;
}

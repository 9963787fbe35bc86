/* Times plinth's whole load. Also handy under a profiler. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <plinth/plinth.h>

#include "sample.h"

static int usage(void) {
    fprintf(stderr, "usage: run-plinth FILE [threads=N] [simd=avx2|none] [normals=keep] "
                    "[huge-pages=no]\n");
    return 2;
}

static bool apply_setting(plinth_options *options, const char *setting) {
    static const char threads[] = "threads=";
    if (strncmp(setting, threads, strlen(threads)) == 0) {
        options->threads = (uint32_t)strtoul(setting + strlen(threads), NULL, 10);
    } else if (strcmp(setting, "simd=avx2") == 0) {
        options->simd = PLINTH_SIMD_AVX2;
    } else if (strcmp(setting, "simd=none") == 0) {
        options->simd = PLINTH_SIMD_NONE;
    } else if (strcmp(setting, "normals=keep") == 0) {
        options->normals = PLINTH_NORMALS_KEEP;
    } else if (strcmp(setting, "huge-pages=no") == 0) {
        options->no_huge_pages = true;
    } else {
        return false;
    }
    return true;
}

static void count_output(const plinth_scene *scene, sample *measured) {
    for (size_t i = 0; i < scene->draw_count; i++) {
        if (scene->draws[i]->topology == PLINTH_TRIANGLES) {
            measured->triangles += scene->draws[i]->index_count / 3;
        }
    }
    for (size_t i = 0; i < scene->buffers_count; i++) {
        const plinth_buffers *buffers = scene->buffers[i];
        measured->output_bytes += buffers->vertex_count * buffers->vertex_stride +
                                  buffers->index_count * buffers->index_size;
    }
    for (size_t i = 0; i < scene->image_count; i++) {
        const plinth_image *image = scene->images[i];
        measured->output_bytes += image->levels ? image->levels[0]->face_size : 0;
    }
}

int main(int argc, char **argv) {
    if (argc < 2) {
        return usage();
    }
    plinth_options options = {0};
    for (int i = 2; i < argc; i++) {
        if (!apply_setting(&options, argv[i])) {
            return usage();
        }
    }

    plinth_error error;
    sample measured = sample_start();
    const plinth_scene *scene = plinth_load_file(argv[1], &options, &error);
    sample_stop(&measured);
    if (!scene) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }

    count_output(scene, &measured);
    sample_print(&measured);
    plinth_scene_free(scene);
    return 0;
}

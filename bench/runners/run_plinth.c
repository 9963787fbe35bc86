/* Times plinth's whole load. Also handy under a profiler. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <plinth/plinth.h>

#include "sample.h"

static int usage(void) {
    fprintf(stderr, "usage: run-plinth FILE [threads=N] [simd=avx2|none] [normals=keep] "
                    "[huge-pages=no] [tangents] [optimize] [layout=packed] [image=FORMAT]\n");
    return 2;
}

static const plinth_attribute packed_layout[] = {
    {.semantic = PLINTH_POSITION, .type = PLINTH_FLOAT32, .component_count = 3},
    {.semantic = PLINTH_NORMAL,
     .type = PLINTH_SNORM_10_10_10_2,
     .component_count = 4,
     .offset = 12},
    {.semantic = PLINTH_UV, .type = PLINTH_FLOAT16, .component_count = 2, .offset = 16},
};

static bool apply_setting(plinth_options *options, const char *setting) {
    static const char threads[] = "threads=", image[] = "image=";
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
    } else if (strcmp(setting, "tangents") == 0) {
        options->tangents = PLINTH_TANGENTS_ALL;
    } else if (strcmp(setting, "optimize") == 0) {
        options->optimize = true;
    } else if (strcmp(setting, "layout=packed") == 0) {
        options->layout = packed_layout;
        options->layout_count = sizeof packed_layout / sizeof *packed_layout;
    } else if (strncmp(setting, image, strlen(image)) == 0) {
        for (plinth_pixel_format format = 0; plinth_pixel_format_name(format); format++) {
            if (strcmp(setting + strlen(image), plinth_pixel_format_name(format)) == 0) {
                options->device_formats = PLINTH_FORMAT_BIT(format);
            }
        }
        return options->device_formats != 0;
    } else {
        return false;
    }
    return true;
}

static void count_triangles(const plinth_draw *draw, sample *measured) {
    uint64_t *loaded_at = calloc(draw->vertex_count, sizeof *loaded_at);
    if (!loaded_at) {
        abort();
    }
    const uint32_t *indices = (const uint32_t *)draw->buffers->indices + draw->first_index;
    for (uint32_t i = 0; i < draw->index_count; i++) {
        sample_use_vertex(measured, loaded_at, indices[i]);
    }
    measured->triangles += draw->index_count / 3;
    free(loaded_at);
}

static void count_output(const plinth_scene *scene, sample *measured) {
    for (size_t i = 0; i < scene->draw_count; i++) {
        if (scene->draws[i]->topology == PLINTH_TRIANGLES) {
            count_triangles(scene->draws[i], measured);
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

static int time_image(const char *path, const plinth_options *options) {
    plinth_error error;
    sample measured = sample_start();
    const plinth_image *image = plinth_load_image(path, options, &error);
    sample_stop(&measured);
    if (!image) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    measured.output_bytes = image->levels[0]->face_size;
    sample_print(&measured);
    plinth_image_free(image);
    return 0;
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
    if (options.device_formats) {
        return time_image(argv[1], &options);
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

/* Times stb_image as it decodes image files to RGBA one after another, and keeps them all. */
#include <stdio.h>

/* Compiled here, so that it has the same compiler and flags as plinth. */
/* The linter is for this project's code. */
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#endif
#include <stb_image.h>

#include "sample.h"

int main(int argc, char **argv) {
    if (argc < 3) {
        fprintf(stderr, "usage: run-stb-image MODEL IMAGE...\n");
        return 2;
    }
    sample measured = sample_start();
    for (int i = 2; i < argc; i++) {
        int width = 0;
        int height = 0;
        if (!stbi_load(argv[i], &width, &height, NULL, 4)) {
            fprintf(stderr, "%s: %s\n", argv[i], stbi_failure_reason());
            return 1;
        }
        measured.output_bytes += (uint64_t)width * (uint64_t)height * 4;
    }
    sample_stop(&measured);
    sample_print(&measured);
    return 0;
}

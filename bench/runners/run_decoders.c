/* Times image decoders alone, as two threads decode files to RGBA: plinth's, or libjpeg-turbo and
 * libspng. The files are in memory before the clock starts, and are taken in the order given. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <plinth/plinth.h>
#include <spng.h>
#include <turbojpeg.h>

#include "sample.h"

enum {
    MOST_IMAGES = 16
};

typedef struct image {
    unsigned char *file, *pixels;
    size_t file_size, pixels_size;
} image;

static image images[MOST_IMAGES];
static int image_count;
static bool uses_plinth;
static atomic_int next_image;

static void require(bool succeeded, const char *step) {
    if (!succeeded) {
        fprintf(stderr, "run-decoders: can't %s\n", step);
        exit(1);
    }
}

static void read_file(const char *path, image *into) {
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0 && ftell(file) > 0, "open an image");
    into->file_size = (size_t)ftell(file);
    into->file = malloc(into->file_size);
    require(into->file && fseek(file, 0, SEEK_SET) == 0 &&
                fread(into->file, into->file_size, 1, file) == 1,
            "read an image");
    fclose(file);
}

static bool decode_jpeg(image *jpeg) {
    tjhandle decoder = tjInitDecompress();
    int width = 0;
    int height = 0;
    bool decoded = tjDecompressHeader(decoder, jpeg->file, jpeg->file_size, &width, &height) == 0;
    jpeg->pixels_size = (size_t)width * (size_t)height * 4;
    jpeg->pixels = decoded ? malloc(jpeg->pixels_size) : NULL;
    decoded = jpeg->pixels && tjDecompress2(decoder, jpeg->file, jpeg->file_size, jpeg->pixels,
                                            width, 0, height, TJPF_RGBA, 0) == 0;
    tjDestroy(decoder);
    return decoded;
}

static bool decode_png(image *png) {
    spng_ctx *decoder = spng_ctx_new(SPNG_CTX_IGNORE_ADLER32);
    bool decoded = spng_set_png_buffer(decoder, png->file, png->file_size) == 0 &&
                   spng_set_crc_action(decoder, SPNG_CRC_USE, SPNG_CRC_USE) == 0 &&
                   spng_decoded_image_size(decoder, SPNG_FMT_RGBA8, &png->pixels_size) == 0;
    png->pixels = decoded ? malloc(png->pixels_size) : NULL;
    decoded = png->pixels &&
              spng_decode_image(decoder, png->pixels, png->pixels_size, SPNG_FMT_RGBA8, 0) == 0;
    spng_ctx_free(decoder);
    return decoded;
}

static bool decode_with_plinth(image *any) {
    const plinth_image *decoded =
        plinth_load_image_memory(any->file, any->file_size, &(plinth_options){.threads = 1}, NULL);
    any->pixels_size = decoded ? decoded->levels[0]->face_size : 0;
    return decoded != NULL;
}

static void *decode_images(void *unused) {
    for (int i = next_image++; i < image_count; i = next_image++) {
        bool (*decode)(image *) = uses_plinth                 ? decode_with_plinth
                                  : images[i].file[0] == 0xFF ? decode_jpeg
                                                              : decode_png;
        require(decode(&images[i]), "decode an image");
    }
    return unused;
}

int main(int argc, char **argv) {
    image_count = argc - 3;
    if (image_count < 1 || image_count > MOST_IMAGES) {
        fprintf(stderr, "usage: run-decoders MODEL plinth|libraries IMAGE...\n");
        return 2;
    }
    uses_plinth = strcmp(argv[2], "plinth") == 0;
    for (int i = 0; i < image_count; i++) {
        read_file(argv[i + 3], &images[i]);
    }

    sample measured = sample_start();
    pthread_t other;
    require(pthread_create(&other, NULL, decode_images, NULL) == 0, "start a thread");
    decode_images(NULL);
    pthread_join(other, NULL);
    sample_stop(&measured);

    for (int i = 0; i < image_count; i++) {
        measured.output_bytes += images[i].pixels_size;
    }
    sample_print(&measured);
    return 0;
}

/* The steps of the codecs that decode through stb_image. */
#include "base/stb.h"
#include "image/codecs/codecs.h"

#include <limits.h>
#include <stdlib.h>

/* stb_image takes what lies past the end of a file for zeros, so it is watched as it reads. */
typedef struct stream {
    pl_span left;
    const char *lookahead; /* the buffer that it fills first, and without needing all of it */
    bool ran_out;
} stream;

static void skip_bytes(void *user, int count) {
    stream *file = user;
    size_t size = PL_MIN((size_t)count, file->left.size);
    file->left = (pl_span){file->left.start + size, file->left.size - size};
}

static int read_bytes(void *user, char *buffer, int count) {
    stream *file = user;
    size_t size = PL_MIN((size_t)count, file->left.size);
    file->lookahead = file->lookahead ? file->lookahead : buffer;
    file->ran_out |= size < (buffer == file->lookahead ? 1 : (size_t)count);
    memcpy(buffer, file->left.start, size);
    skip_bytes(file, (int)size);
    return (int)size;
}

static int is_at_end(void *user) {
    return ((stream *)user)->left.size == 0;
}

static bool refuse(pl_decoding *decoding) {
    return pl_refuse_image(decoding, PLINTH_ERROR_DATA, "the %s data can't be decoded (%s)",
                           decoding->image->encoding,
                           stbi_failure_reason() ? stbi_failure_reason() : "damaged");
}

bool pl_read_header_with_stb(pl_decoding *decoding) {
    int width = 0;
    int height = 0;
    pl_use_heap_of(decoding->load);
    if (!stbi_info_from_memory((const stbi_uc *)decoding->bytes.start,
                               (int)PL_MIN(decoding->bytes.size, INT_MAX), &width, &height, NULL)) {
        return refuse(decoding);
    }
    /* A BMP whose top row comes first has a negative height. */
    return pl_describe_picture(decoding, (uint32_t)width, (uint32_t)llabs(height));
}

bool pl_decode_with_stb(pl_decoding *decoding) {
    static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};
    const plinth_image *image = decoding->image;
    stream file = {.left = decoding->bytes};
    int width = 0;
    int height = 0;
    int channels = 0;
    pl_use_heap_of(decoding->load);
    stbi_uc *pixels = stbi_load_from_callbacks(&callbacks, &file, &width, &height, &channels, 4);
    bool is_whole = pixels && (uint32_t)width == image->width && (uint32_t)height == image->height;
    bool done = file.ran_out ? pl_refuse_as_cut_short(decoding)
                : is_whole   ? pl_allocate_levels(decoding)
                             : refuse(decoding);
    if (done && pixels) {
        memcpy(pl_level_pixels(decoding, 0), pixels, image->levels[0]->face_size);
    }
    stbi_image_free(pixels);
    return done;
}

/* The steps of the codecs that decode through stb_image. */
#include "base/stb.h"
#include "image/codecs/codecs.h"

#include <limits.h>
#include <stdlib.h>

/* stb_image takes what lies past the end of a file for zeros, so it is watched as it reads. */
typedef struct stream {
    pl_span left, next;
    const char *lookahead; /* the buffer that it fills first, and without needing all of it */
    bool ran_out;
} stream;

/* Returns how many there were. `buffer` may be NULL. */
static size_t take_bytes(stream *file, char *buffer, size_t count) {
    size_t taken = 0;
    while (taken < count && file->left.size + file->next.size > 0) {
        if (file->left.size == 0) {
            file->left = file->next;
            file->next.size = 0;
        }
        size_t size = PL_MIN(count - taken, file->left.size);
        if (buffer) {
            memcpy(buffer + taken, file->left.start, size);
        }
        file->left = (pl_span){file->left.start + size, file->left.size - size};
        taken += size;
    }
    return taken;
}

static void skip_bytes(void *user, int count) {
    take_bytes(user, NULL, (size_t)count);
}

static int read_bytes(void *user, char *buffer, int count) {
    stream *file = user;
    size_t size = take_bytes(file, buffer, (size_t)count);
    file->lookahead = file->lookahead ? file->lookahead : buffer;
    file->ran_out |= size < (buffer == file->lookahead ? 1 : (size_t)count);
    return (int)size;
}

static int is_at_end(void *user) {
    const stream *file = user;
    return file->left.size + file->next.size == 0;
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

void *pl_load_with_stb(pl_decoding *decoding, const pl_stb_file *file) {
    static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};
    stream bytes = {.left = file->head, .next = file->body};
    int width = 0;
    int height = 0;
    int channels = 0;
    pl_use_heap_of(decoding->load);
    void *pixels =
        file->has_floats
            ? (void *)stbi_loadf_from_callbacks(&callbacks, &bytes, &width, &height, &channels, 4)
            : (void *)stbi_load_from_callbacks(&callbacks, &bytes, &width, &height, &channels, 4);
    bool is_whole = pixels && (uint32_t)width == file->width && (uint32_t)height == file->height;
    if (bytes.ran_out ? pl_refuse_as_cut_short(decoding) : is_whole || refuse(decoding)) {
        return pixels;
    }
    pl_heap_free(pixels);
    return NULL;
}

bool pl_decode_file_with_stb(pl_decoding *decoding, const pl_stb_file *file) {
    void *pixels = pl_load_with_stb(decoding, file);
    bool done = pixels && pl_allocate_levels(decoding);
    if (done) {
        memcpy(pl_level_pixels(decoding, 0), pixels, decoding->image->levels[0]->face_size);
    }
    pl_heap_free(pixels);
    return done;
}

bool pl_decode_with_stb(pl_decoding *decoding) {
    const pl_stb_file whole = {.body = decoding->bytes,
                               .width = decoding->image->width,
                               .height = decoding->image->height};
    return pl_decode_file_with_stb(decoding, &whole);
}

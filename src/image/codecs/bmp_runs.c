#include "image/codecs/bmp_runs.h"

#include "image/codecs/codecs.h"

/* What may follow a count of zero. Any greater value is a number of pixels that are spelled out. */
enum {
    END_OF_ROW,
    END_OF_PICTURE,
    SKIP
};

typedef struct pen {
    const pl_bmp_runs *runs;
    uint8_t *pixels;
    uint64_t width, height, x, y;
    uint8_t colors[256][4];
} pen;

static void read_palette(pen *at) {
    const uint8_t *entry = (const uint8_t *)at->runs->palette.start;
    for (size_t i = 0; i < 256; i++) {
        for (size_t c = 0; i < at->runs->palette.size / 4 && c < 3; c++) {
            at->colors[i][c] = entry[4 * i + 2 - c];
        }
        at->colors[i][3] = 255;
    }
}

/* A `step` of 0 repeats one byte. Some encoders run on into a row's padding, which is dropped. */
static void paint(pen *at, const uint8_t *indices, size_t step, size_t count) {
    uint64_t row = at->runs->is_top_first ? at->y : at->height - 1 - at->y;
    for (size_t i = 0; i < count && at->x < at->width; i++, at->x++) {
        uint8_t byte = indices[i * at->runs->bits / 8 * step];
        unsigned index = at->runs->bits == 8 ? byte : i % 2 ? byte & 15U : byte >> 4U;
        memcpy(at->pixels + 4 * (row * at->width + at->x), at->colors[index], 4);
    }
}

/* Codes are padded to an even size. */
static size_t size_of_code(const uint8_t *code, unsigned bits) {
    if (code[0] > 0 || code[1] < SKIP) {
        return 2;
    }
    return code[1] == SKIP ? 4 : 2 + ((size_t)code[1] * bits + 15) / 16 * 2;
}

static void obey(pen *at, const uint8_t *code) {
    if (code[0] > 0) {
        paint(at, code + 1, 0, code[0]);
    } else if (code[1] == END_OF_ROW) {
        at->x = 0;
        at->y++;
    } else if (code[1] == END_OF_PICTURE) {
        at->y = at->height;
    } else if (code[1] == SKIP) {
        at->x += code[2];
        at->y += code[3];
    } else {
        paint(at, code + 2, 1, code[1]);
    }
}

static bool is_finished(const pen *at) {
    return at->y >= at->height || (at->y == at->height - 1 && at->x >= at->width);
}

bool pl_expand_bmp_runs(pl_decoding *decoding, const pl_bmp_runs *runs) {
    pen at = {.runs = runs,
              .pixels = pl_level_pixels(decoding, 0),
              .width = decoding->image->width,
              .height = decoding->image->height};
    read_palette(&at);
    for (uint64_t i = 0; i < at.width * at.height; i++) {
        memcpy(at.pixels + 4 * i, at.colors[0], 4);
    }
    const uint8_t *code = (const uint8_t *)runs->codes.start;
    const uint8_t *end = code + runs->codes.size;
    for (; !is_finished(&at); code += size_of_code(code, runs->bits)) {
        if (end - code < 2 || (size_t)(end - code) < size_of_code(code, runs->bits)) {
            return pl_refuse_as_cut_short(decoding);
        }
        obey(&at, code);
    }
    decoding->is_opaque = true;
    return true;
}

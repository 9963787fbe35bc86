/* Saves pixels, top row first, as PNG. Failures to encode are reported here. */
#ifndef APP_SUPPORT_PNG_H
#define APP_SUPPORT_PNG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* A failed write is left for the stream's owner to notice. */
bool write_png(FILE *stream, const uint8_t *rgba, uint32_t width, uint32_t height);

typedef struct png_text {
    const char *keyword, *text; /* of at most 80 characters each */
} png_text;

/* The same for greys of 16 bits, with a note. */
bool write_deep_png(FILE *stream, const uint16_t *greys, uint32_t width, uint32_t height,
                    png_text note);

/* The file appears whole or not at all. */
bool save_png(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height);

#endif

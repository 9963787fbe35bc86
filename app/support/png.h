/* Saves RGBA8 pixels, top row first, as PNG. Failures to encode are reported here. */
#ifndef APP_SUPPORT_PNG_H
#define APP_SUPPORT_PNG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* A failed write is left for the stream's owner to notice. */
bool write_png(FILE *stream, const uint8_t *rgba, uint32_t width, uint32_t height);

/* The file appears whole or not at all. */
bool save_png(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height);

#endif

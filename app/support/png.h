/* Encodes RGBA8 pixels, top row first, as PNG. Channels that say nothing are left out: alpha if
 * all is opaque, and colour if all is grey. The same pixels give the same bytes. Failures to encode
 * are reported here. */
#ifndef APP_SUPPORT_PNG_H
#define APP_SUPPORT_PNG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Returns `*size` bytes for the caller to free, or NULL. */
void *encode_png(const uint8_t *rgba, uint32_t width, uint32_t height, size_t *size);

/* A failed write is left for the stream's owner to notice. */
bool write_png(FILE *stream, const uint8_t *rgba, uint32_t width, uint32_t height);

/* The file appears whole or not at all. */
bool save_png(const char *path, const uint8_t *rgba, uint32_t width, uint32_t height);

#endif

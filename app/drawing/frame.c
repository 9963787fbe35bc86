/* Stores a pass exactly as a NumPy array, or rounds it into a PNG. */
#include "drawing/frame.h"

#include "support/png.h"
#include "support/report.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const struct {
    size_t pixel_size;
    const char *type, *last_axis; /* as NumPy spells them */
} layouts[] = {[PASS_COLOR] = {4, "|u1", ", 4"},
               [PASS_DEPTH] = {sizeof(float), "<f4", ""},
               [PASS_NORMAL] = {3 * sizeof(float), "<f4", ", 3"},
               [PASS_MASK] = {1, "|b1", ""}};

static size_t count_pixels(const frame *self) {
    return (size_t)self->width * self->height;
}

size_t size_of_frame(const frame *self) {
    return count_pixels(self) * layouts[self->pass].pixel_size;
}

/* Version 1.0 of the format: ten bytes, and then a line of text that pads them to 128. */
static void write_npy(FILE *stream, const frame *self) {
    char header[118];
    snprintf(header, sizeof header, "{'descr': '%s', 'fortran_order': False, 'shape': (%u, %u%s)}",
             layouts[self->pass].type, (unsigned)self->height, (unsigned)self->width,
             layouts[self->pass].last_axis);
    fwrite("\x93NUMPY\1\0\x76\0", 1, 10, stream);
    fprintf(stream, "%-117s\n", header);
    fwrite(self->values, 1, size_of_frame(self), stream);
}

/* The least power of ten in whose steps the farthest depth fits 16 bits. */
static double choose_depth_unit(const frame *self) {
    const float *depths = self->values;
    double farthest = 0;
    for (size_t i = 0; i < count_pixels(self); i++) {
        farthest = fmax(farthest, fminf(depths[i], FLT_MAX));
    }
    return farthest > 0 ? pow(10, ceil(log10(farthest / UINT16_MAX))) : 1;
}

static bool write_depth_png(FILE *stream, const frame *self, uint16_t *steps) {
    const float *depths = self->values;
    double unit = choose_depth_unit(self);
    for (size_t i = 0; i < count_pixels(self); i++) {
        /* However near a surface is, it stays apart from the background. */
        steps[i] =
            (uint16_t)(depths[i] == 0 ? 0 : fmin(fmax(round(depths[i] / unit), 1), UINT16_MAX));
    }
    char text[32];
    snprintf(text, sizeof text, "%g", unit);
    return write_deep_png(stream, steps, self->width, self->height, (png_text){"depth_unit", text});
}

/* The background is black. */
static void paint_pixel(const frame *self, size_t pixel, uint8_t rgba[4]) {
    rgba[3] = 255;
    if (self->pass == PASS_MASK) {
        memset(rgba, ((const uint8_t *)self->values)[pixel] ? 255 : 0, 3);
        return;
    }
    const float *normal = (const float *)self->values + 3 * pixel;
    bool is_shown = normal[0] != 0 || normal[1] != 0 || normal[2] != 0;
    for (size_t i = 0; i < 3; i++) {
        rgba[i] = (uint8_t)(is_shown ? fminf(fmaxf(127.5F * normal[i] + 128, 0), 255) : 0);
    }
}

bool write_frame(FILE *stream, const frame *self, bool as_npy) {
    if (as_npy) {
        write_npy(stream, self);
        return true;
    }
    if (self->pass == PASS_COLOR) {
        return write_png(stream, self->values, self->width, self->height);
    }
    void *room = calloc(count_pixels(self), 4);
    if (!room) {
        report_error(NULL, "out of memory");
        return false;
    }
    for (size_t i = 0; self->pass != PASS_DEPTH && i < count_pixels(self); i++) {
        paint_pixel(self, i, (uint8_t *)room + 4 * i);
    }
    bool is_written = self->pass == PASS_DEPTH ? write_depth_png(stream, self, room)
                                               : write_png(stream, room, self->width, self->height);
    free(room);
    return is_written;
}

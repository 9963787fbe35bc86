/* Coloured boxes and text over the picture. The font's letters are made of boxes too, so all of it
 * is one instanced draw. Coordinates are in font pixels from the top left. */
#ifndef APP_VIEWER_CANVAS_H
#define APP_VIEWER_CANVAS_H

#include <stddef.h>
#include <stdint.h>

enum {
    LINE_HEIGHT = 11
};

typedef struct canvas canvas;

typedef struct color {
    uint8_t red, green, blue, alpha;
} color;

/* Reports a failure and returns NULL. Its OpenGL objects last as long as the context. */
canvas *canvas_create(void);
void canvas_free(canvas *self);

void canvas_box(canvas *self, int x, int y, int width, int height, color fill);

/* The font has printable ASCII alone; any other byte shows as a question mark. */
void canvas_text(canvas *self, int x, int y, const char *text, size_t length, color ink);
int text_width(const char *text, size_t length);

/* Draws what was added since the last call into the bound framebuffer, which has this size. */
void canvas_flush(canvas *self, uint32_t width, uint32_t height, int pixels_per_unit);

#endif

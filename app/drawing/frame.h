/* One picture or pass on its way from the renderer to a file. Failures are reported here. */
#ifndef APP_DRAWING_FRAME_H
#define APP_DRAWING_FRAME_H

#include "options.h"

#include <stdio.h>

typedef struct frame {
    render_pass pass;
    uint32_t width, height;
    void *values; /* as plinth/render.h has them for this pass; NULL after a failure */
} frame;

size_t size_of_frame(const frame *self);

/* As a NumPy array, or else as PNG. A failed write is left for the stream's owner to notice. */
bool write_frame(FILE *stream, const frame *self, bool as_npy);

#endif

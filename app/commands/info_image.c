/* `plinth info` for an image file, in both forms. */
#include "commands/info.h"

#include "support/text.h"
#include "text/json/writer.h"

void print_image_text(const char *file, const plinth_image *image) {
    print_escaped(stdout, file);
    printf("\n  encoding   %s\n", image->encoding);
    printf("  format     %s\n", plinth_pixel_format_name(image->format));
    printf("  size       %lu x %lu\n", (unsigned long)image->width, (unsigned long)image->height);
    printf("  levels     %zu\n", image->level_count);
    printf("  layers     %lu\n", (unsigned long)image->layer_count);
    printf("  faces      %lu\n", (unsigned long)image->face_count);
}

void print_image_json(const plinth_image *image) {
    pl_json_writer json = {.sink = pl_json_to_stream, .user = stdout, .line_levels = 1};
    pl_json_begin_object(&json, NULL);
    pl_json_put_string(&json, "encoding", image->encoding);
    pl_json_put_string(&json, "format", plinth_pixel_format_name(image->format));
    pl_json_put_integer(&json, "width", image->width);
    pl_json_put_integer(&json, "height", image->height);
    pl_json_put_integer(&json, "levels", image->level_count);
    pl_json_put_integer(&json, "layers", image->layer_count);
    pl_json_put_integer(&json, "faces", image->face_count);
    pl_json_end_object(&json);
    pl_json_finish(&json);
    putchar('\n');
}

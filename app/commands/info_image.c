/* `plinth info` for an image file, in both forms. */
#include "commands/info.h"

#include "support/json.h"
#include "support/text.h"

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
    json_writer json = {.stream = stdout, .line_levels = 1};
    json_begin_object(&json, NULL);
    json_string(&json, "encoding", image->encoding);
    json_string(&json, "format", plinth_pixel_format_name(image->format));
    json_integer(&json, "width", image->width);
    json_integer(&json, "height", image->height);
    json_integer(&json, "levels", image->level_count);
    json_integer(&json, "layers", image->layer_count);
    json_integer(&json, "faces", image->face_count);
    json_end_object(&json);
    json_finish(&json);
    putchar('\n');
}

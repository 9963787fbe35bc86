/* Loads the image on standard input, and prints a line that describes it and then all its levels.
 * Each argument is one of the device's formats, or "flip", "decompress" or "threads". */
#include <plinth/plinth.h>
#include <stdio.h>
#include <string.h>

int main(int count, char **arguments) {
    static char bytes[16 << 20];
    plinth_options options = {.threads = 1};
    for (int i = 1; i < count; i++) {
        for (plinth_pixel_format format = 0; plinth_pixel_format_name(format); format++) {
            if (strcmp(arguments[i], plinth_pixel_format_name(format)) == 0) {
                options.device_formats |= PLINTH_FORMAT_BIT(format);
            }
        }
        options.bottom_left_uvs |= strcmp(arguments[i], "flip") == 0;
        options.threads = strcmp(arguments[i], "threads") == 0 ? 3 : options.threads;
        if (strcmp(arguments[i], "decompress") == 0) {
            options.images = PLINTH_IMAGES_DECOMPRESS;
        }
    }
    plinth_error error;
    size_t size = fread(bytes, 1, sizeof bytes, stdin);
    const plinth_image *image = plinth_load_image_memory(bytes, size, &options, &error);
    if (!image) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("%s %d %d %d\n", plinth_pixel_format_name(image->format), (int)image->alpha,
           (int)image->relief, (int)image->color_space);
    for (size_t i = 0; i < image->level_count; i++) {
        const plinth_image_level *level = image->levels[i];
        fwrite(level->pixels, level->face_size, (size_t)image->layer_count * image->face_count,
               stdout);
    }
    plinth_image_free(image);
    return 0;
}

#include "glb/encode.h"

#include "glb/bake.h"
#include "glb/embedding.h"
#include "support/platform.h"
#include "support/png.h"
#include "support/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *read_whole_file(const char *path, size_t *size) {
    FILE *stream = platform_open_to_read(path);
    if (!stream) {
        return NULL;
    }
    long length = fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
    void *bytes = length > 0 && fseek(stream, 0, SEEK_SET) == 0 ? malloc((size_t)length) : NULL;
    *size = (size_t)length;
    if (bytes && fread(bytes, 1, *size, stream) != *size) {
        free(bytes);
        bytes = NULL;
    }
    fclose(stream);
    return bytes;
}

static void *copy_embedded(const plinth_image *image, size_t *size) {
    *size = image->embedded_size;
    void *bytes = malloc(*size);
    return bytes ? memcpy(bytes, image->embedded, *size) : NULL;
}

static glb_image copy_file(const plinth_image *source) {
    bool is_png = strcmp(source->encoding, "png") == 0;
    glb_image image = {.name = source->path, .media_type = is_png ? "image/png" : "image/jpeg"};
    if (!source->damaged && (is_png || strcmp(source->encoding, "jpeg") == 0)) {
        image.bytes = source->embedded ? copy_embedded(source, &image.size)
                                       : read_whole_file(source->file, &image.size);
    }
    if (image.bytes && !(is_png ? prepare_png : prepare_jpeg)(image.bytes, &image.size)) {
        free(image.bytes);
        image.bytes = NULL;
    }
    return image;
}

static glb_image encode_pixels(const char *name, const void *rgba, uint32_t width,
                               uint32_t height) {
    glb_image image = {.name = name, .media_type = "image/png"};
    image.bytes = encode_png(rgba, width, height, &image.size);
    return image;
}

static const char *name_of_first_image(const plinth_scene *scene, const recipe *wanted) {
    const ingredient *taken = wanted->channels;
    while (taken->image_number == 0) {
        taken++;
    }
    return scene->images[taken->image_number - 1]->path;
}

glb_image encode_map(const plinth_scene *scene, const recipe *wanted) {
    const plinth_image *source = unchanged_image(scene, wanted);
    if (source) {
        glb_image image = copy_file(source);
        return image.bytes ? image
                           : encode_pixels(source->path, source->levels[0]->pixels, source->width,
                                           source->height);
    }
    const char *name = name_of_first_image(scene, wanted);
    baked_map map = bake_map(scene, wanted);
    if (!map.rgba) {
        report_error(name, "out of memory");
        return (glb_image){0};
    }
    glb_image image = encode_pixels(name, map.rgba, map.width, map.height);
    free(map.rgba);
    return image;
}

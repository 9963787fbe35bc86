/* Copies an image's file, or encodes its pixels. */
#include "write/images/encode.h"

#include "base/memory.h"
#include "files/file.h"
#include "formats/gltf/extensions.h"
#include "image/texels.h"
#include "write/images/bake.h"
#include "write/images/embedding.h"
#include "write/images/png.h"

static bool may_be_copied(const pl_image_plan *plan) {
    const plinth_image *image = plan->source;
    return plan->keeps_encoding ||
           (!image->damaged &&
            (!image->levels || pl_span_is_among(pl_span_of(image->encoding), "png jpeg")));
}

/* A new block, or NULL if the file is gone. */
static uint8_t *read_file(pl_load *load, pl_lock *files_lock, const plinth_image *image,
                          size_t *size) {
    pl_file file = pl_file_in_memory(image->path, image->embedded, image->embedded_size);
    pl_lock_take(files_lock);
    const char *refusal = image->embedded ? NULL : pl_file_open(load, image->file, &file);
    pl_lock_give(files_lock);
    if (refusal) {
        return NULL;
    }
    *size = (size_t)PL_MIN(file.size, SIZE_MAX);
    uint8_t *bytes = pl_allocate(load, *size, 1);
    bool is_read = bytes && pl_file_read(load, &file, 0, bytes, *size);
    pl_lock_take(files_lock);
    pl_file_close(load, &file);
    pl_lock_give(files_lock);
    return is_read ? bytes : NULL;
}

static bool has_signature(const uint8_t *bytes, size_t size, size_t at, const char *signature) {
    return size >= at + strlen(signature) && memcmp(bytes + at, signature, strlen(signature)) == 0;
}

/* Sets the media type, unless glTF can't take these bytes. */
static void identify(pl_image_plan *plan, uint8_t *bytes, size_t *size) {
    if (has_signature(bytes, *size, 0, "\x89PNG")) {
        plan->media_type = pl_prepare_png(bytes, size) ? "image/png" : NULL;
    } else if (has_signature(bytes, *size, 0, "\xFF\xD8")) {
        plan->media_type = pl_prepare_jpeg(bytes, size) ? "image/jpeg" : NULL;
    }
    for (const pl_gltf_encoding *kind = pl_gltf_encodings; plan->keeps_encoding && kind->extension;
         kind++) {
        if (has_signature(bytes, *size, kind->signature_offset, kind->signature)) {
            plan->media_type = kind->media_type;
            plan->extension = kind->extension;
        }
    }
}

static bool copy_file(pl_load *load, pl_lock *files_lock, pl_image_plan *plan) {
    size_t size = 0;
    uint8_t *bytes = may_be_copied(plan) ? read_file(load, files_lock, plan->source, &size) : NULL;
    if (bytes) {
        identify(plan, bytes, &size);
    }
    if (plan->media_type) {
        plan->bytes = (pl_span){(const char *)bytes, size};
    } else {
        pl_release(load, bytes);
    }
    return plan->media_type != NULL;
}

static bool encode_pixels(pl_load *load, pl_image_plan *plan, const uint8_t *rgba, uint32_t width,
                          uint32_t height) {
    plan->media_type = "image/png";
    return rgba && pl_encode_png(load, rgba, width, height, &plan->bytes);
}

static void encode_image(pl_load *load, pl_image_plan *plan, const plinth_image *image) {
    const uint8_t *pixels = image->levels[0]->pixels;
    size_t count = (size_t)image->width * image->height;
    bool has_floats = image->format != PLINTH_PIXELS_RGBA8;
    uint8_t *narrowed = has_floats ? pl_allocate(load, count, 4) : NULL;
    if (narrowed) {
        pl_narrow_floats(image, pixels, count, narrowed);
    }
    encode_pixels(load, plan, has_floats ? narrowed : pixels, image->width, image->height);
    pl_release(load, narrowed);
}

bool pl_encode_image(pl_load *load, const plinth_scene *scene, pl_lock *files_lock,
                     pl_image_plan *plan) {
    const plinth_image *source = plan->source;
    if (plan->is_baked) {
        pl_baked_map map = pl_bake_map(load, scene, &plan->recipe);
        encode_pixels(load, plan, map.rgba, map.width, map.height);
        pl_release(load, map.rgba);
    } else if (!copy_file(load, files_lock, plan) && pl_has_rgba(source)) {
        encode_image(load, plan, source);
    }
    return !pl_failed(load);
}

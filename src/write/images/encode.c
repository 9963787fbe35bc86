/* Copies an image's file, or encodes its pixels. */
#include "write/images/encode.h"

#include "base/memory.h"
#include "formats/gltf/extensions.h"
#include "image/texels.h"
#include "write/images/bake.h"
#include "write/images/embedding.h"
#include "write/images/gpu_size.h"
#include "write/images/image_file.h"
#include "write/images/png.h"

static bool may_be_copied(const pl_image_plan *plan) {
    const plinth_image *image = plan->source;
    return plan->keeps_encoding ||
           (!image->damaged &&
            (!image->levels || pl_span_is_among(pl_span_of(image->encoding), "png jpeg")));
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
    uint8_t *bytes =
        may_be_copied(plan) ? pl_read_image_file(load, files_lock, plan->source, &size) : NULL;
    if (bytes) {
        identify(plan, bytes, &size);
    }
    if (plan->media_type) {
        plan->bytes = (pl_span){(const char *)bytes, size};
        plan->gpu_size = pl_gpu_size_of_file(load, plan->bytes, plan->source);
    } else {
        pl_release(load, bytes);
    }
    return plan->media_type != NULL;
}

static bool encode_pixels(pl_load *load, pl_image_plan *plan, const uint8_t *rgba, uint32_t width,
                          uint32_t height) {
    plan->media_type = "image/png";
    plan->gpu_size = pl_gpu_size_of_pixels(PLINTH_PIXELS_RGBA8, width, height);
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

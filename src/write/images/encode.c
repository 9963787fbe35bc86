/* Copies an image's file, or encodes its pixels. */
#include "write/images/encode.h"

#include "base/diagnostics.h"
#include "base/memory.h"
#include "formats/gltf/extensions.h"
#include "image/blocks/files/ktx2.h"
#include "image/texels.h"
#include "write/images/bake.h"
#include "write/images/cooking.h"
#include "write/images/embedding.h"
#include "write/images/gpu_size.h"
#include "write/images/image_file.h"
#include "write/images/png.h"
#include "write/images/resize.h"

static bool encode_png(const pl_image_task *task, const pl_image_usage *usage,
                       const pl_picture *picture, pl_span *file) {
    (void)usage;
    return pl_encode_png(task->load, picture->rgba, picture->width, picture->height, file);
}

#ifdef PL_HAS_WEBP_ENCODER
#define WEBP_ENCODER pl_encode_webp
#else
#define WEBP_ENCODER NULL
#endif
#ifdef PL_HAS_ZSTD
#define KTX2_ENCODER pl_encode_ktx2
#else
#define KTX2_ENCODER NULL
#endif

const pl_encoding pl_encodings[PLINTH_TEXTURES_KTX2 + 1] = {
    [PLINTH_TEXTURES_KEEP] = {"keep", NULL, NULL, 0},
    [PLINTH_TEXTURES_PNG] = {"png", NULL, encode_png, UINT32_MAX},
    [PLINTH_TEXTURES_JPEG] = {"jpeg", NULL, pl_encode_jpeg, 65500},
    [PLINTH_TEXTURES_WEBP] = {"webp", "libwebp", WEBP_ENCODER, 16383},
    [PLINTH_TEXTURES_KTX2] = {"ktx2", "libzstd", KTX2_ENCODER, UINT32_MAX},
};

/* Labels a file that needs an extension, and no other. */
static void find_extension(pl_image_plan *plan, pl_span file) {
    for (const pl_gltf_encoding *kind = pl_gltf_encodings; kind->extension; kind++) {
        if (pl_has_signature(file, kind->signature_offset, kind->signature)) {
            plan->media_type = kind->media_type;
            plan->extension = kind->extension;
        }
    }
}

/* ---- Copying ------------------------------------------------------------------------------- */

static bool may_be_copied(const pl_image_plan *plan) {
    const plinth_image *image = plan->source;
    if (plan->is_baked || plan->must_shrink) {
        return false;
    }
    if (plan->must_convert) {
        return !image->damaged && strcmp(image->encoding, pl_encodings[plan->encoding].name) == 0;
    }
    return plan->keeps_encoding ||
           (!image->damaged &&
            (!image->levels || pl_span_is_among(pl_span_of(image->encoding), "png jpeg")));
}

/* Whether a KTX2 file is as KHR_texture_basisu wants it for this role. */
static bool suits_basisu(pl_load *load, pl_span file, pl_image_role role) {
    pl_container found = {0};
    return pl_parse_ktx2(&(pl_decoding){.load = load, .bytes = file, .file_size = file.size},
                         &found) &&
           found.basis != PL_NOT_BASIS && found.basis_channels <= PL_BASIS_RRR &&
           found.packing != PL_PACKING_ZLIB && (found.width | found.height) % 4 == 0 &&
           found.layer_count == 1 && found.face_count == 1 && !found.bottom_up &&
           !found.right_to_left && !found.premultiplied && !found.swizzle[0] &&
           !found.storage.opaque && found.storage.srgb == (role == PL_ROLE_COLOR);
}

/* Sets the media type, unless glTF can't take these bytes. */
static void identify(pl_load *load, pl_image_plan *plan, uint8_t *bytes, size_t *size) {
    const pl_span file = {(const char *)bytes, *size};
    if (pl_has_signature(file, 0, "\x89PNG")) {
        plan->media_type = pl_prepare_png(bytes, size) ? "image/png" : NULL;
    } else if (pl_has_signature(file, 0, "\xFF\xD8")) {
        plan->media_type = pl_prepare_jpeg(bytes, size) ? "image/jpeg" : NULL;
    } else if (plan->keeps_encoding && (plan->encoding != PLINTH_TEXTURES_KTX2 ||
                                        suits_basisu(load, file, plan->usage.role))) {
        find_extension(plan, file);
    }
}

static bool copy_file(const pl_image_task *task, pl_image_plan *plan) {
    pl_load *load = task->load;
    size_t size = 0;
    uint8_t *bytes = may_be_copied(plan)
                         ? pl_read_image_file(load, task->files_lock, plan->source, &size)
                         : NULL;
    if (bytes) {
        identify(load, plan, bytes, &size);
    }
    if (plan->media_type) {
        plan->bytes = (pl_span){(const char *)bytes, size};
        plan->gpu_size = pl_gpu_size_of_file(load, plan->bytes, plan->source);
    } else {
        pl_release(load, bytes);
    }
    return plan->media_type != NULL;
}

/* ---- Encoding ------------------------------------------------------------------------------ */

static bool encode_picture(const pl_image_task *task, pl_image_plan *plan,
                           const pl_picture *picture) {
    const pl_encoding *encoding = &pl_encodings[plan->encoding];
    if (PL_MAX(picture->width, picture->height) > encoding->largest_side) {
        return pl_fail(
            task->load, PLINTH_ERROR_LIMIT, pl_whole_model(task->load),
            "the image '%.160s' is too large for %s, whose sides have at most %u pixels; "
            "set max_texture_size (--max-texture-size)",
            plan->source->path, encoding->name, (unsigned)encoding->largest_side);
    }
    if (!encoding->encode(task, &plan->usage, picture, &plan->bytes)) {
        return false;
    }
    if (plan->encoding >= PLINTH_TEXTURES_WEBP) {
        find_extension(plan, plan->bytes);
    } else {
        plan->media_type = plan->encoding == PLINTH_TEXTURES_JPEG ? "image/jpeg" : "image/png";
    }
    plan->gpu_size = pl_gpu_size_of_pixels(
        plan->encoding == PLINTH_TEXTURES_KTX2 ? PLINTH_PIXELS_ASTC : PLINTH_PIXELS_RGBA8,
        picture->width, picture->height);
    return true;
}

static bool resize_and_encode(const pl_image_task *task, pl_image_plan *plan,
                              const pl_picture *picture) {
    pl_picture resized = pl_cooked_size(plan, picture);
    if (resized.width == picture->width && resized.height == picture->height) {
        return encode_picture(task, plan, picture);
    }
    bool is_encoded = pl_resize_picture(task, &plan->usage, picture, &resized) &&
                      encode_picture(task, plan, &resized);
    pl_release(task->load, resized.rgba);
    return is_encoded;
}

/* An image's own bytes, or a new block with its floats narrowed. */
static pl_picture picture_of(pl_load *load, const plinth_image *image) {
    pl_picture picture = {(uint8_t *)image->levels[0]->pixels, image->width, image->height};
    if (image->format != PLINTH_PIXELS_RGBA8) {
        size_t count = (size_t)image->width * image->height;
        picture.rgba = pl_allocate(load, count, 4);
        if (picture.rgba) {
            pl_narrow_floats(image, image->levels[0]->pixels, count, picture.rgba);
        }
    }
    return picture;
}

/* Alpha that is all 255 is as good as unused. JPEG can't hold any other. */
static void settle_alpha(pl_image_plan *plan, const pl_picture *picture) {
    size_t count = (size_t)picture->width * picture->height;
    plan->usage.reads_alpha =
        plan->usage.reads_alpha && pl_find_used_channels(picture->rgba, count).alpha;
    if (plan->usage.reads_alpha && plan->encoding == PLINTH_TEXTURES_JPEG) {
        plan->encoding = PLINTH_TEXTURES_PNG;
    }
}

bool pl_encode_image(const pl_image_task *task, const plinth_scene *scene, pl_image_plan *plan) {
    const plinth_image *source = plan->source;
    if (copy_file(task, plan) || (!plan->is_baked && !pl_has_rgba(source))) {
        return !pl_failed(task->load);
    }
    pl_picture picture =
        plan->is_baked ? pl_bake_map(task, scene, &plan->recipe) : picture_of(task->load, source);
    if (!picture.rgba) {
        return false;
    }
    plinth_textures asked = plan->encoding;
    if (plan->must_convert || plan->must_shrink) {
        settle_alpha(plan, &picture);
    }
    if (plan->encoding == asked || !copy_file(task, plan)) {
        resize_and_encode(task, plan, &picture);
    }
    if (plan->is_baked || source->format != PLINTH_PIXELS_RGBA8) {
        pl_release(task->load, picture.rgba);
    }
    return !pl_failed(task->load);
}

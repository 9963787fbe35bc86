/* Decides which images change, into which encoding and to what size. */
#include "write/images/cooking.h"

#include "base/diagnostics.h"
#include "image/blocks/codes/codes.h"

#include <stdlib.h>

enum {
    LARGEST_PIXEL_ART_SIDE = 512,
    LARGEST_QUADRUPLED_SIDE = 32,
    MOST_COLORS_IN_BLOCK = 3, /* that UASTC keeps apart, whatever they are */
    LEAST_CONTRAST = 48       /* in some channel, between two colours that count as different */
};

bool pl_require_encoder(pl_load *load, plinth_textures encoding) {
    const pl_encoding *wanted = &pl_encodings[encoding];
    return encoding == PLINTH_TEXTURES_KEEP || wanted->encode ||
           pl_fail(load, PLINTH_ERROR_ARGUMENT, pl_whole_model(load),
                   "writing %s textures needs %s, which this build of plinth lacks; choose png or "
                   "jpeg, or build it again with that library",
                   wanted->name, wanted->library);
}

static bool has_encoding(const plinth_image *image, plinth_textures encoding) {
    return strcmp(image->encoding, pl_encodings[encoding].name) == 0;
}

/* One whose size is unknown may be. */
static bool is_too_large(const plinth_image *image, uint32_t max_size) {
    return max_size > 0 && (PL_MAX(image->width, image->height) > max_size || image->width == 0);
}

/* An image of unknown role may hold numbers that must stay exact, as only PNG keeps them. */
static bool may_convert(const plinth_write_options *options, pl_image_role role) {
    return options->textures != PLINTH_TEXTURES_KEEP &&
           (role != PL_ROLE_UNKNOWN || options->textures == PLINTH_TEXTURES_PNG);
}

/* Best is one that needs no work, then the largest, and then the one that has lost least. */
static uint64_t merit_of(const plinth_write_options *options, const plinth_image *image) {
    if (image->found && !image->damaged && has_encoding(image, options->textures) &&
        !is_too_large(image, options->max_texture_size)) {
        return UINT64_MAX;
    }
    uint64_t pixels = pl_has_rgba(image) ? (uint64_t)image->width * image->height : 0;
    return pixels == 0 || image->damaged ? pixels > 0
                                         : 2 * pixels + has_encoding(image, PLINTH_TEXTURES_PNG);
}

const plinth_image *pl_choose_source(const plinth_write_options *options,
                                     const plinth_texture *offering, const plinth_image *image,
                                     pl_image_role role) {
    if (!may_convert(options, role)) {
        return NULL;
    }
    for (size_t i = 0; offering && i < offering->source_count; i++) {
        const plinth_image *other = offering->sources[i]->image;
        image = merit_of(options, other) > merit_of(options, image) ? other : image;
    }
    /* A file that no glTF texture offers is not vouched for, so it takes pixels to fall back on. */
    return pl_has_rgba(image) || (offering && merit_of(options, image) > 0) ? image : NULL;
}

/* What an image becomes if it is only shrunk. */
static plinth_textures own_encoding(const pl_image_plan *plan) {
    for (plinth_textures kind = PLINTH_TEXTURES_JPEG; kind <= PLINTH_TEXTURES_KTX2; kind++) {
        if (!plan->is_baked && has_encoding(plan->source, kind) &&
            (kind == PLINTH_TEXTURES_JPEG || plan->keeps_encoding)) {
            return kind;
        }
    }
    return PLINTH_TEXTURES_PNG;
}

unsigned pl_plan_cooking(const plinth_write_options *options, pl_image_plan *plan) {
    pl_image_role role = plan->usage.role;
    bool has_pixels = plan->is_baked || pl_has_rgba(plan->source);
    bool converts = has_pixels && may_convert(options, role);
    plan->max_size = has_pixels && role != PL_ROLE_UNKNOWN ? options->max_texture_size : 0;
    bool shrinks = plan->is_baked ? plan->max_size > 0 : is_too_large(plan->source, plan->max_size);
    plan->encoding = converts  ? options->textures
                     : shrinks ? own_encoding(plan)
                               : PLINTH_TEXTURES_PNG;
    plan->must_shrink = shrinks;
    plan->must_convert = converts;
    if (converts) {
        plan->keeps_encoding = plan->encoding >= PLINTH_TEXTURES_WEBP;
    }
    /* Filtering depends on the role, and so does a KTX2 header. Uses of unknown role stay apart. */
    if (shrinks || plan->encoding == PLINTH_TEXTURES_KTX2) {
        return role;
    }
    return plan->encoding == PLINTH_TEXTURES_PNG ? PL_ROLE_UNKNOWN : PL_ROLE_DATA;
}

/* KHR_texture_basisu takes only whole blocks. Padding would move the uvs, so the image is
 * stretched: where single texels show, by a whole factor, which keeps each of them in its place. */
static uint32_t whole_blocks(const pl_image_plan *plan, uint32_t side, bool shows_texels) {
    uint32_t limit = plan->max_size > 0 ? PL_MAX(plan->max_size, PL_BLOCK_SIDE) : UINT32_MAX;
    uint64_t multiplied = (uint64_t)side * (side % 4 == 0 ? 1 : side % 2 == 0 ? 2 : 4);
    if (shows_texels && multiplied <= limit) {
        return (uint32_t)multiplied;
    }
    return (uint32_t)PL_MIN(pl_round_up(side, PL_BLOCK_SIDE), limit - limit % PL_BLOCK_SIDE);
}

static uint32_t shrunk_side(uint32_t side, uint32_t longest, uint32_t max_size) {
    return max_size > 0 && longest > max_size
               ? (uint32_t)PL_MAX(((uint64_t)side * max_size + longest / 2) / PL_MAX(longest, 1), 1)
               : side;
}

static int contrast(const uint8_t *a, const uint8_t *b) {
    return PL_MAX(abs(a[0] - b[0]), PL_MAX(abs(a[1] - b[1]), abs(a[2] - b[2])));
}

/* A steep gradient has many colours too, but no edge, and it fits a block. */
static bool is_crowded(const pl_picture *picture, uint32_t left, uint32_t top) {
    const uint8_t *colors[PL_BLOCK_SIDE * PL_BLOCK_SIDE];
    size_t count = 0;
    bool has_edge = false;
    for (uint32_t y = top; y < PL_MIN(top + PL_BLOCK_SIDE, picture->height); y++) {
        for (uint32_t x = left; x < PL_MIN(left + PL_BLOCK_SIDE, picture->width); x++) {
            const uint8_t *own = picture->rgba + 4 * ((size_t)y * picture->width + x);
            has_edge |= x > left && contrast(own, own - 4) >= 2 * LEAST_CONTRAST;
            has_edge |=
                y > top && contrast(own, own - 4 * (size_t)picture->width) >= 2 * LEAST_CONTRAST;
            bool is_new = true;
            for (size_t i = 0; i < count; i++) {
                is_new &= contrast(own, colors[i]) >= LEAST_CONTRAST;
            }
            colors[count] = own;
            count += is_new;
        }
    }
    return has_edge && count > MOST_COLORS_IN_BLOCK;
}

/* A palette may have more colours in a block than that can hold. Each texel then gets a block. */
static bool needs_quadrupling(const pl_image_plan *plan, const pl_picture *picture) {
    uint32_t longest = PL_MAX(picture->width, picture->height);
    bool may = plan->usage.role == PL_ROLE_COLOR && longest <= LARGEST_QUADRUPLED_SIDE &&
               (plan->max_size == 0 || PL_BLOCK_SIDE * longest <= plan->max_size);
    bool needs = false;
    for (uint32_t y = 0; may && y < picture->height; y += PL_BLOCK_SIDE) {
        for (uint32_t x = 0; x < picture->width; x += PL_BLOCK_SIDE) {
            needs |= is_crowded(picture, x, y);
        }
    }
    return needs;
}

pl_picture pl_cooked_size(const pl_image_plan *plan, const pl_picture *picture) {
    uint32_t width = picture->width, height = picture->height;
    if (plan->encoding == PLINTH_TEXTURES_KTX2 && needs_quadrupling(plan, picture)) {
        return (pl_picture){.width = PL_BLOCK_SIDE * width, .height = PL_BLOCK_SIDE * height};
    }
    uint32_t longest = PL_MAX(width, height);
    pl_picture size = {.width = shrunk_side(width, longest, plan->max_size),
                       .height = shrunk_side(height, longest, plan->max_size)};
    if (plan->encoding == PLINTH_TEXTURES_KTX2) {
        uint32_t most = plan->usage.is_pixelated ? LARGEST_PIXEL_ART_SIDE : PL_LARGEST_PALETTE_SIDE;
        size.width = whole_blocks(plan, size.width, width <= most && size.width == width);
        size.height = whole_blocks(plan, size.height, height <= most && size.height == height);
    }
    return size;
}

void pl_warn_if_not_cooked(pl_load *load, const plinth_write_options *options,
                           const pl_image_plan *plan) {
    const plinth_image *source = plan->source;
    bool keeps_size = plan->max_size == 0 && is_too_large(source, options->max_texture_size);
    bool keeps_encoding = options->textures != PLINTH_TEXTURES_KEEP && !plan->must_convert &&
                          !has_encoding(source, options->textures);
    if (plan->bytes.size > 0 && (keeps_size || keeps_encoding)) {
        pl_warn(load, "image-not-cooked", pl_whole_model(load),
                "the image '%.160s' keeps its %s: %s", source->path,
                keeps_size && keeps_encoding ? "size and encoding"
                : keeps_size                 ? "size"
                                             : "encoding",
                pl_has_rgba(source) ? "an extension that plinth doesn't read may need it exact"
                                    : "it was not decoded to pixels");
    }
}

/* Looks at what a Basis image holds, picks its format, and fills its levels in strips of rows. */
#include "image/blocks/basis/transcode.h"

#include "base/memory.h"
#include "image/blocks/basis/etc1s_fits.h"
#include "image/blocks/basis/source.h"
#include "image/blocks/basis/target.h"
#include "image/blocks/basis/uastc.h"
#include "image/blocks/decompress.h"
#include "image/blocks/encoders/encoders.h"
#include "image/blocks/files/normalize.h"
#include "image/blocks/survey.h"
#include "image/classify.h"

#define BLOCKS_PER_STRIP 2048

typedef struct transcoder {
    pl_basis_source *source;
    const plinth_image *image; /* what to fill */
    bool flips;
    pl_etc1s_fits *fits; /* one for each worker, if the format needs them */
} transcoder;

/* ---- One row of blocks --------------------------------------------------------------------- */

typedef struct block_row {
    const pl_basis_level *from;
    const plinth_image_level *to;
    size_t first_block, y; /* `y` counts blocks, within its face */
    uint8_t *face;
} block_row;

static bool decode_row(const transcoder *work, const block_row *row) {
    for (size_t x = 0; x < row->from->columns; x++) {
        pl_tile tile;
        if (!pl_decode_basis_block(work->source, row->from, row->first_block + x, &tile)) {
            return false;
        }
        pl_place_tile(&tile, row->to, row->face, PL_BLOCK_SIDE * x, PL_BLOCK_SIDE * row->y);
    }
    return true;
}

static bool encode_uastc_pixels(const transcoder *work, const block_row *row, size_t block,
                                uint8_t *out) {
    const uint8_t *hints = row->from->uastc + block * PL_UASTC_BLOCK_SIZE;
    bool is_srgb = work->source->container->storage.srgb;
    pl_tile tile;
    uint64_t part;
    if (!pl_decode_basis_block(work->source, row->from, block, &tile)) {
        return false;
    }
    switch (work->image->format) {
    case PLINTH_PIXELS_BC3:
        pl_store_block(pl_encode_bc4(&tile, 3), pl_encode_bc1(&tile), out);
        return true;
    case PLINTH_PIXELS_BC5:
        pl_store_block(pl_encode_bc4(&tile, 0), pl_encode_bc4(&tile, 1), out);
        return true;
    case PLINTH_PIXELS_ETC2_RGBA:
        pl_store_block(pl_uastc_to_eac_alpha(hints, &tile), pl_uastc_to_etc1(hints, &tile, is_srgb),
                       out);
        return true;
    case PLINTH_PIXELS_EAC_RG11:
        pl_store_block(pl_encode_eac(&tile, 0), pl_encode_eac(&tile, 1), out);
        return true;
    case PLINTH_PIXELS_BC1: part = pl_encode_bc1(&tile); break;
    case PLINTH_PIXELS_BC4: part = pl_encode_bc4(&tile, 0); break;
    case PLINTH_PIXELS_ETC2_RGB: part = pl_uastc_to_etc1(hints, &tile, is_srgb); break;
    default: part = pl_encode_eac(&tile, 0); break;
    }
    memcpy(out, &part, sizeof part);
    return true;
}

/* Flat areas repeat one block. The sizes are constants, so that this is not a call. */
static void repeat_block(uint8_t *out, size_t size) {
    memcpy(out, out - size, 8);
    memcpy(out + size - 8, out - 8, 8);
}

static bool transcode_uastc_row(const transcoder *work, const block_row *row) {
    plinth_pixel_format format = work->image->format;
    size_t size = work->image->block_size;
    const uint8_t *block = row->from->uastc + row->first_block * PL_UASTC_BLOCK_SIZE;
    uint8_t *out = row->face + row->y * row->to->row_size;
    bool is_valid = true;
    for (size_t x = 0; x < row->from->columns; x++, block += PL_UASTC_BLOCK_SIZE, out += size) {
        if (x > 0 && is_valid &&
            memcmp(block, block - PL_UASTC_BLOCK_SIZE, PL_UASTC_BLOCK_SIZE) == 0) {
            repeat_block(out, size);
        } else if (format == PLINTH_PIXELS_ASTC) {
            is_valid &= pl_uastc_to_astc(block, out);
        } else if (format == PLINTH_PIXELS_BC7) {
            is_valid &= pl_uastc_to_bc7(block, out);
        } else {
            is_valid &= encode_uastc_pixels(work, row, row->first_block + x, out);
        }
    }
    return is_valid;
}

/* Each byte is a row. A level that is lower than a block has its rows in the first ones. */
static uint32_t flip_selectors(uint32_t selectors, uint32_t height) {
    uint32_t flipped = (uint32_t)(pl_reverse_fields(selectors, 8) >> 32);
    unsigned shift = 8 * (PL_BLOCK_SIDE - PL_MIN(height, PL_BLOCK_SIDE));
    return flipped >> shift | flipped << (32 - shift) % 32;
}

static unsigned are_same(pl_etc1s_block a, pl_etc1s_block b) {
    return (a.endpoint == b.endpoint) & (a.selectors == b.selectors);
}

static void transcode_etc1s_row(const transcoder *work, const block_row *row, uint32_t worker) {
    const pl_basis_level *from = row->from;
    size_t size = work->image->block_size;
    uint8_t *out = row->face + (work->flips ? from->rows - 1 - row->y : row->y) * row->to->row_size;
    pl_etc1s_fits *fits = work->fits ? &work->fits[worker] : NULL;
    pl_etc1s_block last[2] = {{0}};
    for (size_t x = 0; x < from->columns; x++, out += size) {
        pl_etc1s_block color =
            pl_etc1s_block_at(work->source, from->slices[0], row->first_block + x);
        pl_etc1s_block alpha =
            pl_etc1s_block_at(work->source, from->slices[1], row->first_block + x);
        if (are_same(color, last[0]) & are_same(alpha, last[1])) {
            repeat_block(out, size);
            continue;
        }
        last[0] = color;
        last[1] = alpha;
        if (work->flips) {
            color.selectors = flip_selectors(color.selectors, row->to->height);
            alpha.selectors = flip_selectors(alpha.selectors, row->to->height);
        }
        pl_transcode_etc1s(fits, work->image->format, color, alpha, out);
    }
}

/* ---- All levels ---------------------------------------------------------------------------- */

static size_t rows_per_strip(const pl_basis_level *level) {
    return BLOCKS_PER_STRIP / level->columns + 1;
}

static size_t count_strips(const pl_basis_level *level) {
    return (level->block_count / level->columns - 1) / rows_per_strip(level) + 1;
}

/* The tasks number the strips of all levels. */
static bool fill_strip(void *context, size_t task, uint32_t worker) {
    const transcoder *work = context;
    size_t index = 0;
    while (task >= count_strips(&work->source->levels[index])) {
        task -= count_strips(&work->source->levels[index++]);
    }
    const pl_basis_level *from = &work->source->levels[index];
    const plinth_image_level *to = work->image->levels[index];
    size_t end = PL_MIN((task + 1) * rows_per_strip(from), from->block_count / from->columns);
    bool is_valid = true;
    for (size_t y = task * rows_per_strip(from); is_valid && y < end; y++) {
        const block_row row = {from, to, y * from->columns, y % from->rows,
                               (uint8_t *)to->pixels + y / from->rows * to->face_size};
        if (work->image->format == PLINTH_PIXELS_RGBA8) {
            is_valid = decode_row(work, &row);
        } else if (from->uastc) {
            is_valid = transcode_uastc_row(work, &row);
        } else {
            transcode_etc1s_row(work, &row, worker);
        }
    }
    if (!is_valid) {
        atomic_store(&work->source->is_damaged, true);
    }
    return true;
}

static bool fill_levels(pl_basis_source *source, const plinth_image *image) {
    pl_load *load = source->decoding->load;
    transcoder work = {source, image, pl_must_flip(source->decoding, source->container), NULL};
    if (source->container->basis == PL_BASIS_ETC1S && image->format != PLINTH_PIXELS_RGBA8 &&
        image->format != PLINTH_PIXELS_ETC2_RGB) {
        work.fits = pl_allocate_zeroed(load, source->worker_count, sizeof *work.fits);
    }
    size_t count = 0;
    for (size_t i = 0; i < image->level_count; i++) {
        count += count_strips(&source->levels[i]);
    }
    bool is_filled = !pl_failed(load) && pl_run_basis_tasks(source, count, fill_strip, &work);
    pl_release(load, work.fits);
    return is_filled;
}

/* ---- What the image holds ------------------------------------------------------------------ */

/* It is judged before it is transcoded, so every format gets the same verdict. An invalid block is
 * found later. */
static plinth_relief find_relief(const pl_basis_source *source) {
    pl_tile tiles[PL_SAMPLED_BLOCKS] = {0};
    for (size_t i = 0; i < PL_SAMPLED_BLOCKS; i++) {
        size_t block = pl_sampled_block(i, source->levels[0].block_count);
        pl_decode_basis_block(source, &source->levels[0], block, &tiles[i]);
    }
    return pl_relief_of_tiles(tiles);
}

/* Telling a cut-out from a blend takes each pixel's neighbours, and so the whole level. */
static bool classify_alpha(pl_basis_source *source) {
    pl_decoding *decoding = source->decoding;
    plinth_image plain = *decoding->image;
    pl_set_pixel_format(&plain, PLINTH_PIXELS_RGBA8);
    const plinth_image_level *level = pl_new_level(decoding->load, &plain, 0);
    plain.levels = &level;
    plain.level_count = 1;
    bool is_filled = level && fill_levels(source, &plain);
    if (is_filled) {
        decoding->image->alpha = pl_classify_coverage(&plain, PLINTH_CHANNEL_ALPHA);
    }
    pl_release(decoding->load, level ? (void *)level->pixels : NULL);
    return is_filled;
}

static bool transcode(pl_basis_source *source) {
    pl_decoding *decoding = source->decoding;
    plinth_image *image = decoding->image;
    plinth_relief relief = find_relief(source);
    const pl_container *container = source->container;
    bool has_alpha = container->basis_channels == PL_BASIS_RGBA;
    pl_set_pixel_format(
        image, pl_choose_basis_target(decoding, container, relief == PLINTH_RELIEF_NORMALS));
    bool has_blocks = image->format != PLINTH_PIXELS_RGBA8;
    if ((has_blocks && has_alpha && !classify_alpha(source)) || !pl_allocate_levels(decoding) ||
        !fill_levels(source, image) || (!has_blocks && !pl_normalize_levels(decoding, container))) {
        return false;
    }
    image->relief = relief;
    decoding->is_opaque |=
        !has_alpha && container->basis == PL_BASIS_ETC1S && !container->swizzle[0];
    decoding->is_transcoded = has_blocks;
    return true;
}

bool pl_transcode_basis(pl_decoding *decoding, const pl_container *container) {
    pl_basis_source source = {.decoding = decoding, .container = container};
    bool is_done = pl_open_basis(&source) && transcode(&source);
    pl_close_basis(&source);
    return is_done;
}

/* Makes a KTX2 file for KHR_texture_basisu: every mip level as UASTC, packed with Zstandard. */
#include "write/images/encoders.h"

#ifdef PL_HAS_ZSTD

#include "base/diagnostics.h"
#include "base/memory.h"
#include "image/blocks/files/ktx2.h"
#include "image/mipmaps.h"
#include "write/images/resize.h"
#include "write/images/uastc/encoder.h"

#define ZSTD_STATIC_LINKING_ONLY /* for a context with the write's allocator */
#include <zstd.h>

enum {
    ZSTANDARD_LEVEL = 6,   /* higher ones take several times as long, and save under 1% */
    COST_OF_A_BLOCK = 1024 /* see pl_run_bands */
};

typedef struct level {
    uint32_t first_row, columns; /* of blocks; rows are counted on through all the levels */
    uint8_t *blocks, *packed;
    size_t size, packed_size;
} level;

typedef struct texture {
    pl_load *load;
    const pl_image_usage *usage;
    pl_uastc_encoder encoder;
    size_t level_count;
    pl_picture pictures[PL_MOST_LEVELS];
    level levels[PL_MOST_LEVELS];
} texture;

/* ---- Blocks -------------------------------------------------------------------------------- */

/* A block that reaches past the edge repeats the last pixels. */
static void read_tile(const texture *work, const pl_picture *picture, uint32_t column, uint32_t row,
                      pl_tile *tile) {
    for (uint32_t i = 0; i < PL_BLOCK_PIXELS; i++) {
        size_t x = PL_MIN(PL_BLOCK_SIDE * column + i % PL_BLOCK_SIDE, picture->width - 1);
        size_t y = PL_MIN(PL_BLOCK_SIDE * row + i / PL_BLOCK_SIDE, picture->height - 1);
        memcpy(tile->pixels[i], picture->rgba + 4 * (y * picture->width + x), 4);
        tile->pixels[i][3] |= work->usage->reads_alpha ? 0 : 255;
    }
}

static void encode_row(const texture *work, size_t index, uint32_t row) {
    const level *into = &work->levels[index];
    uint8_t *block = into->blocks + (size_t)row * into->columns * PL_UASTC_BLOCK_SIZE;
    pl_tile tile, previous = {0};
    for (uint32_t column = 0; column < into->columns; column++, block += PL_UASTC_BLOCK_SIZE) {
        read_tile(work, &work->pictures[index], column, row, &tile);
        if (column > 0 && memcmp(&tile, &previous, sizeof tile) == 0) {
            memcpy(block, block - PL_UASTC_BLOCK_SIZE, PL_UASTC_BLOCK_SIZE);
        } else {
            pl_encode_uastc(&work->encoder, &tile, block);
        }
        previous = tile;
    }
}

static bool encode_band(void *context, pl_band rows) {
    const texture *work = context;
    size_t index = 0;
    for (uint32_t row = rows.first; row < rows.end; row++) {
        while (index + 1 < work->level_count && work->levels[index + 1].first_row <= row) {
            index++;
        }
        encode_row(work, index, row - work->levels[index].first_row);
    }
    return true;
}

static bool encode_levels(const pl_image_task *task, texture *work) {
    uint32_t row_count = 0;
    for (size_t i = 0; i < work->level_count; i++) {
        level *next = &work->levels[i];
        uint32_t rows = (work->pictures[i].height - 1) / PL_BLOCK_SIDE + 1;
        next->first_row = row_count;
        next->columns = (work->pictures[i].width - 1) / PL_BLOCK_SIDE + 1;
        next->size = (size_t)rows * next->columns * PL_UASTC_BLOCK_SIZE;
        next->blocks = pl_allocate(work->load, next->size, 1);
        if (!next->blocks) {
            return false;
        }
        row_count += rows;
    }
    pl_prepare_uastc_encoder(&work->encoder);
    pl_begin_longest_step(task);
    return pl_run_bands(task, row_count, (uint64_t)work->levels[0].columns * COST_OF_A_BLOCK,
                        encode_band, work);
}

/* ---- Zstandard ----------------------------------------------------------------------------- */

static void *allocate_for_zstandard(void *load, size_t size) {
    return pl_allocate(load, size, 1);
}

static void release_for_zstandard(void *load, void *block) {
    pl_release(load, block);
}

/* A level is one frame, since some readers stop after the first. */
static bool pack_level(pl_load *load, level *next) {
    size_t room = ZSTD_compressBound(next->size);
    next->packed = pl_allocate(load, room, 1);
    const ZSTD_customMem memory = {allocate_for_zstandard, release_for_zstandard, load};
    ZSTD_CCtx *context = next->packed ? ZSTD_createCCtx_advanced(memory) : NULL;
    if (!context) {
        return false;
    }
    next->packed_size =
        ZSTD_compressCCtx(context, next->packed, room, next->blocks, next->size, ZSTANDARD_LEVEL);
    ZSTD_freeCCtx(context);
    pl_release(load, next->blocks);
    return !ZSTD_isError(next->packed_size) ||
           pl_fail(load, PLINTH_ERROR_OUT_OF_MEMORY, pl_whole_model(load),
                   "can't pack a KTX2 image: %s", ZSTD_getErrorName(next->packed_size));
}

static bool pack_levels(void *context, pl_band levels) {
    texture *work = context;
    for (size_t i = levels.first; i < levels.end && pack_level(work->load, &work->levels[i]); i++) {
    }
    return !pl_failed(work->load);
}

/* ---- The file ------------------------------------------------------------------------------ */

static pl_ktx2_descriptor describe(const pl_image_usage *usage) {
    bool is_color = usage->role == PL_ROLE_COLOR;
    const uint16_t size = offsetof(pl_ktx2_descriptor, samples[1]);
    return (pl_ktx2_descriptor){
        .total_size = size,
        .version = 2,
        .block_size = (uint16_t)(size - sizeof(uint32_t)),
        .model = PL_KTX2_MODEL_UASTC,
        .primaries = is_color ? PL_KTX2_PRIMARIES_BT709 : PL_KTX2_PRIMARIES_UNSPECIFIED,
        .transfer = is_color ? PL_KTX2_TRANSFER_SRGB : PL_KTX2_TRANSFER_LINEAR,
        .block_sides = {PL_BLOCK_SIDE - 1, PL_BLOCK_SIDE - 1},
        .plane_sizes = {PL_UASTC_BLOCK_SIZE},
        .samples = {{.last_bit = 8 * PL_UASTC_BLOCK_SIZE - 1,
                     .channel = usage->reads_alpha ? PL_KTX2_UASTC_RGBA : PL_KTX2_UASTC_RGB,
                     .upper = UINT32_MAX}}};
}

/* The levels come last, the smallest first. */
static bool assemble(const texture *work, pl_span *file) {
    static const char writer[] = "KTXwriter\0plinth " PLINTH_VERSION;
    const uint32_t writer_size = sizeof writer;
    const pl_ktx2_descriptor descriptor = describe(work->usage);
    pl_ktx2_header header = {
        .type_size = 1,
        .width = work->pictures[0].width,
        .height = work->pictures[0].height,
        .face_count = 1,
        .level_count = (uint32_t)work->level_count,
        .scheme = PL_PACKING_ZSTANDARD,
        .descriptor_offset = (uint32_t)(sizeof header + work->level_count * sizeof(pl_ktx2_level)),
        .descriptor_size = descriptor.total_size,
        .keys_size = (uint32_t)(sizeof writer_size + pl_round_up(writer_size, 4))};
    memcpy(header.signature, PL_KTX2_SIGNATURE, sizeof header.signature);
    header.keys_offset = header.descriptor_offset + header.descriptor_size;
    size_t size = (size_t)header.keys_offset + header.keys_size;
    pl_ktx2_level index[PL_MOST_LEVELS];
    for (size_t i = work->level_count; i-- > 0;) {
        index[i] = (pl_ktx2_level){size, work->levels[i].packed_size, work->levels[i].size};
        size += work->levels[i].packed_size;
    }
    char *bytes = pl_allocate_zeroed(work->load, size, 1);
    if (!bytes) {
        return false;
    }
    memcpy(bytes, &header, sizeof header);
    memcpy(bytes + sizeof header, index, work->level_count * sizeof *index);
    memcpy(bytes + header.descriptor_offset, &descriptor, header.descriptor_size);
    memcpy(bytes + header.keys_offset, &writer_size, sizeof writer_size);
    memcpy(bytes + header.keys_offset + sizeof writer_size, writer, sizeof writer);
    for (size_t i = 0; i < work->level_count; i++) {
        memcpy(bytes + index[i].offset, work->levels[i].packed, work->levels[i].packed_size);
        pl_release(work->load, work->levels[i].packed);
    }
    *file = (pl_span){bytes, size};
    return true;
}

bool pl_encode_ktx2(const pl_image_task *task, const pl_image_usage *usage,
                    const pl_picture *picture, pl_span *file) {
    texture *work = pl_allocate_zeroed(task->load, 1, sizeof *work);
    if (!work) {
        return false;
    }
    work->load = task->load;
    work->usage = usage;
    work->pictures[0] = *picture;
    work->level_count = pl_full_level_count(picture->width, picture->height);
    if (!pl_make_mip_levels(task, usage, work->pictures, work->level_count) ||
        !encode_levels(task, work)) {
        return false;
    }
    for (size_t i = 1; i < work->level_count; i++) {
        pl_release(task->load, work->pictures[i].rgba);
    }
    bool is_made =
        pl_run_bands(task, (uint32_t)work->level_count, work->levels[0].size, pack_levels, work) &&
        assemble(work, file);
    pl_release(task->load, work);
    return is_made;
}

#endif

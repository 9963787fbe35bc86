/* Encodes one channel as BC4 or EAC. Both have a head of two bytes that gives eight values, and
 * three bits for each pixel that pick one. */
#include "image/blocks/encoders/encoders.h"

typedef struct channel_values {
    uint8_t values[PL_BLOCK_PIXELS];
    uint8_t least, most;
} channel_values;

static channel_values gather(const pl_tile *tile, unsigned channel) {
    channel_values block = {.least = 255};
    uint32_t pixels[PL_BLOCK_PIXELS];
    memcpy(pixels, tile->pixels, sizeof pixels);
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        block.values[i] = (uint8_t)(pixels[i] >> 8 * channel);
    }
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        block.least = PL_MIN(block.least, block.values[i]);
        block.most = PL_MAX(block.most, block.values[i]);
    }
    return block;
}

void pl_palette_of_head(bool is_eac, uint16_t head, uint8_t palette[8]) {
    int first = head & 255, second = head >> 8;
    if (!is_eac) {
        pl_bc4_palette(first, second, first > second, palette);
        return;
    }
    PL_FLATTENED
    for (unsigned i = 0; i < 8; i++) {
        palette[i] = pl_clamp_byte(first + pl_eac_step(second & 15, i) * (second >> 4));
    }
}

/* Gives each pixel its nearest value, and returns the sum of the squared errors. */
static unsigned match(const channel_values *block, bool is_eac, uint16_t head,
                      uint8_t indices[PL_BLOCK_PIXELS]) {
    uint8_t palette[8], errors[PL_BLOCK_PIXELS], nearest[PL_BLOCK_PIXELS] = {0};
    pl_palette_of_head(is_eac, head, palette);
    memset(errors, 255, sizeof errors);
    for (uint8_t index = 0; index < 8; index++) {
        uint8_t offered = palette[index];
        for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
            uint8_t value = block->values[i];
            uint8_t error = (uint8_t)(PL_MAX(value, offered) - PL_MIN(value, offered));
            nearest[i] = error < errors[i] ? index : nearest[i];
            errors[i] = PL_MIN(error, errors[i]);
        }
    }
    memcpy(indices, nearest, sizeof nearest);
    unsigned sum = 0;
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        sum += (unsigned)(errors[i] * errors[i]);
    }
    return sum;
}

uint64_t pl_encode_bc4(const pl_tile *tile, unsigned channel) {
    channel_values block = gather(tile, channel);
    uint64_t part = (uint64_t)block.least << 8 | block.most;
    if (block.least < block.most) {
        uint8_t indices[PL_BLOCK_PIXELS];
        match(&block, false, (uint16_t)part, indices);
        PL_FLATTENED
        for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
            part |= (uint64_t)indices[i] << (16 + 3 * i);
        }
    }
    return part;
}

/* ---- EAC ----------------------------------------------------------------------------------- */

/* With a multiplier of 1, this table has every step from -3 to 2. Its index 4 is the step 0. */
#define FINEST_TABLE 13

static int span_of(unsigned table) {
    return pl_eac_step(table, 7) - pl_eac_step(table, 3);
}

unsigned pl_eac_multiplier(int least, int most, unsigned table) {
    int multiplier = (most - least + span_of(table) / 2) / span_of(table);
    return (unsigned)PL_MIN(PL_MAX(multiplier, 1), 15);
}

uint16_t pl_eac_head(int least, int most, unsigned table, unsigned multiplier) {
    int rise = ((most - least) * pl_eac_steps[table][3] + span_of(table) / 2) / span_of(table);
    return (uint16_t)(multiplier << 12 | table << 8 | (unsigned)(least + rise));
}

static uint64_t pack_eac(uint16_t head, const uint8_t indices[PL_BLOCK_PIXELS]) {
    uint64_t columns = 0;
    PL_FLATTENED
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        columns = columns << 3 | indices[i % 4 * 4 + i / 4];
    }
    return pl_pack_eac(head, columns);
}

static uint64_t encode_with_head(const channel_values *block, uint16_t head) {
    uint8_t indices[PL_BLOCK_PIXELS];
    match(block, true, head, indices);
    return pack_eac(head, indices);
}

static bool fits_exactly(const channel_values *block) {
    return block->most - block->least <= 5;
}

static uint64_t encode_exactly(const channel_values *block) {
    uint16_t finest = 1 << 12 | FINEST_TABLE << 8;
    return block->least == block->most
               ? pl_pack_eac(finest | block->least, 4 * pl_every(1, 3, 48))
               : encode_with_head(block, finest | pl_clamp_byte(block->most - 2));
}

uint64_t pl_encode_eac_with(const pl_tile *tile, unsigned channel, unsigned table,
                            unsigned multiplier) {
    channel_values block = gather(tile, channel);
    return fits_exactly(&block)
               ? encode_exactly(&block)
               : encode_with_head(&block, pl_eac_head(block.least, block.most, table, multiplier));
}

uint64_t pl_encode_eac(const pl_tile *tile, unsigned channel) {
    /* Tables of unlike spans and spacings; trying the others gains little. */
    static const uint8_t tables[] = {2, 7, 11, FINEST_TABLE, 15};
    channel_values block = gather(tile, channel);
    if (fits_exactly(&block)) {
        return encode_exactly(&block);
    }
    uint16_t heads[sizeof tables];
    uint8_t indices[sizeof tables][PL_BLOCK_PIXELS];
    unsigned best = UINT32_MAX; /* an error, above three bits that say whose it is */
    PL_FLATTENED
    for (unsigned i = 0; i < sizeof tables; i++) {
        heads[i] = pl_eac_head(block.least, block.most, tables[i],
                               pl_eac_multiplier(block.least, block.most, tables[i]));
        unsigned score = match(&block, true, heads[i], indices[i]) << 3 | i;
        best = PL_MIN(best, score);
    }
    return pack_eac(heads[best % 8], indices[best % 8]);
}

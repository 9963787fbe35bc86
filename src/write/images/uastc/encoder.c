/* Fits the shortlisted modes to a block, and keeps the one that is best as both ASTC and BC7. */
#include "write/images/uastc/encoder.h"

#include "write/images/uastc/hints.h"
#include "write/images/uastc/pack.h"

/* Phones get a block as it is, and desktops as BC7, which rounds some modes far more than others.
 * A score adds up both errors, and the block's own counts this many times. */
#define OWN_WEIGHT 4

void pl_prepare_uastc_encoder(pl_uastc_encoder *encoder) {
    for (size_t number = 0; number < PL_UASTC_RESERVED; number++) {
        pl_prepare_uastc_range(&encoder->ranges[number], &pl_uastc_modes[number]);
    }
    pl_prepare_uastc_subsets(&encoder->subsets);
}

static void split_channels(const pl_tile *tile, pl_uastc_pixels *pixels) {
    unsigned tint = 0, opacity = 255;
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        const uint8_t *pixel = tile->pixels[i];
        for (unsigned c = 0; c < 4; c++) {
            pixels->values[c][i] = pixel[c];
        }
        tint |= (unsigned)((pixel[0] ^ pixel[1]) | (pixel[0] ^ pixel[2]));
        opacity &= pixel[3];
    }
    pixels->channel_count = opacity == 255 ? 3 : 4;
    pixels->is_grey = tint == 0;
}

static unsigned pack_and_score(const pl_uastc_encoder *encoder, const pl_uastc_choice *choice,
                               const pl_tile *tile, uint8_t *block) {
    uint8_t bc7[PL_UASTC_BLOCK_SIZE];
    pl_tile decoded;
    pl_pack_uastc(choice, &encoder->ranges[choice->mode], block);
    pl_uastc_to_bc7(block, bc7);
    pl_decode_bc7(bc7, &decoded);
    return OWN_WEIGHT * choice->error + pl_tile_error(&decoded, tile, 4);
}

typedef struct winner {
    pl_uastc_choice choice;
    unsigned score;
    uint8_t block[PL_UASTC_BLOCK_SIZE];
} winner;

static void compete(const pl_uastc_encoder *encoder, const pl_uastc_choice *choice,
                    const pl_tile *tile, winner *best) {
    /* BC7 is seldom much better than what it is made from. */
    if (OWN_WEIGHT * choice->error + choice->error * 3 / 4 < best->score) {
        winner next = {.choice = *choice};
        next.score = pack_and_score(encoder, choice, tile, next.block);
        *best = next.score < best->score ? next : *best;
    }
}

/* With a margin, as it is only an estimate. */
static bool may_win(const pl_uastc_candidate *candidate, const winner *best) {
    return (OWN_WEIGHT + 1) * candidate->estimate < 1.2F * (float)best->score + 8;
}

void pl_encode_uastc(const pl_uastc_encoder *encoder, const pl_tile *tile, uint8_t *block) {
    if (memcmp(tile->pixels[0], tile->pixels[1], sizeof *tile - sizeof tile->pixels[0]) == 0) {
        pl_pack_solid_uastc(tile->pixels[0], block);
        pl_add_solid_uastc_hints(tile->pixels[0], block);
        return;
    }
    pl_uastc_pixels pixels;
    pl_uastc_shortlist list;
    split_channels(tile, &pixels);
    pl_shortlist_uastc(&pixels, &encoder->subsets, &list);
    winner best = {.score = UINT32_MAX};
    for (const pl_uastc_candidate *next = list.candidates;
         next < list.candidates + list.count && may_win(next, &best); next++) {
        pl_uastc_choice choice = {
            .mode = next->mode, .pattern = next->pattern, .second_plane = next->second_plane};
        pl_fit_uastc(&pixels, &encoder->ranges[choice.mode], &choice);
        compete(encoder, &choice, tile, &best);
    }
    pl_uastc_choice polished = best.choice;
    pl_polish_uastc(&pixels, &encoder->ranges[polished.mode], &polished);
    if (polished.error < best.choice.error) {
        compete(encoder, &polished, tile, &best);
    }
    memcpy(block, best.block, sizeof best.block);
    pl_add_uastc_hints(&best.choice, block);
}

/* ETC1S is a subset of ETC2, so that takes only repacking. For the other formats, no pixel is
 * looked at: the ends come from etc1s_fits.h, and the selectors are all renamed at once. */
#include "image/blocks/basis/etc1s.h"

#include "image/blocks/basis/astc_block.h"
#include "image/blocks/basis/etc1s_fits.h"
#include "image/blocks/encoders/bc7.h"
#include "image/blocks/encoders/encoders.h"

enum {
    RED,
    GREEN
};

void pl_decode_etc1s(pl_etc1s_block color, pl_etc1s_block alpha, pl_tile *tile) {
    PL_FLATTENED
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        memcpy(tile->pixels[i], color.endpoint->palette[color.selectors >> 2 * i & 3], 4);
    }
    if (alpha.endpoint) {
        PL_FLATTENED
        for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
            tile->pixels[i][3] = alpha.endpoint->palette[alpha.selectors >> 2 * i & 3][GREEN];
        }
    }
}

/* A bit for each selector that some pixel has. */
static inline unsigned find_used(uint32_t selectors) {
    unsigned used = 0;
    PL_FLATTENED
    for (unsigned selector = 0; selector < 4; selector++) {
        used |= (unsigned)(pl_fields_equal_to(selectors, selector, 2) != 0) << selector;
    }
    return used;
}

/* Replaces each selector with its name of `width` bits. `names` has four bits for each. */
PL_SPECIALIZED uint64_t rename_selectors(uint32_t selectors, unsigned names, unsigned width) {
    uint64_t wide = pl_spread_fields(selectors, 2, width);
    uint64_t ones = pl_every(1, width, 16 * width);
    uint64_t low = wide & ones, high = wide >> 1 & ones;
    return (ones & ~(high | low)) * (names & 7) + (low & ~high) * (names >> 4 & 7) +
           (high & ~low) * (names >> 8 & 7) + (high & low) * (names >> 12 & 7);
}

/* ---- Formats with four weights between two ends -------------------------------------------- */

static inline const pl_line_fit *find_line(pl_etc1s_fits *fits, pl_line_kind kind, unsigned key) {
    const pl_line_fit *fit = &fits->lines[kind % 2][key];
    if (PL_UNLIKELY(fit->errors[0] == 0)) {
        pl_search_line(fits, kind, key);
    }
    return fit;
}

/* Fits `count` channels from `first` on, and returns the mapping. Green's kind may differ. */
PL_SPECIALIZED uint16_t fit_lines(pl_etc1s_fits *fits, const pl_etc1s_endpoint *endpoint,
                                  unsigned used, pl_line_kind kind, unsigned first, unsigned count,
                                  uint8_t ends[][2]) {
    const pl_line_fit *lines[3];
    int errors[PL_MAPPING_COUNT] = {0};
    PL_FLATTENED
    for (unsigned c = 0; c < count; c++) {
        bool has_sixth_bit = kind == PL_LINE_BC1_5_BITS && c == GREEN;
        lines[c] = find_line(fits, has_sixth_bit ? PL_LINE_BC1_6_BITS : kind,
                             pl_fit_key(endpoint, first + c, used));
        for (unsigned m = 0; m < PL_MAPPING_COUNT; m++) {
            errors[m] += lines[c]->errors[m];
        }
    }
    int best = INT32_MAX; /* an error, above three bits that say whose it is */
    for (int m = 0; m < PL_MAPPING_COUNT; m++) {
        best = PL_MIN(best, errors[m] * PL_MAPPING_COUNT + m);
    }
    size_t mapping = (size_t)best % PL_MAPPING_COUNT;
    PL_FLATTENED
    for (unsigned c = 0; c < count; c++) {
        memcpy(ends[c], lines[c]->ends[mapping], 2);
    }
    return fits->mappings[used][mapping];
}

/* These two return the weights. */
PL_SPECIALIZED uint32_t fit_color(pl_etc1s_fits *fits, pl_etc1s_block block, pl_line_kind kind,
                                  uint8_t ends[3][2]) {
    const pl_etc1s_endpoint *endpoint = block.endpoint;
    unsigned used = find_used(block.selectors);
    uint32_t key = (uint32_t)(endpoint->color[0] | endpoint->color[1] << 8 |
                              endpoint->color[2] << 16 | endpoint->table << 24) |
                   used << 27 | kind % 2U << 31;
    pl_color_fit *fit = &fits->colors[key * 2654435761U >> (32 - PL_COLOR_FIT_BITS)];
    if (fit->key != key) {
        fit->key = key;
        fit->mapping = fit_lines(fits, endpoint, used, kind, RED, 3, fit->ends);
    }
    memcpy(ends, fit->ends, sizeof fit->ends);
    return (uint32_t)rename_selectors(block.selectors, fit->mapping, 2);
}

PL_SPECIALIZED uint32_t fit_alpha(pl_etc1s_fits *fits, pl_etc1s_block block, pl_line_kind kind,
                                  uint8_t ends[1][2]) {
    unsigned mapping =
        fit_lines(fits, block.endpoint, find_used(block.selectors), kind, GREEN, 1, ends);
    return (uint32_t)rename_selectors(block.selectors, mapping, 2);
}

static uint64_t to_bc1(pl_etc1s_fits *fits, pl_etc1s_block color) {
    uint8_t ends[3][2];
    uint32_t thirds = fit_color(fits, color, PL_LINE_BC1_5_BITS, ends);
    const uint8_t by_end[2][3] = {{ends[0][0], ends[1][0], ends[2][0]},
                                  {ends[0][1], ends[1][1], ends[2][1]}};
    return pl_pack_bc1(by_end, thirds);
}

/* Mode 5 has separate weights for colour and alpha. */
static void to_bc7(pl_etc1s_fits *fits, pl_etc1s_block color, pl_etc1s_block alpha, uint8_t *out) {
    uint8_t ends[4][2] = {[3] = {255, 255}};
    pl_bc7_fields fields = {.indices = fit_color(fits, color, PL_LINE_BC7_7_BITS, ends)};
    if (alpha.endpoint) {
        fields.alpha_indices = fit_alpha(fits, alpha, PL_LINE_BC7_8_BITS, ends + 3);
    }
    PL_FLATTENED
    for (unsigned i = 0; i < 8; i++) {
        fields.ends[i % 2][i / 2] = ends[i / 2][i % 2];
    }
    pl_write_bc7(5, &fields, out);
}

/* The darkest and the brightest selector that a block uses, and whether it uses no other. */
typedef struct extremes {
    const uint8_t *colors[2];
    unsigned brightest;
    bool are_all;
} extremes;

static extremes find_extremes(pl_etc1s_block block) {
    unsigned used = find_used(block.selectors);
    unsigned brightest = (unsigned)((used >= 2) + (used >= 4) + (used >= 8));
    return (extremes){
        {block.endpoint->palette[pl_lowest_bit(used)], block.endpoint->palette[brightest]},
        brightest,
        pl_count_bits(used) <= 2};
}

/* Two planes of weights leave the ends few bits, so the modes that can do with less come first.
 * They have the numbers of the same modes in UASTC. */
static void to_astc(pl_etc1s_fits *fits, pl_etc1s_block color, pl_etc1s_block alpha, uint8_t *out) {
    pl_uastc_fields fields = {.second_plane = 3};
    uint8_t(*ends)[2] = (uint8_t(*)[2])fields.ends;
    extremes alphas = alpha.endpoint ? find_extremes(alpha) : (extremes){0};
    if (!alpha.endpoint || alphas.colors[0][GREEN] == alphas.colors[1][GREEN]) {
        fields.weights.low = fit_color(fits, color, PL_LINE_ASTC_8_BITS, ends);
        ends[3][0] = ends[3][1] = alpha.endpoint ? alphas.colors[0][GREEN] : 255;
        pl_write_astc(14, &fields, out);
        return;
    }
    extremes colors = find_extremes(color);
    if (colors.are_all && alphas.are_all) {
        for (unsigned i = 0; i < 8; i++) {
            fields.ends[i] = i < 6 ? colors.colors[i % 2][i / 2] : alphas.colors[i % 2][GREEN];
        }
        fields.weights.low = pl_fields_equal_to(color.selectors, colors.brightest, 2) |
                             pl_fields_equal_to(alpha.selectors, alphas.brightest, 2) << 1;
        pl_write_astc(13, &fields, out);
        return;
    }
    const uint8_t *base = color.endpoint->color;
    bool is_grey = base[0] == base[1] && base[1] == base[2];
    pl_line_kind kind = is_grey ? PL_LINE_ASTC_8_BITS : PL_LINE_ASTC_48_VALUES;
    uint32_t first = fit_color(fits, color, kind, ends);
    uint32_t second = fit_alpha(fits, alpha, kind, ends + (is_grey ? 1 : 3));
    fields.weights.low = pl_spread_fields(first, 2, 4) | pl_spread_fields(second, 2, 4) << 2;
    if (is_grey) {
        pl_write_astc(17, &fields, out);
    } else {
        pl_write_astc(11, &fields, out);
    }
}

/* ---- The others ---------------------------------------------------------------------------- */

static uint64_t to_channel(pl_etc1s_fits *fits, bool is_eac, pl_etc1s_block block,
                           unsigned channel) {
    /* Without an alpha slice: the brightest value of white. */
    static const pl_etc1s_endpoint white = {.color = {31, 31, 31}};
    block = block.endpoint ? block : (pl_etc1s_block){&white, UINT32_MAX};
    unsigned key = pl_fit_key(block.endpoint, channel, find_used(block.selectors));
    pl_channel_fit *fit = &fits->channels[key];
    if (PL_UNLIKELY(fit->indices == 0)) {
        *fit = pl_search_channel(is_eac, key);
    }
    if (!is_eac) {
        return fit->head | rename_selectors(block.selectors, fit->indices, 3) << 16;
    }
    uint64_t columns = pl_reverse_fields(pl_transpose_pairs(block.selectors), 2) >> 32;
    return pl_pack_eac(fit->head, rename_selectors((uint32_t)columns, fit->indices, 3));
}

static uint64_t to_etc1(pl_etc1s_block color) {
    const uint8_t *base = color.endpoint->color;
    const pl_etc1_head head = {{{base[0], base[1], base[2]}, {base[0], base[1], base[2]}},
                               {color.endpoint->table, color.endpoint->table},
                               .is_differential = true};
    return pl_pack_etc1(&head, color.selectors);
}

void pl_transcode_etc1s(pl_etc1s_fits *fits, plinth_pixel_format format, pl_etc1s_block color,
                        pl_etc1s_block alpha, uint8_t *out) {
    bool is_eac = format >= PLINTH_PIXELS_ETC2_RGB;
    uint64_t part;
    switch (format) {
    case PLINTH_PIXELS_BC7: to_bc7(fits, color, alpha, out); return;
    case PLINTH_PIXELS_ASTC: to_astc(fits, color, alpha, out); return;
    case PLINTH_PIXELS_BC3:
    case PLINTH_PIXELS_ETC2_RGBA:
        part = is_eac ? to_etc1(color) : to_bc1(fits, color);
        pl_store_block(to_channel(fits, is_eac, alpha, GREEN), part, out);
        return;
    case PLINTH_PIXELS_BC5:
    case PLINTH_PIXELS_EAC_RG11:
        part = to_channel(fits, is_eac, alpha.endpoint ? alpha : color, GREEN);
        pl_store_block(to_channel(fits, is_eac, color, RED), part, out);
        return;
    case PLINTH_PIXELS_BC1: part = to_bc1(fits, color); break;
    case PLINTH_PIXELS_ETC2_RGB: part = to_etc1(color); break;
    default: part = to_channel(fits, is_eac, color, RED); break;
    }
    memcpy(out, &part, sizeof part);
}

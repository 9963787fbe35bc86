/* Chooses the steps of an ETC1 block whose colours and tables are known. */
#include "image/blocks/encoders/encoders.h"

uint64_t pl_encode_etc1_with(const pl_tile *tile, const pl_etc1_head *head,
                             const uint8_t weights[3]) {
    /* Twice the brightness at which one step gives way to the next, in each half of the block. */
    int bounds[2][3];
    for (unsigned half = 0; half < 2; half++) {
        int brightness[4] = {0};
        for (unsigned c = 0; c < 3; c++) {
            int base = pl_widen(head->colors[half][c], head->is_differential ? 5 : 4);
            PL_FLATTENED
            for (unsigned rank = 0; rank < 4; rank++) {
                brightness[rank] +=
                    weights[c] * pl_clamp_byte(base + pl_etc1_step(head->tables[half], rank));
            }
        }
        for (unsigned i = 0; i < 3; i++) {
            bounds[half][i] = brightness[i] + brightness[i + 1];
        }
    }
    uint32_t ranks = 0;
    PL_FLATTENED
    for (unsigned i = 0; i < PL_BLOCK_PIXELS; i++) {
        const uint8_t *pixel = tile->pixels[i];
        const int *bound = bounds[head->is_stacked ? i / 8 : i / 2 % 2];
        int twice = 2 * (weights[0] * pixel[0] + weights[1] * pixel[1] + weights[2] * pixel[2]);
        ranks |= (uint32_t)((twice >= bound[0]) + (twice >= bound[1]) + (twice >= bound[2]))
                 << 2 * i;
    }
    return pl_pack_etc1(head, ranks);
}

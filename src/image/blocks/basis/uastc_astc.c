/* From UASTC to ASTC, which only moves bits. */
#include "image/blocks/basis/astc_block.h"
#include "image/blocks/basis/uastc.h"

PL_SPECIALIZED bool repack(unsigned number, const uint8_t *block, uint8_t *out) {
    pl_uastc_fields fields;
    if (!pl_unpack_uastc(number, block, &fields)) {
        return false;
    }
    pl_write_astc(number, &fields, out);
    return true;
}

/* ASTC calls this a void extent. Its channels have 16 bits. */
static bool repack_solid(const uint8_t *block, uint8_t *out) {
    uint32_t color = pl_uastc_solid_color(block);
    uint64_t wide = 0;
    for (unsigned c = 0; c < 4; c++) {
        wide |= (uint64_t)(257 * (color >> 8 * c & 255)) << 16 * c;
    }
    pl_store_block(0xfffffffffffffdfc, wide, out);
    return true;
}

#define REPACK(number)                                                                             \
    case number: return repack(number, block, out);

bool pl_uastc_to_astc(const uint8_t *block, uint8_t *out) {
    switch (pl_uastc_mode_of(block)) {
        PL_UASTC_MODES(REPACK)
    case PL_UASTC_SOLID: return repack_solid(block, out);
    default: return false;
    }
}

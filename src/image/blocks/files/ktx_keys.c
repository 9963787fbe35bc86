#include "image/blocks/files/ktx_keys.h"

/* Version 1 spells it "S=r,T=d" and version 2 "rd", so a letter anywhere tells. */
static void read_orientation(pl_span value, pl_container *container) {
    container->right_to_left = memchr(value.start, 'l', value.size) != NULL;
    container->bottom_up = memchr(value.start, 'u', value.size) != NULL;
}

/* Whether the swizzle says no more than the format does, so that blocks can be kept. */
static bool is_plain(const char *swizzle, const pl_container *container) {
    const char *plain = "rgba";
    plinth_pixel_format format = container->basis_channels == PL_BASIS_RRR ? PLINTH_PIXELS_BC4
                                 : container->basis_channels >= PL_BASIS_RRRG
                                     ? PLINTH_PIXELS_BC5
                                     : container->storage.format;
    switch (format) {
    case PLINTH_PIXELS_BC4:
    case PLINTH_PIXELS_BC4_SIGNED:
    case PLINTH_PIXELS_EAC_R11: plain = swizzle[1] == 'r' ? "rrr1" : "r001"; break;
    case PLINTH_PIXELS_BC5:
    case PLINTH_PIXELS_BC5_SIGNED:
    case PLINTH_PIXELS_EAC_RG11: plain = "rg01"; break;
    default: break;
    }
    return memcmp(swizzle, plain, 4) == 0 || memcmp(swizzle, "rgba", 4) == 0;
}

static void read_swizzle(pl_span value, pl_container *container) {
    for (size_t c = 0; c < 4; c++) {
        if (c == value.size || value.start[c] == '\0' || !strchr("rgba01", value.start[c])) {
            return;
        }
    }
    if (memcmp(value.start, "rgb1", 4) == 0) {
        container->storage.opaque = true;
    } else if (!is_plain(value.start, container)) {
        memcpy(container->swizzle, value.start, 4);
    }
}

void pl_read_ktx_keys(pl_span list, bool big_endian, pl_container *container) {
    uint64_t at = 0;
    while (pl_holds(list, at, 4)) {
        uint32_t size = pl_ktx_word(list.start + at, big_endian);
        const char *entry = list.start + at + 4;
        const char *key_end = pl_holds(list, at + 4, size) ? memchr(entry, '\0', size) : NULL;
        if (!key_end) {
            return;
        }
        pl_span key = pl_span_between(entry, key_end);
        pl_span value = pl_span_between(key_end + 1, entry + size);
        if (pl_span_is(key, "ktxorientation")) {
            read_orientation(value, container);
        } else if (pl_span_is(key, "ktxswizzle")) {
            read_swizzle(value, container);
        }
        at += 4 + pl_round_up(size, 4);
    }
}

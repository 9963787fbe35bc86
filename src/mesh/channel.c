/* Looks channels up by meaning, and works out sets of them. */
#include "mesh/channel.h"

pl_channel_id pl_find_channel(plinth_semantic semantic, uint32_t set) {
    pl_channel_id id = 0;
    while (id < PL_CHANNEL_COUNT &&
           (pl_kind_of(id)->semantic != semantic || pl_kind_of(id)->set != set)) {
        id++;
    }
    return id;
}

const float *pl_fallback_of(plinth_semantic semantic, uint32_t set) {
    static const float zeros[4];
    pl_channel_id id = pl_find_channel(semantic, 0);
    bool is_zero = id == PL_CHANNEL_COUNT || (semantic == PLINTH_WEIGHTS && set > 0);
    return is_zero ? zeros : pl_kind_of(id)->fallback;
}

uint32_t pl_channel_offset(uint32_t channels, pl_channel_id id) {
    uint32_t offset = 0;
    for (uint32_t before = channels & (PL_CHANNEL_BIT(id) - 1); before; before &= before - 1) {
        offset += pl_channel_width(pl_lowest_bit(before));
    }
    return offset;
}

uint32_t pl_wanted_channels(const plinth_options *options) {
    const uint32_t all = PL_CHANNEL_BIT(PL_CHANNEL_COUNT) - 1;
    uint32_t wanted = options->layout ? PL_CHANNEL_BIT(PL_ORIGINS) : all;
    for (uint32_t i = 0; options->layout && i < options->layout_count; i++) {
        wanted |=
            PL_CHANNEL_BIT(pl_find_channel(options->layout[i].semantic, options->layout[i].set));
    }
    const uint32_t skin = PL_CHANNEL_BIT(PL_JOINTS) | PL_CHANNEL_BIT(PL_WEIGHTS);
    return (wanted & skin) == skin ? (wanted | PL_SKIN_CHANNELS) & all
                                   : wanted & all & ~(PL_SKIN_CHANNELS & ~skin);
}

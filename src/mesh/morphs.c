/* Stores a reader's deltas, in whichever form is smaller. */
#include "mesh/morphs.h"

static bool spread(pl_load *load, uint32_t position_count, const uint32_t *positions,
                   pl_deltas *deltas) {
    size_t width = pl_delta_width(deltas->channel);
    float *dense = pl_allocate_zeroed(load, position_count, width * sizeof(float));
    for (size_t i = 0; dense && i < deltas->count; i++) {
        if (positions[i] != PL_NONE) {
            memcpy(dense + positions[i] * width, deltas->values + i * width, width * sizeof(float));
        }
    }
    pl_release(load, deltas->values);
    deltas->values = dense;
    deltas->count = position_count;
    return dense != NULL;
}

/* For the list that is added next. */
static bool chain(pl_load *load, pl_source *source, const uint32_t *positions,
                  const pl_deltas *deltas) {
    if (!source->first_links) {
        source->first_links =
            pl_allocate_zeroed(load, source->channels[PL_POSITIONS].count, sizeof(uint32_t));
    }
    if (!source->first_links || !PL_RESERVE(load, &source->links, deltas->count)) {
        return false;
    }
    size_t width = pl_delta_width(deltas->channel);
    uint32_t list = (uint32_t)source->deltas.count;
    for (size_t i = 0; i < deltas->count; i++) {
        const float *delta = deltas->values + i * width;
        if (positions[i] == PL_NONE || !pl_delta_moves(delta, width)) {
            continue;
        }
        uint32_t *first = &source->first_links[positions[i]];
        if (*first == 0 || source->links.items[*first - 1].list != list) {
            source->links.items[source->links.count++] = (pl_delta_link){NULL, list, *first};
            *first = (uint32_t)source->links.count;
        }
        source->links.items[*first - 1].delta = delta;
    }
    return true;
}

bool pl_add_deltas(pl_load *load, pl_source *source, pl_deltas deltas, const uint32_t *positions) {
    uint32_t position_count = source->channels[PL_POSITIONS].count;
    deltas.is_sparse = positions && deltas.count <= position_count / 2;
    return deltas.values &&
           (!positions || (deltas.is_sparse ? chain(load, source, positions, &deltas)
                                            : spread(load, position_count, positions, &deltas))) &&
           PL_APPEND(load, &source->deltas, deltas);
}

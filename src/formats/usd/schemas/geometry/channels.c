/* Whatever a primvar's interpolation, each corner stands for one of its items: the only one, or its
 * face's, its point's or its own. An indexed primvar then says which value that item has. */
#include "formats/usd/schemas/geometry/channels.h"

bool pl_usd_widen(pl_load *load, pl_usd_array *values, uint32_t width) {
    if (values->width == width || values->count == 0) {
        return true;
    }
    float *wide = pl_allocate(load, values->count, width * sizeof *wide);
    for (size_t i = 0; wide && i < values->count; i++) {
        const float *from = values->floats + i * values->width;
        for (uint32_t k = 0; k < width; k++) {
            wide[i * width + k] = k < values->width             ? from[k]
                                  : values->width == 1 && k < 3 ? from[0]
                                                                : 1;
        }
    }
    pl_release(load, values->block);
    values->floats = wide;
    values->width = width;
    return wide != NULL;
}

/* ---- Which item a corner has --------------------------------------------------------------- */

static uint32_t items_needed(const pl_usd_outline *outline, pl_usd_interpolation interpolation) {
    switch (interpolation) {
    case PL_USD_CONSTANT: return 1;
    case PL_USD_UNIFORM: return outline->sizes.count;
    case PL_USD_FACE_VARYING: return outline->indices.count;
    default:
        return outline->items[0] ? outline->item_counts[interpolation - PL_USD_VERTEX]
                                 : outline->points.count;
    }
}

/* Exporters leave the interpolation out, or state the wrong one, and then the count must tell.
 * PL_USD_INTERPOLATION_COUNT if nothing fits. */
static pl_usd_interpolation settle_interpolation(const pl_usd_outline *outline,
                                                 pl_usd_interpolation stated, uint32_t count) {
    static const pl_usd_interpolation likeliest[] = {PL_USD_VERTEX, PL_USD_FACE_VARYING,
                                                     PL_USD_UNIFORM, PL_USD_CONSTANT};
    stated = stated == PL_USD_FACE_VARYING && outline->topology != PLINTH_TRIANGLES ? PL_USD_VARYING
                                                                                    : stated;
    for (size_t i = 0; count != items_needed(outline, stated) && i < PL_COUNT_OF(likeliest); i++) {
        if (count == items_needed(outline, likeliest[i])) {
            return likeliest[i];
        }
    }
    return count >= items_needed(outline, stated) ? stated : PL_USD_INTERPOLATION_COUNT;
}

static uint32_t *list_items(pl_load *load, const pl_usd_outline *outline,
                            pl_usd_interpolation interpolation) {
    uint32_t count = outline->indices.count;
    uint32_t *items = pl_allocate(load, count, sizeof *items);
    if (!items) {
        return NULL;
    }
    if (interpolation == PL_USD_UNIFORM) {
        for (uint32_t face = 0, corner = 0; face < outline->sizes.count; face++) {
            for (int32_t left = outline->sizes.int32s[face]; left > 0; left--) {
                items[corner++] = face;
            }
        }
    } else if (interpolation == PL_USD_VERTEX || interpolation == PL_USD_VARYING) {
        const uint32_t *of_points = outline->items[interpolation - PL_USD_VERTEX];
        for (uint32_t corner = 0; corner < count; corner++) {
            uint32_t point = (uint32_t)outline->indices.int32s[corner];
            items[corner] = of_points ? of_points[point] : point;
        }
    } else {
        for (uint32_t corner = 0; corner < count; corner++) {
            items[corner] = interpolation == PL_USD_CONSTANT ? 0 : corner;
        }
    }
    return items;
}

/* Returns how many name no value, and are left as gaps. */
static uint64_t follow_indices(uint32_t *items, uint32_t count, const int32_t *indices,
                               uint32_t value_count) {
    uint32_t gap_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = indices ? (uint32_t)indices[items[i]] : items[i];
        gap_count += index >= value_count;
        items[i] = index < value_count ? index : PL_NONE;
    }
    return gap_count;
}

bool pl_usd_make_channel(pl_usd *usd, const pl_usd_outline *outline, const pl_usd_primvar *primvar,
                         pl_usd_array *values, pl_usd_array *indices, pl_channel *channel) {
    pl_load *load = usd->load;
    if (values->count == 0) {
        return true;
    }
    pl_place place = pl_usd_place(primvar->values.spec);
    uint32_t count = indices->count > 0 ? indices->count : values->count;
    pl_usd_interpolation interpolation =
        settle_interpolation(outline, primvar->interpolation, count);
    if (interpolation == PL_USD_INTERPOLATION_COUNT) {
        return pl_warn(load, "dropped-attribute", place,
                       "'%.*s' has too few values, so it is left out",
                       PL_USD_TOKEN_ARGS(primvar->name));
    }
    *channel = (pl_channel){.values = values->floats, .count = values->count};
    values->block = NULL;
    bool is_by_point =
        (interpolation == PL_USD_VERTEX || interpolation == PL_USD_VARYING) && !outline->items[0];
    if (is_by_point && indices->count == 0) {
        channel->count = outline->points.count;
        return true;
    }
    if (interpolation == PL_USD_FACE_VARYING && indices->count > 0) {
        channel->indices = indices->block;
        indices->block = NULL;
    } else {
        channel->indices = list_items(load, outline, interpolation);
    }
    uint64_t gap_count = channel->indices && indices->count > 0
                             ? follow_indices(channel->indices, outline->indices.count,
                                              indices->int32s, channel->count)
                             : 0;
    channel->has_gaps = gap_count > 0;
    return channel->indices &&
           (gap_count == 0 ||
            pl_warn_times(load, "bad-index", place, gap_count,
                          "an index of '%.*s' names no value, so its corner has none",
                          PL_USD_TOKEN_ARGS(primvar->name)));
}

/* ---- Opacities ----------------------------------------------------------------------------- */

/* `at` is a point if `by_point`, and else a corner. NULL if there is none there. */
static const float *value_at(const pl_usd_outline *outline, const pl_channel *channel, size_t width,
                             bool by_point, uint32_t at) {
    uint32_t index = by_point           ? at
                     : channel->indices ? channel->indices[at]
                                        : (uint32_t)outline->indices.int32s[at];
    return channel->values && index != PL_NONE ? channel->values + width * index : NULL;
}

bool pl_usd_add_opacities(pl_load *load, const pl_usd_outline *outline, pl_channel *colors,
                          pl_channel *opacities) {
    if (!opacities->values) {
        return true;
    }
    bool by_point = !colors->indices && !opacities->indices;
    pl_channel joined = {.count = by_point ? outline->points.count : outline->indices.count};
    joined.values = pl_allocate(load, joined.count, 4 * sizeof(float));
    joined.indices = by_point ? NULL : list_items(load, outline, PL_USD_FACE_VARYING);
    for (uint32_t i = 0; joined.values && i < joined.count; i++) {
        const float *color = value_at(outline, colors, 4, by_point, i);
        const float *opacity = value_at(outline, opacities, 1, by_point, i);
        float *out = joined.values + 4 * (size_t)i;
        memcpy(out, color ? color : pl_kind_of(PL_COLORS)->fallback, 4 * sizeof(float));
        out[3] *= opacity ? *opacity : 1;
    }
    pl_release_channel(load, colors);
    pl_release_channel(load, opacities);
    *colors = joined;
    return !pl_failed(load);
}

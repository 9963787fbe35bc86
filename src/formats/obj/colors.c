#include "formats/obj/colors.h"

#include "mesh/colors.h"

/* Colours from 0 to 1 overshoot a little after filtering; those from 0 to 255 go far higher. */
#define BRIGHTEST_FRACTION 2.0F

bool pl_obj_note_paint(pl_load *load, pl_obj_colors *colors, uint32_t positions_so_far,
                       const int32_t *paint, size_t count) {
    size_t spans = colors->painted.count;
    bool continues = spans > 0 && colors->painted.items[spans - 1].position == positions_so_far;
    if (!PL_RESERVE(load, &colors->paint, count) ||
        !(continues ||
          PL_APPEND(load, &colors->painted, (pl_obj_paint_block){positions_so_far, 0}))) {
        return false;
    }
    colors->painted.items[colors->painted.count - 1].count += count;
    memcpy(colors->paint.items + colors->paint.count, paint, count * sizeof *paint);
    colors->paint.count += count;
    return true;
}

static void whiten_unlisted(const pl_obj_colors *colors, pl_channel *channel, float white) {
    for (size_t i = 0; i <= colors->listed.count; i++) {
        pl_range gap = pl_gap_before(&colors->listed, i, channel->count);
        for (size_t at = 0; at < 4 * (size_t)gap.count; at++) {
            channel->values[4 * (size_t)gap.first + at] = white;
        }
    }
}

/* A block of paint is for the positions just before it. */
static void apply_paint(const pl_obj_colors *colors, pl_channel *channel, float white) {
    const int32_t *paint = colors->paint.items;
    size_t painted_end = 0;
    for (size_t i = 0; i < colors->painted.count; i++) {
        pl_obj_paint_block block = colors->painted.items[i];
        size_t first = PL_MAX(painted_end + block.count, block.position) - block.count;
        painted_end = first + block.count;
        for (size_t at = first; at < PL_MIN(painted_end, channel->count); at++) {
            for (size_t rgb = 0; rgb < 3; rgb++) {
                uint32_t level = (uint32_t)paint[at - first] >> (16 - 8 * rgb) & 0xFF;
                channel->values[4 * at + rgb] = (float)level * white / 255;
            }
        }
        paint += block.count;
    }
}

bool pl_obj_finish_colors(pl_load *load, const pl_obj_colors *colors, pl_source *source,
                          float brightest) {
    if (colors->listed.count == 0 && colors->painted.count == 0) {
        return true;
    }
    pl_channel *channel = &source->channels[PL_COLORS];
    channel->count = source->channels[PL_POSITIONS].count;
    if (!channel->values) {
        channel->values = pl_allocate(load, channel->count, 4 * sizeof(float));
    }
    if (!channel->values) {
        return false;
    }
    float white = brightest > BRIGHTEST_FRACTION ? 255 : 1;
    whiten_unlisted(colors, channel, white);
    apply_paint(colors, channel, white);
    return pl_linearize_colors(load, channel, white);
}

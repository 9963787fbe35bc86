/* Reads OpenEXR's attributes, which tinyexr would trust: each is a name, a type's name, a size and
 * a value, and an empty name ends a part's list. */
#include "image/codecs/exr_header.h"

#ifdef PL_HAS_TINYEXR

#include "image/codecs/codecs.h"

enum {
    FLAGS_AT = 4,
    TILED_FLAG = 0x200,
    DEEP_FLAG = 0x800,
    MULTIPART_FLAG = 0x1000,
    ATTRIBUTES_AT = 8,
    CHANNEL_FIELDS_SIZE = 16, /* the type, flags, and the sampling in x and in y */
    MOST_CHANNELS = 1024,
    LONGEST_SIDE = 1 << 23
};

static uint32_t word_at(pl_span bytes, size_t index) {
    return (uint32_t)pl_little_endian_at(bytes, 4 * index, 4);
}

bool pl_take_exr_channel(pl_span *list, pl_exr_channel *channel) {
    pl_span name = pl_take_until_nul(list), fields = pl_take_bytes(list, CHANNEL_FIELDS_SIZE);
    *channel = (pl_exr_channel){.name = name,
                                .type = (pl_exr_type)PL_MIN(word_at(fields, 0), PL_EXR_FLOAT),
                                .is_subsampled = word_at(fields, 2) > 1 || word_at(fields, 3) > 1};
    return name.size > 0 && fields.size == CHANNEL_FIELDS_SIZE;
}

/* ---- Choosing channels --------------------------------------------------------------------- */

/* "ViewLayer.Combined." for "ViewLayer.Combined.R". */
static pl_span layer_of(pl_span name) {
    while (name.size > 0 && name.start[name.size - 1] != '.') {
        name.size--;
    }
    return name;
}

static pl_span last_name_of(pl_span name) {
    pl_take_bytes(&name, layer_of(name).size);
    return name;
}

/* Higher for a channel whose layer is likelier to be the picture. */
static int merit_of(pl_span name) {
    pl_span layer = layer_of(name), last = last_name_of(name);
    layer.size -= layer.size > 0;
    bool is_main = pl_span_is_among(last_name_of(layer),
                                    "combined beauty rgba rgb color diffuse albedo basecolor");
    int of_layer = layer.size == 0 ? 2 : is_main;
    return pl_span_is_among(last, "r red") ? 6 + of_layer
           : pl_span_is(last, "y")         ? 3 + of_layer
                                           : !pl_span_is_among(last, "a alpha");
}

/* Returns the merit. A layer with one channel besides alpha is grey, whatever that is called. */
static int choose_channels(pl_exr_part *part) {
    static const char *const names[][4] = {{"r red", "g green", "b blue", "a alpha"},
                                           {"x", "y", "z", "a alpha"}};
    pl_exr_channel channel, best = {.name = pl_span_of("")};
    int merit = -1;
    bool has_x = false;
    for (pl_span list = part->channels; pl_take_exr_channel(&list, &channel);) {
        if (merit_of(channel.name) > merit) {
            merit = merit_of(channel.name);
            best = channel;
        }
    }
    for (pl_span list = part->channels; pl_take_exr_channel(&list, &channel);) {
        has_x |= pl_span_equals(layer_of(channel.name), layer_of(best.name)) &&
                 pl_span_is(last_name_of(channel.name), "x");
    }
    bool is_vector = has_x && pl_span_is(last_name_of(best.name), "y");
    bool is_color = is_vector || pl_span_is_among(last_name_of(best.name), names[0][0]);
    unsigned taken = 0;
    for (pl_span list = part->channels; pl_take_exr_channel(&list, &channel);) {
        channel.role =
            !is_color && channel.name.start == best.name.start ? PL_ROLE_GREY : PL_ROLE_NONE;
        for (pl_role role = is_color ? PL_ROLE_RED : PL_ROLE_ALPHA; role <= PL_ROLE_ALPHA; role++) {
            if (channel.role == PL_ROLE_NONE && !(taken >> role & 1) &&
                pl_span_equals(layer_of(channel.name), layer_of(best.name)) &&
                pl_span_is_among(last_name_of(channel.name), names[is_vector][role])) {
                channel.role = role;
                taken |= 1U << role;
            }
        }
        channel.index = part->channel_count++;
        channel.offset = part->pixel_size;
        part->pixel_size += pl_exr_size_of(channel.type);
        if (channel.role != PL_ROLE_NONE) {
            part->chosen[part->chosen_count++] = channel;
        }
    }
    for (size_t i = 0;
         !(taken & (1U << PL_ROLE_GREEN | 1U << PL_ROLE_BLUE)) && i < part->chosen_count; i++) {
        part->chosen[i].role =
            part->chosen[i].role == PL_ROLE_RED ? PL_ROLE_GREY : part->chosen[i].role;
    }
    return merit;
}

/* ---- Parts --------------------------------------------------------------------------------- */

static pl_exr_window window_in(pl_span box) {
    int64_t x = (int32_t)word_at(box, 0), y = (int32_t)word_at(box, 1);
    return (pl_exr_window){x, y, (int32_t)word_at(box, 2) - x + 1,
                           (int32_t)word_at(box, 3) - y + 1};
}

typedef struct stated_part {
    pl_exr_part part;
    uint32_t chunk_count;
    bool is_deep;
} stated_part;

static bool read_attributes(pl_span *bytes, stated_part *stated) {
    pl_exr_part *part = &stated->part;
    for (pl_span name; (name = pl_take_until_nul(bytes)).size > 0;) {
        pl_take_until_nul(bytes);
        pl_span value = pl_take_bytes(bytes, word_at(pl_take_bytes(bytes, 4), 0));
        if (pl_span_is(name, "channels")) {
            part->channels = value;
        } else if (pl_span_is(name, "compression")) {
            part->compression = (pl_exr_compression)pl_little_endian_at(value, 0, 1);
        } else if (pl_span_is(name, "dataWindow")) {
            part->data = window_in(value);
        } else if (pl_span_is(name, "displayWindow")) {
            part->display = window_in(value);
        } else if (pl_span_is(name, "tiles")) {
            part->chunk_width = word_at(value, 0);
            part->chunk_height = word_at(value, 1);
        } else if (pl_span_is(name, "chunkCount")) {
            stated->chunk_count = word_at(value, 0);
        } else if (pl_span_is(name, "type") && part->number != PL_NONE) {
            part->is_tiled = pl_span_is(value, "tiledimage");
            stated->is_deep = pl_span_starts_with(value, pl_span_of("deep"));
        }
    }
    return bytes->size > 0;
}

static bool is_sound(pl_exr_window window) {
    return window.width > 0 && window.height > 0 && window.width <= LONGEST_SIDE &&
           window.height <= LONGEST_SIDE;
}

static bool check_part(pl_decoding *decoding, pl_exr_part *part) {
    static const char *const others[] = {"PXR24", "B44", "B44A", "DWAA", "DWAB", "HTJ2K", "HTJ2K"};
    if (part->compression > PL_EXR_PIZ) {
        size_t other = (size_t)part->compression - PL_EXR_PIZ - 1;
        return pl_refuse_image(decoding, PLINTH_ERROR_FORMAT,
                               "EXR's %s compression is not supported; save it with ZIP or PIZ",
                               other < PL_COUNT_OF(others) ? others[other] : "newest");
    }
    pl_exr_channel channel;
    for (pl_span list = part->channels; pl_take_exr_channel(&list, &channel);) {
        if (channel.is_subsampled) {
            return pl_refuse_image(decoding, PLINTH_ERROR_FORMAT,
                                   "EXR's subsampled chroma is not supported; save it as RGB");
        }
    }
    if (!part->is_tiled) {
        part->chunk_width = (uint32_t)part->data.width;
        part->chunk_height = part->compression == PL_EXR_PIZ   ? 32
                             : part->compression == PL_EXR_ZIP ? 16
                                                               : 1;
    }
    return (is_sound(part->data) && is_sound(part->display) && part->chosen_count > 0 &&
            part->channel_count <= MOST_CHANNELS && part->chunk_width > 0 &&
            part->chunk_height > 0) ||
           pl_refuse_image(decoding, PLINTH_ERROR_DATA, "the EXR header is damaged");
}

bool pl_read_exr_header(pl_decoding *decoding, pl_exr_part *part) {
    pl_span rest = decoding->bytes;
    uint32_t flags = word_at(pl_take_bytes(&rest, ATTRIBUTES_AT), FLAGS_AT / 4);
    bool has_parts = flags & MULTIPART_FLAG;
    uint64_t chunk_count = 0;
    int best = -2;
    for (uint32_t i = 0; i == 0 || (has_parts && rest.start[0] != '\0'); i++) {
        stated_part stated = {.part = {.channels = pl_span_of(""),
                                       .number = has_parts ? i : PL_NONE,
                                       .is_tiled = flags & TILED_FLAG,
                                       .table_at = 8 * chunk_count},
                              .is_deep = !has_parts && flags & DEEP_FLAG};
        if (!read_attributes(&rest, &stated)) {
            return pl_refuse_as_cut_short(decoding);
        }
        int merit = choose_channels(&stated.part);
        if (!stated.is_deep && merit > best) {
            *part = stated.part;
            best = merit;
        }
        chunk_count += stated.chunk_count;
    }
    if (best == -2) {
        return pl_refuse_image(decoding, PLINTH_ERROR_FORMAT,
                               "a deep EXR is not supported; flatten it");
    }
    part->table_at += decoding->bytes.size - rest.size + has_parts;
    return check_part(decoding, part);
}

#endif

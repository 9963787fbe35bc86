/* OpenEXR. Its pixels lie in chunks, each a band of rows or a tile, which are compressed apart.
 * tinyexr gets one checked chunk at a time, as a file of its own. Given a whole file, it would hold
 * every layer outside the memory limit, read past the end of a damaged one, and turn one whose rows
 * are stored from the bottom upside down. */
#include "image/codecs/codecs.h"

static bool recognizes(pl_span bytes) {
    return pl_has_signature(bytes, 0, "v/1\1");
}

#ifdef PL_HAS_TINYEXR

#include "base/memory.h"
#include "image/codecs/exr_header.h"

#include <tinyexr.h>

#define LARGEST_CHUNK ((uint64_t)1 << 28)
#define BEST_RATIO 1100 /* a little above deflate's */

/* The file that tinyexr gets: 16 bytes that stand for a header, the one chunk's offset, the tile's
 * four coordinates, its size and its data. tinyexr may read a few bytes more. */
enum {
    STAND_IN_HEADER_SIZE = 8,
    OFFSET_AT = 16,
    CHUNK_AT = 24,
    DATA_SIZE_AT = 40,
    DATA_AT = 44,
    PADDING = 32,
    WORKING_COPIES = 3 /* of an unpacked chunk, which tinyexr takes from malloc */
};

typedef struct exr_reader {
    pl_exr_part part;
    pl_canvas canvas;
    EXRHeader header;
    unsigned char *stand_in;
    uint64_t bytes_left; /* so that chunks can't overlap to any gain */
} exr_reader;

typedef struct exr_chunk {
    pl_exr_window place;
    pl_span data;
    size_t unpacked_size;
} exr_chunk;

static bool refuse_damage(pl_decoding *decoding) {
    return pl_refuse_image(decoding, PLINTH_ERROR_DATA, "the EXR data is damaged");
}

static bool read_header(pl_decoding *decoding) {
    pl_exr_part part;
    if (!pl_read_exr_header(decoding, &part)) {
        return false;
    }
    bool has_halves = true;
    for (size_t i = 0; i < part.chosen_count; i++) {
        has_halves &= part.chosen[i].type == PL_EXR_HALF;
    }
    return pl_describe_canvas(decoding, (uint32_t)part.display.width, (uint32_t)part.display.height,
                              0, has_halves ? PLINTH_PIXELS_RGBA16F : PLINTH_PIXELS_RGBA32F);
}

/* ---- What tinyexr doesn't check ------------------------------------------------------------ */

/* PIZ's Huffman table has six bits for each symbol's code length, where 59 to 62 stand for 2 to 5
 * unused symbols, and 63 for six more than the next eight bits say. The lengths of a Huffman code
 * use up all the room: with 1, 2 and 2, for one, 1/2 + 1/4 + 1/4 is 1. */
static bool is_complete_code(pl_span table, uint64_t symbol_count, uint64_t *bit) {
    const uint64_t all_room = (uint64_t)1 << 58;
    uint64_t room = 0, symbol = 0;
    while (symbol < symbol_count && room <= all_room) {
        uint64_t fourteen = pl_big_endian_at(table, *bit / 8, 3) >> (10 - *bit % 8) & 0x3FFF;
        uint64_t length = fourteen >> 8;
        *bit += length == 63 ? 14 : 6;
        symbol += length == 63 ? (fourteen & 0xFF) + 6 : length >= 59 ? length - 57 : 1;
        room += length > 0 && length < 59 ? all_room >> length : 0;
    }
    return symbol == symbol_count && room == all_room;
}

/* A range of a bitmap, a size, and that many bytes: the first and last symbol, the table's size,
 * the count of coded bits, a spare word, the table and those bits. */
static bool is_sound_piz(pl_span data) {
    uint64_t first = pl_little_endian_at(data, 0, 2), last = pl_little_endian_at(data, 2, 2);
    uint64_t at = 8 + (first <= last ? last - first + 1 : 0);
    uint64_t size = pl_little_endian_at(data, at - 4, 4);
    uint64_t lowest = pl_little_endian_at(data, at, 4);
    uint64_t highest = pl_little_endian_at(data, at + 4, 4), bit = 0;
    return size > 20 && at + size <= data.size && lowest <= highest && highest <= 65536 &&
           is_complete_code((pl_span){data.start + at + 20, (size_t)size - 20},
                            highest - lowest + 1, &bit) &&
           (bit + 7) / 8 + (pl_little_endian_at(data, at + 12, 4) + 7) / 8 <= size - 20;
}

/* A chunk starts with its part's number if there may be several, its row or its tile's column, row
 * and levels, and its size. */
static bool find_chunk(exr_reader *reader, uint64_t column, uint64_t row, exr_chunk *chunk) {
    const pl_exr_part *part = &reader->part;
    pl_decoding *decoding = reader->canvas.decoding;
    pl_span file = decoding->bytes;
    uint64_t columns = ((uint64_t)part->data.width - 1) / part->chunk_width + 1;
    uint64_t at = pl_little_endian_at(file, part->table_at + 8 * (row * columns + column), 8);
    if (at == 0 || at >= file.size) {
        return pl_refuse_as_cut_short(decoding);
    }
    at += part->number == PL_NONE ? 0 : 4;
    bool is_in_place = part->is_tiled
                           ? pl_little_endian_at(file, at, 8) == (row << 32 | column)
                           : pl_little_endian_at(file, at, 4) == (uint32_t)chunk->place.y;
    at += part->is_tiled ? 20 : 8;
    uint64_t size = pl_little_endian_at(file, at - 4, 4);
    if (at + size > file.size) {
        return pl_refuse_as_cut_short(decoding);
    }
    chunk->data = (pl_span){file.start + at, (size_t)size};
    chunk->unpacked_size = (size_t)(chunk->place.width * chunk->place.height) * part->pixel_size;
    bool is_sound = is_in_place && size <= reader->bytes_left &&
                    (size == chunk->unpacked_size ||
                     (size < chunk->unpacked_size && size > chunk->unpacked_size / BEST_RATIO &&
                      part->compression != PL_EXR_NONE &&
                      (part->compression != PL_EXR_PIZ || is_sound_piz(chunk->data))));
    reader->bytes_left -= size;
    return is_sound || refuse_damage(decoding);
}

/* ---- Chunks -------------------------------------------------------------------------------- */

static pl_exr_window overlap_of(pl_exr_window a, pl_exr_window b) {
    int64_t x = PL_MAX(a.x, b.x), y = PL_MAX(a.y, b.y);
    return (pl_exr_window){x, y, PL_MIN(a.x + a.width, b.x + b.width) - x,
                           PL_MIN(a.y + a.height, b.y + b.height) - y};
}

/* `planes` is NULL for a chunk that is not compressed, where each row has its channels in turn. */
static void put_chunk(const exr_reader *reader, const exr_chunk *chunk,
                      unsigned char *const *planes) {
    static const pl_sample_type types[] = {PL_SAMPLE_UINT32, PL_SAMPLE_HALF, PL_SAMPLE_FLOAT};
    const pl_exr_part *part = &reader->part;
    pl_exr_window shown = overlap_of(chunk->place, part->display);
    size_t width = (size_t)chunk->place.width, skipped = (size_t)(shown.x - chunk->place.x);
    for (int64_t y = shown.y; y < shown.y + shown.height; y++) {
        size_t before = (size_t)(y - chunk->place.y) * width;
        for (const pl_exr_channel *one = part->chosen; one < part->chosen + part->chosen_count;
             one++) {
            size_t size = pl_exr_size_of(one->type);
            const uint8_t *row = planes ? planes[one->index] + before * size
                                        : (const uint8_t *)chunk->data.start +
                                              before * part->pixel_size + width * one->offset;
            pl_put_samples(&reader->canvas, (size_t)(shown.x - part->display.x),
                           (size_t)(y - part->display.y),
                           &(pl_samples){one->role, types[one->type], row + skipped * size, size,
                                         .count = (size_t)shown.width});
        }
    }
}

static bool unpack_chunk(exr_reader *reader, const exr_chunk *chunk) {
    EXRHeader *header = &reader->header;
    header->tile_size_x = (int)chunk->place.width;
    header->tile_size_y = (int)chunk->place.height;
    header->data_window = (EXRBox2i){0, 0, header->tile_size_x - 1, header->tile_size_y - 1};
    uint32_t size = (uint32_t)chunk->data.size;
    memset(reader->stand_in, 0, DATA_AT);
    reader->stand_in[OFFSET_AT] = CHUNK_AT;
    memcpy(reader->stand_in + DATA_SIZE_AT, &size, sizeof size);
    memcpy(reader->stand_in + DATA_AT, chunk->data.start, size);
    memset(reader->stand_in + DATA_AT + size, 0, PADDING);
    EXRImage image;
    InitEXRImage(&image);
    if (LoadEXRImageFromMemory(&image, header, reader->stand_in, DATA_AT + (size_t)size + PADDING,
                               NULL) != TINYEXR_SUCCESS) {
        return refuse_damage(reader->canvas.decoding);
    }
    put_chunk(reader, chunk, image.tiles[0].images);
    FreeEXRImage(&image);
    return true;
}

static bool read_chunks(exr_reader *reader) {
    const pl_exr_part *part = &reader->part;
    pl_exr_window shown = overlap_of(part->data, part->display);
    int64_t width = part->chunk_width, height = part->chunk_height;
    for (int64_t row = (shown.y - part->data.y) / height;
         shown.width > 0 && shown.height > 0 &&
         part->data.y + row * height < shown.y + shown.height;
         row++) {
        for (int64_t column = (shown.x - part->data.x) / width;
             part->data.x + column * width < shown.x + shown.width; column++) {
            pl_exr_window whole = {part->data.x + column * width, part->data.y + row * height,
                                   width, height};
            exr_chunk chunk = {.place = overlap_of(whole, part->data)};
            if (!find_chunk(reader, (uint64_t)column, (uint64_t)row, &chunk)) {
                return false;
            }
            if (chunk.data.size == chunk.unpacked_size) {
                put_chunk(reader, &chunk, NULL);
            } else if (!unpack_chunk(reader, &chunk)) {
                return false;
            }
        }
    }
    return true;
}

static bool describe_stand_in(pl_load *load, const pl_exr_part *part, EXRHeader *header) {
    InitEXRHeader(header);
    header->header_len = STAND_IN_HEADER_SIZE;
    header->tiled = 1;
    header->compression_type = (int)part->compression;
    header->num_channels = (int)part->channel_count;
    header->channels = pl_allocate_zeroed(load, part->channel_count, sizeof *header->channels);
    header->pixel_types = pl_allocate(load, part->channel_count, sizeof(int));
    header->requested_pixel_types = header->pixel_types;
    if (!header->channels || !header->pixel_types) {
        return false;
    }
    pl_exr_channel channel;
    pl_span list = part->channels;
    for (size_t i = 0; pl_take_exr_channel(&list, &channel); i++) {
        header->channels[i].pixel_type = header->pixel_types[i] = (int)channel.type;
        header->channels[i].x_sampling = header->channels[i].y_sampling = 1;
    }
    return true;
}

static bool decode(pl_decoding *decoding) {
    pl_load *load = decoding->load;
    exr_reader reader = {.bytes_left = decoding->bytes.size};
    const pl_exr_part *part = &reader.part;
    if (!pl_read_exr_header(decoding, &reader.part)) {
        return false;
    }
    if ((uint64_t)(part->data.width * part->data.height) * part->pixel_size / BEST_RATIO >
        decoding->bytes.size) {
        return pl_refuse_as_cut_short(decoding);
    }
    uint64_t chunk_size = (uint64_t)PL_MIN(part->chunk_width, part->data.width) *
                          (uint64_t)PL_MIN(part->chunk_height, part->data.height) *
                          part->pixel_size;
    if (chunk_size > LARGEST_CHUNK) {
        return pl_refuse_image(decoding, PLINTH_ERROR_FORMAT,
                               "its rows or tiles are too large; save it with fewer layers");
    }
    pl_alpha_kind alpha = PL_NO_ALPHA;
    for (size_t i = 0; i < part->chosen_count; i++) {
        alpha = part->chosen[i].role == PL_ROLE_ALPHA ? PL_PREMULTIPLIED_ALPHA : alpha;
    }
    /* The spare room, which is never touched, makes tinyexr's memory count toward the limit. */
    reader.stand_in =
        pl_allocate(load, DATA_AT + (1 + WORKING_COPIES) * (size_t)chunk_size + PADDING, 1);
    bool done = reader.stand_in && describe_stand_in(load, part, &reader.header) &&
                pl_begin_canvas(&reader.canvas, decoding, 0, alpha) && read_chunks(&reader) &&
                pl_finish_canvas(&reader.canvas, alpha);
    pl_release(load, reader.stand_in);
    pl_release(load, reader.header.channels);
    pl_release(load, reader.header.pixel_types);
    return done;
}

const pl_codec pl_exr_codec = {"exr", recognizes, read_header, decode, NULL};

#else

static bool refuse(pl_decoding *decoding) {
    return pl_refuse_for_lack_of(decoding, "tinyexr");
}

const pl_codec pl_exr_codec = {"exr", recognizes, refuse, refuse, NULL};

#endif

/* Photoshop's PSD and PSB: the merged picture, which follows the layers as one plane for each
 * channel. stb_image reads only RGB, gets packed 16-bit planes wrong and takes any fourth channel
 * for transparency. So it is given up to three planes at a time, as an 8-bit RGB picture that has a
 * pixel for each of their bytes. */
#include "base/heap.h"
#include "base/memory.h"
#include "image/codecs/canvas.h"
#include "image/codecs/codecs.h"

enum {
    VERSION_AT = 4,
    CHANNEL_COUNT_AT = 12,
    HEIGHT_AT = 14,
    WIDTH_AT = 18,
    DEPTH_AT = 22,
    MODE_AT = 24,
    HEADER_SIZE = 26,

    GREY_MODE = 1,
    INDEXED_MODE = 2,
    RGB_MODE = 3,
    CMYK_MODE = 4,
    DUOTONE_MODE = 8,

    CLEAR_INDEX_RESOURCE = 1047,
    VERSION_RESOURCE = 1057, /* its fifth byte says whether there is a merged picture */

    LONGEST_SIDE = 300000,
    PLANES_AT_ONCE = 3,
    MOST_BYTES_PER_BYTE = 64
};

typedef struct psd_file {
    pl_span bytes;
    uint32_t width, height;
    unsigned channel_count, color_count, sample_size, mode;
    size_t long_size; /* of the sizes that PSB has widened: 4 or 8 bytes */
    pl_span palette, resources, layers;
    bool is_packed;
    uint64_t row_sizes_at, next_plane_at;
} psd_file;

static bool recognizes(pl_span bytes) {
    return pl_has_signature(bytes, 0, "8BPS");
}

static uint32_t field(pl_span bytes, uint64_t offset, size_t size) {
    return (uint32_t)pl_big_endian_at(bytes, offset, size);
}

static bool parse(pl_decoding *decoding, psd_file *file) {
    pl_span bytes = decoding->bytes;
    unsigned version = field(bytes, VERSION_AT, 2), depth = field(bytes, DEPTH_AT, 2);
    unsigned mode = field(bytes, MODE_AT, 2);
    *file = (psd_file){.bytes = bytes,
                       .width = field(bytes, WIDTH_AT, 4),
                       .height = field(bytes, HEIGHT_AT, 4),
                       .channel_count = field(bytes, CHANNEL_COUNT_AT, 2),
                       .color_count = mode == RGB_MODE || mode == CMYK_MODE ? mode : 1,
                       .sample_size = depth / 8,
                       .mode = mode,
                       .long_size = version == 2 ? 8 : 4};
    if (bytes.size < HEADER_SIZE) {
        return pl_refuse_as_cut_short(decoding);
    }
    if (version < 1 || version > 2 || file->channel_count < file->color_count ||
        PL_MAX(file->width, file->height) > LONGEST_SIDE) {
        return pl_refuse_image(decoding, PLINTH_ERROR_DATA, "the Photoshop header is damaged");
    }
    unsigned deepest = mode == RGB_MODE || mode == GREY_MODE          ? 32
                       : mode == CMYK_MODE                            ? 16
                       : mode == INDEXED_MODE || mode == DUOTONE_MODE ? 8
                                                                      : 0;
    return ((depth == 8 || depth == 16 || depth == 32) && depth <= deepest) ||
           pl_refuse_image(decoding, PLINTH_ERROR_FORMAT,
                           "Photoshop's Lab, multichannel and bitmap modes are not supported; "
                           "save it in RGB mode");
}

static bool read_header(pl_decoding *decoding) {
    psd_file file;
    return parse(decoding, &file) &&
           pl_describe_canvas(decoding, file.width, file.height, 0,
                              file.sample_size == 4 ? PLINTH_PIXELS_RGBA32F : PLINTH_PIXELS_RGBA8);
}

/* ---- What lies before the picture ---------------------------------------------------------- */

/* Removes a size and that many bytes, or as many as there are, and returns the bytes. */
static pl_span take_section(pl_span *bytes, size_t size_size) {
    uint64_t size = pl_big_endian_at(*bytes, 0, size_size);
    pl_take_bytes(bytes, size_size);
    return pl_take_bytes(bytes, size);
}

/* Each is "8BIM", its number, a counted name and its data, with both of those padded to be even. */
static pl_span find_resource(pl_span resources, unsigned wanted) {
    while (pl_has_signature(resources, 0, "8BIM")) {
        unsigned number = field(resources, 4, 2);
        pl_take_bytes(&resources, 6 + (field(resources, 6, 1) + 2) / 2 * 2);
        pl_span data = take_section(&resources, 4);
        if (number == wanted) {
            return data;
        }
        pl_take_bytes(&resources, data.size % 2);
    }
    return (pl_span){0};
}

/* A negative count of layers says that the first extra channel is the picture's transparency, and
 * not one that the artist added. Deeper files keep that count in a tagged block. */
static bool has_transparency(const psd_file *file) {
    pl_span rest = file->layers;
    pl_span layers = take_section(&rest, file->long_size);
    take_section(&rest, 4);
    while (layers.size == 0 && (pl_has_signature(rest, 0, "8B") && rest.size >= 8)) {
        bool marks_it = pl_has_signature(rest, 4, "Mt");
        bool has_layers = pl_has_signature(rest, 4, "Lr");
        if (marks_it) {
            return true;
        }
        pl_take_bytes(&rest, 8);
        pl_span block = take_section(&rest, has_layers ? file->long_size : 4);
        pl_take_bytes(&rest, (4 - block.size % 4) % 4);
        layers = has_layers ? block : layers;
    }
    return field(layers, 0, 1) >= 0x80;
}

static bool find_picture(pl_decoding *decoding, psd_file *file) {
    pl_span rest = file->bytes;
    pl_take_bytes(&rest, HEADER_SIZE);
    file->palette = take_section(&rest, 4);
    file->resources = take_section(&rest, 4);
    file->layers = take_section(&rest, file->long_size);
    pl_span version = find_resource(file->resources, VERSION_RESOURCE);
    if (version.size > 4 && version.start[4] == 0) {
        return pl_refuse_image(decoding, PLINTH_ERROR_FORMAT,
                               "it has layers but no merged picture; save it with Maximize "
                               "Compatibility, or as PNG");
    }
    if (field(rest, 0, 2) > 1) {
        return pl_refuse_image(decoding, PLINTH_ERROR_FORMAT,
                               "a zipped Photoshop picture is not supported; save it as PNG");
    }
    file->is_packed = field(rest, 0, 2) == 1;
    file->row_sizes_at = file->bytes.size - rest.size + 2;
    uint64_t row_count = file->is_packed ? (uint64_t)file->channel_count * file->height : 0;
    file->next_plane_at = file->row_sizes_at + row_count * (file->long_size / 2);
    return file->next_plane_at < file->bytes.size || pl_refuse_as_cut_short(decoding);
}

/* ---- The planes ---------------------------------------------------------------------------- */

static uint64_t measure_planes(const psd_file *file, unsigned first, unsigned count) {
    uint64_t rows = (uint64_t)count * file->height, size = 0;
    if (!file->is_packed) {
        return rows * file->width * file->sample_size;
    }
    for (uint64_t row = (uint64_t)first * file->height; rows > 0; rows--, row++) {
        size += field(file->bytes, file->row_sizes_at + row * (file->long_size / 2),
                      file->long_size / 2);
    }
    return size;
}

static void put_field(char *header, size_t offset, size_t size, uint32_t value) {
    for (; size > 0; size--, value >>= 8) {
        header[offset + size - 1] = (char)(value & 0xFF);
    }
}

/* The next planes, with the nth in the nth of each four bytes. NULL if the image is refused. */
static uint8_t *unpack_planes(pl_decoding *decoding, psd_file *file, unsigned first,
                              unsigned count) {
    uint64_t size = measure_planes(file, first, count);
    if (size > file->bytes.size - file->next_plane_at) {
        pl_refuse_as_cut_short(decoding);
        return NULL;
    }
    char header[HEADER_SIZE + 14] = "8BPS"; /* with three empty sections, and the compression */
    put_field(header, VERSION_AT, 2, 1);
    put_field(header, CHANNEL_COUNT_AT, 2, count);
    put_field(header, HEIGHT_AT, 4, file->height);
    put_field(header, WIDTH_AT, 4, file->width * file->sample_size);
    put_field(header, DEPTH_AT, 2, 8);
    put_field(header, MODE_AT, 2, RGB_MODE);
    put_field(header, sizeof header - 2, 2, file->is_packed);
    /* stb_image skips the rows' sizes, so any bytes will do for those. */
    size_t skipped = file->is_packed ? 2 * (size_t)count * file->height : 0;
    const pl_stb_file planes = {
        .head = {header, sizeof header},
        .body = {file->bytes.start + file->next_plane_at - skipped, skipped + (size_t)size},
        .width = file->width * file->sample_size,
        .height = file->height};
    file->next_plane_at += size;
    return pl_load_with_stb(decoding, &planes);
}

/* Inks are stored inverted, so the first three read as red, green and blue. */
static pl_role role_of(const psd_file *file, unsigned channel) {
    return channel == file->color_count ? PL_ROLE_ALPHA
           : file->color_count == 1     ? PL_ROLE_GREY
           : channel == 3               ? PL_ROLE_SHADE
                                        : (pl_role)channel;
}

/* A sample's highest byte comes first, and is all that is kept of a 16-bit one. */
static void put_row(const pl_canvas *canvas, const psd_file *file, size_t y, pl_samples row,
                    uint32_t *floats) {
    if (file->sample_size == 4) {
        for (size_t x = 0; x < row.count; x++) {
            const uint8_t *in = row.first + x * row.stride;
            floats[x] =
                (uint32_t)in[0] << 24 | (uint32_t)in[4] << 16 | (uint32_t)in[8] << 8 | in[12];
        }
        row = (pl_samples){row.role, PL_SAMPLE_FLOAT, (uint8_t *)floats, 4, .count = row.count};
    }
    pl_put_samples(canvas, 0, y, &row);
}

static bool put_planes(const pl_canvas *canvas, psd_file *file, unsigned first, unsigned count) {
    pl_load *load = canvas->decoding->load;
    uint32_t *floats = pl_allocate(load, file->width, sizeof *floats);
    uint8_t *bytes = floats ? unpack_planes(canvas->decoding, file, first, count) : NULL;
    size_t stride = 4 * (size_t)file->sample_size;
    for (size_t y = 0; bytes && y < file->height; y++) {
        for (unsigned i = 0; i < count; i++) {
            pl_samples row = {role_of(file, first + i), PL_SAMPLE_BYTE,
                              bytes + y * file->width * stride + i, stride, .count = file->width};
            put_row(canvas, file, y, row, floats);
        }
    }
    bool done = bytes != NULL;
    pl_heap_free(bytes);
    pl_release(load, floats);
    return done;
}

/* The palette has all its reds, then its greens, then its blues. One entry may be clear. */
static bool put_indexed(pl_canvas *canvas, psd_file *file) {
    for (size_t i = 0; i < sizeof canvas->palette; i++) {
        canvas->palette[i % 256][i / 256] = (uint8_t)field(file->palette, i, 1);
    }
    pl_span clear = find_resource(file->resources, CLEAR_INDEX_RESOURCE);
    uint8_t *bytes = unpack_planes(canvas->decoding, file, 0, 1);
    if (!bytes) {
        return false;
    }
    uint32_t clear_index = clear.size == 2 ? field(clear, 0, 2) : PL_NONE;
    for (size_t y = 0; y < file->height; y++) {
        uint8_t *row = bytes + 4 * y * file->width;
        for (size_t x = 0; x < file->width; x++) {
            row[4 * x + 3] = row[4 * x] == clear_index ? 0 : 255;
        }
        pl_put_samples(canvas, 0, y, &(pl_samples){PL_ROLE_INDEX, 0, row, 4, file->width, 0});
        pl_put_samples(canvas, 0, y, &(pl_samples){PL_ROLE_ALPHA, 0, row + 3, 4, file->width, 0});
    }
    pl_heap_free(bytes);
    return pl_finish_canvas(canvas, PL_STRAIGHT_ALPHA);
}

static bool decode(pl_decoding *decoding) {
    psd_file file;
    if (!parse(decoding, &file) || !find_picture(decoding, &file) ||
        !pl_check_ratio(decoding, MOST_BYTES_PER_BYTE / PL_MAX(file.sample_size, 1))) {
        return false;
    }
    pl_alpha_kind alpha = file.channel_count == file.color_count ? PL_NO_ALPHA
                          : has_transparency(&file)              ? PL_MATTED_ALPHA
                                                                 : PL_SPARE_ALPHA;
    pl_canvas canvas;
    if (!pl_begin_canvas(&canvas, decoding, 0, alpha)) {
        return false;
    }
    if (file.mode == INDEXED_MODE) {
        return put_indexed(&canvas, &file);
    }
    unsigned count = file.color_count + (alpha != PL_NO_ALPHA);
    for (unsigned first = 0; first < count; first += PLANES_AT_ONCE) {
        if (!put_planes(&canvas, &file, first, PL_MIN(count - first, PLANES_AT_ONCE))) {
            return false;
        }
    }
    return pl_finish_canvas(&canvas, alpha);
}

const pl_codec pl_psd_codec = {"psd", recognizes, read_header, decode, NULL};

/* TIFF and BigTIFF. libtiff unpacks each strip or tile, and its samples go onto a canvas. Only the
 * colour models that take arithmetic, YCbCr and Lab, go through libtiff's own RGBA reader. */
#include "image/codecs/codecs.h"

static bool recognizes(pl_span bytes) {
    uint64_t version = pl_has_signature(bytes, 0, "II")   ? pl_little_endian_at(bytes, 2, 2)
                       : pl_has_signature(bytes, 0, "MM") ? pl_big_endian_at(bytes, 2, 2)
                                                          : 0;
    return version == 42 || version == 43;
}

#ifdef PL_HAS_TIFF

#include "base/memory.h"
#include "image/codecs/canvas.h"
#include "image/codecs/tiff_file.h"

/* Larger strips are read a row at a time, which is slower but needs no second copy of the image. */
#define LARGEST_WHOLE_STRIP ((uint64_t)16 << 20)
#define LARGEST_TILE ((uint64_t)1 << 30)

typedef struct tiff_picture {
    pl_tiff_file file;
    uint32_t width, height;
    uint16_t bits, sample_count, sample_format, photometric, compression;
    bool is_planar;
    unsigned orientation;
    unsigned color_count, alpha_sample;
    pl_alpha_kind alpha;
} tiff_picture;

/* ---- The tags ------------------------------------------------------------------------------ */

static uint16_t short_tag(TIFF *tiff, uint32_t tag, uint16_t fallback) {
    uint16_t value = 0;
    return TIFFGetField(tiff, tag, &value) ? value : fallback;
}

/* The most bytes that one of the file's can stand for. 0 for the schemes that are left out: their
 * libraries print, or allocate whatever a file asks for. */
static uint64_t best_ratio_of(uint16_t compression) {
    switch (compression) {
    case COMPRESSION_NONE: return 2; /* for subsampled colours */
    case COMPRESSION_PACKBITS: return 128;
    case COMPRESSION_LZW:
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE:
    case COMPRESSION_JPEG: return 4096;
    case COMPRESSION_CCITTRLE:
    case COMPRESSION_CCITTFAX3:
    case COMPRESSION_CCITTFAX4:
    case COMPRESSION_ZSTD: return 32768;
    default: return 0;
    }
}

static unsigned count_colors(const tiff_picture *picture) {
    switch (picture->photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK: return 1;
    case PHOTOMETRIC_PALETTE: return picture->bits <= 8;
    case PHOTOMETRIC_RGB:
    case PHOTOMETRIC_YCBCR:
    case PHOTOMETRIC_CIELAB: return 3;
    case PHOTOMETRIC_SEPARATED:
        return short_tag(picture->file.tiff, TIFFTAG_INKSET, INKSET_CMYK) == INKSET_CMYK ? 4 : 0;
    default: return 0;
    }
}

/* The first extra sample that is said to be alpha, or else the first of all. */
static void find_alpha(tiff_picture *picture) {
    uint16_t count = 0;
    const uint16_t *kinds = NULL;
    bool has_extras = picture->sample_count > picture->color_count;
    picture->alpha = has_extras ? PL_SPARE_ALPHA : PL_NO_ALPHA;
    picture->alpha_sample = picture->color_count;
    TIFFGetField(picture->file.tiff, TIFFTAG_EXTRASAMPLES, &count, &kinds);
    for (unsigned i = count; has_extras && i-- > 0;) {
        unsigned sample = picture->sample_count - count + i;
        if (kinds[i] != EXTRASAMPLE_UNSPECIFIED && sample >= picture->color_count) {
            bool is_light = picture->photometric == PHOTOMETRIC_RGB ||
                            picture->photometric == PHOTOMETRIC_MINISBLACK;
            picture->alpha_sample = sample;
            picture->alpha = kinds[i] != EXTRASAMPLE_ASSOCALPHA ? PL_STRAIGHT_ALPHA
                             : is_light                         ? PL_PREMULTIPLIED_ALPHA
                                                                : PL_MATTED_ALPHA;
        }
    }
}

static bool has_floats(const tiff_picture *picture) {
    return picture->sample_format == SAMPLEFORMAT_IEEEFP;
}

static bool has_known_samples(const tiff_picture *picture) {
    unsigned bits = picture->bits;
    if (has_floats(picture)) {
        return (bits == 16 || bits == 24 || bits == 32 || bits == 64) &&
               (picture->photometric == PHOTOMETRIC_RGB ||
                picture->photometric == PHOTOMETRIC_MINISBLACK);
    }
    return picture->sample_format <= SAMPLEFORMAT_VOID &&
           ((bits >= 1 && bits <= 16) || bits == 24 || bits == 32);
}

static bool read_tags(tiff_picture *picture) {
    /* By the tag's value, less one. */
    static const uint8_t orientations[] = {0,
                                           PL_FROM_THE_RIGHT,
                                           PL_FROM_THE_RIGHT | PL_FROM_THE_BOTTOM,
                                           PL_FROM_THE_BOTTOM,
                                           PL_ROWS_ARE_COLUMNS,
                                           PL_ROWS_ARE_COLUMNS | PL_FROM_THE_RIGHT,
                                           PL_ROWS_ARE_COLUMNS | PL_FROM_THE_RIGHT |
                                               PL_FROM_THE_BOTTOM,
                                           PL_ROWS_ARE_COLUMNS | PL_FROM_THE_BOTTOM};
    TIFF *tiff = picture->file.tiff;
    pl_decoding *decoding = picture->file.decoding;
    TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &picture->width);
    TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &picture->height);
    picture->bits = short_tag(tiff, TIFFTAG_BITSPERSAMPLE, 1);
    picture->sample_count = short_tag(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    picture->sample_format = short_tag(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    picture->compression = short_tag(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    picture->photometric =
        short_tag(tiff, TIFFTAG_PHOTOMETRIC,
                  picture->sample_count < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
    picture->is_planar = short_tag(tiff, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
    picture->orientation = orientations[(short_tag(tiff, TIFFTAG_ORIENTATION, 1) - 1U) % 8];
    if (best_ratio_of(picture->compression) == 0 || !TIFFIsCODECConfigured(picture->compression)) {
        const TIFFCodec *codec = TIFFFindCODEC(picture->compression);
        return pl_refuse_image(decoding, PLINTH_ERROR_FORMAT,
                               "TIFF compression %u (%s) is not supported; save it with LZW or ZIP",
                               picture->compression, codec ? codec->name : "unknown");
    }
    if (picture->photometric == PHOTOMETRIC_YCBCR && picture->compression == COMPRESSION_JPEG &&
        !picture->is_planar && TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB)) {
        picture->photometric = PHOTOMETRIC_RGB;
    }
    picture->color_count = count_colors(picture);
    if (picture->color_count == 0 || picture->color_count > picture->sample_count ||
        !has_known_samples(picture)) {
        return pl_refuse_image(decoding, PLINTH_ERROR_FORMAT,
                               "a TIFF with colour model %u and %u samples of %u bits is not "
                               "supported; save it as RGB",
                               picture->photometric, picture->sample_count, picture->bits);
    }
    find_alpha(picture);
    return true;
}

/* Some programs write a palette of bytes, where the specification asks for 16 bits. */
static bool read_palette(const tiff_picture *picture, pl_canvas *canvas) {
    const uint16_t *colors[3] = {0};
    if (!TIFFGetField(picture->file.tiff, TIFFTAG_COLORMAP, &colors[0], &colors[1], &colors[2])) {
        return pl_refuse_image(canvas->decoding, PLINTH_ERROR_DATA, "the TIFF has no palette");
    }
    size_t count = (size_t)3 << picture->bits;
    unsigned shift = 0;
    for (size_t i = 0; i < count; i++) {
        shift = colors[i % 3][i / 3] > 255 ? 8 : shift;
    }
    for (size_t i = 0; i < count; i++) {
        canvas->palette[i / 3][i % 3] = (uint8_t)(colors[i % 3][i / 3] >> shift);
    }
    return true;
}

/* ---- Strips and tiles ---------------------------------------------------------------------- */

/* A strip, a tile or a row: what is unpacked at once. */
typedef struct tiff_block {
    uint32_t x, y, width, height;
    uint64_t row_size;
    uint8_t *bytes;
    uint8_t *widened; /* room for one channel of a row, with a byte for each sample */
} tiff_block;

static pl_role role_of(const tiff_picture *picture, unsigned sample) {
    if (sample >= picture->color_count) {
        return sample == picture->alpha_sample ? PL_ROLE_ALPHA : PL_ROLE_NONE;
    }
    return picture->photometric == PHOTOMETRIC_PALETTE ? PL_ROLE_INDEX
           : picture->color_count == 1                 ? PL_ROLE_GREY
           : sample == 3                               ? PL_ROLE_SHADE
                                                       : (pl_role)sample;
}

/* Samples that don't fill whole bytes are packed from the highest bit down. */
static void widen(const tiff_picture *picture, size_t place, size_t per_pixel, pl_samples *row,
                  uint8_t *out) {
    const unsigned bits = picture->bits, highest = (1U << bits) - 1;
    for (size_t x = 0; x < row->count; x++) {
        uint64_t at = ((uint64_t)x * per_pixel + place) * bits;
        const uint8_t *in = row->first + at / 8;
        unsigned three = (unsigned)in[0] << 16 | (unsigned)in[1] << 8 | in[2];
        unsigned value = three >> (24 - bits - at % 8) & highest;
        out[x] =
            (uint8_t)(row->role == PL_ROLE_INDEX ? value : (value * 255 + highest / 2) / highest);
    }
    row->first = out;
    row->stride = 1;
}

/* One channel of a row of pixels. Of wide integers, only the highest byte is kept. */
static pl_samples samples_of(const tiff_picture *picture, const tiff_block *block, size_t y,
                             unsigned sample) {
    size_t size = picture->bits / 8U, place = picture->is_planar ? 0 : sample;
    size_t per_pixel = picture->is_planar ? 1 : picture->sample_count;
    pl_samples row = {.role = role_of(picture, sample),
                      .first = block->bytes + y * block->row_size,
                      .stride = per_pixel * size,
                      .count = PL_MIN(block->width, picture->width - block->x)};
    if (has_floats(picture)) {
        row.type = size == 8 ? PL_SAMPLE_DOUBLE : (pl_sample_type)(PL_SAMPLE_HALF + size - 2);
        row.first += place * size;
    } else if (picture->bits % 8 == 0) {
        row.first += place * size + size - 1;
    } else {
        widen(picture, place, per_pixel, &row, block->widened);
    }
    bool is_ink =
        sample < picture->color_count && (picture->photometric == PHOTOMETRIC_MINISWHITE ||
                                          picture->photometric == PHOTOMETRIC_SEPARATED);
    row.flip = (is_ink ? 0xFF : 0) ^ (picture->sample_format == SAMPLEFORMAT_INT ? 0x80 : 0);
    return row;
}

static bool unpack_block(const tiff_picture *picture, const tiff_block *block, uint16_t plane,
                         bool is_one_row) {
    TIFF *tiff = picture->file.tiff;
    if (TIFFIsTiled(tiff)) {
        tmsize_t size = (tmsize_t)(block->row_size * block->height);
        return TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, block->x, block->y, 0, plane),
                                   block->bytes, size) == size;
    }
    if (is_one_row) {
        return TIFFReadScanline(tiff, block->bytes, block->y, plane) == 1;
    }
    tmsize_t size = (tmsize_t)(block->row_size * PL_MIN(block->height, picture->height - block->y));
    return TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, block->y, plane), block->bytes,
                                size) == size;
}

static void put_block(const tiff_picture *picture, const pl_canvas *canvas, const tiff_block *block,
                      unsigned plane) {
    unsigned end = picture->is_planar ? plane + 1 : picture->sample_count;
    for (size_t y = 0; y < PL_MIN(block->height, picture->height - block->y); y++) {
        for (unsigned sample = plane; sample < end; sample++) {
            if (role_of(picture, sample) != PL_ROLE_NONE) {
                pl_samples row = samples_of(picture, block, y, sample);
                pl_put_samples(canvas, block->x, block->y + y, &row);
            }
        }
    }
}

static bool read_plane(tiff_picture *picture, const pl_canvas *canvas, tiff_block block,
                       uint16_t plane, bool by_rows) {
    for (uint64_t y = 0; y < picture->height; y += block.height) {
        for (uint64_t x = 0; x < picture->width; x += block.width) {
            block.x = (uint32_t)x;
            block.y = (uint32_t)y;
            if (!unpack_block(picture, &block, plane, by_rows)) {
                return pl_refuse_tiff(&picture->file);
            }
            put_block(picture, canvas, &block, plane);
        }
    }
    return true;
}

static bool read_samples(tiff_picture *picture, const pl_canvas *canvas, tiff_block block) {
    pl_load *load = canvas->decoding->load;
    bool by_rows =
        !TIFFIsTiled(picture->file.tiff) && block.row_size * block.height > LARGEST_WHOLE_STRIP;
    block.height = by_rows ? 1 : block.height;
    /* Zeroed, since libtiff may leave some of a damaged block unwritten and not say so. */
    block.bytes = pl_allocate_zeroed(load, block.height, (size_t)block.row_size);
    block.widened = pl_allocate(load, block.width, 1);
    bool done = block.bytes && block.widened;
    for (uint16_t plane = 0; done && plane < (picture->is_planar ? picture->sample_count : 1);
         plane++) {
        done = role_of(picture, plane) == PL_ROLE_NONE ||
               read_plane(picture, canvas, block, plane, by_rows);
    }
    pl_release(load, block.bytes);
    pl_release(load, block.widened);
    return done;
}

/* It is asked for the rows as they are stored, since it can't turn them. */
static bool read_converted(tiff_picture *picture, const pl_canvas *canvas) {
    TIFF *tiff = picture->file.tiff;
    pl_load *load = canvas->decoding->load;
    char reason[1024];
    if (!TIFFRGBAImageOK(tiff, reason)) {
        return pl_refuse_image(canvas->decoding, PLINTH_ERROR_FORMAT,
                               "this kind of YCbCr or Lab TIFF is not supported; save it as RGB");
    }
    uint32_t *pixels = pl_allocate_zeroed(load, picture->height, 4 * (size_t)picture->width);
    bool done = pixels && (TIFFReadRGBAImageOriented(tiff, picture->width, picture->height, pixels,
                                                     short_tag(tiff, TIFFTAG_ORIENTATION, 1), 1) ||
                           pl_refuse_tiff(&picture->file));
    for (size_t y = 0; done && y < picture->height; y++) {
        for (pl_role role = PL_ROLE_RED; role <= PL_ROLE_BLUE; role++) {
            const uint8_t *first = (uint8_t *)(pixels + y * picture->width) + role;
            pl_put_samples(canvas, 0, y, &(pl_samples){role, 0, first, 4, picture->width, 0});
        }
    }
    pl_release(load, pixels);
    return done;
}

/* False if the file is too small to hold blocks of their size. */
static bool measure_blocks(const tiff_picture *picture, tiff_block *block) {
    TIFF *tiff = picture->file.tiff;
    *block = (tiff_block){.width = picture->width, .height = picture->height};
    if (TIFFIsTiled(tiff)) {
        TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &block->width);
        TIFFGetField(tiff, TIFFTAG_TILELENGTH, &block->height);
    } else {
        TIFFGetField(tiff, TIFFTAG_ROWSPERSTRIP, &block->height);
        block->height = PL_MIN(block->height, picture->height);
    }
    unsigned planes = picture->is_planar ? picture->sample_count : 1;
    block->row_size =
        ((uint64_t)block->width * (picture->sample_count / planes) * picture->bits + 7) / 8;
    double size = TIFFIsTiled(tiff)
                      ? (double)block->row_size * block->height * TIFFNumberOfTiles(tiff)
                      : (double)block->row_size * picture->height * planes;
    return block->width > 0 && block->height > 0 && block->row_size <= LARGEST_TILE &&
           (!TIFFIsTiled(tiff) || block->row_size * block->height <= LARGEST_TILE) &&
           size / (double)best_ratio_of(picture->compression) <=
               (double)picture->file.decoding->bytes.size;
}

static bool read_pixels(tiff_picture *picture) {
    TIFF *tiff = picture->file.tiff;
    bool needs_converting =
        picture->photometric == PHOTOMETRIC_YCBCR || picture->photometric == PHOTOMETRIC_CIELAB;
    pl_alpha_kind alpha = needs_converting ? PL_NO_ALPHA : picture->alpha;
    pl_canvas canvas;
    tiff_block block;
    if (!measure_blocks(picture, &block) ||
        (!needs_converting && block.row_size != (TIFFIsTiled(tiff) ? TIFFTileRowSize64(tiff)
                                                                   : TIFFScanlineSize64(tiff)))) {
        return pl_refuse_tiff(&picture->file);
    }
    return pl_begin_canvas(&canvas, picture->file.decoding, picture->orientation, alpha) &&
           (picture->photometric != PHOTOMETRIC_PALETTE || read_palette(picture, &canvas)) &&
           (needs_converting ? read_converted(picture, &canvas)
                             : read_samples(picture, &canvas, block)) &&
           pl_finish_canvas(&canvas, alpha);
}

/* ---- The codec ----------------------------------------------------------------------------- */

static bool describe(tiff_picture *picture) {
    plinth_pixel_format format = !has_floats(picture)  ? PLINTH_PIXELS_RGBA8
                                 : picture->bits == 16 ? PLINTH_PIXELS_RGBA16F
                                                       : PLINTH_PIXELS_RGBA32F;
    return pl_describe_canvas(picture->file.decoding, picture->width, picture->height,
                              picture->orientation, format);
}

static bool with_picture(pl_decoding *decoding, bool (*use)(tiff_picture *picture)) {
    tiff_picture picture = {0};
    if (!pl_open_tiff(decoding, &picture.file, use == read_pixels)) {
        return false;
    }
    bool done = read_tags(&picture) && use(&picture);
    TIFFClose(picture.file.tiff);
    return done;
}

static bool read_header(pl_decoding *decoding) {
    return with_picture(decoding, describe);
}

static bool decode(pl_decoding *decoding) {
    return with_picture(decoding, read_pixels);
}

const pl_codec pl_tiff_codec = {"tiff", recognizes, read_header, decode, NULL};

#else

static bool refuse(pl_decoding *decoding) {
    return pl_refuse_for_lack_of(decoding, "libtiff");
}

const pl_codec pl_tiff_codec = {"tiff", recognizes, refuse, refuse, NULL};

#endif

/* The callbacks through which libtiff reads bytes in memory and reports faults. They belong to the
 * one file, so the handlers that a program has given libtiff for its own files stay as they are. */
#include "image/codecs/tiff_file.h"

#ifdef PL_HAS_TIFF

#include "base/limits.h"

#include <stdio.h>

/* With the file's size four times over, the most that libtiff may take from malloc at once. */
#define LARGEST_ALLOCATION (UINT64_C(64) << 20)
#define MOST_THUMBNAILS 4

static tmsize_t read_bytes(thandle_t handle, void *buffer, tmsize_t count) {
    pl_tiff_file *file = handle;
    pl_span bytes = file->decoding->bytes;
    /* A tag that points far past the end is only wrong, unless the rest is still to be read. */
    file->ran_out |= file->offset + (uint64_t)count > bytes.size &&
                     (file->offset <= bytes.size || bytes.size < file->decoding->file_size);
    if (file->offset >= bytes.size || count <= 0) {
        return 0;
    }
    size_t size = PL_MIN((size_t)count, bytes.size - (size_t)file->offset);
    memcpy(buffer, bytes.start + file->offset, size);
    file->offset += size;
    return (tmsize_t)size;
}

static tmsize_t write_nothing(thandle_t handle, void *buffer, tmsize_t count) {
    (void)handle, (void)buffer, (void)count;
    return 0;
}

static toff_t size_of(thandle_t handle) {
    return ((pl_tiff_file *)handle)->decoding->bytes.size;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    pl_tiff_file *file = handle;
    file->offset = offset + (whence == SEEK_CUR   ? file->offset
                             : whence == SEEK_END ? size_of(handle)
                                                  : 0);
    return file->offset;
}

static int close_nothing(thandle_t handle) {
    (void)handle;
    return 0;
}

/* libtiff only reads a mapped file, and needs no copy of each strip then. */
static int map(thandle_t handle, void **start, toff_t *size) {
    *start = (void *)((pl_tiff_file *)handle)->decoding->bytes.start;
    *size = size_of(handle);
    return 1;
}

static void unmap_nothing(thandle_t handle, void *start, toff_t size) {
    (void)handle, (void)start, (void)size;
}

/* `user` is NULL for warnings. Returning 1 keeps the message from the global handlers. */
PL_PRINTF(4, 0)
static int note_message(TIFF *tiff, void *user, const char *module, const char *format,
                        va_list values) {
    (void)tiff, (void)module;
    pl_tiff_file *file = user;
    if (file && !file->complaint[0]) {
        vsnprintf(file->complaint, sizeof file->complaint, format, values);
    }
    return 1;
}

bool pl_refuse_tiff(const pl_tiff_file *file) {
    return pl_refuse_image(file->decoding, PLINTH_ERROR_DATA,
                           "the TIFF is damaged or cut short%s%s", file->complaint[0] ? ": " : "",
                           file->complaint);
}

static bool is_at_thumbnail(TIFF *tiff) {
    uint32_t kind = 0;
    return TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind) && kind & FILETYPE_REDUCEDIMAGE;
}

bool pl_open_tiff(pl_decoding *decoding, pl_tiff_file *file, bool for_pixels) {
    *file = (pl_tiff_file){.decoding = decoding};
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options) {
        return pl_refuse_image(decoding, PLINTH_ERROR_OUT_OF_MEMORY, "libtiff ran out of memory");
    }
    uint64_t largest = PL_MIN(LARGEST_ALLOCATION + 4 * (uint64_t)decoding->bytes.size,
                              pl_memory_limit(decoding->load));
    TIFFOpenOptionsSetMaxSingleMemAlloc(options, (tmsize_t)PL_MIN(largest, PTRDIFF_MAX));
    TIFFOpenOptionsSetErrorHandlerExtR(options, note_message, file);
    TIFFOpenOptionsSetWarningHandlerExtR(options, note_message, NULL);
    file->tiff = TIFFClientOpenExt("it", for_pixels ? "r" : "rm", file, read_bytes, write_nothing,
                                   seek, close_nothing, size_of, map, unmap_nothing, options);
    TIFFOpenOptionsFree(options);
    bool is_open = file->tiff != NULL;
    for (int i = 0; is_open && i < MOST_THUMBNAILS && is_at_thumbnail(file->tiff) &&
                    !TIFFLastDirectory(file->tiff);
         i++) {
        is_open = TIFFReadDirectory(file->tiff);
    }
    /* libtiff goes on without a tag that is cut off, even the palette. Only with "m", which turns
     * mapping off, does that show here. */
    is_open &= !file->ran_out;
    if (!is_open) {
        pl_refuse_tiff(file);
        if (file->tiff) {
            TIFFClose(file->tiff);
        }
    }
    file->complaint[0] = '\0';
    return is_open;
}

#endif

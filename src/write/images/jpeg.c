/* Hands pixels to libjpeg-turbo, or to stb_image_write in a build without it. */
#include "base/array.h"
#include "base/diagnostics.h"
#include "base/memory.h"
#include "write/images/encoders.h"

/* An eye misses little when colour has half the resolution of brightness. But each channel of data
 * is a picture of its own, so it keeps the full resolution, which stb gives to qualities above 90.
 */
static int quality_for(const pl_image_usage *usage, const pl_picture *picture) {
    return pl_shows_texels(usage, picture->width, picture->height) ? 100
           : usage->role == PL_ROLE_COLOR                          ? 90
                                                                   : 95;
}

#ifdef PL_HAS_TURBOJPEG

#include <turbojpeg.h>

bool pl_encode_jpeg(const pl_image_task *task, const pl_image_usage *usage,
                    const pl_picture *picture, pl_span *file) {
    pl_load *load = task->load;
    int width = (int)picture->width, height = (int)picture->height;
    bool is_grey = !pl_find_used_channels(picture->rgba, (size_t)width * (size_t)height).color;
    int quality = quality_for(usage, picture);
    int sampling = is_grey ? TJSAMP_GRAY : quality <= 90 ? TJSAMP_420 : TJSAMP_444;
    unsigned long size = tjBufSize(width, height, sampling);
    uint8_t *room = pl_allocate(load, size, 1);
    tjhandle handle = room ? tjInitCompress() : NULL;
    if (!handle || tjCompress2(handle, picture->rgba, width, 0, height, TJPF_RGBX, &room, &size,
                               sampling, quality, TJFLAG_NOREALLOC | TJFLAG_ACCURATEDCT) != 0) {
        pl_fail(load, PLINTH_ERROR_OUT_OF_MEMORY, pl_whole_model(load), "can't encode a JPEG: %s",
                tjGetErrorStr2(handle));
    } else {
        char *copy = pl_allocate(load, size, 1);
        *file = copy ? (pl_span){memcpy(copy, room, size), size} : *file;
    }
    if (handle) {
        tjDestroy(handle);
    }
    pl_release(load, room);
    return !pl_failed(load);
}

#else

#include "write/images/stb_write.h"

#include <limits.h>

typedef struct gatherer {
    pl_load *load;
    PL_ARRAY(char) bytes;
} gatherer;

static void gather(void *context, void *bytes, int size) {
    gatherer *all = context;
    for (int i = 0; i < size && !pl_failed(all->load); i++) {
        (void)PL_APPEND(all->load, &all->bytes, ((const char *)bytes)[i]);
    }
}

bool pl_encode_jpeg(const pl_image_task *task, const pl_image_usage *usage,
                    const pl_picture *picture, pl_span *file) {
    gatherer all = {.load = task->load};
    if ((uint64_t)picture->width * picture->height > INT_MAX / 4) { /* stb counts in ints */
        return pl_fail(task->load, PLINTH_ERROR_LIMIT, pl_whole_model(task->load),
                       "can't encode a JPEG this large without libjpeg-turbo");
    }
    stbi_write_jpg_to_func(gather, &all, (int)picture->width, (int)picture->height, 4,
                           picture->rgba, quality_for(usage, picture));
    *file = (pl_span){all.bytes.items, all.bytes.count};
    return !pl_failed(task->load);
}

#endif

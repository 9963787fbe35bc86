/* Gathers small writes, and cuts up large ones. */
#include "write/stream.h"

enum {
    LARGEST_WRITE = 1 << 20, /* small enough to keep a progress bar moving */
    PENDING_SIZE = 48 << 10  /* a multiple of three, for base64 */
};

bool pl_open_stream(pl_stream *to, pl_load *load, pl_sink sink, uint64_t total) {
    *to = (pl_stream){.load = load, .sink = sink, .total = total};
    to->pending = pl_allocate(load, PENDING_SIZE / 3, 3 + 4);
    return to->pending != NULL;
}

static size_t encode_base64(const uint8_t *bytes, size_t size, char *out) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    size_t count = 0;
    for (size_t at = 0; at < size; at += 3) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++) {
            bits = bits << 8 | (at + i < size ? bytes[at + i] : 0U);
        }
        for (size_t i = 0; i < 4; i++) {
            out[count++] = (char)(at + i <= size ? digits[bits >> (18 - 6 * i) & 63] : '=');
        }
    }
    return count;
}

static void deliver(pl_stream *to, const char *bytes, size_t size) {
    pl_load *load = to->load;
    to->done += size;
    if (size > 0 && !pl_failed(load) && !to->sink.write(to->sink.user, bytes, size)) {
        pl_fail(load, PLINTH_ERROR_FILE, pl_whole_model(load), "the output could not be written");
    }
    pl_progress(load, (size_t)(to->done >> 10), (size_t)(to->total >> 10));
}

void pl_flush(pl_stream *to) {
    char *encoded = to->pending + PENDING_SIZE;
    if (to->is_base64) {
        deliver(to, encoded,
                encode_base64((const uint8_t *)to->pending, to->pending_size, encoded));
    } else {
        deliver(to, to->pending, to->pending_size);
    }
    to->pending_size = 0;
}

void pl_put(pl_stream *to, const void *bytes, size_t size) {
    for (const char *at = bytes, *end = at + size; at < end && !pl_failed(to->load);) {
        size_t left = (size_t)(end - at);
        bool is_direct = !to->is_base64 && to->pending_size == 0 && left >= PENDING_SIZE;
        size_t taken = PL_MIN(left, is_direct ? LARGEST_WRITE : PENDING_SIZE - to->pending_size);
        if (is_direct) {
            deliver(to, at, taken);
        } else {
            memcpy(to->pending + to->pending_size, at, taken);
            to->pending_size += taken;
        }
        if (to->pending_size == PENDING_SIZE) {
            pl_flush(to);
        }
        at += taken;
    }
}

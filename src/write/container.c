/* A GLB is a header, a JSON chunk and a binary chunk. Everything is written front to back with no
 * seeking. The views go out as they lie in memory, which is right for glTF on a little-endian
 * machine. */
#include "write/container.h"

#include "write/binary.h"

#include <stdio.h>

enum {
    GLB_VERSION = 2,
    FILE_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
    LARGEST_WRITE = 1 << 20, /* small enough to keep a progress bar moving */
    PENDING_SIZE = 48 << 10  /* a multiple of three, for base64 */
};

static const char data_uri[] = "data:application/octet-stream;base64,";
static const char end_of_uri[] = "\"}\n  ]\n}\n";

/* ---- Streams ------------------------------------------------------------------------------- */

/* Gathers small writes. */
typedef struct stream {
    pl_writer *writer;
    pl_sink sink;
    bool is_base64;
    uint64_t done, total; /* for progress */
    char *pending;        /* with room after it for its base64 */
    size_t pending_size;
} stream;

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

static void deliver(stream *to, const char *bytes, size_t size) {
    pl_load *load = to->writer->load;
    to->done += size;
    if (size > 0 && !pl_failed(load) && !to->sink.write(to->sink.user, bytes, size)) {
        pl_fail(load, PLINTH_ERROR_FILE, pl_whole_model(load), "the output could not be written");
    }
    pl_progress(load, (size_t)(to->done >> 10), (size_t)(to->total >> 10));
}

static void flush(stream *to) {
    char *encoded = to->pending + PENDING_SIZE;
    if (to->is_base64) {
        deliver(to, encoded,
                encode_base64((const uint8_t *)to->pending, to->pending_size, encoded));
    } else {
        deliver(to, to->pending, to->pending_size);
    }
    to->pending_size = 0;
}

static void put(stream *to, const void *bytes, size_t size) {
    for (const char *at = bytes, *end = at + size; at < end && !pl_failed(to->writer->load);) {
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
            flush(to);
        }
        at += taken;
    }
}

static void put_number(stream *to, uint64_t value) {
    const uint32_t number = (uint32_t)value;
    put(to, &number, sizeof number);
}

static void put_text(stream *to) {
    const pl_spans *chunks = &to->writer->document.chunks;
    for (size_t i = 0; i < chunks->count; i++) {
        put(to, chunks->items[i].start, chunks->items[i].size);
    }
}

static void put_views(stream *to) {
    static const char zeros[PL_GLTF_ALIGNMENT] = {0};
    const pl_spans *views = &to->writer->binary;
    for (size_t i = 0; i < views->count; i++) {
        pl_span view = views->items[i];
        put(to, view.start, view.size);
        put(to, zeros, (size_t)pl_gltf_aligned(view.size) - view.size);
    }
}

/* ---- The end of the text ------------------------------------------------------------------- */

static const char *percent_encoded(pl_load *load, const char *name) {
    static const char unreserved[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
    char *uri = pl_scratch_record(load, strlen(name) + 1, 3);
    for (char *end = uri; uri && *name; name++) {
        if (strchr(unreserved, *name)) {
            *end++ = *name;
        } else {
            end += snprintf(end, 4, "%%%02X", (unsigned)(unsigned char)*name);
        }
    }
    return uri ? uri : "";
}

static bool embeds_buffer(const pl_writer *writer, const pl_destination *destination) {
    return destination->is_json && !destination->buffer.write && writer->binary_size > 0;
}

static uint64_t size_of_text(const pl_writer *writer) {
    uint64_t size = 0;
    for (size_t i = 0; i < writer->document.chunks.count; i++) {
        size += writer->document.chunks.items[i].size;
    }
    return size;
}

static void end_text(pl_writer *writer, const pl_destination *destination) {
    pl_json_writer *json = writer->json;
    if (embeds_buffer(writer, destination)) {
        pl_json_put_verbatim(json, "uri", "\"", 1);
    } else {
        if (writer->binary_size > 0 && destination->is_json) {
            pl_json_put_string(json, "uri",
                               percent_encoded(writer->load, destination->buffer_name));
        }
        if (writer->binary_size > 0) {
            pl_json_end_object(json);
            pl_json_end_array(json);
        }
        pl_json_end_object(json);
    }
    pl_json_finish(json);
}

bool pl_finish_document(pl_writer *writer, const pl_destination *destination, uint64_t *size) {
    pl_load *load = writer->load;
    end_text(writer, destination);
    *size = size_of_text(writer);
    if (embeds_buffer(writer, destination)) {
        *size += strlen(data_uri) + (writer->binary_size + 2) / 3 * 4 + strlen(end_of_uri);
    } else if (destination->is_json) {
        *size += strlen("\n");
    } else {
        *size = FILE_HEADER_SIZE + CHUNK_HEADER_SIZE + pl_gltf_aligned(*size) +
                (writer->binary_size > 0 ? CHUNK_HEADER_SIZE + writer->binary_size : 0);
    }
    if (!destination->is_json && *size > UINT32_MAX) {
        return pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                       "it needs %llu MiB as a GLB, and the format ends at 4 GiB; write a .gltf "
                       "file, split the model or shrink its images",
                       (unsigned long long)(*size >> 20));
    }
    return !pl_failed(load);
}

/* ---- Sending ------------------------------------------------------------------------------- */

static void send_glb(stream *to, uint64_t size) {
    uint64_t text_size = size_of_text(to->writer);
    put(to, "glTF", 4);
    put_number(to, GLB_VERSION);
    put_number(to, size);
    put_number(to, pl_gltf_aligned(text_size));
    put(to, "JSON", 4);
    put_text(to);
    put(to, "   ", (size_t)(pl_gltf_aligned(text_size) - text_size));
    if (to->writer->binary_size > 0) {
        put_number(to, to->writer->binary_size);
        put(to, "BIN", 4);
        put_views(to);
    }
}

static void send_json_with_buffer(stream *to) {
    put_text(to);
    put(to, data_uri, strlen(data_uri));
    flush(to);
    to->is_base64 = true;
    put_views(to);
    flush(to);
    to->is_base64 = false;
    put(to, end_of_uri, strlen(end_of_uri));
}

bool pl_send_document(pl_writer *writer, const pl_destination *destination, uint64_t size) {
    stream to = {.writer = writer, .sink = destination->file, .total = size};
    to.pending = pl_allocate(writer->load, PENDING_SIZE / 3, 3 + 4);
    if (!to.pending) {
        return false;
    }
    if (!destination->is_json) {
        send_glb(&to, size);
    } else if (embeds_buffer(writer, destination)) {
        send_json_with_buffer(&to);
    } else {
        to.total += writer->binary_size;
        put_text(&to);
        put(&to, "\n", 1);
        flush(&to);
        to.sink = destination->buffer;
        put_views(&to);
    }
    flush(&to);
    return !pl_failed(writer->load);
}

/* A GLB is a header, a JSON chunk and a binary chunk. Everything is written front to back with no
 * seeking. The views go out as they lie in memory, which is right for glTF on a little-endian
 * machine. */
#include "write/gltf/container.h"

#include "write/gltf/views.h"

#include <stdio.h>

enum {
    GLB_VERSION = 2,
    FILE_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8
};

static const char data_uri[] = "\"data:application/octet-stream;base64,";

static void put_chunks(pl_stream *to, const pl_writer *writer, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        pl_put(to, writer->document.chunks.items[i].start, writer->document.chunks.items[i].size);
    }
}

static void put_text(pl_stream *to, const pl_writer *writer) {
    put_chunks(to, writer, 0, writer->document.chunks.count);
}

static void put_views(pl_stream *to, const pl_writer *writer) {
    static const char zeros[PL_GLTF_ALIGNMENT] = {0};
    const pl_spans *views = &writer->binary;
    for (size_t i = 0; i < views->count; i++) {
        pl_span view = views->items[i];
        pl_put(to, view.start, view.size);
        pl_put(to, zeros, (size_t)pl_gltf_aligned(view.size) - view.size);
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
        pl_json_put_verbatim(json, "uri", data_uri, strlen(data_uri));
        pl_json_finish(json);
        writer->uri_chunk = writer->document.chunks.count;
        (void)PL_APPEND(writer->load, &writer->document.chunks, pl_span_of("\""));
    } else if (writer->binary_size > 0 && destination->is_json) {
        pl_json_put_string(json, "uri", percent_encoded(writer->load, destination->buffer_name));
    }
    if (writer->binary_size > 0) {
        pl_json_end_object(json);
        pl_write_fallback_buffer(writer);
        pl_json_end_array(json);
    }
    pl_json_end_object(json);
    pl_json_finish(json);
}

bool pl_finish_document(pl_writer *writer, const pl_destination *destination, uint64_t *size) {
    pl_load *load = writer->load;
    end_text(writer, destination);
    *size = size_of_text(writer);
    if (embeds_buffer(writer, destination)) {
        *size += (writer->binary_size + 2) / 3 * 4 + strlen("\n");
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

static void send_glb(pl_stream *to, const pl_writer *writer, uint64_t size) {
    uint64_t text_size = size_of_text(writer);
    pl_put(to, "glTF", 4);
    pl_put_u32(to, GLB_VERSION);
    pl_put_u32(to, size);
    pl_put_u32(to, pl_gltf_aligned(text_size));
    pl_put(to, "JSON", 4);
    put_text(to, writer);
    pl_put(to, "   ", (size_t)(pl_gltf_aligned(text_size) - text_size));
    if (writer->binary_size > 0) {
        pl_put_u32(to, writer->binary_size);
        pl_put(to, "BIN", 4);
        put_views(to, writer);
    }
}

static void send_json_with_buffer(pl_stream *to, const pl_writer *writer) {
    put_chunks(to, writer, 0, writer->uri_chunk);
    pl_flush(to);
    to->is_base64 = true;
    put_views(to, writer);
    pl_flush(to);
    to->is_base64 = false;
    put_chunks(to, writer, writer->uri_chunk, writer->document.chunks.count);
    pl_put(to, "\n", 1);
}

bool pl_send_document(pl_writer *writer, const pl_destination *destination, uint64_t size) {
    pl_stream to;
    if (!pl_open_stream(&to, writer->load, destination->file, size)) {
        return false;
    }
    if (!destination->is_json) {
        send_glb(&to, writer, size);
    } else if (embeds_buffer(writer, destination)) {
        send_json_with_buffer(&to, writer);
    } else {
        to.total += writer->binary_size;
        put_text(&to, writer);
        pl_put(&to, "\n", 1);
        pl_flush(&to);
        to.sink = destination->buffer;
        put_views(&to, writer);
    }
    pl_flush(&to);
    return !pl_failed(writer->load);
}

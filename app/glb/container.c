/* The GLB container: a header, a JSON chunk and a binary chunk. It is written front to back with
 * no seeking, so a pipe will do. The buffers go out as they lie in memory, which is right for glTF
 * on a little-endian machine. */
#include "base/path.h"
#include "glb/document.h"
#include "glb/glb.h"
#include "support/report.h"

#include <stdlib.h>
#include <string.h>

enum {
    GLB_VERSION = 2,
    FILE_HEADER_SIZE = 12,
    CHUNK_HEADER_SIZE = 8,
    PIECE_SIZE = 1 << 20 /* small enough to keep the progress bar moving */
};

typedef struct binary_writer {
    FILE *stream;
    progress_bar *bar;
    uint64_t written, total;
} binary_writer;

static void write_little_endian(FILE *stream, uint64_t value) {
    for (unsigned shift = 0; shift < 32; shift += 8) {
        fputc((int)(value >> shift & 0xFF), stream);
    }
}

static void write_chunk_header(FILE *stream, uint64_t size, const char type[4]) {
    write_little_endian(stream, size);
    fwrite(type, 1, 4, stream);
}

static void write_padding(FILE *stream, uint64_t size, char filler) {
    for (uint64_t end = glb_aligned(size); size < end; size++) {
        fputc(filler, stream);
    }
}

static void write_piece(binary_writer *writer, const void *bytes, size_t size) {
    writer->written += fwrite(bytes, 1, size, writer->stream);
    if (!ferror(writer->stream)) {
        progress_show(writer->bar, "writing", (double)writer->written / (double)writer->total);
    }
}

static void write_view(binary_writer *writer, const glb_view *view) {
    const unsigned char *bytes = view->memory;
    for (uint64_t at = 0; at < view->size && !ferror(writer->stream); at += PIECE_SIZE) {
        write_piece(writer, bytes + at,
                    view->size - at < PIECE_SIZE ? view->size - at : PIECE_SIZE);
    }
    write_padding(writer->stream, view->size, 0);
}

static void write_binary(FILE *stream, const glb_plan *plan, progress_bar *bar) {
    binary_writer writer = {.stream = stream, .bar = bar, .total = plan->binary_size};
    for (size_t i = 0; i < plan->view_count && !ferror(stream); i++) {
        write_view(&writer, &plan->views[i]);
    }
    progress_clear(bar);
}

static bool write_container(FILE *stream, const glb_plan *plan, progress_bar *bar) {
    /* The headers state the JSON's size. Measuring it first spares holding it in memory. */
    uint64_t json_size = write_gltf_document(NULL, plan);
    bool has_binary = plan->binary_size > 0;
    uint64_t file_size = FILE_HEADER_SIZE + CHUNK_HEADER_SIZE + glb_aligned(json_size) +
                         (has_binary ? CHUNK_HEADER_SIZE + plan->binary_size : 0);
    if (file_size > UINT32_MAX) {
        report_error(plan->model_name,
                     "it needs %.2f GiB as a GLB, and the format ends at 4 GiB; write a .gltf "
                     "file, split the model or shrink its images",
                     (double)file_size / (1 << 30));
        return false;
    }
    fputs("glTF", stream);
    write_little_endian(stream, GLB_VERSION);
    write_little_endian(stream, file_size);

    write_chunk_header(stream, glb_aligned(json_size), "JSON");
    write_gltf_document(stream, plan);
    write_padding(stream, json_size, ' ');
    if (has_binary) {
        write_chunk_header(stream, plan->binary_size, "BIN");
        write_binary(stream, plan, bar);
    }
    return true;
}

bool write_glb(FILE *stream, const plinth_scene *scene, const plinth_options *limits,
               const char *model_name, progress_bar *bar) {
    glb_plan plan;
    bool written =
        make_glb_plan(&plan, scene, limits, model_name) && write_container(stream, &plan, bar);
    free_glb_plan(&plan);
    return written;
}

static char *percent_encoded(const char *name) {
    static const char unreserved[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~";
    char *uri = calloc(strlen(name) + 1, 3);
    for (char *end = uri; uri && *name; name++) {
        if (strchr(unreserved, *name)) {
            *end++ = *name;
        } else {
            end += snprintf(end, 4, "%%%02X", (unsigned)(unsigned char)*name);
        }
    }
    return uri;
}

bool write_gltf(FILE *stream, FILE *binary, const char *binary_path, const plinth_scene *scene,
                const plinth_options *limits, const char *model_name, progress_bar *bar) {
    char *uri = percent_encoded(pl_path_file_name(binary_path));
    if (!uri) {
        report_error(model_name, "out of memory");
        return false;
    }
    glb_plan plan;
    bool planned = make_glb_plan(&plan, scene, limits, model_name);
    if (planned) {
        plan.binary_uri = uri;
        write_gltf_document(stream, &plan);
        fputc('\n', stream);
        write_binary(binary, &plan, bar);
    }
    free_glb_plan(&plan);
    free(uri);
    return planned;
}

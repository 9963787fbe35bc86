/* Lays the views out in the document's one real buffer. With EXT_meshopt_compression, a view itself
 * lies in a second buffer that has no bytes, and its extension says where the encoded ones are. */
#include "write/gltf/views.h"

#include "base/jobs.h"
#include "write/cook/meshopt.h"
#include "write/gltf/metadata.h"

#define EXTENSION "EXT_meshopt_compression"
/* A view costs some JSON, but each is encoded and decoded by one thread. */
#define FULL_VIEW_SIZE ((size_t)512 << 10)

enum {
    ARRAY_BUFFER = 34962,
    ELEMENT_ARRAY_BUFFER = 34963
};

typedef struct pl_listed_view {
    pl_view stored;
    pl_content content;
    pl_meshopt meshopt; /* whose mode is PL_MESHOPT_NONE unless it is compressed */
    pl_spans columns;
} pl_listed_view;

static uint32_t list_view(pl_writer *writer, pl_view view, pl_meshopt meshopt) {
    const pl_listed_view listed = {view, writer->content, meshopt, {0}};
    return PL_APPEND(writer->load, &writer->views, listed) ? (uint32_t)writer->views.count - 1
                                                           : PL_NONE;
}

uint32_t pl_add_view(pl_writer *writer, pl_view view) {
    return list_view(writer, view, (pl_meshopt){0});
}

static uint64_t decoded_size(const pl_listed_view *view) {
    return view->meshopt.mode == PL_MESHOPT_NONE ? view->stored.bytes.size
                                                 : view->meshopt.count * view->meshopt.stride;
}

pl_view_place pl_add_to_compressed_view(pl_writer *writer, const pl_column *column,
                                        bool is_per_vertex) {
    const uint32_t kind[] = {column->mode, column->filter, (uint32_t)column->stride, is_per_vertex};
    uint32_t *open =
        pl_table_place(writer->load, &writer->open_views, writer->content, PL_KEY_OF(kind));
    if (open && (*open == PL_NONE ||
                 decoded_size(&writer->views.items[*open]) + column->size > FULL_VIEW_SIZE)) {
        *open = list_view(writer,
                          (pl_view){.vertex_stride = is_per_vertex ? column->stride : 0,
                                    .holds_indices = column->mode != PL_MESHOPT_ATTRIBUTES},
                          (pl_meshopt){column->mode, column->filter, 0, column->stride});
    }
    if (!open || *open == PL_NONE) {
        return (pl_view_place){PL_NONE, 0};
    }
    pl_listed_view *view = &writer->views.items[*open];
    const pl_view_place place = {*open, decoded_size(view)};
    (void)PL_APPEND(writer->load, &view->columns, (pl_span){column->bytes, column->size});
    view->meshopt.count += column->size / column->stride;
    return place;
}

/* ---- Encoding ------------------------------------------------------------------------------ */

static bool encode_view(void *context, size_t task, uint32_t worker) {
    (void)worker;
    const pl_writer *writer = context;
    pl_listed_view *view = &writer->views.items[task];
    const pl_spans *columns = &view->columns;
    char *joined =
        columns->count > 1 ? pl_allocate(writer->load, (size_t)decoded_size(view), 1) : NULL;
    for (size_t i = 0, size = 0; joined && i < columns->count; size += columns->items[i++].size) {
        memcpy(joined + size, columns->items[i].start, columns->items[i].size);
    }
    if (columns->count > 0 && !pl_failed(writer->load)) {
        view->stored.bytes = pl_meshopt_encode(writer->load, &view->meshopt,
                                               joined ? joined : columns->items[0].start);
    }
    pl_release(writer->load, joined);
    return !pl_failed(writer->load);
}

static bool encode_views(pl_writer *writer) {
    uint64_t size = 0;
    for (size_t i = 0; i < writer->views.count; i++) {
        size += writer->views.items[i].meshopt.count * writer->views.items[i].meshopt.stride;
    }
    return size == 0 ||
           pl_run_tasks(writer->load, pl_worker_count(writer->load, size, FULL_VIEW_SIZE),
                        writer->views.count, encode_view, writer);
}

/* ---- The JSON ------------------------------------------------------------------------------ */

static void write_range(pl_writer *writer, uint32_t buffer, uint64_t *used, uint64_t size) {
    pl_json_put_integer(writer->json, "buffer", buffer);
    pl_put_unless_default(writer, "byteOffset", *used, 0);
    pl_json_put_integer(writer->json, "byteLength", size);
    *used += pl_gltf_aligned(size);
}

static void write_compression(pl_object *object, const pl_listed_view *view) {
    static const char *const modes[] = {[PL_MESHOPT_ATTRIBUTES] = "ATTRIBUTES",
                                        [PL_MESHOPT_TRIANGLES] = "TRIANGLES",
                                        [PL_MESHOPT_INDICES] = "INDICES"};
    static const char *const filters[] = {[PL_MESHOPT_OCTAHEDRAL] = "OCTAHEDRAL",
                                          [PL_MESHOPT_QUATERNION] = "QUATERNION",
                                          [PL_MESHOPT_EXPONENTIAL] = "EXPONENTIAL"};
    pl_writer *writer = object->writer;
    pl_begin_extension(object, EXTENSION);
    pl_use_extension(writer, EXTENSION, true);
    write_range(writer, 0, &writer->binary_size, view->stored.bytes.size);
    pl_json_put_integer(writer->json, "byteStride", view->meshopt.stride);
    pl_json_put_string(writer->json, "mode", modes[view->meshopt.mode]);
    if (view->meshopt.filter != PL_MESHOPT_UNFILTERED) {
        pl_json_put_string(writer->json, "filter", filters[view->meshopt.filter]);
    }
    pl_json_put_integer(writer->json, "count", view->meshopt.count);
    pl_json_end_object(writer->json);
}

static void write_view(pl_writer *writer, const pl_listed_view *view) {
    bool is_compressed = view->meshopt.mode != PL_MESHOPT_NONE;
    pl_object object = pl_begin_item(writer, NULL);
    write_range(writer, is_compressed,
                is_compressed ? &writer->fallback_size : &writer->binary_size, decoded_size(view));
    if (view->stored.vertex_stride > 0) {
        pl_json_put_integer(writer->json, "byteStride", view->stored.vertex_stride);
        pl_json_put_integer(writer->json, "target", ARRAY_BUFFER);
    } else if (view->stored.holds_indices) {
        pl_json_put_integer(writer->json, "target", ELEMENT_ARRAY_BUFFER);
    }
    if (is_compressed) {
        write_compression(&object, view);
    }
    pl_end_with_text(&object, NULL, NULL);
    (void)PL_APPEND(writer->load, &writer->binary, view->stored.bytes);
    writer->stored_sizes[view->content] += pl_gltf_aligned(view->stored.bytes.size);
    writer->decoded_sizes[view->content] += decoded_size(view);
}

bool pl_write_views(pl_writer *writer) {
    if (pl_failed(writer->load) || writer->views.count == 0 || !encode_views(writer)) {
        return !pl_failed(writer->load);
    }
    pl_json_begin_array(writer->json, "bufferViews");
    for (size_t i = 0; i < writer->views.count; i++) {
        write_view(writer, &writer->views.items[i]);
    }
    pl_json_end_array(writer->json);
    return !pl_failed(writer->load);
}

void pl_write_fallback_buffer(pl_writer *writer) {
    if (writer->fallback_size > 0) {
        pl_object object = pl_begin_item(writer, NULL);
        pl_json_put_integer(writer->json, "byteLength", writer->fallback_size);
        pl_begin_extension(&object, EXTENSION);
        pl_json_put_bool(writer->json, "fallback", true);
        pl_json_end_object(writer->json);
        pl_end_with_text(&object, NULL, NULL);
    }
}

/* The JSON of buffers and buffer views. */
#include "formats/gltf/geometry/tables.h"
#include "formats/gltf/uri.h"

/* Any further files are read whole and closed, since a process may have only so many open. */
#define MOST_OPEN_FILES 16
#define WIDEST_STRIDE 4096

static bool decode_buffer(pl_gltf *gltf, pl_json uri, pl_gltf_buffer *buffer) {
    char *bytes;
    size_t size;
    if (!pl_gltf_decode_data_uri(uri, &bytes, &size)) {
        return false;
    }
    buffer->file = pl_file_in_memory(gltf->load->path, bytes, size);
    return true;
}

static bool open_buffer_file(pl_gltf *gltf, pl_json uri, pl_gltf_buffer *buffer) {
    pl_file *file = &buffer->file;
    if (!pl_gltf_open_uri(gltf, uri, file)) {
        return false;
    }
    if (gltf->geometry->open_file_count < MOST_OPEN_FILES) {
        gltf->geometry->open_file_count++;
        buffer->owns_file = true;
        return true;
    }
    size_t size = (size_t)PL_MIN(PL_MIN(file->size, buffer->size), SIZE_MAX);
    char *bytes = pl_allocate(gltf->load, size, 1);
    bool done = bytes && pl_file_read(gltf->load, file, 0, bytes, size);
    pl_file_close(gltf->load, file);
    *file = pl_file_in_memory(file->path, bytes, size);
    return done;
}

static bool open_buffer(pl_gltf *gltf, size_t index, pl_gltf_buffer *buffer) {
    pl_json json = pl_json_item(&gltf->buffers, index);
    pl_json uri = pl_json_get(json, "uri");
    pl_span name = {0};
    if (!pl_json_require(json, "byteLength") || !pl_json_size(json, "byteLength", &buffer->size) ||
        !pl_json_string(json, "uri", &name)) {
        return false;
    }
    if (!pl_json_exists(uri)) {
        if (!gltf->has_binary) {
            return pl_json_fail(json, "has no uri, and the file has no binary chunk");
        }
        buffer->file = *gltf->file;
        buffer->start = gltf->binary_offset;
    } else if (!(pl_gltf_is_data_uri(name) ? decode_buffer : open_buffer_file)(gltf, uri, buffer)) {
        return false;
    }
    uint64_t present = pl_json_exists(uri) ? buffer->file.size : gltf->binary_size;
    if (buffer->size > present) {
        return pl_json_fail(json, "is cut off: its byteLength is %llu, but there are %llu bytes",
                            (unsigned long long)buffer->size, (unsigned long long)present);
    }
    buffer->bytes = buffer->file.bytes ? (const char *)buffer->file.bytes + buffer->start : NULL;
    buffer->is_open = true;
    return true;
}

/* A view and its compressed form state their bytes in the same words. */
typedef struct view_members {
    pl_json object, buffer, length, offset, stride, extensions;
} view_members;

static view_members pick_view_members(pl_json object) {
    static const pl_span keys[] = {PL_LITERAL("buffer"), PL_LITERAL("byteLength"),
                                   PL_LITERAL("byteOffset"), PL_LITERAL("byteStride"),
                                   PL_LITERAL("extensions")};
    pl_json at[PL_COUNT_OF(keys)];
    pl_json_pick(object, keys, PL_COUNT_OF(keys), at);
    return (view_members){object, at[0], at[1], at[2], at[3], at[4]};
}

static bool place_view(pl_gltf *gltf, const view_members *members, pl_gltf_view *view) {
    pl_json json = members->object;
    uint32_t index = 0;
    if (!(pl_json_exists(members->buffer) || pl_json_require(json, "buffer")) ||
        !(pl_json_exists(members->length) || pl_json_require(json, "byteLength")) ||
        !pl_json_index(members->buffer, NULL, &gltf->buffers, &index) ||
        !pl_json_size(members->offset, NULL, &view->offset) ||
        !pl_json_size(members->length, NULL, &view->stored_size)) {
        return false;
    }
    pl_gltf_buffer *buffer = &gltf->geometry->buffers[index];
    if (!buffer->is_open &&
        (gltf->geometry->stage == PL_GLTF_TRYING_VIEWS || !open_buffer(gltf, index, buffer))) {
        return false;
    }
    uint64_t end = view->offset + view->stored_size;
    view->buffer = buffer;
    view->size = view->stored_size;
    return end <= buffer->size ||
           pl_json_fail(json, "ends at byte %llu, outside buffers[%u], which has %llu bytes",
                        (unsigned long long)end, index, (unsigned long long)buffer->size);
}

static uint32_t find_name(pl_json value, const char *const *names, uint32_t count) {
    uint32_t found = 0;
    while (found < count && !pl_json_is(value, names[found])) {
        found++;
    }
    return found;
}

static bool read_compression(pl_json json, pl_gltf_view *view) {
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES"};
    static const char *const filters[] = {"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL",
                                          "COLOR"};
    pl_meshopt *meshopt = &view->meshopt;
    pl_json filter = pl_json_get(json, "filter");
    meshopt->mode = 1 + find_name(pl_json_get(json, "mode"), modes, PL_COUNT_OF(modes));
    meshopt->filter = pl_json_exists(filter) ? find_name(filter, filters, PL_COUNT_OF(filters)) : 0;
    if (!pl_json_require(json, "count") || !pl_json_size(json, "count", &meshopt->count) ||
        !pl_json_size(json, "byteStride", &meshopt->stride)) {
        return false;
    }
    const char *fault = pl_meshopt_fault(meshopt, view->stored_size);
    view->size = meshopt->count * meshopt->stride;
    return !fault || pl_json_fail(json, "can't be decoded: %s", fault);
}

/* Absent if the view isn't compressed. A fallback buffer is never read. */
static pl_json compression_in(pl_json extensions) {
    pl_json compression = pl_json_get(extensions, "KHR_meshopt_compression");
    return pl_json_exists(compression) ? compression
                                       : pl_json_get(extensions, "EXT_meshopt_compression");
}

pl_gltf_view *pl_gltf_view_at(pl_gltf *gltf, size_t index) {
    pl_gltf_view *view = &gltf->geometry->views[index];
    if (view->buffer || gltf->geometry->stage == PL_GLTF_TRYING_ACCESSORS) {
        return view->buffer ? view : NULL;
    }
    pl_json json = pl_json_item_in_turn(&gltf->views, index);
    PL_PREFETCH(view + PL_MIN(8, gltf->views.count - index));
    view_members members = pick_view_members(json);
    pl_json compression = compression_in(members.extensions);
    uint64_t stride = 0;
    if (!pl_json_size(members.stride, NULL, &stride)) {
        return NULL;
    }
    if (stride > WIDEST_STRIDE) {
        pl_json_fail(json, "has a byteStride of %llu, which is more than glTF allows",
                     (unsigned long long)stride);
        return NULL;
    }
    *view = (pl_gltf_view){.index = index, .stride = (uint32_t)stride};
    if (pl_json_exists(compression)) {
        members = pick_view_members(compression);
    }
    bool done = place_view(gltf, &members, view) &&
                (!pl_json_exists(compression) || read_compression(compression, view));
    return done ? view : NULL;
}

/* Plans which bytes of the buffers come into memory, and reads or decodes them in parallel. */
#include "formats/gltf/geometry/views.h"

#include "base/jobs.h"
#include "base/limits.h"

#define BYTES_PER_WORKER ((uint64_t)512 << 10)

static const char *plan_transfer(pl_gltf_loader *loader, pl_gltf_transfer transfer, uint64_t size) {
    transfer.to = pl_allocate(loader->load, (size_t)PL_MIN(size, SIZE_MAX), 1);
    return transfer.to && PL_APPEND(loader->load, &loader->transfers, transfer) ? transfer.to
                                                                                : NULL;
}

/* gltfpack stores morph targets whole, and they are mostly zeros, which vertex codec 1 packs 16
 * times as tightly as codec 0. The default limits grow with the input, and would refuse such a face
 * for being small. So a view counts as the least that codec 0 needs, up to a few times the real
 * input. */
static bool count_decoded(pl_gltf_loader *loader, const pl_gltf_view *view) {
    enum {
        BEST_RATIO_OF_CODEC_0 = 64,
        MOST_CREDIT_PER_BYTE = 4
    };
    pl_load *load = loader->load;
    uint64_t most = MOST_CREDIT_PER_BYTE * (atomic_load(&load->input_size) - loader->credit);
    uint64_t saved =
        PL_MAX(view->size / BEST_RATIO_OF_CODEC_0, view->stored_size) - view->stored_size;
    uint64_t credit = PL_MIN(saved, most - loader->credit);
    loader->credit += credit;
    pl_count_input(load, credit);
    return pl_count_inflated(load, pl_whole_model(load), view->size);
}

bool pl_gltf_want_view(pl_gltf_loader *loader, pl_gltf_view *view) {
    pl_gltf_buffer *buffer = view->buffer;
    if (view->bytes) {
        return true;
    }
    bool is_compressed = view->meshopt.mode != PL_MESHOPT_NONE;
    if (is_compressed && !count_decoded(loader, view)) {
        return false;
    }
    /* Views may overlap, so past the buffer's own size they share one copy of it. */
    buffer->bytes_wanted += is_compressed ? 0 : view->size;
    if (!buffer->bytes && buffer->bytes_wanted > buffer->size) {
        pl_gltf_transfer whole = {.from = buffer, .size = (size_t)buffer->size};
        buffer->bytes = plan_transfer(loader, whole, buffer->size);
    }
    pl_gltf_transfer own = {.from = buffer,
                            .offset = view->offset,
                            .size = (size_t)view->stored_size,
                            .compressed = is_compressed ? view : NULL};
    view->bytes = buffer->bytes && !is_compressed ? buffer->bytes + view->offset
                                                  : plan_transfer(loader, own, view->size);
    return !pl_failed(loader->load);
}

static bool run_transfer(void *context, size_t task, uint32_t worker) {
    (void)worker;
    pl_gltf_loader *loader = context;
    pl_load *load = loader->load;
    const pl_gltf_transfer *transfer = &loader->transfers.items[loader->done + task];
    const pl_file *file = &transfer->from->file;
    uint64_t offset = transfer->from->start + transfer->offset;
    const pl_gltf_view *view = transfer->compressed;
    if (!view) {
        return pl_file_read(load, file, offset, transfer->to, transfer->size);
    }
    char *copy = file->bytes ? NULL : pl_allocate(load, transfer->size, 1);
    bool done = file->bytes || (copy && pl_file_read(load, file, offset, copy, transfer->size));
    pl_span stored = {file->bytes ? (const char *)file->bytes + offset : copy, transfer->size};
    if (done && !pl_decode_meshopt(load->cpu, &view->meshopt, stored, transfer->to)) {
        pl_note_fault(&loader->fault, task, "bufferViews[%zu]: its meshopt data is damaged",
                      view->index);
    }
    pl_release(load, copy);
    return done;
}

bool pl_gltf_load_views(pl_gltf_loader *loader) {
    uint64_t size = 0;
    for (size_t i = loader->done; i < loader->transfers.count; i++) {
        const pl_gltf_transfer *transfer = &loader->transfers.items[i];
        size += transfer->compressed ? transfer->compressed->size : transfer->size;
    }
    uint32_t workers = pl_worker_count(loader->load, size, BYTES_PER_WORKER);
    size_t count = loader->transfers.count - loader->done;
    bool loaded = pl_run_tasks(loader->load, workers, count, run_transfer, loader);
    loader->done += count;
    return loaded && pl_report_fault(loader->load, &loader->fault);
}

void pl_gltf_release_views(pl_gltf_loader *loader) {
    for (size_t i = 0; i < loader->transfers.count; i++) {
        pl_release(loader->load, loader->transfers.items[i].to);
    }
    loader->transfers.count = loader->done = 0;
}

const char *pl_gltf_fetch(pl_load *load, const pl_gltf_view *view, uint64_t offset, size_t size,
                          void *room) {
    const pl_gltf_buffer *buffer = view->buffer;
    if (view->bytes) {
        return view->bytes + offset;
    }
    offset += view->offset;
    if (buffer->bytes) {
        return buffer->bytes + offset;
    }
    return pl_file_read(load, &buffer->file, buffer->start + offset, room, size) ? room : NULL;
}

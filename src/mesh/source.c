#include "mesh/source.h"

bool pl_add_run(pl_load *load, pl_source *source, pl_run run) {
    run.first_corner = source->corner_count;
    source->corner_count += run.face_count * run.face_size;
    pl_run *last = source->runs.count ? &source->runs.items[source->runs.count - 1] : NULL;
    if (last && last->face_size == run.face_size && last->part == run.part &&
        last->smoothing_group == run.smoothing_group) {
        last->face_count += run.face_count;
        return true;
    }
    return PL_APPEND(load, &source->runs, run);
}

void pl_release_channel(pl_load *load, pl_channel *channel) {
    pl_release(load, channel->values);
    pl_release(load, channel->indices);
    *channel = (pl_channel){0};
}

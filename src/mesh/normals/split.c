/* The thorough way to normals, for the positions in doubt: sort the corners at those into a fan for
 * each, and give every cluster of a fan a normal. The first keeps the position's own. */
#include "mesh/normals/window.h"

/* Spares most spans of a mostly smooth mesh a look at each of their corners. */
static bool may_have_doubts(const pl_window *window, const pl_face_span *span) {
    uint32_t from = PL_MAX(span->lowest, window->first) - window->first;
    size_t width = (size_t)PL_MIN(span->highest - window->first, window->count - 1) - from + 1;
    bool quick_to_search = width / 32 <= pl_span_corners(span);
    return !quick_to_search || memchr(window->in_doubt + from, true, width);
}

/* Lists how many corners of the span are in doubt and then their places in it, and tallies them. */
static bool list_doubtful_corners(pl_window *window, const pl_window_span *in) {
    uint32_t corner_count = may_have_doubts(window, in->span) ? pl_span_corners(in->span) : 0;
    if (!PL_RESERVE(window->job->load, &window->doubtful, (size_t)corner_count + 1)) {
        return false;
    }
    if (corner_count > 0 && !in->is_cached) {
        pl_find_slots(window, in);
    }
    uint32_t *listed = window->doubtful.items + window->doubtful.count + 1;
    const uint32_t *slots = in->slots;
    const uint8_t *in_doubt = window->in_doubt;
    size_t count = 0;
    for (uint32_t corner = 0; corner < corner_count; corner++) {
        listed[count] = corner;
        count += in_doubt[slots[corner]];
    }
    for (size_t i = 0; i < count; i++) {
        window->tallies[slots[listed[i]]]++;
    }
    listed[-1] = (uint32_t)count;
    window->doubtful.count += count + 1;
    return true;
}

/* The tallies say where each fan's next corner goes. */
PL_SPECIALIZED void add_to_fans(const pl_window *window, pl_window_span in, uint32_t size,
                                const uint32_t *listed, size_t count) {
    const pl_face_span span = *in.span;
    const uint32_t *indices = window->job->position_indices + span.first_corner;
    const bool has_creases = window->job->has_creases;
    pl_fan_corner *corners = window->corners.items;
    uint32_t *ends = window->tallies;
    for (size_t i = 0; i < count; i++) {
        uint32_t corner = listed[i];
        uint32_t face = corner / size;
        uint32_t first = face * size;
        pl_fan_corner *out = &corners[ends[in.slots[corner]]++];
        memcpy(out->normal, in.normals + 4 * (size_t)face, sizeof out->normal);
        out->angle = in.angles[corner];
        out->corner = span.first_corner + corner;
        out->family = has_creases ? span.first_corner + first : span.group;
        out->neighbours[0] = indices[corner - 1 + (size & -(uint32_t)(corner == first))];
        out->neighbours[1] = indices[corner + 1 - (size & -(uint32_t)(corner + 1 == first + size))];
    }
}

/* Leaves the end of each fan in its tally. */
static bool make_fans(pl_window *window) {
    memset(window->tallies, 0, window->count * sizeof *window->tallies);
    window->doubtful.count = 0;
    for (size_t i = 0; i < window->spans.count; i++) {
        if (!pl_may_go_on(window->job->load, i) ||
            !list_doubtful_corners(window, &window->spans.items[i])) {
            return false;
        }
    }
    uint32_t total = 0;
    uint32_t largest = 0;
    for (uint32_t *tally = window->tallies; tally < window->tallies + window->count; tally++) {
        largest = PL_MAX(largest, *tally);
        total += *tally;
        *tally = total - *tally;
    }
    pl_load *load = window->job->load;
    if (!PL_RESERVE(load, &window->corners, total) ||
        !PL_RESERVE(load, &window->fan_scratch, (size_t)largest * PL_FAN_SCRATCH) ||
        !PL_RESERVE(load, &window->clusters, largest)) {
        return false;
    }
    const uint32_t *listed = window->doubtful.items;
    for (size_t i = 0; i < window->spans.count; i++) {
        pl_window_span in = window->spans.items[i];
        size_t count = *listed++;
        if (count > 0 && !in.is_cached) {
            pl_measure_span(window, &in);
        }
        switch (in.span->face_size) {
        case 3: add_to_fans(window, in, 3, listed, count); break;
        case 4: add_to_fans(window, in, 4, listed, count); break;
        default: add_to_fans(window, in, in.span->face_size, listed, count); break;
        }
        listed += count;
        if (!pl_may_go_on(window->job->load, i)) {
            return false;
        }
    }
    return true;
}

/* Clusters that come out equal, as two flat sheets that touch do, share a vertex. So that a large
 * fan takes no longer than it must, each is compared with only the first few. */
static uint32_t find_extra(pl_window *window, size_t first_extra, pl_extra_normal wanted) {
    const size_t most_compared = 16;
    size_t end = PL_MIN(window->extras.count, first_extra + most_compared);
    for (size_t i = first_extra; i < end; i++) {
        if (pl_same_normal(window->extras.items[i].normal, wanted.normal)) {
            return (uint32_t)i;
        }
    }
    window->extras.items[window->extras.count] = wanted;
    return (uint32_t)window->extras.count++;
}

/* A cluster without a direction, which is one of faces without area, keeps the position's normal.
 */
static bool store_clusters(pl_window *window, pl_corner_fan fan, uint32_t position) {
    if (!PL_RESERVE(window->job->load, &window->extras, fan.count) ||
        !PL_RESERVE(window->job->load, &window->moved, fan.count)) {
        return false;
    }
    float *own = window->job->position_normals + (size_t)position * 3;
    bool own_is_taken = false;
    size_t first_extra = window->extras.count;
    uint32_t *extra_of = fan.scratch;
    for (uint32_t i = 0; i < fan.cluster_count; i++) {
        pl_extra_normal made = {.position = position};
        memcpy(made.normal, fan.clusters[i].sum, sizeof made.normal);
        extra_of[i] = PL_NONE;
        if (!pl_has_direction(made.normal)) {
            continue;
        }
        if (!own_is_taken) {
            memcpy(own, made.normal, sizeof made.normal);
            own_is_taken = true;
        } else if (!pl_same_normal(own, made.normal)) {
            extra_of[i] = find_extra(window, first_extra, made);
        }
    }
    pl_moved_corner *moved = window->moved.items;
    size_t count = window->moved.count;
    for (uint32_t i = 0; i < fan.count; i++) {
        moved[count] = (pl_moved_corner){fan.corners[i].corner, extra_of[fan.memberships[i]]};
        count += moved[count].extra != PL_NONE;
    }
    window->moved.count = count;
    return true;
}

static bool split_position(pl_window *window, uint32_t slot) {
    const pl_normals_job *job = window->job;
    uint32_t first = slot > 0 ? window->tallies[slot - 1] : 0;
    uint32_t count = window->tallies[slot] - first;
    if (count == 0) {
        return true;
    }
    pl_corner_fan fan = {.corners = window->corners.items + first,
                         .count = count,
                         .memberships = window->fan_scratch.items,
                         .scratch = window->fan_scratch.items + count,
                         .clusters = window->clusters.items};
    pl_cluster_corners(job, &fan);
    if (fan.cluster_count <= 1 && job->has_creases) {
        return true; /* no crease after all, so the mean stands */
    }
    pl_sum_clusters(&fan);
    return store_clusters(window, fan, window->first + slot);
}

static bool keep_splits(const pl_window *window, pl_splits *splits) {
    size_t extras_size = window->extras.count * sizeof(pl_extra_normal);
    size_t moved_size = window->moved.count * sizeof(pl_moved_corner);
    char *block = pl_allocate(window->job->load, extras_size + moved_size, 1);
    if (block) {
        *splits = (pl_splits){.extras = memcpy(block, window->extras.items, extras_size),
                              .moved = memcpy(block + extras_size, window->moved.items, moved_size),
                              .extra_count = (uint32_t)window->extras.count,
                              .moved_count = (uint32_t)window->moved.count};
    }
    return block != NULL;
}

static const uint8_t *next_in_doubt(const pl_window *window, const uint8_t *from) {
    return memchr(from, true, (size_t)(window->in_doubt + window->count - from));
}

bool pl_split_normals(pl_window *window, pl_splits *splits) {
    const uint8_t *next = next_in_doubt(window, window->in_doubt);
    if (next && !make_fans(window)) {
        return false;
    }
    window->extras.count = window->moved.count = 0;
    for (size_t step = 0; next; next = next_in_doubt(window, next + 1), step++) {
        if (!pl_may_go_on(window->job->load, step) ||
            !split_position(window, (uint32_t)(next - window->in_doubt))) {
            return false;
        }
    }
    return window->extras.count == 0 || keep_splits(window, splits);
}

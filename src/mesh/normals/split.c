/* The thorough way to normals, for the positions in doubt: list the corners at each, and give every
 * cluster of them a normal. The first cluster keeps the position's own. Positions are taken a
 * window at a time, so that the lists stay in cache even if nearly every edge is a crease. */
#include "mesh/normals/clusters.h"

#define STEPS_PER_CANCEL_CHECK 4096
#define NARROWEST_WINDOW 4096
#define USUAL_FAN_SIZE 6

typedef struct listed_face {
    pl_vector normal;
    uint32_t first_corner, size, group;
} listed_face;

typedef struct listed_corner {
    uint32_t corner, face;
    uint32_t next; /* at the same position, or 0 */
} listed_corner;

typedef struct corner_lists {
    const pl_normals_job *job;
    pl_position_range *range;
    pl_position_range window; /* the part of the range that is listed */
    uint32_t *heads;          /* for each position there, its latest corner, or 0 */
    PL_ARRAY(listed_face) faces;
    PL_ARRAY(listed_corner) corners; /* from 1 */
    PL_ARRAY(pl_fan_corner) fan;
    PL_ARRAY(uint32_t) fan_scratch;
} corner_lists;

static bool may_go_on(pl_load *load, size_t step) {
    return step % STEPS_PER_CANCEL_CHECK != 0 || pl_progress(load, 0, 1);
}

static bool list_corner(corner_lists *lists, const pl_face_span *span, uint32_t corner) {
    pl_load *load = lists->job->load;
    uint32_t face = (corner - span->first_corner) / span->face_size;
    uint32_t first_corner = span->first_corner + face * span->face_size;
    size_t count = lists->faces.count;
    if (count == 0 || lists->faces.items[count - 1].first_corner != first_corner) {
        listed_face listed = {pl_face_normal(pl_span_face(lists->job, span, face)), first_corner,
                              span->face_size, span->group};
        if (!PL_APPEND(load, &lists->faces, listed)) {
            return false;
        }
    }
    if (lists->job->has_creases && pl_is_zero(PL_LAST(&lists->faces).normal)) {
        return true; /* it joins no cluster, and welding can leave millions of them at one place */
    }
    uint32_t *head = &lists->heads[lists->job->position_indices[corner] - lists->window.first];
    listed_corner listed = {corner, (uint32_t)lists->faces.count - 1, *head};
    *head = (uint32_t)lists->corners.count;
    return PL_APPEND(load, &lists->corners, listed);
}

static bool list_span(corner_lists *lists, const pl_face_span *span) {
    const uint32_t *indices = lists->job->position_indices;
    const uint8_t *in_doubt = lists->window.in_doubt;
    uint32_t first = lists->window.first;
    uint32_t count = lists->window.count;
    uint32_t end = span->first_corner + span->face_count * span->face_size;
    for (uint32_t corner = span->first_corner; corner < end; corner++) {
        uint32_t at = indices[corner] - first;
        if (at < count && PL_UNLIKELY(in_doubt[at]) && !list_corner(lists, span, corner)) {
            return false;
        }
    }
    return true;
}

/* Spares most spans of a mostly smooth mesh a look at each of their corners. */
static bool may_have_doubts(const pl_face_span *span, const pl_position_range *range) {
    uint32_t from = PL_MAX(span->lowest, range->first) - range->first;
    size_t width = (size_t)PL_MIN(span->highest - range->first, range->count - 1) - from + 1;
    bool quick_to_search = width / 32 <= (size_t)span->face_count * span->face_size;
    return !quick_to_search || memchr(range->in_doubt + from, true, width);
}

static bool list_corners(corner_lists *lists) {
    const pl_normals_job *job = lists->job;
    for (size_t i = 0; i < job->spans.count; i++) {
        const pl_face_span *span = &job->spans.items[i];
        bool needed =
            pl_span_smooths_in(span, &lists->window) && may_have_doubts(span, &lists->window);
        if (!may_go_on(job->load, i) || (needed && !list_span(lists, span))) {
            return false;
        }
    }
    return true;
}

static pl_face face_of(const pl_normals_job *job, const listed_face *listed) {
    return (pl_face){job->positions, job->position_indices + listed->first_corner, listed->size};
}

static void describe_corner(const corner_lists *lists, listed_corner listed, pl_fan_corner *out) {
    const listed_face *owner = &lists->faces.items[listed.face];
    pl_face face = face_of(lists->job, owner);
    uint32_t corner = listed.corner - owner->first_corner;
    out->corner = listed.corner;
    out->normal = owner->normal;
    out->face = listed.face;
    out->group = owner->group;
    out->neighbours[0] = face.indices[pl_corner_before(corner, face.size)];
    out->neighbours[1] = face.indices[pl_corner_after(corner, face.size)];
}

static bool gather_fan(corner_lists *lists, uint32_t head, pl_corner_fan *fan) {
    const listed_corner *corners = lists->corners.items;
    uint32_t count = 0;
    for (uint32_t at = head; at != 0; at = corners[at].next) {
        count++;
    }
    if (!PL_RESERVE(lists->job->load, &lists->fan, count) ||
        !PL_RESERVE(lists->job->load, &lists->fan_scratch, (size_t)count * PL_FAN_SCRATCH)) {
        return false;
    }
    *fan = (pl_corner_fan){lists->fan.items, count, lists->fan_scratch.items};
    for (uint32_t at = head; at != 0; at = corners[at].next) {
        describe_corner(lists, corners[at], &fan->corners[--count]);
    }
    return true;
}

/* A cluster without a direction, which is one of faces without area, keeps the position's normal.
 */
static bool store_clusters(const pl_normals_job *job, pl_position_range *range, pl_corner_fan fan,
                           uint32_t position) {
    if (!PL_RESERVE(job->load, &range->extras, (size_t)fan.count * 3) ||
        !PL_RESERVE(job->load, &range->moved, fan.count)) {
        return false;
    }
    uint32_t *extra_of = fan.scratch;
    bool own_is_taken = false;
    for (uint32_t i = 0; i < fan.count; i++) {
        const pl_fan_corner *corner = &fan.corners[i];
        extra_of[i] = PL_NONE;
        if (corner->leader == i && !pl_is_zero(corner->sum)) {
            float *normal = job->position_normals + (size_t)position * 3;
            if (own_is_taken) {
                extra_of[i] = (uint32_t)(range->extras.count / 3);
                normal = range->extras.items + range->extras.count;
                range->extras.count += 3;
            }
            pl_store_normal(normal, corner->sum);
            own_is_taken = true;
        }
        if (extra_of[corner->leader] != PL_NONE) {
            range->moved.items[range->moved.count++] =
                (pl_moved_corner){corner->corner, extra_of[corner->leader]};
        }
    }
    return true;
}

/* A corner that is a cluster by itself has its face's normal, whatever its weight. */
static void weigh_corners(const corner_lists *lists, pl_corner_fan fan) {
    uint32_t *has_company = fan.scratch;
    for (uint32_t i = 0; i < fan.count; i++) {
        uint32_t leader = fan.corners[i].leader;
        has_company[i] = has_company[leader] = leader != i;
    }
    for (uint32_t i = 0; i < fan.count; i++) {
        pl_fan_corner *corner = &fan.corners[i];
        const listed_face *owner = &lists->faces.items[corner->face];
        corner->angle = has_company[i]
                            ? pl_corner_angle(face_of(lists->job, owner),
                                              corner->corner - owner->first_corner, owner->normal)
                            : 1;
    }
}

static bool split_position(corner_lists *lists, uint32_t at) {
    const pl_normals_job *job = lists->job;
    pl_corner_fan fan;
    if (!gather_fan(lists, lists->heads[at], &fan)) {
        return false;
    }
    if (pl_cluster_corners(job, fan) == 1 && job->has_creases) {
        return true; /* no crease after all, so the mean stands */
    }
    weigh_corners(lists, fan);
    pl_sum_clusters(fan);
    return store_clusters(job, lists->range, fan, lists->window.first + at);
}

static bool split_listed_positions(corner_lists *lists) {
    const pl_position_range *range = &lists->window;
    for (uint32_t at = 0; at < range->count; at++) {
        bool listed = range->in_doubt[at] && lists->heads[at] != 0;
        if (!may_go_on(lists->job->load, at) || (listed && !split_position(lists, at))) {
            return false;
        }
    }
    return true;
}

/* Each window looks at every span, and reads those that reach into it. So it is wider than the mean
 * span, and there are no more windows than a span has corners. */
static uint32_t window_width(const pl_normals_job *job, const pl_position_range *range) {
    uint64_t corners = 1;
    uint64_t reach = 0;
    for (size_t i = 0; i < job->spans.count; i++) {
        const pl_face_span *span = &job->spans.items[i];
        if (pl_span_smooths_in(span, range)) {
            uint64_t size = (uint64_t)span->face_count * span->face_size;
            corners += size;
            reach += size * (span->highest - span->lowest);
        }
    }
    uint64_t width =
        PL_MAX(2 * (reach / corners), (uint64_t)range->count * job->spans.count / corners);
    return (uint32_t)PL_MIN(PL_MAX(width, NARROWEST_WINDOW), range->count);
}

/* Room costs nothing until it is touched, and saves moving the results as they grow. */
static void make_room(pl_load *load, pl_position_range *range, size_t doubt_count) {
    size_t count = doubt_count * USUAL_FAN_SIZE;
    range->extras.items = pl_allocate_if_plentiful(load, count, 3 * sizeof(float));
    range->extras.capacity = range->extras.items ? count * 3 : 0;
    range->moved.items = pl_allocate_if_plentiful(load, count, sizeof(pl_moved_corner));
    range->moved.capacity = range->moved.items ? count : 0;
}

static bool split_windows(corner_lists *lists, uint32_t width) {
    const pl_position_range *range = lists->range;
    for (uint32_t done = 0; done < range->count; done += lists->window.count) {
        lists->window = (pl_position_range){.first = range->first + done,
                                            .count = PL_MIN(width, range->count - done),
                                            .in_doubt = range->in_doubt + done};
        if (!memchr(lists->window.in_doubt, true, lists->window.count)) {
            continue;
        }
        lists->faces.count = 0;
        lists->corners.count = 1;
        memset(lists->heads, 0, lists->window.count * sizeof *lists->heads);
        if (!list_corners(lists) || !split_listed_positions(lists)) {
            return false;
        }
    }
    return true;
}

bool pl_split_normals(const pl_normals_job *job, pl_position_range *range) {
    uint32_t doubt_count = 0;
    for (size_t at = 0; at < range->count; at++) {
        doubt_count += range->in_doubt[at];
    }
    if (doubt_count == 0) {
        return true;
    }
    pl_load *load = job->load;
    make_room(load, range, doubt_count);
    uint32_t width = window_width(job, range);
    corner_lists lists = {.job = job, .range = range};
    lists.heads = pl_allocate(load, width, sizeof *lists.heads);
    bool done = lists.heads && PL_APPEND(load, &lists.corners, (listed_corner){0}) &&
                split_windows(&lists, width);
    pl_release(load, lists.heads);
    pl_release(load, lists.faces.items);
    pl_release(load, lists.corners.items);
    pl_release(load, lists.fan.items);
    pl_release(load, lists.fan_scratch.items);
    return done;
}

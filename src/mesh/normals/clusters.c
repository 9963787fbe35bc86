/* Corners are joined by union-find: those of one smoothing group, or else those whose faces meet
 * along an edge that is no sharper than the crease angle. Sorting brings the candidates together,
 * so a position with very many faces takes n log n time. */
#include "mesh/normals/clusters.h"

#include "mesh/sort.h"

/* On an edge that has more faces than this, each is compared with only so many of the others. */
#define MOST_FACES_COMPARED 16
/* A sum has cancelled if it is shorter than this share of its weights. */
#define CANCELLED 1e-4

static uint32_t find_leader(pl_fan_corner *corners, uint32_t corner) {
    while (corners[corner].leader != corner) {
        corners[corner].leader = corners[corners[corner].leader].leader;
        corner = corners[corner].leader;
    }
    return corner;
}

static void join(pl_fan_corner *corners, uint32_t a, uint32_t b) {
    a = find_leader(corners, a);
    b = find_leader(corners, b);
    corners[PL_MAX(a, b)].leader = PL_MIN(a, b);
}

static bool group_precedes(const void *context, uint32_t a, uint32_t b) {
    const pl_fan_corner *corners = context;
    return corners[a].group < corners[b].group;
}

static void join_by_group(pl_corner_fan fan) {
    uint32_t *order = fan.scratch;
    for (uint32_t i = 0; i < fan.count; i++) {
        order[i] = i;
    }
    pl_sort(order, fan.count, order + fan.count, group_precedes, fan.corners);
    for (uint32_t i = 1; i < fan.count; i++) {
        if (fan.corners[order[i - 1]].group == fan.corners[order[i]].group) {
            join(fan.corners, order[i - 1], order[i]);
        }
    }
}

/* Edge 2i arrives at corner i, and edge 2i + 1 leaves it. */
static uint32_t far_end(const pl_fan_corner *corners, uint32_t edge) {
    return corners[edge / 2].neighbours[edge % 2];
}

static bool edge_precedes(const void *corners, uint32_t a, uint32_t b) {
    return far_end(corners, a) < far_end(corners, b);
}

/* Two faces on the same side of a surface run along their shared edge in opposite directions. */
static bool is_smooth(const pl_fan_corner *corners, uint32_t a, uint32_t b, double crease_cosine) {
    pl_vector first = corners[a / 2].normal;
    pl_vector second = corners[b / 2].normal;
    return a % 2 != b % 2 && pl_dot(first, second) >= crease_cosine && !pl_is_zero(first) &&
           !pl_is_zero(second);
}

/* For a few corners, trying every pair is quicker than sorting. */
static void join_all_pairs(pl_corner_fan fan, double crease_cosine) {
    uint32_t origins[MOST_FACES_COMPARED / 2];
    for (uint32_t i = 0; i < fan.count; i++) {
        origins[i] = fan.corners[i].neighbours[0];
    }
    for (uint32_t i = 0; i < fan.count; i++) {
        uint32_t across = 0;
        for (uint32_t j = 0; j < fan.count; j++) {
            across |= (uint32_t)(origins[j] == fan.corners[i].neighbours[1]) << j;
        }
        for (; across; across &= across - 1) {
            uint32_t j = pl_lowest_bit(across);
            if (is_smooth(fan.corners, 2 * i + 1, 2 * j, crease_cosine)) {
                join(fan.corners, i, j);
            }
        }
    }
}

static void join_sorted_edges(pl_corner_fan fan, double crease_cosine) {
    size_t edge_count = (size_t)fan.count * 2;
    uint32_t *edges = fan.scratch;
    for (size_t i = 0; i < edge_count; i++) {
        edges[i] = (uint32_t)i;
    }
    pl_sort(edges, edge_count, edges + edge_count, edge_precedes, fan.corners);
    for (size_t i = 0; i < edge_count; i++) {
        size_t end = PL_MIN(i + 1 + MOST_FACES_COMPARED, edge_count);
        for (size_t j = i + 1; j < end && !edge_precedes(fan.corners, edges[i], edges[j]); j++) {
            if (is_smooth(fan.corners, edges[i], edges[j], crease_cosine)) {
                join(fan.corners, edges[i] / 2, edges[j] / 2);
            }
        }
    }
}

static void join_across_edges(pl_corner_fan fan, double crease_cosine) {
    if (fan.count <= MOST_FACES_COMPARED / 2) {
        join_all_pairs(fan, crease_cosine);
    } else {
        join_sorted_edges(fan, crease_cosine);
    }
    for (uint32_t i = 1; i < fan.count; i++) {
        if (fan.corners[i - 1].face == fan.corners[i].face) {
            join(fan.corners, i - 1, i);
        }
    }
}

/* A leader comes before its followers, so its totals are cleared before they are added to. */
static void total_up(pl_corner_fan fan) {
    for (uint32_t i = 0; i < fan.count; i++) {
        pl_fan_corner *corner = &fan.corners[i];
        corner->sum = corner->front = (pl_vector){0, 0, 0};
        corner->weight = 0;
        corner->back_leader = PL_NONE;
        corner->leader = find_leader(fan.corners, i);
        pl_fan_corner *leader = &fan.corners[corner->leader];
        leader->sum = pl_plus(leader->sum, pl_scaled(corner->normal, corner->angle));
        leader->weight += corner->angle;
        if (pl_is_zero(leader->front)) {
            leader->front = corner->normal;
        }
    }
}

static bool has_cancelled(const pl_fan_corner *leader) {
    double shortest = CANCELLED * leader->weight;
    return pl_dot(leader->sum, leader->sum) <= shortest * shortest;
}

/* The two sides of a double-sided sheet cancel, so the back becomes a cluster of its own. */
static bool part_cancelled_clusters(pl_corner_fan fan) {
    bool parted = false;
    for (uint32_t i = 0; i < fan.count; i++) {
        pl_fan_corner *corner = &fan.corners[i];
        pl_fan_corner *leader = &fan.corners[corner->leader];
        if (has_cancelled(leader) && pl_dot(corner->normal, leader->front) < 0) {
            leader->back_leader = PL_MIN(leader->back_leader, i);
            corner->leader = leader->back_leader;
            parted = true;
        }
    }
    return parted;
}

uint32_t pl_cluster_corners(const pl_normals_job *job, pl_corner_fan fan) {
    for (uint32_t i = 0; i < fan.count; i++) {
        fan.corners[i].leader = i;
    }
    if (job->has_creases) {
        join_across_edges(fan, job->crease_cosine);
    } else {
        join_by_group(fan);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < fan.count; i++) {
        count += fan.corners[i].leader == i;
    }
    return count;
}

void pl_sum_clusters(pl_corner_fan fan) {
    total_up(fan);
    if (part_cancelled_clusters(fan)) {
        total_up(fan);
    }
    for (uint32_t i = 0; i < fan.count; i++) {
        if (fan.corners[i].leader == i && has_cancelled(&fan.corners[i])) {
            fan.corners[i].sum = fan.corners[i].front;
        }
    }
}

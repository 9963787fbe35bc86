/* Corners are joined if they are of one smoothing group, or else if their faces meet along an edge
 * that is no sharper than the crease angle. In a large fan, sorting brings the candidates together,
 * so a position with very many faces takes n log n time.
 *
 * While they are joined, a corner's membership is an earlier corner of its cluster, or itself if it
 * is the first: the leader. */
#include "mesh/normals/clusters.h"

#include "mesh/sort.h"

#define SMALL_FAN 8
/* On an edge that has more faces than this, each is compared with only so many of the others. */
#define MOST_FACES_COMPARED 16
/* A sum has cancelled if it is shorter than this share of its weights, and what rounding adds. */
#define CANCELLED 1e-4F
#define ROUNDING 1e-5F

static float dot_of(const float *a, const float *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static uint32_t find_leader(uint32_t *leaders, uint32_t corner) {
    while (leaders[corner] != corner) {
        leaders[corner] = leaders[leaders[corner]];
        corner = leaders[corner];
    }
    return corner;
}

static void join(uint32_t *leaders, uint32_t a, uint32_t b) {
    a = find_leader(leaders, a);
    b = find_leader(leaders, b);
    leaders[PL_MAX(a, b)] = PL_MIN(a, b);
}

static bool family_precedes(const void *context, uint32_t a, uint32_t b) {
    const pl_fan_corner *corners = context;
    return corners[a].family < corners[b].family;
}

static void join_families(pl_corner_fan fan) {
    uint32_t *order = fan.scratch;
    for (uint32_t i = 0; i < fan.count; i++) {
        order[i] = fan.memberships[i] = i;
    }
    pl_sort(order, fan.count, order + fan.count, family_precedes, fan.corners);
    for (uint32_t i = 1; i < fan.count; i++) {
        if (fan.corners[order[i - 1]].family == fan.corners[order[i]].family) {
            join(fan.memberships, order[i - 1], order[i]);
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

/* For edges with one far end. Two faces on the same side of a surface run along their shared edge
 * in opposite directions. */
static bool is_smooth(const pl_fan_corner *corners, uint32_t a, uint32_t b, float crease_cosine) {
    return (a % 2 != b % 2) &
           (dot_of(corners[a / 2].normal, corners[b / 2].normal) >= crease_cosine);
}

static void join_sorted_edges(pl_corner_fan fan, float crease_cosine) {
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
                join(fan.memberships, edges[i] / 2, edges[j] / 2);
            }
        }
    }
}

/* Bit j of byte i says that corners i and j are joined. */
static uint64_t link_between(uint32_t i, uint32_t j, bool is_joined) {
    return (uint64_t)is_joined << (8 * i + j) | (uint64_t)is_joined << (8 * j + i);
}

/* Which edges are smooth is hard to predict, so a small fan is joined without branching on that:
 * in a matrix of bits, which Warshall's algorithm closes. */
static void join_small_fan(pl_corner_fan fan, float crease_cosine) {
    uint8_t arriving_from[128] = {0}; /* a bit for each corner, by the low bits of a position */
    for (uint32_t i = 0; i < fan.count; i++) {
        arriving_from[fan.corners[i].neighbours[0] % sizeof arriving_from] |= (uint8_t)(1U << i);
    }
    uint64_t links = 0x8040201008040201U;
    for (uint32_t i = 0; i < fan.count; i++) {
        uint32_t to = fan.corners[i].neighbours[1];
        for (uint32_t left = arriving_from[to % sizeof arriving_from]; left; left &= left - 1) {
            uint32_t j = pl_lowest_bit(left);
            links |= link_between(i, j,
                                  (fan.corners[j].neighbours[0] == to) &
                                      is_smooth(fan.corners, 2 * i + 1, 2 * j, crease_cosine));
        }
        if (PL_UNLIKELY(i > 0 && fan.corners[i - 1].family == fan.corners[i].family)) {
            links |= link_between(i - 1, i, true);
        }
    }
    PL_UNROLLED
    for (uint32_t by = 0; by < SMALL_FAN; by++) {
        links |= (links >> by & 0x0101010101010101U) * (links >> 8 * by & 0xFF);
    }
    for (uint32_t i = 0; i < fan.count; i++) {
        fan.memberships[i] = pl_lowest_bit(links >> 8 * i);
    }
}

static void drop_corners_without_direction(pl_corner_fan *fan) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < fan->count; i++) {
        if (PL_UNLIKELY(kept < i)) {
            fan->corners[kept] = fan->corners[i];
        }
        kept += pl_has_direction(fan->corners[i].normal);
    }
    fan->count = kept;
}

void pl_cluster_corners(const pl_normals_job *job, pl_corner_fan *fan) {
    if (job->has_creases) {
        drop_corners_without_direction(fan);
    }
    if (job->has_creases && fan->count <= SMALL_FAN) {
        join_small_fan(*fan, job->crease_cosine);
    } else {
        join_families(*fan);
        if (job->has_creases) {
            join_sorted_edges(*fan, job->crease_cosine);
        }
    }
    /* An earlier corner has its cluster's number by now. */
    uint32_t *memberships = fan->memberships;
    uint32_t count = 0;
    for (uint32_t i = 0; i < fan->count; i++) {
        uint32_t earlier = memberships[i];
        memberships[i] = count;
        memberships[i] = memberships[earlier];
        count += earlier == i;
    }
    fan->cluster_count = count;
}

static void total_up(const pl_corner_fan *fan) {
    for (uint32_t i = 0; i < fan->cluster_count; i++) {
        fan->clusters[i] = (pl_cluster){.size = 0};
    }
    for (uint32_t i = fan->count; i-- > 0;) {
        const pl_fan_corner *corner = &fan->corners[i];
        pl_cluster *cluster = &fan->clusters[fan->memberships[i]];
        for (size_t axis = 0; axis < 3; axis++) {
            cluster->sum[axis] += corner->normal[axis] * corner->angle;
        }
        cluster->weight += corner->angle;
        if (pl_has_direction(corner->normal) || cluster->size == 0) {
            cluster->front = i;
        }
        cluster->size++;
    }
}

static bool has_cancelled(const pl_cluster *cluster) {
    float shortest = CANCELLED * cluster->weight + ROUNDING;
    return dot_of(cluster->sum, cluster->sum) <= shortest * shortest;
}

/* The two sides of a double-sided sheet cancel, so the back becomes a cluster of its own. */
static void part_cancelled_clusters(pl_corner_fan *fan) {
    for (uint32_t i = 0; i < fan->count; i++) {
        pl_cluster *cluster = &fan->clusters[fan->memberships[i]];
        if (has_cancelled(cluster) &&
            dot_of(fan->corners[i].normal, fan->corners[cluster->front].normal) < 0) {
            cluster->back = cluster->back ? cluster->back : fan->cluster_count++;
            fan->memberships[i] = cluster->back;
        }
    }
    total_up(fan);
}

void pl_sum_clusters(pl_corner_fan *fan) {
    total_up(fan);
    bool any_cancelled = false;
    for (uint32_t i = 0; i < fan->cluster_count; i++) {
        any_cancelled |= has_cancelled(&fan->clusters[i]);
    }
    if (any_cancelled) {
        part_cancelled_clusters(fan);
    }
    for (pl_cluster *cluster = fan->clusters; cluster < fan->clusters + fan->cluster_count;
         cluster++) {
        /* A corner by itself has its face's normal, whatever its weight. */
        const float *directions[2] = {cluster->sum, fan->corners[cluster->front].normal};
        const float *direction = directions[(cluster->size == 1) | has_cancelled(cluster)];
        float length = sqrtf(dot_of(direction, direction));
        length = length > 0 ? length : 1;
        for (size_t axis = 0; axis < 3; axis++) {
            cluster->sum[axis] = direction[axis] / length + 0.0F;
        }
    }
}

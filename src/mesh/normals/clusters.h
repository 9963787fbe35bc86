/* Sorts the corners at one position into clusters, each of which shares a normal. */
#ifndef PL_MESH_NORMALS_CLUSTERS_H
#define PL_MESH_NORMALS_CLUSTERS_H

#include "mesh/normals/job.h"

typedef struct pl_fan_corner {
    float normal[3]; /* of its face */
    float angle;
    uint32_t corner;
    uint32_t family; /* always smooth together: its face if there are creases, or its group */
    uint32_t neighbours[2]; /* the positions before and after it in its face */
} pl_fan_corner;

typedef struct pl_cluster {
    float sum[3]; /* in the end its normal, or zero if it has none */
    float weight;
    uint32_t size;
    uint32_t front; /* its first corner whose face has a direction, if any has */
    uint32_t back;  /* the cluster that was parted from it, or 0 */
} pl_cluster;

typedef struct pl_corner_fan {
    pl_fan_corner *corners; /* in the file's order */
    uint32_t count;
    uint32_t *memberships; /* for each corner, its cluster */
    uint32_t *scratch;     /* PL_FAN_SCRATCH - 1 for each corner */
    pl_cluster *clusters;  /* room for one for each corner */
    uint32_t cluster_count;
} pl_corner_fan;

#define PL_FAN_SCRATCH 5

/* Sets the memberships and the count of clusters. If there are creases, it first drops the corners
 * of faces that have no direction. */
void pl_cluster_corners(const pl_normals_job *job, pl_corner_fan *fan);

/* Gives each cluster its normal, and may part some in two. */
void pl_sum_clusters(pl_corner_fan *fan);

#endif

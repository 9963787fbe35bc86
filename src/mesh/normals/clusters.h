/* Sorts the corners at one position into clusters, each of which shares a normal. */
#ifndef PL_MESH_NORMALS_CLUSTERS_H
#define PL_MESH_NORMALS_CLUSTERS_H

#include "mesh/normals/job.h"

typedef struct pl_fan_corner {
    pl_vector normal; /* of its face */
    float angle;
    uint32_t corner, face, group;
    uint32_t neighbours[2]; /* the positions before and after it in its face */

    /* Results. The first corner of a cluster leads it. */
    uint32_t leader;
    pl_vector sum; /* in a leader: the direction of the cluster's normal; zero if it has none */

    double weight;   /* in a leader */
    pl_vector front; /* in a leader: the first normal in the cluster that isn't zero */
    uint32_t back_leader;
} pl_fan_corner;

/* The corners at one position, in the file's order. */
typedef struct pl_corner_fan {
    pl_fan_corner *corners;
    uint32_t count;
    uint32_t *scratch; /* PL_FAN_SCRATCH for each corner */
} pl_corner_fan;

#define PL_FAN_SCRATCH 4

/* Returns how many clusters there are. Needs no angles yet. */
uint32_t pl_cluster_corners(const pl_normals_job *job, pl_corner_fan fan);

/* Fills in the results. */
void pl_sum_clusters(pl_corner_fan fan);

#endif

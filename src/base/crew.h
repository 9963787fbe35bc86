/* The threads that help one load. They start when a job first wants them and stay until the load
 * ends, since starting a thread takes longer than most steps of an everyday model. */
#ifndef PL_BASE_CREW_H
#define PL_BASE_CREW_H

#include "base/load.h"

/* A job that helpers may join. Each calls `job` with its own index, from 1 to `wanted`. */
typedef struct pl_offer {
    plinth_job_fn *job;
    void *context;
    uint32_t wanted;

    struct pl_offer *next;
    uint32_t joined;
    atomic_uint working;
} pl_offer;

/* These three are for the thread that called the load. Helpers take the oldest offer first. None
 * may come, so the caller must be ready to do the whole job. */
void pl_make_offer(pl_load *load, pl_offer *offer);

/* Lets no more helpers join, and waits for those that did. */
void pl_close_offer(pl_load *load, pl_offer *offer);

/* Ends the helpers' threads. No offer may be open. */
void pl_dismiss_crew(pl_load *load);

#endif

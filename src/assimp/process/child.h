/* A child process that can crash, hang or run out of memory without harm to the caller. It is a
 * fork, so it needs no program to be installed, and it sees the load's memory as that was. */
#ifndef PL_ASSIMP_PROCESS_CHILD_H
#define PL_ASSIMP_PROCESS_CHILD_H

#include "assimp/process/pipe.h"

#include <sys/types.h>

typedef struct pl_allowance {
    uint64_t bytes;   /* of memory, beyond what the child started with */
    uint64_t seconds; /* of processor time */
} pl_allowance;

typedef struct pl_child {
    pid_t id;
    pl_pipe pipe;
} pl_child;

/* What the child does. It must not call the options' callbacks, or use the load. */
typedef void pl_child_fn(pl_pipe *pipe, const void *context);

/* False if the load failed. */
bool pl_start_child(pl_load *load, pl_child *child, pl_child_fn *run, const void *context);

/* Ends the child. False if the load has failed, as it does if the child overran its allowance. */
bool pl_end_child(pl_child *child);

/* The allowance grows with the files that are read. The load works it out, and the child takes it
 * on. */
pl_allowance pl_renew_allowance(pl_pipe *pipe);
void pl_accept_allowance(pl_allowance allowance);

#endif

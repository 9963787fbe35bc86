/* One end of the two-way stream of bytes between a load and its child process. */
#ifndef PL_ASSIMP_PROCESS_PIPE_H
#define PL_ASSIMP_PROCESS_PIPE_H

#include "base/span.h"

#define PL_PIPE_BUFFER_SIZE 16384

/* What the child's next bytes are. */
typedef enum pl_pipe_message {
    PL_MESSAGE_FIND_FILE, /* see files.h */
    PL_MESSAGE_READ_FILE,
    PL_MESSAGE_ERROR, /* Assimp's, as an aiString */
    PL_MESSAGE_SCENE  /* see transfer.h */
} pl_pipe_message;

typedef struct pl_pipe {
    pl_load *load; /* NULL at the child's end */
    int socket;
    double patience, waited; /* the seconds that the load will wait in all, and has waited */
    pl_span unread;          /* received, but not yet asked for */
    size_t unsent;
    char incoming[PL_PIPE_BUFFER_SIZE], outgoing[PL_PIPE_BUFFER_SIZE];
} pl_pipe;

/* These return false if the other end is gone, if patience ran out, or if the load was cancelled.
 * Only the last of those fails the load. Bytes are held back until a flush or a receive. */
bool pl_pipe_send(pl_pipe *pipe, const void *bytes, size_t size);
bool pl_pipe_flush(pl_pipe *pipe);
bool pl_pipe_receive(pl_pipe *pipe, void *bytes, size_t size);

#endif

/* The child can open no file. It asks the load, which serves it through the options' callbacks and
 * within the model's reach. */
#ifndef PL_ASSIMP_PROCESS_FILES_H
#define PL_ASSIMP_PROCESS_FILES_H

#include "assimp/process/library.h"
#include "assimp/process/pipe.h"
#include "files/find/find.h"

typedef struct pl_assimp_model {
    const char *name;   /* what Assimp is to call it */
    pl_span bytes;      /* which the child has from the start */
    const char *advice; /* for the user, if Assimp fails */
} pl_assimp_model;

typedef struct pl_assimp_files {
    struct aiFileIO callbacks;
    pl_pipe *pipe;
    pl_assimp_model model;
} pl_assimp_files;

/* In the child: readies `files->callbacks` for Assimp. */
void pl_assimp_connect_files(pl_assimp_files *files, pl_pipe *pipe, pl_assimp_model model);

/* In the load: answers PL_MESSAGE_FIND_FILE or PL_MESSAGE_READ_FILE. False if either the load or
 * the pipe failed. */
bool pl_assimp_serve_file(pl_pipe *pipe, pl_finder *finder, pl_pipe_message request);

#endif

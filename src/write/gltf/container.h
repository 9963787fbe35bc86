/* Sends a finished document on its way, as a GLB or as JSON. */
#ifndef PL_WRITE_GLTF_CONTAINER_H
#define PL_WRITE_GLTF_CONTAINER_H

#include "write/gltf/writer.h"
#include "write/stream.h"

typedef struct pl_destination {
    bool is_json;
    pl_sink file;
    pl_sink buffer;          /* of JSON; without one, the buffer is a data URI */
    const char *buffer_name; /* if there is one */
} pl_destination;

/* Ends the document's text, and gives the size of what will go to destination->file. */
bool pl_finish_document(pl_writer *writer, const pl_destination *destination, uint64_t *size);

bool pl_send_document(pl_writer *writer, const pl_destination *destination, uint64_t size);

#endif

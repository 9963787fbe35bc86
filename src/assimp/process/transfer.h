/* Copies Assimp's scene from the child to the load. The same code runs at both ends of the pipe, so
 * the two can't disagree: "to pass" is to send in the child, and to receive in the load. */
#ifndef PL_ASSIMP_PROCESS_TRANSFER_H
#define PL_ASSIMP_PROCESS_TRANSFER_H

#include "assimp/process/pipe.h"
#include "base/array.h"
#include "base/span.h"

#include <assimp/scene.h>

/* Whatever the child sends, the copy is sound: strings end, arrays are as long as their counts say,
 * no list holds NULL, and the nodes form a tree. It has only the fields that plinth reads, and
 * their values can be anything. */
typedef struct pl_assimp_copy {
    struct aiScene scene;
    struct aiString generator, copyright;
    PL_ARRAY(void *) blocks; /* its arrays */
} pl_assimp_copy;

static inline pl_span pl_assimp_span(const struct aiString *string) {
    return (pl_span){string->data, PL_MIN(string->length, sizeof string->data - 1)};
}

/* As much of `text` as fits. */
struct aiString pl_assimp_string(const char *text);

/* These return false if either the load or the pipe failed. The load's end starts from zero. */
bool pl_assimp_pass_string(pl_pipe *pipe, struct aiString *string);
bool pl_assimp_pass_scene(pl_pipe *pipe, pl_assimp_copy *copy);

void pl_assimp_release_copy(pl_load *load, pl_assimp_copy *copy);

#endif

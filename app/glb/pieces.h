/* Splits a matrix into what glTF's nodes can hold. */
#ifndef APP_GLB_PIECES_H
#define APP_GLB_PIECES_H

#include <plinth/plinth.h>

/* A point is scaled, rotated and translated. */
typedef struct trs {
    float translation[3], rotation[4], scale[3];
} trs;

/* A point goes through `inner`, which only rotates, and then through `outer`. */
typedef struct matrix_pieces {
    trs outer, inner;
    bool is_sheared; /* if not, `inner` does nothing */
} matrix_pieces;

extern const trs identity_trs;

matrix_pieces split_matrix(const float matrix[16]);

/* True if they are the same transform, as far as floats can tell. */
bool trs_matches(const trs *pieces, const float matrix[16]);

/* Turns -z to `direction`, and +y as near to `up` as it then can. */
trs aim(const float direction[3], const float up[3]);

bool floats_equal(const float *first, const float *second, size_t count);

#endif

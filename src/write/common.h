/* What the glTF and USDZ writers both build on.
 *
 * A write runs in a pl_load, which owns its memory and holds its first error. Most functions of a
 * writer can fail in no other way, so they return nothing, and the failure is noticed later. */
#ifndef PL_WRITE_COMMON_H
#define PL_WRITE_COMMON_H

#include "base/array.h"
#include "base/diagnostics.h"
#include "base/math/matrix.h"
#include "base/table.h"

#include <plinth/write.h>

typedef PL_ARRAY(pl_span) pl_spans;

/* A table's key, from a struct or an array that has no padding. */
#define PL_KEY_OF(value) ((pl_span){(const char *)&(value), sizeof(value)})

#endif

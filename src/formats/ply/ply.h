/* PLY, as text or binary in either byte order. See docs/ply-and-stl.md. */
#ifndef PL_FORMATS_PLY_PLY_H
#define PL_FORMATS_PLY_PLY_H

#include "formats/reader.h"

extern const plinth_reader pl_ply_reader;

#endif

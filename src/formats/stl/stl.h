/* STL, as text or binary. See docs/ply-and-stl.md. */
#ifndef PL_FORMATS_STL_STL_H
#define PL_FORMATS_STL_STL_H

#include "formats/reader.h"

extern const plinth_reader pl_stl_reader;

#endif

/* The reader of Collada 1.4 and 1.5. */
#ifndef PL_FORMATS_COLLADA_COLLADA_H
#define PL_FORMATS_COLLADA_COLLADA_H

#include "formats/reader.h"

extern const plinth_reader pl_collada_reader;

#endif

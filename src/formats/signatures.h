/* Formats that only libplinth-assimp reads. The core knows them so that it can point to it. */
#ifndef PL_FORMATS_SIGNATURES_H
#define PL_FORMATS_SIGNATURES_H

#include "base/span.h"

/* "3ds" or "x" if a file's first bytes prove it to be one, and otherwise NULL. */
const char *pl_identify_assimp_format(pl_span start);

#endif

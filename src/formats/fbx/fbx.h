/* FBX, as text or binary. See docs/fbx.md. */
#ifndef PL_FORMATS_FBX_FBX_H
#define PL_FORMATS_FBX_FBX_H

#include "formats/reader.h"

extern const plinth_reader pl_fbx_reader;

#endif

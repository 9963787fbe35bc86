/* Deflated arrays, through whichever library the build has. */
#ifndef PL_FORMATS_FBX_SYNTAX_INFLATE_H
#define PL_FORMATS_FBX_SYNTAX_INFLATE_H

#include "formats/fbx/syntax/document.h"

/* Fails the load unless the record's array inflates to exactly `size` bytes. From any thread. */
bool pl_fbx_inflate(const pl_fbx_document *document, const pl_fbx_record *record, void *out,
                    size_t size);

#endif

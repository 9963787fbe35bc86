/* What the XML formats need before Assimp sees them. It reads no UTF-16, and takes an X3D file that
 * stops halfway for an empty scene. */
#ifndef PL_ASSIMP_XML_H
#define PL_ASSIMP_XML_H

#include "base/span.h"

/* If `text`, which is a block, is XML in UTF-16, swaps it for a new one in UTF-8. Fails the load if
 * it is XML that leaves an element open. Anything else is left alone. */
bool pl_prepare_xml(pl_load *load, pl_span *text);

#endif

/* Many exporters print their XML, with names and paths as the artist typed them. This makes such
 * text well formed, on the same lines:
 *
 * - a byte that is not UTF-8 is read as Latin-1, and a control character as a space;
 * - an '&' that starts no reference, a '<' that starts no tag, a quote that ends no value and a
 *   "]]>" are plain text;
 * - a repeated attribute is renamed, and names of elements and attributes become ASCII;
 * - comments and the declaration, which may be misplaced or name the wrong encoding, are dropped.
 */
#ifndef PL_TEXT_XML_MEND_H
#define PL_TEXT_XML_MEND_H

#include "base/span.h"

/* Replaces `text` with a copy in UTF-8. False if the load failed. */
bool pl_xml_mend(pl_load *load, pl_span *text);

#endif

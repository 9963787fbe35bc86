/* XML as a tree of elements, parsed by expat. Names are compared without their namespace prefixes.
 * The tree is scratch memory, and may point into the text, which must outlive it. */
#ifndef PL_TEXT_XML_XML_H
#define PL_TEXT_XML_XML_H

#include "base/array.h"
#include "base/diagnostics.h"
#include "base/span.h"

#ifdef PL_HAS_EXPAT
#define PL_READS_XML true
#else
#define PL_READS_XML false /* and pl_xml_parse says why */
#endif

typedef struct pl_xml_element {
    const char *name;              /* without its prefix */
    const char *const *attributes; /* a name and a value in turn, and then NULL */
    /* What it holds before its first child, as UTF-8, untrimmed, with references and CDATA
     * resolved. It is not NUL-terminated. */
    pl_span text;
    bool is_bulk; /* `text` is its whole content, as it stands in the source */
    struct pl_xml_element *parent, *first_child, *next_sibling;
    size_t offset; /* of its start tag in the text */
    void *user;    /* NULL, for the reader to remember what it made of the element */
} pl_xml_element;

typedef struct pl_xml_document {
    pl_load *load;
    const char *path; /* for messages */
    pl_span source;
    /* Elements that may hold megabytes, with spaces between the names, such as "float_array p".
     * Where they hold only plain text and empty elements, expat never sees that: their `text` is
     * all of it, as a piece of `source`, and they have no children. */
    const char *bulk_names;
    /* Elements of this name, if any, may nest 16 times as deep as others: a rope has many joints.
     */
    const char *node_name;
    bool is_optional; /* the model can do without it, so faulty text is a warning and a NULL root */
    pl_xml_element *root; /* set by pl_xml_parse, which may also put a mended copy in `source` */
    PL_ARRAY(size_t) line_counts;
} pl_xml_document;

/* Fails the load, with the line, unless the text is within the depth limit, and well formed or
 * faulty only in the ways that mend.h lists. */
bool pl_xml_parse(pl_xml_document *document);

/* Each of these takes NULL for an element, and then gives NULL, so that calls can be chained. */

/* The first child with this name, or NULL. */
pl_xml_element *pl_xml_child(const pl_xml_element *parent, const char *name);

/* The next sibling with the same name, or NULL. */
pl_xml_element *pl_xml_next(const pl_xml_element *element);

/* The attribute's value, or NULL. */
const char *pl_xml_attribute(const pl_xml_element *element, const char *name);

#define PL_XML_EACH(child, parent, name)                                                           \
    for (pl_xml_element * (child) = pl_xml_child(parent, name); (child);                           \
         (child) = pl_xml_next(child))

/* Where an element or a byte is, for a message. For one thread at a time. */
pl_place pl_xml_place(pl_xml_document *document, const pl_xml_element *element);
pl_place pl_xml_place_at(pl_xml_document *document, size_t offset);

/* Whether the first bytes of a file show a root element of this name. */
bool pl_xml_has_root(pl_span start, const char *name);

/* For text that expat doesn't see. */

/* "m:color" gives "color". */
pl_span pl_xml_local_name(pl_span name);

/* The local name of the tag whose '<' starts the text. */
pl_span pl_xml_tag_name(pl_span tag);

/* What follows the first `ending` in the text; nothing if there is none. */
pl_span pl_xml_skip_past(pl_span text, const char *ending);

#endif

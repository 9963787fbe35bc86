/* Reads an element's children as the rows of a table, whether expat parsed them or they were left
 * as bulk text, such as <vertex x="1" y="2" z="3"/><vertex x="4" y="5" z="6"/>. */
#ifndef PL_TEXT_XML_ROWS_H
#define PL_TEXT_XML_ROWS_H

#include "text/xml/xml.h"

/* The rows that are still to come. A piece of the text may stand for all of it, if it is cut just
 * before a '<'. */
typedef struct pl_xml_rows {
    pl_span text;
    const pl_xml_element *child;
    const char *name; /* of the rows; elements of any other are passed over */
    /* Of the last row: its offset in the source, and whether it was not well formed. */
    const char *source;
    size_t offset;
    bool is_faulty;
} pl_xml_rows;

/* `parent` may be NULL. */
pl_xml_rows pl_xml_rows_of(const pl_xml_document *document, const pl_xml_element *parent,
                           const char *name);

/* Gives the next row's value for each of `count` attributes, trimmed, or NULL spans for those that
 * it lacks. False at the end, or at a faulty row. From any thread. */
bool pl_xml_next_row(pl_xml_rows *rows, const char *const *names, size_t count, pl_span *values);

#endif

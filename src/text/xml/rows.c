/* Bulk text holds only empty elements, with no references or comments, so its grammar is small. */
#include "text/xml/rows.h"

#include "text/words.h"

pl_xml_rows pl_xml_rows_of(const pl_xml_document *document, const pl_xml_element *parent,
                           const char *name) {
    pl_xml_rows rows = {.text = {"", 0}, .name = name, .source = document->source.start};
    if (parent) {
        rows.child = parent->first_child;
        rows.text = parent->is_bulk ? parent->text : rows.text;
    }
    return rows;
}

static const char *skip_blanks(const char *at, const char *end) {
    while (at < end && pl_is_blank(*at)) {
        at++;
    }
    return at;
}

static const char *skip_name(const char *at, const char *end) {
    while (at < end && !pl_is_blank(*at) && *at != '=' && *at != '/' && *at != '>' && *at != '<') {
        at++;
    }
    return at;
}

/* Returns the end of the attribute that starts at `at`, or NULL if there is none. */
static const char *read_attribute(const char *at, const char *end, pl_span *name, pl_span *value) {
    *name = pl_span_between(at, skip_name(at, end));
    at = skip_blanks(at + name->size, end);
    if (name->size == 0 || at == end || *at != '=') {
        return NULL;
    }
    at = skip_blanks(at + 1, end);
    if (at == end || (*at != '"' && *at != '\'')) {
        return NULL;
    }
    const char *close = at + 1;
    while (close < end && *close != *at && *close != '<') {
        close++;
    }
    *value = pl_span_between(at + 1, close);
    return close < end && *close == *at ? close + 1 : NULL;
}

/* Returns the end of the tag, or NULL if it is faulty. */
static const char *read_attributes(const char *at, const char *end, const char *const *names,
                                   size_t count, pl_span *values) {
    for (size_t i = 0; i < count; i++) {
        values[i] = (pl_span){0};
    }
    while ((at = skip_blanks(at, end)) < end && *at != '/') {
        pl_span name;
        pl_span value;
        at = read_attribute(at, end, &name, &value);
        if (!at) {
            return NULL;
        }
        name = pl_xml_local_name(name);
        for (size_t i = 0; name.size > 0 && i < count; i++) {
            if (names[i][0] == name.start[0] && pl_span_equals(name, pl_span_of(names[i]))) {
                values[i] = pl_trim(value);
                break;
            }
        }
    }
    return end - at >= 2 && at[1] == '>' ? at + 2 : NULL;
}

static bool next_in_text(pl_xml_rows *rows, const char *const *names, size_t count,
                         pl_span *values) {
    const char *end = rows->text.start + rows->text.size;
    for (const char *at = rows->text.start; (at = skip_blanks(at, end)) < end;) {
        rows->offset = (size_t)(at - rows->source);
        pl_span name = pl_span_between(at + 1, skip_name(at + 1, end));
        at = *at == '<' ? read_attributes(name.start + name.size, end, names, count, values) : NULL;
        if (!at) {
            rows->is_faulty = true;
            break;
        }
        if (pl_span_equals(pl_xml_local_name(name), pl_span_of(rows->name))) {
            rows->text = pl_span_between(at, end);
            return true;
        }
    }
    rows->text = (pl_span){end, 0};
    return false;
}

bool pl_xml_next_row(pl_xml_rows *rows, const char *const *names, size_t count, pl_span *values) {
    while (rows->child && strcmp(rows->child->name, rows->name) != 0) {
        rows->child = rows->child->next_sibling;
    }
    if (!rows->child) {
        return next_in_text(rows, names, count, values);
    }
    for (size_t i = 0; i < count; i++) {
        const char *value = pl_xml_attribute(rows->child, names[i]);
        values[i] = value ? pl_trim(pl_span_of(value)) : (pl_span){0};
    }
    rows->offset = rows->child->offset;
    rows->child = rows->child->next_sibling;
    return true;
}

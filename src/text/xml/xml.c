/* Looking things up in an XML tree. */
#include "text/xml/xml.h"

#include "text/words.h"

static pl_xml_element *first_named(pl_xml_element *element, const char *name) {
    while (element && strcmp(element->name, name) != 0) {
        element = element->next_sibling;
    }
    return element;
}

pl_xml_element *pl_xml_child(const pl_xml_element *parent, const char *name) {
    return parent ? first_named(parent->first_child, name) : NULL;
}

pl_xml_element *pl_xml_next(const pl_xml_element *element) {
    return element ? first_named(element->next_sibling, element->name) : NULL;
}

pl_span pl_xml_local_name(pl_span name) {
    const char *colon = name.size > 0 ? memchr(name.start, ':', name.size) : NULL;
    return colon ? pl_span_between(colon + 1, name.start + name.size) : name;
}

const char *pl_xml_attribute(const pl_xml_element *element, const char *name) {
    const char *prefixed = NULL;
    for (const char *const *pair = element ? element->attributes : NULL; pair && *pair; pair += 2) {
        const char *colon = strchr(pair[0], ':');
        if (strcmp(pair[0], name) == 0) {
            return pair[1];
        }
        if (colon && strcmp(colon + 1, name) == 0 && strncmp(pair[0], "xmlns:", 6) != 0) {
            prefixed = pair[1];
        }
    }
    return prefixed;
}

pl_place pl_xml_place_at(pl_xml_document *document, size_t offset) {
    enum {
        STRETCH = 4096
    };
    const char *text = document->source.start;
    offset = PL_MIN(offset, document->source.size);
    /* Each entry counts the lines before one stretch, so no stretch is counted through twice. */
    size_t at = PL_MIN(offset / STRETCH, document->line_counts.count);
    size_t line = at > 0 ? document->line_counts.items[at - 1] : 0;
    for (at *= STRETCH; at < offset; at++) {
        bool has_feed = at + 1 < document->source.size && text[at + 1] == '\n';
        line += text[at] == '\n' || (text[at] == '\r' && !has_feed);
        if ((at + 1) % STRETCH == 0 && !PL_APPEND(document->load, &document->line_counts, line)) {
            break;
        }
    }
    return (pl_place){.file = document->path, .line = line + 1};
}

pl_place pl_xml_place(pl_xml_document *document, const pl_xml_element *element) {
    return element ? pl_xml_place_at(document, element->offset)
                   : (pl_place){.file = document->path};
}

pl_span pl_xml_skip_past(pl_span text, const char *ending) {
    pl_span wanted = pl_span_of(ending);
    while (text.size > 0 && !pl_span_starts_with(text, wanted)) {
        text = (pl_span){text.start + 1, text.size - 1};
    }
    size_t size = PL_MIN(text.size, wanted.size);
    return (pl_span){text.start + size, text.size - size};
}

pl_span pl_xml_tag_name(pl_span tag) {
    size_t end = 1;
    while (end < tag.size && !pl_is_blank(tag.start[end]) && !strchr("<>/", tag.start[end])) {
        end++;
    }
    return pl_xml_local_name((pl_span){tag.start + 1, end - 1});
}

/* Keeping only ASCII makes UTF-16 and byte order marks no special case. */
bool pl_xml_has_root(pl_span start, const char *name) {
    char ascii[1024];
    pl_span text = {ascii, 0};
    for (size_t i = 0; i < start.size && text.size < sizeof ascii; i++) {
        ascii[text.size] = start.start[i];
        text.size += start.start[i] != 0 && (unsigned char)start.start[i] < 0x80;
    }
    text = pl_trim(text);
    while (text.size > 1 && text.start[0] == '<' && strchr("?!", text.start[1])) {
        bool is_comment = pl_span_starts_with(text, pl_span_of("<!--"));
        text = pl_trim(pl_xml_skip_past(text, is_comment ? "-->" : ">"));
    }
    return text.size > 0 && text.start[0] == '<' &&
           pl_span_equals(pl_xml_tag_name(text), pl_span_of(name));
}

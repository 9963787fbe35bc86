/* Builds the tree from expat's events.
 *
 * Nearly all of a large model is numbers, which a reader converts far faster than expat passes over
 * them. So expat is fed up to the end of each start tag that has a bulk name. If it then reports
 * that very tag, which shows that this was no comment or CDATA, the feed goes on at the end tag. */
#include "text/xml/xml.h"

#ifdef PL_HAS_EXPAT

#include "base/heap.h"
#include "base/limits.h"
#include "text/words.h"
#include "text/xml/mend.h"

#include <expat.h>

#define MOST_ATTRIBUTES                                                                            \
    256 /* they are searched from the first, as often as their element is named */
#define FEED_SIZE ((size_t)1 << 16)
#define LARGEST_FEED ((size_t)1 << 29)

typedef struct parser {
    pl_xml_document *document;
    pl_load *load;
    XML_Parser expat;
    pl_xml_element *open, *last_closed;
    size_t depth;        /* in sixteenths */
    PL_ARRAY(char) text; /* of the open element, until its first child */
    size_t fed, skipped; /* how far the source is done, and how much of that expat never saw */
    size_t reported;     /* the offset of expat's last event */
    size_t unplain_to;   /* no content that starts before this is plain */
    bool is_done;
} parser;

/* ---- Events -------------------------------------------------------------------------------- */

static size_t event_offset(parser *p) {
#if XML_MAJOR_VERSION > 2 || XML_MINOR_VERSION >= 9
    int64_t index = XML_GetCurrentByteIndex64(p->expat);
#else
    int64_t index = XML_GetCurrentByteIndex(p->expat);
#endif
    p->reported = PL_MIN((size_t)PL_MAX(index, 0) + p->skipped, p->document->source.size);
    return p->reported;
}

static void stop(parser *p) {
    p->is_done = true;
    XML_StopParser(p->expat, XML_FALSE);
}

static bool keep_text(parser *p) {
    pl_span text = {p->text.items, p->text.count};
    p->text.count = 0;
    if (text.size > 0) {
        p->open->text = (pl_span){pl_scratch_string(p->load, text), text.size};
    }
    return !pl_failed(p->load);
}

/* The element, its list of attributes and all of its strings are one record. */
static pl_xml_element *new_element(parser *p, const char *name, const char **attributes) {
    name = pl_xml_local_name(pl_span_of(name)).start;
    size_t count = 0;
    size_t text_size = strlen(name) + 1;
    for (; attributes[count]; count++) {
        text_size += strlen(attributes[count]) + 1;
    }
    if (count / 2 > MOST_ATTRIBUTES) {
        pl_fail(p->load, PLINTH_ERROR_LIMIT, pl_xml_place_at(p->document, event_offset(p)),
                "an element has more than %d attributes", MOST_ATTRIBUTES);
        return NULL;
    }
    pl_xml_element *element =
        pl_scratch_record(p->load, sizeof *element + (count + 1) * sizeof(char *) + text_size, 1);
    if (!element) {
        return NULL;
    }
    const char **list = (const char **)(element + 1);
    char *strings = (char *)(list + count + 1);
    for (size_t i = 0; i < count; i++) {
        size_t size = strlen(attributes[i]) + 1;
        list[i] = memcpy(strings, attributes[i], size);
        strings += size;
    }
    *element = (pl_xml_element){.name = memcpy(strings, name, strlen(name) + 1),
                                .attributes = list,
                                .text = {"", 0},
                                .parent = p->open,
                                .offset = event_offset(p)};
    return element;
}

static size_t depth_of(const parser *p, const pl_xml_element *element) {
    const char *node_name = p->document->node_name;
    return node_name && strcmp(element->name, node_name) == 0 ? 1 : 16;
}

static void XMLCALL on_start(void *user, const char *name, const char **attributes) {
    parser *p = user;
    pl_xml_element *element = keep_text(p) ? new_element(p, name, attributes) : NULL;
    p->depth += element ? depth_of(p, element) : 0;
    if (element && pl_is_too_deep(p->load, (p->depth + 15) / 16)) {
        pl_fail_too_deep(p->load, pl_xml_place(p->document, element), "its XML is");
    }
    if (!element || pl_failed(p->load)) {
        stop(p);
        return;
    }
    pl_xml_element **link = !p->open               ? &p->document->root
                            : p->open->first_child ? &p->last_closed->next_sibling
                                                   : &p->open->first_child;
    *link = p->open = element;
}

/* Whatever follows the root element is ignored. */
static void XMLCALL on_end(void *user, const char *name) {
    (void)name;
    parser *p = user;
    if (p->is_done) {
        return;
    }
    bool kept = keep_text(p);
    p->last_closed = p->open;
    p->open = p->open->parent;
    event_offset(p);
    p->depth -= depth_of(p, p->last_closed);
    if (!p->open || !kept) {
        stop(p);
    }
}

static void XMLCALL on_text(void *user, const char *text, int size) {
    parser *p = user;
    event_offset(p);
    if (p->is_done || p->open->first_child || size == 0) {
        return;
    }
    if (!PL_RESERVE(p->load, &p->text, (size_t)size)) {
        stop(p);
        return;
    }
    memcpy(p->text.items + p->text.count, text, (size_t)size);
    p->text.count += (size_t)size;
}

/* Entities could name other files, and they and default values can grow a few bytes into gigabytes.
 */
static void refuse_declaration(parser *p) {
    pl_fail(p->load, PLINTH_ERROR_DATA, pl_xml_place_at(p->document, event_offset(p)),
            "its DOCTYPE declares entities or attributes, which no model needs; remove it");
    stop(p);
}

static void XMLCALL on_entity(void *user, const char *name, int is_parameter, const char *value,
                              int size, const char *base, const char *system_id,
                              const char *public_id, const char *notation) {
    (void)name, (void)is_parameter, (void)value, (void)size;
    (void)base, (void)system_id, (void)public_id, (void)notation;
    refuse_declaration(user);
}

static void XMLCALL on_attribute_list(void *user, const char *element, const char *name,
                                      const char *type, const char *value, int is_required) {
    (void)element, (void)name, (void)type, (void)value, (void)is_required;
    refuse_declaration(user);
}

/* Expat knows Latin-1, from which Windows' code page 1252 differs in 27 characters. */
static int XMLCALL on_encoding(void *user, const char *name, XML_Encoding *encoding) {
    static const uint16_t from_0x80[32] = {
        0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178};
    (void)user;
    for (int byte = 0; byte < 256; byte++) {
        encoding->map[byte] = byte >> 5 == 4 ? from_0x80[byte & 31] : byte;
    }
    return pl_span_is_among(pl_span_of(name), "windows-1252 cp1252 latin1 latin-1");
}

/* ---- Feeding ------------------------------------------------------------------------------- */

/* Expat parses an unfinished token again with each feed, so feeds grow with it. */
static size_t least_feed(const parser *p) {
    return p->fed > p->reported ? p->fed - p->reported : 0;
}

static bool feed_to(parser *p, size_t end) {
    const pl_span source = p->document->source;
    do {
        size_t size = PL_MIN(end - p->fed, PL_MIN(PL_MAX(FEED_SIZE, least_feed(p)), LARGEST_FEED));
        const char *start = source.start + p->fed;
        p->fed += size;
        if (XML_Parse(p->expat, start, (int)size, p->fed == source.size) != XML_STATUS_OK ||
            !pl_progress(p->load, 0, 1)) {
            return false;
        }
    } while (p->fed < end);
    return true;
}

/* The next thing that looks like a start tag with a bulk name; at the end, an empty one. */
static pl_span find_bulk_tag(const parser *p, size_t from) {
    const pl_xml_document *document = p->document;
    const char *end = document->source.start + document->source.size;
    const char *at = document->bulk_names ? document->source.start + from : end;
    for (; at < end && (at = memchr(at, '<', (size_t)(end - at))) != NULL; at++) {
        pl_span name = pl_xml_tag_name(pl_span_between(at, end));
        if (name.size > 0 && pl_span_is_among(name, document->bulk_names)) {
            const char *close = memchr(at, '>', (size_t)(end - at));
            return close ? pl_span_between(at, close + 1) : (pl_span){end, 0};
        }
    }
    return (pl_span){end, 0};
}

/* True at a reference, an end tag, a comment, CDATA or an instruction. */
static inline bool ends_plain(const char *at) {
    return (at[0] == '&') | ((at[0] == '<') & ((at[1] == '/') | (at[1] == '!') | (at[1] == '?')));
}

/* The inner loop has no branch, so that compilers give it vectors. */
static size_t find_plain_end(pl_span source, size_t at) {
    enum {
        BLOCK = 128
    };
    for (; source.size - at > BLOCK; at += BLOCK) {
        uint8_t found = 0;
        for (size_t i = 0; i < BLOCK; i++) {
            found |= (uint8_t)ends_plain(source.start + at + i);
        }
        if (found) {
            break;
        }
    }
    while (at + 1 < source.size && !ends_plain(source.start + at)) {
        at++;
    }
    return at;
}

static void skip_plain_content(parser *p) {
    const pl_span source = p->document->source;
    if (p->fed < p->unplain_to) {
        return;
    }
    size_t end = p->unplain_to = find_plain_end(source, p->fed);
    pl_span rest = {source.start + end, source.size - end};
    if (pl_span_starts_with(rest, pl_span_of("</")) &&
        pl_span_equals(pl_xml_tag_name((pl_span){rest.start + 1, rest.size - 1}),
                       pl_span_of(p->open->name))) {
        p->open->text = (pl_span){source.start + p->fed, end - p->fed};
        p->open->is_bulk = true;
        p->skipped += end - p->fed;
        p->fed = p->reported = end;
    }
}

static void feed(parser *p) {
    const pl_span source = p->document->source;
    for (size_t from = 0;;) {
        pl_span tag = find_bulk_tag(p, from);
        size_t offset = (size_t)(tag.start - source.start);
        if (!feed_to(p, offset + tag.size) || p->fed == source.size) {
            return;
        }
        if (p->open && p->open->offset == offset) {
            skip_plain_content(p);
        }
        from = p->reported >= offset ? p->fed : PL_MIN(p->fed + least_feed(p), source.size);
    }
}

/* ---- Results ------------------------------------------------------------------------------- */

typedef struct outcome {
    enum XML_Error error; /* none if the root was closed */
    size_t offset;
} outcome;

/* An `encoding` overrides the one that the text declares. */
static outcome parse_source(pl_xml_document *document, const char *encoding) {
    static const XML_Memory_Handling_Suite heap = {pl_heap_malloc, pl_heap_realloc, pl_heap_free};
    parser p = {.document = document, .load = document->load};
    pl_use_heap_of(p.load);
    p.expat = XML_ParserCreate_MM(encoding, &heap, NULL);
    if (!p.expat) {
        return (outcome){XML_ERROR_NO_MEMORY, 0};
    }
    XML_SetUserData(p.expat, &p);
    XML_SetElementHandler(p.expat, on_start, on_end);
    XML_SetCharacterDataHandler(p.expat, on_text);
    XML_SetEntityDeclHandler(p.expat, on_entity);
    XML_SetAttlistDeclHandler(p.expat, on_attribute_list);
    XML_SetUnknownEncodingHandler(p.expat, on_encoding, NULL);
    feed(&p);
    pl_use_heap_of(p.load);
    outcome result = {p.is_done ? XML_ERROR_NONE : XML_GetErrorCode(p.expat), event_offset(&p)};
    XML_ParserFree(p.expat);
    pl_release(p.load, p.text.items);
    return result;
}

static bool is_cut_short(enum XML_Error error) {
    return error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN ||
           error == XML_ERROR_PARTIAL_CHAR || error == XML_ERROR_UNCLOSED_CDATA_SECTION;
}

bool pl_xml_parse(pl_xml_document *document) {
    pl_load *load = document->load;
    bool is_utf16 = pl_looks_like_utf16(document->source);
    document->source = is_utf16 ? document->source : pl_trim_zeros(document->source);
    outcome result = parse_source(document, is_utf16 ? "UTF-16" : NULL);
    if (result.error && !is_cut_short(result.error) && !is_utf16 && !pl_failed(load)) {
        pl_place place = pl_xml_place_at(document, result.offset);
        const char *fault = XML_ErrorString(result.error);
        document->line_counts.count = 0;
        if (!pl_xml_mend(load, &document->source)) {
            return false;
        }
        result = parse_source(document, NULL);
        if (!result.error) {
            pl_warn(load, "faulty-xml", place, "the XML is faulty (%s), and was mended", fault);
        }
    }
    if (!result.error || pl_failed(load)) {
        return !pl_failed(load);
    }
    pl_place place = pl_xml_place_at(document, result.offset);
    if (document->is_optional) {
        document->root = NULL;
        return pl_warn(load, "faulty-xml", place, "the XML is faulty (%s), so this file is ignored",
                       XML_ErrorString(result.error));
    }
    return is_cut_short(result.error)
               ? pl_fail(
                     load, PLINTH_ERROR_DATA, place,
                     "the file is unfinished: it ends before its XML is closed; " PL_GET_IT_AGAIN)
               : pl_fail(load, PLINTH_ERROR_DATA, place, "the XML is faulty: %s",
                         XML_ErrorString(result.error));
}

#else

bool pl_xml_parse(pl_xml_document *document) {
    return pl_fail(document->load, PLINTH_ERROR_FORMAT, (pl_place){.file = document->path},
                   "Collada and 3MF need expat, which this plinth was built without; build it with "
                   "PLINTH_WITH_EXPAT=ON");
}

#endif

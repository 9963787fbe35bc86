#include "assimp/xml.h"

#include "base/diagnostics.h"
#include "base/memory.h"
#include "text/words.h"

/* ---- UTF-16 -------------------------------------------------------------------------------- */

static size_t put_utf8(uint8_t *out, uint32_t code) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    size_t extra = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    for (size_t i = extra; i > 0; i--, code >>= 6) {
        out[i] = (uint8_t)(0x80 | (code & 0x3F));
    }
    out[0] = (uint8_t)(leads[extra] | code);
    return extra + 1;
}

static uint32_t unit_at(const uint8_t *text, size_t index) {
    size_t high = text[0] == 0xFF; /* where the byte order mark has its 0xFE */
    return (uint32_t)text[2 * index + high] << 8 | text[2 * index + 1 - high];
}

/* By its byte order mark and its first character, which tells it from UTF-32 too. */
static bool is_utf16_xml(pl_span text) {
    const uint8_t *bytes = (const uint8_t *)text.start;
    return text.size >= 4 && unit_at(bytes, 0) == 0xFEFF &&
           (unit_at(bytes, 1) == '<' || (unit_at(bytes, 1) > 0 && unit_at(bytes, 1) <= ' '));
}

static bool convert_to_utf8(pl_load *load, pl_span *text) {
    const uint8_t *units = (const uint8_t *)text->start;
    size_t count = text->size / 2;
    uint8_t *out = pl_allocate(load, count, 3);
    size_t size = 0;
    for (size_t i = 1; out && i < count; i++) {
        uint32_t code = unit_at(units, i);
        if (code >> 10 == 0x36 && i + 1 < count && unit_at(units, i + 1) >> 10 == 0x37) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (unit_at(units, ++i) & 0x3FF));
        }
        size += put_utf8(out + size, code);
    }
    pl_release(load, (void *)text->start);
    *text = (pl_span){(const char *)out, size};
    return out != NULL;
}

/* ---- Open elements ------------------------------------------------------------------------- */

/* The '>' that ends a tag, or NULL. One within quotes doesn't count. */
static const char *find_tag_end(const char *at, const char *end) {
    while (at && at < end && *at != '>') {
        bool is_quote = *at == '"' || *at == '\'';
        at = is_quote ? memchr(at + 1, *at, (size_t)(end - at - 1)) : at;
        at = at ? at + 1 : NULL;
    }
    return at == end ? NULL : at;
}

/* The same for whatever `markup` starts with. A DOCTYPE counts only up to its first declaration. */
static const char *find_markup_end(pl_span markup) {
    static const struct {
        const char *opening, *closing;
    } others[] = {{"<!--", "-->"}, {"<![CDATA[", "]]>"}, {"<?", ">"}, {"<!", ">"}};
    for (size_t i = 0; i < PL_COUNT_OF(others); i++) {
        if (pl_span_starts_with(markup, pl_span_of(others[i].opening))) {
            size_t size = strlen(others[i].opening);
            size_t closing_size = strlen(others[i].closing);
            const char *closing =
                memmem(markup.start + size, markup.size - size, others[i].closing, closing_size);
            return closing ? closing + closing_size - 1 : NULL;
        }
    }
    return find_tag_end(markup.start, markup.start + markup.size);
}

/* Whatever follows the root element is Assimp's business. */
static bool closes_its_root(pl_span text) {
    const char *end = text.start + text.size;
    int64_t depth = 0;
    for (const char *at = text.start; (at = memchr(at, '<', (size_t)(end - at))) != NULL;) {
        const char *close = find_markup_end(pl_span_between(at, end));
        if (!close) {
            return false;
        }
        if (at[1] != '!' && at[1] != '?') {
            depth += at[1] == '/' ? -1 : close[-1] != '/';
            if (depth <= 0) {
                return true;
            }
        }
        at = close;
    }
    return false;
}

bool pl_prepare_xml(pl_load *load, pl_span *text) {
    if (is_utf16_xml(*text) && !convert_to_utf8(load, text)) {
        return false;
    }
    pl_span xml = pl_trim(pl_skip_byte_order_mark(*text));
    /* A binary format may start with this byte by chance, but soon has a zero. */
    bool is_xml =
        xml.size > 0 && xml.start[0] == '<' && !memchr(xml.start, 0, PL_MIN(xml.size, 16));
    return !is_xml || closes_its_root(xml) ||
           pl_fail(load, PLINTH_ERROR_DATA, pl_whole_model(load),
                   "the file is unfinished: it ends before its XML is closed; " PL_GET_IT_AGAIN);
}

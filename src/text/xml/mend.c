/* Copies XML, and escapes what its writer should have. */
#include "text/xml/mend.h"

#include "base/memory.h"
#include "base/utf8.h"
#include "text/words.h"
#include "text/xml/xml.h"

#define MOST_NAMES 26

typedef struct mender {
    pl_span left;
    char *out; /* NULL while the size is measured */
    size_t size;
    bool is_in_tag;
    char quote;                /* that opened the value that it is in, or 0 */
    pl_span names[MOST_NAMES]; /* of the latest tag's attributes */
    size_t name_count;
} mender;

static void put(mender *m, pl_span bytes) {
    if (m->out) {
        memcpy(m->out + m->size, bytes.start, bytes.size);
    }
    m->size += bytes.size;
}

static void replace(mender *m, size_t size, pl_span replacement) {
    put(m, replacement);
    m->left = (pl_span){m->left.start + size, m->left.size - size};
}

static bool is_at(const mender *m, const char *text) {
    return pl_span_starts_with(m->left, pl_span_of(text));
}

static void copy_character(mender *m) {
    pl_character c = pl_first_character(m->left.start, m->left.size);
    uint32_t code = c.code_point;
    if ((code < ' ' && code != '\t' && code != '\n' && code != '\r') || code >> 1 == 0x7FFF) {
        replace(m, c.size, pl_span_of(" "));
    } else if (!c.valid) {
        const char latin1[] = {(char)(0xC0 | code >> 6), (char)(0x80 | (code & 0x3F))};
        replace(m, 1, (pl_span){latin1, 2});
    } else {
        replace(m, c.size, (pl_span){m->left.start, c.size});
    }
}

static void drop_through(mender *m, const char *ending) {
    for (size_t rest = pl_xml_skip_past(m->left, ending).size; m->left.size > rest;) {
        replace(m, 1, (pl_span){m->left.start, is_at(m, "\n") || is_at(m, "\r")});
    }
}

/* Whether digits, after an 'x' if they are hexadecimal, name a character that XML allows. */
static bool names_character(pl_span digits) {
    size_t first = digits.size > 0 && digits.start[0] == 'x';
    int base = first ? 16 : 10;
    int64_t code = 0;
    for (size_t i = first; i < digits.size; i++) {
        int digit = pl_hex_digit(digits.start[i]);
        if (digit < 0 || digit >= base) {
            return false;
        }
        code = code * base + digit;
    }
    return code == '\t' || code == '\n' || code == '\r' ||
           (code >= ' ' && code <= 0x10FFFF && code >> 11 != 0x1B && code >> 1 != 0x7FFF);
}

static bool is_at_reference(const mender *m) {
    pl_span near_by = {m->left.start, PL_MIN(m->left.size, sizeof "&#x0010FFFF;")};
    const char *end = memchr(near_by.start, ';', near_by.size);
    return is_at(m, "&amp;") || is_at(m, "&lt;") || is_at(m, "&gt;") || is_at(m, "&quot;") ||
           is_at(m, "&apos;") ||
           (end && is_at(m, "&#") && names_character(pl_span_between(near_by.start + 2, end)));
}

/* At the name of an attribute. One that its tag has had already gets a prefix of its own. */
static void make_name_unique(mender *m) {
    pl_span name = {m->left.start, 0};
    while (name.size < m->left.size && !pl_is_blank(name.start[name.size]) &&
           !strchr("=/>", name.start[name.size])) {
        name.size++;
    }
    if (name.size == 0 || m->name_count == MOST_NAMES) {
        return;
    }
    for (size_t i = 0; i < m->name_count; i++) {
        if (pl_span_equals(m->names[i], name)) {
            put(m, (pl_span){(const char[]){(char)('a' + m->name_count), '_'}, 2});
            break;
        }
    }
    m->names[m->name_count++] = name;
}

static bool starts_name(char c) {
    return (pl_ascii_lower(c) >= 'a' && pl_ascii_lower(c) <= 'z') || c == '_' || c == ':' ||
           (unsigned char)c >= 0x80;
}

/* At a quote like the one that opened the value. It closes that if the tag's end follows, or
 * another attribute, and not if it is the inch mark in name="3" bolt". */
static bool closes_value(const mender *m) {
    const char *end = m->left.start + m->left.size;
    const char *at = m->left.start + 1;
    while (at < end && pl_is_blank(*at)) {
        at++;
    }
    if (at == end || *at == '>' || *at == '/') {
        return true;
    }
    const char *name = at;
    while (at < end && !strchr("=\"'<>", *at)) {
        at++;
    }
    pl_span words = pl_span_between(name, at);
    return at < end && *at == '=' && pl_take_word(&words).size > 0 && pl_trim(words).size == 0;
}

/* What stands for the next byte, or NULL if that may stay. */
static const char *escape_for(const mender *m) {
    char c = m->left.start[0];
    if (c == '<') {
        char next = (char)(m->left.size > 1 ? m->left.start[1] : '/');
        return m->quote || !(starts_name(next) || strchr("/!?", next)) ? "&lt;" : NULL;
    }
    if (m->quote && c == m->quote) {
        return closes_value(m) ? NULL : c == '"' ? "&quot;" : "&apos;";
    }
    return c == '&' && !is_at_reference(m)                         ? "&amp;"
           : c == '>' && !m->is_in_tag                             ? "&gt;"
           : (unsigned char)c >= 0x80 && m->is_in_tag && !m->quote ? "_"
                                                                   : NULL;
}

/* Copies a character, and keeps track of tags and their quotes. */
static void copy_markup(mender *m) {
    char c = m->left.start[0];
    if (m->is_in_tag && (c == '"' || c == '\'') && (!m->quote || c == m->quote)) {
        m->quote = (char)(m->quote ? 0 : c);
    }
    m->is_in_tag = c == '<' || (m->is_in_tag && (m->quote || c != '>'));
    m->name_count = c == '<' ? 0 : m->name_count;
    copy_character(m);
    if (m->is_in_tag && !m->quote && pl_is_blank(c)) {
        make_name_unique(m);
    }
}

static void mend(mender *m) {
    while (m->left.size > 0) {
        const char *escape = escape_for(m);
        bool opens = m->left.start[0] == '<';
        if (escape) {
            replace(m, 1, pl_span_of(escape));
        } else if (opens && (is_at(m, "<!--") || is_at(m, "<?"))) {
            drop_through(m, is_at(m, "<?") ? "?>" : "-->");
        } else if (opens && is_at(m, "<![CDATA[")) {
            for (size_t rest = pl_xml_skip_past(m->left, "]]>").size; m->left.size > rest;) {
                copy_character(m);
            }
        } else {
            copy_markup(m);
        }
    }
}

bool pl_xml_mend(pl_load *load, pl_span *text) {
    pl_span whole = pl_skip_byte_order_mark(*text);
    mender measured = {.left = whole};
    mend(&measured);
    mender copy = {.left = whole, .out = pl_allocate(load, measured.size, 1)};
    if (copy.out) {
        mend(&copy);
        *text = (pl_span){copy.out, copy.size};
    }
    return copy.out != NULL;
}

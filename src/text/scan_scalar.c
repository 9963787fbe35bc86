/* The scans in plain C. They define what the vector kernels must give. */
#include "text/kernels.h"
#include "text/padded_number.h"
#include "text/words.h"

static bool separates_floats(char c, char letter) {
    return pl_is_blank(c) || (unsigned char)c >= (unsigned char)letter;
}

static bool belongs_to_integer(char c) {
    return (c >= '0' && c <= '9') || c == '-';
}

/* These two return the end of the word at `start`, or NULL if it is no number. */

static const char *read_float(const char *start, const char *limit, char letter, float *value) {
    const char *end = pl_try_padded_float(start, value);
    if (PL_LIKELY(end < limit && separates_floats(*end, letter))) {
        return end;
    }
    while (end < limit && !separates_floats(*end, letter)) {
        end++;
    }
    return end < limit && pl_parse_float(pl_span_between(start, end), value) ? end : NULL;
}

static const char *read_integer(const char *start, const char *limit, int32_t *value) {
    const char *end = pl_try_padded_integer(start, value);
    if (PL_LIKELY(end < limit && !belongs_to_integer(*end))) {
        return end;
    }
    while (end < limit && belongs_to_integer(*end)) {
        end++;
    }
    return end < limit && pl_parse_integer(pl_span_between(start, end), value) ? end : NULL;
}

static void scan_floats(pl_scan *scan, float *numbers) {
    const char *at = scan->text;
    const char *limit = at + scan->size;
    const char letter = scan->letter;
    char *outline = scan->outline;
    while (at < limit) {
        if (separates_floats(*at, letter)) {
            *outline++ = *at++;
            continue;
        }
        const char *end = read_float(at, limit, letter, numbers++);
        if (!end) {
            break;
        }
        *outline++ = PL_OUTLINE_NUMBER;
        at = end;
    }
    scan->size = (size_t)(at - scan->text);
    scan->outline_size = (size_t)(outline - scan->outline);
}

static void scan_integers(pl_scan *scan, int32_t *numbers) {
    const char *at = scan->text;
    const char *limit = at + scan->size;
    const char letter = scan->letter;
    char *outline = scan->outline;
    while (at < limit) {
        if (((unsigned char)*at < '0' && *at != '-') || *at == letter) {
            *outline++ = *at++;
            continue;
        }
        const char *end = belongs_to_integer(*at) ? read_integer(at, limit, numbers++) : NULL;
        if (!end) {
            break;
        }
        *outline++ = PL_OUTLINE_NUMBER;
        at = end;
    }
    scan->size = (size_t)(at - scan->text);
    scan->outline_size = (size_t)(outline - scan->outline);
}

const pl_scan_kernels pl_scalar_kernels = {scan_floats, scan_integers};

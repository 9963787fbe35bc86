/* The C library's vsnprintf brings streams, locales and exact decimals with it, which would be a
 * thirtieth of the download. This one has only what plinth's messages use. */
#include "host.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* Writes at most 28 characters, and returns how many. */
FROM_HOST(spell) size_t host_spell(double value, int significant_digits, char *out);

typedef struct output {
    char *text;
    size_t capacity, size;
} output;

static void put(output *out, const char *text, size_t size) {
    for (size_t i = 0; i < size; i++, out->size++) {
        if (out->size + 1 < out->capacity) {
            out->text[out->size] = text[i];
        }
    }
}

static void put_whole(output *out, uint64_t value, char conversion, int least_digits) {
    unsigned base = conversion == 'x' || conversion == 'X' ? 16 : 10;
    char digits[24];
    size_t start = sizeof digits;
    for (; value > 0 || least_digits > 0; value /= base, least_digits--) {
        digits[--start] =
            (conversion == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[value % base];
    }
    put(out, digits + start, sizeof digits - start);
}

/* -1 if there is none. A width, as in "%08x", counts as a precision. */
static int take_precision(const char **at, va_list *values) {
    int precision = -1;
    for (char next; (next = **at) == '.' || next == '*' || (next >= '0' && next <= '9'); ++*at) {
        int so_far = precision < 0 ? 0 : precision;
        precision = next == '.' ? 0 : next == '*' ? va_arg(*values, int) : 10 * so_far + next - '0';
    }
    return precision;
}

/* `at` follows a '%'. Returns the conversion's last character. */
static const char *put_argument(output *out, const char *at, va_list *values) {
    int precision = take_precision(&at, values);
    bool is_wide = at[0] == 'l' && at[1] == 'l';
    at += strspn(at, "lz");
    char spelled[28];
    if (*at == 's') {
        const char *text = va_arg(*values, const char *);
        put(out, text, strnlen(text, precision < 0 ? SIZE_MAX : (size_t)precision));
    } else if (*at == 'c' || *at == '%') {
        put(out, *at == 'c' ? &(char){(char)va_arg(*values, int)} : at, 1);
    } else if (*at == 'g' || *at == 'f') {
        int digits = *at == 'f' ? 0 : precision < 0 ? 6 : precision;
        put(out, spelled, host_spell(va_arg(*values, double), digits, spelled));
    } else {
        int64_t value = is_wide      ? va_arg(*values, int64_t)
                        : *at == 'd' ? va_arg(*values, int32_t)
                                     : (int64_t)va_arg(*values, uint32_t);
        bool is_negative = *at == 'd' && value < 0;
        put(out, "-", is_negative);
        put_whole(out, is_negative ? -(uint64_t)value : (uint64_t)value, *at,
                  precision < 0 ? 1 : precision);
    }
    return at;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's */
int vsnprintf(char *restrict text, size_t capacity, const char *restrict format, va_list values) {
    output out = {text, capacity, 0};
    for (const char *at = format; *at; at++) {
        if (*at == '%') {
            at = put_argument(&out, at + 1, &values);
        } else {
            put(&out, at, 1);
        }
    }
    if (capacity > 0) {
        text[out.size < capacity ? out.size : capacity - 1] = '\0';
    }
    return (int)out.size;
}

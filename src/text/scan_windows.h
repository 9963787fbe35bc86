/* The scans for any vector instruction set, 64 bytes of text at a time.
 *
 * Each class of byte in a window becomes a 64-bit mask, and the grammar of all its numbers is
 * checked at once, by moving a mask of cursors through those classes. Plain numbers are converted
 * eight at a time. A window with any other number is converted word by word.
 *
 * An instruction set's file includes this one after it defines KERNEL, the attributes of its
 * functions, the type `window`, and:
 *
 *     load_window(text)
 *     bytes_equal(window, c), bytes_below(window, c), digit_bytes(window): the masks
 *     convert_floats(window, text, plain_floats, out): up to 8; may write 8
 *     convert_integers(window, text, plain_integers, out): may write 8 too many
 *     write_outline(window, numbers, kept, out): the kept bytes, marking numbers; may write 64 */
#ifndef PL_TEXT_SCAN_WINDOWS_H
#define PL_TEXT_SCAN_WINDOWS_H

#include "text/kernels.h"
#include "text/padded_number.h"

/* Each of these masks has one bit for each number, unless it says otherwise. */

/* Numbers with 1 to 7 digits before their point and up to 7 after it. For those, whole + fraction
 * * 1e-7 in double precision always rounds to the nearest float: its error is under 2^-51, while
 * such a number either lies exactly between two floats or is 2^-49 of itself away from there. */
typedef struct plain_floats {
    uint64_t digits, dots; /* all such bytes */
    uint64_t points;       /* the dot, or the end if there is none */
    uint64_t starts;
    uint64_t minuses; /* the starts of the negative ones */
} plain_floats;

/* Numbers of up to 8 bytes. */
typedef struct plain_integers {
    uint64_t digits; /* all such bytes */
    uint64_t ends;
    uint64_t negative_ends;
} plain_integers;

KERNEL void convert_floats(window bytes, const char *text, const plain_floats *plain, float *out);
KERNEL void convert_integers(window bytes, const char *text, const plain_integers *plain,
                             int32_t *out);

KERNEL uint64_t bits_below(size_t place) {
    return place < 64 ? ((uint64_t)1 << place) - 1 : UINT64_MAX;
}

KERNEL unsigned count_bits(uint64_t bits) {
    return (unsigned)__builtin_popcountll(bits);
}

/* Moves each cursor past one byte of `class`, if it is on one. */
KERNEL uint64_t skip_one(uint64_t cursors, uint64_t class) {
    return cursors + (cursors & class);
}

/* Moves each cursor past all bytes of `class`: the addition's carry runs through them. */
KERNEL uint64_t skip_all(uint64_t cursors, uint64_t class) {
    return (cursors + class) & ~class;
}

/* The last bit of every 8 in a row. */
KERNEL uint64_t runs_of_eight(uint64_t bits) {
    bits &= bits << 1;
    bits &= bits << 2;
    return bits & bits << 4;
}

/* These two convert word by word. They return the end of the first word that is no number, or 0. */

KERNEL unsigned convert_float_words(const char *text, uint64_t starts, uint64_t ends, float *out) {
    for (; ends; starts &= starts - 1, ends &= ends - 1, out++) {
        pl_span word = pl_span_between(text + pl_lowest_bit(starts), text + pl_lowest_bit(ends));
        if (pl_try_padded_float(word.start, out) != word.start + word.size &&
            !pl_parse_float(word, out)) {
            return pl_lowest_bit(ends);
        }
    }
    return 0;
}

KERNEL unsigned convert_integer_words(const char *text, const char *first, uint64_t ends,
                                      int32_t *out) {
    for (; ends; ends &= ends - 1, out++) {
        const char *end = text + pl_lowest_bit(ends);
        const char *start = end;
        while (start > first && (start[-1] == '-' || (start[-1] >= '0' && start[-1] <= '9'))) {
            start--;
        }
        if (pl_try_padded_integer(start, out) != end &&
            !pl_parse_integer(pl_span_between(start, end), out)) {
            return pl_lowest_bit(ends);
        }
    }
    return 0;
}

/* Converts the up to 8 numbers whose bytes are `words`. Returns as convert_float_words does. */
KERNEL unsigned convert_float_window(window bytes, const char *text, uint64_t words, float *out) {
    plain_floats plain = {.digits = digit_bytes(bytes) & words, .dots = bytes_equal(bytes, '.')};
    plain.starts = words & ~(words << 1);
    plain.minuses = plain.starts & bytes_equal(bytes, '-');
    uint64_t first_digits = plain.starts + plain.minuses;
    plain.points = skip_all(first_digits, plain.digits);
    uint64_t reached = skip_all(skip_one(plain.points, plain.dots), plain.digits);
    uint64_t ends = ~words & words << 1;
    if ((reached ^ ends) | (first_digits & ~plain.digits) | runs_of_eight(plain.digits)) {
        return convert_float_words(text, plain.starts, ends, out);
    }
    convert_floats(bytes, text, &plain, out);
    return 0;
}

/* A window ends with its last blank, so it cuts no number, and the next one begins on that byte. */
KERNEL_ENTRY void scan_floats(pl_scan *scan, float *numbers) {
    const char *text = scan->text - 1;
    const char *last = text + scan->size;
    const char letter = scan->letter;
    char *outline = scan->outline;
    for (unsigned bad_end = 0; !bad_end;) {
        window bytes = load_window(text);
        uint64_t blanks = bytes_below(bytes, '!') & ~(uint64_t)1;
        if (PL_UNLIKELY(last - text < 63)) {
            blanks &= bits_below((size_t)(last - text) + 1);
        }
        if (!blanks) {
            break;
        }
        unsigned taken = 63 - (unsigned)__builtin_clzll(blanks);
        uint64_t words = bytes_below(bytes, letter) & ~blanks & (bits_below(taken) - 1);
        uint64_t starts = words & ~(words << 1);
        if (PL_UNLIKELY(count_bits(starts) > 8)) {
            uint64_t surplus = starts;
            for (int i = 0; i < 8; i++) {
                surplus &= surplus - 1;
            }
            taken = pl_lowest_bit(surplus) - 1;
            words &= bits_below(taken);
            starts ^= surplus;
        }
        bad_end = convert_float_window(bytes, text, words, numbers);
        if (PL_UNLIKELY(bad_end)) {
            taken = bad_end - 1;
        }
        uint64_t kept = (~words | starts) & bits_below(taken) << 1;
        write_outline(bytes, words, kept, outline);
        outline += count_bits(kept);
        numbers += count_bits(starts);
        text += taken;
    }
    scan->size = (size_t)(text + 1 - scan->text);
    scan->outline_size = (size_t)(outline - scan->outline);
}

/* Windows overlap, and each converts the numbers that end in its new bytes. They move by a fixed
 * step, so the processor can work on several at once. */
KERNEL_ENTRY void scan_integers(pl_scan *scan, int32_t *numbers) {
    enum {
        OVERLAP = 9,
        STEP = 64 - OVERLAP
    };
    const uint64_t new_bytes = ~bits_below(OVERLAP);
    const char *first = scan->text;
    const char *end = first + scan->size;
    const char letter = scan->letter;
    char *outline = scan->outline;
    const char *text = first - OVERLAP;
    uint64_t stops = 0;
    for (uint64_t in_text = new_bytes;; in_text = UINT64_MAX, text += STEP) {
        window bytes = load_window(text);
        plain_integers plain = {.digits = digit_bytes(bytes) & in_text};
        uint64_t minuses = bytes_equal(bytes, '-') & in_text;
        uint64_t words = plain.digits | minuses;
        stops = ~(bytes_below(bytes, '9' + 1) | bytes_equal(bytes, letter)) & new_bytes;
        if (PL_UNLIKELY(end - text < 64)) {
            stops |= ~bits_below((size_t)(end - text));
        }
        uint64_t taken = new_bytes & ~stops & (stops - 1);
        plain.ends = ~words & words << 1 & taken;
        plain.negative_ends = skip_all(minuses << 1, plain.digits);

        uint64_t too_long = runs_of_eight(words) & words << 8;
        uint64_t stray_minuses = (minuses & words << 1) | (minuses << 1 & ~plain.digits);
        if (PL_UNLIKELY(too_long | stray_minuses)) {
            unsigned bad_end = convert_integer_words(text, first, plain.ends, numbers);
            stops |= (uint64_t)(bad_end != 0) << bad_end;
            taken &= ~stops & (stops - 1);
        } else {
            convert_integers(bytes, text, &plain, numbers);
        }
        uint64_t kept = ~(words & words << 1) & taken;
        write_outline(bytes, words, kept, outline);
        outline += count_bits(kept);
        numbers += count_bits(plain.ends);
        if (stops) {
            break;
        }
    }
    scan->size = (size_t)(text + pl_lowest_bit(stops) - first);
    scan->outline_size = (size_t)(outline - scan->outline);
}

#endif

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
    return ((uint64_t)1 << place) - 1;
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

KERNEL unsigned convert_integer_words(const char *text, uint64_t ends, int32_t *out) {
    for (; ends; ends &= ends - 1, out++) {
        const char *end = text + pl_lowest_bit(ends);
        const char *start = end;
        while (start[-1] == '-' || (start[-1] >= '0' && start[-1] <= '9')) {
            start--;
        }
        if (pl_try_padded_integer(start, out) != end &&
            !pl_parse_integer(pl_span_between(start, end), out)) {
            return pl_lowest_bit(ends);
        }
    }
    return 0;
}

/* Where a scan has got to. */
typedef struct cursor {
    const char *window;
    const char *end; /* of the text */
    char letter;
    char *outline;
    void *numbers;
} cursor;

typedef enum step_result {
    PLAIN_WINDOW,
    UNUSUAL_WINDOW, /* which `plain_only` leaves untouched */
    FINISHED        /* with `end` moved to where the scan stopped */
} step_result;

KERNEL void take_window(cursor *at, window bytes, uint64_t words, uint64_t kept, uint64_t numbers) {
    write_outline(bytes, words, kept, at->outline);
    at->outline += count_bits(kept);
    at->numbers = (uint32_t *)at->numbers + count_bits(numbers);
}

KERNEL bool find_plain_floats(window bytes, uint64_t words, plain_floats *plain) {
    plain->digits = digit_bytes(bytes) & words;
    plain->dots = bytes_equal(bytes, '.');
    plain->starts = words & ~(words << 1);
    plain->minuses = plain->starts & bytes_equal(bytes, '-');
    uint64_t first_digits = plain->starts + plain->minuses;
    plain->points = skip_all(first_digits, plain->digits);
    uint64_t reached = skip_all(skip_one(plain->points, plain->dots), plain->digits);
    uint64_t ends = ~words & words << 1;
    return !((reached ^ ends) | (first_digits & ~plain->digits) | runs_of_eight(plain->digits));
}

/* The place just before the ninth number. */
KERNEL unsigned end_of_eight(uint64_t starts) {
    for (int i = 0; i < 8; i++) {
        starts &= starts - 1;
    }
    return pl_lowest_bit(starts) - 1;
}

/* A window is taken up to its last blank, so no number is cut, and the next begins on that byte. */
KERNEL step_result step_floats(cursor *at, bool plain_only) {
    window bytes = load_window(at->window);
    PL_PREFETCH(at->window + 512);
    uint64_t blanks = bytes_below(bytes, '!') & ~(uint64_t)1;
    if (PL_UNLIKELY(at->end - at->window < 64)) {
        blanks &= bits_below((size_t)(at->end - at->window));
    }
    if (PL_UNLIKELY(!blanks)) {
        at->end = at->window + 1;
        return FINISHED;
    }
    unsigned last = 63 - (unsigned)__builtin_clzll(blanks);
    uint64_t words = bytes_below(bytes, at->letter) & ~blanks & (bits_below(last) - 1);
    if (PL_UNLIKELY(count_bits(words & ~(words << 1)) > 8)) {
        last = end_of_eight(words & ~(words << 1));
        words &= bits_below(last);
    }
    plain_floats plain;
    bool is_plain = find_plain_floats(bytes, words, &plain);
    unsigned bad_end = 0;
    if (PL_LIKELY(is_plain)) {
        convert_floats(bytes, at->window, &plain, at->numbers);
    } else if (plain_only) {
        return UNUSUAL_WINDOW;
    } else {
        bad_end = convert_float_words(at->window, plain.starts, ~words & words << 1, at->numbers);
        last = bad_end ? bad_end - 1 : last;
    }
    take_window(at, bytes, words, (~words | plain.starts) & bits_below(last) << 1, plain.starts);
    at->window += last;
    at->end = bad_end ? at->window + 1 : at->end;
    return is_plain ? PLAIN_WINDOW : UNUSUAL_WINDOW;
}

/* Windows of integers overlap, and each converts the numbers that end in its new bytes. They move
 * by a fixed step, so the processor can work on several at once. */
#define OVERLAP 9

KERNEL step_result step_integers(cursor *at, bool plain_only) {
    const uint64_t new_bytes = ~bits_below(OVERLAP);
    window bytes = load_window(at->window);
    PL_PREFETCH(at->window + 512);
    plain_integers plain = {.digits = digit_bytes(bytes)};
    uint64_t minuses = bytes_equal(bytes, '-');
    uint64_t words = plain.digits | minuses;
    uint64_t stops = ~(bytes_below(bytes, '9' + 1) | bytes_equal(bytes, at->letter)) & new_bytes;
    if (PL_UNLIKELY(at->end - at->window < 64)) {
        stops |= ~bits_below((size_t)(at->end - at->window));
    }
    bool is_plain = !(runs_of_eight(words) & words << 8);
    if (minuses) {
        is_plain &= !((minuses & words << 1) | (minuses << 1 & ~plain.digits));
        plain.negative_ends = skip_all(minuses << 1, plain.digits);
    }
    if (plain_only && PL_UNLIKELY(!is_plain || stops)) {
        return UNUSUAL_WINDOW;
    }
    plain.ends = ~words & words << 1 & new_bytes & ~stops & (stops - 1);
    if (is_plain) {
        convert_integers(bytes, at->window, &plain, at->numbers);
    } else {
        unsigned bad_end = convert_integer_words(at->window, plain.ends, at->numbers);
        stops |= (uint64_t)(bad_end != 0) << bad_end;
    }
    uint64_t kept = ~(words & words << 1) & new_bytes & ~stops & (stops - 1);
    take_window(at, bytes, words, kept, plain.ends);
    if (stops) {
        at->end = at->window + pl_lowest_bit(stops);
        return FINISHED;
    }
    at->window += 64 - OVERLAP;
    return is_plain ? PLAIN_WINDOW : UNUSUAL_WINDOW;
}

/* Plain windows have loops of their own, with no calls, so that constants stay in registers. */

KERNEL_ENTRY PL_NOINLINE void take_plain_floats(cursor *shared) {
    cursor at = *shared;
    while (step_floats(&at, true) == PLAIN_WINDOW) {
    }
    *shared = at;
}

KERNEL_ENTRY PL_NOINLINE void take_plain_integers(cursor *shared) {
    cursor at = *shared;
    while (step_integers(&at, true) == PLAIN_WINDOW) {
    }
    *shared = at;
}

KERNEL void run_scan(pl_scan *scan, void *numbers, bool floats) {
    cursor at = {.window = scan->text - (floats ? 1 : OVERLAP),
                 .end = scan->text + scan->size,
                 .letter = scan->letter,
                 .outline = scan->outline,
                 .numbers = numbers};
    for (step_result result = PLAIN_WINDOW; result != FINISHED;) {
        if (result == PLAIN_WINDOW) {
            floats ? take_plain_floats(&at) : take_plain_integers(&at);
        }
        result = floats ? step_floats(&at, false) : step_integers(&at, false);
    }
    scan->size = (size_t)(at.end - scan->text);
    scan->outline_size = (size_t)(at.outline - scan->outline);
}

KERNEL_ENTRY void scan_floats(pl_scan *scan, float *numbers) {
    run_scan(scan, numbers, true);
}

KERNEL_ENTRY void scan_integers(pl_scan *scan, int32_t *numbers) {
    run_scan(scan, numbers, false);
}

#endif

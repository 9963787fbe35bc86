/* The scans for any vector instruction set, 64 bytes of text at a time. window_numbers.h converts
 * the numbers in a window.
 *
 * An instruction set's file includes this one after it defines KERNEL and KERNEL_ENTRY, the
 * attributes of its inline and other functions, the type `window`, and:
 *
 *     load_window(text)
 *     bytes_equal(window, c), bytes_from_to(window, first, end): a bit for each byte
 *     has_minus_or_foreign(window, letter): a minus, or a byte above '9' that is not `letter`
 *     write_outline(window, text, kept, out): the kept bytes of a window; may write 64
 *
 * Afterwards it defines the conversions that window_numbers.h declares. */
#ifndef PL_TEXT_SCAN_WINDOWS_H
#define PL_TEXT_SCAN_WINDOWS_H

#include "text/kernels.h"
#include "text/window_numbers.h"

#define PREFETCH_DISTANCE 512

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

/* The outline gets the first byte of each number, for mark_numbers. */
KERNEL void take_window(cursor *at, window bytes, uint64_t kept, uint64_t numbers) {
    write_outline(bytes, at->window, kept, at->outline);
    at->outline += count_bits(kept);
    at->numbers = (uint32_t *)at->numbers + count_bits(numbers);
}

/* The place just before the ninth number. */
KERNEL unsigned end_of_eight(uint64_t starts) {
    for (int i = 0; i < 8; i++) {
        starts &= starts - 1;
    }
    return pl_lowest_bit(starts) - 1;
}

/* A window is taken up to its last separator, so no number is cut, and the next begins on that
 * byte. With `plain_only` it must lie within the text. */
KERNEL step_result step_floats(cursor *at, bool plain_only) {
    window bytes = load_window(at->window);
    PL_PREFETCH(at->window + PREFETCH_DISTANCE);
    uint64_t words = bytes_from_to(bytes, '!', at->letter);
    uint64_t separators = ~words;
    if (!plain_only && at->end - at->window < 64) {
        separators &= bits_below((size_t)(at->end - at->window));
    }
    if (PL_UNLIKELY(separators <= 1)) {
        at->end = at->window + 1;
        return FINISHED;
    }
    unsigned last = pl_highest_bit(separators);
    words &= bits_below(last);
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
    } else if (!convert_long_floats(bytes, at->window, &plain, words, at->numbers)) {
        bad_end = convert_float_words(at->window, plain.starts, ~words & words << 1, at->numbers);
        last = bad_end ? bad_end - 1 : last;
    }
    take_window(at, bytes, ~(words & words << 1) & bits_below(last) << 1, plain.starts);
    at->window += last;
    at->end = bad_end ? at->window + 1 : at->end;
    return is_plain ? PLAIN_WINDOW : UNUSUAL_WINDOW;
}

/* Windows of integers overlap, and each converts the numbers that end in its new bytes. They move
 * by a fixed step, so the processor can work on several at once. */
#define OVERLAP 9
#define NEW_BYTES (~(uint64_t)0 << OVERLAP)

KERNEL bool has_long_integer(uint64_t words) {
    return (runs_of_eight(words) & words << 8) != 0;
}

/* For a window that lies within the text and has no minus, as most do. */
KERNEL step_result step_plain_integers(cursor *at) {
    window bytes = load_window(at->window);
    PL_PREFETCH(at->window + PREFETCH_DISTANCE);
    uint64_t digits = digit_bytes(bytes);
    if (PL_UNLIKELY(has_minus_or_foreign(bytes, at->letter) || has_long_integer(digits))) {
        return UNUSUAL_WINDOW;
    }
    plain_integers plain = {.digits = digits, .ends = ~digits & digits << 1 & NEW_BYTES};
    convert_integers(bytes, at->window, &plain, at->numbers);
    take_window(at, bytes, ~(digits & digits << 1) & NEW_BYTES, plain.ends);
    at->window += 64 - OVERLAP;
    return PLAIN_WINDOW;
}

KERNEL step_result step_integers(cursor *at) {
    window bytes = load_window(at->window);
    plain_integers plain = {.digits = digit_bytes(bytes)};
    uint64_t minuses = bytes_equal(bytes, '-');
    uint64_t words = plain.digits | minuses;
    uint64_t stops =
        ~(bytes_from_to(bytes, 0, '9' + 1) | bytes_equal(bytes, at->letter)) & NEW_BYTES;
    if (at->end - at->window < 64) {
        stops |= ~bits_below((size_t)(at->end - at->window));
    }
    plain.ends = ~words & words << 1 & NEW_BYTES & ~stops & (stops - 1);
    plain.negative_ends = skip_all(minuses << 1, plain.digits);
    if (has_long_integer(words) || (minuses & words << 1) | (minuses << 1 & ~plain.digits)) {
        unsigned bad_end = convert_integer_words(at->window, plain.ends, at->numbers);
        stops |= (uint64_t)(bad_end != 0) << bad_end;
    } else {
        convert_integers(bytes, at->window, &plain, at->numbers);
    }
    uint64_t kept = ~(words & words << 1) & NEW_BYTES & ~stops & (stops - 1);
    take_window(at, bytes, kept, plain.ends);
    if (stops) {
        at->end = at->window + pl_lowest_bit(stops);
        return FINISHED;
    }
    at->window += 64 - OVERLAP;
    return minuses ? UNUSUAL_WINDOW : PLAIN_WINDOW;
}

/* Plain windows have loops of their own, with no calls, so that constants stay in registers. */

KERNEL_ENTRY PL_NOINLINE void take_plain_floats(cursor *shared) {
    cursor at = *shared;
    while (at.end - at.window >= 64 && step_floats(&at, true) == PLAIN_WINDOW) {
    }
    *shared = at;
}

KERNEL_ENTRY PL_NOINLINE void take_plain_integers(cursor *shared) {
    cursor at = *shared;
    while (at.end - at.window >= 64 && step_plain_integers(&at) == PLAIN_WINDOW) {
    }
    *shared = at;
}

/* The outline is a fraction of the text, so this is quicker here than in each window. */
KERNEL void mark_numbers(const pl_scan *scan, bool floats) {
    uint8_t *outline = (uint8_t *)scan->outline;
    const uint8_t first = floats ? '!' : '0';
    const uint8_t span = (uint8_t)((floats ? scan->letter : '9' + 1) - first);
    for (size_t i = 0, size = scan->outline_size; i < size; i++) {
        bool is_number = ((uint8_t)(outline[i] - first) < span) | (outline[i] == '-');
        outline[i] = is_number ? PL_OUTLINE_NUMBER : outline[i];
    }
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
        result = floats ? step_floats(&at, false) : step_integers(&at);
    }
    scan->size = (size_t)(at.end - scan->text);
    scan->outline_size = (size_t)(at.outline - scan->outline);
    mark_numbers(scan, floats);
}

KERNEL_ENTRY void scan_floats(pl_scan *scan, float *numbers) {
    run_scan(scan, numbers, true);
}

KERNEL_ENTRY void scan_integers(pl_scan *scan, int32_t *numbers) {
    run_scan(scan, numbers, false);
}

#endif

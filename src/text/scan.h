/* Bulk conversion of lines of numbers, which is most of the work of reading a text format.
 *
 * A scan turns text into its numbers, and an outline: the text with a '0' in place of each number.
 *
 *     "f 12/7 13/8 2/9\n"  ->  12 7 13 8 2 9  and  "f 0/0 0/0 0/0\n"
 *
 * It knows no format. The reader checks the outline, which is short and the same from line to line,
 * and so learns what the numbers mean. */
#ifndef PL_TEXT_SCAN_H
#define PL_TEXT_SCAN_H

#include "base/load.h"

/* The text must follow a blank, and have this many readable bytes on each side. The outline needs
 * room for the text's size plus this, and the numbers for half of that sum. */
#define PL_SCAN_PADDING 128

#define PL_OUTLINE_NUMBER '0'

typedef struct pl_scan {
    const char *text;
    size_t size;
    char letter; /* ASCII; see below */
    char *outline;
    size_t outline_size; /* set by the scan */
} pl_scan;

/* Both convert whole lines, ending in LF, and shorten `size` to the lines that they converted. They
 * stop at a line that holds anything else than is described here, and may stop at a word of more
 * than 60 bytes. */

/* Numbers are as for pl_parse_float, between blanks and the bytes from `letter` up. */
void pl_scan_floats(pl_cpu cpu, pl_scan *scan, float *numbers);

/* Numbers are digits after an optional minus, with values as for pl_parse_integer, between `letter`
 * and any other bytes below '0'. */
void pl_scan_integers(pl_cpu cpu, pl_scan *scan, int32_t *numbers);

/* How many times in a row `outline` begins with its first `period` bytes: at least once. */
size_t pl_count_repeats(const char *outline, size_t size, size_t period);

#endif

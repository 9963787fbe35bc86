/* The lists are cut at blanks into pieces, and the pieces gathered into batches that fit in cache.
 * A first pass counts each piece's words, which says where its numbers go. The second copies a
 * batch into one padded line and scans that. */
#include "text/lists.h"

#include "base/array.h"
#include "base/jobs.h"
#include "text/number.h"
#include "text/scan.h"
#include "text/words.h"

#include <math.h>

#define BATCH_SIZE ((size_t)32 << 10)
/* A piece runs on to the end of a word, so a batch may be larger. Past this it is not scanned. */
#define LARGEST_BATCH (2 * BATCH_SIZE)
#define BYTES_PER_WORKER ((uint64_t)512 << 10)
#define NUMBER_SIZE 4
#define NO_LETTER 0x7F

typedef struct piece {
    pl_list *list;
    pl_span text;
    size_t word_count;
} piece;

typedef struct batch {
    size_t first_piece, piece_count;
    size_t size; /* of its pieces, with a blank after each */
    size_t first_number, number_count;
} batch;

typedef struct conversion {
    pl_load *load;
    bool are_floats;
    PL_ARRAY(piece) pieces;
    PL_ARRAY(batch) batches;
    char *numbers;
    char *rooms; /* for each worker: a line, an outline, and numbers that take two such parts */
    size_t part_size; /* of each of those */
} conversion;

static bool add_piece(conversion *work, piece added) {
    bool is_full =
        work->batches.count == 0 || PL_LAST(&work->batches).size + added.text.size >= BATCH_SIZE;
    if (is_full &&
        !PL_APPEND(work->load, &work->batches, (batch){.first_piece = work->pieces.count})) {
        return false;
    }
    PL_LAST(&work->batches).piece_count++;
    PL_LAST(&work->batches).size += added.text.size + 1;
    return PL_APPEND(work->load, &work->pieces, added);
}

static bool cut_list(conversion *work, pl_list *list) {
    for (pl_span left = list->text; left.size > 0;) {
        size_t size = PL_MIN(left.size, BATCH_SIZE);
        while (size < left.size && !pl_is_blank(left.start[size])) {
            size++;
        }
        if (!add_piece(work, (piece){list, {left.start, size}, 0})) {
            return false;
        }
        left = (pl_span){left.start + size, left.size - size};
    }
    return true;
}

/* ---- Counting. The inner loops have no branch, so that compilers give them vectors. --------- */

#define STRETCH 128

static size_t count_words(pl_span text) {
    const char *bytes = text.start;
    size_t count = !pl_is_blank(bytes[0]);
    size_t at = 1;
    for (; text.size - at >= STRETCH; at += STRETCH) {
        uint8_t starts = 0;
        for (size_t i = 0; i < STRETCH; i++) {
            starts =
                (uint8_t)(starts + (pl_is_blank(bytes[at + i - 1]) > pl_is_blank(bytes[at + i])));
        }
        count += starts;
    }
    for (; at < text.size; at++) {
        count += pl_is_blank(bytes[at - 1]) > pl_is_blank(bytes[at]);
    }
    return count;
}

static bool count_batch(void *context, size_t task, uint32_t worker) {
    (void)worker;
    conversion *work = context;
    batch *own = &work->batches.items[task];
    for (size_t i = 0; i < own->piece_count; i++) {
        piece *next = &work->pieces.items[own->first_piece + i];
        own->number_count += next->word_count = count_words(next->text);
    }
    return true;
}

/* Whether an outline has just blanks and this many numbers. "4.5" outlines as "0.0" among integers.
 */
static bool has_only_numbers(char *outline, size_t size, size_t count) {
    memset(outline + size, ' ', STRETCH);
    size_t found = 0;
    uint8_t others = 0;
    for (size_t at = 0; at < size; at += STRETCH) {
        uint8_t numbers = 0;
        for (size_t i = 0; i < STRETCH; i++) {
            numbers = (uint8_t)(numbers + (outline[at + i] == PL_OUTLINE_NUMBER));
            others |=
                (uint8_t)(!pl_is_blank(outline[at + i]) & (outline[at + i] != PL_OUTLINE_NUMBER));
        }
        found += numbers;
    }
    return found == count && !others;
}

/* ---- Converting ---------------------------------------------------------------------------- */

static bool scan_batch(const conversion *work, const batch *own, char *room) {
    char *line = room + PL_SCAN_PADDING;
    char *end = line;
    for (size_t i = 0; i < own->piece_count; i++) {
        pl_span text = work->pieces.items[own->first_piece + i].text;
        memcpy(end, text.start, text.size);
        end += text.size;
        *end++ = '\n';
    }
    memset(room, ' ', PL_SCAN_PADDING);
    memset(end, ' ', PL_SCAN_PADDING);
    pl_scan scan = {
        .text = line, .size = own->size, .letter = NO_LETTER, .outline = room + work->part_size};
    void *numbers = room + 2 * work->part_size;
    if (work->are_floats) {
        pl_scan_floats(work->load->cpu, &scan, numbers);
    } else {
        pl_scan_integers(work->load->cpu, &scan, numbers);
    }
    if (scan.size != own->size ||
        !has_only_numbers(scan.outline, scan.outline_size, own->number_count)) {
        return false;
    }
    memcpy(work->numbers + own->first_number * NUMBER_SIZE, numbers,
           own->number_count * NUMBER_SIZE);
    return true;
}

/* Some programs print every number with a point, as in "4.0". */
static int32_t integer_of(pl_span word) {
    int32_t value;
    double real;
    if (pl_parse_integer(word, &value)) {
        return value;
    }
    bool is_whole = pl_parse_double(word, &real) && fabs(real) <= INT32_MAX && real == floor(real);
    return is_whole ? (int32_t)real : PL_NO_INTEGER;
}

static void convert_words(const conversion *work, const batch *own) {
    void *numbers = work->numbers;
    size_t at = own->first_number;
    for (size_t i = 0; i < own->piece_count; i++) {
        pl_span left = work->pieces.items[own->first_piece + i].text;
        for (pl_span word; (word = pl_take_word(&left)).size > 0; at++) {
            if (!work->are_floats) {
                ((int32_t *)numbers)[at] = integer_of(word);
            } else if (!pl_parse_float(word, (float *)numbers + at)) {
                ((float *)numbers)[at] = NAN;
            }
        }
    }
}

static bool convert_batch(void *context, size_t task, uint32_t worker) {
    const conversion *work = context;
    const batch *own = &work->batches.items[task];
    if (own->size > LARGEST_BATCH ||
        !scan_batch(work, own, work->rooms + 4 * work->part_size * worker)) {
        convert_words(work, own);
    }
    return true;
}

static bool place_numbers(conversion *work, pl_list *const *lists, size_t count) {
    size_t total = 0;
    for (size_t i = 0; i < work->batches.count; i++) {
        work->batches.items[i].first_number = total;
        total += work->batches.items[i].number_count;
    }
    for (size_t i = 0; i < work->pieces.count; i++) {
        work->pieces.items[i].list->count += work->pieces.items[i].word_count;
    }
    work->numbers = pl_allocate(work->load, total, NUMBER_SIZE);
    for (size_t i = 0, first = 0; work->numbers && i < count; first += lists[i++]->count) {
        lists[i]->floats = (const void *)(work->numbers + first * NUMBER_SIZE);
    }
    return work->numbers != NULL;
}

void *pl_convert_lists(pl_load *load, pl_list *const *lists, size_t count, bool are_floats) {
    conversion work = {.load = load, .are_floats = are_floats};
    uint64_t size = 0;
    for (size_t i = 0; i < count; i++) {
        lists[i]->count = 0;
        size += lists[i]->text.size + 2;
        if (!cut_list(&work, lists[i])) {
            return NULL;
        }
    }
    uint32_t workers = pl_worker_count(load, size, BYTES_PER_WORKER);
    work.part_size = ((size_t)PL_MIN(size, LARGEST_BATCH) / STRETCH + 4) * STRETCH;
    work.rooms = pl_allocate(load, workers, 4 * work.part_size);
    if (!work.rooms || !pl_run_tasks(load, workers, work.batches.count, count_batch, &work) ||
        !place_numbers(&work, lists, count) ||
        !pl_run_tasks(load, workers, work.batches.count, convert_batch, &work)) {
        return NULL;
    }
    pl_release(load, work.rooms);
    pl_release(load, work.pieces.items);
    pl_release(load, work.batches.items);
    return work.numbers;
}

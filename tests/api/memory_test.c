/* The arena that small blocks share, and large blocks that give their memory back in strips. */
#include "base/arena.h"
#include "base/memory.h"
#include "support/testing.h"

#ifdef __linux__
#include <sys/mman.h>
#endif

#define PIECES 200

typedef struct held {
    uint8_t *bytes;
    size_t size;
} held;

static void assert_filled(held piece, uint8_t byte) {
    for (size_t i = 0; i < piece.size; i += 1 + (piece.size - i) / 64) {
        assert_int_equal(piece.bytes[i], byte);
    }
}

static void pieces_keep_their_bytes_whatever_their_neighbors_do(void **state) {
    (void)state;
    pl_arena *arena = pl_arena_new(true);
    held pieces[PIECES] = {{0}};
    uint64_t seed = 1;
    for (int step = 0; step < 4000; step++) {
        uint8_t which = (uint8_t)random_below(&seed, PIECES);
        held *piece = &pieces[which];
        assert_filled(*piece, which);
        if (!piece->bytes) {
            piece->size = random_below(&seed, 1U << (1 + random_below(&seed, 21)));
            piece->bytes = memset(pl_arena_take(arena, piece->size), which, piece->size);
            assert_int_equal((uintptr_t)piece->bytes % 16, 0);
        } else if (step % 3 == 0) {
            piece->size /= 3;
            pl_arena_shrink(arena, piece->bytes, piece->size);
        } else {
            pl_arena_give(arena, piece->bytes);
            *piece = (held){0};
        }
        if (step % 500 == 0) {
            pl_arena_trim(arena, 8192);
        }
    }
    pl_arena_close(arena);
    for (size_t i = 0; i < PIECES; i++) {
        assert_filled(pieces[i], (uint8_t)i);
    }
    pl_arena_free(arena);
}

static void pieces_that_are_given_back_merge(void **state) {
    (void)state;
    pl_arena *arena = pl_arena_new(false);
    assert_false(pl_arena_has_huge_pages(arena));
    void *pieces[PIECES];
    for (size_t i = 0; i < PIECES; i++) {
        pieces[i] = pl_arena_take(arena, 1000);
    }
    assert_non_null(pl_arena_take(arena, 1));
    for (size_t i = 0; i < PIECES; i++) {
        pl_arena_give(arena, pieces[i * 7 % PIECES]);
    }
    assert_ptr_equal(pl_arena_take(arena, (size_t)PIECES * 1000), pieces[0]);
    pl_arena_free(arena);
}

static void a_closed_arena_gives_back_the_addresses_after_its_pieces(void **state) {
    (void)state;
    pl_arena *arena = pl_arena_new(true);
    held piece = {memset(pl_arena_take(arena, 100000), 7, 100000), 100000};
    pl_arena_close(arena);
    assert_filled(piece, 7);
#ifdef __linux__
    uint8_t *region = piece.bytes - (uintptr_t)piece.bytes % PL_HUGE_PAGE;
    assert_int_equal(msync(region, 1, MS_ASYNC), 0);
    assert_int_equal(msync(region + (128 << 10), 1, MS_ASYNC), -1);
#endif
    pl_arena_free(arena);
}

static void only_bytes_that_are_all_spent_are_given_back(void **state) {
    (void)state;
    const size_t size = 3 * PL_HUGE_PAGE, kept = PL_HUGE_PAGE + 5, step = 1000;
    pl_load load;
    pl_load_begin(&load, &(plinth_options){0}, "test");
    uint8_t *block = memset(pl_allocate(&load, size, 1), 7, size);
    pl_note_unused(block, size - step);
    for (size_t from = 0; from < kept; from += step) {
        pl_note_spent(block, from, PL_MIN(from + step, kept), PL_LEAST_STRIP_SIZE);
    }
    pl_note_spent(block, kept + 1, size - 2 * step, PL_LEAST_STRIP_SIZE);
    assert_int_equal(block[kept], 7);
    assert_filled((held){block + size - 2 * step, step}, 7);
#ifdef __linux__
    assert_int_equal(block[kept / 2], 0);
    assert_int_equal(block[2 * kept], 0);
#endif
    pl_load_end(&load);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_keep_their_bytes_whatever_their_neighbors_do),
        cmocka_unit_test(pieces_that_are_given_back_merge),
        cmocka_unit_test(a_closed_arena_gives_back_the_addresses_after_its_pieces),
        cmocka_unit_test(only_bytes_that_are_all_spent_are_given_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

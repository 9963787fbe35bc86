#include "base/limits.h"

#define MEMORY_FOR_ANY_FILE (UINT64_C(256) << 20)
#define MEMORY_PER_BYTE 256
#define MEMORY_PER_PIXEL 10 /* decoded, with a working copy and mip levels */
#define INFLATED_FOR_ANY_FILE (UINT64_C(64) << 20)
#define INFLATED_PER_BYTE 100
#define PIXELS_PER_BYTE 512 /* deflate packs flat RGB about 340 to a byte */
#define DEFAULT_PIXEL_LIMIT (UINT64_C(16384) * 16384)
#define DEFAULT_INSTANCE_LIMIT (UINT64_C(1) << 22)
#define DEFAULT_DEPTH_LIMIT 256

/* No count below can overflow, whatever a file or a callback states. */
#define LARGEST_COUNT (UINT64_C(1) << 48)

static uint64_t stated_or(uint64_t stated, uint64_t fallback) {
    return stated ? stated : fallback;
}

static uint64_t total_of(const _Atomic uint64_t *counter) {
    uint64_t total = atomic_load((_Atomic uint64_t *)counter);
    return PL_MIN(total, LARGEST_COUNT);
}

void pl_count_input(pl_load *load, uint64_t size) {
    atomic_fetch_add(&load->input_size, PL_MIN(size, LARGEST_COUNT));
}

uint64_t pl_pixel_limit(const pl_load *load) {
    return stated_or(load->options.pixel_limit, DEFAULT_PIXEL_LIMIT);
}

bool pl_count_pixels(pl_load *load, uint64_t count) {
    count = PL_MIN(count, LARGEST_COUNT);
    uint64_t total = atomic_fetch_add(&load->pixel_count, count) + count;
    uint64_t earned = PIXELS_PER_BYTE * total_of(&load->input_size);
    return total <= earned || total - earned <= pl_pixel_limit(load) ||
           pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                   "its images have too many pixels for files so small; raise pixel_limit "
                   "(--pixel-limit)");
}

void pl_count_floats(pl_load *load, uint64_t size) {
    atomic_fetch_add(&load->float_size, PL_MIN(size, LARGEST_COUNT));
}

uint64_t pl_memory_limit(const pl_load *load) {
    /* With its mip levels, a byte of floats takes less than a sixth of what a pixel is given. */
    uint64_t pixels = total_of(&load->pixel_count) + total_of(&load->float_size) / 6;
    return stated_or(load->options.memory_limit,
                     MEMORY_FOR_ANY_FILE + MEMORY_PER_BYTE * total_of(&load->input_size) +
                         MEMORY_PER_PIXEL * PL_MIN(pixels, pl_pixel_limit(load)));
}

static uint64_t default_inflate_limit(const pl_load *load) {
    return INFLATED_FOR_ANY_FILE + INFLATED_PER_BYTE * total_of(&load->input_size);
}

static uint64_t inflate_limit(const pl_load *load) {
    return stated_or(load->options.inflate_limit, default_inflate_limit(load));
}

uint64_t pl_inflate_room(const pl_load *load) {
    uint64_t limit = PL_MIN(inflate_limit(load), LARGEST_COUNT);
    return limit - PL_MIN(total_of(&load->inflated_size), limit);
}

/* The option only raises this one, since ordinary files take some effort too. */
bool pl_count_effort(pl_load *load, uint64_t steps) {
    steps = PL_MIN(steps, LARGEST_COUNT);
    uint64_t total = atomic_fetch_add(&load->effort, steps) + steps;
    return total <= default_inflate_limit(load) || total <= load->options.inflate_limit ||
           pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                   "it has the same data read too many times over; raise inflate_limit "
                   "(--inflate-limit)");
}

bool pl_count_inflated(pl_load *load, pl_place place, uint64_t size) {
    size = PL_MIN(size, LARGEST_COUNT);
    return atomic_fetch_add(&load->inflated_size, size) + size <= inflate_limit(load) ||
           pl_fail(load, PLINTH_ERROR_LIMIT, place,
                   "its compressed data inflates to more than the limit of %llu bytes; raise "
                   "inflate_limit (--inflate-limit)",
                   (unsigned long long)inflate_limit(load));
}

bool pl_check_instances(pl_load *load, uint64_t count) {
    uint64_t limit = stated_or(load->options.instance_limit, DEFAULT_INSTANCE_LIMIT);
    return count <= limit ||
           pl_fail(load, PLINTH_ERROR_LIMIT, pl_whole_model(load),
                   "its nodes place more than the limit of %llu instances; raise instance_limit "
                   "(--instance-limit)",
                   (unsigned long long)limit);
}

static uint64_t depth_limit(const pl_load *load) {
    return stated_or(load->options.depth_limit, DEFAULT_DEPTH_LIMIT);
}

bool pl_is_too_deep(const pl_load *load, size_t depth) {
    return depth > depth_limit(load);
}

bool pl_fail_too_deep(pl_load *load, pl_place place, const char *what_is) {
    return pl_fail(load, PLINTH_ERROR_LIMIT, place,
                   "%s nested more than %llu deep; raise depth_limit (--depth-limit)", what_is,
                   (unsigned long long)depth_limit(load));
}

/* The limits that keep a small file from costing much, with their defaults. docs/limits.md gives
 * the reasons for the numbers. All of it may be called from any of the load's threads. */
#ifndef PL_BASE_LIMITS_H
#define PL_BASE_LIMITS_H

#include "base/diagnostics.h"

/* Two defaults grow with the input. Call this once for each distinct file. */
void pl_count_input(pl_load *load, uint64_t size);

uint64_t pl_memory_limit(const pl_load *load);
uint64_t pl_pixel_limit(const pl_load *load);

/* How many more bytes may be inflated. */
uint64_t pl_inflate_room(const pl_load *load);

/* Each of these returns false, and fails the load, if it is past its limit. */

/* Of all images together. The default memory limit makes some room for them. */
bool pl_count_pixels(pl_load *load, uint64_t count);

/* Makes more room, for pixels of floats that take this many bytes more than RGBA8 would. */
void pl_count_floats(pl_load *load, uint64_t size);

/* For work that a file can have repeated by naming one thing many times. A step takes a few
 * nanoseconds. */
bool pl_count_effort(pl_load *load, uint64_t steps);

bool pl_count_inflated(pl_load *load, pl_place place, uint64_t size);
bool pl_check_instances(pl_load *load, uint64_t count);

/* Apart, since a place may be slow to find. */
bool pl_is_too_deep(const pl_load *load, size_t depth);
bool pl_fail_too_deep(pl_load *load, pl_place place, const char *what_is);

#endif

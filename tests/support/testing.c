#include "support/testing.h"

#include "base/table.h"

uint64_t random_bits(uint64_t *seed) {
    *seed += 0x2545F4914F6CDD1DU;
    return pl_hash_mix(*seed);
}

uint32_t random_below(uint64_t *seed, uint32_t limit) {
    return (uint32_t)(random_bits(seed) % limit);
}

double random_between(uint64_t *seed, double low, double high) {
    return low + (high - low) * (double)(random_bits(seed) >> 11) * 0x1p-53;
}

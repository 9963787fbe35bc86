/* Measures one load in this process and prints it as a line of JSON for the harness. */
#ifndef BENCH_RUNNERS_SAMPLE_H
#define BENCH_RUNNERS_SAMPLE_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sample {
    double started, seconds;
    uint64_t start_bytes, peak_bytes; /* the most resident memory before the load, and after it */
    uint64_t triangles, output_bytes; /* for the runner to fill in, once the clock has stopped */
    uint64_t cache_misses;
} sample;

sample sample_start(void);
void sample_stop(sample *measured);

/* Counts a miss if the vertex is not among the last 16 that missed. `loaded_at` has a zero for each
 * vertex of the draw to start with. */
void sample_use_vertex(sample *measured, uint64_t *loaded_at, size_t vertex);

void sample_print(const sample *measured);

#ifdef __cplusplus
}
#endif

#endif

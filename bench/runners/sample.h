/* Measures one load in this process and prints it as a line of JSON for the harness. */
#ifndef BENCH_RUNNERS_SAMPLE_H
#define BENCH_RUNNERS_SAMPLE_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct sample {
    double started, seconds;
    uint64_t start_bytes, peak_bytes; /* the most resident memory before the load, and after it */
    uint64_t triangles, output_bytes; /* for the runner to fill in, once the clock has stopped */
} sample;

sample sample_start(void);
void sample_stop(sample *measured);
void sample_print(const sample *measured);

#ifdef __cplusplus
}
#endif

#endif

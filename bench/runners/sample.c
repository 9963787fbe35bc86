#include "sample.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

/* Not getrusage: its peak survives exec, so it would include the harness's memory. */
static uint64_t peak_resident_bytes(void) {
    static const char label[] = "VmHWM:";
    FILE *status = fopen("/proc/self/status", "r");
    char line[256];
    while (status && fgets(line, sizeof line, status)) {
        if (strncmp(line, label, strlen(label)) == 0) {
            fclose(status);
            return strtoull(line + strlen(label), NULL, 10) * 1024;
        }
    }
    fprintf(stderr, "can't read the peak memory from /proc/self/status\n");
    exit(1);
}

sample sample_start(void) {
    sample measured = {.start_bytes = peak_resident_bytes()};
    measured.started = now();
    return measured;
}

void sample_stop(sample *measured) {
    measured->seconds = now() - measured->started;
    measured->peak_bytes = peak_resident_bytes();
}

void sample_use_vertex(sample *measured, uint64_t *loaded_at, size_t vertex) {
    const uint64_t cache_size = 16;
    if (loaded_at[vertex] == 0 || measured->cache_misses - loaded_at[vertex] >= cache_size) {
        loaded_at[vertex] = ++measured->cache_misses;
    }
}

void sample_print(const sample *measured) {
    printf("{\"seconds\": %.7f, \"start_bytes\": %" PRIu64 ", \"peak_bytes\": %" PRIu64
           ", \"triangles\": %" PRIu64 ", \"output_bytes\": %" PRIu64 ", \"cache_misses\": %" PRIu64
           "}\n",
           measured->seconds, measured->start_bytes, measured->peak_bytes, measured->triangles,
           measured->output_bytes, measured->cache_misses);
}

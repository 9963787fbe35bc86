/* Converts sRGB vertex colours to linear ones, on all threads. */
#include "mesh/colors.h"

#include "base/jobs.h"

#include <math.h>

#define COLORS_PER_TASK ((size_t)64 << 10)

typedef struct conversion {
    pl_channel *colors;
    float white;
    pl_cpu cpu;
} conversion;

/* The sRGB curve is t^2.4, which is t^2 * sqrt(t)^0.8. A polynomial fitted to that last factor is
 * within 1e-5 of it. Unlike powf it vectorises, and gives the same bits with every C library. */
PL_SPECIALIZED float linear_from_srgb(float level) {
    float t = 1 + (level - 1) * (1 / 1.055F);
    float u = sqrtf(t) - 1;
    float high_terms = -0.097449137F + u * (-0.12530613F + u * -0.10308785F);
    float factor =
        1 + u * (0.79988058F + u * (-0.08278801F + u * (0.0098251945F + u * high_terms)));
    float curved = t * t * factor;
    float straight = level * (1 / 12.92F);
    return level <= 0.04045F ? straight : curved;
}

PL_SPECIALIZED void linearize(float *values, uint32_t count, float white) {
    for (uint32_t i = 0; i < count; i++) {
        float level = values[i] / white;
        level = level > 0 ? level : 0;
        level = level < 1 ? level : 1;
        float linear = linear_from_srgb(level);
        values[i] = i % 4 == 3 ? level : linear;
    }
}

PL_FOR_AVX2 static void linearize_avx2(float *values, uint32_t count, float white) {
    linearize(values, count, white);
}

static bool convert_some(void *context, size_t task, uint32_t worker) {
    (void)worker;
    const conversion *job = context;
    size_t first = task * COLORS_PER_TASK;
    float *values = job->colors->values + 4 * first;
    uint32_t count = 4 * (uint32_t)PL_MIN(job->colors->count - first, COLORS_PER_TASK);
    if (PL_X86 && job->cpu != PL_CPU_SCALAR) {
        linearize_avx2(values, count, job->white);
    } else {
        linearize(values, count, job->white);
    }
    return true;
}

bool pl_linearize_colors(pl_load *load, pl_channel *colors, float white) {
    conversion job = {colors, white, load->cpu};
    size_t tasks = (colors->count + COLORS_PER_TASK - 1) / COLORS_PER_TASK;
    return pl_run_tasks(load, pl_worker_count(load, tasks, 1), tasks, convert_some, &job);
}

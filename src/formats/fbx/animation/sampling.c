/* Samples a mixer's motion at its moments, within the work that a take may do. */
#include "formats/fbx/animation/sampling.h"

#include "formats/fbx/animation/moments.h"

#define MAX_ALLOWANCE (1 << 17)

static void mix_and_evaluate(void *context, double time, float *values) {
    const pl_fbx_motion *motion = context;
    pl_fbx_mix(motion->mixer, time);
    motion->evaluate(motion->context, values);
}

bool pl_fbx_bake(const pl_fbx_motion *motion, pl_baked *baked) {
    pl_fbx_mixer *mixer = motion->mixer;
    size_t cost = motion->cost + mixer->terms.count;
    size_t allowance = PL_MIN(motion->leeway / cost, MAX_ALLOWANCE);
    pl_moments moments;
    double frame_rate = 0;
    if (!pl_fbx_list_moments(mixer, allowance, &moments, &frame_rate) ||
        !pl_fbx_spend(mixer->takes,
                      (uint64_t)(moments.count - PL_MIN(moments.count, 2 * allowance)) * cost)) {
        return false;
    }
    const pl_motion mixed = {.evaluate = mix_and_evaluate,
                             .context = (void *)motion,
                             .width = motion->width,
                             .rest = motion->rest,
                             .start = mixer->take->start,
                             .frame_rate = frame_rate,
                             .most_splits = allowance + moments.count};
    return pl_sample_motion(mixer->takes->document->load, &mixed, &moments, baked);
}

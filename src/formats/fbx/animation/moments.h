/* The times at which a mixer's curves must be sampled: the take's ends, the keys, both sides of
 * each jump, and the whole frames between them, unless those are many. */
#ifndef PL_FORMATS_FBX_ANIMATION_MOMENTS_H
#define PL_FORMATS_FBX_ANIMATION_MOMENTS_H

#include "formats/fbx/animation/mixer.h"
#include "scene/sampling.h"

/* At least one, in order. Frames and repeated keys each add about `allowance` at most: where there
 * are more frames, `rate` comes out as a half or a third of the file's, and so on. */
bool pl_fbx_list_moments(const pl_fbx_mixer *mixer, size_t allowance, pl_moments *moments,
                         double *rate);

#endif

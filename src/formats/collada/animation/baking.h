/* From the channels that change one thing to its tracks. */
#ifndef PL_FORMATS_COLLADA_ANIMATION_BAKING_H
#define PL_FORMATS_COLLADA_ANIMATION_BAKING_H

#include "formats/collada/animation/channels.h"

/* The stretch of the file's time that becomes the newest animation. */
typedef struct pl_dae_clip {
    double start, end;
    plinth_track previous; /* see pl_add_baked_tracks */
} pl_dae_clip;

/* The channels have the same subjects, each of which gets its tracks. */
bool pl_dae_bake(pl_dae *dae, pl_dae_clip *clip, pl_dae_channel *const *channels, size_t count);

#endif

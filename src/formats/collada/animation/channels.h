/* A <channel> plays a curve into some of an element's numbers. */
#ifndef PL_FORMATS_COLLADA_ANIMATION_CHANNELS_H
#define PL_FORMATS_COLLADA_ANIMATION_CHANNELS_H

#include "formats/collada/animation/curve.h"

typedef struct pl_dae_channel {
    const pl_xml_element *element;
    const pl_dae_curve *curve;
    double *numbers;
    const double *rest; /* what they were */
    size_t count;
    bool is_matrix, is_opacity;
    uint32_t first_subject; /* of those that it changes; see document.h */
    bool is_played;         /* by some clip */
} pl_dae_channel;

/* Made once, as the element's `user`, and before anything is played. NULL, with a warning, if it
 * changes nothing in the scene. */
pl_dae_channel *pl_dae_read_channel(pl_dae *dae, pl_xml_element *element);

#endif

/* The frames that --turntable and --frames ask for: how many, and what each one shows. */
#ifndef APP_SEQUENCE_H
#define APP_SEQUENCE_H

#include "options.h"

enum {
    MAX_FRAMES = 10000 /* so that their numbers have four digits, and their names sort */
};

static inline bool asks_for_sequence(const settings *chosen) {
    return chosen->turntable > 0 || chosen->frame_rate > 0;
}

/* 1 for a single picture. 0 if there would be too many, which is reported. With --frames, `clip`
 * is the one that plays. */
size_t count_frames(const settings *chosen, const plinth_animation *clip);

/* In seconds from the clip's start, with --frames. */
float time_of_frame(const settings *chosen, const plinth_animation *clip, size_t frame);

/* For plinth_framing.frame_rate. */
float framing_rate(const settings *chosen);

/* In degrees, for plinth_view.turn. */
float turn_of_frame(const settings *chosen, size_t frame);

#endif

/* Spaces a sequence's frames evenly, in time and in angle. */
#include "sequence.h"

#include "support/report.h"

#include <math.h>

/* A frame that comes this near to the clip's end, in frames, is at the end. A duration is a rounded
 * float, so 0.1 seconds at 10 a second would otherwise make two frames. */
static const double slack = 0.01;

size_t count_frames(const settings *chosen, const plinth_animation *clip) {
    if (chosen->turntable > 0) {
        return chosen->turntable;
    }
    double seconds = chosen->frame_rate > 0 ? (double)clip->duration - chosen->time : 0;
    double count = fmax(ceil(seconds * chosen->frame_rate - slack), 1);
    if (count > MAX_FRAMES) {
        report_error(chosen->file,
                     "%g seconds at --frames %g make more than %d pictures; give a lower rate or "
                     "a later --time",
                     seconds, chosen->frame_rate, MAX_FRAMES);
        return 0;
    }
    return (size_t)count;
}

/* A turntable may outlast the clip, which then loops. */
float time_of_frame(const settings *chosen, const plinth_animation *clip, size_t frame) {
    double time = chosen->time + (double)frame / chosen->frame_rate;
    if (chosen->turntable > 0 && clip->duration > 0) {
        double early = fmin(slack / chosen->frame_rate, slack * clip->duration);
        time = fmax(fmod(time + early, clip->duration) - early, 0);
    }
    return (float)time;
}

/* Framing looks at the clip from its start. A late start or a loop puts frames between those
 * moments, so then it must look often. */
float framing_rate(const settings *chosen) {
    bool is_in_step = chosen->time == 0 && chosen->turntable == 0;
    return (float)(is_in_step ? chosen->frame_rate : fmax(chosen->frame_rate, 30));
}

float turn_of_frame(const settings *chosen, size_t frame) {
    return chosen->turntable > 0 ? (float)(360.0 * (double)frame / chosen->turntable) : 0;
}

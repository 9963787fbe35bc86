/* Values between keys. An output may be one of the inputs. */
#ifndef PL_SCENE_POSE_KEYS_H
#define PL_SCENE_POSE_KEYS_H

#include <plinth/plinth.h>

void pl_mix(const float *from, const float *to, float share, size_t count, float *out);

/* Along the shorter arc between two unit quaternions, at an even speed. */
void pl_slerp(const float from[4], const float to[4], float share, float out[4]);

void pl_sample_track(const plinth_track *track, float seconds, float *out);

/* False if all its keys have about the same value. */
bool pl_track_varies(const plinth_track *track);

#endif

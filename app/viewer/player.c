/* Keeps the clip, the time and the variant, and samples the pose. */
#include "viewer/player.h"

#include <math.h>

static size_t count_clips(const player *self) {
    return self->pose ? plinth_pose_scene(self->pose)->animation_count : 0;
}

void player_choose(player *self, size_t number) {
    bool exists = number > 0 && number <= count_clips(self);
    self->clip_number = exists ? number : 0;
    self->clip = exists ? plinth_pose_scene(self->pose)->animations[number - 1] : NULL;
    player_seek(self, 0);
}

void player_switch(player *self, int direction) {
    size_t choices = count_clips(self) + 1;
    player_choose(self, (self->clip_number + (direction > 0 ? 1 : choices - 1)) % choices);
}

void player_choose_variant(player *self, size_t number) {
    const plinth_scene *scene = self->pose ? plinth_pose_scene(self->pose) : NULL;
    bool exists = scene && number > 0 && number <= scene->variant_count;
    self->variant_number = exists ? number : 0;
    self->variant = exists ? scene->variants[number - 1] : NULL;
    if (self->pose) {
        plinth_pose_set_variant(self->pose, self->variant);
    }
}

void player_seek(player *self, double time) {
    self->time = self->clip ? fmax(0, fmin(time, self->clip->duration)) : 0;
    if (self->pose) {
        plinth_pose_sample(self->pose, self->clip, (float)self->time);
    }
}

bool player_is_playing(const player *self) {
    return self->clip && self->clip->duration > 0 && !self->is_paused;
}

void player_advance(player *self, double seconds) {
    if (player_is_playing(self)) {
        player_seek(self, fmod(self->time + seconds, self->clip->duration));
    }
}

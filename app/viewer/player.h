/* Which animation shows and at what time, and in which material variant. */
#ifndef APP_VIEWER_PLAYER_H
#define APP_VIEWER_PLAYER_H

#include <plinth/plinth.h>

typedef struct player {
    plinth_pose *pose;            /* borrowed; NULL if the scene has no motion and no variants */
    const plinth_animation *clip; /* NULL: at rest */
    size_t clip_number;           /* the same from 1, or 0; it outlasts a reloaded scene */
    size_t variant_number;        /* likewise, with 0 for the default materials */
    const plinth_variant *variant;
    double time;
    bool is_paused;
} player;

/* Goes to the start of the clip with this number, from 1; with any other, to rest. */
void player_choose(player *self, size_t number);

/* Goes to the next clip for 1, or the one before for -1. Rest lies between the last and first. */
void player_switch(player *self, int direction);

/* Takes the variant with this number, from 1; with any other, the default materials. */
void player_choose_variant(player *self, size_t number);

/* Stays within the clip. */
void player_seek(player *self, double time);

bool player_is_playing(const player *self);

/* Starts again after the clip's end. */
void player_advance(player *self, double seconds);

#endif

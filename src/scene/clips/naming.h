/* Names the clips that a load adds from other files. */
#ifndef PL_SCENE_CLIPS_NAMING_H
#define PL_SCENE_CLIPS_NAMING_H

#include "base/table.h"

/* Zero has no names. */
typedef struct pl_clip_names {
    pl_table taken; /* to the last number that was added to each */
    pl_table nodes; /* of the file in hand, which exporters put in their takes' names */
} pl_clip_names;

/* Keeps clips from getting this name. */
bool pl_reserve_clip_name(pl_load *load, pl_clip_names *names, const char *name);

/* Starts on the clips of another file. */
bool pl_begin_naming(pl_load *load, pl_clip_names *names, const plinth_scene *clips);

/* A name that is new, in the scene's memory, as `own` must be: that one if it says anything, and
 * else the file's. NULL if the load failed. */
const char *pl_name_clip(pl_load *load, pl_clip_names *names, const char *own, const char *path);

#endif

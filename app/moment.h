/* The moment that --animation and --time ask for, at which --frames starts. */
#ifndef APP_MOMENT_H
#define APP_MOMENT_H

#include "options.h"

static inline bool asks_for_moment(const settings *chosen) {
    return chosen->animation || chosen->has_time || chosen->frame_rate > 0;
}

/* The one that --animation names, or else the first; NULL if the scene has none. False if a moment
 * is asked for and there is no such animation, which is reported under chosen->file. */
bool find_animation(const plinth_scene *scene, const settings *chosen,
                    const plinth_animation **animation);

/* At rest if no moment is asked for. NULL after a failure, which is reported. */
plinth_pose *pose_for_moment(const plinth_scene *scene, const settings *chosen);

#endif

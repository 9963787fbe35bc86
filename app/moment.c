/* Looks up the animation that the options name, and poses a scene by it. */
#include "moment.h"

#include "support/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A name comes before a number, since an animation may be named "1". */
static const plinth_animation *look_up(const plinth_scene *scene, const char *wanted) {
    for (size_t i = 0; i < scene->animation_count; i++) {
        if (strcmp(scene->animations[i]->name, wanted) == 0) {
            return scene->animations[i];
        }
    }
    bool is_number = wanted[strspn(wanted, "0123456789")] == '\0';
    unsigned long long index = strtoull(wanted, NULL, 10);
    return is_number && index < scene->animation_count ? scene->animations[index] : NULL;
}

static void report_choices(const plinth_scene *scene, const settings *chosen) {
    char list[400] = "";
    size_t used = 0;
    size_t listed = 0;
    for (; listed < scene->animation_count && used + 100 < sizeof list; listed++) {
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%zu '%.60s'",
                                 listed > 0 ? ", " : "", listed, scene->animations[listed]->name);
    }
    report_error(chosen->file, "there is no animation '%s'; the model has %s%s", chosen->animation,
                 list, listed < scene->animation_count ? " and more" : "");
}

bool find_animation(const plinth_scene *scene, const settings *chosen,
                    const plinth_animation **animation) {
    *animation = NULL;
    if (scene->animation_count == 0) {
        if (asks_for_moment(chosen)) {
            report_error(chosen->file, "the model has no animations; leave out %s",
                         chosen->frame_rate > 0 ? "--frames"
                         : chosen->usdz         ? "--animation"
                                                : "--animation and --time");
        }
        return !asks_for_moment(chosen);
    }
    if (!chosen->animation) {
        *animation = scene->animations[0];
        return true;
    }
    *animation = look_up(scene, chosen->animation);
    if (!*animation) {
        report_choices(scene, chosen);
    }
    return *animation != NULL;
}

plinth_pose *pose_for_moment(const plinth_scene *scene, const settings *chosen) {
    const plinth_animation *animation = NULL;
    if (!find_animation(scene, chosen, &animation)) {
        return NULL;
    }
    plinth_pose *pose = plinth_pose_create(scene);
    if (!pose) {
        report_error(chosen->file, "out of memory");
    } else if (asks_for_moment(chosen)) {
        plinth_pose_sample(pose, animation, chosen->time);
    }
    return pose;
}

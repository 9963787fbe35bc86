/* A scene's own lights: which of them are drawn, and how brightly. */
#ifndef PLINTH_GPU_PLAN_METER_H
#define PLINTH_GPU_PLAN_METER_H

#include "base/compiler.h"
#include "base/math/vector.h"
#include "blocks.h"

#include <plinth/plinth.h>

#define PL_GPU_PROBE_COUNT 1024

typedef struct pl_gpu_lighting {
    const plinth_light *lamps[PL_GPU_MOST_LAMPS]; /* the strongest that are not ambient */
    size_t lamp_count;
    double ambient[3]; /* all ambient lights together */
    double exposure;   /* multiplies every intensity; 0 if no light reaches the model */
} pl_gpu_lighting;

/* A scene's lights, metered once so that the exposure holds steady while things move. */
typedef struct pl_gpu_meter {
    const plinth_scene *scene;
    pl_vector probes[PL_GPU_PROBE_COUNT]; /* points on the model at rest */
    pl_gpu_lighting at_rest;
    bool is_animated; /* a clip changes some light, or may hide it */
} pl_gpu_meter;

/* `pose` is at rest, or NULL if the scene can't move. `room` is for pl_open_positions. */
void pl_gpu_meter_lights(pl_gpu_meter *meter, const plinth_scene *scene, plinth_pose *pose,
                         float *room);

pl_gpu_lighting pl_gpu_lights_in_pose(const pl_gpu_meter *meter, const plinth_pose *pose);

/* A spot's share at some cosine from its axis is the square of scale * cosine + offset. */
typedef struct pl_gpu_cone {
    double scale, offset;
} pl_gpu_cone;

pl_gpu_cone pl_gpu_cone_of(const plinth_light *light);

#endif

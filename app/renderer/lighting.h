/* A scene's own lights: which of them are drawn, and how brightly. */
#ifndef APP_RENDERER_LIGHTING_H
#define APP_RENDERER_LIGHTING_H

#include "renderer/programs.h"
#include "renderer/projection.h"

enum {
    MAX_LAMPS = 16, /* as in lights.glsl */
    PROBE_COUNT = 1024
};

typedef struct lighting {
    const plinth_light *lamps[MAX_LAMPS]; /* the strongest that are not ambient */
    size_t lamp_count;
    double ambient[3]; /* all ambient lights together */
    double exposure;   /* multiplies every intensity; 0 if no light reaches the model */
} lighting;

/* A scene's lights, metered once so that the exposure holds steady while things move. */
typedef struct light_meter {
    const plinth_scene *scene;
    pl_vector probes[PROBE_COUNT]; /* points on the model at rest */
    lighting at_rest;
    bool is_animated; /* a clip changes some light, or may hide it */
} light_meter;

/* `pose` is NULL if the scene can't move. It must be at rest, and may not be so afterwards. */
void meter_lights(light_meter *meter, const plinth_scene *scene, plinth_pose *pose);

lighting lights_in_pose(const light_meter *meter, const plinth_pose *pose);

/* Sets their uniforms in `program`, which must be current. */
void use_lights(const shader_program *program, const lighting *lights, const plinth_pose *pose,
                const projection *lens);

#endif

/* A scene's own lights: which of them are drawn, and how brightly. */
#ifndef APP_RENDERER_LIGHTING_H
#define APP_RENDERER_LIGHTING_H

#include "renderer/programs.h"
#include "renderer/projection.h"

enum {
    MAX_LAMPS = 16 /* as in lights.glsl */
};

typedef struct lighting {
    const plinth_light *lamps[MAX_LAMPS]; /* the strongest that are not ambient */
    size_t lamp_count;
    double ambient[3]; /* all ambient lights together */
    double exposure;   /* multiplies every intensity; 0 if no light reaches the model */
} lighting;

/* Metered once, at rest, the exposure holds steady while things move. */
lighting meter_lights(const plinth_scene *scene, const plinth_pose *rest);

/* Sets their uniforms in `program`, which must be current. */
void use_lights(const shader_program *program, const lighting *lights, const plinth_pose *pose,
                const projection *lens);

#endif

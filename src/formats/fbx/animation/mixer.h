/* Plays a take's curves into a caller's variables, blending its layers. */
#ifndef PL_FORMATS_FBX_ANIMATION_MIXER_H
#define PL_FORMATS_FBX_ANIMATION_MIXER_H

#include "formats/fbx/animation/curve.h"
#include "formats/fbx/animation/takes.h"

/* Where a property's value goes. Layers combine angles and scales in ways of their own. */
typedef struct pl_fbx_variable {
    double *values; /* at rest, when it is connected */
    size_t width;   /* 1 to 3 */
    bool is_scale;
    const uint8_t *rotation_axes; /* NULL unless these are Euler angles */
} pl_fbx_variable;

/* Set the first two fields, and leave the rest zero. For one thread. */
typedef struct pl_fbx_mixer {
    pl_fbx_takes *takes;
    const pl_fbx_take *take;
    PL_ARRAY(pl_fbx_curve) curves;       /* those that change, so each has two keys or more */
    PL_ARRAY(struct pl_fbx_term) terms;  /* one for each driver */
    const pl_fbx_record *damaged_record; /* the first curve that lost keys */
} pl_fbx_mixer;

bool pl_fbx_connect(pl_fbx_mixer *mixer, const pl_fbx_object *object, const char *property,
                    pl_fbx_variable variable);

/* The same for a property's lowest driver, or NULL, which is not marked as played. */
bool pl_fbx_connect_driver(pl_fbx_mixer *mixer, const pl_fbx_driver *lowest,
                           pl_fbx_variable variable);

/* Sets every connected variable. */
void pl_fbx_mix(pl_fbx_mixer *mixer, double time);

void pl_fbx_release_mixer(pl_fbx_mixer *mixer);

#endif

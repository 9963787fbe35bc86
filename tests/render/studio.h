/* A headless renderer, small glTF scenes for it, and the pixels that they should give. */
#ifndef TESTS_RENDER_STUDIO_H
#define TESTS_RENDER_STUDIO_H

#include "support/gltf_text.h"

#include <plinth/render.h>

#define SIDE 33 /* odd, so that one pixel's centre is on the camera's axis */
#define MIDDLE 16

/* A cmocka group's setup and teardown. */
int open_studio(void **state);
int close_studio(void **state);
extern plinth_renderer *renderer;

/* JSON, with ' for ". For material i, mesh 2 i is a square from -1 to 1 that faces +Z, and mesh
 * 2 i + 1 a sphere of radius 1. */
typedef struct scene_text {
    const char *materials[4];
    const char *nodes;  /* NULL: the first square alone */
    const char *lights; /* of KHR_lights_punctual, or NULL */
    const char *more;   /* members of the file, each with a comma after it, or NULL */
} scene_text;

const plinth_scene *make_scene(scene_text text);

/* For a node. Each shines along its node's -Z. */
#define LIGHT(number) "'extensions':{'KHR_lights_punctual':{'light':" #number "}}"

/* Lights later pictures with this radiance in each direction, or evenly with this one. */
typedef void radiance_fn(const double direction[3], float color[3]);
void surround_with(radiance_fn *radiance, uint32_t width);
void surround_evenly(float radiance);

/* Orthographic, from +Z, of just the square; on black, with the scene's lights at exposure 0. */
plinth_view front_view(void);

/* These replace the picture. The second frees the scene. */
void draw_model(plinth_render_model *model, plinth_view view);
void draw(const plinth_scene *scene, plinth_view view);

const uint8_t *pixel(int x, int y);

/* The bytes that show this light, by the formulas of Khronos PBR Neutral and sRGB. */
void expected_bytes(const double light[3], double bytes[3]);

#define assert_light(x, y, tolerance, ...)                                                         \
    check_light(x, y, tolerance, (const double[3]){__VA_ARGS__}, __LINE__)
void check_light(int x, int y, double tolerance, const double light[3], int line);

#endif

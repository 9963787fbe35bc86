/* Both face -z with +y up, as plinth's do. A light's attributes give its surface's luminance, in
 * nits, so one with an area becomes a point that is as bright from afar. */
#include "formats/usd/schemas/cameras_and_lights.h"

#include "base/math/numbers.h"
#include "formats/usd/schemas/motion/motions.h"
#include "scene/cameras_and_lights.h"

/* ---- Cameras ------------------------------------------------------------------------------- */

enum {
    FOCAL_LENGTH,
    APERTURE_WIDTH,
    APERTURE_HEIGHT,
    CLIPPING,
    CAMERA_ATTRIBUTE_COUNT
};

static double positive_at(const pl_usd_attribute *attribute, double time, double fallback) {
    double value = pl_usd_number_at(attribute, time, fallback);
    return value > 1e-30 && value < 1e30 ? value : fallback;
}

/* Apertures are in tenths of a unit. */
static void set_lens(const pl_usd_attribute *stated, double time, plinth_camera *camera) {
    double width = positive_at(&stated[APERTURE_WIDTH], time, 20.955);
    double height = positive_at(&stated[APERTURE_HEIGHT], time, 15.2908);
    double range[16] = {1, 1e6};
    pl_usd_numbers_at(&stated[CLIPPING], time, range);
    camera->aspect = pl_tidy_float(width / height);
    if (camera->projection == PLINTH_ORTHOGRAPHIC) {
        camera->fov = 0;
        camera->height = (float)(height / 10);
        camera->width = (float)(width / 10);
    } else {
        camera->fov = (float)(2 * atan(height / 2 / positive_at(&stated[FOCAL_LENGTH], time, 50)));
    }
    camera->near_plane = pl_tidy_float(fmax(range[0], 0));
    camera->far_plane = pl_tidy_float(range[1] > range[0] ? fmax(range[1], 0) : 0);
}

static void evaluate_camera(const pl_usd *usd, const pl_usd_motion *motion, double time,
                            float *values) {
    (void)usd;
    plinth_camera camera = *motion->subject.node->camera;
    set_lens(motion->attributes, time, &camera);
    pl_copy_fields(motion->baked, &camera, values);
}

bool pl_usd_add_camera(pl_usd *usd, const pl_usd_prim *prim, plinth_node *node) {
    static const char *const names[CAMERA_ATTRIBUTE_COUNT] = {"focalLength", "horizontalAperture",
                                                              "verticalAperture", "clippingRange"};
    plinth_camera *camera = pl_add_camera(usd->builder, node, pl_usd_name_of(usd, prim));
    if (!camera) {
        return false;
    }
    pl_usd_attribute stated[CAMERA_ATTRIBUTE_COUNT];
    for (size_t i = 0; i < CAMERA_ATTRIBUTE_COUNT; i++) {
        stated[i] = pl_usd_get(&usd->stage, prim, names[i]);
    }
    bool is_orthographic = pl_usd_is(pl_usd_word(usd, prim, "projection"), "orthographic");
    camera->projection = is_orthographic ? PLINTH_ORTHOGRAPHIC : PLINTH_PERSPECTIVE;
    set_lens(stated, usd->rest, camera);
    if (pl_usd_number(usd, prim, "horizontalApertureOffset", 0) != 0 ||
        pl_usd_number(usd, prim, "verticalApertureOffset", 0) != 0) {
        PL_USD_WARN(usd, "unsupported-content", prim, "a camera's aperture offset is left out");
    }
    return pl_usd_add_motion(
        usd, (pl_usd_motion){.subject = {.node = node, .property = PLINTH_PROPERTY_CAMERA},
                             .evaluate = evaluate_camera,
                             .attributes = stated,
                             .attribute_count = CAMERA_ATTRIBUTE_COUNT});
}

/* ---- Lights -------------------------------------------------------------------------------- */

typedef enum light_shape {
    SPHERE,
    DISK,
    RECT,
    CYLINDER,
    DISTANT,
    DOME,
    SHAPE_COUNT
} light_shape;

static const char *const light_types[SHAPE_COUNT] = {"SphereLight",  "DiskLight",
                                                     "RectLight",    "CylinderLight",
                                                     "DistantLight", "DomeLight DomeLight_1"};

enum {
    INTENSITY,
    EXPOSURE,
    COLOR,
    HAS_TEMPERATURE,
    TEMPERATURE,
    NORMALIZE,
    RADIUS,
    WIDTH,
    HEIGHT,
    LENGTH,
    ANGLE,
    CONE_ANGLE,
    CONE_SOFTNESS,
    LIGHT_ATTRIBUTE_COUNT
};

static light_shape shape_of(const pl_usd_prim *prim) {
    light_shape shape = SPHERE;
    while (shape < SHAPE_COUNT && !pl_usd_is_among(prim->type, light_types[shape])) {
        shape++;
    }
    return shape;
}

bool pl_usd_is_light(const pl_usd_prim *prim) {
    return shape_of(prim) < SHAPE_COUNT;
}

/* By the colour of a black body with a luminance of 1, from Krystek's fit of CIE 1960's u and v. */
static void tint_by_temperature(double kelvins, double color[3]) {
    static const pl_vector from_xyz[3] = {
        {3.2406, -1.5372, -0.4986}, {-0.9689, 1.8758, 0.0415}, {0.0557, -0.2040, 1.0570}};
    double t = fmin(fmax(kelvins, 1000), 10000);
    double u = (0.860117757 + (1.54118254e-4 + 1.28641212e-7 * t) * t) /
               (1 + (8.42420235e-4 + 7.08145163e-7 * t) * t);
    double v = (0.317398726 + (4.22806245e-5 + 4.20481691e-8 * t) * t) /
               (1 + (-2.89741816e-5 + 1.61456053e-7 * t) * t);
    pl_vector xyz = {3 * u / (2 * v), 1, (4 - u - 10 * v) / (2 * v)};
    for (size_t i = 0; i < 3; i++) {
        color[i] *= fmax(pl_dot(from_xyz[i], xyz), 0);
    }
}

/* What a luminance is multiplied by to give candela, or lux. `normalize` divides by the whole area,
 * so that a light keeps its power at any size. */
static double reach_of(const pl_usd *usd, light_shape shape, const pl_usd_attribute *stated,
                       double time) {
    bool is_normalized = pl_usd_number_at(&stated[NORMALIZE], time, 0) != 0;
    double radius = pl_usd_number_at(&stated[RADIUS], time, 0.5);
    double sine = pl_angle_of(fmin(pl_usd_number_at(&stated[ANGLE], time, 0.53), 180) / 2).sine;
    double seen_area = PL_PI * radius * radius;
    double seen_share = shape == SPHERE ? 0.25 : shape == CYLINDER ? 1 / PL_PI : 1;
    switch (shape) {
    case DOME: return 1;
    case DISTANT: return is_normalized || sine <= 0 ? 1 : PL_PI * sine * sine;
    case RECT:
        seen_area =
            pl_usd_number_at(&stated[WIDTH], time, 1) * pl_usd_number_at(&stated[HEIGHT], time, 1);
        break;
    case CYLINDER: seen_area = 2 * radius * pl_usd_number_at(&stated[LENGTH], time, 1); break;
    default: break;
    }
    return (is_normalized || !(seen_area > 0) ? seen_share : seen_area) * usd->metres * usd->metres;
}

static void set_beam(const pl_usd *usd, light_shape shape, const pl_usd_attribute *stated,
                     double time, plinth_light *light) {
    double color[16] = {1, 1, 1};
    pl_usd_numbers_at(&stated[COLOR], time, color);
    if (pl_usd_number_at(&stated[HAS_TEMPERATURE], time, 0) != 0) {
        tint_by_temperature(pl_usd_number_at(&stated[TEMPERATURE], time, 6500), color);
    }
    double brightest = fmax(1, fmax(color[0], fmax(color[1], color[2])));
    for (size_t i = 0; i < 3; i++) {
        light->color[i] = pl_tidy_float(fmax(color[i] / brightest, 0));
    }
    double luminance = pl_usd_number_at(&stated[INTENSITY], time, shape == DISTANT ? 50000 : 1) *
                       pow(2, pl_usd_number_at(&stated[EXPOSURE], time, 0));
    light->intensity =
        pl_tidy_float(fmax(luminance * brightest * reach_of(usd, shape, stated, time), 0));
    if (light->type == PLINTH_LIGHT_SPOT) {
        /* A flat light fades toward its own plane. */
        double angle = pl_usd_number_at(&stated[CONE_ANGLE], time, 90);
        double softness = angle >= 90 ? 1 : pl_usd_number_at(&stated[CONE_SOFTNESS], time, 0);
        light->outer_cone = pl_half_cone(2 * angle);
        light->inner_cone = light->outer_cone * (float)(1 - fmin(fmax(softness, 0), 1));
    }
}

static void evaluate_light(const pl_usd *usd, const pl_usd_motion *motion, double time,
                           float *values) {
    plinth_light light = *motion->subject.node->light;
    set_beam(usd, (light_shape)motion->element, motion->attributes, time, &light);
    pl_copy_fields(motion->baked, &light, values);
}

/* Before 2021 the names had no prefix. */
static pl_usd_attribute light_input(pl_usd *usd, const pl_usd_prim *prim, const char *name) {
    pl_usd_attribute input =
        pl_usd_attribute_named(&usd->stage, prim, pl_usd_name(&usd->stage, "inputs:", name));
    return input.spec ? input : pl_usd_get(&usd->stage, prim, name);
}

bool pl_usd_add_light(pl_usd *usd, const pl_usd_prim *prim, plinth_node *node) {
    static const char *const names[LIGHT_ATTRIBUTE_COUNT] = {"intensity",
                                                             "exposure",
                                                             "color",
                                                             "enableColorTemperature",
                                                             "colorTemperature",
                                                             "normalize",
                                                             "radius",
                                                             "width",
                                                             "height",
                                                             "length",
                                                             "angle",
                                                             "shaping:cone:angle",
                                                             "shaping:cone:softness"};
    plinth_light *light = pl_add_light(usd->builder, node, pl_usd_name_of(usd, prim));
    if (!light) {
        return false;
    }
    pl_usd_attribute stated[LIGHT_ATTRIBUTE_COUNT];
    for (size_t i = 0; i < LIGHT_ATTRIBUTE_COUNT; i++) {
        stated[i] = light_input(usd, prim, names[i]);
    }
    light_shape shape = shape_of(prim);
    bool has_cone = shape == DISK || shape == RECT ||
                    pl_usd_number_at(&stated[CONE_ANGLE], usd->rest, 180) <= 90;
    light->type = shape == DOME      ? PLINTH_LIGHT_AMBIENT
                  : shape == DISTANT ? PLINTH_LIGHT_DIRECTIONAL
                  : has_cone         ? PLINTH_LIGHT_SPOT
                                     : PLINTH_LIGHT_POINT;
    set_beam(usd, shape, stated, usd->rest, light);
    pl_usd_attribute texture = light_input(usd, prim, "texture:file");
    const pl_usd_token *file = pl_usd_read_word(pl_usd_at_rest(usd, &texture));
    if (file && file->text.size > 0) {
        PL_USD_WARN(usd, "unsupported-content", prim,
                    "a light has its colour alone, and not its image '%.*s'",
                    PL_USD_TOKEN_ARGS(file));
    }
    return pl_usd_add_motion(
        usd, (pl_usd_motion){.subject = {.node = node, .property = PLINTH_PROPERTY_LIGHT},
                             .evaluate = evaluate_light,
                             .element = shape,
                             .attributes = stated,
                             .attribute_count = LIGHT_ATTRIBUTE_COUNT});
}

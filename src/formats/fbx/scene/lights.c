/* A light's type, brightness, falloff and cone. */
#include "formats/fbx/scene/lights.h"

#include "base/math/numbers.h"
#include "formats/fbx/scene/aim.h"
#include "formats/fbx/scene/extras.h"
#include "formats/fbx/scene/nodes.h"
#include "scene/cameras_and_lights.h"

/* The values of LightType and of DecayType. */
enum {
    POINT,
    DIRECTIONAL,
    SPOT,
    AREA,
    VOLUME
};
enum {
    NO_DECAY,
    LINEAR_DECAY,
    QUADRATIC_DECAY,
    CUBIC_DECAY
};

/* Older files have other names for the angles. Maya's penumbra may lie inside its cone, which
 * swaps them. */
static void read_cone(const pl_fbx_object *stated, plinth_light *light) {
    double old_outer = pl_fbx_number(stated, "Cone angle", pl_fbx_number(stated, "ConeAngle", 45));
    float outer = pl_half_cone(pl_fbx_number(stated, "OuterAngle", old_outer));
    float inner =
        pl_half_cone(pl_fbx_number(stated, "InnerAngle", pl_fbx_number(stated, "HotSpot", 0)));
    light->inner_cone = PL_MIN(inner, outer);
    light->outer_cone = PL_MAX(inner, outer);
}

static void read_brightness(const pl_fbx_object *stated, plinth_light *light) {
    double color[3] = {1, 1, 1};
    pl_fbx_vector(stated, "Color", color);
    for (size_t i = 0; i < 3; i++) {
        light->color[i] = pl_tidy_float(PL_MAX(0, color[i]));
    }
    bool is_on = pl_fbx_number(stated, "CastLightOnObject", 1) != 0 &&
                 pl_fbx_number(stated, "CastLight", 1) != 0;
    double percent = is_on ? pl_fbx_number(stated, "Intensity", 100) : 0;
    light->intensity = pl_tidy_float(PL_MAX(0, percent) / 100);
}

static void set_attenuation(double decay, plinth_light *light) {
    size_t power = decay >= QUADRATIC_DECAY ? 2 : decay >= LINEAR_DECAY ? 1 : 0;
    for (size_t i = 0; i < 3; i++) {
        light->attenuation[i] = (float)(i == power);
    }
}

void pl_fbx_read_beam(const pl_fbx_object *stated, plinth_light *light) {
    pl_fbx_object at_rest = *stated; /* a light can't change its type */
    at_rest.overrides = NULL;
    double type = pl_fbx_number(&at_rest, "LightType", POINT);
    read_brightness(stated, light);
    if (type != DIRECTIONAL && pl_fbx_number(&at_rest, "EnableFarAttenuation", 0) != 0) {
        light->range = pl_tidy_float(fmax(0, pl_fbx_number(stated, "FarAttenuationEnd", 0)));
    }
    if (type == SPOT) {
        read_cone(stated, light);
    }
}

static bool warn_of_light(const pl_fbx *fbx, const pl_fbx_object *stated, const char *message) {
    return pl_warn(fbx->load, "approximate-light", pl_fbx_place(fbx->document, stated->record),
                   "%s", message);
}

static bool read_light(const pl_fbx *fbx, const pl_fbx_object *stated, plinth_light *light) {
    double type = pl_fbx_number(stated, "LightType", POINT);
    double decay = pl_fbx_number(stated, "DecayType", NO_DECAY);
    pl_fbx_read_beam(stated, light);
    if (type == DIRECTIONAL) {
        light->type = PLINTH_LIGHT_DIRECTIONAL;
        return true;
    }
    set_attenuation(decay, light);
    if (type == SPOT) {
        light->type = PLINTH_LIGHT_SPOT;
    } else if (type == AREA) {
        light->type = PLINTH_LIGHT_SPOT;
        light->outer_cone = pl_half_cone(180);
    }
    return (type != AREA || warn_of_light(fbx, stated, "an area light becomes a wide spot")) &&
           (type != VOLUME || warn_of_light(fbx, stated, "a volume light becomes a point")) &&
           (decay != CUBIC_DECAY || warn_of_light(fbx, stated, "cubic decay becomes quadratic"));
}

bool pl_fbx_add_lights(const pl_fbx *fbx) {
    for (size_t i = 0; i < fbx->models.count; i++) {
        const pl_fbx_object *model = fbx->models.items[i];
        const pl_fbx_object *stated = pl_fbx_attribute(fbx, model, "Light");
        if (!stated) {
            continue;
        }
        plinth_light *light = pl_add_light(fbx->builder, fbx->made[model->index].node, model->name);
        if (!light || !read_light(fbx, stated, light) ||
            (stated != model && !pl_fbx_read_extras(fbx, stated, &light->extras))) {
            return false;
        }
        memcpy(light->node_direction, (const float[]){0, -1, 0}, sizeof light->node_direction);
        pl_fbx_find_target(fbx, model, "LookAtProperty", light->node_direction);
    }
    return true;
}

/* Cameras and lights. */
#include "assimp/import.h"

#include "base/math/matrix.h"
#include "base/math/transform.h"
#include "base/math/vector.h"
#include "scene/cameras_and_lights.h"

#include <math.h>

#define PI 3.14159265F
#define DEGREE (PI / 180)
#define HALF_FILM_WIDTH 18 /* in millimetres */

static float finite_or(float value, float fallback) {
    return isfinite(value) ? value : fallback;
}

/* Leaves `to` alone if the vector has no direction. */
static void set_direction(pl_vector vector, float to[3]) {
    double length = sqrt(pl_dot(vector, vector));
    if (length > 1e-20 && isfinite(length)) {
        to[0] = (float)(vector.x / length);
        to[1] = (float)(vector.y / length);
        to[2] = (float)(vector.z / length);
    }
}

static pl_vector vector_of(struct aiVector3D from) {
    return (pl_vector){from.x, from.y, from.z};
}

/* Assimp states a file's unit as the root's scale, and leaves distances in that unit. */
static float unit_of(const pl_assimp_import *import) {
    pl_vector axis = pl_vector_at(import->builder->nodes.items[0]->node_to_parent, 0);
    float length = (float)sqrt(pl_dot(axis, axis));
    return isnormal(length) ? length : 1;
}

/* A node holds one camera and one light, at its origin, so any other needs a node of its own. 3DS
 * places them in the scene's space, whatever their nodes say. NULL if the load failed. */
static plinth_node *find_holder(pl_assimp_import *import, pl_table *claims,
                                const struct aiString *name, struct aiVector3D position) {
    plinth_transform offset = pl_identity_transform();
    memcpy(offset.translation, &position, sizeof offset.translation);
    if (!pl_are_finite(offset.translation, 3)) {
        offset = pl_identity_transform();
    }
    plinth_node *parent = NULL;
    if (!pl_assimp_is(import, "3ds")) {
        plinth_node *claimed = pl_assimp_claim_node(import, claims, name);
        if (claimed && position.x == 0 && position.y == 0 && position.z == 0) {
            return claimed;
        }
        parent = claimed ? claimed : pl_assimp_find_node(import, name);
    }
    plinth_node *node = pl_add_node(import->builder, pl_assimp_span(name),
                                    parent ? parent : import->builder->nodes.items[0]);
    if (node) {
        pl_set_node_transform(node, &offset);
    }
    return pl_failed(import->load) ? NULL : node;
}

/* ---- Cameras ------------------------------------------------------------------------------- */

/* Assimp documents half the angle, but most importers give all of it. 0 if it is unknown. */
static float horizontal_fov(const pl_assimp_import *import, const struct aiCamera *from) {
    float stated = from->mHorizontalFOV;
    if (pl_assimp_is(import, "3ds")) {
        return 2 *
               atanf(HALF_FILM_WIDTH / (stated / DEGREE)); /* a focal length, taken for degrees */
    }
    return pl_assimp_is(import, "blend") ? 2 * stated : stated;
}

/* Half of what a camera shows, at a distance of 1 unless it is orthographic. 0 is unknown. */
typedef struct opening {
    bool is_orthographic;
    float across, aspect;
} opening;

static float positive(float value) {
    return isnormal(value) && value > 0 ? value : 0;
}

static float half_size_of(float angle) {
    return angle > 0 && angle < PI ? tanf(angle / 2) : 0;
}

static opening opening_of(const pl_assimp_import *import, const struct aiCamera *from) {
    float width = positive(from->mOrthographicWidth);
    return (opening){.is_orthographic = width > 0,
                     .across = width > 0 ? width : half_size_of(horizontal_fov(import, from)),
                     .aspect = positive(from->mAspect)};
}

static void set_lens(const pl_assimp_import *import, const struct aiCamera *from,
                     plinth_camera *camera) {
    float unit = unit_of(import);
    opening half = opening_of(import, from);
    camera->aspect = half.aspect;
    float up = half.across / (half.aspect > 0 ? half.aspect : 1);
    float height = half.is_orthographic ? finite_or(2 * up * unit, 0) : 0;
    float fov = 2 * atanf(up);
    if (height > 0) {
        camera->projection = PLINTH_ORTHOGRAPHIC;
        camera->height = height;
        camera->fov = 0;
    } else if (fov > 0 && fov < PI) {
        camera->fov = fov;
    }
    float near_plane = finite_or(from->mClipPlaneNear * unit, 0);
    float far_plane = finite_or(from->mClipPlaneFar * unit, 0);
    camera->near_plane = near_plane > 0 ? near_plane : camera->near_plane;
    camera->far_plane = far_plane > camera->near_plane ? far_plane : 0;
}

static void aim_camera(pl_vector look, pl_vector up, plinth_camera *camera) {
    set_direction(look, camera->node_direction);
    pl_vector ahead = pl_vector_at(camera->node_direction, 0);
    /* Each that is not along the line of sight overrides those before it. */
    const pl_vector choices[] = {{0, 0, 1}, {0, 1, 0}, up};
    for (size_t i = 0; i < PL_COUNT_OF(choices); i++) {
        set_direction(pl_cross(pl_cross(ahead, choices[i]), ahead), camera->node_up);
    }
}

static bool add_camera(pl_assimp_import *import, pl_table *claims, const struct aiCamera *from) {
    plinth_node *node = find_holder(import, claims, &from->mName, from->mPosition);
    plinth_camera *camera =
        node ? pl_add_camera(import->builder, node, pl_assimp_span(&from->mName)) : NULL;
    if (!camera) {
        return false;
    }
    set_lens(import, from, camera);
    if (!pl_assimp_is(import, "3ds")) {
        aim_camera(vector_of(from->mLookAt), vector_of(from->mUp), camera);
        return true;
    }
    aim_camera(vector_of(from->mLookAt), (pl_vector){0, 0, 1}, camera);
    bool lost_aim = from->mLookAt.x == 0 && from->mLookAt.y == 0 && from->mLookAt.z == 1;
    return !lost_aim || pl_warn(import->load, "unsupported-camera", pl_whole_model(import->load),
                                "Assimp loses the aim of an animated 3DS camera, so '%.160s' "
                                "stands still and looks up",
                                camera->name);
}

/* ---- Lights -------------------------------------------------------------------------------- */

static plinth_light_type type_of(enum aiLightSourceType type) {
    return type == aiLightSource_DIRECTIONAL ? PLINTH_LIGHT_DIRECTIONAL
           : type == aiLightSource_SPOT      ? PLINTH_LIGHT_SPOT
           : type == aiLightSource_AMBIENT   ? PLINTH_LIGHT_AMBIENT
                                             : PLINTH_LIGHT_POINT;
}

/* Assimp multiplies the intensity into the colour. */
static void set_color(struct aiColor3D from, plinth_light *light) {
    const float color[3] = {finite_or(from.r, 0), finite_or(from.g, 0), finite_or(from.b, 0)};
    light->intensity = PL_MAX(PL_MAX(color[0], color[1]), PL_MAX(color[2], 1));
    for (size_t i = 0; i < 3; i++) {
        light->color[i] = PL_MAX(color[i], 0) / light->intensity;
    }
}

static void set_attenuation(const pl_assimp_import *import, const struct aiLight *from,
                            plinth_light *light) {
    float unit = unit_of(import);
    const float terms[3] = {from->mAttenuationConstant, from->mAttenuationLinear / unit,
                            from->mAttenuationQuadratic / unit / unit};
    /* Assimp's 3DS reader leaves a default here, where the format has no falloff. */
    bool has_place = light->type == PLINTH_LIGHT_POINT || light->type == PLINTH_LIGHT_SPOT;
    bool fades = has_place && !pl_assimp_is(import, "3ds");
    for (size_t i = 0; i < 3; i++) {
        light->attenuation[i] = fades && terms[i] > 0 ? finite_or(terms[i], 0) : 0;
    }
    if (light->attenuation[0] + light->attenuation[1] + light->attenuation[2] == 0) {
        light->attenuation[0] = 1;
    }
}

static bool add_light(pl_assimp_import *import, pl_table *claims, const struct aiLight *from) {
    plinth_node *node = find_holder(import, claims, &from->mName, from->mPosition);
    plinth_light *light =
        node ? pl_add_light(import->builder, node, pl_assimp_span(&from->mName)) : NULL;
    if (!light) {
        return false;
    }
    light->type = type_of(from->mType);
    set_color(light->type == PLINTH_LIGHT_AMBIENT ? from->mColorAmbient : from->mColorDiffuse,
              light);
    set_attenuation(import, from, light);
    set_direction(vector_of(from->mDirection), light->node_direction);
    /* Assimp's angles span the whole cone. */
    if (light->type == PLINTH_LIGHT_SPOT && from->mAngleOuterCone > 0) {
        light->outer_cone = PL_MIN(from->mAngleOuterCone, PI) / 2;
        light->inner_cone =
            from->mAngleInnerCone > 0 ? PL_MIN(from->mAngleInnerCone / 2, light->outer_cone) : 0;
    }
    return true;
}

bool pl_assimp_add_cameras_and_lights(pl_assimp_import *import) {
    const struct aiScene *scene = import->scene;
    pl_table camera_claims = {0};
    pl_table light_claims = {0};
    bool going = true;
    for (unsigned i = 0; going && i < scene->mNumCameras; i++) {
        going = add_camera(import, &camera_claims, scene->mCameras[i]);
    }
    for (unsigned i = 0; going && i < scene->mNumLights; i++) {
        going = add_light(import, &light_claims, scene->mLights[i]);
    }
    return going;
}

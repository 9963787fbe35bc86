/* Picks a picture's lamps and its environment, and exposes for them. */
#include "albedo.h"
#include "base/math/matrix.h"
#include "picture.h"
#include "scene/material_forms.h"
#include "studio.h"

/* With its lamps off, the studio keeps this much, so that metal has something to mirror and no side
 * is black. */
#define DIMMED_STUDIO 0.25
#define PHONG_AMBIENT 0.05F
/* What a meter makes of a white matte surface's best side, in a caller's environment. */
#define METERED_ALONE 1.1
#define METERED_BESIDE_LAMPS 0.5

static float capped(double value) {
    return (float)fmin(value, 1e30);
}

static plinth_lights choose_lights(const pl_gpu_picture *picture) {
    const plinth_view *view = &picture->view;
    bool has_own = picture->model && picture->model->base.has_lights;
    bool wants_own = view->lights == PLINTH_LIGHTS_SCENE ||
                     (view->lights == PLINTH_LIGHTS_DEFAULT && view->camera);
    if (view->has_point_light || view->lights == PLINTH_LIGHTS_STUDIO) {
        return PLINTH_LIGHTS_STUDIO;
    }
    if (wants_own && has_own) {
        return PLINTH_LIGHTS_SCENE;
    }
    bool is_lit_already =
        picture->planner->has_own_environment && view->shading == PLINTH_SHADING_LIT;
    return view->lights == PLINTH_LIGHTS_NONE || is_lit_already ? PLINTH_LIGHTS_NONE
                                                                : PLINTH_LIGHTS_STUDIO;
}

/* The studio's axes in view space. They are that space's own, unless the studio is fixed. */
static void find_studio_axes(const pl_gpu_picture *picture, pl_vector axes[3]) {
    for (size_t i = 0; i < 3; i++) {
        axes[i] = pl_vector_at(pl_identity + 4 * i, 0);
    }
    if (picture->view.fixed_studio) {
        const plinth_scene *scene = picture->model ? picture->model->base.scene : NULL;
        pl_gpu_camera usual =
            pl_gpu_find_camera(scene, &(plinth_view){0}, &(plinth_bounds){0}, 1, false);
        pl_gpu_camera_axes(&usual, axes);
        for (size_t i = 0; i < 3; i++) {
            axes[i] = pl_gpu_direction_to_view(&picture->lens, axes[i]);
        }
    }
}

static void add_studio_lamps(pl_gpu_picture *picture, double exposure) {
    bool is_phong = picture->view.shading == PLINTH_SHADING_PHONG;
    picture->lamp_count = is_phong ? PL_PHONG_LAMP_COUNT : 1;
    picture->has_studio_key = !picture->view.has_point_light;
    pl_vector axes[3];
    find_studio_axes(picture, axes);
    for (size_t i = 0; i < picture->lamp_count; i++) {
        const pl_studio_lamp *lamp = &pl_studio_lamps[i];
        float strength = capped(exposure * (is_phong ? lamp->strength : PL_LIT_KEY_STRENGTH));
        picture->block.lamps[i] = (pl_gpu_lamp){
            .color = {strength, strength, strength}, .attenuation = {1}, .cone_offset = 1};
        pl_vector toward = {0};
        for (size_t k = 0; k < 3; k++) {
            toward = pl_plus(toward, pl_scaled(axes[k], lamp->direction[k]));
        }
        pl_store_vector(toward, picture->block.lamps[i].place);
    }
    if (picture->view.has_point_light) {
        float *place = picture->block.lamps[0].place;
        pl_vector point = pl_vector_at(picture->view.point_light, 0);
        pl_store_vector(pl_gpu_point_to_view(&picture->lens, point), place);
        place[3] = 1;
    }
}

/* The strength goes into the attenuation, where it cancels the scene's scale while in double. */
static pl_gpu_lamp lamp_of(const plinth_light *light, double exposure,
                           const pl_gpu_projection *lens) {
    double peak = fmax(pl_brightest(light->color), 1e-30);
    double strength = fmax(exposure * light->intensity * peak, 1e-30);
    pl_gpu_cone cone = pl_gpu_cone_of(light);
    pl_gpu_lamp lamp = {.attenuation = {capped(1 / strength)},
                        .cone_scale = (float)cone.scale,
                        .cone_offset = (float)cone.offset};
    pl_store_vector(pl_gpu_direction_to_view(lens, pl_vector_at(light->direction, 0)), lamp.axis);
    for (size_t i = 0; i < 3; i++) {
        lamp.color[i] = (float)fmax(light->color[i] / peak, 0);
        lamp.place[i] = -lamp.axis[i];
    }
    if (light->type != PLINTH_LIGHT_DIRECTIONAL) {
        pl_store_vector(pl_gpu_point_to_view(lens, pl_vector_at(light->position, 0)), lamp.place);
        lamp.place[3] = 1;
        lamp.per_range = light->range > 0 ? capped(1 / (light->range * lens->scale)) : 0;
        for (size_t i = 0; i < 3; i++) {
            lamp.attenuation[i] =
                capped(light->attenuation[i] / strength / pow(lens->scale, (double)i));
        }
    }
    return lamp;
}

/* With a fixed exposure lights have glTF's units, in which pi lux make a white surface show 1. */
static void add_scene_lamps(pl_gpu_picture *picture, double exposure) {
    const plinth_pose *pose = picture->view.pose;
    pl_gpu_lighting lights = pl_gpu_lights_in_pose(&picture->model->meter, pose);
    exposure = picture->view.has_exposure ? exposure / PL_PI : lights.exposure;
    picture->lamp_count = (uint16_t)lights.lamp_count;
    for (size_t i = 0; i < lights.lamp_count; i++) {
        const plinth_light *light =
            pose ? plinth_pose_light(pose, lights.lamps[i]) : lights.lamps[i];
        picture->block.lamps[i] = lamp_of(light, exposure, &picture->lens);
    }
    for (size_t i = 0; i < 3; i++) {
        picture->block.ambient[i] = capped(exposure * lights.ambient[i]);
    }
}

static double expose_environment(const pl_gpu_picture *picture, plinth_lights lights,
                                 double exposure) {
    double as_it_is = exposure * picture->planner->environment.brightness;
    if (!picture->planner->has_own_environment) {
        return as_it_is * (lights == PLINTH_LIGHTS_STUDIO ? 1 : DIMMED_STUDIO);
    }
    if (picture->view.has_exposure) {
        return as_it_is;
    }
    return lights == PLINTH_LIGHTS_NONE ? METERED_ALONE : METERED_BESIDE_LAMPS;
}

static void use_environment(pl_gpu_picture *picture, plinth_lights lights, double exposure) {
    pl_gpu_planner *planner = picture->planner;
    pl_gpu_environment *environment = &planner->environment;
    if (!environment->texture.pixels &&
        pl_gpu_make_environment(&planner->load, NULL, planner->device.max_texture_size,
                                environment)) {
        environment->texture.version = ++planner->version;
    }
    planner->plan.textures[PL_GPU_ENVIRONMENT] = environment->texture;
    pl_gpu_view_block *block = &picture->block;
    block->environment_exposure = capped(expose_environment(picture, lights, exposure));
    block->last_environment_level = (float)environment->texture.level_count - 1;
    block->second_roughness = (float)environment->second_roughness;
    if (!planner->has_own_environment) {
        pl_vector axes[3];
        find_studio_axes(picture, axes);
        for (size_t row = 0; row < 3; row++) {
            block->view_to_environment[row] = (float)axes[row].x;
            block->view_to_environment[4 + row] = (float)axes[row].y;
            block->view_to_environment[8 + row] = (float)axes[row].z;
        }
        return;
    }
    memcpy(block->view_to_environment, block->view_to_world, sizeof block->view_to_world);
    if (picture->model && picture->model->base.scene->left_handed) {
        for (size_t i = 2; i < 12; i += 4) {
            block->view_to_environment[i] *= -1;
        }
    }
}

static void use_albedo(pl_gpu_planner *planner) {
    const uint32_t side = PL_GPU_ALBEDO_SIDE;
    if (!planner->albedo) {
        planner->albedo = pl_allocate(&planner->load, (size_t)side * side, 4 * sizeof(uint16_t));
        if (planner->albedo) {
            pl_gpu_integrate_albedo(planner->albedo);
        }
    }
    planner->plan.textures[PL_GPU_ALBEDO_TABLE] =
        (pl_gpu_texture){side, side, PL_GPU_RGBA16F, 1, 1, 1, planner->albedo};
}

void pl_gpu_light_picture(pl_gpu_picture *picture) {
    const plinth_view *view = &picture->view;
    plinth_lights lights = choose_lights(picture);
    double exposure = view->has_exposure ? pow(2, view->exposure) : 1;
    picture->block.emission_exposure = capped(exposure);
    bool is_lit = view->shading == PLINTH_SHADING_LIT && picture->model;
    if (is_lit || view->background == PLINTH_BACKGROUND_ENVIRONMENT) {
        use_environment(picture, lights, exposure);
    }
    if (is_lit) {
        use_albedo(picture->planner);
    }
    if (view->shading > PLINTH_SHADING_PHONG) {
        return;
    }
    if (lights == PLINTH_LIGHTS_STUDIO) {
        add_studio_lamps(picture, exposure);
    } else if (lights == PLINTH_LIGHTS_SCENE) {
        add_scene_lamps(picture, exposure);
    }
    for (size_t i = 0; i < 3 && !is_lit && lights != PLINTH_LIGHTS_STUDIO; i++) {
        picture->block.ambient[i] += PHONG_AMBIENT;
    }
}
